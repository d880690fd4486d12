package column

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// guarded is a column between cells that no routine may touch.
type guarded struct {
	before [4]float64
	Column
	after [4]float64
}

func drawColumn(t *rapid.T, label string) *Column {
	value := rapid.OneOf(
		rapid.Float64(), rapid.Float64Range(-750, 750), rapid.Float64Range(0.5, 2),
		rapid.SampledFrom([]float64{0, 1, -1, 5e-324, 0x1p-1022, 700, -700, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}),
	)
	return (*Column)(rapid.SliceOfN(value, Lanes, Lanes).Draw(t, label))
}

func TestRoutinesAgreeWithTheirTwins(t *testing.T) {
	for _, r := range Available[1:] {
		agreeWithTwins(t, r)
	}
}

func agreeWithTwins(t *testing.T, r *Routines) {
	type routine func(z, x, y *Column, n int)
	unary := func(f func(z, x *Column, n int)) routine { return func(z, x, _ *Column, n int) { f(z, x, n) } }
	for name, c := range map[string]struct {
		fast, plain routine
		ulps        float64
	}{
		"add": {r.Add, plainAdd, 0}, "sub": {r.Sub, plainSub, 0}, "mul": {r.Mul, plainMul, 0}, "div": {r.Div, plainDiv, 0},
		"exp": {unary(r.Exp), unary(plainExp), 3}, "log": {unary(r.Log), unary(plainLog), 3},
		"min": {r.Min, plainMin, 0}, "max": {r.Max, plainMax, 0}, "abs": {unary(r.Abs), unary(plainAbs), 0},
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			x, y, n := drawColumn(t, "x"), drawColumn(t, "y"), rapid.IntRange(1, Lanes).Draw(t, "n")
			var got guarded
			var want Column
			c.fast(&got.Column, x, y, n)
			c.plain(&want, x, y, n)
			if got.before != [4]float64{} || got.after != [4]float64{} {
				t.Fatal("a cell outside the column was written")
			}
			for i, w := range want[:n] {
				g := got.Column[i]
				if g != w && !(math.IsNaN(g) && math.IsNaN(w)) && !(math.Abs(g-w) <= c.ulps*0x1p-52*math.Abs(w) && !math.IsInf(w, 0)) {
					t.Fatalf("at (%x, %x): got %x, want %x", x[i], y[i], g, w)
				}
			}
		}))
	}
}

func TestLogOfTheSmallestFloat(t *testing.T) {
	if got := ScalarLog(5e-324); math.Abs(got+744.4400719213812) > 1e-12 {
		t.Errorf("got %v", got)
	}
}
