package bigival

import (
	"math/big"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// The series work in fixed point: at scale w the integer n stands for n/2^w, and errors are
// counted in units of 2^-w.

var intOne = big.NewInt(1)

// workspace holds the temporaries of one kernel. Reusing them saves most of its allocations.
type workspace struct {
	argument, sum, radius, table, rise        big.Int // for the kernel
	term, square, product, divisor, remainder big.Int // for the steps that it calls
	float                                     big.Float
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrow() *workspace { return workspaces.Get().(*workspace) }

func (s *workspace) release() { workspaces.Put(s) }

// toFixed sets z to v at scale w, with an error below 1 unit.
func (s *workspace) toFixed(z *big.Int, v *big.Float, w int) *big.Int {
	if exponent(v)+w <= 0 {
		return z.SetInt64(0)
	}
	s.float.SetMantExp(v, w).Int(z)
	return z
}

// nextTerm multiplies the term by factor at scale w, and divides it by n. It rounds twice, and a
// term that shrinks does reach 0.
func (s *workspace) nextTerm(factor *big.Int, n int64, w uint) *big.Int {
	s.product.Rsh(s.product.Mul(&s.term, factor), w)
	s.term.QuoRem(&s.product, s.divisor.SetInt64(n), &s.remainder)
	return &s.term
}

func fixedOne(w uint) *big.Int { return new(big.Int).Lsh(intOne, w) }

// fromFixed encloses a number that is less than radius units from mid, at scale w.
func fromFixed(mid, radius *big.Int, w int, prec uint) Interval {
	s := borrow()
	defer s.release()
	return between(s.sum.Sub(mid, radius), s.term.Add(mid, radius), w, prec)
}

// between encloses a number strictly between two at scale w.
func between(below, above *big.Int, w int, prec uint) Interval {
	lo, hi := precision(prec).receivers()
	lo, _ = clamp(lo.SetMantExp(lo.SetInt(below), -w), false)
	hi, _ = clamp(hi.SetMantExp(hi.SetInt(above), -w), true)
	return Interval{set{Lo: lo, Hi: hi, Flags: realset.Real | realset.Open}}
}

// oddSeries sums z + s*z^3/3 + z^5/5 + s*z^7/7 + ..., which is atanh for s = 1 and atan for s = -1.
// It needs |z| <= 1/4, and z may be 3 units off, which moves the sum by less than 4.
//
// Each power is less than 2 units off: it inherits 1/16 of the last error, 1/4 unit from z^2 and
// 1 from its own rounding. So each term is less than 2 off, and once a power is 0 the rest of the
// series is below 1 unit. The error is below 2*terms + 5.
func (s *workspace) oddSeries(z *big.Int, alternating bool, w uint) (sum *big.Int, radius int64) {
	s.square.Rsh(s.product.Mul(z, z), w)
	var terms int64
	if s.term.Abs(z); !alternating && w%bits.UintSize == 0 && w <= fewWords*bits.UintSize {
		terms = s.oddTermsInWords(int(w / bits.UintSize))
	} else {
		terms = s.oddTerms(alternating, w)
	}
	if z.Sign() < 0 {
		s.sum.Neg(&s.sum)
	}
	return &s.sum, 2*terms + 5
}

// oddTerms adds up that series, from its first term and the square, and counts the later terms.
func (s *workspace) oddTerms(alternating bool, w uint) (terms int64) {
	power, sum := &s.term, s.sum.Set(&s.term)
	for power.Sign() != 0 {
		terms++
		power.Rsh(s.product.Mul(power, &s.square), w)
		s.product.QuoRem(power, s.divisor.SetInt64(2*terms+1), &s.remainder)
		if alternating && terms%2 == 1 {
			sum.Sub(sum, &s.product)
		} else {
			sum.Add(sum, &s.product)
		}
	}
	return terms
}

// ratioSeries is oddSeries at z = p/q, for small integers with |p/q| <= 1/3. Each term is less
// than 3 units off and there are fewer than w/3 + 2, so the error is below 2*w.
func ratioSeries(p, q int64, alternating bool, w uint) *big.Int {
	power := fixedOne(w)
	power.Quo(power.Mul(power, big.NewInt(p)), big.NewInt(q))
	above, below := big.NewInt(p*p), big.NewInt(q*q)
	if alternating {
		above.Neg(above)
	}
	sum, term := new(big.Int), new(big.Int)
	for k := int64(1); power.Sign() != 0; k += 2 {
		sum.Add(sum, term.Quo(power, big.NewInt(k)))
		power.Quo(power.Mul(power, above), below)
	}
	return sum
}

// constant caches a number at scales that are powers of two. A request always reads the same
// scale, so no result depends on what was asked before.
type constant [32]atomic.Pointer[big.Int]

// at sets z to the number at scale w, less than 2 units off. The error of compute at any scale
// must be below 2^48 units.
func (c *constant) at(z *big.Int, w uint, compute func(w uint) *big.Int) *big.Int {
	level := bits.Len(w | 127)
	scale := uint(1)<<level + 48
	value := c[level].Load()
	if value == nil {
		value = compute(scale)
		c[level].Store(value)
	}
	return z.Rsh(value, scale-w)
}

var ln2Cache, piCache constant

// ln2Times returns n*log(2) at scale w, less than 2 units off, for |n| < 2^31.
func (s *workspace) ln2Times(n int, w uint) *big.Int {
	z := ln2Cache.at(&s.product, w+32, func(w uint) *big.Int { return ratioSeries(1, 3, false, w+1) })
	return s.table.Rsh(z.Mul(z, s.divisor.SetInt64(int64(n))), 32)
}

// piFixed uses Machin's formula, pi = 16*atan(1/5) - 4*atan(1/239).
func piFixed(w uint) *big.Int {
	return piCache.at(new(big.Int), w, func(w uint) *big.Int {
		z := ratioSeries(1, 5, true, w+4)
		return z.Sub(z, ratioSeries(1, 239, true, w+2))
	})
}

// Pi encloses pi.
func Pi(prec uint) Interval {
	w := prec + guard
	return fromFixed(piFixed(w), big.NewInt(2), int(w), prec)
}
