package folder

// A record holds the sums of the built-in bounds alone. Those of a user's bounds come
// from the run's rows, so a bound can be added or changed at any time.

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/disk"
)

// boundsFile lists the texts of the bounds that train was last given.
const boundsFile = "bounds.json"

// Layout is that of the folder's traces.
func (m Manifest) Layout() bounds.Layout { return bounds.Layout(len(m.Columns)) }

// SaveBounds replaces the shard's saved bounds.
func (f *Folder) SaveBounds(own *bounds.Set) error {
	text, err := json.MarshalIndent(bounds.Texts(own), "", "  ")
	if err != nil {
		return err
	}
	return disk.WriteBytes(filepath.Join(f.folder(), boundsFile), append(text, '\n'))
}

// SavedBounds is nil if the shard has none.
func (r *Runs) SavedBounds() (own *bounds.Set, err error) {
	path := filepath.Join(r.folder(), boundsFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var texts []string
	if err = json.Unmarshal(text, &texts); err == nil {
		own, err = bounds.Parse(path, texts)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: is damaged; remove it, or give train --bounds again: %w", path, err)
	}
	return own, nil
}

// AddRows adds the rows of a run that has ended, and that has not lost them, to a new run. It leaves out the columns that kept lacks.
func (r *Runs) AddRows(ended Ended, kept bounds.Layout, run *bounds.Run) error {
	digest, err := ended.rows.eachLine(func(line []byte) error {
		row, ok := r.Manifest.Layout().ParseCSV(line)
		if !ok {
			return errOtherRows
		}
		return run.Add(kept.Keep(row))
	})
	if errors.Is(err, errOtherRows) || err == nil && digest != ended.rows.digest {
		return &Damage{ended.rows.path, "was changed while it was being read"}
	}
	return err
}

// AddRowsOf is AddRows for a run that this process has ended or adopted.
func (f *Folder) AddRowsOf(job Job, run *bounds.Run) error {
	f.mutex.Lock()
	ended := Ended{rows: f.ended[job]}
	f.mutex.Unlock()
	return f.AddRows(ended, f.Manifest.Layout(), run)
}
