package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// steps is what is known of a claim's have and use lines.
type steps struct {
	results []wire.Step
	proof   cover.Stepwise
	outline []string
	// proved and open list the steps that are proved, and those that only survived.
	// Of the open ones, roots are those that would not follow from the others.
	proved, open, roots []int
}

// clipped is s, such that what is added to it is not seen in s.
func (s *steps) clipped() steps {
	return steps{
		results: slices.Clip(s.results), outline: slices.Clip(s.outline),
		proof:  cover.Stepwise{Format: cover.StepsFormat, Lemmas: slices.Clip(s.proof.Lemmas), Parts: slices.Clip(s.proof.Parts)},
		proved: slices.Clip(s.proved), open: slices.Clip(s.open), roots: slices.Clip(s.roots),
	}
}

// judgedSteps has all the steps of a claim, and those above its const line, which hold for any value of that.
type judgedSteps struct{ all, aboveConst steps }

// checkSteps judges each step from the lines above it.
func (c *checker) checkSteps(ctx context.Context) (_ *steps, err error) {
	claim := c.claim.Resolved()
	if len(claim.Steps) == 0 {
		return &steps{}, nil
	}
	c.steps, err = c.run.steps.of(ctx, c, func() (judgedSteps, error) {
		known := judgedSteps{c.steps.aboveConst.clipped(), c.steps.aboveConst}
		for i := len(known.all.results); i < len(claim.Steps); i++ {
			r, err := c.checkStep(ctx, &known.all, i)
			if isOurs(ctx, err) {
				return judgedSteps{}, err
			} else if err != nil {
				r = wire.Step{Verdict: Inconclusive, Reason: wire.OutOfBudget, Detail: err.Error()}
			}
			r.Text = claim.Steps[i].String()
			if known.all.results = append(known.all.results, r); claim.Const != nil && claim.Steps[i].Pos().Offset < claim.Const.Pos().Offset {
				known.aboveConst = known.all
			}
		}
		return known, nil
	})
	return &c.steps.all, err
}

// varied is a checker of the claim with another value of its const.
func (c *checker) varied(changed *instance.Claim) *checker {
	other := c.sibling(changed, briefly(c.options))
	other.steps.aboveConst, other.needsSteps = c.steps.aboveConst, c.needsSteps
	return other
}

func (c *checker) checkStep(ctx context.Context, s *steps, i int) (wire.Step, error) {
	step, cited := c.claim.Resolved().Steps[i], citation{proved: true}
	part, err := c.claim.Part(i, nil)
	if err == nil && step.Cited != nil {
		cited, err = c.sibling(c.claim.Lemma(step.Cited), c.run.options).cite(ctx)
	}
	if err != nil || cited.fault != "" {
		return wire.Step{Verdict: Inconclusive, Reason: wire.Cited, Detail: cited.fault}, err
	}
	a, fault, err := c.judgePart(ctx, s, i, part)
	switch {
	case err != nil || fault.Verdict != "":
		return fault, err
	case a.proved && cited.proved:
		s.add(step, a, cited)
		return wire.Step{Verdict: Proved}, nil
	case !cited.proved:
		a.left, a.conditional = step.Cited.Tree.ID+" survived but is not proved", false
	}
	if s.open = append(s.open, i); !a.conditional {
		s.roots = append(s.roots, i)
	}
	return wire.Step{Verdict: Survived, Detail: a.left}, nil
}

// judgePart searches and proves a step, or a cited claim. It needs no instance of the hypotheses. fault has no verdict unless a point is against it.
func (c *checker) judgePart(ctx context.Context, s *steps, step int, part *instance.Claim) (a argument, fault wire.Step, err error) {
	var found findings
	own := c.sibling(part, briefly(c.options))
	isGeneral, err := own.glance(ctx, &found)
	if err == nil && isGeneral && found == (findings{}) {
		a, err = c.argue(ctx, s, step, own, &found)
	}
	if err == nil && found.counterexample == nil && !a.proved {
		if err = own.lowerShapes(ctx, part.Lower); err == nil {
			err = own.search(ctx, &found)
		}
	}
	if err == nil && found == (findings{}) && !a.proved && (!isGeneral || own.covered) {
		a, err = c.argue(ctx, s, step, own, &found)
	}
	if own.options = c.options; err == nil && found == (findings{}) && !a.proved && !a.conditional {
		if err = own.search(ctx, &found); err == nil && found == (findings{}) {
			err = own.searchFar(ctx, &found)
		}
	}
	if err != nil || found == (findings{}) {
		return a, fault, err
	}
	judge, at := own.refuted, found.counterexample
	if at == nil {
		judge, at = own.undefined, found.undefined
	}
	r, err := judge(ctx, *at)
	return a, wire.Step{Verdict: r.Verdict, Reason: r.Reason, Detail: r.Detail, Point: r.Point, Link: r.Link, LHS: r.LHS, RHS: r.RHS, Conditions: conditionsOf(r)}, err
}

