package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/input/table"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// The limits of a table.
const (
	maxCells   = 50_000_000
	maxClasses = 1000
)

// rules are those ways of reading a table that have changed, and that a run folder must keep.
type rules struct {
	keepsCounters bool
	missingLabels []string
}

var currentRules, format1Rules = rules{missingLabels: missingLabels}, rules{keepsCounters: true, missingLabels: missingInFormat1}

// loadCSV reads a table with a row for each example, and standardises each column of numbers.
func loadCSV(ctx context.Context, e *spec.Experiment, rules rules) (*Set, error) {
	file, err := os.Open(e.Data.Path)
	if err != nil && strings.ContainsFunc(e.Data.Path, unicode.IsControl) {
		return nil, e.Errorf("data.path", "there is no file %q; %s", e.Data.Path, spec.BackslashHint)
	} else if err != nil {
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

	classes := classes{missing: rules.missingLabels, byText: map[string]int32{}}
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
	features, warnings := chooseFeatures(columns, rules)
	return assemble(e, features, &classes, slices.Concat(rows.Warnings(), warnings))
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
	ignored, err := namedColumns(e, rows, "data.ignore", e.Data.Ignore)
	if err != nil {
		return 0, nil, err
	}
	kept, err := namedColumns(e, rows, "data.keep", e.Data.Keep)
	if err != nil {
		return 0, nil, err
	}
	for i, name := range rows.Names() {
		switch used := i != label && !ignored[name]; {
		case used:
			columns = append(columns, column{name: name, index: i, kept: kept[name], nameless: !kept[name] && namelessColumn.MatchString(name)})
		case kept[name]:
			return 0, nil, e.Errorf("data.keep", "the column %.60q cannot be a feature: it is the label, or data.ignore lists it too", name)
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int { return strings.Compare(a.name, b.name) })
	return label, columns, nil
}

func namedColumns(e *spec.Experiment, rows *table.Reader, key string, names []string) (map[string]bool, error) {
	named := map[string]bool{}
	for _, name := range names {
		if !slices.Contains(rows.Names(), table.Name(name)) {
			return nil, e.Errorf(key, "%s has no column %q; did you mean %.60q?", e.Data.Path, name, spec.Nearest(name, rows.Names()))
		}
		named[table.Name(name)] = true
	}
	return named, nil
}

func assemble(e *spec.Experiment, features []column, c *classes, warnings []string) (*Set, error) {
	rows := len(c.ofRow)
	switch why := strings.Join(append([]string{""}, warnings...), "\n"); {
	case rows < 3:
		return nil, e.Errorf("data.path", "%s has %d rows of data, and training and testing need at least 3%s", e.Data.Path, rows, why)
	case len(features) == 0:
		return nil, e.Errorf("data.path", "%s has no column of numbers to learn from%s", e.Data.Path, why)
	case len(c.names) < 2:
		return nil, e.Errorf("data.label", "the column %q has only one class", e.Data.Label)
	case len(c.names) > 2 && 2*len(c.names) > rows:
		return nil, e.Errorf("data.label", "the column %q has %d values in %d rows; the label must be a class, not a measurement", e.Data.Label, len(c.names), rows)
	}
	s := vectors(standardised(features), c.ofRow, len(c.names), Shuffled)
	names := shortList(len(features), func(i int) string { return fmt.Sprintf("%.60q", features[i].name) })
	s.Description = fmt.Sprintf("Read %d rows from %s\n  %d classes: %v\n  %d feature(s): %s", rows, terminal.Inert(e.Data.Path), len(c.names), c, len(features), names)
	s.Warnings = slices.Concat(warnings, c.warnings())
	return s, nil
}
