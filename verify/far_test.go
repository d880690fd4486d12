package verify_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/verify"
)

func TestAFarCounterexampleIsWrittenByItsFormula(t *testing.T) {
	const claim = "claim c; for k in 1..inf, p in simplex(k); show entropy(p) <= 6; expect refuted"
	r := check(t, claim, verify.Options{Seed: 1, Trials: 20_000})
	if want := "k = 404, p = [1/404 for i in 1..404]"; r.Verdict != verify.Refuted || r.Point.String() != want {
		t.Fatalf("got %s at %.200s, want %s", r.Verdict, r.Point, want)
	}
	if err := verify.Replay(t.Context(), saved(t, r)); err != nil {
		t.Error(err)
	}
	for _, point := range []string{r.Point.String(), "k = 500, p = normalize([1000 + i for i in 1..500])"} {
		if again := check(t, claim+"; witness "+point, verify.Options{}); again.Trials > 1 || again.Point.String() != point {
			t.Errorf("the witness %s gives %.200s after %d trials", point, again.Point, again.Trials)
		}
	}
}

func TestASurvivorSaysWhatWasCovered(t *testing.T) {
	r := check(t, "claim c; for a in {1, inf}, k in 1..3, p, q in simplex(k); show 0 <= hellinger2(p, q)^1.1 <= min(a, 2)*kl(p, q)", verify.Options{Trials: 4000})
	want := &wire.Coverage{
		Sizes:   []wire.CoveredSize{{Name: "k", Least: 1, Largest: 3, Count: 3}},
		Choices: []wire.CoveredChoice{{Name: "a", Values: []string{"1", "inf"}}},
	}
	if got := saved(t, r).Coverage; r.Verdict != verify.Survived || !reflect.DeepEqual(got, want) {
		t.Fatalf("%s with the coverage %+v", r.Verdict, got)
	}
	if strings.HasPrefix(r.Link, "0 <=") || r.LHS.Lo == "0" {
		t.Errorf("the tightest point tells nothing: %s at %v", r.Link, r.Point)
	}
}

// Each term is an exact fraction of thousands of digits.
func TestATimeoutStopsTheDecisionAtAPoint(t *testing.T) {
	const claim = "claim c; for a in [0, 1]; show sum(a^k/k for k in 1..2000) <= sum(a^k for k in 1..2000); witness a = 0.123456789"
	if r := check(t, claim, verify.Options{Timeout: 20 * time.Millisecond}); r.Reason != wire.OutOfTime {
		t.Errorf("got %s %s", r.Verdict, r.Reason)
	}
}

func TestAFalseStepIsRefutedAtALargeSize(t *testing.T) {
	r := check(t, "claim c; for k in 1..inf, p in simplex(k); have entropy(p) <= 6; show p[1] <= 1", verify.Options{Trials: 20_000})
	if step := r.Steps[0]; step.Verdict != verify.Refuted || step.Point.Texts()["k"] != "404" {
		t.Errorf("the step is %s at %.200s", step.Verdict, step.Point)
	}
}

func TestTightenFollowsAPatternToTheLargestSize(t *testing.T) {
	results, err := verify.Tighten(t.Context(), parse(t, "claim c; for d in 1..900, v in vector(d, [-1, 1]); const C = 20; show sum(v)^3 <= C*d^2"), verify.Options{Trials: 20_000})
	if err != nil {
		t.Fatal(err)
	}
	if c := results[0].Constant; c.Point.String() != "d = 900, v = [1 for i in 1..900]" || *c.Witnessed != "900" || c.Detail != "" {
		t.Errorf("got %s at %.200s; %s", *c.Witnessed, c.Point, c.Detail)
	}
}

func TestAFaultAtALateSizeIsReported(t *testing.T) {
	r := check(t, "claim c; for T in 0..inf; seq y[1] = x[T]; seq y[2] = 1; seq x[0] = 0; seq x[t + 1] = if(t > 500, y[2], 0); show y[1] == y[1]; witness T = 600", verify.Options{Trials: 4000})
	if r.Reason != wire.Undefined || !strings.Contains(r.Detail, "not an earlier term") {
		t.Errorf("got %s %s: %s", r.Verdict, r.Reason, r.Detail)
	}
	r = check(t, "claim c; for T in 1..inf, z in [0, 1]; seq w[0] = z; seq w[t + 1] = if(t < 400, w[t], [1, 2]); show sum(w[T]) <= 1", verify.Options{Trials: 20_000})
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "needs equal shapes") {
		t.Errorf("got %s with the warnings %q", r.Verdict, r.Warnings)
	}
}
