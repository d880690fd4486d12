package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

var matrixBuiltins = []builtin{
	{usage: "transpose(A)", help: "the transpose", apply: func(c *call) value { return transposed(c.matrixAt(0)) }},
	{usage: "trace(A)", help: "the sum of the diagonal", apply: func(c *call) value { return scalar(c.g.Total(diagonal(c.squareAt(0))...)) }},
	{usage: "det(A)", help: "the determinant", apply: func(c *call) value { return scalar(c.determinant(c.smallSquareAt(0))) }},
	{usage: "logdet(A)", help: "log(det(A)); -inf if A is singular", apply: func(c *call) value {
		return scalar(c.g.Log(c.determinant(c.smallSquareAt(0))))
	}},
	{usage: "inv(A)", help: "the inverse; undefined if A is singular", apply: func(c *call) value {
		adjugate, det := c.adjugate(c.smallSquareAt(0))
		return adjugate.each(func(x expr.Node) expr.Node { return c.g.Div(x, det) })
	}},
	{usage: "eye(d)", help: "the d by d identity", sizes: sides, apply: func(c *call) value {
		return c.diagonalMatrix(slices.Repeat([]expr.Node{c.g.Int(1)}, c.length(0)))
	}},
	{usage: "outer(u, v)", help: "the matrix of the products u[i]*v[j]", apply: func(c *call) value {
		u, v := c.vectorAt(0), c.vectorAt(1)
		c.checkedDims(len(u), len(v))
		return matrix(len(u), len(v), func(i, j int) expr.Node { return c.commuted(expr.OpMul, u[i], v[j]) })
	}},
	{usage: "diag(v)", help: "the diagonal matrix of a vector, or the diagonal of a square matrix", apply: func(c *call) value {
		if c.operandAt(0, "diag takes a vector or a matrix").isMatrix() {
			return vector(diagonal(c.squareAt(0)))
		}
		return c.diagonalMatrix(c.vectorAt(0))
	}},
	{usage: "frobenius(A)", help: "the Euclidean norm of the entries", apply: func(c *call) value {
		return scalar(c.g.Sqrt(c.squaredNorm(c.matrixAt(0).entries)))
	}},
	{usage: "opnorm(A)", help: "the greatest singular value", apply: operatorNorm},
	{usage: "eig(A)", help: "the eigenvalues of a symmetric matrix, ascending", apply: spectral(expr.Eigenvalues)},
	{usage: "expm(A)", help: "the exponential of a symmetric matrix", apply: spectral(expr.MatrixExp)},
	{usage: "logm(A)", help: "the logarithm of a positive definite matrix", apply: spectral(expr.MatrixLog)},
	{usage: "sqrtm(A)", help: "the square root of a positive semidefinite matrix", apply: spectral(expr.MatrixSqrt)},
	{usage: "is_psd(A)", help: "whether a symmetric matrix is positive semidefinite", apply: func(c *call) value {
		a := c.smallSquareAt(0)
		defined := c.g.Less(c.g.Int(0), c.g.Require(c.symmetry(a), c.g.Int(1), "is_psd needs a symmetric matrix"))
		return condition(c.g.And(defined, c.definite(mirrored(a), false)))
	}},
}

func (c *call) matrixAt(i int) array {
	rule := c.name + " takes a matrix"
	x := c.operandAt(i, rule)
	if x.isVector() {
		panic(mismatch(x.array, x.at, rule).WithHint("a vector is neither a row nor a column: write dot(u, v), outer(u, v) or A @ v"))
	} else if x.isNumber() {
		panic(mismatch(x.array, x.at, rule))
	}
	return x.array
}

func (c *call) squareAt(i int) array {
	a := c.matrixAt(i)
	if a.rows() != a.cols() {
		panic(mismatch(a, c.e.Args[i], c.name+" takes a square matrix"))
	}
	return a
}

func (c *call) smallSquareAt(i int) array {
	a := c.squareAt(i)
	checkSide(c.e, a.rows())
	return a
}

