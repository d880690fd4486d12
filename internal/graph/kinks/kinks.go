// Package kinks differentiates formulas that have branches.
//
// The formal derivative follows the branch that is taken at the point. That is wrong where a branch
// is about to change: it gives 2 for max(x, 0) - max(-x, 0) at 0. At such a tie, the derivative is
// taken from each side, and exists if both sides meet the function's value with one slope.
package kinks

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

const unknownBranch = "diff cannot tell which branch holds beside this point"

// Finder finds the derivatives of formulas by one leaf.
type Finder struct {
	g     *expr.Graph
	spend func(steps int)
	leaf  expr.Node
	// integrated are the variables of the integrals that have been opened.
	integrated []expr.Node
	// charts write the variable of each integral as an analytic function of any real, which covers its range.
	charts map[expr.Node]expr.Node
	uses   map[[2]expr.Node]bool
	ties   map[expr.Node]expr.Node
	sides  map[[2]expr.Node]expr.Node
	// swept says that a kink moves through an integral, and Jumps that a jump may.
	swept, Jumps bool
	// stretches says that the only ties to find are those of kinks on a stretch of an integral.
	stretches bool
}

// By returns a Finder for a variable or a placeholder. It reports its work to spend.
func By(g *expr.Graph, leaf expr.Node, spend func(steps int)) *Finder {
	return &Finder{
		g: g, spend: spend, leaf: leaf, charts: map[expr.Node]expr.Node{},
		uses: map[[2]expr.Node]bool{}, ties: map[expr.Node]expr.Node{}, sides: map[[2]expr.Node]expr.Node{},
	}
}

// Slope is the derivative of y where y is finite, or None if there is no formula. It is void if it sets Jumps.
// If it is needed only almost everywhere, ties do not count.
func (k *Finder) Slope(y expr.Node, almostEverywhere bool) expr.Node {
	g, formal := k.g, k.formal(y)
	if formal == expr.None {
		return formal
	}
	tie := k.tie(y)
	if almostEverywhere {
		tie = g.Bool(false)
	}
	if k.Jumps || g.Op(tie) == expr.OpFalse && !k.swept {
		return formal
	}
	left, right := k.beside(y, g.Int(-1)), k.beside(y, g.Int(1))
	before, after := k.formal(left), k.formal(right)
	if k.swept {
		// The sides of kinks that cancel agree, where the formal derivative may not.
		formal = g.Half(g.Add(before, after))
	}
	smooth := g.And(g.Equal(left, y), g.Equal(right, y), g.Equal(before, after))
	return g.If(tie, g.Require(smooth, after, "there is no derivative at a kink or a jump"), formal)
}

func (k *Finder) formal(n expr.Node) expr.Node {
	k.spend(len(k.g.Reachable(n)))
	return k.g.Diff(n, k.leaf)
}

// Holds reports whether a leaf occurs in n.
func (k *Finder) Holds(n, leaf expr.Node) bool {
	key := [2]expr.Node{n, leaf}
	if _, ok := k.uses[key]; !ok {
		k.uses[key] = n == leaf || slices.ContainsFunc(k.g.Args(n), func(a expr.Node) bool { return k.Holds(a, leaf) })
	}
	return k.uses[key]
}

func (k *Finder) isIntegrated(n expr.Node) bool {
	return slices.ContainsFunc(k.integrated, func(x expr.Node) bool { return k.Holds(n, x) })
}

// isGuard reports whether an if only marks the edge of a domain, where one side is enough.
func (k *Finder) isGuard(n expr.Node) bool { return k.g.Op(k.g.Arg(n, 2)) == expr.OpUndefined }

// switchesAt gives the two numbers at whose meeting n changes its formula.
func (k *Finder) switchesAt(n expr.Node) (x, y expr.Node, ok bool) {
	switch op, args := k.g.Op(n), k.g.Args(n); {
	case op == expr.OpAbs, op == expr.OpSign:
		return args[0], k.g.Int(0), true
	case op == expr.OpFloor:
		return args[0], n, true
	case op == expr.OpMin, op == expr.OpMax, op.IsComparison():
		return args[0], args[1], true
	}
	return expr.None, expr.None, false
}

