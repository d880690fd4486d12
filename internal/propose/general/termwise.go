package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// moment is a total that the goal knows something of.
type moment struct {
	total node
	// term is its normal form at the index, and value that of the total. variable is the one atom of the value, or the root that it is a power of, or expr.None.
	term, value, variable node
}

// summation is the search for an inequality at an index of one range, whose sum gives the conclusion.
type summation struct {
	// outer sees the totals, and inner also the entries at the index.
	outer, inner *view
	scope        reduce.Scope
	index, show  node
	moments      []moment
	// absurd says that the facts are to contradict each other.
	absurd bool
}

// scopes lists the ranges of the totals that bear on the conclusion, those of the conclusion first.
func (v *view) scopes(deep bool) []reduce.Scope {
	show := v.z.Normal(v.goal.Show)
	_, atoms := v.connected(show)
	totals := with(v.totalsOf(v.AtomsIn(show)), v.totalsOf(atoms)...)
	varies := func(n node) bool { return !v.G.IsConstant(v.z.Normal(n)) }
	if slices.ContainsFunc(totals, varies) {
		totals = slicex.Filter(totals, varies)
	}
	return v.scopesOf(totals, deep)
}

func (v *view) scopesOf(totals []node, deep bool) (scopes []reduce.Scope) {
	v.Walk(totals, func(n node) bool {
		if a := v.Atom(n); a.Kind == reduce.Total && (deep || slices.Contains(totals, n)) && v.IsClosed(a.Args[0]) && v.IsClosed(a.Args[1]) &&
			!slices.ContainsFunc(scopes, func(s reduce.Scope) bool { return v.isOver(n, s) }) {
			scopes = append(scopes, v.ScopeOf(a))
		}
		return true
	})
	return scopes
}

func (s *solver) isOver(total node, scope reduce.Scope) bool {
	a := s.Atom(total)
	return a.Kind == reduce.Total && slices.Equal(a.Args[:2], scope.Range)
}

func (v *view) summation(scope reduce.Scope) *summation {
	u := &summation{outer: v, scope: scope, show: v.z.Normal(v.goal.Show)}
	u.inner, u.index = v.inside(scope)
	_, near := v.connected(u.show)
	_, atoms := v.connected(append(v.allTotals(), u.show)...)
	for grew := true; grew; {
		grew = false
		for _, total := range v.totalsOf(atoms) {
			if v.isOver(total, scope) && u.add(total) {
				_, more := v.connected(append(v.AtomsIn(u.moments[len(u.moments)-1].term), u.show)...)
				atoms, grew = with(atoms, slicex.Filter(more, func(n node) bool { return !v.occurs(u.index, n) })...), true
			}
		}
	}
	// Any other total is of no use unless its entries are bound up with theirs.
	isNear := func(m moment) bool { return slicex.Overlap(v.AtomsIn(m.value), near) }
	if entries := slicex.Map(slicex.Filter(u.moments, isNear), func(m moment) node { return m.term }); len(entries) > 0 {
		_, reached := u.inner.connected(entries...)
		for range 2 {
			reached = with(reached, v.AtomsIn(slicex.Map(slicex.Filter(u.moments, func(m moment) bool { return slicex.Overlap(u.entriesOf(m.term), reached) }), func(m moment) node { return m.term })...)...)
		}
		u.moments = slicex.Filter(u.moments, func(m moment) bool {
			return isNear(m) || slicex.Overlap(u.entriesOf(m.term), reached) || v.mentions(m.term, reduce.Total)
		})
	}
	if !v.isLaw(scope) {
		u.add(v.Bind(reduce.Total, scope, func(node) node { return v.G.Int(1) }))
	}
	return u
}

func (u *summation) add(total node) bool {
	v := u.inner
	m := moment{total: total, term: v.z.Normal(v.Open(total, u.index)), value: u.outer.z.Normal(total), variable: expr.None}
	if atoms := v.AtomsIn(m.value); len(atoms) == 1 {
		m.variable = atoms[0]
	} else if v.G.Op(m.value) == expr.OpPow && v.standsFor[v.G.Arg(m.value, 0)] != 0 {
		m.variable = v.G.Arg(m.value, 0)
	}
	if slices.ContainsFunc(u.moments, func(known moment) bool { return known.term == m.term && known.value == m.value }) {
		return false
	}
	u.moments = append(u.moments, m)
	return true
}

func (u *summation) isCount(m moment) bool { return u.inner.G.IsInt(m.term, 1) }

// terms lists those of the moments, and their values.
func (u *summation) terms() []node {
	return slices.Concat(slicex.Map(u.moments, func(m moment) node { return m.term }), slicex.Map(u.moments, func(m moment) node { return m.value }), []node{u.show})
}

