package figure

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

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

// numeric is a setting that has its own name on the axis and in the legend.
func numeric(name string, position func(wire.SweepPoint) float64) dimension {
	label := func(p wire.SweepPoint) string { return name + " " + strconv.FormatFloat(position(p), 'g', 7, 64) }
	return dimension{name, "The sweep over " + name, label, position, axis{label: name, log: true}}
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
	overOthers = []dimension{
		numeric("n", func(p wire.SweepPoint) float64 { return float64(p.N) }),
		numeric("batch", func(p wire.SweepPoint) float64 { return float64(p.Batch) }),
		numeric("eta", func(p wire.SweepPoint) float64 { return p.Eta }),
		numeric("clip", func(p wire.SweepPoint) float64 { return p.Clip }),
	}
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

// held names the settings that stay the same in a sweep over d. Of those in overOthers it names only the ones that vary.
func (d dimension) held(p wire.SweepPoint, varying []dimension, withNoise bool) string {
	var words []string
	if withNoise && d.name != overFamily.name {
		words = append(words, p.Noise+" noise")
	}
	if withNoise && d.name != overAlpha.name && !isBaseline(p) {
		words = append(words, scaleLabel(p))
	}
	if d.name != overLabelNoise.name && p.LabelNoise != 0 {
		words = append(words, "labels "+labelNoiseLabel(p))
	}
	for _, other := range varying {
		if other.name != d.name {
			words = append(words, other.label(p))
		}
	}
	return strings.Join(words, ", ")
}

// OfSweeps compares the experiments of one result along each setting that varies.
func OfSweeps(train wire.Train) []Sweep {
	swept := slices.DeleteFunc(slices.Clone(train.Experiments), func(e wire.Experiment) bool { return e.Sweep == nil })
	varying := slices.DeleteFunc(slices.Clone(overOthers), func(d dimension) bool {
		return !slices.ContainsFunc(swept, func(e wire.Experiment) bool { return d.label(*e.Sweep) != d.label(*swept[0].Sweep) })
	})
	sweeps := overAlpha.sweeps(swept, varying)
	if len(sweeps) == 0 {
		sweeps = overFamily.sweeps(swept, varying)
	}
	for _, d := range append([]dimension{overLabelNoise}, varying...) {
		sweeps = append(sweeps, d.sweeps(swept, varying)...)
	}
	return sweeps
}

// sweeps has one for each choice of the other settings. A baseline without noise joins those over the noise.
func (d dimension) sweeps(swept []wire.Experiment, varying []dimension) (sweeps []Sweep) {
	overNoise, seen := d.name == overAlpha.name || d.name == overFamily.name, map[string]bool{}
	for _, first := range swept {
		key := d.held(*first.Sweep, varying, true)
		if isBaseline(*first.Sweep) || seen[key] {
			continue
		}
		seen[key] = true
		members := slices.DeleteFunc(slices.Clone(swept), func(e wire.Experiment) bool {
			withNoise := !overNoise || !isBaseline(*e.Sweep)
			return d.held(*e.Sweep, varying, withNoise) != d.held(*first.Sweep, varying, withNoise)
		})
		if slices.ContainsFunc(members, func(e wire.Experiment) bool {
			return d.label(*e.Sweep) != d.label(*first.Sweep) && (d.position == nil || !isBaseline(*e.Sweep))
		}) {
			sweeps = append(sweeps, Sweep{first.Sweep.Group + "-" + d.name, d.title + " (" + key + ")", d.charts(members)})
		}
	}
	return sweeps
}

func (d dimension) charts(members []wire.Experiment) []Chart {
	var bounds []wire.Bound
	for _, e := range members {
		if chosen := featured(e); len(chosen) > len(bounds) {
			bounds = chosen
		}
	}
	headline := ""
	if len(bounds) > 0 {
		headline = bounds[0].ID
	}
	test := byEpoch("test-error", "Test error", axis{label: "test error"})
	train := byEpoch("train-error", "Training error", axis{label: "training error"})
	bounded := byEpoch("error-bound", "Training error plus "+headline, axis{label: "bound on the test error"})
	bound := byEpoch("bound", headline+" alone", axis{label: "bound on the gap", log: true})
	gradients := byEpoch("discrepancy", "Gradient discrepancy", axis{label: "mean discrepancy", log: true})
	for i, e := range evenly(members, len(palette)) {
		label := d.label(*e.Sweep)
		test.add(series{label, colour(i), solid, curve(e, testError)})
		train.add(series{label, colour(i), solid, curve(e, trainError)})
		gradients.add(series{label, colour(i), solid, curve(e, discrepancy)})
		if b := e.Bound(headline); b != nil {
			bounded.add(boundSeries(label, colour(i), *b, plusTrainError(e, *b)))
			bound.add(boundSeries(label, colour(i), *b, boundCurve(e, *b)))
		}
	}
	const legible = 10
	bounded.y.log = slices.ContainsFunc(bounded.series, func(s series) bool { return s.points[len(s.points)-1].y > legible })
	charts := []Chart{test, train, gradients, bounded, bound}
	for i := range charts {
		if len(members) > len(palette) {
			charts[i].remark(fmt.Sprintf("%d of the %d settings are drawn.", len(palette), len(members)))
		}
	}
	return drawable(append(charts, d.finalBounds(members, bounds))...)
}

// finalBounds draws some bounds at the last step against the setting. A bound takes
// the worst status that its hypotheses have anywhere in the sweep.
func (d dimension) finalBounds(members []wire.Experiment, bounds []wire.Bound) Chart {
	c := Chart{Name: "final", Title: "Bounds at the last step", height: panelHeight, x: d.x, y: axis{label: "bound on the gap", log: true}}
	if d.position == nil {
		return c
	}
	c.Caption = "A bound is marked violated if its hypotheses fail at any of the settings. The gap is drawn where it is positive."
	members = slices.DeleteFunc(slices.Clone(members), func(e wire.Experiment) bool { return isBaseline(*e.Sweep) })
	slices.SortStableFunc(members, func(a, b wire.Experiment) int { return cmp.Compare(d.position(*a.Sweep), d.position(*b.Sweep)) })
	for i, worst := range bounds {
		var points []point
		for _, e := range members {
			b := e.Bound(worst.ID)
			if b == nil || b.Value == nil {
				continue
			}
			p := at(d.position(*e.Sweep), *b.Value)
			if b.Interval != nil {
				p = estimate(e, p.x, p.y, b.Interval.Lo, b.Interval.Hi)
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
			gaps = append(gaps, estimate(e, d.position(*e.Sweep), e.Gap.Mean, e.Gap.Lo, e.Gap.Hi))
		}
	}
	c.add(series{"measured gap", black, thick, gaps})
	return c
}
