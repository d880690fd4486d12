package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// drawer makes random points of a coordinate map, biased toward the places where claims break.
// Its odds and ranges of decades only mix the kinds of point, so that each turns up often in a
// few thousand draws. No verdict depends on them.
type drawer struct {
	dice
	axes   []axis
	blocks [][]int
	rng    *rand.Rand
	// constants are the constants of the claim, which often mark its delicate points.
	constants []float64
}

// newValueDrawer has no coordinate map, and so draws only values of the axes that it is given.
func newValueDrawer(rng *rand.Rand) *drawer { return &drawer{dice: newDice(rng), rng: rng} }

func newDrawer(c *coordinateMap, rng *rand.Rand) *drawer {
	// With more, each would be drawn too seldom to matter.
	const mostConstants = 32
	d := newValueDrawer(rng)
	d.axes, d.blocks = c.axes, c.blocks
	var roots []expr.Node
	for _, cond := range c.conditions {
		roots = append(roots, cond.node)
	}
	for _, n := range c.g.Reachable(roots...) {
		if len(d.constants) < mostConstants && c.g.Op(n) == expr.OpRat {
			if x := math.Abs(c.float(n)); x > 1e-300 && x < 1e300 && !slices.Contains(d.constants, x) {
				d.constants = append(d.constants, x)
			}
		}
	}
	return d
}

// valueKind is a kind of value.
type valueKind int

const (
	ordinary valueKind = iota // uniform, or of about unit size
	simple                    // an end, a short fraction or a constant of the claim
	scaled                    // some orders of magnitude from an end or from 0
	extreme                   // many orders of magnitude
	beside                    // just off a simple value
)

var mixedKinds = [...]valueKind{ordinary, ordinary, ordinary, simple, simple, scaled, scaled, scaled, extreme, beside}

func (a *axis) clamp(x float64) float64 {
	if a.integer {
		x = math.Round(x)
	}
	if !(x > a.lo) {
		return a.lo + 0
	}
	return min(x, a.hi)
}

func (a *axis) contains(x float64) bool { return a.lo <= x && x <= a.hi }
func (a *axis) isBounded() bool         { return a.loEnd != expr.None && a.hiEnd != expr.None }

// anchor is the nearest of the ends and 0, from which x has its scale.
func (a *axis) anchor(x float64) float64 {
	nearest := min(max(0, a.from), a.to)
	for _, end := range [...]float64{a.from, a.to} {
		if math.Abs(x-end) < math.Abs(x-nearest) {
			nearest = end
		}
	}
	return nearest
}

func (d *drawer) mixedKind() valueKind { return mixedKinds[d.below(len(mixedKinds))] }

// offset is a point at the given distance from an end or from 0.
func (d *drawer) offset(a *axis, distance float64) float64 {
	switch choice := d.below(3); {
	case choice == 0 && a.loEnd != expr.None:
		return a.from + distance
	case choice == 1 && a.hiEnd != expr.None:
		return a.to - distance
	}
	origin := a.anchor(0)
	if x := origin + d.sign()*distance; a.contains(x) {
		return x
	} else {
		return 2*origin - x
	}
}

// span is log-uniform over the given decades, as far as the axis has room for them.
func (d *drawer) span(a *axis, decades float64) float64 {
	lo, hi := -decades, decades
	if a.isBounded() {
		_, bits := math.Frexp(a.to - a.from)
		hi = float64(bits) * math.Ln2 / math.Ln10
		lo = min(lo+hi, lo)
	}
	if a.integer {
		lo, hi = -0.3, min(hi, 15)
	}
	return d.decades(lo, hi)
}

func (d *drawer) value(a *axis, f valueKind) float64 {
	if a.lo == a.hi {
		return a.lo
	}
	// A kind of value that misses the axis so often gives way to an ordinary one.
	const attempts = 4
	for range attempts {
		if x := d.candidate(a, f); a.contains(x) {
			return a.clamp(x)
		}
	}
	return a.clamp(d.candidate(a, ordinary))
}

func (d *drawer) candidate(a *axis, f valueKind) float64 {
	switch f {
	case simple:
		return d.simpleValue(a)
	case scaled:
		return d.offset(a, d.span(a, [...]float64{2, 4, 8}[d.below(3)]))
	case extreme:
		return d.offset(a, d.span(a, [...]float64{16, 40, 307}[d.below(3)]))
	case beside:
		x := d.simpleValue(a)
		if a.integer {
			return x + d.sign()
		}
		return x + d.sign()*d.decades(-12, -1)*max(math.Abs(x), d.uniform())
	}
	switch {
	case a.isBounded() && a.integer:
		return math.Floor(a.lo + d.uniform()*(a.hi-a.lo+1))
	case a.isBounded():
		return a.from + d.uniform()*(a.to-a.from)
	case a.integer:
		return d.offset(a, d.rng.ExpFloat64()*[...]float64{3, 10, 100}[d.below(3)])
	}
	return d.offset(a, d.rng.ExpFloat64()*[...]float64{0.3, 1, 1, 3, 10}[d.below(5)])
}

