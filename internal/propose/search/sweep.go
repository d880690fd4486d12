package search

import (
	"math"
	"slices"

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

const (
	// sliceCount reaches the sample sizes at which the worst cases of tail bounds were seen to lie.
	sliceCount = 8
	// mostSliceTrials settles about six real coordinates.
	mostSliceTrials = 12_000
)

// searchSlices gives the real coordinates a search of their own at each of the least values of a whole one. Each value has
// its own local optima, as in a binomial tail, and a search over all of them spends most of its work on the long sums.
func (sr *searcher) searchSlices(out *Outcome) {
	var whole []int
	for i, a := range sr.coords.axes {
		if a.integer && a.lo < a.hi {
			whole = append(whole, i)
		}
	}
	if len(whole) == 0 || !slices.ContainsFunc(sr.coords.axes, func(a axis) bool { return !a.integer }) {
		return
	}
	budget := sr.budget.Divide(sliceCount)
	budget.Trials, budget.Careful = min(budget.Trials, mostSliceTrials), budget.Careful/sliceCount
	i := whole[sr.rng.IntN(len(whole))]
	a := sr.coords.axes[i]
	first := max(a.lo, min(0, a.hi-sliceCount+1))
	for x := first; x <= min(first+sliceCount-1, a.hi) && out.Counterexample == nil && !sr.isOver(); x++ {
		c, value := sr.coords.variant(), sr.coords.g.Int(int64(x))
		c.axes[i] = axis{lo: x, hi: x, from: x, to: x, loEnd: value, hiEnd: value, integer: true}
		newSearcher(sr.ctx, sr.problem, c, sr.rng, budget).run(Quick, out)
	}
}

// Trend is the margin at rising values of a whole variable, up to the last at which its sums could be afforded.
type Trend struct {
	Name           string
	Sizes, Margins []float64
	// Last is the end of the variable's range.
	Last float64
}

// extendIntegers follows each whole coordinate outward while the margin keeps falling. It alone
// may spend on one point what a very long sum costs. It returns a trend that the cost cut short, if there is one.
func (sr *searcher) extendIntegers() (cut Trend) {
	// The factors by which a coordinate grows, and the work of one point: a sum of millions of terms.
	const fastest, slowest, longest = 4.0, 1.3, 12_000_000
	// A point that passes is kept only if enclosures can read it in about a tenth of a second.
	const longestKept = 400_000
	f := sr.scorer.floats
	if f.Refused == 0 || len(sr.tightest.entries) == 0 {
		return cut
	}
	x, end := sr.points[0], f.Work+2*longest
	for i := range sr.coords.axes {
		a := &sr.coords.axes[i]
		copy(x, sr.tightest.entries[0].x)
		reached, margin, fall := x[i], math.Inf(1), 0.0
		trend := Trend{Last: a.hi}
		for growth := fastest; growth > slowest && a.integer && reached < a.hi && f.Work < end && !sr.isOver(); {
			x[i] = a.clamp(max(reached, 1) * growth)
			refused, before := f.Refused, f.Work
			if sr.load(1, longest); f.Refused > refused && fall > margin {
				// A step like the last would have failed the claim, so a shorter one may.
				growth = math.Sqrt(growth)
				continue
			}
			r := sr.scorer.read(0)
			if r.class != passed || f.Work-before < longestKept {
				sr.review(1, false)
			}
			if !(r.margin < margin) {
				if f.Refused == refused {
					trend = Trend{}
				}
				break
			}
			reached, margin, fall = x[i], r.margin, margin-r.margin
			trend.Sizes, trend.Margins = append(trend.Sizes, reached), append(trend.Margins, margin)
		}
		if v := slices.Index(sr.coords.values, sr.coords.g.Var(i)); v >= 0 && reached < a.hi && len(trend.Sizes) > len(cut.Sizes) {
			cut, cut.Name = trend, sr.problem.Vars[v].Name
		}
	}
	return cut
}
