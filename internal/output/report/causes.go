package report

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// location is a place in a file. A part that is not known is zero.
type location struct {
	file         string
	line, column int
}

func (l location) prefix() string {
	if l.file == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", l.file, l.line)
}

// cause is one of the things that an error lists.
type cause struct {
	at            location
	summary, text string
}

// causesOf takes an error apart. A fault in a file that several others import is given once.
func causesOf(failure error) (causes []cause) {
	const longestSummary = 120
	seen := map[cause]bool{}
	var visit func(err error)
	visit = func(err error) {
		if list, ok := err.(interface{ Unwrap() []error }); ok { // Only a list itself is taken apart, so that no wrapper's words are lost.
			for _, inner := range list.Unwrap() {
				visit(inner)
			}
			return
		}
		c := cause{text: InertLines(err.Error())}
		c.summary, _, _ = strings.Cut(c.text, "\n")
		if placed, ok := errors.AsType[*syntax.Error](err); ok {
			c.at, c.summary = location{placed.Pos.File(), placed.Pos.Line(), placed.Pos.Column()}, terminal.Inert(placed.Cause)
		}
		if c.summary = syntax.Shorten(c.summary, longestSummary); !seen[c] {
			seen[c], causes = true, append(causes, c)
		}
	}
	visit(failure)
	return causes
}

// InertLines spells out every control character of a text but the ends of its lines.
func InertLines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = terminal.Inert(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}
