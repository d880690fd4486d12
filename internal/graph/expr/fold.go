package expr

// A fold's variable is named by its level: one more than that of any fold in its
// body. So folds that differ only in the variable's name are one node, and no
// substitution can capture a variable.

// Fold builds a sum, product, minimum, maximum, all, any or integral of body
// from lo to hi. A fold over integers takes those that lie between its ends.
func (g *Graph) Fold(op Op, lo, hi Node, body func(index Node) Node) Node {
	return g.fold(op, Ends{}, lo, hi, body)
}

// Sup is the supremum of body over an interval. To leave points out, give them the value -inf.
func (g *Graph) Sup(lo, hi Node, ends Ends, body func(x Node) Node) Node {
	return g.fold(OpSup, ends, lo, hi, body)
}

// InOrder is the Ends of a Series.
var InOrder = Ends{HiOpen: true}

// Series is the limit of the partial sums from lo on. Unlike a sum that Fold builds, it may converge by cancellation alone.
func (g *Graph) Series(lo Node, body func(index Node) Node) Node {
	return g.fold(OpSum, InOrder, lo, g.Inf(), body)
}

func (g *Graph) fold(op Op, ends Ends, lo, hi Node, body func(Node) Node) Node {
	if op.IsLoop() {
		if order, known := g.order(lo, hi); known && order > 0 {
			return g.Combine(op, nil)
		}
	}
	placeholder := g.Fresh()
	open := body(placeholder)
	level := g.nodes[open].depth + 1
	renamed := map[Node]Node{placeholder: g.intern(OpBound, level, Ends{})}
	return g.intern(op, level, ends, lo, hi, g.rename(open, g.nodes[placeholder].uses, renamed))
}

func (g *Graph) rename(n Node, filter uint64, done map[Node]Node) Node {
	if m, ok := done[n]; ok {
		return m
	}
	old := g.nodes[n]
	if old.uses&filter == 0 || len(old.args) == 0 {
		return n
	}
	args := make([]Node, len(old.args))
	for i, a := range old.args {
		args[i] = g.rename(a, filter, done)
	}
	done[n] = g.intern(old.op, old.aux, old.ends, args...)
	return done[n]
}

// Open is the body of a fold with value, a finite real, in place of its variable.
func (g *Graph) Open(fold, value Node) Node {
	variable := g.intern(OpBound, g.nodes[fold].aux, Ends{})
	return g.Substitute(g.Arg(fold, 2), map[Node]Node{variable: value})
}

// Binds reports whether leaf is the variable of the fold, as it stands in the fold's last argument.
func (g *Graph) Binds(fold, leaf Node) bool {
	return g.Op(leaf) == OpBound && g.nodes[leaf].aux == g.nodes[fold].aux
}

// Combine is what a fold over integers gives for the listed values of its body.
func (g *Graph) Combine(op Op, terms []Node) Node {
	switch op {
	case OpSum:
		return g.Total(terms...)
	case OpProd:
		return g.Product(terms...)
	case OpAll:
		return g.And(terms...)
	case OpAny:
		return g.Or(terms...)
	case OpMinOver:
		if len(terms) == 0 {
			return g.Inf()
		}
		return g.pairwise(OpMin, 0, terms)
	case OpMaxOver:
		if len(terms) == 0 {
			return g.NegInf()
		}
		return g.pairwise(OpMax, 0, terms)
	}
	panic("expr: Combine needs a fold over integers")
}
