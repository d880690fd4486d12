package instance

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

func (l *lowering) unary(e *syntax.Unary, in *env) value {
	if e.Op == syntax.Not {
		return condition(l.g.Not(l.condition(e.X, in, "not applies to a condition")))
	}
	x := l.operand(e.X, in, "a sign applies to numbers")
	if e.Op == syntax.Add {
		return x.array
	}
	l.spend(len(x.entries))
	negated := x.each(l.g.Neg)
	negated.factors = factorsOf(x.array)
	return negated
}

func (l *lowering) binary(e *syntax.Binary, in *env) value {
	switch e.Op {
	case syntax.And, syntax.Or, syntax.Implies:
		return condition(l.connective(e, in))
	case syntax.In:
		x := l.number(e.X, in, "in tests one number")
		return condition(l.contains(l.scalarDomain(e.Y, in, "a number lies in an interval, a range or a set"), x))
	case syntax.Through:
		panic(notAValue(e))
	}
	rule := string(e.Op) + " applies to numbers"
	x, y := l.operand(e.X, in, rule), l.operand(e.Y, in, rule)
	if e.Op == syntax.MatMul || x.isMatrix() || y.isMatrix() {
		return l.matrixArithmetic(e, x, y)
	}
	var f func(a, b expr.Node) expr.Node
	switch e.Op {
	case syntax.Add:
		f = l.g.Add
	case syntax.Sub:
		f = l.g.Sub
	case syntax.Mul:
		if sign := (syntax.Span{Start: e.OpPos, End: e.Y.Pos().Offset}).Verbatim(); x.isVector() && y.isVector() && sign[0] != '*' {
			panic(syntax.Errorf(e.OpPos, "%c between two vectors has more than one reading", []rune(sign)[0]).
				WithHint("write dot(u, v) for the inner product, or u*v for the product entry by entry"))
		}
		f = l.g.Mul
	case syntax.Div:
		f = l.g.Div
	default:
		f = func(a, b expr.Node) expr.Node { return l.power(e, a, b) }
	}
	return l.broadcast(e.OpPos, string(e.Op), x, y, f)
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
func (l *lowering) connective(e *syntax.Binary, in *env) expr.Node {
	rule := string(e.Op) + " joins conditions"
	x, join, settled := l.condition(e.X, in, rule), l.g.Or, expr.OpTrue
	switch e.Op {
	case syntax.And:
		join, settled = l.g.And, expr.OpFalse
	case syntax.Implies:
		x = l.g.Not(x)
	}
	if x = l.settle(x); l.g.Op(x) == settled {
		return x
	}
	return join(x, l.condition(e.Y, in, rule))
}

// link is one comparison of two numbers.
type link struct {
	cond  expr.Node
	sides []expr.Node // none for != between vectors
	text  *syntax.Chain
	entry string // which entry, for == between vectors
}

// links lowers a chain. An equality of vectors or matrices gives a link for each entry.
func (l *lowering) links(e *syntax.Chain, in *env) (links []link) {
	const rule = "a comparison is between numbers"
	terms := mapped(e.Terms, func(term syntax.Expr) operand { return l.operand(term, in, rule) })
	for i, op := range e.Ops {
		x, y, text := terms[i], terms[i+1], e.Link(i)
		if op != syntax.Equal && op != syntax.Unequal || x.isNumber() || y.isNumber() {
			a, b := l.asNumber(x.array, x.at, rule), l.asNumber(y.array, y.at, rule)
			links = append(links, link{cond: l.compare(op, a, b), sides: []expr.Node{a, b}, text: text})
			continue
		}
		equal := l.broadcast(text.Pos(), string(op), x, y, l.g.Equal).entries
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
func choose(c *call) value {
	g, cond := c.g, c.settle(c.condition(c.e.Args[0], c.in, "if starts with a condition"))
	switch g.Op(cond) {
	case expr.OpTrue:
		return c.arg(1)
	case expr.OpFalse:
		return c.arg(2)
	}
	if then, ok := c.arg(1).(condition); ok {
		otherwise := asCondition(c.arg(2), c.e.Args[2], "the branches of an if are of one kind")
		return condition(g.Or(g.And(cond, expr.Node(then)), g.And(g.Not(cond), otherwise)))
	}
	const rule = "an if whose condition varies chooses between numbers, vectors, matrices or conditions"
	x, y := c.operandAt(1, rule), c.operandAt(2, rule)
	chosen := c.broadcast(c.e.Pos(), "if", x, y, func(a, b expr.Node) expr.Node { return g.If(cond, a, b) })
	if c.isKnownLaw(x.entries) && c.isKnownLaw(y.entries) && slices.Equal(x.dims, y.dims) {
		c.knownLaw(chosen)
	}
	return chosen
}
