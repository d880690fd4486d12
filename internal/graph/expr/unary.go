package expr

import (
	"math"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/internal/propose/column"
)

// Unary is everything that we know about a function of one number.
type Unary struct {
	Name string
	// Float proposes and never decides. Slope is its derivative at x, given y = Float(x).
	Float func(x float64) float64
	Slope func(x, y float64) float64
	Box   func(x interval.Interval) interval.Interval
	Big   func(x bigival.Interval, prec uint) bigival.Interval
	Exact func(x *big.Rat) *big.Rat
	// Deriv is the derivative at x, where the function has one.
	Deriv func(g *Graph, x Node) Node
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

func flat(_, _ float64) float64 { return 0 }
func unit(_, _ float64) float64 { return 1 }

func defineSigns() {
	unaries[OpNeg] = Unary{
		Name: "neg", Float: func(x float64) float64 { return -x }, Slope: unit, Box: interval.Neg, Big: bigival.Neg,
		Exact: func(x *big.Rat) *big.Rat { return new(big.Rat).Neg(x) },
		Deriv: func(g *Graph, _ Node) Node { return g.Int(-1) },
	}
	unaries[OpNear] = Unary{
		Name: "near", Float: func(x float64) float64 { return x }, Slope: unit, Box: interval.Near, Big: bigival.Near,
		Deriv: func(g *Graph, _ Node) Node { return g.Int(1) },
	}
	unaries[OpAbs] = Unary{
		Name: "abs", Float: math.Abs, Slope: unit, Box: interval.Abs, Big: bigival.Abs,
		Exact: func(x *big.Rat) *big.Rat { return new(big.Rat).Abs(x) },
		Deriv: func(g *Graph, x Node) Node { return g.Unary(OpSign, x) },
	}
	unaries[OpSign] = Unary{
		Name: "sign", Float: floatSign, Slope: flat, Box: interval.Sign, Big: bigival.Sign,
		Exact: func(x *big.Rat) *big.Rat { return big.NewRat(int64(x.Sign()), 1) },
		Deriv: func(g *Graph, _ Node) Node { return g.Int(0) },
	}
	unaries[OpFloor] = Unary{
		Name: "floor", Float: math.Floor, Slope: flat, Box: interval.Floor, Big: bigival.Floor, Exact: exactFloor,
		Deriv: func(g *Graph, _ Node) Node { return g.Int(0) },
	}
	unaries[OpSqrt] = Unary{
		Name: "sqrt", Float: math.Sqrt, Box: interval.Sqrt, Big: bigival.Sqrt,
		Slope: func(_, y float64) float64 { return 0.5 / y },
		Exact: func(x *big.Rat) *big.Rat { return exactRoot(x, 2) },
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Frac(1, 2), g.Sqrt(x)) },
	}
}

func defineExponentials() {
	unaries[OpExp] = Unary{
		Name: "exp", Float: math.Exp, Box: interval.Exp, Big: bigival.Exp, Exact: exactOnlyAt(0, 1),
		Slope: func(_, y float64) float64 { return y },
		Deriv: (*Graph).Exp,
	}
	unaries[OpExpm1] = Unary{
		Name: "expm1", Float: math.Expm1, Box: interval.Expm1, Big: bigival.Expm1, Exact: exactOnlyAt(0, 0),
		Slope: func(_, y float64) float64 { return y + 1 },
		Deriv: (*Graph).Exp,
	}
	unaries[OpLog] = Unary{
		Name: "log", Float: column.ScalarLog, Box: interval.Log, Big: bigival.Log, Exact: exactOnlyAt(1, 0),
		Slope: func(x, _ float64) float64 { return 1 / x },
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), x) },
	}
	unaries[OpLog1p] = Unary{
		Name: "log1p", Float: math.Log1p, Box: interval.Log1p, Big: bigival.Log1p, Exact: exactOnlyAt(0, 0),
		Slope: func(x, _ float64) float64 { return 1 / (1 + x) },
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), g.Add(g.Int(1), x)) },
	}
	unaries[OpSoftplus] = Unary{
		Name: "softplus", Float: floatSoftplus, Box: interval.Softplus, Big: bigival.Softplus,
		Slope: func(_, y float64) float64 { return min(y, 1) },
		Deriv: (*Graph).Sigmoid,
	}
	unaries[OpXLogX] = Unary{
		Name: "xlogx", Box: interval.XLogX, Big: bigival.XLogX, Exact: exactZeroAt(0, 1),
		Float: func(x float64) float64 { return floatXLogY(x, x) },
		Slope: func(x, y float64) float64 { return 1 + y/x },
		Deriv: func(g *Graph, x Node) Node { return g.Add(g.Int(1), g.Log(x)) },
	}
	unaries[OpSinh] = Unary{
		Name: "sinh", Float: math.Sinh, Box: interval.Sinh, Big: bigival.Sinh, Exact: exactOnlyAt(0, 0),
		Slope: func(_, y float64) float64 { return 1 + math.Abs(y) },
		Deriv: func(g *Graph, x Node) Node { return g.Unary(OpCosh, x) },
	}
	unaries[OpCosh] = Unary{
		Name: "cosh", Float: math.Cosh, Box: interval.Cosh, Big: bigival.Cosh, Exact: exactOnlyAt(0, 1),
		Slope: func(_, y float64) float64 { return y },
		Deriv: func(g *Graph, x Node) Node { return g.Unary(OpSinh, x) },
	}
	unaries[OpTanh] = Unary{
		Name: "tanh", Float: math.Tanh, Box: interval.Tanh, Big: bigival.Tanh, Exact: exactOnlyAt(0, 0),
		Slope: func(_, y float64) float64 { return 1 - y*y },
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), g.Square(g.Unary(OpCosh, x))) },
	}
}

