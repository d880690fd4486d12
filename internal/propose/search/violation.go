package search

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// violation is what floats say of the worst point that seems to fail: a condition, and its negative gap.
type violation struct {
	condition int
	gap       float64
}

// cheapPrecision is the most at which an integral or a supremum is cheap to enclose.
const cheapPrecision = 64

// confirmFailure certifies a float violation. After each one that is not confirmed it looks at fewer of them.
func (sr *searcher) confirmFailure() {
	// After so many that were not confirmed, the chance of another look falls as their square.
	const patience = 4
	x, seen := sr.failures.entries[0].x, sr.failures.entries[0].score
	sr.failures.entries = sr.failures.entries[:0]
	if sr.unconfirmed > patience && sr.rng.IntN(sr.unconfirmed*sr.unconfirmed) > patience*patience {
		return
	}
	if !sr.isRuledOut(x) {
		coordinates := sr.coords.exact(x)
		j := sr.judge(coordinates, sr.violationEffort())
		if sr.keep(coordinates, j) == certify.Fails {
			return
		} else if j.Status == certify.Fails {
			sr.unconfirmed += patience * patience // numbers too long to write are dear too
		}
		// Samples, and the proofs of what a point owes, have their own say.
		if (j.Status == certify.Undecided || j.Status == certify.Fails) && j.Admissible && seen.beats(score{key: -clearViolation}) && len(sr.problem.Owed) == 0 && !certify.Samples(sr.problem) {
			sr.unsettled = Plainer(sr.unsettled, &Estimate{x: slices.Clone(x), coords: sr.coords})
		}
	}
	sr.unconfirmed += 1 + patience*btoi(sr.carefulWork > sr.budget.Careful)
}

// clearViolation is a relative gap far past the error of a quadrature in floats whose sides in fact tie.
const clearViolation = 1e-6

// dearViolationsDivisor says what part of one full judgement may be spent before the effort falls.
const dearViolationsDivisor = 8

// violationEffort falls once violations have cost dearly. A gap that floats can see seldom needs more bits
// than theirs, so a quick search spares an integral or a supremum the dear ones.
func (sr *searcher) violationEffort() certify.Effort {
	effort := certify.Full
	if sr.carefulWork > certify.Full.Work/dearViolationsDivisor {
		effort = certify.Brief
	}
	if sr.depth != Deep && sr.scorer.program.HasHeavyFold() {
		effort.Precision = cheapPrecision
	}
	return effort
}

// isRuledOut reports whether a cheap enclosure rules out the violation's gap. Floats can only estimate the
// error of an integral or a series, and to certify a point where the sides in fact tie takes seconds.
func (sr *searcher) isRuledOut(x []float64) bool {
	if !sr.scorer.program.HasHeavyFold() {
		return false
	}
	e, inputs := sr.scorer.program.Boxes(), make([]interval.Interval, len(x))
	for i := range x {
		inputs[i] = interval.Point(x[i])
	}
	e.Limit, e.Done = certify.Brief.Work, sr.ctx.Done()
	e.Run(inputs)
	sr.carefulWork += e.Work
	first := sr.violation.condition * outputsPerCondition
	return !e.Truth(first+outTruth).Fails() && interval.Less(interval.Point(sr.violation.gap/2), e.Value(first+outGap)).Holds()
}
