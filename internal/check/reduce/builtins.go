package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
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
	case slices.ContainsFunc(args, e.isMatrix):
		return e.matrixArithmetic(x, args)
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
	if len(args) > 0 && e.Sort(args[0]).Shape == Random {
		return e.ofRandomVariables(x, args)
	}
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
	if n := e.ofArrays(x, args); n != expr.None {
		return n
	}
	if instance.IsEntrywise(x) || !slices.ContainsFunc(args, func(n Node) bool { return e.Sort(n) != number }) {
		return e.Entrywise(ofNumbers, args...)
	}
	e.needFinite(args...)
	switch name {
	case "dot":
		return e.Dot(args[0], args[1])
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

// binder reads a list, and the binders over discrete domains and over draws.
func (e *evaluator) binder(x *term.Binder, in *env) Node {
	if x.Signature == nil {
		return e.listing(x, in)
	}
	g := e.G
	body := func(in *env) Node { return e.node(x.Body, in) }
	switch name := x.Signature.Name; name {
	case "all":
		return e.quantified(x.Clauses, 0, in, body)
	case "any":
		return g.Not(e.quantified(x.Clauses, 0, in, func(in *env) Node { return g.Not(body(in)) }))
	case "sum", "prod", "min", "max":
		return e.folded(x, folds[name], x.Clauses, 0, in, body)
	case "mean":
		total := func(body func(*env) Node) Node { return e.folded(x, expr.OpAdd, x.Clauses, 0, in, body) }
		return e.Apply2(expr.OpDiv, total(body), total(func(*env) Node { return g.Int(1) }))
	case "E", "Var", "Pr":
		return e.moment(x, in)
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
		return g.And(slicex.Map(d.listed, at)...)
	case d.ends != nil:
		return e.ForAll(Between(d.ends[0], d.ends[1]), func(i Node) Node { return at(d.nth(i)) })
	case d.variable != nil:
		panic(noRule(clause.Domain))
	}
	return e.ForAll(Scope{Sort: d.sort}, func(y Node) Node { return under(d.contains(y), func() Node { return at(y) }) })
}
