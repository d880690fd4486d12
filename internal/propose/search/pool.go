package search

import (
	"math"
	"math/bits"
	"slices"
)

type entry struct {
	x     []float64
	score score
}

// ranking keeps the best few points, best first. Once full, it allocates nothing.
type ranking struct {
	size    int
	entries []entry
}

func (r *ranking) admits(s score) bool {
	return len(r.entries) < r.size || s.beats(r.entries[len(r.entries)-1].score)
}

func (r *ranking) offer(x []float64, s score) {
	if !r.admits(s) || slices.ContainsFunc(r.entries, func(e entry) bool { return slices.Equal(e.x, x) }) {
		return
	}
	if len(r.entries) < r.size {
		r.entries = append(r.entries, entry{x: make([]float64, len(x))})
	}
	r.replace(len(r.entries)-1, x, s)
}

func (r *ranking) replace(i int, x []float64, s score) {
	copy(r.entries[i].x, x)
	r.entries[i].score = s
	for ; i > 0 && s.beats(r.entries[i-1].score); i-- {
		r.entries[i], r.entries[i-1] = r.entries[i-1], r.entries[i]
	}
}

// samePointWithin is loose, as two climbs to one minimum stop short of it.
const samePointWithin = 1e-3

// offerApart keeps only the better of two points that lie close together.
func (r *ranking) offerApart(x []float64, s score) {
	near := func(a, b float64) bool { return math.Abs(a-b) <= samePointWithin*(1+math.Abs(a)) }
	for i, e := range r.entries {
		if slices.EqualFunc(e.x, x, near) {
			if s.beats(e.score) {
				r.replace(i, x, s)
			}
			return
		}
	}
	r.offer(x, s)
}

// reservoir keeps a uniform sample of the points that it is shown.
type reservoir struct {
	size, seen int
	points     [][]float64
}

func (r *reservoir) offer(x []float64, d *dice) {
	if r.seen++; len(r.points) < r.size {
		r.points = append(r.points, slices.Clone(x))
	} else if i := d.below(r.seen); i < r.size {
		copy(r.points[i], x)
	}
}

// complexity scores points whose coordinates have few bits and moderate sizes as best.
func complexity(x []float64) score {
	total := 0
	for _, v := range x {
		if v != 0 {
			raw := math.Float64bits(v)
			exponent := int(raw>>52&0x7ff) - 1023
			total += 53 - min(bits.TrailingZeros64(raw), 52) + max(exponent, -exponent)
		}
	}
	return score{key: float64(total)}
}
