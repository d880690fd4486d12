package kinks

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

const (
	unknownBranch = "diff cannot tell which branch holds beside this point"
	unknownLimit  = "diff cannot tell whether the expression jumps at this point"
)

type sidedUse struct {
	use
	side expr.Node
}

// beside is n with the branches that it takes just to one side of the point: -1 or 1.
// So its value and its formal derivative are the limit and the slope on that side.
func (k *Finder) beside(n, side expr.Node, as role) expr.Node {
	key := sidedUse{use{n, as}, side}
	if !k.holds(n, k.leaf) {
		return n
	}
	if _, ok := k.sides[key]; !ok {
		k.sides[key] = k.findBeside(n, side, as)
	}
	return k.sides[key]
}

func (k *Finder) findBeside(n, side expr.Node, as role) expr.Node {
	g, op, zero := k.g, k.g.Op(n), k.g.Int(0)
	switch {
	case op.IsFold():
		return k.unlessJumping(k.mayJump(n, g.Args(n), as), k.foldBeside(n, side, as))
	case op == expr.OpIf && k.isGuard(n):
		return g.If(g.Arg(n, 0), k.beside(g.Arg(n, 1), side, as), g.Arg(n, 2))
	}
	args := slicex.Map(g.Args(n), func(a expr.Node) expr.Node { return k.beside(a, side, k.within(n, as)) })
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
	case op == expr.OpEqual && k.isIntegrated(n):
		return g.Equal(g.Require(g.Not(k.meetOnAStretch(args[0], args[1], true)), args[0], unknownBranch), args[1])
	case op.IsComparison():
		return g.Compare(op, strictly(args[0], args[1]), zero)
	case expr.BreakOf(op).Sides != nil:
		return g.Undefined(unknownBranch)
	}
	return k.unlessJumping(k.mayJump(n, args, as), g.With(n, args...))
}

// unlessJumping makes a number or a condition undefined where it may jump.
func (k *Finder) unlessJumping(mayJump, n expr.Node) expr.Node {
	g := k.g
	if g.Op(n).IsCondition() {
		return g.And(g.Less(g.Int(0), g.Require(g.Not(mayJump), g.Int(1), unknownLimit)), n)
	}
	return g.Require(g.Not(mayJump), n, unknownLimit)
}

func (k *Finder) foldBeside(n, side expr.Node, as role) expr.Node {
	g, op := k.g, k.g.Op(n)
	var continuous []expr.Node
	var index, body expr.Node
	endsAs := as
	switch {
	case op.IsLoop():
		index, body = k.openLoop(n)
		endsAs = compared
	case op == expr.OpIntegral:
		index, body = k.openIntegral(n)
		continuous = slicex.Map(k.atMovingEnds(n), func(f expr.Node) expr.Node { return g.Equal(k.beside(f, side, compared), f) })
	default:
		return n // it may jump anywhere
	}
	lo, hi := k.beside(g.Arg(n, 0), side, endsAs), k.beside(g.Arg(n, 1), side, endsAs)
	fold := g.Fold(op, lo, hi, k.reopened(k.beside(body, side, k.within(n, as)), index))
	return g.Require(g.And(continuous...), fold, "there is no derivative where the end of an integral meets a jump")
}

// order has the sign of x - y just to one side of the point, or is 0 if their slopes do not show it.
func (k *Finder) order(x, y, side expr.Node) expr.Node {
	g, parting := k.g, k.g.Undefined(unknownBranch)
	if dx, dy := k.formal(x), k.formal(y); dx != expr.None && dy != expr.None {
		parting = g.Mul(side, g.Sub(dx, dy))
	}
	if g.MayBeInfinite(y) { // infinite values have no slopes that part them
		parting = g.Require(g.Not(g.IsInfinite(x)), parting, unknownBranch)
	}
	return g.If(g.Equal(x, y), parting, g.If(g.Less(x, y), g.Int(-1), g.Int(1)))
}
