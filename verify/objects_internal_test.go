package verify

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/plain"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func convexSmoothClaim(t *testing.T, lines string) *instance.Claim {
	t.Helper()
	file, err := instance.Load("a.claim", []byte("claim a\nfor f in functions(reals), L in (0, inf)\nassume convex(f), smooth(f, L)\n"+lines), nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims()[0]
}

func TestAFormulaIsPreferredToATable(t *testing.T) {
	table := wire.Point{{Name: "f", Value: wire.Value{Text: "table([0, 2], [0, 1], [0, 1])"}}, {Name: "L", Value: wire.Value{Text: "7"}}}
	for show, want := range map[string]string{"f(2) <= f(0)": "f(x)", "f(2) < 1 or f(0) > 0 or grad(f, 2) < 1 or f(2)^3 + f(2) != 2 or f(0)^3 + f(0) != 0": "f"} {
		c := newChecker(convexSmoothClaim(t, "show "+show), Options{Trials: 4000}, make(cores, 1))
		var found findings
		if err := c.lowerShapes(t.Context(), c.claim.Lower); err != nil {
			t.Fatal(err)
		}
		if remark, err := c.tryTable(t.Context(), table, &found); err != nil || found.counterexample == nil {
			t.Fatal(remark, err)
		}
		if got := found.counterexample.write(); got[0].Name != want || got[1].Value.Text != "7" {
			t.Errorf("%s: got %v", show, got)
		}
	}
}

func TestTheSecondReadingTellsOfFunctionsSetsAndLaws(t *testing.T) {
	for _, test := range []struct {
		lines    string
		point    map[string]string
		ruledOut plain.Status
	}{
		{"show f(1) > 0", map[string]string{"f(x)": "-x^2/4"}, plain.Fails | plain.Holds},
		{"show f(1) > 0", map[string]string{"f(x)": "x^2"}, plain.Fails | plain.Holds},
		{"show grad(f, 3) > 0.99", map[string]string{"f(t)": "huber(t, 1)"}, plain.Fails},
		{"show f(1) > 0", map[string]string{"f": "table([0, 1], [0, 1], [0, 1])"}, plain.Fails | plain.Holds},
		{"show prox(f, 1, 2) == 1", map[string]string{"f": "table([0, 1], [0, 1/2], [0, 1])"}, plain.Fails},
		{"for best in minimizers(f)\nshow best > 0", map[string]string{"f(x)": "x^2/2", "best": "1"}, plain.Fails | plain.Holds},
		{"show all(f(y) < 99 for y in reals)", map[string]string{"f(x)": "x^2/2", "y": "15"}, plain.Holds},
		{"for K in convex_sets(2)\nshow project(K, [3, 4]) == [0.6, 0.8]", map[string]string{"f(x)": "0", "K": "closed_ball([0, 0], 1)"}, plain.Fails},
		{"for P in laws(ball(2, 1))\nshow E(x[1] for x ~ P) == 1/4", map[string]string{"f(x)": "0", "P": "Discrete([[1, 0], [0, 1]], [1/4, 3/4])"}, plain.Fails},
		{"for P in laws([0, 1])\nshow 1 > 0", map[string]string{"f(x)": "0", "P": "Discrete([2], [1])"}, plain.Fails | plain.Holds},
	} {
		test.point["L"] = "1"
		if reading := plain.Read(convexSmoothClaim(t, test.lines).Resolved(), test.point, pointEffort); reading.May&test.ruledOut != 0 {
			t.Errorf("%s at %v: it %v (%s)", test.lines, test.point, reading.May, reading.Abstained)
		}
	}
	failing := 0
	for _, reading := range plain.Sample(convexSmoothClaim(t, "for x in reals\nshow f(x + grad(f, x)/L) <= f(x)").Resolved(), furtherPoints, furtherWork) {
		if reading.May == plain.Fails {
			failing++
		}
	}
	if failing == 0 {
		t.Error("no drawn function breaks a false claim")
	}
}
