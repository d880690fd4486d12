package interval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// logStep is a float64 near 128/j, with minus its logarithm.
type logStep struct {
	inverse float64
	log     ball
}

// logTable holds the steps for j from 96 to 192.
var logTable = func() (table [97]logStep) {
	for i := range table {
		inverse := 128 / float64(96+i)
		table[i] = logStep{inverse, ballOf(bigival.Log(bigival.Point(inverse), tablePrec)).neg()}
	}
	return table
}()

// logReach is the greatest argument of log1pParts.
const logReach = 0.0053

// log1pParts returns log1p(r + low) as head + tail, for |low| <= u*|r|. The error is below
// 2^-50*|r|^3 + 2^-100*|r|: roundings cost 3u*|r|^3, the term low*r^2 that is left out u*|r|^3,
// and the series after r^9 2^-56*|r|^3.
func log1pParts(r, low float64) (head, tail float64) {
	square, squareResidue := twoProduct(r, r)
	head = r - square/2
	cubic := 1.0/3 + (square*(1.0/5-r*(1.0/6)+square*(1.0/7-r*(1.0/8)+square*(1.0/9))) - r/4)
	return head, ((r - head) - square/2) + (low - squareResidue/2 - r*low) + r*square*cubic
}

// logBall writes v = m*2^e with m in [3/4, 3/2), and sums e*log(2) - log(c) + log1p(m*c - 1) for the
// nearest step c. Unless the first two vanish the result is above 2^-9 and |e|/4, so their errors and
// the roundings among the low terms are below 2^-78 of it, and u*|r|^3.
func logBall(v float64) ball {
	shift := int64(0)
	if v < safeMin {
		v, shift = v*0x1p200, 200
	}
	bits := int64(math.Float64bits(v))
	e := (bits - 0x3fe8<<48) >> 52
	m := math.Float64frombits(uint64(bits - e<<52))
	step := &logTable[int(m*128+0.5)-96]
	product, residue := twoProduct(m, step.inverse)
	r, low := twoSum(product-1, residue)
	head, tail := log1pParts(r, low)
	twos := float64(e - shift)
	sum, first := twoSum(twos*ln2Head, step.log.hi)
	sum, second := twoSum(sum, head)
	low = (first + second + step.log.lo + twos*ln2Tail) + tail
	hi := sum + low
	return ball{hi, low - (hi - sum), 0x1p-49*math.Abs(r*r*r) + 0x1p-78*math.Abs(hi)}
}

// log relies on log(hi*(1 + t)) being within t^2 of log(hi) + t, for |t| < 1/2.
func (a ball) log() ball {
	if !(isSafe(a.hi) && a.err < a.hi/4) {
		return exact(math.NaN())
	}
	return logBall(a.hi).add(ball{hi: a.lo / a.hi, err: 0x1p-103 + 2*a.err/a.hi})
}

func log1pBall(x ball) ball {
	if r := math.Abs(x.hi); r < logReach {
		head, tail := log1pParts(x.hi, x.lo)
		return newBall(head, tail, 0x1p-50*r*r*r+0x1p-100*r+2*x.err)
	}
	if x.err == 0 { // keep the error relative, for x near -1
		hi, lo := twoSum(1, x.hi)
		return ball{hi: hi, lo: lo}.log()
	}
	return x.add(exact(1)).log()
}

func logAt(v float64) set { return logBall(v).enclosure() }

// Log encloses the natural logarithm.
func Log(x Interval) Interval {
	if x.IsReal() && x.s.Lo > 0 && x.s.Hi <= math.MaxFloat64 && x.s.Lo != 1 && x.s.Hi != 1 {
		return spanOf(logAt(x.s.Lo), logAt(x.s.Hi))
	}
	return Interval{sets.Monotone(x.s, realset.LogShape, logAt)}
}

// Log1p encloses log(1 + x).
func Log1p(x Interval) Interval { return Interval{sets.Monotone(x.s, realset.Log1pShape, log1pAt)} }

func log1pAt(v float64) set {
	switch {
	case isTiny(v):
		return nudged(v, -1)
	case v > 0x1p100:
		return logBall(v).widen(0x1p-100).enclosure()
	}
	return log1pBall(exact(v)).enclosure()
}

// XLogY encloses x*log(y), which is 0 where x is 0 whatever y is.
func XLogY(x, y Interval) Interval {
	log := Log(y)
	if log.IsReal() {
		return Mul(x, log)
	}
	return Interval{sets.XLogY(x.s, log.s)}
}

// XLogX encloses x*log(x), which is 0 at 0.
func XLogX(x Interval) Interval {
	log := func(x set) set { return Log(Interval{x}).s }
	exp := func(x set) set { return Exp(Interval{x}).s }
	return Interval{sets.XLogX(x.s, log, exp)}
}
