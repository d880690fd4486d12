package instance

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

func (l *lowering) index(e *syntax.Index, in *env) value {
	v := l.eval(e.X, in)
	if seq, ok := v.(*sequence); ok {
		return l.terms(seq, e, in)
	}
	const rule = "only a vector, a matrix or a seq has entries"
	a := l.asArray(v, e.X, rule)
	if a.isNumber() {
		panic(mismatch(v, e.X, rule).WithHint("for a product, write %s*(...): square brackets do not group", quote(e.X)))
	}
	if len(e.Indices) > len(a.dims) {
		panic(syntax.Errorf(e.Indices[len(a.dims)].Pos(), "too many indices: %s is %s", quote(e.X), a.kind()))
	}
	rows, dims := l.positions(e.Indices[0], in)
	if a.isVector() {
		return array{dims: dims, entries: mapped(rows, func(i expr.Node) expr.Node {
			return l.pick(e, i, a.rows(), func(k int) expr.Node { return a.entries[k] })
		})}
	}
	cols, colDims := generate(a.cols(), func(j int) expr.Node { return l.g.Int(int64(j + 1)) }), a.dims[1:]
	if len(e.Indices) == 2 {
		cols, colDims = l.positions(e.Indices[1], in)
	}
	checkLength(e, int64(len(rows))*int64(len(cols)))
	if dims = slices.Concat(dims, colDims); len(dims) == 2 && len(rows)*len(cols) == 0 {
		panic(syntax.Errorf(e.Pos(), "%s is a matrix with no entries", quote(e)))
	}
	return array{dims: dims, entries: generate(len(rows)*len(cols), func(k int) expr.Node {
		return l.pick(e, rows[k/len(cols)], a.rows(), func(i int) expr.Node {
			return l.pick(e, cols[k%len(cols)], a.cols(), func(j int) expr.Node { return a.at(i, j) })
		})
	})}
}

// positions lowers one index, or the indices of a slice with its length.
func (l *lowering) positions(e syntax.Expr, in *env) (indices []expr.Node, dims []int) {
	if slice, ok := e.(*syntax.Binary); ok && slice.Op == syntax.Through {
		first, last := l.known(slice.X, in, "the start of a slice"), l.known(slice.Y, in, "the end of a slice")
		checkLength(e, last-first+1)
		length := int(max(0, last-first+1))
		return generate(length, func(i int) expr.Node { return l.g.Int(first + int64(i)) }), []int{length}
	}
	return []expr.Node{l.settle(l.number(e, in, "an index is a number"))}, nil
}

// known lowers a whole number that the shape has to fix.
func (l *lowering) known(e syntax.Expr, in *env, what string) int64 {
	return l.asKnown(l.number(e, in, what+" is a number"), e, what)
}

func (l *lowering) asKnown(n expr.Node, at syntax.Node, what string) int64 {
	r, ok := l.g.RatValue(l.settle(n))
	switch {
	case !ok:
		panic(syntax.Errorf(at.Pos(), "%s must be a whole number that no real variable affects, but %s is not known to be one", what, quote(at)).
			WithHint("use a constant, or an integer variable, as in: for d in 1..8"))
	case !r.IsInt():
		panic(syntax.Errorf(at.Pos(), "%s must be a whole number, but %s is %s", what, quote(at), expr.FormatRat(r)))
	case r.Num().BitLen() > 60:
		panic(refuse(at, "%s is %s, far past the limit of %d", what, quote(at), MaxLength))
	}
	return r.Num().Int64()
}

// pick is the entry at an index that counts from 1, and is undefined if there is none.
func (l *lowering) pick(e *syntax.Index, index expr.Node, length int, entry func(k int) expr.Node) expr.Node {
	l.spend(1)
	if k, ok := l.g.IntValue(index); ok && 1 <= k && k <= int64(length) {
		return entry(int(k - 1))
	}
	if r, ok := l.g.RatValue(index); ok {
		err := syntax.Errorf(e.Pos(), "the index %s in %s is out of range: it must be one of 1..%d", expr.FormatRat(r), quote(e), length)
		if r.Sign() <= 0 {
			err.Hint = "entries count from 1"
		}
		return l.missing(err)
	}
	l.spend(length)
	chain := l.g.Undefined(fmt.Sprintf("the index in %s is not one of 1..%d", quote(e), length))
	for k := length; k >= 1; k-- {
		chain = l.g.If(l.g.Equal(index, l.g.Int(int64(k))), entry(k-1), chain)
	}
	return chain
}

// missing is the undefined value of an entry that does not exist.
// It becomes an error only if checkReached finds that nothing guards it.
func (l *lowering) missing(err *syntax.Error) expr.Node {
	n := l.g.Undefined(fmt.Sprintf("%s (line %d)", err.Cause, err.Pos.Line()))
	if l.outOfRange[n] == nil {
		l.outOfRange[n] = err
	}
	return n
}

// checkReached fails if evaluating the roots certainly reads an entry that does not exist.
func (l *lowering) checkReached(roots ...expr.Node) {
	if len(l.outOfRange) == 0 {
		return
	}
	seen := map[expr.Node]bool{}
	for stack := slices.Clone(roots); len(stack) > 0; {
		n := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[n] {
			continue
		}
		seen[n] = true
		if err := l.outOfRange[n]; err != nil {
			panic(&syntax.Error{Pos: err.Pos, Cause: err.Cause, Hint: err.Hint})
		}
		l.spend(1)
		args := l.g.Args(n)
		switch op := l.g.Op(n); {
		case op == expr.OpIf || op == expr.OpAnd || op == expr.OpOr || op == expr.OpXLogY:
			args = args[:1]
		case op.IsFold():
			args = args[:2]
		}
		stack = append(stack, args...)
	}
}
