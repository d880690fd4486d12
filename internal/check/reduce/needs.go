package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// A term is often built on trust: dot(u, v) is its Total only where u and v are finite. The builder
// notes that as a need, and whoever asked for the term must prove the needs or pass them on.

func (t *Terms) need(conds ...Node) {
	for _, c := range conds {
		for _, part := range t.G.Conjuncts(c) {
			if t.G.Op(part) != expr.OpTrue && !t.among(t.needs, part) {
				t.needs = append(t.needs, part)
			}
		}
	}
}

// collect runs f, and keeps its needs apart.
func (t *Terms) collect(f func()) []Node {
	outer := t.needs
	t.needs = nil
	f()
	needs := t.needs
	t.needs = outer
	return needs
}

// guarded runs f, whose needs count only where a condition holds.
func (t *Terms) guarded(guard Node, f func()) {
	for _, need := range t.collect(f) {
		t.need(t.G.Implies(guard, need))
	}
}

// needFinite needs each number to be regular, as the kernel's algebra asks, and likewise each entry of a vector and each value of a formula.
func (t *Terms) needFinite(terms ...Node) {
	for _, n := range terms {
		switch a := t.Atom(n); a.Kind {
		case Entries, Formula:
			t.needFiniteBody(n)
		case "":
			t.needRegular(n, map[Node]bool{})
		}
	}
}

// needFiniteBody needs the ends of a binder, and its body all over its scope, to be regular.
func (t *Terms) needFiniteBody(binder Node) {
	s := t.ScopeOf(t.Atom(binder))
	t.needFinite(s.Range...)
	t.within(s, func(x Node) { t.needFinite(t.Open(binder, x)) })
}

// needRegular needs every part of n that is evaluated to be a finite real.
func (t *Terms) needRegular(n Node, seen map[Node]bool) {
	g, op, args := t.G, t.G.Op(n), t.G.Args(n)
	if seen[n] || op == expr.OpVar || op == expr.OpRat {
		return
	}
	t.spend()
	seen[n] = true
	if op == expr.OpIf {
		t.needRegular(args[0], seen)
		t.guarded(args[0], func() { t.needFinite(args[1]) })
		t.guarded(g.Not(args[0]), func() { t.needFinite(args[2]) })
		return
	}
	for _, arg := range args {
		t.needRegular(arg, seen)
	}
	switch zero := g.Int(0); {
	case g.IsReal(n), op.IsCondition(), op == expr.OpPowInt && g.Aux(n) >= 0, slices.Contains(everywhereFinite, op):
	case op == expr.OpDiv:
		t.need(g.Not(g.Equal(args[1], zero)))
	case op == expr.OpPowInt:
		t.need(g.Not(g.Equal(args[0], zero)))
	case op == expr.OpSqrt:
		t.need(g.LessEq(zero, args[0]))
	case op == expr.OpLog:
		t.need(g.Less(zero, args[0]))
	default:
		t.need(g.Less(g.NegInf(), n), g.Less(n, g.Inf()))
	}
}

var everywhereFinite = []expr.Op{expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpNeg, expr.OpAbs, expr.OpMin, expr.OpMax, expr.OpExp}

// Defined is a condition that holds just where c has a truth value.
func (t *Terms) Defined(c Node) Node {
	g, args := t.G, t.G.Args(c)
	t.spend()
	switch op := g.Op(c); {
	case g.IsReal(c):
		return g.Bool(true)
	case op == expr.OpNot:
		return t.Defined(args[0])
	case op == expr.OpAnd:
		return g.And(t.Defined(args[0]), t.unless(g.Not(args[0]), t.Defined(args[1])))
	case op == expr.OpOr:
		return g.And(t.Defined(args[0]), t.unless(args[0], t.Defined(args[1])))
	}
	return g.Or(c, g.Not(c))
}

// unless is "a or b", for an a that is known to be defined.
func (t *Terms) unless(a, b Node) Node {
	if t.G.Op(b) == expr.OpTrue {
		return b
	}
	return t.G.Or(a, b)
}
