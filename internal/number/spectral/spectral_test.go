package spectral

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/jacobi"
	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

const truthPrec = 700

// known is a matrix H*diag(values)*H, where H is the reflection in an integer vector.
type known struct {
	reflection matrix
	values     []bigival.Interval
}

func drawKnown(t *rapid.T) known {
	n := rapid.IntRange(1, 5).Draw(t, "n")
	spectrum := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 1, 1, 1 + 0x1p-40, 2, 0.3, 30, 1e-12, -1, -1e-9}), n, n).Draw(t, "spectrum")
	normal := rapid.SliceOfN(rapid.Int64Range(1, 9), n, n).Draw(t, "normal")
	var k known
	var length int64
	slices.Sort(spectrum)
	for i, v := range spectrum {
		k.values, length = append(k.values, bigival.Point(v)), length+normal[i]*normal[i]
	}
	k.reflection = newMatrix(n, func(i, j int) bigival.Interval {
		entry := -2 * normal[i] * normal[j]
		if i == j {
			entry += length
		}
		return bigival.Rat(big.NewRat(entry, length), truthPrec)
	})
	return k
}

func (k known) with(values []bigival.Interval) []bigival.Interval {
	return decomposition{n: k.reflection.n, w: truthPrec, vectors: k.reflection.entries}.compose(values).entries
}

func (k known) apply(f Function) []bigival.Interval {
	if f == Log && bigival.LessEq(k.values[0], zero).Holds() {
		return filled(len(k.reflection.entries), bigival.Undefined())
	}
	var values []bigival.Interval
	for _, v := range k.values {
		values = append(values, f.scalar(v, truthPrec))
	}
	return k.with(values)
}

func requireHolds(t *rapid.T, what string, got, want []bigival.Interval, width float64) {
	for i := range want {
		if !got[i].Overlaps(want[i]) {
			t.Fatalf("%s: entry %d is %v, which misses %v", what, i, got[i], want[i])
		}
		spread := bigival.Sub(got[i], got[i], 64)
		if width > 0 && want[i].IsReal() && !bigival.Less(spread, bigival.Point(width)).Holds() {
			t.Fatalf("%s: entry %d is %v, wider than %g", what, i, got[i], width)
		}
	}
}

func TestEnclosuresConverge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := drawKnown(t)
		a, n := k.with(k.values), len(k.values)
		prec := rapid.UintRange(64, 400).Draw(t, "prec")
		requireHolds(t, "eigenvalues", Eigenvalues(a, n, prec), k.values, math.Ldexp(1, 8-int(prec)))
		for f, lost := range map[Function]int{Exp: 48, Log: 32, Sqrt: int(prec) / 2} {
			requireHolds(t, fmt.Sprint("function ", f), Apply(f, a, n, prec), k.apply(f), math.Ldexp(1, lost-int(prec)))
		}
	})
}

func TestWideMatricesHoldTheirMembers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := drawKnown(t)
		exact, n := k.with(k.values), len(k.values)
		size := math.Ldexp(1, -rapid.IntRange(0, 50).Draw(t, "narrowness"))
		a := newMatrix(n, func(i, j int) bigival.Interval {
			far := bigival.Point(size * float64(rapid.IntRange(-1, 1).Draw(t, "side")))
			return bigival.Hull(exact[i*n+j], bigival.Add(exact[i*n+j], far, 80))
		}).entries
		requireHolds(t, "eigenvalues", Eigenvalues(a, n, 64), k.values, 0)
		for _, f := range []Function{Exp, Log, Sqrt} {
			requireHolds(t, fmt.Sprint("function ", f), Apply(f, a, n, 64), k.apply(f), 0)
		}
	})
}

func points(values ...float64) []bigival.Interval {
	var z []bigival.Interval
	for _, v := range values {
		z = append(z, bigival.Point(v))
	}
	return z
}

