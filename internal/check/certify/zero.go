package certify

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// normalForm does algebra on finite constants, with their parts' signs from enclosures.
func (d *decider) normalForm(prec uint) *algebra.Context {
	normal := algebra.New(d.g, func(n expr.Node) algebra.Sign {
		if !d.g.IsConstant(n) {
			return algebra.Unknown
		}
		switch x := d.run(prec, n).Value(0); {
		case x.IsReal() && x.Lo().Sign() > 0:
			return algebra.Positive
		case x.IsReal() && x.Hi().Sign() < 0:
			return algebra.Negative
		}
		return algebra.Unknown
	})
	normal.Budget = algebra.DefaultBudget * int(d.effort.Precision) / int(Full.Precision)
	return normal
}

// zeroTest proves finite constants to be 0.
func (d *decider) zeroTest(prec uint) func(expr.Node) bool {
	normal := d.normalForm(prec)
	return func(n expr.Node) bool {
		before := normal.Work()
		zero := normal.IsZero(n)
		d.work += int64(normal.Work() - before)
		return zero
	}
}
