package prove

import (
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// direction is a view of a goal's gap as a function of one variable.
type direction struct {
	goal
	view
	x, slope, curve node
	strict          bool
}

// maxCalculusVars is the most variables for which we try derivatives.
const maxCalculusVars = 8

func (s *searcher) directionsOf(g goal) []direction {
	directions, known := s.directions[g]
	if vars := s.g.Vars(g.Show); !known && len(vars) <= maxCalculusVars {
		for _, view := range s.views(g) {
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
func (s *searcher) along(g goal, methods ...func(direction) []option) (options []option) {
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
func (s *searcher) calculusMoves(g goal) []option {
	return s.along(g, s.monotone, s.ramps, s.concave, s.anchored, s.interpolated, s.descents)
}

// cuttingMoves parts a range, so that the gap is monotone or makes contact at an end of each part.
func (s *searcher) cuttingMoves(g goal) []option {
	return s.along(g, s.cutAtContact, s.nearAnEnd, s.offTheTail)
}

// smoothly applies a rule of calculus, after it has shown that the gap is smooth.
func (s *searcher) smoothly(d direction, grade enclose.Grade, st kernel.Step) tactic {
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
		if mend := s.repair(g, d.gap, enclose.Smooth, again, d.x); mend != nil {
			return mend(g)
		}
		// A hypothesis that the rule drops hid the flaw.
		if flaw := along.Tape().Flaw(d.gap, enclose.Smooth, d.x); flaw != expr.None {
			for _, need := range s.needs(along, flaw, enclose.Smooth) {
				if v, end := s.failingFace(g.On(along), need); v != expr.None {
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
func (s *searcher) rising(r *kernel.Region, d direction, upper bool) node {
	switch positive, negative := s.signs(r, d.slope); {
	case upper && !positive:
		return s.g.Neg(d.slope)
	case !upper && !negative:
		return d.slope
	}
	return expr.None
}

func (s *searcher) monotone(d direction) (options []option) {
	for _, upper := range []bool{false, true} {
		inner := d.Interior(d.x).Toward(d.x, upper)
		slope := s.rising(inner, d, upper)
		if slope == expr.None || len(inner.Hyps) < len(d.Hyps) && !s.seems(inner, s.k.Positive(d.gap, false)) {
			continue
		}
		t := s.smoothly(d, enclose.Continuous, stepWith("monotone", endName(upper), d.x))
		if _, open := d.Range(d.x).End(upper); open && d.strict {
			t = first(t, s.smoothly(d, enclose.Continuous, stepWith("monotone", endName(upper)+kernel.Strictly, d.x)))
		}
		options = append(options, option{s.weight(inner, slope), t})
	}
	return options
}

// ramps follows the gap to a bound that a hypothesis puts on x.
func (s *searcher) ramps(d direction) (options []option) {
	for _, b := range s.boundsOn(d.Region, d.x) {
		inner := d.Interior(d.x).Toward(d.x, b.upper).Assume(s.boundCondition(bound{x: d.x, at: b.at, upper: b.upper, strict: true}))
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
		face := s.weight(inner, s.k.At(d.gap, d.x, b.at))
		options = append(options, option{max(s.weight(inner, slope), face/2) + 3*boolIndex(b.source != s.boundCondition(b)), t})
	}
	return options
}

func (s *searcher) concave(d direction) []option {
	if positive, _ := s.signs(d.inner(), d.curve); positive || !s.holdsAlong(d) {
		return nil
	}
	t := s.smoothly(d, enclose.Continuous, step("concave", d.x))
	if d.strict {
		t = first(t, s.smoothly(d, enclose.Continuous, stepWith("concave", kernel.Strictly, d.x)))
	}
	return []option{{2 + s.weight(d.inner(), s.g.Neg(d.curve)), t}}
}

// descents removes the gamma function and its kin, whose recurrences cancel in a difference.
func (s *searcher) descents(d direction) []option {
	g := s.g
	if !g.IsInf(d.Range(d.x).Hi, 1) || !s.hasGamma(d.gap) {
		return nil
	}
	fall := s.simplify(d.inner(), g.Sub(d.gap, s.k.At(d.gap, d.x, g.Add(d.x, g.Int(1)))))
	if _, negative := s.signs(d.inner(), fall); negative || s.hasGamma(fall) || s.cancels(d.goal) {
		return nil
	}
	st := step("descend", d.x)
	if d.strict {
		st.Data = kernel.Strictly
	}
	return []option{{0, s.smoothly(d, enclose.Continuous, st)}}
}

// holdsAlong reports whether the goal seems true without the hypotheses on x.
func (s *searcher) holdsAlong(d direction) bool {
	return len(d.inner().Hyps) == len(d.Hyps) || s.seems(d.inner(), s.k.Positive(d.gap, false))
}

// criticalPoints guesses values of x, in the other variables, at which the slope is 0.
func (s *searcher) criticalPoints(d direction) []node {
	key := formKey{d.Region, s.g.Mul(d.x, d.slope)}
	if points, ok := s.critical[key]; ok {
		return points
	}
	g, others := s.g, d.Without(d.x)
	var points []node
	consider := func(guesses ...node) {
		for _, a := range guesses {
			same := func(b node) bool { return s.vanishes(others, g.Sub(a, b)) }
			if s.reaches(others, a, d.Range(d.x)) && !slices.ContainsFunc(points, same) && s.vanishes(others, s.k.At(d.slope, d.x, a)) {
				points = append(points, a)
			}
		}
	}
	if positive, negative := s.signs(d.inner(), d.slope); positive && negative {
		consider(g.Int(0), g.Int(1), g.Frac(1, 2))
		for _, v := range g.Vars(d.gap) {
			if y := g.Var(v); y != d.x {
				consider(y)
			}
		}
		if trouble := s.status(d.goal).boxes.trouble; trouble != nil {
			consider(s.recognise(trouble[g.Aux(d.x)].Mid())...)
		}
		consider(s.solve(d.inner(), d.slope, d.x)...)
	}
	s.critical[key] = points
	return points
}

// reaches reports whether a lies strictly inside a range at some sample.
func (s *searcher) reaches(r *kernel.Region, a node, span kernel.Range) (inside bool) {
	cond := s.g.And(s.g.Less(span.Lo, a), s.g.Less(a, span.Hi))
	s.each(r, cond, func(_ point, tape *enclose.Tape) bool {
		inside = tape.Truth(cond).Holds()
		return !inside
	})
	return inside
}

// recognise lists simple constants that are close to a number.
func (s *searcher) recognise(x float64) []node {
	g := s.g
	var guesses []node
	for _, unit := range []node{g.Int(1), g.Pi(), g.E(), g.Div(g.Int(1), g.E()), g.Sqrt(g.Int(2)), g.Sqrt(g.Int(3)), g.Log(g.Int(2))} {
		ratio := x / s.k.Constant(unit).Mid()
		for q := 1.0; q <= 12 && math.Abs(ratio) < 1e6; q++ {
			if p := math.Round(ratio * q); math.Abs(ratio*q-p) < 2e-3 {
				guesses = append(guesses, g.Mul(g.Frac(int64(p), int64(q)), unit))
				break
			}
		}
	}
	return guesses
}

func (s *searcher) anchored(d direction) (options []option) {
	inner := d.inner()
	for _, a := range s.criticalPoints(d) {
		add := func(rule string, grade enclose.Grade, derivative node, extra int) {
			if _, negative := s.signs(inner, derivative); !negative && s.holdsAlong(d) {
				t := s.reaching(d, a, false, s.smoothly(d, grade, step(rule, d.x, a)))
				options = append(options, option{extra + s.weight(inner, derivative) + len(s.subterms(a))/4, t})
			}
		}
		add("tangent", enclose.Smooth, d.curve, 1)
		// Unless the slope has x - a for a factor, each side of a needs an argument of its own.
		rise := s.g.Mul(s.g.Sub(d.x, a), d.slope)
		add("valley", enclose.Continuous, rise, 2+16*boolIndex(len(s.doubtful(inner, s.factor(inner, rise))) > 1))
	}
	return options
}

// reaching goes on with a tactic once a lies in the range of x, which it widens, or else
// it treats by themselves the cases in which a lies outside.
func (s *searcher) reaching(d direction, a node, withHypotheses bool, then tactic) tactic {
	return func(g goal) *derivation {
		span, others := g.Range(d.x), g.Without(d.x)
		if withHypotheses {
			others = g.Region
		}
		if s.seems(others, s.k.Inside(a, span)) {
			return then(g)
		}
		for _, lo := range []node{s.g.NegInf(), s.g.Int(0)} {
			wider := kernel.Range{Lo: lo, Hi: s.g.Inf(), Ends: expr.Ends{LoOpen: true, HiOpen: true}}
			if s.seems(others, s.k.Inside(a, wider)) {
				if proof := s.by(g, stepWith("widen", "()", d.x, wider.Lo, wider.Hi), then); proof != nil {
					return proof
				}
			}
		}
		for _, cond := range s.g.Conjuncts(s.k.Inside(a, span)) {
			if s.seems(others, cond) {
				continue
			}
			rest := func(next goal) *derivation {
				if next.Show != g.Show || next.Region == g.Region {
					return s.prove(next)
				}
				return s.reaching(d, a, withHypotheses, then)(next)
			}
			if v, end := s.failingFace(g, cond); v != expr.None && v != d.x {
				return s.by(g, stepWith("peel", end, v), rest)
			}
			return s.by(g, step("cases", s.simplified(others, cond)), rest, s.prove)
		}
		return nil
	}
}
