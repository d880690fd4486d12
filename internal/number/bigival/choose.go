package bigival

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Choose encloses gamma(n+1)/(gamma(k+1)*gamma(n-k+1)), or 0 where k < 0 or k > n.
//
// For 0 <= k <= n it is at least 1, rises with n, and is log-concave in k with its peak at n/2.
func Choose(n, k Interval, prec uint) Interval {
	canBeInRange := possibly(LessEq(integer(0), k))
	z := Empty().with(realset.Inherited(n.s, k.s) | realset.Undefined.If(n.CanBePosInf() && canBeInRange))
	if possibly(Less(n, k)) || possibly(Less(k, integer(0))) && !n.Defined().IsEmpty() {
		z = Hull(z, integer(0))
	}
	k = Intersect(k, Span(integer(0), n.RealPart(), false, false))
	if !k.HasReal() {
		return z
	}
	if k.s.Hi.Sign() == 0 {
		return Hull(z, unit)
	}
	least, most := unit, PosInf()
	if !n.s.Hi.IsInf() {
		peak := Mul(exactly(n.s.Hi), half, n.s.Hi.Prec())
		most = chooseAt(n.s.Hi, Min(Max(peak, exactly(k.s.Lo), prec), exactly(k.s.Hi), prec).s.Lo, prec)
	}
	switch {
	case n.RealPart().IsPoint() && k.IsPoint():
		least = most
	case k.s.Hi.Cmp(n.s.Lo) >= 0:
	case k.IsPoint():
		least = chooseAt(n.s.Lo, k.s.Lo, prec)
	default:
		least = Min(chooseAt(n.s.Lo, k.s.Lo, prec), chooseAt(n.s.Lo, k.s.Hi, prec), prec)
	}
	return Hull(z, Span(least, most, false, false).within(1, math.Inf(1), 0))
}

// chooseAt needs 0 <= k <= n. Where k or n - k is a small integer it multiplies out, and each
// partial product is a binomial coefficient, so a result that fits is exact.
func chooseAt(n, k *number, prec uint) Interval {
	w := prec + guard + 16 + uint(min(max(0, n.Exponent()), 2048))
	few, many := exactly(k), Sub(exactly(n), exactly(k), w)
	isFew := func(x Interval) bool { return logic.IsInteger(x.s) && approx(x.s.Lo) <= float64(prec) }
	if isFew(many) && (!isFew(few) || Less(many, few).Holds()) {
		few, many = many, few
	}
	if isFew(few) {
		z := unit
		for i := 1; i <= int(approx(few.s.Lo)); i++ {
			z = Div(Mul(z, Add(many, integer(i), w), w), integer(i), w)
		}
		return z.Round(prec)
	}
	logFactorial := func(x Interval) Interval { return lgammaPositive(Add(x, unit, w), w) }
	return Exp(Sub(logFactorial(exactly(n)), Add(logFactorial(few), logFactorial(many), w), w), prec)
}
