package kinks

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// role says how much of a part's behaviour shows in the formal derivative of the whole.
type role uint8

const (
	// differentiated is a part whose slope enters the result.
	differentiated role = iota
	// dominated is such a part under an integral or a series, where expr.Graph.Diff requires bounded slopes around the point.
	dominated
	// compared is a part of which only the value may count, so that nothing else would show a jump.
	compared
)

type use struct {
	node expr.Node
	as   role
}

// within is the role of the arguments of n, or of its body if it is a fold.
func (k *Finder) within(n expr.Node, as role) role {
	switch op, kind := k.g.Op(n), expr.BreakOf(k.g.Op(n)).Kind; {
	case kind == expr.Step, kind == expr.Kink && op.IsBinary(): // min and max drop the slope of one argument
		return compared
	case as == differentiated && (op == expr.OpIntegral || op == expr.OpSum && k.g.IsInf(k.g.Arg(n, 1), 1)):
		return dominated
	}
	return as
}

// tie is the condition that evaluating n meets a point where a formula changes, or may jump.
func (k *Finder) tie(n expr.Node, as role) expr.Node {
	if !k.holds(n, k.leaf) {
		return k.g.Bool(false)
	}
	key := use{n, as}
	if _, ok := k.ties[key]; !ok {
		k.ties[key] = k.findTie(n, as)
		if !k.stretches {
			k.ties[key] = k.g.Or(k.ties[key], k.mayJump(n, k.g.Args(n), as))
		}
	}
	return k.ties[key]
}

func (k *Finder) findTie(n expr.Node, as role) expr.Node {
	g, op, args := k.g, k.g.Op(n), k.g.Args(n)
	of := func(operand expr.Node) expr.Node { return k.tie(operand, k.within(n, as)) }
	where := func(cond, operand expr.Node) expr.Node {
		tie := of(operand)
		if g.Op(tie) == expr.OpFalse || k.isIntegrated(cond) {
			return tie
		}
		return g.And(cond, tie)
	}
	switch {
	case op == expr.OpIf && k.isGuard(n):
		return of(args[1])
	case op == expr.OpIf:
		return g.Or(of(args[0]), where(args[0], args[1]), where(g.Not(args[0]), args[2]))
	case op == expr.OpAnd:
		return g.Or(of(args[0]), where(args[0], args[1]))
	case op == expr.OpOr:
		return g.Or(of(args[0]), where(g.Not(args[0]), args[1]))
	case op == expr.OpXLogY && !k.moves(args[0]):
		return g.Or(of(args[0]), where(g.Not(g.Equal(args[0], g.Int(0))), args[1]))
	case op == expr.OpIntegral:
		return k.integralTie(n, as)
	case op.IsLoop():
		return k.loopTie(n, as)
	case op.IsFold():
		return g.Bool(false) // it may jump anywhere
	}
	ties := slicex.Map(args, of)
	if b := expr.BreakOf(op); b.Sides != nil {
		switch {
		case k.stretches:
			if b.Kind == expr.Kink && k.isIntegrated(n) {
				ties = append(ties, k.tiesOnAStretch(n))
			}
		case !k.isIntegrated(n):
			ties = append(ties, g.Equal(b.Sides(g, n)))
		case b.Kind == expr.Kink:
			k.swept = true
		case op == expr.OpEqual && g.Op(k.tiesOnAStretch(n)) != expr.OpTrue:
			ties = append(ties, k.tiesOnAStretch(n))
		default:
			k.jumps = true
		}
	}
	return g.Or(ties...)
}

func (k *Finder) integralTie(n expr.Node, as role) expr.Node {
	g := k.g
	ends := g.Or(k.tie(g.Arg(n, 0), as), k.tie(g.Arg(n, 1), as))
	_, body := k.openIntegral(n)
	inside := k.tie(body, k.within(n, as))
	tie := g.Or(ends, inside, g.Or(slicex.Map(k.atMovingEnds(n), func(f expr.Node) expr.Node { return k.tie(f, compared) })...))
	if k.swept && !k.isIntegrated(n) {
		tie = g.Or(tie, k.partsOnAStretch(n, as))
	}
	return tie
}

// loopTie need not think of ties that crowd towards the point: an any over an endless range is never decided to fail.
func (k *Finder) loopTie(n expr.Node, as role) expr.Node {
	g, lo, hi := k.g, k.g.Arg(n, 0), k.g.Arg(n, 1)
	ends := g.Or(k.tie(lo, compared), k.tie(hi, compared))
	index, body := k.openLoop(n)
	inside := k.tie(body, k.within(n, as))
	if k.holds(inside, index) {
		inside = g.Fold(expr.OpAny, lo, hi, k.reopened(inside, index))
	}
	return g.Or(ends, inside)
}

// openLoop is open, where an index whose range follows an integrated variable counts as one too.
func (k *Finder) openLoop(n expr.Node) (index, body expr.Node) {
	index, body = k.open(n)
	if k.isIntegrated(k.g.Arg(n, 0)) || k.isIntegrated(k.g.Arg(n, 1)) {
		k.integrated = append(k.integrated, index)
	}
	return index, body
}

// movingEnds lists the ends of an integral that hold the leaf.
func (k *Finder) movingEnds(n expr.Node) (ends []expr.Node) {
	for _, end := range k.g.Args(n)[:2] {
		if k.holds(end, k.leaf) {
			ends = append(ends, end)
		}
	}
	return ends
}

// atMovingEnds gives an integrand at the ends that move, where Leibniz's rule needs it to be continuous.
func (k *Finder) atMovingEnds(n expr.Node) []expr.Node {
	return slicex.Map(k.movingEnds(n), func(end expr.Node) expr.Node { return k.g.Open(n, end) })
}
