package prove

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// assumed lists the hypotheses that cut something off the box.
func assumed(r *kernel.Region) []node {
	var conds []node
	for _, h := range r.Hyps {
		if !h.Derived {
			conds = append(conds, h.Cond)
		}
	}
	return conds
}

func without(r *kernel.Region, conds []node) *kernel.Region {
	return r.Keeping(func(h kernel.Hyp) bool { return !slices.Contains(conds, h.Cond) })
}

// summedVariables lists the variables of a hypothesis x + y + ... == constant, and is nil for any other.
func (s *searcher) summedVariables(h node) []node {
	if s.g.Op(h) != expr.OpEqual || !s.g.IsConstant(s.g.Arg(h, 1)) {
		return nil
	}
	terms := s.summands(s.g.Arg(h, 0))
	if slices.ContainsFunc(terms, func(n node) bool { return s.g.Op(n) != expr.OpVar }) {
		return nil
	}
	return terms
}

// withFewerHypotheses drops the hypotheses that the goal seems not to need.
func (s *searcher) withFewerHypotheses(g goal) *derivation {
	const most = 8
	candidates := assumed(g.Region)
	if len(candidates) == 0 {
		return nil
	}
	// What was derived goes too: it may rest on what is dropped, and can be derived again.
	spare := slices.DeleteFunc(g.Conds(), func(c node) bool { return slices.Contains(candidates, c) })
	derived := len(spare)
	if !s.isFalse(g.On(without(g.Region, g.Conds()))) {
		spare = g.Conds()
	} else if len(candidates) <= most && len(candidates) > 1 {
		for _, h := range slices.Backward(candidates) {
			if looser := without(g.Region, append(spare, h)); len(s.pointsFor(looser, g.Show)) > 0 && !s.isFalse(g.On(looser)) {
				spare = append(spare, h)
			}
		}
	}
	if len(spare) == derived {
		return nil
	}
	return s.limited(s.k.Left()/3*2, g, s.rule(step("drop", spare...)))
}

// eliminate solves a hypothesis that is an equation for one of its variables.
func (s *searcher) eliminate(g goal, h node) tactic {
	gap, op, _ := s.k.Gap(g.Shows(h))
	if op != expr.OpEqual || s.g.HasFold(h) || !slices.ContainsFunc(s.g.Vars(h), func(v int) bool { return slices.Contains(s.variables(g.On(without(g.Region, []node{h}))), v) }) {
		return nil
	}
	if s.vanishes(without(g.Region, g.Conds()), gap) {
		return s.rule(step("drop", h))
	}
	for _, v := range slices.Backward(s.g.Vars(h)) {
		x := s.g.Var(v)
		values := slices.DeleteFunc(slices.Clone(s.g.Args(h)), func(side node) bool { return s.g.DependsOn(side, x) })
		if !slices.Contains(s.g.Args(h), x) {
			if slope := s.g.Diff(gap, x); slope == expr.None || g.StrictSign(slope) == 0 {
				continue
			}
			values = s.solve(g.Region, gap, x)
		}
		if len(values) == 1 && (!g.Range(x).Integer || s.g.IsConstant(values[0])) && g.Has(enclose.Regular, values[0]) {
			return s.rule(step("replace", x, values[0]), first(s.evident, s.fromHypothesis), s.prove)
		}
	}
	return nil
}

// fromHypothesis proves a comparison whose gap is a positive multiple of a hypothesis's.
func (s *searcher) fromHypothesis(g goal) *derivation {
	gap, op, _ := s.k.Gap(g)
	vars := s.g.Vars(gap)
	for _, h := range g.Conds() {
		known, kind, ok := s.k.Gap(g.Shows(h))
		if !ok || op != kind && op != expr.OpLessEq || !slices.Equal(vars, s.g.Vars(h)) {
			continue
		}
		ratio := s.factor(g.Region, s.g.Div(known, gap))
		if !ratio.ok {
			continue
		}
		a, b, multiplier := s.g.Arg(h, 0), s.g.Arg(h, 1), ratio.Node(s.g)
		if kind == expr.OpEqual && g.StrictSign(multiplier) < 0 {
			a, b, multiplier = b, a, s.g.Neg(multiplier)
		}
		if g.StrictSign(multiplier) > 0 {
			if d := s.rewriting(a, b, multiplier, s.evident)(g); d != nil {
				return d
			}
		}
	}
	return nil
}

