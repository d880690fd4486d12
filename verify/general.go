package verify

import (
	"context"
	"encoding/json"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/general"
)

// generalMethod names a proof for every dimension and function.
const generalMethod = "a general proof"

// proveInGeneral makes the claim's one attempt at a plan, and certifies the point that the attempt may suggest.
func (c *checker) proveInGeneral(ctx context.Context, found *findings) (proofAttempt, error) {
	if c.general != nil {
		return *c.general, nil
	}
	attempt, suspect, err := c.plan(ctx, c.claim)
	if c.general = &attempt; err == nil && suspect != nil {
		// A table that cannot be read or does not stand is only a guess that failed.
		if _, err := c.tryTable(ctx, suspect, found); isOurs(ctx, err) {
			return attempt, err
		}
	}
	return attempt, err
}

// plan looks for a general proof of a claim, or else for a point at which it may fail.
func (c *checker) plan(ctx context.Context, claim *instance.Claim) (attempt proofAttempt, suspect wire.Point, err error) {
	var out general.Outcome
	if err := c.cores.each(ctx, 1, func(ctx context.Context, _ int) error {
		out = general.Prove(ctx, claim.Typed(), general.Options{})
		return nil
	}); err != nil {
		return attempt, nil, err
	}
	for i, text := range out.Suspect {
		suspect = append(suspect, wire.Assignment{Name: claim.Typed().Variables[i].Symbol.Name, Value: wire.Value{Text: text}})
	}
	if out.Plan == nil {
		return proofAttempt{left: out.Left}, suspect, nil
	}
	saved, err := json.Marshal(out.Plan)
	return proofAttempt{proved: err == nil, proofs: []wire.ShapeProof{{Proof: saved}}, method: generalMethod, outline: out.Outline}, nil, err
}
