package figure

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
)

// Numbers past these are not drawn, so that no range overflows.
const (
	tiniest = 1e-100
	hugest  = 1e100
)

type axis struct {
	label string
	log   bool
	// fixed, unless it is zero, replaces the range of the data.
	fixed span
	// ticks, if there are any, replace the automatic ones.
	ticks []plot.Tick
}

type span struct{ lo, hi float64 }

func (s span) size() float64 { return s.hi - s.lo }

func spanOf(values ...float64) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, v := range values {
		s = span{min(s.lo, v), max(s.hi, v)}
	}
	return s
}

func (a axis) shows(v float64) bool { return math.Abs(v) <= hugest && (!a.log || v >= tiniest) }

// apply fits an axis to the values, with a share of their range to spare at each end.
func (a axis) apply(to *plot.Axis, values []float64, spare float64) {
	var scaled []float64
	for _, v := range values {
		switch {
		case !a.shows(v):
		case a.log:
			scaled = append(scaled, math.Log10(v))
		default:
			scaled = append(scaled, v)
		}
	}
	s := spanOf(scaled...)
	switch {
	case a.fixed.size() > 0:
		s = a.fixed
	case len(scaled) == 0:
		s = span{0, 1}
	default:
		s = span{s.lo - spare*s.size(), s.hi + spare*s.size()}
	}
	if size := max(math.Abs(s.lo), math.Abs(s.hi)); a.log && s.size() < 1 {
		s = span{s.lo - (1-s.size())/2, s.hi + (1-s.size())/2}
	} else if s.size() <= max(1e-9*size, tiniest) {
		if size < tiniest {
			size = 1
		}
		s = span{s.lo - size/2, s.hi + size/2}
	}

	to.Min, to.Max, to.Tick.Marker = s.lo, s.hi, plot.ConstantTicks(linearTicks(s))
	if a.log {
		to.Min, to.Max = math.Pow(10, s.lo), math.Pow(10, s.hi)
		to.Scale, to.Tick.Marker = plot.LogScale{}, plot.ConstantTicks(logTicks(s))
	}
	if a.ticks != nil {
		to.Tick.Marker = plot.ConstantTicks(a.ticks)
	}
	to.Label.Text, to.Label.TextStyle.Font, to.Label.Padding = terminal.Inert(a.label), sans, 2
	to.Tick.Label.Font, to.Tick.Length, to.Padding = font.From(sans, 8), 3, 0
	to.Color, to.Tick.Color = grey, grey
}

// linearTicks marks three to six round numbers.
func linearTicks(s span) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10(s.size()/6)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if s.size()/(step*factor) <= 6 {
			step *= factor
			break
		}
	}
	for k := math.Ceil(s.lo / step); k*step <= s.hi; k++ {
		ticks = append(ticks, tick(k*step))
	}
	return ticks
}

// logTicks takes a span of exponents. It marks powers of 10, and 2 and 5 times them if they are few.
func logTicks(exponents span) (ticks []plot.Tick) {
	stride, multiples := math.Ceil(exponents.size()/7), []float64{1}
	if exponents.size() < 2.2 {
		multiples = []float64{1, 2, 5}
	}
	for k := stride * math.Floor(exponents.lo/stride); k <= exponents.hi; k += stride {
		for _, m := range multiples {
			if e := k + math.Log10(m); exponents.lo <= e && e <= exponents.hi {
				ticks = append(ticks, tick(m*math.Pow(10, k)))
			}
		}
	}
	return ticks
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

func tick(v float64) plot.Tick {
	if v == 0 {
		return plot.Tick{Label: "0"}
	}
	// Rounding drops the error of k*step.
	round, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 12, 64), 64)
	return plot.Tick{Value: v, Label: shortExponent.Replace(strconv.FormatFloat(round, 'g', -1, 64))}
}
