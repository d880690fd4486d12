package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
)

// minimise runs Nelder-Mead from the origin with unit steps, until it has made so many
// evaluations or f says to stop. f keeps its own best point.
func minimise(size, evaluations int, f func(u []float64) (value float64, stop bool)) {
	var bug error
	stopped := false
	problem := optimize.Problem{
		// gonum calls this on another goroutine, where a panic would end the process.
		Func: func(u []float64) float64 {
			value := math.Inf(1)
			if !stopped {
				bug = fault.Catch(func() error {
					value, stopped = f(u)
					return nil
				})
			}
			stopped = stopped || bug != nil
			if math.IsNaN(value) {
				return math.Inf(1)
			}
			return value
		},
		Status: func() (optimize.Status, error) {
			if stopped {
				return optimize.Success, nil
			}
			return optimize.NotTerminated, nil
		},
	}
	settings := &optimize.Settings{FuncEvaluations: evaluations, Converger: &optimize.FunctionConverge{Iterations: 30 + 10*size}}
	// An error only says that the start had no finite value, and so that there was nothing to do.
	_, _ = optimize.Minimize(problem, make([]float64, size), settings, &optimize.NelderMead{SimplexSize: 1})
	if bug != nil {
		panic(bug)
	}
}

// freeAxes are the real coordinates of x that are not on an end, if there are few
// enough for a simplex method.
func (h *hunt) freeAxes(x []float64) (free []int) {
	const most = 10
	for i, a := range h.chart.axes {
		if !a.integer && a.lo < x[i] && x[i] < a.hi {
			free = append(free, i)
		}
	}
	if len(free) > most {
		return nil
	}
	return free
}

// polish finishes each target's best climbs with Nelder-Mead, which closes in on a
// smooth minimum far faster than random moves do.
func (h *hunt) polish(until float64) {
	for k := range h.targets {
		index := (k + h.firstTarget) % len(h.targets)
		summits := &h.summits[index]
		for rank := 0; rank < min(len(summits.entries), 2) && h.goesOn(until); rank++ {
			x, s := h.descend(h.targets[index], summits.entries[rank].x, until)
			if s.beats(summits.entries[rank].score) {
				summits.replace(rank, x, s)
			}
		}
	}
}

func (h *hunt) descend(t target, from []float64, until float64) (best []float64, bestScore score) {
	const firstStep = 0.02
	free, x := h.freeAxes(from), h.points[0]
	best, bestScore = slices.Clone(from), worstScore
	if len(free) == 0 {
		return best, bestScore
	}
	minimise(len(free), 40+60*len(free), func(u []float64) (float64, bool) {
		copy(x, from)
		for k, i := range free {
			x[i] = h.chart.axes[i].clamp(from[i] + firstStep*u[k]*h.drawer.unit(i, from[i], true))
		}
		h.evaluate(1, false)
		s := h.gauge.score(t, 0)
		if s.beats(bestScore) {
			bestScore = s
			copy(best, x)
		}
		if s.unmet > 0 {
			s.key = math.Inf(1)
		}
		return s.key, !h.goesOn(until)
	})
	return best, bestScore
}
