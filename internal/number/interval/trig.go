package interval

import (
	"math"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// trigTables holds sin(r)/r, cos(r) and atan(r)/r as series in r^2, and atan(j/32).
type trigTables struct {
	sin, cos, atan *series
	halfPi         ball
	steps          [33]ball
}

var trig = sync.OnceValue(func() *trigTables {
	t := &trigTables{
		sin:    alternatingSeries(10, 0.64, func(k int64) (p, q int64) { return 1, 2 * k * (2*k + 1) }),
		cos:    alternatingSeries(11, 0.64, func(k int64) (p, q int64) { return 1, 2 * k * (2*k - 1) }),
		atan:   alternatingSeries(7, 0x1p-11, func(k int64) (p, q int64) { return 2*k - 1, 2*k + 1 }),
		halfPi: ballOf(bigival.Pi(tablePrec)).times(0.5),
	}
	for j := range t.steps {
		t.steps[j] = ballOf(bigival.Atan(bigival.Point(float64(j)/32), tablePrec))
	}
	return t
})

// Sin encloses the sine.
func Sin(x Interval) Interval { return Interval{sets.Wave(x.s, sinCosAt)} }

// Cos encloses the cosine.
func Cos(x Interval) Interval {
	return Interval{sets.Wave(x.s, func(v float64) (value, slope set) {
		sin, cos := sinCosAt(v)
		return cos, sets.Neg(sin)
	})}
}

func sinCosAt(v float64) (sin, cos set) {
	switch {
	case v == 0:
		return realset.Exactly(0.0), realset.Exactly(1.0)
	case isTiny(v):
		return nudged(v, -v), nudged(1, -1)
	}
	var s, c ball // blunt, unless they are set below
	if math.Abs(v) < 0x1p40 {
		t, n := trig(), math.RoundToEven(v*(2/math.Pi))
		r := exact(v).sub(t.halfPi.mul(exact(n))) // |r| < 0.8
		square := r.mul(r)
		s, c = r.mul(t.sin.at(square)), t.cos.at(square)
		for range int64(n) & 3 {
			s, c = c, s.neg()
		}
	}
	// Neither function is 1 or -1 at a rational number other than 0.
	return sets.Within(s.orElse(bigival.Sin, v), -1, 1, realset.Open), sets.Within(c.orElse(bigival.Cos, v), -1, 1, realset.Open)
}

// atan uses atan(a) = atan(t) + atan((a-t)/(1+a*t)) with the nearest t = j/32, for a in [0, 1].
func (a ball) atan() ball {
	if !a.isSharp() {
		return exact(math.NaN())
	}
	t, j := trig(), int(a.hi*32+0.5)
	step := exact(float64(j) / 32)
	r := a.sub(step).div(a.mul(step).add(exact(1)))
	if r.size() < 0x1p-40 { // atan(r) is within |r|^3 of r
		return t.steps[j].add(r.widen(0x1p-80 * r.size()))
	}
	return t.steps[j].add(r.mul(t.atan.at(r.mul(r))))
}

// Atan encloses the inverse tangent.
func Atan(x Interval) Interval { return Interval{sets.Monotone(x.s, realset.AtanShape, atanAt)} }

func atanAt(v float64) set {
	switch size := math.Abs(v); {
	case isTiny(v):
		return nudged(v, -v)
	case size > 0x1p70:
		return trig().halfPi.widen(0x1p-70).withSignOf(v).enclosure()
	case size > 1:
		return trig().halfPi.sub(exact(1).div(exact(size)).atan()).withSignOf(v).orElse(bigival.Atan, v)
	default:
		return exact(size).atan().withSignOf(v).orElse(bigival.Atan, v)
	}
}

// Asin encloses the inverse sine.
func Asin(x Interval) Interval { return Interval{sets.Monotone(x.s, realset.AsinShape, asinAt)} }

// asinAt uses asin(v) = 2*atan(v/(1 + sqrt(1 - v^2))).
func asinAt(v float64) set {
	one, size := exact(1), exact(math.Abs(v))
	switch {
	case isTiny(v):
		return nudged(v, v)
	case size == one:
		return trig().halfPi.withSignOf(v).enclosure()
	}
	cos := one.sub(size).mul(one.add(size)).sqrt()
	return size.div(one.add(cos)).atan().times(2).withSignOf(v).orElse(bigival.Asin, v)
}
