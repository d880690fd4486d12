package machine_test

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// term is a random expression in two ways: built in a graph, which simplifies it, and
// computed straight from the tables, which is the plain twin of the graph and the machine.
type term struct {
	build func(g *expr.Graph, vars []expr.Node) expr.Node
	plain func(vars []bigival.Interval) bigival.Interval
}

const twinPrecision = 200

func drawTerm(t *rapid.T, depth, vars int) term {
	kind := rapid.IntRange(0, 11).Draw(t, "kind")
	if depth == 0 {
		kind %= 3
	}
	switch kind {
	case 0, 1:
		i := rapid.IntRange(0, vars-1).Draw(t, "var")
		return term{func(_ *expr.Graph, v []expr.Node) expr.Node { return v[i] }, func(v []bigival.Interval) bigival.Interval { return v[i] }}
	case 2:
		k := rapid.Int64Range(-3, 5).Draw(t, "halves")
		if k == 5 {
			return term{func(g *expr.Graph, _ []expr.Node) expr.Node { return g.Inf() }, func([]bigival.Interval) bigival.Interval { return bigival.PosInf() }}
		}
		return term{
			func(g *expr.Graph, _ []expr.Node) expr.Node { return g.Frac(k, 2) },
			func([]bigival.Interval) bigival.Interval { return bigival.Point(float64(k) / 2) },
		}
	case 3, 4, 5:
		op, x := expr.Op(rapid.IntRange(int(expr.OpNeg), int(expr.OpXLogX)).Draw(t, "unary")), drawTerm(t, depth-1, vars)
		return term{
			func(g *expr.Graph, v []expr.Node) expr.Node { return g.Unary(op, x.build(g, v)) },
			func(v []bigival.Interval) bigival.Interval { return expr.UnaryOf(op).Big(x.plain(v), twinPrecision) },
		}
	case 6:
		k, x := rapid.IntRange(-2, 4).Draw(t, "power"), drawTerm(t, depth-1, vars)
		return term{
			func(g *expr.Graph, v []expr.Node) expr.Node { return g.PowInt(x.build(g, v), k) },
			func(v []bigival.Interval) bigival.Interval { return bigival.PowInt(x.plain(v), k, twinPrecision) },
		}
	case 7:
		return drawSum(t, depth, vars)
	}
	op := expr.Op(rapid.IntRange(int(expr.OpAdd), int(expr.OpChoose)).Draw(t, "binary"))
	x := drawTerm(t, depth-1, vars)
	y := x
	if rapid.IntRange(0, 4).Draw(t, "distinct") > 0 {
		y = drawTerm(t, depth-1, vars)
	}
	return term{
		func(g *expr.Graph, v []expr.Node) expr.Node { return g.Binary(op, x.build(g, v), y.build(g, v)) },
		func(v []bigival.Interval) bigival.Interval {
			return expr.BinaryOf(op).Big(x.plain(v), y.plain(v), twinPrecision)
		},
	}
}

func drawSum(t *rapid.T, depth, vars int) term {
	last, body := rapid.Int64Range(0, 3).Draw(t, "last"), drawTerm(t, depth-1, vars+1)
	return term{
		func(g *expr.Graph, v []expr.Node) expr.Node {
			return g.Fold(expr.OpSum, g.Int(1), g.Int(last), func(i expr.Node) expr.Node { return body.build(g, append(v[:vars:vars], i)) })
		},
		func(v []bigival.Interval) bigival.Interval {
			total := bigival.Point(0)
			for i := range last {
				total = bigival.Add(total, body.plain(append(v[:vars:vars], bigival.Point(float64(i+1)))), twinPrecision)
			}
			return total
		},
	}
}

type sample struct {
	g       *expr.Graph
	root    expr.Node
	program *machine.Program
	x       []float64
	want    bigival.Interval
}

func drawSample(t *rapid.T) sample {
	coordinate := rapid.OneOf(rapid.SampledFrom([]float64{0, 1, -1, 2, 0.5, -0.25, 3}), rapid.Map(rapid.IntRange(-4000, 4000), func(k int) float64 { return float64(k) / 1024 }))
	s, f := sample{g: expr.New(), x: rapid.SliceOfN(coordinate, 2, 2).Draw(t, "x")}, drawTerm(t, 3, 2)
	s.root = f.build(s.g, []expr.Node{s.g.Var(0), s.g.Var(1)})
	s.program, s.want = machine.Compile(s.g, s.root), f.plain([]bigival.Interval{bigival.Point(s.x[0]), bigival.Point(s.x[1])})
	t.Logf("%s", s.g.Format(s.root))
	return s
}

// many runs a cheap property on several samples for each of rapid's checks.
func many(t *testing.T, property func(t *rapid.T, s sample)) {
	rapid.Check(t, func(t *rapid.T) {
		for range 15 {
			property(t, drawSample(t))
		}
	})
}

