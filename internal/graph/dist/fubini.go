package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// A mean may be taken one draw at a time only if the positive or the negative part of the body has a
// finite mean. The ratio of two normal draws has none, though its mean is 0 for each denominator.

// ifExists guards a mean that was taken over the last variable first.
func (b *Builder) ifExists(mean, body node, vars []variable, known bool) node {
	g, last, others := b.g, vars[len(vars)-1], vars[:len(vars)-1]
	isEndless := func(v variable) bool {
		return slices.ContainsFunc(b.scalarTerms(v.Dist), func(t part) bool { return !t.isFinite() })
	}
	if known || b.err != nil || g.IsNonNegative(body) || !slices.ContainsFunc(others, isEndless) || b.hasAllMoments(body, vars) {
		return mean
	}
	defer func(used [len(methodNames)]bool) { b.used = used }(b.used)
	if !b.g.MayBeInfinite(mean) && !b.g.MayBeInfinite(b.meanOf(g.Square(body), vars, true)) {
		return mean
	}
	hasFinite := func(side node) node { return g.Less(b.meanOf(b.positivePart(side, last), others, true), g.Inf()) }
	exists := hasFinite(g.Neg(body))
	if g.Op(exists) != expr.OpTrue {
		exists = g.Or(exists, hasFinite(body))
	}
	return g.Require(exists, mean, "terms of both signs in this mean diverge")
}

// isFinite reports whether a law that is no mixture has finitely many values.
func (p *Dist) isFinite() bool {
	_, counted := p.law.(binomial)
	return counted || p.table != nil
}

// positivePart bounds the mean of max(body, 0) over one variable from above.
func (b *Builder) positivePart(body node, v variable) node {
	g, e := b.g, b.newExpansion(v.x)
	defined := func() node { return b.definedMean(g.Max(body, b.zero), v) }
	terms := e.of(body)
	if v.law == nil || v.isFinite() || terms == nil {
		return defined()
	}
	var bounds []node
	for _, t := range terms {
		f := e.unitFactor(0)
		if len(t.factors) > 0 {
			f = t.factors[0]
		}
		mean := func(step int) node {
			stepped := f
			stepped.power += step
			return b.single(b.formula(stepped, v.x), v)
		}
		switch {
		case !b.isNonNegative(f, v):
			// By Cauchy and Schwarz, from the even powers on each side.
			bounds = append(bounds, b.scaled(g.Abs(t.coef), g.Sqrt(g.Abs(g.Mul(mean(-1), mean(1))))))
		case !g.IsNonNegative(g.Neg(t.coef)):
			bounds = append(bounds, b.scaled(g.Max(t.coef, b.zero), mean(0)))
		}
	}
	return b.unless(g.And(e.guards...), g.Total(bounds...), defined)
}

// hasAllMoments reports whether, by its form, body is bounded by a polynomial in draws whose moments are all finite.
func (b *Builder) hasAllMoments(body node, vars []variable) bool {
	g, e := b.g, b.newExpansion(placeholders(vars)...)
	tame := map[node]bool{}
	var isTame func(n node) bool
	allTame := func(nodes ...node) bool { return !slices.ContainsFunc(nodes, func(n node) bool { return !isTame(n) }) }
	isTame = func(n node) bool {
		if known, ok := tame[n]; ok || e.isFree(n) {
			return known || !ok
		}
		switch args := g.Args(n); g.Op(n) {
		case expr.OpSign, expr.OpSin, expr.OpCos, expr.OpAtan, expr.OpTanh, expr.OpErf, expr.OpErfc:
			tame[n] = true
		case expr.OpNeg, expr.OpAbs, expr.OpFloor, expr.OpSqrt, expr.OpSoftplus, expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpMin, expr.OpMax:
			tame[n] = allTame(args...)
		case expr.OpPowInt:
			tame[n] = g.Aux(n) > 0 && isTame(args[0])
		case expr.OpIf:
			tame[n] = allTame(args[1:]...)
		case expr.OpDiv:
			tame[n] = isTame(args[0]) && e.staysOff0(args[1])
		}
		return tame[n]
	}
	for _, v := range vars {
		tame[v.x] = !slices.ContainsFunc(b.scalarTerms(v.Dist), func(t part) bool {
			switch l := t.law.(type) {
			case beta:
				return false
			case binomial:
				return !isTame(l.n)
			case normal, laplace, uniform, poisson:
				return !allTame(l.parameters()...)
			}
			if t.table != nil {
				return !allTame(t.table.atoms...)
			}
			// A member of a family has every moment, unless it lies on the edge of the domain.
			return !e.allFree(t.parameters()) || t.law == nil && t.family.ends != bothOpen
		})
	}
	return isTame(body)
}

// staysOff0 reports whether a divisor is, by its form, at least a positive constant in size.
func (e *expansion) staysOff0(n node) bool {
	g := e.g
	isFloor := func(x, rest node) bool { return e.isFree(x) && g.IsPositive(x) && g.IsNonNegative(rest) }
	args := g.Args(n)
	return e.isFree(n) || g.Op(n) == expr.OpAdd && (isFloor(args[0], args[1]) || isFloor(args[1], args[0]))
}
