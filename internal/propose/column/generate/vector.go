package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These write one operation on vectors, and give the register of its result.

type vector = reg.VecVirtual

func load(from operand.Op) vector {
	v := asm.YMM()
	asm.VMOVUPD(from, v)
	return v
}

func apply(instruction func(...operand.Op), x vector, y operand.Op) vector {
	z := asm.YMM()
	instruction(y, x, z)
	return z
}

func add(x, y vector) vector { return apply(asm.VADDPD, x, y) }
func sub(x, y vector) vector { return apply(asm.VSUBPD, x, y) }
func mul(x, y vector) vector { return apply(asm.VMULPD, x, y) }
func div(x, y vector) vector { return apply(asm.VDIVPD, x, y) }
func and(x, y vector) vector { return apply(asm.VANDPD, x, y) }
func or(x, y vector) vector  { return apply(asm.VORPD, x, y) }
func abs(x vector) vector    { return apply(asm.VANDPD, x, pattern(1<<63-1)) }

// choose is x where the mask is set, and y elsewhere.
func choose(mask, x, y vector) vector { return or(and(mask, x), apply(asm.VANDNPD, mask, y)) }

// residual is x·y - z, rounded once.
func residual(x, y, z vector) vector {
	r := load(z)
	asm.VFMSUB231PD(x, y, r)
	return r
}

// compare sets every bit of the lanes in which x stands in the relation to y.
func compare(relation uint8, x vector, y operand.Op) vector {
	mask := asm.YMM()
	asm.VCMPPD(operand.U8(relation), y, x, mask)
	return mask
}

// where sets one bit for each of those lanes.
func where(relation uint8, x vector, y operand.Op) reg.GPVirtual {
	set := asm.GP64()
	asm.VMOVMSKPD(compare(relation, x, y), set.As32())
	return set
}
