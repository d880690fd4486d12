package report

import (
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Setting says what was trained, and how often.
func Setting(e wire.Experiment) string {
	text := fmt.Sprintf("n = %d, batch %d, noise %s, %s", e.N, e.Setting.Batch, e.Setting.Noise, Count(e.Runs, "run"))
	if e.Steps == 0 { // every run diverged
		return text
	}
	return text + " of " + Count(e.Steps, "step")
}

// Divergence says which runs diverged. It is empty if none did.
func Divergence(e wire.Experiment) string {
	if len(e.Diverged) == 0 {
		return ""
	}
	return fmt.Sprintf("%s diverged, and no average includes them. The first is run %d, at step %d.",
		Count(len(e.Diverged), "run"), e.Diverged[0].Run, e.Diverged[0].Step)
}

// Measurement is an estimate with its name.
type Measurement struct {
	Name string
	wire.Estimate
}

// Measurements lists the errors and the gap, as far as the experiment has them.
func Measurements(e wire.Experiment) (measured []Measurement) {
	for i, estimate := range []*wire.Estimate{e.TrainError, e.TestError, e.Gap} {
		if estimate != nil {
			measured = append(measured, Measurement{[]string{"train error", "test error", "gap"}[i], *estimate})
		}
	}
	return measured
}

// Interval gives the confidence interval with its level.
func (m Measurement) Interval() string {
	return fmt.Sprintf("%.4g%% interval [%.4f, %.4f]", 100*m.Level, m.Lo, m.Hi)
}

// BoundValue writes a bound's value. A tilde marks an estimate from a trace that skips steps.
func BoundValue(b wire.Bound) string {
	switch {
	case b.Value == nil:
		return "-"
	case b.Interpolated:
		return fmt.Sprintf("~%.4g", *b.Value)
	}
	return fmt.Sprintf("%.4g", *b.Value)
}

// Outcome says how a bound fared against the gap, and whether that was guaranteed.
func Outcome(b wire.Bound) string {
	if b.Hypotheses != wire.Met && (b.Value != nil || b.Vacuous) {
		return Comparison(b) + ", no guarantee"
	}
	return Comparison(b)
}

// Comparison sets a bound's value against the gap, whatever its hypotheses. It is empty if the bound does not apply.
func Comparison(b wire.Bound) string {
	switch {
	case b.Vacuous && b.Status != wire.Contradicted:
		return "vacuous"
	case b.Value != nil:
		return string(b.Status)
	case b.Needs != "":
		return "needs the column " + b.Needs
	}
	return ""
}
