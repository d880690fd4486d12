package bounds

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	// runFormat numbers the saved form of a Run.
	runFormat = 1
	// mostPoints caps a run's series. When it is reached, every second point is dropped.
	mostPoints = 1024
	// largestValue and smallestAlpha keep every term, sum and variance finite.
	largestValue  = 1e90
	smallestAlpha = 1e-20
	largestStep   = 1 << 50
)

// gradientColumns are those that are summarised by mean and median.
var gradientColumns = [...]quantity{discrepancy, gradNorm2, incoherence, deltaMax}

// Run accumulates the rows of one run in bounded memory. It can be saved as JSON at
// any step, and goes on from there to the same numbers. It is for one goroutine.
type Run struct {
	state runState
	plan  *plan
}

type runState struct {
	Format   int       `json:"format"`
	Setting  Setting   `json:"setting"`
	Columns  columnSet `json:"columns"`
	Rows     int       `json:"rows"`
	LastStep int       `json:"last_step"`
	Skipped  bool      `json:"skipped"`
	Diverged bool      `json:"diverged"`

	Now       progress  `json:"now"`
	LastTerms []float64 `json:"last_terms"`
	Whole     tally     `json:"whole"`
	Recent    tally     `json:"recent"`
	// Evaluated is the last row that had both errors.
	Evaluated evaluation `json:"evaluated"`

	Points []point `json:"points"`
	// Of the Offered rows that could be points, one in Stride is kept.
	Offered int `json:"offered"`
	Stride  int `json:"stride"`
	// ByEvaluation is set once a row has an error. Until then, each epoch's end is a point.
	ByEvaluation bool `json:"by_evaluation"`
}

// progress is all that the bounds need from the steps so far.
type progress struct {
	Steps      int       `json:"steps"`
	Totals     []float64 `json:"totals"`
	MeanWeight float64   `json:"a"`
	MeanNoise  float64   `json:"s2"`
	Extremes   extremes  `json:"extremes"`
	// AlphaSum tells apart runs whose noise scales differ.
	AlphaSum float64 `json:"alpha_sum"`
}

// extremes holds the worst that was sampled, which is what the hypotheses are judged on.
type extremes struct {
	LeastAlpha float64 `json:"least_alpha"`
	Delta      sampled `json:"delta"`
	Lipschitz  sampled `json:"lipschitz"`
}

// sampled follows a norm: its greatest value, and the step where it was greatest relative to alpha.
type sampled struct {
	Greatest float64 `json:"greatest"`
	Worst    float64 `json:"worst"`
	Alpha    float64 `json:"alpha"`
}

func (s *sampled) merge(other sampled) {
	s.Greatest = max(s.Greatest, other.Greatest)
	if s.Alpha == 0 || other.Worst*s.Alpha > s.Worst*other.Alpha {
		s.Worst, s.Alpha = other.Worst, other.Alpha
	}
}

func (e *extremes) merge(other extremes) {
	if e.LeastAlpha == 0 || other.LeastAlpha < e.LeastAlpha {
		e.LeastAlpha = other.LeastAlpha
	}
	e.Delta.merge(other.Delta)
	e.Lipschitz.merge(other.Lipschitz)
}

// tally sums the gradient columns over some rows.
type tally struct {
	Rows       int                             `json:"rows"`
	Sums       [len(gradientColumns)]float64   `json:"sums"`
	Histograms [len(gradientColumns)]histogram `json:"histograms"`
}

func newTally() (t tally) {
	for i := range t.Histograms {
		t.Histograms[i] = histogram{}
	}
	return t
}

func (t *tally) merge(other tally) {
	t.Rows += other.Rows
	for i := range t.Sums {
		t.Sums[i] += other.Sums[i]
		t.Histograms[i].merge(other.Histograms[i])
	}
}

// unmeasured stands for a missing error, since JSON has no NaN.
const unmeasured = -1

