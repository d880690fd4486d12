// Package column does arithmetic on short columns of float64, with vector instructions
// where the processor has them. Its results only propose points to the search.
//
// Each function sets the first n lanes of z, for n of at least 1, and may overwrite up to
// three more. z must not be one of the arguments. NaN stands for undefined.
package column

//go:generate go run -C generate . -out ../simd_amd64.s -stubs ../simd_amd64.go -pkg column

import (
	"iter"
	"math"
	"math/bits"
)

// Lanes is the number of points in a column.
const Lanes = 64

// Column holds one number for each of Lanes points.
type Column = [Lanes]float64

// Set holds a bit for each of some lanes.
type Set = uint64

// First is the set of the first n lanes.
func First(n int) Set { return 1<<n - 1 }

// Each gives the lanes of a set.
func Each(set Set) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; set != 0 && yield(bits.TrailingZeros64(set)%Lanes); set &= set - 1 {
		}
	}
}

// Estimator sets zErr to the rounding error of z, which was computed from x, or from x and y. It is a fast
// path for ordinary numbers, and returns the lanes that it leaves to its caller. They may go past n.
type Estimator func(z, zErr, x, xErr, y, yErr *Column, n int) (left Set)

// Routines are those of one kind of processor.
type Routines struct {
	Add, Sub, Mul, Div, Min, Max func(z, x, y *Column, n int)
	Abs, Exp, Log                func(z, x *Column, n int)

	SumError, DifferenceError, ProductError, QuotientError Estimator
	// ExtremeError is for Min and Max.
	ExtremeError, XLogYError, ExpError, LogError Estimator
	// Less and LessEq also set z, to 1 or 0. Its error is 1 where rounding could have changed it.
	Less, LessEq Estimator
}

// Available lists the routines that this processor can run, from the plain twins to the fastest.
var Available = append([]*Routines{{
	plainAdd, plainSub, plainMul, plainDiv, plainMin, plainMax, plainAbs, plainExp, plainLog,
	LeaveAll, LeaveAll, LeaveAll, LeaveAll, LeaveAll, LeaveAll, LeaveAll, LeaveAll, LeaveAll, LeaveAll,
}}, vectorRoutines()...)

// Fastest are the routines in use.
var Fastest = Available[len(Available)-1]

// LeaveAll is the Estimator with no fast path.
func LeaveAll(_, _, _, _, _, _ *Column, n int) Set { return First(n) }

func plainMin(z, x, y *Column, n int) {
	for i := range z[:n] {
		z[i] = min(x[i], y[i])
	}
}

func plainMax(z, x, y *Column, n int) {
	for i := range z[:n] {
		z[i] = max(x[i], y[i])
	}
}

func plainAbs(z, x *Column, n int) {
	for i := range z[:n] {
		z[i] = math.Abs(x[i])
	}
}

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
