package floats

import (
	"fmt"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

type unmetered struct{}

func (unmetered) Spend(int64) {}
func (unmetered) Poll()       {}

// The line a + b*x lies between 2*x/3 - 1/6 and itself plus x^2, and so is that line.
func TestProgramFindsShortFractions(t *testing.T) {
	p := NewProgram(unmetered{}, []float64{1, 1})
	for k := -20; k <= 20; k++ {
		x := float64(k) / 7
		line := 2*x/3 - 1.0/6
		p.Add([]float64{1, x, -line})
		p.Add([]float64{-1, -x, line + x*x})
	}
	if solution, exact := p.Simplest(2); !exact || fmt.Sprint(solution) != "[-1/6 2/3]" {
		t.Errorf("got %v, exact: %t", solution, exact)
	}
	if p.Add([]float64{1, 0, 0}); func() bool { solution, _ := p.Simplest(2); return solution != nil }() {
		t.Error("a program with no solution has one")
	}
}

func TestRegionMeetsAnEquationAndFindsANarrowFailure(t *testing.T) {
	g := expr.New()
	x, y := g.Var(0), g.Var(1)
	r := NewRegion(g, unmetered{}, []expr.Node{x, y}, []expr.Node{g.Less(g.Int(0), x), g.Equal(g.Mul(x, y), g.Int(1))})
	if len(r.Samples(50)) != 50 {
		t.Error("too few samples lie on the curve")
	}
	if p := r.Breaking(g.LessEq(g.Int(2), g.Add(x, y))); p != nil {
		t.Errorf("a true inequality fails at %v", p)
	}
	if r.Breaking(g.LessEq(g.Frac(4001, 1000), g.Add(x, g.Mul(g.Int(4), y)))) == nil {
		t.Error("no point breaks an inequality that fails near x = 2")
	}
}
