package interval

import (
	"math"
	"math/big"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// The gamma functions have float64 code on the positive numbers, and use bigival elsewhere.

func isPositive(x Interval) bool { return x.IsReal() && (x.s.Lo > 0 || x.s.Lo == 0 && x.LoOpen()) }

// stirlingTables holds B(2k)/(2k)! from k = 1, and log(2*pi)/2.
type stirlingTables struct {
	coefficients [16]ball
	constant     ball
}

var stirling = sync.OnceValue(func() *stirlingTables {
	twoPi := bigival.Mul(bigival.Pi(tablePrec), bigival.Point(2), tablePrec)
	t := &stirlingTables{constant: ballOf(bigival.Log(twoPi, tablePrec)).times(0.5)}
	// The numbers B(n)/n! are the coefficients of x/expm1(x), so their convolution with 1/(n+1)! vanishes.
	c := []*big.Rat{big.NewRat(1, 1)}
	for n := 1; n <= 2*len(t.coefficients); n++ {
		next := new(big.Rat)
		for j, earlier := range c {
			factorial := new(big.Rat).SetInt(new(big.Int).MulRange(1, int64(n+1-j)))
			next.Sub(next, factorial.Quo(earlier, factorial))
		}
		c = append(c, next)
		if n%2 == 0 {
			t.coefficients[n/2-1] = ballOf(bigival.Rat(next, tablePrec))
		}
	}
	return t
})

// stirlingTail sums B(2k)/(2k)! * (s+1)*(s+2)*...*(s+2k-2) / y^(2k-1) over k >= 1, given 1/y.
// The remainder is at most the first term left out (DLMF 5.11(ii), 2.10(i)).
func stirlingTail(inverse ball, s int) ball {
	coefficients := &stirling().coefficients
	sum, weight, step := exact(0), inverse, inverse.mul(inverse)
	for k := 1; ; k++ {
		term := weight.mul(coefficients[k-1])
		if k == len(coefficients) || term.size() < 0x1p-70 {
			return sum.widen(term.size())
		}
		sum = sum.add(term)
		weight = weight.mul(step).mul(exact(float64((s + 2*k - 1) * (s + 2*k))))
	}
}

// stirlingStart is where stirlingTail converges for s = 0.
const stirlingStart = 12

func lgammaBall(v float64) ball {
	one, y, product := exact(1), exact(v), exact(1)
	for y.hi < stirlingStart {
		product, y = product.mul(y), y.add(one)
	}
	z := y.sub(exact(0.5)).mul(y.log()).sub(y).add(stirling().constant)
	return z.add(stirlingTail(one.div(y), 0)).sub(product.log())
}

// valley encloses a function that falls and then rises, around the minimum of gamma.
type valley struct {
	falling, rising *realset.Shape
	kernel          realset.Kernel[float64]
	anywhere        bigFunc
	bottom          func() Interval
}

func newValley(falling, rising *realset.Shape, kernel realset.Kernel[float64], anywhere bigFunc) valley {
	bottom := func() Interval { return anywhere.over(New(realset.BeforeGammaMinimum, realset.AfterGammaMinimum)) }
	return valley{falling, rising, kernel, anywhere, sync.OnceValue(bottom)}
}

func (f *valley) over(x Interval) Interval {
	if !isPositive(x) {
		return f.anywhere.over(x)
	}
	left := sets.Within(x.s, 0, realset.BeforeGammaMinimum, 0)
	right := sets.Within(x.s, realset.AfterGammaMinimum, math.Inf(1), 0)
	z := Interval{sets.Hull(sets.Monotone(left, f.falling, f.kernel), sets.Monotone(right, f.rising, f.kernel))}
	if x.s.Lo < realset.AfterGammaMinimum && x.s.Hi > realset.BeforeGammaMinimum {
		return Hull(z, f.bottom())
	}
	return z
}

var (
	lgammaValley = newValley(realset.LgammaFallingShape, realset.LgammaRisingShape, lgammaAt, bigival.Lgamma)
	gammaValley  = newValley(realset.GammaFallingShape, realset.GammaRisingShape, gammaAt, bigival.Gamma)
)

// Lgamma encloses log|gamma(x)|.
func Lgamma(x Interval) Interval { return lgammaValley.over(x) }

func lgammaAt(v float64) set { return lgammaBall(v).orElse(bigival.Lgamma, v) }

// Gamma encloses the gamma function.
func Gamma(x Interval) Interval { return gammaValley.over(x) }

func gammaAt(v float64) set {
	if v > 172 { // 171! is past the last float64
		return overflow
	}
	if log := lgammaBall(v); log.err < 0x1p-56 && (v != math.Floor(v) || v > 23) {
		return expOf(log)
	}
	return bigFunc(bigival.Gamma).over(Point(v)).s
}

// maxFastPolygamma is the highest order with float64 code. Its factorial is exact.
const maxFastPolygamma = 20

// Polygamma encloses the n-th derivative of digamma, which is itself the case n = 0.
func Polygamma(x Interval, n int) Interval {
	anywhere := bigFunc(func(x bigival.Interval, prec uint) bigival.Interval { return bigival.Polygamma(x, n, prec) })
	shape := realset.EvenPolygammaShape
	switch {
	case !isPositive(x) || n < 0 || n > maxFastPolygamma:
		return anywhere.over(x)
	case n == 0:
		shape = realset.DigammaShape
	case n%2 == 1:
		shape = realset.OddPolygammaShape
	}
	return Interval{sets.Monotone(x.s, shape, func(v float64) set { return polygammaBall(v, n).orElse(anywhere, v) })}
}

// polygammaBall is (-1)^(n+1) * n! times the sum of (v+j)^-(n+1) over j >= 0, by Euler and Maclaurin.
func polygammaBall(v float64, n int) ball {
	one := exact(1)
	// powers returns 1/y and y^-n.
	powers := func(y ball) (inverse, power ball) {
		inverse, power = one.div(y), one
		for range n {
			power = power.mul(inverse)
		}
		return inverse, power
	}
	y, sum := exact(v), exact(0)
	for ; y.hi < float64(stirlingStart+n); y = y.add(one) {
		inverse, power := powers(y)
		sum = sum.add(power.mul(inverse))
	}
	inverse, power := powers(y)
	corrections := stirlingTail(inverse, n+1).mul(exact(float64(n + 1))).add(exact(0.5))
	sum = sum.add(corrections.mul(power).mul(inverse))
	if n == 0 {
		return y.log().sub(sum)
	}
	factor := -1.0
	for k := 1; k <= n; k++ {
		factor *= -float64(k)
	}
	return sum.add(power.div(exact(float64(n)))).mul(exact(factor))
}
