package noise

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

const draws = 1 << 22

func keyed(seed uint64) *Source { return New(rand.NewPCG(seed, 0)) }

func constant(value float32, n int) []float32 { return slices.Repeat([]float32{value}, n) }

// checkCounts is Pearson's test, at an error rate of 1e-6 on each side.
func checkCounts(t *testing.T, counts, probabilities []float64) {
	t.Helper()
	var total, statistic float64
	for _, count := range counts {
		total += count
	}
	for i, p := range probabilities {
		excess := counts[i] - total*p
		statistic += excess * excess / (total * p)
	}
	law := distuv.ChiSquared{K: float64(len(counts) - 1)}
	if p := law.Survival(statistic); !(p > 1e-6 && p < 1-1e-6) {
		t.Errorf("chi-squared is %.1f on %v degrees of freedom", statistic, law.K)
	}
}

// checkNormal bins by value, in steps of 1/16, so that the tails get bins of their own.
func checkNormal(t *testing.T, values []float32, mean, deviation float64) {
	t.Helper()
	const reach, perUnit = 68, 16
	counts, probabilities := make([]float64, 2*reach+2), make([]float64, 2*reach+2)
	for _, v := range values {
		z := (float64(v) - mean) / deviation
		counts[min(max(int(math.Floor(z*perUnit))+reach+1, 0), len(counts)-1)]++
	}
	below := 0.0
	for i := range probabilities {
		upTo := distuv.UnitNormal.CDF(float64(i-reach) / perUnit)
		if i == len(probabilities)-1 {
			upTo = 1
		}
		probabilities[i], below = upTo-below, upTo
	}
	checkCounts(t, counts, probabilities)
}

func TestNormalHasItsLaw(t *testing.T) {
	values := constant(float32(math.NaN()), draws)
	keyed(1).Normal(values)
	checkNormal(t, values, 0, 1)
	// The standard error of the mean square is sqrt(2/draws).
	if square := f32.Dot(values, values) / draws; math.Abs(square-1) > 5*math.Sqrt(2.0/draws) {
		t.Errorf("the mean square is %v", square)
	}
}

// Lags 8 and 16 pair the two halves of a Box-Muller draw, and successive draws of a lane.
func TestNormalValuesAreIndependent(t *testing.T) {
	const side = 16
	values := make([]float32, draws/4)
	keyed(2).Normal(values)
	cells := make([]int, len(values))
	for i, v := range values {
		cells[i] = int(side * distuv.UnitNormal.CDF(float64(v)))
	}
	for _, lag := range []int{1, 2, 4, 8, 16, 32} {
		counts := make([]float64, side*side)
		for i := range cells {
			if i&lag == 0 {
				counts[side*cells[i]+cells[i+lag]]++
			}
		}
		checkCounts(t, counts, slices.Repeat([]float64{1.0 / (side * side)}, side*side))
	}
}

// A small model that is keyed anew at each step only ever sees the first draws of a stream.
func TestFirstDrawsOfStreamsHaveTheLaw(t *testing.T) {
	const length = 13
	values := make([]float32, draws/2/length*length)
	source, key := keyed(0), rand.NewPCG(3, 0)
	for part := range slices.Chunk(values, length) {
		source.Seed(key)
		source.Normal(part)
	}
	checkNormal(t, values, 0, 1)
}

func TestGaussianStepHasItsLaw(t *testing.T) {
	params := constant(1, draws)
	keyed(4).GaussianStep(params, constant(3, draws), 0.25, 0.5)
	checkNormal(t, params, 0.25, 0.5)
}

func TestGaussianStepWithoutNoiseIsSGD(t *testing.T) {
	params := constant(1, 21)
	keyed(5).GaussianStep(params, constant(3, 21), 0.25, 0)
	if !slices.Equal(params, constant(0.25, 21)) {
		t.Errorf("got %v", params)
	}
}

func TestSignStepHasItsLaw(t *testing.T) {
	const n = draws / 4
	source := keyed(6)
	for _, c := range []struct{ grad, alpha float64 }{
		{0, 1}, {0.01, 1}, {-0.3, 0.5}, {0.002, 0.001}, {5, 1}, {-5, 1}, {0, 1e-300}, {1, 1e300},
		{1, 1e-300}, {-1, 1e-300}, {math.Inf(1), 1e300}, {math.Inf(-1), 1},
	} {
		params := constant(1, n)
		source.SignStep(params, constant(float32(c.grad), n), 0.25, c.alpha)
		var down float64
		for _, v := range params {
			if v == 0.75 {
				down++
			} else if v != 1.25 {
				t.Fatalf("%+v moved 1 to %v", c, v)
			}
		}
		p := 1 / (1 + math.Exp(-2*c.grad/c.alpha))
		if math.Abs(down-n*p) > 5*math.Sqrt(n*p*(1-p)) {
			t.Errorf("%+v moved down %v times, want about %v", c, down, n*p)
		}
	}
}

func TestStepsPassOnNaN(t *testing.T) {
	source := keyed(7)
	for _, step := range []func([]float32, []float32, float64, float64){source.GaussianStep, source.SignStep} {
		params := constant(1, 19)
		step(params, constant(float32(math.NaN()), 19), 0.1, 1)
		if slices.ContainsFunc(params, func(v float32) bool { return !math.IsNaN(float64(v)) }) {
			t.Errorf("got %v", params)
		}
	}
}

func TestStreamDependsOnlyOnItsKey(t *testing.T) {
	draw := func(s *Source) []float32 {
		values := make([]float32, 21)
		s.Normal(values)
		return values
	}
	source := keyed(8)
	first := draw(source)
	if slices.Equal(draw(source), first) || slices.Equal(draw(keyed(9)), first) {
		t.Error("a draw repeats")
	}
	source.Seed(rand.NewPCG(8, 0))
	if !slices.Equal(draw(source), first) {
		t.Error("the same key gave another stream")
	}
}

// BenchmarkUpdate is as large as Net A, with math/rand for scale.
func BenchmarkUpdate(b *testing.B) {
	const n = 1_111_946
	params, grad, source, rng := f32.Floats(n), constant(0.01, n), keyed(1), rand.New(rand.NewPCG(1, 2))
	b.Run("gaussian", func(b *testing.B) {
		for b.Loop() {
			source.GaussianStep(params, grad, 0.004, 4e-4)
		}
	})
	b.Run("sign", func(b *testing.B) {
		for b.Loop() {
			source.SignStep(params, grad, 1e-4, 0.01)
		}
	})
	b.Run("math-rand", func(b *testing.B) {
		for b.Loop() {
			for i, g := range grad {
				params[i] -= 0.004*g + 4e-4*float32(rng.NormFloat64())
			}
		}
	})
}