func TestExactAndUndefinedCases(t *testing.T) {
	const undefined = "[undefined undefined undefined undefined]"
	huge := bigival.Exp(bigival.Point(1e30), 64)
	for i, c := range []struct {
		got  []bigival.Interval
		want string
	}{
		{Eigenvalues(points(3, 0, 0, -1), 2, 64), "[[-1, -1] [3, 3]]"},
		{Apply(Sqrt, points(4, 0, 0, -1), 2, 64), "[[2, 2] [0, 0] [0, 0] [0, 0]]"},
		{Apply(Exp, points(0, 0, 0, 0), 2, 64), "[[1, 1] [0, 0] [0, 0] [1, 1]]"},
		{Apply(Log, points(1, 0, 0, 0), 2, 64), undefined},
		{Apply(Log, points(1, 3, 3, 9), 2, 64), undefined},
		{Apply(Exp, points(1, 2, 3, 4), 2, 64), undefined},
		{Apply(Exp, points(math.Inf(1), 0, 0, 1), 2, 64), undefined},
		{Eigenvalues([]bigival.Interval{one, huge, huge, one}, 2, 64), "[(-inf, inf) (-inf, inf)]"},
		{Eigenvalues([]bigival.Interval{bigival.Hull(one, bigival.Undefined())}, 1, 64), "[[1, 1] or undefined]"},
		{Eigenvalues(nil, 0, 64), "[]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
}

func TestExtremeExponents(t *testing.T) {
	large, small := bigival.Exp(bigival.Point(3e8), 64), bigival.Exp(bigival.Point(-6e8), 64)
	if got := Eigenvalues([]bigival.Interval{small, one, one, large}, 2, 64); !got[1].Overlaps(large) || !got[1].IsBounded() {
		t.Errorf("got %v, want a greatest eigenvalue near %v", got, large)
	}
}

func TestFloatIsNearTheTruth(t *testing.T) {
	middles := func(z []bigival.Interval) (f []float64) {
		for _, x := range z {
			v, _ := x.Mid().Float64()
			f = append(f, v)
		}
		return f
	}
	rapid.Check(t, func(t *rapid.T) {
		k := drawKnown(t)
		a, n := middles(k.with(k.values)), len(k.values)
		s, out := jacobi.New(n), make([]float64, n*n)
		compare := func(want []float64, within float64) {
			for i, v := range want {
				if !(math.Abs(out[i]-v) <= within) {
					t.Fatalf("got %v, want %v", out, want)
				}
			}
		}
		s.Eigenvalues(a, out)
		compare(middles(k.values), 1e-13)
		s.Apply(jacobi.Sqrt, a, out)
		compare(middles(k.apply(Sqrt)), 1e-6)
		s.Apply(math.Exp, a, out)
		compare(middles(k.apply(Exp)), 1e-12*math.Exp(middles(k.values)[n-1]))
		if middles(k.values)[0] > 0.1 {
			s.Apply(jacobi.Log, a, out)
			compare(middles(k.apply(Log)), 1e-12)
		}
	})
}

func TestFloatGivesNaNAndAllocatesNothing(t *testing.T) {
	s, out := jacobi.New(2), make([]float64, 4)
	for _, a := range [][]float64{{1, 0, 0, math.NaN()}, {1, 0, 0, math.Inf(1)}, {1, 2, 2, 1}, {1, 0, 0, 0}} {
		if s.Apply(jacobi.Log, a, out); slices.ContainsFunc(out, func(v float64) bool { return !math.IsNaN(v) }) {
			t.Errorf("the logarithm of %v is %v", a, out)
		}
	}
	a := []float64{2, 1, 1, 3}
	if n := testing.AllocsPerRun(10, func() { s.Apply(math.Exp, a, out); s.Eigenvalues(a, out) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkApply(b *testing.B) {
	const n = 4
	hilbert := newMatrix(n, func(i, j int) bigival.Interval { return bigival.Rat(big.NewRat(1, int64(i+j+1)), 128) })
	for b.Loop() {
		Apply(Log, hilbert.entries, n, 128)
	}
}
