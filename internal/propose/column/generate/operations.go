package main

import (
	"math"

	asm "github.com/mmcloughlin/avo/build"
)

// These are floateval's constants. Its tests compare each routine with its own formulas.
const (
	doubt         = 4
	roundoff      = 0x1p-53
	underflow     = 0x1p-1000
	nearUnderflow = 0x1p-900
)

// operands are the arguments of an operation. Their errors are there only for its estimate.
type operands struct{ x, xErr, y, yErr vector }

// result is a value and the way to its error. Each comes with a mask of the lanes where it is not right, or nil.
type result struct {
	value, left vector
	estimate    func(o operands) (err, left vector)
}

type operation struct {
	name string
	// width is 2 where that measured faster, and 16 registers suffice.
	width int
	unary bool
	apply func(o operands) result
}

var operations = []operation{
	{"add", 2, false, sum},
	{"sub", 2, false, difference},
	{"mul", 2, false, product},
	{"div", 2, false, quotient},
	{"min", 1, false, extreme(asm.VMINPD)},
	{"max", 1, false, extreme(asm.VMAXPD)},
	{"xLogY", 1, false, xLogY},
	{"less", 1, false, order(below)},
	{"lessEq", 1, false, order(atMost)},
	{"neg", 1, true, func(o operands) result { return exact(apply(asm.VXORPD, o.x, pattern(1<<63))) }},
	{"abs", 1, true, func(o operands) result { return exact(abs(o.x)) }},
	{"sqrt", 2, true, root},
	{"exp", 2, true, exp},
	{"log", 2, true, log},
}

func notFinite(size vector) vector { return compare(unorderedOrAbove, size, constant(math.MaxFloat64)) }

// ifFinite leaves the lanes where an error is not finite.
func ifFinite(err vector) (_, left vector) { return err, notFinite(err) }

func outside(x vector, lo, hi float64) vector {
	return or(compare(below, x, constant(lo)), compare(unorderedOrAbove, x, constant(hi)))
}

// lost is what a result near 0 may have lost, unless size, a factor of it, is exactly 0.
func lost(size vector) vector { return apply(asm.VMINPD, size, constant(underflow)) }

func isTiny(z vector) vector { return compare(below, abs(z), constant(nearUnderflow)) }

// withOwn adds the rounding error of a function whose value has the given size.
func withOwn(inherited, size vector) vector {
	return plusProduct(inherited, size, constant(4*roundoff))
}

func exact(z vector) result {
	return result{z, nil, func(o operands) (_, _ vector) { return o.xErr, nil }}
}

func sum(o operands) result {
	z := add(o.x, o.y)
	return result{z, nil, func(o operands) (_, _ vector) {
		part := sub(z, o.x)
		return ifFinite(add(add(o.xErr, o.yErr), abs(add(sub(o.x, sub(z, part)), sub(o.y, part)))))
	}}
}

func difference(o operands) result {
	z := sub(o.x, o.y)
	return result{z, nil, func(o operands) (_, _ vector) {
		part := sub(z, o.x)
		return ifFinite(add(add(o.xErr, o.yErr), abs(sub(sub(o.x, sub(z, part)), add(o.y, part)))))
	}}
}

func product(o operands) result {
	z := mul(o.x, o.y)
	return result{z, nil, func(o operands) (_, _ vector) {
		err, tiny, xSize, yReach := abs(residual(o.x, o.y, z)), isTiny(z), abs(o.x), add(abs(o.y), o.yErr)
		plusProduct(plusProduct(err, o.xErr, yReach), o.yErr, xSize)
		return ifFinite(add(err, and(tiny, lost(apply(asm.VMINPD, add(xSize, o.xErr), yReach)))))
	}}
}

func quotient(o operands) result {
	z := div(o.x, o.y)
	// A mask of all ones is a NaN.
	return result{or(z, compare(equal, o.y, constant(0))), nil, func(o operands) (_, _ vector) {
		above := plusProduct(add(o.xErr, abs(residual(z, o.y, o.x))), abs(z), o.yErr)
		err := div(above, apply(asm.VMAXPD, sub(abs(o.y), o.yErr), constant(0)))
		return ifFinite(add(err, and(isTiny(z), lost(add(abs(o.x), o.xErr)))))
	}}
}

func extreme(pick instruction) func(o operands) result {
	return func(o operands) result {
		z := apply(pick, o.x, o.y)
		return result{or(z, compare(unordered, o.x, o.y)), nil, func(o operands) (_, _ vector) {
			gap, own := abs(sub(o.x, o.y)), choose(compare(equal, z, o.x), o.xErr, o.yErr)
			err := choose(compare(above, gap, add(o.xErr, o.yErr)), own, apply(asm.VMAXPD, o.xErr, o.yErr))
			return err, notFinite(add(gap, err))
		}}
	}
}

// order gives 1 where the relation holds, with the error 1 where that is in doubt.
func order(relation uint8) func(o operands) result {
	return func(o operands) result {
		gap := abs(sub(o.x, o.y))
		return result{and(compare(relation, o.x, o.y), constant(1)), notFinite(gap), func(o operands) (_, _ vector) {
			err := add(o.xErr, o.yErr)
			near := and(compare(atMost, gap, mul(err, constant(doubt))), compare(above, err, constant(0)))
			return and(near, constant(1)), nil
		}}
	}
}

func root(o operands) result {
	z := emit(asm.VSQRTPD, o.x, fresh())
	return result{z, nil, func(o operands) (_, _ vector) {
		err := withOwn(div(o.xErr, add(z, z)), z)
		return err, or(notFinite(err), compare(atMost, o.x, mul(o.xErr, constant(doubt))))
	}}
}

func exp(o operands) result {
	const widest = 700
	z, size := exponential(o.x), abs(o.x)
	return result{z, compare(unorderedOrAbove, size, constant(widest)), func(o operands) (_, _ vector) {
		err := add(withOwn(mul(z, o.xErr), z), constant(underflow))
		return ifFinite(and(err, compare(unorderedOrAbove, add(size, o.xErr), constant(0))))
	}}
}

func log(o operands) result {
	z := logarithm(o.x)
	return result{z, outside(o.x, 0x1p-1022, math.MaxFloat64), func(o operands) (_, _ vector) {
		return ifFinite(withOwn(div(o.xErr, o.x), abs(z)))
	}}
}

func xLogY(o operands) result {
	logY := logarithm(o.y)
	z := mul(o.x, logY)
	return result{z, outside(o.y, 0x1p-1022, math.MaxFloat64), func(o operands) (_, _ vector) {
		xSize := abs(o.x)
		inherited := plusProduct(plusProduct(lost(add(xSize, o.xErr)), o.xErr, abs(logY)), xSize, div(o.yErr, o.y))
		return ifFinite(withOwn(inherited, abs(z)))
	}}
}