func (d *drawer) simpleValue(a *axis) float64 {
	switch choice := d.below(12); {
	case choice < 2 && a.loEnd != expr.None && !a.loOpen:
		return a.lo
	case choice >= 2 && choice < 4 && a.hiEnd != expr.None && !a.hiOpen:
		return a.hi
	case choice < 5:
		return 0
	case choice < 7:
		return d.offset(a, 1)
	case choice == 7 && a.isBounded():
		return a.from/2 + a.to/2
	case choice == 8 && len(d.constants) > 0:
		x := d.sign() * d.constants[d.below(len(d.constants))]
		if d.chance(0.25) {
			return 1 / x
		}
		return x
	}
	return d.sign() * float64(1+d.below(1+d.below(8))) / float64(1+d.below(1+d.below(8)))
}

const (
	// correlatedChance is how often a block follows another, as sides often meet where two are equal.
	correlatedChance = 0.25
	// commonScaleChance is small, as most claims are not homogeneous.
	commonScaleChance = 0.15
)

// point fills x.
func (d *drawer) point(x []float64) {
	mixture := d.below(10)
	for k, block := range d.blocks {
		f := ordinary
		switch {
		case mixture >= 4:
			f = d.mixedKind()
		case mixture == 3:
			f = simple
		}
		d.block(x, block, f)
		if k > 0 && mixture > 0 && d.chance(correlatedChance) {
			d.correlate(x, block, d.blocks[d.below(k)], f == simple)
		}
	}
	// One scale for all keeps a point's shape while it moves toward 0 or away from it.
	if mixture != 3 && d.chance(commonScaleChance) {
		factor := d.decades(-6, 2)
		for i := range d.axes {
			if a := &d.axes[i]; !a.integer && a.contains(factor*x[i]) {
				x[i] *= factor
			}
		}
	}
}

func (d *drawer) block(x []float64, block []int, f valueKind) {
	first := &d.axes[block[0]]
	if len(block) == 1 {
		x[block[0]] = d.value(first, f)
		return
	}
	common, other := d.value(first, f), d.value(first, d.mixedKind())
	pattern, odd := d.below(10), d.below(len(block))
	if f == ordinary && d.chance(0.5) {
		pattern = 0
	}
	growth := 1.0
	if pattern == 8 {
		growth = d.decades(-2, 2)
	}
	for k, i := range block {
		a := &d.axes[i]
		switch pattern {
		case 0, 1:
			x[i] = d.value(a, f)
		case 2:
			x[i] = d.value(a, d.mixedKind())
		case 3: // of one size
			x[i] = common * d.rng.NormFloat64()
		case 4: // all equal, or nearly
			x[i] = common
			if f != simple && odd%2 == 0 {
				x[i] *= 1 + d.rng.NormFloat64()*d.decades(-6, -1)
			}
		case 5: // sparse
			x[i] = 0
			if k == odd || d.chance(0.25) {
				x[i] = d.value(a, f)
			}
		case 6: // all equal but one
			x[i] = common
			if k == odd {
				x[i] = other
			}
		case 7: // two levels
			x[i] = [...]float64{common, other, -common}[d.below(3)]
		case 8: // geometric
			x[i], common = common, common*growth
		default: // ordinary but one
			x[i] = d.value(a, ordinary)
			if k == odd {
				x[i] = other
			}
		}
		if !a.contains(x[i]) && a.contains(-x[i]) {
			x[i] = -x[i]
		}
		x[i] = a.clamp(x[i])
	}
}

// correlate makes a block equal, proportional or close to an earlier one.
func (d *drawer) correlate(x []float64, block, source []int, exactly bool) {
	if d.axes[block[0]].integer != d.axes[source[0]].integer || len(source) != len(block) && len(source) != 1 {
		return
	}
	factor, noise, relative := 1.0, 0.0, d.chance(0.5)
	switch choice := d.below(8); {
	case choice == 0:
		factor = [...]float64{-1, 2, 0.5, -2}[d.below(4)]
	case choice < 5 && !exactly:
		noise = d.decades(-3, 0)
	case choice < 7 && !exactly:
		noise = d.decades(-12, -2)
	}
	for k, i := range block {
		from := x[source[k%len(source)]]
		step := noise * d.rng.NormFloat64()
		if relative {
			step *= from
		}
		if y := factor*from + step; d.axes[i].contains(y) {
			x[i] = d.axes[i].clamp(y)
		}
	}
}
