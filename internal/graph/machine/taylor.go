package machine

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// jet encloses a function f of t on a piece |t| < 1/stretch, as a smooth function s
// plus a bounded disturbance. That covers kinks, jumps and nested folds as well.
type jet[T any] struct {
	// c[k] holds the k-th derivative of s over k!, at every point of the piece. Those
	// left off, up to the kind's order, are 0. c[0] holds the values of f too.
	c []T
	// centre holds f(0).
	centre T
	// Where tilted is set, tilt holds f'(0), and f is s.
	tilted bool
	tilt   T
	// Where noisy is set, noise holds f - s. Otherwise f is s.
	noisy bool
	noise T
}

// stretch is the ratio of the unit of t to the radius of a piece. It keeps the high
// coefficients within float64's range, where the radius alone would make them underflow.
const (
	stretchBits = 3
	stretch     = 1 << stretchBits
)

func (x jet[T]) isConstant() bool { return len(x.c) == 1 && !x.noisy }

// baseKind is a kind that can carry the coefficients of a jet.
type baseKind[T any] interface {
	kind[T]
	isBounded(x T) bool
	intersect(x, y T) T
	// dot is the sum of x[i]·y[n-i] for i from first to last.
	dot(x, y []T, n, first, last int) T
	// dotWork is the cost of a dot of so many terms, in plain operations.
	dotWork(terms int) int64
	// rangeBits is a size in bits, such that the product of two numbers within it is in range.
	rangeBits() float64
}

func (boxKind) dotWork(terms int) int64 { return int64(terms-1)/4 + 1 }
func (bigKind) dotWork(terms int) int64 { return 2 * int64(terms) }

func (boxKind) rangeBits() float64 { return 450 }
func (bigKind) rangeBits() float64 { return 1 << 24 }

func (boxKind) isBounded(x box) bool    { return x.IsBounded() }
func (bigKind) isBounded(x bigBox) bool { return x.IsBounded() }

// taylorKind is arithmetic on jets.
type taylorKind[T any] struct {
	base  baseKind[T]
	meter *Meter
	order int
	// whole[k] is k, for k up to the order; reach is the range of t.
	whole []T
	reach T
	// tilts says that jets keep their slopes at the centre. It needs an order of at least 2.
	tilts bool
}

func newTaylorKind[T any](base baseKind[T], order int, m *Meter) *taylorKind[T] {
	k := &taylorKind[T]{base: base, meter: m, order: order}
	for i := range max(order, 2) + 1 {
		k.whole = append(k.whole, base.fromBig(bigival.Point(float64(i))))
	}
	k.reach = base.fromBig(bigival.Hull(bigival.Point(-1.0/stretch), bigival.Point(1.0/stretch)))
	return k
}

func (k *taylorKind[T]) add(x, y T) T { return k.base.binary(expr.OpAdd, x, y) }
func (k *taylorKind[T]) sub(x, y T) T { return k.base.binary(expr.OpSub, x, y) }
func (k *taylorKind[T]) mul(x, y T) T { return k.base.binary(expr.OpMul, x, y) }
func (k *taylorKind[T]) div(x, y T) T { return k.base.binary(expr.OpDiv, x, y) }
func (k *taylorKind[T]) neg(x T) T    { return k.base.unary(expr.OpNeg, x) }

func (k *taylorKind[T]) constant(x T) jet[T] { return jet[T]{c: []T{x}, centre: x} }

// rough is a function of which only the values are known: s is any constant among them.
func (k *taylorKind[T]) rough(values, centre T) jet[T] {
	if k.base.isPoint(values) {
		return k.constant(values)
	}
	return jet[T]{c: []T{values}, centre: centre, noisy: true, noise: k.sub(values, values)}
}

// smooth is the jet with the coefficients c, or a rough one if they are not all bounded.
func (k *taylorKind[T]) smooth(values, centre T, c []T) jet[T] {
	if c == nil || k.base.isPoint(values) {
		return k.rough(values, centre)
	}
	c[0] = values
	for _, coefficient := range c {
		if !k.base.isBounded(coefficient) {
			return k.rough(values, centre)
		}
	}
	return jet[T]{c: c, centre: centre}
}

// disturbed adds to z the effect of its argument's noise: by the mean value theorem,
// that noise times the slope of the operation over the argument's range.
func (k *taylorKind[T]) disturbed(z jet[T], slope, noise T) jet[T] {
	effect := k.mul(slope, noise)
	if z.noisy {
		effect = k.add(z.noise, effect)
	}
	if !k.base.isBounded(effect) {
		return k.rough(z.c[0], z.centre)
	}
	z.noisy, z.noise = true, effect
	return z
}

