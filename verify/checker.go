package verify

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/far"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
	"github.com/lemmacheck/lemmacheck/montecarlo"
	"github.com/lemmacheck/lemmacheck/theory"
)

// checker works on one claim.
type checker struct {
	claim   *instance.Claim
	info    resolve.Info
	options Options
	cores   cores
	run     *run
	// done is closed when the time of the claim that was asked for is up.
	done <-chan struct{}

	shapes []*shape
	// covered says that the shapes are the whole claim.
	covered   bool
	tally     search.Tally
	suspects  []suspect
	unsettled unsettled
	steps     judgedSteps
	// few keeps the search to the simplest shapes.
	few bool
	// needsSteps says that the claim, with some value of its const, was proved by its steps. Other values are tried only so.
	needsSteps bool
	warnings   []string
	// doubt describes the first point of the search that did not stand, but might have.
	doubt string

	// witnessed are the witnesses, with functions or sets, that hold.
	witnessed []example
	// unshown counts the points of the search that did not stand.
	unshown int
	// beyondRules is the text of the first line that our rules did not settle at some point.
	beyondRules string
	// general is the one attempt at a proof for every dimension and function, once it has been made.
	general *proofAttempt
	// isProved says that a proof came before the long search, which then only looks for an instance of the hypotheses.
	isProved bool
	instance *example
	// table is the counterexample that the attempt gave, if it did.
	table *located
	// far is what the search of large sizes saw.
	far far.Report
	// trends are those of the variables that end sums.
	trends []search.Trend
}

func lowered(c *theory.Claim) *instance.Claim { return (*instance.Claim)(c) }

func newChecker(claim *instance.Claim, options Options, cores cores) *checker {
	return &checker{claim: claim, info: claim.Info(), options: options, cores: cores, run: &run{options: options}}
}

// stage names a use of random numbers, so that no two share a stream.
type stage uint64

const (
	stageShapes stage = iota
	stageWitness
	stageScout
	stageSurvey
	stageDeep
	stageSmaller
	stageLadder
	stageSharpen
	stageSample
	stageInOrder
	stageNearMiss
	stageSimpler
	stageGlance
	stageTight
	stageFar
)

func (c *checker) stream(s stage, index ...uint64) *rand.Rand {
	return montecarlo.Stream(c.options.Seed, c.info.ID, append([]uint64{uint64(s)}, index...)...)
}

// timed runs the work under the timeout, and fills in what every result has.
func (c *checker) timed(ctx context.Context, work func(*checker, context.Context) (Result, error)) (Result, error) {
	start, limited := time.Now(), ctx
	if c.options.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, c.options.Timeout-c.claim.Loading())
		defer cancel()
	}
	c.done, c.claim = limited.Done(), c.claim.Until(limited.Done())
	untouched := *c
	r, finished, err := fault.Await(limited, func() (Result, error) {
		if limited.Err() != nil { // loading took all the time
			return Result{}, limited.Err()
		}
		return work(c, limited)
	})
	if !finished {
		c = &untouched
	}
	if err != nil && limited.Err() != nil {
		err = limited.Err() // work that is stopped may fail in any way
	}
	switch {
	case ctx.Err() != nil:
		return r, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded) && r.Verdict == "":
		r = c.inconclusive(wire.OutOfTime, fmt.Sprintf("it took longer than the timeout of %v", c.options.Timeout))
	case errors.Is(err, context.DeadlineExceeded):
		r.Warnings = append(r.Warnings, fmt.Sprintf("the timeout of %v cut the rest of the work short", c.options.Timeout))
	case err != nil:
		return r, err
	}
	if err := reread(c.claim.Resolved(), r); err != nil {
		return Result{}, err
	}
	c.describeBound(&r)
	info := c.info
	r.ID, r.Title, r.Citation, r.Notes, r.Source = info.ID, info.Title, info.Source, info.Notes, info.Text
	r.Paper, r.Marks = (*wire.Paper)(info.Paper), wire.Marks(info.Marks)
	r.Position = fmt.Sprintf("%s:%d", info.File, info.Line)
	r.Expect, r.OK = wire.Expectation(info.Expect.String()), meets(r, info.Expect)
	r.Warnings = slices.Concat(info.Warnings, c.warnings, r.Warnings)
	if c.doubt != "" && r.Verdict != Refuted && r.Verdict != Proved {
		r.Warnings = append(r.Warnings, c.doubt)
	}
	r.Timing.Seconds = time.Since(start).Seconds()
	return r, nil
}

