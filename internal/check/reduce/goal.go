package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Goal says: for all values of the symbols at which every fact is defined and holds, so does Show.
// Its terms are closed, and its slices are never changed.
type Goal struct {
	Facts []Node
	// Replacements are equations that follow from the facts.
	Replacements []Replacement
	Show         Node
}

// Replacement says that two finite terms are equal, and that the normal form should have the new one.
type Replacement struct{ Old, New Node }

// Showing is the goal with another conclusion.
func (goal Goal) Showing(c Node) Goal {
	goal.Show = c
	return goal
}

// pushNot moves a negation inside an and or an or.
func (t *Terms) pushNot(c Node) Node {
	if g := t.G; g.Op(c) == expr.OpNot {
		switch inner := g.Arg(c, 0); g.Op(inner) {
		case expr.OpAnd:
			return g.Or(g.Not(g.Arg(inner, 0)), g.Not(g.Arg(inner, 1)))
		case expr.OpOr:
			return g.And(g.Not(g.Arg(inner, 0)), g.Not(g.Arg(inner, 1)))
		}
	}
	return c
}

// Knows reports whether a condition follows from the facts by its form.
func (t *Terms) Knows(goal Goal, c Node) bool {
	t.spend()
	g := t.G
	c = t.pushNot(c)
	has := func(c Node) bool { return g.Op(c) == expr.OpTrue || t.among(goal.Facts, c) }
	switch op, args := g.Op(c), g.Args(c); {
	case has(c):
		return true
	case op == expr.OpAnd:
		return t.Knows(goal, args[0]) && t.Knows(goal, args[1])
	case op == expr.OpOr:
		return t.Knows(goal, args[0]) || t.Knows(goal, args[1]) && (g.IsReal(args[0]) || t.Knows(goal, g.Not(args[0])))
	case op == expr.OpLessEq:
		return has(g.Less(args[0], args[1]))
	case op == expr.OpNot:
		sides := g.Args(args[0])
		return has(g.Less(sides[0], sides[1])) || has(g.Less(sides[1], sides[0]))
	case op == expr.OpEqual:
		return args[0] == g.Floor(args[1]) && g.IsReal(args[1]) && t.isWhole(goal, args[1])
	}
	return false
}

func (t *Terms) isWhole(goal Goal, n Node) bool {
	switch g := t.G; g.Op(n) {
	case expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpNeg:
		return !slices.ContainsFunc(g.Args(n), func(arg Node) bool { return !t.Knows(goal, g.IsInteger(arg)) })
	}
	return false
}

// assume adds facts. It takes an and apart, and drops the side of an or that is known to fail.
func (t *Terms) assume(goal Goal, conds ...Node) Goal {
	g := t.G
	for _, c := range conds {
		c = t.pushNot(c)
		switch op, args := g.Op(c), g.Args(c); {
		case op == expr.OpAnd:
			goal = t.assume(goal, args...)
		case op == expr.OpOr && t.Knows(goal, g.Not(args[0])):
			goal = t.assume(goal, args[1])
		case op == expr.OpOr && t.Knows(goal, g.Not(args[1])):
			goal = t.assume(goal, args[0])
		case t.Knows(goal, g.Not(c)):
			goal.Facts = append(slices.Clip(goal.Facts), g.Bool(false))
		case op != expr.OpTrue && !t.among(goal.Facts, c):
			goal.Facts = append(slices.Clip(goal.Facts), c)
		}
	}
	return goal
}

// open takes conclusions apart, and leaves out those that are known.
func (t *Terms) open(goals ...Goal) (left []Goal) {
	g := t.G
	for _, goal := range goals {
		goal.Show = t.pushNot(goal.Show)
		switch op, args := g.Op(goal.Show), g.Args(goal.Show); {
		case slices.Contains(goal.Facts, g.Bool(false)), t.Knows(goal, goal.Show):
		case op == expr.OpAnd:
			left = append(left, t.open(goal.Showing(args[0]), t.assume(goal, args[0]).Showing(args[1]))...)
		case op == expr.OpOr && t.Knows(goal, g.Not(args[0])):
			left = append(left, t.open(goal.Showing(args[1]))...)
		default:
			left = append(left, goal)
		}
	}
	return left
}
