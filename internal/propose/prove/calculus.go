package prove

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// calculus argues by derivatives along one variable.
type calculus struct {
	*engine
	bisector   *bisector
	repairer   *repairer
	rewriter   *rewriter
	splitter   *splitter
	isolator   *isolator
	directions map[goal][]direction
	// critical holds the results of criticalPoints.
	critical map[formKey][]node
}

// direction is a view of a goal's gap as a function of one variable.
type direction struct {
	goal
	view
	x, slope, curve node
	strict          bool
}

// maxCalculusVars is the most variables for which we try derivatives, as each adds its own moves.
const maxCalculusVars = 8

func (s *calculus) directionsOf(g goal) []direction {
	directions, known := s.directions[g]
	if vars := s.g.Vars(g.Show); !known && len(vars) <= maxCalculusVars {
		for _, view := range s.isolator.views(g) {
			for _, v := range slices.Backward(s.g.Vars(view.gap)) {
				d := direction{goal: g, view: view, x: s.g.Var(v), strict: s.g.Op(g.Show) == expr.OpLess}
				if view.multiplier != expr.None && !s.g.DependsOn(view.multiplier, d.x) {
					continue
				}
				if d.slope = s.g.Diff(d.gap, d.x); d.slope != expr.None && !g.Box[v].Integer {
					if d.curve = s.g.Diff(d.slope, d.x); d.curve != expr.None {
						directions = append(directions, d)
					}
				}
			}
		}
		s.directions[g] = directions
	}
	return directions
}

// along gathers the options of some methods in each direction.
func (s *calculus) along(g goal, methods ...func(direction) []option) (options []option) {
	gap, _, _ := s.k.Gap(g)
	for _, d := range s.directionsOf(g) {
		for _, method := range methods {
			for _, o := range method(d) {
				options = append(options, option{o.weight + boolIndex(d.gap != gap), d.reach(o.tactic)})
			}
		}
	}
	return options
}

// calculusMoves follows the gap along one variable to a face, or to where it is least.
func (s *calculus) calculusMoves(g goal) []option {
	return s.along(g, s.monotone, s.ramps, s.concave, s.anchored, s.interpolated, s.descents)
}

// cuttingMoves parts a range, so that the gap is monotone or makes contact at an end of each part.
func (s *calculus) cuttingMoves(g goal) []option {
	return s.along(g, s.cutAtContact, s.nearAnEnd, s.offTheTail)
}

// smoothly applies a rule of calculus, after it has shown that the gap is smooth.
func (s *calculus) smoothly(d direction, grade enclose.Grade, st kernel.Step) tactic {
	var t tactic
	t = func(g goal) *derivation {
		along := g.Along(d.x)
		// After a face is peeled off, x may be gone.
		again := func(next goal) *derivation {
			if next.Show != g.Show {
				return s.prove(next)
			}
			return t(next)
		}
		if upper := strings.HasPrefix(st.Data, kernel.Upper); st.Rule == "monotone" || st.Rule == "ramp" {
			along = g.Toward(d.x, upper)
			// A hypothesis that is not smooth at an end can be kept once that is peeled off.
			for _, end := range []bool{false, true} {
				if _, open := g.Range(d.x).End(end); !open && len(g.Interior(d.x).Toward(d.x, upper).Hyps) > len(along.Hyps) {
					return s.by(g, stepWith("peel", endName(end), d.x), again)
				}
			}
		}
		if along.Has(grade, d.gap, d.x) && along.Interior(d.x).Has(enclose.Smooth, d.gap, d.x) {
			return s.by(g, st)
		}
		// Signs that were derived from a hypothesis that the rule drops must be derived anew.
		if lost := slices.DeleteFunc(g.Conds(), func(c node) bool { return slices.Contains(along.Conds(), c) }); len(lost) > 0 && st.Rule != "ramp" {
			return s.by(g, step("drop", lost...), t)
		}
		if mend := s.repairer.repair(g, d.gap, enclose.Smooth, again, d.x); mend != nil {
			return mend(g)
		}
		// A hypothesis that the rule drops hid the flaw.
		if flaw := along.Tape().Flaw(d.gap, enclose.Smooth, d.x); flaw != expr.None {
			for _, need := range s.repairer.needs(along, flaw, enclose.Smooth) {
				if v, end := s.samples.failingFace(g.On(along), need); v != expr.None {
					return s.by(g, stepWith("peel", end, v), again)
				}
			}
		}
		return nil
	}
	return t
}

