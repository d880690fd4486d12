package instance

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

func (l *lowering) arithmetic(e *term.Arithmetic, in *env) value {
	if e.Op == syntax.Not {
		return condition(l.g.Not(expr.Node(l.operands(&e.Operands, in)[0].(condition))))
	}
	args := l.arrays(&e.Operands, in)
	x := args[0].array
	if len(args) == 1 {
		return l.signed(e.Op, x)
	}
	y := args[1].array
	if e.Op == syntax.MatMul || x.isMatrix() || y.isMatrix() {
		return l.matrixArithmetic(e, x, y)
	}
	switch e.Op {
	case syntax.Add:
		return l.broadcast(x, y, l.g.Add)
	case syntax.Sub:
		return l.broadcast(x, y, l.g.Sub)
	case syntax.Mul:
		return l.broadcast(x, y, l.g.Mul)
	case syntax.Div:
		return l.broadcast(x, y, l.g.Div)
	}
	return l.broadcast(x, y, func(a, b expr.Node) expr.Node { return l.power(e, a, b) })
}

func (l *lowering) signed(sign syntax.Op, x array) array {
	if sign == syntax.Add {
		return x
	}
	l.spend(len(x.entries))
	negated := x.each(l.g.Neg)
	negated.factors = factorsOf(x)
	return negated
}

func (l *lowering) power(at syntax.Node, x, y expr.Node) expr.Node {
	base, baseKnown := l.g.RatValue(x)
	exponent, exponentKnown := l.g.RatValue(y)
	if baseKnown && exponentKnown && base.Sign() != 0 {
		times, _ := exponent.Float64()
		checkMagnitude(at, log2Of(base)*times)
	}
	return l.g.Pow(x, y)
}

// connective lowers its right side only if the left does not settle it, so that a condition on the
// shape can guard something that has no meaning at that shape.
func (l *lowering) connective(e *term.Connective, in *env) expr.Node {
	x, join, settled := l.condition(e.X, in), l.g.Or, expr.OpTrue
	switch e.Op {
	case syntax.And:
		join, settled = l.g.And, expr.OpFalse
	case syntax.Implies:
		x = l.g.Not(x)
	}
	if x = l.settle(x); l.g.Op(x) == settled {
		return x
	}
	return join(x, l.condition(e.Y, in))
}

// link is one comparison of two numbers.
type link struct {
	cond  expr.Node
	sides []expr.Node // none for != between vectors
	text  *syntax.Chain
	entry string // which entry, for == between vectors
}

// links lowers a chain. An equality of vectors or matrices gives a link for each entry.
func (l *lowering) links(e *term.Comparison, in *env) (links []link) {
	terms := l.arrays(&e.Operands, in)
	for i, op := range e.Chain.Ops {
		x, y, text := terms[i].array, terms[i+1].array, e.Chain.Link(i)
		if x.isNumber() {
			a, b := x.entries[0], y.entries[0]
			links = append(links, link{cond: l.compare(op, a, b), sides: []expr.Node{a, b}, text: text})
			continue
		}
		equal := l.broadcast(x, y, l.g.Equal).entries
		if op == syntax.Unequal || len(equal) == 0 {
			cond := l.g.And(equal...)
			if op == syntax.Unequal {
				cond = l.g.Not(cond)
			}
			links = append(links, link{cond: cond, text: text})
			continue
		}
		for k, cond := range equal {
			links = append(links, link{cond, []expr.Node{x.entries[k], y.entries[k]}, text, subscript(x.dims, k)})
		}
	}
	return links
}

// subscript writes the place of the k-th entry: "[2]" or "[1, 3]", and nothing for a number.
func subscript(dims []int, k int) string {
	switch len(dims) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("[%d]", k+1)
	}
	return fmt.Sprintf("[%d, %d]", k/dims[1]+1, k%dims[1]+1)
}

func (l *lowering) compare(op syntax.Op, x, y expr.Node) expr.Node {
	switch op {
	case syntax.Less:
		return l.g.Less(x, y)
	case syntax.LessEq:
		return l.g.LessEq(x, y)
	case syntax.More:
		return l.g.Less(y, x)
	case syntax.MoreEq:
		return l.g.LessEq(y, x)
	case syntax.Unequal:
		return l.g.Not(l.g.Equal(x, y))
	}
	return l.g.Equal(x, y)
}

// choose is the builtin if. A branch that a constant condition rules out is not lowered.
func (l *lowering) choose(e *term.Choice, in *env) value {
	g, cond := l.g, l.settle(l.condition(e.Cond, in))
	checked := func(branch int, v value) value {
		if a, ok := v.(array); ok && a.isNumber() {
			if err := e.CheckNumber(branch); err != nil {
				panic(err)
			}
		}
		return v
	}
	switch g.Op(cond) {
	case expr.OpTrue:
		return checked(0, l.eval(e.Args[0], in))
	case expr.OpFalse:
		return checked(1, l.eval(e.Args[1], in))
	}
	branches := l.operands(&e.Operands, in)
	if then, ok := branches[0].(condition); ok {
		return condition(g.Or(g.And(cond, expr.Node(then)), g.And(g.Not(cond), expr.Node(branches[1].(condition)))))
	}
	x, y := l.asArray(checked(0, branches[0])), l.asArray(checked(1, branches[1]))
	chosen := l.broadcast(x, y, func(a, b expr.Node) expr.Node { return g.If(cond, a, b) })
	if l.isKnownLaw(x.entries) && l.isKnownLaw(y.entries) && slices.Equal(x.dims, y.dims) {
		l.knownLaw(chosen)
	}
	return chosen
}
