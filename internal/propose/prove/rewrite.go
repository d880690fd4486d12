package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// rewriter has the steps that other tactics use to restate a comparison.
type rewriter struct {
	*engine
	repairer *repairer
}

// linear proves a comparison that is evident once its gap is simplified, and any other in the usual way.
func (s *rewriter) linear(g goal) *derivation {
	return first(s.evident, s.tidied(s.evident), s.prove)(g)
}

// tidied compares 0 with the normal form of the gap.
func (s *rewriter) tidied(then tactic) tactic {
	return func(g goal) *derivation {
		gap, _, ok := s.k.Gap(g)
		if !ok {
			return nil
		}
		simple := s.forms.simplify(g.Region, gap)
		if s.g.HasFold(simple) {
			return nil
		}
		return s.by(g, step("rewrite", s.g.Int(0), simple, s.g.Int(1)), then)
	}
}

// rewriting compares a with b in place of the goal's sides, where b - a is their gap times
// the multiplier, and goes on with a tactic.
func (s *rewriter) rewriting(a, b, multiplier node, then tactic) tactic {
	t := func(g goal) *derivation {
		if _, op, ok := s.k.Gap(g); ok && s.g.Compare(op, a, b) == g.Show {
			return then(g)
		}
		return s.by(g, step("rewrite", a, b, multiplier), then)
	}
	t = s.having(t, s.k.Positive(multiplier, true))
	for _, n := range []node{a, b, multiplier} {
		t = s.repairer.ensure(n, t)
	}
	return t
}

// having proves those of the conditions that are not evident, and goes on with a tactic.
func (s *rewriter) having(then tactic, conds ...node) tactic {
	return func(g goal) *derivation {
		needed := slices.DeleteFunc(slices.Clone(conds), func(c node) bool { return g.Tape().Truth(c).Holds() })
		if len(needed) == 0 {
			return then(g)
		}
		return s.by(g, step("have", needed...), then)
	}
}

// applying applies a function to both sides, cancels the roots that a square meets, and goes on with a tactic.
func (s *rewriter) applying(function string, then tactic) tactic {
	return s.rule(stepWith("apply", function), func(g goal) *derivation {
		if function != "square" || !s.g.Op(g.Show).IsComparison() {
			return then(g)
		}
		var sides [2]node
		for i, side := range s.g.Args(g.Show) {
			sides[i] = s.g.Int(1)
			for _, f := range s.multiplicands(side) {
				if s.g.Op(f.Node) == expr.OpSqrt && f.Power%2 == 0 {
					f = algebra.Factor{Node: s.g.Arg(f.Node, 0), Power: f.Power / 2}
				}
				sides[i] = s.g.Mul(sides[i], s.g.PowInt(f.Node, f.Power))
			}
		}
		return first(s.evident, s.repairer.ensure(g.Show, s.rewriting(sides[0], sides[1], s.g.Int(1), then)))(g)
	})
}
