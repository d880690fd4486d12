package report

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

const screenWidth = 80

// screen builds text for a terminal.
type screen struct {
	strings.Builder
	colour bool
}

// style is the parameter of an escape sequence that sets one.
type style string

const (
	bold   style = "1"
	alarm  style = "1;31"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

var statusStyles = map[string]style{
	string(wire.Proved): green, string(wire.Survived): cyan, string(wire.Refuted): red, string(wire.Inconclusive): yellow,
	string(wire.Met): green, string(wire.Violated): yellow, string(wire.Upheld): green, string(wire.Contradicted): alarm,
	string(wire.Reproduced): green, string(wire.NotReproduced): yellow,
}

func (s *screen) paint(style style, text string) string {
	if text = terminal.Inert(text); !s.colour || style == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// status pads a verdict or a status to a width, in its colour.
func (s *screen) status(word string, width int) string {
	return s.paint(statusStyles[word], word) + strings.Repeat(" ", max(0, width-len(word)))
}

// A relation stays on one line with its two sides.
const glue = "\x00"

var glueRelations = strings.NewReplacer(" = ", glue+"="+glue, " >= ", glue+">="+glue, " <= ", glue+"<="+glue)

// wrap writes text after a lead, and indents its later lines.
func (s *screen) wrap(lead string, indent int, text string) {
	line, empty := terminal.Inert(lead), true
	for word := range strings.FieldsSeq(glueRelations.Replace(terminal.Inert(text))) {
		word = strings.ReplaceAll(word, glue, " ")
		if !empty && utf8.RuneCountInString(line+word) >= screenWidth {
			s.WriteString(line + "\n")
			line, empty = strings.Repeat(" ", indent), true
		}
		if !empty {
			line += " "
		}
		line, empty = line+word, false
	}
	s.WriteString(strings.TrimRight(line, " ") + "\n")
}

// paragraph indents the first line of text by first, and the others by rest.
func (s *screen) paragraph(first, rest int, text string) {
	s.wrap(strings.Repeat(" ", first), rest, text)
}

// labelled starts text in a column, after its label.
func (s *screen) labelled(label string, column int, text string) {
	s.wrap(fmt.Sprintf("%-*s", column, label), column, text)
}

func (s *screen) flush(w io.Writer) error {
	_, err := io.WriteString(w, s.String())
	return err
}
