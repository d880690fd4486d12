package floateval

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

func drawEstimate(rng *rand.Rand) (e estimate) {
	special := []float64{
		0, 1, -1, 2, 5e-324, 0x1p-1022, 1e-280, 1e-160, 1e160, 700, -700, 800, -800, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
	}
	for i := range Lanes {
		e.value[i] = [...]float64{
			rng.NormFloat64() * math.Pow(10, float64(rng.IntN(6)-3)), 0.5 + 1.5*rng.Float64(),
			math.Float64frombits(rng.Uint64()), special[rng.IntN(len(special))], special[rng.IntN(len(special))],
		}[rng.IntN(5)]
		e.err[i] = orUnknown([...]float64{0, 0, 0, 1e-16 * math.Abs(e.value[i]), underflow, 1e-9, 0.3, unknown}[rng.IntN(8)])
	}
	return e
}

// guarded is a register between cells that no routine may touch.
type guarded struct {
	before [4]float64
	estimate
	after [4]float64
}

// near allows for another order of rounding, and for another idea of what underflow has lost.
func near(got, want, ulps, lost float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || isFinite(want) && math.Abs(got-want) <= ulps*(2*roundoff*math.Abs(want))+lost
}

func TestFastPathsAgreeWithTheirTwins(t *testing.T) {
	if column.For(expr.OpAdd).Value == nil {
		t.Skip("this processor has no fast paths")
	}
	g := expr.New()
	x, y := g.Var(0), g.Var(1)
	for node, ulps := range map[expr.Node]float64{
		g.Add(x, y): 0, g.Sub(x, y): 0, g.Mul(x, y): 0, g.Div(x, y): 0, g.Min(x, y): 0, g.Max(x, y): 0, g.XLogY(x, y): 4, g.PowInt(x, 2): 0,
		g.Less(x, y): 0, g.LessEq(x, y): 0, g.Neg(x): 0, g.Abs(x): 0, g.Sqrt(x): 0, g.Exp(x): 3, g.Log(x): 3,
	} {
		for _, f := range []*Evaluator{Values(machine.Compile(g, node)), Estimates(machine.Compile(g, node))} {
			compareWithTwin(t, g.Format(node), f, ulps, rand.New(rand.NewPCG(1, 2)))
		}
	}
}

func compareWithTwin(t *testing.T, name string, f *Evaluator, ulps float64, rng *rand.Rand) {
	got, at := new(guarded), f.program.Outputs[0]
	f.registers[at] = &got.estimate
	if f.steps = []step{f.prepare(at)}; f.steps[0].fast == nil {
		t.Fatalf("%s has no fast path", name)
	}
	for range 500 {
		for i := range f.inputs {
			f.inputs[i] = drawEstimate(rng)
		}
		n, x, y := 1+rng.IntN(Lanes), &f.inputs[0], &f.inputs[len(f.inputs)-1]
		f.runPlainly(at, column.First(n))
		want := got.estimate
		got.estimate = drawEstimate(rng)
		if f.Run(n); got.before != [4]float64{} || got.after != [4]float64{} {
			t.Fatalf("%s wrote outside its register", name)
		}
		for i := range n {
			sameError := near(got.err[i], want.err[i], 8, 2*underflow) && (got.err[i] == 0) == (want.err[i] == 0)
			if !near(got.value[i], want.value[i], ulps, ulps*5e-324) || f.withErrors && !sameError {
				t.Fatalf("%s at %v ± %v and %v ± %v: got %v ± %v, want %v ± %v",
					name, x.value[i], x.err[i], y.value[i], y.err[i], got.value[i], got.err[i], want.value[i], want.err[i])
			}
		}
	}
}

func TestLogOfTheSmallestFloat(t *testing.T) {
	if got := floatLog(5e-324); math.Abs(got+744.4400719213812) > 1e-12 {
		t.Errorf("got %v", got)
	}
	if got := logNumberOf(5e-324, 0).log; math.Abs(got+744.4400719213812) > 1e-12 {
		t.Errorf("held by its logarithm, got %v", got)
	}
}
