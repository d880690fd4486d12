package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Expect is the mean of body over the draws. Values of probability 0 do not count.
func (b *Builder) Expect(body expr.Node, draws ...Draw) (expr.Node, error) {
	return b.whereValid(body, draws, b.overDraws)
}

// Probability is the probability that cond holds.
func (b *Builder) Probability(cond expr.Node, draws ...Draw) (expr.Node, error) {
	// With one side 0, a comparison of two draws is one of their difference.
	if g := b.g; g.Op(cond).IsComparison() {
		e, sides := b.newExpansion(valuesOf(draws)...), g.Args(cond)
		if !e.isFree(sides[0]) && !e.isFree(sides[1]) && !b.g.MayBeInfinite(sides[0]) {
			cond = g.Compare(g.Op(cond), g.Sub(sides[0], sides[1]), b.zero)
		}
	}
	return b.Expect(b.indicator(cond), draws...)
}

// Variance is the variance of body over the draws.
func (b *Builder) Variance(body expr.Node, draws ...Draw) (expr.Node, error) {
	return b.whereValid(body, draws, b.variance)
}

func (b *Builder) variance(body node, draws []Draw) node {
	g := b.g
	if closed := b.linearVariance(body, draws); closed != expr.None {
		return closed
	}
	mean := b.overDraws(body, draws)
	if len(valuesOf(draws)) == 1 {
		return b.overDraws(g.Square(g.Sub(body, mean)), draws)
	}
	return g.Sub(b.overDraws(g.Square(body), draws), g.Square(mean))
}

// linearVariance is None unless body is linear in independent draws with known variances.
func (b *Builder) linearVariance(body node, draws []Draw) node {
	g, e := b.g, b.newExpansion(valuesOf(draws)...)
	offset, slopes, ok := e.affine(body, 1)
	if !ok || len(e.guards) > 0 {
		return expr.None
	}
	terms := []node{g.Mul(b.zero, offset)} // an undefined offset still counts
	for i, p := range slices.Concat(slicex.Map(draws, func(d Draw) []*Dist { return d.dist.coordinates() })...) {
		var variance node
		switch {
		case p.parts != nil || !e.allFree(p.parameters()):
			return expr.None
		case p.family != nil:
			variance = p.family.variance(p.theta)
		case p.table != nil:
			variance = b.spread(p.table.atoms, p.table.probs)
		default:
			variance = p.law.variance()
		}
		terms = append(terms, g.Mul(g.Square(slopes[i]), variance))
	}
	b.used[closedForm] = true
	return g.Total(terms...)
}

func (e *expansion) allFree(nodes []node) bool {
	return !slices.ContainsFunc(nodes, func(n node) bool { return !e.isFree(n) })
}

// mostUnrolled is how many terms of the body's own sums are written out, to show their structure.
const mostUnrolled = 2048

// overDraws splits the draws into single numbers.
func (b *Builder) overDraws(body node, draws []Draw) node {
	var vars []variable
	e := b.newExpansion(valuesOf(draws)...)
	for i, d := range draws {
		values := d.Values
		for j, p := range d.dist.coordinates() {
			if p.Dim() > 1 {
				return b.overVectorMixture(body, draws, i, j)
			}
			vars, values = append(vars, variable{x: values[0], Dist: p, guards: e.massGuards(p, draws[:i])}), values[1:]
		}
	}
	if len(vars) > 1 {
		unroller := expr.NewRewriter(b.g, b.g, nil)
		unroller.Unroll = mostUnrolled
		body = unroller.Rewrite(body)
	}
	return b.expect(body, vars)
}

// overVectorMixture takes each term of the mixture that is coordinate j of draw i in turn.
func (b *Builder) overVectorMixture(body node, draws []Draw, i, j int) node {
	e, factors := b.newExpansion(valuesOf(draws)...), draws[i].dist.coordinates()
	return b.g.Total(slicex.Map(factors[j].parts, func(term part) node {
		if !e.isFree(term.weight) {
			return b.fail("the weight of a mix of vectors cannot depend on another draw of the same expectation; nest two expectations")
		}
		chosen := slices.Clone(draws)
		chosen[i].dist = b.Product(slices.Concat(factors[:j], []*Dist{term.Dist}, factors[j+1:])...)
		return b.scaled(term.weight, b.overDraws(body, chosen))
	})...)
}

// expect is the mean of body. The law of a variable may depend on those before it.
func (b *Builder) expect(body node, vars []variable) node { return b.meanOf(body, vars, false) }

