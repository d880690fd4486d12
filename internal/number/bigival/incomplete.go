package bigival

import (
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// maxTerms caps a series whose length grows with its parameters. Past it the result is wider.
func maxTerms(w uint) int { return 100_000 + 4*int(w) }

// positiveSeries encloses 1 + r(0) + r(0)*r(1) + ... for positive ratios that tend monotonically to
// limit. With q the greater of the next ratio and the limit, the rest is below term*q/(1-q).
func positiveSeries(ratio func(k int) Interval, limit Interval, w uint) Interval {
	sum, term := unit, unit
	for k := 0; ; k++ {
		r := ratio(k)
		if term.size() < sum.size()-int(w) || k > maxTerms(w) {
			q := Max(r, limit, w)
			if !Less(q, unit).Holds() {
				return Span(sum, PosInf(), true, true)
			}
			return Add(sum, Hull(integer(0), Div(Mul(term, q, w), Sub(unit, q, w), w)), w)
		}
		term = Mul(term, r, w)
		sum = Add(sum, term, w)
	}
}

// withSizeOf adds the bits that cancel when logarithms of gamma at the given numbers are subtracted.
func withSizeOf(prec uint, a, b *number) uint {
	return prec + guard + 24 + uint(min(max(0, a.Exponent(), b.Exponent()), 2048))
}

// outsideShape reports whether a may fail to be a positive real, and is defined.
func outsideShape(a Interval) bool { return a.CanBePosInf() || possibly(LessEq(a, integer(0))) }

// GammaP encloses the regularised lower incomplete gamma function, for a > 0 and x >= 0.
// It falls with a and rises with x.
func GammaP(a, x Interval, prec uint) Interval {
	if a.IsEmpty() || x.IsEmpty() {
		return Empty()
	}
	z := Empty().with(realset.Inherited(a.s, x.s) | realset.Undefined.If(outsideShape(a) || possibly(Less(x, integer(0)))))
	if a = a.above(0); !a.HasReal() {
		return z
	}
	if x.CanBePosInf() {
		z = Hull(z, unit)
	}
	if x.Overlaps(integer(0)) {
		z = Hull(z, integer(0))
	}
	if x = x.above(0); !x.HasReal() {
		return z
	}
	least, most := integer(0), unit
	if !a.s.Hi.IsInf() && x.s.Lo.Sign() > 0 {
		least = gammaPAt(a.s.Hi, x.s.Lo, prec)
	}
	if a.IsPoint() && x.IsPoint() {
		most = least
	} else if a.s.Lo.Sign() > 0 && !x.s.Hi.IsInf() {
		most = gammaPAt(a.s.Lo, x.s.Hi, prec)
	}
	return Hull(z, Span(least, most, false, false).within(0, 1, realset.Open))
}

// gammaPAt uses P = F * (1 + x/(a+1) + x^2/((a+1)*(a+2)) + ...), where F = x^a*exp(-x)/gamma(a+1).
func gammaPAt(shape, v *number, prec uint) Interval {
	a, x, w := exactly(shape), exactly(v), withSizeOf(prec, shape, v)
	front := Exp(Sub(Sub(Mul(a, Log(x, w), w), x, w), lgammaPositive(Add(a, unit, w), w), w), w)
	if !front.IsBounded() {
		return Hull(integer(0), unit)
	}
	if v.Cmp(shape) > 0 && v.Cmp(one) > 0 {
		if upper, ok := gammaQ(a, x, front, prec+guard); ok {
			return Sub(unit, upper, prec)
		}
	}
	w = prec + guard + 16
	series := positiveSeries(func(k int) Interval { return Div(x, Add(a, integer(k+1), w), w) }, integer(0), w)
	return Mul(front, series, prec)
}

// gammaQ integrates 1 - P by parts: it is F*a/x * (1 + (a-1)/x + (a-1)*(a-2)/x^2 + ...). For x > a
// the remainder is between 0 and the first term left out times x/(x-a) (DLMF 8.11(i)). It fails if
// the terms start to grow while that is still above 2^-w.
func gammaQ(a, x, front Interval, w uint) (upper Interval, ok bool) {
	sum, term := integer(0), Div(Mul(front, a, w), x, w)
	slack := Hull(integer(0), Div(x, Sub(x, a, w), w))
	for k := 1; ; k++ {
		if term.size()+slack.size() < -int(w) || k > maxTerms(w) {
			return Add(sum, Mul(term, slack, w), w), true
		}
		ratio := Div(Sub(a, integer(k), w), x, w)
		if Less(ratio, unit.neg()).Holds() {
			return Interval{}, false
		}
		sum, term = Add(sum, term, w), Mul(term, ratio, w)
	}
}

// BetaI encloses the regularised incomplete beta function, for a > 0, b > 0 and x in [0, 1].
// It falls with a and rises with b and x.
func BetaI(a, b, x Interval, prec uint) Interval {
	if a.IsEmpty() || b.IsEmpty() || x.IsEmpty() {
		return Empty()
	}
	outside := outsideShape(a) || outsideShape(b) || possibly(Less(x, integer(0))) || possibly(Less(unit, x))
	z := Empty().with(realset.Inherited(a.s, b.s) | realset.Undefined.If(outside || x.CanBeUndefined()))
	if a, b = a.above(0), b.above(0); !a.HasReal() || !b.HasReal() {
		return z
	}
	z = Hull(z, Hull(x.within(0, 0, 0), x.within(1, 1, 0)))
	if x = x.within(0, 1, realset.Open); !x.HasReal() {
		return z
	}
	least, most := integer(0), unit
	if !a.s.Hi.IsInf() && b.s.Lo.Sign() > 0 && x.s.Lo.Sign() > 0 {
		least = betaIAt(a.s.Hi, b.s.Lo, x.s.Lo, prec)
	}
	if a.IsPoint() && b.IsPoint() && x.IsPoint() {
		most = least
	} else if a.s.Lo.Sign() > 0 && !b.s.Hi.IsInf() && x.s.Hi.Cmp(one) < 0 {
		most = betaIAt(a.s.Lo, b.s.Hi, x.s.Hi, prec)
	}
	return Hull(z, Span(least, most, false, false).within(0, 1, realset.Open))
}

// betaIAt chooses between the series at x and, by I(a, b, x) = 1 - I(b, a, 1-x), that at 1 - x.
func betaIAt(shapeA, shapeB, v *number, prec uint) Interval {
	a, b, x, w := exactly(shapeA), exactly(shapeB), exactly(v), withSizeOf(prec, shapeA, shapeB)
	switch {
	case shapeB.Cmp(one) == 0:
		return Pow(x, a, prec)
	case shapeA.Cmp(shapeB) == 0 && Equal(x, half).Holds():
		return half
	}
	fa, fb, fx, fy := approx(shapeA), approx(shapeB), approx(v), approx(Sub(unit, x, 64).s.Lo)
	// The terms fall from the start on the side of the mean, but only like a power of that side's
	// argument. Where that is near 1 the other side is shorter, though it climbs to a peak first.
	direct := fx*(fb+1) < fy*(fa+1)
	gap := fx
	if direct {
		gap = fy
	}
	if peak := gap * (fa + fb); gap < 1.0/16 && peak < 4000 && (4*peak+float64(w))*gap < float64(w)/4 {
		direct = !direct
		w += uint(1.6 * peak)
	}
	if !direct { // 1 - I is about b/a when b is small
		w += min(2048, bitsBelowOne(shapeB))
	}
	y := Sub(unit, x, w)
	if direct {
		return betaSeries(a, b, x, y, w).Round(prec)
	}
	return Sub(unit, betaSeries(b, a, y, x, w), prec)
}

// betaSeries uses I = x^a*y^b/(a*B(a, b)) * (1 + x*(a+b)/(a+1) + ...) with y = 1 - x (DLMF 8.17.8).
func betaSeries(a, b, x, y Interval, w uint) Interval {
	total, next := Add(a, b, w), Add(a, unit, w)
	if !total.IsBounded() {
		return Hull(integer(0), unit)
	}
	logFront := Add(Mul(a, Log(x, w), w), Mul(b, Log(y, w), w), w)
	logFront = Add(logFront, Sub(lgammaPositive(total, w), Add(lgammaPositive(next, w), lgammaPositive(b, w), w), w), w)
	series := positiveSeries(func(k int) Interval {
		return Div(Mul(x, Add(total, integer(k), w), w), Add(next, integer(k), w), w)
	}, x, w)
	return Mul(Exp(logFront, w), series, w)
}
