package verify

import (
	"context"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// run is what the claims of one call share.
type run struct {
	options Options
	// checked has a *checked for the text of each claim, so that one which others cite is checked once.
	checked sync.Map
}

// checked is the verdict of one claim. Whoever holds its turn may read it, or work it out.
type checked struct {
	turn     chan struct{}
	result   Result
	by       remarks
	finished bool
}

// sibling is a checker of another claim in the same run.
func (c *checker) sibling(claim *instance.Claim, options Options) *checker {
	other := newChecker(claim, options, c.cores)
	other.run = c.run
	return other
}

// checkOnce is check with the report on the steps, for a claim as it was written and the options of the run.
// A claim waits only for those that it cites, and so never for itself.
func (c *checker) checkOnce(ctx context.Context) (Result, error) {
	entry, _ := c.run.checked.LoadOrStore(c.info.Text, &checked{turn: make(chan struct{}, 1)})
	known := entry.(*checked)
	select {
	case known.turn <- struct{}{}:
		defer func() { <-known.turn }()
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	if !known.finished {
		r, err := c.check(ctx)
		if r.ID = c.info.ID; err == nil {
			err = c.reportSteps(ctx, &r)
		}
		if err != nil {
			return r, err
		}
		known.result, known.by, known.finished = r, c.remarks, true
	}
	r := known.result
	r.Steps, c.remarks = append(r.Steps[:0:0], r.Steps...), known.by
	for i, step := range c.claim.Resolved().Steps { // the same text may stand in two places
		r.Steps[i].Line = step.Pos().Line()
	}
	return r, nil
}
