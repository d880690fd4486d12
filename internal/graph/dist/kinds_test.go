package dist

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// sampleOf gives one family of a kind, and montecarlo's own family of that name.
func (b bench) sampleOf(kind FamilyKind) (*Family, montecarlo.Family) {
	b.t.Helper()
	values := map[ParamRange][]float64{Trials: {3}, Positive: {2}, Atoms: {-1, 0, 2}, Weights: {1, 3, 2}}
	var args [][]node
	var numbers []float64
	for _, p := range kind.Params {
		args = append(args, slicex.Map(values[p.Range], func(x float64) node { return b.whole(int(x)) }))
		numbers = append(numbers, values[p.Range]...)
	}
	twin, err := montecarlo.Named(kind.Name, numbers...)
	if kind.HasAtoms() {
		twin, err = montecarlo.Finite(values[Atoms], values[Weights])
	}
	if err != nil {
		b.t.Fatalf("montecarlo lacks %s: %v", kind.Name, err)
	}
	return succeed(kind.New(b.Builder, args...)), twin
}

func TestSmoothSaysWhetherTheVarianceIsBounded(t *testing.T) {
	b := newBench(t)
	for _, kind := range FamilyKinds {
		f, _ := b.sampleOf(kind)
		e := machine.Compile(b.g, f.Smoothness()).Big(64)
		if e.Run(nil); e.Value(0).CanBePosInf() == kind.Smooth {
			t.Errorf("%s has Smooth = %v, but the smoothness %v", kind.Name, kind.Smooth, e.Value(0))
		}
	}
}

// Package montecarlo imports nothing of ours, so it keeps its own list.
func TestMonteCarloSamplesEveryKind(t *testing.T) {
	const draws, deviations = 4000, 5
	b, rng := newBench(t), rand.New(rand.NewPCG(1, 1))
	number := func(n node) float64 {
		e := machine.Compile(b.g, n).Boxes()
		e.Run(nil)
		return e.Value(0).Mid()
	}
	for _, kind := range FamilyKinds {
		f, twin := b.sampleOf(kind)
		law, theta, mean := succeed(twin.At(-0.5)), b.num("-1/2"), 0.0
		for range draws {
			mean += law.Draw(rng)[0] / draws
		}
		if want := number(f.GradPsi(theta)); !(math.Abs(mean-want) <= deviations*math.Sqrt(number(f.HessPsi(theta))/draws)) {
			t.Errorf("draws from %s have the mean %v, not %v", kind.Name, mean, want)
		}
	}
}
