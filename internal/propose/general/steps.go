package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
)

// These tactics draw the conclusion from the user's own steps, as a reader would: by the look of the formulas.

// matching finds the conclusion as an instance of a hypothesis about all points, at one of its own parts.
func (s *solver) matching(g goal, st state) (*proof, bool) {
	truths := s.held(g, reduce.All)
	if len(truths) == 0 || !s.isComparison(g.Show) {
		return nil, false
	}
	parts := []node{s.G.Int(0)}
	s.Walk([]node{g.Show}, func(n node) bool {
		if s.IsClosed(n) {
			parts = append(parts, n)
		}
		return true
	})
	for _, truth := range truths {
		for _, x := range parts {
			if s.Sort(x) != s.Sort(s.Atom(truth).Variable()) {
				continue
			}
			moves, body := []move{by(reduce.Instance, truth, x)}, s.Open(truth, x)
			if s.G.Op(body) == expr.OpOr && s.G.Arg(body, 1) == g.Show {
				moves = slices.Insert(moves, 0, by(reduce.Have, s.G.Not(s.G.Arg(body, 0))))
			} else if body != g.Show {
				continue
			}
			if p := s.steps(g, st, moves, func(goal) *proof { return nil }); p != nil {
				return p, true
			}
		}
	}
	return nil, false
}

// reversed shows a == b from the fact b == a.
func (s *solver) reversed(g goal, st state) (*proof, bool) {
	if s.G.Op(g.Show) != expr.OpEqual {
		return nil, false
	}
	i := slices.Index(g.Facts, s.G.Equal(s.G.Arg(g.Show, 1), s.G.Arg(g.Show, 0)))
	if i < 0 {
		return nil, false
	}
	p := s.fromFacts(g, st, []int{i})
	return p, p != nil
}

// abbreviations names each long formula that the steps and the conclusion repeat, or else each let, and leaves the rest to the scalar prover.
func (s *solver) abbreviations(g goal, st state) (*proof, bool) {
	if !s.aided || st.aside > 0 || slices.ContainsFunc(s.tried, func(t goal) bool { return isWithin(g, t) }) || s.saysDefined(g.Show) && s.isScalar(g.Show) {
		return nil, false
	}
	// A divergence is a number only once it is known whether it is infinite.
	for _, c := range s.unsettled(g, roots(g)...) {
		if !s.isScalar(c) && !st.has(c) && (s.isComparison(g.Show) || s.saysDefined(g.Show)) {
			return s.take(g, st.after(c), by(reduce.Cases, c))
		}
	}
	z := s.Normalizer(g)
	if !s.isScalar(z.Normal(g.Show)) {
		return nil, false
	}
	facts := slicex.Filter(g.Facts, func(fact node) bool { return s.isScalar(z.Normal(fact)) && !s.saysDefined(fact) })
	if s.saysDefined(g.Show) {
		p := s.inShort(g, st, facts)
		return p, p != nil
	}
	conds := append(slices.Clip(facts), g.Show)
	repeated, named := s.repeated(conds), s.outermost(conds, func(n node) bool {
		return !s.hasOnlySymbols(n) && slices.ContainsFunc(s.Names, func(let reduce.Named) bool { return let.Term == n })
	})
	for i, long := range [][]node{repeated, named} {
		if i > 0 && (len(named) == 0 || slices.Equal(named, repeated)) {
			break
		}
		long = slicex.Filter(long, func(n node) bool {
			return !slices.ContainsFunc(s.G.Reachable(z.Normal(n)), func(part node) bool { return s.G.Op(part) == expr.OpInf })
		})
		if p := s.abbreviated(g, st, long, facts); p != nil {
			return p, true
		}
	}
	s.tried = append(s.tried, g)
	return nil, false
}

// isWithin reports whether a goal is an earlier one with more facts.
func isWithin(g, earlier goal) bool {
	return g.Show == earlier.Show && len(g.Facts) >= len(earlier.Facts) && slices.Equal(g.Facts[:len(earlier.Facts)], earlier.Facts)
}

func (s *solver) abbreviated(g goal, st state, long, facts []node) *proof {
	if len(long) == 0 {
		return s.inShort(g, st, facts)
	}
	short := s.fresh(g, s.Sort(long[0]))
	// What its normal form needs is shown first, while no equation is in the way.
	moves := slicex.Map(s.Scalar(g.Showing(s.G.Equal(long[0], short)), nil).Owed, func(owed goal) move { return by(reduce.Have, owed.Show) })
	return s.steps(g, st, append(moves, by(reduce.Name, short, long[0]), by(reduce.Replace, long[0], short)), func(next goal) *proof {
		return s.abbreviated(next, st, long[1:], facts)
	})
}

func (s *solver) outermost(conds []node, wanted func(n node) bool) (found []node) {
	s.Walk(conds, func(n node) bool {
		if s.Sort(n).Shape == reduce.Number && len(s.G.Args(n)) > 1 && wanted(n) {
			found = append(found, n)
			return false
		}
		return s.G.Op(n) != expr.OpVar
	})
	return found
}

// longFormula is the most nodes that a formula in symbols keeps. A polynomial such as (p - q)^2 is better left whole.
const longFormula = 8

// repeated lists the outermost long formulas that stand in two places. It looks inside a function of one number, whose shape matters.
func (s *solver) repeated(conds []node) []node {
	places, transcendental := map[node]int{}, map[node]bool{}
	for _, n := range s.G.Reachable(conds...) {
		transcendental[n] = s.G.Op(n) == expr.OpLog || s.G.Op(n) == expr.OpExp || s.G.Op(n) == expr.OpXLogY
		for _, arg := range s.G.Args(n) {
			places[arg]++
			transcendental[n] = transcendental[n] || transcendental[arg]
		}
	}
	return s.outermost(conds, func(n node) bool {
		return places[n] > 1 && (!s.hasOnlySymbols(n) || transcendental[n] && len(s.G.Reachable(n)) > longFormula)
	})
}

// inShort proves the conclusion from those of the facts that have no atom but symbols and its own.
func (s *solver) inShort(g goal, st state, facts []node) *proof {
	z := s.Normalizer(g)
	own := s.AtomsIn(z.Normal(g.Show))
	var usable []int
	for i, fact := range g.Facts {
		if slices.Contains(facts, fact) && !slices.ContainsFunc(s.AtomsIn(z.Normal(fact)), func(n node) bool { return !s.Atom(n).IsSymbol() && !slices.Contains(own, n) }) {
			usable = append(usable, i)
		}
	}
	return s.fromFacts(g, st, s.connected(g, z, usable, own))
}

func (s *solver) fromFacts(g goal, st state, facts []int) *proof {
	p := &proof{move: by(reduce.Scalar), goal: g, facts: facts, lines: []string{"this then follows from the steps"}}
	reduced := s.Scalar(g, p.facts)
	if p.records = s.atOnce(reduced); p.records == nil {
		p.records = s.searchedWithin(reduced, prove.Options{Budget: stepsBudget})
	}
	if p.records == nil || !s.settle(p, reduced.Owed, st) {
		return nil
	}
	return p
}

// stepsBudget is what the scalar prover gives a claim of its own in a few variables.
const stepsBudget = 20_000_000
