package verify

import (
	"context"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
)

// exceptions are tried as every coordinate of a point that breaks a condition on all points. They have both signs at each scale.
var exceptions = []int64{0, 1, -1, 2, -2, 10, -10, 1000, -1000}

// denyCondition shows an owed condition to be false at a point, where a hypothesis "not all(...)" asks for that.
func (e example) denyCondition(ctx context.Context, p *problem.Problem, owed int) (denial *wire.ConditionProof) {
	means := p.Owed[owed].Means
	if !p.IsDenied(e.judgement.Step, owed) {
		return nil
	}
	_ = expr.Guard(func() { // a statement that is too large is not denied
		at := means.At(p, e.point)
		for _, x := range exceptions {
			if y := slices.Repeat([]int64{x}, len(at.Vars)); cover.FailsAt(ctx, at, y) {
				if out := prove.Prove(ctx, cover.Definedness(at), prove.Options{Budget: conditionBudget}); out.Proof != nil {
					denial = &wire.ConditionProof{Index: owed, Statement: slices.Index(p.Owed[owed].Statements(), means), Proof: out.Proof, Denied: true, At: y}
				}
				return
			}
		}
	})
	return denial
}
