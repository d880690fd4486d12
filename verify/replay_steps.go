package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// replaySteps checks what a result says of its steps. The proof of its verdict has been checked.
func replaySteps(ctx context.Context, claim *instance.Claim, r Result) (err error) {
	if !slices.Equal(r.RestsOn, restsOn(r)) {
		return errors.New("the claims that it rests on are not those of the certificate")
	}
	var proved []int
	if r.StepProofs != nil {
		if proved, err = r.StepProofs.Established(ctx, claim); err != nil {
			return err
		}
	} else if proof, ok := cover.StepsIn(proofsOf(r)); ok && r.Verdict == Proved {
		for _, part := range proof.Parts {
			proved = append(proved, part.Step)
		}
	}
	written := claim.Resolved().Steps
	for i, step := range r.Steps {
		if i >= len(written) || !resolve.SameText(written[i].String(), step.Text) {
			return fmt.Errorf("%s is not step %d of the claim", step.Text, i+1)
		}
		part, err := claim.Part(i, nil)
		switch {
		case err != nil:
		case !slices.Contains([]wire.Verdict{Proved, Refuted, Survived, Inconclusive}, step.Verdict):
			err = fmt.Errorf("%q is not a verdict", step.Verdict)
		case step.Verdict == Proved && !slices.Contains(proved, i):
			err = errors.New("the proof is missing")
		case step.Verdict == Refuted:
			err = replayCounterexample(ctx, part, step.Point, nil, step.Link, step.LHS, step.RHS, step.Conditions...)
		case step.Reason == wire.Undefined:
			err = replayUndefined(ctx, part, step.Point, step.Link, step.Conditions)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", step.Text, err)
		}
	}
	return nil
}

// rereadSteps is the second reading of each have. The values of a use are tested in ways that only the first knows.
func rereadSteps(claim *resolve.Claim, steps []wire.Step) error {
	for i, s := range steps {
		if claim.Steps[i].Cited != nil || s.Point == nil && s.Verdict != Proved {
			continue
		}
		part, err := claim.Part(i, nil)
		if err == nil {
			err = rereadVerdict(part, Result{Verdict: s.Verdict, Reason: s.Reason, Point: s.Point, Link: s.Link, LHS: s.LHS, RHS: s.RHS})
		}
		if err != nil {
			return placedIn(s.Text, err)
		}
	}
	return nil
}
