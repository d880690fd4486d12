package plain

import (
	"math"
	"math/big"

	"github.com/ALTree/bigfloat"
	"gonum.org/v1/gonum/mathext"
)

// The relative errors that we allow a library. Each is hundreds of times the worst that was measured.
const (
	floatError    = 0x1p-42
	bigfloatError = 0x1p-88
	digammaError  = 1e-8
)

// Across a wider argument, an exponential or a wave counts as a spike.
const smoothWidth = 4

var pi = func() *num {
	digits, _ := new(big.Rat).SetString("3.14159265358979323846264338327950288419716939937510")
	return widened(exact(digits), twoTo(-precision))
}()

// functions are the functions of one number.
var functions = map[string]func(r *reader, x *num) *num{
	"abs":      func(_ *reader, x *num) *num { return abs(x) },
	"sign":     func(_ *reader, x *num) *num { return bySign(x, neg(one), zero, one) },
	"floor":    func(_ *reader, x *num) *num { return floor(x) },
	"ceil":     func(_ *reader, x *num) *num { return ceil(x) },
	"sqrt":     func(_ *reader, x *num) *num { return sqrt(x) },
	"exp":      (*reader).exp,
	"log":      (*reader).log,
	"ln":       (*reader).log,
	"expm1":    func(r *reader, x *num) *num { return sub(r.exp(x), one) },
	"log1p":    func(r *reader, x *num) *num { return r.log(add(one, x)) },
	"log2":     func(r *reader, x *num) *num { return div(r.log(x), r.log(two)) },
	"log10":    func(r *reader, x *num) *num { return div(r.log(x), r.log(whole(10))) },
	"sigmoid":  func(r *reader, x *num) *num { return div(one, add(one, r.exp(neg(x)))) },
	"softplus": func(r *reader, x *num) *num { return r.log(add(one, r.exp(x))) },
	"sinh":     func(r *reader, x *num) *num { return mul(half, sub(r.exp(x), r.exp(neg(x)))) },
	"cosh":     func(r *reader, x *num) *num { return mul(half, add(r.exp(x), r.exp(neg(x)))) },
	"tanh":     func(r *reader, x *num) *num { return sub(one, div(two, add(one, r.exp(mul(two, x))))) },
	"asinh":    func(_ *reader, x *num) *num { return odd(math.Asinh, x, math.Inf(1)) },
	"acosh": func(r *reader, x *num) *num {
		return provided(is(x, above|level, one), r.log(add(x, sqrt(sub(square(x), one)))))
	},
	"atanh": func(r *reader, x *num) *num { return mul(half, sub(r.log(add(one, x)), r.log(sub(one, x)))) },
	"sin":   func(_ *reader, x *num) *num { return wave(math.Sin, x) },
	"cos":   func(_ *reader, x *num) *num { return wave(math.Cos, x) },
	"tan":   func(_ *reader, x *num) *num { return div(wave(math.Sin, x), wave(math.Cos, x)) },
	"asin":  func(_ *reader, x *num) *num { return asin(x) },
	"acos":  func(_ *reader, x *num) *num { return sub(mul(half, pi), asin(x)) },
	"atan":  func(_ *reader, x *num) *num { return odd(math.Atan, x, math.Inf(1)) },
	"erf":   func(_ *reader, x *num) *num { return odd(math.Erf, x, math.Inf(1)) },
	"erfc":  func(_ *reader, x *num) *num { return erfc(x) },

	"normcdf":   func(_ *reader, x *num) *num { return mul(half, erfc(div(neg(x), rootTwo))) },
	"normpdf":   (*reader).normpdf,
	"gamma":     (*reader).gamma,
	"lgamma":    (*reader).lgamma,
	"factorial": func(r *reader, x *num) *num { return r.gamma(add(x, one)) },
	"digamma": func(_ *reader, x *num) *num {
		return widened(monotone(mathext.Digamma, x, 0, math.Inf(1)), about(digammaError, 0))
	},
	"lambertw": func(_ *reader, x *num) *num { return monotone(lambertw, x, -1.0/3, math.Inf(1)) },
}

var rootTwo, rootTwoPi = sqrt(two), sqrt(mul(two, pi))

// rising applies an increasing function to the two ends of a finite number.
func rising(x *num, jagged bool, f func(*big.Float) *num) *num {
	lo, hi := x.ends()
	a := f(lo)
	b := a
	if lo.Cmp(hi) != 0 {
		b = f(hi)
	}
	if !a.isFinite() || !b.isFinite() {
		return unknown
	}
	lo, _ = a.ends()
	_, hi = b.ends()
	return between(lo, hi, jagged || x.jagged)
}

