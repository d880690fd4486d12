package review

import (
	"slices"
	"strings"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
)

var catalog = sync.OnceValue(func() map[string]resolve.Info {
	byID := map[string]resolve.Info{}
	for _, c := range theory.Catalog() {
		byID[c.ID()] = (*instance.Claim)(c).Info()
	}
	return byID
})

// withCatalogMarks gives a result of the first release's catalog the paper and the marks that its claim has today.
// They replace the notes that stood for them, which began with the fault's word or with "Repair".
func withCatalogMarks(c report.Claim) report.Claim {
	if !c.Catalog || c.Paper != nil {
		return c
	}
	today, known := catalog()[c.ID]
	if !known {
		return c
	}
	c.Paper, c.Marks = (*wire.Paper)(today.Paper), wire.Marks(today.Marks)
	c.Notes = slices.DeleteFunc(slices.Clone(c.Notes), func(note string) bool {
		word, _, _ := strings.Cut(note, ": ")
		return word == "Repair" || slices.Contains(syntax.Faults, word)
	})
	return c
}
