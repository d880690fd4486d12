package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func init() { closers = append(closers, (*searcher).forAllIntegers) }

// series lists the sums and products in n that are inside no other fold.
func (s *searcher) series(n node) []node {
	if !s.g.HasFold(n) {
		return nil
	}
	return slices.DeleteFunc(s.subterms(n), func(m node) bool { return !s.k.IsSeries(m) })
}

// forAllIntegers proves a goal with sums, products, factorials or n-th powers, for every n.
func (s *searcher) forAllIntegers(g goal) *derivation {
	switch {
	case s.g.Op(g.Show) == expr.OpAll:
		return s.by(g, step("every"))
	case len(s.series(g.Show)) > 0:
		return first(s.writtenOut, s.aligned(s.prove), s.telescoped(s.prove), s.termwise, s.induction, s.named(s.prove))(g)
	case len(s.counters(g)) > 0:
		return s.limited(s.k.Left()/3, g, s.induction)
	}
	return nil
}

// writtenOut lists the terms of a fold whose ends vary but stay close, as where an induction starts.
func (s *searcher) writtenOut(g goal) *derivation {
	for _, fold := range s.series(g.Show) {
		hi := s.g.Arg(fold, 1)
		if _, short := g.Offset(s.g.Arg(fold, 0), hi); short {
			return s.by(g, step("unfold", fold, s.g.Add(hi, s.g.Int(1)), hi), s.linear, s.prove)
		}
	}
	return nil
}

// aligned gives one range to two folds with one body, by writing out the terms that only one has.
func (s *searcher) aligned(then tactic) tactic {
	return func(g goal) *derivation {
		folds := s.series(s.g.And(append(g.Conds(), g.Show)...))
		for _, a := range folds {
			for _, b := range folds {
				x, y := s.g.Args(a), s.g.Args(b)
				if a == b || s.g.Op(a) != s.g.Op(b) || x[2] != y[2] {
					continue
				}
				before, loOK := g.Offset(x[0], y[0])
				after, hiOK := g.Offset(y[1], x[1])
				lo, hi := y[0], y[1]
				if before < 0 {
					lo = x[0]
				}
				if after < 0 {
					hi = x[1]
				}
				if loOK && hiOK && (lo != x[0] || hi != x[1]) {
					return s.by(g, step("unfold", a, lo, hi), then)
				}
			}
		}
		return nil
	}
}

// telescoped replaces one fold by its closed form.
func (s *searcher) telescoped(then tactic) tactic {
	return func(g goal) *derivation {
		for _, fold := range s.series(g.Show) {
			if st, _, ok := s.closedForm(g.Region, fold); ok {
				identity := first(s.identityOfPowers, s.prove)
				return s.by(g, st, s.linear, identity, identity, then)
			}
		}
		return nil
	}
}

// identityOfPowers proves an identity, after the signs of the exponents whose bases may be 0.
func (s *searcher) identityOfPowers(g goal) *derivation {
	var needs []node
	for _, n := range s.subterms(g.Show) {
		if s.g.Op(n) == expr.OpPow && g.StrictSign(s.g.Arg(n, 0)) == 0 {
			needs = append(needs, s.k.Positive(s.g.Arg(n, 1), false))
		}
	}
	return s.having(s.rule(step("identity")), needs...)(g)
}

// termwise serves a side that is a sum whose terms change with its ends, which defeats induction.
// It takes out the factor that changes, or compares each term with its share of the other side.
func (s *searcher) termwise(g goal) *derivation {
	if _, _, ok := s.k.Gap(g); !ok {
		return nil
	}
	for side, fold := range s.g.Args(g.Show) {
		indices, term, err := g.Terms(fold)
		if err != nil || s.g.Op(fold) != expr.OpSum || s.g.HasFold(term) {
			continue
		}
		lo, hi, t, one := s.g.Arg(fold, 0), s.g.Arg(fold, 1), g.Next(), s.g.Int(1)
		changes := func(n node) bool {
			return slices.ContainsFunc(s.g.Vars(lo, hi), func(v int) bool { return s.g.DependsOn(n, s.g.Var(v)) })
		}
		if !changes(term) {
			continue
		}
		var candidates [][]node
		if f, ok := (sequence{s, indices, t}).factors(term); ok {
			if rest := s.simplify(indices, s.g.Div(term, f.constant)); !changes(rest) {
				candidates = append(candidates, []node{f.constant, rest})
			}
		}
		if bound := s.g.Arg(g.Show, 1-side); !s.g.HasFold(bound) {
			candidates = append(candidates, []node{s.simplify(g.Region, s.g.Div(bound, s.g.Add(s.g.Sub(hi, lo), one))), one})
		}
		for _, terms := range candidates {
			if d := s.limited(s.k.Left()/2, g, s.rule(stepWith("termwise", endName(side == 1), terms...))); d != nil {
				return d
			}
		}
	}
	return nil
}

