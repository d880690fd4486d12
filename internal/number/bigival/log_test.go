package bigival

import (
	"math/rand/v2"
	"testing"
)

// A narrow argument takes one evaluation, which must hold the values at both of its ends.
func TestLogOfANarrowRangeHoldsItsEnds(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		prec := 20 + rng.UintN(700)
		lo := Add(Point(float64(rng.IntN(3))), Exp(Point(rng.NormFloat64()*30), 900), 900).s.Lo
		hi := Mul(exactly(lo), Add(unit, exactly(powerOfTwo(-int(prec/2+rng.UintN(prec)))), 2000), 2000).s.Hi
		got, first, last := Log(span(lo, hi, false, false), prec), Log(exactly(lo), 2200), Log(exactly(hi), 2200)
		if got.s.Lo.Cmp(first.s.Hi) > 0 || got.s.Hi.Cmp(last.s.Lo) < 0 {
			t.Fatalf("at %d bits, log of [%v, %v] is %v", prec, lo, hi, got)
		}
	}
}
