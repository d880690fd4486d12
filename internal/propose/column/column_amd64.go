package column

import (
	"golang.org/x/sys/cpu"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func vectorRoutines() map[expr.Op]Routines {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	return map[expr.Op]Routines{
		expr.OpAdd:    {addAVX2, addEstimateAVX2},
		expr.OpSub:    {subAVX2, subEstimateAVX2},
		expr.OpMul:    {mulAVX2, mulEstimateAVX2},
		expr.OpDiv:    {divAVX2, divEstimateAVX2},
		expr.OpMin:    {minAVX2, minEstimateAVX2},
		expr.OpMax:    {maxAVX2, maxEstimateAVX2},
		expr.OpXLogY:  {xLogYAVX2, xLogYEstimateAVX2},
		expr.OpLess:   {lessAVX2, lessEstimateAVX2},
		expr.OpLessEq: {lessEqAVX2, lessEqEstimateAVX2},
		expr.OpNeg:    {negAVX2, negEstimateAVX2},
		expr.OpAbs:    {absAVX2, absEstimateAVX2},
		expr.OpSqrt:   {sqrtAVX2, sqrtEstimateAVX2},
		expr.OpExp:    {expAVX2, expEstimateAVX2},
		expr.OpLog:    {logAVX2, logEstimateAVX2},
	}
}
