package bigival

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// function is any enclosure, with its arguments in a slice.
type function struct {
	arity int
	apply func(args []Interval, prec uint) Interval
}

func unary(f func(Interval, uint) Interval) function {
	return function{1, func(a []Interval, prec uint) Interval { return f(a[0], prec) }}
}

func binary(f func(x, y Interval, prec uint) Interval) function {
	return function{2, func(a []Interval, prec uint) Interval { return f(a[0], a[1], prec) }}
}

func indexed(f func(Interval, int, uint) Interval, n int) function {
	return unary(func(x Interval, prec uint) Interval { return f(x, n, prec) })
}

var functions = map[string]function{
	"Neg": unary(Neg), "Abs": unary(Abs), "Sign": unary(Sign), "Floor": unary(Floor), "Sqrt": unary(Sqrt),
	"Exp": unary(Exp), "Expm1": unary(Expm1), "Log": unary(Log), "Log1p": unary(Log1p), "Softplus": unary(Softplus),
	"Sin": unary(Sin), "Cos": unary(Cos), "Atan": unary(Atan), "Asin": unary(Asin),
	"Sinh": unary(Sinh), "Cosh": unary(Cosh), "Tanh": unary(Tanh), "Erf": unary(Erf), "Erfc": unary(Erfc),
	"Gamma": unary(Gamma), "Lgamma": unary(Lgamma), "LambertW": unary(LambertW), "XLogX": unary(XLogX),
	"Digamma": indexed(Polygamma, 0), "Trigamma": indexed(Polygamma, 1), "Polygamma4": indexed(Polygamma, 4),
	"Square": indexed(PowInt, 2), "Cube": indexed(PowInt, 3), "InverseSquare": indexed(PowInt, -2),
	"Add": binary(Add), "Sub": binary(Sub), "Mul": binary(Mul), "Div": binary(Div), "Min": binary(Min), "Max": binary(Max),
	"Pow": binary(Pow), "XLogY": binary(XLogY), "Choose": binary(Choose), "GammaP": binary(GammaP),
	"BetaI": {3, func(a []Interval, prec uint) Interval { return BetaI(a[0], a[1], a[2], prec) }},
}
