package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lemmacheck/lemmacheck/internal/input/table"
)

// A column is one that may be a feature.
type column struct {
	name  string
	index int
	// kept says that data.keep lists it, and nameless that it is left out whatever it holds.
	kept, nameless bool
	values         []float64
	// refusal is about its first cell that is no number.
	refusal error
	filled  bool // some cell is not empty
}

func (c *column) add(rows *table.Reader) error {
	if c.filled = c.filled || rows.Text(c.index) != ""; c.nameless {
		return nil
	}
	value, err := feature(rows, c.index)
	if err == nil {
		c.values = append(c.values, value)
	} else if c.refusal == nil {
		c.refusal = err
	}
	if c.refusal != nil && (len(c.values) > 0 || c.kept) {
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

// chooseFeatures leaves out the columns that are no features, and says which and why.
func chooseFeatures(columns []column, rules rules) (features []column, warnings []string) {
	var textual []string
	warn := func(c column, cause string) {
		warnings = append(warnings, fmt.Sprintf("column %d, %.60q, %s", c.index+1, c.name, cause))
	}
	for _, c := range columns {
		switch counter := !c.kept && c.numbersRows(); {
		case c.nameless:
			if c.filled {
				warn(c, "has no name of its own, like the row numbers of pandas and R, and is left out; to make it a feature, name it")
			}
			continue
		case c.refusal != nil:
			textual = append(textual, c.name)
			continue
		case counter && !rules.keepsCounters:
			warn(c, "numbers the rows, which can give the label away, and is left out; if it is a real feature, list it in data.keep")
			continue
		case counter:
			warn(c, "numbers the rows, which can give the label away and make the errors far too low. "+
				"It stays a feature, because this run folder began with it; to leave it out, train in a new folder")
		case !c.kept && c.followsOrder():
			warn(c, "rises or falls with every row, so it tells a row's place in the file. "+
				"It is a feature; list it in data.ignore if it is an id or a time, and otherwise in data.keep")
		}
		features = append(features, c)
	}
	if textual != nil {
		warnings = slices.Insert(warnings, 0, "these columns hold no numbers, and are left out: "+quoted(textual))
	}
	return features, warnings
}

// standardised returns the rows end to end. It standardises over all of them. That treats them
// all alike, so the rows of a random split stay exchangeable, which is what the bounds need.
func standardised(features []column) []float32 {
	values := make([]float32, len(features[0].values)*len(features))
	for k, column := range features {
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
			values[i*len(features)+k] = float32((v - mean) / deviation)
		}
	}
	return values
}
