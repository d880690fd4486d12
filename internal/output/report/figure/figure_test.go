package figure

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/testkit/sample"
)

func TestAScalarClaimIsDrawnWhereItsHypothesesHold(t *testing.T) {
	chart, ok := OfClaim(sample.Check().Results[1])
	if !ok || len(chart.series) != 3 {
		t.Fatalf("%+v", chart)
	}
	left, right, marks := chart.series[0].points, chart.series[1].points, chart.series[2]
	for i, p := range left {
		if p.x >= 0.5 && (p.y != p.x*p.x || right[i].y != p.x) || p.x < 0.5 && !math.IsNaN(p.y) {
			t.Errorf("at %g the sides are %g and %g", p.x, p.y, right[i].y)
		}
	}
	if len(left) < 100 || marks.label != "counterexample" || !slices.Equal(marks.points, []point{at(2, 4), at(2, 2)}) {
		t.Errorf("%d points, and %+v", len(left), marks)
	}
}

func TestRoundingErrorIsNotDrawn(t *testing.T) {
	s, _ := sliceThrough(wire.Result{
		ID: "c", Source: "claim c\nfor x in (0, 1e-6]\nshow (1 - cos(x))/x^2 <= 1/2", Link: "(1 - cos(x))/x^2 <= 1/2",
		Point: wire.Point{{Name: "x", Value: wire.Value{Text: "1e-6"}}},
	})
	if s.drawn() == 0 {
		t.Fatal("nothing is drawn")
	}
	for _, p := range s.left {
		if math.Abs(p.y-0.5) > 0.01 {
			t.Errorf("at %g the left side is drawn as %g", p.x, p.y)
		}
	}
}

func TestOtherClaimsShowTheirMargins(t *testing.T) {
	chart, ok := OfClaim(sample.Check().Results[2])
	if !ok || chart.Name != "margins" || chart.series[0].points[0] != at(-0.5, 60) {
		t.Errorf("%+v", chart)
	}
	if _, ok := OfClaim(sample.Check().Results[3]); ok {
		t.Error("a vacuous claim has a chart")
	}
}

func TestABoundWhoseHypothesesFailIsDrawnAndLabelledSo(t *testing.T) {
	errors := OfExperiment(sample.Train().Experiments[0])[0]
	violated, met := errors.series[2], errors.series[3]
	if violated.label != "efld.theorem2 (violated)" || violated.stroke != dashed || met.label != "efld.unconditional" || met.stroke != solid {
		t.Errorf("%+v and %+v", violated, met)
	}
	if last := met.points[2]; math.Abs(last.y-0.7) > 1e-12 || last.lo >= last.y || last.hi <= last.y {
		t.Errorf("training error 0.1 plus the bound 0.6 is drawn as %+v", last)
	}
}

