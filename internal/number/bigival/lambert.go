package bigival

import (
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// LambertW encloses the principal branch of the inverse of w*exp(w), for x >= -1/e.
func LambertW(x Interval, prec uint) Interval {
	z := Empty().with(x.s.Flags&(realset.PosInf|realset.Undefined) | realset.Undefined.If(x.CanBeNegInf()))
	if !x.HasReal() {
		return z
	}
	most := lambertAt(x.s.Hi, prec)
	least := most
	if x.s.Lo.Cmp(x.s.Hi) != 0 {
		least = lambertAt(x.s.Lo, prec)
	}
	if least.IsUndefined() {
		return Hull(z, Span(unit.neg(), most, false, x.HiOpen())).with(realset.Undefined)
	}
	return Hull(z, Span(least, most, x.LoOpen(), x.HiOpen()))
}

// lambertAt proposes a root by Newton's method and checks the sign of the equation on both sides.
// It relies on -1 <= W(v) < v, and on v - 2*v^2 < W(v) for a tiny v.
func lambertAt(v *number, prec uint) Interval {
	switch {
	case v.Cmp(minusOne) < 0:
		return Undefined()
	case v.IsInf() || v.Sign() == 0:
		return value(v)
	case isTiny(v, prec):
		return nudged(v, -1, prec)
	}
	x, w := exactly(v), prec+guard+8
	guess := Log1p(x, 53)
	if v.Sign() < 0 {
		// As e is irrational, some precision tells 1 + e*v from 0.
		var margin Interval
		for p := uint(64); !margin.isAccurate(32); p *= 2 {
			margin = Add(unit, Mul(x, Exp(unit, p), p), p)
		}
		if margin.s.Lo.Sign() < 0 {
			return Undefined()
		}
		w += bitsBelowOne(margin.s.Lo)
		if approx(v) < -0.25 {
			guess = Sub(Sqrt(Mul(two, margin, 53), 53), unit, w)
			guess = Min(guess, x, w)
		}
	}
	// u*exp(u) - v has the sign of v*excess(u), for u of the sign of v.
	excess := func(u Interval) Interval { return Add(u, Log(Div(u, x, w), w), w) }
	u := exactly(guess.mid())
	for range 64 {
		step := Div(Mul(excess(u), u, w), Add(u, unit, w), w)
		if !step.IsBounded() {
			break
		}
		u = exactly(Sub(u, step, w).mid())
		if step.size() < u.size()-int(prec)-12 {
			break
		}
	}
	lo, hi := exactly(nudged(u.s.Lo, -1, prec+4).s.Lo), exactly(nudged(u.s.Lo, 1, prec+4).s.Hi)
	z := Span(unit.neg(), x, true, true)
	if Less(excess(lo).withSignOf(v), integer(0)).Holds() {
		z = Intersect(z, Span(lo, PosInf(), true, true))
	}
	if Less(integer(0), excess(hi).withSignOf(v)).Holds() && z.Overlaps(hi) {
		z = Intersect(z, Span(NegInf(), hi, true, true))
	}
	return z.Round(prec)
}
