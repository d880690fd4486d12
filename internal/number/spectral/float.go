package spectral

import (
	"math"
	"slices"
)

// Float proposes eigenvalues and matrix functions in float64, with no allocation. Its results carry
// no error bound. It is not safe for concurrent use.
type Float struct {
	n                     int
	work, vectors, values []float64
}

// NewFloat returns a Float for n by n matrices.
func NewFloat(n int) *Float {
	return &Float{n, make([]float64, n*n), make([]float64, n*n), make([]float64, n)}
}

// Eigenvalues writes the n eigenvalues of a to out, in ascending order. They are all NaN if an
// entry is NaN or infinite.
func (s *Float) Eigenvalues(a, out []float64) {
	s.diagonalise(a, false)
	slices.Sort(s.values)
	copy(out, s.values)
}

// Apply writes f(a) to out, which may be a. All its entries are NaN where f is undefined.
func (s *Float) Apply(f Function, a, out []float64) {
	s.diagonalise(a, true)
	for k, v := range s.values {
		switch {
		case f == Exp:
			s.values[k] = math.Exp(v)
		case f == Sqrt:
			s.values[k] = math.Sqrt(max(v, 0))
		case v > 0:
			s.values[k] = math.Log(v)
		default:
			s.values[k] = math.NaN()
		}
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

// diagonalise runs Jacobi's method on a, scaled by a power of two so that nothing overflows.
func (s *Float) diagonalise(a []float64, withVectors bool) {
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
func (s *Float) rotate(p, q int, withVectors bool) bool {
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
