package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

var (
	aMatrix = term.AMatrix.Named("A")
	aSquare = term.ASquare.Named("A")
)

var matrixBuiltins = []builtin{
	row(sig("transpose", transposedSort, aMatrix), "the transpose", func(c *call) value { return c.withSumOf(c.arrayAt(0), transposed(c.arrayAt(0))) }),
	row(sig("trace", givesNumber, aSquare), "the sum of the diagonal", func(c *call) value { return scalar(c.g.Total(diagonal(c.arrayAt(0))...)) }),
	row(sig("det", givesNumber, aSquare), "the determinant", func(c *call) value { return scalar(c.determinant(c.smallSquareAt(0))) }),
	row(sig("logdet", givesNumber, aSquare), "log(det(A)); -inf if A is singular", func(c *call) value {
		return scalar(c.g.Log(c.determinant(c.smallSquareAt(0))))
	}),
	row(sig("inv", term.Like(0), aSquare), "the inverse; undefined if A is singular", func(c *call) value {
		adjugate, det := c.adjugate(c.smallSquareAt(0))
		return adjugate.each(func(x expr.Node) expr.Node { return c.g.Div(x, det) })
	}),
	row(sig("eye", squareOfSide, term.ASide.Named("d")), "the d by d identity", func(c *call) value {
		return c.diagonalMatrix(slices.Repeat([]expr.Node{c.g.Int(1)}, c.length(0)))
	}),
	row(sig("outer", outerSort, term.Entries.Named("u"), aVector), "the matrix of the products u[i]*v[j]", func(c *call) value {
		u, v := c.vectorAt(0), c.vectorAt(1)
		checkedDims(c.at, len(u), len(v))
		return matrix(len(u), len(v), func(i, j int) expr.Node { return c.commuted(expr.OpMul, u[i], v[j]) })
	}),
	row(sig("diag", term.Diagonal, term.AnArray.Named("v")), "the diagonal matrix of a vector, or the diagonal of a square matrix", func(c *call) value {
		x := c.arrayAt(0)
		if x.isMatrix() {
			return vector(diagonal(x))
		}
		return c.withSumOf(x, c.diagonalMatrix(x.entries))
	}),
	row(sig("frobenius", givesNumber, aMatrix), "the Euclidean norm of the entries", func(c *call) value {
		return scalar(c.g.Sqrt(c.squaredNorm(c.arrayAt(0).entries)))
	}),
	row(sig("opnorm", givesNumber, aMatrix), "the greatest singular value", operatorNorm),
	row(sig("eig", term.EntryForEntry, aSquare), "the eigenvalues of a symmetric matrix, ascending", spectral(expr.Eigenvalues)),
	row(sig("expm", term.Like(0), aSquare), "the exponential of a symmetric matrix", spectral(expr.MatrixExp)),
	row(sig("logm", term.Like(0), aSquare), "the logarithm of a positive definite matrix", spectral(expr.MatrixLog)),
	row(sig("sqrtm", term.Like(0), aSquare), "the square root of a positive semidefinite matrix", spectral(expr.MatrixSqrt)),
	row(sig("is_psd", term.Gives(term.Condition), aSquare), "whether a symmetric matrix is positive semidefinite", func(c *call) value {
		a := c.smallSquareAt(0)
		defined := c.g.Less(c.g.Int(0), c.g.Require(c.symmetry(a), c.g.Int(1), "is_psd needs a symmetric matrix"))
		return condition(c.g.And(defined, c.definite(mirrored(a), false)))
	}),
}

func transposedSort(t *term.Typing) term.Sort { return term.MatrixOf(t.Args[0].Cols, t.Args[0].Rows) }
func squareOfSide(t *term.Typing) term.Sort   { return term.MatrixOf(t.Args[0].Value, t.Args[0].Value) }
func outerSort(t *term.Typing) term.Sort      { return term.MatrixOf(t.Args[0].Count(), t.Args[1].Count()) }

func (c *call) smallSquareAt(i int) array {
	a := c.arrayAt(i)
	checkSide(c.at, a.rows())
	return a
}

func checkSide(at syntax.Node, side int) {
	if side > MaxSide {
		panic(refuse(at, "%s needs a matrix of %d rows, which passes the limit of %d for it", syntax.Quote(at), side, MaxSide))
	}
}

func diagonal(a array) []expr.Node {
	return generate(a.rows(), func(i int) expr.Node { return a.at(i, i) })
}

func (c *call) diagonalMatrix(v []expr.Node) array {
	checkedDims(c.at, len(v), len(v))
	c.spend(len(v) * len(v))
	zero := c.g.Int(0)
	return matrix(len(v), len(v), func(i, j int) expr.Node {
		if i == j {
			return v[i]
		}
		return zero
	})
}

func transposed(a array) array {
	t := matrix(a.cols(), a.rows(), func(i, j int) expr.Node { return a.at(j, i) })
	t.factors = slicex.Map(a.factors, transposed)
	slices.Reverse(t.factors)
	return t
}

// Rounding and enclosures cannot show that two different formulas are equal. So a matrix that is symmetric
// by the way it was made gets the same node on both sides of its diagonal, and then needs no test of symmetry.

// mirrored copies the lower triangle over the upper one.
func mirrored(a array) array {
	m := matrix(a.rows(), a.cols(), func(i, j int) expr.Node { return a.at(max(i, j), min(i, j)) })
	m.factors = a.factors
	return m
}

func areTransposes(a, b array) bool {
	return a.rows() == b.cols() && a.cols() == b.rows() && slices.Equal(a.entries, transposed(array{dims: b.dims, entries: b.entries}).entries)
}

