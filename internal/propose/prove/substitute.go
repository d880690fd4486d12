package prove

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// substituter changes the variables of a goal.
type substituter struct {
	*engine
	bisector   *bisector
	repairer   *repairer
	rewriter   *rewriter
	hypotheses *hypotheses
	// statedVars counts the variables of the problem, which come before those that steps bring in.
	statedVars int
}

// substitutionMoves changes the variables.
func (s *substituter) substitutionMoves(g goal) []option {
	if len(s.g.Vars(g.Show)) < 2 {
		return s.logarithmicScale(g)
	}
	return slices.Concat(s.generalizations(g, false), s.ratios(g), s.orderingMoves(g))
}

func (s *substituter) separatingMoves(g goal) []option { return s.generalizations(g, true) }

// separates reports whether a gap seems to be a function of t plus one of the other variables.
func (s *substituter) separates(r *kernel.Region, gap, t node) bool {
	slope := s.g.Diff(gap, t)
	return slope != expr.None && !slices.ContainsFunc(s.g.Vars(slope), func(v int) bool {
		mixed := s.g.Diff(slope, s.g.Var(v))
		return s.g.Var(v) != t && (mixed == expr.None || !s.samples.vanishes(r, mixed))
	})
}

const (
	// maxGeneralized bounds the subterms, as each is tried on the whole goal.
	maxGeneralized = 150
	// generalizeWeight is for a new variable, which forgets how it depends on the others.
	generalizeWeight = 8
	// hiddenVariableBonus is for each variable that the goal loses.
	hiddenVariableBonus = 4
)

// generalizations names a sub-expression through which alone some variable acts: those
// that leave fewer variables or separate them, or else the others.
func (s *substituter) generalizations(g goal, decisive bool) (options []option) {
	// Only the candidates that hide most variables are likely to help.
	const tries = 2
	type candidate struct {
		n      node
		hidden int
	}
	var candidates []candidate
	terms, count := s.subterms(g.Show), len(s.variables(g))
	for _, n := range terms {
		if s.g.Op(n).IsCondition() || len(s.g.Vars(n)) < 2 || !isArithmetic(s.g.Op(n)) || slices.Contains(s.g.Args(g.Show), n) || len(terms) > maxGeneralized {
			continue
		}
		rest := s.g.Vars(append(g.Conds(), s.k.Replace(g.Show, n, g.Next()))...)
		if len(rest) <= count && len(s.atoms(n)) == 0 {
			candidates = append(candidates, candidate{n, count - len(rest)})
		}
	}
	slices.Reverse(candidates)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.hidden - a.hidden })
	for _, c := range candidates[:min(len(candidates), tries)] {
		if value := g.Tape().Value(c.n); value.IsReal() {
			span := s.rangeOf(value)
			gap, _, _ := s.k.Gap(g)
			if decisive == (c.hidden > 0 || s.separates(g.WithRange(g.Next(), span), s.k.Replace(gap, c.n, g.Next()), g.Next())) {
				options = append(options, option{generalizeWeight - hiddenVariableBonus*c.hidden, s.rule(stepWith("generalize", kernel.Brackets(span.Ends), c.n, span.Lo, span.Hi))})
			}
		}
	}
	return options
}

func (s *substituter) rangeOf(set interval.Interval) kernel.Range {
	end := func(x float64) node {
		switch {
		case math.IsInf(x, 1):
			return s.g.Inf()
		case math.IsInf(x, -1):
			return s.g.NegInf()
		}
		return s.g.Rat(exact(x))
	}
	return kernel.Range{Lo: end(set.Lo()), Hi: end(set.Hi()), Ends: expr.Ends{LoOpen: set.LoOpen(), HiOpen: set.HiOpen()}}
}

// ratioWeight puts last this guess that a claim is homogeneous.
const ratioWeight = 15

