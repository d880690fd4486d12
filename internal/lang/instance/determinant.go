package instance

import (
	"math/bits"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// These formulas do not divide, so they fold on rationals and are polynomials to the prover.

// Up to this side, expansion by minors is no larger than Berkowitz's method, and it cancels less.
const mostExpanded = 8

// minors expands determinants along their first row, and shares the smaller ones.
type minors struct {
	*lowering
	a    array
	done map[[2]uint]expr.Node
}

func (l *lowering) minorsOf(a array) minors { return minors{l, a, map[[2]uint]expr.Node{}} }

// of is the determinant on the rows and columns whose bits are set.
func (m minors) of(rows, cols uint) expr.Node {
	if rows == 0 {
		return m.g.Int(1)
	}
	if det, ok := m.done[[2]uint{rows, cols}]; ok {
		return det
	}
	i := bits.TrailingZeros(rows)
	var terms [2][]expr.Node // those added, and those subtracted
	for k, rest := 0, cols; rest != 0; k, rest = k+1, rest&(rest-1) {
		j := bits.TrailingZeros(rest)
		minor := m.of(rows&^(1<<i), cols&^(1<<j))
		m.spend(1 + m.bulk(minor))
		terms[k%2] = append(terms[k%2], m.g.Mul(m.a.at(i, j), minor))
	}
	det := m.g.Sub(m.g.Total(terms[0]...), m.g.Total(terms[1]...))
	m.done[[2]uint{rows, cols}] = det
	return det
}

// characteristic returns the coefficients of det(xI - A), from x^n down, by Berkowitz's method.
func (l *lowering) characteristic(a array) []expr.Node {
	g := l.g
	coefficients := []expr.Node{g.Int(1)}
	for k := range a.rows() {
		// With the leading block [[M, c], [r, a]], the new polynomial is the old one
		// convolved with 1, -a, -r c, -r M c, -r M^2 c...
		series := []expr.Node{g.Int(1), g.Neg(a.at(k, k))}
		column := generate(k, func(i int) expr.Node { return a.at(i, k) })
		for power := range k {
			if power > 0 {
				before := column
				column = generate(k, func(i int) expr.Node { return l.inner(a.row(i)[:k], before) })
			}
			series = append(series, g.Neg(l.inner(a.row(k)[:k], column)))
		}
		old := coefficients
		coefficients = generate(k+2, func(i int) expr.Node {
			used := old[:min(i+1, len(old))]
			return l.inner(used, generate(len(used), func(j int) expr.Node { return series[i-j] }))
		})
	}
	return coefficients
}

func (l *lowering) negatedIfOdd(k int, x expr.Node) expr.Node {
	if k%2 == 1 {
		return l.g.Neg(x)
	}
	return x
}

func (l *lowering) determinant(a array) expr.Node {
	n := a.rows()
	if n <= mostExpanded {
		return l.minorsOf(a).of(1<<n-1, 1<<n-1)
	}
	return l.negatedIfOdd(n, l.characteristic(a)[n])
}

// adjugate returns det(A) times the inverse of A, and det(A).
func (l *lowering) adjugate(a array) (adjugate array, det expr.Node) {
	n := a.rows()
	if n <= mostExpanded {
		m, all := l.minorsOf(a), uint(1)<<n-1
		adjugate = matrix(n, n, func(i, j int) expr.Node { return l.negatedIfOdd(i+j, m.of(all&^(1<<j), all&^(1<<i))) })
		det = m.of(all, all)
	} else {
		// By Cayley and Hamilton, A (A^(n-1) + c1 A^(n-2) + ... + c(n-1)) = -cn.
		c := l.characteristic(a)
		adjugate = matrix(n, n, func(int, int) expr.Node { return l.g.Int(0) })
		for k := range n {
			product := l.multiply(a, adjugate)
			adjugate = matrix(n, n, func(i, j int) expr.Node {
				if i == j {
					return l.g.Add(product.at(i, j), c[k])
				}
				return product.at(i, j)
			})
		}
		adjugate = adjugate.each(func(x expr.Node) expr.Node { return l.negatedIfOdd(n-1, x) })
		det = l.negatedIfOdd(n, c[n])
	}
	if areTransposes(a, a) {
		adjugate = mirrored(adjugate)
	}
	return adjugate, det
}

// definite is the condition that a symmetric matrix is positive semidefinite or, if strict, positive definite.
// Its eigenvalues are real, so none is negative exactly when none of their elementary symmetric polynomials is.
func (l *lowering) definite(a array, strict bool) expr.Node {
	g := l.g
	var conds []expr.Node
	for k, c := range l.characteristic(a)[1:] {
		if e := l.negatedIfOdd(k+1, c); strict {
			conds = append(conds, g.Less(g.Int(0), e))
		} else {
			conds = append(conds, g.LessEq(g.Int(0), e))
		}
	}
	// The first test that fails ends the rest, which must not hide an entry that has no value.
	return g.And(l.isDefined(a.entries), g.And(conds...))
}

// isDefined holds where all the nodes have values, and is undefined elsewhere.
func (l *lowering) isDefined(nodes []expr.Node) expr.Node {
	return l.g.And(slicex.Map(nodes, func(x expr.Node) expr.Node { return l.g.LessEq(x, l.g.Inf()) })...)
}
