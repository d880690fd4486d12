package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

var operators = map[syntax.Op]expr.Op{syntax.Add: expr.OpAdd, syntax.Sub: expr.OpSub, syntax.Mul: expr.OpMul, syntax.Div: expr.OpDiv, syntax.Pow: expr.OpPow}

func (e *evaluator) arithmetic(x *term.Arithmetic, args []Node) Node {
	g := e.G
	switch {
	case x.Op == syntax.Not:
		return g.Not(args[0])
	case len(args) == 1 && x.Op == syntax.Add:
		return args[0]
	case len(args) == 1:
		return e.Entrywise(func(v ...Node) Node { return g.Neg(v[0]) }, args[0])
	case x.Op == syntax.MatMul:
		e.needFinite(args...)
		return e.Dot(args[0], args[1])
	case x.Op == syntax.Pow && g.IsInt(args[1], 2) && slices.ContainsFunc(e.AtomsIn(args[0]), func(n Node) bool { return e.Atom(n).Kind == Norm }):
		return e.SquareOf(args[0])
	case x.Op == syntax.Mul && args[0] == args[1] && e.Atom(args[0]).Kind == Norm:
		return e.SquareOf(args[0])
	}
	return e.Apply2(operators[x.Op], args[0], args[1])
}

func (e *evaluator) compare(op syntax.Op, x, y Node) Node {
	g := e.G
	switch op {
	case syntax.Less:
		return g.Less(x, y)
	case syntax.LessEq:
		return g.LessEq(x, y)
	case syntax.More:
		return g.Less(y, x)
	case syntax.MoreEq:
		return g.LessEq(y, x)
	case syntax.Unequal:
		return g.Not(e.compare(syntax.Equal, x, y))
	}
	if e.Sort(x) != number {
		e.needFinite(x, y)
	}
	return e.Equal(x, y)
}

// apply is a call of a builtin. One that only sees numbers, or works entry by entry, has the meaning that it has at one size.
func (e *evaluator) apply(x *term.Apply, args []Node) Node {
	g, name := e.G, x.Signature.Name
	ofNumbers := func(numbers ...Node) Node {
		n, ok := instance.OfNumbers(g, x, numbers)
		if !ok {
			panic(noRule(x))
		}
		return n
	}
	if name == "norm" && (len(args) == 1 || g.IsInt(args[1], 2)) {
		e.needFinite(args[0])
		return e.Size(args[0])
	}
	if name == "sqrt" && e.Atom(args[0]).Kind == Total && e.VectorIn(args[0]) != expr.None {
		return e.Size(e.VectorIn(args[0]))
	}
	if instance.IsEntrywise(x) || !slices.ContainsFunc(args, func(n Node) bool { return e.Sort(n) != number }) {
		return e.Entrywise(ofNumbers, args...)
	}
	e.needFinite(args...)
	switch length := e.Sort(args[0]).Length; name {
	case "dot":
		return e.Dot(args[0], args[1])
	case "len":
		return length
	case "sum":
		return e.Bind(Total, e.Indices(length), func(i Node) Node { return e.at(args[0], i) })
	case "max":
		e.need(g.LessEq(g.Int(1), length))
		return e.Bind(Greatest, e.Indices(length), func(i Node) Node { return e.at(args[0], i) })
	case "grad":
		e.need(e.Is(Differentiable, args[0]))
		return e.Make(Gradient, args...)
	case "prox":
		e.need(e.Is(Convex, args[0]), g.Less(g.Int(0), args[1]))
		return e.Make(Prox, args...)
	case "project":
		return e.Make(Project, args...)
	case "convex", "differentiable":
		return e.Is(Kind(name), args...)
	case "strongly_convex", "smooth", "lipschitz":
		e.need(g.LessEq(g.Int(0), args[1]))
		return e.Is(Kind(name), args...)
	}
	panic(noRule(x))
}

// binder reads all, any, sum, mean, min and max. A short range of constants is written out.
func (e *evaluator) binder(x *term.Binder, in *env) Node {
	if x.Signature == nil {
		panic(noRule(x))
	}
	g := e.G
	body := func(in *env) Node { return e.node(x.Body, in) }
	switch name := x.Signature.Name; name {
	case "all":
		return e.quantified(x.Clauses, 0, in, body)
	case "any":
		return g.Not(e.quantified(x.Clauses, 0, in, func(in *env) Node { return g.Not(body(in)) }))
	case "sum":
		return e.folded(x, expr.OpAdd, in, body)
	case "mean":
		return e.Apply2(expr.OpDiv, e.folded(x, expr.OpAdd, in, body), e.folded(x, expr.OpAdd, in, func(*env) Node { return g.Int(1) }))
	case "min":
		return e.folded(x, expr.OpMin, in, body)
	case "max":
		return e.folded(x, expr.OpMax, in, body)
	}
	panic(noRule(x))
}

// quantified is all, from a name of its first clause inward. It needs its body to be defined all over the domains.
func (e *evaluator) quantified(clauses []term.Clause, name int, in *env, body func(in *env) Node) Node {
	g := e.G
	if len(clauses) == 0 {
		c := body(in)
		e.need(e.Defined(c))
		return c
	}
	under := func(guard Node, inner func() Node) (c Node) {
		e.need(e.Defined(guard))
		e.guarded(guard, func() { c = inner() })
		return g.Implies(guard, c)
	}
	clause := clauses[0]
	if name == len(clause.Symbols) {
		filter := g.Bool(true)
		if clause.Filter != nil {
			filter = e.node(clause.Filter, in)
		}
		return under(filter, func() Node { return e.quantified(clauses[1:], 0, in, body) })
	}
	d := e.domain(clause.Domain, in)
	at := func(y Node) Node { return e.quantified(clauses, name+1, in.with(clause.Symbols[name], y), body) }
	switch {
	case d.listed != nil:
		return g.And(mapped(d.listed, at)...)
	case d.ends != nil:
		return e.ForAll(Between(d.ends[0], d.ends[1]), at)
	}
	return e.ForAll(Scope{Sort: d.sort}, func(y Node) Node { return under(d.contains(y), func() Node { return at(y) }) })
}

// folded joins the terms of a binder over one range of integers.
func (e *evaluator) folded(x *term.Binder, op expr.Op, in *env, body func(in *env) Node) Node {
	clause := x.Clauses[0]
	if len(x.Clauses) > 1 || len(clause.Symbols) > 1 || clause.Filter != nil || clause.Domain == nil {
		panic(noRule(x))
	}
	d := e.domain(clause.Domain, in)
	at := func(i Node) Node { return body(in.with(clause.Symbols[0], i)) }
	switch {
	case len(d.listed) > 0:
		result := at(d.listed[0])
		for _, i := range d.listed[1:] {
			result = e.Apply2(op, result, at(i))
		}
		return result
	case d.ends == nil:
		panic(noRule(x))
	case op != expr.OpAdd || !x.Sort().Is(term.Number):
		e.known(e.G.Sub(d.ends[1], d.ends[0]), x)
		panic(noRule(x))
	}
	total := e.Bind(Total, Between(d.ends[0], d.ends[1]), at)
	e.needFiniteBody(total)
	return total
}
