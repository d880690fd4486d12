package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// Fold is the sum, the product, the least or the greatest of the terms over a range, entry by entry if they are vectors.
func (t *Terms) Fold(op expr.Op, s Scope, body func(i Node) Node) (result Node) {
	t.within(s, func(i Node) {
		summand := body(i)
		t.needFinite(s.Range...)
		result = t.Entrywise(func(e ...Node) Node { return t.joined(op, s, i, e[0]) }, summand)
	})
	return result
}

// joined is Fold for a number n at the open index i.
func (t *Terms) joined(op expr.Op, s Scope, i, n Node) Node {
	g, zero := t.G, t.G.Int(0)
	every := func(c Node) Node { return t.Holds(t.close(Every, s, i, c)) }
	if op == expr.OpAdd && t.hasXLogY(n) {
		// A cross entropy may be infinite. Either condition makes each term defined, and rules out inf - inf.
		above, below := every(g.Less(g.NegInf(), n)), every(g.Less(n, g.Inf()))
		t.need(g.Or(above, below))
		return g.If(above, g.If(below, t.close(Total, s, i, n), g.Inf()), g.NegInf())
	}
	t.needFinite(n)
	switch op {
	case expr.OpAdd:
		return t.close(Total, s, i, n)
	case expr.OpMul:
		t.need(g.LessEq(zero, n))
		return g.If(every(g.Less(zero, n)), g.Exp(t.close(Total, s, i, g.Log(n))), zero)
	}
	t.need(t.InRange(s.Range[0], s.Range[1], s.Range[0]))
	if op == expr.OpMin {
		return g.Neg(t.close(Greatest, s, i, g.Neg(n)))
	}
	return t.close(Greatest, s, i, n)
}

func (t *Terms) hasXLogY(n Node) (found bool) {
	t.Walk([]Node{n}, func(m Node) bool {
		found = found || t.G.Op(m) == expr.OpXLogY
		return t.G.Op(m) != expr.OpVar
	})
	return found
}

var folds = map[string]expr.Op{"sum": expr.OpAdd, "prod": expr.OpMul, "min": expr.OpMin, "max": expr.OpMax}

// folded joins the terms of a binder, from a name of its first clause inward. A short range of constants is written out.
func (e *evaluator) folded(x *term.Binder, op expr.Op, clauses []term.Clause, name int, in *env, body func(in *env) Node) Node {
	if len(clauses) == 0 {
		return body(in)
	}
	clause := clauses[0]
	if name == len(clause.Symbols) {
		inner := func() Node { return e.folded(x, op, clauses[1:], 0, in, body) }
		neutral, hasOne := map[expr.Op]int64{expr.OpAdd: 0, expr.OpMul: 1}[op]
		switch {
		case clause.Filter == nil:
			return inner()
		case !hasOne:
			panic(noRule(x))
		}
		var kept Node
		keep := e.node(clause.Filter, in)
		e.guarded(keep, func() { kept = inner() })
		return e.Entrywise(func(v ...Node) Node { return e.G.If(keep, v[0], e.G.Int(neutral)) }, kept)
	}
	d := e.domain(clause.Domain, in)
	at := func(i Node) Node {
		return e.folded(x, op, clauses, name+1, in.with(clause.Symbols[name], d.nth(i)), body)
	}
	switch {
	case len(d.listed) > 0:
		result := at(d.listed[0])
		for _, i := range d.listed[1:] {
			result = e.Apply2(op, result, at(i))
		}
		return result
	case d.ends == nil:
		panic(noRule(x))
	case op == expr.OpMul && x.Sort().Is(term.Number):
		product := e.Bind(Product, Between(d.ends[0], d.ends[1]), at)
		e.needFiniteBody(product)
		return product
	}
	return e.Fold(op, Between(d.ends[0], d.ends[1]), at)
}

// listing is [Body for ...], over 1..n or the entries of a vector.
func (e *evaluator) listing(x *term.Binder, in *env) (list Node) {
	clause := x.Clauses[0]
	d := e.domain(clause.Domain, in)
	if len(x.Clauses) > 1 || len(clause.Symbols) > 1 || clause.Filter != nil || d.ends == nil || !e.G.IsInt(d.ends[0], 1) {
		panic(noRule(x))
	}
	count := e.length(d.ends[1])
	e.need(e.G.IsInteger(count), e.G.LessEq(e.G.Int(0), count))
	return e.stack(count, func(i Node) Node { return e.node(x.Body, in.with(clause.Symbols[0], d.nth(i))) })
}

// overEntries binds f of the entries of some vectors, or of some matrices, of one size.
func (t *Terms) overEntries(bind func(Scope, func(Node) Node) Node, f func(entries ...Node) Node, arrays ...Node) Node {
	if t.Sort(arrays[0]) == number {
		return f(arrays...)
	}
	count := t.count(arrays[0])
	if slices.ContainsFunc(arrays, func(a Node) bool { return t.Sort(a) != t.Sort(arrays[0]) || t.count(a) != count }) {
		panic(refuse("the claim joins vectors whose lengths are not written alike"))
	}
	return bind(t.Indices(count), func(i Node) Node {
		return t.overEntries(bind, f, slicex.Map(arrays, func(a Node) Node { return t.item(a, i) })...)
	})
}

// total is the sum of f over the entries, where it is finite at each.
func (t *Terms) total(f func(entries ...Node) Node, arrays ...Node) Node {
	return t.overEntries(func(s Scope, body func(Node) Node) Node { return t.Bind(Total, s, body) }, f, arrays...)
}

func itself(entries ...Node) Node { return entries[0] }

// ofEntries reads the builtins that join the entries of a vector or a matrix. It gives expr.None for any other.
func (e *evaluator) ofEntries(name string, args []Node) Node {
	g, v := e.G, args[0]
	fold := func(op expr.Op, f func(Node) Node) Node {
		return e.overEntries(func(s Scope, body func(Node) Node) Node { return e.Fold(op, s, body) }, func(x ...Node) Node { return f(x[0]) }, v)
	}
	same := func(x Node) Node { return x }
	normalized := func(f func(Node) Node) Node {
		total := fold(expr.OpAdd, f)
		return e.cellwise(func(x ...Node) Node { return g.Div(f(x[0]), total) }, v)
	}
	if op, ok := folds[name]; ok && len(args) == 1 {
		return fold(op, same)
	}
	switch name {
	case "mean":
		return g.Div(fold(expr.OpAdd, same), e.count(v))
	case "norm1":
		return fold(expr.OpAdd, g.Abs)
	case "norminf", "norm":
		if name == "norminf" || g.IsInf(args[1], 1) {
			e.needFinite(v)
			return e.Bind(Greatest, e.Indices(e.count(v)), func(i Node) Node { return g.Abs(e.at(v, i)) })
		}
		e.needFinite(args[1])
		e.need(g.Less(g.Int(0), args[1]))
		return g.Pow(fold(expr.OpAdd, func(x Node) Node { return g.Pow(g.Abs(x), args[1]) }), g.Div(g.Int(1), args[1]))
	case "frobenius":
		return g.Sqrt(fold(expr.OpAdd, g.Square))
	case "logsumexp":
		return g.Log(fold(expr.OpAdd, g.Exp))
	case "softmax":
		return normalized(g.Exp)
	case "normalize":
		return normalized(same)
	}
	return e.ofMatrices(name, args)
}
