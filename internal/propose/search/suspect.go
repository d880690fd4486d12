package search

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// Suspect is a point where a claim with a sampled side may fail. Only fresh samples can say.
type Suspect struct {
	Point problem.Point
	// Excess is by how many estimated errors the search's own sample failed the claim.
	Excess float64
}

// Past clearExcess, a plainer point is a better suspect than a clearer one.
const clearExcess = 12

// excess is that of the conclusion that is nearest to failing, or -Inf at a point that is not admissible.
func (sc *scorer) excess(lane int) float64 {
	excess := math.Inf(-1)
	if !sc.read(lane).class.isAdmissible() {
		return excess
	}
	for _, i := range sc.conclusions {
		if col := &sc.columns[i]; col.gapError[lane] > 0 && !math.IsNaN(col.gap[lane]/col.gapError[lane]) {
			excess = max(excess, -col.gap[lane]/col.gapError[lane])
		}
	}
	return min(excess, clearExcess)
}

func (sr *searcher) noteSuspect(lane int) {
	if excess := sr.scorer.excess(lane); excess > -floateval.Doubt {
		sr.suspects.offer(sr.points[lane], score{unmet: int(2 * (clearExcess - excess)), key: complexity(sr.points[lane]).key})
	}
}

// listSuspects rounds each suspect as far as it stays about as suspicious.
func (sr *searcher) listSuspects() (suspects []Suspect) {
	for _, e := range sr.suspects.entries {
		x, trial, excess := e.x, sr.points[0], clearExcess-float64(e.score.unmet)/2
		for _, digits := range []int{1, 2, 4} {
			for i := range trial {
				if trial[i] = e.x[i]; !sr.coords.axes[i].integer && sr.coords.axes[i].endAt(e.x[i]) == expr.None {
					short, _ := roundDigits(new(big.Rat).SetFloat64(e.x[i]), digits, 0).Float64()
					trial[i] = sr.coords.axes[i].clamp(short)
				}
			}
			if sr.load(1, dearLimit); sr.scorer.excess(0) >= excess-0.5 {
				x = slices.Clone(trial)
				break
			}
		}
		suspects = append(suspects, Suspect{sr.pointAt(sr.coords.exact(x)), excess})
	}
	return suspects
}

// dearLimit is what one point may take, if the formula samples or nests integrals:
// a mean of a body of some 2,000 operations.
const dearLimit = 2_000_000
