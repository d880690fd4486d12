package folder

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/version"
	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/disk"
)

// StepsTaken says roughly how far an unfinished run has come, without checking its checkpoint.
func (f *Folder) StepsTaken(job Job) int {
	file, err := os.Open(f.file(job, checkpointExtension))
	if err != nil {
		return 0
	}
	defer file.Close()
	var header struct{ Steps int }
	if json.NewDecoder(file).Decode(&header) != nil {
		return 0
	}
	return header.Steps
}

// Journal writes one run: its rows as they come, its checkpoints, and at last its record.
// A checkpoint is an envelope on a line, the model's state as little-endian float32, and a CRC-32 of both.
type Journal struct {
	// Resumed is the record of the checkpoint that the run goes on from, or nil.
	Resumed *Record
	// Discarded is set if the run had a checkpoint that could not be used.
	Discarded *Damage

	folder *Folder
	job    Job
	file   *os.File
	rows   *bufio.Writer
	sum    hash.Hash // of the rows
}

// Begin opens a run's journal. If the run has a sound checkpoint, Begin copies it
// into state. If not, the run starts over, to the same numbers.
func (f *Folder) Begin(job Job, state [][]float32) (*Journal, error) {
	file, err := os.OpenFile(f.file(job, rowsExtension), os.O_CREATE|os.O_RDWR, disk.FileMode)
	if err != nil {
		return nil, err
	}
	j := &Journal{folder: f, job: job, file: file, sum: sha256.New()}
	j.rows = bufio.NewWriterSize(io.MultiWriter(file, j.sum), 1<<16)
	if err := j.rewind(state); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return j, nil
}

// rewind goes back to the checkpoint, or to the start, and cuts off the rows that follow.
func (j *Journal) rewind(state [][]float32) error {
	path := j.folder.file(j.job, checkpointExtension)
	var kept int64
	switch saved, err := j.restore(path, state); {
	case err == nil:
		j.Resumed, kept = &saved.Record, saved.RowBytes
	case errors.As(err, &j.Discarded):
		if err := os.Remove(path); err != nil {
			return err
		}
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if err := j.file.Truncate(kept); err != nil {
		return err
	}
	// Reading the rest leaves the file at its end.
	_, err := io.Copy(j.sum, j.file)
	return err
}

// restore changes state only if the whole checkpoint is sound, and so are the rows that it counts on.
func (j *Journal) restore(path string, state [][]float32) (*envelope, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	end := len(content) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(content[:end]) != binary.LittleEndian.Uint32(content[end:]) {
		return nil, &Damage{path, "is damaged: it does not match its checksum"}
	}
	line, values, _ := bytes.Cut(content[:end], []byte{'\n'})
	saved, err := j.folder.open(path, line, j.job)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, part := range state {
		size += 4 * len(part)
	}
	if len(values) != size {
		return nil, &Damage{path, "is from another model"}
	}
	_, err = j.folder.match(saved, j.job, path, rows{path: j.file.Name(), end: saved.RowBytes}, false)
	if errors.Is(err, errOtherRows) {
		return nil, &Damage{j.file.Name(), "is cut short or changed"}
	} else if err != nil {
		return nil, err
	}
	for _, part := range state {
		_, _ = binary.Decode(values, binary.LittleEndian, part) // the size was checked
		values = values[4*len(part):]
	}
	return saved, nil
}

// Add appends a row.
func (j *Journal) Add(row bounds.Row) error {
	_, err := j.rows.Write(j.folder.Manifest.Layout().AppendCSV(j.rows.AvailableBuffer(), row, j.job.Run))
	return err
}

// seal puts the rows on the disk, as it must before any file that counts on them is written, and ties the record to them.
func (j *Journal) seal(record *Record) (line []byte, written rows, err error) {
	if err := j.rows.Flush(); err != nil {
		return nil, written, err
	}
	if err := j.file.Sync(); err != nil {
		return nil, written, err
	}
	written = rows{path: j.file.Name(), digest: digestOf(j.sum)}
	if written.end, err = j.file.Seek(0, io.SeekCurrent); err != nil {
		return nil, written, err
	}
	if !slices.Contains(record.Versions, version.Number) {
		record.Versions = append(record.Versions, version.Number)
	}
	line, err = envelope{Folder: j.folder.Manifest.ID, Job: j.job, Record: *record, RowBytes: written.end, RowDigest: written.digest}.line()
	return line, written, err
}

// Checkpoint saves a run between two steps.
func (j *Journal) Checkpoint(record *Record, state [][]float32) error {
	saved, _, err := j.seal(record)
	if err != nil {
		return err
	}
	for _, part := range state {
		if saved, err = binary.Append(saved, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	saved = binary.LittleEndian.AppendUint32(saved, crc32.ChecksumIEEE(saved))
	return disk.WriteBytes(j.folder.file(j.job, checkpointExtension), saved)
}

// End saves the record of a run that has taken its last step.
func (j *Journal) End(record *Record) error {
	line, written, err := j.seal(record)
	if err != nil {
		return err
	}
	if err := disk.WriteBytes(j.folder.file(j.job, recordExtension), line); err != nil {
		return err
	}
	return j.folder.noteEnded(j.job, written)
}

// Close drops the rows that no checkpoint or record counts on.
func (j *Journal) Close() error { return j.file.Close() }