// tie is the condition that evaluating n meets a point where a formula changes.
func (k *Finder) tie(n expr.Node) expr.Node {
	if !k.Holds(n, k.leaf) {
		return k.g.Bool(false)
	}
	if _, ok := k.ties[n]; !ok {
		k.ties[n] = k.findTie(n)
	}
	return k.ties[n]
}

func (k *Finder) findTie(n expr.Node) expr.Node {
	g, op, args := k.g, k.g.Op(n), k.g.Args(n)
	where := func(cond, operand expr.Node) expr.Node {
		tie := k.tie(operand)
		if g.Op(tie) == expr.OpFalse || k.isIntegrated(cond) {
			return tie
		}
		return g.And(cond, tie)
	}
	switch {
	case op == expr.OpIf && k.isGuard(n):
		return k.tie(args[1])
	case op == expr.OpIf:
		return g.Or(k.tie(args[0]), where(args[0], args[1]), where(g.Not(args[0]), args[2]))
	case op == expr.OpAnd:
		return g.Or(k.tie(args[0]), where(args[0], args[1]))
	case op == expr.OpOr:
		return g.Or(k.tie(args[0]), where(g.Not(args[0]), args[1]))
	case op == expr.OpXLogY:
		return g.Or(k.tie(args[0]), where(g.Not(g.Equal(args[0], g.Int(0))), args[1]))
	case op.IsFold():
		return k.foldTie(n)
	}
	ties := mapped(args, k.tie)
	if x, y, ok := k.switchesAt(n); ok {
		switch kink := op == expr.OpAbs || op == expr.OpMin || op == expr.OpMax; {
		case k.stretches:
			if kink && k.isIntegrated(n) {
				ties = append(ties, k.tiesOnAStretch(n))
			}
		case !k.isIntegrated(n):
			ties = append(ties, g.Equal(x, y))
		case kink:
			k.swept = true
		case op == expr.OpEqual && g.Op(k.tiesOnAStretch(n)) != expr.OpTrue:
			ties = append(ties, k.tiesOnAStretch(n))
		default:
			k.Jumps = true
		}
	}
	return g.Or(ties...)
}

func (k *Finder) foldTie(n expr.Node) expr.Node {
	g, lo, hi := k.g, k.g.Arg(n, 0), k.g.Arg(n, 1)
	ends := g.Or(k.tie(lo), k.tie(hi))
	if !g.Op(n).IsLoop() {
		_, body := k.openIntegral(n)
		tie := g.Or(ends, k.tie(body), g.Or(mapped(k.atMovingEnds(n), k.tie)...))
		if k.swept && !k.isIntegrated(n) {
			tie = g.Or(tie, k.partsOnAStretch(n))
		}
		return tie
	}
	index := g.Fresh()
	if k.isIntegrated(lo) || k.isIntegrated(hi) {
		k.integrated = append(k.integrated, index)
	}
	inside := k.tie(g.Open(n, index))
	if k.Holds(inside, index) {
		inside = g.Fold(expr.OpAny, lo, hi, k.reopened(inside, index))
	}
	return g.Or(ends, inside)
}

// atMovingEnds gives an integrand at the ends that move, where Leibniz's rule needs it to be continuous.
func (k *Finder) atMovingEnds(n expr.Node) (values []expr.Node) {
	for _, end := range k.g.Args(n)[:2] {
		if k.Holds(end, k.leaf) {
			values = append(values, k.g.Open(n, end))
		}
	}
	return values
}

func (k *Finder) reopened(body, index expr.Node) func(expr.Node) expr.Node {
	return func(x expr.Node) expr.Node { return k.g.Substitute(body, map[expr.Node]expr.Node{index: x}) }
}