// hypothesisMoves uses a hypothesis up: it subtracts a multiple of it from the gap, or makes it
// an end of a variable's range.
func (s *searcher) hypothesisMoves(g goal) (options []option) {
	hyps := assumed(g.Region)
	for _, h := range slices.Backward(hyps) {
		options = append(options, s.subtractions(g, h)...)
		options = append(options, s.inversions(g, h)...)
	}
	for _, v := range slices.Backward(s.g.Vars(hyps...)) {
		options = append(options, s.confinements(g, s.g.Var(v))...)
	}
	return options
}

// inversions assumes that the conclusion fails, where that bounds a variable in which the
// hypothesis has a simple derivative.
func (s *searcher) inversions(g goal, h node) (options []option) {
	gap, _, _ := s.k.Gap(g)
	known, op, ok := s.k.Gap(g.Shows(h))
	if !ok || op == expr.OpEqual || len(s.atoms(gap))+len(s.atoms(known)) == 0 || s.isAlgebraic(known) && !s.isAlgebraic(gap) {
		return nil
	}
	weight := math.MaxInt
	for _, v := range s.g.Vars(h) {
		x := s.g.Var(v)
		if slope := s.g.Diff(known, x); slope != expr.None && s.g.DependsOn(gap, x) {
			for _, root := range s.solve(without(g.Region, g.Conds()), gap, x) {
				weight = min(weight, 2+max(s.weight(g.Region, slope), s.weight(g.Region, s.k.At(known, x, root))/2))
			}
		}
	}
	if weight == math.MaxInt {
		return nil
	}
	return []option{{weight, s.contraposition(h)}}
}

// subtractions takes from the gap the multiple of a hypothesis's gap that removes a variable.
func (s *searcher) subtractions(g goal, h node) (options []option) {
	gap, op, _ := s.k.Gap(g)
	known, kind, ok := s.k.Gap(g.Shows(h))
	if !ok || !g.Has(enclose.Regular, known) {
		return nil
	}
	var tried []node
	for _, v := range slices.Backward(s.g.Vars(h)) {
		x := s.g.Var(v)
		ours, theirs := s.g.Diff(gap, x), s.g.Diff(known, x)
		if ours == expr.None || theirs == expr.None || s.g.IsInt(ours, 0) || !s.vanishes(g.Region, s.g.Diff(s.g.Div(ours, theirs), x)) {
			continue
		}
		multiple := s.simplify(g.Region, s.g.Div(ours, theirs))
		if s.g.DependsOn(multiple, x) || slices.Contains(tried, multiple) {
			continue
		}
		tried = append(tried, multiple)
		taken, looser := s.g.Mul(multiple, known), without(g.Region, []node{h})
		rest := s.simplify(looser, s.g.Sub(gap, taken))
		strictSlack := op == expr.OpLess && kind == expr.OpLess && g.StrictSign(multiple) > 0
		if s.isFalse(looser.Shows(s.k.Positive(rest, op == expr.OpLess && !strictSlack))) || !s.seems(g.Region, s.k.Positive(taken, false)) {
			continue
		}
		sum := s.rewriting(s.g.Int(0), s.g.Add(rest, taken), s.g.Int(1), s.evident)
		t := s.rule(step("have", s.k.Positive(rest, op == expr.OpLess && !strictSlack)), first(s.evident, s.rule(step("drop", h))), sum)
		if kind != expr.OpEqual {
			t = s.having(t, s.k.Positive(multiple, false))
		}
		options = append(options, option{s.weight(looser, rest), s.ensure(rest, t)})
	}
	return options
}

// boundsOn lists the bounds that the hypotheses seem to put on x, the latest first.
func (s *searcher) boundsOn(r *kernel.Region, x node) []bound {
	bounds, known := s.bounded[formKey{r, x}]
	if !known {
		for _, h := range slices.Backward(assumed(r)) {
			if s.g.DependsOn(h, x) {
				bounds = append(bounds, s.bounds(without(r, []node{h}), h, x)...)
			}
		}
		s.bounded[formKey{r, x}] = bounds
	}
	return bounds
}

