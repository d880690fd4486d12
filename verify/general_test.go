package verify_test

import (
	"testing"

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
