package cover

import (
	"context"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// Prover proposes steps for the last goal of a problem. It is not trusted.
type Prover func(context.Context, *problem.Problem) []kernel.Record

// fitsWithoutEdgeCases checks a proof that was written for formulas without some edge cases, such as equal atoms or
// a law with no mass, as those of release 9fb4a5c were. An edge case is left out only if the kernel accepts the
// prover's steps that it cannot arise, so the formula keeps its value at every admissible point.
func fitsWithoutEdgeCases(ctx context.Context, claim *instance.Claim, s instance.Shape, proof *kernel.Proof, prover Prover) bool {
	if prover == nil {
		return false
	}
	spared := false
	p, err := claim.LowerSparing(s, func(soFar *problem.Problem) bool {
		steps, own := prover(ctx, soFar.Clone()), soFar.Clone()
		k := kernel.New(ctx, own.Graph)
		var err error
		stop := k.Within(kernel.CheckBudget, func() { _, err = k.Replay(k.Goals(own)[len(own.Steps)-1:], steps) })
		follows := stop == nil && err == nil
		spared = spared || follows
		return follows
	})
	return err == nil && spared && checkCase(ctx, p, proof) == nil
}
