package verify_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

// parse reads claims whose lines are separated by semicolons.
func parse(t testing.TB, text string) []*theory.Claim {
	t.Helper()
	claims, err := theory.Parse("test.claim", []byte(strings.ReplaceAll(text, "; ", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return claims
}

func check(t testing.TB, text string, options verify.Options) verify.Result {
	t.Helper()
	results, err := verify.Check(t.Context(), parse(t, text), options)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

// saved is the result after a trip through JSON.
func saved(t testing.TB, r verify.Result) (read verify.Result) {
	t.Helper()
	data, err := json.Marshal(r)
	if err == nil {
		err = json.Unmarshal(data, &read)
	}
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// expectAll requires that every claim meets its expect line, and that its evidence replays.
func expectAll(t *testing.T, claims []*theory.Claim, options verify.Options) {
	t.Helper()
	results, err := verify.Check(t.Context(), claims, options)
	if err != nil || len(results) == 0 {
		t.Fatalf("%d results: %v", len(results), err)
	}
	for _, r := range results {
		if !r.OK {
			t.Errorf("%s: %s: expected %s, got %s %s at %v: %s", r.Position, r.ID, r.Expect, r.Verdict, r.Reason, r.Point, r.Detail)
		}
		if err := verify.Replay(t.Context(), saved(t, r)); err != nil {
			t.Errorf("%s: %s does not replay: %v", r.Position, r.ID, err)
		}
	}
}

func TestClaimFiles(t *testing.T) {
	files, err := filepath.Glob("testdata/*/*.claim")
	if err != nil || len(files) == 0 {
		t.Fatal("no files", err)
	}
	for _, file := range files {
		t.Run(strings.TrimPrefix(filepath.ToSlash(file), "testdata/"), func(t *testing.T) {
			claims, err := theory.Load(file)
			if err != nil {
				t.Fatal(err)
			}
			// Only the search's own tests need its whole budget.
			options := verify.Options{Seed: 1, Trials: 8000}
			if filepath.Base(filepath.Dir(file)) == "search" {
				options.Trials = 0
			}
			expectAll(t, claims, options)
		})
	}
}

func TestTheExamplesInTheDocs(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := 0
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```claim\n(.*?)```").FindAllSubmatch(text, -1) {
			claims, err := theory.Parse(page, block[1])
			if err != nil {
				t.Fatal(err)
			}
			expectAll(t, claims, verify.Options{Seed: 1, Trials: 20_000})
			blocks++
		}
	}
	if blocks == 0 {
		t.Error("the docs have no examples")
	}
}

func TestResultsDoNotDependOnJobs(t *testing.T) {
	claims := parse(t, `claim a; for k in 2..5; for p, q in simplex(k); show tv(p, q)^2 <= kl(p, q)/2
		claim b; for d in 1..8; for x in vector(d); show norm1(x) <= 2*norm(x)
		claim c; for x in reals; const C = 1; show x - x^2 <= C`)
	for _, run := range []func(context.Context, []*theory.Claim, verify.Options) ([]verify.Result, error){verify.Check, verify.Tighten} {
		var runs [2][]verify.Result
		for i, jobs := range []int{1, 5} {
			var err error
			if runs[i], err = run(t.Context(), claims, verify.Options{Seed: 7, Trials: 10_000, Jobs: jobs}); err != nil {
				t.Fatal(err)
			}
			for k := range runs[i] {
				runs[i][k].Timing = wire.CheckTiming{}
			}
		}
		if !reflect.DeepEqual(runs[0], runs[1]) {
			t.Errorf("one job gives\n%+v\nand five give\n%+v", runs[0], runs[1])
		}
	}
}

func TestASurvivorIsInformative(t *testing.T) {
	r := check(t, "claim c; for F in smooth_families; for a, b, unused in natural(F, 1); assume a[1] > 0; show kl(F(a), F(b)) <= smoothness(F)*norm(a - b)^2 + sort(hess_psi(F, a))[1]", verify.Options{Trials: 20_000})
	if r.Verdict != verify.Survived || r.Admissible < 100 || r.Admissible >= r.Trials || len(r.Point) != 4 || r.LHS == nil || r.Detail == "" {
		t.Errorf("got %+v", r)
	}
	if share := *r.AdmissibleShare; share < 0.3 || share > 0.6 {
		t.Errorf("a hypothesis that half the draws meet has the share %v", share)
	}
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "unused") {
		t.Errorf("the warnings are %q", r.Warnings)
	}
}

func TestAHypothesisThatAlwaysTiesIsMet(t *testing.T) {
	const text = "claim c; for F in smooth_families; for a in natural(F, 1); for p in simplex(3); assume sum(p) == 1; show p[1] <= 1 + sort(hess_psi(F, a))[1]"
	if r := check(t, text, verify.Options{Trials: 40_000}); r.Verdict != verify.Survived {
		t.Errorf("got %s %s", r.Verdict, r.Reason)
	}
}

func TestInconclusiveReasons(t *testing.T) {
	for text, want := range map[string]wire.Reason{
		"for x in [0, 1]; assume x > 2; show x < 0":                          wire.Vacuous,
		"for x, y in [0, 3]; assume exp(x) - x == sin(y) - y^2; show x <= y": wire.Vacuous,
		"for n in 5..4; show n < 0":                                          wire.Vacuous,
		"for x in [0, 1]; show x/x == 1":                                     wire.Undefined,
		"show sin(2) + exp(-1e6) <= sin(2)":                                  wire.OutOfPrecision,
		"for n in 10^12..inf; show sum(sin(t^2) for t in 1..n) <= n/2":       wire.OutOfBudget,
	} {
		if r := check(t, "claim c; "+text, verify.Options{Trials: 4000}); r.Verdict != verify.Inconclusive || r.Reason != want || r.OK {
			t.Errorf("%s: got %s %s, want the reason %s", text, r.Verdict, r.Reason, want)
		}
	}
	slow := "claim c; for d in 1..50; for x in vector(d); show sum(sin(x)) <= d"
	if r := check(t, slow, verify.Options{Trials: 1 << 40, Timeout: 20 * time.Millisecond}); r.Reason != wire.OutOfTime {
		t.Errorf("a search without end gives %s %s", r.Verdict, r.Reason)
	}
}

// Such a claim is not vacuous, and not undefined.
func TestWhatTheRulesDoNotSettleIsNamed(t *testing.T) {
	const list = "for a, b in [0, 1]; show len([x[1] for x in support(finite_family([a, b], [1, 1]), 1)]) == 2"
	for text, want := range map[string]string{
		"let h(x) = x*abs(x); show grad(h, 0) == 0":                                   "do not settle grad(h, 0) == 0",
		"for t in [0, 1]; let h(x) = x^4; show prox(h, 1, t) <= 1":                    "do not settle prox(h, 1, t) <= 1",
		"for t in [0, 1]; let h(x) = x*abs(x); assume differentiable(h); show t <= 1": "do not settle differentiable(h)",
		"for t in [0, 1]; let h(x) = abs(x)^3; assume convex(h); show t <= 1":         "do not settle convex(h)",
		"for n in 1..3; show all(all(y^2 >= -k for y in reals) for k in 1..n)":        "do not settle all(",
		"for t in {0}; show diff(project(hull([[0], [1], [2]]), [t])[1], t) == 0":     "do not settle diff(",
		"show if(all(y >= 1 for y in [2, 3]), 1, 0) == 1":                             "could not be decided",
	} {
		if r := check(t, "claim c; "+text, verify.Options{Trials: 2000}); r.Reason != wire.OutOfPrecision || !strings.Contains(r.Detail, want) {
			t.Errorf("%s: got %s %s: %s", text, r.Verdict, r.Reason, r.Detail)
		}
	}
	r := check(t, "claim c; "+list, verify.Options{Trials: 2000})
	if r.Verdict != verify.Survived || !strings.Contains(strings.Join(r.Warnings, "|"), "do not settle the length of a list") {
		t.Errorf("%s: got %s, with the warnings %q", list, r.Verdict, r.Warnings)
	}
}

// Both functions are x, although the slope of each term is 0 at x = 0.
func TestDiffPassesOnlyUnderDominatedTerms(t *testing.T) {
	for _, whole := range []string{"integral(x^3*exp(-x^2*t) for t in [0, inf))", "sum(x^3/(1 + x^2)^t for t in 1..inf)"} {
		r := check(t, "claim c; let slope(x) = diff("+whole+", x); show slope(0) == 1", verify.Options{})
		if r.Verdict != verify.Inconclusive {
			t.Errorf("%s: got %s", whole, r.Verdict)
		}
	}
}

func TestAnInterruptedRunKeepsItsResults(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	claims := parse(t, "claim first; show 1 < 2; claim second; for x in vector(9); show sum(sin(x)) <= 9")
	results, err := verify.Check(ctx, claims, verify.Options{Jobs: 1, Trials: 1 << 40, Progress: func(verify.Result) { cancel() }})
	if !errors.Is(err, context.Canceled) || len(results) != 1 || results[0].Verdict != verify.Proved {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestAWitnessIsCertifiedLikeAnyPoint(t *testing.T) {
	if r := check(t, "claim c; for x in [0, 1]; show x <= 1; witness x = 7", verify.Options{Trials: 2000}); r.Verdict != verify.Proved || len(r.Warnings) != 1 {
		t.Errorf("a witness outside the domain gives %s, with the warnings %q", r.Verdict, r.Warnings)
	}
	const hidden = "claim c; for n in 1..inf; for x in [0, 1]; show x/2 < abs(sin(n))*1e9; "
	for _, witness := range []string{"witness n = 21053343141, x = 1", "witness n = 21053343141"} {
		if r := check(t, hidden+witness, verify.Options{Trials: 2000}); r.Verdict != verify.Refuted || r.Point.Texts()["n"] != "21053343141" {
			t.Errorf("%s: got %s at %v", witness, r.Verdict, r.Point)
		}
	}
}

func TestAblationShowsWhatEachHypothesisGuards(t *testing.T) {
	r := check(t, "claim c; for x, y in reals; assume x > 0, x <= 1; assume y <= 5; show log(x) <= y^2", verify.Options{Trials: 8000, Ablate: true})
	var got []string
	for _, a := range r.Ablations {
		got = append(got, a.Hypothesis+": "+string(a.Verdict)+string(a.Reason))
	}
	if want := []string{"x > 0: inconclusiveundefined", "x <= 1: refuted", "y <= 5: proved"}; !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if err := verify.Replay(t.Context(), saved(t, r)); err != nil {
		t.Error(err)
	}
	r.Ablations[1].Verdict, r.Ablations[1].Proofs = verify.Proved, r.Ablations[2].Proofs
	if verify.Replay(t.Context(), saved(t, r)) == nil {
		t.Error("accepted that a hypothesis is not needed, with the proof for another")
	}
}

func TestTheCatalogMeetsItsExpectations(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks about a hundred claims")
	}
	expectAll(t, theory.Catalog(), verify.Options{Seed: 2, Trials: 80_000})
}
