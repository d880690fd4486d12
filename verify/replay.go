package verify

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
)

// Replay checks the evidence in a result again: its proof, its counterexample or its
// undefined point, and the two ends of a constant's bracket. It searches for none of
// them, and reads no file. It returns nil if the evidence stands. A survivor has none, so only its
// consistency is checked.
func Replay(ctx context.Context, r Result) error {
	_, _, err := fault.Await(ctx, func() (struct{}, error) { return struct{}{}, replay(ctx, r) })
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func replay(ctx context.Context, r Result) error {
	claim, err := instance.LoadSaved(r.ID, r.Source)
	if err != nil {
		return err
	}
	claim = claim.Until(ctx.Done())
	if expect := claim.Info().Expect; string(r.Expect) != expect.String() || r.OK != meets(r, expect) {
		return errors.New("expect and ok do not follow from the source and the verdict")
	}
	if info := claim.Info(); r.Title != info.Title || r.Citation != info.Source || !slices.Equal(r.Notes, info.Notes) {
		return errors.New("the title, citation or notes are not those of the source")
	}
	if !reflect.DeepEqual(r.Marks, wire.Marks(claim.Info().Marks)) {
		return errors.New("the marks are not those of the source")
	}
	if !isConsistent(r) {
		return errors.New("the reason, evidence or certificate does not go with the verdict")
	}
	if err := replayVerdict(ctx, claim, r); err != nil {
		return err
	}
	if r.Constant != nil {
		if err := replayConstant(ctx, claim, *r.Constant); err != nil {
			return err
		}
	}
	if err := replayAblations(ctx, claim, r.Ablations); err != nil {
		return err
	}
	if err := replaySteps(ctx, claim, r); err != nil {
		return err
	}
	return reread(claim.Resolved(), r)
}

// isConsistent reports whether a result has the labels of its verdict, and a certificate only if that will be checked.
func isConsistent(r Result) bool {
	if r.Verdict != Proved && len(proofsOf(r)) > 0 {
		return false
	}
	switch r.Verdict {
	case Proved:
		return r.Reason == "" && r.Evidence == wire.Rigorous
	case Refuted:
		return r.Reason == "" && (r.Evidence == wire.Rigorous || samplingOf(r) != nil)
	case Survived:
		return r.Reason == "" && r.Evidence == "" && r.Certificate == nil
	}
	return r.Evidence == "" && (r.Certificate == nil || r.Reason == wire.Undefined)
}

func replayVerdict(ctx context.Context, claim *instance.Claim, r Result) (err error) {
	switch {
	case r.Verdict == Proved:
		if r.Certificate == nil {
			return errors.New("the proof is missing")
		}
		if err = cover.Check(ctx, claim, r.Certificate.Proofs, ruleOutEdgeCase); err == nil {
			err = replayAdmissible(ctx, claim, r)
		}
	case r.Verdict == Refuted:
		err = replayCounterexample(ctx, claim, r.Point, samplingOf(r), r.Link, r.LHS, r.RHS, conditionsOf(r)...)
	case r.Verdict == Inconclusive && r.Reason == wire.Undefined:
		err = replayUndefined(ctx, claim, r.Point, r.Link, conditionsOf(r))
	case r.Verdict == Survived, r.Verdict == Inconclusive:
		return nil
	default:
		return fmt.Errorf("%q is not a verdict", r.Verdict)
	}
	if err == nil && (r.Certificate == nil || r.Certificate.Digest != digest(r.Source)) {
		return errors.New("the certificate was made for another claim")
	}
	return err
}

// edgeCaseBudget is a tenth of what a claim in few variables gets: an edge case is a short side condition.
const edgeCaseBudget = 2_000_000

func ruleOutEdgeCase(ctx context.Context, p *problem.Problem) []kernel.Record {
	steps, _ := prove.Conclusion(ctx, p, edgeCaseBudget)
	return steps
}

func replayUndefined(ctx context.Context, claim *instance.Claim, point wire.Point, link string, conditions []wire.ConditionProof) error {
	p, j, err := judgeWritten(ctx, claim, point, conditions...)
	switch {
	case err != nil:
		return err
	case j.Status != certify.Undefined:
		return errors.New("the claim is not undefined at the point")
	case !resolve.SameText(p.Steps[j.Step].Text, link):
		return errors.New("the claim is undefined at the point, but not in the line that was saved")
	}
	return nil
}

// replayAdmissible checks that a proof is not of a vacuous claim.
func replayAdmissible(ctx context.Context, claim *instance.Claim, r Result) error {
	p, j, err := judgeWritten(ctx, claim, r.Point, conditionsOf(r)...)
	if err != nil {
		return err
	}
	if !j.Admissible {
		return errors.New("the point does not meet the hypotheses")
	}
	for i, step := range p.Steps {
		if resolve.SameText(step.Text, r.Link) && agrees(j.Sides(i), r.LHS, r.RHS) {
			return nil
		}
	}
	return errors.New("the sides at the point are not those saved")
}

func replayCounterexample(ctx context.Context, claim *instance.Claim, point wire.Point, plan *wire.Sampling, link string, lhs, rhs *wire.Enclosure, conditions ...wire.ConditionProof) error {
	p, j, err := judgeSaved(ctx, claim, point, plan, conditions)
	switch {
	case err != nil:
		return err
	case j.Status == certify.Inadmissible:
		return fmt.Errorf("the point does not meet %s", p.Steps[j.Step].Text)
	case j.Status != certify.Fails:
		return errors.New("the claim does not certainly fail at the point")
	case link != "" && !resolve.SameText(p.Steps[j.Step].Text, link), !agrees(j.Sides(j.Step), lhs, rhs):
		return errors.New("the claim fails at the point, but not with the link and sides that were saved")
	}
	return nil
}

// agrees reports whether saved sides can be the true ones.
func agrees(sides []bigival.Interval, saved ...*wire.Enclosure) bool {
	for i, e := range saved {
		if e == nil {
			continue
		}
		lo, loErr := valueOf(e.Lo)
		hi, hiErr := valueOf(e.Hi)
		if sides == nil || loErr != nil || hiErr != nil || bigival.Less(sides[i], lo).Holds() || bigival.Less(hi, sides[i]).Holds() {
			return false
		}
	}
	return true
}

// valueOf encloses a decimal of any size.
func valueOf(text string) (bigival.Interval, error) {
	prec := uint(64 + 4*len(text))
	lo, _, err := big.ParseFloat(text, 10, prec, big.ToNearestEven)
	switch {
	case err != nil:
		return bigival.Undefined(), err
	case lo.IsInf() && lo.Sign() > 0:
		return bigival.PosInf(), nil
	case lo.IsInf():
		return bigival.NegInf(), nil
	}
	// Parsing rounds a few times, which the last 32 bits cover.
	slack := new(big.Float).SetMantExp(new(big.Float).Abs(lo), 32-int(prec))
	return bigival.Add(bigival.Exact(lo), bigival.New(new(big.Float).Neg(slack), slack), prec), nil
}

func replayAblations(ctx context.Context, claim *instance.Claim, ablations []wire.Ablation) error {
	hypotheses := claim.Info().Hypotheses
	for i, a := range ablations {
		if i >= len(hypotheses) || !resolve.SameText(hypotheses[i], a.Hypothesis) {
			return fmt.Errorf("%s is not hypothesis %d of the claim", a.Hypothesis, i+1)
		}
		weaker, err := claim.Without(i)
		switch {
		case err != nil:
		case !slices.Contains([]wire.Verdict{Proved, Refuted, Survived, Inconclusive}, a.Verdict):
			err = fmt.Errorf("%q is not a verdict", a.Verdict)
		case a.Verdict == Proved:
			err = cover.Check(ctx, weaker, a.Proofs, ruleOutEdgeCase)
		case a.Verdict == Refuted:
			err = replayCounterexample(ctx, weaker, a.Point, a.Sampling, a.Link, a.LHS, a.RHS, a.Conditions...)
		case a.Reason == wire.Undefined && a.Point != nil: // there is no point if the weaker claim has an error
			err = replayUndefined(ctx, weaker, a.Point, a.Link, a.Conditions)
		}
		if err != nil {
			return fmt.Errorf("without %s: %w", a.Hypothesis, err)
		}
	}
	return nil
}
