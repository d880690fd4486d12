// Package dyadic has the numbers at the ends of a big interval: binary floats of any length, whose
// arithmetic rounds up or down. It gives the results of big.Float bit for bit, and is two or three times
// as fast at 256 bits, as a number takes one allocation and an operation no other.
// There is no negative zero, and an operation whose result is undefined panics.
package dyadic

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// Float is a number or an infinity. It is immutable, so numbers share their words, and big.Int may only read them.
type Float struct {
	// The magnitude is 0.words * 2^exp, with the most significant word last. That word's top bit is set,
	// and the first word is not 0. Zero and the infinities have no words.
	words []big.Word
	exp   int
	prec  uint32
	sign  int8
}

const (
	wordBits = bits.UintSize
	// float64Bits is the precision of a number that was a float64.
	float64Bits = 53
	// inlineWords hold 256 bits with a word of guard bits.
	inlineWords = 320 / wordBits
)

// The numbers that have no words.
var (
	Zero     = &Float{prec: float64Bits}
	PlusInf  = &Float{prec: float64Bits, sign: 1}
	MinusInf = &Float{prec: float64Bits, sign: -1}
)

// Inf returns the infinity of the given sign, which is not 0.
func Inf(sign int) *Float {
	if sign < 0 {
		return MinusInf
	}
	return PlusInf
}

func allocate(words int) *Float {
	if words > inlineWords {
		return &Float{words: make([]big.Word, words)}
	}
	z := new(struct {
		Float
		store [inlineWords]big.Word
	})
	z.words = z.store[:words]
	return &z.Float
}

// Of returns exactly v, which is not NaN.
func Of(v float64) *Float {
	switch {
	case math.IsNaN(v):
		panic("dyadic: NaN")
	case math.IsInf(v, 0):
		return Inf(cmp.Compare(v, 0))
	}
	fraction, exp := math.Frexp(math.Abs(v))
	return ofBits(cmp.Compare(v, 0), uint64(fraction*(1<<float64Bits)), exp-float64Bits, float64Bits)
}

// OfInt returns exactly n.
func OfInt(n int64) *Float { return ofBits(cmp.Compare(n, 0), uint64(max(n, -n)), 0, 64) }

// ofBits returns sign * size * 2^scale, which fits in prec bits.
func ofBits(sign int, size uint64, scale int, prec uint) *Float {
	var words [64 / wordBits]big.Word
	for i := range words {
		words[i] = big.Word(size >> (i * wordBits))
	}
	z, _ := Rounding{Bits: prec}.finish(int8(sign), scale+64, words[:], false)
	return z
}

// Scaled returns exactly n * 2^scale.
func Scaled(n *big.Int, scale int) *Float {
	z, _ := Rounding{Bits: uint(max(n.BitLen(), 64))}.Scaled(n, scale)
	return z
}

// FromBig returns exactly v, with its precision unless it is zero or infinite.
func FromBig(v *big.Float) *Float {
	if v.IsInf() {
		return Inf(v.Sign())
	}
	var whole big.Float
	exp, length := v.MantExp(&whole), int(v.MinPrec())
	n, _ := whole.SetMantExp(&whole, length).Int(nil)
	z, _ := Rounding{Bits: v.Prec()}.Scaled(n, exp-length)
	return z
}

// Big returns exactly x, with its precision. Its exponent must fit in 32 bits.
func (x *Float) Big() *big.Float {
	z := new(big.Float).SetPrec(x.Prec())
	if x.IsInf() {
		return z.SetInf(x.sign < 0)
	}
	var n big.Int
	z.SetMantExp(z.SetInt(n.SetBits(x.words)), x.exp-len(x.words)*wordBits)
	if x.sign < 0 {
		z.Neg(z)
	}
	return z
}

// Truncate sets z to x * 2^scale, rounded toward 0, for a finite x.
func (x *Float) Truncate(z *big.Int, scale int) *big.Int {
	var n big.Int
	if shift := x.exp + scale - len(x.words)*wordBits; shift >= 0 {
		z.Lsh(n.SetBits(x.words), uint(shift))
	} else {
		z.Rsh(n.SetBits(x.words), uint(-shift))
	}
	if x.sign < 0 {
		z.Neg(z)
	}
	return z
}

// Leading is the number made of the first bits of x, at most 32, for an x that has words.
func (x *Float) Leading(bits uint) uint { return uint(x.words[len(x.words)-1]) >> (wordBits - bits) }

// Sign is -1, 0 or 1.
func (x *Float) Sign() int { return int(x.sign) }

// IsInf reports whether x is an infinity.
func (x *Float) IsInf() bool { return len(x.words) == 0 && x.sign != 0 }

// IsInt reports whether x is a whole number.
func (x *Float) IsInt() bool { return !x.IsInf() && int(x.MinPrec()) <= x.exp }

// Exponent is the e with 2^(e-1) <= |x| < 2^e, and 0 for zero and the infinities.
func (x *Float) Exponent() int { return x.exp }

// Prec is the number of bits to which x was rounded, and at least MinPrec. It is 53 for zero and the infinities.
func (x *Float) Prec() uint { return uint(x.prec) }

// MinPrec is the number of bits that x needs.
func (x *Float) MinPrec() uint {
	if len(x.words) == 0 {
		return 0
	}
	return uint(len(x.words)*wordBits - bits.TrailingZeros(uint(x.words[0])))
}

// Neg returns -x.
func (x *Float) Neg() *Float { return &Float{x.words, x.exp, x.prec, -x.sign} }

// Abs returns |x|.
func (x *Float) Abs() *Float { return &Float{x.words, x.exp, x.prec, x.sign * x.sign} }

// Shift returns x * 2^k.
func (x *Float) Shift(k int) *Float {
	if len(x.words) == 0 {
		return x
	}
	return &Float{x.words, x.exp + k, x.prec, x.sign}
}

// Cmp is the sign of x - y, and 0 for equal infinities.
func (x *Float) Cmp(y *Float) int {
	if x.sign != y.sign || x.sign == 0 {
		return cmp.Compare(x.sign, y.sign)
	}
	return int(x.sign) * compareSizes(x, y)
}

// compareSizes is the sign of |x| - |y|, where neither is 0.
func compareSizes(x, y *Float) int {
	switch {
	case len(x.words) == 0 || len(y.words) == 0:
		return cmp.Compare(len(y.words), len(x.words))
	case x.exp != y.exp:
		return cmp.Compare(x.exp, y.exp)
	}
	offset := len(y.words) - len(x.words)
	for i, word := range slices.Backward(x.words) {
		if i+offset < 0 {
			break
		}
		if other := y.words[i+offset]; word != other {
			return cmp.Compare(word, other)
		}
	}
	return cmp.Compare(0, offset)
}
