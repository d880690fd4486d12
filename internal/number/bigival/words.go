package bigival

import (
	"math/big"
	"math/bits"
)

// fewWords is the length up to which the calls of big.Int cost more than their arithmetic.
const fewWords = 10

// oddTermsInWords is a fast path for oddTerms with positive terms, at a scale of n words, and gives
// the same integers. Every number here is below 1, so it fits in n words.
func (s *workspace) oddTermsInWords(n int) (terms int64) {
	var power, sum [fewWords]big.Word
	square, length := s.square.Bits(), copy(power[:], s.term.Bits())
	for sum = power; length > 0; {
		terms++
		var product [2 * fewWords]big.Word
		for i, a := range power[:length] {
			row, carry := product[i:i+len(square)+1], uint(0)
			for j, b := range square {
				hi, lo := bits.Mul(uint(a), uint(b))
				lo, first := bits.Add(lo, uint(row[j]), 0)
				lo, second := bits.Add(lo, carry, 0)
				row[j], carry = big.Word(lo), hi+first+second
			}
			row[len(square)] = big.Word(carry)
		}
		for power = [fewWords]big.Word(product[n:]); length > 0 && power[length-1] == 0; {
			length--
		}
		var quotient [fewWords]uint
		for i, rest := length-1, uint(0); i >= 0; i-- {
			quotient[i], rest = bits.Div(rest, uint(power[i]), uint(2*terms+1))
		}
		for i, carry := 0, uint(0); i < n; i++ {
			var word uint
			word, carry = bits.Add(uint(sum[i]), quotient[i], carry)
			sum[i] = big.Word(word)
		}
	}
	s.sum.SetBits(append(s.sum.Bits()[:0], sum[:n]...))
	return terms
}
