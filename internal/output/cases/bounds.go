package cases

import (
	"math"
	"math/big"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/inputs"
)

// bounds are two floats between which a value lies.
type bounds struct{ lo, hi float64 }

// boundsOf rounds the defined values of an enclosure outward. With no real part its ends are crossed infinities,
// of which an infinite value mends one.
func boundsOf(x bigival.Interval, format inputs.Format) bounds {
	outward := func(end *big.Float, direction int) float64 {
		near, _ := end.Float64()
		if near = format.Round(near); big.NewFloat(near).Cmp(end) == -direction {
			return format.At(format.Rank(near) + int64(direction))
		}
		return near
	}
	b := bounds{outward(x.Lo(), -1), outward(x.Hi(), 1)}
	if x.CanBeNegInf() {
		b.lo = math.Inf(-1)
	}
	if x.CanBePosInf() {
		b.hi = math.Inf(1)
	}
	return b
}

// areWithin reports whether hi is at most so many floats above lo.
func (b bounds) areWithin(steps int64, format inputs.Format) bool {
	return b.lo <= b.hi && format.Rank(b.hi) <= format.Rank(b.lo)+steps
}

// texts read back as the two floats. They are rounded outward, so they also hold the value if read as exact decimals.
func (b bounds) texts() (lo, hi string) {
	return outwardText(b.lo, func(lo, _ string) string { return lo }), outwardText(b.hi, func(_, hi string) string { return hi })
}

func outwardText(x float64, side func(lo, hi string) string) string {
	// Trailing zeros are dropped, so a short number stays short. No float64 needs more than 18 digits.
	for digits := 15; ; digits++ {
		text := side(bigival.Point(x).Text(digits))
		if back, _ := strconv.ParseFloat(text, 64); back == x {
			return text
		}
	}
}