// commuted is a sum or a product that is the same node in either order.
func (l *lowering) commuted(op expr.Op, x, y expr.Node) expr.Node {
	return l.g.Binary(op, min(x, y), max(x, y))
}

// symmetry is the condition that a square matrix is symmetric.
func (l *lowering) symmetry(a array) expr.Node {
	var conds []expr.Node
	for i := range a.rows() {
		for j := range i {
			if a.at(i, j) != a.at(j, i) {
				conds = append(conds, l.g.Equal(a.at(i, j), a.at(j, i)))
			}
		}
	}
	return l.g.And(conds...)
}

func (l *lowering) matrixArithmetic(e *term.Arithmetic, x, y array) array {
	switch e.Op {
	case syntax.MatMul:
		return l.matrixProduct(e, x, y)
	case syntax.Add:
		return l.broadcast(x, y, func(a, b expr.Node) expr.Node { return l.commuted(expr.OpAdd, a, b) })
	case syntax.Sub:
		return l.broadcast(x, y, l.g.Sub)
	case syntax.Mul:
		scaled := l.broadcast(x, y, l.g.Mul)
		scaled.factors = slices.Concat(factorsOf(x), factorsOf(y))
		return scaled
	}
	scaled := l.broadcast(x, y, l.g.Div)
	scaled.factors = factorsOf(x)
	return scaled
}

// matrixProduct takes a vector as a row on the left and as a column on the right.
func (l *lowering) matrixProduct(e syntax.Node, x, y array) array {
	a, b := x, y
	if a.isVector() {
		a.dims = []int{1, len(a.entries)}
	}
	if b.isVector() {
		b.dims = []int{len(b.entries), 1}
	}
	checkLength(e, int64(a.rows()*b.cols()))
	product := l.multiply(a, b)
	l.notePushedLaws(a, b, product)
	l.notePushedLaws(transposed(b), transposed(a), transposed(product))
	if x.isVector() || y.isVector() {
		return array{dims: slices.Concat(x.dims[:len(x.dims)-1], y.dims[1:]), entries: product.entries}
	}
	return product
}

// factorsOf lists the matrices whose product is a multiple of a. For a number there are none.
func factorsOf(a array) []array {
	if len(a.factors) > 0 || !a.isMatrix() {
		return a.factors
	}
	return []array{a}
}

func (l *lowering) multiply(a, b array) array {
	const mostFactors = 32
	product := matrix(a.rows(), b.cols(), func(i, j int) expr.Node {
		return l.inner(a.row(i), generate(b.rows(), func(k int) expr.Node { return b.at(k, j) }))
	})
	factors := slices.Concat(factorsOf(a), factorsOf(b))
	if len(factors) > mostFactors {
		return product
	}
	product.factors = factors
	for i, f := range factors {
		if !areTransposes(f, factors[len(factors)-1-i]) {
			return product
		}
	}
	return mirrored(product)
}

func (l *lowering) inner(u, v []expr.Node) expr.Node {
	return l.g.Total(generate(len(u), func(k int) expr.Node {
		l.spend(1 + l.bulk(u[k]) + l.bulk(v[k]))
		return l.commuted(expr.OpMul, u[k], v[k])
	})...)
}

func spectral(f expr.SpectralFunction) func(c *call) value {
	return func(c *call) value {
		g, a := c.g, c.smallSquareAt(0)
		valid, reason := c.symmetry(a), c.name+" needs a symmetric matrix"
		a = mirrored(a)
		if f == expr.MatrixSqrt {
			valid, reason = g.And(valid, c.definite(a, false)), "sqrtm needs a symmetric, positive semidefinite matrix"
		}
		return c.applySpectral(f, a).each(func(x expr.Node) expr.Node { return g.Require(valid, x, reason) })
	}
}

// applySpectral applies f to a symmetric matrix. On a diagonal one it needs no numerics, so ties there are exact.
func (c *call) applySpectral(f expr.SpectralFunction, a array) array {
	g, n := c.g, a.rows()
	d := diagonal(a)
	if slices.Equal(a.entries, c.diagonalMatrix(d).entries) && every(d, g.IsReal) {
		switch f {
		case expr.Eigenvalues:
			return vector(c.sorted(d))
		case expr.MatrixExp:
			return c.diagonalMatrix(slicex.Map(d, g.Exp))
		case expr.MatrixSqrt:
			return c.diagonalMatrix(slicex.Map(d, g.Sqrt))
		}
		positive := g.And(slicex.Map(d, func(x expr.Node) expr.Node { return g.Less(g.Int(0), x) })...)
		return c.diagonalMatrix(slicex.Map(d, g.Log)).each(func(x expr.Node) expr.Node {
			return g.Require(positive, x, "logm needs a positive definite matrix")
		})
	}
	entries := g.Spectral(f, n, a.entries)
	if f == expr.Eigenvalues {
		return vector(entries)
	}
	return mirrored(array{dims: a.dims, entries: entries})
}

func operatorNorm(c *call) value {
	g, a := c.g, c.arrayAt(0)
	if a.rows() > a.cols() {
		a = transposed(a)
	}
	checkSide(c.at, a.rows())
	if a.rows() == 1 {
		return scalar(g.Sqrt(c.squaredNorm(a.entries)))
	}
	if areTransposes(a, a) {
		values := c.applySpectral(expr.Eigenvalues, a).entries
		return scalar(g.Max(g.Abs(values[0]), g.Abs(values[len(values)-1])))
	}
	values := c.applySpectral(expr.Eigenvalues, mirrored(c.multiply(a, transposed(a)))).entries
	// The absolute value changes nothing, but keeps an enclosure of 0 inside the domain of the root.
	return scalar(g.Sqrt(g.Abs(values[len(values)-1])))
}
