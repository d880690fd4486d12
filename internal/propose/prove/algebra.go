package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// byAlgebraAlone takes a goal apart only by steps that lose nothing, and gives all the work to multipliers.
func (s *strategy) byAlgebraAlone(g goal) *derivation {
	general, goals := s.general, s.goals
	defer func() { s.general, s.goals, s.polynomials.thorough = general, goals, false }()
	s.goals, s.fuel, s.polynomials.thorough = map[goal]*status{}, maxSquarings, true
	s.general = func(g goal) *derivation {
		if t := s.reducer.logicalReduction(g); t != nil {
			return t(g)
		}
		if d := first(s.reducer.identity, s.polynomials.algebraic)(g); d != nil {
			return d
		}
		if s.g.Op(g.Show) == expr.OpEqual && !g.OnlyDefined {
			return s.by(g, step("parts"))
		}
		if t := s.reducer.structuralReduction(g); t != nil {
			return t(g)
		}
		if _, _, ok := s.k.Gap(g); !ok || s.fuel == 0 || len(s.variables(g)) < manyVariables {
			return nil
		}
		s.fuel--
		defer func() { s.fuel++ }()
		for _, o := range s.rearranger.squaringMoves(g) {
			if d := o.tactic(g); d != nil {
				return d
			}
		}
		return nil
	}
	return s.prove(g)
}

// maxTangents is the most exponentials and logarithms that are compared with each other.
const maxTangents = 4

// byTangents adds to a goal with hypotheses the tangents of its exponentials and logarithms, where
// there are too many variables for calculus. It proves only those that the multipliers use.
func (s *strategy) byTangents(g goal) *derivation {
	if _, op, ok := s.k.Gap(g); !ok || op == expr.OpEqual || len(g.Hyps) == 0 || len(s.variables(g)) < manyVariables {
		return nil
	}
	facts, arguments := s.tangents(g)
	if len(facts) == 0 {
		return nil
	}
	multiplied := func(g goal) *derivation { return s.polynomials.multiplied(g, s.halfOfTheWork(), 1) }
	trial := multiplied(g.On(g.Assume(facts...)))
	if trial == nil {
		return nil
	}
	facts = slices.DeleteFunc(facts, func(fact node) bool { return !s.uses(trial, fact) })
	var tactics []tactic
	for _, fact := range facts {
		tactics = append(tactics, first(s.evident, s.inGeneral(arguments[fact])))
	}
	return s.by(g, step("have", facts...), append(tactics, multiplied)...)
}

// tangents lists those of exp at 0, of log at 1, and of each at its other arguments.
func (s *strategy) tangents(g goal) (facts []node, arguments map[node][]node) {
	gr, one := s.g, s.g.Int(1)
	atoms := slices.DeleteFunc(s.subterms(gr.And(append(g.Conds(), g.Show)...)), func(n node) bool {
		return gr.Op(n) != expr.OpExp && gr.Op(n) != expr.OpLog || gr.IsConstant(n) || !g.Has(enclose.Regular, n)
	})
	if len(atoms) > maxTangents {
		return nil, nil
	}
	arguments = map[node][]node{}
	add := func(fact node, of ...node) { facts, arguments[fact] = append(facts, fact), of }
	for _, a := range atoms {
		u := gr.Arg(a, 0)
		if gr.Op(a) == expr.OpExp {
			add(gr.LessEq(gr.Add(one, u), a), a)
		} else {
			add(gr.LessEq(a, gr.Sub(u, one)), a)
			add(gr.LessEq(gr.Sub(one, gr.Div(one, u)), a), a)
		}
		for _, b := range atoms {
			switch v := gr.Arg(b, 0); {
			case a == b || gr.Op(a) != gr.Op(b):
			case gr.Op(a) == expr.OpExp:
				add(gr.LessEq(gr.Mul(b, gr.Sub(gr.Add(one, u), v)), a), max(a, b), min(a, b))
			default:
				add(gr.LessEq(gr.Sub(a, b), gr.Sub(gr.Div(u, v), one)), max(a, b), min(a, b))
			}
		}
	}
	return facts, arguments
}

// uses reports whether a comparison stands in a sum of a derivation.
func (s *strategy) uses(d *derivation, cond node) bool {
	if _, summands, err := kernel.ParseCombination(d.Step); err == nil && slices.ContainsFunc(summands, func(t kernel.Summand) bool {
		return slices.Equal(s.g.Args(cond), []node{t.Lesser, t.Greater})
	}) {
		return true
	}
	return slices.ContainsFunc(d.Parts, func(part *derivation) bool { return s.uses(part, cond) })
}

// inGeneral proves a goal for all arguments of some exponentials or logarithms, with no hypothesis.
func (s *strategy) inGeneral(atoms []node) tactic {
	if len(atoms) == 0 {
		return func(g goal) *derivation { return s.by(g, step("drop", g.Conds()...), s.deepen) }
	}
	lo := s.g.NegInf()
	if s.g.Op(atoms[0]) == expr.OpLog {
		lo = s.g.Int(0)
	}
	return s.rule(stepWith("generalize", "()", s.g.Arg(atoms[0], 0), lo, s.g.Inf()), s.evident, s.inGeneral(atoms[1:]))
}
