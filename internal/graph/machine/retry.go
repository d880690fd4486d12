package machine

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// logRetry runs a program again, on logarithms, where the range of exponents has spoilt a run.
type logRetry struct {
	kind  *logKind[bigBox]
	again *Evaluator[logged[bigBox]]
}

// after narrows the outputs of e's last run.
func (r *logRetry) after(e *Evaluator[bigBox], inputs []bigBox) {
	// A second run would spend the risk of the samples twice.
	if e.Sampling != nil || !leftRange(e) || !slices.ContainsFunc(e.program.Outputs, func(i int) bool { return isLoose(e, i) }) {
		return
	}
	if r.again == nil {
		r.kind = &logKind[bigBox]{base: e.kind, splits: true, rangeBits: bigKind(0).rangeBits()}
		r.again = newEvaluator[logged[bigBox]](e.program, r.kind, e.Meter, true)
	}
	plain := make([]logged[bigBox], len(inputs))
	for i, x := range inputs {
		plain[i] = plainly(x)
	}
	r.again.Run(plain)
	for _, i := range e.program.Outputs {
		e.values[i] = bigival.Intersect(e.values[i], r.kind.toBig(r.again.values[i]))
		e.truths[i] &= r.again.truths[i]
	}
}

// leftRange reports whether an operation took bounded arguments to the edge of the range of exponents.
func leftRange(e *Evaluator[bigBox]) bool {
	for i, x := range e.values {
		if !x.StrainsRange() || !x.IsReal() {
			continue
		}
		in := &e.program.Code[i]
		// An integral, a series or a supremum retries its own body.
		if in.Fold != nil && (in.Fold.Heavy || in.Fold.Body.HasHeavyFold()) {
			continue
		}
		if len(in.Args) > 0 && !slices.ContainsFunc(in.Args, func(a int) bool { return !e.values[a].IsBounded() }) {
			return true
		}
	}
	return false
}

// isLoose reports whether a register is a condition that is not decided, or a number that has lost most of its bits.
func isLoose(e *Evaluator[bigBox], i int) bool {
	if t := e.truths[i]; e.program.Code[i].Op.IsCondition() {
		return !t.Holds() && !t.Fails() && !t.Undefined()
	}
	return !isSettled(e.values[i]) && e.values[i].GoodBits() < int(e.kind.precision())/2
}
