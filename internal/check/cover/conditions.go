package cover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// Condition is the proof, at one point of a claim, of something that the claim's problem owes there.
type Condition struct {
	// Index numbers it in the problem's Owed, and Statement is the one of its Statements that is proved.
	Index     int           `json:"index"`
	Statement int           `json:"statement"`
	Proof     *kernel.Proof `json:"proof"`
}

// Grant checks the proofs, and gives the problem with their conditions taken as true. That is right only at this point.
func Grant(ctx context.Context, p *problem.Problem, point problem.Point, conditions []Condition) (*problem.Problem, error) {
	if len(conditions) == 0 {
		return p, nil
	}
	var granted []int
	for _, c := range conditions {
		if c.Index < 0 || c.Index >= len(p.Owed) || slices.Contains(granted, c.Index) || c.Statement < 0 || c.Statement >= len(p.Owed[c.Index].Statements()) {
			return nil, errors.New("a proof is for a condition that the point does not have")
		}
		var err error
		if limit := expr.Guard(func() {
			err = kernel.Check(ctx, p.Owed[c.Index].Statements()[c.Statement].At(p, point), c.Proof)
		}); limit != nil || err != nil {
			return nil, fmt.Errorf("the proof of a condition at the point does not check: %w", errors.Join(limit, err))
		}
		granted = append(granted, c.Index)
	}
	var changed *problem.Problem
	err := expr.Guard(func() { changed = p.Granting(granted...) })
	return changed, err
}