// beside is n with the branches that it takes just to one side of the point: -1 or 1.
// So its value and its formal derivative are the limit and the slope on that side.
func (k *Finder) beside(n, side expr.Node) expr.Node {
	key := [2]expr.Node{n, side}
	if !k.Holds(n, k.leaf) {
		return n
	}
	if _, ok := k.sides[key]; !ok {
		k.sides[key] = k.findBeside(n, side)
	}
	return k.sides[key]
}

func (k *Finder) findBeside(n, side expr.Node) expr.Node {
	g, op, zero := k.g, k.g.Op(n), k.g.Int(0)
	switch {
	case op.IsFold():
		return k.foldBeside(n, side)
	case op == expr.OpIf && k.isGuard(n):
		return g.If(g.Arg(n, 0), k.beside(g.Arg(n, 1), side), g.Arg(n, 2))
	case op == expr.OpEqual && k.isIntegrated(n):
		return g.Equal(g.Require(g.Not(k.tiesOnAStretch(n)), g.Arg(n, 0), unknownBranch), g.Arg(n, 1))
	}
	args := mapped(g.Args(n), func(a expr.Node) expr.Node { return k.beside(a, side) })
	// Where slopes tie too, either branch of a kink will do, but the branch of a jump is unknown.
	strictly := func(x, y expr.Node) expr.Node {
		order := k.order(x, y, side)
		return g.Require(g.Not(g.Equal(order, zero)), order, unknownBranch)
	}
	switch {
	case op == expr.OpAbs:
		return g.If(g.Less(k.order(args[0], zero, side), zero), g.Neg(args[0]), args[0])
	case op == expr.OpMin:
		return g.If(g.Less(k.order(args[0], args[1], side), zero), args[0], args[1])
	case op == expr.OpMax:
		return g.If(g.Less(k.order(args[0], args[1], side), zero), args[1], args[0])
	case op == expr.OpSign:
		return g.If(g.Less(strictly(args[0], zero), zero), g.Int(-1), g.Int(1))
	case op == expr.OpFloor:
		whole := g.Floor(args[0])
		return g.Sub(whole, g.If(g.Less(strictly(args[0], whole), zero), g.Int(1), zero))
	case op.IsComparison():
		return g.Compare(op, strictly(args[0], args[1]), zero)
	}
	return g.With(n, args...)
}

func (k *Finder) foldBeside(n, side expr.Node) expr.Node {
	g, op := k.g, k.g.Op(n)
	if !op.IsLoop() && op != expr.OpIntegral {
		return n // only in a condition, whose order is then known only away from a tie
	}
	var continuous []expr.Node
	var index, body expr.Node
	if op.IsLoop() {
		index = g.Fresh()
		body = g.Open(n, index)
	} else {
		index, body = k.openIntegral(n)
		continuous = mapped(k.atMovingEnds(n), func(f expr.Node) expr.Node { return g.Equal(k.beside(f, side), f) })
	}
	fold := g.Fold(op, k.beside(g.Arg(n, 0), side), k.beside(g.Arg(n, 1), side), k.reopened(k.beside(body, side), index))
	return g.Require(g.And(continuous...), fold, "there is no derivative where the end of an integral meets a jump")
}

// order has the sign of x - y just to one side of the point, or is 0 if their slopes do not show it.
func (k *Finder) order(x, y, side expr.Node) expr.Node {
	g, parting := k.g, k.g.Undefined(unknownBranch)
	if dx, dy := k.formal(x), k.formal(y); dx != expr.None && dy != expr.None {
		parting = g.Mul(side, g.Sub(dx, dy))
	}
	return g.If(g.Equal(x, y), parting, g.If(g.Less(x, y), g.Int(-1), g.Int(1)))
}

func mapped(nodes []expr.Node, f func(expr.Node) expr.Node) []expr.Node {
	images := make([]expr.Node, len(nodes))
	for i, n := range nodes {
		images[i] = f(n)
	}
	return images
}
