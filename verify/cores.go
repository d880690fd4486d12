package verify

import (
	"context"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
)

// cores limits how many tasks run at once, over all the claims of a run.
type cores chan struct{}

// first runs tasks 0 to n-1 until one returns true or an error, and gives the number of
// the first that did, or n. Every task before that one ran whole, and those after it are
// to be ignored. So the outcome is the same for any number of cores.
func (c cores) first(ctx context.Context, n int, task func(ctx context.Context, i int) (stop bool, err error)) (int, error) {
	var (
		lock    sync.Mutex
		running sync.WaitGroup
		cancels []context.CancelFunc
		failure error
	)
	stoppedAt := n
	for i := 0; i < n && c.take(ctx); i++ {
		lock.Lock()
		own, cancel := context.WithCancel(ctx)
		cancels = append(cancels, cancel)
		needless := stoppedAt < i
		lock.Unlock()
		if needless {
			<-c
			break
		}
		running.Go(func() {
			defer func() { <-c }()
			stop := false
			err := fault.Catch(func() (err error) {
				stop, err = task(own, i)
				return err
			})
			lock.Lock()
			defer lock.Unlock()
			if (stop || err != nil) && i < stoppedAt {
				stoppedAt, failure = i, err
				for _, cancel := range cancels[i+1:] {
					cancel()
				}
			}
		})
	}
	running.Wait()
	for _, cancel := range cancels {
		cancel()
	}
	if ctx.Err() != nil {
		return n, ctx.Err()
	}
	return stoppedAt, failure
}

// take waits for a free core, unless ctx ends first.
func (c cores) take(ctx context.Context) bool {
	if ctx.Err() != nil {
		return false
	}
	select {
	case c <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

// each runs tasks 0 to n-1.
func (c cores) each(ctx context.Context, n int, task func(ctx context.Context, i int) error) error {
	_, err := c.first(ctx, n, func(ctx context.Context, i int) (bool, error) { return false, task(ctx, i) })
	return err
}
