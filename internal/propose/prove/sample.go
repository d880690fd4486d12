package prove

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// A point encloses one value for each variable that matters. Samples only steer the search.
type point = enclose.Box

type sampleKey struct {
	region *kernel.Region
	vars   string
}

// variables lists those of a goal's conclusion and hypotheses.
func (s *searcher) variables(g goal) []int { return s.g.Vars(append(g.Conds(), g.Show)...) }

// pointsFor draws points of a region, for the variables of n and of the hypotheses.
func (s *searcher) pointsFor(r *kernel.Region, n node) []point {
	vars := s.variables(goal{Region: r, Show: n})
	var name []byte
	for _, v := range vars {
		name = binary.AppendUvarint(name, uint64(v))
	}
	key := sampleKey{r, string(name)}
	points, ok := s.samples[key]
	if !ok {
		points = s.draw(r, vars)
		s.samples[key] = points
	}
	return points
}

func (s *searcher) draw(r *kernel.Region, vars []int) []point {
	hull := r.Hull()
	if r.IsEmpty() || len(vars) == 0 {
		return s.admissible(r, []point{hull}, 1)
	}
	narrowed := slices.Clone(hull)
	for _, v := range vars {
		narrowed[v] = r.Tape().Value(s.g.Var(v))
	}
	wanted, tries := 96, 96
	if len(vars) > 5 {
		wanted, tries = 32, 32
	}
	if slices.ContainsFunc(r.Hyps, func(h kernel.Hyp) bool { return !h.Derived }) {
		tries *= 4
	}
	var points []point
	if len(vars) == 1 {
		for _, x := range s.grid(r.Box[vars[0]], narrowed[vars[0]]) {
			p := slices.Clone(hull)
			p[vars[0]], points = x, append(points, p)
		}
		return s.admissible(r, points, len(points))
	}
	rng := rand.New(rand.NewPCG(1, uint64(len(vars))))
	for i := range tries {
		p := slices.Clone(hull)
		for j, v := range vars {
			p[v] = s.coordinate(rng, r.Box[v], narrowed[v], p[vars[rng.IntN(j+1)]], i%3 == 0)
			if i < len(s.tight) && i < wanted/8 && v < len(s.tight[i]) && contains(narrowed[v], s.tight[i][v]) {
				p[v] = interval.Point(s.tight[i][v])
			}
		}
		points = append(points, p)
	}
	s.k.Spend(int64(tries * (4*len(vars) + len(hull))))
	return s.admissible(r, points, wanted)
}

// admissible keeps up to wanted points at which the hypotheses certainly hold.
func (s *searcher) admissible(r *kernel.Region, points []point, wanted int) []point {
	tape := enclose.NewTape(s.g, nil, s.k.Spend)
	var kept []point
	for _, p := range points {
		s.k.Poll()
		tape.Run(p)
		if len(kept) < wanted && !slices.ContainsFunc(p, interval.Interval.IsEmpty) &&
			!slices.ContainsFunc(r.Hyps, func(h kernel.Hyp) bool { return !h.Derived && !tape.Truth(h.Cond).Holds() }) {
			kept = append(kept, p)
		}
	}
	return kept
}

func contains(set interval.Interval, x float64) bool {
	return !math.IsInf(x, 0) && set.Overlaps(interval.Point(x))
}

// distances are those at which samples lie from an end, or from 0.
var distances = []float64{0x1p-100, 0x1p-40, 0x1p-20, 0x1p-12, 0x1p-8, 0x1p-6, 0x1p-4, 0.125, 0.25, 0.375, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 9, 14, 24, 50, 200, 1e4, 1e8, 1e20}

// grid lists values of one variable in ascending order, crowded toward its ends.
func (s *searcher) grid(span kernel.Range, set interval.Interval) []interval.Interval {
	lo, hi := set.Lo(), set.Hi()
	values := []float64{0}
	for i, d := range distances {
		switch width := hi - lo; {
		case width < 64:
			values = append(values, lo+width*float64(i+1)/float64(len(distances)+1))
			if d < 0x1p-4 {
				values = append(values, lo+width*d, hi-width*d)
			}
		case math.IsInf(lo, 0) && math.IsInf(hi, 0):
			values = append(values, d, -d)
		default:
			values = append(values, lo+d*max(1, math.Abs(lo)/4), hi-d*max(1, math.Abs(hi)/4))
			if lo < 0 && hi > 0 && i%2 == 1 {
				values = append(values, d, -d)
			}
		}
	}
	for i := range values {
		if span.Integer {
			values[i] = math.Round(values[i])
		}
	}
	slices.Sort(values)
	var grid []interval.Interval
	if !span.LoOpen {
		grid = append(grid, s.k.Constant(span.Lo))
	}
	for _, x := range slices.Compact(values) {
		if contains(set, x) && s.isInterior(span, x) {
			grid = append(grid, interval.Point(x))
		}
	}
	if !span.HiOpen {
		grid = append(grid, s.k.Constant(span.Hi))
	}
	return grid
}

