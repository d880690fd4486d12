package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// domain is the members of a sort that meet a condition.
type domain struct {
	sort     Sort
	contains func(x Node) Node
	// ends are those of a finite range of integers. listed has all the members, if they are a few constants.
	ends, listed []Node
	// item, if set, gives the member for each integer of the range. variable is set where a member is made of several symbols.
	item     func(i Node) Node
	variable func(name string) Node
}

func (d domain) nth(i Node) Node {
	if d.item == nil {
		return i
	}
	return d.item(i)
}

// named is a variable of the claim that ranges over the sort.
func (d domain) named(t *Terms, name string) Node {
	if d.variable == nil {
		return t.Symbol(name, d.sort)
	}
	return d.variable(name)
}

func (e *evaluator) whole(s Sort) domain {
	return domain{sort: s, contains: func(Node) Node { return e.G.Bool(true) }}
}

func (e *evaluator) domain(d term.Domain, in *env) domain {
	g := e.G
	switch d := d.(type) {
	case *term.Interval:
		lo, hi := e.end(d.Lo, in), e.end(d.Hi, in)
		return domain{sort: number, contains: func(x Node) Node { return g.And(e.Meter.Below(lo, x, d.LoOpen), e.Meter.Below(x, hi, d.HiOpen)) }}
	case *term.Integers:
		return e.integers(e.end(d.Lo, in), e.end(d.Hi, in))
	case *term.Set:
		items := slicex.Map(d.Items, func(item term.Expr) Node { return e.node(item, in) })
		if d.Member().Is(term.RandomVariable) {
			return domain{sort: Sort{Random, expr.None}, listed: items, contains: func(Node) Node { panic(noRule(d)) }}
		}
		if slices.ContainsFunc(items, func(n Node) bool { return e.Sort(n) != number }) {
			break
		}
		e.needFinite(items...)
		set := domain{sort: number, contains: func(x Node) Node { return g.Or(slicex.Map(items, func(item Node) Node { return g.Equal(x, item) })...) }}
		if !slices.ContainsFunc(items, func(n Node) bool { return g.Op(n) != expr.OpRat }) {
			set.listed = items
		}
		return set
	case *term.EntriesOf:
		return e.entriesOf(e.node(d.X, in))
	case *term.PointsOf:
		set := e.node(d.Set, in)
		return domain{sort: e.Sort(set).Point(), contains: func(x Node) Node { return e.Is(Member, set, x) }}
	case *term.Named:
		return e.named(d, e.operands(&d.Operands, in), in)
	}
	panic(noRule(d))
}

// end is an end of an interval or a range, which is finite unless it is written as infinite.
func (e *evaluator) end(x term.Expr, in *env) Node {
	n := e.node(x, in)
	if !e.G.IsInf(n, 1) && !e.G.IsInf(n, -1) {
		e.needFinite(n)
	}
	return n
}

func (e *evaluator) integers(lo, hi Node) domain {
	g := e.G
	d := domain{sort: number, contains: func(x Node) Node { return e.InRange(lo, hi, x) }}
	if !g.IsInf(lo, -1) && !g.IsInf(hi, 1) {
		d.ends = []Node{lo, hi}
		e.needFinite(lo, hi)
	}
	first, isFirst := g.IntValue(lo)
	if span, ok := g.IntValue(g.Sub(hi, lo)); ok && isFirst && span < mostCases && first == int64(int32(first)) {
		d.listed = []Node{}
		for k := range max(span+1, 0) {
			d.listed = append(d.listed, g.Int(first+k))
		}
	}
	return d
}

func (e *evaluator) named(d *term.Named, args []Node, in *env) domain {
	if found, ok := e.familyDomain(d.Signature.Name, args); ok {
		return found
	}
	g, zero := e.G, e.G.Int(0)
	e.needFinite(args...)
	sized := func(shape Shape) domain {
		e.need(g.IsInteger(args[0]), g.LessEq(zero, args[0]))
		return e.whole(Sort{shape, e.length(args[0])})
	}
	each := func(x Node, holds func(entry Node) Node) Node {
		return e.ForAll(e.Indices(args[0]), func(i Node) Node { return holds(e.at(x, i)) })
	}
	switch name := d.Signature.Name; {
	case name == "random_variables":
		return e.whole(Sort{Random, expr.None})
	case name == "reals":
		return e.whole(number)
	case name == "vector" && d.Inner == nil:
		return sized(Vector)
	case name == "vector" && d.Inner.Member().Is(term.Number):
		inner := e.domain(d.Inner, in)
		return domain{sort: sized(Vector).sort, contains: func(x Node) Node { return each(x, inner.contains) }}
	case name == "ball":
		return domain{sort: sized(Vector).sort, contains: func(x Node) Node {
			return g.And(g.LessEq(zero, args[1]), g.LessEq(e.Squared(x), g.Square(args[1])))
		}}
	case name == "functions" && len(args) == 0:
		return e.whole(Sort{Function, expr.None})
	case name == "functions":
		return sized(Function)
	case name == "convex_sets":
		return sized(Set)
	case name == "minimizers":
		space := e.Sort(args[0]).Point()
		return domain{sort: space, contains: func(x Node) Node { return e.Is(Subgradient, args[0], x, e.Origin(space)) }}
	case name == "subgradients":
		return domain{sort: e.Sort(args[0]).Point(), contains: func(slope Node) Node { return e.Is(Subgradient, args[0], args[1], slope) }}
	}
	return e.arrays(d, args, in)
}
