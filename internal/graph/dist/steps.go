package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// mostCuts bounds the comparisons on which the mean of a step function is split, since each doubles its cases.
const mostCuts = 4

// exceptAtPoints is the mean of a body that treats single points apart, as a derivative does its ties, and is
// constant between linear cuts elsewhere. Those points have no mass under a density, but would
// keep quadrature from an exact value. It is None for any other body.
func (b *Builder) exceptAtPoints(body node, v variable) node {
	if v.law == nil || v.law.support().Integer {
		return expr.None
	}
	elsewhere := body
	for point := b.linearCut(body, v.x, true); point != expr.None; point = b.linearCut(elsewhere, v.x, true) {
		elsewhere = b.settled(elsewhere, point, false)
	}
	if elsewhere == body {
		return expr.None
	}
	return b.stepMean(elsewhere, v, nil)
}

// stepMean is the part of the mean of a step function that lies where the given cuts hold.
func (b *Builder) stepMean(body node, v variable, given []node) node {
	g := b.g
	if !g.DependsOn(body, v.x) {
		chance, guard := b.closedProbability(g.And(given...), v.x, v.law)
		if chance == expr.None || g.Op(guard) != expr.OpTrue {
			return expr.None
		}
		return b.scaled(chance, body)
	}
	cut := b.linearCut(body, v.x, false)
	if cut == expr.None || len(given) == mostCuts {
		return expr.None
	}
	holds := b.stepMean(b.settled(body, cut, true), v, append(slices.Clip(given), cut))
	fails := b.stepMean(b.settled(body, cut, false), v, append(slices.Clip(given), g.Not(cut)))
	if holds == expr.None || fails == expr.None {
		return expr.None
	}
	return g.Add(holds, fails)
}

// linearCut finds an equality, or else an inequality, whose sides are always real and cross at one x.
func (b *Builder) linearCut(body, x node, equality bool) node {
	g := b.g
	if g.HasFold(body) {
		return expr.None
	}
	for _, n := range g.Reachable(body) {
		if !g.Op(n).IsComparison() || (g.Op(n) == expr.OpEqual) != equality || !g.IsReal(n) {
			continue
		}
		_, slopes, ok := b.newExpansion(x).affine(g.Sub(g.Arg(n, 0), g.Arg(n, 1)), 1)
		if ok && g.Op(slopes[0]) == expr.OpRat && slopes[0] != b.zero {
			return n
		}
	}
	return expr.None
}

// settled is a body without folds, with a truth value in place of one of its conditions.
func (b *Builder) settled(body, cond node, holds bool) node {
	g, done := b.g, map[node]node{}
	for _, n := range g.Reachable(body) {
		if done[n] = g.Bool(holds); n != cond {
			done[n] = g.With(n, slicex.Map(g.Args(n), func(a node) node { return done[a] })...)
		}
	}
	return done[body]
}
