package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// withColumn is a table of 200 rows, sorted by class, with a column beside its one real feature.
func withColumn(name string, cell func(row int) any) string {
	text := name + ",noise,kind\n"
	for row := range 200 {
		text += fmt.Sprintf("%v,%d.5,%d\n", cell(row), row*row%17, row/100)
	}
	return text
}

func TestRowNumbersAreLeftOutWithAWarning(t *testing.T) {
	order := montecarlo.Stream(1, "rows").Perm(1000)
	filtered := slices.Sorted(slices.Values(order[:200]))
	for name, cell := range map[string]func(int) any{
		"X":            func(row int) any { return row + 1 },
		"sample":       func(row int) any { return fmt.Sprintf(`"%d.0"`, row+1001) },
		"down":         func(row int) any { return 200 - row },
		"by the hour":  func(row int) any { return 1_700_000_000 + 3600*row },
		"filtered":     func(row int) any { return filtered[row] },
		"shuffled":     func(row int) any { return order[row] },
		"joined":       func(row int) any { return row % 80 },
		"...1":         func(row int) any { return order[row] / 10 },
		"Unnamed: 0.1": func(row int) any { return order[row] / 10 },
		"":             func(row int) any { return fmt.Sprint("row", row) },
	} {
		s := load(t, "", tableKeys(t, withColumn(name, cell))...)
		if s.Features() != 1 || len(s.Warnings) != 1 || !strings.HasPrefix(s.Warnings[0], "column 1, ") || !strings.Contains(s.Warnings[0], "is left out") {
			t.Errorf("%q: %d features, and the warnings %q", name, s.Features(), s.Warnings)
		}
	}
	refuses(t, "list it in data.keep", "", tableKeys(t, "day,kind\n1,a\n2,b\n3,a\n4,b\n")...)
}

func TestRealFeaturesStay(t *testing.T) {
	rng := montecarlo.Stream(1, "features")
	for name, cell := range map[string]func(int) any{
		"hour":       func(row int) any { return row % 24 },
		"week":       func(row int) any { return row%52 + 1 },
		"sorted age": func(row int) any { return 20 + row/4 },
		"income":     func(int) any { return rng.IntN(100_000) },
		"index":      func(int) any { return 1 + rng.Float64() },
		"constant":   func(int) any { return 3 },
	} {
		if s := load(t, "", tableKeys(t, withColumn(name, cell))...); s.Features() != 2 || s.Warnings != nil {
			t.Errorf("%q: %d features, and the warnings %q", name, s.Features(), s.Warnings)
		}
	}
	if s := load(t, "", tableKeys(t, withColumn("Day", func(row int) any { return row }), "data.keep=day")...); s.Features() != 2 || s.Warnings != nil {
		t.Errorf("data.keep left %d features, and the warnings %q", s.Features(), s.Warnings)
	}
	s := load(t, "", tableKeys(t, withColumn("time", func(row int) any { return float64(row*row) / 7 }))...)
	if s.Features() != 2 || len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "rises or falls with every row") {
		t.Errorf("a time left %d features, and the warnings %q", s.Features(), s.Warnings)
	}
}

func TestFormat1KeepsItsFeaturesAndClasses(t *testing.T) {
	table := "X,mass,kind\n1,2,a\n2,7,b\n3,1,?\n4,8,a\n5,2,b\n6,8,?\n"
	s, err := LoadForFormat1(t.Context(), experiment(t, tableKeys(t, table)...), "")
	if err != nil || s.Features() != 2 || s.Classes != 3 || len(s.Warnings) != 2 {
		t.Errorf("got %+v, %v", s, err)
	}
}
