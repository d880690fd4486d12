package bounds

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// Summary merges the runs of one experiment. The same runs in the same order give
// the same numbers, to the last bit. It is for one goroutine.
type Summary struct {
	setting  Setting
	runs     int
	diverged []wire.DivergedRun
	own      *Set

	// What was noticed in the files that were read.
	warnings, unread []string
	// inHeader has those of the user's columns that a file names, though it may not fill them.
	inHeader []string
	repeats  repeats

	// The rest covers the runs that did not diverge, of which first is the earliest.
	first       *runState
	plan        *plan
	finished    int
	watches     []watch
	undefinedAt map[quantity]int
	points      []pointSummary
	last        errorSummary
	gradients   gradientSummary
	skipped     bool
	alphaVaries bool
}

type pointSummary struct {
	runs      int
	progress  progress             // Its Totals are the first run's; its Greatest covers all.
	averages  []montecarlo.Moments // by their place in the plan, from quantityCount on
	errors    errorSummary
	gradients gradientSummary
}

type errorSummary struct{ train, test, gap montecarlo.Moments }

func (e *errorSummary) add(measured evaluation) {
	if measured.Train != unmeasured {
		e.train.Add(measured.Train)
	}
	if measured.Test != unmeasured {
		e.test.Add(measured.Test)
	}
	if measured.Train != unmeasured && measured.Test != unmeasured {
		e.gap.Add(measured.Test - measured.Train)
	}
}

type gradientSummary [len(gradientColumns)]struct {
	means     montecarlo.Moments
	forMedian histogram
}

func newGradientSummary() (g gradientSummary) {
	for i := range g {
		g[i].forMedian = histogram{}
	}
	return g
}

// NewSummary starts a summary with no runs.
func NewSummary(setting Setting) (*Summary, error) {
	setting, err := setting.resolved()
	if err != nil {
		return nil, err
	}
	return &Summary{
		setting: setting, gradients: newGradientSummary(), undefinedAt: map[quantity]int{}, repeats: repeats{first: map[fingerprint]runName{}},
	}, nil
}

// SetBounds adds a user's bounds to the built-in ones. It must come before any run.
func (s *Summary) SetBounds(own *Set) error {
	if s.runs > 0 {
		return errors.New("the bounds must be set before any run is read")
	}
	s.own = own
	return nil
}

// Merge adds a run that has ended. Runs are numbered from 0 as they are merged.
// They must be independent, and alike in their setting, columns and length.
func (s *Summary) Merge(run *Run) error {
	r := &run.state
	if err := s.admit(run); err != nil {
		return err
	}
	s.runs++
	if r.Diverged {
		s.diverged = append(s.diverged, wire.DivergedRun{Run: s.runs - 1, Step: r.LastStep})
		return nil
	}
	series := r.series()
	if s.first == nil {
		s.first = &runState{Columns: r.Columns, Now: r.Now, Evaluated: r.Evaluated}
		s.plan, s.watches = newPlan(s.setting, r.Columns, s.own, run.hasOwn), make([]watch, len(r.Watches))
		for _, p := range series {
			averages := make([]montecarlo.Moments, len(s.plan.v)-int(quantityCount))
			s.points = append(s.points, pointSummary{progress: p.progress, averages: averages, gradients: newGradientSummary()})
		}
	}
	for i, w := range r.Watches {
		s.watches[i].Known.merge(w.Known)
		s.watches[i].Sampled.merge(w.Sampled)
	}
	for place, step := range run.undefinedAt {
		s.undefinedAt[place] = min(step, cmp.Or(s.undefinedAt[place], step))
	}
	s.finished++
	s.skipped = s.skipped || r.Skipped
	s.alphaVaries = s.alphaVaries || r.Now.AlphaSum != s.first.Now.AlphaSum
	s.last.add(r.Evaluated)
	for i := range s.gradients {
		s.gradients[i].means.Add((r.Whole.Sums[i] + r.Recent.Sums[i]) / float64(r.Rows))
		s.gradients[i].forMedian.merge(r.Whole.Histograms[i])
		s.gradients[i].forMedian.merge(r.Recent.Histograms[i])
	}
	at := 0
	for _, p := range series {
		for at < len(s.points) && s.points[at].progress.Steps < p.Steps {
			at++
		}
		if at < len(s.points) && s.points[at].progress.Steps == p.Steps {
			s.points[at].add(p, s.plan)
		}
	}
	return nil
}

