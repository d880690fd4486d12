package bigival

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Exp encloses e^x.
func Exp(x Interval, prec uint) Interval {
	if x.IsBounded() && x.s.Lo.Sign()*x.s.Hi.Sign() > 0 && x.size() < 28 && !isTiny(x.s.Lo, prec/2) && !isTiny(x.s.Hi, prec/2) {
		// One evaluation serves a narrow x: exp(lo + w) <= exp(lo)*(1 + w + w^2) for w <= 1.
		if w := x.width(); w.Sign() > 0 && isTiny(w, prec/2+16) {
			growth := Mul(Interval{logic.Between(zero, w, false, false)}, Point(1+0x1p-23), 62)
			return Mul(expAt(x.s.Lo, prec+guard), Add(unit, growth, prec+guard), prec)
		}
	}
	return monotone(x, realset.ExpShape, expAt, prec)
}

// expAt writes v = n*log(2) + r with |r| < 0.35, sums the series of exp(r/2^k) and squares k times.
//
// The argument is under 3 units off, which moves the sum by under 5. A term inherits at most 0.35
// of the last term's error and adds 2 units, so it is under 4 off, and once a term is 0 the rest is
// under 4. A squaring doubles the relative error and adds a unit, and all values lie in
// (0.7, 1.42). So the error at the end is below 2^(k+2) * (4*terms + 11).
func expAt(v *number, prec uint) Interval {
	f := approx(v)
	switch {
	case f > 0.7*maxExponent:
		return Interval{logic.Between(powerOfTwo(maxExponent-1), plusInf, true, true)}
	case f < -0.7*maxExponent:
		return Interval{logic.Between(zero, powerOfTwo(-maxExponent), true, true)}
	}
	n := int(math.Floor(f/math.Ln2 + 0.5))
	k := uint(math.Sqrt(float64(prec)) * 0.7)
	w := prec + guard + 8 + k
	s := borrow()
	defer s.release()
	r := v.Truncate(&s.argument, int(w-k)) // at scale w this is r/2^k
	r.Sub(r, s.ln2Times(n, w-k))
	sum := s.sum.Lsh(intOne, w)
	sum.Add(sum, s.term.Set(r))
	terms := int64(1)
	for s.term.Sign() != 0 {
		terms++
		sum.Add(sum, s.nextTerm(r, terms, w))
	}
	for range k {
		sum.Rsh(s.product.Mul(sum, sum), w)
	}
	return fromFixed(sum, s.radius.Lsh(s.radius.SetInt64(4*terms+11), k+2), int(w)-n, prec)
}

// Expm1 encloses e^x - 1.
func Expm1(x Interval, prec uint) Interval { return monotone(x, realset.Expm1Shape, expm1At, prec) }

// expm1At relies on v < expm1(v) < v + v^2 for a tiny v.
func expm1At(v *number, prec uint) Interval {
	if isTiny(v, prec) {
		return nudged(v, 1, prec)
	}
	return Sub(expAt(v, prec+guard+bitsBelowOne(v)), unit, prec)
}

// Sinh encloses the hyperbolic sine.
func Sinh(x Interval, prec uint) Interval { return monotone(x, realset.SinhShape, sinhAt, prec) }

func sinhAt(v *number, prec uint) Interval {
	if isTiny(v, prec) {
		return nudged(v, v.Sign(), prec)
	}
	w := prec + guard + bitsBelowOne(v)
	e := expAt(v, w)
	return Mul(Sub(e, Div(unit, e, w), w), half, prec)
}

// Cosh encloses the hyperbolic cosine.
func Cosh(x Interval, prec uint) Interval { return monotone(x.abs(), realset.CoshShape, coshAt, prec) }

func coshAt(v *number, prec uint) Interval {
	w := prec + guard
	e := expAt(v, w)
	return Mul(Add(e, Div(unit, e, w), w), half, prec)
}

// Tanh encloses the hyperbolic tangent.
func Tanh(x Interval, prec uint) Interval { return monotone(x, realset.TanhShape, tanhAt, prec) }

func tanhAt(v *number, prec uint) Interval {
	if isTiny(v, prec) {
		return nudged(v, -v.Sign(), prec)
	}
	w := prec + guard
	e := Expm1(Mul(two, exactly(v).abs(), w), w)
	return Div(unit, Add(unit, Div(two, e, w), w), prec).withSignOf(v)
}

// Softplus encloses log(1 + e^x).
func Softplus(x Interval, prec uint) Interval {
	return monotone(x, realset.SoftplusShape, softplusAt, prec)
}

func softplusAt(v *number, prec uint) Interval {
	w := prec + guard
	return Add(Max(exactly(v), integer(0), w), Log1p(Exp(exactly(v).abs().neg(), w), w), prec)
}
