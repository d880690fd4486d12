package verify_test

import (
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/verify"
)

// Each is false at every point. Better enclosures may refute it, but floats must not pass it.
func TestAnEstimateIsNoPass(t *testing.T) {
	for _, conclusion := range []string{
		"inf(a/x for x in (1, inf)) > 0",
		"sum(a/(k*log(k)) for k in 2..inf) < 100",
		"1 + a + exp(-1e6*a) <= 1 + a",
	} {
		r := check(t, "claim c; for a in [1, 2]; show "+conclusion, verify.Options{Trials: 2000})
		if r.Verdict != verify.Refuted && (r.Verdict != verify.Inconclusive || r.Reason == wire.Vacuous) || strings.Contains(r.Detail, "hypothes") {
			t.Errorf("%s: got %s %s: %s", conclusion, r.Verdict, r.Reason, r.Detail)
		}
	}
}

func TestAnIdentityThatOnlyAgreesSaysSo(t *testing.T) {
	r := check(t, "claim c; for s in [1, 2]; show integral(exp(-s*t^3)*t^2 for t in [0, 1]) == (1 - exp(-s))/(3*s)", verify.Options{Trials: 4000})
	if !r.OK || r.Verdict == verify.Survived && !strings.Contains(strings.Join(r.Warnings, "|"), "not shown to be equal") {
		t.Errorf("got %s, with the warnings %q: %s", r.Verdict, r.Warnings, r.Detail)
	}
}

// So few trials leave the search no work for a look in high precision.
func TestNoDifferenceIsTooSmallToRefuteAnIdentity(t *testing.T) {
	for _, excess := range []string{"1e-12", "1e-30*(s - 1)*(s - 2)", "1e-90"} {
		r := check(t, "claim c; for s in [1, 2]; show integral(exp(-s*t^3)*t^2 for t in [0, 1]) == (1 - exp(-s))/(3*s) + "+excess, verify.Options{Trials: 4000})
		if r.Verdict != verify.Refuted {
			t.Errorf("%s: got %s, with the warnings %q: %s", excess, r.Verdict, r.Warnings, r.Detail)
		}
	}
}

func TestAnUndecidedWitnessIsAWarning(t *testing.T) {
	r := check(t, "claim c; for n in 1..3; show sin(2) + if(n == 2, exp(-1e6), 0) <= sin(2); witness n = 2", verify.Options{Trials: 2000})
	if r.Verdict != verify.Inconclusive || !strings.Contains(strings.Join(r.Warnings, "|"), "witness 1 leaves") {
		t.Errorf("got %s, with the warnings %q", r.Verdict, r.Warnings)
	}
}

func TestAnEmptyDomainIsNotBlamedOnHypotheses(t *testing.T) {
	if r := check(t, "claim c; for n in 5..4; show n < 0", verify.Options{Trials: 2000}); r.Reason != wire.Vacuous || strings.Contains(r.Detail, "hypothes") {
		t.Errorf("got %s: %s", r.Reason, r.Detail)
	}
}

func TestAnEquationWithASurfaceOfSolutionsIsNotVacuous(t *testing.T) {
	r := check(t, "claim c; for x, y in [0, 3]; assume x + exp(x) == y + y^3 + 1; show x <= y + 0.33", verify.Options{Trials: 20_000})
	if !r.OK {
		t.Errorf("got %s %s: %s", r.Verdict, r.Reason, r.Detail)
	}
}

func TestTheOrderOfTwoEquationsDoesNotMatter(t *testing.T) {
	for _, equations := range []string{"norm(v) == 1, sum(v) == 0", "sum(v) == 0, norm(v) == 1"} {
		claim := "claim c; for v in vector(5); assume " + equations + "; show max(v) <= 0.88"
		if r := check(t, claim, verify.Options{Trials: 20_000}); r.Verdict != verify.Refuted {
			t.Errorf("%s: got %s %s: %s", equations, r.Verdict, r.Reason, r.Detail)
		}
	}
}
