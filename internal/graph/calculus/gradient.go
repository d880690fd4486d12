package calculus

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// NoGradient is the reason why a gradient is undefined.
const NoGradient = "the function is not differentiable there; assume differentiable(f), or take g in subgradients(f, x)"

// Gradient is that at a finite point. It is undefined at a kink, and unknown where kinks might cancel or the rest might have one.
func (f *Function) Gradient(x []expr.Node) []expr.Node {
	g, at := f.g, f.at(x)
	unknown := g.Unknown("the gradient of this formula")
	atKink := g.If(g.Or(g.Bool(len(f.kinks()) <= 1), f.kinksAreConvex()), g.Undefined(NoGradient), unknown)
	readable, kinked := at(f.isReadable()), at(f.isOnKink())
	return each(f.oneSidedGradient(), func(slope node) node { return g.If(readable, g.If(kinked, atKink, at(slope)), unknown) })
}

// isReadable is the condition, in the leaves, that the parts describe the function near the point.
func (f *Function) isReadable() node { return f.g.And(f.defined, f.valid(), f.restIsSmooth()) }

func (f *Function) isOnKink() node {
	g, zero := f.g, f.g.Int(0)
	return g.Or(each(slices.Concat(f.kinks()...), func(k kink) node { return g.And(k.here, g.Less(zero, k.size), g.Not(g.Equal(k.jump, zero))) })...)
}

// oneSidedGradient is a formula in the leaves. On a kink it takes the side before the knot, 0 for the tip of a cone,
// and the first of the greatest pieces.
func (f *Function) oneSidedGradient() []node {
	g, total := f.g, f.slopes(f.quadratic)
	if g.Op(f.restIsSmooth()) != expr.OpFalse {
		total = g.Sum(total, f.slopes(f.rest))
	}
	for _, b := range f.bends {
		total = g.Sum(total, b.back(g, f.slopesOf(b)))
	}
	for _, p := range f.peaks {
		total = g.Sum(total, g.Scaled(p.weight, p.firstSlope(g)))
	}
	return total
}

// slopesOf gives the derivatives of a bend by its forms.
func (f *Function) slopesOf(b bend) []node {
	if b.arcs == nil {
		return []node{b.derivative}
	}
	g, u, zero := f.g, b.u(f.g), f.g.Int(0)
	return each(b.forms, func(form node) node {
		along := g.Int(1) // the derivative of u by the form
		if b.radial && len(b.forms) == 1 {
			along = g.Unary(expr.OpSign, form)
		} else if b.radial {
			along = g.If(g.Less(zero, u), g.Div(form, u), zero)
		}
		slope := g.Mul(b.inner, form)
		if !f.isZero(b.start) {
			slope = g.Add(g.Mul(b.start, along), slope)
		}
		if b.knot == expr.None {
			return slope
		}
		past := g.Add(g.Add(b.before(g), b.jump), g.Mul(b.outer, g.Sub(u, b.knot)))
		return g.If(g.LessEq(u, b.knot), slope, g.Mul(past, along))
	})
}

// Nearby is a vector that is a subgradient at x if the function is convex. It is v itself, if that is one and the kinks at x are simple.
func (f *Function) Nearby(x, v []expr.Node) []expr.Node {
	g, at, zero := f.g, f.at(x), f.g.Int(0)
	base := each(f.oneSidedGradient(), at)
	near, wanted := base, g.Difference(v, base)
	for _, b := range f.bends {
		if b.arcs == nil {
			continue
		}
		u, none := at(b.u(g)), slices.Repeat([]node{zero}, len(b.rows))
		shares := each(b.rows, func(row []node) node { return g.If(g.Less(zero, b.size), g.Div(g.Dot(row, wanted), b.size), zero) })
		if b.radial && !f.isZero(b.start) {
			length := g.Dot(shares, shares)
			inBall := g.Either(g.LessEq(length, g.Square(b.start)), shares, g.Scaled(g.Div(b.start, g.Sqrt(length)), shares))
			near = g.Sum(near, b.back(g, g.Either(g.Equal(u, zero), inBall, none)))
		}
		if !f.isZero(b.jump) {
			outward := []node{g.Int(1)}
			if b.radial {
				outward = each(b.forms, func(form node) node { return g.Div(at(form), b.knot) })
			}
			share := g.Max(zero, g.Min(g.Dot(shares, outward), b.jump))
			near = g.Sum(near, b.back(g, g.Either(g.Equal(u, b.knot), g.Scaled(share, outward), none)))
		}
	}
	for _, p := range f.peaks {
		first, top := each(p.firstSlope(g), at), at(g.Combine(expr.OpMaxOver, p.forms))
		move := f.zeros()
		for i, row := range p.rows {
			other := g.Scaled(p.weight, g.Difference(row, first))
			missed, otherMissed := g.Difference(wanted, move), g.Difference(wanted, other)
			move = g.Either(g.And(g.LessEq(top, at(p.forms[i])), g.Less(g.Dot(otherMissed, otherMissed), g.Dot(missed, missed))), other, move)
		}
		near = g.Sum(near, move)
	}
	return near
}