// briefly leaves an eighth of the trials. The first round of a search, which has that part too, finds most counterexamples.
func briefly(options Options) Options {
	options.Trials = max(options.Trials/8, 1)
	return options
}

// citation is what is known of a cited claim.
type citation struct {
	proved bool
	// lemmas end with its own proof.
	lemmas []cover.Lemma
	// fault says where it is false or undefined.
	fault string
}

func (c *checker) cite(ctx context.Context) (citation, error) {
	return c.run.citations.of(ctx, c, func() (citation, error) {
		s, err := c.checkSteps(ctx)
		if err != nil {
			return citation{}, err
		}
		a, fault, err := c.judgePart(ctx, s, resolve.Whole, c.claim)
		if fault.Verdict == "" {
			proof := s.ending(a.part)
			return citation{proved: a.proved, lemmas: append(proof.Lemmas, cover.Lemma{ID: c.info.ID, Parts: proof.Parts})}, err
		}
		text := c.info.ID + " is " + map[Verdict]string{Refuted: "false", Inconclusive: "undefined"}[fault.Verdict]
		if len(fault.Point) > 0 {
			text += fmt.Sprintf(" at %v", fault.Point)
		}
		return citation{fault: text}, err
	})
}

// ending is the proof that ends in the given part. It has the steps only if that part takes them as given.
func (s *steps) ending(last cover.Part) cover.Stepwise {
	proof := s.clipped().proof
	if len(last.Given) == 0 {
		proof.Lemmas, proof.Parts = nil, nil
	}
	proof.Parts = append(proof.Parts, last)
	return proof
}

// add keeps the proof of a step, and those of the claims that it cites.
func (s *steps) add(step *resolve.Step, a argument, cited citation) {
	s.proved, s.proof.Parts = append(s.proved, a.part.Step), append(s.proof.Parts, a.part)
	if step.Cited == nil {
		s.outline = append(s.outline, indented(step.String()+":", a.outline)...)
		return
	}
	s.outline = append(s.outline, step.String()+", whose domains and hypotheses hold")
	for _, lemma := range cited.lemmas {
		if !slices.Contains(idsOf(s.proof.Lemmas), lemma.ID) {
			s.proof.Lemmas = append(s.proof.Lemmas, lemma)
		}
	}
}

func indented(head string, lines []string) []string {
	all := []string{head}
	for _, line := range lines {
		all = append(all, "  "+line)
	}
	return all
}

func idsOf(lemmas []cover.Lemma) (ids []string) {
	for _, lemma := range lemmas {
		ids = append(ids, lemma.ID)
	}
	return ids
}

// restsOn lists the claims whose proofs those of a verdict hold.
func restsOn(r Result) []string {
	proof, _ := cover.StepsIn(proofsOf(r))
	return idsOf(proof.Lemmas)
}

// reportSteps adds the steps to a result. Their proofs go beside them, unless the claim's own proof holds them.
func (c *checker) reportSteps(ctx context.Context, r *Result) error {
	s, err := c.checkSteps(ctx)
	if err != nil {
		return err
	}
	r.Steps, r.RestsOn = slices.Clone(s.results), restsOn(*r)
	for i, step := range c.claim.Resolved().Steps {
		r.Steps[i].Line = step.Pos().Line()
	}
	if _, held := cover.StepsIn(proofsOf(*r)); !held && len(s.proved) > 0 {
		r.StepProofs = new(s.proof)
	}
	return nil
}

func proofsOf(r Result) []wire.ShapeProof {
	if r.Certificate == nil {
		return nil
	}
	return r.Certificate.Proofs
}
