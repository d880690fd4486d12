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

// lanes is the length of a vector.
const lanes = 4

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

// routine runs an operation on a vector at a time, from lane 0 until n are covered, and returns a bit for each
// lane that it leaves to its caller.
func routine(name string, op operation, withErrors bool) {
	asm.TEXT(name+"AVX2", asm.NOSPLIT, "func(o *[6]*[64]float64, n int) (left uint64)")
	asm.Pragma("noescape")
	table := asm.Load(asm.Param("o"), asm.GP64())
	n, lane, left := asm.Load(asm.Param("n"), asm.GP64()), reg.RCX, asm.GP64()
	var at [columns]operand.Mem
	for k := range at {
		if withErrors || k%2 == 0 {
			at[k] = operand.Mem{Base: asm.GP64(), Index: lane, Scale: 8}
			asm.MOVQ(operand.Mem{Base: table, Disp: 8 * k}, at[k].Base)
		}
	}
	allButSign = load(pattern(1<<63 - 1))
	asm.XORQ(lane, lane)
	asm.XORQ(left, left)
	asm.Label("next")

	o := operands{x: load(at[xColumn])}
	if !op.unary {
		o.y = load(at[yColumn])
	}
	r := op.apply(o)
	asm.VMOVUPD(r.value, at[zColumn])
	if withErrors {
		o.xErr = load(at[xErrColumn])
		if !op.unary {
			o.yErr = load(at[yErrColumn])
		}
		err, unfit := r.estimate(o)
		asm.VMOVUPD(err, at[zErrColumn])
		r.left = either(r.left, unfit)
	}
	if r.left != nil {
		set := asm.GP64()
		asm.VMOVMSKPD(r.left, set.As32())
		asm.SHLQ(reg.CL, set)
		asm.ORQ(set, left)
	}

	asm.ADDQ(operand.U8(lanes), lane)
	asm.CMPQ(lane, n)
	asm.JLT(operand.LabelRef("next"))
	asm.Store(left, asm.ReturnIndex(0))
	asm.VZEROUPPER()
	asm.RET()
}
