package algebra

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// Node multiplies p out as one fraction.
func (p Product) Node(g *expr.Graph) expr.Node {
	var above, below []expr.Node
	for _, f := range p.Factors {
		if f.Power > 0 {
			above = append(above, g.PowInt(f.Node, f.Power))
		} else {
			below = append(below, g.PowInt(f.Node, -f.Power))
		}
	}
	return g.Div(g.Mul(g.Rat(p.Constant), g.Product(above...)), g.Product(below...))
}

func (s *session) node(f poly.Frac) expr.Node { return s.product(f).Node(s.g) }

// product turns a form into nodes. The exponentials become one, and a root takes
// back the whole powers of its base.
func (s *session) product(f poly.Frac) Product {
	s.Spend(1 + len(f.Mono))
	result, sums := Product{Constant: f.Coef}, slices.Clone(f.Factors)
	var logarithms []poly.Frac
	for _, p := range f.Mono {
		a, exponent := s.atoms[p.Var], p.Exp
		if a.op == expr.OpExp {
			logarithms = append(logarithms, a.arg.Times(exponent.Rat()))
			continue
		}
		if a.op == expr.OpSqrt && len(a.arg.Mono) == 0 && len(a.arg.Factors) == 1 && a.arg.Factors[0].Power == 1 {
			base := a.arg.Factors[0].Poly
			if i := slices.IndexFunc(sums, func(f poly.Factor) bool { return f.Poly.Cmp(base) == 0 }); i >= 0 {
				exponent = exponent.Add(poly.Whole(sums[i].Power))
				scale := s.Power(poly.FracOf(a.arg.Coef), -sums[i].Power)
				result.Constant = new(big.Rat).Mul(result.Constant, scale.Coef)
				sums = slices.Delete(sums, i, i+1)
			}
		}
		result.Factors = append(result.Factors, s.factorOf(a.node, exponent))
	}
	if len(logarithms) > 0 {
		result.Factors = append(result.Factors, Factor{s.g.Exp(s.node(s.Factorise(s.sum(logarithms)))), 1})
	}
	for _, sum := range sums {
		// 1 - p reads better than -(p - 1).
		if result.Constant.Sign() < 0 && sum.Power%2 != 0 && slices.ContainsFunc(sum.Poly, func(t poly.Term) bool { return t.Coef.Sign() < 0 }) {
			result.Constant, sum.Poly = new(big.Rat).Neg(result.Constant), s.Sub(nil, sum.Poly)
		}
		result.Factors = append(result.Factors, Factor{s.sumNode(sum.Poly), sum.Power})
	}
	return result
}

func (s *session) factorOf(base expr.Node, e poly.Exponent) Factor {
	if k, ok := e.Int(); ok {
		return Factor{base, k}
	}
	if k, ok := e.Times(2).Int(); ok {
		return Factor{s.g.Sqrt(base), k}
	}
	return Factor{s.g.Pow(base, s.g.Rat(new(big.Rat).Abs(e.Rat()))), e.Sign()}
}

// sumNode writes p as its positive terms less its negative ones.
func (s *session) sumNode(p poly.Poly) expr.Node {
	var added, taken []expr.Node
	for _, t := range p {
		size, sign := oriented(poly.Frac{Term: t})
		if sign == one {
			added = append(added, s.node(size))
		} else {
			taken = append(taken, s.node(size))
		}
	}
	return s.g.Sub(s.g.Total(added...), s.g.Total(taken...))
}
