// Package jacobi proposes eigenvalues and matrix functions in float64.
package jacobi

import (
	"math"
	"slices"
)

// Solver runs Jacobi's method with no allocation. Its results carry
// no error bound. It is not safe for concurrent use.
type Solver struct {
	n                     int
	work, vectors, values []float64
}

// New returns a Solver for n by n matrices.
func New(n int) *Solver {
	return &Solver{n, make([]float64, n*n), make([]float64, n*n), make([]float64, n)}
}

// Eigenvalues writes the n eigenvalues of a to out, in ascending order. They are all NaN if an
// entry is NaN or infinite.
func (s *Solver) Eigenvalues(a, out []float64) {
	s.diagonalise(a, false)
	slices.Sort(s.values)
	copy(out, s.values)
}

// Log is the logarithm of an eigenvalue, which must be positive.
func Log(v float64) float64 {
	if v > 0 {
		return math.Log(v)
	}
	return math.NaN()
}

// Sqrt is the root of the positive part of an eigenvalue.
func Sqrt(v float64) float64 { return math.Sqrt(max(v, 0)) }

// Apply writes f(a) to out, which may be a. All its entries are NaN where f is undefined.
func (s *Solver) Apply(f func(float64) float64, a, out []float64) {
	s.diagonalise(a, true)
	for k, v := range s.values {
		s.values[k] = f(v)
	}
	n := s.n
	for i := range n {
		for j := range i + 1 {
			sum := 0.0
			for k, v := range s.values {
				sum += s.vectors[i*n+k] * s.vectors[j*n+k] * v
			}
			out[i*n+j], out[j*n+i] = sum, sum
		}
	}
}

// maxSweeps is far more than a method that converges quadratically ever needs.
const maxSweeps = 60

// diagonalise runs Jacobi's method on a, scaled by a power of two so that nothing overflows.
func (s *Solver) diagonalise(a []float64, withVectors bool) {
	n, greatest := s.n, 0.0
	for _, v := range a[:n*n] {
		greatest = max(greatest, math.Abs(v))
	}
	if !(greatest <= math.MaxFloat64) {
		for k := range s.values {
			s.values[k] = math.NaN()
		}
		return
	}
	_, e := math.Frexp(greatest)
	scale := math.Ldexp(1, -min(max(e, -1000), 1000))
	clear(s.vectors)
	for i := range n {
		s.vectors[i*n+i] = 1
		for j := range n {
			s.work[i*n+j] = (a[i*n+j]*scale + a[j*n+i]*scale) / 2
		}
	}
	for sweep, settled := 0, false; sweep < maxSweeps && !settled; sweep++ {
		settled = true
		for p := range n {
			for q := p + 1; q < n; q++ {
				settled = !s.rotate(p, q, withVectors) && settled
			}
		}
	}
	for k := range s.values {
		s.values[k] = s.work[k*n+k] / scale
	}
}

// rotate clears the entry pq, and reports whether it was large enough to matter.
func (s *Solver) rotate(p, q int, withVectors bool) bool {
	n, a := s.n, s.work
	pp, qq, pq := a[p*n+p], a[q*n+q], a[p*n+q]
	if pq*pq <= 0x1p-110*math.Abs(pp*qq) {
		return false
	}
	gap := (qq - pp) / 2
	tan := pq / (gap + math.Copysign(math.Sqrt(gap*gap+pq*pq), gap))
	cos := 1 / math.Sqrt(1+tan*tan)
	sin := tan * cos
	for k := range n {
		kp, kq := cos*a[k*n+p]-sin*a[k*n+q], sin*a[k*n+p]+cos*a[k*n+q]
		if k != p && k != q {
			a[k*n+p], a[p*n+k], a[k*n+q], a[q*n+k] = kp, kp, kq, kq
		}
		if withVectors {
			v := s.vectors[k*n:]
			v[p], v[q] = cos*v[p]-sin*v[q], sin*v[p]+cos*v[q]
		}
	}
	a[p*n+p], a[q*n+q], a[p*n+q], a[q*n+p] = pp-tan*pq, qq+tan*pq, 0, 0
	return true
}