func defineTrigonometric() {
	unaries[OpSin] = Unary{
		Name: "sin", Float: math.Sin, Slope: unit, Box: interval.Sin, Big: bigival.Sin, Exact: exactOnlyAt(0, 0),
		Deriv: func(g *Graph, x Node) Node { return g.Unary(OpCos, x) },
	}
	unaries[OpCos] = Unary{
		Name: "cos", Float: math.Cos, Slope: unit, Box: interval.Cos, Big: bigival.Cos, Exact: exactOnlyAt(0, 1),
		Deriv: func(g *Graph, x Node) Node { return g.Neg(g.Unary(OpSin, x)) },
	}
	unaries[OpAtan] = Unary{
		Name: "atan", Float: math.Atan, Box: interval.Atan, Big: bigival.Atan, Exact: exactOnlyAt(0, 0),
		Slope: func(x, _ float64) float64 { return 1 / (1 + x*x) },
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), g.Add(g.Int(1), g.Square(x))) },
	}
	unaries[OpAsin] = Unary{
		Name: "asin", Float: math.Asin, Box: interval.Asin, Big: bigival.Asin, Exact: exactOnlyAt(0, 0),
		Slope: func(x, _ float64) float64 { return 1 / math.Sqrt(1-x*x) },
		Deriv: func(g *Graph, x Node) Node { return g.Div(g.Int(1), g.Sqrt(g.Sub(g.Int(1), g.Square(x)))) },
	}
}

func defineSpecial() {
	bellSlope := func(x, _ float64) float64 { return 2 / math.SqrtPi * math.Exp(-x*x) }
	bell := func(g *Graph, x Node) Node {
		return g.Div(g.Mul(g.Int(2), g.Exp(g.Neg(g.Square(x)))), g.Sqrt(g.Pi()))
	}
	unaries[OpErf] = Unary{
		Name: "erf", Float: math.Erf, Slope: bellSlope, Box: interval.Erf, Big: bigival.Erf, Exact: exactOnlyAt(0, 0),
		Deriv: bell,
	}
	unaries[OpErfc] = Unary{
		Name: "erfc", Float: math.Erfc, Slope: bellSlope, Box: interval.Erfc, Big: bigival.Erfc, Exact: exactOnlyAt(0, 1),
		Deriv: func(g *Graph, x Node) Node { return g.Neg(bell(g, x)) },
	}
	unaries[OpGamma] = Unary{
		Name: "gamma", Float: floatGamma, Box: interval.Gamma, Big: bigival.Gamma, Exact: exactGamma,
		Slope: func(x, y float64) float64 { return y * FloatPolygamma(x, 0) },
		Deriv: func(g *Graph, x Node) Node { return g.Mul(g.Unary(OpGamma, x), g.Polygamma(x, 0)) },
	}
	unaries[OpLgamma] = Unary{
		Name: "lgamma", Float: floatLgamma, Box: interval.Lgamma, Big: bigival.Lgamma, Exact: exactZeroAt(1, 2),
		Slope: func(x, _ float64) float64 { return FloatPolygamma(x, 0) },
		Deriv: func(g *Graph, x Node) Node { return g.Polygamma(x, 0) },
	}
	unaries[OpLambertW] = Unary{
		Name: "lambertw", Float: floatLambertW, Box: interval.LambertW, Big: bigival.LambertW, Exact: exactOnlyAt(0, 0),
		Slope: func(_, y float64) float64 { return math.Exp(-y) / (1 + y) },
		Deriv: func(g *Graph, x Node) Node {
			w := g.Unary(OpLambertW, x)
			return g.Div(g.Exp(g.Neg(w)), g.Add(g.Int(1), w))
		},
	}
}
