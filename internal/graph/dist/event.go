package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// mostEventSteps bounds the cases into which one event is split.
const mostEventSteps = 200

// event finds the probability of linear comparisons in one variable, through its cdf.
//
// A condition is read from left to right at each draw, so a part that has no value counts only if it is reached with
// positive probability. The closed form takes such a part only where some draws are known to reach it.
type event struct {
	*expansion
	law    law
	steps  int
	failed bool
	// read holds the parts that may be undefined, and that the current case has evaluated with positive probability.
	read []node
	// inBranch says that the current case lies behind a condition on the parameters.
	inBranch bool
}

// closedProbability is None unless cond is made of linear comparisons in x. The
// value holds under the condition guard.
func (b *Builder) closedProbability(cond, x node, l law) (value, guard node) {
	e := &event{expansion: b.newExpansion(x), law: l}
	if value = e.ofEquality(cond); value == expr.None {
		value = e.within(expr.None, expr.None, cond)
	}
	if e.failed {
		return expr.None, expr.None
	}
	return value, b.g.And(e.guards...)
}

// ofEquality takes x == k from the mass function, where a difference of cdfs would cancel.
func (e *event) ofEquality(cond node) node {
	if e.g.Op(cond) != expr.OpEqual || !e.law.support().Integer {
		return expr.None
	}
	sides := e.g.Args(cond)
	for i, side := range sides {
		if k := sides[1-i]; side == e.xs[0] && e.isFree(k) && !e.g.MayBeInfinite(k) {
			return e.singleMassAt(&Dist{law: e.law}, k).value
		}
	}
	return expr.None
}

// within is the probability that lo < x <= hi and that every condition holds. An end may be None.
func (e *event) within(lo, hi node, conds ...node) node {
	g := e.g
	if e.steps++; e.failed || e.steps > mostEventSteps {
		e.failed = true
		return e.zero
	}
	if len(conds) == 0 {
		return e.interval(lo, hi)
	}
	cond := conds[0]
	given := func(more ...node) node { return e.within(lo, hi, slices.Concat(more, conds[1:])...) }
	if e.isFree(cond) {
		defer func(outer bool) { e.inBranch = outer }(e.inBranch)
		e.inBranch = e.inBranch || g.Op(cond) != expr.OpTrue
		never := e.zero
		if isCut(lo, hi) {
			e.failed = e.failed || len(e.unread(cond)) > 0 && !e.isReached(lo, hi)
			never = g.Require(g.And(slicex.Map(e.read, e.isDefined)...), never, "a threshold of this event has no value")
		}
		return e.choose(cond, func() node { return given() }, func() node { return never })
	}
	if simpler := e.simplified(cond); simpler != expr.None {
		return given(simpler)
	}
	switch args := g.Args(cond); g.Op(cond) {
	case expr.OpAnd:
		return given(args...)
	case expr.OpOr:
		return g.Add(given(args[0]), given(g.Not(args[0]), args[1]))
	case expr.OpLess, expr.OpLessEq:
		return e.ofLinear(lo, hi, cond, conds[1:])
	}
	e.failed = true
	return e.zero
}

func isCut(lo, hi node) bool { return lo != expr.None || hi != expr.None }

// isReached reports whether lo < x <= hi is known to have a positive probability.
func (e *event) isReached(lo, hi node) bool {
	return !isCut(lo, hi) || e.Knows(e.g.Less(e.zero, e.interval(lo, hi)))
}

// unread lists the parts of some nodes that may be undefined, and have not been evaluated.
func (e *event) unread(nodes ...node) (parts []node) {
	g, seen := e.g, map[node]bool{}
	var visit func(n node)
	visit = func(n node) {
		if seen[n] || g.IsReal(n) || slices.Contains(e.read, n) {
			return
		}
		seen[n] = true
		switch op, args := g.Op(n), g.Args(n); {
		case op == expr.OpNeg, op.IsComparison():
		case (op == expr.OpAdd || op == expr.OpSub) && (!g.MayBeInfinite(args[0]) || !g.MayBeInfinite(args[1])):
		case op == expr.OpMul && !g.MayBeInfinite(n):
		case op == expr.OpDiv && args[0] != e.one && !g.MayBeInfinite(args[0]):
			visit(args[0])
			visit(g.Div(e.one, args[1]))
			return
		default:
			if e.mayBeUndefined(n) {
				parts = append(parts, n)
			}
			return
		}
		for _, a := range g.Args(n) {
			visit(a)
		}
	}
	for _, n := range nodes {
		visit(n)
	}
	return parts
}