func (s *Summary) admit(run *Run) error {
	r := &run.state
	switch {
	case r.Setting != s.setting || run.own != s.own:
		return errors.New("the run has another setting or other bounds than the summary")
	case r.Diverged:
		return nil
	case r.Rows == 0:
		return errors.New("the run has no steps")
	case s.first == nil:
		return nil
	case r.Now.Steps != s.first.Now.Steps:
		return fmt.Errorf("the run has %d steps, but the first has %d; a bound covers runs of one length", r.Now.Steps, s.first.Now.Steps)
	case r.Evaluated.Steps != s.first.Evaluated.Steps,
		(r.Evaluated.Train == unmeasured) != (s.first.Evaluated.Train == unmeasured),
		(r.Evaluated.Test == unmeasured) != (s.first.Evaluated.Test == unmeasured):
		return errors.New("the run's last train_error and test_error are not at the same step as the first run's; is a cell empty?")
	}
	for q, has := range r.Columns {
		if has != s.first.Columns[q] {
			return fmt.Errorf("only one of this run and the first has the column %q", quantity(q))
		}
	}
	for i, has := range run.hasOwn {
		if has != s.plan.hasOwn[i] {
			return fmt.Errorf("only one of this run and the first starts with a number in the column %q", s.plan.own[i])
		}
	}
	return nil
}

func (s *pointSummary) add(p point, plan *plan) {
	s.runs++
	s.progress.Greatest = s.progress.Greatest.greater(p.Greatest)
	s.errors.add(p.Errors)
	plan.v[horizon] = float64(p.Steps)
	for i, term := range plan.terms {
		plan.v[term.place] = p.Totals[i]
		s.averages[term.place-quantityCount].Add(p.Totals[i])
	}
	for i := range plan.bounds {
		for _, mean := range plan.bounds[i].means {
			s.averages[mean.place-quantityCount].Add(mean.call.at(plan.v))
		}
	}
	for i := range s.gradients {
		s.gradients[i].means.Add(p.Means[i])
		s.gradients[i].forMedian.add(p.Medians[i])
	}
}

// Result is an experiment as train and bound save it.
type Result = wire.Experiment

// Result computes the bounds and the gap. It leaves the name, the sweep and the timing to the caller.
func (s *Summary) Result() (Result, error) {
	if s.runs == 0 {
		return Result{}, errors.New("there are no runs")
	}
	set := s.setting
	result := Result{
		N: set.N, Runs: s.runs, Diverged: s.diverged,
		Setting: wire.BoundSetting{
			Batch: set.Batch, Noise: set.Noise, Smoothness: set.Smoothness, LossRange: set.LossRange,
			Delta: set.Delta, Lipschitz: set.Lipschitz, Parameters: set.Parameters, MeanVariance: set.MeanVariance, SharedTest: set.SharedTest,
			Shuffled: set.Shuffled,
		},
		Assumed: wire.AssumedOfTraces(), Notes: s.readingNotes(),
	}
	plan := s.plan
	if s.first == nil {
		plan = newPlan(set, columnSet{}, s.own, nil)
	} else {
		s.describe(&result)
	}
	for i := range plan.bounds {
		result.Bounds = append(result.Bounds, s.judge(&plan.bounds[i], result.Gap, result.StrictGap))
	}
	return result, nil
}

// describe fills in what was measured.
func (s *Summary) describe(result *Result) {
	c := s.setting.LossRange
	result.Steps = s.first.Now.Steps
	result.TrainError, result.TestError = estimate(&s.last.train, 0, c), estimate(&s.last.test, 0, c)
	result.Gap, result.StrictGap = estimate(&s.last.gap, -c, c), s.strictGap()
	s.allowForSharedTest(result.TestError, 0)
	s.allowForSharedTest(result.Gap, -c)
	if evaluated := s.first.Evaluated.Steps; evaluated > 0 && evaluated < result.Steps {
		result.Notes = append(result.Notes, fmt.Sprintf("The errors were last measured after %d of the %d steps.", evaluated, result.Steps))
	}
	if s.finished == 1 && !s.setting.noiseless() {
		result.Notes = append(result.Notes, "The bounds concern the mean over runs. One run gives no interval for them, and tends to understate them.")
	}
	result.Gradients = s.statistics(&s.gradients)
	for i := range s.points {
		if p := &s.points[i]; p.runs == s.finished {
			result.Series = append(result.Series, wire.EpochPoint{
				Step: p.progress.Steps, Epoch: s.epoch(p), Gradients: s.statistics(&p.gradients),
				TrainError: s.band(&p.errors.train, 0, c), TestError: s.band(&p.errors.test, 0, c), Gap: s.band(&p.errors.gap, -c, c),
			})
		}
	}
}

func (s *Summary) epoch(p *pointSummary) float64 {
	return float64(p.progress.Steps) * float64(s.setting.Batch) / float64(s.setting.N)
}

func (s *Summary) statistics(g *gradientSummary) (out wire.Gradients) {
	for i, field := range [len(gradientColumns)]**wire.Statistic{
		&out.Discrepancy, &out.GradNorm2, &out.Incoherence, &out.DeltaMax, &out.GradVariance, &out.BatchIncoherence, &out.FixedDiscrepancy,
	} {
		if s.first.Columns[gradientColumns[i]] {
			*field = &wire.Statistic{Band: *s.band(&g[i].means, 0, math.MaxFloat64), Median: g[i].forMedian.median()}
		}
	}
	return out
}
