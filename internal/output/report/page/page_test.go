package page

import (
	"html"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/testkit/sample"
)

func pageOf(t *testing.T, check wire.Check, train wire.Train) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, report.Document{Checks: []wire.Check{check}, Trains: []wire.Train{train}}); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

var markup = regexp.MustCompile(`(?s)<style>.*?</style>|<[^>]*>`)

func wordsOf(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(markup.ReplaceAllString(page, " "))), " ")
}

func TestThePageOpensWithTheAnswer(t *testing.T) {
	page := pageOf(t, sample.Check(), sample.Train())
	rest := wordsOf(page)
	for _, want := range []string{
		"1 claim not as expected: wrong was expected to hold, but fails.", "On squares (v2). The one main result checked here is proved.",
		"4 bounds with hypotheses met (4 upheld). None was contradicted. Hypotheses fail or are unchecked for 4 more.",
		"Version checked: v2", "Main results", "Faults, gravest first", "Which proofs rest on which", "other.claim",
		"0.3 upheld hypotheses violated: no guarantee", "Noise helps.", "reproduced (perhaps scaled down)",
		"efld.theorem2 (violated)", "Every bound assumes", "The sweep over alpha", "Label noise",
		"Factor the difference.", "Stated constant C = 2 Sharpest fails for C < 1 ; proved for C = 1.01",
		"Counterexample x = 2", "witness x = 2", "lemmacheck check 'my lemmas.claim' --claim wrong --seed 7",
		"x ≈ [3.33333e-22, 0] exact values x = [1/3000000000000000000000, 0]",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in\n%s", want, wordsOf(page))
		}
	}
	if outside := regexp.MustCompile(`(src|href)="[^#]|url\([^d]|<script`).FindString(page); outside != "" {
		t.Errorf("the page is not self-contained: %s", outside)
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	page := pageOf(t, sample.Check(), sample.Train())
	links := regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1)
	for _, link := range links {
		if strings.Count(page, ` id="`+link[1]+`"`) != 1 {
			t.Errorf("the link to %s has no one target", link[1])
		}
	}
	if len(links) == 0 {
		t.Error("the page has no link")
	}
}

func TestANoteLinksToTheClaimThatItNames(t *testing.T) {
	check := sample.Check()
	check.Results[0].ID, check.Results[1].Notes = "a.fixed", []string{"Not a.gone, but a.fixed."}
	if page := pageOf(t, check, wire.Train{}); !strings.Contains(page, `Not a.gone, but <a href="#claim-a.fixed"><code>a.fixed</code></a>.`) {
		t.Error(wordsOf(page))
	}
}

func TestAContradictionIsInTheAnswer(t *testing.T) {
	train := sample.Train()
	train.Experiments[0].Bounds[1].Status = wire.Contradicted
	if words := wordsOf(pageOf(t, sample.Check(), train)); !strings.Contains(words, "(1 contradicted, 3 upheld)") || strings.Contains(words, "None was") {
		t.Error(words)
	}
}

const hazards = `"'></pre></style></svg></math><img src=x onerror=alert(1)><!--&lt;`

func TestTextStaysTextInHTML(t *testing.T) {
	for _, named := range []bool{false, true} {
		check, train := sample.Tainted(hazards+"\u202e", named)
		page := pageOf(t, check, train)
		if strings.Contains(page, "<img") || strings.Contains(page, "\u202e") || !strings.Contains(wordsOf(page), "below its root"+hazards) {
			t.Errorf("named %v: %s", named, wordsOf(page))
		}
	}
}

func TestEditedNumbersGiveAPage(t *testing.T) {
	for _, n := range []int{0, -1, math.MaxInt} {
		edit := func(int) int { return n }
		if page := pageOf(t, sample.Edit(sample.Check(), true, edit), sample.Edit(sample.Train(), true, edit)); !strings.HasSuffix(page, "</html>\n") {
			t.Errorf("%d: the page is cut short", n)
		}
	}
}

func TestThePageGivesDivergenceFirstAndTheExactGap(t *testing.T) {
	train := sample.Train()
	train.Experiments[0].ExactGap = new(0.0625)
	train.Experiments[1] = wire.Experiment{Name: "wild", Runs: 2, Diverged: []wire.DivergedRun{{Run: 0, Step: 3}, {Run: 1, Step: 4}}}
	answer, rest, _ := strings.Cut(wordsOf(pageOf(t, sample.Check(), train)), "The runs")
	if !strings.Contains(answer, "not measured 2 runs diverged") || !strings.Contains(rest, "exact gap 0.0625") || strings.Contains(rest, "of 0 steps") {
		t.Error(answer, rest)
	}
}

func TestAConstantThatFailsWithNoBestValueIsSaidToFail(t *testing.T) {
	check := sample.Check()
	check.Results[0].Constant = &wire.Constant{Name: "C", Stated: "2", RuledOut: "2"}
	if words := wordsOf(pageOf(t, check, wire.Train{})); !strings.Contains(words, "Sharpest fails for C = 2 ; no value is proved") {
		t.Error(words)
	}
}
