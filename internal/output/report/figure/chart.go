// Package figure draws results as charts, in SVG and PDF.
package figure

import (
	"bytes"
	"image/color"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
)

// Chart is one panel. Its title and caption are for the page or paper around it, and are not drawn.
type Chart struct {
	// Name tells it from the other panels of its claim or experiment.
	Name           string
	Title, Caption string
	x, y           axis
	height         vg.Length // without the legend
	series         []series
	// marked gives each curve a sign at a few places, so that it can be followed where curves meet, and in print.
	marked bool
	// spare is a share of the range of x to leave free at each end.
	spare float64
}

type series struct {
	label  string
	colour color.NRGBA
	stroke stroke
	// points are joined, but not across one that the axes cannot show.
	points []point
}

// point has a band from lo to hi. If it stands for a few runs, y is their mean, and lo and hi are the least and the greatest.
type point struct {
	x, y, lo, hi float64
	fewRuns      int
}

func at(x, y float64) point             { return point{x: x, y: y, lo: y, hi: y} }
func banded(x, y, lo, hi float64) point { return point{x: x, y: y, lo: lo, hi: hi} }

type stroke int

const (
	solid stroke = iota
	thick
	dashed
	dotted
	thin  // with no mark at any point
	rings // at the points, which are not joined
	discs // the same
	bars
)

// The palette is from Okabe and Ito's, which colour-blind readers can tell apart. No chart has more curves than it has colours.
var (
	palette = []color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff}, {0xe6, 0x9f, 0x00, 0xff},
	}
	black = color.NRGBA{0x1a, 0x1a, 0x1a, 0xff}
	grey  = color.NRGBA{0x80, 0x80, 0x80, 0xff}
	sans  = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}
)

func colour(i int) color.NRGBA { return palette[i%len(palette)] }

const (
	width       vg.Length = 280
	panelHeight vg.Length = 170
	claimHeight vg.Length = 130
	legendRow   vg.Length = 11.5
)

// SVG writes the chart as an image that can also stand inside a web page.
func (c Chart) SVG(w io.Writer) error {
	canvas := vgsvg.New(width, c.fullHeight())
	c.draw(draw.New(canvas))
	var image bytes.Buffer
	if _, err := canvas.WriteTo(&image); err != nil {
		return err
	}
	_, element, _ := bytes.Cut(image.Bytes(), []byte("<svg"))
	// The other two fonts have the same widths.
	element = bytes.ReplaceAll(element, []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,Helvetica,sans-serif"))
	_, err := w.Write(append([]byte("<svg"), element...))
	return err
}

// PDF writes the chart as a page of its own size, with its font.
func (c Chart) PDF(w io.Writer) error {
	canvas := vgpdf.New(width, c.fullHeight())
	c.draw(draw.New(canvas))
	_, err := canvas.WriteTo(w)
	return err
}

// add keeps a series only if some of it can be drawn.
func (c *Chart) add(s series) {
	lines := s.byRun()
	if len(lines) > 1 && s.stroke == thick {
		s.stroke = solid
	}
	for _, line := range lines {
		if slices.ContainsFunc(line, c.shows) {
			c.series, s.label = append(c.series, series{s.label, s.colour, s.stroke, line}), ""
			if len(lines) > 1 {
				c.remark("Each run has a line. Where two runs cross, their lines touch.")
			}
		}
	}
}

// remark adds a sentence to the caption, once.
func (c *Chart) remark(sentence string) {
	if !strings.Contains(c.Caption, sentence) {
		c.Caption = strings.TrimSpace(c.Caption + " " + sentence)
	}
}

// byRun is the series itself, or its few runs from the lowest to the highest. The mean and the two ends give a third run.
func (s series) byRun() [][]point {
	if len(s.points) == 0 || s.points[0].fewRuns == 0 {
		return [][]point{s.points}
	}
	var lowest, middle, highest []point
	for _, p := range s.points {
		lowest, highest = append(lowest, at(p.x, p.lo)), append(highest, at(p.x, p.hi))
		if p.fewRuns == 3 {
			middle = append(middle, at(p.x, min(max(3*p.y-p.lo-p.hi, p.lo), p.hi)))
		}
	}
	return [][]point{lowest, middle, highest}
}

func (c Chart) shows(p point) bool { return c.x.shows(p.x) && c.y.shows(p.y) }

func (c Chart) draw(canvas draw.Canvas) {
	p := plot.New()
	p.BackgroundColor = nil
	var xs, ys []float64
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 0xe4}
	p.Add(grid)
	for _, s := range c.series {
		for _, pt := range s.points {
			if c.shows(pt) {
				xs, ys = append(xs, pt.x), append(ys, pt.y, pt.hi)
				// On a log scale, a band that nears 0 would flatten all else.
				if !c.y.log || pt.lo > pt.y/10 {
					ys = append(ys, pt.lo)
				}
			}
		}
	}
	p.Add(seriesPlotter{c})
	c.x.apply(&p.X, xs, max(c.spare, 0.02))
	c.y.apply(&p.Y, ys, 0.05)
	legendHeight := c.fullHeight() - c.height
	p.Draw(draw.Crop(canvas, 1, -4, legendHeight+1, -2))

	cells, _ := c.legend()
	for _, cell := range cells {
		origin := vg.Point{X: cell.x, Y: legendHeight - legendRow*vg.Length(cell.row) - legendRow/2 - 2}
		cell.series.mark(&canvas, []vg.Point{origin, origin.Add(vg.Point{X: swatch / 2}), origin.Add(vg.Point{X: swatch})}, true, c.marked)
		c.sign(&canvas, cell.series, origin.Add(vg.Point{X: swatch / 2}))
		canvas.FillText(legendStyle(), origin.Add(vg.Point{X: swatch + 4}), cell.series.label)
	}
}

type legendCell struct {
	series series
	x      vg.Length
	row    int
}

const swatch vg.Length = 16

func legendStyle() draw.TextStyle {
	return draw.TextStyle{Color: black, Font: font.From(sans, 8), YAlign: -0.4, Handler: plot.DefaultTextHandler}
}

// legend sets the labels in as many equal columns as fit, under the plot, where they hide no data.
func (c Chart) legend() (cells []legendCell, rows int) {
	// A viewer with neither Liberation Sans nor Arial often takes DejaVu Sans, which is this much wider.
	const widerFont = 1.15
	widest := vg.Length(1)
	for _, s := range c.series {
		if s.label = terminal.Inert(s.label); s.label != "" {
			cells, widest = append(cells, legendCell{series: s}), max(widest, swatch+8+widerFont*legendStyle().Width(s.label))
		}
	}
	columns := max(int(width/widest), 1)
	left := max(width-widest*vg.Length(min(columns, len(cells))), 0) / 2
	for i := range cells {
		cells[i].x, cells[i].row = left+2+widest*vg.Length(i%columns), i/columns
	}
	return cells, (len(cells) + columns - 1) / columns
}

func (c Chart) fullHeight() vg.Length {
	_, rows := c.legend()
	return c.height + legendRow*vg.Length(rows) + 4
}
