package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// A matrix, like a law, is a term only while a claim is read: whatever uses it takes it apart, so no goal holds one.
// Its one argument is the vector of the totals of its rows, which serves to bind two indices. Its entries are finite.
const (
	matrixShape Shape = 'm' // its Length is that of a row
	composite   Kind  = "composite"
)

func (t *Terms) isMatrix(n Node) bool { return t.Sort(n).Shape == matrixShape }

// stack is the vector of so many numbers, or the matrix of so many rows.
func (t *Terms) stack(count Node, item func(i Node) Node) Node {
	width := expr.None
	totals := t.Bind(Entries, t.Indices(count), func(i Node) Node {
		row := item(i)
		if t.Sort(row).Shape != Vector {
			return row
		}
		width = t.Sort(row).Length
		t.needFinite(row)
		return t.total(itself, row)
	})
	if width == expr.None {
		return totals
	}
	t.need(t.G.LessEq(t.G.Int(1), count), t.G.LessEq(t.G.Int(1), width))
	return t.intern(Atom{Kind: composite, Name: "matrix", Args: []Node{totals}, Sort: Sort{matrixShape, width}})
}

// count is the number of entries of a vector, or of rows of a matrix.
func (t *Terms) count(array Node) Node {
	if t.isMatrix(array) {
		array = t.Atom(array).Args[0]
	}
	t.fit("a list", "v", []Node{array})
	return t.Sort(array).Length
}

// item is an entry of a vector or a row of a matrix, at an index in its range.
func (t *Terms) item(array, i Node) Node {
	if !t.isMatrix(array) {
		return t.at(array, i)
	}
	total, sort := t.Open(t.Atom(array).Args[0], i), Sort{Vector, t.Sort(array).Length}
	if a := t.Atom(total); t.Atom(a.Body()).Kind == Entry {
		if entry := t.Atom(a.Body()).Args; entry[1] == a.Variable() && !t.mentions(entry[0], entry[1]) && t.Sort(entry[0]) == sort {
			return entry[0]
		}
	}
	return t.Bind(Entries, t.Indices(sort.Length), func(j Node) Node { return t.Open(total, j) })
}

// cellwise is Entrywise for vectors, or for matrices of one size.
func (t *Terms) cellwise(f func(entries ...Node) Node, operands ...Node) Node {
	first := slices.IndexFunc(operands, t.isMatrix)
	if first < 0 {
		return t.Entrywise(f, operands...)
	}
	count := t.count(operands[first])
	return t.stack(count, func(i Node) Node {
		return t.Entrywise(f, slicex.Map(operands, func(x Node) Node {
			if t.Sort(x) != number && (!t.isMatrix(x) || t.count(x) != count) {
				panic(refuse("the claim joins matrices whose sizes are not written alike"))
			}
			return t.item(x, i)
		})...)
	})
}

func (t *Terms) column(matrix, j Node) Node {
	return t.stack(t.count(matrix), func(i Node) Node { return t.at(t.item(matrix, i), j) })
}

// product is x @ y, for finite vectors and matrices.
func (t *Terms) product(x, y Node) Node {
	switch {
	case t.isMatrix(x):
		return t.stack(t.count(x), func(i Node) Node { return t.product(t.item(x, i), y) })
	case t.isMatrix(y):
		return t.stack(t.Sort(y).Length, func(j Node) Node { return t.Dot(x, t.column(y, j)) })
	}
	return t.Dot(x, y)
}

// ofMatrices reads the builtins that make a matrix or take one apart. It gives expr.None for any other.
func (e *evaluator) ofMatrices(name string, args []Node) Node {
	switch a := args[0]; {
	case name == "len":
		e.needFinite(a)
		return e.count(a)
	case name == "outer" && e.Sort(args[1]).Shape == Vector:
		return e.stack(e.count(a), func(i Node) Node { return e.Apply2(expr.OpMul, e.at(a, i), args[1]) })
	case name == "transpose":
		return e.stack(e.Sort(a).Length, func(j Node) Node { return e.column(a, j) })
	case name == "trace" && e.count(a) == e.Sort(a).Length:
		return e.Fold(expr.OpAdd, e.Indices(e.count(a)), func(i Node) Node { return e.at(e.item(a, i), i) })
	}
	return expr.None
}

