package bigival

import (
	"math"
	"math/big"
)

// Width is an upper bound on the length of x's real part.
func (x Interval) Width() *big.Float {
	if !x.HasReal() {
		return zero
	}
	if x.Lo().IsInf() || x.Hi().IsInf() {
		return plusInf
	}
	return Sub(Exact(x.Hi()), Exact(x.Lo()), 64).Hi()
}

// GoodBits is about how many leading bits all the members of x share. It is 0 unless x is bounded.
func (x Interval) GoodBits() int {
	switch width := x.Width(); {
	case !x.IsBounded() || width.IsInf():
		return 0
	case width.Sign() == 0:
		return math.MaxInt32
	case x.Lo().Sign() != x.Hi().Sign():
		return 0
	default:
		return max(exponent(x.Lo())-exponent(width), 0)
	}
}
