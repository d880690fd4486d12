package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// functional is a sum, or a maximum, over all points of a term in the masses that
// some laws have there.
type functional struct {
	op   expr.Op // OpSum or OpMaxOver
	term func(m []mass) node
	// ofRatios says that the value depends only on the likelihood ratios, as a divergence does.
	ofRatios bool
	// bounded says that the term is at most the sum of the first two masses.
	bounded bool
	// perUnit, if set, is the term over the first mass, and the term is 0 where that is.
	perUnit func(m []mass) node
}

// cell is an atom, with each law's mass there.
type cell struct {
	atom node
	// counts is the condition that no other cell stands for the same point.
	counts node
	masses []mass
}

// mostCells bounds the joint table of discrete vectors that is written out.
const mostCells = 4096

// total computes a functional from its definition.
func (b *Builder) total(f functional, dists ...*Dist) node {
	if dists[0].Dim() == 1 {
		return b.scalarTotal(f, slicex.Map(dists, b.scalarTerms))
	}
	if cells, ok := b.jointCells(dists, f.ofRatios); ok {
		return b.overCells(f, cells)
	}
	return b.totalByExpectation(f, dists)
}

func (b *Builder) overCells(f functional, cells []cell) node {
	b.used[summation] = true
	return b.g.Combine(f.op, slicex.Map(cells, func(c cell) node {
		return b.g.If(c.counts, f.term(c.masses), b.g.Combine(f.op, nil))
	}))
}

// scalarTotal adds the parts on the whole numbers, on other atoms, and under densities.
func (b *Builder) scalarTotal(f functional, laws [][]part) node {
	g := b.g
	var lasts []node
	var densities []density
	for _, term := range slices.Concat(laws...) {
		if term.hasOnlyPsi() {
			return b.failOnlyPsi(term.Dist)
		}
		if d, ok := term.law.(density); ok {
			densities = append(densities, d)
		} else if term.law != nil {
			lasts = append(lasts, term.law.support().Hi)
		}
	}
	var totals []node
	cells := b.cells(laws, f.ofRatios)
	if len(lasts) > 0 {
		last := g.Combine(expr.OpMaxOver, lasts)
		if slices.Contains(lasts, g.Inf()) {
			last = g.Inf()
		}
		// A greatest ratio lies where the first law has mass.
		if p := laws[0]; f.op == expr.OpMaxOver && len(p) == 1 && p[0].law != nil && p[0].law.support().Integer {
			last = p[0].law.support().Hi
		}
		for i, c := range cells {
			cells[i].counts = g.And(c.counts, g.Not(b.inClosure(Support{Lo: b.zero, Hi: last, Integer: true}, c.atom)))
		}
		totals = append(totals, b.overCounts(f, laws, last))
	}
	if len(cells) > 0 {
		totals = append(totals, b.overCells(f, cells))
	}
	if len(densities) > 0 {
		totals = append(totals, b.overDensities(f, laws, densities))
	}
	return g.Combine(f.op, totals)
}

// massesOf gives each law's mass from those of its terms. of may leave a term out.
func (b *Builder) massesOf(laws [][]part, of func(*Dist) (mass, bool)) []mass {
	return slicex.Map(laws, func(terms []part) mass {
		var weights []node
		var masses []mass
		for _, term := range terms {
			if m, ok := of(term.Dist); ok {
				weights, masses = append(weights, term.weight), append(masses, m)
			}
		}
		return b.mixMasses(weights, masses)
	})
}

func (b *Builder) overCounts(f functional, laws [][]part, last node) node {
	b.used[summation] = true
	return b.fromZero(f.op, last, func(k node) node {
		return f.term(b.massesOf(laws, func(p *Dist) (mass, bool) {
			if p.table != nil {
				return b.plainMass(b.weightAt(p.table.atoms, p.table.probs, k)), true
			}
			switch s := p.law.support(); {
			case !s.Integer:
				return mass{}, false
			case s.Hi != last:
				return b.masked(b.g.LessEq(k, s.Hi), p.law.mass(k)), true
			}
			return p.law.mass(k), true
		}))
	})
}

