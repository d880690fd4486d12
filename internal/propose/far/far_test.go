package far

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

func TestCrossingIsExactForPowersAndLogarithms(t *testing.T) {
	sizes := [3]float64{8, 16, 100}
	for _, test := range []struct {
		name   string
		margin func(n float64) float64
		want   float64
	}{
		{"linear", func(n float64) float64 { return 5000 - n }, 5000},
		{"square", func(n float64) float64 { return 1 - n*n/1e6 }, 1000},
		{"inverse root", func(n float64) float64 { return 20/math.Sqrt(n) - 1 }, 400},
		{"logarithm", func(n float64) float64 { return 7 - math.Log(n) }, math.Exp(7)},
		{"only decays", func(n float64) float64 { return 3 / n }, math.Inf(1)},
		{"settles", func(n float64) float64 { return 1 + 1/n }, math.Inf(1)},
		{"opens", math.Sqrt, math.Inf(1)},
		{"unknown", func(float64) float64 { return math.NaN() }, math.Inf(1)},
	} {
		got := crossing(sizes, [3]float64{test.margin(sizes[0]), test.margin(sizes[1]), test.margin(sizes[2])})
		if got != test.want && !(math.Abs(got/test.want-1) < 1e-3) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

// The ratio is 300/n, which the searches at two of the sizes missed by a few percent. A fit to the margins themselves never reaches 0.
func TestAWrongRateShowsThroughAWideMargin(t *testing.T) {
	tr := newTrack(&line{}, pattern.Pattern{}, rand.New(rand.NewPCG(1, 2)))
	for k, missed := range []float64{1.03, 1, 1.02} {
		size := 8 << k
		tr.note(size, search.Sighting{Margins: []float64{missed*300/float64(size) - 1}})
	}
	if got := tr.crossing(); !tr.falling || got < 150 || got > 1000 {
		t.Errorf("the crossing is %v, and falling is %v", got, tr.falling)
	}
}

func load(t *testing.T, lines string) (*instance.Claim, instance.Shape) {
	t.Helper()
	file, err := instance.Load("test.claim", []byte("claim c\n"+strings.ReplaceAll(lines, "; ", "\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	claim := file.Claims()[0]
	shapes, _ := claim.Simplest(1)
	return claim, shapes[0]
}

// explore gives the counterexample as it is written, once it has been read back and certified.
func explore(t *testing.T, lines string) (point string, report Report) {
	t.Helper()
	claim, start := load(t, lines)
	decide := func(p *problem.Problem, at problem.Point, want certify.Status) bool {
		texts, written, parts := at.Texts(), map[string]string{}, []string(nil)
		for _, b := range p.Bindings {
			written[b.Name], _ = pattern.Write(b.Value, texts)
			parts = append(parts, b.Name+" = "+written[b.Name])
		}
		p, at, err := claim.At(written)
		if err != nil || certify.Judge(t.Context(), p, at).Status != want {
			return false
		}
		point = strings.Join(parts, ", ")
		return true
	}
	report = Search(t.Context(), claim, Options{Starts: []instance.Shape{start}, Trials: 100_000, Rand: rand.New(rand.NewPCG(1, 2)), Decide: decide})
	return point, report
}

func TestTheLeastSizeThatFailsIsFound(t *testing.T) {
	for lines, want := range map[string]string{
		"for d in 1..inf, v in vector(d); show norm1(v) <= 20*norm(v)":                                       "d = 401, v = [",
		"for d in 1..inf, v in vector(d); show logsumexp(v) <= max(v) + 6":                                   "d = 404, v = [",
		"for k in 1..inf, p in simplex(k); show entropy(p) <= 6":                                             "k = 404, p = [1/404 for i in 1..404]",
		"for d in 1..1000, v in ball(d, 1); show sum(v) <= 18":                                               "d = 325, v = [",
		"for d in 1..inf, A in symmetric(d); show trace(A) <= 4*frobenius(A)":                                "d = 17, A = [[if(i == j, ",
		"for k in 1..inf; seq s[1] = 1; seq s[t + 1] = sqrt(s[t]^2 + 1/2); show s[k] <= 15":                  "k = 450",
		"for T in 2..inf, v in vector(T, {0, 1}); show norm1(v[2..T] - v[1..T-1]) <= 300":                    "T = 302, v = [if((-1)^i < 0, ",
		"for T in 1..inf, a in vector(T, [0, 1]); assume all(a[t] <= 1/t for t in 1..T); show sum(a) <= 6.5": "/i for i in 1..37",
		"for d in 1..inf, v in vector(d); assume norm(v) == 1, sum(v) == 0; show norm1(v) <= 5":              "d = 26, v = [if(",
		// The sides are fractions, which the graph compares as it is built.
		"for T in 1..inf; seq a[1] = 1; seq a[t + 1] = (t*a[t] + 1/(t + 1))/(t + 1); show a[T] <= 6.5/T": "T = 373",
		// Floats overflow soon after the crossing.
		"for T in 1..inf, g in vector(T, (0, inf)); show sum(g/cumsum(g)) <= 400": "T = 799, g = [",
		// Floats can meet this hypothesis by losing N[t] beside a large f[t].
		"for T in 1..inf, b, c, K in (0, inf), least in reals, f in vector(T + 1, [least, inf)), N in vector(T, [0, inf)); " +
			"assume f[t + 1] <= f[t] - N[t]/(b*c) + K/T for t in 1..T; show mean(N) <= 100*b*c*(f[1] - least + K)/T^2": "N = [",
		// Nothing moves before the claim fails.
		"for d in 1..2000, v in vector(d, [0, 1]); show max(v) <= if(d > 1500, 1/2, 2)": "d = 1501, v = [",
	} {
		if got, _ := explore(t, lines); !strings.Contains(got, want) || len(got) > 200 {
			t.Errorf("%s: got %.200q, want %q", lines, got, want)
		}
	}
}

// Each least size is that of the recurrence with equalities, from its worst start.
func TestARecurrenceIsFollowedThroughItsHypotheses(t *testing.T) {
	for lines, want := range map[string]string{
		"for T in 1..inf, r in vector(T, [0, 1]); assume r[t + 1] <= t/(t + 1)*r[t] + 1/(t + 1)^2 for t in 1..T-1; show r[T] <= 6.5/T":  "T = 373, r = [1, ",
		"for T in 1..inf, A in vector(T, [1, inf)); assume A[t + 1] >= A[t] + sqrt(A[t]) + 1/4 for t in 1..T-1; show A[T] >= 0.252*T^2": "T = 251, A = [1, ",
		"for T in 1..inf, a in vector(T, [0, 1]); assume a[t + 1] + 8*a[t + 1]^2 <= a[t] for t in 1..T-1; show sum(a) <= 2.15":          "T = 181, a = [1, ",
	} {
		if got, _ := explore(t, lines); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %.200q, want %q", lines, got, want)
		}
	}
}

func TestTheTrendOfALongSumIsDescribed(t *testing.T) {
	trend := search.Trend{Name: "n", Last: math.Inf(1)}
	for n := 16.0; n <= 4096; n *= 4 {
		trend.Sizes, trend.Margins = append(trend.Sizes, n), append(trend.Margins, 1000/math.Sqrt(n)-1)
	}
	if got, want := ClosingOf(trend), (Closing{At: "n = 4096", Crossing: "n = 1000000"}); got == nil || *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for k, n := range trend.Sizes {
		trend.Margins[k] = 1 + 1/n
	}
	if got := ClosingOf(trend); got != nil {
		t.Errorf("a margin that settles gives %+v", got)
	}
}

func TestAMarginThatStillClosesIsReported(t *testing.T) {
	for lines, want := range map[string]Closing{
		"for d in 1..inf, v in vector(d); show norm1(v) <= 200*norm(v)":     {At: "d = 10000", Crossing: "d = 40000"},
		"for d in 1..inf, A in matrix(d, d, [-1, 1]); show opnorm(A) <= 60": {At: "d = 32", Crossing: "d = 60"},
	} {
		if point, report := explore(t, lines); point != "" || report.Closing == nil || *report.Closing != want {
			t.Errorf("%s: got %q and %+v, want %+v", lines, point, report.Closing, want)
		}
	}
	for _, lines := range []string{
		"for d in 1..500, v in vector(d); show norm1(v) <= 200*norm(v)",
		"for d in 1..inf, v in vector(d); show norm(v) <= 2*norm1(v)",
	} {
		if point, report := explore(t, lines); point != "" || report.Closing != nil || report.Largest["d"] < 500 {
			t.Errorf("%s: got %q, %+v and the sizes %v", lines, point, report.Closing, report.Largest)
		}
	}
}

func TestAllowedPassesTheSizesThatAreRuledOut(t *testing.T) {
	claim, start := load(t, "for d in 1..inf; assume d >= 300; for v in vector(d); show norm(v) >= 0")
	if p, ok := Allowed(t.Context(), claim, start); !ok || p.Shape.String() != "d = 300" {
		t.Errorf("got %v, %v", p.Shape, ok)
	}
	claim, start = load(t, "for d in 1..inf; assume d < 0; for v in vector(d); show norm(v) >= 0")
	if p, ok := Allowed(t.Context(), claim, start); ok {
		t.Errorf("got %v", p.Shape)
	}
}
