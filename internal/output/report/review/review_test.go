package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func result(id string, verdict wire.Verdict, marks wire.Marks) wire.Result {
	return wire.Result{ID: id, Title: "title of " + id, Position: "a.claim:1", Verdict: verdict, OK: true, Marks: marks}
}

func reviewOf(results ...wire.Result) *Review {
	return Of(report.Document{Checks: []wire.Check{{Kind: wire.CheckKind, Results: results}}})
}

// written has a line for each heading, paragraph, row and item. Bold words are between stars.
func written(blocks []Block) string {
	var b strings.Builder
	line := func(prefix string, texts ...Text) {
		b.WriteString(prefix)
		for _, span := range joined(" | ", texts...) {
			if span.Style.IsStrong() {
				span.Text = "*" + span.Text + "*"
			}
			b.WriteString(span.Text)
		}
		b.WriteString("\n")
	}
	for _, block := range blocks {
		switch {
		case block.Heading != nil:
			line("# " + block.Heading.Text)
		case block.Table != nil:
			for _, row := range block.Table.Rows {
				line("", row...)
			}
		case block.List != nil:
			for _, item := range block.List.Items {
				line(strings.Repeat("  ", item.Depth)+"- ", item.Text)
			}
		default:
			line("", block.Paragraph, block.Remark)
		}
	}
	return b.String()
}

func mustHaveInOrder(t *testing.T, text string, wanted ...string) {
	t.Helper()
	rest := text
	for _, want := range wanted {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in\n%s", want, text)
		}
	}
}

func TestFaultsComeGravestFirst(t *testing.T) {
	results := []wire.Result{result("open", wire.Inconclusive, wire.Marks{})}
	for _, word := range slices.Backward(syntax.Faults) {
		results = append(results, result(word, wire.Refuted, wire.Marks{Fault: word}))
	}
	results = append(results,
		result("needed", wire.Refuted, wire.Marks{}),
		result("theorem", wire.Refuted, wire.Marks{Main: true, Label: "Theorem 9", Effect: "the rate is lost", Needs: []string{"needed"}, Repairs: []string{"mended", "gone"}}),
		result("mended", wire.Survived, wire.Marks{}))
	wanted := []string{
		"Theorem 9 Refuted: title of theorem. | *fails* | the rate is lost. Its printed proof relies on needed (fails). Repair: mended (stands on a search); gone (not in this report).",
		"# Main results that do not stand", "- *Theorem 9*: *fails*", "- needed: *fails*", "The printed proof of Theorem 9 (fails) relies on it.",
	}
	for _, word := range syntax.Faults {
		wanted = append(wanted, "- "+word+": *")
	}
	text := written(reviewOf(results...).Parts[0].Blocks())
	if mustHaveInOrder(t, text, append(wanted, "# Left undecided", "- open: ")...); strings.Contains(text, "*title") {
		t.Errorf("a false statement is in bold:\n%s", text)
	}
}

func TestNoMarkOverstatesAVerdict(t *testing.T) {
	unexpected := result("c", wire.Refuted, wire.Marks{Effect: "It holds."})
	sampled := result("c", wire.Refuted, wire.Marks{Fault: "misprint"})
	unexpected.OK, sampled.Evidence = false, wire.Statistical
	for want, r := range map[string]wire.Result{
		"*stands on a search* | Its file marks it with “fault error”, but this run did not refute it. Its file, which expects another verdict, says: “All is lost.”\n" +
			"No fault was found": result("c", wire.Survived, wire.Marks{Fault: "error", Why: "It is false.", Effect: "All is lost."}),
		"*vacuous as printed* | No loss fits. What is checked in its place is proved.":                  result("c", wire.Proved, wire.Marks{Fault: "vacuous", Why: "No loss fits."}),
		"*cannot be checked as printed* | It has a counterexample. What is checked in its place fails.": result("c", wire.Refuted, wire.Marks{Fault: "uncheckable"}),
		"*fails* | It has a counterexample. Its file, which expects another verdict, says":              unexpected,
		"*fails, by statistical evidence*":                                                              sampled,
	} {
		mustHaveInOrder(t, written(reviewOf(r).Parts[0].Blocks()), want)
	}
}