type evaluation struct {
	Steps int     `json:"steps"`
	Train float64 `json:"train"`
	Test  float64 `json:"test"`
}

type point struct {
	progress
	Errors  evaluation                    `json:"errors"`
	Means   [len(gradientColumns)]float64 `json:"means"`
	Medians [len(gradientColumns)]float64 `json:"medians"`
}

// NewRun starts a run.
func NewRun(setting Setting) (*Run, error) {
	setting, err := setting.resolved()
	if err != nil {
		return nil, err
	}
	return &Run{state: runState{
		Format: runFormat, Setting: setting, Whole: newTally(), Recent: newTally(), Stride: 1,
		Evaluated: evaluation{Train: unmeasured, Test: unmeasured},
	}}, nil
}

// Add records the next step. A row that is refused leaves the run as it was.
// A gradient statistic above 1e90 counts as divergence, after which rows are ignored.
func (r *Run) Add(row Row) error {
	s := &r.state
	if s.Format == 0 {
		return errors.New("a Run comes from NewRun or from its saved form")
	}
	if s.Diverged {
		return nil
	}
	steps, err := s.stepsTo(row.Step)
	if err != nil {
		return err
	}
	cells := row.cells()
	if row.Diverged || slices.ContainsFunc(cells[discrepancy:membershipError], func(x *float64) bool { return *x > largestValue }) {
		s.Diverged, s.LastStep = true, row.Step
		return nil
	}
	columns, err := s.check(cells)
	if err != nil {
		return err
	}
	if r.plan == nil {
		if r.plan, err = newPlan(s.Setting, columns); err != nil {
			return err
		}
		s.Columns, s.Now.Totals, s.LastTerms = columns, make([]float64, len(r.plan.bounds)), make([]float64, len(r.plan.bounds))
	}
	v := &r.plan.constants
	for q, cell := range cells {
		v[q] = *cell
	}
	r.advance(v, steps)
	s.observe(v)
	s.Rows, s.LastStep, s.Skipped = s.Rows+1, row.Step, s.Skipped || steps > 1
	s.offerPoint(row, steps)
	return nil
}

// advance adds the terms of a row that stands for that many steps.
func (r *Run) advance(v *values, steps int) {
	s := &r.state
	s.Now.Steps += steps
	for i := range r.plan.bounds {
		formula := r.plan.bounds[i].term
		if formula == nil {
			continue
		}
		term := formula.at(v)
		if s.Rows == 0 {
			s.LastTerms[i] = term
		}
		// The terms of skipped steps lie on the line between their neighbours'.
		s.Now.Totals[i] += term + float64(steps-1)*(term+s.LastTerms[i])/2
		s.LastTerms[i] = term
	}
	if r.plan.weightStep != nil {
		v[meanWeight], v[meanNoise] = s.Now.MeanWeight, s.Now.MeanNoise
		s.Now.MeanWeight, s.Now.MeanNoise = r.plan.weightStep.at(v), r.plan.noiseStep.at(v)
		// A step size above 1 makes the iterate grow without bound.
		s.Diverged = !(math.Abs(s.Now.MeanWeight) <= largestValue && s.Now.MeanNoise <= largestValue)
		if s.Diverged {
			s.Now.MeanWeight, s.Now.MeanNoise = 0, 0
		}
	}
}

func (s *runState) observe(v *values) {
	s.Recent.Rows++
	for i, q := range gradientColumns {
		if s.Columns[q] {
			s.Recent.Sums[i] += v[q]
			s.Recent.Histograms[i].add(v[q])
		}
	}
	if s.Setting.noiseless() {
		return
	}
	orZero := func(q quantity) float64 {
		if s.Columns[q] {
			return v[q]
		}
		return 0
	}
	distance := max(math.Sqrt(max(v[discrepancy], orZero(swapDiscrepancy))), orZero(deltaMax))
	norm := max(math.Sqrt(orZero(gradNorm2)), distance/2)
	s.Now.Extremes.merge(extremes{v[alpha], sampled{distance, distance, v[alpha]}, sampled{norm, norm, v[alpha]}})
	s.Now.AlphaSum += v[alpha]
}

