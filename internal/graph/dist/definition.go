package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// largestWrittenSum bounds the nodes that the copies of a body in one sum may take.
const largestWrittenSum = 20_000

// definedMean sums or integrates over one variable.
func (b *Builder) definedMean(body node, v variable) node {
	return b.require(v.guards, b.summedOrIntegrated(body, v))
}

func (b *Builder) summedOrIntegrated(body node, v variable) node {
	g := b.g
	at := func(x node) node { return b.at(body, v.x, x) }
	switch d, continuous := v.law.(density); {
	case v.parts != nil || v.factors != nil:
		return g.Total(slicex.Map(b.scalarTerms(v.Dist), func(term part) node {
			return b.scaled(term.weight, b.summedOrIntegrated(body, v.from(term.Dist)))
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
