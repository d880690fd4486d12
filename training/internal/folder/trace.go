package folder

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/output/disk"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// plainName turns the words that tell settings apart into a part of a file name that no shell minds.
var plainName = strings.NewReplacer(" ", "-", "=", "-", "(", "-", ")", "", "+", "")

func traceName(e *spec.Experiment, s spec.Setting, shard Shard) string {
	return "trace" + plainName.Replace(strings.TrimPrefix(s.Name, e.Name)) + shard.suffix() + ".csv"
}

// rows says where a run's rows are: in a file of their own until the shard has ended, and then in a trace.
type rows struct {
	path       string
	start, end int64
	digest     string // once they have been checked
}

// longestLine is far more than a row has. Anything longer is damage, and is read in parts.
const longestLine = 4096

// readLines calls use on each line, with its line end if it has one.
func readLines(r io.Reader, use func(line []byte) error) error {
	for lines := bufio.NewReaderSize(r, longestLine); ; {
		line, err := lines.ReadSlice('\n')
		if len(line) > 0 {
			if err := use(line); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// unixLine undoes what Git or an editor on Windows does to a line's end.
func unixLine(line []byte) []byte {
	if text, cut := bytes.CutSuffix(line, []byte("\r\n")); cut {
		return append(text, '\n')
	}
	return line
}

// eachLine calls use on each of the rows, and returns their digest.
func (r rows) eachLine(use func(line []byte) error) (digest string, err error) {
	file, err := os.Open(r.path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	err = readLines(io.NewSectionReader(file, r.start, r.end-r.start), func(line []byte) error {
		line = unixLine(line)
		sum.Write(line)
		return use(line)
	})
	return digestOf(sum), err
}

func digestOf(sum hash.Hash) string { return fmt.Sprintf("sha256:%x", sum.Sum(nil)) }

// A traceFile is the trace of a setting, as it was when it was first looked at.
type traceFile struct {
	path string

	once   sync.Once
	err    error
	header string
	// headerEnd and size are offsets in the file.
	headerEnd, size int64
	// runs has the first block of lines that start with each run's number.
	runs map[int]rows
}

func (t *traceFile) index() error {
	t.once.Do(func() {
		file, err := os.Open(t.path)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				t.err = err
			}
			return
		}
		defer file.Close()
		t.runs = map[int]rows{}
		t.err = readLines(file, t.addLine)
	})
	return t.err
}

func (t *traceFile) addLine(line []byte) error {
	start := t.size
	t.size += int64(len(line))
	first, _, _ := bytes.Cut(line, []byte{','})
	switch run, err := strconv.Atoi(string(first)); {
	case err == nil:
		if block, seen := t.runs[run]; !seen {
			t.runs[run] = rows{path: t.path, start: start, end: t.size}
		} else if block.end == start {
			block.end = t.size
			t.runs[run] = block
		}
	case start == 0:
		t.header, t.headerEnd = string(unixLine(line)), t.size
	}
	return nil
}

// rowsOf lists the places that may hold a run's rows.
func (r *Runs) rowsOf(job Job) (places []rows, err error) {
	trace := r.traces[job.Setting]
	if err := trace.index(); err != nil {
		return nil, err
	}
	if block, found := trace.runs[job.Run]; found {
		places = append(places, block)
	}
	own := r.file(job, rowsExtension)
	info, err := os.Stat(own)
	if errors.Is(err, fs.ErrNotExist) {
		return places, nil
	} else if err != nil {
		return nil, err
	}
	return append(places, rows{path: own, end: info.Size()}), nil
}

// holdsOnly reports whether the file is the header and then the blocks, in order.
func (t *traceFile) holdsOnly(header string, blocks []rows) bool {
	end := t.headerEnd
	for _, block := range blocks {
		if block.path != t.path || block.start != end {
			return false
		}
		end = block.end
	}
	return t.header == header && end == t.size
}

// join makes the file hold the blocks, some of which may be in it now. It checks each as it copies.
func (t *traceFile) join(header string, blocks []rows) error {
	if err := errors.Join(t.index(), disk.RemoveDrafts(filepath.Dir(t.path), filepath.Base(t.path))); err != nil {
		return err
	}
	if len(blocks) == 0 || t.holdsOnly(header, blocks) {
		return nil
	}
	return disk.Write(t.path, func(file io.Writer) error {
		out := bufio.NewWriterSize(file, 1<<16)
		if _, err := out.WriteString(header); err != nil {
			return err
		}
		for _, block := range blocks {
			digest, err := block.eachLine(func(line []byte) error {
				_, err := out.Write(line)
				return err
			})
			if errors.Is(err, fs.ErrNotExist) || err == nil && digest != block.digest {
				return &Damage{block.path, "was changed or removed during the training; the same command trains those rows again"}
			} else if err != nil {
				return err
			}
		}
		return out.Flush()
	})
}

// Owns reports whether the file at path is one that a run folder needs, or would take for its own.
// The result, train.json, is not: it is made from the others.
func Owns(path string) bool {
	isRunFolder := func(path string) bool {
		_, err := ReadManifest(path)
		return err == nil
	}
	parent, name := filepath.Dir(path), strings.ToLower(filepath.Base(path))
	_, isShard := shardOf(name)
	_, inShard := shardOf(filepath.Base(parent))
	return (isTrace(name) || isShard || slices.Contains([]string{manifestFile, disk.LockFile}, name)) && isRunFolder(parent) ||
		inShard && isRunFolder(filepath.Dir(parent))
}

func isTrace(name string) bool {
	return strings.HasPrefix(name, "trace") && strings.HasSuffix(name, ".csv")
}
