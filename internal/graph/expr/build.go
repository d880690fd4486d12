package expr

import (
	"math"
	"math/big"
)

// Unary applies a function of one number.
func (g *Graph) Unary(op Op, x Node) Node {
	if r, ok := g.RatValue(x); ok && unaries[op].Exact != nil {
		if v := unaries[op].Exact(r); v != nil {
			return g.Rat(v)
		}
	}
	inner := g.Op(x)
	switch {
	case op == OpNeg && inner == OpNeg, op == OpLog && inner == OpExp:
		return g.Arg(x, 0)
	case op == OpExp && inner == OpLog && g.IsNonNegative(g.Arg(x, 0)):
		return g.Arg(x, 0)
	case op == OpExp && g.IsInf(x, -1):
		return g.Int(0)
	case op == OpLog && g.IsInt(x, 0):
		return g.NegInf()
	case op == OpAbs && g.IsNonNegative(x):
		return x
	case op == OpSqrt && inner == OpPowInt && g.Aux(x) == 2:
		return g.Abs(g.Arg(x, 0))
	}
	return g.intern(op, 0, Ends{}, x)
}

// Binary applies a function of two numbers.
func (g *Graph) Binary(op Op, x, y Node) Node {
	a, xConstant := g.RatValue(x)
	b, yConstant := g.RatValue(y)
	if xConstant && yConstant && binaries[op].Exact != nil && g.folds(a, 1) && g.folds(b, 1) && (op != OpPow || g.foldsPower(a, b)) {
		if v := binaries[op].Exact(a, b); v != nil {
			return g.Rat(v)
		}
	}
	if n := g.simplifyBinary(op, x, y); n != None {
		return n
	}
	return g.intern(op, 0, Ends{}, x, y)
}

func (g *Graph) simplifyBinary(op Op, x, y Node) Node {
	switch op {
	case OpAdd:
		switch {
		case g.IsInt(x, 0):
			return y
		case g.IsInt(y, 0):
			return x
		}
	case OpSub:
		switch {
		case g.IsInt(y, 0):
			return x
		case g.IsInt(x, 0):
			return g.Neg(y)
		case x == y && g.IsReal(x):
			return g.Int(0)
		}
	case OpMul:
		switch {
		case g.IsInt(x, 1), g.IsInt(y, 0) && g.IsReal(x):
			return y
		case g.IsInt(y, 1), g.IsInt(x, 0) && g.IsReal(y):
			return x
		case g.IsInt(x, -1):
			return g.Neg(y)
		case g.IsInt(y, -1):
			return g.Neg(x)
		case x == y:
			return g.Square(x)
		}
	case OpDiv:
		switch {
		case g.IsInt(y, 1), g.IsInt(x, 0) && g.has(y, notZero):
			return x
		case x == y && g.has(y, notZero):
			return g.Int(1)
		}
	case OpMin, OpMax:
		if x == y {
			return x
		}
	case OpPow:
		return g.simplifyPow(x, y)
	case OpXLogY:
		switch {
		case g.IsInt(x, 0):
			return x
		case g.has(x, notZero):
			return g.Mul(x, g.Log(y))
		case x == y:
			return g.Unary(OpXLogX, x)
		}
	}
	return None
}

func (g *Graph) simplifyPow(x, y Node) Node {
	if g.Op(x) == OpExp && g.IsInt(g.Arg(x, 0), 1) {
		return g.Exp(y)
	}
	if k, ok := g.IntValue(y); ok && -math.MaxInt32 < k && k < math.MaxInt32 {
		return g.PowInt(x, int(k))
	}
	if r, ok := g.RatValue(y); ok && r.Cmp(big.NewRat(1, 2)) == 0 {
		return g.Sqrt(x)
	}
	return None
}

// PowInt is x^k.
func (g *Graph) PowInt(x Node, k int) Node {
	if r, ok := g.RatValue(x); ok && g.folds(r, k) {
		if v := exactPowInt(r, int64(k)); v != nil {
			return g.Rat(v)
		}
	}
	switch {
	case k == 1:
		return x
	case k != int(int32(k)):
		return g.intern(OpPow, 0, Ends{}, x, g.Int(int64(k)))
	case k == 0 && g.IsReal(x):
		return g.Int(1)
	case k%2 == 0 && (g.Op(x) == OpAbs || g.Op(x) == OpNeg):
		return g.PowInt(g.Arg(x, 0), k)
	case k%2 == 0 && g.Op(x) == OpSqrt && g.IsNonNegative(g.Arg(x, 0)):
		return g.PowInt(g.Arg(x, 0), k/2)
	}
	return g.intern(OpPowInt, int32(k), Ends{}, x)
}

// Polygamma is the k-th derivative of digamma.
func (g *Graph) Polygamma(x Node, k int) Node { return g.intern(OpPolygamma, int32(k), Ends{}, x) }

