package page

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/report/figure"
	"github.com/lemmacheck/lemmacheck/internal/output/report/mathml"
)

type claimView struct {
	report.Claim
	Anchor string
	// Class is the standing in words, and Remarks the notes without the word that gave it.
	Class   string
	Remarks [][]phrase
	// Statement and Chart are nil if they cannot be made.
	Statement *mathml.Statement
	Chart     *figure.Chart
}

var classes = map[report.Standing]string{
	report.Erroneous: "false as printed", report.Misprint: "misprint", report.Vacuous: "vacuous as printed",
	report.Reading: "one reading", report.Uncheckable: "not checkable as printed",
}

// phrase is a stretch of a note. One with an anchor is the id of another claim.
type phrase struct{ Text, Anchor string }

func anchorOf(id string) string { return "claim-" + terminal.Inert(id) }

// An id with no dot or underscore may be an ordinary word.
var compoundID = regexp.MustCompile(`\w+(?:[._]\w+)+`)

func linked(note string, ids map[string]int) (phrases []phrase) {
	start := 0
	for _, at := range compoundID.FindAllStringIndex(note, -1) {
		if id := note[at[0]:at[1]]; ids[id] > 0 {
			phrases, start = append(phrases, phrase{Text: note[start:at[0]]}, phrase{id, anchorOf(id)}), at[1]
		}
	}
	return append(phrases, phrase{Text: note[start:]})
}

func claimViews(claims []report.Claim) []claimView {
	views, ids := make([]claimView, len(claims)), map[string]int{}
	for i, c := range claims {
		views[i] = claimView{Claim: c, Anchor: anchorOf(c.ID)}
		if ids[c.ID]++; ids[c.ID] > 1 {
			views[i].Anchor += fmt.Sprint("-", ids[c.ID])
		}
	}
	for i, c := range claims {
		v, notes := &views[i], slices.Clone(c.Notes)
		if standing, note := c.Standing(); standing != "" {
			v.Class, notes[0] = classes[standing], sentence(note)
		}
		for _, note := range notes {
			v.Remarks = append(v.Remarks, linked(note, ids))
		}
		if c.Catalog {
			v.Title = sentence(c.Title)
		}
		if statement, ok := mathml.Typeset(c.Source); ok {
			v.Statement = &statement
		}
		if chart, ok := figure.OfClaim(c.Result); ok {
			v.Chart = &chart
		}
	}
	return views
}

// sentence starts a note or a title with a capital, unless its first word may be mathematics.
func sentence(note string) string {
	if word := firstWord.FindStringSubmatch(note); word != nil && !symbols()[word[1]] {
		return string(note[0]-'a'+'A') + note[1:]
	}
	return note
}

// symbols are the builtins and the Greek letters that may start a phrase.
var symbols = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{"alpha": true, "beta": true, "delta": true, "eta": true, "sigma": true, "theta": true}
	for _, builtin := range instance.Builtins() {
		names[builtin.Name] = true
	}
	return names
})

var firstWord = regexp.MustCompile(`^(a|[a-z]{2,})(?:[-, ]+[\pL\d]|\. \d)`)
