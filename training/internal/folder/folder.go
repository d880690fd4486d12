package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/lemmacheck/lemmacheck/internal/output/disk"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Folder is one shard's part of a run folder, which this process alone may write.
// Its Manifest is the one that the folder was begun with.
type Folder struct {
	*Runs
	// Resumed says that the shard had been started before.
	Resumed bool

	lock  *flock.Flock
	mutex sync.Mutex
	// ended has the checked rows of each run that is known to have ended.
	ended map[Job]rows
}

// Open makes or resumes a run folder, and locks the shard until Close. A folder of another experiment is left as it is.
func Open(ctx context.Context, path string, m Manifest, shard Shard) (*Folder, error) {
	if err := os.MkdirAll(path, disk.FolderMode); err != nil {
		return nil, err
	}
	f, err := claim(ctx, path, m, shard)
	if err != nil {
		return nil, err
	}

	f.lock = disk.NewLock(f.folder())
	switch locked, err := f.lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("%s: cannot be locked: %w", path, err)
	case !locked:
		return nil, fmt.Errorf("%s: is in use: another process is writing these runs; wait for it, or choose another folder", path)
	}
	if err := disk.RemoveDrafts(f.folder(), ""); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Close releases the lock.
func (f *Folder) Close() error { return f.lock.Close() }

// claim writes the manifest and makes the shard's folder. Shards that start together take turns at it.
func claim(ctx context.Context, path string, m Manifest, shard Shard) (*Folder, error) {
	turn := disk.NewLock(path)
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("%s: cannot be locked: %w", path, err)
	}
	defer turn.Close()

	saved, err := ReadManifest(path)
	if errors.Is(err, fs.ErrNotExist) {
		saved, err = create(path, m, shard)
	}
	if err != nil {
		return nil, err
	}
	if difference := saved.Difference(m); difference != "" {
		return nil, fmt.Errorf("%s: holds a different experiment: %s; choose another folder", path, difference)
	}
	started, err := Shards(path)
	if err != nil {
		return nil, err
	}
	f := &Folder{Runs: NewRuns(path, saved, shard), ended: map[Job]rows{}}
	for _, s := range started {
		if s.Count != shard.Count {
			return nil, fmt.Errorf("%s: holds this experiment in %d shard(s), not %d; keep that number, or choose another folder", path, s.Count, shard.Count)
		}
		f.Resumed = f.Resumed || s == shard
	}
	return f, os.MkdirAll(f.folder(), disk.FolderMode)
}

// create writes the manifest, unless the folder has files that the runs would overwrite.
func create(path string, m Manifest, shard Shard) (Manifest, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return m, err
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if isTrace(name) || name == resultFile || name == Whole.runsFolder() || name == shard.runsFolder() {
			return m, fmt.Errorf("%s: is no run folder, and its %q could be overwritten; choose another folder", path, entry.Name())
		}
	}
	if err := disk.RemoveDrafts(path, manifestFile); err != nil {
		return m, err
	}
	return m.write(filepath.Join(path, manifestFile))
}

// Adopt keeps a run that ended earlier, if its record and its rows are sound. The error is
// fs.ErrNotExist if the run has not ended, and a *Damage if it has to be trained again.
func (f *Folder) Adopt(job Job) (*Record, error) {
	run, err := f.Read(job)
	switch {
	case err != nil:
		return nil, err
	case run.LostRows != nil:
		return nil, run.LostRows
	}
	return run.Record, f.noteEnded(job, run.rows)
}

func (f *Folder) noteEnded(job Job, checked rows) error {
	f.mutex.Lock()
	f.ended[job] = checked
	f.mutex.Unlock()
	return removeIfThere(f.file(job, checkpointExtension))
}

// Finish joins the rows of each setting into its trace, and saves the result if it is the whole
// experiment's. A run's own file of rows is removed only once the trace holds them.
func (f *Folder) Finish(result wire.Train) error {
	jobs, blocks := make([][]Job, len(f.traces)), make([][]rows, len(f.traces))
	for _, job := range f.shard.Jobs(f.Manifest.Experiment) {
		jobs[job.Setting], blocks[job.Setting] = append(jobs[job.Setting], job), append(blocks[job.Setting], f.ended[job])
	}
	for i, trace := range f.traces {
		if err := trace.join(f.Manifest.header(), blocks[i]); err != nil {
			return err
		}
		for _, job := range jobs[i] {
			if err := removeIfThere(f.file(job, rowsExtension)); err != nil {
				return err
			}
		}
	}
	if f.shard != Whole {
		return nil
	}
	if err := disk.RemoveDrafts(f.Path, resultFile); err != nil {
		return err
	}
	return disk.Write(filepath.Join(f.Path, resultFile), func(w io.Writer) error { return wire.Write(w, result) })
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