// simplified rewrites a not, an equality or a comparison of an abs or a square, or is None.
func (e *event) simplified(cond node) node {
	g, op, args := e.g, e.g.Op(cond), e.g.Args(cond)
	switch op {
	case expr.OpEqual:
		return g.And(g.LessEq(args[0], args[1]), g.LessEq(args[1], args[0]))
	case expr.OpNot:
		switch inner := g.Args(args[0]); g.Op(args[0]) {
		case expr.OpEqual:
			return g.Or(g.Less(inner[0], inner[1]), g.Less(inner[1], inner[0]))
		case expr.OpAnd:
			return g.Or(g.Not(inner[0]), g.Not(inner[1]))
		case expr.OpOr:
			return g.And(g.Not(inner[0]), g.Not(inner[1]))
		}
	case expr.OpLess, expr.OpLessEq:
		if u, t := e.magnitude(args[0], args[1]); u != expr.None {
			return g.And(g.Compare(op, u, t), g.Compare(op, g.Neg(t), u))
		}
		if u, t := e.magnitude(args[1], args[0]); u != expr.None {
			return g.Or(g.Compare(op, t, u), g.Compare(op, u, g.Neg(t)))
		}
	}
	return expr.None
}

// magnitude finds u and t such that side compares with other as |u| does with t.
func (e *event) magnitude(side, other node) (u, t node) {
	g := e.g
	switch {
	case e.isFree(side):
	case g.Op(side) == expr.OpAbs:
		return g.Arg(side, 0), other
	case g.Op(side) == expr.OpPowInt && g.Aux(side) == 2 && e.isFree(other):
		return g.Arg(side, 0), g.Mul(g.Unary(expr.OpSign, other), g.Sqrt(g.Abs(other)))
	}
	return expr.None, expr.None
}

func (e *event) ofLinear(lo, hi, cond node, rest []node) node {
	g, op := e.g, e.g.Op(cond)
	offset, slopes, ok := e.affine(g.Sub(g.Arg(cond, 0), g.Arg(cond, 1)), 1)
	if !ok {
		e.failed = true
		return e.zero
	}
	slope := slopes[0]
	if unread := e.unread(offset, slope); len(unread) > 0 {
		// An infinite part has a guard, which is evaluated before any condition.
		e.failed = e.failed || !e.isReached(lo, hi) || e.inBranch && (g.MayBeInfinite(offset) || g.MayBeInfinite(slope))
		defer func(outer []node) { e.read = outer }(e.read)
		e.read = slices.Concat(e.read, unread)
	}
	// cut turns x <= root into x <= cut(true), and x < root into x <= cut(false).
	cut := func(included bool) node {
		root := g.Div(g.Neg(offset), slope)
		if g.IsInt(slope, -1) {
			root = offset
		}
		switch {
		case !e.law.support().Integer:
			return root
		case included:
			return g.Floor(root)
		}
		return g.Sub(g.Ceil(root), e.one)
	}
	tighter := func(op expr.Op, old, end node) node {
		if old == expr.None {
			return end
		}
		return g.Binary(op, old, end)
	}
	below := func() node { return e.within(lo, tighter(expr.OpMin, hi, cut(op == expr.OpLessEq)), rest...) }
	above := func() node { return e.within(tighter(expr.OpMax, lo, cut(op == expr.OpLess)), hi, rest...) }
	flat := func() node { return e.within(lo, hi, slices.Concat([]node{g.Compare(op, offset, e.zero)}, rest)...) }
	return e.choose(g.Less(e.zero, slope), below, func() node { return e.choose(g.Less(slope, e.zero), above, flat) })
}

func (e *event) interval(lo, hi node) node {
	switch {
	case lo == expr.None && hi == expr.None:
		return e.one
	case hi == expr.None:
		_, above := e.tailsAt(e.law, lo)
		return above
	}
	atMost, _ := e.tailsAt(e.law, hi)
	if lo == expr.None {
		return atMost
	}
	before, _ := e.tailsAt(e.law, lo)
	return e.g.If(e.g.Less(lo, hi), e.g.Sub(atMost, before), e.zero)
}
