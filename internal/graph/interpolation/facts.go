// Package interpolation holds the inequalities that the values and gradients of a function obey, given its
// properties. Proofs use them as facts about every function of a class. Counterexamples use the converse, that
// a table which obeys them is part of such a function: see Class.Admits.
//
// The facts are formulas in values and inner products, which the caller supplies as nodes. They follow Taylor,
// Hendrickx and Glineur, "Smooth strongly convex interpolation and exact worst-case performance of first-order methods".
package interpolation

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// Class is what is known of a function. Its constants are finite and not negative, or expr.None where nothing is known.
type Class struct {
	// Mu is the constant of strong convexity, which is 0 for a function that is only convex.
	Mu expr.Node
	// L and G are the Lipschitz constants of the gradient and of the function.
	L, G expr.Node
}

// Any is the class of all functions.
var Any = Class{expr.None, expr.None, expr.None}

// Pair describes two points x and y, with a vector gx at x and gy at y. Each vector is the gradient,
// or else a subgradient.
type Pair struct {
	Rise  expr.Node // f(x) - f(y)
	Slope expr.Node // dot(gy, x - y)
	XX    expr.Node // norm(x - y)^2
	GX    expr.Node // dot(gx - gy, x - y)
	GG    expr.Node // norm(gx - gy)^2
}

// Fact says that Gap is at least 0.
type Fact struct {
	Name string
	Gap  expr.Node
}

// Between lists the facts about a pair, in that order. Those of a class without L read only Rise, Slope and XX,
// and so need no vector at x.
func (c Class) Between(g *expr.Graph, p Pair) (facts []Fact) {
	if least := c.leastCurvature(g); least != expr.None {
		excess := p.excess(g, least)
		facts = append(facts, Fact{"the lower bound from the tangent", excess})
		if c.L != expr.None {
			room := g.Mul(g.Int(2), g.Sub(c.L, least))
			facts = append(facts, Fact{"the interpolation inequality", g.Sub(g.Mul(room, excess), p.turn(g, least))})
		}
	}
	return append(facts, c.OfValues(g, p.Rise, p.XX)...)
}

// UnderParabola lists the facts about a pair that bound f(x) from above. They follow from those of Between, and are
// apart because a textbook proof starts from them.
func (c Class) UnderParabola(g *expr.Graph, p Pair) []Fact {
	if c.L == expr.None {
		return nil
	}
	return []Fact{{"the descent lemma", g.Sub(g.Mul(g.Half(c.L), p.XX), g.Sub(p.Rise, p.Slope))}}
}

// OfValues lists the facts about f(x) - f(y) and norm(x - y)^2, which need no vector at either point.
func (c Class) OfValues(g *expr.Graph, rise, xx expr.Node) []Fact {
	if c.G == expr.None {
		return nil
	}
	return []Fact{{"the Lipschitz bound on the values", g.Sub(g.Mul(g.Square(c.G), xx), g.Square(rise))}}
}

// OfGradient lists the facts about the squared norm of one gradient or subgradient.
func (c Class) OfGradient(g *expr.Graph, gg expr.Node) []Fact {
	if c.G == expr.None {
		return nil
	}
	return []Fact{{"the Lipschitz bound on the gradient", g.Sub(g.Square(c.G), gg)}}
}

// AboveMinimum lists the facts about f(x) - f(best), for a minimiser best, and the squared norm of the gradient at x.
// They hold with no convexity: the second is the decrease in one step of length 1/L.
func (c Class) AboveMinimum(g *expr.Graph, rise, gg expr.Node) []Fact {
	facts := []Fact{{"the definition of a minimiser", rise}}
	if c.L != expr.None {
		facts = append(facts, Fact{"the descent to the minimum", g.Sub(g.Mul(g.Mul(g.Int(2), c.L), rise), gg)})
	}
	return facts
}

// Inhabited is the condition that some function, on a space of dimension 1 or more, is in the class.
func (c Class) Inhabited(g *expr.Graph) expr.Node {
	inhabited := g.Bool(true)
	if c.Mu != expr.None && c.L != expr.None {
		inhabited = g.LessEq(c.Mu, c.L)
	}
	if c.Mu != expr.None && c.G != expr.None {
		inhabited = g.And(inhabited, g.LessEq(c.Mu, g.Int(0)))
	}
	return inhabited
}

// Projection is the fact about dot(x - p, y - p), where p is the projection of x on a closed convex set that holds y.
func Projection(g *expr.Graph, dot expr.Node) Fact {
	return Fact{"the obtuse angle at a projection", g.Neg(dot)}
}

// leastCurvature is a c for which f(x) - c/2*norm(x)^2 is convex, or None.
func (c Class) leastCurvature(g *expr.Graph) expr.Node {
	if c.Mu == expr.None && c.L != expr.None {
		return g.Neg(c.L)
	}
	return c.Mu
}

// excess is the height at x of f above the parabola of the given curvature that touches f at y.
func (p Pair) excess(g *expr.Graph, curvature expr.Node) expr.Node {
	return g.Sub(g.Sub(p.Rise, p.Slope), g.Mul(g.Half(curvature), p.XX))
}

// turn is norm(gx - gy - curvature*(x - y))^2.
func (p Pair) turn(g *expr.Graph, curvature expr.Node) expr.Node {
	return g.Add(g.Sub(p.GG, g.Mul(g.Mul(g.Int(2), curvature), p.GX)), g.Mul(g.Square(curvature), p.XX))
}
