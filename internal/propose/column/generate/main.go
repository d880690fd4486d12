// Generate writes the AVX2 assembly of package column. It is a module of its own so
// that avo is no dependency of lemmacheck.
//
// Operands are in Go's order: the sources reversed, then the destination.
package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The columns of column.Operands.
const (
	zColumn = iota
	zErrColumn
	xColumn
	xErrColumn
	yColumn
	yErrColumn
	columns
)

func main() {
	for _, op := range operations {
		routine(op.name, op, false)
		routine(op.name+"Estimate", op, true)
	}
	asm.Generate()
}

// routine runs an operation on some lanes at a time, from lane 0 until n are covered, and returns a bit for each
// lane that it leaves to its caller.
func routine(name string, op operation, withErrors bool) {
	asm.TEXT(name+"AVX2", asm.NOSPLIT, "func(o *[6]*[64]float64, n int) (left uint64)")
	asm.Pragma("noescape")
	table := asm.Load(asm.Param("o"), asm.GP64())
	n, lane, left := asm.Load(asm.Param("n"), asm.GP64()), reg.RCX, asm.GP64()
	width = op.width
	var at [columns]vector
	for i := range at {
		if withErrors || i%2 == 0 {
			base := asm.GP64()
			asm.MOVQ(operand.Mem{Base: table, Disp: 8 * i}, base)
			at[i] = vectorOf(func(k int) operand.Op { return operand.Mem{Base: base, Index: lane, Scale: 8, Disp: 8 * lanes * k} })
		}
	}
	allButSign = same(asm.YMM())
	asm.VMOVUPD(pattern(1<<63 - 1)[0], allButSign[0])
	asm.XORQ(lane, lane)
	asm.XORQ(left, left)
	asm.Label("next")

	o := operands{x: load(at[xColumn])}
	if !op.unary {
		o.y = load(at[yColumn])
	}
	r := op.apply(o)
	emit(asm.VMOVUPD, r.value, at[zColumn])
	if withErrors {
		o.xErr = load(at[xErrColumn])
		if !op.unary {
			o.yErr = load(at[yErrColumn])
		}
		err, unfit := r.estimate(o)
		emit(asm.VMOVUPD, err, at[zErrColumn])
		r.left = either(r.left, unfit)
	}
	for k, mask := range r.left {
		set := asm.GP64()
		asm.VMOVMSKPD(mask, set.As32())
		asm.SHLQ(reg.CL, set)
		if k > 0 {
			asm.SHLQ(operand.U8(k*lanes), set)
		}
		asm.ORQ(set, left)
	}

	asm.ADDQ(operand.U8(width*lanes), lane)
	asm.CMPQ(lane, n)
	asm.JLT(operand.LabelRef("next"))
	asm.Store(left, asm.ReturnIndex(0))
	asm.VZEROUPPER()
	asm.RET()
}
