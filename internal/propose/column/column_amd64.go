package column

import (
	"math"

	"golang.org/x/sys/cpu"
)

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		Add, Sub, Mul, Div, Exp, Log = addAVX2, subAVX2, mulAVX2, divAVX2, vectorExp, vectorLog
	}
}

func vectorExp(z, x *Column, n int) {
	if expAVX2(z, x, n) != 0 {
		for i, v := range x[:n] {
			if !(math.Abs(v) <= 700) {
				z[i] = math.Exp(v)
			}
		}
	}
}

func vectorLog(z, x *Column, n int) {
	if logAVX2(z, x, n) != 0 {
		for i, v := range x[:n] {
			if !(v >= 0x1p-1022 && v <= math.MaxFloat64) {
				z[i] = ScalarLog(v)
			}
		}
	}
}
