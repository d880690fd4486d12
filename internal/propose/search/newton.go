package search

import (
	"math"

	"gonum.org/v1/gonum/floats"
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

// assemble finds the Hessian, and returns the direction of steepest descent.
func (b *barrier) assemble() (descent []float64) {
	n, h := len(b.free), b.hessian.RawSymmetric()
	clear(h.Data)
	descent = make([]float64, n+1)
	for k, i := range b.free {
		below, above := 1/(b.inputs[i]-b.lo[k]), 1/(b.hi[k]-b.inputs[i])
		descent[k], h.Data[k*h.Stride+k] = below-above, below*below+above*above
	}
	descent[n] = -b.weight
	slopes := make([]float64, n+1)
	for row, slack := range b.values {
		_, pull, stiffness := wall(slack+b.levelOf(row, b.level), b.softness[row])
		copy(slopes, b.slopes[row])
		slopes[n], b.pulls[row], b.stiffnesses[row] = b.levelOf(row, 1), pull, stiffness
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
		b.diagonal[k] = h.Data[k*h.Stride+k]
	}
	b.curvature(func(k, l int, seconds []float64) { h.Data[k*h.Stride+l] -= floats.Dot(b.pulls, seconds) })
	return descent
}

const (
	// The damping falls by dampingRatio twice at each step, and rises by it until the Hessian is positive definite.
	leastDamping, dampingRatio, mostDamping = 1e-14, 5, 1e8
	// factorOverhead is the work of a factorisation, however small.
	factorOverhead = 4000
	// cubePerWork allows for the speed of a factorisation's n^3/3 operations, which run in vector instructions.
	cubePerWork = 12
)

// factorise finds the Hessian's factors, with Marquardt's damping where the slacks curve the wrong way.
func (b *barrier) factorise() bool {
	n := len(b.diagonal)
	for b.damping = max(b.damping/(dampingRatio*dampingRatio), leastDamping); b.damping < mostDamping; b.damping *= dampingRatio {
		// With a unit diagonal, the factorisation sees no ill condition that is only a matter of units.
		for k := range n {
			for l := k; l < n; l++ {
				b.damped.SetSym(k, l, b.hessian.At(k, l)/math.Sqrt(b.diagonal[k]*b.diagonal[l]))
			}
			b.damped.SetSym(k, k, b.damped.At(k, k)+b.damping)
		}
		b.work += int64(n*n*(n/cubePerWork+wallWork) + factorOverhead)
		if total := mat.Sum(b.damped); math.IsNaN(total) || math.IsInf(total, 0) {
			return false
		}
		if b.factors.Factorize(b.damped) && b.factors.Cond() < mat.ConditionTolerance {
			return true
		}
	}
	return false
}

// solve turns a force into the step that it causes.
func (b *barrier) solve(force []float64) {
	rescale := func() {
		for k := range force {
			force[k] /= math.Sqrt(b.diagonal[k])
		}
	}
	rescale()
	v := mat.NewVecDense(len(force), force)
	_ = b.factors.SolveVecTo(v, v) // factorise has checked the condition, which is all that can go wrong
	rescale()
}

// bendProbe is the share of a step over which the slacks' curvature along it is measured. Any is exact for a quadratic.
const bendProbe = 0.1

// bend is the second-order term of a path that keeps the slacks changing as they do at its start (geodesic acceleration).
// A straight step leaves a curved wall so soon that it only creeps along.
func (b *barrier) bend(step []float64) []float64 {
	bend := make([]float64, len(step))
	b.around(1, func(_, lane int) {
		for k := range b.free {
			b.shift(k, lane, bendProbe*step[k])
		}
	}, func(_, lane int) {
		for row, slopes := range b.slopes {
			excess := b.at(row, lane) - b.values[row] - bendProbe*floats.Dot(slopes, step[:len(slopes)])
			force := -b.stiffnesses[row] * excess / (bendProbe * bendProbe)
			floats.AddScaled(bend[:len(slopes)], force, slopes)
			bend[len(slopes)] += b.levelOf(row, force)
		}
	})
	b.solve(bend)
	return bend
}

// moves are tried side by side, as shares of the step and of its bend. The first is no move, to compare with; the long ones undo damping.
var moves = [...]struct{ straight, bent float64 }{
	{0, 0}, {4, 0}, {2, 0}, {1, 0}, {0.7, 0}, {0.5, 0}, {0.3, 0}, {0.17, 0}, {0.1, 0}, {0.05, 0}, {0.02, 0}, {5e-3, 0}, {1e-3, 0}, {1e-4, 0}, {1e-5, 0}, {1e-6, 0},
	{4, 16}, {2, 4}, {1, 1}, {0.7, 0.49}, {0.5, 0.25}, {0.3, 0.09}, {0.17, 0.0289}, {0.1, 0.01},
}

// centredGain is the gain of a Newton step near the central path: half the square of a decrement of about a quarter.
const centredGain = 0.03

// newtonStep reports whether it gained enough for another step to be worth its cost.
func (b *barrier) newtonStep() bool {
	b.findSlopes()
	step, n := b.assemble(), len(b.free)
	if !b.factorise() {
		return false
	}
	b.solve(step)
	bend := b.bend(step)
	change := func(move, k int) float64 {
		if m := moves[move]; m.bent > 0 { // the bend is NaN if its probe left the domain
			return m.straight*step[k] + m.bent*bend[k]
		}
		return moves[move].straight * step[k]
	}
	var heights [len(moves)]float64
	best := 0
	b.around(len(moves), func(move, lane int) {
		for k := range n {
			b.shift(k, lane, change(move, k))
		}
	}, func(move, lane int) {
		height := b.weight * change(move, n)
		for k, i := range b.free {
			x := b.inputs[i] + change(move, k)
			height -= math.Log((x - b.lo[k]) * (b.hi[k] - x))
		}
		for row, softness := range b.softness {
			h, _, _ := wall(b.at(row, lane)+b.levelOf(row, b.level+change(move, n)), softness)
			height += h
		}
		if heights[move] = height; height < heights[best] {
			best = move
		}
		b.work += int64(wallWork * (n + len(b.softness)))
	})
	if best == 0 {
		return false
	}
	for k, i := range b.free {
		b.inputs[i] += change(best, k)
	}
	b.level += change(best, n)
	return b.measure() && heights[0]-heights[best] > centredGain
}