func TestEveryEvaluatorMeetsThePlainTwin(t *testing.T) {
	many(t, func(t *rapid.T, s sample) {
		wide := s.program.Big(100)
		wide.Run([]bigival.Interval{bigival.Point(s.x[0]), bigival.Point(s.x[1])})
		boxes := s.program.Boxes()
		boxes.Run([]interval.Interval{interval.New(s.x[0], s.x[0]+0.25), interval.New(s.x[1]-1, s.x[1])})

		at := expr.New()
		exact := expr.NewRewriter(s.g, at, map[expr.Node]expr.Node{
			s.g.Var(0): at.Rat(new(big.Rat).SetFloat64(s.x[0])), s.g.Var(1): at.Rat(new(big.Rat).SetFloat64(s.x[1])),
		})
		exact.Unroll = 5
		folded := machine.Compile(at, exact.Rewrite(s.root)).Big(100)
		folded.Run(nil)

		for name, got := range map[string]bigival.Interval{"big": wide.Value(0), "box": boxes.Value(0).Big(), "folded": folded.Value(0)} {
			if !got.Overlaps(s.want) {
				t.Fatalf("%s gives %v, but the value is %v", name, got, s.want)
			}
		}
	})
}

func TestFloatErrorsCoverTheTrueValue(t *testing.T) {
	many(t, func(t *rapid.T, s sample) {
		floats := floateval.Estimates(s.program)
		for i := range floats.Inputs() {
			floats.Input(i)[0] = s.x[i]
		}
		floats.Run(1)
		value, err := floats.Value(0)[0], floats.Error(0)[0]
		if s.want.GoodBits() < 60 || math.IsNaN(value) || math.IsInf(value, 0) || !(err < 1e-3*math.Abs(value)) {
			return
		}
		if want, _ := s.want.Mid().Float64(); math.Abs(value-want) > 8*floateval.Doubt*err+0x1p-52*math.Abs(want) {
			t.Fatalf("got %v with error %v, but the value is %v", value, err, want)
		}
	})
}

func TestDerivativesMeetTheMeanValueTheorem(t *testing.T) {
	many(t, func(t *rapid.T, s sample) {
		slope := s.g.Diff(s.root, s.g.Var(0))
		if slope == expr.None {
			return
		}
		const step = 0x1p-20
		run := func(n expr.Node, x bigival.Interval) (bigival.Interval, bool) {
			e := machine.Compile(s.g, n).Big(100)
			e.Run([]bigival.Interval{x, bigival.Point(s.x[1])})
			return e.Value(0), e.Value(0).IsBounded() && !e.Jumped()
		}
		span := interval.New(s.x[0], s.x[0]+step).Big()
		_, smooth := run(s.root, span)
		slopes, bounded := run(slope, span)
		before, _ := run(s.root, bigival.Point(s.x[0]))
		after, _ := run(s.root, bigival.Point(s.x[0]+step))
		if chord := bigival.Div(bigival.Sub(after, before, 100), bigival.Point(step), 100); smooth && bounded && !chord.Overlaps(slopes) {
			t.Fatalf("the chord's slope is %v, but the derivative is in %v", chord, slopes)
		}
	})
}

func TestSupremaAreEnclosedAndProposed(t *testing.T) {
	for text, want := range map[string]string{
		"sup(x*(1 - x) for x in [0, 1])":               "1/4",
		"sup(x*exp(-x) for x in [0, 50])":              "1/e",
		"sup(-x*log(x) for x in [1/100, 1))":           "1/e",
		"sup(1/(1 + (x - 3)^2) for x in reals)":        "1",
		"sup(x for x in [0, 2] if x^2 <= 2)":           "sqrt(2)",
		"inf(x + 1/x for x in (0, inf))":               "2",
		"sup(min(x, 1 - 2*x) for x in [-1, 1])":        "1/3",
		"sup(sum(x^k for k in 1..99) for x in [0, 1])": "99",
	} {
		exact, got := encloseText(t, want, 128), encloseText(t, text, 64)
		if !got.Overlaps(exact) || got.GoodBits() < 30 {
			t.Errorf("%s is enclosed in %v, but is %v", text, got, exact)
		}
		value, _ := exact.Mid().Float64()
		if proposed := floateval.Values(compileText(t, text)).Value(0)[0]; !(math.Abs(proposed-value) <= 1e-6*value) {
			t.Errorf("%s is proposed as %v, but is %v", text, proposed, value)
		}
	}
	if got := encloseText(t, "sup(x for x in reals)", 64); !got.CanBePosInf() {
		t.Errorf("an unbounded supremum is enclosed in %v", got)
	}
	if got := encloseText(t, "sup(-abs(1/(3*x - 1)) for x in [0, 1])", 64); !got.CanBeUndefined() {
		t.Errorf("a supremum over a pole is enclosed in %v", got)
	}
}

