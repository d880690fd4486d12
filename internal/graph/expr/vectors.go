package expr

// These functions take vectors of one length.

// Dot is the inner product.
func (g *Graph) Dot(u, v []Node) Node { return g.Total(zip(u, v, g.Mul)...) }

// Sum is u + v.
func (g *Graph) Sum(u, v []Node) []Node { return zip(u, v, g.Add) }

// Difference is u - v.
func (g *Graph) Difference(u, v []Node) []Node { return zip(u, v, g.Sub) }

// Scaled is s*v.
func (g *Graph) Scaled(s Node, v []Node) []Node {
	return zip(v, v, func(x, _ Node) Node { return g.Mul(s, x) })
}

// Same is the condition u == v.
func (g *Graph) Same(u, v []Node) Node { return g.And(zip(u, v, g.Equal)...) }

// Either is u where cond holds, and v elsewhere.
func (g *Graph) Either(cond Node, u, v []Node) []Node {
	return zip(u, v, func(x, y Node) Node { return g.If(cond, x, y) })
}

// Finite is the condition that each number is finite.
func (g *Graph) Finite(numbers ...Node) Node {
	return g.And(zip(numbers, numbers, func(x, _ Node) Node {
		if g.IsReal(x) {
			return g.Bool(true)
		}
		return g.Less(g.Abs(x), g.Inf())
	})...)
}

func zip(u, v []Node, f func(x, y Node) Node) []Node {
	w := make([]Node, len(u))
	for i := range w {
		w[i] = f(u[i], v[i])
	}
	return w
}
