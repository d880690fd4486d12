package search

import "github.com/lemmacheck/lemmacheck/internal/check/certify"

// foldLooks counts the judgements of points at which floats could not estimate an integral or a series.
type foldLooks struct {
	work      int64
	undecided int
}

const (
	// foldLookBudgets is the multiple of the careful budget that those judgements may take. It pays for
	// a value or two of the Rényi divergence of a mix of normal laws, at orders up to 256.
	foldLookBudgets = 5
	// mostUndecidedFolds ends the looks where enclosures do no better than floats.
	mostUndecidedFolds = 3
)

// passesWhenEnclosed judges such a point, on a budget of its own: an ordinary look cannot pay for an enclosure.
func (ps *preciseSearcher) passesWhenEnclosed(x []float64) bool {
	budget, program := foldLookBudgets*ps.budget.Careful, ps.scorer.program
	effort := certify.Effort{Precision: cheapPrecision, Work: budget}
	if !program.HasHeavyFold() || program.IsDear() || ps.isOver() || ps.folds.work >= budget || ps.folds.undecided >= mostUndecidedFolds {
		return false
	}
	before := ps.carefulWork
	status := ps.examine(ps.coords.exact(x), effort)
	ps.folds.work, ps.carefulWork = ps.folds.work+ps.carefulWork-before, before
	ps.folds.undecided += btoi(status == certify.Undecided)
	return status == certify.Holds
}
