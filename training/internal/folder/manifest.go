// Package folder keeps an experiment's runs on disk, so that they survive any
// interruption and can be shared among machines.
//
//	experiment.json     what is being run
//	train.json          the result, once every run has ended
//	trace*.csv          a trace for each setting, once its runs have ended
//	runs/               a record for each run that has ended, and checkpoints
//	runs-I-of-N/        the same, for a shard
package folder

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/disk"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training/internal/runner"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// Format numbers the layout of a run folder and of the files in it.
// Format 1 has no checksums. Such a folder keeps its format when it is resumed.
const Format = 2

const (
	manifestFile = "experiment.json"
	manifestKind = "run folder"
	resultFile   = "train.json"
)

// Manifest holds all that decides an experiment's numbers.
type Manifest struct {
	Format int    `json:"format"`
	Kind   string `json:"kind"`
	// ID is the checksum of all else but names, and every record and checkpoint repeats it.
	ID string `json:"id"`
	// Version is that of the lemmacheck that began the folder.
	Version    string           `json:"version"`
	Seed       uint64           `json:"seed"`
	Experiment *spec.Experiment `json:"experiment"`
	DataDigest string           `json:"data_digest,omitempty"`
	Facts      runner.Facts     `json:"facts"`
	// Columns are those of the traces, which a later version may have more of.
	Columns []string `json:"columns"`
}

func idOf(manifest []byte) (string, error) {
	return wire.Checksum(manifest, "id", "version", "experiment.name", "experiment.data.path")
}

// header is the first line of a trace.
func (m Manifest) header() string { return strings.Join(m.Columns, ",") + "\n" }

func columnsOf(header string) []string { return strings.Split(strings.TrimSpace(header), ",") }

// Is reports whether path is a run folder.
func Is(path string) bool {
	_, err := os.Stat(filepath.Join(path, manifestFile))
	return err == nil
}

// ReadManifest reads what the run folder at path holds.
func ReadManifest(path string) (Manifest, error) {
	file := filepath.Join(path, manifestFile)
	text, err := os.ReadFile(file)
	if err != nil {
		return Manifest{}, err
	}
	// The header is read alone first, since a later format may spell the rest differently.
	var header struct {
		Format int
		Kind   string
	}
	switch err := json.Unmarshal(text, &header); {
	case err != nil || header.Kind != manifestKind:
		return Manifest{}, fmt.Errorf("%s: is damaged, or was not written by lemmacheck train", file)
	case header.Format < 1 || header.Format > Format:
		return Manifest{}, fmt.Errorf("%s: has format %d, and this lemmacheck reads formats 1 to %d", file, header.Format, Format)
	}
	var m Manifest
	if err := json.Unmarshal(text, &m); err != nil {
		return Manifest{}, fmt.Errorf("%s: is damaged: %w", file, err)
	}
	if m.Experiment == nil {
		return Manifest{}, fmt.Errorf("%s: is damaged: it has no experiment", file)
	}
	id, err := idOf(text)
	if m.Format == 1 && m.ID == "" {
		m.ID, m.Columns = id, columnsOf(format1Header)
	}
	if err != nil || id != m.ID {
		return Manifest{}, fmt.Errorf("%s: is damaged or was edited: it does not match its id; restore it, or train in another folder", file)
	}
	return m, nil
}

// Difference names a thing that makes other's numbers differ from m's, or returns "" if nothing does.
// The names of the files are not among them, so an experiment and its data can be moved.
// Nor is data.keep, whose effect shows in the data's digest.
func (m Manifest) Difference(other Manifest) string {
	if m.Seed != other.Seed {
		return fmt.Sprintf("the seed is %d there and %d here", m.Seed, other.Seed)
	}
	there, here := keysOf(m.Experiment), keysOf(other.Experiment)
	for _, key := range slices.Sorted(maps.Keys(keysOf(m.Experiment, other.Experiment))) {
		if key != "data.path" && key != "data.keep" && there[key] != here[key] {
			return fmt.Sprintf("%s is %s there and %s here", key, orUnset(there[key]), orUnset(here[key]))
		}
	}
	switch {
	case m.DataDigest != other.DataDigest:
		return "the data has changed"
	case !sameNumbers(m.Facts, other.Facts):
		return fmt.Sprintf("the facts about the model are %+v there and %+v here", m.Facts, other.Facts)
	}
	return ""
}

func orUnset(value string) string {
	if value == "" {
		return "not set"
	}
	return value
}

// keysOf maps each table.key of some experiments to its value in JSON.
func keysOf(experiments ...*spec.Experiment) map[string]string {
	keys := map[string]string{}
	for _, e := range experiments {
		for name, table := range map[string]any{"data": e.Data, "model": e.Model, "optimizer": e.Optimizer, "run": e.Run} {
			// A checked table holds only finite numbers and strings, so neither call can fail.
			var values map[string]json.RawMessage
			text, _ := json.Marshal(table)
			_ = json.Unmarshal(text, &values)
			for key, value := range values {
				keys[name+"."+key] = string(value)
			}
		}
	}
	return keys
}

// write saves a new manifest, and returns it with its format, columns and ID.
func (m Manifest) write(path string) (Manifest, error) {
	m.Format, m.Kind, m.Columns = Format, manifestKind, columnsOf(bounds.Header)
	text, err := json.Marshal(m)
	if err != nil {
		return m, err
	}
	if m.ID, err = idOf(text); err != nil {
		return m, err
	}
	if text, err = json.MarshalIndent(m, "", "  "); err != nil {
		return m, err
	}
	return m, disk.WriteBytes(path, append(text, '\n'))
}