// tiltOf holds the slope at the centre of an x that is not noisy.
func (k *taylorKind[T]) tiltOf(x jet[T]) T { return pick(x.tilted, x.tilt, k.coefficient(x.c, 1)) }

// keepsTilt reports whether z should be given its slope at the centre.
func (k *taylorKind[T]) keepsTilt(z jet[T]) bool { return k.tilts && !z.noisy && len(z.c) > 1 }

// tightened narrows the ranges of the slope and of the value by the mean value form, in which terms can cancel.
func (k *taylorKind[T]) tightened(z jet[T]) jet[T] {
	if z.tilted {
		z.c[1] = k.base.intersect(z.c[1], k.add(z.tilt, k.mul(k.mul(k.whole[2], k.coefficient(z.c, 2)), k.reach)))
	}
	if !z.noisy && len(z.c) > 1 && k.base.isBounded(z.centre) {
		z.c[0] = k.base.intersect(z.c[0], k.add(z.centre, k.mul(z.c[1], k.reach)))
	}
	return z
}

func (k *taylorKind[T]) rat(r *big.Rat) jet[T] { return k.constant(k.base.rat(r)) }
func (k *taylorKind[T]) precision() uint       { return k.base.precision() }
func (k *taylorKind[T]) isPoint(x jet[T]) bool { return k.base.isPoint(x.c[0]) }
func (k *taylorKind[T]) toBig(x jet[T]) bigBox { return k.base.toBig(x.c[0]) }

func (k *taylorKind[T]) fromBig(x bigBox) jet[T] {
	values := k.base.fromBig(x)
	return k.rough(values, values)
}

func (k *taylorKind[T]) hull(x, y jet[T]) jet[T] {
	return k.rough(k.base.hull(x.c[0], y.c[0]), k.base.hull(x.centre, y.centre))
}

func (k *taylorKind[T]) compare(op expr.Op, x, y jet[T]) outcome.Truth {
	truth := k.base.compare(op, x.c[0], y.c[0])
	if truth == outcome.CanHold|outcome.CanFail && k.base.isBounded(x.c[0]) && k.base.isBounded(y.c[0]) {
		return k.base.compare(op, k.binary(expr.OpSub, x, y).c[0], k.whole[0])
	}
	return truth
}

// apply is a function of one number. value encloses it, and expand gives its
// coefficients from those of the argument, or nil where it may not be smooth.
func (k *taylorKind[T]) apply(x jet[T], value func(T) T, expand func(x []T, value T) []T) jet[T] {
	values := value(x.c[0])
	if x.isConstant() {
		return k.constant(values)
	}
	centre := value(x.centre)
	if !k.base.isBounded(values) || !k.base.isBounded(x.c[0]) {
		return k.rough(values, centre)
	}
	z := k.constant(values)
	if len(x.c) > 1 {
		z = k.smooth(values, centre, expand(x.c, values))
	}
	toFirstOrder := func(at, slope, value T) []T {
		defer func(order int) { k.order = order }(k.order)
		k.order = 1
		return expand([]T{at, slope}, value)
	}
	if !x.noisy {
		if k.keepsTilt(z) && k.base.isBounded(x.centre) {
			if c := toFirstOrder(x.centre, k.tiltOf(x), centre); len(c) > 1 {
				z.tilt, z.tilted = c[1], k.base.isBounded(c[1])
			}
		}
		return z
	}
	slope := toFirstOrder(x.c[0], k.whole[1], values)
	if len(slope) < 2 || len(x.c) == 1 {
		return k.rough(values, centre)
	}
	return k.disturbed(z, slope[1], x.noise)
}

func (k *taylorKind[T]) unary(op expr.Op, x jet[T]) jet[T] {
	return k.apply(x, func(v T) T { return k.base.unary(op, v) }, func(c []T, value T) []T { return k.expand(op, c, value) })
}

func (k *taylorKind[T]) powInt(x jet[T], n int) jet[T] {
	return k.apply(x, func(v T) T { return k.base.powInt(v, n) }, func(c []T, _ T) []T { return k.wholePower(c, n) })
}

func (k *taylorKind[T]) polygamma(x jet[T], n int) jet[T] {
	return k.apply(x, func(v T) T { return k.base.polygamma(v, n) }, func(c []T, _ T) []T { return k.polygammaSeries(c, n) })
}

