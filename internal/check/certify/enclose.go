package certify

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// Enclose passes enclosures of a number of the problem, at the point and at rising precision,
// to enough, until that accepts one or a limit is met.
func (j Judgement) Enclose(n expr.Node, enough func(bigival.Interval) bool) {
	if j.point == nil {
		return
	}
	d := j.decider
	_ = expr.Guard(func() { // the limit on a graph's size ends it like any other
		n = j.point.Rewrite(n)
		// The comparison makes algebra look for a value of exactly 0.
		d.refine([]expr.Node{n, d.g.Equal(n, d.g.Int(0))}, func(e *machine.Evaluator[bigival.Interval]) bool {
			if e.Truth(1).Holds() {
				return enough(bigival.Point(0))
			}
			return enough(e.Value(0))
		})
	})
}
