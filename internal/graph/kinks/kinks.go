// Package kinks differentiates formulas that have branches.
//
// The formal derivative follows the branch that is taken at the point. That is wrong where a branch
// is about to change: it gives 2 for max(x, 0) - max(-x, 0) at 0. At such a tie, the derivative is
// taken from each side, and exists if both sides meet the function's value with one slope.
// Where an operation may jump and has no rule for its sides, the derivative is undefined.
// Each operation declares which of these it does: see expr.Break.
package kinks

import (
	"errors"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// The reasons why a derivative cannot be written.
var (
	ErrNoFormula  = errors.New("an operation has no formula for its derivative")
	ErrMovingJump = errors.New("a jump may move through an integral")
)

// Context is what a Finder needs of its caller.
type Context struct {
	Spend func(steps int)
	// Knows may report that a condition holds at every point where the derivative is taken.
	Knows func(cond expr.Node) bool
}

// Finder finds the derivatives of formulas by one leaf.
type Finder struct {
	Context
	g    *expr.Graph
	leaf expr.Node
	// integrated are the variables of the integrals that have been opened.
	integrated []expr.Node
	// charts write the variable of each integral as an analytic function of any real, which covers its range.
	charts map[expr.Node]expr.Node
	// ranges do the same for the variable of any opened fold, more tightly but not analytically.
	ranges map[expr.Node]expr.Node
	uses   map[[2]expr.Node]bool
	ties   map[use]expr.Node
	sides  map[sidedUse]expr.Node
	// swept says that a kink moves through an integral, and jumps that a jump may.
	swept, jumps bool
	// stretches says that the only ties to find are those of kinks on a stretch of an integral.
	stretches bool
}

// By returns a Finder for a variable or a placeholder.
func By(g *expr.Graph, leaf expr.Node, c Context) *Finder {
	return &Finder{
		Context: c, g: g, leaf: leaf, charts: map[expr.Node]expr.Node{}, ranges: map[expr.Node]expr.Node{},
		uses: map[[2]expr.Node]bool{}, ties: map[use]expr.Node{}, sides: map[sidedUse]expr.Node{},
	}
}

// Slope is the derivative of y where y is finite. Ties do not count if it is needed only
// for almost every value of the leaf, while all else in y stays fixed.
func (k *Finder) Slope(y expr.Node, almostEverywhere bool) (expr.Node, error) {
	y = k.withFlatPowers(y, map[expr.Node]expr.Node{})
	g, formal := k.g, k.formal(y)
	if formal == expr.None {
		return expr.None, ErrNoFormula
	}
	tie := k.tie(y, differentiated)
	if k.jumps {
		return expr.None, ErrMovingJump
	}
	if almostEverywhere {
		tie = g.Bool(false)
	}
	if g.Op(tie) == expr.OpFalse && !k.swept {
		return formal, nil
	}
	left, right := k.beside(y, g.Int(-1), differentiated), k.beside(y, g.Int(1), differentiated)
	before, after := k.formal(left), k.formal(right)
	if k.swept {
		// The sides of kinks that cancel agree, where the formal derivative may not.
		formal = g.Half(g.Add(before, after))
	}
	smooth := g.And(g.Equal(left, y), g.Equal(right, y), g.Equal(before, after))
	return g.If(tie, g.Require(smooth, after, "there is no derivative at a kink or a jump"), formal), nil
}

func (k *Finder) formal(n expr.Node) expr.Node {
	k.Spend(len(k.g.Reachable(n)))
	return k.g.Diff(n, k.leaf)
}

// moves is false only if n is constant between its ties.
func (k *Finder) moves(n expr.Node) bool { return k.holds(n, k.leaf) && k.formal(n) != k.g.Int(0) }

func (k *Finder) holds(n, leaf expr.Node) bool {
	key := [2]expr.Node{n, leaf}
	if _, ok := k.uses[key]; !ok {
		k.uses[key] = n == leaf || slices.ContainsFunc(k.g.Args(n), func(a expr.Node) bool { return k.holds(a, leaf) })
	}
	return k.uses[key]
}

func (k *Finder) isIntegrated(n expr.Node) bool {
	return slices.ContainsFunc(k.integrated, func(x expr.Node) bool { return k.holds(n, x) })
}

// isGuard reports whether an if only marks the edge of a domain, where one side is enough.
// Beyond the edge of what we know, as beside the row of a table, the function goes on.
func (k *Finder) isGuard(n expr.Node) bool {
	beyond := k.g.Arg(n, 2)
	return k.g.Op(beyond) == expr.OpUndefined && !k.g.HasUnknown(beyond)
}

// open gives the body of a loop or an integral at a new placeholder.
func (k *Finder) open(n expr.Node) (index, body expr.Node) {
	g, index := k.g, k.g.Fresh()
	if lo, hi := k.inRange(g.Arg(n, 0)), k.inRange(g.Arg(n, 1)); g.IsReal(lo) && g.Op(n).IsLoop() {
		k.ranges[index] = g.Add(lo, g.Abs(index))
	} else if g.IsReal(lo) && (g.IsReal(hi) || g.IsInf(hi, 1)) {
		k.ranges[index] = g.Add(g.Min(lo, hi), g.Exp(index))
	}
	return index, g.Open(n, index)
}

func (k *Finder) reopened(body, index expr.Node) func(expr.Node) expr.Node {
	return func(x expr.Node) expr.Node { return k.g.Substitute(body, map[expr.Node]expr.Node{index: x}) }
}

// inRange makes the variables of the opened folds in n stay in their ranges, whatever their placeholders are.
func (k *Finder) inRange(n expr.Node) expr.Node {
	ranges := map[expr.Node]expr.Node{}
	for _, m := range k.g.Reachable(n) {
		if within, ok := k.ranges[m]; ok {
			ranges[m] = within
		}
	}
	return k.g.Substitute(n, ranges)
}

// never reports whether cond is known to fail, for all values of the variables of the opened folds.
func (k *Finder) never(cond expr.Node) bool { return k.Knows(k.g.Not(k.inRange(cond))) }
