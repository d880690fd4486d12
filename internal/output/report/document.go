// Package report renders results: as text for a terminal, and for CI. Its sub-packages make the
// reports for readers, so that this one stays light to link: review says what they hold, and page and appendix write it.
//
// A result may have been edited by hand, so every string in it is treated as a user's text.
package report

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Document is all that one report shows. None of its checks is a shard, unless it is the only one.
type Document struct {
	Checks []wire.Check
	Trains []wire.Train
}

// Failed reports whether a claim missed its expectation or was not reached, or a bound was contradicted.
func (d Document) Failed() bool {
	for _, check := range d.Checks {
		if check.Interrupted || slices.ContainsFunc(check.Results, func(r wire.Result) bool { return !r.OK }) {
			return true
		}
	}
	return slices.ContainsFunc(d.Trains, wire.Train.Contradicted)
}

// Claim is a result, with what it needs from the run that it came from.
type Claim struct {
	wire.Result
	Catalog bool
	// Run is the place of its check among the document's.
	Run int
	// Repeat has the commands that give the result again.
	Repeat []string
}

// Claims lists the results in order. A result of tighten lends its constant to the
// check of the same claim; it is listed too only if it has no such check, or another verdict.
func (d Document) Claims() []Claim {
	type identity struct {
		id, source string
		verdict    wire.Verdict
	}
	var claims []Claim
	checked := map[identity]int{}
	for _, kind := range []string{wire.CheckKind, wire.TightenKind} {
		for run, check := range d.Checks {
			if check.Kind != kind {
				continue
			}
			for _, r := range check.Results {
				key, repeat := identity{r.ID, r.Source, r.Verdict}, RepeatCommand(check, r)
				if at, ok := checked[key]; ok && kind == wire.TightenKind && claims[at].Constant == nil {
					claims[at].Constant, claims[at].Repeat = r.Constant, append(claims[at].Repeat, repeat)
					continue
				}
				checked[key] = len(claims)
				claims = append(claims, Claim{Result: r, Catalog: check.Catalog, Run: run, Repeat: []string{repeat}})
			}
		}
	}
	return claims
}
