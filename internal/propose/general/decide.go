package general

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/combine"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
)

// The work for one inequality between numbers: at first, then with patience, and last with all the facts.
// Only the first is left for a claim once mostPatience such inequalities have failed.
const (
	firstBudget, termBudget, secondBudget = 1_500_000, 8_000_000, 2_000_000
	mostPatience                          = 2
)

// decide proves the conclusion as one about numbers, from as few of the view's facts as samples allow.
func (v *view) decide(st state) *proof {
	show := v.z.Normal(v.goal.Show)
	if !v.isScalar(show) {
		return nil
	}
	facts, atoms := v.connected(show)
	bounds := slicex.Filter(facts, v.isBound)
	if used := v.bearing(bounds, nil); v.scalar(used, 0) != nil {
		return v.conclude(st, used, 0)
	}
	if v.regionOf(atoms, facts, show).Breaking(show) != nil {
		return v.absurd(st, atoms)
	}
	needed := v.bearing(facts, v.needed(atoms, bounds, facts, show))
	hinted := v.bearing(facts, slicex.Filter(facts, v.isHint))
	switch {
	case slices.ContainsFunc(facts, v.isHint) && v.scalar(hinted, -1) != nil:
		return v.conclude(st, hinted, -1)
	case v.scalar(needed, firstBudget) != nil:
		return v.conclude(st, needed, firstBudget)
	}
	if p, applied := v.pinned(st, v.regionOf(atoms, needed, show)); applied {
		return p
	}
	if p := v.eased(st, needed); p != nil {
		return p
	}
	switch {
	case v.patience >= mostPatience:
	case v.scalar(needed, termBudget) != nil:
		return v.conclude(st, needed, termBudget)
	case len(facts) > len(needed) && v.scalar(facts, secondBudget) != nil:
		return v.conclude(st, facts, secondBudget)
	default:
		v.patience++
	}
	return nil
}

// absurd looks for a contradiction among the other facts at the indices of some atoms.
func (v *view) absurd(st state, atoms []node) *proof {
	others := slicex.Filter(v.AtomsIn(v.normals...), func(n node) bool { return v.hasIndex(n) && !slices.Contains(atoms, n) })
	if len(others) == 0 || !slices.ContainsFunc(atoms, v.hasIndex) {
		return nil
	}
	if facts, all := v.connected(others...); len(v.regionOf(all, facts).Samples(fewSamples)) == 0 && v.scalar(facts, firstBudget) != nil {
		return v.conclude(st, facts, firstBudget)
	}
	return nil
}

func isFree(c candidate) bool {
	return !slices.ContainsFunc(c.moves, func(m move) bool { return m.rule != reduce.Instance && m.rule != reduce.Meaning })
}

// isBound reports whether a fact compares one atom with a constant, and needs no proof.
func (v *view) isBound(c candidate) bool {
	n := v.normal(c)
	return isFree(c) && v.G.Op(n).IsComparison() && v.size(n) == 3 && len(v.AtomsIn(n)) == 1 && slices.ContainsFunc(v.G.Args(n), v.G.IsConstant)
}

// longestPlainFact is the most nodes of a fact that is taken for part of a domain, as a + b <= 1 is.
const longestPlainFact = 8

// isHint reports whether a fact is an inequality that the user has stated for all indices.
func (v *view) isHint(c candidate) bool {
	return c.moves != nil && isFree(c) && v.Texts[v.Holds(c.moves[0].terms[0])] != "" && v.isComparison(c.fact) && v.size(v.normal(c)) > longestPlainFact
}

// bearing is some facts, after the bounds on their atoms and on those of the conclusion, and the signs that keep them all regular.
func (v *view) bearing(all, facts []candidate) []candidate {
	conds := append(slicex.Map(facts, v.normal), v.z.Normal(v.goal.Show))
	atoms, divisors := v.AtomsIn(conds...), v.AtomsIn(v.singular(conds...)...)
	return append(slicex.Filter(all, func(c candidate) bool {
		own := v.atomsOf(v.normal(c))
		return !slices.Contains(conds[:len(facts)], v.normal(c)) &&
			(v.isBound(c) && slicex.Overlap(own, atoms) || v.size(v.normal(c)) == 3 && v.G.Op(v.normal(c)) != expr.OpEqual && !slices.ContainsFunc(own, func(n node) bool {
				return !slices.Contains(divisors, n)
			}))
	}), facts...)
}

