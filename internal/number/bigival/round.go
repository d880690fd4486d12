package bigival

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
)

// maxExponent bounds the binary exponent of every end. Twice it still fits in 32 bits, so no
// single operation overflows.
const maxExponent = 1_000_000_000

var (
	zero, one, minusOne = dyadic.Zero, dyadic.Of(1), dyadic.Of(-1)
	plusInf, minusInf   = dyadic.PlusInf, dyadic.MinusInf
)

// precision rounds ends to a number of bits. It implements realset.Arithmetic.
type precision uint

func powerOfTwo(e int) *number { return one.Shift(e) }

func (p precision) toward(up bool) dyadic.Rounding {
	return dyadic.Rounding{Bits: max(uint(p), 2), Up: up}
}

// clamp brings a number that was just rounded into the range of exponents, in the same direction.
func clamp(z *number, inexact, up bool) (*number, bool) {
	if e := z.Exponent(); -maxExponent <= e && e <= maxExponent {
		return z, inexact
	}
	return outOfRange(z, up), true
}

func outOfRange(z *number, up bool) *number {
	switch huge, outward := z.Exponent() > 0, up == (z.Sign() > 0); {
	case huge && outward:
		return dyadic.Inf(z.Sign())
	case huge:
		return dyadic.Of(float64(z.Sign())).Shift(maxExponent - 1)
	case outward:
		return dyadic.Of(float64(z.Sign())).Shift(-maxExponent)
	}
	return zero
}

func (precision) Of(v float64) *number {
	switch v {
	case 1:
		return one
	case -1:
		return minusOne
	}
	return dyadic.Of(v)
}

func (precision) Cmp(a, b *number) int  { return a.Cmp(b) }
func (precision) Sign(a *number) int    { return a.Sign() }
func (precision) IsInf(a *number) bool  { return a.IsInf() }
func (precision) IsOdd(n *number) bool  { return n.Sign() != 0 && n.Exponent() == int(n.MinPrec()) }
func (precision) Neg(a *number) *number { return a.Neg() }

func (precision) Floor(a *number) *number {
	switch e := a.Exponent(); {
	case a.IsInf() || a.IsInt():
		return a
	case e > 0:
		floor, _ := dyadic.Rounding{Bits: uint(e)}.Round(a)
		return floor
	case a.Sign() > 0:
		return zero
	}
	return minusOne
}

func (p precision) round(a *number, up bool) (*number, bool) {
	z, inexact := p.toward(up).Round(a)
	return clamp(z, inexact, up)
}

// scaled rounds n * 2^scale.
func (p precision) scaled(n *big.Int, scale int, up bool) (*number, bool) {
	z, inexact := p.toward(up).Scaled(n, scale)
	return clamp(z, inexact, up)
}

func (p precision) Add(a, b *number, up bool) (*number, bool) {
	z, inexact := p.toward(up).Add(a, b)
	return clamp(z, inexact, up)
}

func (p precision) sub(a, b *number, up bool) (*number, bool) {
	z, inexact := p.toward(up).Sub(a, b)
	return clamp(z, inexact, up)
}

func (p precision) Mul(a, b *number, up bool) (*number, bool) {
	z, inexact := p.toward(up).Mul(a, b)
	return clamp(z, inexact, up)
}

func (p precision) Quo(a, b *number, up bool) (*number, bool) {
	z, inexact := p.toward(up).Quo(a, b)
	return clamp(z, inexact, up)
}