func (e *evaluator) matrixArithmetic(x *term.Arithmetic, args []Node) Node {
	switch {
	case len(args) == 1 && x.Op == syntax.Add:
		return args[0]
	case len(args) == 1:
		return e.cellwise(func(v ...Node) Node { return e.G.Neg(v[0]) }, args...)
	case x.Op == syntax.MatMul:
		e.needFinite(args...)
		return e.product(args[0], args[1])
	}
	return e.cellwise(func(v ...Node) Node { return e.G.Binary(operators[x.Op], v[0], v[1]) }, args...)
}

// cell reads A[i], A[i, j], and a whole row or column that is written as a slice.
func (e *evaluator) cell(x *term.Index, matrix Node, in *env) Node {
	e.checkKinds(&x.Operands, []Node{matrix})
	one, at := e.G.Int(1), []Node{expr.None, expr.None}
	for k, p := range x.Positions {
		from, last := e.node(p.From, in), []Node{e.count(matrix), e.Sort(matrix).Length}[k]
		if p.To == nil {
			e.need(e.InRange(one, last, from))
			at[k] = from
		} else if from != one || e.node(p.To, in) != last {
			panic(noRule(x))
		}
	}
	switch {
	case at[0] != expr.None && at[1] != expr.None:
		return e.at(e.item(matrix, at[0]), at[1])
	case at[0] != expr.None:
		return e.item(matrix, at[0])
	case at[1] != expr.None:
		return e.column(matrix, at[1])
	}
	return matrix
}

// sequences is the lists of so many members of a domain, which are vectors or matrices.
func (e *evaluator) sequences(count Node, of domain) domain {
	e.need(e.G.IsInteger(count), e.G.LessEq(e.G.Int(1), count))
	d := domain{sort: Sort{Vector, e.length(count)}, contains: func(x Node) Node {
		if e.count(x) != count {
			panic(refuse("the claim joins matrices whose sizes are not written alike"))
		}
		return e.every(e.Indices(count), func(i Node) Node { return of.contains(e.item(x, i)) })
	}}
	switch {
	case of.sort.Shape == Vector:
		d.sort, d.variable = Sort{matrixShape, of.sort.Length}, func(name string) Node {
			rows := e.Symbol(name, Sort{List, of.sort.Length})
			return e.stack(count, func(i Node) Node { return e.Make(Row, rows, i) })
		}
	case of.sort != number:
		panic(refuse("the claim has a list of what are neither numbers nor vectors"))
	}
	return d
}

// every is ForAll over a finite range, with each conjunct by itself.
func (t *Terms) every(s Scope, body func(i Node) Node) (c Node) {
	t.within(s, func(i Node) {
		c = t.G.And(slicex.Map(t.G.Conjuncts(body(i)), func(part Node) Node { return t.Holds(t.close(Every, s, i, part)) })...)
	})
	return c
}

// entriesOf is the domain of the entries of a vector, or of the rows of a matrix.
func (e *evaluator) entriesOf(array Node) domain {
	e.needFinite(array)
	s, item := e.Indices(e.count(array)), func(i Node) Node { return e.item(array, i) }
	d := domain{sort: number, ends: s.Range, item: item, contains: func(x Node) Node {
		return e.G.Not(e.ForAll(s, func(i Node) Node { return e.G.Not(e.Equal(x, item(i))) }))
	}}
	if e.isMatrix(array) {
		d.sort = Sort{Vector, e.Sort(array).Length}
	}
	return d
}

// arrays reads the domains of matrices, of probabilities and of laws.
func (e *evaluator) arrays(d *term.Named, args []Node, in *env) domain {
	inner := e.whole(number)
	if d.Inner != nil {
		inner = e.domain(d.Inner, in)
	}
	normalized := func(d domain) domain {
		d.contains = e.isDistribution
		return d
	}
	switch d.Signature.Name {
	case "vector":
		return e.sequences(args[0], inner)
	case "simplex":
		return normalized(e.sequences(args[0], inner))
	case "matrix":
		return e.sequences(args[0], e.sequences(args[1], inner))
	case "channel":
		return e.sequences(args[0], normalized(e.sequences(args[1], inner)))
	case "joint":
		all := e.sequences(args[0], e.sequences(args[1], inner))
		sized := all.contains
		all.contains = func(x Node) Node { return e.G.And(sized(x), e.isDistribution(x)) }
		return all
	case "laws":
		return e.laws(inner)
	}
	panic(noRule(d))
}
