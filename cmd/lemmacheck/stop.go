package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
)

var errTimedOut = errors.New("timed out")

// stoppable gives a command the flag --timeout, and ends it soon after that or Ctrl-C, whatever stage it is in.
func stoppable[T any](cmd *cobra.Command, run func(*cobra.Command, T) error) func(*cobra.Command, T) error {
	timeout := cmd.Flags().Duration("timeout", 0, "give up after this long (default: never)")
	return func(cmd *cobra.Command, arguments T) error {
		if *timeout < 0 {
			return fmt.Errorf("--timeout %v: it must not be negative", *timeout)
		}
		ctx := cmd.Context()
		if *timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, *timeout, fmt.Errorf("%w: it took longer than the timeout of %v", errTimedOut, *timeout))
			defer cancel()
			cmd.SetContext(ctx)
		}
		_, _, err := fault.Await(ctx, func() (struct{}, error) { return struct{}{}, run(cmd, arguments) })
		switch {
		case err == nil || ctx.Err() == nil:
			return err
		case errors.Is(ctx.Err(), context.Canceled):
			return ctx.Err()
		}
		return context.Cause(ctx)
	}
}
