package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Draw is one draw from a distribution. Its Values are placeholders, one for each coordinate.
type Draw struct {
	Values []expr.Node
	dist   *Dist
}

// Draw returns a new draw from p, which may depend on the values of earlier draws.
func (b *Builder) Draw(p *Dist) Draw {
	values := make([]node, p.Dim())
	for i := range values {
		values[i] = b.g.Fresh()
	}
	return Draw{values, p}
}

// Expect is the mean of body over the draws. Values of probability 0 do not count.
func (b *Builder) Expect(body expr.Node, draws ...Draw) (expr.Node, error) {
	return b.moments(body, draws, func(body node) node { return b.overDraws(body, draws) })
}

// Probability is the probability that cond holds.
func (b *Builder) Probability(cond expr.Node, draws ...Draw) (expr.Node, error) {
	// With one side 0, a comparison of two draws is one of their difference.
	if g := b.g; g.Op(cond).IsComparison() {
		e, sides := b.newExpansion(valuesOf(draws)...), g.Args(cond)
		if !e.isFree(sides[0]) && !e.isFree(sides[1]) && !b.mayBeInfinite(sides[0]) {
			cond = g.Compare(g.Op(cond), g.Sub(sides[0], sides[1]), b.zero)
		}
	}
	return b.Expect(b.indicator(cond), draws...)
}

// Variance is the variance of body over the draws.
func (b *Builder) Variance(body expr.Node, draws ...Draw) (expr.Node, error) {
	g := b.g
	return b.moments(body, draws, func(body node) node {
		if closed := b.linearVariance(body, draws); closed != expr.None {
			return closed
		}
		mean := b.overDraws(body, draws)
		if len(valuesOf(draws)) == 1 {
			return b.overDraws(g.Square(g.Sub(body, mean)), draws)
		}
		return g.Sub(b.overDraws(g.Square(body), draws), g.Square(mean))
	})
}

func valuesOf(draws []Draw) []node {
	return slices.Concat(mapped(draws, func(d Draw) []node { return d.Values })...)
}

// moments wraps a mean in the draws' checks. Those that depend on an earlier draw go into the body.
func (b *Builder) moments(body node, draws []Draw, mean func(body node) node) (node, error) {
	e := b.newExpansion(valuesOf(draws)...)
	outer := &Dist{}
	for _, c := range checksOf(mapped(draws, func(d Draw) *Dist { return d.dist })...) {
		if e.isFree(c.holds) {
			outer.checks = append(outer.checks, c)
		} else {
			body = b.g.Require(c.holds, body, c.reason)
		}
	}
	return b.finish(mean(body), outer)
}

