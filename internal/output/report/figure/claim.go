package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// OfClaim plots both sides of a scalar claim, or else the spread of a claim's margins.
func OfClaim(r wire.Result) (chart Chart, ok bool) {
	if s, ok := sliceThrough(r); ok {
		return sidesChart(r, s), true
	}
	return marginsChart(r.Margins)
}

func sidesChart(r wire.Result, s slice) Chart {
	marked := "tightest tried"
	if r.Verdict == wire.Refuted {
		marked = "counterexample"
	}
	c := Chart{Name: "sides", Title: "Both sides, along " + s.variable, height: claimHeight, x: axis{label: s.variable}}
	c.Caption = "Both sides along " + s.variable
	if len(r.Point) > 1 {
		c.Caption += ", with the other variables as at the marked point"
	}
	if s.partial {
		c.Caption += ", where the hypotheses hold"
	}
	c.Caption += "."
	marks := []point{at(s.at, value(r.LHS)), at(s.at, value(r.RHS))}
	c.y.fixed = viewOf(slices.Concat(s.left, s.right), marks)
	c.add(series{"left side", colour(0), thick, s.left})
	c.add(series{"right side", colour(1), dashed, s.right})
	c.add(series{marked, black, rings, marks})
	return c
}

func value(e *wire.Enclosure) float64 {
	if e != nil {
		if v, err := strconv.ParseFloat(e.Lo, 64); err == nil {
			return v
		}
	}
	return math.NaN()
}

// viewOf is a range that holds the marks and the bulk of the curves, but not a pole.
func viewOf(curves, marks []point) span {
	heights := func(points []point) (ys []float64) {
		for _, p := range points {
			if (axis{}).shows(p.y) {
				ys = append(ys, p.y)
			}
		}
		return ys
	}
	ys := heights(curves)
	slices.Sort(ys)
	bulk := spanOf(append(heights(marks), ys[len(ys)/5], ys[len(ys)*4/5])...)
	all := spanOf(append(ys, bulk.lo, bulk.hi)...)
	if bulk.size() > 0 {
		all = span{max(all.lo, bulk.lo-2*bulk.size()), min(all.hi, bulk.hi+2*bulk.size())}
	}
	return span{all.lo - all.size()/15, all.hi + all.size()/15}
}

func marginsChart(margins []int) (Chart, bool) {
	const mostBins = 40
	margins = margins[:min(len(margins), mostBins)]
	c := Chart{
		Name: "margins", Title: "The spread of the margins", height: claimHeight,
		x: axis{label: "relative margin"}, y: axis{label: "% of points"},
	}
	total, last, tallest := 0.0, 5, 0.0
	for k, n := range margins {
		if n > 0 {
			total, last = total+float64(n), max(last, k)
		}
	}
	if total == 0 {
		return Chart{}, false
	}
	var heights []point
	for k, n := range margins {
		if n > 0 {
			// Bin k is from 10^-k to 10^(1-k).
			heights = append(heights, at(0.5-float64(k), 100*float64(n)/total))
			tallest = max(tallest, 100*float64(n)/total)
		}
	}
	c.x.fixed, c.y.fixed = span{-float64(last), 1}, span{0, 1.05 * tallest}
	c.x.ticks = []plot.Tick{{Label: "1"}}
	for stride, k := 1+last/7, 1+last/7; k <= last; k += stride {
		c.x.ticks = append(c.x.ticks, plot.Tick{Value: -float64(k), Label: fmt.Sprint("1e-", k)})
	}
	c.add(series{colour: colour(0), stroke: bars, points: heights})
	return c, true
}
