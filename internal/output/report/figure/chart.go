// Package figure draws results as charts, in SVG and PDF.
package figure

import (
	"bytes"
	"image/color"
	"io"
	"math"
	"slices"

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
}

type series struct {
	label  string
	colour color.NRGBA
	stroke stroke
	// points are joined, but not across one that the axes cannot show.
	points []point
}

// point has a band from lo to hi.
type point struct{ x, y, lo, hi float64 }

func at(x, y float64) point { return point{x, y, y, y} }

type stroke int

const (
	solid stroke = iota
	thick
	dashed
	dotted
	rings // at the points, which are not joined
	bars
)

// The palette is Okabe and Ito's, which colour-blind readers can tell apart, with their yellow darkened and two more.
var (
	palette = []color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff}, {0xe6, 0x9f, 0x00, 0xff},
		{0x56, 0xb4, 0xe9, 0xff}, {0x6a, 0x3d, 0x9a, 0xff}, {0x8c, 0x87, 0x1a, 0xff}, {0x88, 0x22, 0x22, 0xff},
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
	const mostSeries = 40
	if len(c.series) < mostSeries && slices.ContainsFunc(s.points, c.shows) {
		c.series = append(c.series, s)
	}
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
	c.x.apply(&p.X, xs, 0.02)
	c.y.apply(&p.Y, ys, 0.05)
	legendHeight := c.fullHeight() - c.height
	p.Draw(draw.Crop(canvas, 1, -4, legendHeight+1, -2))

	cells, _ := c.legend()
	for _, cell := range cells {
		origin := vg.Point{X: cell.x, Y: legendHeight - legendRow*vg.Length(cell.row) - legendRow/2 - 2}
		cell.series.mark(&canvas, []vg.Point{origin, origin.Add(vg.Point{X: swatch / 2}), origin.Add(vg.Point{X: swatch})}, true)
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

// seriesPlotter draws all the bands, and then the lines over them.
type seriesPlotter struct{ Chart }

func (c seriesPlotter) Plot(canvas draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&canvas)
	place := func(x, y float64) vg.Point {
		// Far enough outside to be clipped at nearly the right angle.
		const far = 1e5
		if c.y.log {
			y = max(y, tiniest)
		}
		return vg.Point{X: toX(x), Y: min(max(toY(min(max(y, -hugest), hugest)), -far), far)}
	}
	for _, s := range c.series {
		for _, run := range c.runs(s) {
			if !slices.ContainsFunc(run, func(pt point) bool { return pt.lo < pt.hi }) {
				continue
			}
			outline := make([]vg.Point, 2*len(run))
			for i, pt := range run {
				outline[i], outline[len(outline)-1-i] = place(pt.x, pt.lo), place(pt.x, pt.hi)
			}
			canvas.FillPolygon(color.NRGBA{s.colour.R, s.colour.G, s.colour.B, 0x2c}, canvas.ClipPolygonXY(outline))
		}
	}
	for _, s := range c.series {
		for _, run := range c.runs(s) {
			line := make([]vg.Point, len(run))
			for i, pt := range run {
				if line[i] = place(pt.x, pt.y); s.stroke == bars {
					canvas.FillPolygon(s.colour, []vg.Point{place(pt.x-0.45, 0), place(pt.x-0.45, pt.y), place(pt.x+0.45, pt.y), place(pt.x+0.45, 0)})
				}
			}
			s.mark(&canvas, line, false)
		}
	}
}

// runs cuts a series at the points that cannot be shown.
func (c Chart) runs(s series) (runs [][]point) {
	start := 0
	for i, p := range append(slices.Clip(s.points), at(math.NaN(), 0)) {
		if !c.shows(p) {
			if i > start {
				runs = append(runs, s.points[start:i])
			}
			start = i + 1
		}
	}
	return runs
}

// mark draws a series along a line, or its swatch of three points in the legend.
func (s series) mark(canvas *draw.Canvas, line []vg.Point, isSwatch bool) {
	const fewPoints = 8
	style := draw.LineStyle{Color: s.colour, Width: 1.3}
	glyph := draw.GlyphStyle{Color: s.colour, Radius: 1.8, Shape: draw.CircleGlyph{}}
	switch s.stroke {
	case bars:
		return
	case thick:
		style.Width = 2
	case dashed:
		style.Dashes = []vg.Length{4.5, 2.5}
	case dotted:
		style.Dashes = []vg.Length{1.3, 2}
	case rings:
		glyph.Radius, glyph.Shape = 3.5, draw.RingGlyph{}
		if isSwatch {
			line = line[1:2]
		}
	}
	if s.stroke != rings {
		canvas.StrokeLines(style, canvas.ClipLinesXY(line)...)
	}
	if s.stroke == rings || !isSwatch && len(line) <= fewPoints {
		for _, p := range line {
			canvas.DrawGlyph(glyph, p)
		}
	}
}
