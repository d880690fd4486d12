package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// branch says which of two roots a solver takes.
type branch int

const (
	atRandom branch = iota
	positive
	negative
)

type solver struct {
	g       *expr.Graph
	coords  *coordinateMap
	unknown expr.Node
	rng     *rand.Rand
	branch  branch
	steps   int
	// holding keeps a descent into a long recurrence from costing the square of its length.
	holding map[expr.Node]bool
}

func (s *solver) holds(n expr.Node) bool {
	if s.holding == nil {
		s.holding = map[expr.Node]bool{s.unknown: true}
	}
	holds, known := s.holding[n]
	if !known && n > s.unknown {
		holds = slices.ContainsFunc(s.g.Args(n), s.holds)
		s.holding[n] = holds
	}
	return holds
}

func (s *solver) either(x expr.Node) expr.Node {
	if s.branch == negative || s.branch == atRandom && s.rng.IntN(2) == 0 {
		return s.g.Neg(x)
	}
	return x
}

// isolate gives a value of the unknown at which n equals target, or None. Of several it picks one at random.
func (s *solver) isolate(n, target expr.Node) expr.Node {
	// This bounds the descent into a long formula.
	const mostSteps = 200
	g, op, args := s.g, s.g.Op(n), s.g.Args(n)
	if s.steps++; s.steps > mostSteps || target == expr.None {
		return expr.None
	}
	switch {
	case n == s.unknown:
		return target
	case op.IsUnary():
		return s.isolate(args[0], s.invert(op, args[0], target))
	case op == expr.OpPowInt && g.Aux(n) != 0:
		root := g.Frac(1, int64(g.Aux(n)))
		if g.Aux(n)%2 == 0 {
			return s.isolate(args[0], s.either(g.Pow(target, root)))
		}
		return s.isolate(args[0], g.Mul(g.Unary(expr.OpSign, target), g.Pow(g.Abs(target), root)))
	case op == expr.OpIf:
		if taken := args[1+s.rng.IntN(2)]; s.holds(taken) && g.Op(args[2]) != expr.OpUndefined {
			return s.isolate(taken, target)
		}
		return s.isolate(args[1], target)
	case !op.IsBinary():
		return expr.None
	}
	inLeft, inRight := s.holds(args[0]), s.holds(args[1])
	switch {
	case inLeft && inRight && (op == expr.OpMin || op == expr.OpMax || op == expr.OpMul && g.IsInt(target, 0)):
		return s.isolate(args[s.rng.IntN(2)], target)
	case inLeft && inRight:
		return s.root(g.Sub(n, target))
	case inLeft:
		return s.isolate(args[0], s.invertLeft(op, args[1], target))
	}
	return s.isolate(args[1], s.invertRight(op, args[0], target))
}

// largestAngle is the size up to which float64 still tells which period an angle is in.
const largestAngle = 1e12

// halfTurns is an angle's value, in multiples of pi, at a random point of the coordinate map.
func (s *solver) halfTurns(angle expr.Node) float64 {
	d, floats := newValueDrawer(s.rng), floateval.Values(machine.Compile(s.g, angle))
	for i := range min(floats.Inputs(), len(s.coords.axes)) {
		floats.Input(i)[0] = d.value(&s.coords.axes[i], ordinary)
	}
	if floats.Run(1); math.Abs(floats.Value(0)[0]) < largestAngle {
		return floats.Value(0)[0] / math.Pi
	}
	return 0
}

// invert solves "op(x) = y" for x.
func (s *solver) invert(op expr.Op, x, y expr.Node) expr.Node {
	g, one := s.g, s.g.Int(1)
	turns := func(halves int64) expr.Node { return g.Mul(g.Frac(halves, 2), g.Pi()) }
	switch op {
	case expr.OpNeg:
		return g.Neg(y)
	case expr.OpAbs:
		return s.either(y)
	case expr.OpFloor, expr.OpSign:
		return y
	case expr.OpSqrt:
		return g.Square(y)
	case expr.OpExp:
		return g.Log(y)
	case expr.OpExpm1:
		return g.Log(g.Add(one, y))
	case expr.OpLog:
		return g.Exp(y)
	case expr.OpLog1p:
		return g.Sub(g.Exp(y), one)
	case expr.OpSoftplus:
		return g.Log(g.Sub(g.Exp(y), one))
	case expr.OpTanh:
		return g.Half(g.Log(g.Div(g.Add(one, y), g.Sub(one, y))))
	case expr.OpSinh:
		return g.Log(g.Add(y, g.Sqrt(g.Add(g.Square(y), one))))
	case expr.OpCosh:
		return s.either(g.Log(g.Add(y, g.Sqrt(g.Sub(g.Square(y), one)))))
	case expr.OpAtan:
		return g.Div(g.Unary(expr.OpSin, y), g.Unary(expr.OpCos, y))
	case expr.OpAsin:
		return g.Unary(expr.OpSin, y)
	case expr.OpLambertW:
		return g.Mul(y, g.Exp(y))
	case expr.OpSin:
		period := int64(math.Round(s.halfTurns(x)))
		return g.Add(turns(2*period), g.Mul(g.Int(1-2*(period&1)), g.Unary(expr.OpAsin, y)))
	case expr.OpCos:
		period := int64(math.Floor(s.halfTurns(x)))
		return g.Sub(turns(2*period+1), g.Mul(g.Int(1-2*(period&1)), g.Unary(expr.OpAsin, y)))
	}
	return expr.None
}

