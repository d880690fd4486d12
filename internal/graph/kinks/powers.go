package kinks

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// withFlatPowers is n with the base 1 in each power whose fixed exponent is 0. The formal
// derivative k·x^(k-1) is undefined at x = k = 0, where the power is constant.
func (k *Finder) withFlatPowers(n expr.Node, done map[expr.Node]expr.Node) expr.Node {
	g, op := k.g, k.g.Op(n)
	if g.IsReal(n) || !k.holds(n, k.leaf) { // a power in a real formula has a positive base
		return n
	}
	if _, ok := done[n]; ok {
		return done[n]
	}
	flat := func(a expr.Node) expr.Node { return k.withFlatPowers(a, done) }
	done[n] = n
	switch {
	case op == expr.OpSum, op == expr.OpProd, op == expr.OpIntegral:
		index, body := k.open(n)
		if flatBody := flat(body); flatBody != body {
			done[n] = g.Fold(op, g.Arg(n, 0), g.Arg(n, 1), k.reopened(flatBody, index))
		}
	case !op.IsFold() && !op.IsCondition():
		args := slicex.Map(g.Args(n), flat)
		if op == expr.OpPow && !k.holds(args[1], k.leaf) {
			if isFlat := g.Equal(args[1], g.Int(0)); !k.never(isFlat) && !k.never(g.Equal(args[0], g.Int(0))) {
				args[0] = g.If(isFlat, g.Int(1), args[0])
			}
		}
		if !slices.Equal(args, g.Args(n)) {
			done[n] = g.With(n, args...)
		}
	}
	return done[n]
}
