package verify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// stepShare is the part of the claim's trials that a step gets before its proof is tried. The first round
// of the search, which has that part too, finds most counterexamples.
const stepShare = 8

// steps is what is known of a claim's have and use lines.
type steps struct {
	results []wire.Step
	proof   cover.Stepwise
	outline []string
	// proved and open list the steps that are proved, and those that only survived.
	// Of the open ones, roots are those that would not follow from the others.
	proved, open, roots []int
}

// checkSteps judges each step from the lines above it, once.
func (c *checker) checkSteps(ctx context.Context) (*steps, error) {
	s, claim := &c.steps, c.claim.Resolved()
	s.proof.Format = cover.StepsFormat
	for i := len(s.results); i < len(claim.Steps); i++ {
		step := claim.Steps[i]
		r, err := c.checkStep(ctx, s, i)
		if isOurs(ctx, err) {
			return nil, err
		} else if err != nil {
			r = wire.Step{Verdict: Inconclusive, Reason: wire.OutOfBudget, Detail: err.Error()}
		}
		r.Text, r.Line = step.String(), step.Pos().Line()
		s.results = append(s.results, r)
		if claim.Const != nil && step.Pos().Offset < claim.Const.Pos().Offset {
			c.aboveConst = *s
		}
	}
	return s, nil
}

// varied is a checker of the claim with another value of its const, on which the steps above that line do not depend.
func (c *checker) varied(changed *instance.Claim) *checker {
	options, s := c.options, c.aboveConst
	options.Trials = max(options.Trials/stepShare, 1)
	other := c.sibling(changed, options)
	other.steps = steps{
		results: slices.Clip(s.results), outline: slices.Clip(s.outline),
		proof:  cover.Stepwise{Lemmas: slices.Clip(s.proof.Lemmas), Parts: slices.Clip(s.proof.Parts)},
		proved: slices.Clip(s.proved), open: slices.Clip(s.open), roots: slices.Clip(s.roots),
	}
	return other
}

func (c *checker) checkStep(ctx context.Context, s *steps, i int) (wire.Step, error) {
	step, cited := c.claim.Resolved().Steps[i], Result{Verdict: Proved}
	part, err := c.claim.Part(i, nil)
	if err == nil && step.Cited != nil {
		cited, err = c.sibling(c.claim.Lemma(step.Cited), c.run.options).checkOnce(ctx)
	}
	if err != nil {
		return wire.Step{}, err
	}
	if cited.Verdict != Proved && cited.Verdict != Survived {
		return wire.Step{Verdict: Inconclusive, Reason: wire.Cited, Detail: fmt.Sprintf("%s is %s", cited.ID, standingOf(cited))}, nil
	}
	options := c.options
	options.Trials = max(options.Trials/stepShare, 1)
	own := c.sibling(part, options)
	var found findings
	var a argument
	isGeneral, err := own.glance(ctx, &found)
	if err == nil && isGeneral && found == (findings{}) {
		a, err = c.argue(ctx, s, i, own, &found)
	}
	if err == nil && found.counterexample == nil && !a.proved {
		if err = own.lowerShapes(ctx, part.Lower); err == nil {
			err = own.search(ctx, &found)
		}
	}
	if err == nil && found == (findings{}) && !a.proved && (!isGeneral || own.covered) {
		a, err = c.argue(ctx, s, i, own, &found)
	}
	if own.options = c.options; err == nil && found == (findings{}) && !a.proved && !a.conditional {
		err = own.search(ctx, &found)
	}
	switch {
	case err != nil:
		return wire.Step{}, err
	case found != findings{}:
		return own.faultyStep(ctx, found)
	case a.proved && cited.Verdict == Proved:
		s.add(step, a, cited)
		return wire.Step{Verdict: Proved}, nil
	case cited.Verdict != Proved:
		a.left, a.conditional = cited.ID+" survived but is not proved", false
	}
	if s.open = append(s.open, i); !a.conditional {
		s.roots = append(s.roots, i)
	}
	return wire.Step{Verdict: Survived, Detail: a.left}, nil
}

