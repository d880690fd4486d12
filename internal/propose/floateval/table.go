package floateval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// unary is a function of one number, with the size of its slope at x, given its value y there.
type unary struct {
	value func(x float64) float64
	slope func(x, y float64) float64
}

func flat(_, _ float64) float64 { return 0 }
func unit(_, _ float64) float64 { return 1 }

func bellSlope(x, _ float64) float64 { return 2 / math.SqrtPi * math.Exp(-x*x) }

var unaries = [...]unary{
	expr.OpNeg:      {func(x float64) float64 { return -x }, unit},
	expr.OpNear:     {func(x float64) float64 { return x }, unit},
	expr.OpAbs:      {math.Abs, unit},
	expr.OpSign:     {floatSign, flat},
	expr.OpFloor:    {math.Floor, flat},
	expr.OpSqrt:     {math.Sqrt, func(_, y float64) float64 { return 0.5 / y }},
	expr.OpExp:      {math.Exp, func(_, y float64) float64 { return y }},
	expr.OpExpm1:    {math.Expm1, func(_, y float64) float64 { return y + 1 }},
	expr.OpLog:      {floatLog, func(x, _ float64) float64 { return 1 / x }},
	expr.OpLog1p:    {math.Log1p, func(x, _ float64) float64 { return 1 / (1 + x) }},
	expr.OpSoftplus: {floatSoftplus, func(_, y float64) float64 { return min(y, 1) }},
	expr.OpXLogX:    {func(x float64) float64 { return floatXLogY(x, x) }, func(x, y float64) float64 { return 1 + y/x }},
	expr.OpSinh:     {math.Sinh, func(_, y float64) float64 { return 1 + math.Abs(y) }},
	expr.OpCosh:     {math.Cosh, func(_, y float64) float64 { return y }},
	expr.OpTanh:     {math.Tanh, func(_, y float64) float64 { return 1 - y*y }},
	expr.OpSin:      {math.Sin, unit},
	expr.OpCos:      {math.Cos, unit},
	expr.OpAtan:     {math.Atan, func(x, _ float64) float64 { return 1 / (1 + x*x) }},
	expr.OpAsin:     {math.Asin, func(x, _ float64) float64 { return 1 / math.Sqrt(1-x*x) }},
	expr.OpErf:      {math.Erf, bellSlope},
	expr.OpErfc:     {math.Erfc, bellSlope},
	expr.OpGamma:    {floatGamma, func(x, y float64) float64 { return y * floatPolygamma(x, 0) }},
	expr.OpLgamma:   {floatLgamma, func(x, _ float64) float64 { return floatPolygamma(x, 0) }},
	expr.OpLambertW: {floatLambertW, func(_, y float64) float64 { return math.Exp(-y) / (1 + y) }},
}

var binaries = [...]func(x, y float64) float64{
	expr.OpAdd:    func(x, y float64) float64 { return x + y },
	expr.OpSub:    func(x, y float64) float64 { return x - y },
	expr.OpMul:    func(x, y float64) float64 { return x * y },
	expr.OpDiv:    floatDiv,
	expr.OpMin:    func(x, y float64) float64 { return min(x, y) },
	expr.OpMax:    func(x, y float64) float64 { return max(x, y) },
	expr.OpPow:    floatPow,
	expr.OpXLogY:  floatXLogY,
	expr.OpChoose: floatChoose,
	expr.OpGammaP: floatGammaP,
}
