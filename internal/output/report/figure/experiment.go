package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// OfExperiment draws the errors, a few of the bounds and the gradient statistics by epoch, and every bound at the last step.
func OfExperiment(e wire.Experiment) []Chart {
	errors := byEpoch("errors", "Test error, and training error + a bound", axis{label: "error"})
	errors.add(series{"test error", black, thick, curve(e, testError)})
	errors.add(series{"training error", grey, thick, curve(e, trainError)})
	bounds := byEpoch("bounds", "Bounds by epoch", axis{label: "bound on the gap", log: true})
	for i, b := range featured(e) {
		errors.add(boundSeries(b.ID, colour(i), b, plusTrainError(e, b)))
		bounds.add(boundSeries(b.ID, colour(i), b, boundCurve(e, b)))
	}
	errors.cutAtTrivial(e.Setting.LossRange)
	bounds.add(series{"measured gap", black, thick, curve(e, gap)})
	bounds.remark("The gap is drawn where it is positive.")

	gradients := byEpoch("gradients", "Gradient statistics", axis{label: "mean squared norm", log: true})
	gradients.remark("The discrepancy is the squared distance between the gradients at a training point and at a held-out one.")
	gradients.add(series{"discrepancy", colour(0), solid, curve(e, discrepancy)})
	gradients.add(series{"gradient", colour(1), solid, curve(e, gradientNorm)})
	gradients.add(series{"incoherence", colour(2), solid, curve(e, incoherence)})

	more := byEpoch("more-gradients", "More gradient statistics", axis{label: "mean squared norm", log: true})
	more.add(series{"discrepancy of fixed pairs", colour(0), solid, curve(e, fixedDiscrepancy)})
	more.add(series{"gradient variance", colour(1), solid, curve(e, gradientVariance)})
	more.add(series{"incoherence of a batch", colour(2), solid, curve(e, batchIncoherence)})
	return drawable(errors, bounds, lastStep(e), gradients, more)
}

// featured chooses the bounds that get a curve: the user's own, the first of the table, and the least that is a guarantee.
func featured(e wire.Experiment) (chosen []wire.Bound) {
	const most = 3
	valued := slices.DeleteFunc(slices.Clone(e.Bounds), func(b wire.Bound) bool { return b.Value == nil })
	choose := func(among []wire.Bound, fits func(wire.Bound) bool, limit int) {
		for _, b := range among {
			if limit > 0 && fits(b) {
				if limit--; len(chosen) < most && !slices.ContainsFunc(chosen, func(other wire.Bound) bool { return other.ID == b.ID }) {
					chosen = append(chosen, b)
				}
			}
		}
	}
	choose(valued, func(b wire.Bound) bool { return b.Definition != "" }, most)
	choose(valued, func(b wire.Bound) bool { return b.Definition == "" }, 1)
	slices.SortStableFunc(valued, func(a, b wire.Bound) int { return cmp.Compare(*a.Value, *b.Value) })
	choose(valued, func(b wire.Bound) bool { return b.Hypotheses == wire.Met }, 1)
	return chosen
}

// lastStep gives each bound a row, since as curves many of them would lie on one another.
func lastStep(e wire.Experiment) Chart {
	const mostRows, longestLabel = 20, 24
	c := Chart{Name: "last-step", Title: "Every bound at the last step", spare: 0.08, x: axis{label: "bound on the gap", log: true}}
	rows := slices.DeleteFunc(slices.Clone(e.Bounds), func(b wire.Bound) bool { return b.Value == nil || !c.x.shows(*b.Value) })
	if len(rows) == 0 {
		return c
	}
	if len(rows) > mostRows {
		c.remark(fmt.Sprintf("The last %d of %d are drawn.", mostRows, len(rows)))
		rows = rows[len(rows)-mostRows:]
	}
	slices.SortStableFunc(rows, func(a, b wire.Bound) int { return cmp.Compare(*a.Value, *b.Value) })
	var met, unmet []point
	for i, b := range rows {
		c.y.ticks = append(c.y.ticks, plot.Tick{Value: float64(i), Label: terminal.Inert(syntax.Shorten(b.ID, longestLabel)) + "  "})
		if b.Hypotheses == wire.Met {
			met = append(met, at(*b.Value, float64(i)))
		} else {
			unmet = append(unmet, at(*b.Value, float64(i)))
		}
	}
	c.y.fixed, c.height = span{-0.6, float64(len(rows)) - 0.4}, max(panelHeight, 30+legendRow*vg.Length(len(rows)))
	upright := func(x float64) []point { return []point{at(x, c.y.fixed.lo), at(x, c.y.fixed.hi)} }
	if e.Gap != nil {
		c.add(series{"measured gap", black, thin, upright(e.Gap.Mean)})
	}
	if *rows[len(rows)-1].Value >= e.Setting.LossRange {
		c.add(series{"vacuous from here", colour(1), thin, upright(e.Setting.LossRange)})
	}
	c.add(series{"hypotheses met", colour(0), discs, met})
	c.add(series{"no guarantee", colour(0), rings, unmet})
	return c
}

