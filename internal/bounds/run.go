package bounds

import (
	"errors"
	"math"
)

const (
	// largestValue and smallestAlpha keep every term, sum and variance finite.
	largestValue  = 1e90
	smallestAlpha = 1e-20
	largestStep   = 1 << 50
)

// gradientColumns are those that are summarised by mean and median.
var gradientColumns = [...]quantity{discrepancy, gradNorm2, incoherence, deltaMax, gradVariance, batchIncoherence, fixedDiscrepancy}

// Run accumulates the rows of one run in bounded memory. It can be saved as JSON at
// any step, and goes on from there to the same numbers. It is for one goroutine.
type Run struct {
	state runState
	plan  *plan

	// own is the user's bounds, hasOwn says which of their columns the first row had, and
	// undefinedAt has the first step at which a term had no finite value, by the term's place.
	own         *Set
	hasOwn      []bool
	undefinedAt map[quantity]int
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
	Watches   []watch   `json:"watches"`
	Whole     tally     `json:"whole"`
	Recent    tally     `json:"recent"`
	// Evaluated is the last row that had both errors.
	Evaluated evaluation `json:"evaluated"`
	// measured has the errors of the last step, which may come in rows of their own.
	measured evaluation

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
	// Greatest has the largest norms that were sampled.
	Greatest norms `json:"greatest"`
	// AlphaSum tells apart runs whose noise scales differ.
	AlphaSum float64 `json:"alpha_sum"`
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

// NewRun starts a run that has only the built-in bounds.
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

// NewRun starts a run that has the summary's setting and bounds.
func (s *Summary) NewRun() (*Run, error) {
	run, err := NewRun(s.setting)
	if err == nil {
		run.own, run.undefinedAt = s.own, map[quantity]int{}
	}
	return run, err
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
	cells := row.cells()
	if row.hasOnlyErrors() && (s.Rows == 0 && row.Step == 0 && math.IsNaN(row.Alpha) || s.Rows > 0 && row.Step == s.LastStep) {
		return s.addErrors(row)
	}
	steps, err := s.stepsTo(row)
	if err != nil {
		return err
	}
	for q, cell := range cells {
		row.Diverged = row.Diverged || quantity(q).ofGradients() && *cell > largestValue
	}
	if row.Diverged {
		s.Diverged, s.LastStep = true, row.Step
		return nil
	}
	columns, err := s.check(cells, r.own == nil)
	if err != nil {
		return err
	}
	if r.plan == nil {
		r.begin(columns, row)
	}
	v := r.plan.v
	for q, cell := range cells {
		v[q] = *cell
	}
	copy(v[quantityCount:], row.Own)
	v.derive(s.Now.Steps + steps)
	r.advance(v, steps)
	r.observe(v)
	s.Rows, s.LastStep, s.Skipped = s.Rows+1, row.Step, s.Skipped || steps > 1
	s.offerPoint(row, steps)
	return nil
}

// begin chooses the bounds' forms by the columns of the first row.
func (r *Run) begin(columns columnSet, first Row) {
	s := &r.state
	for _, x := range first.Own {
		r.hasOwn = append(r.hasOwn, !math.IsNaN(x))
	}
	r.plan = newPlan(s.Setting, columns, r.own, r.hasOwn)
	s.Columns, s.Watches = columns, make([]watch, len(r.plan.watched))
	s.Now.Totals, s.LastTerms = make([]float64, len(r.plan.terms)), make([]float64, len(r.plan.terms))
}

// addErrors takes a row that gives the errors after the last step. Those before the first step have no bound to go with.
func (s *runState) addErrors(row Row) error {
	for q, x := range map[quantity]float64{trainError: row.TrainError, testError: row.TestError} {
		if err := s.checkCell(q, x); err != nil {
			return err
		}
	}
	if s.Rows > 0 {
		s.offerPoint(row, 0)
	}
	return nil
}

// advance adds the terms of a row that stands for that many steps.
func (r *Run) advance(v values, steps int) {
	s := &r.state
	s.Now.Steps += steps
	for i, formula := range r.plan.terms {
		term := formula.call.at(v)
		if r.own != nil && !(math.Abs(term) <= math.MaxFloat64) && r.undefinedAt[formula.place] == 0 {
			r.undefinedAt[formula.place] = s.Now.Steps
		}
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

func (r *Run) observe(v values) {
	s := &r.state
	s.Recent.Rows++
	for i, q := range gradientColumns {
		if s.Columns[q] {
			s.Recent.Sums[i] += v[q]
			s.Recent.Histograms[i].add(v[q])
		}
	}
	orZero := func(q quantity) float64 {
		if s.Columns[q] {
			return v[q]
		}
		return 0
	}
	distance := max(math.Sqrt(max(orZero(discrepancy), orZero(swapDiscrepancy))), orZero(deltaMax))
	known, sampled := s.Setting.norms(), norms{distance, max(math.Sqrt(orZero(gradNorm2)), distance/2)}
	s.Now.Greatest = s.Now.Greatest.greater(sampled)
	for i, h := range r.plan.watched {
		h.observeKnown(&s.Watches[i], v, s.Now.Steps, known)
		h.observeSampled(&s.Watches[i], v, s.Now.Steps, sampled)
	}
	if !s.Setting.noiseless() {
		s.Now.AlphaSum += v[alpha]
	}
}
