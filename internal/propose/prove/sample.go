package prove

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// sampler evaluates at sample points, to prune false goals and to guess signs.
type sampler struct {
	inspector
	// tight lists points where the claim is nearly an equality.
	tight    [][]float64
	points   map[sampleKey][]point
	profiles map[formKey]profile
	// screened holds the goals that need no more samples, and refuted those that fail at a point.
	screened, refuted map[goal]bool
	// suspects are points at which root, a goal of the problem, failed or bisection stopped.
	root     goal
	suspects []point
	// credulous, which tests set, stops samples from pruning false goals.
	credulous bool
}

// each calls visit with a tape at each sample point for n, until it returns false.
func (s *sampler) each(r *kernel.Region, n node, visit func(p point, tape *enclose.Tape) bool) {
	tape := enclose.NewTape(s.g, nil, s.k.Spend)
	for _, p := range s.pointsFor(r, n) {
		s.k.Poll()
		if tape.Run(p); !visit(p, tape) {
			return
		}
	}
}

func violates(g goal, t outcome.Truth) bool {
	return t.Undefined() || !g.OnlyDefined && t&outcome.CanHold == 0
}

// isFalse reports whether the goal is known to fail at some point.
func (s *sampler) isFalse(g goal) bool {
	if s.credulous {
		return false
	}
	// Quadrature at each sample would use up the budget that a closed form is about to save.
	if !s.screened[g] && !s.hasClosedIntegral(g) && !g.Tape().Truth(g.Show).Holds() {
		s.each(g.Region, g.Show, func(p point, tape *enclose.Tape) bool {
			if s.refuted[g] = violates(g, tape.Truth(g.Show)); s.refuted[g] {
				s.suspect(g, p)
			}
			return !s.refuted[g]
		})
	}
	s.screened[g] = true
	return s.refuted[g]
}

// seems reports whether no sample contradicts a condition.
func (s *sampler) seems(r *kernel.Region, cond node) bool { return !s.isFalse(r.Shows(cond)) }

// signAt is 1 or -1 for an enclosure that certainly has that sign, and otherwise 0.
func signAt(v interval.Interval) int {
	switch zero := interval.Point(0); {
	case interval.Less(zero, v).Holds():
		return 1
	case interval.Less(v, zero).Holds():
		return -1
	}
	return 0
}

// profile is the signs that an expression takes at the samples.
type profile struct{ positive, negative bool }

func (s *sampler) signs(r *kernel.Region, n node) (positive, negative bool) {
	if known, ok := s.profiles[formKey{r, n}]; ok {
		return known.positive, known.negative
	}
	if v := r.Tape().Value(n); v.IsReal() && (v.Lo() >= 0 || v.Hi() <= 0) {
		return v.Hi() > 0, v.Lo() < 0
	}
	s.each(r, n, func(_ point, tape *enclose.Tape) bool {
		sign := signAt(tape.Value(n))
		positive, negative = positive || sign > 0, negative || sign < 0
		return !positive || !negative
	})
	s.profiles[formKey{r, n}] = profile{positive, negative}
	return positive, negative
}

// oriented is n or -n, whichever seems never to be negative, or expr.None.
func (s *sampler) oriented(r *kernel.Region, n node) node {
	switch positive, negative := s.signs(r, n); {
	case !negative:
		return n
	case !positive:
		return s.negated(n)
	}
	return expr.None
}

// zerosToBelieve is how many zeros pass for an identity. A wrong guess only wastes a step.
const zerosToBelieve = 12

// vanishes reports whether n seems to be 0 wherever it is a real, and is one somewhere.
func (s *sampler) vanishes(r *kernel.Region, n node) bool {
	zero, seen := true, 0
	s.each(r, n, func(_ point, tape *enclose.Tape) bool {
		if v := tape.Value(n); v.IsBounded() {
			zero, seen = signAt(v) == 0, seen+1
		}
		return zero && seen < zerosToBelieve
	})
	return zero && seen > 0
}

// watch starts a new list of suspects, for a goal of the problem.
func (s *sampler) watch(g goal) { s.root, s.suspects = g, nil }

// suspect keeps a point at which the conclusion of one of the problem's steps is in doubt.
func (s *sampler) suspect(g goal, p point) {
	// Each suspect costs the caller an exact judgement.
	const most = 8
	if g.Region == s.root.Region && g.Show == s.root.Show || g.Show == s.root.Show && len(s.suspects) < most && len(assumed(g.Region)) >= len(assumed(s.root.Region)) {
		s.suspects = append(s.suspects, p)
	}
}

func (s *sampler) exactSuspects(vars int) []problem.Point {
	var points []problem.Point
	for _, p := range s.suspects {
		at := problem.Point{Graph: expr.New()}
		for _, x := range p[:vars] {
			if x.IsReal() {
				at.Values = append(at.Values, at.Graph.Rat(exact(kernel.CutPoint(x.Lo(), x.Hi()))))
			}
		}
		if len(at.Values) == vars {
			points = append(points, at)
		}
	}
	return points
}

// reaches reports whether a lies strictly inside a range at some sample.
func (s *sampler) reaches(r *kernel.Region, a node, span kernel.Range) (inside bool) {
	cond := s.g.And(s.g.Less(span.Lo, a), s.g.Less(a, span.Hi))
	s.each(r, cond, func(_ point, tape *enclose.Tape) bool {
		inside = tape.Truth(cond).Holds()
		return !inside
	})
	return inside
}

func exact(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

// zeroWidth is the width below which an enclosure of 0 looks like 0, well above rounding.
const zeroWidth = 1e-9

// failingFace finds the closed end on which a strict condition most often fails at the samples.
func (s *sampler) failingFace(g goal, cond node) (x node, end string) {
	x, most := expr.None, 0
	if s.g.Op(cond) != expr.OpLess {
		return x, end
	}
	for _, v := range s.g.Vars(cond) {
		for _, upper := range []bool{false, true} {
			at, open := g.Box[v].End(upper)
			if open {
				continue
			}
			count, moved := 0, enclose.NewTape(s.g, nil, s.k.Spend)
			for _, p := range s.pointsFor(g.Region, cond) {
				p = slices.Clone(p)
				p[v] = s.k.Constant(at)
				moved.Run(p)
				if value := moved.Value(s.g.Sub(s.g.Arg(cond, 1), s.g.Arg(cond, 0))); signAt(value) == 0 && value.Hi()-value.Lo() < zeroWidth {
					count++
				}
			}
			if count > most {
				x, end, most = s.g.Var(v), endName(upper), count
			}
		}
	}
	return x, end
}
