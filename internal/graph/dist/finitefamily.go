package dist

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// FiniteFamily tilts the measure that gives each atom its weight. The atoms may
// coincide and be in any order. An atom of weight 0 does not count.
func (b *Builder) FiniteFamily(atoms, weights []expr.Node) (*Family, error) {
	if len(atoms) != len(weights) {
		return nil, fmt.Errorf("each atom needs one weight, but there are %d atoms and %d weights", len(atoms), len(weights))
	}
	var order []int
	allRational := true
	for i := range atoms {
		if weights[i] != b.zero {
			order = append(order, i)
			allRational = allRational && b.g.Op(atoms[i]) == expr.OpRat
		}
	}
	if len(order) == 0 {
		return nil, errors.New("a family needs an atom with a positive weight")
	}
	if allRational {
		// In ascending order, the log-odds all rise with theta, so their enclosures are tight.
		slices.SortStableFunc(order, func(i, j int) int {
			x, _ := b.g.RatValue(atoms[i])
			y, _ := b.g.RatValue(atoms[j])
			return x.Cmp(y)
		})
	}
	pick := func(list []node) []node { return slicex.Map(order, func(i int) node { return list[i] }) }
	atoms, weights = pick(atoms), pick(weights)
	vanishes := slicex.Map(weights, func(w node) node {
		if b.Knows(b.g.Less(b.zero, w)) {
			return b.g.Bool(false)
		}
		return b.g.Equal(w, b.zero)
	})
	if b.g.Op(b.g.Or(vanishes...)) == expr.OpFalse {
		return b.finiteFamily(atoms, weights), nil
	}
	f := b.finiteFamily(b.withoutZeros(atoms, weights, vanishes))
	signs := append(slicex.Map(weights, func(w node) node { return b.g.LessEq(b.zero, w) }), b.g.Not(b.g.And(vanishes...)))
	f.checks = slices.Insert(f.checks, 0, must(b.g.And(signs...), "the weights of a family cannot be negative, nor all 0"))
	return f, nil
}

// withoutZeros writes the same measure with positive weights, which every formula here needs. Each
// atom whose weight vanishes becomes a copy of one whose weight does not, and they share that weight.
func (b *Builder) withoutZeros(atoms, weights, vanishes []node) (newAtoms, newWeights []node) {
	g := b.g
	// The search for that atom starts at one that always counts, if there is one.
	start := max(0, slices.Index(vanishes, g.Bool(false)))
	isCopied, atom, weight, searching := make([]node, len(atoms)), atoms[start], weights[start], g.Bool(true)
	for step := range atoms {
		i := (start + step) % len(atoms)
		isCopied[i], searching = g.And(searching, g.Not(vanishes[i])), g.And(searching, vanishes[i])
		atom, weight = g.If(isCopied[i], atoms[i], atom), g.If(isCopied[i], weights[i], weight)
	}
	share := g.Div(weight, g.Add(b.one, g.Total(slicex.Map(vanishes, b.indicator)...)))
	for i := range atoms {
		newAtoms = append(newAtoms, g.If(vanishes[i], atom, atoms[i]))
		newWeights = append(newWeights, g.If(g.Or(vanishes[i], isCopied[i]), share, weights[i]))
	}
	return newAtoms, newWeights
}

func (b *Builder) finiteFamily(atoms, weights []node) *Family {
	g, f := b.g, b.newFamily("a finite family", slices.Concat(atoms, weights)...)
	f.atoms, f.weights = atoms, weights
	for i := range atoms {
		f.checks = append(f.checks, b.finite(atoms[i], "an atom"), b.positive(weights[i], "an atom's weight"))
	}
	f.psi = func(t node) node {
		first := g.Add(g.Log(weights[0]), g.Mul(t, atoms[0]))
		if len(atoms) == 1 {
			return first
		}
		return g.Add(first, g.Unary(expr.OpSoftplus, f.logOdds(t)[0]))
	}
	f.member = func(t node) *Dist { return &Dist{table: &table{atoms: atoms, probs: f.probs(t), tilts: f}} }
	f.mean = func(t node) node { return b.tableSum(f.member(t).table, func(x node) node { return x }) }
	f.variance = func(t node) node { return b.spread(atoms, f.probs(t)) }
	switch len(atoms) {
	case 1:
		return f.peaksAt(b.zero, b.zero)
	case 2:
		return f.twoAtoms()
	}
	f.peak = func() node { return f.searchPeak(g.NegInf(), g.Inf()) }
	f.peakOver = f.fromEnd(f.searchPeak)
	return f
}