func byEpoch(name, title string, y axis) Chart {
	return Chart{Name: name, Title: title, height: panelHeight, x: axis{label: "epoch"}, y: y, marked: true}
}

func drawable(charts ...Chart) []Chart {
	return slices.DeleteFunc(charts, func(c Chart) bool { return len(c.series) == 0 })
}

// cutAtTrivial ends the axis at the loss's range, above which a bound says nothing.
func (c *Chart) cutAtTrivial(lossRange float64) {
	if lossRange <= 0 {
		return
	}
	var beyond []string
	c.series = slices.DeleteFunc(c.series, func(s series) bool {
		within := slices.ContainsFunc(s.points, func(p point) bool { return p.y <= lossRange })
		if !within && s.label != "" {
			beyond = append(beyond, s.label)
		} else if slices.ContainsFunc(s.points, func(p point) bool { return p.y > lossRange }) {
			c.y.fixed = span{0, min(lossRange, hugest)}
		}
		return !within
	})
	if beyond != nil {
		c.remark(fmt.Sprintf("Above %g throughout, and not drawn: %s.", lossRange, strings.Join(beyond, ", ")))
	}
}

// boundSeries never shows a bound without the status of its hypotheses.
func boundSeries(label string, colour color.NRGBA, b wire.Bound, points []point) series {
	switch b.Hypotheses {
	case wire.Met:
		return series{label, colour, solid, points}
	case wire.Violated:
		return series{label + " (violated)", colour, dashed, points}
	}
	return series{label + " (unchecked)", colour, dotted, points}
}

// A measure picks one quantity of an epoch, or nil.
type measure func(wire.EpochPoint) *wire.Band

func trainError(p wire.EpochPoint) *wire.Band   { return p.TrainError }
func testError(p wire.EpochPoint) *wire.Band    { return p.TestError }
func gap(p wire.EpochPoint) *wire.Band          { return p.Gap }
func discrepancy(p wire.EpochPoint) *wire.Band  { return bandOf(p.Gradients.Discrepancy) }
func gradientNorm(p wire.EpochPoint) *wire.Band { return bandOf(p.Gradients.GradNorm2) }
func incoherence(p wire.EpochPoint) *wire.Band  { return bandOf(p.Gradients.Incoherence) }

func gradientVariance(p wire.EpochPoint) *wire.Band { return bandOf(p.Gradients.GradVariance) }
func batchIncoherence(p wire.EpochPoint) *wire.Band { return bandOf(p.Gradients.BatchIncoherence) }
func fixedDiscrepancy(p wire.EpochPoint) *wire.Band { return bandOf(p.Gradients.FixedDiscrepancy) }

func bandOf(s *wire.Statistic) *wire.Band {
	if s == nil {
		return nil
	}
	return &s.Band
}

// fewRuns is the number of runs if it is 2 or 3, and otherwise 0. Their interval is so wide that a band would hide all else.
func fewRuns(e wire.Experiment) int {
	if runs := e.Runs - len(e.Diverged); runs == 2 || runs == 3 {
		return runs
	}
	return 0
}

// estimate is a number that comes from all the runs together, so that a few runs give it one line and no band.
func estimate(e wire.Experiment, x, y, lo, hi float64) point {
	if fewRuns(e) > 0 {
		return at(x, y)
	}
	return banded(x, y, lo, hi)
}

func curve(e wire.Experiment, of measure) (points []point) {
	for _, p := range e.Series {
		if band := of(p); band != nil && fewRuns(e) > 0 {
			points = append(points, point{p.Epoch, band.Mean, band.Min, band.Max, fewRuns(e)})
		} else if band != nil {
			points = append(points, banded(p.Epoch, band.Mean, band.Lo, band.Hi))
		}
	}
	return thinned(points)
}

func boundCurve(e wire.Experiment, b wire.Bound) (points []point) {
	for _, p := range b.Series {
		points = append(points, estimate(e, p.Epoch, p.Value, p.Lo, p.Hi))
	}
	return thinned(points)
}

func plusTrainError(e wire.Experiment, b wire.Bound) (points []point) {
	errors := map[int]*wire.Band{}
	for _, p := range e.Series {
		errors[p.Step] = p.TrainError
	}
	for _, p := range b.Series {
		if band := errors[p.Step]; band != nil {
			points = append(points, estimate(e, p.Epoch, band.Mean+p.Value, band.Lo+p.Lo, band.Hi+p.Hi))
		}
	}
	return thinned(points)
}

// thinned keeps as many points as a panel can show.
func thinned(points []point) []point { return evenly(points, 100) }

// evenly keeps at most so many items, with both ends.
func evenly[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	kept := make([]T, most)
	for i := range kept {
		kept[i] = items[int(math.Round(float64(i)*float64(len(items)-1)/float64(most-1)))]
	}
	return kept
}
