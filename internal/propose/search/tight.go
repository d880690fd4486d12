package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// A worst case makes many hypotheses equalities at once, in a corner that no draw hits and no random move creeps into.
// Three methods look there: inorder.go for chains of any length, barrier.go for hypotheses that
// all bear on each other, and roots.go for an equation with no solution in closed form.

// mostComparisons bounds the hypotheses that are written out one by one: all pairs of 64 points.
const mostComparisons = 4096

// comparisons splits a condition into parts that must all hold, and that are smooth where it has a kink.
func comparisons(g *expr.Graph, cond expr.Node) (parts []expr.Node) {
	seen := map[expr.Node]bool{}
	var split func(n expr.Node)
	split = func(n expr.Node) {
		if seen[n] || g.Op(n) == expr.OpTrue {
			return
		}
		seen[n] = true
		pieces := piecesOf(g, n, mostComparisons-len(seen))
		if pieces == nil {
			parts = append(parts, n)
		}
		for _, piece := range pieces {
			split(piece)
		}
	}
	split(cond)
	return parts
}

// piecesOf gives conditions that together say the same as cond, or nil if there are none or more than the room.
func piecesOf(g *expr.Graph, cond expr.Node, room int) (pieces []expr.Node) {
	op, args := g.Op(cond), g.Args(cond)
	switch {
	case room < 2:
	case op == expr.OpAnd:
		return args
	case op == expr.OpAll:
		return termsOf(g, cond, room)
	case op == expr.OpLess || op == expr.OpLessEq:
		if g.IsInf(args[1], 1) {
			return nil
		}
		for _, smaller := range branchesOf(g, args[0], expr.OpMax, expr.OpMaxOver, room) {
			pieces = append(pieces, g.Compare(op, smaller, args[1]))
		}
		if pieces != nil {
			return pieces
		}
		for _, larger := range branchesOf(g, args[1], expr.OpMin, expr.OpMinOver, room) {
			pieces = append(pieces, g.Compare(op, args[0], larger))
		}
	}
	return pieces
}

// branchesOf lists the numbers of which n is the greatest, or the least, as the two operations say.
func branchesOf(g *expr.Graph, n expr.Node, pair, fold expr.Op, room int) []expr.Node {
	switch op := g.Op(n); {
	case op == pair:
		return g.Args(n)
	case op == fold:
		return termsOf(g, n, room)
	case op == expr.OpAbs && pair == expr.OpMax:
		return []expr.Node{g.Arg(n, 0), g.Neg(g.Arg(n, 0))}
	}
	return nil
}

func termsOf(g *expr.Graph, fold expr.Node, room int) (terms []expr.Node) {
	first, hasFirst := g.IntValue(g.Arg(fold, 0))
	last, hasLast := g.IntValue(g.Arg(fold, 1))
	if !hasFirst || !hasLast || uint64(last-first) >= uint64(room) {
		return nil
	}
	for k := range last - first + 1 {
		terms = append(terms, g.Open(fold, g.Int(first+k)))
	}
	return terms
}

// CountHypotheses estimates how many comparisons a problem's hypotheses make, and reports whether one is an equation.
// It counts none where the search has only samples of the hypotheses, or only functions to fit to them.
func CountHypotheses(p *problem.Problem) (count int, hasEquation bool) {
	g := p.Graph
	for _, step := range p.Steps {
		if step.Kind != problem.Assume || p.Rereads {
			continue
		}
		for _, part := range g.Conjuncts(step.Cond) {
			count++
			hasEquation = hasEquation || g.Op(part) == expr.OpEqual
			if g.Op(part) == expr.OpAll || g.Op(part).IsComparison() && (g.Op(g.Arg(part, 0)) == expr.OpMax || g.Op(g.Arg(part, 1)) == expr.OpMin) {
				count += len(g.Vars(part))
			}
		}
	}
	return count, hasEquation
}

// newTightMap has each comparison of the hypotheses as a condition of its own, and solves all the equations that it can.
func newTightMap(p *problem.Problem, rng *rand.Rand) *coordinateMap {
	c := newCoordinateMap(p)
	if !c.hasObjects {
		var split []condition
		for _, cond := range c.conditions {
			if cond.kind != hypothesis || len(split) > mostComparisons {
				split = append(split, cond)
				continue
			}
			for _, part := range comparisons(c.g, cond.node) {
				split = append(split, condition{hypothesis, part})
			}
		}
		c.conditions = split
	}
	c = c.solvedEitherWay(func() *rand.Rand { return rng })
	c.solveByRoots(rng)
	c.conditions = slices.DeleteFunc(c.conditions, func(cond condition) bool { return cond.kind != conclusion && c.g.Op(cond.node) == expr.OpTrue })
	return c
}

// runTight is Run at the depth Tight.
func runTight(ctx context.Context, p *problem.Problem, rng *rand.Rand, budget Budget) (out Outcome) {
	// The climbs that follow start where the work is mostly done.
	const climbDivisor = 4
	out.Margin = math.Inf(1)
	// Where the hypotheses pass the limit on a graph once they are written out, the other searches have to do.
	_ = expr.Guard(func() {
		sr := newSearcher(ctx, p, newTightMap(p, rng), rng, budget)
		for _, corner := range sr.pressHypotheses() {
			// An exact corner reads better than its floats, and only it can break a strict conclusion that is otherwise true.
			sr.examine(corner, sr.suspectEffort())
		}
		if len(sr.coords.roots) == 0 {
			sr.budget = budget.Divide(climbDivisor)
			sr.budget.Work, sr.budget.Trials = sr.budget.Work+sr.scorer.floats.Work, sr.budget.Trials+sr.tally.Trials
		}
		sr.run(Quick, &out)
	})
	out.Exhausted = false
	return out
}

// pressHypotheses shows the searcher points at which many hypotheses are all but equalities.
// It returns a few at which they are exactly so.
func (sr *searcher) pressHypotheses() (corners [][]expr.Node) {
	if sr.coords.hasObjects || sr.scorer.program.HasHeavyFold() || len(sr.targets) == 0 {
		return nil
	}
	// Either may end the search. The one that suits the hypotheses gives the plainer point.
	if len(sr.coords.conditions) > 2*len(sr.coords.axes) {
		sr.followBarriers()
		return sr.solveInOrder()
	}
	corners = sr.solveInOrder()
	sr.followBarriers()
	return corners
}

// adopt evaluates the first n points, and lets the climbs start from them.
func (sr *searcher) adopt(n int) {
	sr.evaluate(n, false)
	for lane := range n {
		for k, t := range sr.targets {
			sr.bestSamples[k].offer(sr.points[lane], sr.scorer.score(t, lane))
		}
	}
}

// isFree reports whether coordinate i is real, and has room to move.
func (c *coordinateMap) isFree(i int) bool {
	return i < len(c.axes) && !c.axes[i].integer && c.axes[i].lo < c.axes[i].hi
}

// isInequality reports whether a condition compares two numbers that may both be finite.
func isInequality(g *expr.Graph, cond expr.Node) bool {
	op := g.Op(cond)
	return (op == expr.OpLess || op == expr.OpLessEq) && !g.IsInf(g.Arg(cond, 0), -1) && !g.IsInf(g.Arg(cond, 1), 1)
}
