package sdp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// MomentWork is about the work of Moments, in the units of a Meter.
func MomentWork(side, unknowns, inequalities int) int64 {
	return int64(usualIterations*unknowns*unknowns) * int64(triangle(side)+inequalities) / flopsPerUnit
}

// momentGap leaves the moments about four digits, from which a local method can go on.
const momentGap = 1e-7

// Moments maximises, in floats, the last entry of a vector y at which the product with each inequality is not negative.
// y starts with the upper triangle, row by row, of a semidefinite matrix of the given side, whose first entry is 1.
// The inequalities must bound y. It returns the last iterate, however far from optimal that is.
func Moments(ctx context.Context, side int, inequalities [][]float64) (y []float64) {
	matrix, unknowns := newCone(0, side), len(inequalities[0])
	cones, columns := []*cone{matrix}, make([][]float64, unknowns)
	for k := range columns {
		columns[k] = make([]float64, triangle(side)+len(inequalities))
	}
	matrix.entries(func(at, i, j int) { columns[at][at] = stretch(i, j) })
	for _, inequality := range inequalities {
		if length := floats.Norm(inequality, 2); length > 0 {
			at := triangle(side) + len(cones) - 1
			for k, coefficient := range inequality {
				columns[k][at] = coefficient / length
			}
			cones = append(cones, newCone(at, 1))
		}
	}
	// This is the dual of the program that a path solves, in the unknowns -y.
	right := make([]float64, unknowns-1)
	right[unknowns-2] = -1
	p := newPath(unmetered{}, cones, columns[1:], right, columns[0])
	p.follow(func() bool { return max(p.gap, p.primalOff, p.dualOff*p.gap) < momentGap || ctx.Err() != nil })
	floats.Scale(-1, p.dual)
	return append([]float64{1}, p.dual...)
}

// unmetered is for a solve whose work its caller has counted beforehand.
type unmetered struct{}

func (unmetered) Spend(int64) {}
func (unmetered) Left() int64 { return math.MaxInt64 }
func (unmetered) Poll()       {}
