package bounds

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// isMissing knows how R, numpy, Python and spreadsheets write a cell without a number.
func isMissing(cell string) bool {
	if cell == "" || cell[0] >= '0' && cell[0] <= '9' {
		return cell == ""
	}
	return slices.Contains([]string{"na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none"}, strings.ToLower(cell))
}

// printedObject matches tensor(0.12), Array(0.12, dtype=float32), np.float64(0.12) and [0.12].
var printedObject = regexp.MustCompile(`^([A-Za-z][\w.]*\(|\[)`)

// number reads a cell that must hold one.
func (f *traceFile) number(column int) (float64, error) {
	x, err := f.rows.Number(column)
	if cell := f.rows.Text(column); err != nil && printedObject.MatchString(cell) {
		err = f.rows.Errorf(column, "%.40q is a printed tensor or array, which may have lost digits; log float(x) or x.item()", cell)
	}
	return x, err
}

// headerHint says how to mend a header that lacks a column, if the cause can be seen.
func headerHint(names []string, lacked string) string {
	if slices.Contains(names, "wall_time") && slices.Contains(names, "value") {
		return "this is TensorBoard's export of one scalar, and a trace is one table with a column for each; join the exports on their step, and name each value's column"
	}
	at := slices.IndexFunc(names, func(name string) bool {
		return strings.HasSuffix(name, "/"+lacked) || strings.HasSuffix(name, "_"+lacked) && !slices.Contains(quantityNames[:], name)
	})
	if at >= 0 {
		return fmt.Sprintf("if %.60q is meant, rename it", names[at])
	} else if near := syntax.Nearest(lacked, names); near != "" && !slices.Contains(quantityNames[:], near) {
		return fmt.Sprintf("if %.60q is meant, rename it", near)
	}
	return fmt.Sprintf("its columns are %.300q", strings.Join(names, ", "))
}

// noteUnread lists the columns that nothing reads, so that none is dropped in silence.
func (f *traceFile) noteUnread(read func(name string) bool) {
	for _, name := range f.rows.Names() {
		if name != "" && !read(name) && !slices.Contains(f.summary.unread, name) && len(f.summary.unread) < mostListed {
			f.summary.unread = append(f.summary.unread, name)
		}
	}
}

// mostListed limits the unread columns and the warnings that a result names.
const mostListed = 20

func (s *Summary) warn(format string, args ...any) {
	if len(s.warnings) < mostListed {
		s.warnings = append(s.warnings, Warning+fmt.Sprintf(format, args...))
	}
}

// Warning starts a note about a fault that a trace may have.
const Warning = "Warning: "

// ending remembers the last bytes of a file.
type ending struct {
	io.Reader
	last []byte
}

func (e *ending) Read(p []byte) (int, error) {
	const kept = 4
	n, err := e.Reader.Read(p)
	e.last = append(e.last, p[max(0, n-kept):n]...)
	e.last = e.last[max(0, len(e.last)-kept):]
	return n, err
}

// isCut reports whether the last line has no end, in UTF-8 or UTF-16.
func (e *ending) isCut() bool {
	text := bytes.TrimRight(e.last, "\x00 \t")
	return !bytes.HasSuffix(text, []byte("\n")) && !bytes.HasSuffix(text, []byte("\r"))
}

const cutCause = "the last line has no line end, so the file may have been cut short inside it"

// fingerprint is a hash of a run's numbers, in the manner of FNV-1a.
type fingerprint uint64

func (f *fingerprint) add(row *Row) {
	const prime = 0x100000001b3
	mix := func(x float64) {
		mixed := (*f ^ fingerprint(math.Float64bits(x))) * prime
		*f = mixed ^ mixed>>29
	}
	mix(float64(row.Step))
	for _, cell := range row.cells() {
		mix(*cell)
	}
	for _, x := range row.Own {
		mix(x)
	}
}

// repeats finds the runs that an earlier run matches in every number.
type repeats struct {
	first map[fingerprint]runName
	count int
	// example names the first such run, and the one that it repeats.
	example [2]runName
}

type runName struct{ file, label string }

func (n runName) String() string {
	if n.label == "" {
		return n.file
	}
	return fmt.Sprintf("run %.40q of %s", n.label, n.file)
}

func (r *repeats) add(f fingerprint, name runName) {
	if earlier, seen := r.first[f]; seen {
		if r.count++; r.count == 1 {
			r.example = [2]runName{name, earlier}
		}
	} else if len(r.first) < mostRuns {
		r.first[f] = name
	}
}

// readingNotes says what was amiss in the files.
func (s *Summary) readingNotes() []string {
	notes := slices.Clone(s.warnings)
	if r := s.repeats; r.count > 0 {
		notes = append(notes, fmt.Sprintf(Warning+"%v has the very numbers of %v, and %d of the %d runs repeat another so. "+
			"If a trace is given twice, or runs share a seed, every interval is too narrow.", r.example[0], r.example[1], r.count, s.runs))
	}
	if len(s.unread) > 0 {
		notes = append(notes, fmt.Sprintf("No bound reads these columns: %.300s. A bound of your own can, with --bounds.", strings.Join(s.unread, ", ")))
	}
	return notes
}
