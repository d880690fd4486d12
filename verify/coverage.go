package verify

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// coverage lists the sizes and families that were searched. It is nil if the claim has none, and no long array.
func (c *checker) coverage() *wire.Coverage {
	var names []string
	sizes, choices := map[string][]int{}, map[string][]string{}
	for _, s := range slices.DeleteFunc(c.liveShapes(), func(s *shape) bool { return s.tooLarge }) {
		for _, f := range s.chosen.Fixed() {
			if !slices.Contains(names, f.Name) {
				names = append(names, f.Name)
			}
			if f.IsSize {
				sizes[f.Name] = append(sizes[f.Name], f.Size)
			} else if !slices.Contains(choices[f.Name], f.Text) {
				choices[f.Name] = append(choices[f.Name], f.Text)
			}
		}
	}
	if len(names) == 0 && len(c.far.Patterns) == 0 || c.isBound() { // the sizes of a bound's models are not the user's
		return nil
	}
	coverage := &wire.Coverage{Patterns: c.far.Patterns}
	for _, name := range names {
		values := slices.Compact(slices.Sorted(slices.Values(sizes[name])))
		if len(values) == 0 {
			coverage.Choices = append(coverage.Choices, wire.CoveredChoice{Name: name, Values: choices[name]})
			continue
		}
		size := wire.CoveredSize{Name: name, Least: values[0], Largest: values[len(values)-1], Count: len(values)}
		if followed := c.far.Largest[name]; followed > size.Largest {
			size.Followed = followed
		}
		coverage.Sizes = append(coverage.Sizes, size)
	}
	return coverage
}
