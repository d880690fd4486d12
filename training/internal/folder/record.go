package folder

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

const (
	recordExtension     = ".json"
	rowsExtension       = ".rows"
	checkpointExtension = ".checkpoint"
)

// Record is what a run has come to.
type Record struct {
	// Steps counts the steps taken.
	Steps int         `json:"steps"`
	Trace *bounds.Run `json:"trace"`
	// Seconds is the run's share of the wall time, and StepSeconds the part of it spent in steps.
	Seconds     float64 `json:"seconds"`
	StepSeconds float64 `json:"step_seconds"`
	// Versions lists those of lemmacheck that took its steps.
	Versions []string `json:"versions"`
}

// An envelope is a record as it is saved: tied to its run and to its rows.
// Format 1 wrote none of the ties, and RowBytes only in a checkpoint.
type envelope struct {
	Folder string `json:"folder"` // the manifest's ID
	Job
	Record
	// RowBytes is the length of the run's rows so far, and RowDigest their SHA-256.
	RowBytes  int64  `json:"row_bytes"`
	RowDigest string `json:"row_digest"`
	Checksum  string `json:"checksum"`
}

const checksumField = "checksum"

// line returns the envelope as a line of JSON, with its checksum.
func (e envelope) line() (text []byte, err error) {
	if text, err = json.Marshal(e); err != nil {
		return nil, err
	}
	if e.Checksum, err = wire.Checksum(text, checksumField); err != nil {
		return nil, err
	}
	text, err = json.Marshal(e)
	return append(text, '\n'), err
}

// Damage describes a file that cannot be used. Training its run again mends it.
type Damage struct{ File, Cause string }

func (d *Damage) Error() string { return d.File + ": " + d.Cause }

// Runs reads the runs of one shard in a run folder, and checks each. It is safe for concurrent use.
type Runs struct {
	Path     string
	Manifest Manifest

	shard  Shard
	traces []*traceFile // of each setting
	// firstRows holds what Expect was told.
	firstRows sync.Map
}

// NewRuns reads nothing yet. The manifest is that of the folder at path.
func NewRuns(path string, m Manifest, shard Shard) *Runs {
	r := &Runs{Path: path, Manifest: m, shard: shard}
	for _, s := range m.Experiment.Settings() {
		r.traces = append(r.traces, &traceFile{path: filepath.Join(path, traceName(m.Experiment, s, shard))})
	}
	return r
}

func (r *Runs) folder() string { return filepath.Join(r.Path, r.shard.runsFolder()) }

func (r *Runs) file(job Job, extension string) string {
	return filepath.Join(r.folder(), fmt.Sprintf("%03d-%06d%s", job.Setting, job.Run, extension))
}

// Ended is a run that has taken its last step.
type Ended struct {
	*Record
	// LostRows is set if the run's rows are missing or damaged. The record does not need them.
	LostRows *Damage
	// Unchecked says that the record has neither a checksum nor rows to be compared with.
	Unchecked bool

	rows rows
}

// Read returns a run that has ended. The error is fs.ErrNotExist if it has not, and a *Damage if its record is of no use.
func (r *Runs) Read(job Job) (Ended, error) {
	file := r.file(job, recordExtension)
	text, err := os.ReadFile(file)
	if err != nil {
		return Ended{}, err
	}
	saved, err := r.open(file, text, job)
	if err != nil {
		return Ended{}, err
	}
	places, err := r.rowsOf(job)
	if err != nil {
		return Ended{}, err
	}
	lost := &Damage{r.traces[job.Setting].path, fmt.Sprintf("the rows of run %d are missing", job.Run)}
	var disagreement error
	for _, place := range places {
		place.digest, err = r.match(saved, job, file, place, true)
		switch _, damaged := errors.AsType[*Damage](err); {
		case err == nil:
			return Ended{Record: &saved.Record, rows: place}, nil
		case errors.Is(err, errOtherRows):
			lost = &Damage{place.path, fmt.Sprintf("the rows of run %d are cut short or changed", job.Run)}
		case damaged:
			disagreement = err
		default:
			return Ended{}, err
		}
	}
	return Ended{Record: &saved.Record, LostRows: lost, Unchecked: saved.Checksum == ""}, disagreement
}

// open reads the envelope of a record or a checkpoint, and checks that it is whole and is the job's.
func (r *Runs) open(file string, text []byte, job Job) (*envelope, error) {
	var saved envelope
	if json.Unmarshal(text, &saved) != nil || saved.Trace == nil {
		return nil, &Damage{file, "is damaged: it cannot be read"}
	}
	if r.Manifest.Format == 1 && saved.Checksum == "" && saved.Folder == "" {
		saved.Versions = []string{r.Manifest.Version}
		return &saved, nil
	}
	switch sum, err := wire.Checksum(text, checksumField); {
	case saved.Checksum == "":
		return nil, &Damage{file, "is damaged, or is from another folder: it has no checksum"}
	case err != nil || sum != saved.Checksum:
		return nil, &Damage{file, "is damaged or was edited: it does not match its checksum"}
	case saved.Folder != r.Manifest.ID:
		return nil, &Damage{file, "is from another experiment or seed"}
	case saved.Job != job:
		return nil, &Damage{file, fmt.Sprintf("is from another run: %03d-%06d", saved.Setting, saved.Run)}
	}
	return &saved, nil
}

var errOtherRows = errors.New("these are not the run's rows")

// match checks that the rows are those that were summed up in saved, which came from file, and returns their digest.
func (r *Runs) match(saved *envelope, job Job, file string, place rows, ended bool) (string, error) {
	if saved.Checksum == "" {
		return r.matchFormat1(saved, job, file, place, ended)
	}
	digest, err := place.eachLine(func([]byte) error { return nil })
	if err == nil && digest != saved.RowDigest {
		err = errOtherRows
	}
	return digest, err
}
