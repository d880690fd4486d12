package multipliers

import (
	"errors"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/propose/sdp"
)

// Options bounds a search.
type Options struct {
	// MaxRaise is the most that is added to the degrees of the forms.
	MaxRaise int
}

// Thorough is enough for every lemma of the tests, most of which need 1.
var Thorough = Options{MaxRaise: maxElevation}

// Find looks for a certificate with few hypotheses, few squares and short numbers.
// Its error is ErrFails, ErrNotFound, ErrNotLinear or a *TooLargeError.
func Find(m Meter, p Problem, o Options) (*Certificate, error) {
	return calculate(m, func(a *arithmetic) (*Certificate, error) {
		if p.Goal.Relation != Equal {
			return a.find(p, o)
		}
		p.Goal.Relation = AtLeast
		c, err := a.find(p, o)
		if err == nil {
			p.Goal.Gap = p.Goal.Gap.Neg()
			c.Reverse, err = a.find(p, o)
		}
		if err != nil {
			return nil, err
		}
		return c, nil
	})
}

// find goes on to the faces, each with those before it left out.
func (a *arithmetic) find(p Problem, o Options) (*Certificate, error) {
	s, err := a.newSession(p, nil)
	if err != nil {
		return nil, err
	}
	c, err := s.search(o)
	if err != nil {
		return nil, err
	}
	p.Hypotheses, p.Parameters = slices.Clone(p.Hypotheses), nil
	for _, x := range s.parameters {
		p.Parameters = append(p.Parameters, x.v)
	}
	for i, face := range c.Faces {
		p.Hypotheses[face.Hypothesis].Relation = Equal
		a.Try(func() { c.Faces[i].Certificate, _ = a.find(p, o) })
		p.Hypotheses[face.Hypothesis].Relation = Above
	}
	return c, nil
}

// headStart is how many degrees the hypotheses that the samples need are tried ahead of all.
const headStart = 2

func (s *session) search(o Options) (*Certificate, error) {
	needed, err := s.support()
	if err != nil {
		return nil, err
	}
	type attempt struct {
		linear []*fact
		level
	}
	if len(s.axes) == 0 {
		o.MaxRaise = 0
	}
	var attempts []attempt
	if s.isPositive(s.goal.poly) {
		s.side, attempts = nil, []attempt{{nil, level{termwise: true}}}
	}
	for raise := 0; raise <= o.MaxRaise+headStart; raise++ {
		if raise <= o.MaxRaise {
			attempts = append(attempts, attempt{needed, level{raise: raise}})
		}
		if late := raise - headStart; late >= 0 && len(needed) < len(s.linear) {
			attempts = append(attempts, attempt{s.linear, level{raise: late}})
		}
		if raise > 0 && raise <= o.MaxRaise && raise%2 == 0 && len(needed) > 0 {
			attempts = append(attempts, attempt{needed, level{raise: raise, squares: true}})
		}
	}
	err = ErrNotFound
	for i, at := range attempts {
		c, failure := s.solve(at.linear, at.level)
		var large *TooLargeError
		switch {
		case c != nil:
			return c, nil
		case errors.As(failure, &large) && i == 0:
			return nil, failure
		case large != nil && len(at.linear) == len(needed) && !at.squares:
			return nil, err
		}
	}
	return nil, err
}

// small is the most rows of a program that is solved again for the sake of a shorter certificate.
const small = 60

func (s *session) solve(linear []*fact, l level) (*Certificate, error) {
	m := s.newModel(&sdp.Program{}, s.goal, linear, s.side, l).weigh(s.goal)
	if m.err != nil {
		return nil, m.err
	}
	solution, err := sdp.Exact(s.meter, m.program)
	if err != nil {
		return nil, err
	}
	best := m.certificate(solution)
	if len(s.axes) > 0 && len(m.program.Rows) <= small && (best == nil || !best.isBrief()) {
		if solution, err = sdp.Exact(s.meter, m.thinned()); err == nil {
			best = shorter(best, m.certificate(solution))
		}
	}
	if len(s.axes) > 0 && best != nil && !best.isBrief() {
		best = s.cancelled(best)
	}
	return best, nil
}

// thinned is the program without the monomials that seem to be spare.
func (m *model) thinned() *sdp.Program {
	prices := map[int]float64{}
	for _, p := range m.pieces {
		if len(p.basis) == 1 && p.fact.relation != Equal {
			prices[p.block] = 1 + float64(p.shift.total())
		}
	}
	needed, _ := sdp.Sparse(m.meter, m.program, prices)
	thin := *m.program
	thin.Rows = slices.Clone(thin.Rows)
	for _, p := range m.pieces {
		if prices[p.block] > 0 && !needed[p.block] {
			thin.Rows = append(thin.Rows, []sdp.Term{{Block: p.block, Coef: ratOne}})
		}
	}
	return &thin
}
