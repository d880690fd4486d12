package general

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/combine"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
)

// The work for one inequality between numbers: with the facts that it seems to need, and then with all.
// The dearest among the tests, the last step of Hoeffding's lemma, takes about half of the first.
const firstBudget, termBudget, secondBudget = 1_500_000, 15_000_000, 2_000_000

// decide proves the conclusion as one about numbers, from as few of the view's facts as samples allow.
func (v *view) decide(st state) *proof {
	show := v.z.Normal(v.goal.Show)
	if !v.isScalar(show) {
		return nil
	}
	facts, atoms := v.connected(show)
	bounds := filtered(facts, v.isBound)
	if used := v.bearing(bounds, nil); v.scalar(used, 0) != nil {
		return v.conclude(st, used, 0)
	}
	if v.regionOf(atoms, facts, show).Breaking(show, 1) != nil {
		return nil
	}
	needed := v.bearing(facts, v.needed(atoms, bounds, facts, show))
	hinted := v.bearing(facts, filtered(facts, v.isHint))
	switch {
	case slices.ContainsFunc(facts, v.isHint) && v.scalar(hinted, -1) != nil:
		return v.conclude(st, hinted, -1)
	case v.scalar(needed, firstBudget) != nil:
		return v.conclude(st, needed, firstBudget)
	}
	if p := v.eased(st, needed); p != nil {
		return p
	}
	switch {
	case v.scalar(needed, termBudget) != nil:
		return v.conclude(st, needed, termBudget)
	case len(facts) > len(needed) && v.scalar(facts, secondBudget) != nil:
		return v.conclude(st, facts, secondBudget)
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
	conds := append(mapped(facts, v.normal), v.z.Normal(v.goal.Show))
	atoms, divisors := v.AtomsIn(conds...), v.AtomsIn(v.singular(conds...)...)
	return append(filtered(all, func(c candidate) bool {
		own := v.atomsOf(v.normal(c))
		return !slices.Contains(conds[:len(facts)], v.normal(c)) &&
			(v.isBound(c) && overlap(own, atoms) || v.size(v.normal(c)) == 3 && v.G.Op(v.normal(c)) != expr.OpEqual && !slices.ContainsFunc(own, func(n node) bool {
				return !slices.Contains(divisors, n)
			}))
	}), facts...)
}

// needed adds, for each counterexample in turn, the simplest fact that rules it out. Then it drops those that later ones made idle.
func (v *view) needed(atoms []node, bounds, facts []candidate, show node) (needed []candidate) {
	facts = filtered(facts, func(c candidate) bool { return !v.isBound(c) })
	slices.SortStableFunc(facts, func(a, b candidate) int { return cmp.Compare(v.price(a), v.price(b)) })
	for range facts {
		r := v.regionOf(atoms, slices.Concat(bounds, needed), show)
		points := r.Breaking(show, 1)
		if points == nil {
			break
		}
		next := slices.IndexFunc(facts, func(c candidate) bool { return r.Compile(v.normal(c)).At(points[0]) != 1 })
		if next < 0 {
			return facts
		}
		needed = append(needed, facts[next])
	}
	for k := len(needed) - 2; k >= 0; k-- {
		if rest := slices.Delete(slices.Clone(needed), k, k+1); v.regionOf(atoms, slices.Concat(bounds, rest), show).Breaking(show, 1) == nil {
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
	g.Facts = slices.Concat(g.Facts, mapped(facts, func(c candidate) node { return c.fact }))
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

// eased proves the conclusion with a bound in place of a total that one fact bounds. That has a variable fewer and no hypothesis to use up.
// The step back to the total sees the bound as one number.
func (v *view) eased(st state, needed []candidate) *proof {
	g, show := v.G, v.z.Normal(v.goal.Show)
	for _, x := range slices.Backward(v.AtomsIn(show)) {
		holds := func(c candidate) bool { return slices.Contains(v.atomsOf(v.normal(c)), x) }
		bounding := filtered(needed, func(c candidate) bool {
			return holds(c) && (len(v.atomsOf(v.normal(c))) > 1 || v.size(v.normal(c)) > 3)
		})
		if len(bounding) != 1 || st.has(x) || v.Atom(x).Kind == reduce.Entry || v.Atom(x).IsSymbol() && v.standsFor[x] == 0 || !g.Op(v.normal(bounding[0])).IsComparison() {
			continue
		}
		sides := g.Args(v.normal(bounding[0]))
		bound := v.solved(sides[0], sides[1], x)
		if bound == expr.None || len(g.Args(bound)) == 0 || v.Atom(bound).Kind != "" {
			continue
		}
		bound = v.shortest(bound)
		rest := (&view{solver: v.solver, goal: v.goal, z: v.z, indices: v.indices}).with(filtered(v.facts, func(c candidate) bool { return !holds(c) })...)
		order, there := g.LessEq(x, bound), g.Substitute(show, map[node]node{x: bound})
		if !v.region(order).Seems(order) {
			order = g.LessEq(bound, x)
		}
		if rest.region(there).Breaking(there, 1) != nil {
			continue
		}
		st = st.after(x)
		return v.having(st, there, rest, func(v *view) *proof {
			return v.having(st, order, v, func(v *view) *proof {
				y := v.nameFor(v.goal, bound)
				return v.steps(v.goal, st, append([]move{by(reduce.Name, y, bound)}, v.replacement(v.goal, bound, y)...), func(next goal) *proof {
					last := v.on(next)
					for _, used := range [][]candidate{
						last.bearing(last.facts, []candidate{{fact: order}, {fact: there}}), last.bearing(last.facts, append(slices.Clip(needed), candidate{fact: there})),
					} {
						if last.scalar(used, firstBudget) != nil {
							return last.conclude(st, used, firstBudget)
						}
					}
					return nil
				})
			})
		})
	}
	return nil
}

// on is the view of a goal with more facts, or another conclusion.
func (v *view) on(g goal) *view { return v.viewOf(g).with(v.facts...) }

// having decides a condition from the facts of a view, and goes on with it.
func (v *view) having(st state, c node, from *view, then func(*view) *proof) *proof {
	owed, left := v.Apply(v.goal, reduce.Have, c)
	p := &proof{move: by(reduce.Have, c), goal: v.goal}
	for _, debt := range owed {
		there := *from
		there.goal = debt
		if p.owed = append(p.owed, there.decide(st)); slices.Contains(p.owed, nil) {
			return nil
		}
	}
	for _, next := range left {
		if p.left = append(p.left, then(v.on(next))); slices.Contains(p.left, nil) {
			return nil
		}
	}
	return p
}

// unweighted proves an inequality between multiples of a probability without it.
func (s *solver) unweighted(g goal, st state) (*proof, bool) {
	if !s.isComparison(g.Show) || !s.mentions(g.Show, reduce.Entry) || st.has(g.Show) {
		return nil, false
	}
	v := s.viewOf(g)
	show, zero := v.z.Normal(g.Show), s.G.Int(0)
	if !s.G.Op(show).IsComparison() {
		return nil, false
	}
	for _, c := range filtered(v.facts, v.isBound) {
		lesser, w := s.G.Arg(v.normal(c), 0), s.G.Arg(v.normal(c), 1)
		if lesser != zero || s.Atom(w).Kind != reduce.Entry || s.G.Op(show) == expr.OpLess && s.G.Op(v.normal(c)) != expr.OpLess ||
			!isMultiple(s.G, s.G.Arg(show, 0), w) || !isMultiple(s.G, s.G.Arg(show, 1), w) {
			continue
		}
		bare := s.G.Substitute(show, map[node]node{w: s.G.Int(1)})
		if s.G.IsConstant(bare) || s.G.Op(v.normal(c)) != expr.OpLess && len(filtered(v.facts, func(c candidate) bool { return slices.Contains(s.AtomsIn(v.normal(c)), w) })) > 1 {
			continue // where the weight is 0, the rest may fail
		}
		st, s.reasons[bare] = st.after(g.Show), withoutWeight
		return s.step(g, st, by(reduce.Have, bare), func(next goal) *proof {
			v := s.viewOf(next)
			if used := []candidate{c, {fact: bare}}; v.scalar(used, -1) != nil {
				return v.conclude(st, used, -1)
			}
			return v.withSigns(false, show).decide(st)
		})
	}
	return nil, false
}

// isMultiple reports whether n is, by its form, w times what lacks w.
func isMultiple(g *expr.Graph, n, w node) bool {
	args := g.Args(n)
	lacks := func(k int) bool { return !g.DependsOn(args[k], w) }
	switch g.Op(n) {
	case expr.OpAdd, expr.OpSub, expr.OpNeg:
		return !slices.ContainsFunc(args, func(arg node) bool { return !isMultiple(g, arg, w) })
	case expr.OpMul:
		return lacks(0) && isMultiple(g, args[1], w) || lacks(1) && isMultiple(g, args[0], w)
	case expr.OpDiv:
		return lacks(1) && isMultiple(g, args[0], w)
	}
	return n == w || g.IsInt(n, 0)
}