// needed adds, for each counterexample in turn, the simplest fact that rules it out. Then it drops those that later ones made idle.
func (v *view) needed(atoms []node, bounds, facts []candidate, show node) (needed []candidate) {
	facts = slicex.Filter(facts, func(c candidate) bool { return !v.isBound(c) })
	slices.SortStableFunc(facts, func(a, b candidate) int { return cmp.Compare(v.price(a), v.price(b)) })
	for range facts {
		r := v.regionOf(atoms, slices.Concat(bounds, needed), show)
		point := r.Breaking(show)
		if point == nil {
			break
		}
		next := slices.IndexFunc(facts, func(c candidate) bool { return r.Compile(v.normal(c)).At(point) != 1 })
		if next < 0 {
			return facts
		}
		needed = append(needed, facts[next])
	}
	for k := len(needed) - 2; k >= 0; k-- {
		if rest := slices.Delete(slices.Clone(needed), k, k+1); v.regionOf(atoms, slices.Concat(bounds, rest), show).Breaking(show) == nil {
			needed = rest
		}
	}
	return needed
}

// price puts the facts that need no proof first, and that a number is whole last.
func (v *view) price(c candidate) int {
	const dear = 4
	n := v.normal(c)
	price := v.size(n)
	if !isFree(c) {
		price += dear
	}
	if v.G.Op(n) == expr.OpEqual && v.G.Op(v.G.Arg(n, 0)) == expr.OpFloor {
		price += dear * dear
	}
	return price
}

// scalar gives the kernel's steps for the conclusion from some facts, or nil. With a budget of 0 it tries
// only enclosures and algebra, and with a negative one only multipliers.
func (v *view) scalar(facts []candidate, budget int64) []kernel.Record {
	g, places := v.goal, make([]int, len(facts))
	g.Facts = slices.Concat(g.Facts, slicex.Map(facts, func(c candidate) node { return c.fact }))
	for k := range places {
		places[k] = len(v.goal.Facts) + k
	}
	return v.remembered(v.Scalar(g, places), budget)
}

type scalarKey struct {
	problem string
	budget  int64
}

func (s *solver) remembered(r reduce.Reduced, budget int64) (records []kernel.Record) {
	var texts []string
	for _, step := range r.Problem.Steps {
		texts = append(texts, r.Problem.Graph.Format(step.Cond))
	}
	key := scalarKey{strings.Join(texts, "; "), budget}
	if known, ok := s.scalars[key]; ok {
		return known
	}
	switch records = s.atOnce(r); {
	case records != nil || budget == 0:
	case budget < 0:
		_ = s.Last(r.Problem, secondBudget, func(k *kernel.Kernel, goal kernel.Goal) {
			if records = asMultiple(k, goal, r); records != nil {
				return
			}
			if d, err := combine.Prove(k, goal, multipliers.Options{MaxRaise: 2}); err == nil {
				records = recorded(k, d)
			}
		})
	default:
		var work int64
		records, work = prove.Conclusion(s.ctx, r.Problem, budget)
		s.Meter.Spend(work)
		s.Meter.Poll()
	}
	s.scalars[key] = records
	return records
}

// asMultiple tries the conclusion as a variable times the last fact.
func asMultiple(k *kernel.Kernel, goal kernel.Goal, r reduce.Reduced) []kernel.Record {
	g, steps := k.G, r.Problem.Steps
	if len(steps) < 2 || !g.Op(steps[len(steps)-2].Cond).IsComparison() {
		return nil
	}
	fact := steps[len(steps)-2].Cond
	for _, w := range g.Vars(goal.Show) {
		step := kernel.Combination(g.Int(1), []kernel.Summand{{Multiplier: g.Var(w), Lesser: g.Arg(fact, 0), Greater: g.Arg(fact, 1), Op: g.Op(fact)}})
		if _, err := k.Apply(goal, step); err == nil {
			return recorded(k, &kernel.Derivation{Goal: goal, Step: step})
		}
	}
	return nil
}

// conclude takes the moves of some facts, and then the step that scalar has found from them.
func (v *view) conclude(st state, used []candidate, budget int64) *proof {
	return v.using(v.goal, st, used, func(g goal) *proof {
		p := &proof{move: by(reduce.Scalar), goal: g, lines: v.conclusion(g, used)}
		for _, c := range used {
			place := slices.Index(g.Facts, c.fact)
			if place < 0 && v.G.Op(c.fact) == expr.OpOr { // one side has been ruled out
				place = max(slices.Index(g.Facts, v.G.Arg(c.fact, 0)), slices.Index(g.Facts, v.G.Arg(c.fact, 1)))
			}
			if place >= 0 {
				p.facts = append(p.facts, place)
			}
		}
		reduced := v.Scalar(g, p.facts)
		if p.records = v.remembered(reduced, budget); p.records == nil || !v.settle(p, reduced.Owed, st) {
			return nil
		}
		return p
	})
}

// using takes the moves of some facts, each once.
func (s *solver) using(g goal, st state, used []candidate, then func(goal) *proof) *proof {
	var moves []move
	for _, c := range used {
		for _, m := range c.moves {
			if !slices.ContainsFunc(moves, func(taken move) bool { return taken.rule == m.rule && slices.Equal(taken.terms, m.terms) }) {
				moves = append(moves, m)
			}
		}
	}
	return s.steps(g, st, moves, then)
}
