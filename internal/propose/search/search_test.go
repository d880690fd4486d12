package search

import (
	"math"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

func problemOf(t testing.TB, lines string) *problem.Problem {
	t.Helper()
	file, err := instance.Load("test.claim", []byte("claim c\n"+strings.ReplaceAll(lines, "; ", "\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	shapes, _ := file.Claims()[0].Shapes(1, montecarlo.Stream(1, "shapes"))
	p, err := file.Claims()[0].Lower(shapes[0])
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func searcherOf(t *testing.T, lines string) *searcher {
	p := problemOf(t, lines)
	return newSearcher(t.Context(), p, newCoordinateMap(p), montecarlo.Stream(1, lines), BudgetFor(20_000))
}

func TestEveryDrawAndMoveStaysInTheDomain(t *testing.T) {
	for _, domain := range []string{
		"(0, 1)", "[1/3, pi]", "(-inf, 0.1)", "[1e400, inf)", "(1, 1 + 1e-30)", "-3..7", "1..inf", "{1, e, 10}",
		"simplex(4)", "ball(3, 2)", "psd(3)", "pd(2)", "vector(3, (0, inf))", "joint(2, 2)", "[0, a]", "(-a - 1, inf)", "0..floor(5*a)",
	} {
		sr := searcherOf(t, "for a in [0, 2]; for x in "+domain+"; show a >= 0")
		c := newClimber(len(sr.coords.axes))
		for range 150 {
			sr.drawer.point(c.x)
			copy(sr.points[0], c.x)
			sr.drawer.move(c, sr.points[0])
			sr.load(1, certify.Full.Work)
			if sr.scorer.read(0).class == excluded {
				continue
			}
			if point := sr.pointAt(sr.coords.exact(sr.points[0])); certify.Judge(t.Context(), sr.problem, point).Status != certify.Holds {
				t.Fatalf("%v is not in %s", point.Texts(), domain)
			}
		}
	}
}

func TestTheInnerLoopDoesNotAllocate(t *testing.T) {
	sr := searcherOf(t, "for p, q in simplex(4); for n in 1..100; assume tv(p, q) <= 1/2; show tv(p, q)^2 <= kl(p, q) + sum(1/t for t in 1..n)")
	sr.sample(0.5)
	c := newClimber(len(sr.coords.axes))
	sr.restart(c)
	var steps [movesAtOnce]float64
	if allocations := testing.AllocsPerRun(50, func() {
		for _, x := range sr.points {
			sr.drawer.point(x)
		}
		sr.evaluate(len(sr.points), true)
		for lane := range movesAtOnce {
			copy(sr.points[lane], c.x)
			steps[lane] = sr.drawer.move(c, sr.points[lane])
		}
		sr.evaluate(movesAtOnce, false)
		sr.advance(c, 0, steps[:])
	}); allocations > 0 {
		t.Errorf("a round of draws and moves allocates %v times", allocations)
	}
}

func TestCounterexamplesAreShrunk(t *testing.T) {
	for lines, want := range map[string]string{
		"for x in reals; show x < 2.5":                         "3",
		"for x, y in [-9, 9]; show x*y^2 <= 0":                 "1 1",
		"for n in 1..inf; show n^2 < 1000*n":                   "1000",
		"for p in simplex(3); show max(p) < 1":                 "0 0 1",
		"for x in (0, 1); show log(x) > -40":                   "1e-18",
		"for x in [0, 1]; assume 3*x == 1; show x^2 > 1/9":     "1/3",
		"for x in vector(3); assume x[2] > 0; show sum(x) < 0": "0 1 0",
	} {
		out, err := Run(t.Context(), problemOf(t, lines), montecarlo.Stream(1, ""), BudgetFor(20_000), Deep)
		if err != nil || out.Counterexample == nil {
			t.Fatalf("%s: no counterexample: %v", lines, err)
		}
		if got := strings.Join(out.Counterexample.Texts(), " "); len(got) > len(want)+1 {
			t.Errorf("%s: got %s, which is longer than %s", lines, got, want)
		}
	}
}

func TestAFloatViolationThatDoesNotCertifyIsNotReported(t *testing.T) {
	for _, lines := range []string{
		"for x in (0, 1); show log(1 + x) < x",
		"for x in reals; show (x + 1)^2 - x^2 - 2*x <= 1",
		"for x in [1, inf); show sqrt(x + 1) - sqrt(x) > 0",
	} {
		out, err := Run(t.Context(), problemOf(t, lines), montecarlo.Stream(1, ""), BudgetFor(20_000), Deep)
		if err != nil || out.Counterexample != nil || out.Undefined != nil || out.Passed < EnoughPoints {
			t.Errorf("%s: got %+v, %v", lines, out, err)
		}
	}
}

func TestRecognise(t *testing.T) {
	g := expr.New()
	for x, want := range map[float64]string{
		1./3 + 1e-8: "1/3", math.Pi / 2: "pi/2", -math.Sqrt2: "-sqrt(2)", math.E: "e", math.Ln2: "log(2)", 1e-9: "0",
	} {
		if got := g.Format(recognise(g, x)); got != want {
			t.Errorf("%v is taken for %s, want %s", x, got, want)
		}
	}
}

func TestSidesThatAreBothZeroHaveNoMargin(t *testing.T) {
	sr := searcherOf(t, "for x in [0, 1]; show max(x - 2, 0) == min(x + 1, 0)")
	if sr.sample(0.1); sr.tally.Passed == 0 || sr.tally.Ties != sr.tally.Passed || sr.tally.Margins != [Decades]int{} {
		t.Errorf("got %+v", sr.tally)
	}
}

func TestOnlyAFalseAlarmIsAMirage(t *testing.T) {
	for factor, want := range map[string]bool{"1": true, "0.99": false} {
		sr := searcherOf(t, "for a in [1, 2]; show integral(exp(-a*t) for t in [0, inf)) <= "+factor+"/a")
		sr.violation = violation{condition: sr.scorer.conclusions[0], gap: -0.005}
		if got := sr.isRuledOut([]float64{2}); got != want {
			t.Errorf("with the factor %s, isMirage is %v", factor, got)
		}
	}
}

func TestMarginsFallInTheirDecades(t *testing.T) {
	for margin, want := range map[float64]int{math.Inf(1): 0, 7: 0, 1: 0, 0.99: 1, 0.1: 1, 1e-14: 14, 9e-15: 15, 5e-324: 15} {
		if got := decadeOf(margin); got != want {
			t.Errorf("%v is in bin %d, want %d", margin, got, want)
		}
	}
	for margin := 20.0; margin > 1e-17; margin *= 0.97 {
		if got, want := decadeOf(margin), int(min(max(math.Ceil(-math.Log10(margin)), 0), Decades-1)); got != want {
			t.Errorf("%v is in bin %d, want %d", margin, got, want)
		}
	}
}

func TestASliverBelowFloatsIsFoundAtEverySeed(t *testing.T) {
	p := problemOf(t, "for x in [1/10, 5]; show x^2 - log(x) >= (1 + log(2))/2 + 1e-45")
	for seed := range uint64(12) {
		if out, err := Run(t.Context(), p, montecarlo.Stream(seed, ""), BudgetFor(32_000), Deep); err != nil || out.Counterexample == nil {
			t.Errorf("seed %d: no counterexample: %v", seed, err)
		}
	}
}
