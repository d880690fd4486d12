package kinks

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// mayJump is a condition that holds wherever the operation of n, on these arguments, may be
// discontinuous with no rule for its sides. It holds no integrated variable.
func (k *Finder) mayJump(n expr.Node, args []expr.Node, as role) expr.Node {
	g, op, b := k.g, k.g.Op(n), expr.BreakOf(k.g.Op(n))
	jumps := g.Bool(false)
	// A function that jumps has unbounded slopes beside the point, which a dominated part cannot have.
	if b.Where != nil && (as != dominated || op.IsFold()) {
		jumps = b.Where(g, args, k.moves)
	}
	if b.Kind == expr.Limit && as == compared && (op == expr.OpIntegral || g.MayBeInfinite(args[1])) {
		steep := g.Bool(true)
		if slope := k.formal(n); slope != expr.None {
			steep = g.LessEq(g.Inf(), g.Abs(slope))
		}
		jumps = g.Or(jumps, g.And(g.Or(g.Bool(op == expr.OpIntegral), g.IsInfinite(args[1])), steep))
	}
	if op == expr.OpIntegral {
		jumps = g.Or(jumps, k.equationAtAnEnd(n))
	}
	if g.Op(jumps) == expr.OpFalse || k.never(jumps) {
		return g.Bool(false)
	}
	return k.somewhere(jumps)
}

// somewhere holds if cond does for some values of the integrated variables. It may hold elsewhere too.
func (k *Finder) somewhere(cond expr.Node) expr.Node {
	switch op := k.g.Op(cond); {
	case !k.isIntegrated(cond):
		return cond
	case op == expr.OpAnd, op == expr.OpOr:
		return k.g.With(cond, slicex.Map(k.g.Args(cond), k.somewhere)...)
	}
	return k.g.Bool(true)
}

// equationAtAnEnd holds where an equation between the leaf and the variable of an integral holds at an end
// that moves. Leibniz's rule would read the integrand on that null set, as for if(t == x, 5, 1) up to x.
func (k *Finder) equationAtAnEnd(integral expr.Node) expr.Node {
	g, ends := k.g, k.movingEnds(integral)
	if len(ends) == 0 {
		return g.Bool(false)
	}
	index, body := k.open(integral)
	var hits []expr.Node
	for _, n := range g.Reachable(body) {
		if g.Op(n) != expr.OpEqual || !k.holds(n, k.leaf) {
			continue
		}
		// Within an inner fold, it may reach the variable through that fold's range.
		if slices.ContainsFunc(g.Reachable(n), func(m expr.Node) bool { return g.Op(m) == expr.OpBound && g.Aux(m) > 0 }) {
			return g.Bool(true)
		}
		if k.holds(n, index) {
			hits = append(hits, slicex.Map(ends, k.reopened(n, index))...)
		}
	}
	return g.Or(hits...)
}
