package machine

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// These are the usual recurrences on Taylor coefficients. Each holds at every point of
// a piece, so it holds for enclosures over the piece. Where a function is not smooth,
// its recurrence divides by an enclosure of 0, and the result is not bounded.

func (boxKind) intersect(x, y box) box       { return interval.Intersect(x, y) }
func (bigKind) intersect(x, y bigBox) bigBox { return bigival.Intersect(x, y) }

func (k bigKind) dot(x, y []bigBox, n, first, last int) bigBox {
	total := bigival.Point(0)
	for i := first; i <= last; i++ {
		total = bigival.Add(total, bigival.Mul(x[i], y[n-i], uint(k)), uint(k))
	}
	return total
}

// dot rounds to nearest, and then widens once. A sum of m rounded products is within
// m·2^-52 of the sum of their sizes, plus 2^-1074 for each one that underflowed.
func (boxKind) dot(x, y []box, n, first, last int) box {
	if first == last {
		return interval.Mul(x[first], y[n-first])
	}
	var lo, hi, size float64
	for i := first; i <= last; i++ {
		a, b := x[i], y[n-i]
		if !a.IsBounded() || !b.IsBounded() {
			return interval.Hull(interval.Reals(), interval.Undefined())
		}
		p, q, r, s := float64(a.Lo()*b.Lo()), float64(a.Lo()*b.Hi()), float64(a.Hi()*b.Lo()), float64(a.Hi()*b.Hi())
		least, greatest := min(p, q, r, s), max(p, q, r, s)
		lo, hi, size = lo+least, hi+greatest, size+max(-least, greatest)
	}
	margin := float64(last-first+3) * (size*0x1p-51 + 0x1p-1020)
	if math.IsInf(size, 0) {
		return interval.Reals()
	}
	return interval.New(lo-margin, hi+margin)
}

// convolve is the sum of x[i]·y[n-i] over i >= first, for the coefficients that there are.
func (k *taylorKind[T]) convolve(x, y []T, n, first int) T {
	first, last := max(first, n-len(y)+1), min(n, len(x)-1)
	if first > last {
		return k.whole[0]
	}
	k.meter.Work += k.base.dotWork(last - first + 1)
	return k.base.dot(x, y, n, first, last)
}

func (k *taylorKind[T]) coefficient(x []T, n int) T {
	if n < len(x) {
		return x[n]
	}
	return k.whole[0]
}

func (k *taylorKind[T]) sum(x, y []T) []T {
	if len(x) < len(y) {
		x, y = y, x
	}
	z := slices.Clone(x)
	for i := range y {
		z[i] = k.add(x[i], y[i])
	}
	return z
}

func (k *taylorKind[T]) each(x []T, f func(T) T) []T {
	z := make([]T, len(x))
	for i := range z {
		z[i] = f(x[i])
	}
	return z
}

func (k *taylorKind[T]) negated(x []T) []T { return k.each(x, k.neg) }

func (k *taylorKind[T]) scaled(x []T, factor T) []T {
	return k.each(x, func(c T) T { return k.mul(c, factor) })
}

// withValue is x with another constant term.
func withValue[T any](x []T, value T) []T { return slices.Concat([]T{value}, x[1:]) }

func (k *taylorKind[T]) onePlus(x []T) []T { return withValue(x, k.add(k.whole[1], x[0])) }

func (k *taylorKind[T]) product(x, y []T) []T {
	z := make([]T, min(len(x)+len(y)-1, k.order+1))
	for n := range z {
		z[n] = k.convolve(x, y, n, 0)
	}
	return z
}

func (k *taylorKind[T]) square(x []T) []T {
	z := k.product(x, x)
	z[0] = k.base.powInt(x[0], 2)
	return z
}

func (k *taylorKind[T]) quotient(x, y []T) []T {
	if len(y) == 1 {
		return k.each(x, func(c T) T { return k.div(c, y[0]) })
	}
	z := make([]T, k.order+1)
	for n := range z {
		z[n] = k.div(k.sub(k.coefficient(x, n), k.convolve(y, z, n, 1)), y[0])
	}
	return z
}

// slope is the derivative.
func (k *taylorKind[T]) slope(x []T) []T {
	z := make([]T, len(x)-1)
	for i := range z {
		z[i] = k.mul(k.whole[i+1], x[i+1])
	}
	return z
}

// antiderivative has the constant term value.
func (k *taylorKind[T]) antiderivative(slope []T, value T) []T {
	z := make([]T, min(len(slope), k.order)+1)
	z[0] = value
	for n := 1; n < len(z); n++ {
		z[n] = k.div(slope[n-1], k.whole[n])
	}
	return z
}

