package figure

import (
	"fmt"
	"iter"
	"regexp"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
)

var unsafeInName = regexp.MustCompile(`[^\pL\pN_]+`)

// Files gives every chart of a document a distinct file name, without an extension. A name has
// only small letters, digits, _ and -, so it stays in its folder and suits \includegraphics.
func Files(d report.Document) iter.Seq2[string, Chart] {
	return func(yield func(string, Chart) bool) {
		taken, more := map[string]bool{}, true
		name := func(owner string, charts ...Chart) {
			for _, c := range charts {
				base := fmt.Sprintf("%.50s-%s", strings.ToLower(owner), c.Name)
				base = strings.Trim(unsafeInName.ReplaceAllString(base, "-"), "-")
				name := base
				for n := 2; taken[name]; n++ {
					name = fmt.Sprint(base, "-", n)
				}
				taken[name], more = true, more && yield(name, c)
			}
		}
		for _, claim := range d.Claims() {
			if chart, ok := OfClaim(claim.Result); ok {
				name(claim.ID, chart)
			}
		}
		for _, train := range d.Trains {
			for _, e := range train.Experiments {
				name(e.Name, OfExperiment(e)...)
			}
			for _, sweep := range OfSweeps(train) {
				name(sweep.Name, sweep.Charts...)
			}
		}
	}
}
