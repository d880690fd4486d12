package prove

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// claimOfLines lowers a claim whose lines are separated by semicolons.
func claimOfLines(t testing.TB, lines string) *problem.Problem {
	t.Helper()
	return mustShapes(t, load(t, "test.claim", []byte("claim c\n"+strings.ReplaceAll(lines, ";", "\n")))[0])[0]
}

// The search never offers a step whose goal a sample refutes, so these steps are given directly.
// Each would prove a false claim if the rule lacked one check: it must be refused, or leave a false
// subgoal. The same step must be valid for the true twin, which has good in place of bad.
func TestAlgebraicRulesLeaveAFalseSubgoal(t *testing.T) {
	for _, test := range []struct{ why, claim, good, bad, rule, terms, data string }{
		{"base", "for n in 1..inf; show 2^n >= @", "2", "3", "induct", "x0 1", ""},
		{"step", "for n in 1..inf; show 2^n >= @", "2*n", "n^2", "induct", "x0 1", ""},
		{"late start", "for n in @..inf; show 2^n >= 8", "3", "2", "induct", "x0 3", ""},
		{"start between integers", "for n in 1..inf; show sin(pi*n)^2 >= 1", "", "", "induct", "x0 1/2", ""},
		{"real counter", "for n in @; show sin(pi*n)^2 <= 0", "0..inf", "[0, inf)", "induct", "x0 0", ""},
		{"gap in the hypotheses", "for n in 0..inf; assume n != 1; show n <= 0", "", "", "induct", "x0 0", ""},
		{"last step", "for n in 0..@; show 2^n <= 8", "3", "4", "induct", "x0 0", ""},
		{"wrong partial sum", "for n in 1..inf; show sum(@ for t in 1..n) == n^2", "2*t - 1", "t", "telescope", "#0 x1 ^2", kernel.Lower},
		{"wrong first sum", "for n in 1..inf; show sum(2*t - 1 for t in @..n) == n^2", "1", "2", "telescope", "#0 x1 ^2", kernel.Lower},
		{"reversed ends", "for n in @..inf; show sum(2*t - 1 for t in 1..n) == n^2", "0", "-1", "telescope", "#0 x1 ^2", kernel.Lower},
		{"wrong direction", "for n in 1..inf; show sum(@ for t in 1..n) == n", "1", "2", "telescope", "#0 x0 x1 - 1 +", kernel.Upper},
		{"no term to take", "for n in @..inf; show sum(t + 1 for t in 1..n) >= n + 1", "1", "0", "unfold", "#0 1 x0 1 -", ""},
		{"added terms", "for n in 1..inf; show sum(t for t in 1..n) > n", "", "", "unfold", "#0 1 x0 1 +", ""},
		{"empty sum", "for n in 0..inf; show sum(t for t in 1..n) >= 1", "", "", "total", "#0 1 inf", "[)"},
		{"negative terms", "for n in 1..inf; show sum(t - @ for t in 1..n) >= 0", "1", "2", "total", "#0 0 inf", "[)"},
		{"undefined terms", "for n in 1..inf; show sum(1/t for t in @..n) < inf", "1", "0", "total", "#0 inf neg inf", "()"},
		{"sum of small terms", "for n in 1..inf; show @(1/t for t in 1..n) <= 1", "prod", "sum", "total", "#0 0 1", "[]"},
		{"greater terms", "for n in 1..inf; show sum(1/(n + t - @) for t in 1..n) <= 1", "1", "3/2", "termwise", "1 x0 / 1", kernel.Lower},
		{"terms of an equation", "for n in 1..inf; show sum(t/n for t in 1..n) @ n", "<=", "==", "termwise", "1 1", kernel.Lower},
		{"terms of a product", "for n in 1..inf; show @(2 for t in 1..n) <= 2*n", "sum", "prod", "termwise", "2 1", kernel.Lower},
		{"negative margin", "for x in [@, 1]; show x >= 0", "0", "-1", "margin", "x0", ""},
		{"last index", "for n in 1..inf; show all(t @ n for t in 1..n)", "<=", "<", "every", "", ""},
		{"ends outside the hypotheses", "for x in [-1, 1]; assume x^2 <= 1/4; show x^2 <= @", "1", "1/8", "concave", "x0", ""},
		{"descent that ends", "for x in [0, 1]; show cos(2*pi*x) >= x/10", "", "", "descend", "x0", ""},
		{"double root", "for x in reals; show x^4 - 4*x^2 + 4 @ 0", ">=", ">", "sturm", "", ""},
		{"closed end", "for x in @1/3, 1]; show 9*x^2 > 1", "(", "[", "sturm", "", ""},
		{"negative denominator", "for x in [0, 1]; show (x + 1)/(x + @) >= 0", "2", "-2", "sturm", "", ""},
		{"cancelled pole", "for x in [@, 1]; show (x^2 + x)/x >= 1", "1/2", "0", "sturm", "", ""},
		{"two atoms", "for x in [0, 1]; show x >= @", "x^2", "exp(x)", "sturm", "", ""},
		{"other polynomial", "for x, y in reals; show x^2 + y^2 >= @*x*y", "2", "3", "squares", "x0 x1 - ^2", ""},
		{"strict square", "for x, y in reals; show x^2 + y^2 @ 2*x*y", ">=", ">", "squares", "x0 x1 - ^2", ""},
		{"signed weight", "for x in [@, 1]; show x^3 >= 0", "0", "-1", "squares", "x0 x0 ^2 *", ""},
		{"weights short of 1", "for x, y in [0, 9]; show (x*y)^(1/3) <= (x + y)/3", "", "", "means", "1/3 x0 1/3 x1", ""},
		{"negative weight", "for x, y in [1, 9]; show x^2/y <= 2*x - y", "", "", "means", "2 x0 -1 x1", ""},
		{"equal numbers", "for x in [1, 2]; show sqrt(x) @ (x + 1)/2", "<=", "<", "means", "1/2 x0 1/2 1", ""},
	} {
		record := kernel.Record{Rule: test.rule, Terms: test.terms, Data: test.data}
		if seemsValid(claimOfLines(t, strings.Replace(test.claim, "@", test.bad, 1)), record) {
			t.Errorf("%s, %s: a false claim leaves only subgoals that seem true", test.rule, test.why)
		}
		if test.good != "" && !seemsValid(claimOfLines(t, strings.Replace(test.claim, "@", test.good, 1)), record) {
			t.Errorf("%s, %s: the step fails on the true claim too", test.rule, test.why)
		}
	}
}

