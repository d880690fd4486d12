package spectral

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// boundPrec is the precision of error bounds.
const boundPrec = 32

// matrix is a symmetric matrix of real intervals.
type matrix struct {
	n       int
	entries []bigival.Interval
}

// newMatrix asks for the entries with j <= i.
func newMatrix(n int, entry func(i, j int) bigival.Interval) matrix {
	m := matrix{n, make([]bigival.Interval, n*n)}
	for i := range n {
		for j := range i + 1 {
			x := entry(i, j)
			m.entries[i*n+j], m.entries[j*n+i] = x, x
		}
	}
	return m
}

func (m matrix) at(i, j int) bigival.Interval { return m.entries[i*m.n+j] }

func (m matrix) diagonal() []bigival.Interval {
	d := make([]bigival.Interval, m.n)
	for i := range d {
		d[i] = m.at(i, i)
	}
	return d
}

func (m matrix) isDiagonal() bool {
	for k, x := range m.entries {
		if k/m.n != k%m.n && !bigival.Equal(x, zero).Holds() {
			return false
		}
	}
	return true
}

func (m matrix) isBounded() bool {
	return !slices.ContainsFunc(m.entries, func(x bigival.Interval) bool { return !x.IsBounded() })
}

// isNeverDefinite looks for a principal minor that is certainly not positive. Bareiss's elimination
// is exact on short numbers, so it recognises a singular matrix, which no eigenvalue bound can.
func (m matrix) isNeverDefinite(w uint) bool {
	notPositive := func(x bigival.Interval) bool { return bigival.LessEq(x, zero).Holds() }
	for previous := one; m.n > 0; {
		pivot := m.at(0, 0)
		if slices.ContainsFunc(m.diagonal(), notPositive) {
			return true
		}
		if !bigival.Less(zero, pivot).Holds() {
			return false
		}
		m, previous = newMatrix(m.n-1, func(i, j int) bigival.Interval {
			minor := bigival.Sub(bigival.Mul(pivot, m.at(i+1, j+1), w), bigival.Mul(m.at(0, i+1), m.at(0, j+1), w), w)
			return bigival.Div(minor, previous, w)
		}), pivot
	}
	return false
}

// distance encloses the Frobenius norm of m - other.
func (m matrix) distance(other matrix) bigival.Interval {
	sum := zero
	for k, x := range m.entries {
		sum = bigival.Add(sum, bigival.PowInt(bigival.Sub(x, other.entries[k], boundPrec), 2, boundPrec), boundPrec)
	}
	return bigival.Sqrt(sum, boundPrec)
}

// plusOrMinus returns the reals that are no greater in size than some member of radius.
func plusOrMinus(radius bigival.Interval) bigival.Interval {
	return bigival.Hull(bigival.Neg(radius, boundPrec), radius)
}
