package machine

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// bigFold encloses a supremum, an integral, a series or a mean.
type bigFold struct {
	*Meter
	in          *Instruction
	prec        uint
	body, slope *Evaluator[bigival.Interval]
	// inputs are those of the body: the bound variable, and then the captured values.
	inputs []bigival.Interval
}

func newBigFold(in *Instruction, prec uint, m *Meter) *bigFold {
	bf := &bigFold{Meter: m, in: in, prec: prec, body: newEvaluator(in.Fold.Body, bigKind(prec), m, true)}
	if in.Fold.Slope != nil {
		bf.slope = newEvaluator(in.Fold.Slope, bigKind(prec), m, true)
	}
	return bf
}

// run takes the instruction's arguments, whose first two, the ends, are defined.
func (bf *bigFold) run(args []bigival.Interval) bigival.Interval {
	lo, hi := args[0], args[1]
	bf.inputs = args[1:]
	bf.depth++
	defer func() { bf.depth-- }()
	switch bf.in.Op {
	case expr.OpMean:
		return bf.mean()
	case expr.OpSup:
		return bf.sup(lo, hi)
	case expr.OpIntegral:
		return bf.integral(lo, hi)
	}
	return bf.series(lo)
}

// at encloses the body over x.
func (bf *bigFold) at(x bigival.Interval) bigival.Interval {
	bf.inputs[0] = x
	bf.body.Run(bf.inputs)
	return bf.body.Value(0)
}
