package general

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// hypothesis names a fact about all points.
func (s *solver) hypothesis(truth node) func(*printer) string {
	return func(*printer) string {
		if s.Texts[s.Holds(truth)] == "" && len(s.find([]node{truth}, reduce.Project)) > 0 {
			return "the projection's obtuse angle"
		}
		return "the hypothesis"
	}
}

// instances adds the comparisons that a candidate gives at the points of the pool, where its guards can be proved.
func (s *solver) instances(g goal, st state, c candidate, at []node, r reach, found []candidate) []candidate {
	then := func(fact node, moves ...move) candidate {
		return candidate{fact: fact, moves: slices.Concat(c.moves, moves), why: c.why}
	}
	truth, args := s.TruthIn(c.fact), s.G.Args(c.fact)
	switch op := s.G.Op(c.fact); {
	case len(found) > mostInstances:
	case s.isQuantified(truth):
		scope := s.ScopeOf(s.Atom(truth))
		for _, x := range s.pool(g, scope.Sort, r) {
			if scope.Range == nil || s.Knows(g, s.InRange(scope.Range[0], scope.Range[1], x)) {
				found = s.instances(g, st, then(s.Open(truth, x), by(reduce.Instance, truth, x)), append(slices.Clip(at), x), r, found)
			}
		}
	case op == expr.OpAnd:
		found = s.instances(g, st, then(args[1]), at, r, s.instances(g, st, then(args[0]), at, r, found))
	case op == expr.OpOr && !s.saysDefined(c.fact):
		if guard := s.G.Not(args[0]); s.isCheap(g, st, guard) {
			found = s.instances(g, st, then(args[1], by(reduce.Have, guard), by(reduce.Have, c.fact)), at, r, found)
		}
	case !s.isComparison(c.fact):
	case op != expr.OpEqual && s.gainsBySquaring(c.fact):
		found = s.instances(g, st, then(s.G.Compare(op, s.SquareOf(args[0]), s.SquareOf(args[1])), by(reduce.Square, c.fact)), at, r, found)
	case op != expr.OpEqual && s.G.Op(args[0]) == expr.OpAbs:
		for _, side := range []node{s.G.Arg(args[0], 0), s.G.Neg(s.G.Arg(args[0], 0))} {
			half := s.G.Compare(op, side, args[1])
			found = s.instances(g, st, then(half, by(reduce.Have, half)), at, r, found)
		}
	default:
		why := c.why
		c.why = func(p *printer) string { return why(p) + " at " + strings.Join(slicex.Map(at, p.text), " and ") }
		found = append(found, c)
	}
	return found
}

// isCheap reports whether a condition is known, or follows from the facts about numbers.
func (s *solver) isCheap(g goal, st state, c node) bool {
	return !slices.ContainsFunc(s.G.Conjuncts(c), func(part node) bool {
		if s.Knows(g, part) {
			return false
		}
		p, _ := s.numbersAlone(g.Showing(part), st)
		return p == nil
	})
}
