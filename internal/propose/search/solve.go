package search

import (
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Nothing here needs to be exact or complete: a solution only proposes points.

// mostEquations bounds the work, as each solution is put into all the other conditions.
const mostEquations = 512

// mostCheckedEquations is enough for the sums of a matrix of side 32. To check each link of a recurrence would cost the square of its length.
const mostCheckedEquations = 64

// solveEqualities removes each equality hypothesis that can be solved for a
// coordinate, and reports whether there was a choice in doing so.
func (c *coordinateMap) solveEqualities(rng *rand.Rand) (solved bool) {
	// So many equations are likely a recurrence, whose formulas stay simple only if it is solved forward.
	const leastRecurrence = 4
	g, isHypothesis := c.g, map[expr.Node]bool{}
	for _, cond := range c.conditions {
		isHypothesis[cond.node] = isHypothesis[cond.node] || cond.kind == hypothesis
	}
	var equations []int
	for i, cond := range c.conditions {
		op, args := g.Op(cond.node), g.Args(cond.node)
		if cond.kind == hypothesis && (op == expr.OpEqual || op == expr.OpLessEq && isHypothesis[g.LessEq(args[1], args[0])]) {
			equations = append(equations, len(c.conditions)-i) // from the end, as guards are added in front
		}
	}
	for _, fromEnd := range equations[:min(len(equations), mostEquations)] {
		node := c.conditions[len(c.conditions)-fromEnd].node
		if !g.Op(node).IsComparison() {
			continue
		}
		// The last of a matrix's row and column sums follows from the others. To solve it would divide by 0.
		if solved && len(equations) <= mostCheckedEquations && !c.hasObjects && c.withoutIdentities([]expr.Node{g.Sub(g.Arg(node, 0), g.Arg(node, 1))}, rng) == nil {
			c.conditions[len(c.conditions)-fromEnd].node = g.Bool(true)
			continue
		}
		unknowns := c.shuffledUnknowns(g.Arg(node, 0), g.Arg(node, 1), rng)
		if len(equations) >= leastRecurrence && !c.hasObjects {
			slices.SortFunc(unknowns, c.places(1))
			slices.Reverse(unknowns)
		}
		solved = c.solveFor(unknowns, g.Arg(node, 0), g.Arg(node, 1), rng) || solved
	}
	return solved
}

// solvedEitherWay solves the equations from the first, or from the last if that leaves fewer. A norm can be
// solved for after a linear equation, but its root makes the linear one unsolvable. It may change c.
func (c *coordinateMap) solvedEitherWay(stream func() *rand.Rand) *coordinateMap {
	places, reversed := c.equations(), c.variant()
	for k, i := range places {
		reversed.conditions[i] = c.conditions[places[len(places)-1-k]]
	}
	if c.solveEqualities(stream()); len(places) > 1 && len(c.equations()) > 0 {
		if reversed.solveEqualities(stream()); len(reversed.equations()) < len(c.equations()) {
			return reversed
		}
	}
	return c
}

// equations gives the places of the equality hypotheses among the conditions.
func (c *coordinateMap) equations() (places []int) {
	for i, cond := range c.conditions {
		if cond.kind == hypothesis && c.g.Op(cond.node) == expr.OpEqual {
			places = append(places, i)
		}
	}
	return places
}

// restrict confines the coordinate map to where left equals right, by solving for a random coordinate.
func (c *coordinateMap) restrict(left, right expr.Node, rng *rand.Rand) bool {
	return c.solveFor(c.shuffledUnknowns(left, right, rng), left, right, rng)
}

func (c *coordinateMap) shuffledUnknowns(left, right expr.Node, rng *rand.Rand) []int {
	unknowns := c.unknownsOf(left, right)
	rng.Shuffle(len(unknowns), func(i, j int) { unknowns[i], unknowns[j] = unknowns[j], unknowns[i] })
	if c.hasObjects { // a point or an atom is bound after the function, and enters an equation more simply than its parameters
		slices.SortFunc(unknowns, func(i, j int) int { return j - i })
	}
	return unknowns
}

// solveFor solves for the first of the least rigid candidates that it can.
func (c *coordinateMap) solveFor(candidates []int, left, right expr.Node, rng *rand.Rand) bool {
	// If so many coordinates cannot be solved for, the rest are likely no different.
	const mostTried = 8
	g := c.g
	slices.SortStableFunc(candidates, func(i, j int) int { return c.axes[i].rigidity() - c.axes[j].rigidity() })
	for _, i := range candidates[:min(len(candidates), mostTried)] {
		s := solver{g: g, coords: c, unknown: g.Var(i), rng: rng}
		value := s.isolate(g.Sub(left, right), g.Int(0))
		if value == expr.None {
			continue
		}
		// Rounding would blur the equation, so its own comparisons are settled here.
		for k, cond := range c.conditions {
			if cond.kind == hypothesis && slices.Contains([]expr.Node{g.Equal(left, right), g.LessEq(left, right), g.LessEq(right, left)}, cond.node) {
				c.conditions[k].node = g.Bool(true)
			}
		}
		guards := []condition{{guard, g.Less(g.Abs(value), g.Inf())}}
		for _, inside := range c.axes[i].membership(g, value) {
			guards = append(guards, condition{guard, inside})
		}
		c.substitute(s.unknown, value)
		c.conditions = append(guards, c.conditions...)
		c.axes[i] = axis{loEnd: g.Int(0), hiEnd: g.Int(0), integer: true}
		return true
	}
	return false
}

// rigidity ranks how likely a solution for the axis is to fall outside it.
func (a axis) rigidity() int {
	switch {
	case a.integer:
		return 2
	case a.loEnd != expr.None && a.hiEnd != expr.None:
		return 1
	}
	return 0
}

func (a axis) membership(g *expr.Graph, x expr.Node) (conds []expr.Node) {
	order := map[bool]expr.Op{true: expr.OpLess, false: expr.OpLessEq}
	if a.loEnd != expr.None {
		conds = append(conds, g.Compare(order[a.loOpen], a.loEnd, x))
	}
	if a.hiEnd != expr.None {
		conds = append(conds, g.Compare(order[a.hiOpen], x, a.hiEnd))
	}
	if a.integer {
		conds = append(conds, g.IsInteger(x))
	}
	return conds
}
