package plain

import (
	"math"
	"math/big"
)

// monotone applies a float64 function that rises or falls between two limits. Elsewhere it cannot tell.
func monotone(f func(float64) float64, x *num, from, to float64) *num {
	if !x.isFinite() {
		return spoiled(x, unknown)
	}
	lo, hi := x.floats()
	if lo <= from || hi >= to {
		return unknown
	}
	const underflow = 1e-300
	at := func(x float64) *num { return about(f(x), floatError*math.Abs(f(x))+underflow) }
	y := hull(at(lo), at(hi))
	if y == unknown {
		return y
	}
	return between(y.lo, y.hi, x.jagged || hi-lo > min(1, lo-from, to-hi))
}

func odd(f func(float64) float64, x *num, limit float64) *num {
	if x.isZero() {
		return zero
	}
	return monotone(f, x, -limit, limit)
}

func asin(x *num) *num { return provided(is(abs(x), below|level, one), odd(math.Asin, x, 1)) }

func erfc(x *num) *num {
	if x.isZero() {
		return one
	}
	return monotone(math.Erfc, x, math.Inf(-1), math.Inf(1))
}

// wave is a sine or a cosine, whose slope is at most 1.
func wave(f func(float64) float64, x *num) *num {
	switch {
	case !x.isFinite():
		return spoiled(x, unknown)
	case x.isZero():
		return whole(int(f(0)))
	}
	lo, hi := x.floats()
	if hi-lo > smoothWidth {
		return hull(neg(one), one)
	}
	return about(f(lo/2+hi/2), (hi-lo)/2+floatError*(1+math.Abs(lo))).jaggedIf(x.jagged)
}

// lambertw iterates Newton's method from above.
func lambertw(x float64) float64 {
	const steps = 40 // eight reach the last place
	w := math.Log1p(x)
	for range steps {
		w -= (w - x*math.Exp(-w)) / (1 + w)
	}
	return w
}

// A larger factorial is too long to keep exact.
const largestExactFactorial = 256

func (r *reader) gamma(x *num) *num {
	switch n, ok := x.integer(); {
	case ok && n <= 0:
		return undefined
	case ok && n <= largestExactFactorial:
		return exact(new(big.Rat).SetInt(new(big.Int).MulRange(1, int64(n-1))))
	}
	return r.exp(r.lgamma(x))
}

func (r *reader) lgamma(x *num) *num {
	if n, ok := x.integer(); ok && n <= largestExactFactorial {
		return r.log(r.gamma(x))
	}
	if is(x, above, zero) != yes {
		return spoiled(x, unknown)
	}
	// It rises only from about 1.46, and float64's is poor near 2.
	next := add(x, one)
	shifted := monotone(func(x float64) float64 { y, _ := math.Lgamma(x); return y }, add(x, whole(3)), 2, math.Inf(1))
	return sub(shifted, r.log(mul(mul(x, next), add(next, one))))
}

func (r *reader) choose(n, k *num) *num {
	if !n.isFinite() || !k.isFinite() {
		return spoiled(n, k, unknown)
	}
	inRange := and(is(zero, below|level, k), is(k, below|level, n))
	if inRange != yes {
		return pick(inRange, unknown, zero)
	}
	if count, ok := k.integer(); ok && count <= largestExactFactorial {
		r.spend(2 * count)
		y := one
		for i := range count {
			y = div(mul(y, sub(n, whole(i))), whole(i+1))
		}
		return y
	}
	return r.exp(sub(r.lgamma(add(n, one)), add(r.lgamma(add(k, one)), r.lgamma(add(sub(n, k), one)))))
}
