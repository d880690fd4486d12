package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// BoundsSentence counts how the bounds fared in all the experiments. It is empty if there is none.
func BoundsSentence(trains []wire.Train) string {
	counts, experiments, met, unguaranteed := map[string]int{}, 0, 0, 0
	for _, train := range trains {
		for _, e := range train.Experiments {
			experiments++
			for _, b := range e.Bounds {
				switch {
				case b.Value == nil:
				case b.Hypotheses == wire.Met:
					met++
					counts[report.Comparison(b)]++
				default:
					unguaranteed++
				}
			}
		}
	}
	var parts []string
	for _, outcome := range []string{string(wire.Contradicted), string(wire.Upheld), "vacuous", string(wire.Unresolved)} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprint(counts[outcome], " ", outcome))
		}
	}
	text := report.Count(experiments, "experiment") + ": "
	switch {
	case experiments == 0:
		return ""
	case met == 0:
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

// BoundNotation goes below the formulas of a bound block.
const BoundNotation = "The gap is the expected test loss less the training loss. A sum over the steps is averaged over the runs, except inside mean()."

// BoundRemarks says in whole sentences how a bound's value came about.
func BoundRemarks(b wire.Bound) (remarks []string) {
	if b.Interpolated {
		remarks = append(remarks, "The value is an estimate, interpolated over steps that were not logged.")
	}
	if b.Note != "" {
		remarks = append(remarks, closed("Computed "+b.Note))
	}
	if b.Unconfirmed != "" {
		remarks = append(remarks, closed("Unconfirmed: "+b.Unconfirmed))
	}
	if b.Undefined != "" {
		remarks = append(remarks, closed("Undefined: "+b.Undefined))
	}
	return append(remarks, b.Remarks...)
}

// Experiment is one setting without its charts: what was measured, and each bound with its hypotheses.
func Experiment(e wire.Experiment) []Block {
	sentences := []Text{plain(report.Setting(e) + "."), plain(report.Divergence(e))}
	for _, m := range report.Measurements(e) {
		sentences = append(sentences, plainf("The %s is %.4f (%s).", m.Name, m.Mean, m.Interval()))
	}
	if e.ExactGap != nil {
		sentences = append(sentences, plainf("The exact gap is %.4f.", *e.ExactGap))
	}
	for _, note := range e.Notes {
		sentences = append(sentences, plain(note))
	}
	t := &Table{Columns: []Column{{"Bound", 24}, {"Value", 10}, {"Hypotheses", 14}, {"Against the gap", 16}, {"Remarks", 36}}}
	for _, b := range e.Bounds {
		if report.Outcome(b) == "" {
			continue
		}
		var remarks []string
		for _, h := range b.Checks {
			if h.Status != wire.Met {
				remarks = append(remarks, closed(strings.TrimSuffix(fmt.Sprintf("%s: %s (%s)", h.Statement, h.Status, h.Detail), " ()")))
			}
		}
		remarks = append(remarks, BoundRemarks(b)...)
		t.Rows = append(t.Rows, []Text{
			code(b.ID), plain(report.BoundValue(b)), plain(string(b.Hypotheses)), plain(report.Outcome(b)), plain(strings.Join(remarks, " ")),
		})
	}
	blocks := []Block{heading(2, e.Name), {Paragraph: joined(" ", sentences...)}}
	if len(t.Rows) == 0 {
		return blocks
	}
	return append(blocks, Block{Table: t}, Block{Remark: plain(report.Assumptions(e))})
}

// Conclusions is what the experiments of one result show together.
func Conclusions(train wire.Train) (blocks []Block) {
	closest := &Table{Columns: []Column{{"Bound", 30}, {"Setting", 70}}}
	for _, c := range train.Closest {
		closest.Rows = append(closest.Rows, []Text{code(c.ID), plain(report.ClosestSetting(c))})
	}
	if len(closest.Rows) > 0 {
		blocks = append(blocks, heading(2, "Where each bound is closest to the gap"), Block{Table: closest})
	}
	findings := &Table{Columns: []Column{{"The paper claims", 27}, {"In these runs", 27}, {"What was seen", 46}}}
	for _, f := range train.Findings {
		verdict := styled(Unsure, string(f.Verdict))
		if f.Verdict == wire.Reproduced {
			verdict = styled(Holds, string(f.Verdict))
		}
		if f.Verdict != wire.FindingUnresolved {
			verdict = joined(" ", verdict, styled(Aside, "("+report.InBrief(report.Scale(f, train))+")"))
		}
		findings.Rows = append(findings.Rows, []Text{joined(" ", plain(f.Claim), code(f.ID)), verdict, plain(f.Evidence)})
	}
	if len(findings.Rows) > 0 {
		blocks = append(blocks, heading(2, "The paper’s claims about its experiments"),
			Block{Paragraph: plain(closed("These runs are " + report.Scale(train.Findings[0], train)))},
			Block{Remark: plain("The claims are in our words. Other runs than the paper’s do not settle what its own show.")}, Block{Table: findings})
	}
	return blocks
}

// DistinctBounds lists each bound that applies to some experiment, once.
func DistinctBounds(trains []wire.Train) (bounds []wire.Bound) {
	for _, train := range trains {
		for _, e := range train.Experiments {
			for _, b := range e.Bounds {
				same := func(other wire.Bound) bool { return other.ID == b.ID && other.Definition == b.Definition }
				if report.Outcome(b) != "" && !slices.ContainsFunc(bounds, same) {
					bounds = append(bounds, b)
				}
			}
		}
	}
	return bounds
}

// Sources says where each bound comes from.
func Sources(bounds []wire.Bound) []Block {
	t := &Table{Columns: []Column{{"Bound", 30}, {"Source", 70}}}
	for _, b := range bounds {
		if source := joined(": ", plain(b.Title), plain(b.Source)); len(source) > 0 {
			t.Rows = append(t.Rows, []Text{code(b.ID), source})
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return []Block{heading(2, "The sources of the bounds"), {Table: t}}
}

// Provenance names the versions and seeds behind a document.
func Provenance(d report.Document) string {
	var runs []string
	add := func(run string) {
		if !slices.ContainsFunc(runs, func(other string) bool { return other == run || strings.HasPrefix(other, run+",") }) {
			runs = append(runs, run)
		}
	}
	const seeded = "lemmacheck %s, seed %d"
	for _, check := range d.Checks {
		add(fmt.Sprintf(seeded, check.Version, check.Seed))
	}
	for _, train := range d.Trains {
		// The bounds of a user's trace come from no sweep, and from no seed of ours.
		if slices.ContainsFunc(train.Experiments, func(e wire.Experiment) bool { return e.Sweep != nil }) {
			add(fmt.Sprintf(seeded, train.Version, train.Seed))
		} else {
			add("lemmacheck " + train.Version)
		}
	}
	return strings.Join(runs, "; ")
}
