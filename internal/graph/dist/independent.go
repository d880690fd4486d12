package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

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
	value = g.Total(slicex.Map(terms, func(t term) node {
		product := g.Product(slicex.Map(t.factors, meanOf)...)
		for _, f := range t.factors {
			alone := g.And(g.Bool(len(t.factors) == 1 && !e.collected[f]), g.Not(g.Equal(t.coef, b.zero)))
			if b.g.MayBeInfinite(f.other) {
				laws = append(laws, g.Or(alone, b.finite(means[f], "").holds))
			} else if !g.IsReal(f.other) {
				// A coefficient of 0 must not hide that the factor has no value.
				laws = append(laws, g.Or(g.Not(g.Equal(t.coef, b.zero)), g.LessEq(means[f], g.Inf())))
			}
		}
		if !b.g.MayBeInfinite(product) {
			return g.Mul(t.coef, product)
		}
		signed := slices.DeleteFunc(slices.Clone(t.factors), func(f factor) bool { return b.isNonNegative(f, vars[f.variable]) })
		for _, f := range t.factors {
			if !oneSigned && b.g.MayBeInfinite(means[f]) && slices.ContainsFunc(signed, func(other factor) bool { return other != f }) {
				product = g.Require(b.finite(means[f], "").holds, product, "an infinite mean times a factor that may have either sign")
			}
		}
		for _, f := range t.factors {
			if len(t.factors) > 1 && !slices.Contains(signed, f) && !b.g.MayBeInfinite(means[f]) {
				others := g.And(slicex.Map(t.factors, func(other factor) node { return g.LessEq(means[other], g.Inf()) })...)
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
