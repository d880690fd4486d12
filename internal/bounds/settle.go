package bounds

import (
	"fmt"
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// settle says how many runs would end an unresolved status, if every mean and spread stayed as it is.
func (s *Summary) settle(out *wire.Bound, b *plannedBound) {
	if s.finished < 2 {
		out.Remarks = append(out.Remarks, "One run does not tell how many would settle it.")
		return
	}
	c, gap, spread := s.setting.LossRange, math.Abs(s.last.gap.Mean()), deviation(&s.last.gap)
	settles := func(runs int) bool {
		room := *out.Value - gap
		if spread == 0 { // runs that all agree get the finite-sample interval
			return bettingRuns(c-gap, room-s.sharedTestReach(), 0, runs, ordinaryRate) <= float64(runs)
		}
		return math.Hypot(studentReach(spread, runs, ordinaryRate), s.sharedTestReach()) <= room
	}
	if gap > *out.Value {
		settles = func(runs int) bool {
			ceiling := s.rangeOf(b.value, b, s.end(), contradictionRate/2, func(m *montecarlo.Moments, rate float64) montecarlo.Interval {
				reach := studentReach(deviation(m), runs, rate)
				return montecarlo.Interval{Lo: m.Mean() - reach, Hi: m.Mean() + reach}
			}).Hi
			rate, testError := s.strictShares()
			return bettingRuns(c+gap, gap-testError-ceiling, spread, runs, rate) <= float64(runs)
		}
	}
	const mostRuns = 1_000_000_000
	switch {
	case settles(mostRuns):
		more := sort.Search(mostRuns-s.finished, func(more int) bool { return settles(s.finished + 1 + more) })
		out.RunsToSettle = roundedUp(s.finished + 1 + more)
		out.Remarks = append(out.Remarks, fmt.Sprintf("About %d runs in all would settle it, if the means stay as they are.", out.RunsToSettle))
	case s.setting.SharedTest > 0:
		out.Remarks = append(out.Remarks, "No number of runs would settle it: it lies within the error of the test set that they share.")
	default:
		out.Remarks = append(out.Remarks, "It is so near the gap that a billion runs would not settle it.")
	}
}

// roundedUp keeps two digits.
func roundedUp(count int) int {
	unit := 1
	for count/unit >= 100 {
		unit *= 10
	}
	return (count + unit - 1) / unit * unit
}

// studentReach is half the width of the t interval, with the degrees of freedom capped as montecarlo caps them.
func studentReach(deviation float64, runs int, errorRate float64) float64 {
	t := distuv.StudentsT{Sigma: 1, Nu: float64(min(runs-1, 10_000))}
	return -t.Quantile(errorRate/2) * deviation / math.Sqrt(float64(runs))
}

// deviation is the standard deviation of two or more draws, read back from their t interval.
func deviation(m *montecarlo.Moments) float64 {
	interval := m.Student(ordinaryRate)
	return (interval.Hi - interval.Lo) / 2 / studentReach(1, m.Count(), ordinaryRate)
}

// bettingRuns is about how many draws montecarlo's finite-sample interval takes to rule out a mean that
// is room below the true one, for a variable that is not negative. It takes the growth of the best
// bet's wealth to second order. The number of bets depends weakly on a guess at the answer.
func bettingRuns(mean, room, deviation float64, guess int, errorRate float64) float64 {
	if room <= 0 {
		return math.Inf(1)
	} else if room >= mean {
		return 0
	}
	stakes, growth := 4+int(math.Log2(float64(guess))), 0.0
	for k := range stakes {
		stake := math.Exp2(-float64(k) / 2)
		typical := 1 + stake*room/(mean-room)
		swing := stake * deviation / (mean - room) / typical
		growth = max(growth, math.Log(typical)-swing*swing/2)
	}
	return math.Log(2*float64(stakes)/errorRate) / growth
}

// Closest names, for each bound, the experiment of a sweep in which the gap is the largest share of it.
func Closest(experiments []wire.Experiment) (closest []wire.Closest) {
	if len(experiments) < 2 {
		return nil
	}
	at := map[string]int{}
	for _, e := range experiments {
		for _, b := range e.Bounds {
			if b.Value == nil || e.Gap == nil {
				continue
			}
			here := wire.Closest{ID: b.ID, Experiment: e.Name, Value: *b.Value, Gap: e.Gap.Mean, Hypotheses: b.Hypotheses, Status: b.Status}
			if i, seen := at[b.ID]; !seen {
				at[b.ID], closest = len(closest), append(closest, here)
			} else if isCloser(here, closest[i]) {
				closest[i] = here
			}
		}
	}
	return closest
}

func isCloser(a, b wire.Closest) bool {
	if met := a.Hypotheses == wire.Met; met != (b.Hypotheses == wire.Met) {
		return met
	}
	return math.Abs(a.Gap)*max(b.Value, 0) > math.Abs(b.Gap)*max(a.Value, 0)
}
