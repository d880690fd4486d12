package interval

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// function is one enclosure in both packages.
type function struct {
	arity int
	float func(args []Interval) Interval
	big   func(args []bigival.Interval, prec uint) bigival.Interval
	cases int // a test draws this many for each of rapid's
}

func unary(f func(Interval) Interval, b bigFunc, cases int) function {
	return function{1, func(a []Interval) Interval { return f(a[0]) },
		func(a []bigival.Interval, prec uint) bigival.Interval { return b(a[0], prec) }, cases}
}

func binary(f func(x, y Interval) Interval, b func(x, y bigival.Interval, prec uint) bigival.Interval, cases int) function {
	return function{2, func(a []Interval) Interval { return f(a[0], a[1]) },
		func(a []bigival.Interval, prec uint) bigival.Interval { return b(a[0], a[1], prec) }, cases}
}

func indexed(f func(Interval, int) Interval, b func(bigival.Interval, int, uint) bigival.Interval, n, cases int) function {
	return unary(func(x Interval) Interval { return f(x, n) },
		func(x bigival.Interval, prec uint) bigival.Interval { return b(x, n, prec) }, cases)
}

var functions = map[string]function{
	"Neg": unary(Neg, bigival.Neg, 5), "Abs": unary(Abs, bigival.Abs, 5), "Sign": unary(Sign, bigival.Sign, 5),
	"Floor": unary(Floor, bigival.Floor, 10), "Sqrt": unary(Sqrt, bigival.Sqrt, 10),
	"Exp": unary(Exp, bigival.Exp, 20), "Expm1": unary(Expm1, bigival.Expm1, 10),
	"Log": unary(Log, bigival.Log, 20), "Log1p": unary(Log1p, bigival.Log1p, 10),
	"Softplus": unary(Softplus, bigival.Softplus, 10), "XLogX": unary(XLogX, bigival.XLogX, 10),
	"Sin": unary(Sin, bigival.Sin, 10), "Cos": unary(Cos, bigival.Cos, 10),
	"Atan": unary(Atan, bigival.Atan, 10), "Asin": unary(Asin, bigival.Asin, 10),
	"Sinh": unary(Sinh, bigival.Sinh, 10), "Cosh": unary(Cosh, bigival.Cosh, 10), "Tanh": unary(Tanh, bigival.Tanh, 10),
	"Erf": unary(Erf, bigival.Erf, 10), "Erfc": unary(Erfc, bigival.Erfc, 10),
	"Gamma": unary(Gamma, bigival.Gamma, 3), "Lgamma": unary(Lgamma, bigival.Lgamma, 3),
	"LambertW": unary(LambertW, bigival.LambertW, 2),
	"Digamma":  indexed(Polygamma, bigival.Polygamma, 0, 2), "Trigamma": indexed(Polygamma, bigival.Polygamma, 1, 1),
	"Polygamma20": indexed(Polygamma, bigival.Polygamma, 20, 1),
	"Square":      indexed(PowInt, bigival.PowInt, 2, 5), "Cube": indexed(PowInt, bigival.PowInt, 3, 5),
	"InverseSquare": indexed(PowInt, bigival.PowInt, -2, 5), "Power-37": indexed(PowInt, bigival.PowInt, -37, 5),
	"Add": binary(Add, bigival.Add, 30), "Sub": binary(Sub, bigival.Sub, 30),
	"Mul": binary(Mul, bigival.Mul, 30), "Div": binary(Div, bigival.Div, 30),
	"Min": binary(Min, bigival.Min, 10), "Max": binary(Max, bigival.Max, 10),
	"Pow": binary(Pow, bigival.Pow, 30), "XLogY": binary(XLogY, bigival.XLogY, 10),
	"Choose": binary(Choose, bigival.Choose, 3), "GammaP": binary(GammaP, bigival.GammaP, 2),
	"BetaI": {3, func(a []Interval) Interval { return BetaI(a[0], a[1], a[2]) },
		func(a []bigival.Interval, prec uint) bigival.Interval { return bigival.BetaI(a[0], a[1], a[2], prec) }, 2},
}

// draws makes inputs from a seed that rapid chooses. Its own floats crowd too near 0.
type draws struct{ *rand.Rand }

func check(cases int, property func(*rapid.T, draws)) func(*testing.T) {
	return rapid.MakeCheck(func(t *rapid.T) {
		d := draws{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))}
		for range cases {
			property(t, d)
		}
	})
}

var landmarks = []float64{
	0, 0, 0, 1, 1, 2, 0.5, 3, 4, 0.125, math.Pi, math.Pi / 2, 1 / math.E, 1.4616321449683623, 0x1p53, 0x1p-55,
	709.782712893384, 745.1332191019411, 171.6243769563027, 27.2, expReach, logReach, 0.75, 1.5, 20, 40, 50,
	math.MaxFloat64, math.SmallestNonzeroFloat64, 0x1p-1022, safeMin, safeMax,
}

// number favours landmarks and their neighbours, and covers every exponent.
func (d draws) number() float64 {
	var v float64
	switch d.IntN(8) {
	case 0:
		v = math.Float64frombits(d.Uint64N(0x7ff << 52))
	case 1:
		v = float64(d.IntN(24)) / float64(1+d.IntN(2))
	case 2, 3:
		v = landmarks[d.IntN(len(landmarks))]
	case 4:
		v = min(math.MaxFloat64, landmarks[d.IntN(len(landmarks))]*(1+math.Ldexp(2*d.Float64()-1, -d.IntN(55))))
	case 5:
		v = math.Ldexp(d.Float64(), d.IntN(80)-68)
	default:
		v = math.Ldexp(d.Float64(), d.IntN(6))
	}
	if d.IntN(3) == 0 {
		return -v
	}
	return v
}

func (d draws) box() Interval {
	a, b := d.number(), d.number()
	switch d.IntN(10) {
	case 0:
		b = a
	case 1, 2:
		b = a * (1 - math.Ldexp(d.Float64(), -d.IntN(53)))
	case 3:
		b = math.Inf(d.IntN(2) - 1)
	}
	x := NewOpen(min(a, b), max(a, b), d.IntN(3) == 0, d.IntN(3) == 0)
	if d.IntN(20) == 0 {
		x = Empty()
	}
	for _, special := range []Interval{PosInf(), NegInf(), Undefined()} {
		if d.IntN(10) == 0 {
			x = Hull(x, special)
		}
	}
	if x.IsEmpty() {
		return d.box()
	}
	return x
}

// member returns one outcome of x. It favours the ends, and may lie between two float64.
func (d draws) member(x Interval) bigival.Interval {
	const w = 2400
	for {
		var v bigival.Interval
		switch kind := d.IntN(10); {
		case kind < 3:
			v = bigival.Point([]float64{math.Inf(1), math.Inf(-1), math.NaN()}[kind])
		case kind < 5:
			v = bigival.Point([]float64{x.Lo(), x.Hi()}[kind-3])
		case kind < 7 || !x.RealPart().IsBounded():
			v = bigival.Mul(bigival.Point(d.number()), bigival.Point(float64(1+d.IntN(2))), w)
		default:
			from, to := bigival.Point(x.Lo()), bigival.Point(x.Hi())
			if d.IntN(2) == 0 {
				from, to = to, from
			}
			share := bigival.Point(math.Ldexp(d.Float64(), -d.IntN(2)*d.IntN(70)))
			v = bigival.Add(from, bigival.Mul(bigival.Sub(to, from, w), share, w), w)
		}
		if v.Overlaps(x.Big()) {
			return v
		}
	}
}
