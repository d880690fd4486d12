package combine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// Node writes a polynomial of the problem in the reading's Graph, as its positive terms less its negative ones.
func (r Reading) Node(p poly.Poly) node {
	g := r.Graph
	var added, taken []node
	for _, t := range p {
		product := g.Rat(new(big.Rat).Abs(t.Coef))
		for _, power := range t.Mono {
			product = g.Mul(product, g.Pow(r.leaf(power.Var), g.Rat(power.Exp.Rat())))
		}
		if t.Coef.Sign() > 0 {
			added = append(added, product)
		} else {
			taken = append(taken, product)
		}
	}
	if len(taken) > longSum {
		return g.Sub(r.chain(added), g.Total(taken...))
	}
	sum := r.chain(added)
	for _, n := range taken {
		sum = g.Sub(sum, n)
	}
	return sum
}

// longSum is the most terms that are added from left to right, which prints with no brackets.
// More are added pairwise, which keeps the graph shallow.
const longSum = 64

func (r Reading) chain(terms []node) node {
	if len(terms) > longSum {
		return r.Graph.Total(terms...)
	}
	sum := r.Graph.Int(0)
	for _, n := range terms {
		sum = r.Graph.Add(sum, n)
	}
	return sum
}

func (r Reading) leaf(v int) node {
	if v >= FirstAtom {
		return r.Atoms[v-FirstAtom]
	}
	return r.Graph.Var(v)
}

// oriented writes a factor, or its negative if the signs say that it is negative.
func (r Reading) oriented(p poly.Poly, signs []multipliers.Sign) (n node, negated bool) {
	if negated = slices.ContainsFunc(signs, func(s multipliers.Sign) bool { return s.Negative && s.Factor.Cmp(p) == 0 }); negated {
		p = slices.Clone(p)
		for i, t := range p {
			p[i].Coef = new(big.Rat).Neg(t.Coef)
		}
	}
	return r.Node(p), negated
}

// fraction writes f so that the signs of its factors show its own.
func (r Reading) fraction(f poly.Frac, signs []multipliers.Sign) node {
	g := r.Graph
	above, below := g.Rat(new(big.Rat).SetInt(new(big.Int).Abs(f.Coef.Num()))), g.Rat(new(big.Rat).SetInt(f.Coef.Denom()))
	negative := f.Coef.Sign() < 0
	for _, factor := range multipliers.Factors(f) {
		n, negated := r.oriented(factor.Poly, signs)
		if negative = negative != (negated && factor.Power%2 != 0); factor.Power > 0 {
			above = g.Mul(above, g.PowInt(n, factor.Power))
		} else {
			below = g.Mul(below, g.PowInt(n, -factor.Power))
		}
	}
	if negative {
		above = g.Neg(above)
	}
	return g.Div(above, below)
}

// reason writes a Reason, with slack for the gap of a hypothesis.
func (r Reading) reason(why *multipliers.Reason, slack func(hypothesis int) node) node {
	g, parts := r.Graph, make([]node, len(why.Parts))
	if why.Kind == multipliers.Power && why.Exponent == 0 {
		return g.Int(1)
	}
	for i, part := range why.Parts {
		parts[i] = r.reason(part, slack)
	}
	switch why.Kind {
	case multipliers.Number:
		return g.Rat(why.Value)
	case multipliers.Slack:
		return slack(why.Hypothesis)
	case multipliers.Vanishing:
		return g.Mul(slack(why.Hypothesis), r.Node(why.Poly))
	case multipliers.Squared:
		return g.Square(r.Node(why.Poly))
	case multipliers.Sum:
		return r.chain(parts)
	case multipliers.Product:
		return g.Product(parts...)
	}
	if why.Exponent < 0 {
		return g.Div(g.Int(1), g.PowInt(parts[0], -why.Exponent))
	}
	return g.PowInt(parts[0], why.Exponent)
}
