package report

import (
	"cmp"
	"fmt"
	"strings"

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
	case b.Undefined != "":
		return "undefined"
	case b.Needs != "":
		return "needs " + cmp.Or(constantsNeeded[b.Needs], "the column "+b.Needs)
	}
	return ""
}

// constantsNeeded describes what a bound may need that is no column.
var constantsNeeded = map[string]string{
	"L": "L, known in advance", "Delta": "Delta, known in advance", "p": "p, the number of weights",
	"c2": "c2, the noise's variance", "variance": "the mean estimation model",
}

// Assumptions says what the bounds take for granted. A result saved without that list gets the longest one.
func Assumptions(e wire.Experiment) string {
	assumed := e.Assumed
	if assumed == nil {
		assumed = wire.AssumedOfTraces()
	}
	text := "Every bound assumes what a trace cannot show: " + strings.Join(assumed, "; ") + "."
	if e.Sweep != nil {
		text += " These runs are those of train, which makes sure of all but the first."
	}
	return text
}

// ClosestSetting says where in a sweep a bound came nearest to the gap.
func ClosestSetting(c wire.Closest) string {
	text := fmt.Sprintf("%s: %.4g against a gap of %.4g", c.Experiment, c.Value, c.Gap)
	// The measured gap is noisy, so a bound below it need not be false.
	if c.Status == wire.Unresolved || c.Status == wire.Contradicted {
		text += ", " + string(c.Status)
	}
	if c.Hypotheses != wire.Met {
		return text + "; no setting meets its hypotheses"
	}
	return text
}
