package interval

import "math"

// Every product whose rounding matters is written float64(a*b), which stops the compiler from
// fusing it with a sum.

// A product or quotient between these sizes has a rounding error that FMA gives exactly.
const (
	safeMin = 0x1p-900
	safeMax = 0x1p+900
)

func isSafe(v float64) bool { return safeMin < math.Abs(v) && math.Abs(v) < safeMax }

// twoSum returns a + b and its exact rounding error. After an overflow the error is NaN.
func twoSum(a, b float64) (sum, residue float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// twoProduct returns a * b and its rounding error, which is exact if the product is of safe size.
func twoProduct(a, b float64) (product, residue float64) {
	product = float64(a * b)
	return product, math.FMA(a, b, -product)
}

// stepDown returns the float64 below v if the condition holds; v must then not be 0. The condition
// is a coin toss, so this has no branch.
func stepDown(v float64, condition bool) float64 {
	var step int64
	if condition {
		step = 1
	}
	bits := int64(math.Float64bits(v))
	return math.Float64frombits(uint64(bits - step*(bits>>63|1)))
}

// stepUp is stepDown in the other direction.
func stepUp(v float64, condition bool) float64 { return -stepDown(-v, condition) }

// settle rounds a true value up or down, given a neighbour v and the sign of the true value minus v.
func settle(v, residue float64, up bool) (rounded float64, inexact bool) {
	switch {
	case up && residue > 0:
		v = math.Nextafter(v, math.Inf(1))
	case !up && residue < 0:
		v = math.Nextafter(v, math.Inf(-1))
	}
	return v, residue != 0
}

// scale rounds v * 2^e up or down, for v of moderate size.
func scale(v float64, e int, up bool) (rounded float64, inexact bool) {
	scaled := math.Ldexp(v, e)
	return settle(scaled, v-math.Ldexp(scaled, -e), up)
}

// rounding implements realset.Arithmetic for float64.
type rounding struct{}

func (rounding) Of(v float64) float64    { return v }
func (rounding) IsInf(a float64) bool    { return math.IsInf(a, 0) }
func (rounding) Neg(a float64) float64   { return -a }
func (rounding) Floor(a float64) float64 { return math.Floor(a) }
func (rounding) IsOdd(n float64) bool    { return math.Floor(n/2) != n/2 }
func (r rounding) Sign(a float64) int    { return r.Cmp(a, 0) }

func (rounding) Cmp(a, b float64) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return 0
}

// Add orders its terms, so that only the sum itself can overflow; the residue then points back.
func (rounding) Add(a, b float64, up bool) (float64, bool) {
	if math.Abs(a) < math.Abs(b) {
		a, b = b, a
	}
	sum := a + b
	return settle(sum, b-(sum-a), up)
}

func (r rounding) Mul(a, b float64, up bool) (float64, bool) {
	if product, residue := twoProduct(a, b); isSafe(product) || a == 0 || b == 0 {
		return settle(product, residue, up)
	}
	fa, ea := math.Frexp(a)
	fb, eb := math.Frexp(b)
	fraction, inexact := r.Mul(fa, fb, up)
	product, moved := scale(fraction, ea+eb, up)
	return product, inexact || moved
}

func (r rounding) Quo(a, b float64, up bool) (float64, bool) {
	if quotient := a / b; isSafe(quotient) && isSafe(a) || a == 0 {
		return settle(quotient, math.FMA(-quotient, b, a)*math.Copysign(1, b), up)
	}
	fa, ea := math.Frexp(a)
	fb, eb := math.Frexp(b)
	fraction, inexact := r.Quo(fa, fb, up)
	quotient, moved := scale(fraction, ea-eb, up)
	return quotient, inexact || moved
}
