package kernel

import (
	"errors"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func init() {
	define("parts", rule{anyGoal: true, apply: parts})
	define("cases", rule{terms: "c", anyGoal: true, apply: cases})
	define("alternatives", rule{terms: "c", anyGoal: true, apply: alternatives})
	define("have", rule{terms: "c*", anyGoal: true, apply: have})
	define("drop", rule{terms: "c*", anyGoal: true, apply: drop})
	define("through", rule{terms: "n", apply: through})
	define("settle", rule{terms: "nn", anyGoal: true, apply: settle})
}

// parts takes apart "a and b", "a or b" and "a == b".
func parts(k *Kernel, goal Goal, _ Step) ([]Goal, error) {
	op, args := k.G.Op(goal.Show), k.G.Args(goal.Show)
	switch {
	case op == expr.OpAnd && goal.OnlyDefined:
		return []Goal{goal.Defines(args[0]), goal.Assume(args[0]).Defines(args[1])}, nil
	case op == expr.OpAnd:
		return []Goal{goal.Shows(args[0]), goal.Shows(args[1])}, nil
	case op == expr.OpOr:
		second := goal.Assume(k.Negate(args[0])).Shows(args[1])
		second.OnlyDefined = goal.OnlyDefined
		return []Goal{goal.Defines(args[0]), second}, nil
	case op == expr.OpEqual:
		return []Goal{goal.Shows(k.G.LessEq(args[0], args[1])), goal.Shows(k.G.LessEq(args[1], args[0]))}, nil
	}
	return nil, errors.New("the goal has no parts")
}

// cases splits on a condition, which must be defined.
func cases(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	c := s.Terms[0]
	return []Goal{goal.Defines(c), goal.On(goal.Assume(c)), goal.On(goal.Assume(k.Negate(c)))}, nil
}

// alternatives splits on a hypothesis "a or b".
func alternatives(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	h := s.Terms[0]
	if k.G.Op(h) != expr.OpOr || !slices.Contains(goal.Conds(), h) {
		return nil, errors.New("there is no such hypothesis with alternatives")
	}
	rest := goal.Keeping(func(other Hyp) bool { return other.Cond != h })
	return []Goal{goal.On(rest.Assume(k.G.Arg(h, 0))), goal.On(rest.Assume(k.G.Arg(h, 1)))}, nil
}

// have proves conditions, and then assumes them.
func have(_ *Kernel, goal Goal, s Step) ([]Goal, error) {
	var subgoals []Goal
	for _, c := range s.Terms {
		subgoals = append(subgoals, goal.Shows(c))
	}
	return append(subgoals, goal.On(goal.assume(true, s.Terms...))), nil
}

// drop forgets hypotheses.
func drop(_ *Kernel, goal Goal, s Step) ([]Goal, error) {
	return []Goal{goal.On(goal.Keeping(func(h Hyp) bool { return !slices.Contains(s.Terms, h.Cond) }))}, nil
}

// through puts a number between the two sides. Of a strict goal, the first link is strict.
func through(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	_, strict, err := k.inequality(goal)
	if err != nil {
		return nil, err
	}
	sides, middle := k.G.Args(goal.Show), s.Terms[0]
	return []Goal{goal.Shows(k.Below(sides[0], middle, strict)), goal.Shows(k.G.LessEq(middle, sides[1]))}, nil
}

// settle replaces a piecewise function by one of its pieces, whose condition must hold.
func settle(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	n, piece := s.Terms[0], s.Terms[1]
	cond := k.PieceCondition(n, piece)
	if cond == expr.None {
		return nil, errors.New("that is not a piece of the function")
	}
	to := func(c expr.Node) expr.Node { return k.Replace(c, n, piece) }
	settled := goal
	if settled.Show = k.pushNot(to(goal.Show)); slices.ContainsFunc(goal.Hyps, func(h Hyp) bool { return to(h.Cond) != h.Cond }) {
		settled.Region = goal.rebuilt(to)
	}
	return []Goal{goal.Shows(cond), settled}, nil
}

// PieceCondition is a condition under which n has the value of piece, or expr.None.
func (k *Kernel) PieceCondition(n, piece expr.Node) expr.Node {
	g, op, args, zero := k.G, k.G.Op(n), k.G.Args(n), k.G.Int(0)
	_, whole := g.IntValue(piece)
	switch {
	case op == expr.OpAbs && piece == args[0]:
		return g.LessEq(zero, args[0])
	case op == expr.OpAbs && piece == g.Neg(args[0]):
		return g.LessEq(args[0], zero)
	case op == expr.OpMin && piece == args[0], op == expr.OpMax && piece == args[1]:
		return g.LessEq(args[0], args[1])
	case op == expr.OpMin && piece == args[1], op == expr.OpMax && piece == args[0]:
		return g.LessEq(args[1], args[0])
	case op == expr.OpIf && piece == args[1]:
		return args[0]
	case op == expr.OpIf && piece == args[2]:
		return k.Negate(args[0])
	case op == expr.OpSign && g.IsInt(piece, 1):
		return g.Less(zero, args[0])
	case op == expr.OpSign && g.IsInt(piece, -1):
		return g.Less(args[0], zero)
	case (op == expr.OpSign || op == expr.OpXLogY) && piece == zero:
		return g.Equal(args[0], zero)
	case op == expr.OpPow && args[0] == zero && piece == zero:
		return g.Less(zero, args[1])
	case op == expr.OpPow && args[0] == zero && g.IsInt(piece, 1):
		return g.Equal(args[1], zero)
	case op == expr.OpFloor && whole:
		return g.And(g.LessEq(piece, args[0]), g.Less(args[0], g.Add(piece, g.Int(1))))
	}
	return expr.None
}