// BetaI is the regularised incomplete beta function. For small whole shapes it is the
// chance of at least a successes in a+b-1 trials, a polynomial that stays exact.
func (g *Graph) BetaI(a, b, x Node) Node {
	const mostSymbolic, mostRational = 32, 400
	i, aWhole := g.IntValue(a)
	j, bWhole := g.IntValue(b)
	most := int64(mostSymbolic)
	if g.Op(x) == OpRat {
		most = mostRational
	}
	if !aWhole || !bWhole || min(i, j) < 1 || max(i, j) > most || i+j > most {
		return g.intern(OpBetaI, 0, Ends{}, a, b, x)
	}
	var terms []Node
	for n, k := i+j-1, i; k <= n; k++ {
		ways := g.Binary(OpChoose, g.Int(n), g.Int(k))
		terms = append(terms, g.Product(ways, g.PowInt(x, int(k)), g.PowInt(g.Sub(g.Int(1), x), int(n-k))))
	}
	return g.Require(g.And(g.LessEq(g.Int(0), x), g.LessEq(x, g.Int(1))), g.Total(terms...), "a probability must be in [0, 1]")
}

// Spectral applies f to the symmetric n by n matrix with the given entries, row by row.
func (g *Graph) Spectral(f SpectralFunction, n int, entries []Node) []Node {
	tuple := g.intern(OpSpectral, int32(f), Ends{}, entries...)
	if f != Eigenvalues {
		n *= n
	}
	picks := make([]Node, n)
	for i := range picks {
		picks[i] = g.intern(OpPick, int32(i), Ends{}, tuple)
	}
	return picks
}

// Total adds the terms pairwise, which keeps the graph shallow. It is 0 for none.
func (g *Graph) Total(terms ...Node) Node { return g.pairwise(OpAdd, 0, terms) }

// Product multiplies the factors. It is 1 for none.
func (g *Graph) Product(factors ...Node) Node { return g.pairwise(OpMul, 1, factors) }

func (g *Graph) pairwise(op Op, identity int64, xs []Node) Node {
	switch len(xs) {
	case 0:
		return g.Int(identity)
	case 1:
		return xs[0]
	}
	half := (len(xs) + 1) / 2
	return g.Binary(op, g.pairwise(op, identity, xs[:half]), g.pairwise(op, identity, xs[half:]))
}

// Shorthands for the commonest operations.

func (g *Graph) Add(x, y Node) Node   { return g.Binary(OpAdd, x, y) }
func (g *Graph) Sub(x, y Node) Node   { return g.Binary(OpSub, x, y) }
func (g *Graph) Mul(x, y Node) Node   { return g.Binary(OpMul, x, y) }
func (g *Graph) Div(x, y Node) Node   { return g.Binary(OpDiv, x, y) }
func (g *Graph) Min(x, y Node) Node   { return g.Binary(OpMin, x, y) }
func (g *Graph) Max(x, y Node) Node   { return g.Binary(OpMax, x, y) }
func (g *Graph) Pow(x, y Node) Node   { return g.Binary(OpPow, x, y) }
func (g *Graph) XLogY(x, y Node) Node { return g.Binary(OpXLogY, x, y) }
func (g *Graph) Neg(x Node) Node      { return g.Unary(OpNeg, x) }
func (g *Graph) Abs(x Node) Node      { return g.Unary(OpAbs, x) }
func (g *Graph) Floor(x Node) Node    { return g.Unary(OpFloor, x) }
func (g *Graph) Ceil(x Node) Node     { return g.Neg(g.Floor(g.Neg(x))) }
func (g *Graph) Sqrt(x Node) Node     { return g.Unary(OpSqrt, x) }
func (g *Graph) Exp(x Node) Node      { return g.Unary(OpExp, x) }
func (g *Graph) Log(x Node) Node      { return g.Unary(OpLog, x) }
func (g *Graph) Square(x Node) Node   { return g.PowInt(x, 2) }
func (g *Graph) Half(x Node) Node     { return g.Div(x, g.Int(2)) }

// Sigmoid is 1/(1 + exp(-x)).
func (g *Graph) Sigmoid(x Node) Node { return g.Div(g.Int(1), g.Add(g.Int(1), g.Exp(g.Neg(x)))) }

// NormalCDF is the standard normal distribution function, accurate in its lower tail.
func (g *Graph) NormalCDF(x Node) Node {
	return g.Half(g.Unary(OpErfc, g.Div(g.Neg(x), g.Sqrt(g.Int(2)))))
}

// NormalPDF is the standard normal density.
func (g *Graph) NormalPDF(x Node) Node {
	return g.Div(g.Exp(g.Neg(g.Half(g.Square(x)))), g.Sqrt(g.Mul(g.Int(2), g.Pi())))
}
