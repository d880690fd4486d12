package instance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// value is what an expression lowers to.
type value interface {
	// kind completes "x is ..." in a message.
	kind() string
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
	// function is a builtin, a def or a let that has not been applied.
	function struct{ *symbol }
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

func mapped[S, T any](items []S, f func(S) T) []T {
	return generate(len(items), func(i int) T { return f(items[i]) })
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
	return array{dims: a.dims, entries: mapped(a.entries, f), pair: a.pair}
}

func (a array) kind() string { return dimsKind(a.dims) }

func dimsKind(dims []int) string {
	switch len(dims) {
	case 0:
		return "a number"
	case 1:
		return fmt.Sprintf("a vector of length %d", dims[0])
	}
	return fmt.Sprintf("a %d by %d matrix", dims[0], dims[1])
}

func (condition) kind() string    { return "a condition" }
func (family) kind() string       { return "a family" }
func (distribution) kind() string { return "a distribution" }
func (function) kind() string     { return "a function" }

// quote is a piece of the user's text, short enough for a message.
func quote(at syntax.Node) string {
	return strings.Join(strings.Fields(syntax.Shorten(at.Extent().Verbatim(), 60)), " ")
}

// mismatch is the error "rule, but x is a vector", with the hint that usually fits such a value.
func mismatch(v value, at syntax.Node, rule string) *syntax.Error {
	text := quote(at)
	err := syntax.Errorf(at.Pos(), "%s, but %s is %s", rule, text, v.kind())
	switch v := v.(type) {
	case condition:
		err = err.WithHint("for its indicator, write if(%s, 1, 0)", text)
	case family:
		err = err.WithHint("apply it to a natural parameter, as in %s(theta)", text)
	case function:
		if v.builtin != nil {
			err = err.WithHint("write %s; for a variable of that name, bind it with a for line", v.builtin.usage)
		} else {
			err = err.WithHint("give it its arguments, as in %s(x)", text)
		}
	case *sequence:
		err = err.WithHint("take a term, as in %s[t], or several, as in %s[1..T]", text, text)
	}
	return err
}

func (l *lowering) asArray(v value, at syntax.Node, rule string) array {
	if p, ok := v.(distribution); ok {
		if probs, ok := p.Probs(); ok {
			return l.lawAsVector(p.Dist, probs)
		}
	}
	a, ok := v.(array)
	if !ok {
		panic(mismatch(v, at, rule))
	}
	return a
}

func (l *lowering) asNumber(v value, at syntax.Node, rule string) expr.Node {
	a := l.asArray(v, at, rule)
	switch {
	case a.isVector():
		panic(mismatch(v, at, rule).WithHint("take one entry with [i], or reduce it, as in norm(%s), sum(%[1]s) or max(%[1]s)", quote(at)))
	case a.isMatrix():
		panic(mismatch(v, at, rule).WithHint("take one entry with [i, j], or reduce it, as in trace(%s); for the semidefinite order, write is_psd(B - A)", quote(at)))
	}
	return a.entries[0]
}

func (l *lowering) number(e syntax.Expr, in *env, rule string) expr.Node {
	return l.asNumber(l.eval(e, in), e, rule)
}

func asCondition(v value, at syntax.Node, rule string) expr.Node {
	cond, ok := v.(condition)
	if !ok {
		err := mismatch(v, at, rule)
		if _, isArray := v.(array); isArray {
			err = err.WithHint("compare it with something, as in %s >= 0", quote(at))
		}
		panic(err)
	}
	return expr.Node(cond)
}

func (l *lowering) condition(e syntax.Expr, in *env, rule string) expr.Node {
	return asCondition(l.eval(e, in), e, rule)
}

// operand is an array with the text that it came from.
type operand struct {
	array
	at syntax.Node
}

// sameShape requires two arrays to have the same dimensions.
func sameShape(at syntax.Pos, what string, x, y operand) {
	if slices.Equal(x.dims, y.dims) {
		return
	}
	if x.isVector() && y.isVector() {
		what += " needs equal lengths"
	} else {
		what += " needs equal shapes"
	}
	panic(syntax.Errorf(at, "%s, but %s is %s and %s is %s", what, quote(x.at), x.kind(), quote(y.at), y.kind()))
}

// broadcast applies f entry by entry to arrays of one shape, repeating any that is a number.
func (l *lowering) broadcast(at syntax.Pos, what string, x, y operand, f func(a, b expr.Node) expr.Node) array {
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
	sameShape(at, what, x, y)
	entries := generate(len(x.entries), func(i int) expr.Node { return charged(x.entries[i], y.entries[i]) })
	return array{dims: x.dims, entries: entries, pair: x.pair && y.pair}
}

// stack makes a vector of numbers, or a matrix of rows.
func (l *lowering) stack(at syntax.Node, items []operand) array {
	entries := []expr.Node{}
	for _, item := range items {
		if item.isMatrix() {
			panic(mismatch(item.array, item.at, "a list holds numbers or rows"))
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

// env binds the parameters and the binders' variables that are in scope.
type env struct {
	symbol *symbol
	value  value
	outer  *env
}

func (e *env) with(s *symbol, v value) *env { return &env{s, v, e} }

func (e *env) lookup(s *symbol) value {
	for e.symbol != s {
		e = e.outer
	}
	return e.value
}
