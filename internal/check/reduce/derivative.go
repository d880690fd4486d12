package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// chainRule is the gradient of a formula at x. Its needs make the formula differentiable everywhere.
func (t *Terms) chainRule(formula, x Node) (gradient Node) {
	t.needFinite(formula, x)
	space := t.Sort(x)
	t.within(Scope{Sort: space}, func(y Node) {
		body := t.Open(formula, y)
		if space == number {
			gradient = t.slope(body, y, expr.None, true)
		} else {
			gradient = t.Bind(Entries, t.Indices(space.Length), func(i Node) Node { return t.slope(body, y, i, false) })
		}
		gradient = t.substitute(gradient, y, x)
	})
	return gradient
}

var smoothEverywhere = []expr.Op{expr.OpExp, expr.OpSoftplus, expr.OpSin, expr.OpCos, expr.OpTanh, expr.OpCosh}

// slope is the derivative of a regular n by the number y, or by entry i of the vector y. With local
// set, n may depend on y only through that one number, so that no other entry of y moves it.
func (t *Terms) slope(n, y, i Node, local bool) Node {
	t.spend()
	g, a, op := t.G, t.Atom(n), t.G.Op(n)
	d := func(k int) Node { return t.slope(a.Args[k], y, i, local) }
	switch {
	case !t.mentions(n, y):
		return g.Int(0)
	case n == y, local && a.Kind == Entry && a.Args[0] == y && a.Args[1] == i:
		return g.Int(1)
	case op == expr.OpAdd, op == expr.OpSub:
		return g.Binary(op, d(0), d(1))
	case op == expr.OpNeg:
		return g.Neg(d(0))
	case op == expr.OpMul:
		return g.Add(g.Mul(d(0), a.Args[1]), g.Mul(a.Args[0], d(1)))
	case op == expr.OpDiv && !t.mentions(a.Args[1], y):
		return g.Div(d(0), a.Args[1])
	case op == expr.OpPowInt && g.Aux(n) > 0:
		return g.Product(g.Int(int64(g.Aux(n))), g.PowInt(a.Args[0], g.Aux(n)-1), d(0))
	case slices.Contains(smoothEverywhere, op):
		return g.Mul(expr.UnaryOf(op).Deriv(g, a.Args[0]), d(0))
	case a.Kind == Total && !local && slices.Equal(a.Args[:2], t.Atom(i).Args):
		t.needFiniteBody(n)
		return t.slope(t.Open(n, i), y, i, true)
	case a.Kind == Value && !t.mentions(a.Args[0], y) && t.Sort(a.Args[1]) == t.Sort(y) && (!local || i == expr.None):
		t.need(t.Is(Differentiable, a.Args[0]))
		t.needFinite(a.Args[1])
		return g.Mul(t.at(t.Make(Gradient, a.Args...), i), t.slope(t.at(a.Args[1], i), y, i, true))
	}
	panic(refuse("the claim needs the gradient of a formula that is not made of sums, products and differentiable functions"))
}
