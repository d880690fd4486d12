package bigival

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Guard bits hide a radius that is a few units too small, unless the true value is next to a number that
// rounding leaves alone. So these tests take such a number y, and arguments just below and above the inverse at y.

func checkBesideInverse(t *testing.T, f, inverse func(Interval, uint) Interval, y float64, prec uint) {
	t.Helper()
	x := inverse(Point(y), prec+300)
	if got := f(exactly(x.s.Lo), prec); !got.below(y).HasReal() {
		t.Fatalf("at %d bits, a value just below %x is enclosed by %v", prec, y, got)
	}
	if got := f(exactly(x.s.Hi), prec); !got.above(y).HasReal() {
		t.Fatalf("at %d bits, a value just above %x is enclosed by %v", prec, y, got)
	}
}

func TestLogHoldsToTheUnit(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for i := -128; i <= 256; i++ { // the entries of the coarse table, and the edges between them
		edge, fine := math.Log1p(float64(i)/512), float64(rng.IntN(701)-350)/(1<<17)
		nearOne := math.Ldexp(rng.NormFloat64(), -rng.IntN(200))
		for _, y := range []float64{edge + nearOne/(1<<30), edge + fine + 0x1p-40, nearOne, rng.Float64()*1.3e9 - 6.5e8} {
			checkBesideInverse(t, Log, Exp, y, 53+rng.UintN(700))
		}
	}
}

func TestAtanHoldsToTheUnit(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	tan := func(x Interval, prec uint) Interval { return Div(Sin(x, prec), Cos(x, prec), prec) }
	for j := 1; j <= 64; j++ { // the entries of the table, and the edges between them
		for range 4 {
			edge := math.Atan(float64(j) / 64)
			for _, y := range []float64{edge, edge - math.Pi/2, math.Ldexp(rng.Float64(), -j)} {
				checkBesideInverse(t, Atan, tan, y, 53+rng.UintN(700))
			}
		}
	}
}
