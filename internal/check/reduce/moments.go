package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// The coordinates of a draw x from F(theta) are independent. Their means and variances are the first two
// derivatives of psi, and the mean of exp(dot(a, x)) is exp(psi(theta + a) - psi(theta)) if theta + a is natural.

// HessPsi takes (F, t). It is the second derivative of psi at a natural parameter, and 0 at any other number.
const HessPsi Kind = "hess_psi"

// Curvature bounds HessPsi at each coordinate of a point.
const Curvature Rule = "curvature"

func init() {
	kinds[HessPsi], rules[Curvature] = kind{args: "nn", gives: Number}, rule{"n?", adds(curvature)}
}

func (t *Terms) variances(family, theta Node) Node {
	return t.Entrywise(func(e ...Node) Node { return t.Make(HessPsi, family, e[0]) }, theta)
}

func curvature(t *Terms, terms []Node) Node {
	g, family := t.G, terms[0]
	t.needFinite(family)
	each := func(holds func(variance Node) Node) Node {
		return t.everywhere(func(e ...Node) Node { return holds(t.Make(HessPsi, family, e[0])) }, terms[1])
	}
	return g.And(each(func(v Node) Node { return g.LessEq(g.Int(0), v) }),
		g.Implies(t.IsSmooth(family), each(func(v Node) Node { return g.LessEq(v, t.smoothness(family)) })))
}

// draw is x from F(theta), for a natural theta. x is an open variable, or an entry of one.
type draw struct {
	*Terms
	family, theta, x Node
	variable         Node
}

// meanUnder needs the body to be finite at every point, in the support or not.
func (t *Terms) meanUnder(family, theta Node, body func(x Node) Node) (mean Node) {
	t.within(Scope{Sort: t.Sort(theta)}, func(x Node) {
		n := body(x)
		t.needFinite(n)
		mean = draw{t, family, theta, x, x}.mean(n)
	})
	return mean
}

func (d draw) varies(n Node) bool { return d.mentions(n, d.variable) }

// linear applies a linear map f to a sum, or to a multiple by what does not vary. It refuses any other term.
func (d draw) linear(n Node, f func(Node) Node) Node {
	d.spend()
	switch op, args := d.G.Op(n), d.G.Args(n); {
	case op == expr.OpAdd, op == expr.OpSub:
		return d.Apply2(op, f(args[0]), f(args[1]))
	case op == expr.OpNeg:
		return d.Minus(d.G.Int(0), f(args[0]))
	case op == expr.OpMul && !d.varies(args[0]):
		return d.Apply2(op, args[0], f(args[1]))
	case (op == expr.OpMul || op == expr.OpDiv) && !d.varies(args[1]):
		return d.Apply2(op, f(args[0]), args[1])
	}
	panic(refuse("a mean under a family has a general rule only for what is linear in the draw, and for the square and the exponential of that"))
}

// mean is that of a finite number or vector.
func (d draw) mean(n Node) Node {
	switch g, a := d.G, d.Atom(n); {
	case !d.varies(n):
		return n
	case n == d.x:
		return d.Make(Gradient, d.PsiFor(d.family, d.theta), d.theta)
	case d.isCoordinate(n):
		return d.at(d.mean(d.x), a.Args[1])
	case (a.Kind == Entries || a.Kind == Total) && !slices.ContainsFunc(d.ScopeOf(a).Range, d.varies):
		return d.Bind(a.Kind, d.ScopeOf(a), func(i Node) Node { return d.mean(d.Open(n, i)) })
	case g.Op(n) == expr.OpExp:
		own := d.partIn(a.Args[0])
		moved := d.Apply2(expr.OpAdd, own.theta, own.slope(a.Args[0]))
		return g.Exp(g.Add(d.mean(a.Args[0]), d.bregman(d.family, own.theta, moved)))
	case g.Op(n) == expr.OpPowInt && g.Aux(n) == 2:
		own := d.partIn(a.Args[0])
		shares := d.Entrywise(func(e ...Node) Node { return g.Mul(g.Square(e[0]), e[1]) }, own.slope(a.Args[0]), d.variances(d.family, own.theta))
		return g.Add(g.Square(d.mean(a.Args[0])), d.total(itself, shares))
	}
	return d.linear(n, d.mean)
}

func (d draw) isCoordinate(n Node) bool {
	a := d.Atom(n)
	return a.Kind == Entry && a.Args[0] == d.x && !d.varies(a.Args[1])
}

func (d draw) coordinate(i Node) draw {
	return draw{d.Terms, d.family, d.at(d.theta, i), d.at(d.x, i), d.variable}
}

// partIn is the draw of a coordinate that n has outside all totals, or else the whole draw.
func (d draw) partIn(n Node) draw {
	for _, atom := range d.AtomsIn(n) {
		if d.isCoordinate(atom) {
			i := d.Atom(atom).Args[1]
			d.need(d.InRange(d.G.Int(1), d.Sort(d.x).Length, i))
			return d.coordinate(i)
		}
	}
	return d
}

// slope is the a for which the number n, less dot(a, x), does not vary. The number 0 also stands for the origin.
func (d draw) slope(n Node) Node {
	switch a := d.Atom(n); {
	case !d.varies(n):
		return d.G.Int(0)
	case n == d.x:
		return d.G.Int(1)
	case a.Kind == Total && d.G.IsInt(a.Args[0], 1) && a.Args[1] == d.Sort(d.x).Length:
		return d.Bind(Entries, d.ScopeOf(a), func(i Node) Node { return d.coordinate(i).slope(d.Open(n, i)) })
	}
	return d.linear(n, d.slope)
}
