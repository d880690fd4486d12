package data

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lemmacheck/lemmacheck/internal/input/table"
)

// The spellings of a missing label, in lower case.
var (
	missingInFormat1 = []string{"", "nan", "na", "n/a", "#n/a", "<na>", "null"}
	// The others are those of the UCI tables and Weka, SAS and Stata, MySQL, and a spreadsheet's errors.
	missingLabels = append([]string{"?", ".", `\n`, "n.a.", "#na", "#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!"}, missingInFormat1...)
	// perhapsMissing are also the names of real classes.
	perhapsMissing = []string{"-", "--", "none", "missing", "unknown", "-99", "-999", "-9999"}
)

// classes numbers the labels as they first appear.
type classes struct {
	missing []string
	byText  map[string]int32
	names   []string
	counts  []int
	ofRow   []int32
}

func (c *classes) add(rows *table.Reader, column int) error {
	text := rows.Text(column)
	class, seen := c.byText[text]
	if !seen {
		// A spreadsheet may turn 1 into 1.0 or 1,0, and true into TRUE.
		name := strings.Clone(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " "))
		if value, err := rows.Number(column); err == nil {
			name = strconv.FormatFloat(value+0, 'g', -1, 64) // adding 0 turns -0 into 0
		} else if slices.Contains(c.missing, name) {
			return rows.Errorf(column, "the label is missing: the cell is %s; fill it in, or delete the row", cmp.Or(text, "empty"))
		}
		if class = int32(slices.Index(c.names, name)); class < 0 {
			class, c.names, c.counts = int32(len(c.names)), append(c.names, name), append(c.counts, 0)
		} else if !utf8.ValidString(text) {
			// Folding the case made all its unreadable letters alike.
			return rows.Errorf(column, "%.40q is not UTF-8 text, and cannot be told from an earlier label; save the file as CSV UTF-8", text)
		}
		if len(c.names) > maxClasses {
			return rows.Errorf(column, "this is label number %d, and the limit is %d; the label must be a class, not a measurement", len(c.names), maxClasses)
		}
		c.byText[strings.Clone(text)] = class
	}
	c.counts[class]++
	c.ofRow = append(c.ofRow, class)
	return nil
}

// warnings names the classes that may not be meant as such.
func (c *classes) warnings() (warnings []string) {
	var lone, doubtful []string
	for class, name := range c.names {
		switch {
		case slices.Contains(missingLabels, name) || len(c.names) > 2 && slices.Contains(perhapsMissing, name):
			doubtful = append(doubtful, name)
		case c.counts[class] == 1:
			lone = append(lone, name)
		}
	}
	if doubtful != nil {
		warnings = append(warnings, "these labels may stand for a missing one, and each makes a class: "+quoted(doubtful))
	}
	if lone != nil {
		warnings = append(warnings, "these labels occur once, and each makes a class; check their spelling: "+quoted(lone))
	}
	return warnings
}

// String lists the classes with their numbers of rows.
func (c *classes) String() string {
	return shortList(len(c.names), func(class int) string { return fmt.Sprintf("%.60q (%d)", c.names[class], c.counts[class]) })
}

func quoted(names []string) string {
	return shortList(len(names), func(i int) string { return fmt.Sprintf("%.60q", names[i]) })
}

// shortList joins the first of count items, and counts the rest.
func shortList(count int, item func(int) string) string {
	const shown = 20
	var items []string
	for i := range min(count, shown) {
		items = append(items, item(i))
	}
	if count > shown {
		items = append(items, fmt.Sprintf("and %d more", count-shown))
	}
	return strings.Join(items, ", ")
}
