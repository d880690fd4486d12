package algebra

import (
	"math/big"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// erf is the error function of x. Its atom is erf or erfc, whichever was met first
// with that argument, since each loses digits where the other keeps them.
func (s *session) erf(met expr.Op, x poly.Frac) poly.Frac {
	if x.IsZero() {
		return x
	}
	x, unit := oriented(x)
	key := s.key(x)
	if _, ok := s.erfs[key]; !ok {
		s.erfs[key] = met
	}
	switch {
	case s.erfs[key] == expr.OpErf:
		return s.apply(expr.OpErf, x, Unknown).Times(unit)
	case s.sign(x).Is(NonPositive):
		return s.Difference(s.apply(expr.OpErfc, x.Neg(), Positive), integer(1)).Times(unit)
	}
	return s.Difference(integer(1), s.apply(expr.OpErfc, x, Positive)).Times(unit)
}

const (
	maxShift         = 64  // steps of a recurrence, for an argument with a variable
	maxRationalShift = 600 // the same, for a rational one
)

// stepsToTop is how far x is below the greatest argument of a function that differs
// from it by an integer. Going up never meets a pole, if x is not one.
func (s *session) stepsToTop(function string, x poly.Frac) int {
	offset := new(big.Rat)
	for _, t := range s.linear(x) {
		if _, constant := t.direction.Constant(); constant {
			offset.SetInt(poly.Floor(t.coef))
		}
	}
	key := function + s.key(s.Difference(x, poly.FracOf(offset)))
	top, seen := s.tops[key]
	if !seen {
		s.tops[key] = offset
		return 0
	}
	steps := new(big.Rat).Sub(top, offset).Num()
	switch {
	case steps.CmpAbs(big.NewInt(maxShift)) > 0:
		return 0
	case steps.Sign() < 0:
		s.tops[key], s.stale = offset, true
		return 0
	}
	return int(steps.Int64())
}

// rising is x(x + 1)...(x + k - 1).
func (s *session) rising(x poly.Frac, k int) poly.Frac {
	product := integer(1)
	for i := range k {
		product = s.Product(product, s.Sum(x, integer(i)))
	}
	return product
}

func (s *session) gamma(x poly.Frac) poly.Frac {
	if c, ok := x.Constant(); ok && new(big.Rat).Abs(c).Cmp(big.NewRat(maxRationalShift, 1)) <= 0 {
		// c = base + k, with the base in (0, 1].
		k := -s.SmallInt(poly.Floor(new(big.Rat).Neg(c))) - 1
		base, value := s.Sum(x, integer(-k)), integer(1)
		if base.Coef.Cmp(half) == 0 {
			value = s.power(s.form(s.g.Pi()), half, NonZero)
		} else if !c.IsInt() {
			value = s.apply(expr.OpGamma, base, Positive)
		}
		return s.Quotient(s.Product(value, s.rising(base, k)), s.rising(x, -k))
	}
	steps := s.stepsToTop("gamma", x)
	top, sign := s.Sum(x, integer(steps)), NonZero
	if s.sign(s.portable(top)).Is(NonNegative) {
		sign = Positive
	}
	return s.Quotient(s.apply(expr.OpGamma, top, sign), s.rising(x, steps))
}

// polygamma uses psi_k(x) = psi_k(x + 1) + (-1)^(k+1) k!/x^(k+1).
func (s *session) polygamma(x poly.Frac, k int) poly.Frac {
	steps := s.stepsToTop(strconv.Itoa(k)+"psi", x)
	build := func(args ...expr.Node) expr.Node { return s.g.Polygamma(args[0], k) }
	terms := []poly.Frac{s.tagged(expr.OpPolygamma, k, Unknown, build, s.Sum(x, integer(steps)))}
	for i := range steps {
		terms = append(terms, s.Product(s.rising(integer(1), k), s.Power(s.Sum(x, integer(i)).Neg(), -k-1)))
	}
	return s.sum(terms)
}

func (s *session) choose(n, k poly.Frac) poly.Frac {
	rest := s.Difference(n, k)
	kSign, restSign := s.sign(k), s.sign(rest)
	if kSign.Is(Negative) || restSign.Is(Negative) {
		return integer(0)
	}
	inRange := kSign.Is(NonNegative) && restSign.Is(NonNegative)
	for _, count := range []poly.Frac{k, rest} {
		c, constant := count.Constant()
		j, whole := poly.NewExponent(c).Int()
		// For a whole n >= 0 the product is 0 out of range, as choose is.
		if constant && whole && j <= maxShift && (inRange || s.isWhole(n) && s.sign(n).Is(NonNegative)) {
			return s.Quotient(s.rising(s.Sum(n, integer(1-j)), j), s.rising(integer(1), j))
		}
	}
	if inRange {
		factorial := func(x poly.Frac) poly.Frac { return s.gamma(s.Sum(x, integer(1))) }
		return s.Quotient(factorial(n), s.Product(factorial(k), factorial(rest)))
	}
	build := func(args ...expr.Node) expr.Node { return s.g.Binary(expr.OpChoose, args[0], args[1]) }
	return s.opaque(expr.OpChoose, NonNegative, build, n, k)
}
