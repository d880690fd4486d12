package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/training/internal/folder"
	"github.com/lemmacheck/lemmacheck/training/internal/runner"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// redrawEvery spaces a worker's calls to the progress bar, which takes a lock.
const redrawEvery = 100 * time.Millisecond

// A worker takes runs until there are none left. It keeps one model for all of them.
type worker struct {
	*study
	runner *runner.Runner

	// The current run. The journal is nil if nothing is saved.
	record  *folder.Record
	journal *folder.Journal

	now, saved, redrawn time.Time
	undrawn             int
}

func (w *worker) work(ctx context.Context) (err error) {
	defer w.working.Add(-1)
	if w.runner == nil {
		if w.runner, err = runner.New(w.experiment, w.set, w.Seed); err != nil {
			return err
		}
	}
	for ctx.Err() == nil {
		next := int(w.taken.Add(1)) - 1
		if next >= len(w.jobs) {
			return nil
		}
		if err := w.obtain(ctx, w.jobs[next]); err != nil {
			return err
		}
		w.history.add(w.jobs[next], folder.Ended{Record: w.record})
		if job := w.jobs[next]; w.folder != nil {
			if w.record, err = w.tally.withOwnBounds(job, w.record, func(run *bounds.Run) error { return w.folder.AddRowsOf(job, run) }); err != nil {
				return err
			}
		}
		if err := w.tally.add(next, w.jobs[next], w.record); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// obtain sets the record to that of the whole run: read from the folder, resumed, or made anew.
func (w *worker) obtain(ctx context.Context, job folder.Job) (err error) {
	w.now, w.record = time.Now(), nil
	if w.folder != nil && w.folder.Resumed {
		w.record, err = w.folder.Adopt(job)
		// The survey has named the damage.
		if _, damaged := errors.AsType[*folder.Damage](err); !damaged && !errors.Is(err, fs.ErrNotExist) {
			w.advance(w.tally.steps(job))
			return err
		}
	}
	w.runner.Begin(w.tally.settings[job.Setting], job.Run)
	if w.folder != nil {
		if w.journal, err = w.folder.Begin(job, w.runner.State()); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, w.journal.Close()) }()
		if w.record = w.journal.Resumed; w.journal.Discarded != nil {
			w.sayRetrained(w.journal.Discarded)
		}
	}
	if w.record == nil {
		w.record = &folder.Record{}
		if w.folder == nil {
			w.record.Trace, err = w.tally.sums[job.Setting].summary.NewRun()
		} else {
			w.record.Trace, err = bounds.NewRun(w.tally.known[job.Setting])
		}
		if err != nil {
			return err
		}
	}
	w.advance(w.record.Steps)
	if err := w.train(ctx, w.tally.experiments[job.Setting]); err != nil {
		return err
	}
	w.advance(w.tally.steps(job) - w.record.Steps)
	if w.journal == nil {
		return nil
	}
	return w.journal.End(w.record)
}

// train takes the run's remaining steps, or stops where it diverges.
func (w *worker) train(ctx context.Context, e *spec.Experiment) error {
	w.lap()
	w.saved = w.now
	for step := w.record.Steps + 1; step <= e.Steps(); step++ {
		if w.journal != nil && step > 1 && (ctx.Err() != nil || w.now.Sub(w.saved) >= w.CheckpointEvery) {
			if err := w.journal.Checkpoint(w.record, w.runner.State()); err != nil {
				return err
			}
			w.lap()
			w.saved = w.now
		}
		if err := ctx.Err(); err != nil {
			return err
		}

		row := w.runner.Step(step)
		w.record.StepSeconds += w.lap()
		if !row.Diverged && e.Evaluates(step) {
			// An interruption here leaves a step half recorded, so the last checkpoint stands.
			if err := w.runner.Evaluate(ctx, &row); err != nil {
				return err
			}
			w.lap()
		}
		if err := w.log(row); err != nil || row.Diverged {
			return err
		}
	}
	return nil
}

func (w *worker) log(row bounds.Row) error {
	if w.folder != nil { // one that an earlier version began keeps its columns
		row = w.folder.Manifest.Layout().Keep(row)
	}
	if err := w.record.Trace.Add(row); err != nil {
		return &fault.Error{Cause: fmt.Sprintf("the trace refused step %d: %v", row.Step, err)}
	}
	w.record.Steps = row.Step
	w.advance(1)
	if w.journal == nil {
		return nil
	}
	return w.journal.Add(row)
}

// lap charges the run with the time since the last lap. That time is shared
// among the workers, so the runs' seconds add up to the time on the clock.
func (w *worker) lap() float64 {
	now := time.Now()
	seconds := now.Sub(w.now).Seconds() / float64(w.working.Load())
	w.now = now
	w.record.Seconds += seconds
	return seconds
}

func (w *worker) advance(steps int) {
	if w.undrawn += steps; w.now.Sub(w.redrawn) >= redrawEvery {
		_ = w.bar.Add(w.undrawn) // drawing must not stop a run
		w.undrawn, w.redrawn = 0, w.now
	}
}
