package study

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/training/internal/folder"
	"github.com/lemmacheck/lemmacheck/training/internal/runner"
)

const (
	// longRun is the length from which an estimate is printed.
	longRun = 20 * time.Second
	// trialLength is how long steps are timed for the estimate.
	trialLength = 200 * time.Millisecond
)

// announce says how long the steps that are left will take, if that is long.
func (s *study) announce(ctx context.Context, r *runner.Runner, left int) error {
	// Timing a handful of steps would cost as much as taking them.
	if s.Log == io.Discard || left < 20 {
		return nil
	}
	seconds := s.secondsPerStep(ctx, r, left/10) * float64(left)
	// The runs go in rounds of one for each worker, and the last round may be part empty.
	rounds := (len(s.jobs) + s.Jobs - 1) / s.Jobs
	seconds *= float64(rounds) / float64(len(s.jobs)) * max(1, float64(s.Jobs)/float64(runtime.GOMAXPROCS(0)))
	if seconds >= longRun.Seconds() && ctx.Err() == nil {
		longest := slices.MaxFunc(s.jobs, func(a, b folder.Job) int { return s.tally.steps(a) - s.tally.steps(b) })
		length := fmt.Sprint(s.tally.steps(longest))
		if slices.ContainsFunc(s.jobs, func(job folder.Job) bool { return s.tally.steps(job) != s.tally.steps(longest) }) {
			length = "up to " + length
		}
		fmt.Fprintf(s.Log, "%s: %d runs of %s steps, %d at a time. Estimated time: %s.\n",
			terminal.Inert(s.experiment.Name), len(s.jobs), length, s.Jobs, roughly(seconds))
		if s.folder == nil {
			fmt.Fprintln(s.Log, "Nothing is being saved. With --out DIR, an interrupted experiment resumes.")
		}
	}
	return ctx.Err()
}

// secondsPerStep times a few steps of a throwaway run, and adds a step's share of the evaluations.
func (s *study) secondsPerStep(ctx context.Context, r *runner.Runner, maxSteps int) float64 {
	e := s.tally.experiments[s.jobs[0].Setting]
	r.Begin(s.tally.settings[s.jobs[0].Setting], 0)
	r.Step(1) // the first step also touches the model's memory
	step := timed(ctx, maxSteps, func() { r.Step(1) })

	evaluated := e.Data.N
	if s.set != nil {
		evaluated += s.set.TestSize(e.Data)
	}
	batches := float64(evaluated) / float64(e.Optimizer.Batch) * float64(e.Evaluations()) / float64(e.Steps())
	return step + batches*timed(ctx, maxSteps, r.PredictBatch)
}

// timed returns the seconds that a call of f takes. It is a median, which a moment's load on the machine does not move.
func timed(ctx context.Context, maxCalls int, f func()) float64 {
	var seconds []float64
	for start := time.Now(); ; {
		before := time.Now()
		f()
		seconds = append(seconds, time.Since(before).Seconds())
		enough := time.Since(start) > trialLength && len(seconds) >= 5 || time.Since(start) > 5*trialLength
		if enough || len(seconds) >= min(maxCalls, 1000) || ctx.Err() != nil {
			slices.Sort(seconds)
			return seconds[(len(seconds)-1)/2]
		}
	}
}

func roughly(seconds float64) string {
	const minute, hour, day = 60, 3600, 86400
	switch {
	case seconds < 2*minute:
		return fmt.Sprintf("%.0f seconds", seconds)
	case seconds < 2*hour:
		return fmt.Sprintf("%.0f minutes", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("%.1f hours", seconds/hour)
	}
	return fmt.Sprintf("%.1f days", seconds/day)
}
