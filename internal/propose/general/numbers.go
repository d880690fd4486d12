package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
)

// scalarBudget is the work for a goal about numbers alone. Such goals are signs of step sizes, which take far less.
const scalarBudget = 2_000_000

// numbersAlone gives a goal to the scalar prover, if its conclusion has no inner product and no value of a function.
// Of any other it tries only whether enclosures or algebra settle it at once.
func (s *solver) numbersAlone(g goal, st state) (*proof, bool) {
	if !s.isScalar(g.Show) {
		return nil, false
	}
	z := s.Normalizer(g)
	show := z.Normal(g.Show)
	plain := func(c node) bool {
		return !s.mentions(c, reduce.Total, reduce.Value, reduce.Gradient, reduce.Prox)
	}
	hard := s.G.Op(show).IsComparison() && !plain(show)
	var usable []int
	for i, fact := range g.Facts {
		if !hard && s.isScalar(fact) && !s.saysDefined(fact) && (plain(fact) || !plain(show)) {
			usable = append(usable, i)
		}
	}
	facts := s.connected(g, z, usable, s.AtomsIn(show))
	reduced := s.Scalar(g, facts)
	records := s.atOnce(reduced)
	if records == nil && !hard {
		records = s.searched(reduced)
	}
	p := &proof{move: by(reduce.Scalar), goal: g, facts: facts, records: records}
	switch {
	case records == nil || !s.settle(p, reduced.Owed, st):
		return nil, false
	case hard:
		p.lines = []string{"the two sides are equal once they are multiplied out"}
	case s.G.Op(show) == expr.OpTrue:
		p.lines = []string{"this is then plain"}
	default:
		p.lines = []string{"this follows from the ranges of the numbers"}
	}
	return p, true
}

// isScalar reports whether a condition is made of comparisons of numbers.
func (s *solver) isScalar(c node) bool {
	return !slices.ContainsFunc(s.AtomsIn(c), func(n node) bool { return s.Atom(n).Kind.IsTruth() })
}

// connected keeps the facts that share an atom with the given ones, or with a fact that is kept.
func (s *solver) connected(g goal, z *reduce.Normalizer, facts []int, atoms []node) (kept []int) {
	reached := map[node]bool{}
	reach := func(atoms []node) {
		for _, atom := range atoms {
			reached[atom] = true
		}
	}
	reach(atoms)
	for grew := true; grew; {
		grew = false
		for _, i := range facts {
			own := s.AtomsIn(z.Normal(g.Facts[i]))
			if !slices.Contains(kept, i) && (len(own) == 0 || slices.ContainsFunc(own, func(n node) bool { return reached[n] })) {
				reach(own)
				kept, grew = append(kept, i), true
			}
		}
	}
	slices.Sort(kept)
	return kept
}

func (s *solver) atOnce(r reduce.Reduced) (records []kernel.Record) {
	_ = s.Last(r.Problem, scalarBudget, func(k *kernel.Kernel, goal kernel.Goal) {
		for _, rule := range []string{"evident", "identity"} {
			if _, err := k.Apply(goal, kernel.Step{Rule: rule}); err == nil {
				records = []kernel.Record{{Rule: rule}}
				return
			}
		}
	})
	return records
}

// searched keeps, of the scalar prover's steps, those for the conclusion.
func (s *solver) searched(r reduce.Reduced) []kernel.Record {
	return s.searchedWithin(r, prove.Options{Budget: scalarBudget})
}

func (s *solver) searchedWithin(r reduce.Reduced, o prove.Options) []kernel.Record {
	if len(r.Atoms) == 0 && r.Problem.Graph.Op(r.Problem.Steps[len(r.Problem.Steps)-1].Cond) == expr.OpFalse {
		return nil
	}
	out := prove.Prove(s.ctx, r.Problem, o)
	s.Meter.Spend(out.Work)
	s.Meter.Poll()
	k, derivations, err := kernel.Derive(s.ctx, r.Problem, out.Proof)
	if err != nil || len(derivations) == 0 {
		return nil
	}
	return recorded(k, derivations[len(derivations)-1])
}
