package search

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// wall is -log(slack) well above the softness, and a quadratic penalty well below 0. pull is the opposite of its slope.
func wall(slack, softness float64) (height, pull, stiffness float64) {
	root := math.Sqrt(slack*slack + 4*softness*softness)
	positive := (root + slack) / 2
	if slack < 0 {
		positive = 2 * softness * softness / (root - slack)
	}
	ratio := softness / positive
	return ratio*ratio/2 - math.Log(positive), 1 / positive, 1 / (positive * root)
}

// wallWork is the cost of a wall, with its root and its logarithm.
const wallWork = 16

func (b *barrier) levelOf(row int, level float64) float64 {
	if row < b.hypotheses {
		return 0
	}
	return level
}

const (
	// differenceStep balances the rounding in a second difference against its truncation.
	differenceStep = 1e-4
	// leastUnit is for a coordinate that passes through 0.
	leastUnit = 0.01
)

func (b *barrier) findSlopes() {
	for k, i := range b.free {
		x := b.inputs[i]
		b.steps[k] = min(differenceStep*max(math.Abs(x), leastUnit*b.unit(k)), (x-b.lo[k])/4, (b.hi[k]-x)/4)
	}
	b.differentiate()
}

// assemble finds the Hessian and the direction of descent, and returns the Hessian's diagonal without the curvature of the slacks.
func (b *barrier) assemble() (diagonal []float64) {
	n, h := len(b.free), b.hessian.RawSymmetric()
	clear(h.Data)
	descent := b.descent.RawVector().Data
	for k, i := range b.free {
		below, above := 1/(b.inputs[i]-b.lo[k]), 1/(b.hi[k]-b.inputs[i])
		descent[k], h.Data[k*h.Stride+k] = below-above, below*below+above*above
	}
	descent[n] = -b.weight
	slopes := make([]float64, n+1)
	for row, slack := range b.values {
		_, pull, stiffness := wall(slack+b.levelOf(row, b.level), b.softness[row])
		copy(slopes, b.slopes[row])
		slopes[n], b.pulls[row] = b.levelOf(row, 1), pull
		for k, slope := range slopes {
			if slope == 0 {
				continue
			}
			descent[k] += pull * slope
			for l := k; l <= n; l++ {
				h.Data[k*h.Stride+l] += stiffness * slope * slopes[l]
			}
			b.work += int64(n - k)
		}
	}
	for k := range n + 1 {
		diagonal = append(diagonal, h.Data[k*h.Stride+k])
	}
	b.curvature(b.pulls, func(k, l int, second float64) { h.Data[k*h.Stride+l] -= second })
	return diagonal
}

const (
	// The damping falls by dampingRatio twice at each step, and rises by it until the Hessian is positive definite.
	leastDamping, dampingRatio, mostDamping = 1e-14, 5, 1e8
	// factorOverhead is the work of a factorisation, however small.
	factorOverhead = 4000
)

// solve finds the step, with Marquardt's damping where the slacks curve the wrong way.
func (b *barrier) solve(diagonal []float64) bool {
	n := len(diagonal)
	for b.damping = max(b.damping/(dampingRatio*dampingRatio), leastDamping); b.damping < mostDamping; b.damping *= dampingRatio {
		// With a unit diagonal, the factorisation sees no ill condition that is only a matter of units.
		for k := range n {
			for l := k; l < n; l++ {
				b.damped.SetSym(k, l, b.hessian.At(k, l)/math.Sqrt(diagonal[k]*diagonal[l]))
			}
			b.damped.SetSym(k, k, b.damped.At(k, k)+b.damping)
			b.step.SetVec(k, b.descent.AtVec(k)/math.Sqrt(diagonal[k]))
		}
		b.work += int64(n*n*(n/3+wallWork) + factorOverhead)
		if total := mat.Sum(b.damped); math.IsNaN(total) || math.IsInf(total, 0) {
			return false
		}
		if b.factors.Factorize(b.damped) && b.factors.SolveVecTo(b.step, b.step) == nil {
			for k := range n {
				b.step.SetVec(k, b.step.AtVec(k)/math.Sqrt(diagonal[k]))
			}
			return true
		}
	}
	return false
}

// stepLengths are tried side by side. The first is no step, to compare with; the long ones undo damping.
var stepLengths = [...]float64{0, 4, 2, 1, 0.7, 0.5, 0.3, 0.17, 0.1, 0.05, 0.02, 5e-3, 1e-3, 1e-4, 1e-5, 1e-6}

// centredGain is the gain of a Newton step near the central path: half the square of a decrement of about a quarter.
const centredGain = 0.03

// newtonStep reports whether it gained enough for another step to be worth its cost.
func (b *barrier) newtonStep() bool {
	b.findSlopes()
	if !b.solve(b.assemble()) {
		return false
	}
	step, n := b.step.RawVector().Data, len(b.free)
	var heights [len(stepLengths)]float64
	best := 0
	b.around(len(stepLengths), func(point, lane int) {
		for k := range n {
			b.shift(k, lane, stepLengths[point]*step[k])
		}
	}, func(point, lane int) {
		length := stepLengths[point]
		height := b.weight * length * step[n]
		for k, i := range b.free {
			x := b.inputs[i] + length*step[k]
			height -= math.Log((x - b.lo[k]) * (b.hi[k] - x))
		}
		for row, softness := range b.softness {
			h, _, _ := wall(b.at(row, lane)+b.levelOf(row, b.level+length*step[n]), softness)
			height += h
		}
		if heights[point] = height; height < heights[best] {
			best = point
		}
		b.work += int64(wallWork * (n + len(b.softness)))
	})
	if best == 0 {
		return false
	}
	for k, i := range b.free {
		b.inputs[i] += stepLengths[best] * step[k]
	}
	b.level += stepLengths[best] * step[n]
	return b.measure() && heights[0]-heights[best] > centredGain
}
