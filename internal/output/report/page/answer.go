package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// answer is what the page opens with.
type answer struct {
	Failed, Catalog bool
	// ClaimsSentence and BoundsSentence are empty without claims or experiments.
	ClaimsSentence, BoundsSentence string
	Counts                         []verdictCount
	Lists                          []claimList
	Grids                          []boundGrid
}

type verdictCount struct {
	Verdict wire.Verdict
	Meaning string
	N       int
}

type claimList struct {
	Title, Preface string
	Folded         bool
	Claims         []claimView
}

var meanings = map[wire.Verdict]string{
	wire.Proved: "true at every point", wire.Survived: "no counterexample, and no proof",
	wire.Refuted: "with a counterexample", wire.Inconclusive: "vacuous, undefined or undecided",
}

func answerOf(d report.Document, claims []claimView, trains []trainView) answer {
	a := answer{Failed: d.Failed(), Catalog: slices.ContainsFunc(claims, func(c claimView) bool { return c.Catalog })}
	if len(d.Checks) > 0 {
		a.ClaimsSentence = d.Summary()
		for _, verdict := range report.Verdicts {
			a.Counts = append(a.Counts, verdictCount{verdict, meanings[verdict], len(filter(claims, func(c claimView) bool { return c.Verdict == verdict }))})
		}
		a.Lists = claimLists(claims)
	}
	var experiments []experimentView
	for _, train := range trains {
		experiments = append(experiments, train.Experiments...)
		const columns = 4
		for some := range slices.Chunk(train.Experiments, columns) {
			a.Grids = append(a.Grids, gridOf(some))
		}
	}
	if len(trains) > 0 {
		a.BoundsSentence = boundsSentence(experiments)
	}
	return a
}

func filter(claims []claimView, keep func(claimView) bool) []claimView {
	return slices.DeleteFunc(slices.Clone(claims), func(c claimView) bool { return !keep(c) })
}

// claimLists calls a paper's statement false only if this run refuted it.
func claimLists(claims []claimView) []claimList {
	classed := func(class report.Standing, needsRefutation bool) []claimView {
		return filter(claims, func(c claimView) bool {
			standing, _ := c.Standing()
			return standing == class && c.OK && (!needsRefutation || c.Verdict == wire.Refuted)
		})
	}
	lists := []claimList{
		{Title: "Not as expected", Claims: filter(claims, func(c claimView) bool { return !c.OK })},
		{Title: "Refuted, as expected", Claims: filter(claims, func(c claimView) bool { return c.OK && !c.Catalog && c.Verdict == wire.Refuted })},
		{
			Title: "Statements that fail as printed", Claims: classed(report.Erroneous, true),
			Preface: "A step that fails need not affect the result that it serves. Follow a link for the counterexample and the repair.",
		},
		{
			Title: "Misprints", Claims: classed(report.Misprint, true), Folded: true,
			Preface: "These fail to the letter, and what is meant is clear. Some may be faults of our scanned copy.",
		},
		{
			Title: "Vacuous as printed", Claims: classed(report.Vacuous, false), Folded: true,
			Preface: "Their hypotheses leave out the case that they are meant for. The verdict is that of what we check in their place.",
		},
		{
			Title: "Readings that fail", Claims: classed(report.Reading, true), Folded: true,
			Preface: "A reader might take the text this way. The authors need not mean it so.",
		},
		{
			Title: "Not checkable as printed", Claims: classed(report.Uncheckable, false), Folded: true,
			Preface: "Something is left open, or we could not read it. The verdict is that of our own precise version.",
		},
	}
	return slices.DeleteFunc(lists, func(l claimList) bool { return len(l.Claims) == 0 })
}

func boundsSentence(experiments []experimentView) string {
	counts, met, unguaranteed := map[string]int{}, 0, 0
	for _, e := range experiments {
		for _, b := range e.Bounds {
			switch {
			case b.Value == nil:
			case b.Hypotheses == wire.Met:
				met++
				counts[report.Outcome(b)]++
			default:
				unguaranteed++
			}
		}
	}
	var parts []string
	for _, outcome := range []string{string(wire.Contradicted), string(wire.Upheld), "vacuous", string(wire.Unresolved)} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprint(counts[outcome], " ", outcome))
		}
	}
	text := report.Count(len(experiments), "experiment") + ": "
	if met == 0 {
		return text + "no bound is known to meet its hypotheses, so none is a guarantee."
	}
	text += fmt.Sprintf("%s with hypotheses met (%s).", report.Count(met, "bound"), strings.Join(parts, ", "))
	if counts[string(wire.Contradicted)] == 0 {
		text += " None was contradicted."
	}
	if unguaranteed > 0 {
		text += fmt.Sprintf(" Hypotheses fail or are unchecked for %d more.", unguaranteed)
	}
	return text
}

// boundGrid has a row for each bound, and a column for each of a few experiments.
type boundGrid struct {
	Experiments []experimentView
	Rows        []boundRow
}

type boundRow struct {
	ID    string
	Cells []*wire.Bound // nil where an experiment lacks the bound
}

func gridOf(experiments []experimentView) boundGrid {
	grid, rows := boundGrid{Experiments: experiments}, map[string]int{}
	for column, e := range experiments {
		for _, b := range e.Bounds {
			if _, listed := rows[b.ID]; !listed {
				rows[b.ID] = len(grid.Rows)
				grid.Rows = append(grid.Rows, boundRow{b.ID, make([]*wire.Bound, len(experiments))})
			}
			grid.Rows[rows[b.ID]].Cells[column] = &b
		}
	}
	grid.Rows = slices.DeleteFunc(grid.Rows, func(row boundRow) bool {
		return !slices.ContainsFunc(row.Cells, func(b *wire.Bound) bool { return b != nil && report.Comparison(*b) != "" })
	})
	return grid
}
