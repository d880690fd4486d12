package bounds

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// runFormat numbers the saved form of a Run.
const runFormat = 2

var errDamaged = errors.New("the saved run is damaged")

// MarshalJSON saves the run. One with a user's bounds is never saved: they are computed again from its rows.
func (r *Run) MarshalJSON() ([]byte, error) {
	if r.own != nil {
		return nil, errors.New("a run with a user's bounds cannot be saved")
	}
	return json.Marshal(r.state)
}

// UnmarshalJSON restores a saved run, with its setting.
func (r *Run) UnmarshalJSON(data []byte) error {
	var restored Run
	s := &restored.state
	if err := json.Unmarshal(data, s); err != nil {
		return err
	}
	if s.Format < 1 || s.Format > runFormat {
		return fmt.Errorf("the saved run has format %d, but this version reads formats 1 to %d", s.Format, runFormat)
	}
	if _, err := s.Setting.resolved(); err != nil {
		return err
	}
	p := &plan{}
	if s.Rows > 0 {
		p = newPlan(s.Setting, s.Columns, nil, nil)
		restored.plan = p
	}
	if s.Format == 1 {
		if err := s.upgrade(data, p); err != nil {
			return err
		}
	}
	isNil := func(h histogram) bool { return h == nil }
	if s.Stride < 1 || !s.hasTotals(len(p.terms)) || len(s.Watches) != len(p.watched) || s.Rows > 0 && len(s.series()) == 0 ||
		slices.ContainsFunc(s.Whole.Histograms[:], isNil) || slices.ContainsFunc(s.Recent.Histograms[:], isNil) {
		return errDamaged
	}
	for i, w := range s.Watches {
		if most := len(p.watched[i].Inputs); len(w.Known.Inputs) > most || len(w.Sampled.Inputs) > most {
			return errDamaged
		}
	}
	*r = restored
	return nil
}

func (s *runState) hasTotals(count int) bool {
	return len(s.Now.Totals) == count && len(s.LastTerms) == count &&
		!slices.ContainsFunc(s.Points, func(p point) bool { return len(p.Totals) != count })
}

// format1Progress has what format 1 kept for the hypotheses, which were all of the form alpha >= constant*norm.
type format1Progress struct {
	Extremes struct {
		LeastAlpha float64 `json:"least_alpha"`
		// Worst and Alpha are those of the step where the norm was greatest relative to alpha.
		Delta, Lipschitz struct{ Greatest, Worst, Alpha float64 }
	}
}

// format1Gradients is how many of the gradient columns format 1 had.
const format1Gradients = 4

// upgrade turns a state of format 1 into the one that the same rows give now.
// That format had a total for each bound, even for one without a term.
func (s *runState) upgrade(data []byte, p *plan) error {
	var old struct {
		Now    format1Progress
		Points []format1Progress
	}
	if err := json.Unmarshal(data, &old); err != nil {
		return err
	}
	if !s.hasTotals(len(p.bounds)) {
		return errDamaged
	}
	ofTerms := func(ofBounds []float64) []float64 {
		kept := []float64{}
		for i, b := range p.bounds {
			if len(b.terms) > 0 {
				kept = append(kept, ofBounds[i])
			}
		}
		return kept
	}
	s.Format, s.LastTerms, s.Watches = runFormat, ofTerms(s.LastTerms), make([]watch, len(p.watched))
	for i, was := range append(old.Points, old.Now) {
		now, e := &s.Now, was.Extremes
		if i < len(s.Points) {
			now = &s.Points[i].progress
		}
		now.Totals, now.Greatest = ofTerms(now.Totals), norms{e.Delta.Greatest, e.Lipschitz.Greatest}
		for k, h := range p.watched {
			p.v[alpha] = e.LeastAlpha
			h.observeKnown(&s.Watches[k], p.v, now.Steps, s.Setting.norms())
			if p.v[alpha] = e.Delta.Alpha; h.holds.uses(lipschitz) {
				p.v[alpha] = e.Lipschitz.Alpha
			}
			h.observeSampled(&s.Watches[k], p.v, now.Steps, norms{e.Delta.Worst, e.Lipschitz.Worst})
		}
	}
	for i := format1Gradients; i < len(gradientColumns); i++ {
		s.Whole.Histograms[i], s.Recent.Histograms[i] = histogram{}, histogram{}
	}
	return nil
}
