package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// value is what an expression lowers to.
type value interface {
	// sort has one kind, and constant lengths.
	sort() term.Sort
}

// array is a number, a vector or a matrix. It is never changed once made.
type array struct {
	dims    []int       // none, the length, or the rows and columns
	entries []expr.Node // row by row
	// factors are the matrices whose product this is, up to a scalar, if it was made as one.
	factors []array
	// pair says that it was made entry by entry from [a, b], so the user may take it for an interval.
	pair bool
}

type (
	condition    expr.Node
	family       struct{ *dist.Family }
	distribution struct{ *dist.Dist }
	// function is a builtin, a def or a let that has not been applied, with the scope in which it was named.
	function struct {
		*resolve.Symbol
		home *env
	}
)

func scalar(n expr.Node) array { return array{entries: []expr.Node{n}} }

func vector(entries []expr.Node) array { return array{dims: []int{len(entries)}, entries: entries} }

func matrix(rows, cols int, entry func(i, j int) expr.Node) array {
	return array{dims: []int{rows, cols}, entries: generate(rows*cols, func(k int) expr.Node { return entry(k/cols, k%cols) })}
}

func generate[T any](n int, item func(i int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

func (a array) isNumber() bool { return len(a.dims) == 0 }
func (a array) isVector() bool { return len(a.dims) == 1 }
func (a array) isMatrix() bool { return len(a.dims) == 2 }

func (a array) rows() int             { return a.dims[0] }
func (a array) cols() int             { return a.dims[1] }
func (a array) at(i, j int) expr.Node { return a.entries[i*a.cols()+j] }
func (a array) row(i int) []expr.Node { return a.entries[i*a.cols() : (i+1)*a.cols()] }

// each applies f to every entry.
func (a array) each(f func(expr.Node) expr.Node) array {
	return array{dims: a.dims, entries: slicex.Map(a.entries, f), pair: a.pair}
}

func (a array) sort() term.Sort {
	switch len(a.dims) {
	case 0:
		return term.Of(term.Number)
	case 1:
		return term.VectorOf(term.Constant(a.rows()))
	}
	return term.MatrixOf(term.Constant(a.rows()), term.Constant(a.cols()))
}

func (p distribution) sort() term.Sort {
	if probs, ok := p.Probs(); ok {
		return term.Sort{Kinds: term.Probabilities, Rows: term.Constant(len(probs))}
	}
	if p.IsVector() {
		return term.Sort{Kinds: term.VectorLaw, Rows: term.Constant(p.Dim())}
	}
	return term.Of(term.Law)
}

func (condition) sort() term.Sort { return term.Of(term.Condition) }
func (family) sort() term.Sort    { return term.Of(term.Family) }

func (f function) sort() term.Sort {
	return term.Sort{Kinds: term.Function, Functions: []*resolve.Symbol{f.Symbol}}
}

// asArray takes an array, or a law on 1..k as the vector of its probabilities.
func (l *lowering) asArray(v value) array {
	if p, ok := v.(distribution); ok {
		probs, _ := p.Probs()
		return l.lawAsVector(p.Dist, probs)
	}
	return v.(array)
}

// entriesOf is asArray, which takes a condition as one entry.
func (l *lowering) entriesOf(v value) array {
	if cond, ok := v.(condition); ok {
		return scalar(expr.Node(cond))
	}
	return l.asArray(v)
}

// operand is an array with the text that it came from.
type operand struct {
	array
	at syntax.Node
}

// sameShape requires two values of one expression, such as two terms of a sum, to have the same dimensions.
func sameShape(at syntax.Pos, what string, x, y operand) {
	if !slices.Equal(x.dims, y.dims) {
		panic(term.Agree(at, what, term.Operand{Sort: x.sort(), At: x.at}, term.Operand{Sort: y.sort(), At: y.at}))
	}
}

// broadcast applies f entry by entry to arrays of one shape, repeating any that is a number.
func (l *lowering) broadcast(x, y array, f func(a, b expr.Node) expr.Node) array {
	charged := func(a, b expr.Node) expr.Node {
		l.spend(1 + l.bulk(a) + l.bulk(b))
		return f(a, b)
	}
	switch {
	case x.isNumber():
		return y.each(func(b expr.Node) expr.Node { return charged(x.entries[0], b) })
	case y.isNumber():
		return x.each(func(a expr.Node) expr.Node { return charged(a, y.entries[0]) })
	}
	entries := generate(len(x.entries), func(i int) expr.Node { return charged(x.entries[i], y.entries[i]) })
	return array{dims: x.dims, entries: entries, pair: x.pair && y.pair}
}

// stack makes a vector of numbers, or a matrix of rows.
func (l *lowering) stack(at syntax.Node, items []operand) array {
	entries := []expr.Node{}
	for _, item := range items {
		if item.isMatrix() {
			panic(syntax.Errorf(item.at.Pos(), "a list holds numbers or rows, but %s is %s", syntax.Quote(item.at), item.sort()))
		}
		sameShape(item.at.Pos(), "a list", items[0], item)
		entries = append(entries, item.entries...)
		checkLength(at, int64(len(entries)))
	}
	if len(items) == 0 || items[0].isNumber() {
		return vector(entries)
	}
	if len(entries) == 0 {
		panic(syntax.Errorf(at.Pos(), "a matrix needs at least one column"))
	}
	return array{dims: []int{len(items), len(items[0].entries)}, entries: entries}
}