func TestAFileWithNoMarksGetsTheSameReport(t *testing.T) {
	lemma, theorem, corollary := result("lemma", wire.Proved, wire.Marks{}), result("theorem", wire.Proved, wire.Marks{}), result("corollary", wire.Proved, wire.Marks{})
	lemma.RestsOn, theorem.RestsOn, corollary.RestsOn = []string{"lib.x"}, []string{"lib.x", "lemma"}, []string{"lib.x", "lemma", "theorem"}
	wrong, hopeful := result("wrong", wire.Refuted, wire.Marks{}), result("hopeful", wire.Survived, wire.Marks{})
	hopeful.Steps = []wire.Step{{Text: "use wrong with x = 1", Verdict: wire.Inconclusive, Reason: wire.Cited}, {Text: "have 2 < 1", Line: 7, Verdict: wire.Refuted}}
	other := result("other", wire.Proved, wire.Marks{})
	other.Position = "b.claim:1"
	r := reviewOf(lemma, theorem, corollary, wrong, hopeful, other)
	mustHaveInOrder(t, written(r.Opening()), "*a.claim*. Of the 2 main results checked here, 1 is proved and 1 stands on a search.", "*b.claim*. The one main result checked here is proved.")
	mustHaveInOrder(t, written(r.Parts[0].Blocks()),
		"\ncorollary title of corollary. | *proved*", "\nhopeful title of hopeful. | *stands on a search*", "No claim is marked as a main result",
		"# False statements\n- wrong: *fails*", "It is cited by hopeful (stands on a search).", "# False steps", "The step on line 7, have 2 < 1, is false.",
		"- corollary: *proved*\n  - theorem: *proved*\n    - lemma: *proved*\n      - lib.x: *proved*\n- hopeful: *stands on a search*\n  - wrong: *fails*\n")
}

func TestAPartIsOneVersionOfAPaper(t *testing.T) {
	var results []wire.Result
	for i, version := range []string{"v1", "v2", "v1"} {
		r := result(fmt.Sprint("c", i), wire.Proved, wire.Marks{Main: true, Label: fmt.Sprint("Theorem ", 10-i)})
		r.Paper, r.Position = &wire.Paper{Title: "T", Version: version, Notes: []string{"a scan"}}, fmt.Sprintf("%d.claim:1", i)
		results = append(results, r)
	}
	r := reviewOf(results...)
	text := written(r.Parts[0].Blocks())
	if mustHaveInOrder(t, text, "# T\nVersion checked: *v1*", "Theorem 8", "Theorem 10"); len(r.Parts) != 2 || strings.Count(text, "a scan") != 1 {
		t.Errorf("%d parts, the first:\n%s", len(r.Parts), text)
	}
}

func TestEveryRelianceIsShownOnceInACycleOrALongChain(t *testing.T) {
	const length = 20
	var results []wire.Result
	for i := range length {
		results = append(results, result(fmt.Sprint("c", i), wire.Survived, wire.Marks{Needs: []string{fmt.Sprint("c", (i+1)%length)}}))
	}
	part := reviewOf(results...).Parts[0]
	items := reliances[0].trees(part).Items
	if below := slices.DeleteFunc(items, func(item Item) bool { return item.Depth == 0 }); len(below) != length || len(part.main) != length {
		t.Errorf("%d reliances and %d main results:\n%s", len(below), len(part.main), written(part.Blocks()))
	}
}

func TestTheFirstReleasesCatalogGetsTodaysMarks(t *testing.T) {
	old := result("efld.theorem4", wire.Refuted, wire.Marks{})
	old.Notes = []string{"error: the proof loses a term.", "Repair: efld.theorem4_fixed.", "Kept."}
	check := wire.Check{Kind: wire.CheckKind, Catalog: true, Results: []wire.Result{old}}
	part := Of(report.Document{Checks: []wire.Check{check}}).Parts[0]
	if mustHaveInOrder(t, written(part.Blocks()), "arXiv:2201.03064v1", "*Theorem 4*: *fails*"); !slices.Equal(part.Claims[0].Notes, old.Notes[2:]) {
		t.Errorf("the notes are %q", part.Claims[0].Notes)
	}
	if mine := reviewOf(old).Parts[0]; mine.Title != "a.claim" || len(mine.Claims[0].Notes) != 3 {
		t.Errorf("a user's claim is taken for the catalog's: %+v", mine)
	}
}

func TestASurvivorSaysWhatWasCovered(t *testing.T) {
	r := result("c", wire.Survived, wire.Marks{})
	r.Coverage = &wire.Coverage{Sizes: []wire.CoveredSize{{Name: "d", Least: 1, Largest: 8, Count: 8}}}
	facts := reviewOf(r).Claims()[0].Facts()
	if !slices.ContainsFunc(facts, func(f Fact) bool { return f.Label == "Covered" && f.Text.String() == "d: 1 to 8" }) {
		t.Errorf("%+v", facts)
	}
}

func TestATraceHasNoSeed(t *testing.T) {
	fromTrace := wire.Train{Version: "1.2", Experiments: []wire.Experiment{{Name: "trace.csv"}}}
	if got := Provenance(report.Document{Trains: []wire.Train{fromTrace}}); got != "lemmacheck 1.2" {
		t.Errorf("alone: %s", got)
	}
	if got := Provenance(report.Document{Checks: []wire.Check{{Version: "1.2", Seed: 7}}, Trains: []wire.Train{fromTrace}}); got != "lemmacheck 1.2, seed 7" {
		t.Errorf("beside a check: %s", got)
	}
}
