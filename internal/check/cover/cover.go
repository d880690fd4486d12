// Package cover checks that a set of proofs covers a whole claim.
package cover

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// MostShapes is how many choices of families and sizes are tried for one claim, and can be proved one by one.
const MostShapes = 256

// Proof is the proof of one case of a claim, as a certificate holds it.
type Proof struct {
	Shape string          `json:"shape,omitempty"`
	Proof json.RawMessage `json:"proof"`
}

// Label puts the name of a case before a text about it.
func Label(shape, text string) string {
	if shape == "" {
		return text
	}
	return "for " + shape + ": " + text
}

// Check returns nil if the proofs show that the claim is defined and holds at every point.
// The prover may be nil. It is asked only to rule out edge cases: see fitsWithoutEdgeCases.
func Check(ctx context.Context, claim *instance.Claim, proofs []Proof, prover Prover) error {
	stepwise, ok := StepsIn(proofs)
	if !ok {
		return checkDirect(ctx, claim, proofs, prover)
	}
	steps, err := stepwise.Established(ctx, claim)
	if err == nil && !slices.Contains(steps, resolve.Whole) {
		return errors.New("the proof stops before the claim")
	}
	return err
}

// StepsIn reads a proof by steps, and reports whether the proofs are one.
func StepsIn(proofs []Proof) (Stepwise, bool) {
	var s Stepwise
	if len(proofs) == 1 && json.Unmarshal(proofs[0].Proof, &s) == nil && s.Format == StepsFormat {
		return s, true
	}
	return Stepwise{}, false
}

// checkDirect is Check for proofs that use no step.
func checkDirect(ctx context.Context, claim *instance.Claim, proofs []Proof, prover Prover) error {
	// A general proof stands alone, and covers every shape at once.
	var plan reduce.Plan
	if len(proofs) == 1 && json.Unmarshal(proofs[0].Proof, &plan) == nil && plan.Format == reduce.Format {
		if err := reduce.Check(ctx, claim.Typed(), &plan); err != nil {
			return fmt.Errorf("the proof does not check: %w", err)
		}
		return nil
	}
	shapes, all := claim.Shapes(MostShapes, rand.New(rand.NewPCG(0, 0)))
	if !all {
		return errors.New("the claim has more cases than a proof can cover")
	}
	saved := map[string]json.RawMessage{}
	for _, p := range proofs {
		saved[p.Shape] = p.Proof
	}
	for _, s := range shapes {
		label := func(text string) string { return Label(s.String(), text) }
		var proof kernel.Proof
		text := saved[s.String()]
		for i := 0; text == nil && i < len(proofs); i++ {
			if resolve.SameText(proofs[i].Shape, s.String()) {
				text = proofs[i].Proof
			}
		}
		if text == nil {
			return errors.New(label("the proof is missing"))
		}
		if err := json.Unmarshal(text, &proof); err != nil {
			return fmt.Errorf("%s: %w", label("the proof cannot be read"), err)
		}
		p, err := claim.Lower(s)
		if err != nil {
			return err
		}
		if err := checkCase(ctx, p, &proof); err != nil && !fitsWithoutEdgeCases(ctx, claim, s, &proof, prover) {
			return fmt.Errorf("%s: %w", label("the proof does not check"), err)
		}
	}
	return nil
}

func checkCase(ctx context.Context, p *problem.Problem, proof *kernel.Proof) (err error) {
	limit := expr.Guard(func() { err = kernel.Check(ctx, p, proof) })
	return errors.Join(limit, err)
}
