package bigival

import (
	"math/big"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/number/dyadic"
)

// tangents holds the tangent numbers 1, 2, 16, 272, ... that have been needed so far.
var tangents struct {
	sync.Mutex
	numbers []*number
	column  []*big.Int // the last number's value after each pass of the recurrence
}

// tangent returns the k-th tangent number, from k = 1. It runs the recurrence of Brent and Harvey,
// "Fast computation of Bernoulli, Tangent and Secant numbers", a column at a time.
func tangent(k int) *number {
	tangents.Lock()
	defer tangents.Unlock()
	var scratch, factor big.Int
	for j := len(tangents.numbers); j < k; j++ {
		tangents.column = append(tangents.column, new(big.Int))
		column := tangents.column
		if j == 0 {
			column[0].SetInt64(1)
		}
		for pass, entry := range column {
			if j > 0 {
				entry.Mul(entry, factor.SetInt64(int64(j-pass)))
			}
			if pass > 0 {
				entry.Add(entry, scratch.Mul(column[pass-1], factor.SetInt64(int64(j-pass+2))))
			}
		}
		tangents.numbers = append(tangents.numbers, dyadic.Scaled(column[j], 0))
	}
	return tangents.numbers[k-1]
}

// Bernoulli encloses B(2k) = (-1)^(k-1) * 2k * tangent(k) / (4^k * (4^k - 1)).
func Bernoulli(k int, w uint) Interval {
	below := dyadic.Scaled(new(big.Int).Sub(fixedOne(uint(2*k)), intOne), 2*k)
	return Div(Mul(exactly(tangent(k)), integer(2*k*(2*(k%2)-1)), w), exactly(below), w)
}

// stirlingShift returns how far v must be moved up for stirlingTail to reach w bits in few terms.
func stirlingShift(v *number, s int, w uint) int {
	start := float64(w)/4 + float64(s) + 8
	if w > 2048 { // the Bernoulli numbers now cost more than the shift
		start *= 3
	}
	return int(max(0, start-approx(v)))
}

// stirlingTail sums B(2k)/(2k)! * (s+1)*(s+2)*...*(s+2k-2) / y^(2k-1) over k >= 1, to within 2^-w.
// This is the series of Stirling for s = 0, and that of Euler and Maclaurin for the sum of
// (y+j)^-s. The summand is completely monotone, so the remainder lies between 0 and the first term
// left out (DLMF 5.11(ii), 2.10(i)).
func stirlingTail(y Interval, s int, w uint) Interval {
	sum, weight, step := integer(0), Div(half, y, w), PowInt(y, -2, w)
	p := w
	for k := 1; ; k++ {
		term := Mul(Bernoulli(k, p), weight, p)
		if term.size() < -int(w) || k > int(w) {
			return Add(sum, Hull(term, integer(0)), w)
		}
		sum = Add(sum, term, w)
		p = uint(int(w) + min(0, term.size()) + 16) // a small term needs few bits
		weight = Mul(Mul(weight, step.Round(p), p), integer((s+2*k-1)*(s+2*k)), p)
		weight = Div(weight, integer((2*k+1)*(2*k+2)), p)
	}
}

// rising encloses x*(x+1)*...*(x+n-1). Factors are paired from both ends, as
// (x+j)*(x+n-1-j) = x*(x+n-1) + j*(n-1-j), which halves the products.
func rising(x Interval, n int, w uint) Interval {
	z := unit
	if n%2 == 1 {
		z = Add(x, integer(n/2), w)
	}
	outer := Mul(x, Add(x, integer(n-1), w), w)
	for j := range n / 2 {
		z = Mul(z, Add(outer, integer(j*(n-1-j)), w), w)
	}
	return z
}

// lgammaPositive encloses log(gamma(x)) for a narrow x > 0, to an absolute error near 2^-w.
func lgammaPositive(x Interval, w uint) Interval {
	n := stirlingShift(x.s.Lo, 0, w)
	y := Add(x, integer(n), w)
	z := Sub(Mul(Sub(y, half, w), Sub(Log(y, w), unit, w), w), half, w)
	z = Add(z, Mul(half, Log(Mul(two, Pi(w), w), w), w), w)
	return Sub(Add(z, stirlingTail(y, 0, w), w), Log(rising(x, n, w), w), w)
}

// hurwitzAt encloses the sum of (x+j)^-s over j >= 0, for a narrow x > 0. For s = 1, where the sum
// diverges, it encloses -digamma(x), which obeys the same recurrence.
func hurwitzAt(x Interval, s int, w uint) Interval {
	n := stirlingShift(x.s.Lo, s, w)
	sum := integer(0)
	for j := range n {
		sum = Add(sum, PowInt(Add(x, integer(j), w), -s, w), w)
	}
	y := Add(x, integer(n), w)
	integral := Log(y, w).neg()
	if s > 1 {
		integral = Div(PowInt(y, 1-s, w), integer(s-1), w)
	}
	corrections := Add(half, Mul(integer(s), stirlingTail(y, s, w), w), w)
	return Add(Add(sum, integral, w), Mul(corrections, PowInt(y, -s, w), w), w)
}
