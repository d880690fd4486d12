package bigival

import (
	"math/big"
	"math/bits"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Log encloses the natural logarithm.
func Log(x Interval, prec uint) Interval {
	if x.IsBounded() && x.s.Lo.Sign() > 0 && x.s.Lo.Cmp(one) != 0 && x.s.Hi.Exponent()-x.s.Lo.Exponent() <= 1 {
		if z, ok := logOver(x.s.Lo, x.s.Hi, prec); ok && z.s.Lo.Sign()*z.s.Hi.Sign() > 0 {
			return z
		}
	}
	return monotone(x, realset.LogShape, logAt, prec)
}

// coarseLogs holds log(1 + i/2^8) from i = -64, and fineLogs holds log(1 + j/2^16) from j = -176.
var (
	coarseLogs [193]constant
	fineLogs   [353]constant
)

func logAt(v *number, prec uint) Interval {
	z, _ := logOver(v, v, prec)
	return z
}

// logOver encloses the logarithms from v to hi, which is below 4*v, if that range is narrow.
// One evaluation serves: log(hi) <= log(v) + (hi - v)/v.
//
// It writes v = m*2^e with m in [3/4, 3/2), takes a t = (1 + i/2^8)*(1 + j/2^16) near m, and
// returns e*log(2) + log(t) + 2*atanh((m-t)/(m+t)). The quotient is under 2 units off, and so is
// each of the three constants. So the sum is off by less than twice the radius of the series,
// 4 units for log(t), and 2|e| for e*log(2).
func logOver(v, hi *number, prec uint) (_ Interval, narrow bool) {
	e, leading := v.Exponent(), int(v.Leading(30))
	if leading < 3<<28 {
		e, leading = e-1, int(v.Leading(31))
	}
	i := (leading+1<<21)>>22 - 1<<8
	j := (leading/(1<<8+i)+1<<5)>>6 - 1<<16
	w := prec + guard + 8
	if e == 0 && i == 0 && j == 0 {
		offset, _ := precision(8).sub(v, one, v.Cmp(one) < 0)
		w += bitsBelowOne(offset)
	}
	var stores [4]dyadic.Scratch
	n := dyadic.WordsFor(w)
	above, below, z, rise := stores[0].Fixed(n), stores[1].Fixed(n), stores[2].Fixed(n), stores[3].Fixed(n)
	above.SetSize(v, -e)
	if hi != v {
		// Each end is under a unit too low, and m is at least leading/2^30.
		z.SetSize(hi, -e)
		z.AddMultiple(above, -1)
		z.AddUnits(1)
		if z.BitLen() > n*bits.UintSize-int(prec/2)-24 {
			return Interval{}, false
		}
		rise.AddMultiple(z, 1<<30)
		rise.Divide(rise, leading)
		rise.AddUnits(1)
	}
	t := (1<<8 + i) * (1<<16 + j)
	copy(below, above)
	above.AddFraction(-t, 24)
	below.AddFraction(t, 24)
	sign := above.Abs()
	z.Quo(above, below)
	radius := z.OddSeries(1)
	sum := above
	clear(sum)
	sum.AddMultiple(z, 2*sign)
	coarseLogs[i+64].addTo(sum, 1, func(w uint) *big.Int { return ratioSeries(int64(i), int64(1<<9+i), false, w+1) })
	fineLogs[j+176].addTo(sum, 1, func(w uint) *big.Int { return ratioSeries(int64(j), int64(1<<17+j), false, w+1) })
	ln2Cache.addTo(sum, e, ln2)
	return around(sum, rise, 2*radius+4+2*max(e, -e), prec), true
}

// Log1p encloses log(1 + x).
func Log1p(x Interval, prec uint) Interval { return monotone(x, realset.Log1pShape, log1pAt, prec) }

// log1pAt relies on v - v^2 < log1p(v) < v for a tiny v.
func log1pAt(v *number, prec uint) Interval {
	if isTiny(v, prec) {
		return nudged(v, -1, prec)
	}
	return Log(Add(unit, exactly(v), prec+guard+bitsBelowOne(v)), prec)
}

// XLogY encloses x*log(y), which is 0 where x is 0 whatever y is.
func XLogY(x, y Interval, prec uint) Interval {
	return Interval{at(prec).XLogY(x.s, Log(y, prec+8).s)}
}

// XLogX encloses x*log(x), which is 0 at 0.
func XLogX(x Interval, prec uint) Interval {
	log := func(x set) set { return Log(Interval{x}, prec+8).s }
	exp := func(x set) set { return Exp(Interval{x}, prec).s }
	return Interval{at(prec).XLogX(x.s, log, exp)}
}
