package kinks

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// A tie under an integral does not count if it holds at isolated points. But max(x*t, 0) ties at
// every t when x is 0, and its integral has a kink there. An analytic function that is not 0
// throughout is 0 only on a null set, so one point of each analytic piece tells the two apart.

// mostPieces bounds the branches into which one side of a tie is taken apart.
const mostPieces = 64

// openIntegral gives the body of an integral, at a new integrated variable.
func (k *Finder) openIntegral(n expr.Node) (index, body expr.Node) {
	g := k.g
	index, body = k.open(n)
	k.integrated, k.charts[index] = append(k.integrated, index), index
	if isAbove0 := func(end expr.Node) bool { return g.IsNonNegative(end) || g.IsInf(end, 1) }; isAbove0(g.Arg(n, 0)) && isAbove0(g.Arg(n, 1)) {
		k.charts[index] = g.Exp(index)
	}
	return index, body
}

// partsOnAStretch holds wherever the two slopes of an integrand differ on more than a null set.
func (k *Finder) partsOnAStretch(integral expr.Node, as role) expr.Node {
	g, finder := k.g, By(k.g, k.leaf, k.Context)
	finder.stretches = true
	tied := finder.tie(integral, as)
	if g.Op(tied) == expr.OpFalse {
		return tied
	}
	index, body := k.openIntegral(integral)
	as = k.within(integral, as)
	before, after := k.formal(k.beside(body, g.Int(-1), as)), k.formal(k.beside(body, g.Int(1), as))
	if before == expr.None || after == expr.None {
		return tied
	}
	gap := g.Fold(expr.OpIntegral, g.Arg(integral, 0), g.Arg(integral, 1), k.reopened(g.Abs(g.Sub(before, after)), index))
	return g.And(tied, g.Less(g.Int(0), gap))
}

// tiesOnAStretch holds wherever the switch n is tied on more than a null set of the integrated
// variables. It may hold elsewhere too. A kink between pieces whose gap is constant in the leaf does not count.
func (k *Finder) tiesOnAStretch(n expr.Node) expr.Node {
	x, y := expr.BreakOf(k.g.Op(n)).Sides(k.g, n)
	return k.meetOnAStretch(x, y, k.g.Op(n) == expr.OpEqual)
}

func (k *Finder) meetOnAStretch(x, y expr.Node, isEquation bool) expr.Node {
	g := k.g
	pieces := k.analyticPieces(g.Substitute(g.Sub(x, y), k.charts), map[expr.Node][]expr.Node{})
	if pieces == nil {
		return g.Bool(true)
	}
	var ties []expr.Node
	for _, piece := range pieces {
		if isEquation || k.holds(piece, k.leaf) {
			ties = append(ties, k.isLevelAndZero(piece))
		}
	}
	return g.Or(ties...)
}

// isLevelAndZero is the condition that a piece and its slopes in the integrated variables are 0 at one point.
func (k *Finder) isLevelAndZero(piece expr.Node) expr.Node {
	g, point := k.g, map[expr.Node]expr.Node{}
	var zeros []expr.Node
	for _, t := range k.integrated {
		if k.holds(piece, t) {
			point[t] = g.Frac(int64(5+len(point)), 13)
			zeros = append(zeros, g.Equal(g.Diff(piece, t), g.Int(0)))
		}
	}
	return g.Substitute(g.And(append(zeros, g.Equal(piece, g.Int(0)))...), point)
}

// analyticPieces lists formulas, analytic for all real values of the integrated variables,
// of which n always equals one. It is nil if there is no such list.
func (k *Finder) analyticPieces(n expr.Node, done map[expr.Node][]expr.Node) []expr.Node {
	if _, isChart := k.charts[n]; isChart || !k.isIntegrated(n) {
		return []expr.Node{n}
	}
	if _, ok := done[n]; !ok {
		pieces := k.findPieces(n, func(a expr.Node) []expr.Node { return k.analyticPieces(a, done) })
		k.Spend(len(pieces))
		slices.Sort(pieces)
		if pieces = slices.Compact(pieces); len(pieces) > mostPieces {
			pieces = nil
		}
		done[n] = pieces
	}
	return done[n]
}

func (k *Finder) findPieces(n expr.Node, of func(expr.Node) []expr.Node) []expr.Node {
	g, op, args := k.g, k.g.Op(n), k.g.Args(n)
	either := func(x, y expr.Node) []expr.Node {
		if of(x) == nil || of(y) == nil {
			return nil
		}
		return slices.Concat(of(x), of(y))
	}
	switch {
	case op == expr.OpIf && k.isGuard(n):
		return slices.Clone(of(args[1]))
	case op == expr.OpIf:
		return either(args[1], args[2])
	case op == expr.OpMin, op == expr.OpMax:
		return either(args[0], args[1])
	case op == expr.OpAbs:
		return either(args[0], g.Neg(args[0]))
	case op == expr.OpSign:
		return []expr.Node{g.Int(-1), g.Int(0), g.Int(1)}
	case len(args) == 0 || len(args) > 2 || op.IsFold():
		return nil
	}
	var choices [][]expr.Node
	for _, x := range of(args[0]) {
		if len(args) == 1 {
			choices = append(choices, []expr.Node{x})
			continue
		}
		for _, y := range of(args[1]) {
			choices = append(choices, []expr.Node{x, y})
		}
	}
	var pieces []expr.Node
	for _, choice := range choices {
		if !k.isAnalytic(n, choice) {
			return nil
		}
		pieces = append(pieces, g.With(n, choice...))
	}
	return pieces
}

// isAnalytic reports whether the operation of n keeps these arguments analytic in the integrated variables.
func (k *Finder) isAnalytic(n expr.Node, args []expr.Node) bool {
	staysOff0 := func(x expr.Node) bool { return k.g.IsPositive(x) || !k.isIntegrated(x) }
	switch k.g.Op(n) {
	case expr.OpNeg, expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpExp, expr.OpExpm1, expr.OpSoftplus, expr.OpSin, expr.OpCos,
		expr.OpAtan, expr.OpSinh, expr.OpCosh, expr.OpTanh, expr.OpErf, expr.OpErfc:
		return true
	case expr.OpDiv:
		return staysOff0(args[1])
	case expr.OpPowInt:
		return k.g.Aux(n) > 0 || staysOff0(args[0])
	case expr.OpSqrt, expr.OpLog, expr.OpXLogX:
		return staysOff0(args[0])
	case expr.OpPow:
		return k.g.IsPositive(args[0])
	case expr.OpLog1p:
		return k.g.IsNonNegative(args[0])
	}
	return false
}
