package report

import (
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Covered has a line for each size and family that a search tried, and one for the patterns.
func Covered(r wire.Result) (lines []string) {
	if r.Coverage == nil {
		return nil
	}
	for _, s := range r.Coverage.Sizes {
		line := fmt.Sprintf("%s: %d values from %d to %d", s.Name, s.Count, s.Least, s.Largest)
		switch s.Count {
		case 1:
			line = fmt.Sprintf("%s: %d", s.Name, s.Least)
		case s.Largest - s.Least + 1:
			line = fmt.Sprintf("%s: %d to %d", s.Name, s.Least, s.Largest)
		}
		if s.Followed > 0 {
			line += fmt.Sprintf(", and a few more up to %d", s.Followed)
		}
		lines = append(lines, line)
	}
	for _, c := range r.Coverage.Choices {
		lines = append(lines, c.Name+": "+strings.Join(c.Values, ", "))
	}
	if len(r.Coverage.Patterns) > 0 {
		lines = append(lines, "patterns of long arrays: "+strings.Join(r.Coverage.Patterns, ", "))
	}
	return lines
}
