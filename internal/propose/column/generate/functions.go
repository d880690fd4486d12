package main

import (
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

const (
	// ln2 = ln2High + ln2Low, and ln2High times an exponent is exact.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// polynomial is the sum of coefficient(k) x^k for k from 0 to an odd degree. Horner's rule runs on the odd
// and the even terms apart, as the processor would wait for each step of one long chain.
func polynomial(x vector, degree int, coefficient func(k int) float64) vector {
	square, odd, even := mul(x, x), load(constant(coefficient(degree))), load(constant(coefficient(degree-1)))
	for k := degree - 2; k > 0; k -= 2 {
		asm.VFMADD213PD(constant(coefficient(k)), square, odd)
		asm.VFMADD213PD(constant(coefficient(k-1)), square, even)
	}
	asm.VFMADD213PD(even, x, odd)
	return odd
}

// logarithm is for a normal x > 0. It writes x = 2^k (1 + f), with 1 + f within a factor sqrt(2) of 1, and s = f/(2 + f).
// Then log(1 + f) = 2 atanh(s) = f - s (f - 2 s^2 (1/3 + s^2/5 + ...)), and s^2 < 0.03.
func logarithm(x vector) vector {
	rootHalf := math.Float64bits(math.Sqrt2 / 2)
	k, f, s := asm.YMM(), asm.YMM(), asm.YMM()
	asm.VPADDQ(pattern(math.Float64bits(1)-rootHalf), x, f)
	asm.VPSRLQ(operand.U8(52), f, k)
	asm.VORPD(constant(0x1p52), k, k)
	asm.VSUBPD(constant(0x1p52+1023), k, k)
	asm.VANDPD(pattern(1<<52-1), f, f)
	asm.VPADDQ(pattern(rootHalf), f, f)
	asm.VADDPD(constant(1), f, s)
	asm.VSUBPD(constant(1), f, f)
	asm.VDIVPD(s, f, s)
	square := mul(s, s)
	result := polynomial(square, 9, func(k int) float64 { return 2 / float64(2*k+3) })
	asm.VFNMADD213PD(f, square, result)
	asm.VFNMADD213PD(f, s, result)
	asm.VFMADD231PD(constant(ln2Low), k, result)
	asm.VFMADD231PD(constant(ln2High), k, result)
	return result
}

// exponential is for |x| <= 700. It writes x = k log(2) + r, with |r| < 0.35, where 14 terms of the series suffice.
func exponential(x vector) vector {
	// Adding this rounds to a whole number, and leaves that in the low bits.
	const rounder = 0x1.8p52
	shifted, k, r := load(constant(rounder)), asm.YMM(), load(x)
	asm.VFMADD231PD(constant(math.Log2E), x, shifted)
	asm.VSUBPD(constant(rounder), shifted, k)
	asm.VFNMADD231PD(constant(ln2High), k, r)
	asm.VFNMADD231PD(constant(ln2Low), k, r)
	// The two largest terms are added last, so that the others' rounding hardly counts.
	result := polynomial(r, 11, func(k int) float64 { return 1 / math.Gamma(float64(k+3)) })
	asm.VFMADD213PD(constant(1), r, result)
	asm.VFMADD213PD(constant(1), r, result)
	asm.VPSLLQ(operand.U8(52), shifted, shifted)
	asm.VPADDQ(shifted, result, result)
	return result
}
