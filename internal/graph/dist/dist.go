// Package dist builds probability distributions, their divergences and their
// expectations as formulas on the scalar graph.
//
// Parameters are nodes, so one formula serves a whole domain. A parameter out of
// its range makes every quantity of that distribution undefined. A quantity that
// has no formula here is an error, in the user's words.
package dist

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

type node = expr.Node

type method int

const (
	closedForm method = iota
	summation
	quadrature
	monteCarlo
)

var methodNames = [...]string{"closed form", "exact summation", "quadrature", "Monte Carlo"}

// Builder makes the distributions of one graph.
type Builder struct {
	g         *expr.Graph
	zero, one node
	// theta is the placeholder in which every user's psi is written.
	theta node
	used  [len(methodNames)]bool
	// err is the first failure of the quantity being built.
	err error

	// Knows may report that a condition holds wherever the quantities are used. That spares
	// the formulas for the rare parameters at which it would fail.
	Knows func(cond expr.Node) bool
	// KnowsMeans says that Knows can see into a mean, which is then worth building for it.
	KnowsMeans bool
	// MovesThrough0 may report that a derivative varies x at a point where x can be 0.
	MovesThrough0 func(x expr.Node) bool
}

// New returns a Builder for g.
func New(g *expr.Graph) *Builder {
	return &Builder{
		g: g, zero: g.Int(0), one: g.Int(1), theta: g.Fresh(),
		Knows:         func(cond node) bool { return g.Op(cond) == expr.OpTrue },
		MovesThrough0: func(node) bool { return false },
	}
}

// Methods names the ways in which the quantities so far are computed.
func (b *Builder) Methods() []string {
	var names []string
	for m, used := range b.used {
		if used {
			names = append(names, methodNames[m])
		}
	}
	return names
}

// Dist is the law of a number or of a vector. It has a table, a law, parts or
// factors, or else it is known only through its family's psi.
type Dist struct {
	table   *table
	law     law
	parts   []part
	factors []*Dist

	// family and theta say which member of an exponential family this is, if any.
	family *Family
	theta  node

	checks []check
}

// part is one term of a mixture. It is never a mixture itself.
type part struct {
	weight node
	*Dist
}

// check is a condition on parameters, and what to say where it fails.
type check struct {
	holds  node
	reason string
	// ofMass says that where it fails, a sum over the law may have no term at all.
	ofMass bool
}

func must(holds node, reason string) check { return check{holds: holds, reason: reason} }

// Dim is the count of numbers in one draw.
func (p *Dist) Dim() int {
	switch {
	case p.parts != nil:
		return p.parts[0].Dim()
	case p.factors == nil:
		return 1
	}
	dim := 0
	for _, f := range p.factors {
		dim += f.Dim()
	}
	return dim
}

// IsVector reports whether a draw is a vector, even one of length 1.
func (p *Dist) IsVector() bool {
	return p.factors != nil || p.parts != nil && p.parts[0].IsVector()
}

// Probs gives the probabilities of a Simplex, or of a mixture of them.
func (p *Dist) Probs() ([]expr.Node, bool) {
	if p.table == nil || !p.table.isSimplex {
		return nil, false
	}
	return slices.Clone(p.table.probs), true
}

// Product is the law of a vector with the given independent parts.
func (b *Builder) Product(factors ...*Dist) *Dist {
	p := &Dist{factors: []*Dist{}, checks: checksOf(factors...)}
	for _, f := range factors {
		p.factors = append(p.factors, f.coordinates()...)
	}
	return p
}

// IID is the law of n independent draws from p.
func (b *Builder) IID(p *Dist, n int) *Dist {
	product := b.Product(slices.Repeat([]*Dist{p}, max(n, 0))...)
	product.checks = p.checks
	return product
}

// Mix is s·p + (1-s)·q.
func (b *Builder) Mix(s expr.Node, p, q *Dist) (*Dist, error) {
	if p.Dim() != q.Dim() {
		return nil, dimensionError(p, q)
	}
	mix := &Dist{checks: append(checksOf(p, q), b.probability(s, "the weight of a mix"))}
	if p.Dim() == 0 { // there is only one law of an empty vector
		mix.factors = []*Dist{}
		return mix, nil
	}
	rest := b.g.Sub(b.one, s)
	if p.table != nil && q.table != nil {
		mix.table = b.mixTables(s, rest, p.table, q.table)
		return mix, nil
	}
	mix.parts = append(b.weighted(s, p), b.weighted(rest, q)...)
	return mix, nil
}

