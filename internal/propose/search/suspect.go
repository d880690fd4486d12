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
func (m *gauge) excess(lane int) float64 {
	excess := math.Inf(-1)
	if c := m.read(lane).class; c != passed && c != tied && c != failed {
		return excess
	}
	for _, i := range m.conclusions {
		if col := &m.columns[i]; col.gapError[lane] > 0 && !math.IsNaN(col.gap[lane]/col.gapError[lane]) {
			excess = max(excess, -col.gap[lane]/col.gapError[lane])
		}
	}
	return min(excess, clearExcess)
}

func (h *hunt) noteSuspect(lane int) {
	if h.suspects.size == 0 {
		return
	}
	if excess := h.gauge.excess(lane); excess > -floateval.Doubt {
		h.suspects.offer(h.points[lane], score{unmet: int(2 * (clearExcess - excess)), key: plainness(h.points[lane]).key})
	}
}

// listSuspects rounds each suspect as far as it stays about as suspicious.
func (h *hunt) listSuspects() (suspects []Suspect) {
	for _, e := range h.suspects.entries {
		x, trial, excess := e.x, h.points[0], clearExcess-float64(e.score.unmet)/2
		for _, digits := range []int{1, 2, 4} {
			for i := range trial {
				if trial[i] = e.x[i]; !h.chart.axes[i].integer && h.chart.axes[i].endAt(e.x[i]) == expr.None {
					short, _ := roundDigits(new(big.Rat).SetFloat64(e.x[i]), digits, 0).Float64()
					trial[i] = h.chart.axes[i].clamp(short)
				}
			}
			if h.load(1, dearLimit); h.gauge.excess(0) >= excess-0.5 {
				x = slices.Clone(trial)
				break
			}
		}
		suspects = append(suspects, Suspect{h.pointAt(h.chart.exact(x)), excess})
	}
	return suspects
}

// dearLimit is what one point may take, if the formula samples or nests integrals.
const dearLimit = 2_000_000
