package dyadic

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// The plain twin of every operation is big.Float's.

// drawWords favours runs of zeros and ones, which make long carries, exact results and wrong guesses of a digit.
func drawWords(rng *rand.Rand) []big.Word {
	words := make([]big.Word, 1+rng.IntN([...]int{2, 6, 2 * fewWords}[rng.IntN(3)]))
	for i := range words {
		words[i] = [...]big.Word{big.Word(rng.Uint()), big.Word(rng.Uint()), 0, 1, ^big.Word(0), ^big.Word(0), 1 << (wordBits - 1)}[rng.IntN(7)]
	}
	return words
}

func drawBig(rng *rand.Rand) *big.Float {
	x := new(big.Float).SetInt(new(big.Int).SetBits(drawWords(rng)))
	if rng.IntN(40) == 0 {
		x.SetInf(false)
	}
	reach := [...]int{1, 3, 70, 700, 5000}[rng.IntN(5)]
	x.SetMantExp(x, rng.IntN(2*reach-1)-reach+1-x.MantExp(nil))
	if x.Sign() != 0 && rng.IntN(2) == 0 {
		x.Neg(x)
	}
	return x
}

func drawRounding(rng *rand.Rand) (Rounding, *big.Float) {
	r := Rounding{Bits: 1 + rng.UintN([...]uint{8, 330, 1500}[rng.IntN(3)]), Up: rng.IntN(2) == 0}
	if rng.IntN(3) == 0 {
		r.Bits = (1+rng.UintN(6))*wordBits + rng.UintN(3) - 1
	}
	mode := map[bool]big.RoundingMode{false: big.ToNegativeInf, true: big.ToPositiveInf}[r.Up]
	return r, new(big.Float).SetPrec(r.Bits).SetMode(mode)
}

// drawPair often makes two numbers that nearly cancel, or of which one divides the other.
func drawPair(rng *rand.Rand) (x, y *big.Float) {
	x, y = drawBig(rng), drawBig(rng)
	if x.IsInf() || y.IsInf() || x.Sign() == 0 || y.Sign() == 0 {
		return x, y
	}
	switch rng.IntN(6) {
	case 0:
		x = new(big.Float).SetPrec(x.Prec()+y.Prec()).Mul(x, y)
	case 1:
		x = new(big.Float).SetPrec(1 + rng.UintN(y.Prec()+2)).Set(y)
	}
	return x, y
}

// panics reports whether f does, which both kinds of float do where a result is undefined.
func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}

func isCanonical(x *Float) bool {
	n := len(x.words)
	return n == 0 && x.exp == 0 || n > 0 && x.sign != 0 && x.words[0] != 0 && x.words[n-1]>>(wordBits-1) == 1 && x.MinPrec() <= x.Prec()
}

func TestArithmeticIsThatOfBigFloat(t *testing.T) {
	operations := []struct {
		name  string
		fast  func(r Rounding, x, y *Float) (*Float, bool)
		plain func(z, x, y *big.Float) *big.Float
	}{
		{"+", Rounding.Add, (*big.Float).Add},
		// big.Float's own 0 - y rounds y before it negates it.
		{"-", Rounding.Sub, func(z, x, y *big.Float) *big.Float { return z.Add(x, new(big.Float).Neg(y)) }},
		{"*", Rounding.Mul, (*big.Float).Mul},
		{"/", Rounding.Quo, (*big.Float).Quo},
		{"round", func(r Rounding, x, _ *Float) (*Float, bool) { return r.Round(x) }, func(z, x, _ *big.Float) *big.Float { return z.Set(x) }},
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 60_000 {
		x, y := drawPair(rng)
		a, b := FromBig(x), FromBig(y)
		for _, op := range operations {
			r, want := drawRounding(rng)
			var got *Float
			var inexact bool
			refused, undefined := panics(func() { got, inexact = op.fast(r, a, b) }), panics(func() { op.plain(want, x, y) })
			if refused != undefined || !refused && (!isCanonical(got) || got.Big().Cmp(want) != 0 || inexact != (want.Acc() != big.Exact)) {
				t.Fatalf("%x %s %x by %+v: got %+v (inexact: %t), want %s", a, op.name, b, r, got, inexact, want.Text('p', 0))
			}
		}
		if a.Big().Cmp(x) != 0 || b.Big().Cmp(y) != 0 {
			t.Fatalf("an operation changed %x or %x", a, b)
		}
	}
}

func TestPropertiesAreThoseOfBigFloat(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		x, y := drawPair(rng)
		a, scale := FromBig(x), rng.IntN(600)-300
		shifted := new(big.Float).SetMantExp(x, scale)
		whole, _ := shifted.Int(nil)
		for property, agrees := range map[string]bool{
			"form": isCanonical(a), "Cmp": a.Cmp(FromBig(y)) == x.Cmp(y), "Sign": a.Sign() == x.Sign(), "IsInf": a.IsInf() == x.IsInf(),
			"IsInt": a.IsInt() == x.IsInt(), "Exponent": a.Exponent() == x.MantExp(nil), "MinPrec": a.MinPrec() == x.MinPrec(),
			"Neg": a.Neg().Big().Cmp(new(big.Float).Neg(x)) == 0, "Abs": a.Abs().Big().Cmp(new(big.Float).Abs(x)) == 0,
			"Shift": a.Shift(scale).Big().Cmp(shifted) == 0, "Truncate": x.IsInf() || a.Truncate(new(big.Int), scale).Cmp(whole) == 0,
		} {
			if !agrees {
				t.Fatalf("%s differs at %s and %s, with the scale %d", property, x.Text('p', 0), y.Text('p', 0), scale)
			}
		}
	}
}

func TestMachineNumbersAreExact(t *testing.T) {
	for _, v := range []float64{0, 1, -0.1, 5e-324, -0x1.fffffffffffffp-1023, math.MaxFloat64, math.Inf(1), math.Inf(-1)} {
		if got := Of(v); !isCanonical(got) || got.Big().Cmp(big.NewFloat(v)) != 0 {
			t.Errorf("%v became %+v", v, got)
		}
	}
	if !panics(func() { Of(math.NaN()) }) {
		t.Errorf("NaN became %+v", Of(math.NaN()))
	}
	for _, n := range []int64{0, 1, -3, math.MaxInt64, math.MinInt64} {
		if got := OfInt(n); !isCanonical(got) || got.Truncate(new(big.Int), 0).Cmp(big.NewInt(n)) != 0 {
			t.Errorf("%d became %+v", n, got)
		}
	}
}

func TestAnOperationAllocatesOnlyItsResult(t *testing.T) {
	r := Rounding{Bits: 256}
	x, _ := r.Quo(Of(3), Of(7))
	y, _ := r.Quo(Of(1), Of(300))
	if got := testing.AllocsPerRun(10, func() { r.Add(x, y); r.Sub(x, y); r.Mul(x, y); r.Quo(x, y) }); got > 4 {
		t.Errorf("four operations made %v allocations", got)
	}
}
