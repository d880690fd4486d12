package kernel

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func init() {
	define("separate", rule{terms: "n*", apply: separate})
}

// maxAddends is the most terms into which a side is taken apart.
// It shapes subgoals, so saved certificates depend on it.
const maxAddends = 512

// Addends lists, from left to right, terms whose sum is n wherever that sum is defined. A factor may be
// multiplied in even if it is 0 or infinite: the terms that it meets are then all finite, or all of one sign.
func (k *Kernel) Addends(n expr.Node) []expr.Node {
	g, room := k.G, maxAddends
	var walk func(n expr.Node) []expr.Node
	each := func(terms []expr.Node, f func(expr.Node) expr.Node) []expr.Node {
		k.Spend(int64(len(terms)))
		for i := range terms {
			terms[i] = f(terms[i])
		}
		return terms
	}
	walk = func(n expr.Node) []expr.Node {
		k.Spend(5)
		k.Poll()
		switch op, args := g.Op(n), g.Args(n); {
		case room <= 0:
		case op == expr.OpAdd:
			room--
			return slices.Concat(walk(args[0]), walk(args[1]))
		case op == expr.OpSub:
			room--
			return slices.Concat(walk(args[0]), each(walk(args[1]), g.Neg))
		case op == expr.OpNeg:
			return each(walk(args[0]), g.Neg)
		case op == expr.OpDiv:
			return each(walk(args[0]), func(term expr.Node) expr.Node { return g.Div(term, args[1]) })
		case op == expr.OpMul:
			sides := [2][]expr.Node{walk(args[0]), walk(args[1])}
			for i, factor := range args {
				if len(sides[i]) == 1 && len(sides[1-i]) > 1 {
					return each(sides[1-i], func(term expr.Node) expr.Node { return g.Mul(factor, term) })
				}
			}
		}
		return []expr.Node{n}
	}
	return walk(n)
}

// separate adds up inequalities between parts of the two sides. The Data gives each addend, of the lesser
// side and then of the greater, the number of its part. Part i, from 1, must hold with term i to spare,
// and part 0 may use up what they spare. An addend may be +inf, but not -inf, so that every sum is defined.
func separate(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g := k.G
	_, strict, err := k.inequality(goal)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.Terms, func(spare expr.Node) bool { return !goal.Has(enclose.Regular, spare) }) {
		return nil, errors.New("what a part spares may not be a finite real")
	}
	lesser := k.Addends(g.Arg(goal.Show, 0))
	addends, numbers := slices.Concat(lesser, k.Addends(g.Arg(goal.Show, 1))), strings.Fields(s.Data)
	if len(numbers) != len(addends) {
		return nil, errors.New("the step does not name a part for each addend")
	}
	var subgoals []Goal
	parts := make([]struct{ lesser, greater []expr.Node }, len(s.Terms)+1)
	for i, addend := range addends {
		number, err := strconv.Atoi(numbers[i])
		if err != nil || number < 0 || number >= len(parts) {
			return nil, errors.New("there is no such part")
		}
		if !goal.Has(enclose.Regular, addend) {
			if strict && i < len(lesser) {
				return nil, errors.New("the lesser side of a strict inequality may be infinite")
			}
			subgoals = append(subgoals, goal.Shows(g.Less(g.NegInf(), addend)))
		}
		if part := &parts[number]; i < len(lesser) {
			part.lesser = append(part.lesser, addend)
		} else {
			part.greater = append(part.greater, addend)
		}
	}
	for i, part := range parts[1:] {
		subgoals = append(subgoals, goal.Shows(g.LessEq(g.Add(g.Total(part.lesser...), s.Terms[i]), g.Total(part.greater...))))
	}
	rest := parts[0]
	return append(subgoals, goal.Shows(k.Below(g.Total(rest.lesser...), g.Add(g.Total(rest.greater...), g.Total(s.Terms...)), strict))), nil
}
