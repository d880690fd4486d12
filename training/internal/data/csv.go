package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lemmacheck/lemmacheck/internal/input/table"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// The limits of a table.
const (
	maxCells   = 50_000_000
	maxClasses = 1000
)

// A column is one that may be a feature. It is dropped if it turns out to hold no number at all.
type column struct {
	name   string
	index  int
	values []float64
	// refusal is about its first cell that is no number.
	refusal error
}

// indexColumn matches the names of the row numbers that pandas writes.
var indexColumn = regexp.MustCompile(`^(unnamed\W*_?\d+)?$`)

// loadCSV reads a table with a row for each example, and standardises each column of numbers.
func loadCSV(ctx context.Context, e *spec.Experiment) (*Set, error) {
	file, err := os.Open(e.Data.Path)
	if err != nil {
		return nil, e.Errorf("data.path", "%w", err)
	}
	defer file.Close()
	rows, err := openTable(e, file)
	if err != nil {
		return nil, err
	}
	label, columns, err := chooseColumns(e, rows)
	if err != nil {
		return nil, err
	}

	classes := classes{byText: map[string]int32{}}
	for err = rows.Next(); err == nil; err = cmp.Or(ctx.Err(), rows.Next()) {
		if (len(classes.ofRow)+1)*(len(columns)+1) > maxCells {
			return nil, rows.Errorf(label, "the table has more than %d cells, which is the limit", maxCells)
		}
		if err := classes.add(rows, label); err != nil {
			return nil, err
		}
		for i := range columns {
			if err := columns[i].add(rows); err != nil {
				return nil, err
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return assemble(e, columns, classes)
}

func openTable(e *spec.Experiment, file io.Reader) (*table.Reader, error) {
	label := table.Name(e.Data.Label)
	var top []string // the row most like a header: the first with the most words
	mostWords := -1
	rows, err := table.NewReader(e.Data.Path, file, func(names []string) bool {
		named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
		if words := countWords(named); len(named) > 1 && words > mostWords {
			top, mostWords = named, words
		}
		return len(names) > 1 && slices.Contains(names, label)
	})
	if !errors.Is(err, table.ErrNoHeader) {
		return rows, err
	}
	if top == nil {
		return nil, e.Errorf("data.path", "%s needs a header row, with the column %q and at least one other", e.Data.Path, e.Data.Label)
	}
	return nil, e.Errorf("data.label", "%s has no column %q; did you mean %.60q?", e.Data.Path, e.Data.Label, spec.Nearest(label, top))
}

func countWords(cells []string) (words int) {
	for _, cell := range cells {
		if first, _ := utf8.DecodeRuneInString(cell); unicode.IsLetter(first) {
			words++
		}
	}
	return words
}

// chooseColumns puts the features in the order of their names, so that their order in the file changes nothing.
func chooseColumns(e *spec.Experiment, rows *table.Reader) (label int, columns []column, err error) {
	if label, err = rows.Column(table.Name(e.Data.Label)); err != nil {
		return 0, nil, err
	}
	ignored := map[string]bool{}
	for _, name := range e.Data.Ignore {
		if !slices.Contains(rows.Names(), table.Name(name)) {
			return 0, nil, e.Errorf("data.ignore", "%s has no column %q; did you mean %.60q?", e.Data.Path, name, spec.Nearest(name, rows.Names()))
		}
		ignored[table.Name(name)] = true
	}
	for i, name := range rows.Names() {
		if i != label && !ignored[name] && !indexColumn.MatchString(name) {
			columns = append(columns, column{name: name, index: i})
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int { return strings.Compare(a.name, b.name) })
	return label, columns, nil
}

func (c *column) add(rows *table.Reader) error {
	value, err := feature(rows, c.index)
	if err == nil {
		c.values = append(c.values, value)
	} else if c.refusal == nil {
		c.refusal = err
	}
	if c.refusal != nil && len(c.values) > 0 {
		return fmt.Errorf("%w; mend the cell, or list the column in data.ignore", c.refusal)
	}
	return nil
}

// feature also reads true and false, which pandas writes for the columns of get_dummies.
func feature(rows *table.Reader, column int) (float64, error) {
	switch text := rows.Text(column); {
	case strings.EqualFold(text, "true"):
		return 1, nil
	case strings.EqualFold(text, "false"):
		return 0, nil
	}
	return rows.Number(column)
}

// classes numbers the labels as they first appear.
type classes struct {
	byText map[string]int32
	names  []string
	ofRow  []int32
}

func (c *classes) add(rows *table.Reader, column int) error {
	text := rows.Text(column)
	class, seen := c.byText[text]
	if !seen {
		// A spreadsheet may turn 1 into 1.0 or 1,0, and true into TRUE.
		name := strings.Clone(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " "))
		if value, err := rows.Number(column); err == nil {
			name = strconv.FormatFloat(value+0, 'g', -1, 64) // adding 0 turns -0 into 0
		} else if slices.Contains([]string{"", "nan", "na", "n/a", "#n/a", "<na>", "null"}, name) {
			return rows.Errorf(column, "the label is missing: the cell is %s", cmp.Or(text, "empty"))
		}
		if class = int32(slices.Index(c.names, name)); class < 0 {
			class, c.names = int32(len(c.names)), append(c.names, name)
		} else if !utf8.ValidString(text) {
			// Folding the case made all its unreadable letters alike.
			return rows.Errorf(column, "%.40q is not UTF-8 text, and cannot be told from an earlier label; save the file as CSV UTF-8", text)
		}
		if len(c.names) > maxClasses {
			return rows.Errorf(column, "this is label number %d, and the limit is %d; the label must be a class, not a measurement", len(c.names), maxClasses)
		}
		c.byText[strings.Clone(text)] = class
	}
	c.ofRow = append(c.ofRow, class)
	return nil
}

// assemble standardises over all the rows. That treats them all alike, so
// the rows of a random split stay exchangeable, which is what the bounds need.
func assemble(e *spec.Experiment, columns []column, c classes) (*Set, error) {
	var unused []string
	columns = slices.DeleteFunc(columns, func(c column) bool {
		if c.refusal != nil {
			unused = append(unused, c.name)
		}
		return c.refusal != nil
	})
	switch rows := len(c.ofRow); {
	case rows < 3:
		return nil, e.Errorf("data.path", "%s has %d rows of data, and training and testing need at least 3", e.Data.Path, rows)
	case len(columns) == 0:
		return nil, e.Errorf("data.path", "%s has no column of numbers to learn from", e.Data.Path)
	case len(c.names) < 2:
		return nil, e.Errorf("data.label", "the column %q has only one class", e.Data.Label)
	case len(c.names) > 2 && 2*len(c.names) > rows:
		return nil, e.Errorf("data.label", "the column %q has %d values in %d rows; the label must be a class, not a measurement", e.Data.Label, len(c.names), rows)
	}

	values := make([]float32, len(c.ofRow)*len(columns))
	for k, column := range columns {
		if floats.Min(column.values) == floats.Max(column.values) {
			continue
		}
		// Dividing first keeps the squares of huge and of tiny values in range.
		largest := floats.Norm(column.values, math.Inf(1))
		for i := range column.values {
			column.values[i] /= largest
		}
		mean, deviation := stat.PopMeanStdDev(column.values, nil)
		for i, v := range column.values {
			values[i*len(columns)+k] = float32((v - mean) / deviation)
		}
	}
	s := vectors(values, c.ofRow, len(c.names), Shuffled)
	if unused != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("These columns hold no numbers, and are left out: %.60q", unused))
	}
	if lone := c.lone(); lone != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("These labels occur once, and each makes a class; check their spelling: %.60q", lone))
	}
	return s, nil
}

// lone lists the classes that have a single row.
func (c *classes) lone() (names []string) {
	counts := make([]int, len(c.names))
	for _, class := range c.ofRow {
		counts[class]++
	}
	for class, count := range counts {
		if count == 1 {
			names = append(names, c.names[class])
		}
	}
	return names
}
