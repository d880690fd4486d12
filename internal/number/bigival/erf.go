package bigival

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Erf encloses the error function.
func Erf(x Interval, prec uint) Interval { return monotone(x, realset.ErfShape, erfAt, prec) }

// Erfc encloses 1 - erf(x), with full relative accuracy in the tail.
func Erfc(x Interval, prec uint) Interval { return monotone(x, realset.ErfcShape, erfcAt, prec) }

func erfAt(v *number, prec uint) Interval {
	w := prec + guard
	if inErfTail(v, w) {
		return Sub(unit, erfcTail(exactly(v).abs(), w), prec).withSignOf(v)
	}
	return erfSeries(exactly(v), w)
}

func erfcAt(v *number, prec uint) Interval {
	w := prec + guard
	switch {
	case v.Sign() < 0:
		return Sub(unit, erfAt(v, w), prec)
	case inErfTail(v, w):
		return erfcTail(exactly(v), w)
	}
	f := approx(v)
	return Sub(unit, erfSeries(exactly(v), w+uint(1.5*f*f)), prec)
}

// inErfTail reports whether the least term of the asymptotic series, about exp(-v^2), is below 2^-w.
func inErfTail(v *number, w uint) bool {
	f := approx(v)
	return f*f > 0.7*float64(w)+3
}

// bell encloses exp(-x^2)/sqrt(pi).
func bell(x Interval, w uint) Interval {
	return Div(Exp(PowInt(x, 2, w+32).neg(), w), Sqrt(Pi(w), w), w)
}

// erfSeries uses erf(x) = 2*x*bell(x)*S, where S is the sum of y^k/(3*5*...*(2k+1)) and y = 2*x^2.
//
// Every step rounds down, by less than 2 units. The ratios of the terms fall, so a unit lost from
// one term takes at most S units from the sum; this covers the terms after the first 0 too. And y is
// less than 2 units low, which takes less than 2*S units, as S' <= S. So the relative error is
// below 2*terms + 2 units.
func erfSeries(x Interval, w uint) Interval {
	s := borrow()
	defer s.release()
	y := PowInt(x, 2, w+32).s.Lo.Truncate(&s.argument, int(w)+1)
	sum := s.sum.Set(s.term.Lsh(intOne, w))
	terms := int64(0)
	for s.term.Sign() != 0 {
		terms++
		sum.Add(sum, s.nextTerm(y, 2*terms+1, w))
	}
	radius := s.radius.Rsh(s.radius.Mul(sum, big.NewInt(4*terms+8)), w)
	return Mul(Mul(x, bell(x, w), w), fromFixed(sum, radius, int(w)-1, w), w)
}

// erfcTail sums erfc(x) = bell(x)/x * (1 - 1/y + 1*3/y^2 - ...) with y = 2*x^2, for x > 0.
// The remainder lies between 0 and the first term left out (DLMF 7.12.1).
func erfcTail(x Interval, w uint) Interval {
	ratio := Div(half, PowInt(x, 2, w), w).neg()
	sum, term := unit, ratio
	for k := 1; term.size() > -int(w) && k < int(w); k++ {
		sum = Add(sum, term, w)
		term = Mul(term, Mul(ratio, integer(2*k+1), w), w)
	}
	return Mul(Div(bell(x, w), x, w), Add(sum, Hull(term, integer(0)), w), w)
}
