package machine

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// lastIndex bounds the greatest integer that is at most hi. An end need not be whole: a proof may
// ask about a loop between its whole ends, and two enclosures must not disagree there.
func lastIndex(hi bigival.Interval) (least, greatest int64, ok bool) {
	// The difference of two indices must fit in an int64.
	const mostBits = 61
	if !hi.IsBounded() || hi.Lo().MantExp(nil) > mostBits || hi.Hi().MantExp(nil) > mostBits {
		return 0, 0, false
	}
	least, accuracy := hi.Lo().Int64()
	if accuracy == big.Above {
		least--
	}
	greatest, accuracy = hi.Hi().Int64()
	if accuracy == big.Above || hi.Hi().IsInt() && hi.HiOpen() {
		greatest--
	}
	return least, greatest, true
}

// firstIndex bounds the least integer that is at least lo.
func firstIndex(lo bigival.Interval) (least, greatest int64, ok bool) {
	greatest, least, ok = lastIndex(bigival.Neg(lo, 0))
	return -least, -greatest, ok
}

// costFallAllowance discounts the cost so far, so that a loop is not refused for its first terms.
const costFallAllowance = 8

// loop folds over integers. Where the ends are not known exactly, a term that may
// or may not be in the range gives the hull of taking it and leaving it.
func (e *Evaluator[T]) loop(i int, lo, hi bigival.Interval) {
	in, k := &e.program.Code[i], e.kind
	first, surelyFrom, loKnown := firstIndex(lo)
	surelyTo, last, hiKnown := lastIndex(hi)
	if !loKnown || !hiKnown {
		e.Refused++
		e.giveUp(i)
		return
	}
	if e.loops[i] == nil {
		e.loops[i] = newEvaluator(in.Fold.Body, k, e.Meter, true)
	}
	body, inputs := e.loops[i], make([]T, len(in.Args)-1)
	for j, a := range in.Args[2:] {
		inputs[j+1] = e.values[a]
	}
	total, truth := e.emptyLoop(in.Op)
	goOn, start := truth, e.Work
	for index := first; index <= last && truth&goOn != 0; index++ {
		each := float64(1 + body.program.Size())
		if index > first && !in.Op.IsCondition() {
			// The terms so far show the cost of inner folds, which may fall as the index rises.
			each = max(each, float64(e.Work-start)/float64(index-first)/costFallAllowance)
		}
		if !e.Allows(float64(last-index+1) * each) {
			e.giveUp(i)
			return
		}
		e.Work++
		inputs[0] = k.rat(new(big.Rat).SetInt64(index))
		body.Run(inputs)
		nextTotal, nextTruth := total, truth
		if in.Op.IsCondition() {
			nextTruth = proceed(truth, goOn, body.Truth(0))
		} else {
			nextTotal = k.binary(Combiner(in.Op), total, body.Value(0))
		}
		if index < surelyFrom || index > surelyTo {
			e.jumps++
			nextTotal, nextTruth = k.hull(total, nextTotal), truth|nextTruth
		}
		total, truth = nextTotal, nextTruth
	}
	e.values[i], e.truths[i] = total, truth
}

func (e *Evaluator[T]) emptyLoop(op expr.Op) (T, outcome.Truth) {
	switch op {
	case expr.OpProd:
		return e.kind.rat(big.NewRat(1, 1)), outcome.CanHold
	case expr.OpMinOver:
		return e.kind.fromBig(bigival.PosInf()), outcome.CanHold
	case expr.OpMaxOver:
		return e.kind.fromBig(bigival.NegInf()), outcome.CanHold
	case expr.OpAny:
		return e.kind.rat(new(big.Rat)), outcome.CanFail
	}
	return e.kind.rat(new(big.Rat)), outcome.CanHold
}
