package general

import (
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/general/floats"
)

// fit is a linear program for the coefficients of the moments: the slopes of a gap, plus rational multiples of some formulas.
// The terms times the coefficients must not be negative at samples of one index, and the values times them not exceed the gap.
type fit struct {
	*summation
	gap    node
	slopes []node
	// unknowns has a moment and a formula for each.
	unknowns []unknown
	program  *floats.Program
}

type unknown struct {
	moment  int
	formula node
}

const (
	// firstRows is the number of samples that a program starts from, and newRows the most that one round adds of each kind.
	firstRows, newRows = 160, 8
	// mostRounds is twice what the claims of the tests take.
	mostRounds = 14
	// A solution with more than mostUsed unknowns, or one that cannot be rounded, only fits the samples. mostMisses of them may teach the program more.
	mostUsed, mostMisses = 9, 5
	// fitBudget is the work of the programs that may fail for one claim: about a third of a second.
	fitBudget = 10_000_000
	// mostUnknowns keeps a pivot of the program below a tenth of a millisecond.
	mostUnknowns = 130
)

// guesses yields, for each way to write the gap, coefficients that no sample speaks against.
func (u *summation) guesses(level richness) iter.Seq[guess] {
	return func(yield func(guess) bool) {
		wide := *u
		u = &wide
		terms := u.terms()
		u.outer = u.outer.withSigns(true, slicex.Filter(terms, func(n node) bool { return !u.outer.occurs(u.index, n) })...)
		u.outer = u.outer.with(u.summedFacts(false)...)
		if u.inner = u.inner.with(u.outer.facts...).withSigns(level > lagrange, terms...); level <= lagrange {
			u.inner = u.inner.withInnerSummands(u.index, terms)
		}
		for _, gap := range u.gaps() {
			f := &fit{summation: u, gap: gap}
			before := u.outer.Meter.Work()
			if u.outer.fitWork > fitBudget {
				return
			}
			found, ok := f.solve(level)
			if !ok {
				u.outer.fitWork += u.outer.Meter.Work() - before
			} else if !yield(found) {
				return
			}
		}
	}
}

// withInnerSummands bounds the terms of the totals that depend on the index, or are 0.
func (v *view) withInnerSummands(i node, terms []node) *view {
	all := v.withSigns(true, terms...)
	return v.with(slicex.Filter(all.facts[len(v.facts):], func(c candidate) bool {
		total := c.moves[0].terms[0]
		return v.occurs(i, total) || v.G.IsInt(v.z.Normal(total), 0)
	})...)
}

// side is one of the two kinds of row: at an index, or of the totals.
type side struct {
	view     *view
	sign     float64
	constant node
	of       func(moment) node
	// parts are the compiled constant, what multiplies each moment's coefficient, the slopes and the unknowns' formulas.
	parts  []*floats.Formula
	region *floats.Region
	roots  []node
}

func (f *fit) solve(level richness) (guess, bool) {
	g := f.inner.G
	var outside []node
	for _, n := range f.inner.AtomsIn(append(f.terms(), f.gap)...) {
		if !f.inner.occurs(f.index, n) {
			outside = append(outside, n)
		}
	}
	sides := []*side{
		{view: f.outer, sign: -1, constant: f.gap, of: func(m moment) node { return m.value }, roots: append(outside, f.gap, f.show)},
		{view: f.inner, sign: 1, constant: g.Int(0), of: func(m moment) node { return m.term }, roots: append(f.terms(), f.gap)},
	}
	for _, s := range sides {
		s.region = s.view.region(s.roots...)
	}
	f.favourMeans(sides[1].region)
	if !f.choose(level, sides[0].region) {
		return guess{}, false
	}
	f.program = floats.NewProgram(f.inner.Meter, slicex.Map(f.unknowns, func(x unknown) float64 { return 1 + float64(f.inner.size(x.formula))/8 }))
	for _, s := range sides {
		s.parts = slicex.Map(slices.Concat([]node{s.constant}, slicex.Map(f.moments, s.of), f.slopes, slicex.Map(f.unknowns, func(x unknown) node { return x.formula })), s.region.Compile)
		for _, p := range s.region.Samples(firstRows) {
			f.addRow(s, p, false)
		}
	}
	misses := 0
	for start, round := f.inner.Meter.Work(), 0; round < mostRounds && f.inner.Meter.Work()-start < fitBudget/2; round++ {
		solution, exact := f.program.Simplest(mostUsed)
		if exact = exact && len(slicex.Filter(solution, func(r *big.Rat) bool { return r.Sign() != 0 })) <= mostUsed; !exact {
			misses++
		}
		if solution == nil || misses > mostMisses {
			break
		}
		found, broken := f.guess(solution, sides[0].region), false
		for _, s := range sides {
			for _, p := range f.breaking(s, found) {
				broken = f.addRow(s, p, true) || broken
			}
		}
		if !broken {
			return found, exact && f.settles(&found, sides)
		}
	}
	return guess{}, false
}

// favourMeans puts samples where an entry is at its mean, since a tangent would touch there.
func (f *fit) favourMeans(region *floats.Region) {
	for _, w := range f.weights() {
		for _, x := range f.entriesOf(f.inner.G.Total(f.terms()...)) {
			for _, mean := range f.meansOf(x, w) {
				region.Favour(f.inner.G.LessEq(x, mean))
			}
		}
	}
}

