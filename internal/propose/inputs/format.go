package inputs

import (
	"math"
	"slices"
	"strconv"
)

// Format is a kind of float. A float32 is held in the float64 that equals it.
type Format int

const (
	Float64 Format = iota
	Float32
)

func (f Format) String() string { return [...]string{Float64: "float64", Float32: "float32"}[f] }

// Round is the float nearest to x. It is never -0, since the claim language has only one zero.
func (f Format) Round(x float64) float64 {
	if f == Float32 {
		x = float64(float32(x))
	}
	return x + 0
}

// Rank counts the floats from 0 to x, so that neighbours differ by 1. Infinity follows the largest float.
func (f Format) Rank(x float64) int64 {
	rank := int64(math.Float64bits(math.Abs(x)))
	if f == Float32 {
		rank = int64(math.Float32bits(float32(math.Abs(x))))
	}
	if x < 0 {
		return -rank
	}
	return rank
}

// At is the float of a rank.
func (f Format) At(rank int64) float64 {
	switch {
	case rank < 0:
		return -f.At(-rank)
	case f == Float32:
		return float64(math.Float32frombits(uint32(rank)))
	}
	return math.Float64frombits(uint64(rank))
}

func (f Format) largest() float64 { return f.At(f.Rank(math.Inf(1)) - 1) }

func (f Format) leastNormal() float64 { return [...]float64{Float64: 0x1p-1022, Float32: 0x1p-126}[f] }

// SimplexUnit divides every entry of a point on a simplex. Then each partial sum is a
// float, so the entries add up to exactly 1 in any order.
func (f Format) SimplexUnit() float64 { return [...]float64{Float64: 0x1p-53, Float32: 0x1p-24}[f] }

// ToSimplex normalises weights to multiples of unit. The largest takes what rounding leaves over.
func ToSimplex(weights []float64, unit float64) []float64 {
	p, largest, rest := make([]float64, len(weights)), slices.Index(weights, slices.Max(weights)), 1.0
	if largest < 0 { // a weight is NaN
		return weights
	}
	total := sum(weights)
	for i, w := range weights {
		if i != largest && w > 0 {
			p[i] = math.Floor(w/total/unit) * unit
			rest -= p[i]
		}
	}
	p[largest] = rest
	return p
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// Decimal is the shortest text that reads back as the float64 x. A whole number that an int holds has no exponent.
func Decimal(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) <= 1<<53 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
