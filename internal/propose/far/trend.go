package far

import "math"

// crossing is the size at which a margin would reach 0, from its values at three rising sizes, or +Inf.
// It fits a + b*size^p, which has a logarithm as its limit at p = 0.
func crossing(sizes, margins [3]float64) float64 {
	const (
		// A smaller fall, against the margin, is rounding.
		leastFall = 1e-9
		// The fit must go this share of the last fall below 0. A margin that only decays to 0 is fitted about that well.
		overshoot = 0.02
		steepest  = 8.0
		halvings  = 30
	)
	before, fall := margins[0]-margins[1], margins[1]-margins[2]
	if !(fall > leastFall*margins[2] && margins[2] > 0) || math.IsInf(before+fall, 0) || math.IsNaN(before) {
		return math.Inf(1)
	}
	// With sizes relative to the last, the fit is margins[2] - b*grown(size).
	first, second := math.Log(sizes[0]/sizes[2]), math.Log(sizes[1]/sizes[2])
	grown := func(logSize, p float64) float64 { return math.Expm1(p*logSize) / p }
	p := 1.0 // for a margin that has only just begun to fall
	if before > 0 {
		lo, hi := -steepest, steepest+leastFall // so that no middle is 0
		for range halvings {
			if p = (lo + hi) / 2; -grown(second, p)*before < (grown(second, p)-grown(first, p))*fall {
				lo = p
			} else {
				hi = p
			}
		}
	}
	b := fall / -grown(second, p)
	if p*(margins[2]+overshoot*fall)/b <= -1 {
		return math.Inf(1)
	}
	return sizes[2] * math.Exp(math.Log1p(p*margins[2]/b)/p)
}

// forecast follows the sizes at which some margins would fail the claim.
type forecast struct {
	crossings []float64
	// crossing is the least of them, and steady the least that the sizes before agreed with.
	crossing, steady float64
	// missed says that a crossing did not come, or moved far off.
	missed bool
	// isFirst says that there were no sizes before.
	isFirst bool
}

var noForecast = forecast{crossing: math.Inf(1), steady: math.Inf(1)}

// steadyWithin is the ratio within which two estimates of a crossing agree.
const steadyWithin = 1.5

// update takes the crossings as they are seen from a further size.
func (f *forecast) update(crossings []float64, size float64) {
	before := *f
	*f = noForecast
	for k, now := range crossings {
		f.crossing = min(f.crossing, now)
		if k < len(before.crossings) && before.crossings[k] > size && max(now/before.crossings[k], before.crossings[k]/now) < steadyWithin {
			f.steady = min(f.steady, now)
		}
	}
	f.isFirst = before.crossings == nil
	f.crossings, f.missed = crossings, before.missed || before.crossing <= size || f.crossing > steadyWithin*before.crossing
}
