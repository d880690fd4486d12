package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// barrier is an interior-point method. It takes Newton steps on
//
//	weight*level + sum of wall(slack) - sum of log(distance to the box)
//
// where the slacks of the conclusion's denial have the level added, so that the claim fails once the level is negative.
// For linear hypotheses that solves the linear program, and for others it finds a local optimum. The walls keep it off the points
// at which all the hypotheses tie, such as 0. Its points meet them with room to spare, and so can be rounded.
type barrier struct {
	*slacks
	sr *searcher
	// lo and hi are the box, for each free coordinate.
	lo, hi        []float64
	level, weight float64
	// softness is the width over which each wall turns from a logarithm into a penalty.
	softness []float64

	// The level is the last unknown of a step.
	hessian, damped *mat.SymDense
	factors         mat.Cholesky
	damping         float64
	// diagonal is the Hessian's, without the curvature of the slacks. pulls and stiffnesses are those of each wall.
	diagonal, pulls, stiffnesses []float64
}

const (
	// mostBarrierAxes keeps a step, which is cubic in the coordinates, to a few milliseconds.
	mostBarrierAxes = 256
	// barrierSpeedup is about how many of its operations, which need no draws and no error estimates, take as long as one of a search's.
	barrierSpeedup = 8
	// firstPathOverdraft lets one path reach its end in a large problem.
	firstPathOverdraft = 4
	// mostPaths is for small problems. Of the paths on worst cases of gradient methods, most reach the global optimum.
	mostPaths = 8
)

// followBarriers follows paths toward each conclusion in turn: from the start that a relaxation gives, and from random ones.
func (sr *searcher) followBarriers() {
	allowed, conclusions, spent := barrierSpeedup*sr.budget.Work, sr.scorer.conclusions, int64(0)
	known, first := map[int]*slacks{}, sr.rng.IntN(len(conclusions))
	for path := 0; path < mostPaths && spent < allowed && !sr.isOver(); path++ {
		at := conclusions[(first+path/2)%len(conclusions)]
		s, isKnown := known[at]
		if !isKnown {
			s = sr.newSlacks(at)
		}
		if known[at] = s; s == nil {
			continue
		}
		before, left := s.spent(), firstPathOverdraft*allowed-spent
		if !isKnown {
			if b := sr.nearBarrier(s, sr.relaxedStart(s, left)); b != nil {
				b.follow(byRatio, s.spent()+left)
			}
		}
		if b := sr.randomBarrier(s); b != nil {
			b.follow([...]criterion{byRatio, byDifference}[path%2], s.spent()+left)
		}
		spent += s.spent() - before
	}
}

const (
	// startAttempts allows for hypotheses that are undefined at many points.
	startAttempts = 8
	// startInset is the share of a unit by which a random start keeps off the box.
	startInset = 0.01
	// firstSoftness makes each wall so wide at first that a good part of a unit's move is needed to cross it.
	firstSoftness = 0.3
	// nearReach and nearInset keep a path by a start that is about right, which may lie on the box.
	nearReach, nearInset = 0.1, 1e-5
)

// randomBarrier starts at a random point. An infinite end is cut at 3 to 100 times the size of the start.
func (sr *searcher) randomBarrier(s *slacks) (b *barrier) {
	for attempt := 0; attempt < startAttempts && b == nil; attempt++ {
		b = sr.newBarrier(s, sr.ordinaryPoint(), sr.drawer.decades(0.5, 2), startInset)
	}
	if b == nil {
		return nil
	}
	for row, slack := range s.values {
		b.softness[row] = max(firstSoftness*b.steepness(row), firstSoftness*math.Abs(slack))
	}
	b.weight = 1 / slices.Max(b.softness[s.hypotheses:])
	return b
}

// nearBarrier starts at a point, if there is one and the conclusion fails there, with a weight at which the walls take only half of that violation.
func (sr *searcher) nearBarrier(s *slacks, start []float64) *barrier {
	b := sr.newBarrier(s, start, nearReach, nearInset)
	if b == nil || !(slices.Min(s.values[s.hypotheses:]) > 0) {
		return nil
	}
	b.weight = 2 * float64(len(s.values)) / slices.Min(s.values[s.hypotheses:])
	for row := range s.hypotheses {
		b.softness[row] = b.steepness(row) / b.steepness(s.hypotheses) / b.weight
	}
	return b
}

