package bigival

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestText(t *testing.T) {
	for _, c := range []struct {
		x                Interval
		n                int
		lo, hi, roundsTo string
	}{
		{Pi(64), 5, "3.1415", "3.1416", "3.1416"},
		{Pi(64).neg(), 1, "-4", "-3", "-3"},
		{Pi(8), 5, "3.1406", "3.1563", ""},
		{Point(0.125), 9, "0.125", "0.125", "0.125"},
		{Point(0.125), 2, "0.12", "0.13", "0.13"},
		{Point(1000), 9, "1000", "1000", "1000"},
		{Point(999.75), 3, "999", "1000", "1.00e3"},
		{Point(1e22), 3, "1e22", "1e22", "1e22"},
		{Rat(big.NewRat(1, 10), 64), 3, "0.0999", "0.101", "0.100"},
		{Point(0), 3, "0", "0", "0"},
		{Hull(Point(-1e-9), Point(0x1p-30)), 2, "-1.1e-9", "9.4e-10", ""},
		{Reals(), 3, "-inf", "inf", ""},
		{NegInf(), 3, "-inf", "-inf", "-inf"},
		{Hull(unit, PosInf()), 3, "1", "1", ""},
		{Undefined(), 3, "undefined", "undefined", ""},
		{exactly(powerOfTwo(maxExponent - 1)), 3, "2.3e301029995", "2.31e301029995", "2.31e301029995"},
		{exactly(powerOfTwo(-maxExponent)), 3, "2.16e-301029996", "2.17e-301029996", "2.17e-301029996"},
	} {
		lo, hi := c.x.Text(c.n)
		digits, ok := c.x.Digits(c.n)
		if lo != c.lo || hi != c.hi || digits != c.roundsTo || ok != (digits != "") {
			t.Errorf("%v to %d digits: got %s, %s, %q; want %s, %s, %q", c.x, c.n, lo, hi, digits, c.lo, c.hi, c.roundsTo)
		}
	}
}

func TestTextRoundsOutward(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := Mul(drawNumber(t), PowInt(integer(10), rapid.IntRange(-400, 400).Draw(t, "power"), 99), 99)
		n := rapid.IntRange(1, 40).Draw(t, "digits")
		parse := func(text string) *big.Rat {
			r, ok := new(big.Rat).SetString(text)
			if !ok {
				t.Fatalf("%q is not a number", text)
			}
			return r
		}
		lo, hi := x.Text(n)
		exactLo, _ := x.Lo().Rat(nil)
		exactHi, _ := x.Hi().Rat(nil)
		if parse(lo).Cmp(exactLo) > 0 || parse(hi).Cmp(exactHi) < 0 {
			t.Fatalf("%s to %s does not hold %v", lo, hi, x)
		}
		if digits, ok := x.Digits(n); ok && !x.IsPoint() && parse(digits).Cmp(parse(x.Mid().Text('e', n-1))) != 0 {
			t.Fatalf("%v does not round to %s", x, digits)
		}
	})
}
