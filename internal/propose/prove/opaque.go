package prove

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func init() { closers = append(closers, (*searcher).unrounded) }

// innermost is the first subterm of n with the operation, outside folds, or expr.None.
func (s *searcher) innermost(n node, op expr.Op) node {
	for _, m := range s.subterms(n) {
		if s.g.Op(m) == op {
			return m
		}
	}
	return expr.None
}

// integration puts in the closed form of an integral, apart from a face on which it has none.
// It is nil if there is no such integral.
func (s *searcher) integration(g goal) tactic {
	if !s.g.HasFold(g.Show) {
		return nil
	}
	integral := s.innermost(g.Show, expr.OpIntegral)
	if integral == expr.None {
		return nil
	}
	subgoals, err := s.k.Apply(g, step("integrate", integral))
	if err != nil {
		return nil
	}
	return func(g goal) *derivation {
		for _, cond := range s.g.Conjuncts(subgoals[0].Show) {
			if v, end := s.failingFace(g, cond); v != expr.None {
				return s.by(g, stepWith("peel", end, v))
			}
		}
		return s.by(g, step("integrate", integral))
	}
}

// unrounded lets a floor with too many values to list lose any fraction. The first few values may need to be listed.
func (s *searcher) unrounded(g goal) *derivation {
	floor := s.innermost(g.Show, expr.OpFloor)
	if floor == expr.None || s.g.Op(g.Show) == expr.OpEqual || s.piecesOf(g.Region, floor) != nil {
		return nil
	}
	u := s.g.Arg(floor, 0)
	losing := s.rule(step("fraction", floor, s.denominator(g, u)))
	plans, values := []tactic{losing}, g.Tape().Value(floor)
	for _, count := range []int64{1, 4, 15} {
		listing := func(cut int64, tactics ...tactic) {
			plans = append(plans, s.rule(step("cases", s.simplified(g.Region, s.g.Less(u, s.g.Int(cut)))), tactics...))
		}
		if math.Abs(values.Lo()) < 1e15 {
			listing(int64(values.Lo())+count, s.listedFloor(floor), losing)
		} else if math.Abs(values.Hi()) < 1e15 {
			listing(int64(values.Hi())+1-count, losing, s.listedFloor(floor))
		}
	}
	return s.limited(s.k.Left()/2, g, first(plans...))
}

// listedFloor goes on only if the floor now has few values, since the search would otherwise cut it again.
func (s *searcher) listedFloor(floor node) tactic {
	return func(g goal) *derivation { return when(s.piecesOf(g.Region, floor) != nil, s.prove)(g) }
}

// denominator is a small m for which m*u is whole, or else 0.
func (s *searcher) denominator(g goal, u node) node {
	const most = 12
	for m := int64(1); m <= most; m++ {
		if g.IsWhole(s.g.Mul(s.g.Int(m), u)) {
			return s.g.Int(m)
		}
	}
	return s.g.Int(0)
}
