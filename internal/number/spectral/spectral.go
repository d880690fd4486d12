// Package spectral encloses the eigenvalues and functions of a symmetric matrix.
//
// Matrices are row-major. The enclosures hold for every symmetric matrix whose entries lie in the
// given intervals; with no such matrix, or an infinite entry, the result is undefined.
package spectral

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// Function is a function of a symmetric matrix, applied to its eigenvalues.
type Function uint8

// The functions.
const (
	Exp  Function = iota
	Log           // undefined unless the matrix is positive definite
	Sqrt          // of max(eigenvalue, 0)
)

// guard is the number of extra bits that the decomposition has.
const guard = 32

var zero, one = bigival.Point(0), bigival.Point(1)

func (f Function) scalar(x bigival.Interval, prec uint) bigival.Interval {
	switch f {
	case Exp:
		return bigival.Exp(x, prec)
	case Log:
		return bigival.Log(x, prec)
	}
	return bigival.Sqrt(bigival.Max(x, zero, prec), prec)
}

// Eigenvalues encloses the eigenvalues of the n by n matrix a, in ascending order.
func Eigenvalues(a []bigival.Interval, n int, prec uint) []bigival.Interval {
	return overReals(a, n, n, func(m matrix) []bigival.Interval {
		switch {
		case m.isDiagonal():
			return ascending(m.diagonal())
		case !m.isBounded():
			return filled(n, bigival.Reals())
		}
		d := decompose(m, prec+guard)
		values := make([]bigival.Interval, n)
		for i, v := range d.values {
			values[i] = bigival.Add(v, plusOrMinus(d.distance), prec)
		}
		return ascending(values)
	})
}

// Apply encloses f(a), for the n by n matrix a.
func Apply(f Function, a []bigival.Interval, n int, prec uint) []bigival.Interval {
	return overReals(a, n, n*n, func(m matrix) []bigival.Interval {
		switch {
		case f == Log && m.isNeverDefinite(prec+guard):
			return filled(n*n, bigival.Undefined())
		case m.isDiagonal():
			return applyToDiagonal(f, m, prec)
		case m.isBounded():
			return decompose(m, prec+guard).apply(f, prec)
		}
		return unknown(f, n)
	})
}

// overReals gives f the real symmetric matrices in a, and adds undefined if a may hold any other value.
func overReals(a []bigival.Interval, n, results int, f func(matrix) []bigival.Interval) []bigival.Interval {
	if slices.ContainsFunc(a, bigival.Interval.IsEmpty) {
		return filled(results, bigival.Empty())
	}
	m := newMatrix(n, func(i, j int) bigival.Interval { return bigival.Intersect(a[i*n+j], a[j*n+i]).RealPart() })
	if slices.ContainsFunc(m.entries, bigival.Interval.IsEmpty) {
		return filled(results, bigival.Undefined())
	}
	z := f(m)
	if slices.ContainsFunc(a, func(x bigival.Interval) bool { return !x.IsReal() }) {
		return maybeUndefined(z)
	}
	return z
}

func applyToDiagonal(f Function, m matrix, prec uint) []bigival.Interval {
	z, defined := filled(m.n*m.n, zero), true
	for i, x := range m.diagonal() {
		value := f.scalar(x, prec)
		z[i*m.n+i], defined = value.RealPart(), defined && value.IsReal()
	}
	if !defined {
		return maybeUndefined(z)
	}
	return z
}

// unknown is the widest enclosure of f.
func unknown(f Function, n int) []bigival.Interval {
	if f == Log {
		return maybeUndefined(filled(n*n, bigival.Reals()))
	}
	return filled(n*n, bigival.Reals())
}

func filled(count int, x bigival.Interval) []bigival.Interval {
	return slices.Repeat([]bigival.Interval{x}, count)
}

func maybeUndefined(z []bigival.Interval) []bigival.Interval {
	for i, x := range z {
		z[i] = bigival.Hull(x, bigival.Undefined())
	}
	return z
}

// ascending sorts in place by a network of Min and Max, which is right for intervals that overlap.
func ascending(z []bigival.Interval) []bigival.Interval {
	for i := range z {
		for j := i; j > 0; j-- {
			z[j-1], z[j] = bigival.Min(z[j-1], z[j], 0), bigival.Max(z[j-1], z[j], 0)
		}
	}
	return z
}