// inner is where the derivatives of a rule that keeps only the hypotheses free of x are taken.
func (d direction) inner() *kernel.Region { return d.Along(d.x).Interior(d.x) }

// rising is the slope away from an end, if it seems never to be negative on the region, or else expr.None.
func (s *calculus) rising(r *kernel.Region, d direction, upper bool) node {
	switch positive, negative := s.samples.signs(r, d.slope); {
	case upper && !positive:
		return s.g.Neg(d.slope)
	case !upper && !negative:
		return d.slope
	}
	return expr.None
}

func (s *calculus) monotone(d direction) (options []option) {
	for _, upper := range []bool{false, true} {
		inner := d.Interior(d.x).Toward(d.x, upper)
		slope := s.rising(inner, d, upper)
		if slope == expr.None || len(inner.Hyps) < len(d.Hyps) && !s.samples.seems(inner, s.k.Positive(d.gap, false)) {
			continue
		}
		t := s.smoothly(d, enclose.Continuous, stepWith("monotone", endName(upper), d.x))
		if _, open := d.Range(d.x).End(upper); open && d.strict {
			t = first(t, s.smoothly(d, enclose.Continuous, stepWith("monotone", endName(upper)+kernel.Strictly, d.x)))
		}
		options = append(options, option{s.forms.weight(inner, slope), t})
	}
	return options
}

// solvedBoundWeight is for a bound that had to be solved for, and so needs its own proof.
const solvedBoundWeight = 3

// ramps follows the gap to a bound that a hypothesis puts on x.
func (s *calculus) ramps(d direction) (options []option) {
	for _, b := range s.solver.boundsOn(d.Region, d.x) {
		inner := d.Interior(d.x).Toward(d.x, b.upper).Assume(s.solver.boundCondition(bound{x: d.x, at: b.at, upper: b.upper, strict: true}))
		if s.g.IsConstant(b.at) {
			continue
		}
		slope := s.rising(inner, d, b.upper)
		if slope == expr.None {
			continue
		}
		data := endName(b.upper)
		if d.strict && b.strict {
			data += kernel.Strictly
		}
		t := s.reaching(d, b.at, true, s.smoothly(d, enclose.Continuous, stepWith("ramp", data, d.x, b.at)))
		face := s.forms.weight(inner, s.k.At(d.gap, d.x, b.at))
		options = append(options, option{max(s.forms.weight(inner, slope), face/2) + solvedBoundWeight*boolIndex(b.source != s.solver.boundCondition(b)), t})
	}
	return options
}

// concaveWeight is for the two ends that are left to prove.
const concaveWeight = 2

func (s *calculus) concave(d direction) []option {
	if positive, _ := s.samples.signs(d.inner(), d.curve); positive || !s.holdsAlong(d) {
		return nil
	}
	t := s.smoothly(d, enclose.Continuous, step("concave", d.x))
	if d.strict {
		t = first(t, s.smoothly(d, enclose.Continuous, stepWith("concave", kernel.Strictly, d.x)))
	}
	return []option{{concaveWeight + s.forms.weight(d.inner(), s.g.Neg(d.curve)), t}}
}

// descents removes the gamma function and its kin, whose recurrences cancel in a difference.
func (s *calculus) descents(d direction) []option {
	g := s.g
	if !g.IsInf(d.Range(d.x).Hi, 1) || !s.hasGamma(d.gap) {
		return nil
	}
	fall := s.forms.simplify(d.inner(), g.Sub(d.gap, s.k.At(d.gap, d.x, g.Add(d.x, g.Int(1)))))
	if _, negative := s.samples.signs(d.inner(), fall); negative || s.hasGamma(fall) || s.forms.cancels(d.goal) {
		return nil
	}
	st := step("descend", d.x)
	if d.strict {
		st.Data = kernel.Strictly
	}
	return []option{{0, s.smoothly(d, enclose.Continuous, st)}}
}

// holdsAlong reports whether the goal seems true without the hypotheses on x.
func (s *calculus) holdsAlong(d direction) bool {
	return len(d.inner().Hyps) == len(d.Hyps) || s.samples.seems(d.inner(), s.k.Positive(d.gap, false))
}
