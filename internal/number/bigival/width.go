package bigival

import (
	"math"
	"math/big"
)

// Width is an upper bound on the length of x's real part.
func (x Interval) Width() *big.Float { return x.length().Big() }

func (x Interval) length() *number {
	if !x.HasReal() {
		return zero
	}
	if x.s.Lo.IsInf() || x.s.Hi.IsInf() {
		return plusInf
	}
	width, _ := precision(64).sub(x.s.Hi, x.s.Lo, true)
	return width
}

// GoodBits is about how many leading bits all the members of x share. It is 0 unless x is bounded.
func (x Interval) GoodBits() int {
	switch width := x.length(); {
	case !x.IsBounded() || width.IsInf():
		return 0
	case width.Sign() == 0:
		return math.MaxInt32
	case x.s.Lo.Sign() != x.s.Hi.Sign():
		return 0
	default:
		return max(x.s.Lo.Exponent()-width.Exponent(), 0)
	}
}

// StrainsRange reports whether an end of x is unbounded, or near the limit on exponents.
func (x Interval) StrainsRange() bool {
	strains := func(v *number) bool { return v.IsInf() || max(v.Exponent(), -v.Exponent()) > maxExponent/2 }
	return x.HasReal() && (strains(x.s.Lo) || strains(x.s.Hi))
}
