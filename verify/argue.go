package verify

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// argument is the attempt at a step, or at the claim, with the steps above it.
type argument struct {
	proofAttempt
	part cover.Part
	// conditional says that it would follow from steps that only survived.
	conditional bool
}

// argue tries with the proved steps as hypotheses and without, since they can also be in the way, and last with the open
// ones too. One that seems to stand alone starts without. own has searched the step or the claim, with none.
func (c *checker) argue(ctx context.Context, s *steps, step int, own *checker, found *findings) (a argument, err error) {
	direct := func() (argument, error) {
		attempt, err := own.prove(ctx, found)
		return argument{proofAttempt: attempt, part: cover.Part{Step: step, Proofs: attempt.proofs}}, err
	}
	aided := func() (argument, error) { return c.assuming(ctx, step, s.proved, own) }
	ways := []func() (argument, error){aided, direct}
	switch {
	case len(s.proved) == 0:
		ways = ways[1:]
	case step == resolve.Whole && c.needsSteps:
		ways = ways[:1]
	case step != resolve.Whole && standsAlone(c.claim.Resolved().Steps, step):
		slices.Reverse(ways)
	}
	for _, way := range ways {
		if err == nil && !a.proved && *found == (findings{}) {
			a, err = way()
		}
	}
	if err != nil || a.proved || *found != (findings{}) || len(s.open) == 0 {
		return a, err
	}
	hopeful, err := c.assuming(ctx, step, slices.Sorted(slices.Values(slices.Concat(s.proved, s.open))), own)
	if hopeful.proved {
		var texts []string
		for _, i := range s.roots {
			texts = append(texts, s.results[i].Text)
		}
		a.conditional, a.left = true, "it would follow from what is not yet proved: "+strings.Join(texts, "; ")
	}
	return a, err
}

// standsAlone guesses that a step needs none above it: it states a condition, and does not follow a bare use.
func standsAlone(steps []*resolve.Step, i int) bool {
	return steps[i].Cond != nil && (i == 0 || steps[i-1].Cond != nil)
}

func (c *checker) assuming(ctx context.Context, step int, given []int, own *checker) (argument, error) {
	a := argument{part: cover.Part{Step: step, Given: slices.Clone(given)}}
	part, err := c.claim.Part(step, given)
	if err == nil {
		a.proofAttempt, err = own.provePart(ctx, part)
	}
	if a.part.Proofs = a.proofs; err != nil && !isOurs(ctx, err) {
		a.left, err = err.Error(), nil
	}
	return a, err
}

// provePart proves the claim with more hypotheses. A point against that is left to the search of the claim itself.
func (c *checker) provePart(ctx context.Context, part *instance.Claim) (proofAttempt, error) {
	aided := c.sibling(part, c.options)
	if _, isGeneral := aided.simplestShapes(); isGeneral {
		attempt, _, err := aided.plan(ctx, part)
		if aided.general = &attempt; err != nil || attempt.proved {
			return attempt, err
		}
	}
	if err := aided.lowerShapes(ctx, part.Lower); err != nil {
		return proofAttempt{}, err
	}
	for _, s := range aided.shapes {
		if i := slices.IndexFunc(c.shapes, func(t *shape) bool { return t.name == s.name && len(t.problem.Vars) == len(s.problem.Vars) }); i >= 0 {
			s.tightest = c.shapes[i].tightest
		}
	}
	return aided.prove(ctx, &findings{})
}

// proveBySteps is prove, with the help of the claim's steps if it has any.
func (c *checker) proveBySteps(ctx context.Context, found *findings) (proofAttempt, error) {
	if c.isBound() {
		return proofAttempt{left: onlySearched}, nil
	}
	s, err := c.checkSteps(ctx)
	if err != nil {
		return proofAttempt{}, err
	}
	a, err := c.argue(ctx, s, resolve.Whole, c, found)
	if err != nil || !a.proved || len(a.part.Given) == 0 {
		return a.proofAttempt, err
	}
	c.needsSteps = true
	saved, err := json.Marshal(s.ending(a.part))
	return proofAttempt{
		proved: true, proofs: []wire.ShapeProof{{Proof: saved}}, method: "its steps, then " + a.method,
		outline: slices.Concat(s.outline, indented("from these steps:", a.outline)),
	}, err
}
