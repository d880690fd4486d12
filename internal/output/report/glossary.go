package report

import (
	"io"
	"unicode/utf8"
)

// Entry is a term and its explanation, under an optional heading.
type Entry struct{ Section, Term, Text string }

// Glossary writes entries in two columns, for a terminal of 80 columns.
func Glossary(w io.Writer, entries []Entry) error {
	const widestTerm = 38
	width := 0
	for _, e := range entries {
		if n := utf8.RuneCountInString(e.Term); n <= widestTerm {
			width = max(width, n+2)
		}
	}
	var page screen
	for i, e := range entries {
		if i > 0 && e.Section != entries[i-1].Section {
			page.WriteString("\n")
		}
		if e.Section != "" && (i == 0 || e.Section != entries[i-1].Section) {
			page.WriteString(e.Section + "\n")
		}
		if utf8.RuneCountInString(e.Term) > widestTerm {
			page.WriteString(e.Term + "\n")
			e.Term = ""
		}
		page.labelled(e.Term, width, e.Text)
	}
	return page.flush(w)
}
