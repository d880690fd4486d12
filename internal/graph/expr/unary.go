package expr

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// Unary is everything that we know about a function of one number.
type Unary struct {
	Name  string
	Box   func(x interval.Interval) interval.Interval
	Big   func(x bigival.Interval, prec uint) bigival.Interval
	Exact func(x *big.Rat) *big.Rat
	// Deriv is the derivative at x, where the function has one.
	Deriv func(g *Graph, x Node) Node
	Break Break
}

// UnaryOf is the table entry of op.
func UnaryOf(op Op) *Unary { return &unaries[op] }

var unaries [opCount]Unary

func init() {
	defineSigns()
	defineExponentials()
	defineTrigonometric()
	defineSpecial()
}

func defineSigns() {
	unaries[OpNeg] = Unary{
		Name: "neg", Box: interval.Neg, Big: bigival.Neg, Break: smooth,
		Exact: func(x *big.Rat) *big.Rat { return new(big.Rat).Neg(x) },
		Deriv: func(g *Graph, _ Node) Node { return g.Int(-1) },
	}
	unaries[OpNear] = Unary{
		Name: "near", Box: interval.Near, Big: bigival.Near, Break: smooth,
		Deriv: func(g *Graph, _ Node) Node { return g.Int(1) },
	}
	unaries[OpAbs] = Unary{
		Name: "abs", Box: interval.Abs, Big: bigival.Abs,
		Break: Break{Kind: Kink, Sides: against0},
		Exact: func(x *big.Rat) *big.Rat { return new(big.Rat).Abs(x) },
		Deriv: func(g *Graph, x Node) Node { return g.Unary(OpSign, x) },
	}
	unaries[OpSign] = Unary{
		Name: "sign", Box: interval.Sign, Big: bigival.Sign,
		Break: Break{Kind: Step, Sides: against0},
		Exact: func(x *big.Rat) *big.Rat { return big.NewRat(int64(x.Sign()), 1) },
		Deriv: func(g *Graph, _ Node) Node { return g.Int(0) },
	}
	unaries[OpFloor] = Unary{
		Name: "floor", Box: interval.Floor, Big: bigival.Floor, Exact: exactFloor,
		Break: Break{Kind: Step, Sides: againstItself},
		Deriv: func(g *Graph, _ Node) Node { return g.Int(0) },
	}
	unaries[OpSqrt] = Unary{
		Name: "sqrt", Box: interval.Sqrt, Big: bigival.Sqrt, Break: smooth,
		Exact: func(x *big.Rat) *big.Rat { return exactRoot(x, 2) },
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Frac(1, 2), g.Sqrt(x)) },
	}
}

func defineExponentials() {
	unaries[OpExp] = Unary{
		Name: "exp", Box: interval.Exp, Big: bigival.Exp, Exact: exactOnlyAt(0, 1), Break: smooth,
		Deriv: (*Graph).Exp,
	}
	unaries[OpExpm1] = Unary{
		Name: "expm1", Box: interval.Expm1, Big: bigival.Expm1, Exact: exactOnlyAt(0, 0), Break: smooth,
		Deriv: (*Graph).Exp,
	}
	unaries[OpLog] = Unary{
		Name: "log", Box: interval.Log, Big: bigival.Log, Exact: exactOnlyAt(1, 0), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), x) },
	}
	unaries[OpLog1p] = Unary{
		Name: "log1p", Box: interval.Log1p, Big: bigival.Log1p, Exact: exactOnlyAt(0, 0), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), g.Add(g.Int(1), x)) },
	}
	unaries[OpSoftplus] = Unary{
		Name: "softplus", Box: interval.Softplus, Big: bigival.Softplus, Break: smooth,
		Deriv: (*Graph).Sigmoid,
	}
	unaries[OpXLogX] = Unary{
		Name: "xlogx", Box: interval.XLogX, Big: bigival.XLogX, Exact: exactZeroAt(0, 1), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Add(g.Int(1), g.Log(x)) },
	}
	unaries[OpSinh] = Unary{
		Name: "sinh", Box: interval.Sinh, Big: bigival.Sinh, Exact: exactOnlyAt(0, 0), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Unary(OpCosh, x) },
	}
	unaries[OpCosh] = Unary{
		Name: "cosh", Box: interval.Cosh, Big: bigival.Cosh, Exact: exactOnlyAt(0, 1), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Unary(OpSinh, x) },
	}
	unaries[OpTanh] = Unary{
		Name: "tanh", Box: interval.Tanh, Big: bigival.Tanh, Exact: exactOnlyAt(0, 0), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), g.Square(g.Unary(OpCosh, x))) },
	}
}

func defineTrigonometric() {
	unaries[OpSin] = Unary{
		Name: "sin", Box: interval.Sin, Big: bigival.Sin, Exact: exactOnlyAt(0, 0), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Unary(OpCos, x) },
	}
	unaries[OpCos] = Unary{
		Name: "cos", Box: interval.Cos, Big: bigival.Cos, Exact: exactOnlyAt(0, 1), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Neg(g.Unary(OpSin, x)) },
	}
	unaries[OpAtan] = Unary{
		Name: "atan", Box: interval.Atan, Big: bigival.Atan, Exact: exactOnlyAt(0, 0), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), g.Add(g.Int(1), g.Square(x))) },
	}
	unaries[OpAsin] = Unary{
		Name: "asin", Box: interval.Asin, Big: bigival.Asin, Exact: exactOnlyAt(0, 0), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), g.Sqrt(g.Sub(g.Int(1), g.Square(x)))) },
	}
}

func defineSpecial() {
	bell := func(g *Graph, x Node) Node {
		return g.Div(g.Mul(g.Int(2), g.Exp(g.Neg(g.Square(x)))), g.Sqrt(g.Pi()))
	}
	unaries[OpErf] = Unary{
		Name: "erf", Box: interval.Erf, Big: bigival.Erf, Exact: exactOnlyAt(0, 0), Break: smooth,
		Deriv: bell,
	}
	unaries[OpErfc] = Unary{
		Name: "erfc", Box: interval.Erfc, Big: bigival.Erfc, Exact: exactOnlyAt(0, 1), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Neg(bell(g, x)) },
	}
	unaries[OpGamma] = Unary{
		Name: "gamma", Box: interval.Gamma, Big: bigival.Gamma, Exact: exactGamma, Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Mul(g.Unary(OpGamma, x), g.Polygamma(x, 0)) },
	}
	unaries[OpLgamma] = Unary{
		Name: "lgamma", Box: interval.Lgamma, Big: bigival.Lgamma, Exact: exactZeroAt(1, 2), Break: smooth,
		Deriv: func(g *Graph, x Node) Node { return g.Polygamma(x, 0) },
	}
	unaries[OpLambertW] = Unary{
		Name: "lambertw", Box: interval.LambertW, Big: bigival.LambertW, Exact: exactOnlyAt(0, 0), Break: smooth,
		Deriv: func(g *Graph, x Node) Node {
			w := g.Unary(OpLambertW, x)
			return g.Div(g.Exp(g.Neg(w)), g.Add(g.Int(1), w))
		},
	}
}
