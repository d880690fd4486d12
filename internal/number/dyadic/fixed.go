package dyadic

import (
	"math/big"
	"math/bits"
)

// Fixed is a number in fixed point and two's complement, for the series of log and atan. Its last word is the
// whole part, and a unit is the weight of its first. The numbers of one operation are distinct and of one length.
type Fixed []big.Word

// Fixed returns a zero with so many words after the point, at least one.
func (s *Scratch) Fixed(words int) Fixed { return s.take(words + 1) }

// WordsFor is the number of words that hold so many bits.
func WordsFor(bits uint) int { return int((bits + wordBits - 1) / wordBits) }

// SetSize sets a z of 0 to |x| * 2^shift, rounded down, which must be below 2^31.
func (z Fixed) SetSize(x *Float, shift int) {
	// Word 0 of x starts this far below the top of z.
	depth := wordBits - x.exp - shift + len(x.words)*wordBits
	at, by := len(z)-depth/wordBits, uint(depth%wordBits)
	for i, word := range x.words {
		if at+i >= 0 {
			z[at+i] = word >> by
		}
		if at+i >= 1 {
			z[at+i-1] |= word << (wordBits - by)
		}
	}
}

// AddMultiple adds k times the whole number x, in units. x is no longer than z.
func (z Fixed) AddMultiple(x []big.Word, k int) {
	if k >= 0 {
		increase(z[len(x):], addProduct(z, x, big.Word(k)))
	} else {
		decrease(z[len(x):], subtractProduct(z, x, uint(-k)))
	}
}

// AddUnits adds k units.
func (z Fixed) AddUnits(k int) { z.AddMultiple([]big.Word{1}, k) }

// AddFraction adds k/2^places, for 1 to 32 places.
func (z Fixed) AddFraction(k int, places uint) {
	z[len(z)-2:].AddMultiple([]big.Word{1 << (wordBits - places)}, k)
}

// Abs sets z to |z|, and returns -1 if it was negative and otherwise 1.
func (z Fixed) Abs() (sign int) {
	if int(z[len(z)-1]) >= 0 {
		return 1
	}
	negate(z)
	return -1
}

// BitLen is the length of z in units, for a z that is not negative.
func (z Fixed) BitLen() int {
	if z = trimmed(z); len(z) == 0 {
		return 0
	}
	return len(z)*wordBits - bits.LeadingZeros(uint(z[len(z)-1]))
}

// Divide sets z to x/k, rounded down, for x >= 0 and k > 0. Here x may be z, or shorter.
func (z Fixed) Divide(x Fixed, k int) {
	var digit, rest uint
	for i := len(x) - 1; i >= 0; i-- {
		digit, rest = bits.Div(rest, uint(x[i]), uint(k))
		z[i] = big.Word(digit)
	}
}

// Quo sets z to x/y, rounded down, for 0 <= x < y and y >= 1.
func (z Fixed) Quo(x, y Fixed) {
	var above, below Scratch
	n, factor := len(z)-1, big.Word(1)<<bits.LeadingZeros(uint(y[len(y)-1]))
	dividend, divisor := above.take(2*n+1), below.take(n+1)
	addProduct(dividend[n:], x, factor)
	addProduct(divisor, y, factor)
	divide(dividend, divisor)
	copy(z, dividend[n+1:])
	z[n] = 0
}

// OddSeries replaces z by z + s*z^3/3 + z^5/5 + s*z^7/7 + ..., which is atanh for s = 1 and atan for s = -1.
// It needs 0 <= z <= 1/4, and z may be 3 units off, which moves the sum by less than 4.
//
// Each power is less than 2 units off: it inherits 1/16 of the last error, 1/4 unit from z^2 and
// 1 from its own rounding. So each term is less than 2 off, and once a power is 0 the rest of the
// series is below 1 unit. The error is below 2*terms + 5 units, the radius that it returns.
func (z Fixed) OddSeries(s int) (radius int) {
	var stores [3]Scratch
	n := len(z) - 1
	square, product, term := stores[0].take(2*n), stores[1].take(2*n), Fixed(stores[2].take(n))
	power := trimmed(term[:copy(term, z)])
	multiply(square, power, power)
	square = trimmed(square[n:])
	terms := 0
	for sign := s; len(power) > 0; sign *= s {
		terms++
		clear(product)
		multiply(product, power, square)
		next := trimmed(product[n:])
		power = term[:copy(term, next)]
		Fixed(next).Divide(next, 2*terms+1)
		z.AddMultiple(next, sign)
	}
	return 2*terms + 5
}

// Fixed rounds x.
func (r Rounding) Fixed(x Fixed) (_ *Float, inexact bool) {
	var store Scratch
	size := store.Fixed(len(x) - 1)
	copy(size, x)
	return r.finish(int8(size.Abs()), wordBits, size, false)
}
