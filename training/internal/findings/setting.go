package findings

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training/internal/data"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

const theorem2 = "efld.theorem2"

// A setting is an experiment whose runs all ended.
type setting struct {
	wire.Experiment
	classes int
}

func (s setting) noise() spec.Noise { return spec.Noise(s.Sweep.Noise) }

// label is the part of the name that tells the settings of a sweep apart.
func (s setting) label() string {
	return cmp.Or(strings.TrimSpace(strings.TrimPrefix(s.Name, s.Sweep.Group)), s.Name)
}

// span is the interval of a quantity that is never negative. A single run tells nothing of its spread.
func (s setting) span(mean, lo, hi float64) span {
	if s.Runs < 2 {
		return span{mean, 0, math.Inf(1)}
	}
	return span{mean, lo, hi}
}

func (s setting) band(b *wire.Band) span { return s.span(b.Mean, b.Lo, b.Hi) }

func (s setting) last() wire.EpochPoint { return s.Series[len(s.Series)-1] }

func (s setting) trainError() span { return s.band(s.last().TrainError) }

// cleanError is the test error on the true labels.
func (s setting) cleanError(at wire.EpochPoint) span {
	clean := func(noisy float64) float64 { return data.CleanError(noisy, s.Sweep.LabelNoise, s.classes) }
	if s.Sweep.LabelNoise == 1 {
		return span{math.NaN(), 0, 1}
	}
	return s.span(clean(at.TestError.Mean), clean(at.TestError.Lo), clean(at.TestError.Hi))
}

func (s setting) discrepancy() span { return s.band(&s.Gradients.Discrepancy.Band) }

// bound is the value of a bound's formula, whatever the status of its hypotheses.
func (s setting) bound(id string) (span, bool) {
	switch b := s.Bound(id); {
	case b == nil || b.Value == nil:
		return span{}, false
	case b.Interval == nil:
		return span{*b.Value, 0, math.Inf(1)}, true
	default:
		return s.span(*b.Value, b.Interval.Lo, b.Interval.Hi), true
	}
}

// formula returns Theorem 2's number, and remarks on it if it is no guarantee.
func (e *evidence) formula(s setting) (span, bool) {
	value, ok := s.bound(theorem2)
	if ok {
		e.figure(s, theorem2, value.mean)
		if s.Bound(theorem2).Hypotheses != wire.Met {
			e.remark("Theorem 2's hypotheses are not met here, so its number is no guarantee.")
		}
	}
	return value, ok
}

// sweeps groups the settings that agree in fixed, orders each group by varied, and keeps the groups of two or more.
func sweeps[K comparable](settings []setting, fixed func(setting) K, varied func(setting) float64) [][]setting {
	var groups [][]setting
	for _, s := range settings {
		at := slices.IndexFunc(groups, func(g []setting) bool { return fixed(g[0]) == fixed(s) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], s)
	}
	for _, g := range groups {
		slices.SortFunc(g, func(a, b setting) int { return cmp.Compare(varied(a), varied(b)) })
	}
	return slices.DeleteFunc(groups, func(g []setting) bool { return len(g) < 2 })
}

// rest is what places a setting in its sweeps, but for the noise and its scale.
func (s setting) rest() wire.SweepPoint {
	rest := *s.Sweep
	rest.Noise, rest.Scale, rest.Alpha, rest.Beta, rest.Sigma = "", "", 0, 0, 0
	return rest
}

func alphaSweeps(settings []setting) [][]setting {
	return sweeps(settings, func(s setting) wire.SweepPoint {
		held := s.rest()
		held.Noise = s.Sweep.Noise
		return held
	}, func(s setting) float64 { return s.Sweep.Alpha })
}

func labelNoiseSweeps(settings []setting) [][]setting {
	return sweeps(settings, func(s setting) wire.SweepPoint {
		held := *s.Sweep
		held.LabelNoise = 0
		return held
	}, func(s setting) float64 { return s.Sweep.LabelNoise })
}

// rises tests that a quantity grows along a sweep: its ends are in order, and no two neighbours are the other way round.
func (e *evidence) rises(statement, name string, sweep []setting, quantity func(setting) span) {
	first, last := sweep[0], sweep[len(sweep)-1]
	for i, s := range sweep {
		e.figure(s, name, quantity(s).mean)
		if i > 0 && below(quantity(sweep[i-1]), quantity(s)) == no {
			first, last = sweep[i-1], s
		}
	}
	a, b := quantity(first), quantity(last)
	e.add(statement, below(a, b), "%.4g at %s, %.4g at %s", a.mean, first.label(), b.mean, last.label())
}

func reversed(sweep []setting) []setting {
	sweep = slices.Clone(sweep)
	slices.Reverse(sweep)
	return sweep
}
