package expr

// Diff is the formal derivative of n with respect to a variable or placeholder,
// or None where we have no formula (a supremum, an eigenvalue, choose).
//
// It is the true derivative only at points where every operation in n is smooth.
// At a kink or a jump it is that of one branch, and it may be defined where n is
// not. A caller that reasons from it must first rule those points out.
func (g *Graph) Diff(n, leaf Node) Node {
	d := differ{g: g, leaf: leaf, done: map[Node]Node{}}
	return d.of(n)
}

type differ struct {
	g    *Graph
	leaf Node
	done map[Node]Node
}

func (d *differ) of(n Node) Node {
	g := d.g
	switch {
	case n == d.leaf:
		return g.Int(1)
	case g.nodes[n].uses&g.nodes[d.leaf].uses == 0 || len(g.Args(n)) == 0:
		return g.Int(0)
	}
	if _, ok := d.done[n]; !ok {
		d.done[n] = d.compute(n)
	}
	return d.done[n]
}

func (d *differ) compute(n Node) Node {
	g, op, args := d.g, d.g.Op(n), d.g.Args(n)
	if op.IsFold() || op == OpPick {
		if !g.DependsOn(n, d.leaf) {
			return g.Int(0)
		}
		return d.ofFold(n)
	}
	if op == OpIf {
		args = args[1:]
	}
	slopes, constant := make([]Node, len(args)), true
	for i, a := range args {
		if slopes[i] = d.of(a); slopes[i] == None {
			return None
		}
		constant = constant && g.IsInt(slopes[i], 0)
	}
	switch {
	case constant:
		return g.Int(0)
	case op.IsUnary():
		return g.times(slopes[0], unaries[op].Deriv(g, args[0]))
	case op.IsBinary():
		return binaries[op].Deriv(g, args[0], args[1], slopes[0], slopes[1])
	case op == OpIf:
		return g.If(g.Arg(n, 0), slopes[0], slopes[1])
	case op == OpPowInt && g.Aux(n) == 0:
		return g.Int(0)
	case op == OpPowInt:
		return g.times(slopes[0], g.Mul(g.Int(int64(g.Aux(n))), g.PowInt(args[0], g.Aux(n)-1)))
	case op == OpPolygamma:
		return g.times(slopes[0], g.Polygamma(args[0], g.Aux(n)+1))
	case op == OpBetaI && g.IsInt(slopes[0], 0) && g.IsInt(slopes[1], 0):
		return g.times(slopes[2], g.betaDensity(args[0], args[1], args[2]))
	}
	return None
}

func (d *differ) ofFold(n Node) Node {
	g, op := d.g, d.g.Op(n)
	if op != OpSum && op != OpProd && op != OpIntegral {
		return None
	}
	lo, hi, index := g.Arg(n, 0), g.Arg(n, 1), g.Fresh()
	slope := d.of(g.Open(n, index))
	if slope == None {
		return None
	}
	slopeAt := func(i Node) Node { return g.Substitute(slope, map[Node]Node{index: i}) }
	switch op {
	case OpSum:
		total := g.Fold(OpSum, lo, hi, slopeAt)
		if g.IsReal(hi) || g.IsInt(slope, 0) {
			return total
		}
		return g.If(g.Less(hi, g.Inf()), total, d.dominated(total))
	case OpProd:
		return g.Fold(OpSum, lo, hi, func(i Node) Node {
			return g.Fold(OpProd, lo, hi, func(j Node) Node { return g.If(g.Equal(i, j), slopeAt(j), g.Open(n, j)) })
		})
	}
	// Leibniz's rule.
	dlo, dhi := d.of(lo), d.of(hi)
	if dlo == None || dhi == None {
		return None
	}
	total := g.Int(0)
	if !g.IsInt(slope, 0) {
		total = d.dominated(g.Fold(OpIntegral, lo, hi, slopeAt))
	}
	return g.Sub(g.Add(total, g.times(dhi, g.Open(n, hi))), g.times(dlo, g.Open(n, lo)))
}

// dominated guards a series or an integral of derivatives, which need not be the derivative of the whole:
// the integral of x³·exp(-x²·t) over t > 0 is x, though each slope is 0 at x = 0. A finite enclosure over a
// neighbourhood bounds the slopes there by one integrable function, and that justifies the exchange.
func (d *differ) dominated(slopes Node) Node {
	g := d.g
	nearby := g.Substitute(slopes, map[Node]Node{d.leaf: g.Unary(OpNear, d.leaf)})
	return g.Require(g.Less(g.Abs(nearby), g.Inf()), slopes, "diff cannot pass under this sum or integral, whose slopes diverge")
}

// times and over drop a term whose derivative factor is 0, even if the rest may be undefined.
func (g *Graph) times(slope, x Node) Node {
	if g.IsInt(slope, 0) || g.IsInt(x, 0) {
		return g.Int(0)
	}
	return g.Mul(slope, x)
}

func (g *Graph) over(slope, x Node) Node {
	if g.IsInt(slope, 0) {
		return slope
	}
	return g.Div(slope, x)
}

func (g *Graph) betaDensity(a, b, x Node) Node {
	one := g.Int(1)
	kernel := g.Mul(g.Pow(x, g.Sub(a, one)), g.Pow(g.Sub(one, x), g.Sub(b, one)))
	logBeta := g.Sub(g.Add(g.Unary(OpLgamma, a), g.Unary(OpLgamma, b)), g.Unary(OpLgamma, g.Add(a, b)))
	return g.Div(kernel, g.Exp(logBeta))
}
