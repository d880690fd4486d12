package dist

import (
	"errors"
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// PDF is the density of p at x, or its mass there if p is discrete.
func (b *Builder) PDF(p *Dist, x ...expr.Node) (expr.Node, error) {
	return b.atPoint(p, x, func(m mass) node { return m.value })
}

// LogPDF is the log of PDF.
func (b *Builder) LogPDF(p *Dist, x ...expr.Node) (expr.Node, error) {
	return b.atPoint(p, x, func(m mass) node {
		if m.log == expr.None {
			return b.g.Log(m.value)
		}
		return b.g.If(m.isZero, b.g.NegInf(), m.log)
	})
}

func (b *Builder) atPoint(p *Dist, x []node, read func(mass) node) (node, error) {
	if len(x) != p.Dim() {
		return expr.None, pointError(p, x)
	}
	if _, pure := b.kinds(p); !pure {
		return expr.None, errMixed
	}
	b.used[closedForm] = true
	finite := slicex.Map(x, func(c node) node { return b.finite(c, "").holds })
	return b.finish(read(b.masked(b.g.And(finite...), b.massAt(p, x))), p)
}

func pointError(p *Dist, x []node) error {
	return fmt.Errorf("the point must have %d coordinates for this distribution, but it has %d", p.Dim(), len(x))
}

var errMixed = errors.New("it has no meaning for a mix of a discrete and a continuous distribution")

// Continuous says which coordinates have a density. It is empty if the terms of a mixture disagree.
func (b *Builder) Continuous(p *Dist) []bool {
	continuous, _ := b.kinds(p)
	return continuous
}

// kinds says which coordinates are continuous. pure is false if the terms of a mixture disagree.
func (b *Builder) kinds(p *Dist) (continuous []bool, pure bool) {
	if p.parts == nil && p.factors == nil {
		_, ok := p.law.(density)
		return []bool{ok}, true
	}
	if p.parts != nil {
		return b.sharedKinds(slicex.Map(p.parts, func(term part) *Dist { return term.Dist }))
	}
	for _, f := range p.factors {
		kinds, ok := b.kinds(f)
		if !ok {
			return nil, false
		}
		continuous = append(continuous, kinds...)
	}
	return continuous, true
}

func (b *Builder) sharedKinds(dists []*Dist) (continuous []bool, pure bool) {
	for i, p := range dists {
		kinds, ok := b.kinds(p)
		if !ok {
			return nil, false
		}
		for j := 0; i > 0 && j < len(kinds); j++ {
			if kinds[j] != continuous[j] {
				return nil, false
			}
		}
		continuous = kinds
	}
	return continuous, true
}

// byStructure takes a quantity at a point from the laws of single numbers up through
// products and mixtures.
func byStructure[T any](p *Dist, x []node, single func(*Dist, node) T, product func([]T) T, mixture func([]node, []T) T) T {
	switch {
	case p.parts != nil:
		return mixture(slicex.Map(p.parts, func(term part) node { return term.weight }),
			slicex.Map(p.parts, func(term part) T { return byStructure(term.Dist, x, single, product, mixture) }))
	case p.factors != nil:
		return product(slicex.Map(p.factors, func(f *Dist) T {
			own := x[:f.Dim()]
			x = x[f.Dim():]
			return byStructure(f, own, single, product, mixture)
		}))
	}
	return single(p, x[0])
}

// massAt is the mass or density at any finite point.
func (b *Builder) massAt(p *Dist, x []node) mass {
	return byStructure(p, x, b.singleMassAt, b.productOfMasses, b.mixMasses)
}

func (b *Builder) singleMassAt(p *Dist, x node) mass {
	g := b.g
	switch {
	case p.hasOnlyPsi():
		return b.plainMass(b.failOnlyPsi(p))
	case p.law != nil:
		return b.masked(b.inClosure(p.law.support(), x), p.law.mass(x))
	case p.family == nil:
		return b.plainMass(b.weightAt(p.table.atoms, p.table.probs, x))
	}
	base := b.plainMass(b.weightAt(p.family.atoms, p.family.weights, x))
	tilt := g.Sub(g.Mul(x, p.theta), p.family.psi(p.theta))
	return mass{g.If(base.isZero, b.zero, g.Mul(base.value, g.Exp(tilt))), g.Add(g.Log(base.value), tilt), base.isZero}
}

// CDF is the probability that no coordinate of a draw exceeds that of x.
func (b *Builder) CDF(p *Dist, x ...expr.Node) (expr.Node, error) {
	if len(x) != p.Dim() {
		return expr.None, pointError(p, x)
	}
	g := b.g
	b.used[closedForm] = true
	product := func(values []node) node { return g.Product(values...) }
	mixture := func(weights, values []node) node {
		for i := range values {
			values[i] = g.Mul(weights[i], values[i])
		}
		return g.Total(values...)
	}
	return b.finish(byStructure(p, x, b.singleCDF, product, mixture), p)
}

func (b *Builder) singleCDF(p *Dist, x node) node {
	g := b.g
	switch {
	case p.hasOnlyPsi():
		return b.failOnlyPsi(p)
	case p.table != nil:
		return b.weightWhere(p.table.atoms, p.table.probs, func(atom node) node { return g.LessEq(atom, x) })
	}
	at := x
	if p.law.support().Integer {
		at = g.Floor(x)
	}
	atMost, _ := b.tailsAt(p.law, at)
	if b.g.MayBeInfinite(x) {
		return g.If(g.Equal(x, g.Inf()), b.one, g.If(g.Equal(x, g.NegInf()), b.zero, atMost))
	}
	return atMost
}

// Entropy is Shannon's entropy of a discrete law, and the differential entropy of a continuous one.
func (b *Builder) Entropy(p *Dist) (expr.Node, error) {
	if _, pure := b.kinds(p); !pure {
		return expr.None, errMixed
	}
	return b.finish(b.g.Total(slicex.Map(p.coordinates(), b.entropy)...), p)
}

func (b *Builder) entropy(p *Dist) node {
	g := b.g
	if p.law != nil && p.law.entropy() != expr.None {
		b.used[closedForm] = true
		return p.law.entropy()
	}
	log := func(m []mass) node { return b.logOf(m[0]) }
	return g.Neg(b.total(functional{op: expr.OpSum, perUnit: log, term: func(m []mass) node {
		if m[0].log == expr.None {
			return g.XLogY(m[0].value, m[0].value)
		}
		return g.If(m[0].isZero, b.zero, g.Mul(m[0].value, m[0].log))
	}}, p))
}
