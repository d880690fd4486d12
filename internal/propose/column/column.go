// Package column does arithmetic on short columns of float64, with vector instructions
// where the processor has them. Its results only propose points to the search.
//
// Each function sets the first n lanes of z, for n of at least 1, and may overwrite up to
// three more. z must not be one of the arguments. NaN stands for undefined.
package column

//go:generate go run -C generate . -out ../simd_amd64.s -stubs ../simd_amd64.go -pkg column

import "math"

// Lanes is the number of points in a column.
const Lanes = 64

// Column holds one number for each of Lanes points.
type Column = [Lanes]float64

// The routines in use. Each starts as its plain twin.
var (
	Add, Sub, Mul, Div = plainAdd, plainSub, plainMul, plainDiv
	Exp, Log           = plainExp, plainLog
)

func plainAdd(z, x, y *Column, n int) {
	for i := range z[:n] {
		z[i] = x[i] + y[i]
	}
}

func plainSub(z, x, y *Column, n int) {
	for i := range z[:n] {
		z[i] = x[i] - y[i]
	}
}

func plainMul(z, x, y *Column, n int) {
	for i := range z[:n] {
		z[i] = x[i] * y[i]
	}
}

func plainDiv(z, x, y *Column, n int) {
	for i := range z[:n] {
		if z[i] = x[i] / y[i]; y[i] == 0 {
			z[i] = math.NaN()
		}
	}
}

func plainExp(z, x *Column, n int) {
	for i := range z[:n] {
		z[i] = math.Exp(x[i])
	}
}

func plainLog(z, x *Column, n int) {
	for i := range z[:n] {
		z[i] = ScalarLog(x[i])
	}
}

// ScalarLog is math.Log, which on amd64 is wrong for subnormal numbers, put right.
func ScalarLog(x float64) float64 {
	if x < 0x1p-1022 && x > 0 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}
