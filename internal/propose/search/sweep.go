package search

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// sweep tries whole coordinates in order, from the least, and reports whether that covered the coordinate map.
func (sr *searcher) sweep(until float64) (complete bool) {
	axes, free, size := sr.coords.axes, 0, 1.0
	for _, a := range axes {
		if !a.integer {
			return false
		}
		free, size = free+btoi(a.lo < a.hi), size*(a.hi-a.lo+1)
	}
	room := float64(sr.budget.Trials)
	side := math.Inf(1)
	if complete = size <= room; complete {
		until = 1
	} else {
		side = math.Floor(math.Pow(room*until, 1/float64(free)))
	}
	first, last := make([]float64, len(axes)), make([]float64, len(axes))
	for i, a := range axes {
		first[i] = max(a.lo, min(-math.Floor(side/2), a.hi-side+1))
		last[i] = min(a.hi, first[i]+side-1)
	}
	x, more := append([]float64{}, first...), true
	for more && (sr.goesOn(until) || sr.tally.Trials == 0) {
		n := 0
		for ; n < floateval.Lanes && more; n++ {
			copy(sr.points[n], x)
			more = false
			for i := 0; i < len(x) && !more; i++ {
				if more = x[i] < last[i]; more {
					x[i]++
				} else {
					x[i] = first[i]
				}
			}
		}
		sr.evaluate(n, true)
	}
	return complete && !more
}

// extendIntegers follows each whole coordinate outward while the margin keeps falling. It alone
// may spend on one point what a very long sum costs.
func (sr *searcher) extendIntegers() {
	// The factors by which a coordinate grows, and the work of one point: a sum of millions of terms.
	const fastest, slowest, longest = 4.0, 1.3, 12_000_000
	f := sr.scorer.floats
	if f.Refused == 0 || len(sr.tightest.entries) == 0 {
		return
	}
	x, end := sr.points[0], f.Work+2*longest
	for i := range sr.coords.axes {
		a := &sr.coords.axes[i]
		copy(x, sr.tightest.entries[0].x)
		reached, margin, fall := x[i], math.Inf(1), 0.0
		for growth := fastest; growth > slowest && a.integer && reached < a.hi && f.Work < end && !sr.isOver(); {
			x[i] = a.clamp(max(reached, 1) * growth)
			refused := f.Refused
			if sr.load(1, longest); f.Refused > refused && fall > margin {
				// A step like the last would have failed the claim, so a shorter one may.
				growth = math.Sqrt(growth)
				continue
			}
			r := sr.scorer.read(0)
			if sr.review(1, false); !(r.margin < margin) {
				break
			}
			reached, margin, fall = x[i], r.margin, margin-r.margin
		}
	}
}
