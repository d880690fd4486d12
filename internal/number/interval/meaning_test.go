package interval

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// parse reads sets such as "(0,1]|+inf" and "2".
func parse(t *testing.T, text string) Interval {
	number := func(s string) float64 {
		v, err := strconv.ParseFloat(strings.Replace(s, "undefined", "nan", 1), 64)
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	z := Empty()
	for part := range strings.SplitSeq(text, "|") {
		if lo, hi, ok := strings.Cut(part, ","); ok {
			z = Hull(z, NewOpen(number(lo[1:]), number(hi[:len(hi)-1]), lo[0] == '(', hi[len(hi)-1] == ')'))
		} else {
			z = Hull(z, Point(number(part)))
		}
	}
	return z
}

// meanings gives a function, its arguments and the exact set that both packages must return.
const meanings = `
Add +inf -inf undefined; Add +inf (0,inf) +inf; Sub 1 (0,1) (0,1); Sub +inf +inf|1 +inf|undefined
Mul 0 +inf undefined; Mul (0,1] +inf +inf; Mul (0,1] [1,inf) (0,inf); Mul 0 (-inf,inf) 0; Mul [-1,2) (-3,1] (-6,3)
Div 1 0 undefined; Div 1 (0,1] [1,inf); Div 1 [0,1] [1,inf)|undefined; Div 3 -inf 0; Div +inf +inf undefined
Div +inf 0 undefined; Div +inf -2 -inf; Div 0 [-1,1] 0|undefined; Div 1 [1,inf) (0,1]
Min +inf [1,2) [1,2); Max +inf [1,2) +inf; Min undefined -inf undefined; Max (0,1) [0,1] (0,1]
Abs (-2,1]|-inf [0,2)|+inf; Sign (0,1) 1; Sign [0,inf) [0,1]; Sign -inf -1; Floor [0,1) 0; Floor -0.5 -1; Floor +inf +inf
Sqrt 4 2; Sqrt -1 undefined; Sqrt [-1,0] 0|undefined; Sqrt (0,4) (0,2); Sqrt +inf +inf; Sqrt -inf undefined
Exp 0 1; Exp -inf 0; Exp (-inf,inf) (0,inf); Exp (-inf,0] (0,1]; Exp (0,inf) (1,inf); Expm1 0 0; Expm1 -inf -1; Expm1 (-inf,0) (-1,0)
Log 1 0; Log 0 -inf; Log (0,1] (-inf,0]; Log [0,1) (-inf,0)|-inf; Log [-1,0) undefined; Log +inf +inf; Log1p 0 0; Log1p -1 -inf
Softplus (-inf,inf) (0,inf); Softplus -inf 0; XLogX 0 0; XLogX 1 0; XLogX [1,inf) [0,inf); XLogX -1 undefined; XLogX +inf +inf
XLogY 0 undefined 0; XLogY 0 -1 0; XLogY 0 0 0; XLogY 2 0 -inf; XLogY [0,1] 0 0|-inf; XLogY +inf 1 undefined; XLogY undefined 1 undefined
Sin 0 0; Cos 0 1; Sin +inf undefined; Sin (-inf,inf) [-1,1]; Cos [0,4] [-1,1]; Atan 0 0; Asin 0 0; Asin 2 undefined
Sinh 0 0; Cosh 0 1; Cosh (-inf,inf) [1,inf); Cosh -inf +inf; Tanh 0 0; Tanh (-inf,inf) (-1,1); Tanh +inf 1
Erf 0 0; Erf (-inf,inf) (-1,1); Erfc 0 1; Erfc (0,inf) (0,1); Erfc -inf 2
Pow 0 0 1; Pow 0 -1 undefined; Pow 0 0.5 0; Pow 1 (-inf,inf)|+inf 1; Pow (-inf,inf)|+inf|-inf 0 1; Pow [-3,2) 1 [-3,2)
Pow -2 3 -8; Pow -2 0.5 undefined; Pow -2 (0,1) undefined; Pow -2 [1.5,2.5] 4|undefined; Pow 4 -1.5 0.125; Pow 2 1000 0x1p1000
Pow +inf 0.5 +inf; Pow +inf -1 0; Pow -inf 3 -inf; Pow 0.5 +inf 0; Pow 2 +inf +inf; Pow -2 +inf undefined; Pow undefined 0 undefined
Pow (0,1) (0,inf) (0,1); Pow [0,1] [0,1] [0,1]; Square [-1,2) [0,4); Square (-1,0) (0,1); InverseSquare [-1,1] [1,inf)|undefined
Gamma 5 24; Gamma 0 undefined; Gamma -3 undefined; Gamma (0,1] [1,inf); Gamma [2,inf) [1,inf); Gamma +inf +inf; Gamma [0,1] [1,inf)|undefined
Lgamma 1 0; Lgamma 2 0; Lgamma (0,1) (0,inf); Lgamma -inf undefined; Digamma 0 undefined; Digamma (-1,0) (-inf,inf); Trigamma (0,inf) (0,inf)
LambertW 0 0; LambertW -1 undefined; LambertW (0,inf) (0,inf); LambertW [-1,0] [-1,0]|undefined
Choose 5 2 10; Choose 52 26 495918532948104; Choose 5 6 0; Choose 5 -1 0; Choose -1 0 0; Choose 2.5 2 1.875; Choose 4 [0,4] [1,6]; Choose [0,inf) 0 1
GammaP 2 0 0; GammaP 2 +inf 1; GammaP 0 1 undefined; GammaP 1 -1 undefined; GammaP (0,inf) (0,inf) (0,1)
BetaI 2 3 0 0; BetaI 2 3 1 1; BetaI 3 3 0.5 0.5; BetaI 2 1 0.5 0.25; BetaI 2 3 2 undefined; BetaI 2 0 0.5 undefined`

func TestMeanings(t *testing.T) {
	for row := range strings.FieldsFuncSeq(meanings, func(r rune) bool { return r == ';' || r == '\n' }) {
		fields := strings.Fields(row)
		f, want := functions[fields[0]], parse(t, fields[len(fields)-1]).String()
		var args []Interval
		var bigArgs []bigival.Interval
		for _, text := range fields[1 : len(fields)-1] {
			args, bigArgs = append(args, parse(t, text)), append(bigArgs, parse(t, text).Big())
		}
		if got, viaBig := f.float(args), FromBig(f.big(bigArgs, 64)); got.String() != want || viaBig.String() != want {
			t.Errorf("%s: got %v, and %v from bigival", row, got, viaBig)
		}
	}
}

func TestComparisons(t *testing.T) {
	const holds, fails, undefined = outcome.CanHold, outcome.CanFail, outcome.CanBeUndefined
	for _, c := range []struct {
		x, y                string
		less, lessEq, equal outcome.Truth
	}{
		{"+inf", "+inf", fails, holds, holds},
		{"(0,inf)", "+inf", holds, holds, fails},
		{"0", "(0,1)", holds, holds, fails},
		{"0", "[0,1)", holds | fails, holds, holds | fails},
		{"2", "2|undefined", fails | undefined, holds | undefined, holds | undefined},
		{"undefined", "1", undefined, undefined, undefined},
	} {
		x, y := parse(t, c.x), parse(t, c.y)
		if Less(x, y) != c.less || LessEq(x, y) != c.lessEq || Equal(x, y) != c.equal {
			t.Errorf("%v against %v: got %v, %v, %v", x, y, Less(x, y), LessEq(x, y), Equal(x, y))
		}
	}
}

func TestTurningPointsAreTight(t *testing.T) {
	for i, c := range []struct {
		got    Interval
		lo, hi float64
	}{
		{XLogX(New(0, 0.25)), -math.Ln2 / 2, 0},
		{XLogX(New(0, 1)), -1 / math.E, 0},
		{Gamma(New(1, 3)), 0.8856031944108887, 2},
		{FromBig(bigival.Gamma(New(1, 3).Big(), 64)), 0.8856031944108887, 2},
		{Lgamma(New(1, 2)), -0.12148629053584961, 0},
		{Gamma(New(-0.75, -0.5)), -4.834146544295877, -3.544643611155005},
		{Sin(New(0, 2)), 0, 1},
	} {
		if math.Abs(c.got.Lo()-c.lo) > 1e-9 || math.Abs(c.got.Hi()-c.hi) > 1e-9 {
			t.Errorf("case %d: got %v, want about [%v, %v]", i, c.got, c.lo, c.hi)
		}
	}
}

func TestSpanAndMid(t *testing.T) {
	for _, c := range []struct {
		lo, hi, want string
		mid          float64
	}{
		{"[1,2]", "[0,5]", "(1, 5]", 3},
		{"-inf", "[0,5)", "(-inf, 5)", 5},
		{"1|-inf", "+inf", "(-inf, inf)", 0},
		{"-0x1p1023", "0x1p1023", "(-8.98846567431158e+307, 8.98846567431158e+307]", 0},
	} {
		got := Span(parse(t, c.lo), parse(t, c.hi), true, false)
		if bigMid, _ := got.Big().Mid().Float64(); got.String() != c.want || got.Mid() != c.mid || bigMid != c.mid {
			t.Errorf("from %s to %s: got %v, with the middles %v and %v", c.lo, c.hi, got, got.Mid(), bigMid)
		}
	}
	if got := Span(Point(1), Point(1), true, false); !got.IsEmpty() {
		t.Errorf("(1, 1] is %v", got)
	}
}
