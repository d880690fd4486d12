package instance

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

func (l *lowering) index(e *term.Index, in *env) value {
	v := l.operands(&e.Operands, in)[0]
	if seq, ok := v.(*sequence); ok {
		return l.terms(seq, e, in)
	}
	return l.entriesAt(l.asArray(v), e, in)
}

func (l *lowering) entriesAt(a array, e *term.Index, in *env) array {
	rows, dims := l.positions(e.Positions[0], in)
	if a.isVector() {
		return array{dims: dims, entries: slicex.Map(rows, func(i expr.Node) expr.Node {
			return l.pick(e, i, a.rows(), func(k int) expr.Node { return a.entries[k] })
		})}
	}
	cols, colDims := generate(a.cols(), func(j int) expr.Node { return l.g.Int(int64(j + 1)) }), a.dims[1:]
	if len(e.Positions) == 2 {
		cols, colDims = l.positions(e.Positions[1], in)
	}
	checkLength(e, int64(len(rows))*int64(len(cols)))
	if dims = slices.Concat(dims, colDims); len(dims) == 2 && len(rows)*len(cols) == 0 {
		panic(syntax.Errorf(e.Pos(), "%s is a matrix with no entries", syntax.Quote(e)))
	}
	return array{dims: dims, entries: generate(len(rows)*len(cols), func(k int) expr.Node {
		return l.pick(e, rows[k/len(cols)], a.rows(), func(i int) expr.Node {
			return l.pick(e, cols[k%len(cols)], a.cols(), func(j int) expr.Node { return a.at(i, j) })
		})
	})}
}

// positions lowers one index, or the indices of a slice with its length.
func (l *lowering) positions(e term.Position, in *env) (indices []expr.Node, dims []int) {
	if e.To != nil {
		first, last := l.known(e.From, in, "the start of a slice"), l.known(e.To, in, "the end of a slice")
		checkLength(e, last-first+1)
		length := int(max(0, last-first+1))
		return generate(length, func(i int) expr.Node { return l.g.Int(first + int64(i)) }), []int{length}
	}
	return []expr.Node{l.settle(l.number(e.From, in))}, nil
}

// known lowers a whole number that the shape has to fix.
func (l *lowering) known(e term.Expr, in *env, what string) int64 {
	return l.asKnown(l.number(e, in), e, what)
}

func (l *lowering) asKnown(n expr.Node, at syntax.Node, what string) int64 {
	r, ok := l.g.RatValue(l.settle(n))
	switch {
	case !ok:
		panic(syntax.Errorf(at.Pos(), "%s must be a whole number that no real variable affects, but %s is not known to be one", what, syntax.Quote(at)).
			WithHint("use a constant, or an integer variable, as in: for d in 1..8"))
	case !r.IsInt():
		panic(syntax.Errorf(at.Pos(), "%s must be a whole number, but %s is %s", what, syntax.Quote(at), expr.FormatRat(r)))
	case r.Num().BitLen() > 60:
		panic(refuse(at, "%s is %s, far past the limit of %d", what, syntax.Quote(at), MaxLength))
	}
	return r.Num().Int64()
}

// pick is the entry at an index that counts from 1, and is undefined if there is none.
func (l *lowering) pick(e syntax.Node, index expr.Node, length int, entry func(k int) expr.Node) expr.Node {
	l.spend(1)
	if k, ok := l.g.IntValue(index); ok && 1 <= k && k <= int64(length) {
		return entry(int(k - 1))
	}
	if r, ok := l.g.RatValue(index); ok {
		err := syntax.Errorf(e.Pos(), "the index %s in %s is out of range: it must be one of 1..%d", expr.FormatRat(r), syntax.Quote(e), length)
		if r.Sign() <= 0 {
			err.Hint = "entries count from 1"
		}
		return l.missing(err)
	}
	l.spend(length)
	chain := l.g.Undefined(fmt.Sprintf("the index in %s is not one of 1..%d", syntax.Quote(e), length))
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
