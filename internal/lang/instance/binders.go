package instance

import (
	"cmp"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

var binderBuiltins = []builtin{
	{usage: "sum(EXPR for i in a..b)", help: "a sum, 0 if empty; sum(v) adds the entries of v", binder: over(expr.OpSum), apply: reduce(expr.OpSum)},
	{usage: "prod(EXPR for i in a..b)", help: "a product, 1 if empty; prod(v) multiplies the entries of v", binder: over(expr.OpProd), apply: reduce(expr.OpProd)},
	{usage: "min(EXPR for i in a..b)", least: 1, most: anyNumber, binder: over(expr.OpMinOver), apply: reduce(expr.OpMinOver),
		help: "the least, inf if empty; also min(x, y, ...), and min(v) of the entries of v"},
	{usage: "max(EXPR for i in a..b)", least: 1, most: anyNumber, binder: over(expr.OpMaxOver), apply: reduce(expr.OpMaxOver),
		help: "the greatest, -inf if empty; also max(x, y, ...), and max(v) of the entries of v"},
	{usage: "all(COND for i in a..b)", help: "whether COND always holds", binder: over(expr.OpAll)},
	{usage: "any(COND for i in a..b)", help: "whether COND ever holds", binder: over(expr.OpAny)},
	{usage: "integral(EXPR for x in [a, b])", help: "the integral; an end may be infinite", binder: over(expr.OpIntegral)},
	{usage: "sup(EXPR for x in [a, b] if COND)", help: "the supremum, -inf if empty; the filter is optional", binder: bound(expr.OpMaxOver)},
	{usage: "inf(EXPR for x in [a, b] if COND)", help: "the infimum, inf if empty; on its own, inf is infinity", binder: bound(expr.OpMinOver),
		constant: func(l *lowering) value { return scalar(l.g.Inf()) }},
	{usage: "diff(EXPR, x)", help: "the symbolic derivative; the gradient for a vector x", apply: derivative},
}

// reduce combines the entries of one argument, or several arguments entry by entry.
func reduce(op expr.Op) func(c *call) value {
	return func(c *call) value {
		if len(c.e.Args) == 1 {
			return scalar(c.g.Combine(op, c.operandAt(0, c.name+" takes numbers").entries))
		}
		result := c.pointwiseAt(0)
		for i := 1; i < len(c.e.Args); i++ {
			next := c.pointwiseAt(i)
			combined := c.broadcast(c.e.Pos(), c.name, result, next, func(x, y expr.Node) expr.Node { return c.g.Combine(op, []expr.Node{x, y}) })
			if result.isNumber() {
				result.at = next.at
			}
			result.array = combined
		}
		return result.array
	}
}

// binder lowers "Body for ... for ...". Conditions travel through it as arrays of one entry.
type binder struct {
	*call
	tree *syntax.Comprehension
	op   expr.Op // a fold over integers, or OpIntegral
	// continuous allows intervals, as sup, inf and integral do.
	continuous bool
	body       func(in *env) array
}

func newBinder(c *call, e *syntax.Comprehension, op expr.Op) *binder {
	b := &binder{call: c, tree: e, op: op, continuous: op == expr.OpIntegral}
	b.body = func(in *env) array {
		if op.IsCondition() {
			return scalar(c.condition(e.Body, in, c.name+" takes a condition"))
		}
		term := c.operand(e.Body, in, c.name+" takes numbers")
		if term.isMatrix() && op != expr.OpSum && op != expr.OpIntegral {
			panic(mismatch(term.array, e.Body, c.name+" takes numbers or vectors").WithHint("write a product of matrices as a seq, with @"))
		}
		return term.array
	}
	return b
}

func over(op expr.Op) func(c *call, e *syntax.Comprehension) value {
	return func(c *call, e *syntax.Comprehension) value {
		result := newBinder(c, e, op).from(0, 0, c.in)
		if op.IsCondition() {
			return condition(result.entries[0])
		}
		return result
	}
}

func bound(op expr.Op) func(c *call, e *syntax.Comprehension) value {
	return func(c *call, e *syntax.Comprehension) value {
		b := newBinder(c, e, op)
		b.continuous = true
		return b.from(0, 0, c.in)
	}
}

func meanOver(c *call, e *syntax.Comprehension) value {
	b := newBinder(c, e, expr.OpSum)
	total := b.from(0, 0, c.in)
	b.body = func(*env) array { return scalar(c.g.Int(1)) }
	size := b.from(0, 0, c.in).entries[0]
	return total.each(func(x expr.Node) expr.Node { return c.g.Div(x, size) })
}

// from lowers the binder from the given name of the given clause inward.
func (b *binder) from(clauseAt, nameAt int, in *env) array {
	b.descend(callCost)
	defer func() { b.depth -= callCost }()
	if clauseAt == len(b.tree.Clauses) {
		return b.body(in)
	}
	clause := b.tree.Clauses[clauseAt]
	if nameAt == len(clause.Names) {
		return b.filtered(clause.Filter, in, func() array { return b.from(clauseAt+1, 0, in) })
	}
	if clause.Drawn {
		panic(drawnOutsideExpectation(clause))
	}
	s := symbolOf(clause.Names[nameAt])
	inner := func(v value) array { return b.from(clauseAt, nameAt+1, in.with(s, v)) }
	switch d := b.domain(clause.Domain, in, !b.continuous).(type) {
	case numbers:
		return b.overNumbers(d, clause, s.need != needNone, func(x expr.Node) array { return inner(scalar(x)) })
	case choices:
		b.needInterval(clause)
		// No one means an interval in a sum or a product.
		if d.pair && b.op != expr.OpSum && b.op != expr.OpProd {
			panic(twoReadings(clause.Domain).WithHint("for an interval use sup, inf or a for line; for the entries, index them by i in 1..2"))
		}
		if len(d.items) == 0 {
			return b.none(func() array { return inner(scalar(b.g.Int(1))) })
		}
		return b.writtenOut(len(d.items), func(i int) array { return inner(d.items[i]) })
	case arrays:
		if d.block == problem.Free && !d.symmetric {
			return b.overArrays(d, clause, s.need != needNone, nil, inner)
		}
	}
	panic(syntax.Errorf(clause.Domain.Pos(), "%s cannot range over %s", b.name, quote(clause.Domain)).
		WithHint("bind %s with a for line, and state the claim for each of its values", s.name))
}

func drawnOutsideExpectation(clause *syntax.Clause) *syntax.Error {
	return syntax.Errorf(clause.Names[0].Pos(), "only E, Var and Pr draw with ~").WithHint("write for %s in ...", clause.Names[0])
}

func (b *binder) needInterval(clause *syntax.Clause) {
	if b.op == expr.OpIntegral {
		panic(syntax.Errorf(clause.Domain.Pos(), "an integral is over an interval, but %s is not one", quote(clause.Domain)).
			WithHint("write [a, b], or use sum"))
	}
}

// overArrays nests a binder for each entry after the chosen ones.
func (b *binder) overArrays(d arrays, clause *syntax.Clause, needed bool, chosen []expr.Node, inner func(value) array) array {
	size := 1
	for _, n := range d.dims {
		size *= n
	}
	if size > MaxSide {
		panic(refuse(clause.Domain, "a binder over %s passes the limit of %d coordinates", quote(clause.Domain), MaxSide))
	}
	b.descend(callCost)
	defer func() { b.depth -= callCost }()
	if len(chosen) == size {
		return inner(array{dims: d.dims, entries: chosen})
	}
	return b.overNumbers(d.entry, clause, needed, func(x expr.Node) array {
		return b.overArrays(d, clause, needed, append(slices.Clip(chosen), x), inner)
	})
}

// overNumbers writes the terms out if they are few, or if the body needs the variable's value. Otherwise it makes a fold.
func (b *binder) overNumbers(d numbers, clause *syntax.Clause, needed bool, term func(x expr.Node) array) array {
	g := b.g
	if !d.listed && !d.integer {
		return b.overInterval(d, clause, term)
	}
	b.needInterval(clause)
	if d.listed && len(d.values) == 0 {
		return b.none(func() array { return term(g.Int(1)) })
	}
	if d.listed {
		return b.writtenOut(len(d.values), func(i int) array { return term(d.values[i]) })
	}
	if length, ok := g.RatValue(g.Add(g.Sub(d.hi, d.lo), g.Int(1))); ok {
		n, _ := length.Float64()
		switch {
		case n <= 0:
			return b.none(func() array { return term(d.lo) })
		case n > MaxSumLength:
			panic(refuse(clause.Domain, "%s has more terms than the limit of %d", quote(clause.Domain), MaxSumLength))
		case needed && n > MaxTerms:
			panic(refuse(clause.Domain, "%s is used as an index, and %s has more terms than the limit of %d for that", clause.Names[0], quote(clause.Domain), MaxTerms))
		case needed || int(n)*b.unrolled <= unrolledTerms:
			return b.writtenOut(int(n), func(i int) array { return term(g.Add(d.lo, g.Int(int64(i)))) })
		}
	}
	index := g.Fresh()
	b.whole[index] = true
	return b.folded(index, term, func(body func(expr.Node) expr.Node) expr.Node {
		if !b.op.IsCondition() && b.constantLength(d.lo, d.hi)*b.innerTerms(body(index), index) > MaxSumLength {
			panic(refuse(clause.Domain, "with the binders inside it, %s has more terms than the limit of %d", quote(clause.Domain), MaxSumLength))
		}
		return g.Fold(b.op, d.lo, d.hi, body)
	})
}

func (b *binder) overInterval(d numbers, clause *syntax.Clause, term func(x expr.Node) array) array {
	g := b.g
	if !b.continuous {
		hints := map[expr.Op]string{
			expr.OpSum: "for an interval use integral", expr.OpMinOver: "for an interval use inf", expr.OpMaxOver: "for an interval use sup",
		}
		panic(syntax.Errorf(clause.Domain.Pos(), "%s ranges over whole numbers or a set, but %s holds an interval of reals", b.name, quote(clause.Domain)).
			WithHint("write a range such as 1..n, or a set such as {0, 1}; %s", cmp.Or(hints[b.op], "for every real, use a for line")))
	}
	x := g.Fresh()
	b.atomless[x] = b.op == expr.OpIntegral
	return b.folded(x, term, func(body func(expr.Node) expr.Node) expr.Node {
		switch b.op {
		case expr.OpIntegral:
			return g.Fold(b.op, d.lo, d.hi, body)
		case expr.OpMaxOver:
			return g.Sup(d.lo, d.hi, d.ends, body)
		}
		return g.Neg(g.Sup(d.lo, d.hi, d.ends, func(x expr.Node) expr.Node { return g.Neg(body(x)) }))
	})
}

// folded lowers the term once, at a placeholder, and makes a fold of each of its entries.
func (b *binder) folded(placeholder expr.Node, term func(expr.Node) array, fold func(body func(expr.Node) expr.Node) expr.Node) array {
	defer func(outer int) { b.unrolled = outer }(b.unrolled)
	b.unrolled = min(b.unrolled*4, unrolledTerms)
	return term(placeholder).each(func(entry expr.Node) expr.Node {
		b.spend(1)
		return fold(func(x expr.Node) expr.Node { return b.g.Substitute(entry, map[expr.Node]expr.Node{placeholder: x}) })
	})
}

// neutral is the term that changes nothing.
func (b *binder) neutral() expr.Node {
	if b.op == expr.OpIntegral {
		return b.g.Int(0)
	}
	return b.g.Combine(b.op, nil)
}

func (b *binder) writtenOut(n int, term func(i int) array) array {
	defer func(outer int) { b.unrolled = outer }(b.unrolled)
	b.unrolled = min(b.unrolled*n, unrolledTerms)
	var terms []array
	widest := operand{scalar(b.neutral()), b.tree.Body}
	for i := range n {
		t := term(i)
		b.spend(len(t.entries))
		if terms = append(terms, t); widest.isNumber() {
			widest.array = t
		} else if !t.isNumber() {
			sameShape(b.tree.Pos(), b.name, widest, operand{t, b.tree.Body})
		}
		if b.op.IsCondition() && t.entries[0] == b.g.Not(b.neutral()) {
			break // all and any look no further
		}
	}
	return array{dims: widest.dims, entries: generate(len(widest.entries), func(k int) expr.Node {
		return b.g.Combine(b.op, mapped(terms, func(t array) expr.Node { return t.entries[min(k, len(t.entries)-1)] }))
	})}
}

func (b *binder) filtered(filter syntax.Expr, in *env, term func() array) array {
	if filter == nil {
		return term()
	}
	g, keep := b.g, b.settle(b.condition(filter, in, "a filter is a condition"))
	if g.Op(keep) == expr.OpFalse {
		return b.none(term)
	}
	return term().each(func(x expr.Node) expr.Node {
		switch b.op {
		case expr.OpAll:
			return g.Implies(keep, x)
		case expr.OpAny:
			return g.And(keep, x)
		}
		return g.If(keep, x, b.neutral())
	})
}

// none is the result over no terms. An empty sum of vectors is a vector of zeros, and a product one of ones,
// so it lowers a term to learn the dimensions, and keeps nothing else of that.
func (b *binder) none(term func() array) array {
	like := scalar(expr.None)
	switch {
	case b.op.IsCondition():
	case b.probing: // the probe around this one catches its errors
		like = term()
	default:
		defer func() { b.probing = false }()
		b.probing = true
		b.quietly(func() { like = term() })
	}
	return like.each(func(expr.Node) expr.Node { return b.neutral() })
}
