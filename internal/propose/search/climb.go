package search

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

const (
	movesAtOnce = 8 // the moves that a climber tries at once; a column holds several climbers' worth
	trail       = 8 // the earlier positions that it remembers, enough to give a valley's direction
)

// climber is a local descent by random moves of many kinds and sizes. It takes the
// best of each batch, and follows a valley by stepping along its own trail.
type climber struct {
	target target
	x      []float64
	score  score
	step   float64
	trail  [trail][]float64
	moves  int
	// rejected is a rejected point with a better key, beyond a hypothesis. The optimum often lies between.
	rejected    []float64
	hasRejected bool
	stalled     int
	age         int
}

func newClimber(size int) *climber {
	c := &climber{x: make([]float64, size), rejected: make([]float64, size)}
	for i := range c.trail {
		c.trail[i] = make([]float64, size)
	}
	return c
}

// firstClimbStep is a tenth of a coordinate's scale. Later steps adapt.
const firstClimbStep = 0.1

func (c *climber) start(t target, x []float64) {
	copy(c.x, x)
	c.target, c.score, c.step = t, worstScore, firstClimbStep
	c.moves, c.stalled, c.age, c.hasRejected = 0, 0, 0, false
}

const (
	// basePatience is how many generations without gain end any climb.
	basePatience = 12
	// patientAxes caps the two further generations that each coordinate earns.
	patientAxes = 24
	// patiencesPerClimber gives each climber room for several restarts.
	patiencesPerClimber = 8
	// longestClimb ends, in units of patience, a climb that only creeps.
	longestClimb = 20
)

// climb descends from the best samples until the share of the budget is spent.
func (sr *searcher) climb(until float64) {
	if len(sr.targets) == 0 || len(sr.coords.blocks) == 0 {
		return
	}
	// A climb needs more generations in more dimensions, and few climbers make room for them.
	patience := basePatience + 2*min(len(sr.coords.axes), patientAxes)
	count := min(max(sr.pointsUntil(until)/(movesAtOnce*patience*patiencesPerClimber), 1), floateval.Lanes/movesAtOnce)
	climbers := make([]*climber, count)
	for k := range climbers {
		climbers[k] = newClimber(len(sr.coords.axes))
		sr.restart(climbers[k])
	}
	var steps [floateval.Lanes]float64
	for sr.goesOn(until) {
		for k, c := range climbers {
			for lane := k * movesAtOnce; lane < (k+1)*movesAtOnce; lane++ {
				copy(sr.points[lane], c.x)
				if c.age > 0 || lane > k*movesAtOnce {
					steps[lane] = sr.drawer.move(c, sr.points[lane])
				}
			}
		}
		sr.evaluate(count*movesAtOnce, false)
		for k, c := range climbers {
			sr.advance(c, k*movesAtOnce, steps[k*movesAtOnce:])
			if c.stalled > patience || c.age > longestClimb*patience {
				sr.retire(c)
				sr.restart(c)
			}
		}
	}
	for _, c := range climbers {
		sr.retire(c)
	}
}

const (
	// stepShrink is gentle, as one generation may fail by chance.
	stepShrink = 0.7
	// leastStep is near the resolution of float64.
	leastStep = 1e-14
	// leastGain is the relative gain below which a climb counts as stalled.
	leastGain = 1e-4
	// stepGrowth about undoes one failure's stepShrink.
	stepGrowth = 1.5
	// greatestStep already crosses a coordinate's whole scale.
	greatestStep = 2
)

func (sr *searcher) advance(c *climber, firstLane int, steps []float64) {
	best, bestScore := -1, c.score
	for k := range movesAtOnce {
		lane := firstLane + k
		s := sr.scorer.score(c.target, lane)
		if s.beats(bestScore) {
			best, bestScore = k, s
		} else if s.unmet > 0 && c.score.unmet == 0 && !c.hasRejected && sr.scorer.key(c.target, lane) < c.score.key {
			c.hasRejected = true
			copy(c.rejected, sr.points[lane])
		}
	}
	c.age++
	c.stalled++
	if best < 0 {
		c.step = max(c.step*stepShrink, leastStep)
		return
	}
	if bestScore.unmet < c.score.unmet || c.score.key-bestScore.key > leastGain*math.Abs(bestScore.key) {
		c.stalled = 0
	}
	if steps[best] > 0 {
		c.step = min(math.Sqrt(c.step*steps[best])*stepGrowth, greatestStep)
	}
	copy(c.trail[c.moves%trail], c.x)
	copy(c.x, sr.points[firstLane+best])
	c.moves, c.score = c.moves+1, bestScore
}

func (sr *searcher) retire(c *climber) {
	if c.score.unmet == 0 && !math.IsInf(c.score.key, 1) {
		sr.climbEnds[sr.targetIndex(c.target)].offerApart(c.x, c.score)
	}
}

// freshStartChance keeps some climbs away from the points that are known.
const freshStartChance = 0.3