// confinements makes the bounds that hypotheses put on x the ends of a new variable's range.
func (s *searcher) confinements(g goal, x node) []option {
	span := g.Range(x)
	var used []node
	var sides [2]bool
	for _, b := range s.boundsOn(g.Region, x) {
		if side := boolIndex(b.upper); !sides[side] {
			span, sides[side], used = span.WithEnd(b.upper, b.at, b.strict), true, append(used, b.source)
		}
	}
	switch {
	case used == nil:
		return nil
	case s.g.IsConstant(span.Lo) && s.g.IsConstant(span.Hi):
		return []option{{0, s.rule(step("have", s.k.Inside(x, span)), first(s.evident, s.rule(step("drop", used...)), s.prove))}}
	}
	options := []option{s.confinement(g, x, span, used)}
	// With one bound, a plain shift may serve better than a fraction of the way to the other end.
	if upper := sides[1]; sides[0] != upper {
		far := s.g.Inf()
		if upper {
			far = s.g.NegInf()
		}
		if shift := span.WithEnd(!upper, far, true); shift != span {
			options = append(options, s.confinement(g, x, shift, used))
		}
	}
	return options
}

func (s *searcher) confinement(g goal, x node, span kernel.Range, used []node) option {
	value, unit := s.k.Interpolate(span, g.Next())
	gap, _, _ := s.k.Gap(g)
	plain, moved := without(g.Region, g.Conds()).WithRange(g.Next(), unit), s.k.At(gap, x, value)
	weight := 3 + s.weight(plain, moved)/2 + len(s.subterms(s.g.Add(span.Lo, span.Hi)))/3
	if !s.seems(plain, s.k.Positive(moved, false)) {
		weight += 15
	}
	t := func(before goal) *derivation {
		value, _ := s.k.Interpolate(span, before.Next())
		// The hypotheses that gave the ends, and those that were derived, say nothing more.
		var spent []node
		for _, h := range before.Hyps {
			if h.Derived || slices.Contains(used, h.Cond) {
				spent = append(spent, s.k.At(h.Cond, x, value))
			}
		}
		return s.by(before, stepWith("between", kernel.Brackets(span.Ends), x, span.Lo, span.Hi), first(s.evident, s.rule(step("drop", spent...))))
	}
	return option{weight, s.ensure(span.Lo, s.ensure(span.Hi, t))}
}

func boolIndex(b bool) int {
	if b {
		return 1
	}
	return 0
}

// refute proves a goal by showing that a hypothesis never holds where the others do.
func (s *searcher) refute(h node) tactic {
	return s.rule(step("have", s.k.Negate(h)), first(s.evident, s.rule(step("drop", h))), s.evident)
}

// vacuousMoves refutes a hypothesis, where no sample meets them all.
func (s *searcher) vacuousMoves(g goal) (options []option) {
	if len(s.pointsFor(g.Region, g.Show)) == 0 {
		for _, h := range slices.Backward(assumed(g.Region)) {
			options = append(options, option{0, s.refute(h)})
		}
	}
	return options
}

// contraposition assumes that the conclusion fails, and refutes a hypothesis. Inside another, it
// serves only to solve a hypothesis for a variable, or the two would undo each other.
func (s *searcher) contraposition(h node) tactic {
	return func(g goal) *derivation {
		if s.denials > 1 || s.denials > 0 && slices.ContainsFunc(s.atoms(g.Show), func(atom node) bool { return s.g.Op(atom) != expr.OpSqrt }) {
			return nil
		}
		s.denials++
		defer func() { s.denials-- }()
		return s.by(g, step("cases", g.Show), s.evident, first(s.evident, s.refute(h)))
	}
}

func (s *searcher) contrapositionMoves(g goal) (options []option) {
	for _, h := range slices.Backward(assumed(g.Region)) {
		if known, op, ok := s.k.Gap(g.Shows(h)); ok && op != expr.OpEqual {
			options = append(options, option{10 + s.weight(g.Region, known), s.contraposition(h)})
		}
	}
	return options
}
