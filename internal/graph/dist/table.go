package dist

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// table is a law with finite support. Its atoms may coincide.
type table struct {
	atoms, probs []node
	// tilts is a finite family such that the table mixes members of it. Then every
	// probability is positive, and coinciding atoms have equal likelihood ratios.
	tilts     *Family
	isSimplex bool
}

// Simplex is the law on 1..k with the given probabilities, which are trusted to be a law.
func (b *Builder) Simplex(probs []expr.Node) *Dist {
	atoms := make([]node, len(probs))
	for i := range atoms {
		atoms[i] = b.g.Int(int64(i + 1))
	}
	return &Dist{table: &table{atoms: atoms, probs: slices.Clone(probs), isSimplex: true}}
}

// Discrete is the law that gives each value its probability. Values may repeat.
func (b *Builder) Discrete(values, probs []expr.Node) (*Dist, error) {
	if len(values) != len(probs) {
		return nil, fmt.Errorf("each value needs one probability, but there are %d values and %d probabilities", len(values), len(probs))
	}
	if len(values) == 0 {
		return nil, errors.New("a distribution needs at least one value")
	}
	p := b.TrustedDiscrete(values, probs)
	signs := slicex.Map(probs, func(prob node) node { return b.g.LessEq(b.zero, prob) })
	p.checks = append(p.checks, must(b.g.And(signs...), "the probabilities of Discrete must not be negative"))
	if !b.sumsToOne(probs) {
		p.checks = append(p.checks, check{holds: b.g.Equal(b.g.Total(probs...), b.one), reason: "the probabilities of Discrete must sum to 1", ofMass: true})
	}
	return p, nil
}

// TrustedDiscrete is Discrete for as many probabilities as values, which are known
// to be a law. Rounded arithmetic could never confirm that their sum is exactly 1.
func (b *Builder) TrustedDiscrete(values, probs []expr.Node) *Dist {
	return &Dist{
		table:  &table{atoms: slices.Clone(values), probs: slices.Clone(probs)},
		checks: slicex.Map(values, func(v node) check { return b.finite(v, "a value of Discrete") }),
	}
}

// Bernoulli is 1 with probability p, and otherwise 0.
func (b *Builder) Bernoulli(p expr.Node) *Dist {
	coin := b.coin(p, b.g.Sub(b.one, p))
	coin.checks = []check{b.probability(p, "the p of Bernoulli")}
	return coin
}

func (b *Builder) coin(heads, tails node) *Dist {
	return &Dist{table: &table{atoms: []node{b.zero, b.one}, probs: []node{tails, heads}}}
}

func (b *Builder) mixTables(s, rest node, p, q *table) *table {
	mix := &table{isSimplex: p.isSimplex && q.isSimplex}
	if p.tilts.equals(q.tilts) {
		mix.tilts = p.tilts
	}
	mix.atoms = slices.Clone(p.atoms)
	mix.probs = slicex.Map(p.probs, func(prob node) node { return b.g.Mul(s, prob) })
	for j, atom := range q.atoms {
		share, i := b.g.Mul(rest, q.probs[j]), j
		if j >= len(p.atoms) || p.atoms[j] != atom {
			i = slices.Index(mix.atoms, atom)
		}
		if i < 0 {
			mix.atoms, mix.probs = append(mix.atoms, atom), append(mix.probs, share)
		} else {
			mix.probs[i] = b.g.Add(mix.probs[i], share)
		}
	}
	return mix
}

// tableSum is the sum of f over the atoms of positive probability, weighted by it.
func (b *Builder) tableSum(t *table, f func(x node) node) node {
	terms := make([]node, len(t.atoms))
	for i, atom := range t.atoms {
		terms[i] = b.weigh(t, t.probs[i], f(atom))
	}
	return b.g.Total(terms...)
}

// tableLoop is tableSum as a loop, which holds only one copy of f.
func (b *Builder) tableLoop(t *table, f func(x node) node) node {
	return b.g.Fold(expr.OpSum, b.zero, b.g.Int(int64(len(t.atoms)-1)), func(i node) node {
		return b.weigh(t, b.entry(t.probs, i, 0), f(b.entry(t.atoms, i, 0)))
	})
}

func (b *Builder) weigh(t *table, prob, value node) node {
	if t.tilts != nil {
		return b.g.Mul(prob, value)
	}
	return b.scaled(prob, value)
}

// entry is list[i - first].
func (b *Builder) entry(list []node, i node, first int) node {
	if len(list) == 1 {
		return list[0]
	}
	half := len(list) / 2
	return b.g.If(b.g.Less(i, b.g.Int(int64(first+half))), b.entry(list[:half], i, first), b.entry(list[half:], i, first+half))
}

// weightWhere adds the weights of the atoms that meet a condition.
func (b *Builder) weightWhere(atoms, weights []node, cond func(atom node) node) node {
	terms := make([]node, len(atoms))
	for i, atom := range atoms {
		terms[i] = b.g.If(cond(atom), weights[i], b.zero)
	}
	return b.g.Total(terms...)
}

func (b *Builder) weightAt(atoms, weights []node, x node) node {
	return b.weightWhere(atoms, weights, func(atom node) node { return b.same(x, atom) })
}

// MutualInfo is the mutual information of a matrix that is trusted to be a joint law.
func (b *Builder) MutualInfo(joint [][]expr.Node) expr.Node {
	g := b.g
	b.used[summation] = true
	xlogx := func(p node) node { return g.XLogY(p, p) }
	var cells, margins []node
	for _, row := range joint {
		cells = append(cells, slicex.Map(row, xlogx)...)
		margins = append(margins, xlogx(g.Total(row...)))
	}
	for j := 0; len(joint) > 0 && j < len(joint[0]); j++ {
		margins = append(margins, xlogx(g.Total(slicex.Map(joint, func(row []node) node { return row[j] })...)))
	}
	return g.Sub(g.Total(cells...), g.Total(margins...))
}