// restart sends a climber to the next target, from a leading sample or the best of a fresh few.
func (sr *searcher) restart(c *climber) {
	index := (sr.restarts + sr.firstTarget) % len(sr.targets)
	round := sr.restarts / len(sr.targets)
	sr.restarts++
	if bestSamples := &sr.bestSamples[index]; round%2 == 0 && round/2 < len(bestSamples.entries) {
		c.start(sr.targets[index], bestSamples.entries[round/2].x)
		return
	}
	if admissible := &sr.admissible; len(admissible.points) > 0 {
		c.start(sr.targets[index], admissible.points[sr.rng.IntN(len(admissible.points))])
	} else {
		c.start(sr.targets[index], c.x)
	}
	if len(sr.admissible.points) == 0 || sr.drawer.chance(freshStartChance) {
		sr.drawer.point(c.x)
	}
}

// move changes x, which starts at the climber's position. It returns the size of the
// step if that should guide later ones, or else 0. The odds here and in leap only mix the kinds
// of move: each is common enough to be tried in every climb.
func (d *drawer) move(c *climber, x []float64) (step float64) {
	step = c.step * d.decades(-1, 1)
	if d.chance(0.2) {
		step = d.decades(-7, 0.5)
	}
	block := d.blocks[d.below(len(d.blocks))]
	one := block[d.below(len(block))]
	switch choice := d.below(20); {
	case choice < 4:
		x[one] += step * d.rng.NormFloat64() * d.unit(one, x[one], d.chance(0.5))
		if d.axes[one].integer && math.Round(x[one]) == c.x[one] {
			x[one] += d.sign()
		}
	case choice < 6:
		d.jitter(x, block, step, d.chance(0.5))
	case choice < 9:
		local := d.chance(0.5)
		for _, b := range d.blocks {
			d.jitter(x, b, step, local)
		}
	case choice < 12 && c.moves > 1:
		from, reach := c.trail[d.below(min(c.moves, trail))], d.decades(-1, 0.7)
		d.extend(x, from, reach, d.chance(0.3))
		if d.chance(0.3) {
			x[one] += step * d.rng.NormFloat64() * d.unit(one, x[one], true)
		}
		step = 0
	case choice < 14 && c.hasRejected:
		d.extend(x, c.rejected, -d.decades(-1.5, 0), false)
		c.hasRejected, step = d.chance(0.7), 0
	default:
		d.leap(x, block, one, step)
		step = 0
	}
	for i := range d.axes {
		if a := &d.axes[i]; x[i] != c.x[i] {
			// An open end is approached, not landed beside.
			if x[i] < a.lo && a.loOpen || x[i] > a.hi && a.hiOpen {
				end := min(max(x[i], a.from), a.to)
				x[i] = end + (c.x[i]-end)*d.decades(-2, 0)
			}
			x[i] = a.clamp(x[i])
		}
	}
	return step
}

// unit is the length of a step of size 1: relative to the nearest anchor, or to the whole axis.
func (d *drawer) unit(i int, x float64, local bool) float64 {
	a := &d.axes[i]
	distance := math.Abs(x - a.anchor(x))
	if local && distance > 0 {
		return distance
	}
	return min(max(distance, 1), a.to-a.from)
}

func (d *drawer) jitter(x []float64, block []int, step float64, local bool) {
	for _, i := range block {
		x[i] += step * d.rng.NormFloat64() * d.unit(i, x[i], local) / 2
	}
}

// extend moves x away from another point by a multiple of their difference, or of their ratio.
func (d *drawer) extend(x, from []float64, reach float64, geometric bool) {
	for i := range d.axes {
		if ratio := x[i] / from[i]; geometric && ratio > 0 && ratio != 1 {
			x[i] *= math.Exp(reach * math.Log(ratio))
		} else {
			x[i] += reach * (x[i] - from[i])
		}
	}
}

// leap makes the moves that small independent steps would never add up to.
func (d *drawer) leap(x []float64, block []int, one int, step float64) {
	other := d.blocks[d.below(len(d.blocks))]
	factor := math.Exp(d.rng.NormFloat64() * d.decades(-2, 0.7))
	switch d.below(8) {
	case 0:
		x[one] = d.value(&d.axes[one], d.mixedKind())
	case 1:
		x[one] = d.axes[one].anchor(x[one])
		if d.chance(0.4) {
			x[one] = x[other[d.below(len(other))]]
		}
	case 2:
		anchor := d.axes[one].anchor(x[one])
		x[one] = anchor + (x[one]-anchor)*math.Exp(d.rng.NormFloat64()*d.decades(0, 2))
	case 3: // rescale a block
		for _, i := range block {
			x[i] *= factor
		}
	case 4, 5: // shift or rescale the same entry of every block, which keeps their differences or ratios
		shift, rescale := math.Sqrt(step)*d.rng.NormFloat64()*d.unit(one, x[one], d.chance(0.5)), d.chance(0.4)
		for _, b := range d.blocks {
			if len(b) != len(block) || d.axes[b[0]].integer != d.axes[one].integer || len(d.blocks) > 2 && d.chance(0.15) {
				continue
			}
			if i := b[one-block[0]]; rescale {
				x[i] *= factor
			} else {
				x[i] += shift
			}
		}
	default: // draw a block toward another, or toward its own mean
		mean := 0.0
		for _, i := range block {
			mean += x[i] / float64(len(block))
		}
		for k, i := range block {
			centre := mean
			if len(other) == len(block) && other[0] != block[0] {
				centre = x[other[k]]
			}
			x[i] = centre + (x[i]-centre)*factor
		}
	}
}
