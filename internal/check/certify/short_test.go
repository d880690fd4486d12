package certify

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

func TestShortFractionsDecideAsLongOnesDo(t *testing.T) {
	g := expr.New()
	x := g.Int(1)
	for range 200 {
		x = g.Add(g.Mul(x, g.Var(0)), g.Frac(1, 7))
	}
	point := problem.Point{Graph: g, Values: []expr.Node{g.Frac(997, 1000)}}
	exact := g.Substitute(x, map[expr.Node]expr.Node{g.Var(0): point.Values[0]})
	for _, test := range []struct {
		offset  expr.Node
		want    Status
		isShort bool
	}{{g.Frac(1, 1000), Holds, true}, {g.Frac(-1, 1000), Fails, true}, {g.Neg(g.PowInt(g.Frac(1, 10), 200)), Fails, false}} {
		p := &problem.Problem{Graph: g, Steps: []problem.Step{{Kind: problem.Show, Cond: g.LessEq(x, g.Add(exact, test.offset))}}}
		long := newDecider(t.Context(), expr.New(), Full).judge(p, point)
		if short, ok := Full.judgeShort(t.Context(), p, point); long.Status != test.want || ok != test.isShort || ok && short.Status != test.want {
			t.Errorf("at the offset %s: got %v, and %v, %v with short fractions", g.Format(test.offset), long.Status, short.Status, ok)
		}
	}
}
