package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
)

// confinements makes the bounds that hypotheses put on x the ends of a new variable's range.
func (s *hypotheses) confinements(g goal, x node) []option {
	span := g.Range(x)
	var used []node
	var sides [2]bool
	for _, b := range s.solver.boundsOn(g.Region, x) {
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

const (
	// confinementWeight is for the subgoals that the variable lies between the bounds.
	confinementWeight = 3
	// stillNeededWeight is for a goal that seems false without its other hypotheses.
	stillNeededWeight = 15
)

func (s *hypotheses) confinement(g goal, x node, span kernel.Range, used []node) option {
	value, unit := s.k.Interpolate(span, g.Next())
	gap, _, _ := s.k.Gap(g)
	plain, moved := without(g.Region, g.Conds()).WithRange(g.Next(), unit), s.k.At(gap, x, value)
	weight := confinementWeight + s.forms.weight(plain, moved)/2 + len(s.subterms(s.g.Add(span.Lo, span.Hi)))/3
	if !s.samples.seems(plain, s.k.Positive(moved, false)) {
		weight += stillNeededWeight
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
	return option{weight, s.repairer.ensure(span.Lo, s.repairer.ensure(span.Hi, t))}
}

// confined is the tactic that turns the hypotheses that bound x into its range.
func (s *hypotheses) confined(x node) tactic {
	return func(g goal) *derivation {
		if options := s.confinements(g, x); options != nil {
			return options[0].tactic(g)
		}
		return nil
	}
}
