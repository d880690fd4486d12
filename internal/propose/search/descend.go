package search

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// descendPrecisely goes on from where floats lost the margin in their rounding.
func (l *lens) descendPrecisely() {
	targets, points := l.touching()
	for k, from := range points {
		spent := float64(l.carefulWork) / float64(l.budget.Careful)
		if until := spent + (1-spent)/float64(min(len(points)-k, 3)); l.hasCare(until) {
			l.descendFrom(targets[k], from, 1e-6, until, true)
		}
	}
}

// descendFrom restarts Nelder-Mead on ever finer offsets from its best point, which it returns.
func (l *lens) descendFrom(t target, from []float64, firstStep, until float64, stopAtFailure bool) []*big.Float {
	const mostRestarts = 8
	free, best := l.freeAxes(from), l.widen(from)
	least := l.key(t, best)
	if len(free) == 0 || least == nil {
		return best
	}
	steps := make([]*big.Float, len(free))
	for k, i := range free {
		steps[k] = big.NewFloat(firstStep * l.drawer.unit(i, from[i], true))
	}
	for restart := 0; restart < mostRestarts && least.Sign() != 0 && l.hasCare(until); restart++ {
		base, unit := best, new(big.Float).Abs(least)
		minimise(len(free), 40+50*len(free), func(u []float64) (float64, bool) {
			x := slices.Clone(base)
			for k, i := range free {
				x[i] = new(big.Float).SetPrec(wideBits).Add(base[i], new(big.Float).Mul(steps[k], big.NewFloat(u[k])))
				if a := &l.chart.axes[i]; x[i].Cmp(big.NewFloat(a.lo)) < 0 || x[i].Cmp(big.NewFloat(a.hi)) > 0 {
					return math.Inf(1), false
				}
			}
			key := l.key(t, x)
			if key == nil {
				return math.Inf(1), !l.hasCare(until)
			}
			if key.Cmp(least) < 0 {
				best, least = x, key
			}
			value, _ := new(big.Float).Quo(key, unit).Float64()
			return value, stopAtFailure && key.Sign() < 0 || !l.hasCare(until)
		})
		if stopAtFailure && least.Sign() < 0 {
			l.examine(l.coordinates(best), certify.Full)
			break
		}
		// Near a smooth minimum, the distance to it falls as the root of the key.
		gain, _ := new(big.Float).Quo(least, unit).Float64()
		if gain = math.Abs(gain); gain > 0.9 && gain < 1.1 {
			break
		}
		for k := range steps {
			steps[k].Mul(steps[k], big.NewFloat(min(max(math.Sqrt(gain), 1e-12), 1)))
		}
	}
	return best
}

// key is the target's margin to several digits, or nil if the point is not admissible or that cannot be had.
func (l *lens) key(t target, x []*big.Float) *big.Float {
	const goodBits = 24
	var key bigival.Interval
	c, _ := l.look(x, highestLook, func(c class) bool {
		key = l.latest.Value(t.condition*outputsPerCondition + outGap)
		if t.style != byDifference {
			key = bigival.Div(key, l.latest.Value(t.condition*outputsPerCondition+outScale), lowestLook)
		}
		return c == excluded || c == undefined || key.GoodBits() > goodBits
	})
	if c == excluded || c == undefined || c == unclear || key.GoodBits() <= goodBits {
		return nil
	}
	return key.Mid()
}
