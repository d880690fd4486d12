package main

import (
	"fmt"
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These write one operation on vectors, and give the register of its result.

type (
	vector      = reg.VecVirtual
	instruction = func(...operand.Op)
)

// The relations of compare.
const equal, below, atMost, unordered, unorderedOrAbove, above = 0, 1, 2, 3, 6, 14

var constants = map[uint64]operand.Mem{}

func pattern(bits uint64) operand.Mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = asm.GLOBL(fmt.Sprintf("c%016x", bits), asm.RODATA|asm.NOPTR)
		for lane := range lanes {
			asm.DATA(8*lane, operand.U64(bits))
		}
	}
	return constants[bits]
}

func constant(x float64) operand.Mem { return pattern(math.Float64bits(x)) }

func load(from operand.Op) vector {
	v := asm.YMM()
	asm.VMOVUPD(from, v)
	return v
}

func apply(do instruction, x vector, y operand.Op) vector {
	z := asm.YMM()
	do(y, x, z)
	return z
}

// allButSign is loaded once a routine.
var allButSign vector

func add(x, y vector) vector { return apply(asm.VADDPD, x, y) }
func sub(x, y vector) vector { return apply(asm.VSUBPD, x, y) }
func mul(x, y vector) vector { return apply(asm.VMULPD, x, y) }
func div(x, y vector) vector { return apply(asm.VDIVPD, x, y) }
func and(x, y vector) vector { return apply(asm.VANDPD, x, y) }
func or(x, y vector) vector  { return apply(asm.VORPD, x, y) }
func abs(x vector) vector    { return and(x, allButSign) }

// either joins two masks, of which nil is empty.
func either(x, y vector) vector {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return or(x, y)
}

// choose is x where the mask is set, and y elsewhere.
func choose(mask, x, y vector) vector {
	z := asm.YMM()
	asm.VBLENDVPD(mask, x, y, z)
	return z
}

// plusProduct adds x·y to sum, in its own register.
func plusProduct(sum, x vector, y operand.Op) vector {
	asm.VFMADD231PD(y, x, sum)
	return sum
}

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
