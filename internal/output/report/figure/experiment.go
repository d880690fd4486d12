package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// OfExperiment draws the errors, the bounds and the gradient statistics, by epoch.
func OfExperiment(e wire.Experiment) []Chart {
	errors := byEpoch("errors", "Test error, and training error + each bound", axis{label: "error"})
	errors.add(series{"test error", black, thick, curve(e, testError)})
	errors.add(series{"training error", grey, thick, curve(e, trainError)})
	bounds := byEpoch("bounds", "The bounds, on a log scale", axis{label: "bound on the gap", log: true})
	for i, b := range e.Bounds {
		errors.add(boundSeries(b.ID, colour(i), b, plusTrainError(e, b)))
		bounds.add(boundSeries(b.ID, colour(i), b, boundCurve(b)))
	}
	errors.cutAtTrivial(e.Setting.LossRange)
	bounds.add(series{"measured gap", black, thick, curve(e, gap)})
	bounds.Caption = "The gap is drawn where it is positive."

	gradients := byEpoch("gradients", "Gradient statistics", axis{label: "mean squared norm", log: true})
	gradients.add(series{"discrepancy", colour(0), solid, curve(e, discrepancy)})
	gradients.add(series{"gradient", colour(1), solid, curve(e, gradientNorm)})
	gradients.add(series{"incoherence", colour(2), solid, curve(e, incoherence)})
	gradients.Caption = "Theorem 2 sums the discrepancy: the squared distance between the gradients at a training point and at a held-out one."
	return drawable(errors, bounds, gradients)
}

func byEpoch(name, title string, y axis) Chart {
	return Chart{Name: name, Title: title, height: panelHeight, x: axis{label: "epoch"}, y: y}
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
		if !within {
			beyond = append(beyond, s.label)
		} else if slices.ContainsFunc(s.points, func(p point) bool { return p.y > lossRange }) {
			c.y.fixed = span{0, min(lossRange, hugest)}
		}
		return !within
	})
	if beyond != nil {
		c.Caption = fmt.Sprintf("Above %g throughout, and not drawn: %s.", lossRange, strings.Join(beyond, ", "))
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

func bandOf(s *wire.Statistic) *wire.Band {
	if s == nil {
		return nil
	}
	return &s.Band
}

func curve(e wire.Experiment, of measure) (points []point) {
	for _, p := range e.Series {
		if band := of(p); band != nil {
			points = append(points, point{p.Epoch, band.Mean, band.Lo, band.Hi})
		}
	}
	return thinned(points)
}

func boundCurve(b wire.Bound) (points []point) {
	for _, p := range b.Series {
		points = append(points, point{p.Epoch, p.Value, p.Lo, p.Hi})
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
			points = append(points, point{p.Epoch, band.Mean + p.Value, band.Lo + p.Lo, band.Hi + p.Hi})
		}
	}
	return thinned(points)
}

// thinned keeps as many points as a panel can show, evenly, with both ends.
func thinned(points []point) []point {
	const most = 100
	if len(points) <= most {
		return points
	}
	kept := make([]point, most)
	for i := range kept {
		kept[i] = points[int(math.Round(float64(i)*float64(len(points)-1)/(most-1)))]
	}
	return kept
}
