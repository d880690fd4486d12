package prove

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// hypotheses drops, solves, subtracts and refutes the hypotheses of a goal.
type hypotheses struct {
	*engine
	repairer *repairer
	rewriter *rewriter
	// denials counts the contrapositions that the search is inside.
	denials int
}

// withFewerHypotheses drops the hypotheses that the goal seems not to need.
func (s *hypotheses) withFewerHypotheses(g goal) *derivation {
	// Each hypothesis that is tried by itself costs a new sample.
	const most = 8
	candidates := assumed(g.Region)
	if len(candidates) == 0 {
		return nil
	}
	// What was derived goes too: it may rest on what is dropped, and can be derived again.
	spare := slices.DeleteFunc(g.Conds(), func(c node) bool { return slices.Contains(candidates, c) })
	derived := len(spare)
	if !s.samples.isFalse(g.On(without(g.Region, g.Conds()))) {
		spare = g.Conds()
	} else if len(candidates) <= most && len(candidates) > 1 {
		for _, h := range slices.Backward(candidates) {
			if looser := without(g.Region, append(spare, h)); len(s.samples.pointsFor(looser, g.Show)) > 0 && !s.samples.isFalse(g.On(looser)) {
				spare = append(spare, h)
			}
		}
	}
	if len(spare) == derived {
		return nil
	}
	return s.limited(s.mostOfTheWork(), g, s.rule(step("drop", spare...)))
}

// eliminate solves a hypothesis that is an equation for one of its variables.
func (s *hypotheses) eliminate(g goal, h node) tactic {
	gap, op, _ := s.k.Gap(g.Shows(h))
	if op != expr.OpEqual || s.g.HasFold(h) || !slices.ContainsFunc(s.g.Vars(h), func(v int) bool { return slices.Contains(s.variables(g.On(without(g.Region, []node{h}))), v) }) {
		return nil
	}
	if s.samples.vanishes(without(g.Region, g.Conds()), gap) {
		return s.rule(step("drop", h))
	}
	for _, v := range slices.Backward(s.g.Vars(h)) {
		x := s.g.Var(v)
		values := slices.DeleteFunc(slices.Clone(s.g.Args(h)), func(side node) bool { return s.g.DependsOn(side, x) })
		if !slices.Contains(s.g.Args(h), x) {
			if slope := s.g.Diff(gap, x); slope == expr.None || g.StrictSign(slope) == 0 {
				continue
			}
			values = s.solver.solve(g.Region, gap, x)
		}
		if len(values) == 1 && (!g.Range(x).Integer || s.g.IsConstant(values[0])) && g.Has(enclose.Regular, values[0]) {
			return s.rule(step("replace", x, values[0]), first(s.evident, s.fromHypothesis), s.prove)
		}
	}
	return nil
}

// fromHypothesis proves a comparison whose gap is a positive multiple of a hypothesis's.
func (s *hypotheses) fromHypothesis(g goal) *derivation {
	gap, op, _ := s.k.Gap(g)
	vars := s.g.Vars(gap)
	for _, h := range g.Conds() {
		known, kind, ok := s.k.Gap(g.Shows(h))
		if !ok || op != kind && op != expr.OpLessEq || !slices.Equal(vars, s.g.Vars(h)) {
			continue
		}
		ratio := s.forms.factor(g.Region, s.g.Div(known, gap))
		if !ratio.ok {
			continue
		}
		a, b, multiplier := s.g.Arg(h, 0), s.g.Arg(h, 1), ratio.Node(s.g)
		if kind == expr.OpEqual && g.StrictSign(multiplier) < 0 {
			a, b, multiplier = b, a, s.g.Neg(multiplier)
		}
		if g.StrictSign(multiplier) > 0 {
			if d := s.rewriter.rewriting(a, b, multiplier, s.evident)(g); d != nil {
				return d
			}
		}
	}
	return nil
}

