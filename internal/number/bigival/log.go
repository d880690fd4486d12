package bigival

import (
	"math/big"
	"math/bits"

	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Log encloses the natural logarithm.
func Log(x Interval, prec uint) Interval {
	if x.IsBounded() && x.s.Lo.Sign() > 0 && x.s.Lo.Cmp(one) != 0 && exponent(x.s.Hi)-exponent(x.s.Lo) <= 1 {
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

func logAt(v *big.Float, prec uint) Interval {
	z, _ := logOver(v, v, prec)
	return z
}

// logOver encloses the logarithms from v to hi, which is below 4*v, if that range is narrow.
// One evaluation serves: log(hi) <= log(v) + (hi - v)/v.
//
// It writes v = m*2^e with m in [3/4, 3/2), takes a t = (1 + i/2^8)*(1 + j/2^16) near m, and
// returns e*log(2) + log(t) + 2*atanh((m-t)/(m+t)). The quotient is under 2 units off, and so is
// each of the three constants.
func logOver(v, hi *big.Float, prec uint) (_ Interval, narrow bool) {
	s := borrow()
	defer s.release()
	e := exponent(v)
	leading := s.toFixed(&s.argument, v, 30-e).Int64()
	if leading < 3<<28 {
		e, leading = e-1, 2*leading
	}
	i := (leading+1<<21)>>22 - 1<<8
	j := (leading/(1<<8+i)+1<<5)>>6 - 1<<16
	w := prec + guard + 8
	if e == 0 && i == 0 && j == 0 {
		w += bitsBelowOne(new(big.Float).Sub(v, one))
	}
	w += -w % bits.UintSize
	m, rise := s.toFixed(&s.argument, v, int(w)-e), s.rise.SetInt64(0)
	if hi != v {
		// Each end is under a unit off, and m is at least leading/2^30.
		rise.Add(rise.Sub(s.toFixed(rise, hi, int(w)-e), m), intOne)
		if rise.BitLen() > int(w)-int(prec/2)-24 {
			return Interval{}, false
		}
		rise.QuoRem(s.product.Lsh(rise, 30), s.divisor.SetInt64(leading), &s.remainder)
		rise.Add(rise, intOne)
	}
	t := s.table.Lsh(s.table.SetInt64((1<<8+i)*(1<<16+j)), w-24)
	s.product.Lsh(s.product.Sub(m, t), w)
	z, _ := s.argument.QuoRem(&s.product, t.Add(m, t), &s.remainder)
	sum, radius := s.oddSeries(z, false, w)
	sum.Lsh(sum, 1)
	if i != 0 {
		sum.Add(sum, coarseLogs[i+64].at(&s.table, w, func(w uint) *big.Int { return ratioSeries(i, 1<<9+i, false, w+1) }))
	}
	if j != 0 {
		sum.Add(sum, fineLogs[j+176].at(&s.table, w, func(w uint) *big.Int { return ratioSeries(j, 1<<17+j, false, w+1) }))
	}
	if e != 0 {
		sum.Add(sum, s.ln2Times(e, w))
	}
	s.radius.SetInt64(2*radius + 6)
	return between(s.argument.Sub(sum, &s.radius), sum.Add(sum, rise.Add(rise, &s.radius)), int(w), prec), true
}

// Log1p encloses log(1 + x).
func Log1p(x Interval, prec uint) Interval { return monotone(x, realset.Log1pShape, log1pAt, prec) }

// log1pAt relies on v - v^2 < log1p(v) < v for a tiny v.
func log1pAt(v *big.Float, prec uint) Interval {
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
