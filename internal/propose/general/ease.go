package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/general/floats"
)

// pinned puts 0 or another atom in place of an entry that the facts leave no other value, as where a total of squares is 0.
func (v *view) pinned(st state, region *floats.Region) (*proof, bool) {
	g, atoms := v.G, v.AtomsIn(v.z.Normal(v.goal.Show))
	for k, x := range atoms {
		for _, value := range slices.Concat([]node{g.Int(0)}, atoms[:k], atoms[k+1:]) {
			equal := g.Equal(x, value)
			if v.Atom(x).Kind != reduce.Entry || st.has(x) || g.Op(v.goal.Show) == expr.OpEqual || len(region.Samples(fewSamples)) == 0 || !region.Seems(equal) {
				continue
			}
			return v.having(st.after(x), equal, v, func(v *view) *proof {
				return v.steps(v.goal, st, []move{by(reduce.Replace, x, value)}, func(next goal) *proof { return v.on(next).decide(st.after(x)) })
			}), true
		}
	}
	return nil, false
}

// eased proves the conclusion with a bound in place of a total that one fact bounds. That has a variable fewer and no hypothesis to use up.
// The step back to the total sees the bound as one number.
func (v *view) eased(st state, needed []candidate) *proof {
	g, show := v.G, v.z.Normal(v.goal.Show)
	for _, x := range slices.Backward(v.AtomsIn(show)) {
		holds := func(c candidate) bool { return slices.Contains(v.atomsOf(v.normal(c)), x) }
		bounding := slicex.Filter(needed, func(c candidate) bool {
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
		rest := (&view{solver: v.solver, goal: v.goal, z: v.z, indices: v.indices}).with(slicex.Filter(v.facts, func(c candidate) bool { return !holds(c) })...)
		order, there := g.LessEq(x, bound), g.Substitute(show, map[node]node{x: bound})
		if !v.region(order).Seems(order) {
			order = g.LessEq(bound, x)
		}
		if rest.region(there).Breaking(there) != nil {
			continue
		}
		st, v.reasons[order] = st.after(x), ""
		return v.easedBy(st, bounding[0], rest, order, there, bound, needed)
	}
	return nil
}

func (v *view) easedBy(st state, bounding candidate, rest *view, order, there, bound node, needed []candidate) *proof {
	return v.using(v.goal, st, []candidate{bounding}, func(g goal) *proof {
		return v.on(g).having(st, there, rest, func(v *view) *proof {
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
	})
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
	for _, c := range slicex.Filter(v.facts, v.isBound) {
		lesser, w := s.G.Arg(v.normal(c), 0), s.G.Arg(v.normal(c), 1)
		if lesser != zero || s.Atom(w).Kind != reduce.Entry || s.G.Op(show) == expr.OpLess && s.G.Op(v.normal(c)) != expr.OpLess ||
			!isMultiple(s.G, s.G.Arg(show, 0), w) || !isMultiple(s.G, s.G.Arg(show, 1), w) {
			continue
		}
		bare := s.G.Substitute(show, map[node]node{w: s.G.Int(1)})
		if s.G.IsConstant(bare) || s.G.Op(v.normal(c)) != expr.OpLess && len(slicex.Filter(v.facts, func(c candidate) bool { return slices.Contains(s.AtomsIn(v.normal(c)), w) })) > 1 {
			continue // where the weight is 0, the rest may fail
		}
		st, s.reasons[bare] = st.after(g.Show), withoutWeight
		return s.step(g, st, by(reduce.Have, bare), func(next goal) *proof {
			v := s.viewOf(next).withSigns(false, show)
			if used := v.bearing(v.facts, []candidate{{fact: bare}}); v.scalar(used, -1) != nil {
				return v.conclude(st, used, -1)
			}
			return v.decide(st)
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
