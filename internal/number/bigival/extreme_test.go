package bigival

import (
	"math/big"
	"testing"
)

// Without clamped exponents and capped series these would panic, or outlast the test's time limit.
func TestExtremeArgumentsReturn(t *testing.T) {
	const w = 64
	var extremes []Interval
	for _, e := range []int{maxExponent - 1, 332_192, -332_192, -maxExponent} {
		x := exactly(powerOfTwo(e))
		extremes = append(extremes, x, x.neg(), Span(unit.neg(), x, true, true))
	}
	extremes = append(extremes, Point(2.5), Point(0.3), Point(1e300))
	for name, f := range functions {
		for _, x := range extremes {
			for _, y := range extremes[:1+(len(extremes)-1)*min(1, f.arity-1)] {
				if name == "GammaP" && x.Overlaps(y) || name == "BetaI" && x.size() > 9 && y.size() > 9 {
					continue // these run to the cap on terms, which TestCappedSeriesIsValid covers
				}
				z := f.apply([]Interval{x, y, Point(0.3)}, w)
				if z.IsEmpty() || z.HasReal() && logic.Between(z.s.Lo, z.s.Hi, z.LoOpen(), z.HiOpen()).Flags != z.RealPart().s.Flags {
					t.Errorf("%s(%v, %v) = %v is malformed", name, x, y, z)
				}
			}
		}
	}
}

func TestCappedSeriesIsValid(t *testing.T) {
	if got := GammaP(Point(1e12), Point(1e12), 20); !got.IsBounded() || !got.Overlaps(Point(0.50000013298)) {
		t.Errorf("got %v, which misses 1/2 + 1/(3*sqrt(2*pi*a))", got)
	}
}

func TestFarTailsKeepTheirDigits(t *testing.T) {
	const w = 80
	for i, c := range []struct {
		got  Interval
		want string
	}{
		{Exp(Point(-1e8), w), "6.451709693e-43429449"},
		{Erfc(Point(1e3), w), "1.860037049e-434298"},
		{Expm1(Rat(big.NewRat(1, 3e18), w), w), "3.333333333e-19"},
		{Pow(integer(10), Point(3e8), w), "1.000000000e300000000"},
		{Gamma(Point(1e7), w), "1.202423401e65657052"},
		{Add(unit, Exp(Point(-6e8), w), w), "1.000000000"},
		{Log(exactly(powerOfTwo(-maxExponent)), w), "-693147180.6"},
	} {
		if got, _ := c.got.Digits(10); got != c.want {
			t.Errorf("case %d: got %q from %v, want %s", i, got, c.got, c.want)
		}
	}
}

func TestOverflowIsNotInfinity(t *testing.T) {
	for _, z := range []Interval{Exp(Point(1e30), 64), Pow(integer(10), Point(1e10), 64), Gamma(Point(1e300), 64)} {
		if inverse := Div(unit, z, 64); !z.IsReal() || z.IsBounded() || !Less(integer(0), inverse).Holds() {
			t.Errorf("got %v, with the inverse %v", z, inverse)
		}
	}
}
