package machine

import (
	"math"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// Shorthands for formulas on big intervals.

func (k bigKind) add(x, y bigBox) bigBox { return bigival.Add(x, y, uint(k)) }
func (k bigKind) sub(x, y bigBox) bigBox { return bigival.Sub(x, y, uint(k)) }
func (k bigKind) mul(x, y bigBox) bigBox { return bigival.Mul(x, y, uint(k)) }
func (k bigKind) div(x, y bigBox) bigBox { return bigival.Div(x, y, uint(k)) }
func (k bigKind) neg(x bigBox) bigBox    { return bigival.Neg(x, uint(k)) }
func (k bigKind) exp(x bigBox) bigBox    { return bigival.Exp(x, uint(k)) }
func (k bigKind) log(x bigBox) bigBox    { return bigival.Log(x, uint(k)) }

var (
	bigZero = bigival.Point(0)
	bigOne  = bigival.Point(1)
	bigHalf = bigival.Point(0.5)
	bigUnit = bigival.Hull(bigZero, bigOne)
)

func isPositive(x bigBox) bool { return bigival.Less(bigZero, x).Holds() }
func isNegative(x bigBox) bool { return bigival.Less(x, bigZero).Holds() }
func hasSign(x bigBox) bool    { return isPositive(x) || isNegative(x) }
func isZero(x bigBox) bool     { return bigival.Equal(x, bigZero).Holds() }

// bitsOf is about log2|x|. Such sizes steer the work, and decide nothing.
func bitsOf(x *big.Float) float64 {
	if x.IsInf() {
		return math.Inf(1)
	}
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return float64(exponent) + math.Log2(math.Abs(m))
}

// sizeBits is about log2 of the greatest magnitude in x, and inf unless x is bounded.
func sizeBits(x bigBox) float64 {
	if !x.IsBounded() {
		return math.Inf(1)
	}
	return max(bitsOf(x.Lo()), bitsOf(x.Hi()))
}

func boxSizeBits(x box) float64 {
	if !x.IsBounded() {
		return math.Inf(1)
	}
	return math.Log2(max(-x.Lo(), x.Hi()))
}

// widthBits is about log2 of the width of x, and inf unless x is bounded.
func widthBits(x bigBox) float64 {
	if !x.IsBounded() {
		return math.Inf(1)
	}
	return bitsOf(x.Width())
}

// meanOf encloses the integral of a function with the given values, over a length of 1.
// It may diverge where they are unbounded, and is undefined if it does so both ways.
func meanOf(values bigBox) bigBox {
	if values.HasReal() && values.Hi().IsInf() {
		values = bigival.Hull(values, bigival.PosInf())
	}
	if values.HasReal() && values.Lo().IsInf() {
		values = bigival.Hull(values, bigival.NegInf())
	}
	if values.CanBePosInf() && values.CanBeNegInf() {
		return anything()
	}
	return values
}

// isSettled reports whether x is one outcome that is not a real number.
func isSettled(x bigBox) bool { return x.IsUndefined() || isOnly(x, 1) || isOnly(x, -1) }