// linear proves a comparison that is evident once its gap is simplified, and any other in the usual way.
func (s *searcher) linear(g goal) *derivation {
	return first(s.evident, s.tidied(s.evident), s.prove)(g)
}

// tidied compares 0 with the normal form of the gap.
func (s *searcher) tidied(then tactic) tactic {
	return func(g goal) *derivation {
		gap, _, ok := s.k.Gap(g)
		if !ok {
			return nil
		}
		simple := s.simplify(g.Region, gap)
		if s.g.HasFold(simple) {
			return nil
		}
		return s.by(g, step("rewrite", s.g.Int(0), simple, s.g.Int(1)), then)
	}
}

// named puts a variable for one fold, in the narrowest range that its terms allow.
func (s *searcher) named(then tactic) tactic {
	return func(g goal) *derivation {
		for _, fold := range s.series(s.g.And(append([]node{g.Show}, g.Conds()...)...)) {
			indices, term, err := g.Terms(fold)
			if err != nil {
				continue
			}
			for _, span := range s.k.Closed(s.g.Op(fold)) {
				if inside := indices.Shows(s.k.Inside(term, span)); !s.isFalse(inside) && s.prove(inside) != nil {
					return s.by(g, stepWith("total", kernel.Brackets(span.Ends), fold, span.Lo, span.Hi), then)
				}
			}
		}
		return nil
	}
}

// counters lists the integer variables that count terms or factors, and that the hypotheses
// only bound. So an induction starts no other on the same variable.
func (s *searcher) counters(g goal) []node {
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

// isBound reports whether a condition compares two expressions that are built by arithmetic alone.
func (s *searcher) isBound(c node) bool {
	return s.g.Op(c).IsComparison() && !slices.ContainsFunc(s.subterms(c), func(n node) bool {
		op := s.g.Op(n)
		return n != c && len(s.g.Args(n)) > 0 && (op < expr.OpAdd || op > expr.OpDiv)
	})
}

// headLengths are how many first values an induction may treat one by one.
var headLengths = []int64{0, 1, 4, 16, 128}

func (s *searcher) induction(g goal) *derivation {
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
			if d := s.limited(s.k.Left()/2, g, plan); d != nil {
				return d
			}
		}
	}
	return nil
}

// tailFirst applies a step with two subgoals, and starts with the second, which is likelier to fail.
func (s *searcher) tailFirst(st kernel.Step, head, tail tactic) tactic {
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
func (s *searcher) inductOn(n node) tactic {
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
		if err != nil || s.isFalse(subgoals[1]) {
			return nil
		}
		d := &derivation{Goal: g, Step: st, Parts: make([]*derivation, 3)}
		for i, t := range slices.Backward([]tactic{s.linear, s.prove, s.inductiveStep}) {
			if d.Parts[i] = t(subgoals[i]); d.Parts[i] == nil {
				return nil
			}
		}
		return d
	}
}

// inductiveStep removes the folds, and then uses the hypothesis.
func (s *searcher) inductiveStep(g goal) *derivation {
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
func (s *searcher) beyond(g goal, hyp node) *derivation {
	gap, op, ok := s.k.Gap(g)
	known, hypOp, isComparison := s.k.Gap(g.Shows(hyp))
	if !ok || !isComparison || op == expr.OpEqual || hypOp == expr.OpEqual {
		return nil
	}
	// The multiple should cancel a variable that stands for a fold, or one of the sides.
	var multiples []node
	add := func(above, below node) {
		if above != expr.None && below != expr.None {
			if c := s.simplify(g.Region, s.g.Div(above, below)); !slices.Contains(multiples, c) && !s.g.IsInt(c, 0) {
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
		rest := s.tidied(first(s.evident, s.rule(step("drop", hyp))))
		if d := s.limited(s.k.Left()/2, g, s.rule(step("margin", s.g.Mul(c, known)), rest)); d != nil {
			return d
		}
	}
	return nil
}
