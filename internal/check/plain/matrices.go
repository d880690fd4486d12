package plain

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// rows copies the entries of a matrix. One with no rows has lost its width.
func rows(a list) [][]*num {
	if len(a) == 0 || len(as[list](a[0])) == 0 {
		panic(abstain("an empty matrix"))
	}
	return mapped(a, func(row value) []*num { return entries(as[list](row)) })
}

func matrix(m, n int, at func(i, j int) *num) list {
	return generate(m, func(i int) list { return generate(n, func(j int) *num { return at(i, j) }) })
}

func isMatrix(a list) bool {
	if len(a) == 0 {
		panic(abstain("an empty vector or matrix"))
	}
	_, ok := a[0].(list)
	return ok
}

func eye(n int) list { return diagonal(slices.Repeat([]*num{one}, n)) }

func diagonal(xs []*num) list {
	return matrix(len(xs), len(xs), func(i, j int) *num {
		if i == j {
			return xs[i]
		}
		return zero
	})
}

func diagonalOf(a list) list {
	m := rows(a)
	return generate(len(m), func(i int) *num { return m[i][i] })
}

func transpose(a list) list {
	m := rows(a)
	return matrix(len(m[0]), len(m), func(i, j int) *num { return m[j][i] })
}

func (r *reader) dot(u, v value) *num {
	return sum(mapped(as[list](r.zip(as[list](u), as[list](v), mul)), number))
}

// times is a @ b.
func (r *reader) times(a, b list) value {
	switch {
	case isMatrix(a):
		return list(mapped(a, func(row value) value { return r.times(as[list](row), b) }))
	case isMatrix(b):
		return list(mapped(transpose(b), func(column value) value { return r.dot(a, column) }))
	}
	return r.dot(a, b)
}

func (r *reader) isSymmetric(a list) *num {
	tests := entries(r.zip(a, transpose(a), func(x, y *num) *num { return is(x, level, y) }))
	return allOf(tests...)
}

// unusable is the result of elimination on a matrix with an entry that is not finite. Otherwise it is nil.
func unusable(a list) *num {
	if slices.ContainsFunc(entries(a), func(x *num) bool { return !x.isFinite() }) {
		return unknown // which entries a determinant or an inverse uses, the manual leaves open
	}
	return nil
}

// eliminate subtracts multiples of row k from the given rows, so that they are 0 in column k.
func (r *reader) eliminate(m [][]*num, k int, others [][]*num) {
	for _, row := range others {
		r.spend(2 * len(row))
		factor := div(row[k], m[k][k])
		for j := range row {
			row[j] = sub(row[j], mul(factor, m[k][j]))
		}
	}
}

// invert is Gauss-Jordan elimination.
func (r *reader) invert(a list) (det *num, inverse value) {
	if x := unusable(a); x != nil {
		return x, r.filled(a, x)
	}
	m, n := rows(a), len(a)
	for i, row := range rows(eye(n)) {
		m[i] = append(m[i], row...)
	}
	det = one
	for k := range n {
		pivot := slices.IndexFunc(m[k:], func(row []*num) bool { return is(row[k], level, zero) == no })
		switch {
		case pivot < 0 && slices.ContainsFunc(m[k:], func(row []*num) bool { return !row[k].isZero() }):
			return unknown, r.filled(a, unknown)
		case pivot < 0:
			return zero, r.filled(a, undefined)
		case pivot > 0:
			m[k], m[k+pivot], det = m[k+pivot], m[k], neg(det)
		}
		det = mul(det, m[k][k])
		m[k] = mapped(m[k], func(x *num) *num { return div(x, m[k][k]) })
		r.eliminate(m, k, slices.Concat(m[:k], m[k+1:]))
	}
	return det, matrix(n, n, func(i, j int) *num { return m[i][n+j] })
}

// isPositive says whether every eigenvalue of a symmetric matrix stands so to 0, by the signs of the pivots.
func (r *reader) isPositive(a list, wanted relation) *num {
	if x := unusable(a); x != nil {
		return x
	}
	m := rows(a)
	for k := range m {
		switch ok := is(m[k][k], wanted, zero); {
		case ok != yes:
			return ok
		case !m[k][k].isZero():
			r.eliminate(m, k, m[k+1:])
		default:
			if ok := r.equal(vector(m[k][k:]), zero); ok != yes {
				return ok
			}
		}
	}
	return yes
}

// spectrum gives the eigenvalues of a matrix that is taken to be symmetric, and its eigenvectors in floats.
// By Weyl's inequality no eigenvalue moves by more than the norm of what was rounded away.
func (r *reader) spectrum(a list) (values []*num, vectors *mat.Dense) {
	const largest, smallest = 1e100, 1e-100
	n, err := len(rows(a)), smallest
	r.spend(n * n * n)
	if unusable(a) != nil {
		panic(abstain("the spectrum of a matrix that is not finite"))
	}
	mids := mapped(entries(a), func(x *num) float64 {
		lo, hi := x.floats()
		err += hi - lo + floatError*math.Abs(lo)
		return lo
	})
	var eigen mat.EigenSym
	if !(err < largest) || !eigen.Factorize(mat.NewSymDense(n, mids), true) {
		panic(abstain("the spectrum of a vast matrix"))
	}
	vectors = new(mat.Dense)
	eigen.VectorsTo(vectors)
	return mapped(eigen.Values(nil), func(x float64) *num { return about(x, err).jaggedIf(true) }), vectors
}

// spectral applies exp, log or sqrt to a symmetric matrix. Each is steepest at an end of the spectrum,
// so the widths of its values there bound the error.
func (r *reader) spectral(a list, f func(*num) *num) value {
	values, vectors := r.spectrum(a)
	values = mapped(values, f)
	if !sum(values).isFinite() {
		return r.filled(a, provided(r.isSymmetric(a), spoiled(sum(values), unknown)))
	}
	err := mul(distrust, sum(mapped(values, func(x *num) *num { return point(x.width()) })))
	symmetric := r.isSymmetric(a)
	return matrix(len(a), len(a), func(i, j int) *num {
		terms := generate(len(a), func(k int) *num { return mul(values[k], about(vectors.At(i, k)*vectors.At(j, k), floatError)) })
		return provided(symmetric, widened(sum(entries(terms)), err))
	})
}
