package folder

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
)

const (
	recordExtension     = ".json"
	rowsExtension       = ".rows"
	checkpointExtension = ".checkpoint"
)

func (j Job) file(runs, extension string) string {
	return filepath.Join(runs, fmt.Sprintf("%03d-%06d%s", j.Setting, j.Run, extension))
}

// Record is what a run has come to.
type Record struct {
	// Steps counts the steps taken.
	Steps int         `json:"steps"`
	Trace *bounds.Run `json:"trace"`
	// Seconds is the run's share of the wall time, and StepSeconds the part of it spent in steps.
	Seconds     float64 `json:"seconds"`
	StepSeconds float64 `json:"step_seconds"`
}

// ErrDamaged marks a file that cannot be used. Its run can be made again.
var ErrDamaged = errors.New("is damaged")

// ReadRecord reads the record of a run from the run folder at path.
// The error is fs.ErrNotExist if the run has not ended.
func ReadRecord(path string, shard Shard, job Job) (*Record, error) {
	file := job.file(filepath.Join(path, shard.runsFolder()), recordExtension)
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var record Record
	if json.Unmarshal(text, &record) != nil || record.Trace == nil {
		return nil, fmt.Errorf("%s: %w", file, ErrDamaged)
	}
	return &record, nil
}

// Ended returns the record of a run, or nil if the run has still to be made.
func (f *Folder) Ended(job Job) (*Record, error) {
	record, err := ReadRecord(f.Path, f.shard, job)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return record, removeIfThere(job.file(f.runs(), checkpointExtension))
}

// StepsTaken says roughly how far a run has come, without reading all of its checkpoint.
func (f *Folder) StepsTaken(job Job) int {
	if _, err := os.Stat(job.file(f.runs(), recordExtension)); err == nil {
		return f.manifest.Experiment.Steps()
	}
	file, err := os.Open(job.file(f.runs(), checkpointExtension))
	if err != nil {
		return 0
	}
	defer file.Close()
	var header checkpointHeader
	if json.NewDecoder(file).Decode(&header) != nil {
		return 0
	}
	return header.Steps
}

// A checkpoint is this header on a line, the model's state as little-endian float32, and a CRC-32 of both.
type checkpointHeader struct {
	Record
	// RowBytes is the length that the file of rows had. Whatever follows is cut off on resuming.
	RowBytes int64 `json:"row_bytes"`
}

// Journal writes one run: its rows as they come, its checkpoints, and at last its record.
type Journal struct {
	runs string
	job  Job
	file *os.File
	rows *bufio.Writer
}

// Begin opens a run's journal. If the run has a sound checkpoint, Begin copies it into state
// and returns its record. If not, the record is nil and the run starts over, to the same numbers.
func (f *Folder) Begin(job Job, state [][]float32) (*Journal, *Record, error) {
	file, err := os.OpenFile(job.file(f.runs(), rowsExtension), os.O_CREATE|os.O_WRONLY, filePermissions)
	if err != nil {
		return nil, nil, err
	}
	j := &Journal{runs: f.runs(), job: job, file: file, rows: bufio.NewWriterSize(file, 1<<16)}
	record, err := j.rewind(state)
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return j, record, nil
}

func (j *Journal) rewind(state [][]float32) (*Record, error) {
	written, err := j.file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	path := j.job.file(j.runs, checkpointExtension)
	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var record *Record
	header, ok := restore(saved, written, state)
	if ok {
		record = &header.Record
	} else if err := removeIfThere(path); err != nil {
		return nil, err
	}
	if err := j.file.Truncate(header.RowBytes); err != nil {
		return nil, err
	}
	_, err = j.file.Seek(header.RowBytes, io.SeekStart)
	return record, err
}

// restore changes state only if the whole checkpoint is sound, and the rows that it counts on were written.
func restore(saved []byte, written int64, state [][]float32) (checkpointHeader, bool) {
	end := len(saved) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(saved[:end]) != binary.LittleEndian.Uint32(saved[end:]) {
		return checkpointHeader{}, false
	}
	line, values, _ := bytes.Cut(saved[:end], []byte{'\n'})
	size := 0
	for _, part := range state {
		size += 4 * len(part)
	}
	var header checkpointHeader
	if json.Unmarshal(line, &header) != nil || header.Trace == nil || header.RowBytes > written || len(values) != size {
		return checkpointHeader{}, false
	}
	for _, part := range state {
		_, _ = binary.Decode(values, binary.LittleEndian, part) // the size was checked
		values = values[4*len(part):]
	}
	return header, true
}

// Add appends a row.
func (j *Journal) Add(row bounds.Row) error {
	_, err := j.rows.Write(row.AppendCSV(j.rows.AvailableBuffer(), j.job.Run))
	return err
}

// sync puts the rows on the disk, as it must before any file that counts on them is written.
func (j *Journal) sync() (length int64, err error) {
	if err := j.rows.Flush(); err != nil {
		return 0, err
	}
	if err := j.file.Sync(); err != nil {
		return 0, err
	}
	return j.file.Seek(0, io.SeekCurrent)
}

// Checkpoint saves a run between two steps.
func (j *Journal) Checkpoint(record *Record, state [][]float32) error {
	length, err := j.sync()
	if err != nil {
		return err
	}
	saved, err := json.Marshal(checkpointHeader{*record, length})
	if err != nil {
		return err
	}
	saved = append(saved, '\n')
	for _, part := range state {
		if saved, err = binary.Append(saved, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	saved = binary.LittleEndian.AppendUint32(saved, crc32.ChecksumIEEE(saved))
	return atomicwriter.WriteFile(j.job.file(j.runs, checkpointExtension), saved, filePermissions)
}

// End saves the record of a run that has taken its last step.
func (j *Journal) End(record *Record) error {
	if _, err := j.sync(); err != nil {
		return err
	}
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(j.job.file(j.runs, recordExtension), append(text, '\n'), filePermissions); err != nil {
		return err
	}
	return removeIfThere(j.job.file(j.runs, checkpointExtension))
}

// Close drops the rows that no checkpoint or record counts on.
func (j *Journal) Close() error { return j.file.Close() }
