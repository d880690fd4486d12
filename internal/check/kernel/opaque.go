package kernel

import (
	"errors"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// These rules remove an operation that neither algebra nor calculus can see into.
func init() {
	define("fraction", rule{terms: "nn", anyGoal: true, apply: fraction})
	define("integrate", rule{terms: "n", anyGoal: true, apply: integrate})
}

// fraction writes floor(u) as u - t, for a new variable t in [0, 1). If the second term is
// an integer m > 0 for which m*u is whole, then t is at most 1 - 1/m.
func fraction(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g, floor, t := k.G, s.Terms[0], goal.Next()
	if g.Op(floor) != expr.OpFloor || !goal.Has(enclose.Regular, floor) {
		return nil, errors.New("that is not the floor of a finite real")
	}
	u, span := g.Arg(floor, 0), Range{Lo: g.Int(0), Hi: g.Int(1), Ends: expr.Ends{HiOpen: true}}
	if m, ok := g.IntValue(s.Terms[1]); ok && m > 0 && goal.IsWhole(g.Mul(s.Terms[1], u)) {
		span = span.WithEnd(true, g.Frac(m-1, m), false)
	}
	return []Goal{k.replaced(goal.On(goal.WithRange(t, span)), floor, g.Sub(u, t))}, nil
}

// integrate replaces an integral of powers times exponentials by its closed form, whose condition must hold.
func integrate(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	integral := s.Terms[0]
	if k.G.Op(integral) != expr.OpIntegral {
		return nil, errors.New("that is not an integral")
	}
	value, where := dist.New(k.G).ClosedIntegral(integral)
	if value == expr.None {
		return nil, errors.New("the integral has no closed form")
	}
	return []Goal{goal.Shows(where), k.replaced(goal, integral, value)}, nil
}
