package verify

import (
	"context"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// run is what the claims of one call share, so that a claim which several cite is checked once.
type run struct {
	options   Options
	steps     memo[judgedSteps]
	citations memo[citation]
}

// sibling is a checker of another claim in the same run.
func (c *checker) sibling(claim *instance.Claim, options Options) *checker {
	other := newChecker(claim.Until(c.done), options, c.cores)
	other.run, other.done = c.run, c.done
	return other
}

// memo keeps a value for each text of a claim and budget.
type memo[T any] struct{ entries sync.Map }

type memoKey struct {
	text   string
	trials int
}

// memoEntry may be read, or worked out, by whoever holds its turn.
type memoEntry[T any] struct {
	turn  chan struct{}
	value *T
}

// of keeps no failure, since a timeout belongs to the claim that asked. A claim waits only for those that it cites, so never for itself.
func (m *memo[T]) of(ctx context.Context, c *checker, work func() (T, error)) (value T, err error) {
	stored, _ := m.entries.LoadOrStore(memoKey{c.info.Text, c.options.Trials}, &memoEntry[T]{turn: make(chan struct{}, 1)})
	entry := stored.(*memoEntry[T])
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if entry.value != nil {
		return *entry.value, nil
	}
	if value, err = work(); err == nil && ctx.Err() == nil {
		entry.value = &value
	}
	return value, err
}
