package bigival

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"testing"
)

func TestSeriesInWordsIsThePlainOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		n := 1 + rng.IntN(fewWords)
		w, words := uint(n*bits.UintSize), make([]big.Word, n)
		for i := range words {
			words[i] = [...]big.Word{big.Word(rng.Uint()), big.Word(rng.Uint()), 0, ^big.Word(0)}[rng.IntN(4)]
		}
		z := new(big.Int).SetBits(words)
		z.Rsh(z, 2+rng.UintN(1+rng.UintN(w)))
		var fast, plain workspace
		for _, s := range []*workspace{&fast, &plain} {
			s.square.Rsh(s.product.Mul(z, s.term.Set(z)), w)
		}
		if got, want := fast.oddTermsInWords(n), plain.oddTerms(false, w); got != want || fast.sum.Cmp(&plain.sum) != 0 {
			t.Fatalf("at %x: %d terms give %x, but %d give %x", z, got, &fast.sum, want, &plain.sum)
		}
	}
}

// A narrow argument takes one evaluation, which must hold the values at both of its ends.
func TestLogOfANarrowRangeHoldsItsEnds(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		prec := 20 + rng.UintN(700)
		lo := Add(Point(float64(rng.IntN(3))), Exp(Point(rng.NormFloat64()*30), 900), 900).s.Lo
		hi := Mul(exactly(lo), Add(unit, exactly(powerOfTwo(-int(prec/2+rng.UintN(prec)))), 2000), 2000).s.Hi
		got, first, last := Log(New(lo, hi), prec), Log(exactly(lo), 2200), Log(exactly(hi), 2200)
		if got.s.Lo.Cmp(first.s.Hi) > 0 || got.s.Hi.Cmp(last.s.Lo) < 0 {
			t.Fatalf("at %d bits, log of [%v, %v] is %v", prec, lo, hi, got)
		}
	}
}