// overDensities cuts the line at the ends of the supports, so that each density is
// either 0 or positive all through a piece, and at the centres, so that no peak is missed.
func (b *Builder) overDensities(f functional, laws [][]part, densities []density) node {
	g := b.g
	b.used[quadrature] = true
	var cuts, before, after []node
	for _, d := range densities {
		for _, cut := range []node{d.support().Lo, d.centre(), d.support().Hi} {
			switch {
			case g.IsInf(cut, -1):
				before = []node{cut}
			case g.IsInf(cut, 1):
				after = []node{cut}
			case !slices.Contains(cuts, cut):
				cuts = append(cuts, cut)
			}
		}
	}
	cuts = slices.Concat(before, b.sorted(cuts), after)
	var pieces []node
	for i := 1; i < len(cuts); i++ {
		lo, hi := cuts[i-1], cuts[i]
		inner, nonEmpty := g.Half(g.Add(lo, hi)), g.Less(lo, hi)
		if g.IsInf(lo, -1) {
			inner, nonEmpty = g.Sub(hi, b.one), g.Bool(true)
		} else if g.IsInf(hi, 1) {
			inner, nonEmpty = g.Add(lo, b.one), g.Bool(true)
		}
		body := func(x node) node {
			return f.term(b.massesOf(laws, func(p *Dist) (mass, bool) {
				d, ok := p.law.(density)
				if !ok {
					return mass{}, false
				}
				return b.masked(b.within(inner, d.support().Lo, d.support().Hi, bothOpen), d.mass(x)), true
			}))
		}
		pieces = append(pieces, g.If(nonEmpty, b.overPiece(f.op, lo, hi, body), g.Combine(f.op, nil)))
	}
	return g.Combine(f.op, pieces)
}

// overPiece is the integral or the supremum of body over an interval that is not empty.
func (b *Builder) overPiece(op expr.Op, lo, hi node, body func(node) node) node {
	g, x := b.g, b.g.Fresh()
	switch value := body(x); {
	case g.DependsOn(value, x) && op == expr.OpSum:
		return g.Fold(expr.OpIntegral, lo, hi, body)
	case g.DependsOn(value, x):
		return g.Sup(lo, hi, bothOpen, body)
	case op == expr.OpSum:
		return b.scaled(value, g.Sub(hi, lo))
	default:
		return value
	}
}

// sorted sorts by insertion, with min and max.
func (b *Builder) sorted(xs []node) []node {
	xs = slices.Clone(xs)
	for i := range xs {
		for j := i; j > 0; j-- {
			xs[j-1], xs[j] = b.g.Min(xs[j-1], xs[j]), b.g.Max(xs[j-1], xs[j])
		}
	}
	return xs
}

// jointCells lists the points of vectors whose laws mix products of small tables.
func (b *Builder) jointCells(dists []*Dist, ofRatios bool) ([]cell, bool) {
	laws := slicex.Map(dists, func(p *Dist) []part { return b.weighted(b.one, p) })
	products, dim := slices.Concat(laws...), dists[0].Dim()
	if slices.ContainsFunc(products, func(p part) bool { return len(p.factors) != dim }) {
		return nil, false
	}
	// Until the last step, a cell has a mass for each product.
	cells := []cell{{counts: b.g.Bool(true), masses: slices.Repeat([]mass{b.positiveMass(b.one)}, len(products))}}
	for i := range dim {
		column := slicex.Map(products, func(p part) []part { return b.scalarTerms(p.factors[i]) })
		if slices.ContainsFunc(slices.Concat(column...), func(t part) bool { return t.table == nil }) {
			return nil, false
		}
		next := b.cells(column, ofRatios)
		if len(cells)*len(next) > mostCells {
			return nil, false
		}
		cells = b.crossCells(cells, next)
	}
	for i, c := range cells {
		left := c.masses
		cells[i].masses = b.massesOf(laws, func(*Dist) (mass, bool) {
			m := left[0]
			left = left[1:]
			return m, true
		})
	}
	return cells, true
}

func (b *Builder) crossCells(rows, columns []cell) []cell {
	var cells []cell
	for _, row := range rows {
		for _, column := range columns {
			c := cell{counts: b.g.And(row.counts, column.counts)}
			for j := range row.masses {
				c.masses = append(c.masses, b.productOfMasses([]mass{row.masses[j], column.masses[j]}))
			}
			cells = append(cells, c)
		}
	}
	return cells
}

// totalByExpectation writes the sum of a term t as E_P[t/(p+q)] + E_Q[t/(p+q)]. Every
// term here is 0 where both p and q are.
func (b *Builder) totalByExpectation(f functional, dists []*Dist) node {
	g := b.g
	if f.op != expr.OpSum {
		return b.fail("renyi of order inf is not available for these mixes of vectors")
	}
	if _, pure := b.sharedKinds(dists); !pure {
		return b.fail("this is not available for vectors with a coordinate that is discrete under one distribution and continuous under another")
	}
	sources := dists[:1]
	if f.perUnit == nil {
		sources = dists[:2]
	}
	return g.Total(slicex.Map(sources, func(source *Dist) node {
		draw := b.Draw(source)
		masses := slicex.Map(dists, func(p *Dist) mass { return b.massAt(p, draw.Values) })
		if f.perUnit != nil {
			return b.overDraws(f.perUnit(masses), []Draw{draw})
		}
		share := g.Div(f.term(masses), g.Add(masses[0].value, masses[1].value))
		if f.bounded {
			share = g.Max(b.zero, g.Min(share, b.one))
		}
		return b.overDraws(share, []Draw{draw})
	})...)
}
