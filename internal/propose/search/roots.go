package search

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// root is an equation that is solved numerically for one coordinate. That coordinate becomes a guide:
// its variable takes the nearest solution below it, so that the search reaches every branch.
type root struct {
	guide int
	// value is the solution, as a supremum. The sides have the guide as their unknown.
	value, left, right expr.Node
}

func (c *coordinateMap) isGuide(i int) bool {
	return slices.ContainsFunc(c.roots, func(r root) bool { return r.guide == i })
}

// unknownsOf lists the coordinates that an equation may be solved for. Those that a root rests on must stay as they are.
func (c *coordinateMap) unknownsOf(left, right expr.Node) []int {
	return slices.DeleteFunc(c.g.Vars(left, right), func(i int) bool {
		return i >= len(c.axes) || slices.ContainsFunc(c.roots, func(r root) bool { return c.g.DependsOn(r.value, c.g.Var(i)) })
	})
}

const (
	// mostRoots keeps a point readable, and cheap: each root takes some 200 evaluations of its equation.
	mostRoots = 3
	// rootResidual tells a solution from a pole or a jump, as a share of the residual at the guide.
	rootResidual = 1_000_000
)

// solveByRoots removes the equality hypotheses that solveEqualities has left.
func (c *coordinateMap) solveByRoots(rng *rand.Rand) {
	g := c.g
	for k := 0; k < len(c.conditions) && len(c.roots) < mostRoots && !c.hasObjects; k++ {
		equation := c.conditions[k].node
		if c.conditions[k].kind != hypothesis || g.Op(equation) != expr.OpEqual {
			continue
		}
		r := root{left: writable(g, g.Arg(equation, 0)), right: writable(g, g.Arg(equation, 1))}
		if r.left == expr.None || r.right == expr.None {
			continue
		}
		unknowns := slices.DeleteFunc(c.unknownsOf(r.left, r.right), func(i int) bool { return !c.isFree(i) })
		if len(unknowns) == 0 {
			continue
		}
		r.guide = unknowns[rng.IntN(len(unknowns))]
		unknown, residual, zero := g.Var(r.guide), g.Sub(r.left, r.right), g.Int(0)
		// The hypotheses above it may be what gives the equation a value.
		var within []expr.Node
		for _, cond := range c.conditions[:k] {
			if cond.kind != conclusion && g.Op(cond.node) != expr.OpEqual && g.DependsOn(cond.node, unknown) {
				within = append(within, cond.node)
			}
		}
		at := func(n, t expr.Node) expr.Node { return g.Substitute(n, map[expr.Node]expr.Node{unknown: t}) }
		a, lo := &c.axes[r.guide], g.NegInf()
		if a.loEnd != expr.None {
			lo = a.loEnd
		}
		r.value = g.Sup(lo, unknown, expr.Ends{LoOpen: a.loOpen}, func(t expr.Node) expr.Node {
			crossed := g.LessEq(g.Mul(g.Unary(expr.OpSign, residual), at(residual, t)), zero)
			return g.If(g.And(at(g.And(within...), t), crossed), t, g.NegInf())
		})
		solves := g.LessEq(g.Mul(g.Int(rootResidual), g.Abs(at(residual, r.value))), g.Abs(residual))
		c.conditions[k].node = g.Bool(true)
		c.substitute(unknown, r.value)
		c.conditions = slices.Insert(c.conditions, 0, condition{guard, g.Less(g.NegInf(), r.value)}, condition{guard, solves})
		c.roots = append(slices.Clip(c.roots), r)
	}
}

// writableNodes bounds an equation that a point spells out.
const writableNodes = 400

// writable is n with its sums written out and without the guards on its parts, or None if the claim language cannot spell it.
func writable(g *expr.Graph, n expr.Node) expr.Node {
	unroller := expr.NewRewriter(g, g, nil)
	unroller.Unroll = writableNodes
	done := map[expr.Node]expr.Node{}
	var rewrite func(n expr.Node) expr.Node
	rewrite = func(n expr.Node) expr.Node {
		if m, ok := done[n]; ok {
			return m
		}
		op, args := g.Op(n), slices.Clone(g.Args(n))
		switch {
		case op == expr.OpSup: // an earlier root
			return n
		case op == expr.OpIf && g.Op(args[2]) == expr.OpUndefined:
			return rewrite(args[1])
		case len(done) > writableNodes, op.IsFold(), slices.Contains(unspelled, op):
			return expr.None
		}
		for i, a := range args {
			if args[i] = rewrite(a); args[i] == expr.None {
				return expr.None
			}
		}
		done[n] = g.With(n, args...)
		return done[n]
	}
	return rewrite(unroller.Rewrite(n))
}

// unspelled are the operations that Graph.Format does not write as the claim language does.
var unspelled = []expr.Op{expr.OpUndefined, expr.OpNear, expr.OpPolygamma, expr.OpDraw, expr.OpSpectral, expr.OpPick, expr.OpGammaP, expr.OpBetaI}

// pinRoots adds to replace, which gives the coordinates in the graph to, an exact value for each root.
func (c *coordinateMap) pinRoots(to *expr.Graph, replace map[expr.Node]expr.Node) {
	for _, r := range c.roots {
		guide := replace[c.g.Var(r.guide)]
		estimate := floateval.Values(machine.Compile(to, expr.NewRewriter(c.g, to, replace).Rewrite(r.value))).Value(0)[0]
		if replace[r.value] = guide; math.IsNaN(estimate) || math.IsInf(estimate, 0) {
			continue
		}
		unknown := to.Fresh()
		replace[c.g.Var(r.guide)] = unknown
		sides := expr.NewRewriter(c.g, to, replace)
		replace[r.value] = exactRoot(to, sides.Rewrite(r.left), sides.Rewrite(r.right), unknown, estimate)
		replace[c.g.Var(r.guide)] = guide
	}
}

// rootAccuracy is well above the error of a supremum in floats.
const rootAccuracy = 1e-9

// exactRoot is the solution near an estimate: a short fraction if one is exact, or else the last point of a
// short interval at which one side is at most the other. certify knows that the sides are equal there.
func exactRoot(g *expr.Graph, left, right, unknown expr.Node, estimate float64) expr.Node {
	at := func(n, t expr.Node) expr.Node { return g.Substitute(n, map[expr.Node]expr.Node{unknown: t}) }
	simple := g.Int(0)
	if p, q, ok := nearFraction(estimate, readableDenominator, rootAccuracy); ok {
		simple = g.Frac(p, q)
	}
	if math.Abs(estimate) < rootAccuracy || !g.IsInt(simple, 0) {
		if at(left, simple) == at(right, simple) {
			return simple
		}
	}
	residual := func(t *big.Rat) float64 {
		return floateval.Values(machine.Compile(g, at(g.Sub(left, right), g.Rat(t)))).Value(0)[0]
	}
	below, above := shortRat(estimate-rootAccuracy*math.Abs(estimate)), shortRat(estimate+min(rootAccuracy*math.Abs(estimate), math.MaxFloat64-estimate))
	for _, digits := range []int{3, 5, 8} {
		lo, hi := roundDigits(below, digits, -1), roundDigits(above, digits, 1)
		first, last := residual(lo), residual(hi)
		if first > 0 && last < 0 {
			left, right = right, left
		} else if !(first < 0 && last > 0) {
			continue
		}
		return g.Sup(g.Rat(lo), g.Rat(hi), expr.Ends{}, func(t expr.Node) expr.Node {
			return g.If(g.LessEq(at(left, t), at(right, t)), t, g.NegInf())
		})
	}
	return g.Rat(shortRat(estimate))
}
