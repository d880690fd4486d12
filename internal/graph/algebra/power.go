package algebra

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// power is f^r. For a fractional r, being defined means that f >= 0.
func (s *session) power(f poly.Frac, r *big.Rat, nonZero Sign) poly.Frac {
	if r.IsInt() && r.Num().BitLen() < 30 {
		return s.Power(f, s.SmallInt(r.Num()))
	}
	if r.IsInt() && !s.sign(f).Is(NonNegative) || f.IsZero() && r.Sign() < 0 {
		s.GiveUp()
	}
	if f.IsZero() {
		return f
	}
	if r.Sign() < 0 {
		nonZero = NonZero
	}
	result := integer(1)
	for _, p := range s.sizes(f, nonZero) {
		result = s.Product(result, s.raise(p.base, poly.NewExponent(new(big.Rat).Mul(p.exp.Rat(), r))))
	}
	return result
}

// raise is base^e, where the base is >= 0 unless e is whole. It does not split the base.
func (s *session) raise(base poly.Frac, e poly.Exponent) poly.Frac {
	if k, ok := e.Int(); ok {
		return s.Power(base, k)
	}
	result := integer(1)
	if _, ok := loneAtom(base); !ok {
		// A relation takes no denominator, so u/v is written u*v/|v|^2.
		if num, den := s.Expand(base); len(den) != 1 || len(den[0].Mono) > 0 {
			below := s.Frac(den)
			base = s.Product(s.Frac(num), below)
			result = s.power(s.abs(below), e.Times(-2).Rat(), NonZero)
		}
		base = s.opaque(expr.OpSqrt, Unknown, func(args ...expr.Node) expr.Node { return args[0] }, base)
		s.relate(base, poly.Relation{Period: 1, Value: s.atoms[base.Mono[0].Var].arg})
	}
	root := poly.Term{Coef: one, Mono: poly.Monomial{{Var: base.Mono[0].Var, Exp: e}}}
	return s.Product(result, poly.Frac{Term: root})
}

func (s *session) abs(f poly.Frac) poly.Frac {
	result := poly.FracOf(new(big.Rat).Abs(f.Coef))
	for _, p := range s.parts(f, Unknown) {
		switch {
		case p.sign.isOneSided():
			p.base = p.size()
		case isOdd(p.exp):
			p.base = s.absAtom(p.base)
		}
		result = s.Product(result, s.raise(p.base, p.exp))
	}
	return result
}

func (s *session) absAtom(f poly.Frac) poly.Frac {
	size := s.apply(expr.OpAbs, f, NonNegative)
	s.relate(size, poly.Relation{Period: 2, Value: s.Power(f, 2)})
	return size
}

// pow is base^v.
func (s *session) pow(base expr.Node, v poly.Frac) poly.Frac {
	// (u^a)^v is u^(a*v) even where u is 0, if a > 0.
	if inner := s.g.Args(base); s.g.Op(base) == expr.OpPow && s.signOfNode(inner[0]).Is(NonNegative) && s.signOfNode(inner[1]).Is(Positive) {
		return s.pow(inner[0], s.Product(s.form(inner[1]), v))
	}
	u := s.form(base)
	if r, ok := v.Constant(); ok {
		return s.power(u, r, Unknown)
	}
	sign := s.signOfNode(base)
	switch {
	case sign.Is(Positive):
		return s.exp(s.Product(v, s.log(u)))
	case sign.Is(Negative) && s.isWhole(v):
		return s.Product(s.splitExponent(integer(-1), sign, v), s.exp(s.Product(v, s.log(u.Neg()))))
	}
	return s.splitExponent(u, sign, v)
}

// splitExponent uses u^(a + b) = u^a * u^b. That needs whole a and b unless u >= 0,
// and a, b >= 0 unless u is not 0.
func (s *session) splitExponent(u poly.Frac, sign Sign, v poly.Frac) poly.Frac {
	terms := s.linear(v)
	for _, t := range terms {
		isReal := sign.Is(NonNegative) || t.coef.IsInt() && s.isWhole(t.direction)
		if !isReal || !sign.Is(NonZero) && (t.coef.Sign() < 0 || !s.sign(t.direction).Is(NonNegative)) {
			return s.powAtom(u, v)
		}
	}
	result := integer(1)
	for _, t := range terms {
		factor := u
		if _, constant := t.direction.Constant(); !constant {
			factor = s.powAtom(u, t.direction)
		}
		result = s.Product(result, s.power(factor, t.coef, Unknown))
	}
	return result
}

// powAtom is u^v, over the least exponent met that differs from v by an integer and is >= 0.
func (s *session) powAtom(u, v poly.Frac) poly.Frac {
	steps := s.stepsToTop(s.key(u)+"^", v.Neg())
	if least := s.Sum(v, integer(-steps)); steps > 0 && s.sign(least).Is(NonNegative) {
		return s.Product(s.Power(u, steps), s.powAtom(u, least))
	}
	sign := s.sign(s.portable(u))
	power := s.opaque(expr.OpPow, sign&Positive, func(args ...expr.Node) expr.Node { return s.g.Pow(args[0], args[1]) }, u, v)
	if c, ok := u.Constant(); ok && c.Cmp(minusOne) == 0 {
		s.relate(power, poly.Relation{Period: 2, Value: integer(1)})
	}
	return power
}
