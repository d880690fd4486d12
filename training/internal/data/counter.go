package data

// A column that numbers the rows tells where a row stood in the file. If the rows were ever sorted
// by class, that gives the label away, and a model of pure noise scores well on the test rows.

import (
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

var (
	// namelessColumn matches what a column without a name is called, here and by pandas.
	namelessColumn = regexp.MustCompile(`^(unnamed\W*_?\d+)?$`)
	// indexName matches the other names that pandas, Arrow, readr and tibble give to row numbers.
	indexName = regexp.MustCompile(`^(unnamed\W*_?[\d._xy]+|\.\.\.\d+|index|level_\d+|__index_level_\d+__|row[._]?(id|names?))$`)
)

// numbersRows reports whether a column holds row numbers, by its values or by a name that only they get.
func (c *column) numbersRows() bool {
	// Above 2^53 every float is whole.
	notWhole := func(x float64) bool { return x != math.Trunc(x) || math.Abs(x) > 1<<53 }
	if len(c.values) < 3 || slices.ContainsFunc(c.values, notWhole) {
		return false
	}
	return indexName.MatchString(c.name) || counts(c.values, 1) || counts(c.values, -1) || identifies(c.values)
}

// counts reports whether the values go on by step from row to row. They may start again now and then, as in tables that were joined.
func counts(values []float64, step float64) bool {
	// Minutes, hours, days of the month and weeks of the year start again more often than this.
	const rowsPerBreak = 70
	breaks := 0
	for i := 1; i < len(values); i++ {
		if values[i]-values[i-1] != step {
			breaks++
		}
	}
	// A short table may still be two that were joined.
	return breaks <= len(values)/rowsPerBreak || len(values) >= telling && breaks == 1
}

// identifies reports whether whole numbers all differ, though they lie so close together that measurements
// would repeat. So do row numbers after the rows were shuffled or filtered.
func identifies(values []float64) bool {
	// Where independent draws are expected to give this many equal pairs, the chance of none is below 1 in 1000.
	const equalPairs = 7
	sorted := slices.Sorted(slices.Values(values))
	var step int64 // the greatest that all the gaps are multiples of
	for i := 1; i < len(sorted); i++ {
		gap := int64(sorted[i]) - int64(sorted[i-1])
		if gap == 0 {
			return false
		}
		for gap != 0 {
			step, gap = gap, step%gap
		}
	}
	rows, possible := float64(len(values)), (sorted[len(sorted)-1]-sorted[0])/float64(step)+1
	return rows*(rows-1)/2 >= equalPairs*possible
}

// telling is the number of rows from which their order is no accident.
const telling = 20

// followsOrder reports whether the values rise with every row, or fall with every row, as a time does.
func (c *column) followsOrder() bool {
	if len(c.values) < telling {
		return false
	}
	steps := floats.SubTo(make([]float64, len(c.values)-1), c.values[1:], c.values[:len(c.values)-1])
	return floats.Min(steps) > 0 || floats.Max(steps) < 0
}