// invertLeft solves "x op b = y" for x.
func (s *solver) invertLeft(op expr.Op, b, y expr.Node) expr.Node {
	switch g := s.g; op {
	case expr.OpAdd:
		return g.Sub(y, b)
	case expr.OpSub:
		return g.Add(y, b)
	case expr.OpMul:
		return g.Div(y, b)
	case expr.OpDiv:
		return g.Mul(y, b)
	case expr.OpPow:
		return g.Pow(y, g.Div(g.Int(1), b))
	case expr.OpMin, expr.OpMax:
		return y
	}
	return expr.None
}

// invertRight solves "a op x = y" for x.
func (s *solver) invertRight(op expr.Op, a, y expr.Node) expr.Node {
	switch g := s.g; op {
	case expr.OpSub:
		return g.Sub(a, y)
	case expr.OpDiv:
		return g.Div(a, y)
	case expr.OpPow:
		return g.Div(g.Log(y), g.Log(a))
	case expr.OpXLogY:
		return g.Exp(g.Div(y, a))
	}
	return s.invertLeft(op, a, y)
}

// root solves f = 0 where f's numerator is linear or quadratic in the unknown.
func (s *solver) root(f expr.Node) expr.Node {
	g := s.g
	ratio, ok := s.asRatio(f, map[expr.Node]ratio{})
	if !ok {
		return expr.None
	}
	switch c := ratio.num; len(c) {
	case 2:
		return g.Neg(g.Div(c[0], c[1]))
	case 3:
		discriminant := g.Sub(g.Square(c[1]), g.Mul(g.Int(4), g.Mul(c[0], c[2])))
		return g.Div(g.Sub(s.either(g.Sqrt(discriminant)), c[1]), g.Mul(g.Int(2), c[2]))
	}
	return expr.None
}

// ratio is a quotient of polynomials in the unknown, lowest coefficient first.
type ratio struct{ num, den []expr.Node }

func (s *solver) asRatio(n expr.Node, done map[expr.Node]ratio) (r ratio, ok bool) {
	const highestDegree = 2
	g, one := s.g, []expr.Node{s.g.Int(1)}
	if r, ok := done[n]; ok {
		return r, true
	}
	switch {
	case n == s.unknown:
		return ratio{[]expr.Node{g.Int(0), g.Int(1)}, one}, true
	case !s.holds(n):
		return ratio{[]expr.Node{n}, one}, true
	}
	op := g.Op(n)
	if !slices.Contains([]expr.Op{expr.OpNeg, expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv}, op) && (op != expr.OpPowInt || g.Aux(n) != 2) {
		return r, false
	}
	x, xOK := s.asRatio(g.Arg(n, 0), done)
	if !xOK { // a failure is not remembered, so going on would repeat it at every level
		return r, false
	}
	y, yOK := s.asRatio(g.Arg(n, len(g.Args(n))-1), done)
	switch {
	case !yOK:
		return r, false
	case op == expr.OpNeg:
		r = ratio{s.combine(expr.OpSub, nil, x.num), x.den}
	case op == expr.OpDiv:
		r = ratio{s.multiply(x.num, y.den), s.multiply(x.den, y.num)}
	case op == expr.OpMul || op == expr.OpPowInt:
		r = ratio{s.multiply(x.num, y.num), s.multiply(x.den, y.den)}
	case slices.Equal(x.den, y.den):
		r = ratio{s.combine(op, x.num, y.num), x.den}
	default:
		r = ratio{s.combine(op, s.multiply(x.num, y.den), s.multiply(y.num, x.den)), s.multiply(x.den, y.den)}
	}
	if max(len(r.num), len(r.den)) > highestDegree+1 {
		return r, false
	}
	done[n] = r
	return r, true
}

func (s *solver) combine(op expr.Op, x, y []expr.Node) []expr.Node {
	zero := s.g.Int(0)
	z := slices.Repeat([]expr.Node{zero}, max(len(x), len(y)))
	copy(z, x)
	for i, c := range y {
		z[i] = s.g.Binary(op, z[i], c)
	}
	for len(z) > 1 && z[len(z)-1] == zero {
		z = z[:len(z)-1]
	}
	return z
}

func (s *solver) multiply(x, y []expr.Node) []expr.Node {
	zero := s.g.Int(0)
	z := slices.Repeat([]expr.Node{zero}, len(x)+len(y)-1)
	for i, a := range x {
		for j, b := range y {
			if a != zero && b != zero {
				z[i+j] = s.g.Add(z[i+j], s.g.Mul(a, b))
			}
		}
	}
	return z
}
