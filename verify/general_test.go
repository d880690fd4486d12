package verify_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

const threeSteps = "claim c; for d in 1..inf, f in functions(d), L in (0, inf); assume convex(f), smooth(f, L); " +
	"for best in minimizers(f), start in vector(d); seq x[0] = start; seq x[t + 1] = x[t] - grad(f, x[t])/L; " +
	"const C = 1/10; show f(x[3]) - f(best) <= C*L*norm(start - best)^2"

func TestTightenProvesTheSharpFraction(t *testing.T) {
	results, err := verify.Tighten(t.Context(), parse(t, threeSteps), verify.Options{Seed: 1, Trials: 40_000})
	if err != nil {
		t.Fatal(err)
	}
	if c := results[0].Constant; results[0].Verdict != verify.Proved || c.Proved == nil || *c.Proved != "1/14" {
		t.Errorf("%s, with %+v", results[0].Verdict, c)
	}
	if err := verify.Replay(t.Context(), saved(t, results[0])); err != nil {
		t.Error(err)
	}
}

func TestATableRefutesWhereNoFormulaDoes(t *testing.T) {
	claims, err := theory.Load("testdata/tables.claim")
	if err != nil {
		t.Fatal(err)
	}
	results, err := verify.Check(t.Context(), claims, verify.Options{Seed: 1, Trials: 400})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if at := r.Point.String(); r.Verdict != verify.Refuted || !strings.Contains(at, "table(") && !strings.Contains(at, "hull([[") {
			t.Errorf("%s is %s at %v", r.ID, r.Verdict, r.Point)
		} else if err := verify.Replay(t.Context(), saved(t, r)); err != nil {
			t.Errorf("%s: %v", r.ID, err)
		} else if again := check(t, r.Source+"\nwitness "+at, verify.Options{Trials: 1}); again.Trials != 1 || !reflect.DeepEqual(again.Point, r.Point) {
			t.Errorf("%s at %v pastes back as %s at %v", r.ID, r.Point, again.Verdict, again.Point)
		}
	}
}

func TestAGeneralProofNeedsAnInstanceAndLittleSearch(t *testing.T) {
	const (
		function = "claim a; for d in 1..inf, f in functions(d), x in vector(d); "
		descends = "; show f(x - grad(f, x)) <= f(x)"
		trials   = 32_000
	)
	for _, test := range []struct {
		text    string
		verdict verify.Verdict
		detail  string
	}{
		{"claim a; for d in 1..inf, u, v in vector(d); show norm(u + v) <= norm(u) + norm(v)", verify.Proved, ""},
		{function + "assume d >= 20, smooth(f, 1)" + descends, verify.Proved, ""},
		{function + "assume d == 23, smooth(f, 3)" + descends, verify.Refuted, ""},
		{function + "assume smooth(f, 1), not all(f(y) > 1 for y in vector(d))" + descends, verify.Proved, ""},
		{function + "assume smooth(f, 1), all(f(y) < f(x) for y in vector(d))" + descends, verify.Inconclusive, "the conclusion is proved from the hypotheses, but no point"},
	} {
		r := check(t, test.text, verify.Options{Seed: 1, Trials: trials})
		if r.Verdict != test.verdict || !strings.HasPrefix(r.Detail, test.detail) || r.Verdict == verify.Proved && r.Trials > trials/8 {
			t.Errorf("%s: %s after %d trials: %s", test.text, r.Verdict, r.Trials, r.Detail)
		} else if err := verify.Replay(t.Context(), saved(t, r)); err != nil {
			t.Errorf("%s: %v", test.text, err)
		}
	}
}

func TestADenialNeedsItsPointAndItsDefinedness(t *testing.T) {
	const claim = "claim a; for b in reals; assume not all(%s for y in reals); show b <= 1; witness b = 3; expect refuted"
	r := check(t, fmt.Sprintf(claim, "y^2 + b*y + 1 >= 0"), verify.Options{Trials: 1})
	if err := verify.Replay(t.Context(), saved(t, r)); err != nil || r.Verdict != verify.Refuted || !r.Certificate.Conditions[0].Denied {
		t.Fatal(r.Verdict, err)
	}
	for name, forge := range map[string]func(r *verify.Result){
		"a point where it holds": func(r *verify.Result) { r.Certificate.Conditions[0].At = []int64{0} },
		"no point":               func(r *verify.Result) { r.Certificate.Conditions[0].At = nil },
		"no proof":               func(r *verify.Result) { r.Certificate.Conditions[0].Proof = nil },
		"its opposite":           func(r *verify.Result) { r.Certificate.Conditions[0].Denied = false },
		"another b":              func(r *verify.Result) { r.Point[0].Value, r.LHS = wire.Value{Text: "3/2"}, nil },
	} {
		forged := saved(t, r)
		if forge(&forged); verify.Replay(t.Context(), forged) == nil {
			t.Errorf("%s passes", name)
		}
	}
	// It fails at y = 1, but has no value at y = -1.
	if r := check(t, fmt.Sprintf(claim, "log(y) >= b"), verify.Options{Trials: 1}); r.Verdict == verify.Refuted {
		t.Errorf("a hypothesis that is undefined was met at %v", r.Point)
	}
	if r := check(t, "claim a; for b in [0, 3]; assume not all(y^2 + b*y + 1 >= 0 for y in reals); show b >= 5/2", verify.Options{Seed: 1, Trials: 4000}); r.Verdict != verify.Refuted {
		t.Errorf("the search leaves it %s", r.Verdict)
	}
}