func (s *searcher) isInterior(span kernel.Range, x float64) bool {
	return interval.Less(s.k.Constant(span.Lo), interval.Point(x)).Holds() && interval.Less(interval.Point(x), s.k.Constant(span.Hi)).Holds()
}

// coordinate draws a value: at an end, near one, near another coordinate, or anywhere.
func (s *searcher) coordinate(rng *rand.Rand, span kernel.Range, set, other interval.Interval, plain bool) interval.Interval {
	lo, hi := set.Lo(), set.Hi()
	for range 20 {
		kind, side := rng.IntN(10), float64(2*rng.IntN(2)-1)
		if plain {
			kind = 9
		}
		near := math.Exp2(-14*rng.Float64()*rng.Float64()-1) * min(hi-lo, 1)
		size := math.Exp2(1.5 * rng.NormFloat64())
		if kind == 5 {
			size = math.Exp2(2 + 8*rng.Float64())
		}
		var x float64
		end, open := span.End(side > 0)
		switch {
		case kind <= 1 && !open:
			return s.k.Constant(end)
		case kind <= 3:
			x = s.k.Constant(end).Mid() - side*near
		case kind == 4 && other.IsPoint():
			x = other.Mid() + side*near
		case hi-lo < 64 || !math.IsInf(hi-lo, 0) && kind > 7:
			x = lo + (hi-lo)*rng.Float64()
		case lo >= 0:
			x = lo + size
		case hi <= 0:
			x = hi - size
		default:
			x = side * size
		}
		if span.Integer {
			x = math.Round(x)
		}
		if contains(set, x) && s.isInterior(span, x) {
			return interval.Point(x)
		}
	}
	if !span.LoOpen {
		return s.k.Constant(span.Lo)
	}
	return interval.Intersect(set, interval.Point(set.Mid()))
}

// each calls visit with a tape at each sample point for n, until it returns false.
func (s *searcher) each(r *kernel.Region, n node, visit func(p point, tape *enclose.Tape) bool) {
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
func (s *searcher) isFalse(g goal) bool {
	st := s.status(g)
	if s.credulous {
		return false
	}
	// Quadrature at each sample would use up the budget that a closed form is about to save.
	if !st.screened && st.proof == nil && s.integration(g) == nil && !g.Tape().Truth(g.Show).Holds() {
		s.each(g.Region, g.Show, func(p point, tape *enclose.Tape) bool {
			if st.refuted = violates(g, tape.Truth(g.Show)); st.refuted {
				s.suspect(g, p)
			}
			return !st.refuted
		})
	}
	st.screened = true
	return st.refuted
}

// seems reports whether no sample contradicts a condition.
func (s *searcher) seems(r *kernel.Region, cond node) bool { return !s.isFalse(r.Shows(cond)) }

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

func (s *searcher) signs(r *kernel.Region, n node) (positive, negative bool) {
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
func (s *searcher) oriented(r *kernel.Region, n node) node {
	switch positive, negative := s.signs(r, n); {
	case !negative:
		return n
	case !positive:
		return s.negated(n)
	}
	return expr.None
}

// negated is -n, written without a sign where it can be.
func (s *searcher) negated(n node) node {
	if s.g.Op(n) == expr.OpSub {
		return s.g.Sub(s.g.Arg(n, 1), s.g.Arg(n, 0))
	}
	return s.g.Neg(n)
}

// vanishes reports whether n seems to be 0 wherever it is a real, and is one somewhere.
func (s *searcher) vanishes(r *kernel.Region, n node) bool {
	zero, seen := true, 0
	s.each(r, n, func(_ point, tape *enclose.Tape) bool {
		if v := tape.Value(n); v.IsBounded() {
			zero, seen = signAt(v) == 0, seen+1
		}
		return zero && seen < 12
	})
	return zero && seen > 0
}

// suspect keeps a point at which the conclusion of one of the problem's steps is in doubt.
func (s *searcher) suspect(g goal, p point) {
	const most = 8
	if g.Region == s.root.Region && g.Show == s.root.Show || g.Show == s.root.Show && len(s.suspects) < most && len(assumed(g.Region)) >= len(assumed(s.root.Region)) {
		s.suspects = append(s.suspects, p)
	}
}

func (s *searcher) exactSuspects() []problem.Point {
	var points []problem.Point
	for _, p := range s.suspects {
		at := problem.Point{Graph: expr.New()}
		for _, x := range p[:len(s.p.Vars)] {
			if x.IsReal() {
				at.Values = append(at.Values, at.Graph.Rat(exact(kernel.CutPoint(x.Lo(), x.Hi()))))
			}
		}
		if len(at.Values) == len(s.p.Vars) {
			points = append(points, at)
		}
	}
	return points
}
