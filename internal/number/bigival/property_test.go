package bigival

import (
	"math/big"
	"math/bits"
	"sync"
	"testing"

	"github.com/ALTree/bigfloat"
	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
)

// Containment over boxes is tested in package interval, for both packages at once.

// drawNumber returns a long number, often beside a landmark.
func drawNumber(t *rapid.T) Interval {
	const w = 500
	fraction := Rat(big.NewRat(rapid.Int64Range(-1000, 1000).Draw(t, "numerator"), 997), w)
	scale := exactly(powerOfTwo(rapid.SampledFrom([]int{0, 0, 1, 3, 5, -3, -9, -17, -40, -150, -400}).Draw(t, "scale")))
	landmark := Point(rapid.SampledFrom([]float64{0, 0, 0, 1, -1, 2, -3, 0.75, 1.5}).Draw(t, "landmark"))
	return Exact(Add(landmark, Mul(fraction, scale, w), w).Mid())
}

func TestPrecisionsOverlap(t *testing.T) {
	for name, f := range functions {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			var args, blurred []Interval
			low, high := rapid.UintRange(2, 200).Draw(t, "low"), rapid.UintRange(200, 320).Draw(t, "high")
			for range f.arity {
				x := drawNumber(t)
				args, blurred = append(args, x), append(blurred, x.Round(low))
			}
			want := f.apply(args, high)
			for _, got := range []Interval{f.apply(args, low), f.apply(blurred, low)} {
				if !got.Overlaps(want) {
					t.Fatalf("%v gives %v at %d bits and %v at %d", args, got, low, want, high)
				}
			}
			if want.IsBounded() && !want.isAccurate(high-4) {
				t.Fatalf("%v gives %v, which is %g wide at %d bits", args, want, want.Width(), high)
			}
		}))
	}
}

// Each identity gives two enclosures of one value, wherever both are real.
var identities = map[string]func(x Interval, w uint) (Interval, Interval){
	"log exp": func(x Interval, w uint) (Interval, Interval) { return Log(Exp(x, w), w), x },
	"log1p":   func(x Interval, w uint) (Interval, Interval) { return Log1p(x, w), Log(Add(unit, x, 2*w), 2*w) },
	"expm1":   func(x Interval, w uint) (Interval, Interval) { return Log1p(Expm1(x, w), w), x },
	"sqrt":    func(x Interval, w uint) (Interval, Interval) { return PowInt(Sqrt(x, w), 2, w), x },
	"asin":    func(x Interval, w uint) (Interval, Interval) { return Sin(Asin(x, w), w), x },
	"erf": func(x Interval, w uint) (Interval, Interval) {
		return Erf(x.abs(), w), GammaP(half, PowInt(x, 2, w), w)
	},
	"erfc": func(x Interval, w uint) (Interval, Interval) { return Add(Erfc(x, w), Erf(x, w), w), unit },
	"choose": func(x Interval, w uint) (Interval, Interval) {
		return Choose(Add(x.abs(), unit, w), x.abs(), w), Add(x.abs(), unit, w)
	},
	"cube root": func(x Interval, w uint) (Interval, Interval) {
		return PowInt(Pow(x, Rat(big.NewRat(1, 3), w), w), 3, w), x
	},
	"atan": func(x Interval, w uint) (Interval, Interval) {
		return Sin(Atan(x, w), w), Mul(x, Cos(Atan(x, w), w), w)
	},
	"tanh": func(x Interval, w uint) (Interval, Interval) { return Tanh(x, w), Div(Sinh(x, w), Cosh(x, w), w) },
	"lambert": func(x Interval, w uint) (Interval, Interval) {
		return Mul(LambertW(x, w), Exp(LambertW(x, w), w), w), x
	},
	"gamma": func(x Interval, w uint) (Interval, Interval) {
		return Gamma(Add(x, unit, w), w), Mul(x, Gamma(x, w), w)
	},
	"trigamma": func(x Interval, w uint) (Interval, Interval) {
		sum := Add(Polygamma(x, 1, w), Polygamma(Sub(unit, x, w), 1, w), w)
		return sum, PowInt(Div(Pi(w), Sin(Mul(Pi(w), x, w), w), w), 2, w)
	},
	"arcsine law": func(x Interval, w uint) (Interval, Interval) {
		return Mul(BetaI(half, half, x, w), Pi(w), w), Mul(two, Asin(Sqrt(x, w), w), w)
	},
}

