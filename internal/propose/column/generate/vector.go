package main

import (
	"fmt"
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// lanes is the length of a register.
const lanes = 4

// vector is one operand for each of a few runs of lanes. Their instructions take turns, so that the processor
// always has some that need not wait. The functions here write one operation, and give the registers of its result.
type vector []operand.Op

// width is the length of the vectors of the routine that is being written.
var width int

func vectorOf(part func(k int) operand.Op) (v vector) {
	for k := range width {
		v = append(v, part(k))
	}
	return v
}

type instruction = func(...operand.Op)

// emit writes an instruction for each part, and returns the last operand.
func emit(do instruction, operands ...vector) vector {
	for k := range width {
		var parts []operand.Op
		for _, v := range operands {
			parts = append(parts, v[k])
		}
		do(parts...)
	}
	return operands[len(operands)-1]
}

func fresh() vector { return vectorOf(func(int) operand.Op { return asm.YMM() }) }

func same(o operand.Op) vector { return vectorOf(func(int) operand.Op { return o }) }

var constants = map[uint64]operand.Mem{}

func pattern(bits uint64) vector {
	if _, ok := constants[bits]; !ok {
		constants[bits] = asm.GLOBL(fmt.Sprintf("c%016x", bits), asm.RODATA|asm.NOPTR)
		for lane := range lanes {
			asm.DATA(8*lane, operand.U64(bits))
		}
	}
	return same(constants[bits])
}

func constant(x float64) vector { return pattern(math.Float64bits(x)) }

func load(from vector) vector { return emit(asm.VMOVUPD, from, fresh()) }

// apply is an operation on two vectors, of which y may be in memory.
func apply(do instruction, x, y vector) vector { return emit(do, y, x, fresh()) }

// allButSign is loaded once a routine.
var allButSign vector

func add(x, y vector) vector { return apply(asm.VADDPD, x, y) }
func sub(x, y vector) vector { return apply(asm.VSUBPD, x, y) }
func mul(x, y vector) vector { return apply(asm.VMULPD, x, y) }
func div(x, y vector) vector { return apply(asm.VDIVPD, x, y) }
func and(x, y vector) vector { return apply(asm.VANDPD, x, y) }
func or(x, y vector) vector  { return apply(asm.VORPD, x, y) }
func abs(x vector) vector    { return and(allButSign, x) }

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
	return emit(func(o ...operand.Op) { asm.VBLENDVPD(o[0], o[1], o[2], o[3]) }, mask, x, y, fresh())
}

// These four change their first argument.

func plusProduct(sum, x, y vector) vector  { return emit(asm.VFMADD231PD, y, x, sum) }
func minusProduct(sum, x, y vector) vector { return emit(asm.VFNMADD231PD, y, x, sum) }
func timesPlus(x, y, z vector) vector      { return emit(asm.VFMADD213PD, z, y, x) }
func timesFrom(x, y, z vector) vector      { return emit(asm.VFNMADD213PD, z, y, x) } // z - x·y

// residual is z - x·y, rounded once.
func residual(x, y, z vector) vector { return minusProduct(load(z), x, y) }

// The relations of compare.
const equal, below, atMost, unordered, unorderedOrAbove, above = 0, 1, 2, 3, 6, 14

// compare sets every bit of the lanes in which x stands in the relation to y.
func compare(relation uint8, x, y vector) vector {
	return emit(asm.VCMPPD, same(operand.U8(relation)), y, x, fresh())
}