// linearVariance is None unless body is linear in independent draws with known variances.
func (b *Builder) linearVariance(body node, draws []Draw) node {
	g, e := b.g, b.newExpansion(valuesOf(draws)...)
	offset, slopes, ok := e.affine(body, 1)
	if !ok || len(e.guards) > 0 {
		return expr.None
	}
	terms := []node{g.Mul(b.zero, offset)} // an undefined offset still counts
	for i, p := range slices.Concat(mapped(draws, func(d Draw) []*Dist { return d.dist.coordinates() })...) {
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

// variable is a draw of one number.
type variable struct {
	x node
	*Dist
	// inner says that its mean lies within another.
	inner bool
}

func placeholders(vars []variable) []node { return mapped(vars, func(v variable) node { return v.x }) }

// mostUnrolled is how many terms of the body's own sums are written out, to show their structure.
const mostUnrolled = 2048

// overDraws splits the draws into single numbers.
func (b *Builder) overDraws(body node, draws []Draw) node {
	var vars []variable
	for i, d := range draws {
		values := d.Values
		for j, p := range d.dist.coordinates() {
			if p.Dim() > 1 {
				return b.overVectorMixture(body, draws, i, j)
			}
			vars, values = append(vars, variable{x: values[0], Dist: p}), values[1:]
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
	return b.g.Total(mapped(factors[j].parts, func(term part) node {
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

// needed leaves out the variables that neither body nor a needed law depends on.
func (b *Builder) needed(body node, vars []variable) []variable {
	reached := map[node]bool{}
	mark := func(roots ...node) {
		for _, n := range b.g.Reachable(roots...) {
			reached[n] = true
		}
	}
	mark(body)
	var kept []variable
	for _, v := range slices.Backward(vars) {
		if reached[v.x] {
			kept = append(kept, v)
			mark(v.parameters()...)
		}
	}
	slices.Reverse(kept)
	return kept
}

// ofIndependentTerms multiplies the means of each term's factors. Beside an infinite mean, a factor of
// one sign may be 0 throughout, and one of both signs leaves no mean at all, unless the whole body has one sign.
// The value is the mean where lawful holds: a factor that is itself infinite at some draws obeys no algebra.
func (b *Builder) ofIndependentTerms(e *expansion, terms []term, vars []variable, oneSigned bool) (value, lawful node) {
	g, means := b.g, map[factor]node{}
	meanOf := func(f factor) node {
		if _, ok := means[f]; !ok {
			means[f] = b.expect(b.formula(f, vars[f.variable].x), vars[f.variable:f.variable+1])
		}
		return means[f]
	}
	var laws []node
	value = g.Total(mapped(terms, func(t term) node {
		product := g.Product(mapped(t.factors, meanOf)...)
		for _, f := range t.factors {
			alone := g.And(g.Bool(len(t.factors) == 1 && !e.collected[f]), g.Not(g.Equal(t.coef, b.zero)))
			if b.mayBeInfinite(f.other) {
				laws = append(laws, g.Or(alone, b.finite(means[f], "").holds))
			} else if !g.IsReal(f.other) {
				// A coefficient of 0 must not hide that the factor has no value.
				laws = append(laws, g.Or(g.Not(g.Equal(t.coef, b.zero)), g.LessEq(means[f], g.Inf())))
			}
		}
		if !b.mayBeInfinite(product) {
			return g.Mul(t.coef, product)
		}
		signed := slices.DeleteFunc(slices.Clone(t.factors), func(f factor) bool { return b.isNonNegative(f, vars[f.variable]) })
		for _, f := range t.factors {
			if !oneSigned && b.mayBeInfinite(means[f]) && slices.ContainsFunc(signed, func(other factor) bool { return other != f }) {
				product = g.Require(b.finite(means[f], "").holds, product, "an infinite mean times a factor that may have either sign")
			}
		}
		for _, f := range t.factors {
			if len(t.factors) > 1 && !slices.Contains(signed, f) && !b.mayBeInfinite(means[f]) {
				others := g.And(mapped(t.factors, func(other factor) node { return g.LessEq(means[other], g.Inf()) })...)
				product = g.If(g.And(g.Equal(means[f], b.zero), others), b.zero, product)
			}
		}
		return b.scaled(t.coef, product)
	})...)
	return value, g.And(laws...)
}

// isNonNegative reports whether a factor is, by its form and its variable's support, never negative.
func (b *Builder) isNonNegative(f factor, v variable) bool {
	least := expr.None
	if v.law != nil {
		least = v.law.support().Lo
	} else if v.table != nil {
		least = b.g.Combine(expr.OpMinOver, v.table.atoms)
	}
	return b.g.IsNonNegative(f.other) && (f.power%2 == 0 || least != expr.None && b.g.IsNonNegative(least))
}

// single is the mean over one variable.
func (b *Builder) single(body node, v variable) node {
	return b.g.Total(mapped(b.scalarTerms(v.Dist), func(term part) node {
		one := variable{v.x, term.Dist, v.inner}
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
		return expr.None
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

// largestWrittenSum bounds the nodes that the copies of a body in one sum may take.
const largestWrittenSum = 20_000

// definedMean sums or integrates over one variable.
func (b *Builder) definedMean(body node, v variable) node {
	g := b.g
	at := func(x node) node { return b.at(body, v.x, x) }
	switch d, continuous := v.law.(density); {
	case v.parts != nil || v.factors != nil:
		return g.Total(mapped(b.scalarTerms(v.Dist), func(term part) node {
			return b.scaled(term.weight, b.definedMean(body, variable{v.x, term.Dist, v.inner}))
		})...)
	case v.hasOnlyPsi():
		return b.failOnlyPsi(v.Dist)
	case continuous:
		b.used[quadrature] = true
		return d.integrate(at)
	}
	b.used[summation] = true
	size := len(g.Reachable(body))
	if v.table != nil {
		if size*len(v.table.atoms) > largestWrittenSum {
			return b.tableLoop(v.table, at)
		}
		return b.tableSum(v.table, at)
	}
	weighted := func(k node) node {
		m, value := v.law.mass(k), at(k)
		if v.inner && g.IsInf(v.law.support().Hi, 1) {
			// The cap changes nothing, but it bounds the growth of this series in the outer variable.
			m.value = g.Min(m.value, b.one)
		}
		if g.IsReal(value) {
			return g.Mul(m.value, value)
		}
		return g.If(m.isZero, b.zero, g.Mul(m.value, value))
	}
	if size*longestWrittenSum > largestWrittenSum {
		return g.Fold(expr.OpSum, b.zero, v.law.support().Hi, weighted)
	}
	return b.fromZero(expr.OpSum, v.law.support().Hi, weighted)
}

// Limits of nested sums and integrals. Past them a mean is sampled.
const (
	mostNested = 2
	// longestChain is the most draws, each depending on those before, that are taken one by one.
	longestChain = 5
	mostPoints   = 1 << 17
	// pointsPerFold is about what one integral, series or sum of unknown length takes.
	pointsPerFold = 100
	// mostRetriedPoints bounds a sum that is kept beside a closed form, for where that fails.
	mostRetriedPoints = 256
)

// direct takes the mean from its definition, or by sampling if that is too much work.
func (b *Builder) direct(body node, vars []variable, exists bool) node {
	if b.pointsOfAll(vars) > mostPoints {
		return b.sampled(body, vars)
	}
	// A series can be bounded around an integral, but hardly inside one.
	if e := b.newExpansion(placeholders(vars)...); e.areIndependent(vars) {
		vars = slices.Clone(vars)
		slices.SortStableFunc(vars, func(v, w variable) int { return v.nesting() - w.nesting() })
	}
	mean := body
	for i, v := range slices.Backward(vars) {
		v.inner = i > 0
		mean = b.definedMean(mean, v)
	}
	// The enclosure of an inner integral or series is as wide as its terms are large, so nothing cancels unseen there.
	enclosed := !slices.ContainsFunc(b.scalarTerms(vars[len(vars)-1].Dist), func(t part) bool { return t.isFinite() })
	return b.ifExists(mean, body, vars, exists || enclosed)
}

// pointsOfAll is about how many points the variables take together, or just past mostPoints.
func (b *Builder) pointsOfAll(vars []variable) int {
	points := 1
	for _, v := range vars {
		own := 0
		for _, term := range b.scalarTerms(v.Dist) {
			own += b.pointsOf(term.Dist)
		}
		points = min(points*own, mostPoints+1)
	}
	return points
}

func (e *expansion) areIndependent(vars []variable) bool {
	return !slices.ContainsFunc(vars, func(v variable) bool { return !e.allFree(v.parameters()) })
}

// nesting is greater for a law that should be integrated further in.
func (p *Dist) nesting() int {
	if _, continuous := p.law.(density); continuous {
		return 1
	}
	return 0
}

func (b *Builder) pointsOf(p *Dist) int {
	if p.table != nil {
		return len(p.table.atoms)
	}
	if l, ok := p.law.(binomial); ok {
		if n, ok := b.g.IntValue(l.n); ok && 0 <= n && n < mostPoints {
			return int(n) + 1
		}
	}
	return pointsPerFold
}