func point(x *big.Float) *num { return between(x, x, false) }

// usesBigfloat reports whether the next exponential or logarithm may be a precise one, which costs a hundred others.
// At our precision bigfloat only reads its cache of pi, so goroutines need no lock.
func (r *reader) usesBigfloat() bool {
	r.spend(2)
	if r.integrating || r.precise == 0 {
		return false
	}
	r.precise--
	return true
}

func (r *reader) exp(x *num) *num {
	switch {
	case x == negInf:
		return zero
	case !x.isFinite():
		return x
	case x.isZero():
		return one
	}
	return rising(x, x.widerThan(smoothWidth), func(x *big.Float) *num {
		const far, subnormal = largestExponent / 2, 700 // bigfloat's Exp is wrong where float64's is subnormal
		f, _ := x.Float64()
		switch {
		case f > far:
			return unknown
		case f < -far:
			return between(zero.lo, new(big.Float).SetMantExp(one.lo, -far), false)
		case math.Abs(f) < subnormal && x.MantExp(nil) > -precision && r.usesBigfloat():
			return mul(point(bigfloat.Exp(new(big.Float).SetPrec(precision).Set(x))), about(1, bigfloatError))
		}
		r.spend(2)
		twos := math.Round(f / math.Ln2)
		y := about(math.Exp(f-twos*math.Ln2), floatError*(1+math.Abs(f)))
		return between(y.lo.SetMantExp(y.lo, int(twos)), y.hi.SetMantExp(y.hi, int(twos)), false)
	})
}

func (r *reader) log(x *num) *num {
	switch positive := is(x, above, zero); {
	case x.isZero():
		return negInf
	case positive != yes:
		return provided(is(x, above|level, zero), unknown)
	case x == posInf:
		return x
	case order(x, one) == level:
		return zero
	}
	return rising(x, x.nearsZero(), func(x *big.Float) *num {
		mantissa := new(big.Float)
		twos := float64(x.MantExp(mantissa))
		if math.Abs(twos) < precision && r.usesBigfloat() {
			return add(point(bigfloat.Log(new(big.Float).SetPrec(precision).Set(x))), about(0, bigfloatError))
		}
		r.spend(2)
		f, _ := mantissa.Float64()
		return about(math.Log(f)+twos*math.Ln2, floatError*(1+math.Abs(twos)))
	})
}

func sqrt(x *num) *num {
	if ok := is(x, above|level, zero); ok != yes || x == posInf {
		return provided(ok, x)
	}
	if x.rat != nil {
		root := new(big.Rat).SetFrac(new(big.Int).Sqrt(x.rat.Num()), new(big.Int).Sqrt(x.rat.Denom()))
		if new(big.Rat).Mul(root, root).Cmp(x.rat) == 0 {
			return exact(root)
		}
	}
	return rising(x, x.nearsZero(), func(x *big.Float) *num { return mul(point(up().Sqrt(x)), about(1, bigfloatError)) })
}

func (r *reader) pow(x, y *num) *num {
	n, isInteger := y.integer()
	switch {
	case spoiled(x, y) != nil:
		return spoiled(x, y)
	case isInteger && n < 0:
		return div(one, r.pow(x, neg(y)))
	case isInteger:
		return r.power(x, n)
	case y.isInfinite() || x == negInf:
		return unknown
	case x.isZero():
		return bySign(y, undefined, one, zero)
	case order(x, zero) == below:
		return provided(isWhole(y), unknown)
	case order(x, one) == level:
		return one
	case order(y, half) == level:
		return sqrt(x)
	case order(x, zero) == above|level && order(y, zero) == above:
		return hull(zero, r.pow(point(x.hi), y))
	}
	return r.exp(mul(y, r.log(x)))
}

// power is x^n by repeated squaring.
func (r *reader) power(x *num, n int) *num {
	// Up to this degree no power makes a spike that a Gauss rule could miss.
	const lowDegree = 8
	y := one
	for base, k := x, n; k > 0; k /= 2 {
		r.spend(1)
		if k%2 == 1 {
			y = mul(y, base)
		}
		if k > 1 {
			base = square(base)
		}
	}
	return y.jaggedIf(n > lowDegree && y.isFinite() && y.nearsZero())
}

func (r *reader) xlogy(x, y *num) *num { return pick(is(x, level, zero), zero, mul(x, r.log(y))) }

func (r *reader) normpdf(x *num) *num { return div(r.exp(neg(mul(half, square(x)))), rootTwoPi) }
