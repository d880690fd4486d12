package f32

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func randomFrom(rng *rand.Rand) *Random {
	var r Random
	for i := range r.State {
		for lane := range lanes {
			r.State[i][lane] = rng.Uint32()
		}
	}
	return &r
}

func TestStepsMatchTheirTwins(t *testing.T) {
	for name, step := range map[string]func(*Random, []float32, []float32, float32, float32){
		"GaussianStep": (*Random).GaussianStep,
		"SignStep":     (*Random).SignStep,
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			n, scale := rapid.IntRange(0, 2000).Draw(t, "n"), rapid.Float32Range(1e-3, 50).Draw(t, "scale")
			checkAllSame(t, guarded(t, func(a *arena) []float32 {
				r, first, second := randomFrom(a.rng), a.normals(n), a.normals(n)
				step(r, first, a.awkward(n), 0.1, scale)
				step(r, second, a.normals(n), 0.1, scale)
				return slices.Concat(first, second)
			}))
		}))
	}
}

// These are the first outputs of the authors' reference code from the state 1, 2, 3, 4.
func TestGeneratorIsXoshiro128PlusPlus(t *testing.T) {
	state := [4][lanes]uint32{{1}, {2}, {3}, {4}}
	for i, want := range []uint32{641, 1573767, 3222811527, 3517856514, 836907274, 4247214768} {
		if got := nextBits(&state, 0); got != want {
			t.Errorf("output %d is %d, want %d", i, got, want)
		}
	}
}

func TestSeriesAreAccurate(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	words := []uint32{0, 1, 2, math.MaxInt32, 1 << 31, math.MaxUint32 - 1, math.MaxUint32}
	for range 100_000 {
		words = append(words, rng.Uint32(), rng.Uint32()>>rng.IntN(32), ^(rng.Uint32() >> rng.IntN(32)))
	}
	check := func(what string, word uint32, got float32, want, slack float64) {
		if !(math.Abs(float64(got)-want) <= slack) {
			t.Fatalf("%s of %#x is %v, want %v", what, word, got, want)
		}
	}
	for _, word := range words {
		r := math.Sqrt(-2*math.Log(float64(oddUniform(word))/(1<<31))) * (1 - 2*float64(word&1))
		check("radius", word, radius(word), r, 3e-7*math.Abs(r))

		cos, sin := direction(word)
		angle := math.Pi * float64(int32(word)) / (1 << 32)
		check("cosine", word, cos, math.Cos(angle), 4e-7)
		check("sine", word, sin, math.Sin(angle), 4e-7)

		x := 40 * (float32(word) / (1 << 32))
		check("exp", word, expNegative(x), math.Exp(-float64(x)), 3e-6*math.Exp(-float64(x)))
	}
}
