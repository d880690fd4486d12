package interval

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

const (
	erfCellsPerUnit = 8
	erfcRange       = 28 // erfc underflows before this
)

// erfCells holds the Taylor series of g(x) = exp(x^2)*erfc(x) about j/8, as they are needed.
var erfCells [erfcRange * erfCellsPerUnit]atomic.Pointer[series]

func twoOverRootPi(prec uint) bigival.Interval {
	return bigival.Div(bigival.Point(2), bigival.Sqrt(bigival.Pi(prec), prec), prec)
}

// erfCell takes its coefficients from g' = 2*x*g - 2/sqrt(pi). As g is completely monotone, the
// remainder to the right of the centre is at most the first term left out.
func erfCell(j int) *series {
	if s := erfCells[j].Load(); s != nil {
		return s
	}
	const w, terms = 384, 17 // each step of the recurrence cancels up to 11 bits
	centre := bigival.Point(float64(j) / erfCellsPerUnit)
	c := []bigival.Interval{bigival.Mul(bigival.Exp(bigival.PowInt(centre, 2, w), w), bigival.Erfc(centre, w), w)}
	previous := bigival.Mul(twoOverRootPi(w), bigival.Point(-0.5), w)
	for k := range terms {
		next := bigival.Add(bigival.Mul(centre, c[k], w), previous, w)
		c, previous = append(c, bigival.Div(next, bigival.Point(float64(k+1)/2), w)), c[k]
	}
	s := newSeries(c, 1.0/erfCellsPerUnit)
	erfCells[j].Store(s)
	return s
}

// erfcParts returns erfc(v) as m * 2^e, for v from 1/8 to below erfcRange.
func erfcParts(v float64) (m ball, e int) {
	j := int(v * erfCellsPerUnit)
	m, e = expParts(exact(v).mul(exact(-v)))
	return m.mul(erfCell(j).at(exact(v - float64(j)/erfCellsPerUnit))), e
}

// erfNearZero holds erf(x)/x = 2/sqrt(pi) * sum of (-x^2)^k/(k!*(2k+1)), for |x| <= 1/8.
var erfNearZero = sync.OnceValues(func() (ball, *series) {
	ratio := func(k int64) (p, q int64) { return 2*k - 1, k * (2*k + 1) }
	return ballOf(twoOverRootPi(tablePrec)), alternatingSeries(9, 1.0/64, ratio)
})

func erfBall(v float64) ball {
	size := math.Abs(v)
	if size < 1.0/erfCellsPerUnit {
		slope, s := erfNearZero()
		if isTiny(v) {
			return slope.widen(0x1p-100).mul(exact(v))
		}
		return slope.mul(s.at(exact(v).mul(exact(v)))).mul(exact(v))
	}
	if size > 8 { // erfc(8) < 2^-96
		return exact(1).widen(0x1p-96).withSignOf(v)
	}
	m, e := erfcParts(size)
	return exact(1).sub(m.times(powerOfTwo(e))).withSignOf(v)
}

// Erf encloses the error function.
func Erf(x Interval) Interval { return Interval{sets.Monotone(x.s, realset.ErfShape, erfAt)} }

func erfAt(v float64) set { return erfBall(v).orElse(bigival.Erf, v) }

// Erfc encloses 1 - erf(x), with full relative accuracy in the tail.
func Erfc(x Interval) Interval { return Interval{sets.Monotone(x.s, realset.ErfcShape, erfcAt)} }

func erfcAt(v float64) set {
	switch {
	case v >= erfcRange:
		return underflow
	case v < 1.0/erfCellsPerUnit:
		return exact(1).sub(erfBall(v)).enclosure()
	}
	m, e := erfcParts(v)
	return m.scaledBy(e)
}
