package folder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func newLock(folder string) *flock.Flock {
	return flock.New(filepath.Join(folder, ".lock"), flock.SetPermissions(filePermissions))
}

// Folder is one shard's part of a run folder, which this process alone may write.
type Folder struct {
	Path string
	// Resumed says that the shard had been started before.
	Resumed bool

	manifest Manifest
	shard    Shard
	lock     *flock.Flock
}

// Open makes or resumes a run folder, and locks the shard until Close. The system
// drops the lock when a process dies. A folder of another experiment is left as it is.
func Open(ctx context.Context, path string, m Manifest, shard Shard) (*Folder, error) {
	if err := os.MkdirAll(path, folderPermissions); err != nil {
		return nil, err
	}
	m.Format, m.Kind = Format, manifestKind
	f := &Folder{Path: path, manifest: m, shard: shard}
	if err := f.claim(ctx); err != nil {
		return nil, err
	}

	f.lock = newLock(f.runs())
	switch locked, err := f.lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("%s: cannot be locked: %w", path, err)
	case !locked:
		return nil, fmt.Errorf("%s: is in use: another process is writing these runs; wait for it, or choose another folder", path)
	}
	if err := removeHalfWritten(f.runs(), ""); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Close releases the lock.
func (f *Folder) Close() error { return f.lock.Close() }

func (f *Folder) runs() string { return filepath.Join(f.Path, f.shard.runsFolder()) }

// claim writes the manifest and makes the shard's folder. Shards that start together take turns at it.
func (f *Folder) claim(ctx context.Context) error {
	turn := newLock(f.Path)
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("%s: cannot be locked: %w", f.Path, err)
	}
	defer turn.Close()

	saved, err := ReadManifest(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		saved, err = f.manifest, f.create()
	}
	if err != nil {
		return err
	}
	if difference := saved.Difference(f.manifest); difference != "" {
		return fmt.Errorf("%s: holds a different experiment: %s; choose another folder", f.Path, difference)
	}
	started, err := Shards(f.Path)
	if err != nil {
		return err
	}
	for _, s := range started {
		if s.Count != f.shard.Count {
			return fmt.Errorf("%s: holds this experiment in %d shard(s), not %d; keep that number, or choose another folder", f.Path, s.Count, f.shard.Count)
		}
		f.Resumed = f.Resumed || s == f.shard
	}
	return os.MkdirAll(f.runs(), folderPermissions)
}

// create writes the manifest, unless the folder has files that the runs would overwrite.
func (f *Folder) create() error {
	entries, err := os.ReadDir(f.Path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		isTrace := strings.HasPrefix(name, "trace") && strings.HasSuffix(name, ".csv")
		if isTrace || name == resultFile || name == Whole.runsFolder() || name == f.shard.runsFolder() {
			return fmt.Errorf("%s: is no run folder, and its %q could be overwritten; choose another folder", f.Path, entry.Name())
		}
	}
	if err := removeHalfWritten(f.Path, manifestFile); err != nil {
		return err
	}
	return f.manifest.write(filepath.Join(f.Path, manifestFile))
}

// removeHalfWritten clears away what a killed process left of its atomic writes to names that start so.
func removeHalfWritten(path, prefix string) error {
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".tmp-"+prefix) {
			err = errors.Join(err, os.Remove(filepath.Join(path, entry.Name())))
		}
	}
	return err
}

// Finish joins the rows of each setting into its trace, and saves the result if it is the whole experiment's.
func (f *Folder) Finish(result wire.Train) error {
	e := f.manifest.Experiment
	settings := e.Settings()
	pieces := make([][]string, len(settings))
	for _, job := range f.shard.Jobs(e) {
		pieces[job.Setting] = append(pieces[job.Setting], job.file(f.runs(), rowsExtension))
	}
	for i, s := range settings {
		name := "trace" + plainName.Replace(strings.TrimPrefix(s.Name, e.Name)) + f.shard.suffix() + ".csv"
		if err := f.join(filepath.Join(f.Path, name), pieces[i]); err != nil {
			return err
		}
	}
	if f.shard != Whole {
		return nil
	}
	if err := removeHalfWritten(f.Path, resultFile); err != nil {
		return err
	}
	var text bytes.Buffer
	if err := wire.Write(&text, result); err != nil {
		return err
	}
	return atomicwriter.WriteFile(filepath.Join(f.Path, resultFile), text.Bytes(), filePermissions)
}

// plainName turns the words that tell settings apart into a part of a file name that no shell minds.
var plainName = strings.NewReplacer(" ", "-", "=", "-", "(", "-", ")", "", "+", "")

// join moves the pieces into one file. They are removed only once it is whole,
// so a piece that is missing shows that this was done before.
func (f *Folder) join(path string, pieces []string) error {
	whole := len(pieces) > 0
	for _, piece := range pieces {
		if _, err := os.Stat(piece); errors.Is(err, fs.ErrNotExist) {
			whole = false
		}
	}
	if whole {
		draft := filepath.Join(f.runs(), ".tmp-trace")
		if err := concatenate(draft, pieces); err != nil {
			_ = os.Remove(draft) // to give a full disk its space back; Open removes it otherwise
			return err
		}
		if err := os.Rename(draft, path); err != nil {
			return err
		}
	}
	for _, piece := range pieces {
		if err := removeIfThere(piece); err != nil {
			return err
		}
	}
	return nil
}

func concatenate(path string, pieces []string) (err error) {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	if _, err := out.WriteString(bounds.Header); err != nil {
		return err
	}
	for _, piece := range pieces {
		in, err := os.Open(piece)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, in)
		if err := errors.Join(err, in.Close()); err != nil {
			return err
		}
	}
	return out.Sync()
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
