package interval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// log(2) is ln2Head + ln2Tail, to within 2^-85. The head has 32 bits, so its multiples are exact.
const (
	ln2Head = 0x1.62e42feep-1
	ln2Tail = math.Ln2 - ln2Head
)

// expRange is a size beyond which exp leaves the range of float64, even when halved.
const expRange = 750

var (
	overflow  = set{Lo: math.MaxFloat64, Hi: math.Inf(1), Flags: realset.Real | realset.Open}
	underflow = nudged(0, 1)
)

// expTable holds 2^(j/64).
var expTable = func() (table [64]ball) {
	root := bigival.Pow(bigival.Point(2), bigival.Point(1.0/64), tablePrec)
	power := bigival.Point(1)
	for j := range table {
		table[j] = ballOf(power)
		power = bigival.Mul(power, root, tablePrec)
	}
	return table
}()

// expReach is the greatest argument of expm1Tail.
const expReach = 0.0055

// expm1Tail returns expm1(r + low) - r, for |low| <= u*|r|. The error is below 2^-58*|r|: roundings
// cost 2.2u*r^2, the term r*low that is left out u*r^2, and the series after r^7 2^-67*|r|.
func expm1Tail(r, low float64) float64 {
	square := r * r
	return low + square*(0.5+(r*(1.0/6+r*(1.0/24))+square*r*(1.0/120+r*(1.0/720)+square*(1.0/5040))))
}

// expParts returns exp(x) as m * 2^e with m in (0.99, 2), for |x| < 1400 and x.err < 1.
//
// It writes x = k*log(2)/64 + r, with an error below 2^-72; the first subtraction is exact. Relative
// to m, expm1Tail then costs 2^-65.5, and the roundings among the low terms less than 2^-65.
func expParts(x ball) (m ball, e int) {
	k := math.RoundToEven(x.hi * (64 / math.Ln2))
	r, low := twoSum(x.hi-k*(ln2Head/64), x.lo-k*(ln2Tail/64))
	t := &expTable[int(k)&63]
	product, productResidue := twoProduct(t.hi, r)
	sum := t.hi + product
	low = (product - (sum - t.hi)) + productResidue + t.lo*(1+r) + t.hi*expm1Tail(r, low)
	hi := sum + low
	return ball{hi, low - (hi - sum), hi * (0x1p-63 + 2*x.err)}, int(k) >> 6
}

// expBall needs |x| < 700.
func expBall(x ball) ball {
	m, e := expParts(x)
	return m.times(powerOfTwo(e))
}

// expm1Ball needs |v| < 700.
func expm1Ball(v float64) ball {
	if math.Abs(v) < expReach {
		return newBall(v, expm1Tail(v, 0), 0x1p-58*math.Abs(v))
	}
	return expBall(exact(v)).sub(exact(1))
}

// expOf needs x.err to be small wherever x is in range.
func expOf(x ball) set {
	switch {
	case x.hi > expRange:
		return overflow
	case x.hi < -expRange:
		return underflow
	}
	m, e := expParts(x)
	return m.scaledBy(e)
}

func expAt(v float64) set { return expOf(exact(v)) }

// spanOf joins the enclosures at the two ends of an interval on which a function rises.
func spanOf(first, last set) Interval {
	return Interval{set{Lo: first.Lo, Hi: last.Hi, Flags: realset.Real | realset.Open}}
}

// Exp encloses e^x.
func Exp(x Interval) Interval {
	if x.IsReal() && !isTiny(x.s.Lo) && !isTiny(x.s.Hi) {
		return spanOf(expAt(x.s.Lo), expAt(x.s.Hi))
	}
	return Interval{sets.Monotone(x.s, realset.ExpShape, expAt)}
}

// Expm1 encloses e^x - 1.
func Expm1(x Interval) Interval { return Interval{sets.Monotone(x.s, realset.Expm1Shape, expm1At)} }

func expm1At(v float64) set {
	switch {
	case isTiny(v):
		return nudged(v, 1)
	case math.Abs(v) > 600:
		return sets.Sub(expAt(v), realset.Exactly(1.0))
	}
	return expm1Ball(v).enclosure()
}

// Sinh encloses the hyperbolic sine.
func Sinh(x Interval) Interval { return Interval{sets.Monotone(x.s, realset.SinhShape, sinhAt)} }

func sinhAt(v float64) set {
	switch {
	case isTiny(v):
		return nudged(v, v)
	case v < 0:
		return sets.Neg(sinhAt(-v))
	case v > 40:
		return halfExp(v)
	}
	e := expm1Ball(v)
	return e.add(e.div(e.add(exact(1)))).times(0.5).enclosure()
}

// halfExp encloses sinh(v) and cosh(v) for v > 40, where exp(-v) is below 2^-115 of exp(v).
func halfExp(v float64) set {
	if v > expRange {
		return overflow
	}
	m, e := expParts(exact(v))
	return m.widen(0x1p-110).scaledBy(e - 1)
}

// Cosh encloses the hyperbolic cosine.
func Cosh(x Interval) Interval { return Interval{sets.Monotone(Abs(x).s, realset.CoshShape, coshAt)} }

func coshAt(v float64) set {
	if v > 40 {
		return halfExp(v)
	}
	e := expBall(exact(v))
	return e.add(exact(1).div(e)).times(0.5).enclosure()
}

// Tanh encloses the hyperbolic tangent.
func Tanh(x Interval) Interval { return Interval{sets.Monotone(x.s, realset.TanhShape, tanhAt)} }

func tanhAt(v float64) set {
	switch {
	case isTiny(v):
		return nudged(v, -v)
	case math.Abs(v) > 20: // 1 - tanh(20) < 2^-56
		return nudged(math.Copysign(1, v), -v)
	}
	e := expm1Ball(2 * math.Abs(v))
	return e.div(e.add(exact(2))).withSignOf(v).enclosure()
}

// Softplus encloses log(1 + e^x).
func Softplus(x Interval) Interval {
	return Interval{sets.Monotone(x.s, realset.SoftplusShape, softplusAt)}
}

func softplusAt(v float64) set {
	switch {
	case v > 40: // the excess over v is below exp(-40) < 2^-57
		return nudged(v, 1)
	case v < -expRange:
		return underflow
	case v < -50: // log1p(t) is within t^2 of t, and exp(-50) < 2^-72
		m, e := expParts(exact(v))
		return m.widen(0x1p-70).scaledBy(e)
	}
	return log1pBall(expBall(exact(-math.Abs(v)))).add(exact(max(v, 0))).enclosure()
}
