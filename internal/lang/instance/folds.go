package instance

import (
	"cmp"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// binder lowers "Body for ... for ...". Conditions travel through it as arrays of one entry.
type binder struct {
	*call
	tree *term.Binder
	op   expr.Op // a fold over integers, or OpIntegral
	body func(in *env) array
}

func newBinder(c *call, e *term.Binder, op expr.Op) *binder {
	return &binder{call: c, tree: e, op: op, body: func(in *env) array { return c.entriesOf(c.eval(e.Body, in)) }}
}

// from lowers the binder from the given name of the given clause inward.
func (b *binder) from(clauseAt, nameAt int, in *env) array {
	b.descend(callCost)
	defer func() { b.depth -= callCost }()
	if clauseAt == len(b.tree.Clauses) {
		return b.body(in)
	}
	clause := b.tree.Clauses[clauseAt]
	if nameAt == len(clause.Symbols) {
		return b.filtered(clause.Filter, in, func() array { return b.from(clauseAt+1, 0, in) })
	}
	s := clause.Symbols[nameAt]
	inner := func(v value) array { return b.from(clauseAt, nameAt+1, in.with(s, v)) }
	over := b.domain(clause.Domain, in)
	if b.op == expr.OpAll && isContinuum(over) {
		return scalar(b.forAll(s.Name, over, clause.Domain.Source(), func(x array) expr.Node { return inner(x).entries[0] }))
	}
	switch d := over.(type) {
	case numbers:
		return b.overNumbers(d, clause, s.Need != resolve.NeedNone, func(x expr.Node) array { return inner(scalar(x)) })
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
			return b.overArrays(d, clause, s.Need != resolve.NeedNone, nil, inner)
		}
	}
	panic(syntax.Errorf(clause.Domain.Pos(), "%s cannot range over %s", b.name, syntax.Quote(clause.Domain)).
		WithHint("bind %s with a for line, and state the claim for each of its values", s.Name))
}

func (b *binder) needInterval(clause term.Clause) {
	if b.op == expr.OpIntegral {
		panic(syntax.Errorf(clause.Domain.Pos(), "an integral is over an interval, but %s is not one", syntax.Quote(clause.Domain)).
			WithHint("write [a, b], or use sum"))
	}
}