// seemsValid reports whether a step applies to a problem's conclusion, and no sample refutes a subgoal.
func seemsValid(p *problem.Problem, record kernel.Record) (valid bool) {
	k := kernel.New(context.Background(), p.Graph)
	_ = k.Within(maxBudget, func() {
		goals := k.Goals(p)
		last := goals[len(goals)-1]
		if terms, err := k.ReadTerms(last, record.Terms); err == nil {
			subgoals, err := k.Apply(last, stepWith(record.Rule, record.Data, terms...))
			valid = err == nil && !slices.ContainsFunc(subgoals, newEngine(k, nil).samples.isFalse)
		}
	})
	return valid
}

// twins requires a proof of the true claim, and that the same proof fails for the false one.
func twins(t *rapid.T, tb testing.TB, truth, falsehood string) {
	o := Prove(context.Background(), claimOfLines(tb, truth), Options{})
	if o.Proof == nil {
		t.Fatalf("not proved: %s", truth)
	}
	if kernel.Check(context.Background(), claimOfLines(tb, falsehood), o.Proof) == nil {
		t.Fatalf("proved: %s", falsehood)
	}
}

// Each term is S(t + 1) - S(t) for a random S.
func TestRandomSumsTelescope(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		small := rapid.IntRange(1, 4)
		body := fmt.Sprintf("(t^%d + %d)*%s", small.Draw(rt, "degree")-1, small.Draw(rt, "constant"),
			rapid.SampledFrom([]string{"t", "2^t", "(2/3)^t", "1/(t + 2)", "1/(t*(t + 3))", "exp(-t)", "sqrt(t)"}).Draw(rt, "factor"))
		lo := small.Draw(rt, "lo")
		claim := fmt.Sprintf("for n in %d..inf; let S(t) = %s; show sum(S(t + 1) - S(t) for t in %[1]d..n) == S(n + 1) - S(%[1]d)", lo, body)
		twins(rt, t, claim, claim+" + 1e-30*n")
	})
}

// A sum of two squares in three variables is 0 along a line, so nothing can be taken from it.
func TestRandomQuadraticForms(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		c := rapid.SliceOfN(rapid.IntRange(-5, 5), 6, 6).Draw(rt, "coefficients")
		var terms []string
		for i, a := range "xyz" {
			for j, b := range "xyz" {
				terms = append(terms, fmt.Sprintf("(%d)*%c*%c", c[i]*c[j]+c[3+i]*c[3+j], a, b))
			}
		}
		claim := "for x, y, z in reals; show " + strings.Join(terms, " + ") + " >= 0"
		twins(rt, t, claim, claim+" + 1e-30*(x^2 + y^2 + z^2)")
	})
}
