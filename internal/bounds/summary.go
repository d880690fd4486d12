package bounds

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// Summary merges the runs of one experiment. The same runs in the same order give
// the same numbers, to the last bit. It is for one goroutine.
type Summary struct {
	setting  Setting
	runs     int
	diverged []wire.DivergedRun

	// The rest covers the runs that did not diverge, of which first is the earliest.
	first       *runState
	finished    int
	points      []pointSummary
	last        errorSummary
	gradients   gradientSummary
	skipped     bool
	alphaVaries bool
}

type pointSummary struct {
	runs      int
	progress  progress // Its Totals are the first run's; its Extremes cover all.
	totals    []montecarlo.Moments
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
	return &Summary{setting: setting, gradients: newGradientSummary()}, nil
}

// Merge adds a run that has ended. Runs are numbered from 0 as they are merged.
// They must be independent, and alike in their setting, columns and length.
func (s *Summary) Merge(run *Run) error {
	r := &run.state
	if err := s.admit(r); err != nil {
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
		for _, p := range series {
			s.points = append(s.points, pointSummary{progress: p.progress, totals: make([]montecarlo.Moments, len(p.Totals)), gradients: newGradientSummary()})
		}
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
			s.points[at].add(p)
		}
	}
	return nil
}

func (s *Summary) admit(r *runState) error {
	switch {
	case r.Setting != s.setting:
		return errors.New("the run has another setting than the summary")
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
	return nil
}

func (s *pointSummary) add(p point) {
	s.runs++
	s.progress.Extremes.merge(p.Extremes)
	s.errors.add(p.Errors)
	for i, sum := range p.Totals {
		s.totals[i].Add(sum)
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
		},
	}
	var columns columnSet
	if s.first != nil {
		columns = s.first.Columns
		s.describe(&result)
	}
	plan, err := newPlan(set, columns)
	if err != nil {
		return Result{}, err
	}
	for i := range plan.bounds {
		result.Bounds = append(result.Bounds, s.judge(plan, i, result.Gap, result.StrictGap))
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

// strictGap holds the expected gap with probability 1 - contradictionRate/2, for any law.
func (s *Summary) strictGap() *wire.Estimate {
	if s.last.gap.Count() == 0 {
		return nil
	}
	c, rate, testError := s.setting.LossRange, contradictionRate/2, 0.0
	if size := float64(s.setting.SharedTest); size > 0 {
		rate /= 2
		testError = c * math.Sqrt(math.Log(2/rate)/(2*size)) // Hoeffding's inequality
	}
	overRuns := s.last.gap.Bounded(-c, c, rate)
	return &wire.Estimate{
		Mean: s.last.gap.Mean(), Lo: max(overRuns.Lo-testError, -c), Hi: min(overRuns.Hi+testError, c),
		Level: 1 - contradictionRate/2, Method: byBetting,
	}
}

// allowForSharedTest adds the test set's variance, at most m(C - m)/size for a mean loss m, to that of the runs.
func (s *Summary) allowForSharedTest(e *wire.Estimate, floor float64) {
	if e == nil || s.setting.SharedTest == 0 {
		return
	}
	c, mean := s.setting.LossRange, s.last.test.Mean()
	reach := distuv.UnitNormal.Quantile(1-ordinaryRate/2) * math.Sqrt(max(0, mean*(c-mean))/float64(s.setting.SharedTest))
	e.Lo, e.Hi = max(floor, e.Mean-math.Hypot(e.Mean-e.Lo, reach)), min(c, e.Mean+math.Hypot(e.Hi-e.Mean, reach))
	e.Method += ", with the test set's own error"
}

func (s *Summary) epoch(p *pointSummary) float64 {
	return float64(p.progress.Steps) * float64(s.setting.Batch) / float64(s.setting.N)
}

const (
	// ordinaryRate is the error rate of the intervals that are shown.
	ordinaryRate = 0.05
	// contradictionRate is shared equally by the gap's interval and the bound's.
	contradictionRate = 1e-6

	byStudent = "Student's t over runs"
	byBetting = "finite-sample, for a bounded variable"
)

// estimate is the mean over runs of a variable in [lo, hi], or nil if no run has it.
func estimate(m *montecarlo.Moments, lo, hi float64) *wire.Estimate {
	if m.Count() == 0 {
		return nil
	}
	interval, method := m.Student(ordinaryRate), byStudent
	// Runs that all agree say nothing about the spread.
	if least, greatest := m.Range(); least == greatest {
		interval, method = m.Bounded(lo, hi, ordinaryRate), byBetting
	}
	return &wire.Estimate{Mean: m.Mean(), Lo: max(interval.Lo, lo), Hi: min(interval.Hi, hi), Level: 1 - ordinaryRate, Method: method}
}

// band is for plots, so a single run is a line rather than the whole range.
func (s *Summary) band(m *montecarlo.Moments, lo, hi float64) *wire.Band {
	if m.Count() < s.finished {
		return nil
	}
	interval := studentOrPoint(m, ordinaryRate)
	least, greatest := m.Range()
	return &wire.Band{Mean: m.Mean(), Lo: max(interval.Lo, lo), Hi: min(interval.Hi, hi), Min: least, Max: greatest}
}

func studentOrPoint(m *montecarlo.Moments, errorRate float64) montecarlo.Interval {
	if m.Count() < 2 {
		return montecarlo.Interval{Lo: m.Mean(), Hi: m.Mean()}
	}
	return m.Student(errorRate)
}

func (s *Summary) statistics(g *gradientSummary) (out wire.Gradients) {
	for i, field := range [len(gradientColumns)]**wire.Statistic{&out.Discrepancy, &out.GradNorm2, &out.Incoherence, &out.DeltaMax} {
		if s.first.Columns[gradientColumns[i]] {
			*field = &wire.Statistic{Band: *s.band(&g[i].means, 0, math.MaxFloat64), Median: g[i].forMedian.median()}
		}
	}
	return out
}