// weights are the moments with a known positive value, of which a mean may be taken.
func (u *summation) weights() []moment {
	weights := slicex.Filter(u.moments, func(m moment) bool { return u.inner.G.IsPositive(m.value) && !u.isCount(m) })
	return append(weights, slicex.Filter(u.moments, u.isCount)...)
}

// comparison says that the sum of coefficients times totals is not negative, with those that start with a minus sign on the left.
func (u *summation) comparison(op expr.Op, coefficients []node, of func(moment) node) node {
	g := u.inner.G
	lesser, greater := g.Int(0), g.Int(0)
	for k, c := range coefficients {
		if size, negative := signOf(g, c); negative {
			lesser = g.Add(lesser, g.Mul(size, of(u.moments[k])))
		} else if !g.IsInt(c, 0) {
			greater = g.Add(greater, g.Mul(c, of(u.moments[k])))
		}
	}
	return g.Compare(op, lesser, greater)
}

// signOf takes the sign out of a product.
func signOf(g *expr.Graph, n node) (_ node, negative bool) {
	if op := g.Op(n); op == expr.OpMul || op == expr.OpDiv {
		left, leftNegative := signOf(g, g.Arg(n, 0))
		right, rightNegative := signOf(g, g.Arg(n, 1))
		return g.Binary(op, left, right), leftNegative != rightNegative
	}
	return unsigned(g, n)
}

// guess is some coefficients, and conditions under which they serve.
type guess struct {
	coefficients, conds []node
	op                  expr.Op
}

// mostGuesses is how many inequalities are given to the scalar prover for one goal, and mostCases how often a total is taken to be 0.
const mostGuesses, mostDegenerate = 3, 4

// termwise tries ever richer kinds of coefficient.
func (s *solver) termwise(g goal, st state) (*proof, bool) {
	if op := s.G.Op(g.Show); op != expr.OpLess && op != expr.OpLessEq && op != expr.OpFalse {
		return nil, false
	}
	v, guesses := s.viewOf(g), 0
	// An inequality at an index is not summed again, unless it has totals of its own.
	if atoms := s.AtomsIn(v.z.Normal(g.Show)); st.aside > 0 && slices.ContainsFunc(atoms, v.hasIndex) && !slices.ContainsFunc(atoms, func(n node) bool {
		return s.Atom(n).Kind != reduce.Entry && s.Atom(n).Kind != reduce.Value && v.hasIndex(n)
	}) {
		return nil, false
	}
	sums := slicex.Map(v.scopes(false), v.summation)
	for _, level := range []richness{unaided, lagrange, secants, touching} {
		for _, u := range sums {
			for found := range u.guesses(level) {
				if p := u.follow(st, found); p != nil {
					return p, true
				}
				if guesses++; guesses == mostGuesses {
					return nil, false
				}
			}
			if level == lagrange {
				if p := u.byLemmas(st); p != nil {
					return p, true
				}
			}
		}
		if level == lagrange {
			if p := v.nested(st); p != nil {
				return p, true
			}
		}
	}
	return s.degenerate(g, st, sums)
}

// follow makes a case of each condition of a guess that may fail, and sums the inequality where they all hold.
func (u *summation) follow(st state, found guess) *proof {
	s := u.outer.solver
	var from func(g goal, conds []node) *proof
	from = func(g goal, conds []node) *proof {
		if len(conds) == 0 {
			sum := u.comparison(found.op, found.coefficients, func(m moment) node { return m.total })
			v := s.viewOf(g).with(s.telling(sum, ""))
			return v.withSigns(true, v.z.Normal(g.Show)).with(u.outer.facts...).decide(st)
		}
		c := conds[0]
		if s.Knows(g, c) {
			return from(g, conds[1:])
		}
		if st.degenerate == mostDegenerate {
			return nil
		}
		p, _ := s.step(g, st, by(reduce.Cases, c), func(next goal) *proof {
			if s.Knows(next, c) {
				return from(next, conds[1:])
			}
			return s.onEdge(next, st, s.gapOf(c))
		})
		return p
	}
	return from(u.outer.goal, found.conds)
}

// onEdge goes on where a number that is mostly positive is not. If it seems to be 0 there, that removes one of its atoms.
func (s *solver) onEdge(g goal, st state, zero node) *proof {
	st.degenerate++
	v := s.viewOf(g)
	if v = v.withSigns(false, zero); !s.G.IsConstant(zero) && v.region(zero).Seems(s.G.Equal(zero, s.G.Int(0))) {
		if p := v.withSigns(true, v.z.Normal(g.Show)).decide(st); p != nil {
			return p
		}
		if p, applied := s.eliminateThen(g, st, zero, func(next goal, _ node) *proof { return s.summed(next, st) }); applied {
			return p
		}
	}
	return s.summed(g, st)
}
