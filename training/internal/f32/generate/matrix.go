package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

// offset loads an element of an offset table.
func offset(from operand.Mem) reg.Register {
	r := asm.GP64()
	asm.MOVLQSX(from, r)
	return r
}

// tile keeps tileRows rows of a product in registers.
func tile(s isa, vectors int) {
	begin(fmt.Sprintf("tile%d%s", vectors*s.lanes, s.name),
		"func(c []float32, cRows []int32, a []float32, aRows, aCols []int32, b []float32, stride int, add bool)")
	a, aRows := base("a"), base("aRows")
	var rows [tileRows]reg.Register
	var sums [tileRows][]reg.VecVirtual
	for r := range rows {
		rows[r] = offset(operand.Mem{Base: aRows, Disp: 4 * r})
		asm.LEAQ(at(a, rows[r]), rows[r])
		sums[r] = s.zeros(vectors)
	}

	aCols, b, stride := base("aCols"), base("b"), integer("stride")
	loop("depth", length("aCols"), 1, func(k reg.Register) {
		col := offset(at(aCols, k))
		right := make([]reg.VecVirtual, vectors)
		for v := range right {
			right[v] = s.load(s.nth(operand.Mem{Base: b}, v))
		}
		for r, row := range rows {
			left := s.broadcast(at(row, col))
			for v, sum := range sums[r] {
				asm.VFMADD231PS(right[v], left, sum)
			}
		}
		advance(stride, b)
	})

	c, cRows := base("c"), base("cRows")
	store := func(add bool) {
		for r := range sums {
			s.store(sums[r], at(c, offset(operand.Mem{Base: cRows, Disp: 4 * r})), add)
		}
		end()
	}
	add := asm.Load(asm.Param("add"), asm.GP8())
	asm.TESTB(add, add)
	asm.JNZ(operand.LabelRef("add"))
	store(false)
	asm.Label("add")
	store(true)
}

func (s isa) store(sums []reg.VecVirtual, to operand.Mem, add bool) {
	for v, sum := range sums {
		if add {
			asm.VADDPS(s.nth(to, v), sum, sum)
		}
		asm.VMOVUPS(sum, s.nth(to, v))
	}
}

func combine(s isa, vectors int) {
	begin(fmt.Sprintf("combine%d%s", vectors*s.lanes, s.name),
		"func(dst, src []float32, offsets []int32, weights []float32)")
	src, offsets, weights := base("src"), base("offsets"), base("weights")
	sums := s.zeros(vectors)
	loop("terms", length("offsets"), 1, func(t reg.Register) {
		term, weight := offset(at(offsets, t)), s.broadcast(at(weights, t))
		asm.LEAQ(at(src, term), term)
		for v, sum := range sums {
			asm.VFMADD231PS(s.nth(operand.Mem{Base: term}, v), weight, sum)
		}
	})
	s.store(sums, operand.Mem{Base: base("dst")}, true)
	end()
}

// transpose turns 8 rows into 8 columns, a square at a time.
func transpose() {
	begin("transposeAVX2", "func(dst []float32, dstStride int, src []float32, srcStride, cols int)")
	dst, dstStride, src, srcStride := base("dst"), integer("dstStride"), base("src"), integer("srcStride")
	loop("squares", integer("cols"), 8, func(j reg.Register) {
		from := asm.GP64()
		asm.LEAQ(at(src, j), from)
		var rows, pairs, quads [8]reg.VecVirtual
		for i := range rows {
			rows[i] = avx2.load(operand.Mem{Base: from})
			advance(srcStride, from)
		}
		for i := 0; i < 8; i += 2 {
			pairs[i] = apply(asm.VUNPCKLPS, rows[i+1], rows[i])
			pairs[i+1] = apply(asm.VUNPCKHPS, rows[i+1], rows[i])
		}
		for i := range quads {
			pair := i&4 + i&2/2
			quads[i] = apply(asm.VSHUFPS, [2]operand.U8{0x44, 0xee}[i&1], pairs[pair+2], pairs[pair])
		}
		for i := range 8 {
			column := asm.YMM()
			asm.VPERM2F128([2]operand.U8{0x20, 0x31}[i/4], quads[i%4+4], quads[i%4], column)
			asm.VMOVUPS(column, operand.Mem{Base: dst})
			advance(dstStride, dst)
		}
	})
	end()
}