// Supports tells whether v is a subgradient at x; both are finite. A subgradient is also one of every small
// neighbourhood, so it is the gradient where there is one. convex is the function's Answer for convexity.
func (f *Function) Supports(x, v []expr.Node, convex Answer) Answer {
	g, at := f.g, f.at(x)
	local, readable := g.Same(v, f.Nearby(x, v)), at(f.isReadable())
	// Where this holds, Nearby may miss a subgradient.
	intricate := g.Not(readable)
	if len(f.kinks()) > 0 && (len(f.peaks) > 0 || !f.bendsAreApart()) {
		intricate = g.Or(intricate, at(f.isOnKink()))
	}
	a := Answer{Needs: g.Or(intricate, local), Suffices: convex.Suffices, Exact: g.Bool(false)}
	if g.Op(intricate) != expr.OpFalse {
		a.Suffices = g.And(convex.Suffices, readable, local)
	}
	if len(f.bends)+len(f.peaks) == 0 { // a quadratic that is not convex lies above none of its tangents
		a.Exact = convex.Exact
	}
	return a
}

// analytic are the operations of one or two numbers that are smooth wherever their arguments are finite.
var analytic = []expr.Op{
	expr.OpNeg, expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpExp, expr.OpExpm1, expr.OpSoftplus, expr.OpSin, expr.OpCos,
	expr.OpAtan, expr.OpSinh, expr.OpCosh, expr.OpTanh, expr.OpErf, expr.OpErfc,
}

// restIsSmooth is a condition, in the leaves, under which every operation of the rest is smooth near the point and no
// branch is about to change. Its formal derivatives are then the true ones. It fails for an operation that it does not know.
func (f *Function) restIsSmooth() node {
	g, zero := f.g, f.g.Int(0)
	if g.HasFold(f.rest) {
		return g.Bool(false)
	}
	nodes := slices.DeleteFunc(g.Reachable(f.rest), f.isConstant)
	branches := slices.ContainsFunc(nodes, func(n node) bool { return g.Op(n) == expr.OpIf })
	conds := []node{g.Finite(f.rest)}
	for _, n := range nodes { // arguments come first, so a condition is reached only where its own parts are finite
		op, args := g.Op(n), g.Args(n)
		f.spend(1)
		for _, arg := range args {
			if f.isConstant(arg) && !g.IsReal(arg) {
				if branches || g.Op(arg).IsCondition() {
					return g.Bool(false) // it might be undefined in a branch that does not count
				}
				conds = append(conds, g.Finite(arg))
			}
		}
		switch {
		case len(args) == 0, slices.Contains(analytic, op), op == expr.OpPowInt && g.Aux(n) >= 0:
		case op == expr.OpIf, op == expr.OpAnd, op == expr.OpOr, op == expr.OpNot:
		case op == expr.OpDiv:
			conds = append(conds, g.Not(g.Equal(args[1], zero)))
		case op == expr.OpAbs, op == expr.OpSign, op == expr.OpPowInt:
			conds = append(conds, g.Not(g.Equal(args[0], zero)))
		case op == expr.OpSqrt, op == expr.OpLog, op == expr.OpPow, op == expr.OpXLogX:
			conds = append(conds, g.Less(zero, args[0]))
		case op == expr.OpLog1p:
			conds = append(conds, g.Less(g.Int(-1), args[0]))
		case op == expr.OpMin, op == expr.OpMax, op.IsComparison():
			conds = append(conds, g.Not(g.Equal(args[0], args[1])))
		default:
			return g.Bool(false)
		}
	}
	return g.And(conds...)
}