// chain is f(x), from the series of f'(x).
func (k *taylorKind[T]) chain(derivative, x []T, value T) []T {
	return k.antiderivative(k.product(derivative, k.slope(x)), value)
}

// exponential solves z' = x'·z from the constant term value.
func (k *taylorKind[T]) exponential(x []T, value T) []T {
	slope, z := k.slope(x), make([]T, k.order+1)
	z[0] = value
	for n := 1; n < len(z); n++ {
		z[n] = k.div(k.convolve(slope, z, n-1, 0), k.whole[n])
	}
	return z
}

func (k *taylorKind[T]) exp(x []T) []T { return k.exponential(x, k.base.unary(expr.OpExp, x[0])) }

func (k *taylorKind[T]) log(x []T) []T {
	return k.antiderivative(k.quotient(k.slope(x), x), k.base.unary(expr.OpLog, x[0]))
}

// power solves x·z' = p·x'·z.
func (k *taylorKind[T]) power(x []T, p, value T) []T {
	slope, z, zSlope := k.slope(x), make([]T, k.order+1), make([]T, k.order)
	z[0] = value
	for n := range zSlope {
		zSlope[n] = k.div(k.sub(k.mul(p, k.convolve(slope, z, n, 0)), k.convolve(x, zSlope, n, 1)), x[0])
		z[n+1] = k.div(zSlope[n], k.whole[n+1])
	}
	return z
}

func (k *taylorKind[T]) realPower(x []T, p T) []T {
	return k.power(x, p, k.base.binary(expr.OpPow, x[0], p))
}

func (k *taylorKind[T]) wholePower(x []T, n int) []T {
	switch {
	case n < 0:
		return k.power(x, k.base.fromBig(bigival.Point(float64(n))), k.base.powInt(x[0], n))
	case n == 0:
		return []T{k.whole[1]}
	case n == 1:
		return slices.Clone(x)
	case n%2 == 0:
		return k.square(k.wholePower(x, n/2))
	}
	return k.product(k.wholePower(x, n-1), x)
}

func (k *taylorKind[T]) sinCos(x []T) (sin, cos []T) {
	slope := k.slope(x)
	sin, cos = make([]T, k.order+1), make([]T, k.order+1)
	sin[0], cos[0] = k.base.unary(expr.OpSin, x[0]), k.base.unary(expr.OpCos, x[0])
	for n := 1; n <= k.order; n++ {
		sin[n] = k.div(k.convolve(slope, cos, n-1, 0), k.whole[n])
		cos[n] = k.neg(k.div(k.convolve(slope, sin, n-1, 0), k.whole[n]))
	}
	return sin, cos
}

// sigmoid takes the exponential of the sign that is small.
func (k *taylorKind[T]) sigmoid(x []T) []T {
	if k.base.compare(expr.OpLess, x[0], k.whole[0]).Holds() {
		small := k.exp(x)
		return k.quotient(small, k.onePlus(small))
	}
	return k.quotient(k.whole[1:2], k.onePlus(k.exp(k.negated(x))))
}

const (
	// polygammaTerms is the length of a dot product that costs about as much as one value of polygamma.
	polygammaTerms = 64
	// mostPolygammas is the highest order that float64 intervals compute quickly, and vastPolygammaBits an argument at which it is still in their range.
	mostPolygammas, vastPolygammaBits = 20, 40
)

// polygammaSeries composes by Horner's rule. The order -1 stands for lgamma.
func (k *taylorKind[T]) polygammaSeries(x []T, order int) []T {
	step, z, at := withValue(x, k.whole[0]), []T{k.whole[0]}, k.base.toBig(x[0])
	// Over a piece, or in float64, the coefficients only bound a remainder. So they may be rough, and the step is then a share of x.
	rough := isPositive(at) && (isWide(at) || k.base.rangeBits() < floatRange) && (order+k.order > mostPolygammas || sizeBits(at) > vastPolygammaBits)
	if rough {
		step = k.quotient(step, x[:1])
	}
	for j := k.order; j > 0; j-- {
		if n := order + j; rough && n > 0 {
			z[0] = k.mul(k.scaledPolygamma(x[0], n), k.base.powInt(x[0], -order))
		} else {
			k.meter.Work += k.base.dotWork(polygammaTerms)
			z[0] = k.base.polygamma(x[0], n)
			z[0] = pick(rough, k.mul(z[0], x[0]), z[0])
		}
		z = k.product(k.quotient(z, k.whole[j:j+1]), step)
	}
	return z
}

