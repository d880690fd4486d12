package joint

import (
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// withNumbers holds each of the problem's variables at an end of its range or at a plain value in it, so that the screen
// can read the whole claim. The first round takes the low ends, the second the high ones, and later ones any.
func withNumbers(p *problem.Problem, round int, rng *rand.Rand) *problem.Problem {
	held := p.Clone()
	g, values := held.Graph, map[expr.Node]expr.Node{}
	for i, v := range p.Vars {
		options := plainValues(g, v)
		pick := rng.IntN(len(options))
		if round < 2 {
			pick = round * (len(options) - 1)
		}
		values[g.Var(i)] = g.Substitute(options[pick], values)
	}
	for i, step := range held.Steps {
		held.Steps[i].Cond = g.Substitute(step.Cond, values)
	}
	return held
}

// plainValues lists a few in ascending order.
func plainValues(g *expr.Graph, v problem.Var) (values []expr.Node) {
	if len(v.Values) > 0 {
		return v.Values
	}
	// reach stands in for an infinite end. Entropies of small laws are of that size.
	const reach, parts = 4, 8
	lo, hi := v.Lo, v.Hi
	switch {
	case g.IsInf(lo, -1) && g.IsInf(hi, 1):
		lo, hi = g.Int(-reach), g.Int(reach)
	case g.IsInf(lo, -1):
		lo = g.Sub(hi, g.Int(reach))
	case g.IsInf(hi, 1):
		hi = g.Add(lo, g.Int(reach))
	}
	for k := range int64(parts + 1) {
		x := g.Add(lo, g.Mul(g.Sub(hi, lo), g.Div(g.Int(k), g.Int(parts))))
		if v.Integer {
			x = g.Floor(x)
		}
		if (k > 0 || !v.LoOpen) && (k < parts || !v.HiOpen) {
			values = append(values, x)
		}
	}
	return values
}
