package expr

import "slices"

// traits are facts about a node that hold for all real values of the variables.
type traits uint8

const (
	isReal     traits = 1 << iota // defined and finite; for a condition, defined
	notBelow0                     // real and >= 0
	notZero                       // real and != 0
	isNonNeg   = isReal | notBelow0
	isPositive = isNonNeg | notZero
)

// IsReal reports whether n is, by its form alone, always defined and finite.
// For a condition it means always defined.
func (g *Graph) IsReal(n Node) bool { return g.has(n, isReal) }

// IsNonNegative reports whether n is, by its form alone, always a real >= 0.
func (g *Graph) IsNonNegative(n Node) bool { return g.has(n, isNonNeg) }

// IsPositive reports whether n is, by its form alone, always a real > 0.
func (g *Graph) IsPositive(n Node) bool { return g.has(n, isPositive) }

// MayBeInfinite is false only if n is finite wherever it is defined.
func (g *Graph) MayBeInfinite(n Node) bool {
	seen := map[Node]bool{}
	var visit func(n Node) bool
	visit = func(n Node) bool {
		if g.IsReal(n) || g.Op(n).IsCondition() || seen[n] {
			return false
		}
		seen[n] = true
		switch g.Op(n) {
		case OpInf, OpLog, OpLog1p, OpXLogY, OpLgamma, OpIntegral, OpMean, OpSup, OpMinOver, OpMaxOver:
			return true
		}
		return slices.ContainsFunc(g.Args(n), visit)
	}
	return visit(n)
}

// IsInfinite is the condition that n is inf or -inf, at points where n is defined.
func (g *Graph) IsInfinite(n Node) Node {
	if !g.MayBeInfinite(n) {
		return g.Bool(false)
	}
	return g.Equal(g.Abs(n), g.Inf())
}

func (g *Graph) has(n Node, t traits) bool { return g.nodes[n].traits&t == t }

func (g *Graph) inferTraits(n *node) traits {
	switch n.op {
	case OpRat:
		return [...]traits{isReal | notZero, isNonNeg, isPositive}[g.rats[n.aux].Sign()+1]
	case OpPi:
		return isPositive
	case OpVar, OpBound, OpTrue, OpFalse:
		return isReal
	}
	if len(n.args) == 0 {
		return 0
	}
	common, either := isPositive, traits(0)
	for _, a := range n.args {
		common &= g.nodes[a].traits
		either |= g.nodes[a].traits
	}
	if common&isReal == 0 {
		return 0
	}
	first, last := n.args[0], n.args[len(n.args)-1]
	switch n.op {
	case OpSub, OpNear, OpSin, OpCos, OpFloor, OpLess, OpLessEq, OpEqual, OpNot, OpAnd, OpOr:
		return isReal
	case OpNeg:
		return common &^ notBelow0
	case OpAbs:
		return common | notBelow0
	case OpMul, OpMin, OpSign, OpExpm1, OpAtan, OpSinh, OpTanh, OpErf:
		return common
	case OpExp, OpCosh, OpSoftplus, OpErfc:
		return isPositive
	case OpAdd:
		return when(common&notBelow0 != 0, either) | isReal
	case OpMax:
		return common | when(g.IsPositive(first) || g.IsPositive(last), isPositive) | either&notBelow0
	case OpDiv:
		return when(g.has(last, notZero), common)
	case OpSqrt, OpLog1p:
		return when(common&notBelow0 != 0, common)
	case OpLog:
		return when(common == isPositive, isReal)
	case OpPow:
		return when(g.IsPositive(first), isPositive)
	case OpPowInt:
		return when(n.aux > 0 || common&notZero != 0, common|when(n.aux%2 == 0, notBelow0))
	case OpIf:
		return g.nodes[n.args[1]].traits & g.nodes[last].traits
	}
	return 0
}

func when(holds bool, t traits) traits {
	if holds {
		return t
	}
	return 0
}