// ratios puts y = t*x for two variables that start at 0. That removes one of them from a
// homogeneous claim, and spreads out a corner at which the two sides meet.
func (s *substituter) ratios(g goal) []option {
	var starting []node
	for _, v := range s.g.Vars(g.Show) {
		if span := g.Box[v]; s.g.IsInt(span.Lo, 0) && !span.Integer && v < s.statedVars {
			starting = append(starting, s.g.Var(v))
		}
	}
	if len(starting) < 2 || len(assumed(g.Region)) > 0 {
		return nil
	}
	x, y := starting[len(starting)-2], starting[len(starting)-1]
	return []option{{ratioWeight, func(g goal) *derivation {
		change := func(g goal) *derivation {
			brackets := kernel.Brackets(expr.Ends{LoOpen: g.Range(y).LoOpen, HiOpen: true})
			return s.by(g, stepWith("change", brackets, y, s.g.Mul(g.Next(), x), s.g.Div(y, x), s.g.Int(0), s.g.Inf()))
		}
		if g.Range(x).LoOpen {
			return change(g)
		}
		return s.by(g, stepWith("peel", kernel.Lower, x), change)
	}}}
}

// periodMoves reduces a long range, over which the gap repeats, to one period.
func (s *substituter) periodMoves(g goal) []option {
	gap, _, _ := s.k.Gap(g)
	if !slices.ContainsFunc(s.subterms(gap), func(n node) bool { return s.g.Op(n) == expr.OpSin || s.g.Op(n) == expr.OpCos }) {
		return nil
	}
	for _, v := range s.g.Vars(gap) {
		x, hull := s.g.Var(v), g.Hull()[v]
		for _, half := range []node{s.g.Int(1), s.g.Pi(), s.g.Mul(s.g.Int(2), s.g.Pi())} {
			shifted := s.k.At(gap, x, s.g.Add(x, s.g.Mul(s.g.Int(2), half)))
			if hull.Hi()-hull.Lo() > 4*s.k.Constant(half).Mid() && s.samples.vanishes(g.Region, s.g.Sub(shifted, gap)) {
				return []option{{0, s.rule(step("period", x, s.g.Neg(half), half))}}
			}
		}
	}
	return nil
}

// orderingWeight is for doubling the goal.
const orderingWeight = 10

// orderingMoves splits on the order of two variables that are equal where bisection stopped,
// as they are where a symmetric inequality is tight.
func (s *substituter) orderingMoves(g goal) []option {
	trouble, vars := s.bisector.of(g).trouble, s.g.Vars(g.Show)
	for i, v := range vars {
		for _, w := range vars[:i] {
			if trouble != nil && g.Box[v] == g.Box[w] && trouble[v] == trouble[w] && s.seemsSymmetric(g, s.g.Var(v), s.g.Var(w)) {
				return []option{{orderingWeight, s.rule(step("cases", s.g.LessEq(s.g.Var(w), s.g.Var(v))), s.hypotheses.confined(s.g.Var(v)), s.hypotheses.confined(s.g.Var(w)))}}
			}
		}
	}
	return nil
}

func (s *substituter) seemsSymmetric(g goal, x, y node) bool {
	gap, _, _ := s.k.Gap(g)
	return len(assumed(g.Region)) == 0 && s.samples.vanishes(g.Region, s.g.Sub(gap, s.g.Substitute(gap, map[node]node{x: y, y: x})))
}

// logarithmicScale puts x = exp(t) where logarithms meet fractional powers, which may cross
// far out or very near 0.
func (s *substituter) logarithmicScale(g goal) []option {
	vars, atoms := s.g.Vars(g.Show), s.atoms(g.Show)
	if len(vars) != 1 || g.Box[vars[0]].Integer || !slices.ContainsFunc(atoms, func(atom node) bool { return s.g.Op(atom) == expr.OpPow }) {
		return nil
	}
	x := s.g.Var(vars[0])
	change := func(g goal) *derivation {
		span := g.Range(x)
		hi := span.Hi
		if !s.g.IsInf(hi, 1) {
			hi = s.g.Log(hi)
		}
		return s.by(g, stepWith("change", kernel.Brackets(span.Ends), x, s.g.Exp(g.Next()), s.g.Log(x), s.g.Log(span.Lo), hi), func(g goal) *derivation {
			gap, _, _ := s.k.Gap(g)
			if gap == expr.None {
				return s.prove(g)
			}
			return s.repairer.ensure(gap, s.rewriter.rewriting(s.g.Int(0), s.forms.simplify(g.Region, gap), s.g.Int(1), s.prove))(g)
		})
	}
	switch span := g.Range(x); {
	case g.Hull()[vars[0]].Lo() < 0:
		return nil
	case s.g.IsInt(span.Lo, 0) && !span.LoOpen:
		return []option{{0, s.rule(stepWith("peel", kernel.Lower, x), change)}}
	}
	return []option{{0, change}}
}
