package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// trialHorizons are the numbers of steps, past the least, at which a rate that was not proved is tested. The program for
// the last takes about a second, and a rate that is false at all is mostly false by then.
var trialHorizons = []int64{0, 2, 7, 11}

// suspectAtHorizon looks for the worst case of a few fixed numbers of steps, in which a rate for a class of functions may fail.
func (s *solver) suspectAtHorizon(claim *term.Claim, o reduce.Obligation) (values []string) {
	if s.horizons == nil || !s.horizons.hasSeqs || !o.IsShow || !s.isComparison(o.Show) || len(s.find(roots(o.Goal), reduce.FunctionSymbol)) == 0 {
		return nil
	}
	horizon := s.horizonOf(o.Show)
	least, bounded := s.lead(o.Goal, s.G.Int(0), horizon)
	if horizon == expr.None || !bounded || slices.ContainsFunc(s.find(roots(o.Goal), reduce.VectorSymbol, reduce.ListSymbol), s.isData(o.Goal, horizon)) {
		return nil
	}
	_ = s.Try(attemptBudget, func() {
		for _, steps := range trialHorizons {
			at, d := s.G.Int(least+steps), &draft{}
			write := s.Writing(map[node]node{horizon: at})
			fixed := goal{Facts: slicex.Filter(slicex.Map(o.Facts, write), func(fact node) bool { return fact != s.G.Bool(true) }), Show: write(o.Show)}
			if slices.Contains(fixed.Facts, s.G.Bool(false)) || s.prove(fixed, state{depth: 1, induction: induction{once: true, draft: d}}) == nil || len(d.programs) == 0 {
				continue
			}
			if values = d.programs[0].suspect(claim, append(slices.Clip(o.Case), reduce.Named{Name: s.Atom(horizon).Name, Term: at})); values != nil {
				return
			}
		}
	})
	return values
}

// isData tells the variables that have a value for each step, which a suspect cannot spell.
func (s *solver) isData(g goal, horizon node) func(node) bool {
	return func(n node) bool {
		_, isSeq := s.recurrence(g, n)
		return s.Atom(n).Kind == reduce.ListSymbol && !isSeq || s.Sort(n).Length == horizon
	}
}
