package search

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// edge is a surface left == right on which a claim may break, and which no draw would hit.
type edge struct{ left, right expr.Node }

// edges lists the zeros of denominators and of the arguments of logs and roots, the
// places where a branch changes, and the boundaries of hypotheses and strict conclusions.
func (c *coordinateMap) edges() (edges []edge) {
	g, zero := c.g, c.g.Int(0)
	seen := map[edge]bool{}
	add := func(left, right expr.Node) {
		e := edge{left, right}
		// The ends and the zero of one coordinate are drawn anyway.
		plain := g.Op(left) == expr.OpVar && right == zero || right == zero && g.IsPositive(left)
		if !seen[e] && !plain && !g.IsInf(left, -1) && !g.IsInf(right, 1) && (!g.IsConstant(left) || !g.IsConstant(right)) {
			seen[e], edges = true, append(edges, e)
		}
	}
	visited := map[expr.Node]bool{}
	var visit func(n expr.Node)
	visit = func(n expr.Node) {
		if visited[n] || g.Op(n).IsFold() {
			return
		}
		visited[n] = true
		args := g.Args(n)
		switch g.Op(n) {
		case expr.OpDiv, expr.OpXLogY:
			add(args[1], zero)
		case expr.OpLog, expr.OpSqrt, expr.OpPow, expr.OpSign, expr.OpGamma, expr.OpLgamma:
			add(args[0], zero)
		case expr.OpPowInt:
			if g.Aux(n) < 0 {
				add(args[0], zero)
			}
		case expr.OpLog1p:
			add(args[0], g.Int(-1))
		case expr.OpLess, expr.OpLessEq, expr.OpEqual:
			add(args[0], args[1])
		}
		for _, a := range args {
			visit(a)
		}
	}
	for _, cond := range c.conditions {
		op := g.Op(cond.node)
		switch {
		case cond.kind == guard:
		case cond.kind == conclusion && (op == expr.OpLessEq || op == expr.OpEqual), cond.kind == hypothesis && op == expr.OpLess:
			visit(g.Arg(cond.node, 0))
			visit(g.Arg(cond.node, 1))
		default:
			visit(cond.node)
		}
	}
	return edges
}

const (
	// briefSweepUntil and briefSampleUntil are shares of a side search's budget. They leave most to the climb.
	briefSweepUntil = 0.2
	// briefSampleUntil includes the sweep's share.
	briefSampleUntil = 0.3
)

// searchEdges searches on some of the coordinate map's edges, each with a part of the budget.
func (sr *searcher) searchEdges(budget Budget) (finder *searcher) {
	// Edges share one budget, so more of them would each get too little.
	const mostEdges, leastEdges = 10, 4
	edges := sr.coords.edges()
	sr.rng.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	// An edge may have several branches, so a short list is gone through again.
	if len(edges) > 0 {
		edges = slices.Repeat(edges, (leastEdges+len(edges)-1)/len(edges))
	}
	edges = edges[:min(len(edges), mostEdges)]
	for _, e := range edges {
		on := sr.coords.variant()
		if sr.ctx.Err() != nil || !on.restrict(e.left, e.right, sr.rng) {
			continue
		}
		sub := newSearcher(sr.ctx, sr.problem, on, sr.rng, budget.Divide(len(edges)))
		if !sub.sweep(briefSweepUntil) {
			sub.sample(briefSampleUntil)
			sub.climb(1)
		}
		// Floats only blur what happens on the edge, so a few plain points are judged exactly.
		plain := ranking{size: 2}
		for _, x := range slices.Concat(sub.admissible.points, sub.unclears.points) {
			plain.offer(x, complexity(x))
		}
		for _, p := range slices.Concat(plain.entries, sub.undefineds.entries[:min(len(sub.undefineds.entries), 1)]) {
			if sub.hasCarefulWork(smallOverdraft) {
				sub.examine(on.exact(p.x), sr.suspectEffort())
			}
		}
		if sub.counterexample != nil {
			return sub
		}
		if sub.undefinedAt != nil && finder == nil {
			finder = sub
		}
	}
	return finder
}
