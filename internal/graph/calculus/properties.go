package calculus

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Property is one that holds on the whole space, with a constant that is finite and not negative.
type Property int

// The properties. Convex has the constant of strong convexity, and Differentiable ignores its constant.
const (
	Convex Property = iota
	Differentiable
	Smooth
	Lipschitz
)

// Answer is what the parts of a function tell of a condition.
type Answer struct {
	// Needs is necessary. It is undefined where the function is so at every point.
	Needs expr.Node
	// Given Needs, Suffices is sufficient; and where Exact holds it is necessary too.
	Suffices, Exact expr.Node
}

// Has tells what the parts say of a property.
func (f *Function) Has(p Property, constant expr.Node) Answer {
	g, valid := f.g, f.valid()
	if f.hasRest() && (p != Differentiable || g.Op(f.restIsSmooth()) != expr.OpTrue) {
		return Answer{f.defined, g.Bool(false), g.Bool(false)}
	}
	exact := len(f.bends)+len(f.peaks) <= 1 && (len(f.bends) == 0 || f.bends[0].even)
	var suffices node
	if p == Lipschitz {
		var sharp bool
		suffices, sharp = f.isLipschitz(constant)
		exact = exact && sharp
	} else {
		suffices = f.isCurved(p, constant, f.hessian(f.quadratic), f.isSemidefinite)
	}
	return Answer{f.defined, g.And(valid, suffices), g.And(g.Bool(exact), valid)}
}

// Enough is a condition on two points that gives the property if it holds for all of them, or None.
// It bounds the derivatives of the rest.
func (f *Function) Enough(p Property, constant expr.Node, x, y []expr.Node) expr.Node {
	g, smooth := f.g, f.restIsSmooth()
	if !f.hasRest() || g.Op(smooth) == expr.OpFalse {
		return expr.None
	}
	whole := g.Add(f.quadratic, f.rest)
	var bounded node
	if p == Lipschitz {
		slopes, room := f.slopes(whole), g.Sub(constant, g.Total(f.steepnesses()...))
		bounded = g.And(f.tailsAreFlat(), g.LessEq(g.Int(0), room), g.LessEq(g.Dot(slopes, slopes), g.Square(room)))
	} else {
		bounded = f.isCurved(p, constant, f.hessian(whole), func(m matrix) node {
			if m.isDiagonal(g) {
				return f.isSemidefinite(m)
			}
			return g.LessEq(g.Int(0), g.Dot(y, each(m, func(row []node) node { return g.Dot(row, y) })))
		})
	}
	return f.at(x)(g.And(f.valid(), smooth, bounded))
}

// Means is a condition on two points that holds for all of them exactly if the function has the property, or None.
// A formula is measurable, so it is convex if it is so at midpoints; and it is L-smooth exactly if
// L/2*norm(x)^2 + f and L/2*norm(x)^2 - f are convex.
func (f *Function) Means(p Property, constant expr.Node, x, y []expr.Node) expr.Node {
	g, step := f.g, f.g.Difference(x, y)
	fx, fy, apart := f.At(x), f.At(y), g.Dot(step, step)
	sag := g.Sub(g.Add(fx, fy), g.Mul(g.Int(2), f.At(each(g.Sum(x, y), g.Half))))
	allowed := g.Div(g.Mul(constant, apart), g.Int(4))
	switch finite := g.Finite(fx, fy); p {
	case Convex:
		return g.And(finite, g.LessEq(allowed, sag))
	case Smooth:
		return g.And(finite, g.LessEq(sag, allowed), g.LessEq(g.Neg(allowed), sag))
	case Lipschitz:
		return g.And(finite, g.LessEq(g.Square(g.Sub(fx, fy)), g.Mul(g.Square(constant), apart)))
	}
	return expr.None
}

// isCurved bounds the curvature, given the Hessian of all but the bends and the peaks.
func (f *Function) isCurved(p Property, constant node, hessian matrix, semidefinite func(matrix) node) node {
	g := f.g
	// atLeast says that sign times the function has a curvature of at least the bound, away from its kinks.
	atLeast := func(sign, bound node) node {
		cases := []matrix{matrix(each(hessian, func(row []node) []node { return g.Scaled(sign, row) })).shifted(g, g.Neg(bound))}
		for _, b := range f.bends {
			curvatures := slices.Compact(g.Scaled(sign, b.curvatures))
			if len(f.bends) > 1 {
				curvatures = []node{g.Combine(expr.OpMinOver, curvatures)}
			}
			f.spend(len(b.rows) * len(hessian) * len(hessian))
			cases = each(curvatures, func(c node) matrix { return cases[0].bent(g, c, b.rows) })
		}
		return g.And(each(cases, semidefinite)...)
	}
	switch p {
	case Convex:
		return g.And(f.kinksAreConvex(), atLeast(g.Int(1), constant))
	case Smooth:
		return g.And(f.hasNoKinks(), atLeast(g.Int(1), g.Neg(constant)), atLeast(g.Int(-1), g.Neg(constant)))
	}
	return f.hasNoKinks()
}

