// Package table streams CSV files as spreadsheets and pandas save them: with commas,
// semicolons, tabs or bars, decimal commas, a byte-order mark, a title and empty rows.
package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const (
	// previewSize is how much of a file is searched for its header and its decimal mark.
	previewSize = 1 << 20
	// longestRow keeps an unclosed quote from drawing a whole file into memory.
	longestRow = 16 << 20
)

// ErrNoHeader means that no row near the top of the file was accepted as its header.
var ErrNoHeader = errors.New("no header row")

// Reader reads the rows below a header, one at a time. Columns count from 0.
type Reader struct {
	name       string
	names      []string
	input      *rowLimiter
	csv        *csv.Reader
	linesAbove int
	cells      []string
	// The decimal marks seen near the top, in each column and in all.
	columnMarks []marks
	fileMarks   marks
	rows        int // that Next has returned
	swallowed   swallowed
}

// NewReader finds the header: the first row for whose cells, in [Name]'s form,
// isHeader is true. The file's name is for messages.
func NewReader(name string, r io.Reader, isHeader func(names []string) bool) (*Reader, error) {
	text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), previewSize)
	preview, err := text.Peek(previewSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var rest io.Reader = text
	if !bytes.ContainsRune(preview, '\n') {
		preview, rest = bytes.Map(returnToNewline, preview), transform.NewReader(text, runes.Map(returnToNewline))
	}
	head := findHeader(preview, isHeader)
	if head.names == nil {
		// The preview may end inside a character.
		if !utf8.Valid(preview[:bytes.LastIndexByte(preview, '\n')+1]) {
			return nil, fmt.Errorf("%s:1:1: the header was not found, and the file is not UTF-8 text; unpack it, or save it as CSV UTF-8", name)
		}
		return nil, fmt.Errorf("%s:1:1: %w", name, ErrNoHeader)
	}
	t := &Reader{name: name, names: head.names, linesAbove: bytes.Count(preview[:head.end], []byte("\n"))}
	t.learnMarks(lenientCSV(preview[head.end:], head.separator))
	if _, err := io.CopyN(io.Discard, rest, head.end); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	t.input = &rowLimiter{Reader: rest}
	t.csv = newCSV(bufio.NewReaderSize(t.input, 1<<16), head.separator)
	return t, nil
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

type header struct {
	names     []string
	separator rune
	end       int64
}

// findHeader takes the separator that gives the earliest header, and then the widest.
func findHeader(preview []byte, isHeader func([]string) bool) (best header) {
	const rowsSearched = 200
	for _, separator := range ",;\t|" {
		rows := lenientCSV(preview, separator)
		for range rowsSearched {
			cells, err := rows.Read()
			if err != nil {
				break
			}
			found := header{namesOf(cells), separator, rows.InputOffset()}
			if len(cells) < 2 || !isHeader(found.names) {
				continue
			}
			if best.names == nil || found.end < best.end || found.end == best.end && len(found.names) > len(best.names) {
				best = found
			}
			break
		}
	}
	return best
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	rows := csv.NewReader(r)
	rows.Comma, rows.FieldsPerRecord, rows.ReuseRecord = separator, -1, true
	rows.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return rows
}

func lenientCSV(text []byte, separator rune) *csv.Reader {
	rows := newCSV(bytes.NewReader(text), separator)
	rows.LazyQuotes = true
	return rows
}

// Name is the form in which column names are compared: lower case, with words joined by "_".
func Name(cell string) string {
	cell = strings.TrimPrefix(strings.TrimLeft(cell, "\ufeff"), "# ") // numpy comments its header out
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(cell), "-", " ")), "_")
}

func namesOf(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = Name(cell)
	}
	return names
}

// Names returns the header's cells in [Name]'s form. An index column from pandas has the empty name.
func (t *Reader) Names() []string { return t.names }

// HeaderLine returns the number of the header's line.
func (t *Reader) HeaderLine() int { return max(t.linesAbove, 1) }

// Column returns the index of the named column, or -1. Two columns of that name are an error.
func (t *Reader) Column(name string) (int, error) {
	name = Name(name)
	first := slices.Index(t.names, name)
	if first >= 0 && slices.Contains(t.names[first+1:], name) {
		return -1, fmt.Errorf("%s:%d:1: the header has two columns named %q; remove or rename one", t.name, t.HeaderLine(), name)
	}
	return first, nil
}

// Next moves to the next row that is neither empty nor a repeat of the header.
// At the end it returns io.EOF.
func (t *Reader) Next() error {
	for {
		t.input.sinceRow = 0
		cells, err := t.csv.Read()
		if err != nil {
			return t.readError(err)
		}
		t.cells = cells
		used := len(cells)
		for used > 0 && t.Text(used-1) == "" {
			used--
		}
		if used == len(t.names)+1 && t.rows == 0 {
			return t.Errorf(len(t.names), "the row has %d cells, but the header has %d; put quotes around a cell that holds %q, "+
				"or if R's write.table wrote row names, pass it row.names = FALSE", used, len(t.names), t.csv.Comma)
		} else if used > len(t.names) {
			return t.Errorf(len(t.names), "the row has %d cells, but the header has %d; put quotes around a cell that holds %q", used, len(t.names), t.csv.Comma)
		}
		if used > 0 && !t.repeatsHeader(used) {
			t.rows++
			t.noteSwallowedRows()
			return nil
		}
	}
}

func (t *Reader) readError(err error) error {
	var syntax *csv.ParseError
	switch {
	case errors.Is(err, io.EOF):
		return io.EOF
	case errors.As(err, &syntax):
		line := t.linesAbove + syntax.StartLine
		return fmt.Errorf("%s:%d:1: row %d: %w", t.name, line, line, syntax.Err)
	}
	return fmt.Errorf("%s: %w", t.name, err)
}

func (t *Reader) repeatsHeader(used int) bool {
	// The first test spares nearly every row the cost of the second.
	last := t.Text(used - 1)
	return last[0] > '9' && slices.Equal(namesOf(t.cells), t.names)
}

// Text returns a cell of the current row, without the space around it. A cell that
// the row lacks is empty. To keep the text without keeping its row, clone it.
func (t *Reader) Text(column int) string {
	if column < 0 || column >= len(t.cells) {
		return ""
	}
	return strings.TrimSpace(t.cells[column])
}

// Errorf returns an error that names the file, the current row and the column.
func (t *Reader) Errorf(column int, format string, args ...any) error {
	line, position := t.csv.FieldPos(max(0, min(column, len(t.cells)-1)))
	line += t.linesAbove
	place := fmt.Sprint("row ", line)
	if column >= 0 && column < len(t.names) {
		place += fmt.Sprintf(", column %q", t.names[column])
	}
	return fmt.Errorf("%s:%d:%d: %s: %w", t.name, line, position, place, fmt.Errorf(format, args...))
}

type rowLimiter struct {
	io.Reader
	sinceRow int
}

func (l *rowLimiter) Read(p []byte) (int, error) {
	if l.sinceRow > longestRow {
		return 0, fmt.Errorf("a row is longer than %d MB; is a quote left open?", longestRow>>20)
	}
	n, err := l.Reader.Read(p)
	l.sinceRow += n
	return n, err
}
