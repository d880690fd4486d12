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
