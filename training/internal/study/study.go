// Package study runs all the runs of an experiment, and sums them up.
package study

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/base/version"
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
}

// study is the state that the workers share.
type study struct {
	Options
	experiment *spec.Experiment
	set        *data.Set
	folder     *folder.Folder // nil if nothing is saved
	jobs       []folder.Job
	tally      *tally
	bar        *progressbar.ProgressBar

	// taken counts the jobs handed out, and working the workers that have not yet run out of them.
	taken, working atomic.Int64
}

// Run trains the runs of a shard. It changes only its own copy of the experiment.
func Run(ctx context.Context, experiment spec.Experiment, options Options) (wire.Train, error) {
	s := &study{Options: options, experiment: &experiment}
	first, manifest, err := s.prepare(ctx)
	if err != nil {
		return wire.Train{}, err
	}
	if s.OutDir != "" {
		if s.folder, err = folder.Open(ctx, s.OutDir, manifest, s.Shard); err != nil {
			return wire.Train{}, err
		}
		defer s.folder.Close()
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
		if s.set, err = data.Load(ctx, e, s.DataDir); err != nil {
			return nil, manifest, err
		}
		for _, warning := range s.set.Warnings {
			fmt.Fprintln(s.Log, warning)
		}
		if s.OutDir != "" {
			manifest.DataDigest = s.set.Digest()
		}
	}
	first, err := runner.New(e, s.set, s.Seed)
	if err != nil {
		return nil, manifest, err
	}
	manifest.Facts = first.Facts(s.set)
	s.jobs = s.Shard.Jobs(e)
	s.Jobs = min(s.Jobs, len(s.jobs))
	s.tally, err = newTally(manifest)
	return first, manifest, err
}

func (s *study) run(ctx context.Context, first *runner.Runner) (wire.Train, error) {
	total := len(s.jobs) * s.experiment.Steps()
	if err := s.announce(ctx, first, total); err != nil {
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
	err := group.Wait()
	_ = s.bar.Clear() // a terminal that has gone away is no reason to lose a result
	if err != nil {
		return wire.Train{}, err
	}

	result, err := s.tally.result(s.Shard)
	if err == nil && s.folder != nil {
		err = s.folder.Finish(result)
	}
	return result, err
}
