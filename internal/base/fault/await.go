package fault

import (
	"context"
	"time"
)

// grace is how long work may take to notice that its context has ended. A user waits less than a second in all.
const grace = 600 * time.Millisecond

// Await is Catch for work that may be slow to notice the end of ctx. Soon after that end it returns ctx's error with
// finished false, and leaves the work to stop by itself. The caller must then not touch what the work uses.
func Await[T any](ctx context.Context, work func() (T, error)) (value T, finished bool, err error) {
	var (
		result  T
		failure error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		failure = Catch(func() (err error) {
			result, err = work()
			return err
		})
	}()
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
			return value, false, ctx.Err()
		}
	}
	return result, true, failure
}