func checkSide(at syntax.Node, side int) {
	if side > MaxSide {
		panic(refuse(at, "%s needs a matrix of %d rows, which passes the limit of %d for it", quote(at), side, MaxSide))
	}
}

func diagonal(a array) []expr.Node {
	return generate(a.rows(), func(i int) expr.Node { return a.at(i, i) })
}

func (c *call) diagonalMatrix(v []expr.Node) array {
	c.checkedDims(len(v), len(v))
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
	t.factors = mapped(a.factors, transposed)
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

func (l *lowering) matrixArithmetic(e *syntax.Binary, x, y operand) array {
	entrywise := func(f func(a, b expr.Node) expr.Node) array { return l.broadcast(e.OpPos, string(e.Op), x, y, f) }
	fail := func(format string, args ...any) *syntax.Error { return syntax.Errorf(e.OpPos, format, args...) }
	switch e.Op {
	case syntax.MatMul:
		return l.matrixProduct(e, x, y)
	case syntax.Add, syntax.Sub:
		if x.isNumber() || y.isNumber() {
			panic(fail("%s cannot join a matrix and a number", e.Op).WithHint("for a multiple of the identity, write s*eye(d)"))
		}
		if e.Op == syntax.Sub {
			return entrywise(l.g.Sub)
		}
		return entrywise(func(a, b expr.Node) expr.Node { return l.commuted(expr.OpAdd, a, b) })
	case syntax.Mul:
		if !x.isNumber() && !y.isNumber() {
			panic(fail("* only scales a matrix by a number").WithHint("for the matrix product, write %s @ %s", quote(x.at), quote(y.at)))
		}
		scaled := entrywise(l.g.Mul)
		scaled.factors = slices.Concat(factorsOf(x.array), factorsOf(y.array))
		return scaled
	case syntax.Div:
		if !y.isNumber() {
			panic(fail("/ only divides a matrix by a number").WithHint("write A @ inv(B)"))
		}
		scaled := entrywise(l.g.Div)
		scaled.factors = factorsOf(x.array)
		return scaled
	}
	if !x.isMatrix() {
		panic(fail("a matrix cannot be an exponent").WithHint("for the matrix exponential, write expm(%s)", quote(y.at)))
	}
	panic(fail("^ does not apply to a matrix").WithHint("write %s @ %[1]s for its square, inv(%[1]s) for its inverse, transpose(%[1]s) for its transpose", quote(x.at)))
}

// matrixProduct takes a vector as a row on the left and as a column on the right.
func (l *lowering) matrixProduct(e *syntax.Binary, x, y operand) array {
	for _, side := range []operand{x, y} {
		if side.isNumber() {
			panic(mismatch(side.array, side.at, "@ multiplies matrices and vectors").WithHint("scale by a number with *"))
		}
	}
	if x.dims[len(x.dims)-1] != y.dims[0] {
		panic(syntax.Errorf(e.OpPos, "@ needs the inner lengths to be equal, but %s is %s and %s is %s", quote(x.at), x.kind(), quote(y.at), y.kind()))
	}
	a, b := x.array, y.array
	if a.isVector() {
		a.dims = []int{1, len(a.entries)}
	}
	if b.isVector() {
		b.dims = []int{len(b.entries), 1}
	}
	checkLength(e, int64(a.rows()*b.cols()))
	product := l.multiply(a, b)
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
			return c.diagonalMatrix(mapped(d, g.Exp))
		case expr.MatrixSqrt:
			return c.diagonalMatrix(mapped(d, g.Sqrt))
		}
		positive := g.And(mapped(d, func(x expr.Node) expr.Node { return g.Less(g.Int(0), x) })...)
		return c.diagonalMatrix(mapped(d, g.Log)).each(func(x expr.Node) expr.Node {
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
	g, a := c.g, c.matrixAt(0)
	if a.rows() > a.cols() {
		a = transposed(a)
	}
	checkSide(c.e, a.rows())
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