// meanOf is expect, where the caller may know that the mean exists, though it may be infinite.
func (b *Builder) meanOf(body node, vars []variable, exists bool) node {
	vars = b.needed(body, vars)
	switch len(vars) {
	case 0:
		return body
	case 1:
		return b.single(body, vars[0])
	}
	direct := func() node { return b.direct(body, vars, exists) }
	e := b.newExpansion(placeholders(vars)...)
	if e.areIndependent(vars) {
		if value, guard := b.ofSum(body, vars); value != expr.None {
			return b.unless(guard, value, direct)
		}
		e.allowOther = true
		if terms := e.of(body); terms != nil {
			value, lawful := b.ofIndependentTerms(e, terms, vars, b.g.IsNonNegative(body))
			return b.unless(b.g.And(e.guards...), b.unless(lawful, value, func() node {
				if b.pointsOfAll(vars) > mostRetriedPoints {
					return b.g.Undefined("a term with an infinite mean is multiplied or subtracted, which may leave no value")
				}
				return direct()
			}), direct)
		}
	}
	if inner := b.withoutLast(body, vars, e.areIndependent(vars)); inner != expr.None {
		return b.ifExists(b.meanOf(inner, vars[:len(vars)-1], true), body, vars, exists)
	}
	return direct()
}

// withoutLast takes the mean over the last variable, where that may open the way to
// a closed form. Among many variables the formula would only grow, so it is None there.
func (b *Builder) withoutLast(body node, vars []variable, independent bool) node {
	last, laws := vars[len(vars)-1], 0
	for _, v := range vars[:len(vars)-1] {
		if v.table == nil {
			laws++
		}
	}
	short := len(vars) <= mostNested+1
	switch {
	case last.law != nil && (short || !independent && laws <= longestChain):
		return b.closedMean(body, last)
	case last.table != nil && laws > 0 && (short || !independent && len(vars) <= longestChain):
		return b.definedMean(body, last)
	}
	return expr.None
}

// single is the mean over one variable.
func (b *Builder) single(body node, v variable) node {
	return b.g.Total(slicex.Map(b.scalarTerms(v.Dist), func(term part) node {
		one := v.from(term.Dist)
		mean := b.closedMean(body, one)
		if mean == expr.None {
			mean = b.definedMean(body, one)
		}
		return b.scaled(term.weight, mean)
	})...)
}

// closedMean is None if there is no closed form.
func (b *Builder) closedMean(body node, v variable) node {
	g := b.g
	if v.table != nil {
		return expr.None
	}
	defined := func() node { return b.definedMean(body, v) }
	e := b.newExpansion(v.x)
	if args := g.Args(body); g.Op(body) == expr.OpIf && e.isFree(args[0]) {
		then, otherwise := b.closedMean(args[1], v), b.closedMean(args[2], v)
		if then == expr.None || otherwise == expr.None {
			return expr.None
		}
		return g.If(args[0], then, otherwise)
	}
	if g.Op(body) == expr.OpIf && v.law != nil && body == b.indicator(g.Arg(body, 0)) {
		value, guard := b.closedProbability(g.Arg(body, 0), v.x, v.law)
		if value == expr.None {
			return expr.None
		}
		b.used[closedForm] = true
		return b.unless(guard, value, defined)
	}
	terms := e.of(body)
	if terms == nil {
		mean := b.exceptAtPoints(body, v)
		b.used[closedForm] = b.used[closedForm] || mean != expr.None
		return mean
	}
	var means, finite []node
	for _, t := range terms {
		mean := b.one
		if len(t.factors) > 0 {
			var converges node
			if mean, converges = v.moment(t.factors[0].monomial); mean == expr.None {
				return expr.None
			}
			finite = append(finite, converges)
		}
		means = append(means, g.Mul(t.coef, mean))
	}
	b.used[closedForm] = true
	value := b.unless(g.And(finite...), g.Total(means...), func() node {
		if len(finite) > 1 {
			return defined() // divergent terms may cancel
		}
		i := slices.IndexFunc(terms, func(t term) bool { return len(t.factors) > 0 })
		if terms[i].factors[0].power%2 == 1 && (v.law == nil || v.law.support().Lo != b.zero) {
			return defined()
		}
		means[i] = b.scaled(terms[i].coef, g.Inf())
		return g.Total(means...)
	})
	return b.unless(g.And(e.guards...), value, defined)
}

func (p *Dist) moment(m monomial) (value, finite node) {
	if p.law != nil {
		return p.law.moment(m)
	}
	return p.family.moment(p.theta, m)
}
