package machine

import (
	"math"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// logged is the number factor·exp(power) if it is split, and otherwise factor. A power is always
// real, so exp(power) is a positive real, and the factor alone is 0, infinite or undefined.
type logged[T any] struct {
	factor, power T
	split         bool
}

func plainly[T any](x T) logged[T] { return logged[T]{factor: x} }

// logKind is arithmetic that puts off each exponential for as long as it can. That reaches
// past the range of exponents, and it lets the powers cancel: the ratio of two normal densities is
// the exponential of a line. Each rule is an identity, and the base kind does all the rounding.
type logKind[T any] struct {
	base kind[T]
	// Without splits it is the base kind.
	splits bool
	// rangeBits is the size past which a function that is no exponential is written as one.
	rangeBits float64
}

func (k *logKind[T]) number(v float64) logged[T] {
	return k.rat(new(big.Rat).SetFloat64(v))
}

func (k *logKind[T]) rat(r *big.Rat) logged[T]   { return plainly(k.base.rat(r)) }
func (k *logKind[T]) fromBig(x bigBox) logged[T] { return plainly(k.base.fromBig(x)) }
func (k *logKind[T]) toBig(x logged[T]) bigBox   { return k.base.toBig(k.plain(x)) }
func (k *logKind[T]) precision() uint            { return k.base.precision() }
func (k *logKind[T]) isPoint(x logged[T]) bool   { return !x.split && k.base.isPoint(x.factor) }
func (k *logKind[T]) isReal(x T) bool            { return k.base.toBig(x).IsReal() }

func (k *logKind[T]) add(x, y logged[T]) logged[T] { return k.binary(expr.OpAdd, x, y) }
func (k *logKind[T]) sub(x, y logged[T]) logged[T] { return k.binary(expr.OpSub, x, y) }
func (k *logKind[T]) mul(x, y logged[T]) logged[T] { return k.binary(expr.OpMul, x, y) }
func (k *logKind[T]) exp(x logged[T]) logged[T]    { return k.unary(expr.OpExp, x) }
func (k *logKind[T]) log(x logged[T]) logged[T]    { return k.unary(expr.OpLog, x) }

func (k *logKind[T]) plain(x logged[T]) T {
	if !x.split {
		return x.factor
	}
	return k.times(x.factor, k.base.unary(expr.OpExp, x.power))
}

// times spares the work of a product with 1, which is the factor of every exponential.
func (k *logKind[T]) times(factor, x T) T {
	if k.base.isPoint(factor) && bigival.Equal(k.base.toBig(factor), bigOne).Holds() {
		return x
	}
	return k.base.binary(expr.OpMul, factor, x)
}

func (k *logKind[T]) hull(x, y logged[T]) logged[T] {
	return plainly(k.base.hull(k.plain(x), k.plain(y)))
}

func (k *logKind[T]) polygamma(x logged[T], n int) logged[T] {
	return plainly(k.base.polygamma(k.plain(x), n))
}

// isVast reports whether a real number is too large or too small to compute with.
func (k *logKind[T]) isVast(x T) bool {
	if !k.splits {
		return false
	}
	values := k.base.toBig(x)
	return values.IsReal() && !isZero(values) && math.Abs(sizeBits(values)) > k.rangeBits
}

// powerGap is the power of x less that of y, for two numbers that are not both plain.
func (k *logKind[T]) powerGap(x, y logged[T]) T {
	switch {
	case !y.split:
		return x.power
	case !x.split:
		return k.base.unary(expr.OpNeg, y.power)
	}
	return k.base.binary(expr.OpSub, x.power, y.power)
}

// aligned gives x and y one power. Either's is right, and that of the larger keeps the factors in range.
func (k *logKind[T]) aligned(x, y logged[T]) (logged[T], logged[T]) {
	if !x.split && !y.split {
		return x, y
	}
	gap := k.powerGap(x, y)
	lead, _ := k.base.toBig(gap).Mid().Float64()
	xBits, yBits := sizeBits(k.base.toBig(x.factor)), sizeBits(k.base.toBig(y.factor))
	if math.IsInf(yBits, -1) || !math.IsInf(xBits, -1) && lead*math.Log2E+min(xBits, k.rangeBits) > min(yBits, k.rangeBits) {
		return x, logged[T]{k.plain(logged[T]{y.factor, k.base.unary(expr.OpNeg, gap), true}), x.power, x.split}
	}
	return logged[T]{k.plain(logged[T]{x.factor, gap, true}), y.power, y.split}, y
}

func (k *logKind[T]) compare(op expr.Op, x, y logged[T]) outcome.Truth {
	x, y = k.aligned(x, y)
	return k.base.compare(op, x.factor, y.factor)
}

func (k *logKind[T]) unary(op expr.Op, x logged[T]) logged[T] {
	if x.split {
		switch op {
		case expr.OpNeg, expr.OpAbs:
			return logged[T]{k.base.unary(op, x.factor), x.power, true}
		case expr.OpSign:
			return plainly(k.base.unary(op, x.factor))
		case expr.OpSqrt:
			return logged[T]{k.base.unary(op, x.factor), k.mul(plainly(x.power), k.number(0.5)).factor, true}
		case expr.OpLog:
			return plainly(k.base.binary(expr.OpAdd, k.base.unary(op, x.factor), x.power))
		case expr.OpXLogX:
			return k.binary(expr.OpXLogY, x, x)
		}
	}
	v := k.plain(x)
	if op == expr.OpExp && k.splits && k.isReal(v) {
		return logged[T]{k.number(1).factor, v, true}
	}
	if op == expr.OpLog1p && x.split && k.isVast(v) && sizeBits(k.base.toBig(v)) > 0 {
		return k.log(k.add(k.number(1), x))
	}
	// These differ from v by at most v², if |v| <= 1/2. Like any rough factor, that is of no use in float64's range.
	isLikeItsArgument := op == expr.OpLog1p || op == expr.OpExpm1 || op == expr.OpSin || op == expr.OpSinh || op == expr.OpTanh || op == expr.OpAtan
	if isLikeItsArgument && x.split && k.rangeBits > floatRange && k.isVast(v) && sizeBits(k.base.toBig(v)) < 0 {
		return k.mul(x, k.add(k.number(1), k.mul(k.fromBig(bigival.Hull(bigival.Point(-1), bigOne)), plainly(v))))
	}
	z := k.base.unary(op, v)
	if form, ok := k.asExponential(op, plainly(v), z); ok {
		return form
	}
	return plainly(z)
}

// asExponential writes op(x) by exponentials, if its value z is vast.
func (k *logKind[T]) asExponential(op expr.Op, x logged[T], z T) (form logged[T], ok bool) {
	if op != expr.OpExpm1 && op != expr.OpSinh && op != expr.OpCosh && op != expr.OpGamma && op != expr.OpErfc && op != expr.OpSoftplus || !k.isVast(z) {
		return form, false
	}
	values, one := k.toBig(x), k.number(1)
	switch {
	case op == expr.OpSoftplus && values.IsReal():
		return k.unary(expr.OpLog1p, k.exp(x)), true
	case !values.IsReal() || op != expr.OpErfc && sizeBits(k.base.toBig(z)) < 0:
	case op == expr.OpExpm1:
		return k.sub(k.exp(x), one), true
	case op == expr.OpSinh, op == expr.OpCosh:
		return k.mul(k.number(0.5), k.binary(pick(op == expr.OpSinh, expr.OpSub, expr.OpAdd), k.exp(x), k.exp(k.unary(expr.OpNeg, x)))), true
	case op == expr.OpGamma && isPositive(values):
		return k.exp(k.unary(expr.OpLgamma, x)), true
	case op == expr.OpErfc && k.rangeBits > floatRange && isPositive(values):
		// x·√π·exp(x²)·erfc(x) is 1 - w + 3·w²·θ, with w = 1/(2x²) and θ in [0, 1]. That is too rough in float64's range.
		square := k.powInt(x, 2)
		w := k.binary(expr.OpDiv, k.number(0.5), square)
		series := k.add(k.sub(one, w), k.mul(k.mul(k.number(3), k.fromBig(bigUnit)), k.powInt(w, 2)))
		rootPi := k.unary(expr.OpSqrt, k.fromBig(bigival.Pi(k.precision())))
		return k.mul(k.exp(k.unary(expr.OpNeg, square)), k.binary(expr.OpDiv, series, k.mul(x, rootPi))), true
	}
	return form, false
}

func (k *logKind[T]) powInt(x logged[T], n int) logged[T] {
	return k.raised(x, k.base.powInt(x.factor, n), func() T { return k.number(float64(n)).factor })
}

// raised is x^y for a real y, given that power of x's factor.
func (k *logKind[T]) raised(x logged[T], factor T, y func() T) logged[T] {
	if k.isVast(factor) && isPositive(k.base.toBig(x.factor)) && k.isReal(x.factor) {
		return k.exp(k.mul(plainly(y()), k.log(x)))
	}
	if x.split {
		return logged[T]{factor, k.base.binary(expr.OpMul, x.power, y()), true}
	}
	return plainly(factor)
}

func (k *logKind[T]) binary(op expr.Op, x, y logged[T]) logged[T] {
	switch {
	case op == expr.OpPow && k.splits:
		if power := k.plain(y); k.isReal(power) {
			return k.raised(x, k.base.binary(op, x.factor, power), func() T { return power })
		}
	case !x.split && !y.split:
	case op == expr.OpAdd, op == expr.OpSub, op == expr.OpMin, op == expr.OpMax:
		x, y = k.aligned(x, y)
		return logged[T]{k.base.binary(op, x.factor, y.factor), x.power, x.split}
	case op == expr.OpDiv:
		return logged[T]{k.base.binary(op, x.factor, y.factor), k.powerGap(x, y), true}
	case op == expr.OpMul:
		power := pick(x.split, x.power, y.power)
		if x.split && y.split {
			power = k.base.binary(expr.OpAdd, x.power, y.power)
		}
		return logged[T]{k.base.binary(op, x.factor, y.factor), power, true}
	case op == expr.OpXLogY:
		if log := k.log(y); k.isReal(log.factor) {
			return k.mul(x, log)
		}
	}
	a, b := plainly(k.plain(x)), plainly(k.plain(y))
	z := k.base.binary(op, a.factor, b.factor)
	if op == expr.OpChoose && k.isVast(z) {
		if rest := k.sub(a, b); k.isReal(rest.factor) && isPositive(k.toBig(b)) && isPositive(k.toBig(rest)) {
			logFactorial := func(n logged[T]) logged[T] { return k.unary(expr.OpLgamma, k.add(n, k.number(1))) }
			return k.exp(k.sub(logFactorial(a), k.add(logFactorial(b), logFactorial(rest))))
		}
	}
	return plainly(z)
}

func (k *logKind[T]) derived(in *Instruction, args []logged[T], enclosed logged[T]) logged[T] {
	base, ok := k.base.(deriver[T])
	if !ok {
		return enclosed
	}
	plain := make([]T, len(args))
	for i, a := range args {
		plain[i] = k.plain(a)
	}
	return plainly(base.derived(in, plain, enclosed.factor))
}