func TestASweepVariesOneSetting(t *testing.T) {
	var got []string
	for _, sweep := range OfSweeps(sample.Train()) {
		lines := sweep.Charts[0].series
		got = append(got, sweep.Title+": "+lines[0].label+", "+lines[len(lines)-1].label)
	}
	want := []string{
		"The sweep over alpha (gaussian noise): alpha 0.5, alpha 2", "The sweep over alpha (gaussian noise, labels 20% random): alpha 0.5, alpha 2",
		"Label noise (gaussian noise, alpha 0.5): 0% random, 20% random", "Label noise (gaussian noise, alpha 2): 0% random, 20% random",
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestAnySettingCanBeSwept(t *testing.T) {
	train := sample.Train()
	for i := range train.Experiments {
		point := train.Experiments[i].Sweep
		point.Alpha, point.LabelNoise, point.N, point.Clip = 1, 0, 100*(1+i/2), float64(1+i%2)
	}
	var got []string
	for _, sweep := range OfSweeps(train) {
		lines := sweep.Charts[0].series
		got = append(got, sweep.Title+": "+lines[0].label+", "+lines[1].label)
	}
	want := []string{
		"The sweep over n (gaussian noise, alpha 1, clip 1): n 100, n 200", "The sweep over n (gaussian noise, alpha 1, clip 2): n 100, n 200",
		"The sweep over clip (gaussian noise, alpha 1, n 100): clip 1, clip 2", "The sweep over clip (gaussian noise, alpha 1, n 200): clip 1, clip 2",
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestTwoOrThreeRunsAreLines(t *testing.T) {
	for _, runs := range [][]float64{{0.25, 0.5}, {0.125, 0.25, 0.75}} {
		e := sample.Train().Experiments[0]
		e.Runs, e.Diverged = len(runs)+1, []wire.DivergedRun{{}}
		mean := 0.0
		for _, run := range runs {
			mean += run / float64(len(runs))
		}
		for _, p := range e.Series {
			*p.TestError = wire.Band{Mean: mean, Lo: 0, Hi: 1, Min: runs[0], Max: runs[len(runs)-1]}
		}
		charts := OfExperiment(e)
		for i, run := range runs {
			if s := charts[0].series[i]; s.colour != black || math.Abs(s.points[0].y-run) > 1e-12 || (s.label == "") != (i > 0) {
				t.Errorf("the run at %g is drawn as %+v", run, s)
			}
		}
		for _, chart := range charts {
			for _, s := range chart.series {
				if slices.ContainsFunc(s.points, func(p point) bool { return p.lo != p.hi }) {
					t.Errorf("%d runs: %s has a band in %s", len(runs), s.label, chart.Name)
				}
			}
		}
	}
}

func TestAChartHasAFewCurvesAndTheUsersBoundIsOne(t *testing.T) {
	var train wire.Train
	for setting := range 12 {
		e := sample.Train().Experiments[0]
		e.Sweep.Alpha = float64(1 + setting)
		for i := range 9 {
			b := e.Bounds[1]
			b.ID = fmt.Sprint("more", i)
			e.Bounds = append(e.Bounds, b)
		}
		e.Bounds[len(e.Bounds)-1].Definition = "bound more8"
		train.Experiments = append(train.Experiments, e)
	}
	for name, chart := range Files(report.Document{Trains: []wire.Train{train}}) {
		if len(chart.series) > 5 {
			t.Errorf("%s has %d curves", name, len(chart.series))
		}
	}
	charts := OfExperiment(train.Experiments[0])
	if own, rows := charts[1].series[0].label, len(charts[2].y.ticks); own != "more8" || rows != 11 {
		t.Errorf("the first curve is %s, and the last step has %d bounds", own, rows)
	}
	if caption := OfSweeps(train)[0].Charts[0].Caption; caption != "5 of the 12 settings are drawn." {
		t.Errorf("the caption is %q", caption)
	}
}

func TestTextStaysTextInFilesAndTheirNames(t *testing.T) {
	const text = `/../<script>&"\)`
	check, train := sample.Tainted(text, false)
	train.Experiments[1].Name = strings.ToUpper(train.Experiments[0].Name)
	count, d := 0, report.Document{Checks: []wire.Check{check}, Trains: []wire.Train{train}}
	for name, chart := range Files(d) {
		var image bytes.Buffer
		if err := chart.SVG(&image); err != nil || xml.Unmarshal(image.Bytes(), new(struct{})) != nil || strings.Contains(image.String(), "<script") {
			t.Errorf("%s: %v: %s", name, err, &image)
		}
		if count++; !regexp.MustCompile(`^[a-z0-9_][-a-z0-9_]*$`).MatchString(name) {
			t.Errorf("a file is named %q", name)
		}
	}
	if distinct := len(maps.Collect(Files(d))); distinct != count || count < 20 {
		t.Errorf("%d names for %d charts", distinct, count)
	}
	var pdf bytes.Buffer
	if err := OfExperiment(train.Experiments[0])[0].PDF(&pdf); err != nil || !bytes.HasPrefix(pdf.Bytes(), []byte("%PDF-")) {
		t.Errorf("%v: %.20q", err, &pdf)
	}
}

func TestExtremeNumbersAreDrawnOrLeftOut(t *testing.T) {
	notANumber := regexp.MustCompile(`NaN|Inf`)
	for _, scale := range []float64{0, -1, 5e-324, 1e-100, 1e-30, 1e99, math.MaxFloat64 / 100} {
		for _, offset := range []float64{0, 1} {
			train := sample.Edit(sample.Train(), true, func(x float64) float64 { return offset + scale*x })
			train.Experiments = train.Experiments[:3]
			for name, chart := range Files(report.Document{Trains: []wire.Train{train}}) {
				var image strings.Builder
				if err := chart.SVG(&image); err != nil || notANumber.MatchString(image.String()) {
					t.Fatalf("%g + %g x, %s: %v: %s", offset, scale, name, err, &image)
				}
			}
		}
	}
	chart, _ := marginsChart([]int{math.MaxInt, -5, math.MaxInt})
	if err := chart.SVG(io.Discard); err != nil || chart.series[0].points[0].y != 50 {
		t.Errorf("%v: %+v", err, chart)
	}
}

func TestALegendLeavesRoomForAWiderFont(t *testing.T) {
	const dejaVu = 1.14 // its width over Liberation Sans's
	for _, label := range []string{"alpha 1", "alpha 0.01 (violated)", "bound.haghifam (violated)"} {
		cells, _ := Chart{series: []series{{label: label}, {label: label}}}.legend()
		if end := cells[0].x + swatch + 4 + dejaVu*legendStyle().Width(label); cells[1].row != 0 || end > cells[1].x {
			t.Errorf("%q ends at %v, and the next entry starts at %v of row %d", label, end, cells[1].x, cells[1].row)
		}
	}
}
