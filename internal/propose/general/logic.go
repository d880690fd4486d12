package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func (s *solver) isQuantified(truth node) bool {
	return truth != expr.None && (s.Atom(truth).Kind == reduce.All || s.Atom(truth).Kind == reduce.Every)
}

func (s *solver) quantifier(g goal, st state) (*proof, bool) {
	if truth := s.TruthIn(g.Show); s.isQuantified(truth) {
		return s.take(g, st, by(reduce.Fix, s.freshMember(g, truth)))
	}
	return nil, false
}

func (s *solver) freshMember(g goal, quantified node) node {
	if scope := s.ScopeOf(s.Atom(quantified)); scope.Range == nil {
		return s.fresh(g, scope.Sort)
	}
	return s.freshIndex(g)
}

// witnesses names a member for each hypothesis that says there is one.
func (s *solver) witnesses(g goal, st state) (*proof, bool) {
	for _, fact := range g.Facts {
		if truth := s.TruthIn(s.G.Not(fact)); s.isQuantified(truth) && !st.has(fact) {
			return s.take(g, st.after(fact), by(reduce.Pick, truth, s.freshMember(g, truth)))
		}
	}
	return nil, false
}

// saysDefined reports whether a condition is "c or not c".
func (s *solver) saysDefined(c node) bool {
	return s.G.Op(c) == expr.OpOr && s.G.Not(s.G.Arg(c, 0)) == s.G.Arg(c, 1)
}

func (s *solver) connective(g goal, st state) (*proof, bool) {
	if s.G.Op(g.Show) == expr.OpOr && !s.saysDefined(g.Show) && !st.has(g.Show) {
		return s.take(g, st.after(g.Show), by(reduce.Cases, s.G.Arg(g.Show, 0)))
	}
	for _, fact := range g.Facts {
		if s.G.Op(fact) == expr.OpOr && !st.has(fact) && s.Knows(g, s.G.Not(s.G.Arg(fact, 0))) {
			return s.take(g, st.after(fact), by(reduce.Have, fact))
		}
	}
	return nil, false
}

// alternatives is the last resort: it splits on a hypothesis "a or b", or picks a side for "a != b".
func (s *solver) alternatives(g goal, st state) (*proof, bool) {
	if s.G.Op(g.Show) == expr.OpNot {
		sides := s.G.Args(s.G.Arg(g.Show, 0))
		if p, applied := s.take(g, st, by(reduce.Have, s.G.Less(sides[1], sides[0]))); applied {
			return p, true
		}
		return s.take(g, st, by(reduce.Have, s.G.Less(sides[0], sides[1])))
	}
	for _, fact := range g.Facts {
		if args := s.G.Args(fact); s.G.Op(fact) == expr.OpOr && !s.saysDefined(fact) && !slices.ContainsFunc(args, func(c node) bool {
			return s.Knows(g, c) || st.has(c) || s.G.Op(c) == expr.OpNot
		}) {
			return s.take(g, st.after(args[0]), by(reduce.Cases, args[0]))
		}
	}
	return nil, false
}

// pieces splits on an if, abs, min or max of the conclusion, or else of a hypothesis, from the inside out.
func (s *solver) pieces(g goal, st state) (*proof, bool) {
	facts := slicex.Filter(g.Facts, func(fact node) bool { return s.isComparison(fact) && !slices.Contains(st.spare, fact) })
	for _, c := range slices.Concat(s.unsettled(g, g.Show), s.unsettled(g, facts...)) {
		if st.has(c) || len(s.unsettled(g, c)) > 0 {
			continue
		}
		for _, side := range []node{c, s.G.Not(c)} {
			if s.isCheap(g, st, side) {
				return s.take(g, st.after(c).sparing(side), by(reduce.Have, side))
			}
		}
		return s.take(g, st.after(c), by(reduce.Cases, c))
	}
	return nil, false
}

// unsettled lists the conditions that choose among pieces, and that the facts do not decide.
func (s *solver) unsettled(g goal, roots ...node) (conds []node) {
	s.Walk(roots, func(n node) bool {
		switch cond, yes, no := s.Pieces(n); {
		case cond == expr.None:
			return true
		case s.Knows(g, cond):
			conds = append(conds, s.unsettled(g, yes)...)
		case s.Knows(g, s.G.Not(cond)):
			conds = append(conds, s.unsettled(g, no)...)
		case s.IsClosed(cond):
			conds = append(conds, cond)
			return true
		}
		return false
	})
	return conds
}

// isComparison reports whether a condition compares numbers, and is not one that a truth says.
func (s *solver) isComparison(c node) bool {
	return s.G.Op(c).IsComparison() && s.TruthIn(c) == expr.None && s.TruthIn(s.G.Not(c)) == expr.None
}

// squares compares the squares of two sides, where that leaves fewer norms.
func (s *solver) squares(g goal, st state) (*proof, bool) {
	sign := func(c node, side int) node { return s.G.LessEq(s.G.Int(0), s.G.Arg(c, side)) }
	if s.gainsBySquaring(g.Show) && !st.has(g.Show) && !s.G.IsInt(s.G.Arg(g.Show, 0), 0) {
		if p, applied := s.take(g, st.after(g.Show).sparing(sign(g.Show, 1)), by(reduce.Square, g.Show)); applied {
			return p, true
		}
	}
	z := s.Normalizer(g)
	for _, fact := range g.Facts {
		if !s.gainsBySquaring(fact) || slices.Contains(st.spare, fact) || s.isMeaning(fact) {
			continue
		}
		// A norm that the conclusion has is a parameter anyway.
		if norms := s.normsIn(z, fact); len(norms) > 0 && !slices.ContainsFunc(norms, func(n node) bool { return !slices.Contains(s.normsIn(z, g.Show), n) }) {
			continue
		}
		if lesser := sign(fact, 0); s.G.Op(s.G.Arg(fact, 0)) == expr.OpAbs || s.Atom(s.G.Arg(fact, 0)).Kind == reduce.Norm || s.isCheap(g, st, lesser) {
			if p, applied := s.take(g, st.sparing(fact, lesser), by(reduce.Square, fact)); applied {
				return p, true
			}
		}
	}
	return nil, false
}

func (s *solver) gainsBySquaring(c node) bool {
	if op := s.G.Op(c); op != expr.OpLess && op != expr.OpLessEq || s.mentions(c, reduce.Total, reduce.Value) {
		return false
	}
	return slices.ContainsFunc(s.G.Args(c), s.hasRoot)
}

// hasRoot reports whether a factor of n is a norm, or the absolute value of more than parameters.
func (s *solver) hasRoot(n node) bool {
	switch s.G.Op(n) {
	case expr.OpMul, expr.OpDiv:
		return slices.ContainsFunc(s.G.Args(n), s.hasRoot)
	case expr.OpAbs:
		return s.mentions(n, reduce.Gradient, reduce.Prox, reduce.Norm)
	}
	return s.Atom(n).Kind == reduce.Norm
}
