package algebra

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// multiple is a rational times a form whose coefficient is 1.
type multiple struct {
	coef      *big.Rat
	direction poly.Frac
}

// linear writes f as a sum of multiples of monomials, and of monomials over f's denominator.
func (s *session) linear(f poly.Frac) []multiple {
	num, den := s.Expand(f)
	reciprocal := s.Power(s.Frac(den), -1)
	quotient, remainder := s.DivRem(num, den)
	var terms []multiple
	for i, t := range append(quotient, remainder...) {
		term := s.Frac(poly.Poly{t})
		if i >= len(quotient) {
			term = s.Product(term, reciprocal)
		}
		terms = append(terms, multiple{term.Coef, unscaled(term)})
	}
	return terms
}

// atomWith is the atom that f is, if it is one with the operation op.
func (s *session) atomWith(op expr.Op, f poly.Frac) (atom, bool) {
	v, ok := loneAtom(f)
	if !ok || s.atoms[v].op != op {
		return atom{}, false
	}
	return s.atoms[v], true
}

func (s *session) exp(f poly.Frac) poly.Frac {
	result := integer(1)
	for _, t := range s.linear(f) {
		if logarithm, ok := s.atomWith(expr.OpLog, t.direction); ok {
			result = s.Product(result, s.power(logarithm.arg, t.coef, NonZero))
		} else {
			result = s.Product(result, s.expOfMultiple(t))
		}
	}
	return result
}

// maxFractions bounds the directions with a denominator that a new one is compared with.
const maxFractions = 16

// expOfMultiple keeps the exponents of its atoms linearly independent. Monomials are
// so by themselves, but 1/(x*(x + 1)) is 1/x - 1/(x + 1).
func (s *session) expOfMultiple(t multiple) poly.Frac {
	power := func(direction poly.Frac, c *big.Rat) poly.Frac {
		return s.raise(s.apply(expr.OpExp, direction, Positive), poly.NewExponent(c))
	}
	if _, whole := t.direction.Denominator().Constant(); whole {
		return power(t.direction, t.coef)
	}
	numerators, _ := s.ClearDenominators(append(slices.Clip(s.fractions), t.direction)...)
	coefs, dependent := s.Combination(numerators[len(s.fractions)], numerators[:len(s.fractions)])
	if !dependent {
		// Only what is certainly evaluated is certainly defined.
		if s.lazy == 0 && len(s.fractions) < maxFractions {
			s.fractions = append(s.fractions, t.direction)
		}
		return power(t.direction, t.coef)
	}
	result := integer(1)
	for i, c := range coefs {
		result = s.Product(result, power(s.fractions[i], c.Mul(c, t.coef)))
	}
	return result
}

// log is the logarithm of f. Being finite means that f > 0.
func (s *session) log(f poly.Frac) poly.Frac {
	if f.IsZero() {
		s.GiveUp()
	}
	var terms []poly.Frac
	for _, p := range s.sizes(f, NonZero) {
		terms = append(terms, s.logOfBase(p.base).Times(p.exp.Rat()))
	}
	return s.sum(terms)
}

func (s *session) logOfBase(base poly.Frac) poly.Frac {
	if a, ok := s.atomWith(expr.OpExp, base); ok {
		return a.arg
	}
	if a, ok := s.atomWith(expr.OpSqrt, base); ok {
		return s.log(a.arg)
	}
	if len(base.Mono) > 0 && base.Mono[0].Exp.Sign() < 0 || len(base.Mono) == 0 && len(base.Factors) > 0 && base.Factors[0].Power < 0 {
		return s.logAtom(s.Power(base, -1)).Neg()
	}
	return s.logAtom(base)
}

func (s *session) logAtom(base poly.Frac) poly.Frac {
	sign := Unknown
	if c, ok := base.Constant(); ok {
		sign = signOfRat(new(big.Rat).Sub(c, one))
	}
	return s.opaque(expr.OpLog, sign, func(args ...expr.Node) expr.Node {
		inner := base
		if a, ok := s.atomWith(expr.OpAbs, base); ok {
			inner = a.arg
		}
		if a, ok := s.atomWith(expr.OpGamma, inner); ok && s.sign(base).Is(NonNegative) {
			return s.g.Unary(expr.OpLgamma, s.node(a.arg))
		}
		return s.g.Log(args[0])
	}, base)
}

// xlogy takes care that y need not be positive, or even defined, where x is 0.
func (s *session) xlogy(xNode, yNode expr.Node) poly.Frac {
	x := s.form(xNode)
	if x.IsZero() {
		return x
	}
	if s.signOfNode(xNode).Is(NonZero) {
		return s.Product(x, s.log(s.form(yNode)))
	}
	y, ok := s.tryForm(yNode)
	if !ok || y.IsZero() {
		return s.verbatim(s.g.XLogY(xNode, yNode))
	}
	_, constant := y.Constant()
	if !constant && xNode != yNode && !s.isTotal(yNode) {
		return s.xlogyAtom(x, y)
	}
	if constant || s.signOfNode(yNode).Is(Positive) {
		return s.Product(x, s.log(y))
	}
	parts := s.parts(y, Unknown)
	for _, p := range parts {
		if !p.sign.isOneSided() {
			scale := new(big.Rat).Abs(y.Coef)
			return s.Sum(s.Product(x, s.log(poly.FracOf(scale))), s.xlogyAtom(x, y.Times(new(big.Rat).Inv(scale))))
		}
	}
	terms := []poly.Frac{s.Product(x, s.log(poly.FracOf(new(big.Rat).Abs(y.Coef))))}
	for _, p := range parts {
		terms = append(terms, s.xlogSize(x, p).Times(p.exp.Rat()))
	}
	return s.sum(terms)
}

// xlogSize is xlogy of x and the size of a part, which is 0 only where x is.
func (s *session) xlogSize(x poly.Frac, p part) poly.Frac {
	size := s.Power(p.size(), 1)
	if p.sign.Is(NonZero) {
		return s.Product(x, s.log(size))
	}
	ratio := s.Quotient(x, size)
	_, before := s.Expand(x)
	if _, after := s.Expand(ratio); after.Cmp(before) == 0 {
		return s.Product(ratio, s.xlogyAtom(size, size))
	}
	return s.xlogyAtom(x, size)
}

func (s *session) xlogyAtom(x, y poly.Frac) poly.Frac {
	// The atom is kept at the scale of y, so that xlogy(u, u) stays recognisable.
	scale := new(big.Rat).Quo(x.Coef, y.Coef)
	x.Coef = y.Coef
	build := func(args ...expr.Node) expr.Node { return s.g.XLogY(args[0], args[1]) }
	return s.opaque(expr.OpXLogY, Unknown, build, x, y).Times(scale)
}