// offerPoint adds to the series at a row with an error or, while there is none, at an epoch's end.
func (s *runState) offerPoint(row Row, steps int) {
	measured := evaluation{s.Now.Steps, unmeasured, unmeasured}
	if !math.IsNaN(row.TrainError) {
		measured.Train = row.TrainError
	}
	if !math.IsNaN(row.TestError) {
		measured.Test = row.TestError
	}
	evaluated := measured.Train != unmeasured || measured.Test != unmeasured
	if measured.Train != unmeasured && measured.Test != unmeasured || evaluated && (s.Evaluated.Train == unmeasured || s.Evaluated.Test == unmeasured) {
		s.Evaluated = measured
	}
	if evaluated && !s.ByEvaluation {
		s.ByEvaluation, s.Offered, s.Stride = true, 0, 1
	}
	perEpoch := (s.Setting.N-1)/s.Setting.Batch + 1
	if !evaluated && (s.ByEvaluation || s.Now.Steps/perEpoch == (s.Now.Steps-steps)/perEpoch) {
		return
	}
	if s.Offered++; s.Offered%s.Stride != 0 {
		return
	}
	s.Points = append(s.Points, s.pointNow(measured))
	s.Whole.merge(s.Recent)
	s.Recent = newTally()
	if len(s.Points) == mostPoints {
		for i := range mostPoints / 2 {
			s.Points[i] = s.Points[2*i+1]
		}
		s.Points, s.Offered, s.Stride = s.Points[:mostPoints/2], 0, 2*s.Stride
	}
}

func (s *runState) pointNow(measured evaluation) point {
	p := point{progress: s.Now, Errors: measured}
	p.Totals = slices.Clone(p.Totals)
	for i := range gradientColumns {
		p.Means[i], p.Medians[i] = s.Recent.Sums[i]/float64(s.Recent.Rows), s.Recent.Histograms[i].median()
	}
	return p
}

// series returns the points, the last of which is the last step.
func (s *runState) series() []point {
	if s.Recent.Rows == 0 {
		return s.Points
	}
	measured := s.Evaluated
	if measured.Steps != s.Now.Steps {
		measured = evaluation{s.Now.Steps, unmeasured, unmeasured}
	}
	return append(slices.Clip(s.Points), s.pointNow(measured))
}

// MarshalJSON saves the run.
func (r *Run) MarshalJSON() ([]byte, error) { return json.Marshal(r.state) }

// UnmarshalJSON restores a saved run, with its setting.
func (r *Run) UnmarshalJSON(data []byte) error {
	var s runState
	if err := json.Unmarshal(data, &s); err != nil {
		return err
	}
	if s.Format != runFormat {
		return fmt.Errorf("the saved run has format %d, but this version reads format %d", s.Format, runFormat)
	}
	if _, err := s.Setting.resolved(); err != nil {
		return err
	}
	restored, bounds := Run{state: s}, 0
	if s.Rows > 0 {
		var err error
		if restored.plan, err = newPlan(s.Setting, s.Columns); err != nil {
			return err
		}
		bounds = len(restored.plan.bounds)
	}
	isNil := func(h histogram) bool { return h == nil }
	if s.Stride < 1 || len(s.Now.Totals) != bounds || len(s.LastTerms) != bounds || s.Rows > 0 && len(s.series()) == 0 ||
		slices.ContainsFunc(s.Points, func(p point) bool { return len(p.Totals) != bounds }) ||
		slices.ContainsFunc(s.Whole.Histograms[:], isNil) || slices.ContainsFunc(s.Recent.Histograms[:], isNil) {
		return errors.New("the saved run is damaged")
	}
	*r = restored
	return nil
}