func TestIdentities(t *testing.T) {
	for name, sides := range identities {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			x, w := drawNumber(t), rapid.UintRange(2, 250).Draw(t, "prec")
			if left, right := sides(x, w); left.IsReal() && right.IsReal() && !left.Overlaps(right) {
				t.Fatalf("at %v and %d bits, %v misses %v", x, w, left, right)
			}
		}))
	}
}

func TestIdentitiesAtHighPrecision(t *testing.T) {
	const w = 3000
	x := Rat(big.NewRat(2, 7), w)
	for name, sides := range identities {
		if left, right := sides(x, w); !left.Overlaps(right) || !Hull(left, right).isAccurate(w-16) {
			t.Errorf("%s: %v and %v differ, or are wide", name, left, right)
		}
	}
}

// bigfloat is right to half a unit for arguments like these.
func TestAgreesWithBigfloat(t *testing.T) {
	const w = 900
	for _, v := range []float64{0.3, 2.5, 77} {
		x := new(big.Float).SetPrec(w + 60).SetFloat64(v)
		if !Exp(Exact(x), w).Overlaps(Exact(bigfloat.Exp(x))) || !Log(Exact(x), w).Overlaps(Exact(bigfloat.Log(x))) {
			t.Errorf("exp or log of %v differs", v)
		}
	}
}

func TestSubMatchesTheSetLogic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := drawNumber(t), drawNumber(t).Round(90)
		w := rapid.UintRange(2, 200).Draw(t, "prec")
		got, want := Sub(x, y, w), Interval{at(w).Sub(x.s, y.s)}
		if got.s.Flags != want.s.Flags || got.s.Lo.Cmp(want.s.Lo) != 0 || got.s.Hi.Cmp(want.s.Hi) != 0 {
			t.Fatalf("%v - %v = %v, want %v", x, y, got, want)
		}
	})
}

// Rounding to prec bits hides an error bound that is too small, so the series are checked unrounded.
func TestOddSeriesStaysWithinItsRadius(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, s := rapid.Int64Range(0, 250).Draw(t, "p"), rapid.SampledFrom([]int{1, -1}).Draw(t, "s")
		n := rapid.IntRange(1, 14).Draw(t, "words")
		z := new(dyadic.Scratch).Fixed(n)
		z.AddFraction(2*int(p), 1)
		z.Divide(z, 1001)
		radius := z.OddSeries(s)
		got, want := new(big.Int).SetBits(z), ratioSeries(p, 1001, s < 0, uint(n)*bits.UintSize+40)
		if off := got.Sub(got, want.Rsh(want, 40)); off.CmpAbs(big.NewInt(int64(radius))) >= 0 {
			t.Fatalf("off by %v units, with a radius of %d", off, radius)
		}
	})
}

func TestIntegerRootNearSquares(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := new(big.Int).SetBytes(rapid.SliceOfN(rapid.Byte(), 1, 80).Draw(t, "root"))
		n.Add(n, big.NewInt(2)).Mul(n, n).Add(n, big.NewInt(rapid.Int64Range(-1, 1).Draw(t, "offset")))
		want := new(big.Int).Sqrt(n)
		got, isSquare := integerRoot(n)
		if got.Cmp(want) != 0 || isSquare != (new(big.Int).Mul(want, want).Cmp(n) == 0) {
			t.Fatalf("the root of %v is %v, but got %v, %v", n, want, got, isSquare)
		}
	})
}

func TestConcurrentCallsAgree(t *testing.T) {
	results := make([]Interval, 4)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = Atan(Gamma(Point(-2.3), 1100), 1100) })
	}
	group.Wait()
	for _, z := range results[1:] {
		if z.s.Lo.Cmp(results[0].s.Lo) != 0 || z.s.Hi.Cmp(results[0].s.Hi) != 0 {
			t.Errorf("%v differs from %v", z, results[0])
		}
	}
}