// overArrays nests a binder for each entry after the chosen ones.
func (b *binder) overArrays(d arrays, clause term.Clause, needed bool, chosen []expr.Node, inner func(value) array) array {
	size := 1
	for _, n := range d.dims {
		size *= n
	}
	if size > MaxSide {
		panic(refuse(clause.Domain, "a binder over %s passes the limit of %d coordinates", syntax.Quote(clause.Domain), MaxSide))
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
func (b *binder) overNumbers(d numbers, clause term.Clause, needed bool, summand func(x expr.Node) array) array {
	g := b.g
	if !d.listed && !d.integer {
		return b.overInterval(d, clause, summand)
	}
	b.needInterval(clause)
	if d.listed && len(d.values) == 0 {
		return b.none(func() array { return summand(g.Int(1)) })
	}
	if d.listed {
		return b.writtenOut(len(d.values), func(i int) array {
			if d.counts != nil {
				return b.onlyWhere(d.counts[i], func() array { return summand(d.values[i]) })
			}
			return summand(d.values[i])
		})
	}
	if length, ok := g.RatValue(g.Add(g.Sub(d.hi, d.lo), g.Int(1))); ok {
		n, _ := length.Float64()
		switch {
		case n <= 0:
			return b.none(func() array { return summand(d.lo) })
		case n > MaxSumLength:
			panic(refuse(clause.Domain, "%s has more terms than the limit of %d", syntax.Quote(clause.Domain), MaxSumLength))
		case needed && n > MaxTerms:
			panic(refuse(clause.Domain, "%s is used as an index, and %s has more terms than the limit of %d for that", clause.Symbols[0].Name, syntax.Quote(clause.Domain), MaxTerms))
		case needed || int(n)*b.unrolled <= unrolledTerms:
			return b.writtenOut(int(n), func(i int) array { return summand(g.Add(d.lo, g.Int(int64(i)))) })
		}
	}
	index := g.Fresh()
	b.whole[index] = true
	return b.folded(index, summand, func(body func(expr.Node) expr.Node) expr.Node {
		if !b.op.IsCondition() && b.constantLength(d.lo, d.hi)*b.innerTerms(body(index), index) > MaxSumLength {
			panic(refuse(clause.Domain, "with the binders inside it, %s has more terms than the limit of %d", syntax.Quote(clause.Domain), MaxSumLength))
		}
		if b.op == expr.OpSum && g.IsInf(d.hi, 1) && slices.ContainsFunc(g.Reachable(body(index)), b.alternates) {
			return g.Series(d.lo, body)
		}
		return g.Fold(b.op, d.lo, d.hi, body)
	})
}

// alternates reports whether n is a power of a negative rational.
func (b *binder) alternates(n expr.Node) bool {
	if b.g.Op(n) != expr.OpPow {
		return false
	}
	base, ok := b.g.RatValue(b.g.Arg(n, 0))
	return ok && base.Sign() < 0
}

func (b *binder) overInterval(d numbers, clause term.Clause, summand func(x expr.Node) array) array {
	g := b.g
	if b.tree.Signature.Binds.Over != term.Continuous {
		hints := map[expr.Op]string{
			expr.OpSum: "for an interval use integral", expr.OpMinOver: "for an interval use inf", expr.OpMaxOver: "for an interval use sup",
		}
		panic(syntax.Errorf(clause.Domain.Pos(), "%s ranges over whole numbers or a set, but %s holds an interval of reals", b.name, syntax.Quote(clause.Domain)).
			WithHint("write a range such as 1..n, or a set such as {0, 1}; %s", cmp.Or(hints[b.op], "for every real, use a for line")))
	}
	x := g.Fresh()
	b.atomless[x] = b.op == expr.OpIntegral
	return b.folded(x, summand, func(body func(expr.Node) expr.Node) expr.Node {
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
func (b *binder) folded(placeholder expr.Node, summand func(expr.Node) array, fold func(body func(expr.Node) expr.Node) expr.Node) array {
	defer func(outer int) { b.unrolled = outer }(b.unrolled)
	b.unrolled = min(b.unrolled*4, unrolledTerms)
	return summand(placeholder).each(func(entry expr.Node) expr.Node {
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

func (b *binder) writtenOut(n int, summand func(i int) array) array {
	defer func(outer int) { b.unrolled = outer }(b.unrolled)
	b.unrolled = min(b.unrolled*n, unrolledTerms)
	var terms []array
	widest := operand{scalar(b.neutral()), b.tree.Body}
	for i := range n {
		t := summand(i)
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
		return b.g.Combine(b.op, slicex.Map(terms, func(t array) expr.Node { return t.entries[min(k, len(t.entries)-1)] }))
	})}
}

func (b *binder) filtered(filter term.Expr, in *env, summand func() array) array {
	if filter == nil {
		return summand()
	}
	return b.onlyWhere(b.settle(b.condition(filter, in)), summand)
}

// onlyWhere is the term where keep holds, and elsewhere one that changes nothing.
func (b *binder) onlyWhere(keep expr.Node, summand func() array) array {
	g := b.g
	if g.Op(keep) == expr.OpFalse {
		return b.none(summand)
	}
	return summand().each(func(x expr.Node) expr.Node {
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
func (b *binder) none(summand func() array) array {
	like := scalar(expr.None)
	switch {
	case b.op.IsCondition():
	case b.probing: // the probe around this one catches its errors
		like = summand()
	default:
		defer func() { b.probing = false }()
		b.probing = true
		b.quietly(func() { like = summand() })
	}
	return like.each(func(expr.Node) expr.Node { return b.neutral() })
}
