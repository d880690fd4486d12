package expr

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// Binary is everything that we know about a function of two numbers.
type Binary struct {
	Name  string
	Box   func(x, y interval.Interval) interval.Interval
	Big   func(x, y bigival.Interval, prec uint) bigival.Interval
	Exact func(x, y *big.Rat) *big.Rat
	// Deriv is the derivative, given those of the arguments, or None if we have no formula.
	Deriv func(g *Graph, x, y, dx, dy Node) Node
	Break Break
}

// BinaryOf is the table entry of op.
func BinaryOf(op Op) *Binary { return &binaries[op] }

var binaries [opCount]Binary

func init() {
	defineArithmetic()
	definePowers()
}

func defineArithmetic() {
	binaries[OpAdd] = Binary{
		Name: "+", Box: interval.Add, Big: bigival.Add, Exact: exactArithmetic((*big.Rat).Add), Break: smooth,
		Deriv: func(g *Graph, _, _, dx, dy Node) Node { return g.Add(dx, dy) },
	}
	binaries[OpSub] = Binary{
		Name: "-", Box: interval.Sub, Big: bigival.Sub, Exact: exactArithmetic((*big.Rat).Sub), Break: smooth,
		Deriv: func(g *Graph, _, _, dx, dy Node) Node { return g.Sub(dx, dy) },
	}
	binaries[OpMul] = Binary{
		Name: "*", Box: interval.Mul, Big: bigival.Mul, Exact: exactArithmetic((*big.Rat).Mul), Break: smooth,
		Deriv: func(g *Graph, x, y, dx, dy Node) Node { return g.Add(g.times(dx, y), g.times(dy, x)) },
	}
	binaries[OpDiv] = Binary{
		Name: "/", Box: interval.Div, Big: bigival.Div, Exact: exactDiv, Break: smooth,
		Deriv: func(g *Graph, x, y, dx, dy Node) Node {
			return g.Sub(g.over(dx, y), g.over(g.times(dy, x), g.Square(y)))
		},
	}
	binaries[OpMin] = Binary{
		Name: "min", Box: interval.Min, Big: bigival.Min, Exact: exactExtreme(-1),
		Break: Break{Kind: Kink, Sides: bothArguments},
		Deriv: func(g *Graph, x, y, dx, dy Node) Node { return g.If(g.LessEq(x, y), dx, dy) },
	}
	binaries[OpMax] = Binary{
		Name: "max", Box: interval.Max, Big: bigival.Max, Exact: exactExtreme(1),
		Break: Break{Kind: Kink, Sides: bothArguments},
		Deriv: func(g *Graph, x, y, dx, dy Node) Node { return g.If(g.LessEq(y, x), dx, dy) },
	}
}

func definePowers() {
	binaries[OpPow] = Binary{
		Name: "^", Box: interval.Pow, Big: bigival.Pow, Exact: exactPow,
		Break: Break{Kind: Jump, Where: powerJumps},
		Deriv: func(g *Graph, x, y, dx, dy Node) Node {
			inBase := g.Mul(y, g.Pow(x, g.Sub(y, g.Int(1))))
			return g.Add(g.times(dx, inBase), g.times(dy, g.Mul(g.Pow(x, y), g.Log(x))))
		},
	}
	binaries[OpXLogY] = Binary{
		Name: "xlogy", Box: interval.XLogY, Big: bigival.XLogY,
		Break: Break{Kind: Jump, Where: xLogYJumps},
		Deriv: func(g *Graph, x, y, dx, dy Node) Node {
			return g.Add(g.times(dx, g.Log(y)), g.over(g.times(dy, x), y))
		},
	}
	binaries[OpChoose] = Binary{
		Name: "choose", Box: interval.Choose, Big: bigival.Choose, Exact: exactChoose,
		Break: Break{Kind: Jump, Where: chooseJumps},
		Deriv: func(*Graph, Node, Node, Node, Node) Node { return None },
	}
	binaries[OpGammaP] = Binary{
		Name: "gammap", Box: interval.GammaP, Big: bigival.GammaP, Break: smooth,
		Deriv: func(g *Graph, a, x, da, dx Node) Node {
			if !g.IsInt(da, 0) {
				return None
			}
			density := g.Mul(g.Pow(x, g.Sub(a, g.Int(1))), g.Exp(g.Neg(x)))
			return g.times(dx, g.Div(density, g.Unary(OpGamma, a)))
		},
	}
}
