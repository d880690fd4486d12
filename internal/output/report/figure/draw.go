package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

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
			canvas.FillPolygon(color.NRGBA{s.colour.R, s.colour.G, s.colour.B, 0x24}, canvas.ClipPolygonXY(outline))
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
			s.mark(&canvas, line, false, c.marked)
			c.signs(&canvas, s, line)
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
func (s series) mark(canvas *draw.Canvas, line []vg.Point, isSwatch, marked bool) {
	fewPoints := 8
	if marked {
		fewPoints = 1
	}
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
	case thin:
		style.Width = 0.8
	case rings:
		glyph.Radius, glyph.Shape = 3.5, draw.RingGlyph{}
	case discs:
		glyph.Radius = 3.5
	}
	apart := s.stroke == rings || s.stroke == discs
	if !apart {
		canvas.StrokeLines(style, canvas.ClipLinesXY(line)...)
	} else if isSwatch {
		line = line[1:2]
	}
	if apart || !isSwatch && s.stroke != thin && len(line) <= fewPoints {
		for _, p := range line {
			canvas.DrawGlyph(glyph, p)
		}
	}
}

// shapes go with the colours of the palette.
var shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{}, draw.RingGlyph{}}

func (c Chart) sign(canvas *draw.Canvas, s series, at vg.Point) {
	if i := slices.Index(palette, s.colour); c.marked && i >= 0 {
		canvas.DrawGlyph(draw.GlyphStyle{Color: s.colour, Radius: 2.5, Shape: shapes[i]}, at)
	}
}

// signs staggers the places, so that curves which coincide all show.
func (c Chart) signs(canvas *draw.Canvas, s series, line []vg.Point) {
	const places = 3
	offset := math.Mod(0.2+0.4*float64(slices.Index(palette, s.colour)), 1)*0.9 + 0.1
	for k := 0; k < places && len(line) > 1; k++ {
		x := line[0].X + (line[len(line)-1].X-line[0].X)*vg.Length((float64(k)+offset)/places)
		if i := slices.IndexFunc(line, func(p vg.Point) bool { return p.X > x }); i > 0 {
			from, to := line[i-1], line[i]
			c.sign(canvas, s, from.Add(to.Sub(from).Scale((x-from.X)/(to.X-from.X))))
		}
	}
}
