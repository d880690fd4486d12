// Package verify gives each claim a verdict: proved, refuted, survived or inconclusive.
//
// Floats only propose points. A proof or a rigorous refutation rests on exact
// arithmetic and outward-rounded enclosures, and can be checked again with Replay.
package verify

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
)

// Result is what was found out about one claim. It marshals to an entry of
// "results" in the JSON that the check command prints; docs/formats.md lists its fields.
type Result = wire.Result

// Verdict is the answer to a claim.
type Verdict = wire.Verdict

const (
	// Proved means that no point of the domains fails the claim or leaves it undefined.
	Proved = wire.Proved
	// Refuted means that the result's Point meets every hypothesis and fails a conclusion.
	Refuted = wire.Refuted
	// Survived means that the search found no counterexample. It is not a proof.
	Survived = wire.Survived
	// Inconclusive means that we could not tell; the result's Reason says why.
	Inconclusive = wire.Inconclusive
)

// Options adjusts a run. The zero value is ready to use.
type Options struct {
	// Seed fixes every result but its timing, whatever Jobs is.
	Seed uint64
	// Trials is the most points to try for a claim; a costly formula gets fewer. 0 is the default.
	Trials int
	// Jobs is how many cores to use. 0 is all of them.
	Jobs int
	// Timeout, unless 0, makes a claim that takes longer inconclusive. The time that it took to load counts.
	Timeout time.Duration
	// Ablate also checks each claim that holds without each of its hypotheses in turn.
	Ablate bool
	// Progress, if set, is called with each result as it is ready, one call at a time.
	Progress func(Result)
	// TightenTrials, if positive, makes Check go on to bracket each claim's const as Tighten does,
	// with this in place of Trials. That saves checking those claims twice.
	TightenTrials int
}

const defaultTrials = 250_000

// Check returns a result for each claim, in order. If ctx ends first, it returns the
// results that are ready, with ctx's error.
func Check(ctx context.Context, claims []*theory.Claim, options Options) ([]Result, error) {
	return runAll(ctx, claims, options, func(c *checker, ctx context.Context) (Result, error) {
		r, err := c.checkFully(ctx)
		if err != nil || options.TightenTrials <= 0 || c.info.Const == nil {
			return r, err
		}
		c.options.Trials = options.TightenTrials
		return c.withConstant(ctx, r)
	})
}

// Tighten is Check for the claims that mark a const. Each result's Constant
// brackets the sharpest value that the const can have.
func Tighten(ctx context.Context, claims []*theory.Claim, options Options) ([]Result, error) {
	claims = slices.DeleteFunc(slices.Clone(claims), func(c *theory.Claim) bool { return lowered(c).Info().Const == nil })
	return runAll(ctx, claims, options, (*checker).tighten)
}

func runAll(ctx context.Context, claims []*theory.Claim, options Options, work func(*checker, context.Context) (Result, error)) ([]Result, error) {
	if options.Trials < 0 || options.Jobs < 0 || options.Timeout < 0 {
		return nil, errors.New("the trials, jobs and timeout must not be negative")
	}
	options.Trials = cmp.Or(options.Trials, defaultTrials)
	cores := make(cores, cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)))
	shared := &checker{cores: cores, run: &run{options: options}}
	results := make([]Result, len(claims))
	var reporting sync.Mutex
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cap(cores))
	for i, claim := range claims {
		group.Go(func() error {
			return fault.Catch(func() error {
				if running.Err() != nil {
					return running.Err()
				}
				result, err := shared.sibling(lowered(claim), options).timed(running, work)
				if err != nil {
					return err
				}
				results[i] = result
				if options.Progress != nil {
					reporting.Lock()
					defer reporting.Unlock()
					options.Progress(result)
				}
				return nil
			})
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(results, func(r Result) bool { return r.ID == "" }), err
}
