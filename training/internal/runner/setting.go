package runner

import (
	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/training/internal/data"
	"github.com/lemmacheck/lemmacheck/training/internal/optimizer"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// Facts is what the bounds need to know of the data and the model, beyond the experiment file.
type Facts struct {
	Classes    int  `json:"classes,omitempty"`
	Parameters int  `json:"parameters"`
	BatchNorm  bool `json:"batch_norm,omitempty"`
	// GradientBound bounds every example's gradient before clipping, and is 0 if nothing does.
	GradientBound float64 `json:"gradient_bound,omitempty"`
	// SharedTest counts the held-out examples, unless the set is the whole population.
	// They are a finite sample, whose own error no number of runs averages away.
	SharedTest int `json:"shared_test,omitempty"`
}

// roundingMargin covers the float32 rounding of a gradient whose exact norm is bounded.
const roundingMargin = 1 + 0x1p-16

// Facts describes the runner's model on a set, which is nil for the coin.
func (r *Runner) Facts(set *data.Set) Facts {
	facts := Facts{Parameters: len(r.params)}
	if set == nil {
		return facts
	}
	architecture := Architecture(r.experiment, set)
	facts.Classes, facts.BatchNorm = set.Classes, architecture.CouplesBatch()
	if bound, known := architecture.GradientBound(set.MaxNorm); known {
		facts.GradientBound = bound * roundingMargin
	}
	if set.Design != data.Population {
		facts.SharedTest = set.HeldOut(r.sweeps.Data.N)
	}
	return facts
}

// check makes the checks of each setting that need the data set.
func check(e *spec.Experiment, set *data.Set) error {
	for _, s := range e.Settings() {
		at := e.At(s)
		if err := set.Check(at); err != nil {
			return err
		}
		if tested := set.TestSize(at.Data); e.Run.FixedPairs > tested {
			return e.Errorf("run.fixed_pairs", "run.fixed_pairs = %d, but a run has %d test examples; each pair takes one of its own", e.Run.FixedPairs, tested)
		}
	}
	return nil
}

// Known gathers what is known about a setting before it runs.
func Known(e *spec.Experiment, s spec.Setting, facts Facts) bounds.Setting {
	if e.Data.Name == spec.CSV { // the facts are those of the largest sample, and a smaller one leaves more rows to test on
		facts.SharedTest += e.Data.N - s.N
	}
	e = e.At(s)
	known := bounds.Setting{
		N: e.Data.N, Batch: e.Optimizer.Batch,
		Noise: string(s.Noise), Smoothness: optimizer.New(s.Noise, e.Optimizer.Family).Smoothness(),
		Lipschitz: facts.GradientBound, Parameters: facts.Parameters,
		BatchNorm: facts.BatchNorm, DependentSample: e.Data.Balanced, SharedTest: facts.SharedTest,
	}
	if clip := e.Optimizer.Clip; clip > 0 && (known.Lipschitz == 0 || clip < known.Lipschitz) {
		known.Lipschitz = clip
	}
	if e.Model.Name == spec.Mean {
		// Two slopes differ by 2|z - z'|, wherever w is.
		known.Delta = 2
	}
	if linear(e, s) {
		known.MeanVariance = e.Data.Bias * (1 - e.Data.Bias)
	}
	return known
}
