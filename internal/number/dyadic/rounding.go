package dyadic

import (
	"math/big"
	"math/bits"
)

// Rounding does arithmetic that rounds to so many bits, at least one, toward +inf or toward -inf. Each operation
// also reports whether it had to round. Exponents have no limit here: the caller keeps them from overflowing an int.
type Rounding struct {
	Bits uint
	Up   bool
}

// Round rounds x.
func (r Rounding) Round(x *Float) (_ *Float, inexact bool) { return r.signed(x.sign, x) }

// signed rounds |x| with the given sign.
func (r Rounding) signed(sign int8, x *Float) (_ *Float, inexact bool) {
	switch {
	case x.IsInf():
		return Inf(int(sign)), false
	case x.Prec() == r.Bits && sign == x.sign:
		return x, false
	}
	return r.finish(sign, x.exp, x.words, false)
}

// Scaled rounds n * 2^scale.
func (r Rounding) Scaled(n *big.Int, scale int) (_ *Float, inexact bool) {
	return r.finish(int8(n.Sign()), scale+len(n.Bits())*wordBits, n.Bits(), false)
}

// Add rounds x + y, which are not opposite infinities.
func (r Rounding) Add(x, y *Float) (_ *Float, inexact bool) { return r.sum(x.sign, x, y.sign, y) }

// Sub rounds x - y, which are not equal infinities.
func (r Rounding) Sub(x, y *Float) (_ *Float, inexact bool) { return r.sum(x.sign, x, -y.sign, y) }

// sum adds |x| and |y|, with the given signs.
func (r Rounding) sum(xSign int8, x *Float, ySign int8, y *Float) (_ *Float, inexact bool) {
	if xSign == 0 || ySign != 0 && compareSizes(x, y) < 0 {
		xSign, x, ySign, y = ySign, y, xSign, x
	}
	switch {
	case y.IsInf() && xSign != ySign:
		panic("dyadic: inf - inf")
	case ySign == 0 || x.IsInf():
		return r.signed(xSign, x)
	}
	// x and the numbers of r.Bits bits around it are multiples of 2^(x.exp-far). So every y below
	// that rounds alike in the sum, and a nearer one spares us the words between.
	far := max(int(r.Bits), len(x.words)*wordBits) + 2
	gap := min(x.exp-y.exp, far)
	// The last word takes the carry. y starts gap bits below it, and x right below it.
	skipped := gap / wordBits
	var store Scratch
	w := store.take(max(len(x.words), skipped+len(y.words)+1) + 1)
	top := len(w) - 1
	shiftDown(w[top-skipped-len(y.words)-1:], y.words, uint(gap%wordBits))
	low, high := w[:top-len(x.words)], w[top-len(x.words):top]
	if xSign == ySign {
		w[top] = add(high, x.words)
	} else {
		subtractFrom(high, x.words, negate(low))
	}
	return r.finish(xSign, x.exp+wordBits, w, false)
}

// Mul rounds x * y, which are not 0 and an infinity.
func (r Rounding) Mul(x, y *Float) (_ *Float, inexact bool) {
	sign := x.sign * y.sign
	if x.IsInf() || y.IsInf() {
		return infinite(sign), false
	}
	var store Scratch
	w := store.take(len(x.words) + len(y.words))
	multiply(w, x.words, y.words)
	return r.finish(sign, x.exp+y.exp, w, false)
}

// Quo rounds x / y, which are not both 0 or both infinite. Dividing by 0 gives the infinity of x's sign.
func (r Rounding) Quo(x, y *Float) (_ *Float, inexact bool) {
	sign := x.sign * y.sign
	switch {
	case y.sign == 0:
		return infinite(x.sign), false
	case x.IsInf() && y.IsInf():
		panic("dyadic: inf / inf")
	case x.IsInf():
		return infinite(sign), false
	case y.IsInf() || sign == 0:
		return Zero, false
	}
	// The ratio of the mantissas is between 1/2 and 2, so n words after the point hold r.Bits of its bits. Words of x
	// that do not fit change only the remainder, and the first of them is not 0.
	n := WordsFor(r.Bits)
	var store Scratch
	w := store.take(n + len(y.words) + 1)
	kept := min(len(x.words), len(w)-1)
	copy(w[len(w)-1-kept:], x.words[len(x.words)-kept:])
	divide(w, y.words)
	remainder, quotient := w[:len(y.words)], w[len(y.words):]
	return r.finish(sign, x.exp-y.exp+wordBits, quotient, kept < len(x.words) || !isZero(remainder))
}

func infinite(sign int8) *Float {
	if sign == 0 {
		panic("dyadic: 0 * inf or 0 / 0")
	}
	return Inf(int(sign))
}

// finish rounds sign * 0.w * 2^exp. beyond says that the true magnitude is greater, by less than a unit of w[0];
// w then has at least r.Bits bits from its first 1.
func (r Rounding) finish(sign int8, exp int, w []big.Word, beyond bool) (_ *Float, inexact bool) {
	for len(w) > 0 && w[len(w)-1] == 0 {
		w, exp = w[:len(w)-1], exp-wordBits
	}
	if len(w) == 0 {
		return Zero, false
	}
	lead, n := uint(bits.LeadingZeros(uint(w[len(w)-1])))%wordBits, min(WordsFor(r.Bits), len(w))
	z := allocate(n)
	words, below := z.words, big.Word(0)
	if dropped := len(w) - n; dropped > 0 {
		below = w[dropped-1]
		beyond = beyond || below<<lead != 0 || !isZero(w[:dropped-1])
	}
	for i, word := range w[len(w)-n:] {
		words[i], below = word<<lead|below>>1>>(wordBits-1-lead), word
	}
	unit := big.Word(1) << max(n*wordBits-int(r.Bits), 0)
	beyond = beyond || words[0]&(unit-1) != 0
	words[0] &^= unit - 1
	if beyond && r.Up == (sign > 0) && increase(words, unit) != 0 {
		words[n-1], exp = 1<<(wordBits-1), exp+1
	}
	for z.words[0] == 0 {
		z.words = z.words[1:]
	}
	z.exp, z.prec, z.sign = exp-int(lead), uint32(r.Bits), sign
	return z, beyond
}
