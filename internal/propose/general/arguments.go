package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// mostArguments bounds the instances of one hypothesis about all numbers, as each brings a total.
const mostArguments = 4

// arguments states each hypothesis about the totals for all numbers, such as a bound on a moment generating function, at a few.
func (s *solver) arguments(g goal, st state) (*proof, bool) {
	for _, truth := range s.held(g, reduce.All) {
		if st.has(truth) || s.ScopeOf(s.Atom(truth)).Sort.Shape != reduce.Number || !s.readsEntries(truth) {
			continue
		}
		st = st.after(truth)
		var moves []move
		values := s.argumentsFor(g, truth)
		for _, value := range values[:min(len(values), mostArguments)] {
			fact := s.Open(truth, value)
			if s.G.Op(fact) != expr.OpOr {
				moves = append(moves, by(reduce.Instance, truth, value))
			} else if guard := s.G.Not(s.G.Arg(fact, 0)); s.isCheap(g, st, guard) {
				moves = append(moves, by(reduce.Have, guard), by(reduce.Instance, truth, value))
			}
		}
		if len(moves) > 0 {
			return s.next(g, st, moves...)
		}
	}
	return nil, false
}

// argumentsFor lists the numbers that make a term of the hypothesis change as one of the conclusion does,
// and those that make Markov's bound least at a threshold.
func (s *solver) argumentsFor(g goal, truth node) (values []node) {
	free := s.fresh(g, s.Sort(truth))
	fact := s.Open(truth, free)
	if s.G.Op(fact) == expr.OpOr {
		fact = s.G.Arg(fact, 1)
	}
	root := func(n node) {
		if parts, ok := algebra.New(s.G, nil).Polynomial(s.Simplify(n), free); ok && len(parts) == 2 {
			values = with(values, s.Simplify(s.G.Neg(s.G.Div(parts[0], parts[1]))))
		}
	}
	v := s.viewOf(g)
	for _, total := range slicex.Filter(s.AtomsIn(fact), func(n node) bool { return s.Atom(n).Kind == reduce.Total && s.isComparison(fact) }) {
		u := v.summation(s.ScopeOf(s.Atom(total)))
		for _, w := range u.weights()[:min(1, len(u.weights()))] {
			shape := u.perWeight(moment{term: u.inner.z.Normal(s.Open(total, u.index))}, w)
			bound := s.solved(s.G.Arg(fact, 0), s.G.Arg(fact, 1), total)
			for _, x := range u.entriesOf(shape) {
				for _, m := range u.moments {
					if other := u.perWeight(m, w); s.G.Op(other) == s.G.Op(shape) && s.G.DependsOn(other, x) {
						root(s.G.Sub(s.logSlope(shape, x), s.logSlope(other, x)))
					}
				}
				for _, at := range u.thresholds(x) {
					if bound != expr.None {
						root(s.G.Sub(s.logSlope(bound, free), s.logSlope(s.G.Substitute(shape, map[node]node{x: at}), free)))
					}
				}
			}
		}
	}
	return slicex.Filter(values, func(n node) bool { return !s.occurs(free, n) && !s.mentions(n, reduce.Entry) })
}

// logSlope is the derivative of the logarithm, or 0 if there is no formula.
func (s *solver) logSlope(n, x node) node {
	if slope := s.G.Diff(n, x); slope != expr.None {
		return s.G.Div(slope, n)
	}
	return s.G.Int(0)
}

// thresholds are the values of an entry at which an event in some term starts to hold.
func (u *summation) thresholds(x node) (found []node) {
	v, g := u.inner, u.inner.G
	for _, n := range g.Reachable(u.terms()[:len(u.moments)]...) {
		if !g.Op(n).IsComparison() || !g.DependsOn(n, x) {
			continue
		}
		sides := []node{g.Arg(n, 0), g.Arg(n, 1)}
		k := slices.IndexFunc(sides, func(side node) bool { return g.DependsOn(side, x) })
		signed := []node{sides[k]}
		if g.Op(sides[k]) == expr.OpAbs {
			signed = []node{g.Arg(sides[k], 0), g.Neg(g.Arg(sides[k], 0))}
		}
		for _, side := range signed {
			if at := v.solved(side, sides[1-k], x); at != expr.None && !v.occurs(u.index, at) {
				found = with(found, at)
			}
		}
	}
	return found
}