// hypothesisMoves uses a hypothesis up: it subtracts a multiple of it from the gap, or makes it
// an end of a variable's range.
func (s *hypotheses) hypothesisMoves(g goal) (options []option) {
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

// inversionWeight is for the steps of a contraposition.
const inversionWeight = 2

// inversions assumes that the conclusion fails, where that bounds a variable in which the
// hypothesis has a simple derivative.
func (s *hypotheses) inversions(g goal, h node) (options []option) {
	gap, _, _ := s.k.Gap(g)
	known, op, ok := s.k.Gap(g.Shows(h))
	if !ok || op == expr.OpEqual || len(s.atoms(gap))+len(s.atoms(known)) == 0 || s.isAlgebraic(known) && !s.isAlgebraic(gap) {
		return nil
	}
	weight := math.MaxInt
	for _, v := range s.g.Vars(h) {
		x := s.g.Var(v)
		if slope := s.g.Diff(known, x); slope != expr.None && s.g.DependsOn(gap, x) {
			for _, root := range s.solver.solve(without(g.Region, g.Conds()), gap, x) {
				weight = min(weight, inversionWeight+max(s.forms.weight(g.Region, slope), s.forms.weight(g.Region, s.k.At(known, x, root))/2))
			}
		}
	}
	if weight == math.MaxInt {
		return nil
	}
	return []option{{weight, s.contraposition(h)}}
}

// subtractions takes from the gap the multiple of a hypothesis's gap that removes a variable.
func (s *hypotheses) subtractions(g goal, h node) (options []option) {
	gap, op, _ := s.k.Gap(g)
	known, kind, ok := s.k.Gap(g.Shows(h))
	if !ok || !g.Has(enclose.Regular, known) {
		return nil
	}
	var tried []node
	for _, v := range slices.Backward(s.g.Vars(h)) {
		x := s.g.Var(v)
		ours, theirs := s.g.Diff(gap, x), s.g.Diff(known, x)
		if ours == expr.None || theirs == expr.None || s.g.IsInt(ours, 0) || !s.samples.vanishes(g.Region, s.g.Diff(s.g.Div(ours, theirs), x)) {
			continue
		}
		multiple := s.forms.simplify(g.Region, s.g.Div(ours, theirs))
		if s.g.DependsOn(multiple, x) || slices.Contains(tried, multiple) {
			continue
		}
		tried = append(tried, multiple)
		taken, looser := s.g.Mul(multiple, known), without(g.Region, []node{h})
		rest := s.forms.simplify(looser, s.g.Sub(gap, taken))
		strictSlack := op == expr.OpLess && kind == expr.OpLess && g.StrictSign(multiple) > 0
		if s.samples.isFalse(looser.Shows(s.k.Positive(rest, op == expr.OpLess && !strictSlack))) || !s.samples.seems(g.Region, s.k.Positive(taken, false)) {
			continue
		}
		sum := s.rewriter.rewriting(s.g.Int(0), s.g.Add(rest, taken), s.g.Int(1), s.evident)
		t := s.rule(step("have", s.k.Positive(rest, op == expr.OpLess && !strictSlack)), first(s.evident, s.rule(step("drop", h))), sum)
		if kind != expr.OpEqual {
			t = s.rewriter.having(t, s.k.Positive(multiple, false))
		}
		options = append(options, option{s.forms.weight(looser, rest), s.repairer.ensure(rest, t)})
	}
	return options
}

// refute proves a goal by showing that a hypothesis never holds where the others do.
func (s *hypotheses) refute(h node) tactic {
	return s.rule(step("have", s.k.Negate(h)), first(s.evident, s.rule(step("drop", h))), s.evident)
}

// vacuousMoves refutes a hypothesis, where no sample meets them all.
func (s *hypotheses) vacuousMoves(g goal) (options []option) {
	if len(s.samples.pointsFor(g.Region, g.Show)) == 0 {
		for _, h := range slices.Backward(assumed(g.Region)) {
			options = append(options, option{0, s.refute(h)})
		}
	}
	return options
}

// contraposition assumes that the conclusion fails, and refutes a hypothesis. Inside another, it
// serves only to solve a hypothesis for a variable, or the two would undo each other.
func (s *hypotheses) contraposition(h node) tactic {
	return func(g goal) *derivation {
		if s.denials > 1 || s.denials > 0 && slices.ContainsFunc(s.atoms(g.Show), func(atom node) bool { return s.g.Op(atom) != expr.OpSqrt }) {
			return nil
		}
		s.denials++
		defer func() { s.denials-- }()
		return s.by(g, step("cases", g.Show), s.evident, first(s.evident, s.refute(h)))
	}
}

// contrapositionWeight puts a contraposition after the direct moves.
const contrapositionWeight = 10

func (s *hypotheses) contrapositionMoves(g goal) (options []option) {
	for _, h := range slices.Backward(assumed(g.Region)) {
		if known, op, ok := s.k.Gap(g.Shows(h)); ok && op != expr.OpEqual {
			options = append(options, option{contrapositionWeight + s.forms.weight(g.Region, known), s.contraposition(h)})
		}
	}
	return options
}
