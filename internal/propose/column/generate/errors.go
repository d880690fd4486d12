package main

import (
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// These are floateval's constants. Its tests compare each routine with its own formulas.
const (
	doubt         = 4
	roundoff      = 0x1p-53
	underflow     = 0x1p-1000
	nearUnderflow = 0x1p-900
)

const errorSignature = "func(z, zErr, x, xErr, y, yErr *[64]float64, n int) (left uint64)"

// operands are the value of an operation, and its arguments with their errors.
type operands struct{ z, x, xErr, y, yErr vector }

func roundingErrors() {
	estimate("sum", func(o operands) (vector, []reg.GPVirtual) {
		part := sub(o.z, o.x)
		return add(add(o.xErr, o.yErr), abs(add(sub(o.x, sub(o.z, part)), sub(o.y, part)))), nil
	})
	estimate("difference", func(o operands) (vector, []reg.GPVirtual) {
		part := sub(o.z, o.x)
		return add(add(o.xErr, o.yErr), abs(sub(sub(o.x, sub(o.z, part)), add(o.y, part)))), nil
	})
	estimate("product", func(o operands) (vector, []reg.GPVirtual) {
		inherited := add(mul(o.xErr, add(abs(o.y), o.yErr)), mul(o.yErr, abs(o.x)))
		return add(inherited, abs(residual(o.x, o.y, o.z))), tiny(o.z)
	})
	estimate("quotient", func(o operands) (vector, []reg.GPVirtual) {
		above := add(add(o.xErr, mul(abs(o.z), o.yErr)), abs(residual(o.z, o.y, o.x)))
		return div(above, apply(asm.VMAXPD, sub(abs(o.y), o.yErr), constant(0))), tiny(o.z)
	})
	estimate("extreme", func(o operands) (vector, []reg.GPVirtual) {
		gap := abs(sub(o.x, o.y))
		own := choose(compare(equal, o.z, o.x), o.xErr, o.yErr)
		return choose(compare(above, gap, add(o.xErr, o.yErr)), own, apply(asm.VMAXPD, o.xErr, o.yErr)), notFinite(gap)
	})
	estimate("xLogY", func(o operands) (vector, []reg.GPVirtual) {
		fromX := mul(apply(asm.VADDPD, div(o.xErr, abs(o.x)), constant(4*roundoff)), abs(o.z))
		return apply(asm.VADDPD, add(fromX, mul(abs(o.x), div(o.yErr, abs(o.y)))), constant(underflow)), nil
	})
	own := func(z vector) vector {
		return apply(asm.VADDPD, apply(asm.VMULPD, abs(z), constant(4*roundoff)), constant(underflow))
	}
	estimate("exp", func(o operands) (vector, []reg.GPVirtual) {
		return add(own(o.z), mul(o.z, o.xErr)), append(tiny(o.x), tiny(o.z)...)
	})
	estimate("log", func(o operands) (vector, []reg.GPVirtual) {
		return add(own(o.z), mul(div(load(constant(1)), o.x), o.xErr)), tiny(o.z)
	})
	order("less", below)
	order("lessEq", atMost)
}

func tiny(x vector) []reg.GPVirtual {
	return []reg.GPVirtual{where(below, abs(x), constant(nearUnderflow))}
}

// notFinite is for an x that is not negative.
func notFinite(x vector) []reg.GPVirtual {
	return []reg.GPVirtual{where(unorderedOrAbove, x, constant(math.MaxFloat64))}
}

// estimate writes a routine that sets zErr. It leaves the lanes that formula does, and those with no finite error.
func estimate(name string, formula func(o operands) (err vector, left []reg.GPVirtual)) {
	begin(name+"Error", errorSignature)
	loopLeaving(func(at columns) []reg.GPVirtual {
		err, left := formula(operands{load(at("z")), load(at("x")), load(at("xErr")), load(at("y")), load(at("yErr"))})
		asm.VMOVUPD(err, at("zErr"))
		return append(left, notFinite(err)...)
	}, "z", "zErr", "x", "xErr", "y", "yErr")
}

// order writes a routine that sets z to 1 where the relation holds, and zErr to 1 where that is in doubt.
func order(name string, relation uint8) {
	begin(name, errorSignature)
	loopLeaving(func(at columns) []reg.GPVirtual {
		x, y, err, one := load(at("x")), load(at("y")), add(load(at("xErr")), load(at("yErr"))), load(constant(1))
		gap := abs(sub(x, y))
		near := compare(atMost, gap, apply(asm.VMULPD, err, constant(doubt)))
		asm.VMOVUPD(and(compare(relation, x, y), one), at("z"))
		asm.VMOVUPD(and(and(near, compare(above, err, load(constant(0)))), one), at("zErr"))
		return notFinite(gap)
	}, "z", "zErr", "x", "xErr", "y", "yErr")
}
