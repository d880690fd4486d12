package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func TestTrainText(t *testing.T) {
	failing := []wire.Hypothesis{{Statement: "alpha^2 >= 8 c2 Delta^2", Status: wire.Violated, Ratio: new(1.5e-6), Detail: strings.Repeat("a sample has Delta >= 90 ", 5)}}
	result := wire.Train{
		Experiments: []wire.Experiment{{
			Name: "mine\x1b[2J", N: 50, Runs: 3, Diverged: []wire.DivergedRun{{Run: 2, Step: 17}}, Gap: &wire.Estimate{Mean: 0.03, Level: 0.95},
			Bounds: []wire.Bound{
				{ID: "good", Value: new(0.6), Hypotheses: wire.Met, Status: wire.Upheld},
				{ID: "failing", Value: new(0.5), Hypotheses: wire.Violated, Status: wire.Upheld, Checks: failing},
				{ID: "large", Value: new(12345.6), Vacuous: true, Hypotheses: wire.Violated, Status: wire.Upheld, Checks: failing},
				{ID: "sparse", Value: new(0.25), Interpolated: true, Hypotheses: wire.Unchecked, Status: wire.Unresolved, Unconfirmed: "its constant"},
				{ID: "absent", Needs: "incoherence", Hypotheses: wire.Met},
			},
		}},
		Findings: []wire.Finding{{ID: "efld.exp.noise", Verdict: wire.NotReproduced, Claim: "It helps.", Evidence: "it did not"}},
	}
	var plain, coloured strings.Builder
	if TrainText(&plain, result, false) != nil || TrainText(&coloured, result, true) != nil {
		t.Fatal("could not write")
	}
	text := plain.String()
	for _, want := range []string{
		`good +0.6 +met +upheld\n`, `failing +0.5 +violated +upheld, no guarantee\n`, `large .* vacuous, no guarantee\n`, `~0.25`,
		`absent +- .* needs the column incoherence`, `failing, large: .* ratio of 1.5e-06`, `sparse: unconfirmed`,
		`1 run diverged`, `efld.exp.noise +not reproduced`, `mine\\x1b`,
	} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("no match for %s in\n%s", want, text)
		}
	}
	if long := regexp.MustCompile(`.{81}`).FindString(text); long != "" {
		t.Errorf("too wide: %s", long)
	}
	if got := coloured.String(); got == text || regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(got, "") != text {
		t.Errorf("colour changes the layout:\n%s", got)
	}
}
