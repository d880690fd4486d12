package table

import (
	"encoding/csv"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// marks is a set of decimal marks.
type marks uint8

const (
	point marks = 1 << iota
	comma
)

var (
	withPoint = regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?([eE][+-]?\d+)?$`)
	withComma = regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d*)?([eE][+-]?\d+)?$`)

	typography = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2019", "'")
	fromPoint  = strings.NewReplacer(",", "", " ", "", "'", "")
	fromComma  = strings.NewReplacer(".", "", " ", "", "'", "", ",", ".")
)

// readings returns the decimal marks under which the text is a number.
func readings(text string) (m marks) {
	if withPoint.MatchString(text) {
		m |= point
	}
	if withComma.MatchString(text) {
		m |= comma
	}
	return m
}

// learnMarks notes the cells that can be read in only one way, such as 0,5.
func (t *Reader) learnMarks(rows *csv.Reader) {
	const cellsSearched = 20_000
	t.columnMarks = make([]marks, len(t.names))
	for searched := 0; searched < cellsSearched; {
		cells, err := rows.Read()
		if err != nil {
			return
		}
		searched += len(cells)
		for i, cell := range cells[:min(len(cells), len(t.names))] {
			if !strings.ContainsAny(strings.TrimRight(cell, ".,"), ".,") {
				continue
			}
			if m := readings(typography.Replace(strings.TrimSpace(cell))); m != point|comma {
				t.columnMarks[i] |= m
				t.fileMarks |= m
			}
		}
	}
}

// markFor returns the decimal mark for a cell such as 1,234, or 0 if the file does not show it.
func (t *Reader) markFor(column int, text string) marks {
	for _, seen := range []marks{t.columnMarks[column], t.fileMarks} {
		if seen == point || seen == comma {
			return seen
		}
	}
	if t.fileMarks == 0 && t.csv.Comma != ';' && strings.Contains(text, ".") {
		return point
	}
	return 0
}

// Number returns a cell of the current row as a finite number.
func (t *Reader) Number(column int) (float64, error) {
	text := t.Text(column)
	if x, ok := plainNumber(text); ok {
		return x, nil
	}
	return t.spelledNumber(column, text)
}

// plainNumber is the fast path, for a cell that has one mark at most and cannot hold a group of thousands.
func plainNumber(text string) (float64, bool) {
	mark := -1
	for i := range len(text) {
		switch c := text[i]; {
		case c >= '0' && c <= '9' || c == '-' || c == '+':
		case mark < 0 && (c == '.' || c == ','):
			mark = i
		case c == 'e' || c == 'E':
			if mark >= 0 && i-mark == 4 && text[0] != '0' {
				return 0, false
			}
		default:
			return 0, false
		}
	}
	if mark >= 0 && (len(text)-mark == 4 && text[0] != '0' || mark+1 == len(text)) {
		return 0, false
	}
	if mark >= 0 && text[mark] == ',' {
		text = text[:mark] + "." + text[mark+1:]
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

func (t *Reader) spelledNumber(column int, cell string) (float64, error) {
	if cell == "" {
		return 0, t.Errorf(column, "the cell is empty")
	}
	text, percent := strings.CutSuffix(typography.Replace(cell), "%")
	text = strings.TrimSpace(text)
	mark := readings(text)
	// Nobody groups thousands before an exponent.
	if mark == point|comma && strings.ContainsAny(text, "eE") && strings.Contains(text, ",") {
		mark = comma
	} else if mark == point|comma && !strings.ContainsAny(text, "eE") && strings.ContainsAny(text, ".,") {
		if mark = t.markFor(column, text); mark == 0 {
			return 0, t.Errorf(column, "%q is ambiguous, as the file does not show its decimal mark; write %s, or add a last digit 0 if it is a fraction",
				cell, strings.NewReplacer(".", "", ",", "").Replace(cell))
		}
	}
	if mark == comma {
		text = fromComma.Replace(text)
	} else {
		text = fromPoint.Replace(text)
	}
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return 0, t.Errorf(column, "%.40q is not a finite number", cell)
	case mark == 0 || err != nil:
		return 0, t.Errorf(column, "%.40q is not a number", cell)
	case percent:
		return x / 100, nil
	}
	return x, nil
}
