package floateval

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

// Rescuer estimates again, by logarithms, the points at which an evaluator overflowed.
// That costs several plain runs, so it is done only where overflow hides much of a domain.
type Rescuer struct {
	plain *Evaluator
	logs  *logEvaluator
	// isHeavy says that the program has an integral or a series, and isBlind that plain floats may miss its mass.
	isHeavy, isBlind bool
	// rest is how many runs to let pass.
	rest                 int
	seen, tried, rescued int
}

const (
	// longestRescued keeps the logarithms of a program within 30 MB.
	longestRescued = 20_000
	// restingRuns makes the look at a run that needs no rescue cost next to nothing.
	restingRuns = 16
	// firstTries and triesPerRescue end the attempts where something other than overflow is to blame.
	firstTries, triesPerRescue = 2 * Lanes, 4
)

// NewRescuer serves an evaluator from Estimates.
func NewRescuer(f *Evaluator) *Rescuer {
	if p := f.program; len(p.Code) > longestRescued || p.IsDear() || !growsFast(p) {
		return &Rescuer{plain: f, rest: math.MaxInt}
	}
	return &Rescuer{plain: f, isHeavy: f.program.HasHeavyFold(), isBlind: hasFarPeak(f.program)}
}

func growsFast(p *machine.Program) bool {
	fast := []expr.Op{expr.OpExp, expr.OpExpm1, expr.OpSinh, expr.OpCosh, expr.OpPow, expr.OpGamma, expr.OpChoose, expr.OpErfc, expr.OpSoftplus}
	return slices.ContainsFunc(p.Code, func(in machine.Instruction) bool {
		return slices.Contains(fast, in.Op) || in.Fold != nil && growsFast(in.Fold.Body)
	})
}

// hasFarPeak reports whether an integrand raises a sum of exponentials to a power, as that of Rényi's divergence of a mixture does.
// It may then have a second peak far out, where the exponentials have long left float64's range, and no error would show the loss.
func hasFarPeak(p *machine.Program) bool {
	const plain, exponential, sum, logOfSum = 0, 1, 2, 3
	for _, fold := range p.Code {
		if fold.Op != expr.OpIntegral {
			continue
		}
		holds := make([]int, len(fold.Fold.Body.Code))
		for i, in := range fold.Fold.Body.Code {
			for _, a := range in.Args {
				holds[i] = max(holds[i], holds[a])
			}
			switch isPower := in.Op == expr.OpPow || in.Op == expr.OpPowInt && in.Aux > 2; {
			case isPower && holds[i] >= sum, in.Op == expr.OpExp && holds[i] == logOfSum:
				return true
			case in.Op == expr.OpExp && holds[i] == plain, in.Op == expr.OpAdd && holds[i] == exponential, in.Op == expr.OpLog && holds[i] == sum:
				holds[i]++
			}
		}
	}
	return false
}

// lost counts the outputs of a lane whose errors are unknown.
func (f *Evaluator) lost(lane int) (outputs int) {
	for k := range f.program.Outputs {
		if f.Error(k)[lane] == unknown {
			outputs++
		}
	}
	return outputs
}

// Run is the evaluator's Run, with the outputs mended.
func (r *Rescuer) Run(n int) {
	f := r.plain
	// An integral takes long to overflow, so where most do, that is not waited for.
	if r.isBlind || r.isHeavy && 2*r.rescued > r.seen {
		r.rerun(slices.Collect(column.Each(column.First(n))))
		return
	}
	f.Run(n)
	if r.rest--; r.rest >= 0 || r.tried > firstTries+triesPerRescue*r.rescued {
		return
	}
	var lanes, lost []int
	for lane := range n {
		if outputs := f.lost(lane); outputs > 0 {
			lanes, lost = append(lanes, lane), append(lost, outputs)
		}
	}
	// Few points of an integral are ever looked at in high precision, so each that is lost counts.
	if r.seen += n; len(lanes) == 0 || !r.isHeavy && 2*len(lanes) < n {
		r.rest = int(pick(r.isHeavy, 0, restingRuns))
		return
	}
	r.rerun(lanes)
	for k, lane := range lanes {
		if r.tried++; f.lost(lane) < lost[k] {
			r.rescued++
		}
	}
}

func (r *Rescuer) rerun(lanes []int) {
	f := r.plain
	if r.logs == nil {
		r.logs = withLogs(newEvaluator(f.program, f.Meter, true, false))
	}
	for k, lane := range lanes {
		for i := range f.inputs {
			r.logs.Input(i)[k] = f.Input(i)[lane]
		}
	}
	r.logs.run(len(lanes))
	for k, lane := range lanes {
		for out := range f.program.Outputs {
			f.Value(out)[lane], f.Error(out)[lane] = r.logs.Value(out)[k], r.logs.Error(out)[k]
		}
	}
}