// weighted lists the terms of weight·p.
func (b *Builder) weighted(weight node, p *Dist) []part {
	if p.parts == nil {
		return []part{{weight, p}}
	}
	parts := make([]part, len(p.parts))
	for i, term := range p.parts {
		parts[i] = part{b.g.Mul(weight, term.weight), term.Dist}
	}
	return parts
}

// coordinates lists the independent parts of p, none of which is a product.
func (p *Dist) coordinates() []*Dist {
	if p.factors != nil {
		return p.factors
	}
	return []*Dist{p}
}

// scalarTerms lists the terms of a law of one number, without vectors of length 1.
func (b *Builder) scalarTerms(p *Dist) []part {
	var terms []part
	for _, term := range b.weighted(b.one, p) {
		if term.factors == nil {
			terms = append(terms, term)
			continue
		}
		for _, inner := range b.scalarTerms(term.factors[0]) {
			terms = append(terms, part{b.g.Mul(term.weight, inner.weight), inner.Dist})
		}
	}
	return terms
}

func (p *Dist) hasOnlyPsi() bool { return p.family != nil && p.table == nil && p.law == nil }

// parameters lists the nodes that p is made of.
func (p *Dist) parameters() []node {
	var nodes []node
	switch {
	case p.table != nil:
		nodes = slices.Concat(p.table.atoms, p.table.probs)
	case p.law != nil:
		nodes = p.law.parameters()
	case p.family != nil:
		nodes = []node{p.theta}
	}
	for _, term := range p.parts {
		nodes = append(append(nodes, term.weight), term.parameters()...)
	}
	for _, f := range p.factors {
		nodes = append(nodes, f.parameters()...)
	}
	return nodes
}

func checksOf(dists ...*Dist) []check {
	var checks []check
	seen := map[node]bool{}
	for _, p := range dists {
		for _, c := range p.checks {
			if !seen[c.holds] {
				seen[c.holds] = true
				checks = append(checks, c)
			}
		}
	}
	return checks
}

func (b *Builder) require(checks []check, value node) node {
	for _, c := range slices.Backward(checks) {
		value = b.g.Require(c.holds, value, c.reason)
	}
	return value
}

// finish ends a public quantity of the given distributions.
func (b *Builder) finish(value node, dists ...*Dist) (node, error) {
	if err := b.err; err != nil {
		b.err = nil
		return expr.None, err
	}
	return b.require(checksOf(dists...), value), nil
}

// fail records why the quantity cannot be built, and gives a stand-in.
func (b *Builder) fail(reason string) node {
	if b.err == nil {
		b.err = errors.New(reason)
	}
	return b.g.Undefined(reason)
}

func (b *Builder) failOnlyPsi(p *Dist) node {
	return b.fail("the family " + p.family.name + " is given only by its psi, and this needs its density")
}

// unless is value where cond holds. Elsewhere it is the fallback, which covers rare
// parameters, and so neither counts as a method nor fails the whole quantity.
func (b *Builder) unless(cond, value node, fallback func() node) node {
	if b.g.Op(cond) == expr.OpTrue {
		return value
	}
	if b.g.Op(cond) == expr.OpFalse {
		return fallback()
	}
	used, err := b.used, b.err
	other := fallback()
	b.used, b.err = used, err
	return b.g.If(cond, value, other)
}

// choose is If, without building a branch that a settled condition leaves out.
func (b *Builder) choose(cond node, then, otherwise func() node) node {
	switch b.g.Op(cond) {
	case expr.OpTrue:
		return then()
	case expr.OpFalse:
		return otherwise()
	}
	return b.g.If(cond, then(), otherwise())
}

func dimensionError(p, q *Dist) error {
	return fmt.Errorf("the distributions must be of one dimension, but they have %d and %d coordinates", p.Dim(), q.Dim())
}
