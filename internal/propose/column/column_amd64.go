package column

import (
	"math"
	"math/bits"

	"golang.org/x/sys/cpu"
)

func vectorRoutines() (routines []*Routines) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		routines = append(routines, &Routines{
			addAVX2, subAVX2, mulAVX2, divAVX2, minAVX2, maxAVX2, absAVX2, completed(expAVX2, math.Exp), completed(logAVX2, ScalarLog),
			sumErrorAVX2, differenceErrorAVX2, productErrorAVX2, quotientErrorAVX2,
			extremeErrorAVX2, xLogYErrorAVX2, expErrorAVX2, logErrorAVX2, lessAVX2, lessEqAVX2,
		})
	}
	return routines
}

// completed computes by f the lanes that a vector routine leaves.
func completed(vector func(z, x *Column, n int) Set, f func(float64) float64) func(z, x *Column, n int) {
	return func(z, x *Column, n int) {
		for left := vector(z, x, n) & First(n); left != 0; left &= left - 1 {
			i := bits.TrailingZeros64(left)
			z[i] = f(x[i])
		}
	}
}
