package bounds

import (
	"math"
	"slices"
)

// mostPoints caps a run's series. When it is reached, every second point is dropped.
const mostPoints = 1024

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

// offerPoint adds to the series at a row with an error or, while there is none, at an epoch's end.
// The row stands for so many steps, which is 0 if it only brings errors of the step before.
func (s *runState) offerPoint(row Row, steps int) {
	if steps > 0 {
		s.measured = evaluation{s.Now.Steps, unmeasured, unmeasured}
	}
	measured := &s.measured
	if !math.IsNaN(row.TrainError) {
		measured.Train = row.TrainError
	}
	if !math.IsNaN(row.TestError) {
		measured.Test = row.TestError
	}
	evaluated := measured.Train != unmeasured || measured.Test != unmeasured
	if measured.Train != unmeasured && measured.Test != unmeasured || evaluated && (s.Evaluated.Train == unmeasured || s.Evaluated.Test == unmeasured) {
		s.Evaluated = *measured
	}
	if evaluated && !s.ByEvaluation {
		s.ByEvaluation, s.Offered, s.Stride = true, 0, 1
	}
	if s.Recent.Rows == 0 { // the step is a point already
		s.Points[len(s.Points)-1].Errors = *measured
		return
	}
	perEpoch := (s.Setting.N-1)/s.Setting.Batch + 1
	if !evaluated && (s.ByEvaluation || s.Now.Steps/perEpoch == (s.Now.Steps-steps)/perEpoch) {
		return
	}
	if s.Offered++; s.Offered%s.Stride != 0 {
		return
	}
	s.Points = append(s.Points, s.pointNow(*measured))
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
	for i, q := range gradientColumns {
		if s.Columns[q] {
			p.Means[i], p.Medians[i] = s.Recent.Sums[i]/float64(s.Recent.Rows), s.Recent.Histograms[i].median()
		}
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
