package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// criticalPoints guesses values of x, in the other variables, at which the slope is 0.
func (s *calculus) criticalPoints(d direction) []node {
	key := formKey{d.Region, s.g.Mul(d.x, d.slope)}
	if points, ok := s.critical[key]; ok {
		return points
	}
	g, others := s.g, d.Without(d.x)
	var points []node
	consider := func(guesses ...node) {
		for _, a := range guesses {
			same := func(b node) bool { return s.samples.vanishes(others, g.Sub(a, b)) }
			if s.samples.reaches(others, a, d.Range(d.x)) && !slices.ContainsFunc(points, same) && s.samples.vanishes(others, s.k.At(d.slope, d.x, a)) {
				points = append(points, a)
			}
		}
	}
	if positive, negative := s.samples.signs(d.inner(), d.slope); positive && negative {
		consider(g.Int(0), g.Int(1), g.Frac(1, 2))
		for _, v := range g.Vars(d.gap) {
			if y := g.Var(v); y != d.x {
				consider(y)
			}
		}
		if trouble := s.bisector.of(d.goal).trouble; trouble != nil {
			consider(s.solver.recognise(trouble[g.Aux(d.x)].Mid())...)
		}
		consider(s.solver.solve(d.inner(), d.slope, d.x)...)
	}
	s.critical[key] = points
	return points
}

const (
	// valleyWeight puts a valley after a tangent that leaves as much to prove.
	valleyWeight = 2
	// twoSidesWeight is for a valley whose sides need separate arguments.
	twoSidesWeight = 16
	// nodesPerWeight turns the size of a point's formula into about its number of terms.
	nodesPerWeight = 4
)

func (s *calculus) anchored(d direction) (options []option) {
	inner := d.inner()
	for _, a := range s.criticalPoints(d) {
		add := func(rule string, grade enclose.Grade, derivative node, extra int) {
			if _, negative := s.samples.signs(inner, derivative); !negative && s.holdsAlong(d) {
				t := s.reaching(d, a, false, s.smoothly(d, grade, step(rule, d.x, a)))
				options = append(options, option{extra + s.forms.weight(inner, derivative) + len(s.subterms(a))/nodesPerWeight, t})
			}
		}
		add("tangent", enclose.Smooth, d.curve, 1)
		// Unless the slope has x - a for a factor, each side of a needs an argument of its own.
		rise := s.g.Mul(s.g.Sub(d.x, a), d.slope)
		add("valley", enclose.Continuous, rise, valleyWeight+twoSidesWeight*boolIndex(len(s.forms.doubtful(inner, s.forms.factor(inner, rise))) > 1))
	}
	return options
}

// reaching goes on with a tactic once a lies in the range of x, which it widens, or else
// it treats by themselves the cases in which a lies outside.
func (s *calculus) reaching(d direction, a node, withHypotheses bool, then tactic) tactic {
	return func(g goal) *derivation {
		span, others := g.Range(d.x), g.Without(d.x)
		if withHypotheses {
			others = g.Region
		}
		if s.samples.seems(others, s.k.Inside(a, span)) {
			return then(g)
		}
		for _, lo := range []node{s.g.NegInf(), s.g.Int(0)} {
			wider := kernel.Range{Lo: lo, Hi: s.g.Inf(), Ends: expr.Ends{LoOpen: true, HiOpen: true}}
			if s.samples.seems(others, s.k.Inside(a, wider)) {
				if proof := s.by(g, stepWith("widen", "()", d.x, wider.Lo, wider.Hi), then); proof != nil {
					return proof
				}
			}
		}
		for _, cond := range s.g.Conjuncts(s.k.Inside(a, span)) {
			if s.samples.seems(others, cond) {
				continue
			}
			rest := func(next goal) *derivation {
				if next.Show != g.Show || next.Region == g.Region {
					return s.prove(next)
				}
				return s.reaching(d, a, withHypotheses, then)(next)
			}
			if v, end := s.samples.failingFace(g, cond); v != expr.None && v != d.x {
				return s.by(g, stepWith("peel", end, v), rest)
			}
			return s.by(g, step("cases", s.solver.simplified(others, cond)), rest, s.prove)
		}
		return nil
	}
}
