package f32

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// eachSet makes each set of routines that this processor runs the active one in turn.
func eachSet(body func()) {
	defer func(saved routines) { active = saved }(active)
	for _, active = range supported() {
		body()
	}
}

// An arena hands out operands between guard cells. The guards are NaNs, so a
// stray read spoils the result, and signalling ones, so any arithmetic changes their bits.
type arena struct {
	rng    *rand.Rand
	guards [][]float32
}

const (
	guardCells = 70
	guardBits  = 0x7fa5a5a5
)

func (a *arena) filled(n int, value func() float32) []float32 {
	all := make([]float32, n+2*guardCells)
	for i := range all {
		all[i] = math.Float32frombits(guardBits)
	}
	a.guards = append(a.guards, all[:guardCells], all[guardCells+n:])
	values := all[guardCells : guardCells+n : guardCells+n]
	for i := range values {
		values[i] = value()
	}
	return values
}

func (a *arena) normals(n int) []float32 {
	return a.filled(n, func() float32 { return float32(a.rng.NormFloat64()) })
}

// integers are small enough that sums of their products are exact in any order.
func (a *arena) integers(n int) []float32 {
	return a.filled(n, func() float32 { return float32(a.rng.IntN(17) - 8) })
}

var specialValues = []float32{
	0, float32(math.Copysign(0, -1)), 1, -1, math.SmallestNonzeroFloat32, math.MaxFloat32,
	float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN()),
}

// awkward mixes ties and special values with ordinary ones.
func (a *arena) awkward(n int) []float32 {
	return a.filled(n, func() float32 {
		if a.rng.IntN(2) == 0 {
			return specialValues[a.rng.IntN(len(specialValues))]
		}
		return float32(a.rng.NormFloat64())
	})
}

func (a *arena) offsets(n, limit int) []int32 {
	offsets := make([]int32, n)
	for i := range offsets {
		offsets[i] = a.rng.Int32N(int32(limit))
	}
	return offsets
}

func sameBits(a, b float32) bool {
	return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

func checkSame(t *rapid.T, got, want []float32) {
	t.Helper()
	for i := range want {
		if !sameBits(got[i], want[i]) {
			t.Fatalf("%s: value %d of %d is %v, want %v", Name(), i, len(want), got[i], want[i])
		}
	}
}

// guarded runs body on each set of routines with the same random operands,
// checks the guards, and returns the results, with the plain Go one last.
func guarded(t *rapid.T, body func(*arena) []float32) (results [][]float32) {
	seed := rapid.Uint64().Draw(t, "seed")
	eachSet(func() {
		a := &arena{rng: rand.New(rand.NewPCG(seed, 0))}
		results = append(results, body(a))
		for _, cell := range slices.Concat(a.guards...) {
			if math.Float32bits(cell) != guardBits {
				t.Fatalf("%s overwrote a guard cell", Name())
			}
		}
	})
	return results
}

func checkAllSame(t *rapid.T, results [][]float32) {
	t.Helper()
	for i, got := range results {
		if want := results[len(results)-1]; !slices.EqualFunc(got, want, sameBits) {
			t.Fatalf("%s gives %v, want %v", supported()[i].name, got, want)
		}
	}
}

func TestVectorRoutinesMatchTheirTwins(t *testing.T) {
	for name, run := range map[string]func(dst, x, y []float32){
		"AddScaled": func(dst, x, _ []float32) { AddScaled(dst, x, -0.3) },
		"Scale":     func(dst, _, _ []float32) { Scale(dst, 0.7) },
		"Rectify":   func(dst, _, _ []float32) { Rectify(dst) },
		"Gate":      Gate,
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			n := rapid.IntRange(0, 100).Draw(t, "n")
			checkAllSame(t, guarded(t, func(a *arena) []float32 {
				dst := a.awkward(n)
				run(dst, a.awkward(n), a.awkward(n))
				return dst
			}))
		}))
	}
}

