package table

import (
	"fmt"
	"strings"
)

// swallowed tallies the cells that hold both a line end and a separator. Two stray quotes
// make one such cell of all the rows between them, and the file is still valid CSV.
type swallowed struct {
	cells int
	// The cell with the most lines.
	lines, line, column int
}

func (t *Reader) noteSwallowedRows() {
	last := len(t.cells) - 1
	start, _ := t.csv.FieldPos(0)
	if end, _ := t.csv.FieldPos(last); end == start && !strings.Contains(t.cells[last], "\n") {
		return
	}
	for column, cell := range t.cells {
		lines := 1 + strings.Count(cell, "\n")
		if lines == 1 || !strings.ContainsRune(cell, t.csv.Comma) {
			continue
		}
		s := &t.swallowed
		if s.cells++; lines > s.lines {
			line, _ := t.csv.FieldPos(column)
			s.lines, s.line, s.column = lines, t.linesAbove+line, column
		}
	}
}

// Warnings names what looked odd in the rows so far, though it could be read.
func (t *Reader) Warnings() []string {
	s := t.swallowed
	if s.cells == 0 {
		return nil
	}
	warning := fmt.Sprintf("one cell in column %d spans %d lines, from line %d to line %d, so they count as one row; if they are rows, remove the stray quotes on those two lines",
		s.column+1, s.lines, s.line, s.line+s.lines-1)
	if s.cells > 1 {
		warning += fmt.Sprintf(". %d more cell(s) span lines", s.cells-1)
	}
	return []string{warning}
}
