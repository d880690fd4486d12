package cover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// StepsFormat marks a proof by steps. Like a general proof, it is the one entry of a certificate's proofs.
const StepsFormat = 3

// Stepwise proves a claim by its have and use lines.
type Stepwise struct {
	Format int `json:"format"`
	// Lemmas prove the claims that are cited, each after those that it cites.
	Lemmas []Lemma `json:"lemmas,omitempty"`
	Parts  []Part  `json:"parts"`
}

// Lemma is the proof of a cited claim.
type Lemma struct {
	ID    string `json:"id"`
	Parts []Part `json:"parts"`
}

// Part proves a step, or resolve.Whole, from steps that earlier parts have proved. Steps count from 0.
type Part struct {
	Step   int     `json:"step"`
	Given  []int   `json:"given,omitempty"`
	Proofs []Proof `json:"proofs"`
}

// Established checks every part, and lists the steps that they prove. resolve.Whole is among them if the claim is proved.
func (s *Stepwise) Established(ctx context.Context, claim *instance.Claim) ([]int, error) {
	cited, proved := claim.Resolved().Cited, map[*resolve.Claim]bool{}
	for _, lemma := range s.Lemmas {
		i := slices.IndexFunc(cited, func(c *resolve.Claim) bool { return c.Tree.ID == lemma.ID })
		if i < 0 || proved[cited[i]] {
			return nil, fmt.Errorf("a proof of %.60q is not called for", lemma.ID)
		}
		steps, err := established(ctx, claim.Lemma(cited[i]), lemma.Parts, proved)
		if err == nil && !slices.Contains(steps, resolve.Whole) {
			err = errors.New("the proof is missing")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", lemma.ID, err)
		}
		proved[cited[i]] = true
	}
	return established(ctx, claim, s.Parts, proved)
}

func established(ctx context.Context, claim *instance.Claim, parts []Part, lemmas map[*resolve.Claim]bool) (steps []int, err error) {
	for _, p := range parts {
		part, err := claim.Part(p.Step, p.Given)
		if err != nil {
			return nil, err
		}
		name, cited := "the claim", (*resolve.Claim)(nil)
		if p.Step != resolve.Whole {
			step := claim.Resolved().Steps[p.Step]
			name, cited = step.String(), step.Cited
		}
		switch {
		case slices.Contains(steps, p.Step):
			err = errors.New("it has two proofs")
		case slices.ContainsFunc(p.Given, func(i int) bool { return !slices.Contains(steps, i) }):
			err = errors.New("its proof takes a step as given that is not proved")
		case cited != nil && !lemmas[cited]:
			err = errors.New("the cited claim is not proved")
		default:
			err = checkDirect(ctx, part, p.Proofs, nil)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		steps = append(steps, p.Step)
	}
	return steps, nil
}
