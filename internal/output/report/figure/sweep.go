package figure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Sweep is the panels that compare experiments which differ in one setting.
type Sweep struct {
	Name, Title string
	Charts      []Chart
}

// A dimension is a setting that can be swept.
type dimension struct {
	name, title string
	label       func(wire.SweepPoint) string
	// position places an experiment on the axis x. It is nil if the setting is not a number.
	position func(wire.SweepPoint) float64
	x        axis
}

var (
	overAlpha = dimension{
		name: "alpha", title: "The sweep over alpha", label: scaleLabel,
		position: func(p wire.SweepPoint) float64 { return p.Alpha }, x: axis{label: "alpha at the first step", log: true},
	}
	overLabelNoise = dimension{
		name: "label-noise", title: "Label noise", label: labelNoiseLabel,
		position: func(p wire.SweepPoint) float64 { return 100 * p.LabelNoise }, x: axis{label: "% of labels drawn at random"},
	}
	overFamily = dimension{name: "noise", title: "Kinds of noise", label: func(p wire.SweepPoint) string { return p.Noise }}
)

func isBaseline(p wire.SweepPoint) bool { return p.Alpha == 0 }

func scaleLabel(p wire.SweepPoint) string {
	switch {
	case isBaseline(p):
		return p.Noise + ", no noise"
	case p.Scale == wire.ScaleBeta:
		return fmt.Sprintf("beta %g", p.Beta)
	case p.Scale == wire.ScaleSigma:
		return fmt.Sprintf("sigma %g", p.Sigma)
	}
	return fmt.Sprintf("alpha %g", p.Alpha)
}

func labelNoiseLabel(p wire.SweepPoint) string { return fmt.Sprintf("%.3g%% random", 100*p.LabelNoise) }

// OfSweeps compares the experiments of one result along each setting that varies.
// A baseline without noise joins each sweep over alpha.
func OfSweeps(train wire.Train) []Sweep {
	swept := slices.DeleteFunc(slices.Clone(train.Experiments), func(e wire.Experiment) bool { return e.Sweep == nil })
	var sweeps []Sweep
	compare := func(d dimension, held func(wire.SweepPoint) string, joins func(first, other wire.SweepPoint) bool) {
		seen := map[string]bool{}
		for _, first := range swept {
			key := held(*first.Sweep)
			if isBaseline(*first.Sweep) || seen[key] {
				continue
			}
			seen[key] = true
			members := slices.DeleteFunc(slices.Clone(swept), func(e wire.Experiment) bool {
				return held(*e.Sweep) != key && !joins(*first.Sweep, *e.Sweep)
			})
			if slices.ContainsFunc(members, func(e wire.Experiment) bool {
				return d.label(*e.Sweep) != d.label(*first.Sweep) && (d.position == nil || !isBaseline(*e.Sweep))
			}) {
				sweeps = append(sweeps, Sweep{first.Sweep.Group + "-" + d.name, d.title + " (" + key + ")", d.charts(members)})
			}
		}
	}
	baseline := func(first, other wire.SweepPoint) bool {
		return isBaseline(other) && other.LabelNoise == first.LabelNoise
	}
	labels := func(p wire.SweepPoint) string {
		if p.LabelNoise == 0 {
			return ""
		}
		return ", labels " + labelNoiseLabel(p)
	}
	compare(overAlpha, func(p wire.SweepPoint) string { return p.Noise + " noise" + labels(p) }, baseline)
	if len(sweeps) == 0 {
		compare(overFamily, func(p wire.SweepPoint) string { return scaleLabel(p) + labels(p) }, baseline)
	}
	compare(overLabelNoise, func(p wire.SweepPoint) string { return p.Noise + " noise, " + scaleLabel(p) }, func(_, _ wire.SweepPoint) bool { return false })
	return sweeps
}

// headlineBound is the one that the paper's sweeps plot.
const headlineBound = "efld.theorem2"

func (d dimension) charts(members []wire.Experiment) []Chart {
	test := byEpoch("test-error", "Test error", axis{label: "test error"})
	train := byEpoch("train-error", "Training error", axis{label: "training error"})
	bounded := byEpoch("error-bound", "Training error plus Theorem 2", axis{label: "bound on the test error"})
	bound := byEpoch("bound", "Theorem 2 alone", axis{label: "bound on the gap", log: true})
	gradients := byEpoch("discrepancy", "Gradient discrepancy", axis{label: "mean discrepancy", log: true})
	for i, e := range members {
		label := d.label(*e.Sweep)
		test.add(series{label, colour(i), solid, curve(e, testError)})
		train.add(series{label, colour(i), solid, curve(e, trainError)})
		gradients.add(series{label, colour(i), solid, curve(e, discrepancy)})
		if b := e.Bound(headlineBound); b != nil {
			bounded.add(boundSeries(label, colour(i), *b, plusTrainError(e, *b)))
			bound.add(boundSeries(label, colour(i), *b, boundCurve(*b)))
		}
	}
	const legible = 10
	bounded.y.log = slices.ContainsFunc(bounded.series, func(s series) bool { return s.points[len(s.points)-1].y > legible })
	return drawable(test, train, gradients, bounded, bound, d.finalBounds(members))
}

// finalBounds draws each bound at the last step against the setting. A bound takes
// the worst status that its hypotheses have anywhere in the sweep.
func (d dimension) finalBounds(members []wire.Experiment) Chart {
	c := Chart{Name: "final", Title: "Every bound at the last step", height: panelHeight, x: d.x, y: axis{label: "bound on the gap", log: true}}
	if d.position == nil {
		return c
	}
	c.Caption = "A bound is marked violated if its hypotheses fail at any of the settings. The gap is drawn where it is positive."
	members = slices.DeleteFunc(slices.Clone(members), func(e wire.Experiment) bool { return isBaseline(*e.Sweep) })
	slices.SortStableFunc(members, func(a, b wire.Experiment) int { return cmp.Compare(d.position(*a.Sweep), d.position(*b.Sweep)) })
	for i, worst := range members[0].Bounds {
		var points []point
		for _, e := range members {
			b := e.Bound(worst.ID)
			if b == nil || b.Value == nil {
				continue
			}
			p := at(d.position(*e.Sweep), *b.Value)
			if b.Interval != nil {
				p.lo, p.hi = b.Interval.Lo, b.Interval.Hi
			}
			if points = append(points, p); b.Hypotheses != wire.Met && worst.Hypotheses != wire.Violated {
				worst.Hypotheses = b.Hypotheses
			}
		}
		c.add(boundSeries(worst.ID, colour(i), worst, points))
	}
	var gaps []point
	for _, e := range members {
		if e.Gap != nil {
			gaps = append(gaps, point{d.position(*e.Sweep), e.Gap.Mean, e.Gap.Lo, e.Gap.Hi})
		}
	}
	c.add(series{"measured gap", black, thick, gaps})
	return c
}