// scaledPolygamma is x^n times polygamma of an order n > 0, at an x > 0. That is (-1)^(n+1)·n!·x^n·Σ (x + i)^-(n+1).
// The terms fall and are convex, so the sum exceeds their integral by between half and all of its first term.
func (k *taylorKind[T]) scaledPolygamma(x T, n int) T {
	excess := k.div(k.base.fromBig(bigival.Hull(bigHalf, bigOne)), x)
	factorial := new(big.Rat).SetInt(new(big.Int).MulRange(1, int64(n)))
	z := k.mul(k.base.rat(factorial), k.add(k.base.rat(big.NewRat(1, int64(n))), excess))
	return pick(n%2 == 0, k.neg(z), z)
}

// lambertSeries gains one coefficient a round from w' = x'/(exp(w) + x).
func (k *taylorKind[T]) lambertSeries(x []T, value T) []T {
	order, w := k.order, []T{value}
	for k.order = 1; k.order <= order; k.order++ {
		w = k.antiderivative(k.quotient(k.slope(x), k.sum(k.exp(w), x)), value)
	}
	k.order = order
	return w
}

func (k *taylorKind[T]) gammaPSeries(a T, x []T) []T {
	exponent := k.sum(k.scaled(k.log(x), k.sub(a, k.whole[1])), k.negated(x))
	exponent[0] = k.sub(exponent[0], k.base.unary(expr.OpLgamma, a))
	return k.chain(k.exp(exponent), x, k.whole[0])
}

func (k *taylorKind[T]) betaISeries(a, b T, x []T) []T {
	lgamma := func(x T) T { return k.base.unary(expr.OpLgamma, x) }
	exponent := k.sum(k.scaled(k.log(x), k.sub(a, k.whole[1])), k.scaled(k.log(k.onePlus(k.negated(x))), k.sub(b, k.whole[1])))
	exponent[0] = k.add(exponent[0], k.sub(lgamma(k.add(a, b)), k.add(lgamma(a), lgamma(b))))
	return k.chain(k.exp(exponent), x, k.whole[0])
}

// expand gives the coefficients of op(x) past the first, in a new slice, or nil if
// op has a kink or a jump in the range of x. value encloses op(x).
func (k *taylorKind[T]) expand(op expr.Op, x []T, value T) []T {
	half := k.div(k.whole[1], k.whole[2])
	switch op {
	case expr.OpNeg:
		return k.negated(x)
	case expr.OpNear:
		return slices.Clone(x)
	case expr.OpAbs:
		if k.base.compare(expr.OpLessEq, k.whole[0], x[0]).Holds() {
			return slices.Clone(x)
		}
		if k.base.compare(expr.OpLessEq, x[0], k.whole[0]).Holds() {
			return k.negated(x)
		}
	case expr.OpSqrt:
		return k.power(x, half, value)
	case expr.OpExp, expr.OpExpm1:
		return k.exp(x)
	case expr.OpLog:
		return k.log(x)
	case expr.OpLog1p:
		return k.log(k.onePlus(x))
	case expr.OpXLogX:
		return k.product(x, k.log(x))
	case expr.OpSoftplus:
		return k.chain(k.sigmoid(x), x, value)
	case expr.OpTanh:
		return k.scaled(k.sigmoid(k.scaled(x, k.whole[2])), k.whole[2])
	case expr.OpSinh:
		return k.scaled(k.sum(k.exp(x), k.negated(k.exp(k.negated(x)))), half)
	case expr.OpCosh:
		return k.scaled(k.sum(k.exp(x), k.exp(k.negated(x))), half)
	case expr.OpSin, expr.OpCos:
		sin, cos := k.sinCos(x)
		return pick(op == expr.OpSin, sin, cos)
	case expr.OpAtan:
		return k.antiderivative(k.quotient(k.slope(x), k.onePlus(k.square(x))), value)
	case expr.OpAsin:
		return k.chain(k.realPower(k.onePlus(k.negated(k.square(x))), k.neg(half)), x, value)
	case expr.OpErf, expr.OpErfc:
		scale := k.div(k.whole[2], k.base.unary(expr.OpSqrt, k.base.fromBig(bigival.Pi(k.precision()))))
		return k.chain(k.scaled(k.exp(k.negated(k.square(x))), pick(op == expr.OpErf, scale, k.neg(scale))), x, value)
	case expr.OpLgamma:
		return k.polygammaSeries(x, -1)
	case expr.OpGamma:
		return k.exponential(k.polygammaSeries(x, -1), value)
	case expr.OpLambertW:
		return k.lambertSeries(x, value)
	}
	return nil
}
