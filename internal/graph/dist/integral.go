package dist

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// ClosedIntegral writes an integral of powers times exponentials through the moments of a law.
// The value equals the integral where the condition holds. It is None for any other integrand.
func (b *Builder) ClosedIntegral(integral expr.Node) (value, where expr.Node) {
	g, x := b.g, b.g.Fresh()
	lo, hi := g.Arg(integral, 0), g.Arg(integral, 1)
	isFinite := func(end node) node { return b.finite(end, "").holds }
	// The integral is scale times the mean, under over, of the integrand at point times exp(tilt).
	var over law
	point, scale, tilt := x, b.one, monomial{0, b.zero, b.zero}
	switch fromBelow, toAbove := g.IsInf(lo, -1), g.IsInf(hi, 1); {
	case fromBelow && toAbove:
		over, where = normal{b, b.zero, b.one}, g.Bool(true)
		scale, tilt.square = g.Sqrt(g.Mul(b.whole(2), g.Pi())), g.Frac(1, 2)
	case toAbove:
		over, where = gamma{b, b.one, b.one}, isFinite(lo)
		point, tilt.linear = g.Add(lo, x), b.one
	case fromBelow:
		over, where = gamma{b, b.one, b.one}, isFinite(hi)
		point, tilt.linear = g.Sub(hi, x), b.one
	default:
		over, where = uniform{b, lo, hi}, g.And(isFinite(lo), isFinite(hi), g.Less(lo, hi))
		scale = g.Sub(hi, lo)
	}
	e := b.newExpansion(x)
	terms := e.operand(g.Open(integral, point))
	if terms == nil {
		return expr.None, expr.None
	}
	var means []node
	for _, t := range terms {
		m := tilt
		for _, f := range t.factors {
			m = monomial{f.power, g.Add(f.linear, tilt.linear), g.Add(f.square, tilt.square)}
		}
		mean, converges := over.moment(m)
		if mean == expr.None {
			return expr.None, expr.None
		}
		means, where = append(means, g.Mul(t.coef, mean)), g.And(where, converges)
	}
	return g.Mul(scale, g.Total(means...)), g.And(where, g.And(e.guards...))
}
