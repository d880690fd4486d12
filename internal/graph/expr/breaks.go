package expr

// Break says where an operation fails to be smooth, so that Diff may be wrong. Every operation declares one.
type Break struct {
	Kind BreakKind
	// Sides, for a Kink or a Step, gives the two numbers at whose meeting n changes its formula.
	Sides func(g *Graph, n Node) (x, y Node)
	// Where, for a Jump or a Limit, is a condition that holds wherever the operation may be discontinuous.
	// moves is false only for an argument that is constant around the point.
	Where func(g *Graph, args []Node, moves func(arg Node) bool) Node
}

// BreakKind is how an operation fails to be smooth. Its zero value declares nothing.
type BreakKind uint8

const (
	// Smooth is continuous in the extended reals wherever it is defined, and its formal derivative is right wherever that is finite.
	Smooth BreakKind = iota + 1
	// Kink is continuous, and changes its formula where two numbers meet.
	Kink
	// Step is constant, except where two numbers meet.
	Step
	// Jump may be discontinuous, with no rule for its limits there.
	Jump
	// Limit is an integral or a series. It may jump wherever Diff gives it no finite slope.
	Limit
)

var smooth = Break{Kind: Smooth}

// BreakOf gives the Break of op. It panics if op has declared none.
func BreakOf(op Op) Break {
	b := otherBreaks[op]
	if op.IsUnary() {
		b = unaries[op].Break
	} else if op.IsBinary() {
		b = binaries[op].Break
	}
	if b.Kind == 0 {
		panic("expr: an operation does not declare where it breaks")
	}
	return b
}

var (
	comparison = Break{Kind: Step, Sides: bothArguments}
	loop       = Break{Kind: Jump, Where: endIsWhole}
	anywhere   = Break{Kind: Jump, Where: func(g *Graph, _ []Node, _ func(Node) bool) Node { return g.Bool(true) }}
)

// otherBreaks covers the operations that are in neither table. An if, an and or an or breaks only where a comparison in it does.
var otherBreaks = [opCount]Break{
	OpRat: smooth, OpPi: smooth, OpInf: smooth, OpUndefined: smooth, OpVar: smooth, OpBound: smooth, OpTrue: smooth, OpFalse: smooth,
	OpPowInt: smooth, OpPolygamma: smooth, OpBetaI: smooth, OpSpectral: smooth, OpPick: smooth,
	OpIf: smooth, OpNot: smooth, OpAnd: smooth, OpOr: smooth,
	OpLess: comparison, OpLessEq: comparison, OpEqual: comparison,
	OpSum: {Kind: Limit, Where: endIsWhole}, OpIntegral: {Kind: Limit},
	OpProd: loop, OpMinOver: loop, OpMaxOver: loop, OpAll: loop, OpAny: loop,
	OpSup: anywhere, OpMean: anywhere, OpDraw: anywhere,
}

func against0(g *Graph, n Node) (x, y Node)      { return g.Arg(n, 0), g.Int(0) }
func againstItself(g *Graph, n Node) (x, y Node) { return g.Arg(n, 0), n }
func bothArguments(g *Graph, n Node) (x, y Node) { return g.Arg(n, 0), g.Arg(n, 1) }

// powerJumps finds 0^0, inf^0 and 1^inf.
func powerJumps(g *Graph, args []Node, moves func(Node) bool) Node {
	x, y, zero := args[0], args[1], g.Int(0)
	jumps := g.Bool(false)
	if extreme := g.Or(g.Equal(x, zero), g.IsInfinite(x)); g.Op(extreme) != OpFalse && moves(y) {
		jumps = g.And(g.Equal(y, zero), extreme)
	}
	if infinite := g.IsInfinite(y); g.Op(infinite) != OpFalse && moves(x) {
		jumps = g.Or(jumps, g.And(infinite, g.Equal(g.Abs(x), g.Int(1))))
	}
	return jumps
}

// xLogYJumps finds where x = 0 hides a logarithm that is not finite.
func xLogYJumps(g *Graph, args []Node, moves func(Node) bool) Node {
	x, y, zero := args[0], args[1], g.Int(0)
	return g.And(g.Bool(moves(x)), g.Equal(x, zero), g.Or(g.LessEq(y, zero), g.IsInfinite(y)))
}

// chooseJumps finds the edges of 0 <= k <= n. At k = 0 it is 1 for all n >= 0.
func chooseJumps(g *Graph, args []Node, moves func(Node) bool) Node {
	n, k := args[0], args[1]
	return g.Or(g.And(g.Bool(moves(k)), g.Equal(k, g.Int(0))), g.And(g.Bool(moves(n) || moves(k)), g.Equal(k, n)))
}

// endIsWhole finds where a loop gains or loses a term.
func endIsWhole(g *Graph, args []Node, moves func(Node) bool) Node {
	jumps := g.Bool(false)
	for _, end := range args[:2] {
		if moves(end) {
			jumps = g.Or(jumps, g.IsInteger(end))
		}
	}
	return jumps
}
