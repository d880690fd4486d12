package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// means proves a goal about the means of functions and of inner products by the program for multipliers.
// Its candidates are those at one index, summed, and the mean of a vector is one more leaf.
func (s *solver) means(g goal, st state) (*proof, bool) {
	if !s.isComparison(g.Show) || len(s.undecided(g, g.Show)) > 0 || st.has(s.G.Not(g.Show)) || s.programs >= mostPrograms {
		return nil, false
	}
	v := s.viewOf(g)
	for _, scope := range v.scopes(true) {
		if u := v.summation(scope); u.isGeometric() && len(u.weights()) > 0 {
			if p := u.byMultipliers(st.after(s.G.Not(g.Show))); p != nil {
				return p, true
			}
		}
	}
	return nil, false
}

// isGeometric reports whether some term has a function, a norm or an inner product that depends on the index.
func (u *summation) isGeometric() bool {
	v := u.inner
	return slices.ContainsFunc(u.entriesOf(v.G.Total(u.terms()...)), func(n node) bool {
		kind := v.Atom(n).Kind
		return kind == reduce.Value || kind == reduce.Norm || kind == reduce.Gradient ||
			v.isInnerProduct(n) && !v.isLaw(v.ScopeOf(v.Atom(n))) && len(u.random(n)) > 0
	})
}

// random lists the vectors in a term that are leaves, and depend on the index.
func (u *summation) random(terms ...node) []node {
	v := u.inner
	return slicex.Filter(v.find(terms, reduce.Row, reduce.Gradient, reduce.Prox, reduce.Project), func(n node) bool {
		return v.Sort(n).Shape == reduce.Vector && v.occurs(u.index, n)
	})
}

func (u *summation) byMultipliers(st state) *proof {
	v := u.outer
	candidates := u.averagedCandidates(st)
	totals := v.AtomsIn(slices.Concat(slicex.Map(candidates, v.normal), v.normals, []node{u.show})...)
	for _, scope := range v.scopesOf(totals, true) {
		for _, total := range totals {
			if v.Atom(total).Kind != reduce.Total || v.isLaw(scope) || slices.Equal(scope.Range, u.scope.Range) {
				continue
			}
			// With the coordinate outermost, a mean of inner products is an inner product of means.
			if other, moves := v.turned(total, axis{Scope: scope}, false); other != expr.None {
				equal := v.G.Equal(total, other)
				candidates = append(candidates, candidate{fact: equal, moves: append(moves, by(reduce.Have, equal))})
			}
		}
	}
	for _, without := range []style{interpolating, parabolas} {
		v.programs++
		v.averaged = u.scope
		p := v.newProgram(v.goal, st, v.z, slicex.Filter(candidates, func(c candidate) bool { return c.style != without }))
		v.averaged = reduce.Scope{}
		if c, _ := p.solve(multipliers.Options{MaxRaise: 2}); c != nil && c.IsComplete() {
			return p.finish(st, c)
		} else if c != nil {
			done, _ := p.splitFace(st.forgetting(v.G.Not(v.goal.Show)), c)
			return done
		}
		if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.style == interpolating }) {
			break
		}
	}
	return nil
}

func (st state) forgetting(n node) state {
	st.handled = slicex.Filter(st.handled, func(m node) bool { return m != n })
	return st
}

