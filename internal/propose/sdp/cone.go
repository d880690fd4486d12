package sdp

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// cone is one block of an iterate, in the scaling of Nesterov and Todd: the primal matrix is
// G·D·G' and the dual one is inv(G')·D·inv(G), with D diagonal.
//
// Its vectors are upper triangles, with the entries off the diagonal times sqrt(2), so that
// their dot product is that of the matrices.
type cone struct {
	start, n int
	g        []float64 // row by row
	d        []float64
	scratch  []float64
}

func newCone(start, n int) *cone {
	c := &cone{start: start, n: n, g: make([]float64, n*n), d: make([]float64, n), scratch: make([]float64, n)}
	for i := range n {
		c.g[i*n+i], c.d[i] = 1, 1
	}
	return c
}

func (c *cone) part(v []float64) []float64 { return v[c.start : c.start+triangle(c.n)] }

// entries visits the upper triangle, with each entry's place in a vector.
func (c *cone) entries(visit func(at, i, j int)) {
	at := c.start
	for i := range c.n {
		for j := i; j < c.n; j++ {
			visit(at, i, j)
			at++
		}
	}
}

// stretch is the factor on an entry in a vector.
func stretch(i, j int) float64 {
	if i == j {
		return 1
	}
	return math.Sqrt2
}

func (c *cone) matrix(v []float64) *mat.SymDense {
	m := mat.NewSymDense(c.n, nil)
	c.entries(func(at, i, j int) { m.SetSym(i, j, v[at]/stretch(i, j)) })
	return m
}

// scale writes G'·A·G, and returns the work. It skips the zeros of A, which are most of it.
func (c *cone) scale(dst, a []float64) (flops int) {
	n, out, in := c.n, c.part(dst), c.part(a)
	if n == 1 {
		out[0] = in[0] * c.g[0] * c.g[0]
		return 2
	}
	clear(out)
	for k := range n {
		// Row k of the upper triangle of A, with half its diagonal, times G.
		row, used := c.scratch, false
		for j, value := range in[:n-k] {
			if value == 0 {
				continue
			}
			if !used {
				clear(row)
			}
			used, flops = true, flops+n+8
			floats.AddScaled(row, value*stretch(0, j)/2, c.g[(k+j)*n:(k+j+1)*n])
		}
		if in = in[n-k:]; !used {
			continue
		}
		g, rest := c.g[k*n:(k+1)*n], out
		for i := range n {
			gi, ri, line := g[i]*math.Sqrt2, row[i]*math.Sqrt2, rest[:n-i]
			line[0] += 2 * g[i] * row[i]
			for j := 1; j < len(line); j++ {
				line[j] += gi*row[i+j] + ri*g[i+j]
			}
			rest = rest[n-i:]
		}
		flops += 2 * n * n
	}
	return flops + n*n/2
}

// primal writes the plain entries of G·D·G'.
func (c *cone) primal(dst []float64) {
	c.entries(func(at, i, j int) {
		dst[at] = 0
		for k, d := range c.d {
			dst[at] += c.g[i*c.n+k] * d * c.g[j*c.n+k]
		}
	})
}

// correct adds to h the solution Y of (D·Y + Y·D)/2 = target·I - (dx·dz + dz·dx)/2.
func (c *cone) correct(h, dx, dz []float64, target float64) {
	if c.n == 1 {
		h[c.start] += (target - dx[c.start]*dz[c.start]) / c.d[0]
		return
	}
	var product mat.Dense
	product.Mul(c.matrix(dx), c.matrix(dz))
	c.entries(func(at, i, j int) {
		h[at] -= (product.At(i, j) + product.At(j, i)) / (c.d[i] + c.d[j]) * stretch(i, j)
		if i == j {
			h[at] += target / c.d[i]
		}
	})
}

// shrinkage is the least s such that D + v/s stays in the cone, or is not positive if every s will do.
func (c *cone) shrinkage(v []float64) float64 {
	if c.n == 1 {
		return -v[c.start] / c.d[0]
	}
	m := mat.NewSymDense(c.n, nil)
	c.entries(func(at, i, j int) { m.SetSym(i, j, v[at]/stretch(i, j)/math.Sqrt(c.d[i]*c.d[j])) })
	var eigen mat.EigenSym
	if !eigen.Factorize(m, false) {
		return math.Inf(1)
	}
	return -eigen.RawValues()[0]
}

// move makes the scaled matrices x and z the new iterate, if both are inside the cone.
func (c *cone) move(x, z []float64) bool {
	if c.n == 1 {
		c.d[0] = math.Sqrt(x[c.start] * z[c.start])
		c.g[0] *= math.Sqrt(x[c.start] / c.d[0])
		return c.d[0] > 0
	}
	var factor mat.Cholesky
	if !factor.Factorize(c.matrix(x)) {
		return false
	}
	var lower mat.TriDense
	factor.LTo(&lower)
	var half, inner, vectors, turn mat.Dense
	half.Mul(c.matrix(z), &lower)
	inner.Mul(lower.T(), &half)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(c.n, inner.RawMatrix().Data), true) || eigen.RawValues()[0] <= 0 {
		return false
	}
	eigen.VectorsTo(&vectors)
	turn.Mul(&lower, &vectors)
	half.Mul(mat.NewDense(c.n, c.n, c.g), &turn)
	for j, square := range eigen.RawValues() {
		c.d[j] = math.Sqrt(square)
		for i := range c.n {
			c.g[i*c.n+j] = half.At(i, j) / math.Sqrt(c.d[j])
		}
	}
	return true
}

// stepFlops is the work of the factorisations of one iteration, with their allocations.
func (c *cone) stepFlops() int {
	if c.n == 1 {
		return 200
	}
	return 30_000 + 2500*c.n*c.n + 20*c.n*c.n*c.n
}