func TestDotIsSummedInFloat64(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 200).Draw(t, "n")
		guarded(t, func(a *arena) []float32 {
			// The products need 48 bits and their sum under 53, so it is exact.
			wide := func() float32 { return float32(a.rng.IntN(1<<23) - 1<<22) }
			x, y := a.filled(n, wide), a.filled(n, wide)
			var want int64
			for i := range x {
				want += int64(x[i]) * int64(y[i])
			}
			if got := Dot(x, y); got != float64(want) {
				t.Fatalf("%s: got %v, want %v", Name(), got, want)
			}
			return nil
		})
	})
}

func TestPoolingMatchesItsTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		channels := rapid.SampledFrom([]int{1, 5, 8, 12, 32}).Draw(t, "channels")
		n := channels * rapid.IntRange(0, 5).Draw(t, "windows")
		checkAllSame(t, guarded(t, func(a *arena) []float32 {
			dst, top, bottom, cells := a.awkward(n), a.awkward(2*n), a.awkward(2*n), a.awkward(n)
			winners := unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(cells))), n)
			Pool(dst, winners, top, bottom, a.normals(channels))
			Unpool(top, bottom, a.normals(n), winners, channels)
			return slices.Concat(dst, cells, top, bottom)
		}))
	})
}

func TestFloatsStartsACacheLine(t *testing.T) {
	for n := 1; n < 100; n++ {
		if values := Floats(n); len(values) != n || uintptr(unsafe.Pointer(&values[0]))%64 != 0 {
			t.Errorf("Floats(%d) has %d values at %p", n, len(values), values)
		}
	}
}

// The assembly checks nothing, so each of these would touch memory that is not its own.
func TestMisfitsAreRefused(t *testing.T) {
	full, short := make([]float32, 256), make([]float32, 255)
	square, cut := Matrix(full, 16, 16), Matrix(short, 16, 16)
	rows, cols := Strided(16, 16), Strided(16, 1)
	c, a := Scattered{full, rows}, Gathered{full, rows, cols}
	var w Workspace
	for name, call := range map[string]func(){
		"Dot":               func() { Dot(full, short) },
		"Add":               func() { Add(full, short) },
		"Gate src":          func() { Gate(full, short, full) },
		"Gate open":         func() { Gate(full, full, short) },
		"Multiply a":        func() { w.Multiply(c, Gathered{short, rows, cols}, square) },
		"Multiply negative": func() { w.Multiply(c, Gathered{full, Strided(16, -1), cols}, square) },
		"Multiply depth":    func() { w.Multiply(c, Gathered{full, rows, cols[1:]}, square) },
		"Multiply b":        func() { w.Multiply(c, a, cut) },
		"Multiply c":        func() { w.Multiply(Scattered{short, rows}, a, square) },
		"Multiply rows":     func() { w.Multiply(Scattered{full, rows[1:]}, a, square) },
		"Transpose dst":     func() { Transpose(cut, square) },
		"Transpose src":     func() { Transpose(square, cut) },
		"Transpose shape":   func() { Transpose(Matrix(full, 8, 16), square) },
		"Combine dst":       func() { Combine(cut, square, []int32{0}, full) },
		"Combine offset":    func() { Combine(square, square, []int32{1}, full) },
		"Combine weights":   func() { Combine(square, square, []int32{0, 0}, full[:1]) },
		"Pool row":          func() { Pool(full[:128], make([]int32, 128), full, short, full[:8]) },
		"Pool winners":      func() { Pool(full[:128], make([]int32, 127), full, full, full[:8]) },
		"Unpool":            func() { Unpool(short, full, full[:128], make([]int32, 128), 8) },
		"GaussianStep":      func() { new(Random).GaussianStep(full, short, 1, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := recover(); got != misfit {
					t.Errorf("the panic is %v", got)
				}
			}()
			call()
		})
	}
}