// isLipschitz bounds the gradient of a function with no rest. sharp says that, if there is at most one
// bend or peak, the bound is attained and no curvature of the quadratic can cancel that of a tail.
func (f *Function) isLipschitz(constant node) (cond node, sharp bool) {
	g, linear := f.g, f.coefficients(f.quadratic)
	curved := func(n node) bool { return !f.isZero(n) }
	hessian := slices.DeleteFunc(slices.Concat(f.hessian(f.quadratic)...), f.isZero)
	flat := g.And(g.Same(hessian, slices.Repeat([]node{g.Int(0)}, len(hessian))), f.tailsAreFlat())
	sharp = len(hessian) == 0 || !slices.ContainsFunc(f.bends, func(b bend) bool { return slices.ContainsFunc(b.tails, curved) })
	within := func(v []node) node {
		if v = slices.DeleteFunc(slices.Clone(v), f.isZero); len(v) == 1 {
			return g.And(g.LessEq(v[0], constant), g.LessEq(g.Neg(v[0]), constant))
		}
		return g.LessEq(g.Dot(v, v), g.Square(constant))
	}
	shifted := func(v []node) node { return within(g.Sum(linear, v)) }
	switch lone := len(f.bends)+len(f.peaks) == 1; {
	case len(f.bends)+len(f.peaks) == 0:
		return g.And(flat, within(linear)), sharp
	case lone && len(f.peaks) == 1:
		p := f.peaks[0]
		return g.And(flat, g.And(each(p.rows, func(row []node) node { return shifted(g.Scaled(p.weight, row)) })...)), sharp
	case lone && f.bends[0].even && (len(f.bends[0].rows) == 1 || !slices.ContainsFunc(linear, curved)):
		b := f.bends[0]
		slopes := b.slopes
		if b.radial {
			slopes = slices.Concat(slopes, each(slopes, g.Neg))
		}
		return g.And(flat, g.And(each(slopes, func(s node) node { return shifted(g.Scaled(s, b.rows[0])) })...)), sharp
	case len(f.peaks) == 0 && !slices.ContainsFunc(linear, curved) && f.bendsAreApart():
		return g.And(flat, within(f.steepnesses())), sharp
	}
	total := g.Add(g.Sqrt(g.Dot(linear, linear)), g.Total(f.steepnesses()...))
	return g.And(flat, g.LessEq(total, constant)), sharp && len(f.bends) == 1 && len(f.bends[0].rows) == len(f.leaves)
}

func (f *Function) tailsAreFlat() node {
	g := f.g
	return g.And(each(f.bends, func(b bend) node {
		return g.And(each(b.tails, func(tail node) node { return g.Or(g.LessEq(b.size, g.Int(0)), g.Equal(tail, g.Int(0))) })...)
	})...)
}

// steepnesses bounds the norm of the gradient of each bend and peak, if the tails are flat.
func (f *Function) steepnesses() []node {
	g := f.g
	return slices.Concat(each(f.bends, func(b bend) node {
		return g.Mul(g.Sqrt(b.size), g.Combine(expr.OpMaxOver, each(b.slopes, g.Abs)))
	}), each(f.peaks, func(p peak) node {
		return g.Mul(g.Abs(p.weight), g.Sqrt(g.Combine(expr.OpMaxOver, each(p.rows, func(row []node) node { return g.Dot(row, row) }))))
	}))
}

// bendsAreApart reports whether all the rows of the bends are orthogonal, and even within each.
func (f *Function) bendsAreApart() bool {
	return !slices.ContainsFunc(f.bends, func(b bend) bool { return !b.even }) &&
		f.areOrthogonal(slices.Concat(each(f.bends, func(b bend) [][]node { return b.rows })...))
}

// IsReal tells whether the function has a finite value everywhere. Unlike a property, that fails where a requirement does.
func (f *Function) IsReal() Answer {
	g := f.g
	return Answer{Needs: g.And(f.required...), Suffices: g.And(f.valid(), g.Bool(g.IsReal(f.rest))), Exact: g.Bool(false)}
}
