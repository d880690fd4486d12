package main

import (
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These routines fuse no multiplication with an addition, so that their twins
// can match them bit for bit on any processor.

const signBit = 1 << 31

func shiftLeft(x operand.Op, n uint8) reg.VecVirtual  { return apply(asm.VPSLLD, operand.U8(n), x) }
func shiftRight(x operand.Op, n uint8) reg.VecVirtual { return apply(asm.VPSRLD, operand.U8(n), x) }
func rotate(x operand.Op, n uint8) reg.VecVirtual     { return or(shiftLeft(x, n), shiftRight(x, 32-n)) }

// generator is eight xoshiro128++ states, one in each lane.
type generator [4]reg.VecVirtual

// withGenerator keeps the state in registers while body runs, and returns.
func withGenerator(body func(generator)) {
	state := operand.Mem{Base: integer("state")}
	var s generator
	for i := range s {
		s[i] = avx2.load(avx2.nth(state, i))
	}
	body(s)
	for i := range s {
		asm.VMOVUPS(s[i], avx2.nth(state, i))
	}
	end()
}

func (s generator) next() reg.VecVirtual {
	bits := apply(asm.VPADDD, rotate(apply(asm.VPADDD, s[0], s[3]), 7), s[0])
	shifted := shiftLeft(s[1], 9)
	asm.VXORPS(s[0], s[2], s[2])
	asm.VXORPS(s[1], s[3], s[3])
	asm.VXORPS(s[2], s[1], s[1])
	asm.VXORPS(s[3], s[0], s[0])
	asm.VXORPS(shifted, s[2], s[2])
	asm.VORPS(shiftLeft(s[3], 11), shiftRight(s[3], 21), s[3])
	return bits
}

func oddUniform(bits reg.VecVirtual) reg.VecVirtual {
	return apply(asm.VCVTDQ2PS, or(shiftRight(bits, 1), word(1)))
}

func polynomial(x reg.VecVirtual, highestFirst ...float32) reg.VecVirtual {
	sum := avx2.load(number(highestFirst[0]))
	for _, coefficient := range highestFirst[1:] {
		sum = add(mul(sum, x), number(coefficient))
	}
	return sum
}

func radius(bits reg.VecVirtual) reg.VecVirtual {
	low := number(math.Sqrt2 / 2)
	split := apply(asm.VPSUBD, low, oddUniform(bits))
	halvings := sub(avx2.load(number(31)), apply(asm.VCVTDQ2PS, shiftRight(split, 23)))
	m := apply(asm.VPADDD, low, and(split, word(1<<23-1)))
	s := apply(asm.VDIVPS, add(m, number(1)), sub(m, number(1)))
	twiceLog := mul(s, polynomial(mul(s, s), 4.0/9, 4.0/7, 4.0/5, 4.0/3, 4))
	r := apply(asm.VSQRTPS, sub(mul(halvings, number(2*math.Ln2)), twiceLog))
	return xor(r, shiftLeft(bits, 31))
}

func gaussianStep() {
	begin("gaussianStepAVX2", "func(state *[4][8]uint32, params, grad []float32, eta, sigma float32)")
	params, grad, eta, sigma := base("params"), base("grad"), scalar("eta"), scalar("sigma")
	withGenerator(func(s generator) {
		loop("blocks", length("params"), 16, func(i reg.Register) {
			r := mul(radius(s.next()), sigma)
			angle := mul(apply(asm.VCVTDQ2PS, s.next()), number(math.Pi/(1<<32)))
			square := mul(angle, angle)
			cos := polynomial(square, 1.0/479001600, -1.0/3628800, 1.0/40320, -1.0/720, 1.0/24, -1.0/2, 1)
			sin := mul(angle, polynomial(square, -1.0/39916800, 1.0/362880, -1.0/5040, 1.0/120, -1.0/6, 1))
			for v, direction := range []reg.VecVirtual{cos, sin} {
				param := avx2.nth(at(params, i), v)
				move := add(mul(eta, avx2.nth(at(grad, i), v)), mul(r, direction))
				asm.VMOVUPS(sub(avx2.load(param), move), param)
			}
		})
	})
}

func expNegative(t reg.VecVirtual) reg.VecVirtual {
	halvings := apply(asm.VCVTTPS2DQ, add(mul(t, number(math.Log2E)), number(0.5)))
	rest := sub(mul(apply(asm.VCVTDQ2PS, halvings), number(math.Ln2)), t)
	return apply(asm.VPSUBD, shiftLeft(halvings, 23), polynomial(rest, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2, 1, 1))
}

func signStep() {
	begin("signStepAVX2", "func(state *[4][8]uint32, params, grad []float32, eta, gain float32)")
	params, grad, eta, gain := base("params"), base("grad"), scalar("eta"), scalar("gain")
	withGenerator(func(s generator) {
		loop("vectors", length("params"), 8, func(i reg.Register) {
			g := avx2.load(at(grad, i))
			odds := expNegative(apply(asm.VMINPS, number(40), mul(and(g, word(signBit-1)), gain)))
			u := mul(oddUniform(s.next()), number(1.0/(1<<31)))
			against := apply(asm.VCMPPS, less, odds, mul(u, add(odds, number(1))))
			move := xor(eta, and(xor(against, g), word(signBit)))
			moved := sub(avx2.load(at(params, i)), move)
			asm.VMOVUPS(or(moved, apply(asm.VCMPPS, unordered, g, g)), at(params, i))
		})
	})
}
