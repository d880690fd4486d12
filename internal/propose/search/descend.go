package search

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

const (
	// descentsPerShare lets the first descents have a useful share when there are many.
	descentsPerShare = 3
	// firstPreciseStep is about as far as floats may have left a minimum.
	firstPreciseStep = 1e-6
)

// descendPrecisely goes on from where floats lost the margin in their rounding.
func (ps *preciseSearcher) descendPrecisely() {
	targets, points := ps.touching()
	for k, from := range points {
		spent := float64(ps.carefulWork) / float64(ps.budget.Careful)
		if until := spent + (1-spent)/float64(min(len(points)-k, descentsPerShare)); ps.hasCarefulWork(until) {
			ps.descendFrom(targets[k], from, firstPreciseStep, until, true)
		}
	}
}

const (
	// baseEvaluations and the evaluations for each axis give Nelder-Mead room to contract.
	baseEvaluations = 40
	// preciseEvaluationsPerAxis is fewer than in floats, as each is dear.
	preciseEvaluationsPerAxis = 50
	// stalledBelow and stalledAbove bracket the ratios of a restart that changed little.
	stalledBelow = 0.9
	// stalledAbove matters once the key is negative.
	stalledAbove = 1.1
	// leastStepRatio keeps a key that fell to 0 in float64 from ending all movement.
	leastStepRatio = 1e-12
)

// descendFrom restarts Nelder-Mead on ever finer offsets from its best point, which it returns.
func (ps *preciseSearcher) descendFrom(t target, from []float64, firstStep, until float64, stopAtFailure bool) []*big.Float {
	// Each restart gains many digits or ends the descent.
	const mostRestarts = 8
	free, best := ps.freeAxes(from), ps.toBig(from)
	least := ps.key(t, best)
	if len(free) == 0 || least == nil {
		return best
	}
	steps := make([]*big.Float, len(free))
	for k, i := range free {
		steps[k] = big.NewFloat(firstStep * ps.drawer.unit(i, from[i], true))
	}
	for restart := 0; restart < mostRestarts && least.Sign() != 0 && ps.hasCarefulWork(until); restart++ {
		base, unit := best, new(big.Float).Abs(least)
		minimise(len(free), baseEvaluations+preciseEvaluationsPerAxis*len(free), func(u []float64) (float64, bool) {
			x := slices.Clone(base)
			for k, i := range free {
				x[i] = new(big.Float).SetPrec(wideBits).Add(base[i], new(big.Float).Mul(steps[k], big.NewFloat(u[k])))
				if a := &ps.coords.axes[i]; x[i].Cmp(big.NewFloat(a.lo)) < 0 || x[i].Cmp(big.NewFloat(a.hi)) > 0 {
					return math.Inf(1), false
				}
			}
			key := ps.key(t, x)
			if key == nil {
				return math.Inf(1), !ps.hasCarefulWork(until)
			}
			if key.Cmp(least) < 0 {
				best, least = x, key
			}
			value, _ := new(big.Float).Quo(key, unit).Float64()
			return value, stopAtFailure && key.Sign() < 0 || !ps.hasCarefulWork(until)
		})
		if stopAtFailure && least.Sign() < 0 {
			ps.examine(ps.coordinates(best), certify.Full)
			break
		}
		// Near a smooth minimum, the distance to it falls as the root of the key.
		gain, _ := new(big.Float).Quo(least, unit).Float64()
		if gain = math.Abs(gain); gain > stalledBelow && gain < stalledAbove {
			break
		}
		for k := range steps {
			steps[k].Mul(steps[k], big.NewFloat(min(max(math.Sqrt(gain), leastStepRatio), 1)))
		}
	}
	return best
}

// key is the target's margin to several digits, or nil if the point is not admissible or that cannot be had.
func (ps *preciseSearcher) key(t target, x []*big.Float) *big.Float {
	// Enough for Nelder-Mead to order nearby points.
	const goodBits = 24
	var key bigival.Interval
	c, _ := ps.classifyPrecisely(x, mostPrecision, func(c class) bool {
		key = ps.latest.Value(t.condition*outputsPerCondition + outGap)
		if t.criterion != byDifference {
			key = bigival.Div(key, ps.latest.Value(t.condition*outputsPerCondition+outScale), leastPrecision)
		}
		return c == excluded || c == undefined || key.GoodBits() > goodBits
	})
	if c == excluded || c == undefined || c == unclear || key.GoodBits() <= goodBits {
		return nil
	}
	return key.Mid()
}
