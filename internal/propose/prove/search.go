package prove

import (
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// round is an attempt at a goal: its fuel, its patience, and its share of the work that is left, in percent.
type round struct {
	fuel            int
	patience, share int64
}

// rounds lists the attempts at each goal of a problem. Fuel grows, so short proofs are found first;
// the fourth round gives bisection all that it can use.
var rounds = []round{{3, 60_000, 15}, {6, 150_000, 25}, {10, 150_000, 30}, {6, maxBudget, 50}, {20, 400_000, 100}}

// search proves the goals of the problem, or says what was left. The second budget is for a last attempt at each.
func (s *strategy) search(budget, algebra int64) (records []kernel.Record, left string) {
	var goals []goal
	var proofs []*derivation
	_ = s.k.Within(maxBudget, func() {
		goals = s.k.Goals(s.p)
		for _, g := range goals {
			d := s.attempt(g, &budget, algebra)
			if d == nil {
				return
			}
			proofs = append(proofs, d)
		}
	})
	if len(proofs) < len(s.p.Steps) {
		return nil, s.describeLeft(goals, len(proofs))
	}
	var err error
	if stop := s.k.Within(maxBudget, func() { records, err = s.record(nil, proofs) }); stop != nil || err != nil {
		return nil, "the proof that was found cannot be written as a certificate"
	}
	return records, ""
}

// attempt takes the work of the rounds from the budget. Multipliers have their own.
func (s *strategy) attempt(g goal, budget *int64, algebra int64) *derivation {
	d := s.limited(namingBudget, g, first(s.evident, s.byDefinitions, s.byBranches, s.byNamingAtoms))
	if d == nil {
		d = s.limited(min(partsBudgetFactor**budget, fewVariablesBudget), g, s.byParts)
	}
	search := func(rounds []round) {
		if before := s.k.Work(); d == nil && len(rounds) > 0 {
			d = s.limited(*budget, g, func(g goal) *derivation { return s.inRounds(g, rounds) })
			*budget -= s.k.Work() - before
		}
	}
	early, prospect := rounds, s.polynomials.prospect(g)
	if prospect == likely {
		early = rounds[:1]
	}
	if search(early); d == nil && prospect > remote && !s.samples.isFalse(g) {
		d = s.limited(algebra, g, first(s.byAlgebraAlone, s.byTangents))
	}
	if search(rounds[len(early):]); d == nil && !s.samples.refuted[g] && !s.g.HasFold(g.Show) {
		d = s.limited(wideningBudget, g, func(g goal) *derivation { return s.widened(g, s.variables(g), false) })
	}
	return d
}

// wideningBudget is enough for the short arguments that a whole line or half line allows. It costs a survivor some 30 ms.
const wideningBudget = 1_500_000

// widened proves a goal on larger ranges of its real variables, on which it still seems true. The end of a
// range, such as 2000, is often beside the point, and hides the zero or the limit that a proof starts from.
func (s *strategy) widened(g goal, variables []int, isWider bool) *derivation {
	if len(variables) == 0 {
		return when(isWider, func(g goal) *derivation { return s.inRounds(g, rounds[1:3]) })(g)
	}
	x, inf, below, zero, one := s.g.Var(variables[0]), s.g.Inf(), s.g.NegInf(), s.g.Int(0), s.g.Int(1)
	span := func(lo, hi node, open bool) kernel.Range {
		return kernel.Range{Lo: lo, Hi: hi, Ends: expr.Ends{LoOpen: open || lo == below, HiOpen: open || hi == inf}}
	}
	for _, wider := range []kernel.Range{
		span(below, inf, true), span(zero, inf, false), span(zero, inf, true), span(below, zero, false), span(s.g.Int(-1), inf, true), span(below, one, true),
		span(zero, one, false), span(zero, one, true), span(s.g.Int(-1), one, true), span(one, inf, false), g.Range(x).WithEnd(true, inf, true),
	} {
		if g.Range(x).Integer || wider == g.Range(x) {
			break
		}
		st := stepWith("widen", kernel.Brackets(wider.Ends), x, wider.Lo, wider.Hi)
		if subgoals, err := s.k.Apply(g, st); err == nil && s.evident(subgoals[0]) != nil && !s.samples.isFalse(subgoals[1]) {
			return s.by(g, st, func(g goal) *derivation { return s.widened(g, variables[1:], true) })
		}
	}
	return s.widened(g, variables[1:], isWider)
}

// firstBisectionDivisor leaves most of the work to the rounds, in case bisection fails.
const firstBisectionDivisor = 4

func (s *strategy) deepen(g goal) *derivation { return s.inRounds(g, rounds) }

func (s *strategy) inRounds(g goal, attempts []round) (d *derivation) {
	s.samples.watch(g)
	// The derivatives of an iterated map are too long to be of use, so bisection has the first turn.
	if gap, _, ok := s.k.Gap(g); ok && attempts[0] == rounds[0] && s.isVast(gap) && s.evident(g) == nil && !s.samples.isFalse(g) {
		if d = s.bisector.bisect(g, s.k.Left()/firstBisectionDivisor); d != nil {
			return d
		}
	}
	for _, round := range attempts {
		s.fuel, s.patience = round.fuel, round.patience
		if d = s.limited(s.k.Left()/100*round.share, g, s.prove); d != nil || s.samples.isFalse(g) {
			break
		}
	}
	return d
}

// maxRecords bounds a certificate, in which a shared derivation is written at each use.
const maxRecords = 20_000

func (s *strategy) record(records []kernel.Record, proofs []*derivation) ([]kernel.Record, error) {
	for _, d := range proofs {
		terms, err := s.k.WriteTerms(d.Goal, d.Step.Terms)
		if len(records) > maxRecords {
			err = kernel.ErrBudget
		}
		if err == nil {
			records, err = s.record(append(records, kernel.Record{Rule: d.Step.Rule, Terms: terms, Data: d.Step.Data}), d.Parts)
		}
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}
