package instance

import (
	"errors"
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Part is the claim of one step, or of resolve.Whole, with some steps above as hypotheses.
func (c *Claim) Part(step int, given []int) (*Claim, error) {
	if step == resolve.Whole && len(given) == 0 {
		return c, nil // as its prover read it
	}
	part, err := c.resolved.Part(step, given)
	if err != nil {
		return nil, err
	}
	return newClaim(part).Until(c.done), nil
}

// Lemma is the loaded form of a claim that this one cites, itself or through others.
func (c *Claim) Lemma(cited *resolve.Claim) *Claim { return c.lemmas[cited] }

// checkSteps reports the faults in the text of the steps, and of the claims that they cite.
// lemmas has the claims that are loaded, and takes the new ones.
func (c *Claim) checkSteps(lemmas map[*resolve.Claim]*Claim) (errs syntax.ErrorList, exhausted bool) {
	// A claim that ran out of time must not serve as a lemma.
	defer func(before *Claim) {
		if len(errs) > 0 {
			lemmas[c.resolved] = before
		}
	}(lemmas[c.resolved])
	c.lemmas, lemmas[c.resolved] = lemmas, c
	for _, cited := range c.resolved.Cited {
		if lemmas[cited] == nil {
			lemma := newClaim(cited).Until(c.done)
			if errs, exhausted = lemma.check(); len(errs) == 0 {
				errs, exhausted = lemma.checkSteps(lemmas)
			}
			if lemma.done = nil; len(errs) > 0 {
				return errs, exhausted
			}
		}
	}
	for i, step := range c.resolved.Steps {
		part, err := c.Part(i, nil)
		found, _ := errors.AsType[syntax.ErrorList](err)
		if err == nil {
			found, exhausted = part.check()
		}
		if len(found) == 0 && step.Cited != nil {
			if part, err = c.Part(resolve.Whole, []int{i}); err == nil {
				found, exhausted = part.check()
			}
		}
		if errs = append(errs, slicex.Map(found, func(err *syntax.Error) *syntax.Error { return placedAt(step, err) })...); exhausted {
			break
		}
	}
	return errs, exhausted
}

// placedAt moves a fault of an instance from the cited text to the use line, which is what can be changed.
func placedAt(step *resolve.Step, err *syntax.Error) *syntax.Error {
	if at := err.Pos; step.Cited == nil || at.Source == step.Start.Source && step.Start.Offset <= at.Offset && at.Offset < step.End {
		return err
	}
	moved := *err
	moved.Pos, moved.Cause = step.CitedPos, fmt.Sprintf("%s, in this instance of %s (%s)", err.Cause, step.Step.Cited, err.Pos)
	return &moved
}

// LoadSaved reads the Text of a claim's Info, which holds that claim after those that it cites.
func LoadSaved(id, source string) (*Claim, error) {
	file, err := Load(id, []byte(source), func(string) ([]byte, error) { return nil, errors.New("a saved claim imports nothing") })
	if err != nil {
		return nil, fmt.Errorf("the claim does not parse: %w", err)
	}
	if last := len(file.claims) - 1; last >= 0 && file.claims[last].resolved.Tree.ID == id && len(file.claims[last].resolved.Cited) == last {
		return file.claims[last], nil
	}
	return nil, errors.New("the source is not that of this claim")
}
