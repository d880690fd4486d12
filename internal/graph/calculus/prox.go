package calculus

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Prox is the one minimiser of f(u) + norm(u - x)^2/(2*eta), for a finite point and a finite, positive eta. It has a formula
// for a quadratic, and for arcs in orthogonal directions beside a multiple of norm(u)^2, where the whole is strictly convex.
func (f *Function) Prox(eta expr.Node, x []expr.Node) []expr.Node {
	g := f.g
	unknown := slices.Repeat([]node{g.Unknown("the proximal point of this formula")}, len(x))
	if f.hasRest() || len(f.peaks) > 0 {
		return unknown
	}
	readable, pulled := f.isReadable(), g.Difference(x, g.Scaled(eta, f.coefficients(f.quadratic)))
	stiffness := matrix(each(f.hessian(f.quadratic), func(row []node) []node {
		return each(row, func(h node) node { return g.If(g.Bool(f.isZero(h)), h, g.Mul(eta, h)) })
	})).shifted(g, g.Int(1))
	centre, definite := f.solve(stiffness, pulled)
	if len(f.bends) == 0 {
		none := slices.Repeat([]node{g.Undefined("f(u) + norm(u - x)^2/(2*eta) has no minimiser, or several")}, len(x))
		return g.Either(readable, g.Either(definite, centre, none), unknown)
	}
	for i, row := range stiffness {
		if row[i] != stiffness[0][0] {
			return unknown
		}
	}
	if !stiffness.isDiagonal(g) || !f.bendsAreApart() || slices.ContainsFunc(f.bends, func(b bend) bool { return b.arcs == nil }) {
		return unknown
	}
	// What is left is the proximal point of the bends at the centre, with a shorter step.
	point, at, conds := centre, f.at(centre), []node{readable, definite, f.kinksAreConvex()}
	for _, b := range f.bends {
		move, convex := f.proximalMove(b, g.Div(eta, stiffness[0][0]), at)
		point, conds = g.Difference(point, move), append(conds, convex)
	}
	return g.Either(g.And(conds...), point, unknown)
}

// proximalMove minimises arcs(u) + (u - from)^2/(2*step), where the measure is from at the centre.
func (f *Function) proximalMove(b bend, eta node, at func(node) node) (move []node, convex node) {
	g, zero, one := f.g, f.g.Int(0), f.g.Int(1)
	from, step := at(b.u(g)), g.Mul(eta, b.size)
	inner, outer := g.Add(one, g.Mul(step, b.inner)), g.Add(one, g.Mul(step, b.outer))
	to := g.Div(g.Sub(from, g.Mul(step, b.start)), inner)
	if b.radial {
		to = g.Max(zero, to)
	}
	if b.knot != expr.None {
		past := g.Sub(g.Sub(from, b.knot), g.Mul(step, g.Add(b.before(g), b.jump)))
		to = g.Add(g.Min(to, b.knot), g.Max(zero, g.Div(past, outer)))
	}
	shifts := []node{g.Sub(from, to)}
	if b.radial {
		shifts = g.Scaled(g.If(g.Less(zero, from), g.Sub(one, g.Div(to, from)), zero), each(b.forms, at))
	}
	shifts = each(shifts, func(shift node) node { return g.Div(shift, b.size) })
	return b.back(g, shifts), g.And(g.Less(zero, b.size), g.Less(zero, inner), g.Less(zero, outer))
}
