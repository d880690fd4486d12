// Package training trains models with noisy gradient methods, many times over,
// and sets the measured generalization gap beside the bounds on it.
//
// [Load] reads a preset or an experiment file, and [Experiment.Run] runs it.
// docs/training.md describes the file and the run folder.
package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/lemmacheck/lemmacheck/fixtures"
	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training/internal/folder"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
	"github.com/lemmacheck/lemmacheck/training/internal/study"
	"github.com/lemmacheck/lemmacheck/training/trace"
)

// Result has an experiment for each setting of the sweeps. It marshals to the JSON that the train command prints.
type Result = wire.Train

// Experiment is an experiment file that has been read and checked.
type Experiment struct{ spec *spec.Experiment }

const (
	extension   = ".toml"
	maxFileSize = 1 << 20
)

// Presets lists the names that [Load] knows.
func Presets() []string {
	names, _ := fs.Glob(fixtures.Presets(), "*"+extension) // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, extension)
	}
	slices.Sort(names)
	return names
}

// Load reads the preset of that name, or else the TOML file at that path. Each
// override has the form table.key=value, and replaces what the file says.
func Load(source string, overrides ...string) (*Experiment, error) {
	text, err := read(source)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(source)
	e, err := spec.Parse(cmp.Or(strings.TrimSuffix(name, extension), name), source, text, overrides)
	if err != nil {
		return nil, err
	}
	if path := e.Data.Path; path != "" && !filepath.IsAbs(path) && !e.Overridden("data.path") {
		e.Data.Path = filepath.Join(filepath.Dir(source), path)
	}
	return &Experiment{e}, nil
}

func read(source string) ([]byte, error) {
	if slices.Contains(Presets(), source) {
		return fs.ReadFile(fixtures.Presets(), source+extension)
	}
	file, err := os.Open(source)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(source, `./\`) {
		return nil, fmt.Errorf("%s: no such preset or file; did you mean %s? The presets are %s",
			terminal.Inert(source), spec.Nearest(source, Presets()), strings.Join(Presets(), ", "))
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s: is too large for an experiment file; the limit is %d bytes", terminal.Inert(source), maxFileSize)
	}
	return text, err
}

// Name is that of the preset, or of the file without its extension.
func (e *Experiment) Name() string { return e.spec.Name }

// Runs counts the runs of all the settings.
func (e *Experiment) Runs() int { return len(e.spec.Settings()) * e.spec.Run.Runs }

// Options say how to run an experiment. The zero value runs all of it on every core, and saves nothing.
type Options struct {
	// Seed decides every random draw. No other option changes a number, apart from the timing.
	Seed uint64
	// Jobs is the number of runs that train at once.
	Jobs int
	// DataDir holds the files of MNIST, Fashion-MNIST or CIFAR. The default is the cache that data get fills.
	DataDir string
	// OutDir is the run folder. If it holds an interrupted run of the same experiment, that resumes.
	OutDir string
	// Shard, from 0, selects one of Shards disjoint shares of the runs.
	Shard, Shards int
	// CheckpointEvery is the time between a run's checkpoints in OutDir. The default is 30 seconds.
	CheckpointEvery time.Duration
	// Log gets what was read from a table, warnings, the estimated time of a long experiment and, if it is a terminal, a progress bar.
	Log io.Writer
	// Bounds are shown after the built-in ones. OutDir keeps them, in place of any that it had; if this is nil, those are shown.
	Bounds *trace.Bounds
}

// Run trains the experiment. If ctx ends, it saves checkpoints and returns the context's error.
func (e *Experiment) Run(ctx context.Context, options Options) (Result, error) {
	shard := folder.Shard{Index: options.Shard, Count: cmp.Or(options.Shards, 1)}
	switch {
	case !shard.Valid():
		return Result{}, fmt.Errorf("there is no shard %v: in I/N, I runs from 0 to N-1, and N from 1 to %d", shard, folder.MaxShards)
	case options.Jobs < 0:
		return Result{}, fmt.Errorf("the number of jobs is %d, but it cannot be negative", options.Jobs)
	case options.CheckpointEvery < 0:
		return Result{}, fmt.Errorf("the time between checkpoints is %v, but it cannot be negative", options.CheckpointEvery)
	}
	if options.Log == nil {
		options.Log = io.Discard
	}
	return study.Run(ctx, *e.spec, study.Options{
		Seed:            options.Seed,
		Jobs:            cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)),
		DataDir:         options.DataDir,
		OutDir:          options.OutDir,
		Shard:           shard,
		CheckpointEvery: cmp.Or(options.CheckpointEvery, 30*time.Second),
		Log:             options.Log,
		Bounds:          options.Bounds,
	})
}

// IsRunFolder reports whether [Experiment.Run] has written to the folder at path.
func IsRunFolder(path string) bool { return folder.Is(path) }

// IsRunFile reports whether a run folder needs the file at path, so that nothing else may be
// written there. Its train.json is not such a file, since [Merge] gives that result again.
func IsRunFile(path string) bool { return folder.Owns(path) }

// Merge reads run folders, and returns a result for each experiment in them. The shards of an
// experiment give exactly the result of running it whole, apart from the timing. The error
// names a shard that is missing, repeated or unfinished, or a record that is damaged.
// Merge needs no data and writes nothing.
func Merge(folders ...string) ([]Result, error) { return study.Merge(folders, nil) }

// MergeWith is Merge with further bounds, which it computes from the folders' traces.
func MergeWith(own *trace.Bounds, folders ...string) ([]Result, error) {
	return study.Merge(folders, own)
}
