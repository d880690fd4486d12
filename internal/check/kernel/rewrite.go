package kernel

import (
	"errors"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func init() {
	define("identity", rule{apply: identity})
	define("rewrite", rule{terms: "nnn", apply: rewrite})
	define("apply", rule{apply: applyFunction})
}

// requireZero checks that n is regular on the region, and that its normal form is 0.
// Regularity comes first, since the normal form cancels what may be undefined.
func (r *Region) requireZero(n expr.Node, parts ...expr.Node) error {
	for _, part := range append(parts, n) {
		if !r.Has(enclose.Regular, part) {
			return errors.New("a sub-expression may not be a finite real")
		}
	}
	if !r.Ring().IsZero(n) {
		return errors.New("the normal form is not 0")
	}
	return nil
}

// identity closes a == b or a <= b when the two sides have one normal form.
func identity(k *Kernel, goal Goal, _ Step) ([]Goal, error) {
	gap, op, ok := k.Gap(goal)
	if !ok || op == expr.OpLess {
		return nil, errors.New("equal sides would not show the goal")
	}
	return nil, goal.requireZero(gap)
}

// rewrite compares a with b in place of the goal's sides, where b - a is their gap times a
// positive multiplier.
func rewrite(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g, a, b, multiplier := k.G, s.Terms[0], s.Terms[1], s.Terms[2]
	gap, op, ok := k.Gap(goal)
	if !ok {
		return nil, errors.New("the goal is not a comparison")
	}
	if goal.StrictSign(multiplier) <= 0 {
		return nil, errors.New("the multiplier may not be positive")
	}
	err := goal.requireZero(g.Sub(g.Mul(gap, multiplier), g.Sub(b, a)), gap, a, b, multiplier)
	return []Goal{goal.Shows(g.Compare(op, a, b))}, err
}

// applyFunction applies an increasing function to both sides.
func applyFunction(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g := k.G
	_, op, ok := k.Gap(goal)
	if !ok {
		return nil, errors.New("the goal is not a comparison")
	}
	a, b := g.Arg(goal.Show, 0), g.Arg(goal.Show, 1)
	switch s.Data {
	case "log":
		return []Goal{goal.Shows(g.Compare(op, g.Log(a), g.Log(b)))}, nil
	case "exp":
		return []Goal{goal.Shows(g.Compare(op, g.Exp(a), g.Exp(b)))}, nil
	case "sqrt":
		return []Goal{goal.Shows(g.Compare(op, g.Sqrt(a), g.Sqrt(b)))}, nil
	case "square":
		if op != expr.OpEqual {
			return []Goal{goal.Shows(k.Positive(b, false)), goal.Shows(g.Compare(op, g.Square(a), g.Square(b)))}, nil
		}
	}
	return nil, errors.New("the function is not known to be increasing")
}
