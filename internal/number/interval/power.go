package interval

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// Sqrt encloses the square root.
func Sqrt(x Interval) Interval {
	if x.IsReal() && x.s.Lo > 0 && isSafe(x.s.Lo) && isSafe(x.s.Hi) {
		lo, hi := math.Sqrt(x.s.Lo), math.Sqrt(x.s.Hi)
		return rounded(lo, math.FMA(-lo, lo, x.s.Lo), hi, math.FMA(-hi, hi, x.s.Hi), x.s.Flags)
	}
	return Interval{sets.Monotone(x.s, realset.SqrtShape, sqrtAt)}
}

func sqrtAt(v float64) set {
	factor := 1.0
	if v < safeMin {
		v, factor = v*0x1p400, 0x1p-200
	}
	root := math.Sqrt(v)
	residue := math.FMA(-root, root, v)
	return rounded(root*factor, residue, root*factor, residue, 0).s
}

// PowInt encloses x^n.
func PowInt(x Interval, n int) Interval {
	switch {
	case n == 1:
		return x
	case n == 2:
		size := Abs(x)
		return Mul(size, size)
	case math.Abs(float64(n)) < 0x1p53:
		return Pow(x, Point(float64(n)))
	}
	return Pow(x, Rat(big.NewRat(int64(n), 1)))
}

// Pow encloses x^y. A negative base needs an integer exponent.
func Pow(x, y Interval) Interval { return Interval{sets.Pow(x.s, y.s)} }

func (r rounding) Pow(a, b float64, up bool) (float64, bool) {
	// Repeated products lose a unit each, so a long chain of them serves only if it is exact.
	if b == math.Floor(b) && math.Abs(b) <= 1100 {
		if power, inexact := r.powInt(a, int(b), up); !inexact || math.Abs(b) <= 4 && isSafe(power) {
			return power, inexact
		}
	} else if scaled := b * 1024; b != math.Floor(b) && scaled == math.Floor(scaled) {
		if root := sqrtAt(a); root.Lo == root.Hi {
			return r.Pow(root.Lo, 2*b, up)
		}
	}
	log := logBall(a)
	exponent := exact(log.hi * b)
	if math.Abs(exponent.hi) < 2*expRange {
		exponent = log.mul(exact(b))
	}
	if up {
		return expOf(exponent).Hi, true
	}
	return expOf(exponent).Lo, true
}

// powInt squares and multiplies, rounding every step the same way.
func (r rounding) powInt(a float64, n int, up bool) (power float64, inexact bool) {
	if n < 0 {
		a, inexact = r.Quo(1, a, up)
		n = -n
	}
	power = a
	for i := bits.Len(uint(n)) - 2; i >= 0 && !math.IsInf(power, 0); i-- {
		var squareMoved, productMoved bool
		power, squareMoved = r.Mul(power, power, up)
		if n>>i&1 == 1 && !math.IsInf(power, 0) {
			power, productMoved = r.Mul(power, a, up)
		}
		inexact = inexact || squareMoved || productMoved
	}
	return power, inexact
}
