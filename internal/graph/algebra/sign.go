package algebra

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// Sign is what is known of a number's sign. Two facts combine with |.
type Sign uint8

// The facts, and their combinations.
const (
	NonNegative Sign = 1 << iota
	NonPositive
	NonZero

	Unknown  Sign = 0
	Positive      = NonNegative | NonZero
	Negative      = NonPositive | NonZero
	Zero          = NonNegative | NonPositive
)

// Is reports whether s includes the fact.
func (s Sign) Is(fact Sign) bool { return s&fact == fact }

func (s Sign) isOneSided() bool { return s&Zero != 0 }

func (s Sign) isStrict() bool { return s.isOneSided() && s.Is(NonZero) }

// unit is the factor that makes a one-sided number >= 0.
func (s Sign) unit() *big.Rat {
	if s.Is(NonNegative) {
		return one
	}
	return minusOne
}

func signOfRat(x *big.Rat) Sign { return [...]Sign{Negative, Zero, Positive}[x.Sign()+1] }

// Times is the sign of a product.
func (s Sign) Times(t Sign) Sign {
	product := s & t & NonZero
	switch {
	case s.Is(Zero) || t.Is(Zero):
		return Zero
	case !s.isOneSided() || !t.isOneSided():
		return product
	case s&t&Zero != 0:
		return product | NonNegative
	}
	return product | NonPositive
}

// Plus is the sign of a sum.
func (s Sign) Plus(t Sign) Sign {
	if s&t&Zero == 0 {
		return Unknown
	}
	return s&t&Zero | (s|t)&NonZero
}

// to is the sign of a power that is defined.
func (s Sign) to(e poly.Exponent) Sign {
	if e.Sign() < 0 {
		s |= NonZero
	}
	if s.Is(Zero) || isOdd(e) {
		return s
	}
	return s&NonZero | NonNegative
}

func isOdd(e poly.Exponent) bool { return e.IsWhole() && e.Rat().Num().Bit(0) == 1 }

// ask is what the graph, the oracle and, for a constant, an enclosure say of n.
func (s *session) ask(n expr.Node) Sign {
	if value, ok := s.g.RatValue(n); ok {
		return signOfRat(value)
	}
	if s.g.IsPositive(n) {
		return Positive
	}
	sign, ok := s.signs[n]
	if ok {
		return sign
	}
	if s.g.IsNonNegative(n) {
		sign = NonNegative
	}
	if s.oracle != nil && !s.holdsIndex(n) {
		sign |= s.oracle(n)
	}
	if !sign.isStrict() && !s.g.HasFold(n) && s.g.IsConstant(n) {
		sign |= constantSign(s.g, n)
	}
	s.signs[n] = sign
	return sign
}

func constantSign(g *expr.Graph, n expr.Node) Sign {
	program := machine.Compile(g, n)
	for _, prec := range []uint{64, 512} {
		evaluator := program.Big(prec)
		evaluator.Run(nil)
		switch value := evaluator.Value(0); {
		case !value.IsReal():
		case value.Lo().Sign() > 0:
			return Positive
		case value.Hi().Sign() < 0:
			return Negative
		}
	}
	return Unknown
}

func (s *session) signOfNode(n expr.Node) Sign {
	f := s.form(n)
	if value, ok := f.Constant(); ok {
		return signOfRat(value)
	}
	sign := s.ask(n)
	if !sign.isStrict() {
		sign |= s.sign(f)
	}
	return sign
}

func (s *session) sign(f poly.Frac) Sign {
	sign := s.signOfTerm(f.Term)
	for _, factor := range f.Factors {
		sign = sign.Times(s.signOfPoly(factor.Poly).to(poly.Whole(factor.Power)))
	}
	if !sign.isOneSided() && len(f.Mono)+len(f.Factors) > 1 {
		sign |= s.ask(s.node(f))
	}
	return sign
}

func (s *session) signOfAtom(v int) Sign {
	a := s.atoms[v]
	if a.sign.isStrict() {
		return a.sign
	}
	return a.sign | s.ask(a.node)
}

func (s *session) signOfTerm(t poly.Term) Sign {
	sign := signOfRat(t.Coef)
	for _, p := range t.Mono {
		sign = sign.Times(s.signOfAtom(p.Var).to(p.Exp))
	}
	return sign
}

func (s *session) signOfPoly(p poly.Poly) Sign {
	s.Spend(len(p))
	sign := Zero
	for _, t := range p {
		if sign = sign.Plus(s.signOfTerm(t)); sign == Unknown {
			break
		}
	}
	if !sign.isStrict() {
		sign |= s.ask(s.sumNode(p))
	}
	return sign
}

// isTotal reports whether n is defined and finite on the whole region.
func (s *session) isTotal(n expr.Node) bool {
	total, ok := s.totals[n]
	if !ok {
		total = s.g.IsReal(n) || s.inDomain(n)
		s.totals[n] = total
	}
	return total
}

func (s *session) inDomain(n expr.Node) bool {
	args := s.g.Args(n)
	if op := s.g.Op(n); op == expr.OpSum || op == expr.OpProd {
		return s.isTotal(args[0]) && s.isTotal(args[1]) && s.inside(n, func(_, body expr.Node) bool { return s.isTotal(body) })
	}
	for _, a := range args {
		if !s.isTotal(a) {
			return false
		}
	}
	switch s.g.Op(n) {
	case expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpNeg, expr.OpAbs, expr.OpMin, expr.OpMax,
		expr.OpExp, expr.OpExpm1, expr.OpSoftplus, expr.OpSinh, expr.OpCosh, expr.OpTanh:
		return true
	case expr.OpDiv:
		return s.signOfNode(args[1]).Is(NonZero)
	case expr.OpPowInt:
		return s.g.Aux(n) > 0 || s.signOfNode(args[0]).Is(NonZero)
	case expr.OpSqrt:
		return s.signOfNode(args[0]).Is(NonNegative)
	case expr.OpLog, expr.OpPow, expr.OpGamma, expr.OpLgamma:
		return s.signOfNode(args[0]).Is(Positive)
	}
	return false
}

// isWhole reports whether f is a polynomial in integers, with integer coefficients.
func (s *session) isWhole(f poly.Frac) bool {
	for _, factor := range f.Factors {
		if factor.Power < 0 {
			return false
		}
	}
	for p := range f.Powers {
		if p.Exp.Sign() < 0 || !p.Exp.IsWhole() || !s.isWholeAtom(s.atoms[p.Var]) {
			return false
		}
	}
	return f.Coef.IsInt()
}

func (s *session) isWholeAtom(a atom) bool {
	if _, isIndex := s.isIndex[a.node]; isIndex || a.op == expr.OpFloor || a.op == expr.OpSign {
		return true
	}
	op := s.g.Op(a.node)
	return s.Integer != nil && (op == expr.OpVar || op == expr.OpBound) && s.Integer(a.node)
}