// logOdds[i] is the log of the odds of the atoms after i against atom i. The chain of
// softplus is smooth, as the prover needs, and it cannot overflow.
func (f *Family) logOdds(theta node) []node {
	g := f.b.g
	odds, later := make([]node, len(f.atoms)-1), f.b.zero
	for i := len(odds) - 1; i >= 0; i-- {
		prior := g.Log(g.Div(f.weights[i+1], f.weights[i]))
		odds[i] = g.Total(prior, g.Mul(theta, g.Sub(f.atoms[i+1], f.atoms[i])), later)
		later = g.Unary(expr.OpSoftplus, odds[i])
	}
	return odds
}

func (f *Family) probs(theta node) []node {
	g := f.b.g
	var probs []node
	left := f.b.one
	for _, odds := range f.logOdds(theta) {
		probs = append(probs, g.Mul(left, g.Sigmoid(g.Neg(odds))))
		left = g.Mul(left, g.Sigmoid(odds))
	}
	return append(probs, left)
}

// mostPairedAtoms is the most atoms whose variance is written as a sum over pairs,
// in which nothing cancels.
const mostPairedAtoms = 8

// spread is the variance of a table, times the square of its total mass.
func (b *Builder) spread(atoms, masses []node) node {
	g := b.g
	var terms []node
	if len(atoms) > mostPairedAtoms {
		var firsts []node
		for i, atom := range atoms {
			firsts, terms = append(firsts, g.Mul(masses[i], atom)), append(terms, g.Mul(masses[i], g.Square(atom)))
		}
		return g.Sub(g.Mul(g.Total(masses...), g.Total(terms...)), g.Square(g.Total(firsts...)))
	}
	for i := 1; i < len(atoms); i++ {
		var pairs []node
		for j := range i {
			pairs = append(pairs, g.Mul(masses[j], g.Square(g.Sub(atoms[i], atoms[j]))))
		}
		terms = append(terms, g.Mul(masses[i], g.Total(pairs...)))
	}
	return g.Total(terms...)
}

// twoAtoms uses that the variance is greatest where the log-odds are nearest 0.
func (f *Family) twoAtoms() *Family {
	g := f.b.g
	top := g.Div(g.Square(g.Sub(f.atoms[1], f.atoms[0])), g.Int(4))
	atOdds := func(odds node) node { return g.Div(top, g.Square(g.Unary(expr.OpCosh, g.Half(odds)))) }
	f.variance = func(t node) node { return atOdds(f.logOdds(t)[0]) }
	f.peak = func() node { return top }
	f.peakOver = func(lo, hi node) node {
		u, v := f.logOdds(lo)[0], f.logOdds(hi)[0]
		return atOdds(g.Max(g.Min(u, v), g.Min(g.Max(u, v), f.b.zero)))
	}
	return f
}

// searchPeak is the supremum of the variance for theta from lo to hi.
//
// The atoms are scaled to a range of 1, which gives every peak a width of at least 1
// in the scaled parameter s. Each sign of s is searched apart, with the atoms measured
// from the one that dominates there: no exponent is then positive, and every term but
// that atom's falls as |s| grows, so the enclosure of a tail tends to 0.
func (f *Family) searchPeak(lo, hi node) node {
	b, g := f.b, f.b.g
	support, _ := f.Support()
	width := g.Sub(support.Hi, support.Lo)
	side := func(from, to node, distance func(atom node) node) node {
		gaps := slicex.Map(f.atoms, func(atom node) node { return g.Div(distance(atom), width) })
		start, end := b.zero, g.Inf()
		if !g.IsInf(to, 1) {
			start, end = g.Max(b.zero, g.Mul(from, width)), g.Mul(to, width)
		}
		return g.Sup(start, end, expr.Ends{HiOpen: g.IsInf(end, 1)}, func(s node) node {
			masses := make([]node, len(gaps))
			for i, gap := range gaps {
				masses[i] = g.Mul(f.weights[i], g.Exp(g.Neg(g.Mul(s, gap))))
			}
			return g.Div(b.spread(gaps, masses), g.Square(g.Total(masses...)))
		})
	}
	// As a maximum of differences, the dominant atom's distance is exactly 0 even if it is irrational.
	farthest := func(difference func(other node) node) node {
		return g.Combine(expr.OpMaxOver, slicex.Map(f.atoms, difference))
	}
	right := side(lo, hi, func(atom node) node { return farthest(func(other node) node { return b.minus(other, atom) }) })
	left := side(g.Neg(hi), g.Neg(lo), func(atom node) node { return farthest(func(other node) node { return b.minus(atom, other) }) })
	return g.If(g.Equal(width, b.zero), b.zero, g.Mul(g.Square(width), g.Max(left, right)))
}
