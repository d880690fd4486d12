package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
)

const (
	// baseStallSteps is how long Nelder-Mead may go without gain.
	baseStallSteps = 30
	// stallStepsPerAxis allows for a simplex that turns more slowly in more dimensions.
	stallStepsPerAxis = 10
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
	settings := &optimize.Settings{FuncEvaluations: evaluations, Converger: &optimize.FunctionConverge{Iterations: baseStallSteps + stallStepsPerAxis*size}}
	// An error only says that the start had no finite value, and so that there was nothing to do.
	_, _ = optimize.Minimize(problem, make([]float64, size), settings, &optimize.NelderMead{SimplexSize: 1})
	if bug != nil {
		panic(bug)
	}
}

// freeAxes are the real coordinates of x that are not on an end, if there are few
// enough for a simplex method.
func (sr *searcher) freeAxes(x []float64) (free []int) {
	// Nelder-Mead converges poorly in more dimensions.
	const most = 10
	for i, a := range sr.coords.axes {
		if !a.integer && a.lo < x[i] && x[i] < a.hi {
			free = append(free, i)
		}
	}
	if len(free) > most {
		return nil
	}
	return free
}

// polishedPerTarget gives the runner-up a turn, in case the best climb found a false minimum.
const polishedPerTarget = 2

// polish finishes each target's best climbs with Nelder-Mead, which closes in on a
// smooth minimum far faster than random moves do.
func (sr *searcher) polish(until float64) {
	for k := range sr.targets {
		index := (k + sr.firstTarget) % len(sr.targets)
		climbEnds := &sr.climbEnds[index]
		for rank := 0; rank < min(len(climbEnds.entries), polishedPerTarget) && sr.goesOn(until); rank++ {
			x, s := sr.descend(sr.targets[index], climbEnds.entries[rank].x, until)
			if s.beats(climbEnds.entries[rank].score) {
				climbEnds.replace(rank, x, s)
			}
		}
	}
}

// evaluationsPerAxis grows the allowance with the simplex.
const evaluationsPerAxis = 60

func (sr *searcher) descend(t target, from []float64, until float64) (best []float64, bestScore score) {
	// Small, as a climb has already come close.
	const firstStep = 0.02
	free, x := sr.freeAxes(from), sr.points[0]
	best, bestScore = slices.Clone(from), worstScore
	if len(free) == 0 {
		return best, bestScore
	}
	minimise(len(free), baseEvaluations+evaluationsPerAxis*len(free), func(u []float64) (float64, bool) {
		copy(x, from)
		for k, i := range free {
			x[i] = sr.coords.axes[i].clamp(from[i] + firstStep*u[k]*sr.drawer.unit(i, from[i], true))
		}
		sr.evaluate(1, false)
		s := sr.scorer.score(t, 0)
		if s.beats(bestScore) {
			bestScore = s
			copy(best, x)
		}
		if s.unmet > 0 {
			s.key = math.Inf(1)
		}
		return s.key, !sr.goesOn(until)
	})
	return best, bestScore
}
