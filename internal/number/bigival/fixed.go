package bigival

import (
	"math/big"
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// The series work in fixed point: at scale w the integer n stands for n/2^w, and errors are
// counted in units of 2^-w. Truncating a number to that scale moves it by under 1 unit.

var intOne = big.NewInt(1)

// workspace holds the temporaries of one kernel. Reusing them saves most of its allocations.
type workspace struct {
	argument, sum, radius, table      big.Int // for the kernel
	term, product, divisor, remainder big.Int // for the steps that it calls
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrow() *workspace { return workspaces.Get().(*workspace) }

func (s *workspace) release() { workspaces.Put(s) }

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
	lo, _ := precision(prec).scaled(s.sum.Sub(mid, radius), -w, false)
	hi, _ := precision(prec).scaled(s.sum.Add(mid, radius), -w, true)
	return Interval{set{Lo: lo, Hi: hi, Flags: realset.Real | realset.Open}}
}

// around encloses the numbers strictly between low - radius and low + rise + radius, with the radius in units.
// The rise is not negative, and nil stands for 0. It changes low.
func around(low, rise dyadic.Fixed, radius int, prec uint) Interval {
	low.AddUnits(-radius)
	lo, _ := precision(prec).toward(false).Fixed(low)
	low.AddMultiple(rise, 1)
	low.AddMultiple([]big.Word{2}, radius)
	hi, _ := precision(prec).toward(true).Fixed(low)
	return Interval{set{Lo: lo, Hi: hi, Flags: realset.Real | realset.Open}}
}

// ratioSeries is atanh(p/q) or, if it alternates, atan(p/q), for small integers with |p/q| <= 1/3. Each term is less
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

// constant caches a number at one scale for each power of two. A request always reads the same
// scale, so no result depends on what was asked before.
type constant [32]atomic.Pointer[big.Int]

// finer returns the cached number, which must not be changed, at the scale w + extra. That scale is a multiple
// of 64, and extra is above 64. The error of compute at any scale must be below 2^48 units.
func (c *constant) finer(w uint, compute func(w uint) *big.Int) (value *big.Int, extra uint) {
	level := bits.Len(w | 127)
	scale := uint(1)<<level + 64
	if value = c[level].Load(); value == nil {
		value = compute(scale)
		c[level].Store(value)
	}
	return value, scale - w
}

// at sets z to the number at scale w, less than 2 units off.
func (c *constant) at(z *big.Int, w uint, compute func(w uint) *big.Int) *big.Int {
	return z.Rsh(c.finer(w, compute))
}

// addTo adds k times the number, which is below 4 in size, to z. That is less than 2|k| units off.
func (c *constant) addTo(z dyadic.Fixed, k int, compute func(w uint) *big.Int) {
	if k != 0 {
		value, extra := c.finer(uint(len(z)-1)*bits.UintSize, compute)
		size := value.Bits()
		z.AddMultiple(size[min(int(extra/bits.UintSize), len(size)):], k*value.Sign())
	}
}

var ln2Cache, piCache constant

func ln2(w uint) *big.Int { return ratioSeries(1, 3, false, w+1) }

// ln2Times returns n*log(2) at scale w, less than 2 units off, for |n| < 2^31.
func (s *workspace) ln2Times(n int, w uint) *big.Int {
	z := ln2Cache.at(&s.product, w+32, ln2)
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
