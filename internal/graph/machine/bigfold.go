package machine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// bigFold encloses a supremum, an integral, a series or a mean.
type bigFold struct {
	*Meter
	in          *Instruction
	prec        uint
	body, slope *Evaluator[bigival.Interval]
	retry       logRetry
	// inputs are those of the body: the bound variable, and then the captured values.
	inputs []bigival.Interval
	// sharp says that the arguments are all but points. Only then is it worth keeping track of what
	// cancels. Over a box of arguments the width comes from the box, and a saved bisection
	// relies on the enclosures of the plainer methods.
	sharp bool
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
	lo, hi := bf.end(0, args[0]), bf.end(1, args[1])
	bf.inputs, bf.sharp = args[1:], !bf.in.Fold.varied && !slices.ContainsFunc(args, isWide)
	bf.depth++
	defer func() { bf.depth-- }()
	switch bf.in.Op {
	case expr.OpMean:
		return bf.mean()
	case expr.OpSup:
		return bf.sup(lo, hi)
	case expr.OpMaxOver:
		if first, last, known := firstIndex(lo.bigBox); known && first == last && bf.sharp {
			return bf.sup(unnamed(bigival.Exact(new(big.Float).SetInt64(first))), hi)
		}
		bf.Refused++
		return anything()
	case expr.OpIntegral:
		return bf.integral(lo, hi)
	}
	return bf.series(lo.bigBox)
}

// narrowBits is well short of float64's precision, so that a few roundings leave an argument narrow.
const narrowBits = 36

func isWide(x bigBox) bool {
	return x.HasReal() && (!x.IsBounded() || widthBits(x) > max(sizeBits(x), 0)-narrowBits)
}

// end gives end i its name, if it has one.
func (bf *bigFold) end(i int, x bigBox) quantity {
	switch end := bf.in.Fold.exactEnds[i]; {
	case end.rat != nil && !x.IsPoint():
		return quantity{x, name{0: end.rat}}
	case end.input > 0:
		return atomic(x, end.input)
	}
	return unnamed(x)
}

// at encloses the body over x.
func (bf *bigFold) at(x bigival.Interval) bigival.Interval {
	bf.inputs[0] = x
	if bf.body.Run(bf.inputs); bf.sharp {
		bf.retry.after(bf.body, bf.inputs)
	}
	return bf.body.Value(0)
}