// newBarrier has no walls yet. It is nil if there is no start, or a slack has no value there.
func (sr *searcher) newBarrier(s *slacks, start []float64, reach, inset float64) *barrier {
	n, rows := len(s.free), len(s.gaps)
	if start == nil {
		return nil
	}
	b := &barrier{
		slacks: s, sr: sr, lo: make([]float64, n), hi: make([]float64, n), diagonal: make([]float64, n+1),
		softness: make([]float64, rows), pulls: make([]float64, rows), stiffnesses: make([]float64, rows),
		hessian: mat.NewSymDense(n+1, nil), damped: mat.NewSymDense(n+1, nil),
	}
	copy(s.inputs, start)
	for k, i := range s.free {
		a := &sr.coords.axes[i]
		x := a.clamp(start[i])
		if b.lo[k], b.hi[k] = a.from, a.to; math.IsInf(a.from, 0) {
			b.lo[k] = x - reach*max(1, math.Abs(x))
		}
		if math.IsInf(a.to, 0) {
			b.hi[k] = x + reach*max(1, math.Abs(x))
		}
		s.inputs[i] = min(max(x, b.lo[k]+inset*b.unit(k)), b.hi[k]-inset*b.unit(k))
	}
	if s.margin = 0; !s.measure() {
		return nil
	}
	b.findSlopes()
	return b
}

// steepness is about how much a slack changes over a unit's move. It is never 0.
func (b *barrier) steepness(row int) float64 {
	steepness := math.Ldexp(1, tinyExponent/4)
	for k, slope := range b.slopes[row] {
		steepness = math.Hypot(steepness, slope*b.unit(k))
	}
	return steepness
}

func (b *barrier) unit(k int) float64 {
	return min(max(math.Abs(b.inputs[b.free[k]]), 1), b.hi[k]-b.lo[k])
}

const (
	// softStages shrink the walls by softnessFall each, to about 1e-8, before the hypotheses count as out of reach.
	softStages, softnessFall = 17, 3
	// hardStages raise the weight by weightRise each, to eleven digits in all.
	hardStages, weightRise = 14, 6
	// hardness is how many widths of its wall a hypothesis that is met keeps from failing. It leaves four after the weight has risen.
	hardness = 4 * weightRise
	// stepsPerStage is seldom reached, except along a curved wall.
	stepsPerStage = 16
	// widestMargin keeps both sides of a conclusion in play.
	widestMargin = 0.5
)

// follow hardens the walls until the hypotheses are met, and from then on raises the weight.
func (b *barrier) follow(by criterion, lastWork int64) {
	for soft, hard, widenings := 0, 0, 0; soft < softStages && hard < hardStages; {
		// The level starts a stage about where the last left it.
		b.level = 1/b.weight - slices.Min(b.values[b.hypotheses:])
		for row := b.hypotheses; row < len(b.softness); row++ {
			b.softness[row] = 1 / (weightRise * b.weight)
		}
		for steps, gains := 0, true; steps < stepsPerStage && gains; steps++ {
			if b.spent() > lastWork || b.sr.isOver() {
				return
			}
			if gains = b.newtonStep(); b.isInside() {
				copy(b.sr.points[0], b.inputs)
				b.sr.adopt(1)
			}
		}
		if !b.isInside() {
			for row := range b.hypotheses {
				b.softness[row] /= softnessFall
			}
			soft++
			continue
		}
		for row, slack := range b.values[:b.hypotheses] {
			b.softness[row] = min(b.softness[row], slack/hardness)
		}
		// A ratio is often the same at every scale, and then presses on any box.
		if by == byDifference && widenings < mostWidenings && b.widenBox() {
			b.weight, widenings = b.weight/boxGrowth, widenings+1
		} else {
			b.weight, hard = b.weight*weightRise, hard+1
		}
		if by == byRatio {
			b.cancelMargin()
		}
	}
}

const (
	// The box grows by boxGrowth at a time, to a million times its first size.
	boxGrowth, mostWidenings = 10, 6
	// pressedShare of its width is nearer to the box than the walls alone push a point.
	pressedShare = 1e-3
)

// widenBox moves out the cuts of the infinite ends, if the point presses against one.
func (b *barrier) widenBox() (pressed bool) {
	for k, i := range b.free {
		a, near := &b.sr.coords.axes[i], pressedShare*(b.hi[k]-b.lo[k])
		pressed = pressed || math.IsInf(a.from, 0) && b.inputs[i]-b.lo[k] < near || math.IsInf(a.to, 0) && b.hi[k]-b.inputs[i] < near
	}
	for k := 0; k < len(b.free) && pressed; k++ {
		a, growth := &b.sr.coords.axes[b.free[k]], (boxGrowth-1)*(b.hi[k]-b.lo[k])/2
		b.lo[k], b.hi[k] = max(b.lo[k]-growth, a.from), min(b.hi[k]+growth, a.to)
	}
	return pressed
}

func (b *barrier) isInside() bool { return slices.Min(b.values[:b.hypotheses]) > 0 }

// cancelMargin makes the conclusion a tie at the present ratio of its sides (Dinkelbach's method). Shrinking a
// point toward 0 then gains nothing, where it would bring the difference of the sides to 0.
func (b *barrier) cancelMargin() {
	b.margin = 0
	b.measure()
	margin := math.Inf(-1)
	for k, size := range b.sizes {
		margin = max(margin, -b.values[b.hypotheses+k]/size[0])
	}
	if !math.IsNaN(margin) {
		b.margin = min(max(margin, -widestMargin), widestMargin)
	}
	b.measure()
}
