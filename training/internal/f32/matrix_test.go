package f32

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"pgregory.net/rapid"
)

// matrix has gaps between its rows, and ends at its last element.
func (a *arena) matrix(rows, cols int, fill func(int) []float32) Dense {
	stride := cols + a.rng.IntN(3)
	return Dense{fill((rows-1)*stride + cols), rows, cols, stride}
}

func (m *Dense) at(i, j int) *float32 { return &m.Data[i*m.Stride+j] }

func (m *Dense) clone() Dense { return Dense{slices.Clone(m.Data), m.Rows, m.Cols, m.Stride} }

// checkProduct runs a product on integers, where every set of routines must be
// exact, and then on normal values, where the sets of assembly must round alike.
func checkProduct(t *rapid.T, run func(a *arena, fill func(int) []float32) (got, want Dense)) {
	guarded(t, func(a *arena) []float32 {
		got, want := run(a, a.integers)
		if !slices.Equal(got.Data, want.Data) {
			t.Fatalf("%s: got %v, want %v", Name(), got, want)
		}
		return nil
	})
	results := guarded(t, func(a *arena) []float32 {
		got, _ := run(a, a.normals)
		return got.Data
	})
	checkAllSame(t, results[:len(results)-1])
}

func TestMultiplyMatchesItsDefinition(t *testing.T) {
	var w Workspace
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "shape"), 0))
		m, n := 1+rng.IntN(packFrom+tileRows), 1+rng.IntN(2*maxTileWidth+block)
		depth := rapid.SampledFrom([]int{1, 2, 25, panelDepth, panelDepth + 1, 2*panelDepth + 3}).Draw(t, "depth")
		add := rapid.Bool().Draw(t, "add")
		checkProduct(t, func(a *arena, fill func(int) []float32) (got, want Dense) {
			left := Gathered{Rows: a.offsets(m, 50), Cols: a.offsets(depth, 50)}
			left.Data = fill(furthest(left.Rows) + furthest(left.Cols) + 1)
			right, got := a.matrix(depth, n, fill), a.matrix(m, n, fill)
			want = got.clone()
			for i := range m {
				for j := range n {
					if !add {
						*want.at(i, j) = 0
					}
					for k, col := range left.Cols {
						*want.at(i, j) += left.Data[left.Rows[i]+col] * *right.at(k, j)
					}
				}
			}
			w.multiply(Scattered{got.Data, Strided(m, got.Stride)}, left, right, add)
			return got, want
		})
	})
}

func TestCombineMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "shape"), 0))
		rows, cols, terms := 1+rng.IntN(3), 1+rng.IntN(420), rng.IntN(12)
		checkProduct(t, func(a *arena, fill func(int) []float32) (got, want Dense) {
			offsets, weights := a.offsets(terms, 40), fill(terms)
			src := a.matrix(rows, cols, func(n int) []float32 { return fill(n + furthest(offsets)) })
			got = a.matrix(rows, cols, fill)
			want = got.clone()
			for term, offset := range offsets {
				for i := range rows {
					for j := range cols {
						*want.at(i, j) += weights[term] * *src.at(i, j+int(offset))
					}
				}
			}
			Combine(got, src, offsets, weights)
			return got, want
		})
	})
}

func TestTransposeMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "shape"), 0))
		rows, cols := 1+rng.IntN(40), 1+rng.IntN(150)
		guarded(t, func(a *arena) []float32 {
			src, got := a.matrix(rows, cols, a.awkward), a.matrix(cols, rows, a.normals)
			want := got.clone()
			for i := range rows {
				for j := range cols {
					*want.at(j, i) = *src.at(i, j)
				}
			}
			Transpose(got, src)
			checkSame(t, got.Data, want.Data)
			return nil
		})
	})
}

// BenchmarkMultiply has the shapes of Net A's and Net B's largest products,
// with Gonum's SGEMM for scale.
func BenchmarkMultiply(b *testing.B) {
	for _, shape := range [][3]int{{576, 25, 32}, {384, 800, 64}, {100, 1024, 1024}, {400, 1600, 192}} {
		m, depth, n := shape[0], shape[1], shape[2]
		left := Gathered{Floats(m * depth), Strided(m, depth), Strided(depth, 1)}
		right, out := Matrix(Floats(depth*n), depth, n), Scattered{Floats(m * n), Strided(m, n)}
		for _, values := range [][]float32{left.Data, right.Data} {
			for i := range values {
				values[i] = rand.Float32()
			}
		}
		measure := func(name string, multiply func()) {
			b.Run(fmt.Sprintf("%dx%dx%d/%s", m, depth, n, name), func(b *testing.B) {
				for b.Loop() {
					multiply()
				}
				b.ReportMetric(2e-9*float64(b.N*m*depth*n)/b.Elapsed().Seconds(), "GFLOP/s")
			})
		}
		var w Workspace
		eachSet(func() { measure(Name(), func() { w.Multiply(out, left, right) }) })
		measure("gonum", func() {
			gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, m, n, depth, 1, left.Data, depth, right.Data, n, 0, out.Data, n)
		})
	}
}
