package search

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

const (
	brood = 8 // the moves that a climber tries at once
	trail = 8 // the earlier positions that it remembers
)

// climber is a local descent by random moves of many kinds and sizes. It takes the
// best of each brood, and follows a valley by stepping along its own trail.
type climber struct {
	target target
	x      []float64
	score  score
	step   float64
	trail  [trail][]float64
	moves  int
	// wall is a rejected point with a better key, beyond a hypothesis. The optimum often lies between.
	wall    []float64
	hasWall bool
	stalled int
	age     int
}

func newClimber(size int) *climber {
	c := &climber{x: make([]float64, size), wall: make([]float64, size)}
	for i := range c.trail {
		c.trail[i] = make([]float64, size)
	}
	return c
}

func (c *climber) start(t target, x []float64) {
	copy(c.x, x)
	c.target, c.score, c.step = t, worstScore, 0.1
	c.moves, c.stalled, c.age, c.hasWall = 0, 0, 0, false
}

// climb descends from the best samples until the share of the budget is spent.
func (h *hunt) climb(until float64) {
	if len(h.targets) == 0 || len(h.chart.blocks) == 0 {
		return
	}
	// A climb needs more generations in more dimensions, and few climbers make room for them.
	patience := 12 + 2*min(len(h.chart.axes), 24)
	count := min(max(h.pointsUntil(until)/(brood*patience*8), 1), floateval.Lanes/brood)
	climbers := make([]*climber, count)
	for k := range climbers {
		climbers[k] = newClimber(len(h.chart.axes))
		h.restart(climbers[k])
	}
	var steps [floateval.Lanes]float64
	for h.goesOn(until) {
		for k, c := range climbers {
			for lane := k * brood; lane < (k+1)*brood; lane++ {
				copy(h.points[lane], c.x)
				if c.age > 0 || lane > k*brood {
					steps[lane] = h.drawer.move(c, h.points[lane])
				}
			}
		}
		h.evaluate(count*brood, false)
		for k, c := range climbers {
			h.advance(c, k*brood, steps[k*brood:])
			if c.stalled > patience || c.age > 20*patience {
				h.retire(c)
				h.restart(c)
			}
		}
	}
	for _, c := range climbers {
		h.retire(c)
	}
}

func (h *hunt) advance(c *climber, firstLane int, steps []float64) {
	best, bestScore := -1, c.score
	for k := range brood {
		lane := firstLane + k
		s := h.gauge.score(c.target, lane)
		if s.beats(bestScore) {
			best, bestScore = k, s
		} else if s.unmet > 0 && c.score.unmet == 0 && !c.hasWall && h.gauge.key(c.target, lane) < c.score.key {
			c.hasWall = true
			copy(c.wall, h.points[lane])
		}
	}
	c.age++
	c.stalled++
	if best < 0 {
		c.step = max(c.step*0.7, 1e-14)
		return
	}
	if bestScore.unmet < c.score.unmet || c.score.key-bestScore.key > 1e-4*math.Abs(bestScore.key) {
		c.stalled = 0
	}
	if steps[best] > 0 {
		c.step = min(math.Sqrt(c.step*steps[best])*1.5, 2)
	}
	copy(c.trail[c.moves%trail], c.x)
	copy(c.x, h.points[firstLane+best])
	c.moves, c.score = c.moves+1, bestScore
}

func (h *hunt) retire(c *climber) {
	if c.score.unmet == 0 && !math.IsInf(c.score.key, 1) {
		h.summits[h.targetIndex(c.target)].offerApart(c.x, c.score)
	}
}

// restart sends a climber to the next target, from a leading sample or the best of a fresh few.
func (h *hunt) restart(c *climber) {
	index := (h.restarts + h.firstTarget) % len(h.targets)
	round := h.restarts / len(h.targets)
	h.restarts++
	if leaders := &h.leaders[index]; round%2 == 0 && round/2 < len(leaders.entries) {
		c.start(h.targets[index], leaders.entries[round/2].x)
		return
	}
	if arrivals := &h.arrivals; len(arrivals.points) > 0 {
		c.start(h.targets[index], arrivals.points[h.rng.IntN(len(arrivals.points))])
	} else {
		c.start(h.targets[index], c.x)
	}
	if len(h.arrivals.points) == 0 || h.drawer.chance(0.3) {
		h.drawer.point(c.x)
	}
}

// move changes x, which starts at the climber's position. It returns the size of the
// step if that should guide later ones, or else 0.
func (d *drawer) move(c *climber, x []float64) (step float64) {
	step = c.step * d.decades(-1, 1)
	if d.chance(0.2) {
		step = d.decades(-7, 0.5)
	}
	block := d.blocks[d.rng.IntN(len(d.blocks))]
	one := block[d.rng.IntN(len(block))]
	switch choice := d.rng.IntN(20); {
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
		from, reach := c.trail[d.rng.IntN(min(c.moves, trail))], d.decades(-1, 0.7)
		d.extend(x, from, reach, d.chance(0.3))
		if d.chance(0.3) {
			x[one] += step * d.rng.NormFloat64() * d.unit(one, x[one], true)
		}
		step = 0
	case choice < 14 && c.hasWall:
		d.extend(x, c.wall, -d.decades(-1.5, 0), false)
		c.hasWall, step = d.chance(0.7), 0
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
	other := d.blocks[d.rng.IntN(len(d.blocks))]
	factor := math.Exp(d.rng.NormFloat64() * d.decades(-2, 0.7))
	switch d.rng.IntN(8) {
	case 0:
		x[one] = d.value(&d.axes[one], d.mixedFlavour())
	case 1:
		x[one] = d.axes[one].anchor(x[one])
		if d.chance(0.4) {
			x[one] = x[other[d.rng.IntN(len(other))]]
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
