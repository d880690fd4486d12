// Generate writes the AVX2 assembly of package column. It is a module of its own so
// that avo is no dependency of lemmacheck.
//
// Operands are in Go's order: the sources reversed, then the destination.
package main

import (
	"fmt"
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// ln2 = ln2High + ln2Low, and ln2High times an exponent is exact.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High

	equal, unorderedOrBelow, unorderedOrAbove = 0, 9, 6
)

func main() {
	binary("add", func(x, y, z operand.Op) { asm.VADDPD(y, x, z) })
	binary("sub", func(x, y, z operand.Op) { asm.VSUBPD(y, x, z) })
	binary("mul", func(x, y, z operand.Op) { asm.VMULPD(y, x, z) })
	binary("div", func(x, y, z operand.Op) {
		// A mask of all ones is a NaN.
		byZero := asm.YMM()
		asm.VCMPPD(operand.U8(equal), constant(0), y, byZero)
		asm.VDIVPD(y, x, z)
		asm.VORPD(byZero, z, z)
	})
	unary("log", 0x1p-1022, math.MaxFloat64, logarithm)
	unary("exp", -700, 700, exponential)
	asm.Generate()
}

var constants = map[uint64]operand.Mem{}

func pattern(bits uint64) operand.Mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = asm.GLOBL(fmt.Sprintf("c%016x", bits), asm.RODATA|asm.NOPTR)
		for lane := range 4 {
			asm.DATA(8*lane, operand.U64(bits))
		}
	}
	return constants[bits]
}

func constant(x float64) operand.Mem { return pattern(math.Float64bits(x)) }

func load(from operand.Op) reg.VecVirtual {
	v := asm.YMM()
	asm.VMOVUPD(from, v)
	return v
}

// loop runs body on four lanes at a time, from lane 0 until n are covered.
func loop(body func(at func(param string) operand.Mem), params ...string) {
	asm.Pragma("noescape")
	bases := map[string]reg.Register{}
	for _, param := range params {
		bases[param] = asm.Load(asm.Param(param), asm.GP64())
	}
	n, i := asm.Load(asm.Param("n"), asm.GP64()), asm.GP64()
	asm.XORQ(i, i)
	asm.Label("next")
	body(func(param string) operand.Mem { return operand.Mem{Base: bases[param], Index: i, Scale: 8} })
	asm.ADDQ(operand.U8(4), i)
	asm.CMPQ(i, n)
	asm.JLT(operand.LabelRef("next"))
}

func binary(name string, op func(x, y, z operand.Op)) {
	asm.TEXT(name+"AVX2", asm.NOSPLIT, "func(z, x, y *[64]float64, n int)")
	loop(func(at func(string) operand.Mem) {
		z := asm.YMM()
		op(load(at("x")), load(at("y")), z)
		asm.VMOVUPD(z, at("z"))
	}, "z", "x", "y")
	asm.VZEROUPPER()
	asm.RET()
}

// unary's routine returns 0 only if every lane was in [lo, hi], where f is right.
func unary(name string, lo, hi float64, f func(x reg.VecVirtual) reg.VecVirtual) {
	asm.TEXT(name+"AVX2", asm.NOSPLIT, "func(z, x *[64]float64, n int) (outside uint32)")
	outside := load(constant(0))
	loop(func(at func(string) operand.Mem) {
		x, mask := load(at("x")), asm.YMM()
		asm.VCMPPD(operand.U8(unorderedOrBelow), constant(lo), x, mask)
		asm.VORPD(mask, outside, outside)
		asm.VCMPPD(operand.U8(unorderedOrAbove), constant(hi), x, mask)
		asm.VORPD(mask, outside, outside)
		asm.VMOVUPD(f(x), at("z"))
	}, "z", "x")
	lanes := asm.GP32()
	asm.VMOVMSKPD(outside, lanes)
	asm.Store(lanes, asm.ReturnIndex(0))
	asm.VZEROUPPER()
	asm.RET()
}

// horner is the sum of coefficient(k) x^k for k from 0 to degree.
func horner(x reg.VecVirtual, degree int, coefficient func(k int) float64) reg.VecVirtual {
	sum := load(constant(coefficient(degree)))
	for k := degree - 1; k >= 0; k-- {
		asm.VFMADD213PD(constant(coefficient(k)), x, sum)
	}
	return sum
}

// logarithm writes x = 2^k (1 + f), with 1 + f within a factor sqrt(2) of 1, and s = f/(2 + f).
// Then log(1 + f) = 2 atanh(s) = f - s (f - 2 s^2 (1/3 + s^2/5 + ...)), and s^2 < 0.03.
func logarithm(x reg.VecVirtual) reg.VecVirtual {
	rootHalf := math.Float64bits(math.Sqrt2 / 2)
	k, f, s, square := asm.YMM(), asm.YMM(), asm.YMM(), asm.YMM()
	asm.VPADDQ(pattern(math.Float64bits(1)-rootHalf), x, f)
	asm.VPSRLQ(operand.U8(52), f, k)
	asm.VPOR(constant(0x1p52), k, k)
	asm.VSUBPD(constant(0x1p52+1023), k, k)
	asm.VPAND(pattern(1<<52-1), f, f)
	asm.VPADDQ(pattern(rootHalf), f, f)
	asm.VSUBPD(constant(1), f, f)
	asm.VADDPD(constant(2), f, s)
	asm.VDIVPD(s, f, s)
	asm.VMULPD(s, s, square)
	result := horner(square, 9, func(k int) float64 { return 2 / float64(2*k+3) })
	asm.VFNMADD213PD(f, square, result)
	asm.VFNMADD213PD(f, s, result)
	asm.VFMADD231PD(constant(ln2Low), k, result)
	asm.VFMADD231PD(constant(ln2High), k, result)
	return result
}

// exponential writes x = k log(2) + r, with |r| < 0.35, where 14 terms of the series suffice.
func exponential(x reg.VecVirtual) reg.VecVirtual {
	// Adding this rounds to a whole number, and leaves that in the low bits.
	const rounder = 0x1.8p52
	shifted, k := load(constant(rounder)), asm.YMM()
	asm.VFMADD231PD(constant(math.Log2E), x, shifted)
	asm.VSUBPD(constant(rounder), shifted, k)
	asm.VFNMADD231PD(constant(ln2High), k, x)
	asm.VFNMADD231PD(constant(ln2Low), k, x)
	factorial := func(n int) float64 {
		product := 1.0
		for i := range n {
			product *= float64(i + 1)
		}
		return product
	}
	result := horner(x, 13, func(k int) float64 { return 1 / factorial(k) })
	asm.VPSLLQ(operand.U8(52), shifted, shifted)
	asm.VPADDQ(shifted, result, result)
	return result
}
