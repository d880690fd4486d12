package bigival

import (
	"math/big"
	"math/bits"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Sqrt encloses the square root.
func Sqrt(x Interval, prec uint) Interval { return monotone(x, realset.SqrtShape, sqrtAt, prec) }

// sqrtAt takes the integer square root r of n = floor(v*4^w). As r^2 <= n < (r+1)^2 holds among
// integers, r <= sqrt(v)*2^w < r + 1.
func sqrtAt(v *number, prec uint) Interval {
	w := int(prec) + 4 - v.Exponent()/2
	root, isSquare := integerRoot(v.Truncate(new(big.Int), 2*w))
	if isSquare && v.Shift(2*w).IsInt() {
		return exactly(dyadic.Scaled(root, -w))
	}
	return fromFixed(root.SetBit(root.Lsh(root, 1), 0, 1), intOne, w+1, prec)
}

// integerRoot returns floor(sqrt(n)) for n > 0. big.Float's root, which is several times as fast as
// big.Int's, proposes it, and the remainder n - root^2 decides.
func integerRoot(n *big.Int) (root *big.Int, isSquare bool) {
	guess := new(big.Float).SetPrec(uint(n.BitLen()/2 + 16)).SetInt(n)
	root, _ = guess.Sqrt(guess).Int(nil)
	var remainder, twice big.Int
	for {
		remainder.Sub(n, remainder.Mul(root, root))
		switch {
		case remainder.Sign() < 0:
			root.Sub(root, intOne)
		case remainder.Cmp(twice.Lsh(root, 1)) > 0:
			root.Add(root, intOne)
		default:
			return root, remainder.Sign() == 0
		}
	}
}

// PowInt encloses x^n.
func PowInt(x Interval, n int, prec uint) Interval {
	switch n {
	case -1:
		return Div(unit, x, prec)
	case 2:
		size := x
		if !x.IsReal() || x.s.Lo.Sign() < 0 && x.s.Hi.Sign() > 0 {
			size = x.abs()
		}
		return Mul(size, size, prec)
	}
	return Pow(x, integer(n), prec)
}

// Pow encloses x^y. A negative base needs an integer exponent.
func Pow(x, y Interval, prec uint) Interval {
	if x.IsReal() && x.s.Lo.Sign() > 0 && y.IsReal() && !y.IsPoint() && y.isAccurate(prec/2) {
		return powByLog(x, y, prec)
	}
	return Interval{at(prec).Pow(x.s, y.s)}
}

// powByLog has 32 more guard bits, since exp is in range only for arguments below 2^30.
func powByLog(x, y Interval, prec uint) Interval {
	w := prec + guard + 32
	return Exp(Mul(y, Log(x, w), w), prec)
}

func (p precision) Pow(a, b *number, up bool) (*number, bool) {
	if b.IsInt() && b.Exponent() < 31 {
		return p.powInt(a, b.Truncate(new(big.Int), 0).Int64(), up)
	}
	// A rational power has an exponent with a short denominator, and a base that is a square.
	if fractionBits := int(b.MinPrec()) - b.Exponent(); 0 < fractionBits && fractionBits <= 10 {
		if root := sqrtAt(a, max(uint(p), a.MinPrec())); root.IsPoint() {
			return p.Pow(root.s.Lo, b.Shift(1), up)
		}
	}
	z := powByLog(exactly(a), exactly(b), uint(p))
	if up {
		return z.s.Hi, z.HiOpen()
	}
	return z.s.Lo, z.LoOpen()
}

// powInt squares and multiplies, rounding every step the same way.
func (p precision) powInt(a *number, n int64, up bool) (*number, bool) {
	size := uint64(max(n, -n))
	wide := p + precision(bits.Len64(size)) + 8
	stepUp := up == (n > 0)
	z, inexact := a, false
	times := func(factor *number) {
		product, moved := wide.Mul(z, factor, stepUp)
		z, inexact = product, inexact || moved
	}
	for i := bits.Len64(size) - 2; i >= 0; i-- {
		times(z)
		if size>>i&1 == 1 {
			times(a)
		}
	}
	var moved bool
	if n > 0 {
		z, moved = p.round(z, up)
	} else {
		z, moved = p.Quo(one, z, up)
	}
	return z, inexact || moved
}