// addRow passes over a point at which a formula has no value, unless the solution does without that formula there.
func (f *fit) addRow(s *side, p floats.Point, unused bool) bool {
	n := len(f.moments)
	values := make([]float64, len(s.parts))
	for k, part := range s.parts {
		switch values[k] = part.At(p); {
		case part.IsPrecise(), unused && floats.IsFinite(values[k]) && !part.Overflowed:
		case unused && k > n:
			values[k] = 0
		default:
			return false
		}
	}
	row, constant, size := make([]float64, len(f.unknowns)+1), values[0], math.Abs(values[0])
	for k := range n {
		product := s.sign * values[1+k] * values[1+n+k]
		constant, size = constant+product, size+math.Abs(product)
	}
	const rounding = 1e-11 // granted to the row, since scaling it could blow that up
	row[len(f.unknowns)] = constant + rounding*size
	for k, x := range f.unknowns {
		row[k] = s.sign * values[1+x.moment] * values[1+2*n+k]
	}
	f.program.Add(row)
	return true
}

func (f *fit) guess(solution []*big.Rat, region *floats.Region) guess {
	s, g := f.inner.solver, f.inner.G
	found := guess{coefficients: slices.Clone(f.slopes), op: expr.OpLessEq}
	for k, x := range f.unknowns {
		if solution[k].Sign() != 0 {
			found.coefficients[x.moment] = g.Add(found.coefficients[x.moment], g.Mul(g.Rat(solution[k]), x.formula))
		}
	}
	found.coefficients = slicex.Map(found.coefficients, s.shortest)
	for _, n := range s.singular(append(slices.Clip(found.coefficients), f.gap)...) {
		positive, negative := g.Less(g.Int(0), n), g.Less(n, g.Int(0))
		switch {
		case region.Seems(positive), region.Seems(negative):
		case region.Seems(g.Not(positive)):
			found.conds = with(found.conds, negative)
		default:
			found.conds = with(found.conds, positive)
		}
	}
	return found
}

// shortest is a formula or its normal form.
func (s *solver) shortest(n node) node {
	if simple := s.Simplify(n); s.size(simple) <= s.size(n) {
		return simple
	}
	return n
}

// singular lists the numbers at whose zeros some formulas may have no value, inner ones first.
func (s *solver) singular(formulas ...node) (found []node) {
	g := s.G
	var factors func(n node)
	factors = func(n node) {
		switch g.Op(n) {
		case expr.OpMul, expr.OpDiv:
			factors(g.Arg(n, 0))
			factors(g.Arg(n, 1))
		case expr.OpNeg, expr.OpSqrt, expr.OpPowInt, expr.OpPow:
			factors(g.Arg(n, 0))
		default:
			if !g.IsConstant(n) && !g.IsPositive(n) {
				found = with(found, n)
			}
		}
	}
	for _, n := range g.Reachable(formulas...) {
		switch op := g.Op(n); {
		case op == expr.OpDiv:
			factors(g.Arg(n, 1))
		case op == expr.OpLog, op == expr.OpPowInt && g.Aux(n) < 0, op == expr.OpPow && !g.IsPositive(g.Arg(n, 1)):
			factors(g.Arg(n, 0))
		}
	}
	return found
}

func (f *fit) under(s *side, found guess, more ...node) *floats.Region {
	if len(found.conds)+len(more) == 0 {
		return s.region
	}
	// The atoms keep their places, since the conditions have no new ones.
	facts, atoms := s.view.connected(s.roots...)
	for _, c := range slices.Concat(found.conds, more) {
		facts = append(facts, candidate{fact: c})
	}
	return s.view.regionOf(atoms, facts, s.roots...)
}

func (f *fit) breaking(s *side, found guess) []floats.Point {
	g, c := f.inner.G, f.comparison(expr.OpLessEq, found.coefficients, s.of)
	if s.sign < 0 {
		c = g.LessEq(g.Total(generate(len(f.moments), func(k int) node { return g.Mul(found.coefficients[k], f.moments[k].value) })...), f.gap)
	}
	return f.under(s, found).Deepest(c, newRows)
}

// settles reports whether the sum seems to give the conclusion. For a strict one, it may have to be strict too.
func (f *fit) settles(found *guess, sides []*side) bool {
	if !slices.ContainsFunc(found.coefficients, func(c node) bool { return !f.inner.G.IsInt(c, 0) }) {
		return false
	}
	for _, found.op = range []expr.Op{expr.OpLessEq, expr.OpLess} {
		sum := f.comparison(found.op, found.coefficients, sides[0].of)
		if f.inner.G.Op(sum).IsComparison() {
			sum = f.inner.cancelled(sum)
		}
		if f.under(sides[0], *found, sum).Breaking(f.show) == nil {
			return found.op == expr.OpLessEq || f.under(sides[1], *found).Breaking(f.comparison(found.op, found.coefficients, sides[1].of)) == nil
		}
	}
	return false
}

func generate[T any](n int, item func(k int) T) []T {
	items := make([]T, n)
	for k := range items {
		items[k] = item(k)
	}
	return items
}
