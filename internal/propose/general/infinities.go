package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// infinities settles or splits on each condition under which a total is finite.
func (s *solver) infinities(g goal, st state) (*proof, bool) {
	var guards []node
	for _, c := range s.undecided(g, slices.Concat([]node{g.Show}, slicex.Filter(g.Facts, s.isComparison))...) {
		if s.isQuantified(s.TruthIn(c)) && !st.has(c) {
			guards = append(guards, c)
		}
	}
	if len(guards) == 0 || s.saysDefined(g.Show) && len(s.undecided(g, g.Show)) == 0 && s.viewOf(g).scalar(nil, 0) != nil {
		return nil, false
	}
	for _, guard := range guards {
		if tried := s.G.And(guard, g.Facts[len(g.Facts)-1]); !st.has(tried) && st.aside < mostAside-1 {
			st = st.after(tried)
			if p, applied := s.step(g, st.after(guards...), by(reduce.Have, guard), func(next goal) *proof { return s.prove(next, st) }); applied {
				return p, true
			}
		}
	}
	// An infinite greater side settles the goal, and its being finite may make the lesser side so.
	if s.isComparison(g.Show) {
		greater := s.undecided(g, s.G.Arg(g.Show, 1))
		guards = with(slicex.Filter(guards, func(c node) bool { return !slices.Contains(s.undecided(g, g.Show), c) || slices.Contains(greater, c) }), guards...)
	}
	return s.take(g, st.after(guards[0]), by(reduce.Cases, guards[0]))
}

// undecided lists the conditions of the pieces that have totals and lie outside them, from the outside in.
func (s *solver) undecided(g goal, roots ...node) (conds []node) {
	s.Walk(roots, func(n node) bool {
		switch cond, yes, no := s.Pieces(n); {
		case cond == expr.None:
			return s.G.Op(n) != expr.OpVar
		case s.Knows(g, cond):
			conds = with(conds, s.undecided(g, yes)...)
		case s.Knows(g, s.G.Not(cond)):
			conds = with(conds, s.undecided(g, no)...)
		case s.mentions(n, reduce.Total, reduce.Every, reduce.Norm):
			conds = with(with(with(conds, s.undecided(g, cond)...), cond), s.undecided(g, yes, no)...)
		}
		return false
	})
	return conds
}

func (s *solver) outerPieces(g goal, st state) (*proof, bool) {
	conds := s.undecided(g, g.Show)
	if len(conds) == 0 {
		conds = s.undecided(g, slicex.Filter(g.Facts, func(c node) bool { return s.isComparison(c) && s.mentions(c, reduce.Every) })...)
	}
	for _, c := range conds {
		if st.has(c) || !s.G.Op(c).IsComparison() {
			continue
		}
		for _, side := range []node{c, s.G.Not(c)} {
			if s.isCheap(g, st, side) {
				return s.take(g, st.after(c), by(reduce.Have, side))
			}
		}
		return s.take(g, st.after(c), by(reduce.Cases, c))
	}
	return nil, false
}
