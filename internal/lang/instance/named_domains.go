package instance

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

var (
	aLength = term.ALength.Named("d")
	aSide   = term.ASide.Named("d")
	rowsOf  = term.ASide.Named("m")
	colsOf  = term.ASide.Named("n")
	aFamily = term.AFamily.Named("F")
)

var domainBuiltins = []builtin{
	domainRow(sig("reals", givesNumber), "all real numbers", func(c *call) domain { return c.reals() }),
	domainRow(sig("vector", vectorOrRows, aLength, term.ADomain.Optional("DOMAIN")),
		"vectors of d reals, or with each entry in DOMAIN; a domain of vectors gives matrices with such rows", vectorsIn),
	domainRow(sig("ball", vectorOfLength(0), aLength, term.ANumber.Named("r")), "vectors of d reals with norm at most r", func(c *call) domain {
		d, r := c.length(0), c.numberAt(1)
		return arrays{dims: []int{d}, entry: c.interval(c.g.Neg(r), r, expr.Ends{}), block: problem.Ball, radius: r}
	}),
	domainRow(sig("simplex", vectorOfLength(0), term.ALength.Named("k")), "distributions on 1..k, zeros included", func(c *call) domain {
		return arrays{dims: []int{c.length(0)}, entry: c.unitInterval(), block: problem.Simplex}
	}),
	domainRow(sig("matrix", matrixOfSides, rowsOf, colsOf, term.ADomain.Optional("DOMAIN")), "m by n matrices of reals, or with each entry in DOMAIN", func(c *call) domain {
		d := arrays{dims: c.matrixDims(0, 1), entry: c.reals()}
		if c.inner != nil {
			d.entry = c.scalarDomain(c.inner, c.in, "the entries of a matrix are numbers")
		}
		return d
	}),
	domainRow(sig("symmetric", squareOfSide, aSide), "symmetric d by d matrices", symmetricMatrices(problem.Free)),
	domainRow(sig("psd", squareOfSide, aSide), "positive semidefinite d by d matrices", symmetricMatrices(problem.PSD)),
	domainRow(sig("pd", squareOfSide, aSide), "positive definite d by d matrices", symmetricMatrices(problem.PD)),
	domainRow(sig("joint", matrixOfSides, rowsOf, colsOf), "m by n matrices that are a joint distribution", func(c *call) domain {
		return arrays{dims: c.matrixDims(0, 1), entry: c.unitInterval(), block: problem.Simplex}
	}),
	domainRow(sig("channel", matrixOfSides, rowsOf, colsOf), "m by n matrices whose rows are distributions", func(c *call) domain {
		return arrays{dims: c.matrixDims(0, 1), entry: c.unitInterval(), block: problem.Simplex, byRow: true}
	}),
	domainRow(sig("families", givesFamily), "the named exponential families, and those of finite support", func(*call) domain { return allFamilies{} }),
	domainRow(sig("smooth_families", givesFamily), "those of families whose smoothness is finite", func(*call) domain { return allFamilies{smooth: true} }),
	domainRow(sig("natural", vectorOfLength(1), aFamily, aLength), "vectors of d natural parameters of F", func(c *call) domain {
		return arrays{dims: []int{c.length(1)}, entry: c.interval(c.familyAt(0).Domain())}
	}),
	domainRow(sig("support", vectorOfLength(1), aFamily, aLength), "vectors of d values that a draw from F can take", func(c *call) domain {
		return arrays{dims: []int{c.length(1)}, entry: c.support(c.familyAt(0))}
	}),
}

// domainRow is a domain, whose signature gives the sort of its members.
func domainRow(s term.Signature, help string, members func(c *call) domain) builtin {
	s.Form = term.DomainForm
	return builtin{Signature: s, help: help, domain: members}
}

func vectorOfLength(i int) term.Rule {
	return func(t *term.Typing) term.Sort { return term.VectorOf(t.Args[i].Value) }
}

func matrixOfSides(t *term.Typing) term.Sort { return term.MatrixOf(t.Args[0].Value, t.Args[1].Value) }

func vectorOrRows(t *term.Typing) term.Sort {
	if t.Inner.Is(term.Vector) {
		return term.MatrixOf(t.Args[0].Value, t.Inner.Rows)
	}
	return term.VectorOf(t.Args[0].Value)
}

func vectorsIn(c *call) domain {
	n := c.length(0)
	if c.inner == nil {
		return arrays{dims: []int{n}, entry: c.reals()}
	}
	inner := c.domain(c.inner, c.in)
	if rows, ok := inner.(arrays); ok && len(rows.dims) == 1 {
		rows.dims, rows.byRow = checkedDims(c.at, n, rows.dims[0]), true
		return rows
	}
	return arrays{dims: []int{n}, entry: c.asNumbers(inner, c.inner, "a vector holds numbers or rows")}
}

func symmetricMatrices(block problem.BlockKind) func(c *call) domain {
	return func(c *call) domain {
		d := arrays{dims: c.matrixDims(0, 0), entry: c.reals(), block: block, symmetric: true}
		if block != problem.Free {
			checkSide(c.at, d.dims[0])
		}
		return d
	}
}
