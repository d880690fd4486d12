package certify

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// A solution with no closed form is written s = sup(t for t in [lo, hi] if L(t) <= R(t)). If L and R are continuous on [lo, hi],
// L(lo) <= R(lo) and L(hi) > R(hi), then s < hi is the greatest point of a closed set, past which L > R. So L(s) = R(s).

// equalAtRoot reports whether two finite constants are the sides of the equation of such a solution in them.
func (s *settler) equalAtRoot(x, y expr.Node) bool {
	g := s.g
	return (g.HasFold(x) || g.HasFold(y)) && slices.ContainsFunc(g.Reachable(x, y), func(n expr.Node) bool {
		left, right, ok := s.sidesAtRoot(n)
		return ok && (left == x && right == y || left == y && right == x ||
			s.areZeroTogether(g.Sub(x, y), g.Sub(left, right)))
	})
}

// areZeroTogether reports whether a finite constant is, by algebra, plus or minus the residual of a root.
func (s *settler) areZeroTogether(difference, residual expr.Node) bool {
	// Algebra needs every part to be finite.
	parts := &settler{decider: s.decider, output: map[expr.Node]int{}, finite: map[expr.Node]bool{}}
	parts.values = s.run(firstPrecision, parts.collect(residual, nil)...)
	return parts.isFinite(residual) && (s.isZero(s.g.Sub(difference, residual)) || s.isZero(s.g.Add(difference, residual)))
}

// sidesAtRoot gives L(n) and R(n), if n is a solution in the form above and all its conditions are certain.
func (d *decider) sidesAtRoot(n expr.Node) (left, right expr.Node, ok bool) {
	g := d.g
	if g.Op(n) != expr.OpSup || g.Ends(n) != (expr.Ends{}) || !g.IsConstant(n) {
		return left, right, false
	}
	lo, hasLo := g.RatValue(g.Arg(n, 0))
	hi, hasHi := g.RatValue(g.Arg(n, 1))
	t := g.Var(0)
	body := g.Open(n, t)
	if !hasLo || !hasHi || lo.Cmp(hi) >= 0 || g.Op(body) != expr.OpIf || g.Arg(body, 1) != t || !g.IsInf(g.Arg(body, 2), -1) {
		return left, right, false
	}
	cond := g.Arg(body, 0)
	at := func(m, value expr.Node) expr.Node { return g.Substitute(m, map[expr.Node]expr.Node{t: value}) }
	if g.Op(cond) != expr.OpLessEq || !d.areContinuous(g.Args(cond), t, bigival.Hull(bigival.Rat(lo, firstPrecision), bigival.Rat(hi, firstPrecision))) {
		return left, right, false
	}
	ends := d.run(firstPrecision, at(cond, g.Arg(n, 0)), at(cond, g.Arg(n, 1)))
	return at(g.Arg(cond, 0), n), at(g.Arg(cond, 1), n), ends.Truth(0).Holds() && ends.Truth(1).Fails()
}

// areContinuous reports whether some functions of the variable t are certainly real and continuous on a range.
func (d *decider) areContinuous(functions []expr.Node, t expr.Node, over bigival.Interval) bool {
	g := d.g
	moves := func(n expr.Node) bool { return g.DependsOn(n, t) }
	roots := slices.Clone(functions)
	for _, n := range g.Reachable(functions...) {
		switch kind := expr.BreakOf(g.Op(n)); {
		case !moves(n):
		case g.Op(n).IsFold():
			return false
		case kind.Kind == expr.Jump:
			roots = append(roots, kind.Where(g, g.Args(n), moves))
		}
	}
	e := machine.Compile(g, roots...).Big(firstPrecision)
	e.Limit, e.Done = d.effort.Work, d.ctx.Done()
	e.Run([]bigival.Interval{over})
	d.work += e.Work
	for k := range roots {
		if k < len(functions) && !e.Value(k).IsReal() || k >= len(functions) && e.Truth(k)&outcome.CanHold != 0 {
			return false
		}
	}
	// This covers the branches, signs and floors.
	return !e.Jumped()
}
