package reduce

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// The rules that pass between a total and its terms.
const (
	AddUp        Rule = "add_up"
	Summand      Rule = "summand"
	Swap         Rule = "swap"
	Exponentiate Rule = "exponentiate"
)

func init() {
	rules[AddUp], rules[Summand], rules[Swap] = rule{"c", adds(addedUp)}, rule{"n", adds(summand)}, rule{"n", adds(swapped)}
	rules[Exponentiate] = rule{"n", adds(exponentiated)}
}

// Termwise is a comparison of two combinations of totals over one range, as a condition on all their terms. It notes needs.
// In a product, the total is the last factor.
func (t *Terms) Termwise(c Node) Node {
	g := t.G
	var s Scope
	var read func(n Node) func(i Node) Node
	read = func(n Node) func(i Node) Node {
		t.spend()
		switch op, a := g.Op(n), t.Atom(n); {
		case g.IsInt(n, 0):
			return func(Node) Node { return n }
		case op == expr.OpAdd, op == expr.OpSub, op == expr.OpNeg:
			parts := slicex.Map(a.Args, read)
			return func(i Node) Node {
				return g.With(n, slicex.Map(parts, func(part func(Node) Node) Node { return part(i) })...)
			}
		case op == expr.OpMul, op == expr.OpPowInt && g.Aux(n) == 2:
			t.needFinite(a.Args[0])
			last := read(a.Args[len(a.Args)-1])
			return func(i Node) Node { return g.Mul(a.Args[0], last(i)) }
		case a.Kind == Total && (s.Range == nil || s.Range[0] == a.Args[0] && s.Range[1] == a.Args[1]):
			s = t.ScopeOf(a)
			t.needFiniteBody(n)
			return func(i Node) Node { return t.Open(n, i) }
		}
		panic(refuse("the step needs a combination of sums over one range"))
	}
	if !g.Op(c).IsComparison() {
		panic(refuse("the step needs a comparison"))
	}
	left, right := read(g.Arg(c, 0)), read(g.Arg(c, 1))
	if s.Range == nil {
		panic(refuse("the step needs a sum"))
	}
	if g.Op(c) == expr.OpLess {
		t.need(t.InRange(s.Range[0], s.Range[1], s.Range[0]))
	}
	return t.ForAll(s, func(i Node) Node { return g.Compare(g.Op(c), left(i), right(i)) })
}

// addedUp sums a comparison that holds at each index.
func addedUp(t *Terms, terms []Node) Node {
	t.need(t.Termwise(terms[0]))
	return terms[0]
}

func (t *Terms) scopeOfTotal(n Node) Scope {
	if t.Atom(n).Kind != Total {
		panic(refuse("the step needs a sum"))
	}
	t.needFiniteBody(n)
	return t.ScopeOf(t.Atom(n))
}

// summand says that no term exceeds the total, if none is negative.
func summand(t *Terms, terms []Node) Node {
	g, total, s := t.G, terms[0], t.scopeOfTotal(terms[0])
	t.need(t.ForAll(s, func(i Node) Node { return g.LessEq(g.Int(0), t.Open(total, i)) }))
	return t.ForAll(s, func(i Node) Node { return g.LessEq(t.Open(total, i), total) })
}

// Swapped is a total of totals in the other order. The inner range must not depend on the outer index. It notes needs.
func (t *Terms) Swapped(total Node) Node {
	outer, body := t.scopeOfTotal(total), t.Atom(t.Atom(total).Body())
	if body.Kind != Total || !t.IsClosed(body.Args[0]) || !t.IsClosed(body.Args[1]) {
		panic(refuse("the step needs a sum of sums over one range"))
	}
	t.within(outer, func(i Node) { t.needFiniteBody(t.Open(total, i)) })
	return t.Bind(Total, t.ScopeOf(body), func(j Node) Node {
		return t.Bind(Total, outer, func(i Node) Node { return t.Open(t.Open(total, i), j) })
	})
}

func swapped(t *Terms, terms []Node) Node { return t.G.Equal(terms[0], t.Swapped(terms[0])) }

// Exponential is a product of positive terms as the exponential of a total. It notes needs.
func (t *Terms) Exponential(product Node) Node {
	if t.Atom(product).Kind != Product {
		panic(refuse("the step needs a product"))
	}
	g, s := t.G, t.ScopeOf(t.Atom(product))
	t.needFiniteBody(product)
	t.need(t.ForAll(s, func(i Node) Node { return g.Less(g.Int(0), t.Open(product, i)) }))
	return g.Exp(t.Bind(Total, s, func(i Node) Node { return g.Log(t.Open(product, i)) }))
}

func exponentiated(t *Terms, terms []Node) Node { return t.G.Equal(terms[0], t.Exponential(terms[0])) }

// Regular lists conditions under which every part of a number that is evaluated is a finite real.
func (t *Terms) Regular(n Node) []Node { return t.collect(func() { t.needFinite(n) }) }