func standingOf(r Result) string {
	switch {
	case r.Verdict == Inconclusive:
		return fmt.Sprintf("inconclusive (%s)", r.Reason)
	case len(r.Point) > 0:
		return fmt.Sprintf("%s at %v", r.Verdict, r.Point)
	}
	return string(r.Verdict)
}

func (c *checker) faultyStep(ctx context.Context, found findings) (wire.Step, error) {
	judge, at := c.refuted, found.counterexample
	if at == nil {
		judge, at = c.undefined, found.undefined
	}
	r, err := judge(ctx, *at)
	return wire.Step{Verdict: r.Verdict, Reason: r.Reason, Detail: r.Detail, Point: r.Point, Link: r.Link, LHS: r.LHS, RHS: r.RHS, Conditions: conditionsOf(r)}, err
}

// add keeps the proof of a step, and those of the claims that it cites.
func (s *steps) add(step *resolve.Step, a argument, cited Result) {
	s.proved, s.proof.Parts = append(s.proved, a.part.Step), append(s.proof.Parts, a.part)
	if step.Cited == nil {
		s.outline = append(s.outline, indented(step.String()+":", a.outline)...)
		return
	}
	s.outline = append(s.outline, step.String()+", whose domains and hypotheses hold")
	proof, ok := cover.StepsIn(cited.Certificate.Proofs)
	if !ok {
		proof.Parts = []cover.Part{{Step: resolve.Whole, Proofs: cited.Certificate.Proofs}}
	}
	for _, lemma := range append(proof.Lemmas, cover.Lemma{ID: cited.ID, Parts: proof.Parts}) {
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

// restsOn lists the claims whose proofs a certificate holds.
func restsOn(certificate *wire.Certificate) []string {
	if certificate == nil {
		return nil
	}
	proof, _ := cover.StepsIn(certificate.Proofs)
	return idsOf(proof.Lemmas)
}

// argument is the attempt at a step, or at the claim, with the steps above it.
type argument struct {
	proofAttempt
	part cover.Part
	// conditional says that it would follow from steps that only survived.
	conditional bool
}

// argue tries the proved steps as hypotheses, then none, since they can also be in the way, and last the open ones too.
// own has searched the step or the claim, with no step as a hypothesis.
func (c *checker) argue(ctx context.Context, s *steps, step int, own *checker, found *findings) (a argument, err error) {
	if len(s.proved) > 0 {
		if a, err = c.assuming(ctx, step, s.proved, own); err != nil || a.proved {
			return a, err
		}
	}
	direct, err := own.prove(ctx, found)
	if direct.proved || a.left == "" {
		a = argument{proofAttempt: direct, part: cover.Part{Step: step, Proofs: direct.proofs}}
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
	s, err := c.checkSteps(ctx)
	if err != nil {
		return proofAttempt{}, err
	}
	a, err := c.argue(ctx, s, resolve.Whole, c, found)
	if err != nil || !a.proved || len(a.part.Given) == 0 {
		return a.proofAttempt, err
	}
	proof := s.proof
	proof.Parts = append(slices.Clip(proof.Parts), a.part)
	saved, err := json.Marshal(proof)
	return proofAttempt{
		proved: true, proofs: []wire.ShapeProof{{Proof: saved}}, method: "its steps, then " + a.method,
		outline: slices.Concat(s.outline, indented("from these steps:", a.outline)),
	}, err
}

// reportSteps adds the steps to a result. Their proofs go beside them, unless the claim's own proof holds them.
func (c *checker) reportSteps(ctx context.Context, r *Result) error {
	s, err := c.checkSteps(ctx)
	if err != nil {
		return err
	}
	r.Steps, r.RestsOn = s.results, restsOn(r.Certificate)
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
