package verify_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

func TestFunctionsSetsAndLawsPasteBack(t *testing.T) {
	claims, err := theory.Load("testdata/objects/functions.claim", "testdata/objects/laws.claim")
	if err != nil {
		t.Fatal(err)
	}
	for seed := uint64(1); seed <= 3; seed++ {
		results, err := verify.Check(t.Context(), claims, verify.Options{Seed: seed, Trials: 30_000})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range results {
			if err := verify.Replay(t.Context(), saved(t, r)); !r.OK || err != nil {
				t.Errorf("seed %d: %s is %s %s: %v", seed, r.ID, r.Verdict, r.Reason, err)
			} else if r.Verdict == verify.Refuted {
				again := check(t, r.Source+"\nwitness "+r.Point.String(), verify.Options{Trials: 1})
				if again.Verdict != r.Verdict || again.Trials != 1 || !reflect.DeepEqual(again.Point, r.Point) {
					t.Errorf("seed %d: %s at %v pastes back as %s at %v", seed, r.ID, r.Point, again.Verdict, again.Point)
				}
			}
		}
	}
}

// Each claim shows 1 <= 0, so its witness refutes it exactly if it is accepted.
func TestWitnessesThatAreAcceptedOrNot(t *testing.T) {
	const (
		parabola = "f = table([0, 1, -2], [0, 1/2, 2], [0, 1, -2])"
		kink     = "f = table([0, 0, 1], [0, 0, 1], [-1, 1, 1])"
		premise  = "could not be shown to have f in functions(reals)"
	)
	for _, test := range []struct{ lines, witness, warning string }{
		{"assume convex(f), smooth(f, 1), f(1) == 1/2, grad(f, -2) == -2", parabola, ""},
		{"assume strongly_convex(f, 1), smooth(f, 1); for best in minimizers(f)", parabola + ", best = 0", ""},
		{"assume convex(f), prox(f, 1, 2) == 1", parabola, ""},
		{"assume convex(f), lipschitz(f, 1); for g in subgradients(f, 0)", kink + ", g = -1", ""},
		{"assume smooth(f, 1); for best in minimizers(f)", "f = table([0, 10], [0, 1/2], [0, 1]), best = 0", ""},
		{"for g in functions(reals); let h(x) = f(x) + g(x); for best in minimizers(h)", parabola + ", g = table([1], [0], [-1]), best = 1", ""},
		{"assume convex(f), smooth(f, 0.99)", parabola, premise},
		{"assume strongly_convex(f, 2), smooth(f, 1)", "f = table([0], [0], [0])", premise},
		{"assume strongly_convex(f, 1), smooth(f, 1)", "f = table([0, 1], [0, 1], [0, 1])", premise},
		{"assume strongly_convex(f, 1), lipschitz(f, 9)", parabola, premise},
		{"assume smooth(f, 9), lipschitz(f, 9)", parabola, premise},
		{"assume convex(f), differentiable(f)", "f = table([0, 1], [0, 1], [0, 1])", premise},
		{"assume convex(f), grad(f, 1) == 1", kink, premise},
		{"assume f(0) == 0", "f = table([0, 0], [0, 1], [0, 0])", premise},
		{"assume not convex(f)", "f = table([0, 1], [0, 1], [5, 0])", premise},
		{"assume not smooth(f, 2)", parabola, "does not meet"},
		{"assume smooth(f, 1); for best in minimizers(f)", "f = table([0, 10], [0, 0], [0, 1]), best = 0", premise},
		{"assume convex(f); for best in minimizers(f)", parabola + ", best = 1", "could not be shown to meet best in minimizers(f)"},
		{"assume convex(f), f(1/2) <= 1", parabola, "could not be shown to meet f(1/2) <= 1"},
		{"assume all(f(y) >= 0 for y in reals)", parabola, "could not be shown to meet all("},
		{"for t in reals; assume diff(f(t), t) == 0", parabola + ", t = 1", "could not be shown to meet diff("},

		{"assume convex(f), differentiable(f)", "f(x) = x^4", ""},
		{"assume convex(f), smooth(f, 1/4), lipschitz(f, 1)", "f(x) = log(1 + exp(x))", ""},
		{"assume convex(f), smooth(f, 1), lipschitz(f, 1)", "f(t) = if(abs(t) < 1, t^2/2, abs(t) - 1/2)", ""},
		{"assume convex(f), smooth(f, 2), prox(f, 1, 0) == 2/3", "f(x) = max(0, 1 - x)^2", ""},
		{"for best in minimizers(f)", "f(x) = -cos(x), best = 0", ""},
		{"for L in reals; assume smooth(f, L)", "L = 3, f(x) = L*x^2/2", ""},
		{"assume all(f(y) >= y for y in reals)", "f(x) = exp(x)", ""},
		{"assume smooth(f, 100)", "f(x) = x^4", "could not be shown to meet smooth(f, 100)"},
		{"assume convex(f)", "f(x) = x^4 - x^2/1e12", "could not be shown to meet convex(f)"},
		{"assume convex(f)", "f(x) = if(x < 1, 0, 1)", "could not be shown to meet convex(f)"},
		{"assume differentiable(f)", "f(x) = abs(x)", "does not meet differentiable(f)"},
		{"assume lipschitz(f, 0.99)", "f(x) = huber(x, 1)", "does not meet lipschitz(f, 0.99)"},
		{"for best in minimizers(f)", "f(x) = cos(x), best = 0", "could not be shown to meet best in"},
		{"assume f(1) == 0", "f(x) = log(x)", premise},
		{"assume f(1) <= 0", "f(x) = x + 1/0", premise},
	} {
		text := fmt.Sprintf("claim a; for f in functions(reals); %s; show 1 <= 0; witness %s", test.lines, test.witness)
		r := check(t, text, verify.Options{Trials: 1})
		accepted := r.Verdict == verify.Refuted && r.Trials == 1
		if warnings := strings.Join(r.Warnings, "|"); accepted == strings.Contains(warnings, "witness 1") || accepted != (test.warning == "") || !strings.Contains(warnings, test.warning) {
			t.Errorf("%s: %s after %d trials, with the warnings %q", text, r.Verdict, r.Trials, warnings)
		} else if err := verify.Replay(t.Context(), saved(t, r)); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestReplayNeedsTheProofOfACondition(t *testing.T) {
	r := check(t, "claim a; for b in reals; assume all(y^2 + b*y + 1 >= 0 for y in reals); show b <= 1; witness b = 3/2; expect refuted", verify.Options{})
	if err := verify.Replay(t.Context(), saved(t, r)); err != nil || len(r.Certificate.Conditions) != 1 {
		t.Fatal(r.Certificate, err)
	}
	for name, forge := range map[string]func(r *verify.Result){
		"no proof":      func(r *verify.Result) { r.Certificate.Conditions = nil },
		"an empty one":  func(r *verify.Result) { r.Certificate.Conditions[0].Proof = nil },
		"another index": func(r *verify.Result) { r.Certificate.Conditions[0].Index = 1 },
		"another point": func(r *verify.Result) { r.Point[0].Value, r.LHS = wire.Value{Text: "3"}, nil },
	} {
		forged := saved(t, r)
		if forge(&forged); verify.Replay(t.Context(), forged) == nil {
			t.Errorf("%s passes", name)
		}
	}
}

func TestAblationAndTighteningOverFunctions(t *testing.T) {
	results, err := verify.Tighten(t.Context(), parse(t, "claim a; for f in functions(reals), L in (0, inf); assume convex(f), smooth(f, L); "+
		"for best in minimizers(f), start in reals; seq w[0] = start; seq w[t + 1] = w[t] - grad(f, w[t])/L; const C = 1/10; "+
		"show f(w[3]) - f(best) <= C*L*(start - best)^2"), verify.Options{Seed: 1, Trials: 60_000})
	if err != nil {
		t.Fatal(err)
	}
	if c := results[0].Constant; c.Witnessed == nil || !strings.HasPrefix(*c.Witnessed, "0.0714285") || verify.Replay(t.Context(), saved(t, results[0])) != nil {
		text, _ := json.Marshal(c)
		t.Errorf("the constant is not 1/14: %s", text)
	}
	r := check(t, "claim a; for f in functions(reals); assume convex(f), smooth(f, 1); for x, y in reals; "+
		"show abs(x - grad(f, x) - y + grad(f, y)) <= abs(x - y)", verify.Options{Seed: 1, Trials: 20_000, Ablate: true})
	for i := range 2 {
		if a := r.Ablations[i]; a.Verdict != verify.Refuted || a.Point[0].Name != "f(x)" {
			t.Errorf("without %s: %s at %v", a.Hypothesis, a.Verdict, a.Point)
		}
	}
}

func TestACounterexampleOverAHorizonIsSmall(t *testing.T) {
	r := check(t, "claim a; for d in 1..inf, f in functions(d), T in 1..40; assume convex(f), smooth(f, 1); for best in minimizers(f), start in vector(d); "+
		"seq w[0] = start; seq w[t + 1] = w[t] - grad(f, w[t]); show f(w[T]) - f(best) <= 2*norm(start - best)^2/(T + 1)^2", verify.Options{Seed: 1, Trials: 60_000})
	// The worst case is 1/(4T + 2), which first passes the bound at T = 7.
	if at := r.Point.Texts(); r.Verdict != verify.Refuted || at["d"] != "1" || len(at["T"]) != 1 {
		t.Errorf("%s at %v", r.Verdict, r.Point)
	}
}
