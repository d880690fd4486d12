package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// suspect is a point where a claim with a sampled side may fail.
type suspect struct {
	located
	// excess is in estimated errors, from the search; progress is from fresh samples.
	excess, progress float64
}

func (c *checker) suspect(p *problem.Problem, suspects ...search.Suspect) {
	for _, s := range suspects {
		c.suspects = append(c.suspects, suspect{located: located{p, s.Point}, excess: s.Excess})
	}
}

// sampleRounds says how many suspects get how many samples, if the round before went
// so far toward failing. The suspects add up to less than certify.MostAttempts.
var sampleRounds = [...]struct {
	suspects, samples int
	progress          float64
}{{12, 1 << 11, 0}, {6, 1 << 15, 0}, {2, certify.MostSamples, 0.1}}

// sampleSuspects tries to refute a claim on samples that the search never saw. The
// result has no verdict unless it succeeds, or finds that sampling cannot tell.
func (c *checker) sampleSuspects(ctx context.Context) (Result, error) {
	left := slices.Clone(c.suspects)
	slices.SortStableFunc(left, func(a, b suspect) int { return cmp.Compare(b.excess, a.excess) })
	var unbounded Result
	seen := map[string]bool{}
	left = slices.DeleteFunc(left, func(s suspect) bool {
		text := fmt.Sprint(s.write())
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
	for i, round := range sampleRounds {
		var next []suspect
		for k, s := range left[:min(len(left), round.suspects)] {
			if s.progress < round.progress {
				break
			}
			plan := wire.Sampling{Seed: strconv.FormatUint(c.stream(stageSample, uint64(i), uint64(k)).Uint64(), 10), Samples: round.samples}
			p, j, err := judgeSampled(ctx, c.claim, s.write(), plan)
			switch {
			case err != nil:
				return Result{}, err
			case j.Status == certify.Fails:
				r := c.counted()
				r.Verdict, r.Evidence, r.Point = Refuted, wire.Statistical, s.write()
				r.Method = method(fmt.Sprintf("%d fresh samples, error probability at most %g", plan.Samples, certify.TotalRisk), p)
				r.Certificate = &wire.Certificate{Digest: digest(c.info.Text), Sampling: &plan}
				r.Link, r.LHS, r.RHS = link(p, j.Judgement, j.Step)
				return r, nil
			case j.Status == certify.Undecided && !j.Unbounded:
				s.progress = j.Progress
				next = append(next, s)
			case j.Status == certify.Undecided && s.excess > floateval.Doubt && unbounded.Verdict == "":
				unbounded = c.inconclusive(wire.OutOfPrecision,
					"samples suggest that the claim fails here, but they prove nothing without a bound on the range or the moments of what is sampled, and none was found")
				unbounded.Point, unbounded.Link = s.write(), p.Steps[j.Step].Text
			}
		}
		slices.SortStableFunc(next, func(a, b suspect) int { return cmp.Compare(b.progress, a.progress) })
		left = next
	}
	return unbounded, nil
}

// judgeSampled is judgeWritten on the samples of a plan.
func judgeSampled(ctx context.Context, claim *instance.Claim, written wire.Point, plan wire.Sampling) (*problem.Problem, certify.Sampled, error) {
	seed, err := strconv.ParseUint(plan.Seed, 10, 64)
	if err != nil || plan.Samples > certify.MostSamples {
		return nil, certify.Sampled{}, errors.New("the seed or the number of samples is out of range")
	}
	p, point, err := readWritten(claim, written)
	if err != nil {
		return nil, certify.Sampled{}, err
	}
	return p, certify.JudgeSampled(ctx, p, point, seed, plan.Samples), ctx.Err()
}

// judgeSaved decides a saved counterexample, on its samples if it has any.
func judgeSaved(ctx context.Context, claim *instance.Claim, written wire.Point, plan *wire.Sampling, conditions []wire.ConditionProof) (*problem.Problem, certify.Judgement, error) {
	if plan == nil {
		return judgeWritten(ctx, claim, written, conditions...)
	}
	p, j, err := judgeSampled(ctx, claim, written, *plan)
	return p, j.Judgement, err
}

// samplingOf is the plan of a result whose evidence is statistical, and otherwise nil.
func samplingOf(r Result) *wire.Sampling {
	if r.Evidence != wire.Statistical || r.Certificate == nil {
		return nil
	}
	return r.Certificate.Sampling
}

// isSampledThroughout reports whether every point of a finite domain passed on its samples,
// which stand in for the many points that survival takes elsewhere.
func (c *checker) isSampledThroughout() bool {
	return c.tally.Passed > 0 && c.tally.Unclear == 0 && len(unexhausted(c.shapes)) == 0 &&
		slices.ContainsFunc(c.shapes, func(s *shape) bool { return s.problem != nil && certify.Samples(s.problem) })
}
