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
		timesPlus(odd, square, constant(coefficient(k)))
		timesPlus(even, square, constant(coefficient(k-1)))
	}
	return timesPlus(odd, x, even)
}

// mantissaBits is the shift between a whole number and the exponent of a float.
const mantissaBits = 52

// logarithm is for a normal x > 0. It writes x = 2^k (1 + f), with 1 + f within a factor sqrt(2) of 1, and s = f/(2 + f).
// Then log(1 + f) = 2 atanh(s) = f - s (f - 2 s^2 (1/3 + s^2/5 + ...)), and s^2 < 0.03.
func logarithm(x vector) vector {
	rootHalf := math.Float64bits(math.Sqrt2 / 2)
	// This is computed twice, to spare registers.
	moved := func() vector { return apply(asm.VPADDQ, x, pattern(math.Float64bits(1)-rootHalf)) }
	mantissa := apply(asm.VPADDQ, and(moved(), pattern(1<<mantissaBits-1)), pattern(rootHalf))
	f := sub(mantissa, constant(1))
	s := div(f, add(mantissa, constant(1)))
	square := mul(s, s)
	series := polynomial(square, 9, func(k int) float64 { return 2 / float64(2*k+3) })
	series = timesFrom(timesFrom(series, square, f), s, f)
	k := sub(or(apply(asm.VPSRLQ, moved(), same(operand.U8(mantissaBits))), constant(0x1p52)), constant(0x1p52+1023))
	return plusProduct(plusProduct(series, k, constant(ln2Low)), k, constant(ln2High))
}

// exponential is for |x| <= 700. It writes x = k log(2) + r, with |r| < 0.35, where 14 terms of the series suffice.
func exponential(x vector) vector {
	// Adding this rounds to a whole number, and leaves that in the low bits.
	const rounder = 0x1.8p52
	shifted := plusProduct(load(constant(rounder)), x, constant(math.Log2E))
	k := sub(shifted, constant(rounder))
	r := minusProduct(minusProduct(load(x), k, constant(ln2High)), k, constant(ln2Low))
	// The two largest terms are added last, so that the others' rounding hardly counts.
	series := polynomial(r, 11, func(k int) float64 { return 1 / math.Gamma(float64(k+3)) })
	series = timesPlus(timesPlus(series, r, constant(1)), r, constant(1))
	return apply(asm.VPADDQ, series, apply(asm.VPSLLQ, shifted, same(operand.U8(mantissaBits))))
}
