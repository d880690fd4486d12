package expr

// Compare builds x < y, x <= y or x == y.
func (g *Graph) Compare(op Op, x, y Node) Node {
	if order, known := g.order(x, y); known {
		return g.Bool(order < 0 && op != OpEqual || order == 0 && op != OpLess)
	}
	if op == OpLessEq && g.IsInt(x, 0) && g.IsNonNegative(y) {
		return g.Bool(true)
	}
	return g.intern(op, 0, Ends{}, x, y)
}

// order is the sign of x - y, where the form of the two settles it.
func (g *Graph) order(x, y Node) (order int, known bool) {
	a, xConstant := g.RatValue(x)
	b, yConstant := g.RatValue(y)
	switch {
	case xConstant && yConstant:
		return a.Cmp(b), true
	case x == y:
		return 0, g.IsReal(x) || g.IsInf(x, 1) || g.IsInf(x, -1)
	case g.IsReal(x) && g.IsInf(y, 1), g.IsInf(x, -1) && g.IsReal(y), xConstant && a.Sign() <= 0 && g.IsPositive(y):
		return -1, true
	case g.IsReal(y) && g.IsInf(x, 1), g.IsInf(y, -1) && g.IsReal(x), yConstant && b.Sign() <= 0 && g.IsPositive(x):
		return 1, true
	}
	return 0, false
}

func (g *Graph) Less(x, y Node) Node   { return g.Compare(OpLess, x, y) }
func (g *Graph) LessEq(x, y Node) Node { return g.Compare(OpLessEq, x, y) }
func (g *Graph) Equal(x, y Node) Node  { return g.Compare(OpEqual, x, y) }

// Not negates a condition. The negation of an inequality is an inequality, so
// OpNot stands only over ==, and, or, all and any.
func (g *Graph) Not(c Node) Node {
	switch g.Op(c) {
	case OpTrue, OpFalse:
		return g.Bool(g.Op(c) == OpFalse)
	case OpNot:
		return g.Arg(c, 0)
	case OpLess:
		return g.LessEq(g.Arg(c, 1), g.Arg(c, 0))
	case OpLessEq:
		return g.Less(g.Arg(c, 1), g.Arg(c, 0))
	}
	return g.intern(OpNot, 0, Ends{}, c)
}

// And holds when every condition does, and stops at the first that fails.
func (g *Graph) And(conds ...Node) Node { return g.connect(OpAnd, OpTrue, conds) }

// Or holds when some condition does, and stops at the first that holds.
func (g *Graph) Or(conds ...Node) Node { return g.connect(OpOr, OpFalse, conds) }

func (g *Graph) connect(op, neutral Op, conds []Node) Node {
	switch len(conds) {
	case 0:
		return g.Bool(neutral == OpTrue)
	case 1:
		return conds[0]
	}
	half := (len(conds) + 1) / 2
	a, b := g.connect(op, neutral, conds[:half]), g.connect(op, neutral, conds[half:])
	switch {
	case g.Op(a) == neutral:
		return b
	case g.Op(b) == neutral, g.isBool(a), a == b:
		return a
	case g.isBool(b) && g.IsReal(a):
		return b
	}
	return g.intern(op, 0, Ends{}, a, b)
}

func (g *Graph) isBool(n Node) bool { return g.Op(n) == OpTrue || g.Op(n) == OpFalse }

// Implies is "not a, or b".
func (g *Graph) Implies(a, b Node) Node { return g.Or(g.Not(a), b) }

// If chooses between two numbers.
func (g *Graph) If(cond, then, otherwise Node) Node {
	switch {
	case g.Op(cond) == OpTrue, then == otherwise && g.IsReal(cond):
		return then
	case g.Op(cond) == OpFalse:
		return otherwise
	}
	return g.intern(OpIf, 0, Ends{}, cond, then, otherwise)
}

// Require is value where cond holds, and undefined for the given reason elsewhere.
func (g *Graph) Require(cond, value Node, reason string) Node {
	return g.If(cond, value, g.Undefined(reason))
}

// IsInteger is the condition that x is a whole number.
func (g *Graph) IsInteger(x Node) Node { return g.Equal(g.Floor(x), x) }

// Conjuncts lists the parts of a nest of ands, in order and each once.
func (g *Graph) Conjuncts(cond Node) (parts []Node) {
	seen := map[Node]bool{}
	for stack := []Node{cond}; len(stack) > 0; {
		n := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[n] {
			continue
		}
		if seen[n] = true; g.Op(n) == OpAnd {
			stack = append(stack, g.Arg(n, 1), g.Arg(n, 0))
		} else if g.Op(n) != OpTrue {
			parts = append(parts, n)
		}
	}
	return parts
}
