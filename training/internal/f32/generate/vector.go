package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func dot() {
	begin("dotAVX2", "func(a, b []float32) float64")
	a, b := base("a"), base("b")
	sums := avx2.zeros(4)
	loop("blocks", length("a"), 16, func(i reg.Register) {
		for v, sum := range sums {
			asm.VFMADD231PD(apply(asm.VCVTPS2PD, at(a, i).Offset(16*v)), apply(asm.VCVTPS2PD, at(b, i).Offset(16*v)), sum)
		}
	})
	total := apply(asm.VADDPD, apply(asm.VADDPD, sums[0], sums[1]), apply(asm.VADDPD, sums[2], sums[3]))
	half := asm.XMM()
	asm.VEXTRACTF128(operand.U8(1), total, half)
	asm.VADDPD(total.AsX(), half, half)
	asm.VHADDPD(half, half, half)
	asm.VZEROUPPER()
	asm.Store(half, asm.ReturnIndex(0))
	asm.RET()
}

// fill sets each vector of dst to what element computes, and returns.
func fill(element func(dst operand.Mem, i reg.Register) reg.VecVirtual) {
	dst := base("dst")
	loop("vectors", length("dst"), 8, func(i reg.Register) {
		asm.VMOVUPS(element(at(dst, i), i), at(dst, i))
	})
	end()
}

func addScaled() {
	begin("addScaledAVX2", "func(dst, src []float32, factor float32)")
	src, factor := base("src"), scalar("factor")
	fill(func(dst operand.Mem, i reg.Register) reg.VecVirtual { return add(mul(factor, at(src, i)), dst) })
}

func scale() {
	begin("scaleAVX2", "func(dst []float32, factor float32)")
	factor := scalar("factor")
	fill(func(dst operand.Mem, _ reg.Register) reg.VecVirtual { return mul(factor, dst) })
}

// relu keeps a NaN: VMAXPS returns its first operand unless the other is greater.
func relu(x operand.Op, zero reg.VecVirtual) reg.VecVirtual { return apply(asm.VMAXPS, x, zero) }

func rectify() {
	begin("rectifyAVX2", "func(dst []float32)")
	zero := avx2.zero()
	fill(func(dst operand.Mem, _ reg.Register) reg.VecVirtual { return relu(dst, zero) })
}

func gate() {
	begin("gateAVX2", "func(dst, src, open []float32)")
	src, open, zero := base("src"), base("open"), avx2.zero()
	fill(func(_ operand.Mem, i reg.Register) reg.VecVirtual {
		return and(apply(asm.VCMPPS, notEqual, at(open, i), zero), at(src, i))
	})
}

// windows visits each 8 channels of each 2x2 window in the rows top and bottom.
// It passes the index of those channels, and their addresses at the four corners.
// The pointers in pooled move on with the windows.
func windows(count, channels reg.Register, pooled []reg.Register, body func(c reg.Register, corners [4]operand.Mem)) {
	corners := [4]reg.Register{base("top"), asm.GP64(), base("bottom"), asm.GP64()}
	loop("windows", count, 1, func(reg.Register) {
		asm.LEAQ(at(corners[0], channels), corners[1])
		asm.LEAQ(at(corners[2], channels), corners[3])
		loop("channels", channels, 8, func(c reg.Register) {
			body(c, [4]operand.Mem{at(corners[0], c), at(corners[1], c), at(corners[2], c), at(corners[3], c)})
		})
		asm.LEAQ(at(corners[1], channels), corners[0])
		asm.LEAQ(at(corners[3], channels), corners[2])
		advance(channels, pooled...)
	})
	end()
}

func pool() {
	begin("poolAVX2", "func(dst []float32, winners []int32, top, bottom, bias []float32, windows int)")
	dst, winners, bias, zero := base("dst"), base("winners"), base("bias"), avx2.zero()
	windows(integer("windows"), length("bias"), []reg.Register{dst, winners}, func(c reg.Register, corners [4]operand.Mem) {
		best, winner := avx2.load(corners[0]), avx2.zero()
		for corner := 1; corner < 4; corner++ {
			value := avx2.load(corners[corner])
			asm.VBLENDVPS(apply(asm.VCMPPS, less, value, best), word(uint32(corner)), winner, winner)
			asm.VMAXPS(best, value, best)
		}
		asm.VMOVUPS(relu(add(best, at(bias, c)), zero), at(dst, c))
		asm.VMOVUPS(winner, at(winners, c))
	})
}

func unpool() {
	begin("unpoolAVX2", "func(top, bottom, src []float32, winners []int32, channels, windows int)")
	src, winners := base("src"), base("winners")
	windows(integer("windows"), integer("channels"), []reg.Register{src, winners}, func(c reg.Register, corners [4]operand.Mem) {
		value, winner := avx2.load(at(src, c)), avx2.load(at(winners, c))
		for corner, to := range corners {
			asm.VMOVUPS(and(apply(asm.VPCMPEQD, word(uint32(corner)), winner), value), to)
		}
	})
}

// These take their operands in the usual order.

func add(x, y operand.Op) reg.VecVirtual { return apply(asm.VADDPS, y, x) }
func sub(x, y operand.Op) reg.VecVirtual { return apply(asm.VSUBPS, y, x) }
func mul(x, y operand.Op) reg.VecVirtual { return apply(asm.VMULPS, y, x) }
func and(x, y operand.Op) reg.VecVirtual { return apply(asm.VANDPS, y, x) }
func or(x, y operand.Op) reg.VecVirtual  { return apply(asm.VORPS, y, x) }
func xor(x, y operand.Op) reg.VecVirtual { return apply(asm.VXORPS, y, x) }
