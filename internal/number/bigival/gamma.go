package bigival

import (
	"math"
	"math/big"

	"gonum.org/v1/gonum/mathext"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// maxBranches is how many stretches between poles are enclosed one by one. More give all reals.
const maxBranches = 4

// branch is a set of reals with no pole of gamma inside: the positive numbers, where left is nil,
// or a part of (left, left + 1) for a negative integer left.
type branch struct {
	Interval
	left *number
}

// overBranches joins f over the branches of x. The poles and -inf are undefined, and the value at
// +inf is given.
func overBranches(x, atInfinity Interval, f func(branch) Interval) Interval {
	rest := x.within(math.Inf(-1), 0, 0)
	z := Empty().with(realset.Undefined.If(x.CanBeUndefined() || x.CanBeNegInf()))
	if x.CanBePosInf() {
		z = Hull(z, atInfinity)
	}
	if positive := x.above(0); positive.HasReal() {
		z = Hull(z, f(branch{Interval: positive}))
	}
	for range maxBranches {
		switch {
		case !rest.HasReal():
			return z
		case logic.IsInteger(rest.s):
			return z.with(realset.Undefined)
		}
		left := logic.Ends.Floor(rest.s.Lo)
		if left.IsInf() || left.Exponent() > int(rest.s.Lo.Prec()+rest.s.Hi.Prec()) {
			break
		}
		right := successor(left)
		z = Hull(z, f(branch{Intersect(rest, span(left, right, true, true)), left}))
		z = z.with(realset.Undefined.If(rest.Overlaps(exactly(left))))
		rest = Intersect(rest, span(right, plusInf, false, false))
	}
	if rest.HasReal() {
		return Hull(z, Reals()).with(realset.Undefined)
	}
	return z
}

// successor returns n + 1 exactly, for an integer n.
func successor(n *number) *number {
	next, _ := precision(n.Exponent()+2).Add(n, one, true)
	return next
}

// Lgamma encloses log|gamma(x)|.
func Lgamma(x Interval, prec uint) Interval {
	return overBranches(x, PosInf(), func(b branch) Interval { return b.convexRange(lgammaAt, lgammaFloor, prec) })
}

// Gamma encloses the gamma function.
func Gamma(x Interval, prec uint) Interval {
	return overBranches(x, PosInf(), func(b branch) Interval {
		size := b.convexRange(gammaSizeAt, func(b branch, w uint) Interval { return Exp(lgammaFloor(b, w+32), w) }, prec)
		if b.left != nil && logic.Ends.IsOdd(b.left) {
			return size.neg()
		}
		return size
	})
}

// convexRange encloses log|gamma| or |gamma|, given its values and a lower bound near its minimum.
// Both are convex on a branch, fall where digamma is negative, and grow without bound at its ends.
func (b branch) convexRange(value func(*number, uint) Interval, floor func(branch, uint) Interval, prec uint) Interval {
	if b.IsPoint() {
		return value(b.s.Lo, prec)
	}
	at := func(v *number, slopeAtLimit int) (Interval, Interval) {
		switch {
		case v.IsInf() || v.Sign() <= 0 && v.IsInt():
			return PosInf(), integer(slopeAtLimit)
		case v.Sign() > 0 && approx(v) < realset.BeforeGammaMinimum:
			return value(v, prec), integer(-1)
		case approx(v) > realset.AfterGammaMinimum:
			return value(v, prec), unit
		}
		return value(v, prec), Polygamma(exactly(v), 0, 32)
	}
	first, firstSlope := at(b.s.Lo, -1)
	last, lastSlope := at(b.s.Hi, 1)
	switch {
	case !firstSlope.below(0).HasReal():
		return Span(first, last, b.LoOpen(), b.HiOpen())
	case !lastSlope.above(0).HasReal():
		return Span(last, first, b.HiOpen(), b.LoOpen())
	}
	least := floor(b, prec)
	return Hull(Span(least, first, false, b.LoOpen()), Span(least, last, false, b.HiOpen()))
}

// lgammaFloor returns a set whose lower end bounds log|gamma| from below. It takes the tangent at a
// point that float64 proposes as the minimum; by convexity any point of the branch would be valid.
func lgammaFloor(b branch, prec uint) Interval {
	lo, hi, near := 1.0, 2.0, b.within(1, 2, 0)
	if b.left != nil {
		lo, near = approx(b.left), b.Interval
		hi = lo + 1
	}
	touch := near.mid()
	if lo > -1e12 {
		for range 52 {
			if mid := (lo + hi) / 2; mathext.Digamma(mid) < 0 {
				lo = mid
			} else {
				hi = mid
			}
		}
		if near.Overlaps(Point(lo)) {
			touch = dyadic.Of(lo)
		}
	}
	rise := Mul(Polygamma(exactly(touch), 0, 32), Sub(near, exactly(touch), 32), 32)
	return Add(lgammaAt(touch, prec), rise, prec)
}

// factorialOf returns gamma(v) exactly, if v is a positive integer for which that is cheap.
func factorialOf(v *number, prec uint) (Interval, bool) {
	if v.Sign() <= 0 || !v.IsInt() || approx(v) > 256+float64(prec) {
		return Interval{}, false
	}
	n := v.Truncate(new(big.Int), 0).Int64()
	return fromInt(new(big.Int).MulRange(1, n-1)), true
}

// gammaSizeAt has 32 more guard bits, since exp is in range only for arguments below 2^30.
func gammaSizeAt(v *number, prec uint) Interval {
	if z, ok := factorialOf(v, prec); ok {
		return z.Round(prec)
	}
	return Exp(lgammaAbsolute(v, prec+guard+32), prec)
}

func lgammaAt(v *number, prec uint) Interval {
	if z, ok := factorialOf(v, prec); ok {
		return Log(z, prec)
	}
	return refined(v, prec, func(w uint) Interval { return lgammaAbsolute(v, w) })
}

// lgammaAbsolute reflects a negative v by |gamma(v)*gamma(1-v)| = pi/|sin(pi*v)|.
func lgammaAbsolute(v *number, w uint) Interval {
	x := exactly(v)
	if v.Sign() > 0 {
		return lgammaPositive(x, w)
	}
	left := logic.Ends.Floor(v)
	toPole := Min(Sub(x, exactly(left), w), Sub(exactly(successor(left)), x, w), w)
	reflected := Log(Div(Pi(w), Sin(Mul(Pi(w), toPole, w), w), w), w)
	return Sub(reflected, lgammaPositive(Sub(unit, x, w), w), w)
}

// maxPolygamma is the highest order that gets more than the widest enclosure.
const maxPolygamma = 10_000

// Polygamma encloses the n-th derivative of digamma, which is itself the case n = 0.
func Polygamma(x Interval, n int, prec uint) Interval {
	if n < 0 {
		return Add(x, Undefined(), prec)
	}
	atInfinity := integer(0)
	if n == 0 {
		atInfinity = PosInf()
	}
	return overBranches(x, atInfinity, func(b branch) Interval {
		if n > maxPolygamma {
			return Reals()
		}
		factor := fromInt(new(big.Int).MulRange(1, int64(n)))
		if n%2 == 0 {
			factor = factor.neg()
		}
		if b.IsPoint() {
			return Mul(factor, refined(b.s.Lo, prec+8, func(w uint) Interval { return b.hurwitz(n+1, w) }), prec)
		}
		return Mul(factor, b.hurwitz(n+1, prec+guard), prec)
	})
}

// hurwitz extends hurwitzAt, Z, to a branch. With x = left + f, splitting the sum at the pole gives
// Z(x) = Z(f) + (-1)^s * (Z(1-f) - Z(1-x)).
func (b branch) hurwitz(s int, w uint) Interval {
	if b.left == nil {
		return hurwitzPositive(b.Interval, s, w)
	}
	after := hurwitzPositive(Sub(b.Interval, exactly(b.left), w), s, w)
	before := Sub(hurwitzPositive(Sub(exactly(successor(b.left)), b.Interval, w), s, w), hurwitzPositive(Sub(unit, b.Interval, w), s, w), w).above(0)
	if s%2 == 1 {
		before = before.neg()
	}
	return Add(after, before, w)
}

// hurwitzPositive relies on Z falling from +inf at 0, towards 0 or, for s = 1, without bound.
func hurwitzPositive(x Interval, s int, w uint) Interval {
	at := func(v *number) Interval {
		switch {
		case v.Sign() == 0:
			return PosInf()
		case !v.IsInf():
			return hurwitzAt(exactly(v), s, w)
		case s == 1:
			return NegInf()
		}
		return integer(0)
	}
	if x.isAccurate(w/2) && x.s.Lo.Sign() > 0 {
		return hurwitzAt(x, s, w)
	}
	return Span(at(x.s.Hi), at(x.s.Lo), x.HiOpen(), x.LoOpen())
}