func meets(r Result, expect resolve.Expect) bool {
	switch expect {
	case resolve.ExpectProved:
		return r.Verdict == Proved
	case resolve.ExpectRefuted:
		return r.Verdict == Refuted
	case resolve.ExpectVacuous:
		return r.Reason == wire.Vacuous
	case resolve.ExpectUndefined:
		return r.Reason == wire.Undefined
	}
	return r.Verdict == Proved || r.Verdict == Survived
}

func digest(source string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(source))) }

// checkFully is check, and then the ablations if they were asked for.
func (c *checker) checkFully(ctx context.Context) (Result, error) {
	r, err := c.check(ctx)
	if err == nil {
		err = c.reportSteps(ctx, &r)
	}
	if err != nil || !c.options.Ablate || r.Verdict == Refuted || r.Reason == wire.Undefined {
		return r, err
	}
	for i, hypothesis := range c.info.Hypotheses {
		weaker, err := c.claim.Without(i)
		var without Result
		if err == nil {
			without, err = c.sibling(weaker, c.options).check(ctx)
		}
		if isOurs(ctx, err) {
			return r, err
		} else if err != nil {
			without = Result{Verdict: Inconclusive, Reason: wire.Undefined, Detail: err.Error()}
		}
		ablation := wire.Ablation{Hypothesis: hypothesis, Verdict: without.Verdict, Reason: without.Reason}
		if without.Verdict == Proved {
			ablation.Proofs = without.Certificate.Proofs
		} else if without.Verdict != Survived {
			ablation.Point, ablation.Link, ablation.LHS, ablation.RHS = without.Point, without.Link, without.LHS, without.RHS
			ablation.Detail, ablation.Sampling, ablation.Conditions = without.Detail, samplingOf(without), conditionsOf(without)
		}
		r.Ablations = append(r.Ablations, ablation)
	}
	return r, nil
}

// check searches before it proves, so that each proof has also withstood the search.
func (c *checker) check(ctx context.Context) (Result, error) {
	found, err := c.tryWitnesses(ctx)
	isWitnessed := found.counterexample != nil
	var early *proofAttempt
	if err == nil && found.counterexample == nil {
		early, err = c.hunt(ctx, &found)
	}
	if err == nil && found.counterexample == nil {
		if r, err := c.sampleSuspects(ctx); err != nil || r.Verdict == Refuted || r.Verdict != "" && found.undefined == nil {
			return r, err
		}
	}
	var attempt proofAttempt
	if early != nil && (early.proved || !c.covered) {
		attempt = *early
	} else if err == nil && found == (findings{}) {
		attempt, err = c.proveBySteps(ctx, &found)
	}
	if err == nil && !attempt.proved && found == (findings{}) {
		err = c.searchFar(ctx, &found)
	} else if err == nil && found.counterexample != nil && !isWitnessed {
		err = c.replaceLongPoint(ctx, &found)
	}
	if err == nil && !attempt.proved && found == (findings{}) {
		err = c.persist(ctx, &found)
	}
	if err == nil && found == (findings{}) {
		err = c.searchLastSection(ctx, &found)
	}
	switch {
	case err != nil:
		return Result{}, err
	case found.counterexample != nil:
		return c.refuted(ctx, *found.counterexample)
	case found.undefined != nil:
		return c.undefined(ctx, *found.undefined)
	}
	coverage := c.coverage()
	c.offerFarPoint()
	r, err := c.unrefuted(ctx, attempt)
	if r.Verdict == Survived {
		r.Coverage, r.Warnings = coverage, append(r.Warnings, c.farWarning()...)
	}
	return r, err
}
