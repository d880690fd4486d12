package bounds

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// twoRuns has no discrepancy, and a column of its own. Its totals of h/alpha^2 are 1 and 9.
const twoRuns = `run,step,alpha,eta,H,grad_variance,train_error,test_error,rare,early
a,1,2,0.5,-4,1,,,,1
a,2,1,0.25,2,2,0.1,0.2,1
b,1,2,0.5,4,3,,,,1
b,2,1,0.25,8,1,0.3,0.5
`

func ownBound(t *testing.T, setting Setting, lines string) wire.Bound {
	t.Helper()
	own, err := Parse("b.claim", []string{"def twice(x) = 2*x\nbound mine\n" + strings.ReplaceAll(lines, ";", "\n")})
	check(t, err)
	summary, err := NewSummary(setting)
	check(t, err)
	check(t, summary.SetBounds(own))
	check(t, summary.Read(t.Context(), "t.csv", strings.NewReader(twoRuns)))
	result, err := summary.Result()
	check(t, err)
	return *result.Bound("mine")
}

func TestOwnValues(t *testing.T) {
	for lines, want := range map[string]float64{
		"const K = 3; term h/alpha^2; value K*C*sqrt(total/n)":                     3 * math.Sqrt(0.5),
		"term H/alpha²; value mean(sqrt(total))":                                   2,
		"let root = sqrt(total); term h/alpha^2; value twice(mean(root)) - root^2": -1,
		"term gap = eta; term w = step*grad_variance; value gap*w/T":               0.75 * 5 / 2,
		"term beta*sigma; value total":                                             3,
		"term batch_incoherence; value total":                                      3.5 * 8 / 18,
		"term L^2; value total + Delta + train_error":                              18 + 6 + 0.2,
		"term nothing; value total; otherwise; value 7":                            7,
		"when b == n; value 1; otherwise; when b < n; value 2; otherwise; value 3": 2,
	} {
		if got := ownBound(t, Setting{N: 10, Batch: 2, Lipschitz: 3}, lines); got.Value == nil || math.Abs(*got.Value-want) > 1e-12 {
			t.Errorf("%s: got %+v, want %g", lines, got, want)
		} else if got.Interval.Lo > want+1e-12 || got.Interval.Hi < want-1e-12 || !strings.Contains(got.Definition, "bound mine") {
			t.Errorf("%s: the interval is %+v, and the definition %q", lines, got.Interval, got.Definition)
		}
	}
}

func TestOwnBoundSaysWhyItHasNoValue(t *testing.T) {
	for lines, want := range map[string]string{
		"term hessian; value total":     "hessian",
		"term discrepancy; value total": "discrepancy",
		"term rare; value total":        "rare at every step",
		"term L^2; value total":         "L",
		"term train_error; value total": "train_error at every step",
		"value p":                       "p",
		"term sqrt(h); value total":     "at step 1 the term sqrt(h) is undefined",
		"term h; value log(-total)":     "log(-total) is undefined",
	} {
		if got := ownBound(t, Setting{N: 10, Batch: 2}, lines); got.Value != nil || got.Needs != want && !strings.HasPrefix(got.Undefined, want) {
			t.Errorf("%s: got %+v, want %s", lines, got, want)
		}
	}
}

func TestOwnHypothesesHoldAtEveryStep(t *testing.T) {
	for lines, want := range map[string]wire.HypothesisStatus{
		"assume 2*b <= n, eta <= 1/2, alpha >= 1": wire.Met,
		"assume eta < 1/2":                        wire.Violated,
		"assume alpha >= 3/2":                     wire.Violated,
		"assume -4 <= h <= 8":                     wire.Met,
		"assume h < 8":                            wire.Violated,
		"assume sqrt(h) <= 3":                     wire.Violated,
		"assume grad_variance <= 3":               wire.Unchecked,
		"assume grad_variance <= 2":               wire.Violated,
		"assume hessian <= 1":                     wire.Unchecked,
		"assume eta*L <= 3/2":                     wire.Met,
		"assume eta*L <= 1":                       wire.Unchecked,
		"assume L >= 4":                           wire.Unchecked,
		"assume T <= n, total <= 60":              wire.Met,
		"assume total <= 6":                       wire.Unchecked,
		"assume total <= 4":                       wire.Unchecked,
		"assume total >= 60":                      wire.Violated,
		"term s = eta; assume s <= 3/4":           wire.Met,
		"assume early <= 1":                       wire.Unchecked,
		"assume eta <= 1/k for k in 1..2":         wire.Met,
		"when b == n":                             wire.Violated,
		"noise rademacher, bernoulli":             wire.Violated,
	} {
		if got := ownBound(t, Setting{N: 10, Batch: 2, Lipschitz: 3}, "term h/alpha^2; value total;"+lines); got.Hypotheses != want {
			t.Errorf("%s: got %+v, want %s", lines, got.Checks, want)
		}
	}
}

