package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// hypotheses is what the Bind and Assume steps so far say. All that is lowered later is used only where they hold.
type hypotheses struct {
	stepsRead int
	given     map[expr.Node]bool
	ranges    map[expr.Node]interval.Interval // of the variables, and of their differences
	// follows, if set, decides what does not follow simply.
	follows Follows
}

// Follows may report that the last step of a problem is defined and holds wherever it is reached.
// A wrong yes makes the lowering wrong. It must leave the problem as it is.
type Follows func(*problem.Problem) bool

// LowerSparing is Lower, and also leaves out each edge case that follows rules out.
func (c *Claim) LowerSparing(s Shape, follows Follows) (*problem.Problem, error) {
	l := c.lowering(s)
	l.follows, l.dist.KnowsMeans = follows, true
	return l.problem()
}

// knows reports whether cond follows simply from the lines above. It lets a
// formula leave out an edge case, such as a weight of 0, that they rule out.
func (l *lowering) knows(cond expr.Node) bool {
	g := l.g
	if len(g.Args(cond)) == 0 {
		return g.Op(cond) == expr.OpTrue
	}
	l.readHypotheses()
	return every(g.Conjuncts(cond), func(c expr.Node) bool {
		switch op, args := g.Op(c), g.Args(c); {
		case l.given[c]:
		case op == expr.OpEqual && c == g.IsInteger(args[1]) && g.IsReal(args[1]) && l.isWhole(args[1]):
		case op == expr.OpLess && l.startsAbove(args[1], args[0]):
		default:
			return !g.HasFold(c) && l.enclosed(c).Truth(0).Holds() || l.isShown(c)
		}
		return true
	})
}

func (l *lowering) isShown(cond expr.Node) bool {
	if l.follows == nil || l.hasPlaceholder(cond) {
		return false
	}
	soFar := l.out
	soFar.Steps = append(slices.Clone(soFar.Steps), problem.Step{Kind: problem.Show, Cond: cond})
	return l.follows(&soFar)
}

func (l *lowering) hasPlaceholder(n expr.Node) bool {
	return slices.ContainsFunc(l.g.Reachable(n), func(m expr.Node) bool { return l.g.Op(m) == expr.OpBound && l.g.Aux(m) < 0 })
}

// startsAbove reports whether y is a variable whose interval is open at x, or at another such variable.
func (l *lowering) startsAbove(y, x expr.Node) bool {
	for l.g.Op(y) == expr.OpVar && l.g.Aux(y) < len(l.out.Vars) && l.out.Vars[l.g.Aux(y)].LoOpen {
		if y = l.out.Vars[l.g.Aux(y)].Lo; y == x {
			return true
		}
	}
	return false
}

func (l *lowering) readHypotheses() {
	g := l.g
	for ; l.stepsRead < len(l.out.Steps); l.stepsRead++ {
		step := l.out.Steps[l.stepsRead]
		if step.Kind == problem.Show {
			continue
		}
		for _, i := range step.Block.Vars {
			if values := l.out.Vars[i].Values; len(values) > 0 {
				l.narrow(g.Var(i), g.Combine(expr.OpMinOver, values), g.Combine(expr.OpMaxOver, values), false)
			}
		}
		for _, c := range g.Conjuncts(step.Cond) {
			if l.given[c] = true; g.Op(c) != expr.OpLess && g.Op(c) != expr.OpLessEq {
				continue
			}
			x, y, strictly := g.Arg(c, 0), g.Arg(c, 1), g.Op(c) == expr.OpLess
			l.narrow(x, g.NegInf(), y, strictly)
			l.narrow(y, x, g.Inf(), strictly)
			if g.Op(x) == expr.OpVar && g.Op(y) == expr.OpVar {
				l.narrow(g.Sub(y, x), g.Int(0), g.Inf(), strictly)
			}
		}
	}
}

// narrow records that x lies between lo and hi, where that bounds a variable or a finite difference.
func (l *lowering) narrow(x, lo, hi expr.Node, strictly bool) {
	g := l.g
	l.spend(1)
	switch op := g.Op(x); {
	case op == expr.OpMin && g.IsInf(hi, 1), op == expr.OpMax && g.IsInf(lo, -1):
		l.narrow(g.Arg(x, 0), lo, hi, strictly)
		l.narrow(g.Arg(x, 1), lo, hi, strictly)
	case (op == expr.OpVar || op == expr.OpSub && g.IsReal(x)) && !g.HasFold(lo) && !g.HasFold(hi):
		ends := l.enclosed(lo, hi, x)
		l.ranges[x] = interval.Intersect(ends.Value(2), interval.Span(ends.Value(0), ends.Value(1), strictly, strictly))
	}
}

func (l *lowering) rangeOf(n expr.Node) interval.Interval {
	if known, ok := l.ranges[n]; ok && known.HasReal() {
		return known
	}
	return interval.Reals()
}

// enclosed evaluates nodes without folds over the ranges of the variables, and over all values of the placeholders.
func (l *lowering) enclosed(roots ...expr.Node) *machine.Evaluator[interval.Interval] {
	scratch, inputs := expr.New(), map[expr.Node]expr.Node{}
	var ranges []interval.Interval
	for _, n := range l.g.Reachable(roots...) {
		l.spend(1)
		if _, bounded := l.ranges[n]; bounded || l.g.Op(n) == expr.OpVar || l.g.Op(n) == expr.OpBound {
			inputs[n], ranges = scratch.Var(len(ranges)), append(ranges, l.rangeOf(n))
		}
	}
	e := machine.Compile(scratch, slicex.Map(roots, expr.NewRewriter(l.g, scratch, inputs).Rewrite)...).Boxes()
	e.Run(ranges)
	return e
}

// knowsAtThePoint is knows, with each placeholder of a derivative at its own value. It says nothing of the points beside that.
func (l *lowering) knowsAtThePoint(cond expr.Node) bool {
	for len(l.points) > 0 {
		points := map[expr.Node]expr.Node{}
		for _, n := range l.g.Reachable(cond) {
			if point, ok := l.points[n]; ok {
				points[n] = point
			}
		}
		if len(points) == 0 {
			break
		}
		cond = l.g.Substitute(cond, points)
	}
	return l.knows(cond)
}

// movesThrough0 reports whether a derivative varies x at a point where x can be 0.
func (l *lowering) movesThrough0(x expr.Node) bool {
	isMoved := func(n expr.Node) bool { _, ok := l.points[n]; return ok }
	return len(l.points) > 0 && slices.ContainsFunc(l.g.Reachable(x), isMoved) && !l.knowsAtThePoint(l.g.Not(l.g.Equal(x, l.g.Int(0))))
}
