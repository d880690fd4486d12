package interpolation

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// Row is a point with a value, and a gradient or a subgradient.
type Row struct {
	X, Gradient []expr.Node
	Value       expr.Node
}

// PairOf describes two rows.
func PairOf(g *expr.Graph, x, y Row) Pair {
	step, turn := g.Difference(x.X, y.X), g.Difference(x.Gradient, y.Gradient)
	return Pair{
		Rise: g.Sub(x.Value, y.Value), Slope: g.Dot(y.Gradient, step),
		XX: g.Dot(step, step), GX: g.Dot(turn, step), GG: g.Dot(turn, turn),
	}
}

// Table is finitely many rows, and what else a function through them must do.
type Table struct {
	Rows []Row
	// Differentiable asks for a gradient everywhere, which at each row is that row's.
	Differentiable bool
	// Minima are values, each that of a row whose gradient is 0, below which the function must never go.
	Minima []expr.Node
}

// Admits gives a condition under which one function of the class has all that the table asks for. If the class is
// convex, each row's vector is a subgradient of it. known is false where we have no such theorem.
//
// The theorems are those of Taylor, Hendrickx and Glineur, in the paper above and in "Exact worst-case performance
// of first-order methods for composite convex optimization"; McShane's extension of a Lipschitz function; and, for the
// minimum of a smooth function, that of Drori and Shamir, "The complexity of finding stationary points with stochastic
// gradient descent". At Mu = L the facts of a pair in its two orders force the rows onto one quadratic.
func (c Class) Admits(g *expr.Graph, t Table) (cond expr.Node, known bool) {
	convex, zero := c.Mu != expr.None, g.Int(0)
	if !convex && c.G != expr.None && (c.L != expr.None || t.Differentiable || len(t.Minima) > 0) {
		return expr.None, false
	}
	conds := []expr.Node{c.Inhabited(g)}
	need := func(facts []Fact) {
		for _, fact := range facts {
			conds = append(conds, g.LessEq(zero, fact.Gap))
		}
	}
	// With no L given, a large one serves if each inequality in it has room, or needs none.
	forLargeL := func(room, demand expr.Node) {
		conds = append(conds, g.Or(g.Less(zero, room), g.LessEq(demand, zero)))
	}
	for i, x := range t.Rows {
		gg := g.Dot(x.Gradient, x.Gradient)
		if convex {
			need(c.OfGradient(g, gg))
		}
		for k := 0; k < len(t.Minima) && !convex; k++ {
			rise := g.Sub(x.Value, t.Minima[k])
			if need(c.AboveMinimum(g, rise, gg)); c.L == expr.None {
				forLargeL(rise, gg)
			}
		}
		for j, y := range t.Rows {
			if i == j {
				continue
			}
			p := PairOf(g, x, y)
			switch need(c.Between(g, p)); {
			case c.L != expr.None:
			case convex && t.Differentiable:
				forLargeL(p.excess(g, c.Mu), p.turn(g, c.Mu))
			case !convex && c.G == expr.None:
				forLargeL(p.XX, g.Add(g.Square(p.Rise), p.GG))
			}
		}
	}
	return g.And(conds...), true
}
