// Package study runs all the runs of an experiment, and sums them up.
package study

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/base/version"
	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/progress"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training/internal/data"
	"github.com/lemmacheck/lemmacheck/training/internal/folder"
	"github.com/lemmacheck/lemmacheck/training/internal/runner"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// Options are those of package training, with their defaults filled in.
type Options struct {
	Seed            uint64
	Jobs            int
	DataDir, OutDir string
	Shard           folder.Shard
	CheckpointEvery time.Duration
	Log             io.Writer
	Bounds          *bounds.Set
}

// study is the state that the workers share.
type study struct {
	Options
	experiment *spec.Experiment
	set        *data.Set
	folder     *folder.Folder // nil if nothing is saved
	jobs       []folder.Job
	tally      *tally
	history    *history
	bar        *progressbar.ProgressBar
	logging    sync.Mutex // for the workers, since Log need not be safe for them

	// taken counts the jobs handed out, and working the workers that have not yet run out of them.
	taken, working atomic.Int64
}

// Run trains the runs of a shard. It changes only its own copy of the experiment.
func Run(ctx context.Context, experiment spec.Experiment, options Options) (wire.Train, error) {
	s := &study{Options: options, experiment: &experiment, history: newHistory()}
	first, manifest, err := s.prepare(ctx)
	if err != nil {
		return wire.Train{}, err
	}
	if s.OutDir != "" {
		if s.folder, err = folder.Open(ctx, s.OutDir, manifest, s.Shard); err != nil {
			return wire.Train{}, err
		}
		defer s.folder.Close()
		// Another machine may have rounded them otherwise, and the runs must all have the same.
		manifest.Facts = s.folder.Manifest.Facts
		if err := s.keepBounds(); err != nil {
			return wire.Train{}, err
		}
		if s.tally, err = newTally(manifest, s.Bounds); err != nil {
			return wire.Train{}, err
		}
	}
	result, err := s.run(ctx, first)
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		err = fmt.Errorf("%w\nWhat was saved is sound: mend the cause, and the same command will resume", err)
	}
	if ctx.Err() != nil && err != nil && s.folder != nil {
		fmt.Fprintf(s.Log, "The runs so far are in %s, and the same command resumes them.\n", terminal.Inert(s.OutDir))
	}
	return result, err
}

// prepare loads the data and builds a model, so that all bad input is found before anything is written.
func (s *study) prepare(ctx context.Context) (*runner.Runner, folder.Manifest, error) {
	e := s.experiment
	manifest := folder.Manifest{Version: version.Number, Seed: s.Seed, Experiment: e}
	var err error
	if e.Data.Name != spec.Coin {
		if s.set, err = s.load(ctx); err != nil {
			return nil, manifest, err
		}
		if s.set.Description != "" {
			fmt.Fprintln(s.Log, s.set.Description)
		}
		for _, warning := range s.set.Warnings {
			fmt.Fprintln(s.Log, "Warning:", warning)
		}
		if s.OutDir != "" {
			manifest.DataDigest = s.set.Digest()
		}
	}
	s.jobs = s.Shard.Jobs(e)
	s.Jobs = min(s.Jobs, len(s.jobs))
	if err := s.fitMemory(); err != nil {
		return nil, manifest, err
	}
	first, err := runner.New(e, s.set, s.Seed)
	if err != nil {
		return nil, manifest, err
	}
	manifest.Facts = first.Facts(s.set)
	s.warnOfColumns()
	s.tally, err = newTally(manifest, s.Bounds)
	return first, manifest, err
}

// load reads the data as the run folder first read them, if there is one.
func (s *study) load(ctx context.Context) (*data.Set, error) {
	if s.OutDir != "" {
		// Opening the folder reports any error.
		if saved, err := folder.ReadManifest(s.OutDir); err == nil && saved.Format == 1 {
			return data.LoadForFormat1(ctx, s.experiment, s.DataDir)
		}
	}
	return data.Load(ctx, s.experiment, s.DataDir)
}

func (s *study) run(ctx context.Context, first *runner.Runner) (wire.Train, error) {
	total := 0
	for _, job := range s.jobs {
		total += s.tally.steps(job)
	}
	done, err := s.survey(ctx, first, total)
	if err != nil {
		return wire.Train{}, err
	}
	if err := s.announce(ctx, first, total-done); err != nil {
		return wire.Train{}, err
	}
	s.bar = progress.New(s.Log, int64(max(total, 1)), s.experiment.Name)
	s.working.Store(int64(s.Jobs))
	group, groupCtx := errgroup.WithContext(ctx)
	for i := range s.Jobs {
		w := &worker{study: s}
		if i == 0 {
			w.runner = first
		}
		group.Go(func() error { return fault.Catch(func() error { return w.work(groupCtx) }) })
	}
	err = group.Wait()
	_ = s.bar.Clear() // a terminal that has gone away is no reason to lose a result
	if err != nil {
		return wire.Train{}, err
	}

	result, err := s.tally.result(s.Shard)
	if err == nil && s.folder != nil {
		s.history.annotate(&result)
		err = s.folder.Finish(result)
	}
	return result, err
}
