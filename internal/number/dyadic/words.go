package dyadic

import (
	"math/big"
	"math/bits"
	"sync"
)

// These work on whole numbers, written in words with the most significant last.

// Scratch is room on the stack for one number, such as a sum of 1,024 bits and its guard bits. It is not reused.
type Scratch [1280 / wordBits]big.Word

// take returns n words that are 0. It relies on s being fresh.
func (s *Scratch) take(n int) []big.Word {
	if n > len(s) {
		return make([]big.Word, n)
	}
	return s[:n]
}

// fewWords is the length up to which the calls of big.Int cost more than its assembly saves.
const fewWords = 512 / wordBits

// trimmed is x without the zeros at its top.
func trimmed(x []big.Word) []big.Word {
	for len(x) > 0 && x[len(x)-1] == 0 {
		x = x[:len(x)-1]
	}
	return x
}

func isZero(x []big.Word) bool { return len(trimmed(x)) == 0 }

// shiftDown sets the first len(x)+1 words of z to x shifted up a word and down by bits, fewer than a word's.
func shiftDown(z, x []big.Word, by uint) {
	by %= wordBits
	below := big.Word(0)
	for i, word := range x {
		z[i], below = below|word<<1<<(wordBits-1-by), word>>by
	}
	z[len(x)] = below
}

// increase adds one word to z.
func increase(z []big.Word, by big.Word) (carry big.Word) {
	for i := 0; i < len(z) && by != 0; i++ {
		sum, c := bits.Add(uint(z[i]), uint(by), 0)
		z[i], by = big.Word(sum), big.Word(c)
	}
	return by
}

// decrease takes one word from z.
func decrease(z []big.Word, by uint) {
	for i := 0; i < len(z) && by != 0; i++ {
		var difference uint
		difference, by = bits.Sub(uint(z[i]), by, 0)
		z[i] = big.Word(difference)
	}
}

// add adds x to z, which is as long.
func add(z, x []big.Word) big.Word {
	var sum, carry uint
	for i, word := range x {
		sum, carry = bits.Add(uint(z[i]), uint(word), carry)
		z[i] = big.Word(sum)
	}
	return big.Word(carry)
}

// negate sets z to 0 - z, and returns the borrow.
func negate(z []big.Word) (borrow uint) {
	for i, word := range z {
		var difference uint
		difference, borrow = bits.Sub(0, uint(word), borrow)
		z[i] = big.Word(difference)
	}
	return borrow
}

// subtractFrom sets z to x - z - borrow, which is not negative.
func subtractFrom(z, x []big.Word, borrow uint) {
	for i, word := range x {
		var difference uint
		difference, borrow = bits.Sub(uint(word), uint(z[i]), borrow)
		z[i] = big.Word(difference)
	}
}

// addProduct adds x*factor to the first len(x) words of z, and returns the carry.
func addProduct(z, x []big.Word, factor big.Word) big.Word {
	z, carry := z[:len(x)], uint(0)
	for i, word := range x {
		hi, lo := bits.Mul(uint(word), uint(factor))
		lo, c := bits.Add(lo, uint(z[i]), 0)
		hi, _ = bits.Add(hi, 0, c)
		lo, c = bits.Add(lo, carry, 0)
		carry, _ = bits.Add(hi, 0, c)
		z[i] = big.Word(lo)
	}
	return big.Word(carry)
}

// subtractProduct takes x*factor from the first len(x) words of z, and returns the borrow.
func subtractProduct(z, x []big.Word, factor uint) (borrow uint) {
	z = z[:len(x)]
	for i, word := range x {
		hi, lo := bits.Mul(uint(word), factor)
		lo, b := bits.Sub(uint(z[i]), lo, 0)
		hi, _ = bits.Add(hi, 0, b)
		lo, b = bits.Sub(lo, borrow, 0)
		borrow, _ = bits.Add(hi, 0, b)
		z[i] = big.Word(lo)
	}
	return borrow
}

// long holds the copies that big.Int works on, so that a caller's Scratch can stay on the stack.
type long struct{ x, y, result, remainder big.Int }

var longs = sync.Pool{New: func() any { return new(long) }}

func borrowLong(x, y []big.Word) *long {
	l := longs.Get().(*long)
	l.x.SetBits(append(l.x.Bits()[:0], x...))
	l.y.SetBits(append(l.y.Bits()[:0], y...))
	return l
}

// multiply sets z, which is 0 and at least as long as x and y together, to their product.
func multiply(z, x, y []big.Word) {
	if len(x)*len(y) > fewWords*fewWords {
		l := borrowLong(x, y)
		copy(z, l.result.Mul(&l.x, &l.y).Bits())
		longs.Put(l)
		return
	}
	if len(x) < len(y) {
		x, y = y, x
	}
	for i, factor := range y {
		z[i+len(x)] = addProduct(z[i:], x, factor)
	}
}

// divide replaces the first len(y) words of z by the remainder of z/y, and the others by the quotient.
// The top bit of y is set, and the last len(y) words of z are less than y.
//
// This is long division. A digit that is guessed from the top word of y is at most 2 too large and never
// too small (Knuth, "The Art of Computer Programming", 4.3.1), and y is added back while the remainder is negative.
func divide(z, y []big.Word) {
	n := len(y)
	if n > fewWords {
		l := borrowLong(z, y)
		l.result.QuoRem(&l.x, &l.y, &l.remainder)
		clear(z)
		copy(z, l.remainder.Bits())
		copy(z[n:], l.result.Bits())
		longs.Put(l)
		return
	}
	for j := len(z) - n - 1; j >= 0; j-- {
		part, top, digit := z[j:j+n], uint(z[j+n]), ^uint(0)
		if top < uint(y[n-1]) {
			digit, _ = bits.Div(top, uint(part[n-1]), uint(y[n-1]))
		}
		for top -= subtractProduct(part, y, digit); top != 0; digit-- {
			top += uint(add(part, y))
		}
		z[j+n] = big.Word(digit)
	}
}