func TestALoopOverUncertainEndsHoldsEveryRange(t *testing.T) {
	g := expr.New()
	e := machine.Compile(g, g.Fold(expr.OpSum, g.Int(1), g.Var(0), func(i expr.Node) expr.Node { return i })).Boxes()
	e.Run([]interval.Interval{interval.New(2, 4)})
	if got := e.Value(0); got.Lo() > 3 || got.Hi() < 10 || !e.Jumped() {
		t.Errorf("the sums to 2, 3 and 4 are enclosed in %v", got)
	}
	e.Run([]interval.Interval{interval.Point(1e12)})
	if got := e.Value(0); !got.CanBeUndefined() || e.Refused == 0 {
		t.Errorf("a sum past the limit on work gives %v", got)
	}
}

// pinskerGap is p log(p/q) + (1 - p) log((1 - p)/(1 - q)) - 2 (p - q)^2.
func TestALoopTakesTheIntegersBetweenEndsThatAreNotWhole(t *testing.T) {
	g := expr.New()
	count := g.Fold(expr.OpSum, g.Var(0), g.Var(1), func(expr.Node) expr.Node { return g.Int(1) })
	e := machine.Compile(g, count).Boxes()
	for _, c := range []struct{ lo, hi, want interval.Interval }{
		{interval.Point(-1.5), interval.Point(1.5), interval.Point(3)},
		{interval.Point(0.5), interval.Point(0.75), interval.Point(0)},
		{interval.Point(1), interval.New(0.5, 1), interval.New(0, 1)},
		{interval.New(-2, -1.5), interval.Point(-0.5), interval.New(1, 2)},
		{interval.NewOpen(0, 1, true, false), interval.NewOpen(2, 3, true, true), interval.Point(2)},
	} {
		if e.Run([]interval.Interval{c.lo, c.hi}); e.Value(0) != c.want {
			t.Errorf("there are %v integers from %v to %v, want %v", e.Value(0), c.lo, c.hi, c.want)
		}
	}
}

// An empty enclosure would tell a proof that the point does not exist.
func TestAMeanHasAnOutcomeWhereItsLawDoesNotExist(t *testing.T) {
	g := expr.New()
	mean := g.Mean(func(key expr.Node) expr.Node {
		return g.Exp(g.Div(g.Draw(key, 0, expr.DrawGamma, g.Var(0), g.Int(0)), g.Int(8)))
	})
	e := machine.Compile(g, mean).Boxes()
	if e.Run([]interval.Interval{interval.Point(0)}); e.Value(0).IsEmpty() {
		t.Error("the enclosure at the shape 0 is empty")
	}
}

func pinskerGap() *machine.Program {
	g := expr.New()
	p, q, one := g.Var(0), g.Var(1), g.Int(1)
	part := func(p, q expr.Node) expr.Node { return g.Mul(p, g.Log(g.Div(p, q))) }
	return machine.Compile(g, g.Sub(g.Add(part(p, q), part(g.Sub(one, p), g.Sub(one, q))), g.Mul(g.Int(2), g.Square(g.Sub(p, q)))))
}

func BenchmarkPinskerGap(b *testing.B) {
	columns := func(f *floateval.Evaluator) func(b *testing.B) {
		return func(b *testing.B) {
			for lane := range floateval.Lanes {
				f.Input(0)[lane], f.Input(1)[lane] = 0.01+float64(lane)/70, 0.97-float64(lane)/80
			}
			for b.Loop() {
				f.Run(floateval.Lanes)
			}
			b.ReportMetric(float64(b.N*floateval.Lanes)/b.Elapsed().Seconds(), "evals/s")
		}
	}
	b.Run("float64", columns(floateval.Values(pinskerGap())))
	b.Run("float64+error", columns(floateval.Estimates(pinskerGap())))
	b.Run("256bits", func(b *testing.B) {
		e, x := pinskerGap().Big(256), []bigival.Interval{bigival.Rat(big.NewRat(3, 10), 256), bigival.Rat(big.NewRat(4, 7), 256)}
		for b.Loop() {
			e.Run(x)
		}
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "evals/s")
	})
}

func TestNestedLoopsPastTheLimitAreRefusedEarly(t *testing.T) {
	g := expr.New()
	sum := func(body func(expr.Node) expr.Node) expr.Node { return g.Fold(expr.OpSum, g.Int(1), g.Var(0), body) }
	e := machine.Compile(g, sum(func(i expr.Node) expr.Node { return sum(func(j expr.Node) expr.Node { return g.Mul(i, j) }) })).Boxes()
	e.Run([]interval.Interval{interval.Point(20_000)})
	if e.Refused == 0 || e.Work > e.Limit/100 {
		t.Errorf("%d refusals, after %d of the %d operations allowed", e.Refused, e.Work, e.Limit)
	}
}
