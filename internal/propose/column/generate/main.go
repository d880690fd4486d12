// Generate writes the AVX2 assembly of package column. It is a module of its own so
// that avo is no dependency of lemmacheck.
//
// Operands are in Go's order: the sources reversed, then the destination.
package main

import (
	"fmt"
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// ln2 = ln2High + ln2Low, and ln2High times an exponent is exact.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High

	equal, below, atMost, unordered, unorderedOrAbove, unorderedOrBelow, above = 0, 1, 2, 3, 6, 9, 14
)

// lanes is the length of a vector.
const lanes = 4

func main() {
	values()
	roundingErrors()
	asm.Generate()
}

func values() {
	binary("add", add)
	binary("sub", sub)
	binary("mul", mul)
	// A mask of all ones is a NaN.
	binary("div", func(x, y vector) vector { return or(div(x, y), compare(equal, y, load(constant(0)))) })
	binary("min", func(x, y vector) vector { return or(apply(asm.VMINPD, x, y), compare(unordered, x, y)) })
	binary("max", func(x, y vector) vector { return or(apply(asm.VMAXPD, x, y), compare(unordered, x, y)) })
	begin("abs", "func(z, x *[64]float64, n int)")
	loop(func(at columns, _ reg.Register) { asm.VMOVUPD(abs(load(at("x"))), at("z")) }, "z", "x")
	end()
	unary("log", 0x1p-1022, math.MaxFloat64, logarithm)
	unary("exp", -700, 700, exponential)
}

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

// columns gives the current lanes of a parameter.
type columns func(param string) operand.Mem

func begin(name, signature string) {
	asm.TEXT(name+"AVX2", asm.NOSPLIT, signature)
	asm.Pragma("noescape")
}

func end() {
	asm.VZEROUPPER()
	asm.RET()
}

// loop runs body on a vector at a time, from lane 0 until n are covered.
func loop(body func(at columns, lane reg.Register), params ...string) {
	bases := map[string]reg.Register{}
	for _, param := range params {
		bases[param] = asm.Load(asm.Param(param), asm.GP64())
	}
	n, i := asm.Load(asm.Param("n"), asm.GP64()), asm.GP64()
	asm.XORQ(i, i)
	asm.Label("next")
	body(func(param string) operand.Mem { return operand.Mem{Base: bases[param], Index: i, Scale: 8} }, i)
	asm.ADDQ(operand.U8(lanes), i)
	asm.CMPQ(i, n)
	asm.JLT(operand.LabelRef("next"))
}

func binary(name string, op func(x, y vector) vector) {
	begin(name, "func(z, x, y *[64]float64, n int)")
	loop(func(at columns, _ reg.Register) { asm.VMOVUPD(op(load(at("x")), load(at("y"))), at("z")) }, "z", "x", "y")
	end()
}

// unary's routine returns the lanes that were outside [lo, hi], where f is right.
func unary(name string, lo, hi float64, f func(x vector) vector) {
	begin(name, "func(z, x *[64]float64, n int) (left uint64)")
	loopLeaving(func(at columns) []reg.GPVirtual {
		x := load(at("x"))
		outside := []reg.GPVirtual{where(unorderedOrBelow, x, constant(lo)), where(unorderedOrAbove, x, constant(hi))}
		asm.VMOVUPD(f(x), at("z"))
		return outside
	}, "z", "x")
}

// loopLeaving is a loop that ends its routine, and returns a bit for each lane that body leaves to its caller.
func loopLeaving(body func(at columns) []reg.GPVirtual, params ...string) {
	left := asm.GP64()
	asm.XORQ(left, left)
	loop(func(at columns, lane reg.Register) {
		sets := body(at)
		for _, set := range sets[1:] {
			asm.ORQ(set, sets[0])
		}
		asm.MOVQ(lane, reg.RCX)
		asm.SHLQ(reg.CL, sets[0])
		asm.ORQ(sets[0], left)
	}, params...)
	asm.Store(left, asm.ReturnIndex(0))
	end()
}

// horner is the sum of coefficient(k) x^k for k from 0 to degree.
func horner(x vector, degree int, coefficient func(k int) float64) vector {
	sum := load(constant(coefficient(degree)))
	for k := degree - 1; k >= 0; k-- {
		asm.VFMADD213PD(constant(coefficient(k)), x, sum)
	}
	return sum
}

// logarithm writes x = 2^k (1 + f), with 1 + f within a factor sqrt(2) of 1, and s = f/(2 + f).
// Then log(1 + f) = 2 atanh(s) = f - s (f - 2 s^2 (1/3 + s^2/5 + ...)), and s^2 < 0.03.
func logarithm(x vector) vector {
	rootHalf := math.Float64bits(math.Sqrt2 / 2)
	k, f, s, square := asm.YMM(), asm.YMM(), asm.YMM(), asm.YMM()
	asm.VPADDQ(pattern(math.Float64bits(1)-rootHalf), x, f)
	asm.VPSRLQ(operand.U8(52), f, k)
	asm.VORPD(constant(0x1p52), k, k)
	asm.VSUBPD(constant(0x1p52+1023), k, k)
	asm.VANDPD(pattern(1<<52-1), f, f)
	asm.VPADDQ(pattern(rootHalf), f, f)
	asm.VSUBPD(constant(1), f, f)
	asm.VADDPD(constant(2), f, s)
	asm.VDIVPD(s, f, s)
	asm.VMULPD(s, s, square)
	result := horner(square, 9, func(k int) float64 { return 2 / float64(2*k+3) })
	asm.VFNMADD213PD(f, square, result)
	asm.VFNMADD213PD(f, s, result)
	asm.VFMADD231PD(constant(ln2Low), k, result)
	asm.VFMADD231PD(constant(ln2High), k, result)
	return result
}

// exponential writes x = k log(2) + r, with |r| < 0.35, where 14 terms of the series suffice.
func exponential(x vector) vector {
	// Adding this rounds to a whole number, and leaves that in the low bits.
	const rounder = 0x1.8p52
	shifted, k := load(constant(rounder)), asm.YMM()
	asm.VFMADD231PD(constant(math.Log2E), x, shifted)
	asm.VSUBPD(constant(rounder), shifted, k)
	asm.VFNMADD231PD(constant(ln2High), k, x)
	asm.VFNMADD231PD(constant(ln2Low), k, x)
	factorial := func(n int) float64 {
		product := 1.0
		for i := range n {
			product *= float64(i + 1)
		}
		return product
	}
	result := horner(x, 13, func(k int) float64 { return 1 / factorial(k) })
	asm.VPSLLQ(operand.U8(52), shifted, shifted)
	asm.VPADDQ(shifted, result, result)
	return result
}