func TestAHypothesisNamesTheStepThatFails(t *testing.T) {
	for condition, want := range map[string]string{
		"h <= 7":             "step 2 is the worst, with h = 8",
		"early <= 1":         "at step 2 one of its cells is empty",
		"grad_variance <= 2": "step 1 is the worst, with grad_variance = 3; if that is an estimate",
	} {
		if got := ownBound(t, Setting{N: 10, Batch: 2}, "value 1; assume "+condition).Checks[0].Detail; !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", condition, got, want)
		}
	}
}

func TestABiasedEstimateIsPointedOut(t *testing.T) {
	for term, want := range map[string]bool{"log1p(grad_variance/alpha^2)": true, "grad_variance/alpha^2 + h^2": false} {
		remarks := ownBound(t, Setting{N: 10, Batch: 2}, "value total; term "+term).Remarks
		if got := slices.ContainsFunc(remarks, func(r string) bool { return strings.Contains(r, "not linear in grad_variance") }); got != want {
			t.Errorf("%s: %q", term, remarks)
		}
	}
}

func TestTheRunsThatAreNamedSettleIt(t *testing.T) {
	// With one step at alpha = 4 and n = 10, Theorem 2 gives the root of discrepancy/80.
	for bound, want := range map[float64]wire.BoundStatus{3e-5: wire.Contradicted, 0.11: wire.Upheld} {
		e := experiment{Setting{N: 10, Batch: 1}, 12, 1, func(run int, row *Row) {
			row.Discrepancy, row.TrainError, row.TestError = 80*bound*bound, 0.3, 0.4+0.1*float64(run%3-1)
		}}
		first := e.result(t).Bound("efld.theorem2")
		if first.Status != wire.Unresolved || first.RunsToSettle == 0 {
			t.Fatalf("got %+v", first)
		}
		for share, status := range map[int]wire.BoundStatus{7: wire.Unresolved, 12: want} {
			if e.runs = first.RunsToSettle * share / 30 * 3; e.result(t).Bound("efld.theorem2").Status != status {
				t.Errorf("%g: %d runs were named, and %d do not give %s", bound, first.RunsToSettle, e.runs, status)
			}
		}
		if e.SharedTest, e.runs = 100, 12; e.result(t).Bound("efld.theorem2").RunsToSettle != 0 {
			t.Errorf("%g: more runs are said to make up for a small test set", bound)
		}
	}
}

func TestClosestPrefersASettingThatMeetsTheHypotheses(t *testing.T) {
	at := func(name string, gap, value float64, status wire.HypothesisStatus) wire.Experiment {
		return wire.Experiment{Name: name, Gap: &wire.Estimate{Mean: gap}, Bounds: []wire.Bound{{ID: "x", Value: &value, Hypotheses: status, Status: wire.Unresolved}}}
	}
	got := Closest([]wire.Experiment{at("a", 0.1, 1, wire.Met), at("b", 0.5, 0.1, wire.Violated), at("c", -0.02, 0.1, wire.Met), at("d", 0, 1, wire.Met)})
	if len(got) != 1 || got[0].Experiment != "c" || got[0].Status != wire.Unresolved {
		t.Errorf("got %+v", got)
	}
}

func TestEveryLayoutReadsBack(t *testing.T) {
	row, r := NewRow(3), montecarlo.Stream(1, "layout")
	for _, cell := range row.cells() {
		*cell = r.Float64()
	}
	for layout := fullLayout - 3; layout <= fullLayout; layout++ {
		line := layout.AppendCSV(nil, row, 7)
		got, ok := layout.ParseCSV(line)
		if want := layout.Keep(row).AppendCSV(nil, 7); !ok || string(got.AppendCSV(nil, 7)) != string(want) || strings.Count(string(line), ",")+1 != int(layout) {
			t.Errorf("%s came back as %+v", line, got)
		}
	}
}
