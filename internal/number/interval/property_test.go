package interval

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// isSlow picks out the huge parameters for which an incomplete function runs to its cap on terms.
func isSlow(name string, args []Interval) bool {
	huge := 0
	for _, x := range args {
		if x.Hi() > 1e5 {
			huge++
		}
	}
	return name == "GammaP" && huge > 1 || name == "BetaI" && huge > 0
}

func TestBoxHoldsItsPoints(t *testing.T) {
	for name, f := range functions {
		t.Run(name, check(f.cases, func(t *rapid.T, d draws) {
			var boxes []Interval
			var bigBoxes, points []bigival.Interval
			for range f.arity {
				box := d.box()
				boxes, bigBoxes, points = append(boxes, box), append(bigBoxes, box.Big()), append(points, d.member(box))
			}
			if isSlow(name, boxes) {
				return
			}
			want := f.big(points, 160)
			if got := f.float(boxes); !got.Big().Overlaps(want) {
				t.Fatalf("%v gives %v, which misses %v at %v", boxes, got, want, points)
			}
			prec := uint(8 + d.IntN(100))
			if got := f.big(bigBoxes, prec); !got.Overlaps(want) {
				t.Fatalf("%v gives %v at %d bits, which misses %v at %v", boxes, got, prec, want, points)
			}
		}))
	}
}

// ulps counts the steps from one float64 up to another.
func ulps(lo, hi float64) int {
	n := 0
	for ; lo < hi && n < 100; n++ {
		lo = math.Nextafter(lo, hi)
	}
	return n
}

func TestPointsAreTight(t *testing.T) {
	for name, f := range functions {
		t.Run(name, check(f.cases, func(t *rapid.T, d draws) {
			var args []Interval
			var bigArgs []bigival.Interval
			for range f.arity {
				v := d.number()
				args, bigArgs = append(args, Point(v)), append(bigArgs, bigival.Point(v))
			}
			if isSlow(name, args) {
				return
			}
			got, want := f.float(args), f.big(bigArgs, 160)
			best := FromBig(want)
			switch {
			case !got.Big().Overlaps(want):
				t.Fatalf("%v gives %v, which misses %v", args, got, want)
			case got.IsReal() != best.IsReal() || got.IsPoint() != best.IsPoint() || ulps(got.Lo(), got.Hi()) > 12:
				t.Fatalf("%v gives %v, where %v is possible", args, got, best)
			}
		}))
	}
}

// The correctly rounded operations have one right answer, open ends included.
func TestFastPathsMatchTheSetLogic(t *testing.T) {
	plain := map[string]func(x, y set) set{"Add": sets.Add, "Sub": sets.Sub, "Mul": sets.Mul, "Div": sets.Div}
	for name, slow := range plain {
		t.Run(name, check(200, func(t *rapid.T, d draws) {
			x, y := d.box(), d.box()
			got, want := functions[name].float([]Interval{x, y}), Interval{slow(x.s, y.s)}
			viaBig := FromBig(functions[name].big([]bigival.Interval{x.Big(), y.Big()}, 53))
			if got.String() != want.String() || got.String() != viaBig.String() {
				t.Fatalf("%v and %v give %v; the set logic gives %v, and bigival %v", x, y, got, want, viaBig)
			}
		}))
	}
}

func TestComparisonsHoldTheirPoints(t *testing.T) {
	comparisons := []struct {
		name  string
		sets  func(x, y Interval) outcome.Truth
		holds func(order int) bool
	}{
		{"Less", Less, func(order int) bool { return order < 0 }},
		{"LessEq", LessEq, func(order int) bool { return order <= 0 }},
		{"Equal", Equal, func(order int) bool { return order == 0 }},
	}
	for _, c := range comparisons {
		t.Run(c.name, check(50, func(t *rapid.T, d draws) {
			x, y := d.box(), d.box()
			a, b := d.member(x), d.member(y)
			want := outcome.CanFail
			if a.IsUndefined() || b.IsUndefined() {
				want = outcome.CanBeUndefined
			} else if c.holds(a.Mid().Cmp(b.Mid())) {
				want = outcome.CanHold
			}
			if got := c.sets(x, y); got&want == 0 {
				t.Fatalf("%v and %v give %v, but %v and %v give %v", x, y, got, a, b, want)
			}
		}))
	}
}

// A rounded enclosure hides an error bound that is a little too small, so the balls are checked too.
func TestBallsHoldTheirValues(t *testing.T) {
	const w = 256
	reciprocal := func(x bigival.Interval, prec uint) bigival.Interval { return bigival.Div(bigival.Point(1), x, prec) }
	kernels := map[string]struct {
		lo, hi float64
		ball   func(float64) ball
		big    bigFunc
	}{
		"exp":    {-600, 600, func(v float64) ball { return expBall(exact(v)) }, bigival.Exp},
		"expm1":  {-1, 1, expm1Ball, bigival.Expm1},
		"log":    {0, 1e300, logBall, bigival.Log},
		"log1p":  {-1, 1e9, func(v float64) ball { return log1pBall(exact(v)) }, bigival.Log1p},
		"div":    {0, 1e9, func(v float64) ball { return exact(1).div(exact(v)) }, reciprocal},
		"sqrt":   {0, 1e9, func(v float64) ball { return exact(v).sqrt() }, bigival.Sqrt},
		"atan":   {0, 1, func(v float64) ball { return exact(v).atan() }, bigival.Atan},
		"cos":    {0, 0.8, func(v float64) ball { return trig().cos.at(exact(v).mul(exact(v))) }, bigival.Cos},
		"erf":    {-9, 9, erfBall, bigival.Erf},
		"erfc":   {0.125, 24, func(v float64) ball { m, e := erfcParts(v); return m.times(powerOfTwo(e)) }, bigival.Erfc},
		"lgamma": {0, 1e9, lgammaBall, bigival.Lgamma},
		"psi3": {0, 1e9, func(v float64) ball { return polygammaBall(v, 3) },
			func(x bigival.Interval, prec uint) bigival.Interval { return bigival.Polygamma(x, 3, prec) }},
	}
	for name, k := range kernels {
		t.Run(name, check(10, func(t *rapid.T, d draws) {
			v := d.number()
			if v <= k.lo || v >= k.hi || math.Abs(v) < 1e-30 {
				return
			}
			b := k.ball(v)
			off := bigival.Sub(k.big(bigival.Point(v), w), bigival.Add(bigival.Point(b.hi), bigival.Point(b.lo), w), w)
			if !bigival.LessEq(bigival.Abs(off, w), bigival.Point(b.err)).Holds() {
				t.Fatalf("at %x the ball %v is off by %v", v, b, off)
			}
		}))
	}
}
