package nn

import (
	"gorgonia.org/gorgonia"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// average takes the mean of each channel over an image.
type average struct{ in volume }

func (a *average) output() volume { return volume{1, 1, a.in.channels} }

func (a *average) build(g *graph, in ...*gorgonia.Node) *gorgonia.Node {
	channels, pixels := a.in.channels, a.in.pixels()
	share := 1 / float32(pixels)
	return g.apply(&op{
		name:  "average",
		shape: g.batchOf(channels),
		run: func(in [][]float32, out []float32) {
			for i := range g.rows {
				sumRows(row(out, i, channels), row(in[0], i, a.in.size()))
			}
			f32.Scale(out[:g.rows*channels], share)
		},
		pullback: func(_ gorgonia.Nodes, _, grad *gorgonia.Node) gorgonia.Nodes {
			return gorgonia.Nodes{g.apply(&op{
				name:  "average gradient",
				shape: g.batchOf(a.in.size()),
				run: func(in [][]float32, out []float32) {
					for i := range g.rows * pixels {
						copy(row(out, i, channels), row(in[0], i/pixels, channels))
					}
					f32.Scale(out[:g.rows*a.in.size()], share)
				},
			}, grad)}
		},
	}, in...)
}
