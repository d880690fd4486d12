package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// counters lists the integer variables that count terms or factors, and that the hypotheses
// only bound. So an induction starts no other on the same variable.
func (s *inductor) counters(g goal) []node {
	var counters []node
	if g.OnlyDefined || !slices.ContainsFunc(g.Box, func(r kernel.Range) bool { return r.Integer }) {
		return nil
	}
	for _, n := range s.subterms(g.Show) {
		var counts []node
		switch op, args := s.g.Op(n), s.g.Args(n); {
		case s.k.IsSeries(n), op == expr.OpPow:
			counts = args[1:2]
		case op == expr.OpGamma, op == expr.OpLgamma, op == expr.OpChoose:
			counts = args
		}
		for _, v := range s.g.Vars(counts...) {
			x := s.g.Var(v)
			tangled := func(c node) bool {
				return s.g.DependsOn(c, x) && (!s.isBound(c) || s.g.HasFold(c))
			}
			if g.Box[v].Integer && !slices.Contains(counters, x) && !slices.ContainsFunc(g.Conds(), tangled) {
				counters = append(counters, x)
			}
		}
	}
	return counters
}

// headLengths are how many first values an induction may treat one by one. They grow
// quickly, so that few are tried, and stay within kernel.MaxCases.
var headLengths = []int64{0, 1, 4, 16, 128}

func (s *inductor) induction(g goal) *derivation {
	for _, n := range s.counters(g) {
		for _, head := range headLengths {
			plans := []tactic{s.inductOn(n)}
			for _, tail := range s.tails(g, n) {
				plans = append(plans, s.rule(step("margin", tail), s.inductOn(n)))
			}
			plan := first(plans...)
			if span := g.Range(n); head > 0 {
				if _, ok := s.g.IntValue(span.Lo); !ok {
					break
				}
				plan = s.tailFirst(step("split", n, s.g.Add(span.Lo, s.g.Int(head-1))), s.rule(step("each", n)), plan)
			}
			if d := s.limited(s.halfOfTheWork(), g, plan); d != nil {
				return d
			}
		}
	}
	return nil
}

// tailFirst applies a step with two subgoals, and starts with the second, which is likelier to fail.
func (s *inductor) tailFirst(st kernel.Step, head, tail tactic) tactic {
	return func(g goal) *derivation {
		subgoals, err := s.k.Apply(g, st)
		if err != nil {
			return nil
		}
		d := tail(subgoals[1])
		if d == nil {
			return nil
		}
		return s.by(g, st, head, func(goal) *derivation { return d })
	}
}

// inductOn starts at a lower bound among the hypotheses, or else at the end of the range.
func (s *inductor) inductOn(n node) tactic {
	return func(g goal) *derivation {
		start := g.Range(n).Lo
		for _, c := range g.Conds() {
			if op := s.g.Op(c); (op == expr.OpLessEq || op == expr.OpLess) && s.g.Arg(c, 1) == n {
				if start = s.g.Arg(c, 0); op == expr.OpLess {
					start = s.g.Add(start, s.g.Int(1))
				}
			}
		}
		// The step is not screened by samples, which would have to add up long sums.
		st := step("induct", n, start)
		subgoals, err := s.k.Apply(g, st)
		if err != nil || s.samples.isFalse(subgoals[1]) {
			return nil
		}
		d := &derivation{Goal: g, Step: st, Parts: make([]*derivation, 3)}
		for i, t := range slices.Backward([]tactic{s.rewriter.linear, s.prove, s.inductiveStep}) {
			if d.Parts[i] = t(subgoals[i]); d.Parts[i] == nil {
				return nil
			}
		}
		return d
	}
}

// inductiveStep removes the folds, and then uses the hypothesis.
func (s *inductor) inductiveStep(g goal) *derivation {
	if len(s.series(s.g.And(append(g.Conds(), g.Show)...))) > 0 {
		return first(s.aligned(s.inductiveStep), s.named(s.inductiveStep))(g)
	}
	if conds := g.Conds(); len(conds) > 0 {
		if d := s.beyond(g, conds[len(conds)-1]); d != nil {
			return d
		}
	}
	s.fuel--
	defer func() { s.fuel++ }()
	return s.prove(g)
}

// beyond shows that the gap is at least a multiple of the gap of a hypothesis, which it then forgets.
func (s *inductor) beyond(g goal, hyp node) *derivation {
	gap, op, ok := s.k.Gap(g)
	known, hypOp, isComparison := s.k.Gap(g.Shows(hyp))
	if !ok || !isComparison || op == expr.OpEqual || hypOp == expr.OpEqual {
		return nil
	}
	// The multiple should cancel a variable that stands for a fold, or one of the sides.
	var multiples []node
	add := func(above, below node) {
		if above != expr.None && below != expr.None {
			if c := s.forms.simplify(g.Region, s.g.Div(above, below)); !slices.Contains(multiples, c) && !s.g.IsInt(c, 0) {
				multiples = append(multiples, c)
			}
		}
	}
	if last := s.g.Var(len(g.Box) - 1); !g.Range(last).Integer {
		add(s.g.Diff(gap, last), s.g.Diff(known, last))
	}
	add(s.g.Int(1), s.g.Int(1))
	for _, side := range []int{1, 0} {
		add(s.g.Arg(g.Show, side), s.g.Arg(hyp, side))
	}
	for _, c := range multiples {
		rest := s.rewriter.tidied(first(s.evident, s.rule(step("drop", hyp))))
		if d := s.limited(s.halfOfTheWork(), g, s.rule(step("margin", s.g.Mul(c, known)), rest)); d != nil {
			return d
		}
	}
	return nil
}
