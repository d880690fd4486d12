package prove

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// floors removes a floor that has too many values to list.
type floors struct {
	*engine
}

// listedFloors are how many first values of a floor may be taken one by one: up to the most that piecesOf lists.
var listedFloors = []int64{1, 4, 15}

// unrounded writes a floor with too many values to list as its argument minus any fraction.
func (s *floors) unrounded(g goal) *derivation {
	floor := s.innermost(g.Show, expr.OpFloor)
	if floor == expr.None || s.g.Op(g.Show) == expr.OpEqual || s.piecesOf(g.Region, floor) != nil {
		return nil
	}
	u := s.g.Arg(floor, 0)
	losing := s.rule(step("fraction", floor, s.denominator(g, u)))
	plans, values := []tactic{losing}, g.Tape().Value(floor)
	for _, count := range listedFloors {
		listing := func(cut int64, tactics ...tactic) {
			plans = append(plans, s.rule(step("cases", s.solver.simplified(g.Region, s.g.Less(u, s.g.Int(cut)))), tactics...))
		}
		if math.Abs(values.Lo()) < largestWhole {
			listing(int64(values.Lo())+count, s.listedFloor(floor), losing)
		} else if math.Abs(values.Hi()) < largestWhole {
			listing(int64(values.Hi())+1-count, losing, s.listedFloor(floor))
		}
	}
	return s.limited(s.halfOfTheWork(), g, first(plans...))
}

// listedFloor goes on only if the floor now has few values, since the search would otherwise cut it again.
func (s *floors) listedFloor(floor node) tactic {
	return func(g goal) *derivation { return when(s.piecesOf(g.Region, floor) != nil, s.prove)(g) }
}

// denominator is a small m for which m*u is whole, or else 0.
func (s *floors) denominator(g goal, u node) node {
	// This covers the fractions that claims are usually written with.
	const most = 12
	for m := int64(1); m <= most; m++ {
		if g.IsWhole(s.g.Mul(s.g.Int(m), u)) {
			return s.g.Int(m)
		}
	}
	return s.g.Int(0)
}
