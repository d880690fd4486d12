package dyadic

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// The plain twins here are sums and products of big.Int, in units.

func (z Fixed) units() *big.Int {
	size := slices.Clone(z)
	sign := size.Abs()
	return new(big.Int).Mul(new(big.Int).SetBits(size), big.NewInt(int64(sign)))
}

// drawFixed has a whole part from least to most.
func drawFixed(rng *rand.Rand, n, least, most int) Fixed {
	z := make(Fixed, n+1)
	for i := 0; i < n; {
		i += copy(z[i:n], drawWords(rng))
	}
	z[n] = big.Word(least + rng.IntN(most-least+1))
	return z
}

func plainOddSeries(z *big.Int, s int, w uint) (sum *big.Int, terms int) {
	power, square := new(big.Int).Set(z), new(big.Int).Mul(z, z)
	square.Rsh(square, w)
	sum = new(big.Int).Set(z)
	for sign := s; power.Sign() != 0; sign *= s {
		terms++
		power.Rsh(power.Mul(power, square), w)
		sum.Add(sum, new(big.Int).Quo(power, big.NewInt(int64(sign*(2*terms+1)))))
	}
	return sum, terms
}

func TestFixedPointIsThatOfBigInt(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 4000 {
		n := 1 + rng.IntN([...]int{2, 6, fewWords + 4}[rng.IntN(3)])
		w, k := uint(n*wordBits), rng.IntN(1<<26)-1<<25
		x, fraction, y := drawFixed(rng, n, -3, 3), drawFixed(rng, n, 0, 0), drawFixed(rng, n, 1, 40)
		check := func(name string, from Fixed, operation func(z Fixed), want *big.Int) {
			z := slices.Clone(from)
			if operation(z); z.units().Cmp(want) != 0 {
				t.Fatalf("%s at %x, %x, %x and %d: got %x, want %x", name, x, fraction, y, k, z.units(), want)
			}
		}
		plusMultiple := func(of *big.Int) *big.Int { return of.Add(of.Mul(of, big.NewInt(int64(k))), x.units()) }
		check("AddMultiple", x, func(z Fixed) { z.AddMultiple(y, k) }, plusMultiple(y.units()))
		check("AddUnits", x, func(z Fixed) { z.AddUnits(k) }, plusMultiple(big.NewInt(1)))
		check("AddFraction", x, func(z Fixed) { z.AddFraction(k, 24) }, plusMultiple(new(big.Int).Lsh(big.NewInt(1), w-24)))
		check("Divide", y, func(z Fixed) { z.Divide(z, 1+max(k, -k)) }, new(big.Int).Quo(y.units(), big.NewInt(int64(1+max(k, -k)))))
		check("Quo", x, func(z Fixed) { z.Quo(fraction, y) }, new(big.Int).Quo(new(big.Int).Lsh(fraction.units(), w), y.units()))

		v := FromBig(drawBig(rng))
		if shift := 31 - v.exp - rng.IntN(1+rng.IntN(2*int(w))); !v.IsInf() {
			check("SetSize", make(Fixed, n+1), func(z Fixed) { z.SetSize(v, shift) }, v.Abs().Truncate(new(big.Int), shift+int(w)))
		}
		r, _ := drawRounding(rng)
		got, _ := r.Fixed(x)
		if want, _ := r.Scaled(x.units(), -int(w)); got.Cmp(want) != 0 || fraction.BitLen() != fraction.units().BitLen() {
			t.Fatalf("%x by %+v is %+v, want %+v; or the length of %x is not %d", x, r, got, want, fraction, fraction.BitLen())
		}

		fraction.Divide(fraction, 4<<rng.IntN(26))
		s := 1 - 2*rng.IntN(2)
		sum, terms := plainOddSeries(fraction.units(), s, w)
		check("OddSeries", fraction, func(z Fixed) {
			if radius := z.OddSeries(s); radius != 2*terms+5 {
				t.Errorf("the radius is %d after %d terms", radius, terms)
			}
		}, sum)
	}
}