func (k *taylorKind[T]) binary(op expr.Op, x, y jet[T]) jet[T] {
	values := k.base.binary(op, x.c[0], y.c[0])
	if x.isConstant() && y.isConstant() {
		return k.constant(values)
	}
	if op == expr.OpMin || op == expr.OpMax {
		switch {
		case k.compare(expr.OpLessEq, x, y).Holds():
			return pick(op == expr.OpMin, x, y)
		case k.compare(expr.OpLessEq, y, x).Holds():
			return pick(op == expr.OpMin, y, x)
		}
	}
	centre := k.base.binary(op, x.centre, y.centre)
	if !k.base.isBounded(values) || !k.base.isBounded(x.c[0]) || !k.base.isBounded(y.c[0]) {
		return k.rough(values, centre)
	}
	switch op {
	case expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpDiv:
		return k.arithmetic(op, x, y, values, centre)
	case expr.OpXLogY:
		return k.binary(expr.OpMul, x, k.unary(expr.OpLog, y)).orElse(k, values, centre)
	case expr.OpPow:
		if y.isConstant() {
			return k.apply(x, func(v T) T { return k.base.binary(op, v, y.c[0]) }, func(c []T, value T) []T { return k.power(c, y.c[0], value) })
		}
		return k.unary(expr.OpExp, k.binary(expr.OpMul, y, k.unary(expr.OpLog, x))).orElse(k, values, centre)
	case expr.OpGammaP:
		if x.isConstant() {
			return k.apply(y, func(v T) T { return k.base.binary(op, x.c[0], v) }, func(c []T, _ T) []T { return k.gammaPSeries(x.c[0], c) })
		}
	}
	return k.rough(values, centre)
}

func pick[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

// orElse is x, the jet of an equivalent formula, where that formula is defined.
func (x jet[T]) orElse(k *taylorKind[T], values, centre T) jet[T] {
	if k.base.isBounded(x.c[0]) && (len(x.c) > 1 || !x.noisy) {
		return x
	}
	return k.rough(values, centre)
}

func (k *taylorKind[T]) arithmetic(op expr.Op, x, y jet[T], values, centre T) jet[T] {
	var c []T
	inX, inY := k.whole[1], k.whole[1]
	switch op {
	case expr.OpAdd:
		c = k.sum(x.c, y.c)
	case expr.OpSub:
		c, inY = k.sum(x.c, k.negated(y.c)), k.neg(inY)
	case expr.OpMul:
		c, inX, inY = k.product(x.c, y.c), y.c[0], x.c[0]
	default:
		c, inX, inY = k.quotient(x.c, y.c), k.div(inX, y.c[0]), k.neg(k.div(values, y.c[0]))
	}
	z := k.smooth(values, centre, c)
	if z.noisy || k.base.isPoint(values) {
		return z
	}
	if x.noisy {
		z = k.disturbed(z, inX, x.noise)
	}
	if y.noisy {
		z = k.disturbed(z, inY, y.noise)
	}
	if k.keepsTilt(z) {
		z.tilt = k.tiltAfter(op, x, y, centre)
		z.tilted = k.base.isBounded(z.tilt)
	}
	return k.tightened(z)
}

// tiltAfter is the slope at the centre of a sum, a difference, a product or a quotient, whose value there is given.
func (k *taylorKind[T]) tiltAfter(op expr.Op, x, y jet[T], centre T) T {
	dx, dy := k.tiltOf(x), k.tiltOf(y)
	switch op {
	case expr.OpMul:
		return k.add(k.mul(dx, y.centre), k.mul(dy, x.centre))
	case expr.OpDiv:
		return k.div(k.sub(dx, k.mul(dy, centre)), y.centre)
	}
	return k.base.binary(op, dx, dy)
}

// derived gives the jets of operations that the evaluator would only enclose as a range.
func (k *taylorKind[T]) derived(in *Instruction, args []jet[T], enclosed jet[T]) jet[T] {
	constant := true
	for _, a := range args {
		constant = constant && a.isConstant()
	}
	switch {
	case constant:
		return k.constant(enclosed.c[0])
	case !enclosed.noisy || !k.base.isBounded(enclosed.c[0]):
	case in.Op == expr.OpIntegral:
		return k.integral(in, args, enclosed)
	case in.Op == expr.OpBetaI && args[0].isConstant() && args[1].isConstant():
		a, b := args[0].c[0], args[1].c[0]
		value := func(x T) T {
			return k.base.fromBig(bigival.BetaI(k.base.toBig(a), k.base.toBig(b), k.base.toBig(x), k.precision()))
		}
		return k.apply(args[2], value, func(c []T, _ T) []T { return k.betaISeries(a, b, c) })
	}
	return enclosed
}