// averagedCandidates sums, with the weight, each fact at the index that a program would take, and that no variance is negative.
func (u *summation) averagedCandidates(st state) (found []candidate) {
	v, g, weight := u.inner, u.inner.G, u.weights()[0]
	at := v.goal.Showing(g.LessEq(g.Total(u.terms()[:len(u.moments)]...), v.gapOf(v.goal.Show)))
	pointwise := v.candidates(at, st, v.z, ownPoints)
	pointwise = append(pointwise, u.vanishing(append(slicex.Map(pointwise, v.normal), at.Show))...)
	for _, c := range v.facts {
		if c.moves != nil && v.isComparison(c.fact) && !v.isBound(c) {
			c.why = func(*printer) string { return "the hypothesis" }
			if v.gainsBySquaring(c.fact) {
				pointwise = append(pointwise, candidate{fact: g.LessEq(v.SquareOf(g.Arg(c.fact, 0)), v.SquareOf(g.Arg(c.fact, 1))), why: c.why})
			}
			pointwise = append(pointwise, c)
		}
	}
	leaves := u.random(at.Show)
	for _, n := range v.AtomsIn(at.Show) {
		if v.Atom(n).Kind == reduce.Norm && v.occurs(u.index, n) {
			pointwise = append(pointwise, candidate{fact: g.LessEq(g.Int(0), n), why: func(*printer) string { return "the sign of a norm" }})
		}
	}
	pointwise = append(pointwise, v.cauchySchwarz(at)...)
	for k, x := range leaves {
		spreads := []node{x}
		for _, y := range slicex.Filter(leaves[:k], func(y node) bool { return v.Sort(y) == v.Sort(x) }) {
			spreads = append(spreads, v.Minus(x, y), v.Apply2(expr.OpAdd, x, y))
		}
		for _, spread := range spreads {
			mean := v.Fold(expr.OpAdd, u.scope, func(i node) node { return v.moved(v.Apply2(expr.OpMul, weight.term, spread), u.index, i) })
			square := v.Squared(v.Minus(spread, v.Apply2(expr.OpDiv, mean, weight.value)))
			pointwise = append(pointwise, candidate{fact: g.LessEq(g.Int(0), square), why: func(*printer) string { return "the sign of a variance" }})
		}
	}
	for _, c := range pointwise {
		if v.occurs(u.index, c.fact) {
			sum := u.weighted(c.fact, weight.term)
			c.fact, c.moves = sum, []move{by(reduce.AddUp, sum)}
		}
		if v.isComparison(c.fact) {
			found = append(found, c)
		}
	}
	return found
}

// vanishing says that a vector which a hypothesis makes 0 is orthogonal to each leaf. No multipliers would show that.
func (u *summation) vanishing(terms []node) (found []candidate) {
	v, g := u.inner, u.inner.G
	for _, fact := range v.goal.Facts {
		if g.Op(fact) != expr.OpLessEq || !g.IsInt(g.Arg(fact, 1), 0) || v.Atom(g.Arg(fact, 0)).Kind != reduce.Total {
			continue
		}
		zero := v.VectorIn(g.Arg(fact, 0))
		if zero == expr.None || g.IsInt(v.Simplify(v.z.Normal(g.Arg(fact, 0))), 0) {
			continue
		}
		for _, leaf := range append(v.find(terms, reduce.VectorSymbol, reduce.Gradient), zero) {
			if v.Sort(leaf) == v.Sort(zero) && !v.occurs(u.index, leaf) {
				orthogonal := g.Equal(v.Dot(zero, leaf), g.Int(0))
				found = append(found, candidate{fact: orthogonal, moves: []move{by(reduce.Summand, g.Arg(fact, 0)), by(reduce.AddUp, orthogonal)}, why: func(*printer) string {
					return "the hypothesis"
				}})
			}
		}
	}
	return found
}

// weighted is a comparison at the index, times a weight and summed.
func (u *summation) weighted(c, weight node) node {
	v, g := u.inner, u.inner.G
	sides := slicex.Map(g.Args(c), func(n node) node {
		if g.IsInt(n, 0) {
			return n
		}
		return v.totalOver(u.scope, u.index, g.Mul(weight, n))
	})
	if g.Op(c) == expr.OpEqual {
		return g.Equal(sides[0], sides[1])
	}
	return g.LessEq(sides[0], sides[1])
}

// isAveraged reports whether a total is a mean, and so no inner product, in the program that is being made.
func (s *solver) isAveraged(n node) bool {
	return s.averaged.Range != nil && (s.isOver(n, s.averaged) || s.isMean(n))
}

// addMeans makes a leaf of each mean of vectors in an inner product.
func (p *program) addMeans(product node) {
	a := p.Atom(product)
	if op := p.G.Op(a.Body()); p.averaged.Range == nil || op != expr.OpMul && op != expr.OpPowInt {
		return
	}
	for k, factor := range p.G.Args(a.Body()) {
		if p.isAveraged(factor) {
			p.addLeaf(p.Bind(reduce.Entries, p.ScopeOf(a), func(j node) node { return p.G.Arg(p.Open(product, j), k) }))
		}
	}
}
