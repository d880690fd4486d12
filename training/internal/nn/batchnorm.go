package nn

import (
	"math"
	"math/rand/v2"

	"gorgonia.org/gorgonia"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// PyTorch's defaults.
const (
	normEpsilon  = 1e-5
	normMomentum = 0.1
)

// batchNorm standardises each channel, then scales and shifts it, adds a second
// input if it has one, and optionally ends in a ReLU. Its parameters are the
// scales and then the shifts.
type batchNorm struct {
	shape volume
	relu  bool

	*pass
	running []float32 // the means, then the variances
	// By channel, from the last forward pass: the mean, the inverse of the
	// standard deviation, and that times the scale.
	mean, precision, gain []float32
	// Scratch, by channel.
	first, second []float64
	offset, slope []float32
}

func (b *batchNorm) output() volume  { return b.shape }
func (b *batchNorm) paramCount() int { return 2 * b.shape.channels }

func (b *batchNorm) initialize(params []float32, _ *rand.Rand) {
	n := b.shape.channels
	for c := range n {
		params[c], params[n+c] = 1, 0
		b.running[c], b.running[n+c] = 0, 1
	}
}

func (b *batchNorm) build(g *graph, in ...*gorgonia.Node) *gorgonia.Node {
	n := b.shape.channels
	b.pass = g.pass
	b.first, b.second = make([]float64, n), make([]float64, n)
	for _, vector := range []*[]float32{&b.mean, &b.precision, &b.gain, &b.offset, &b.slope} {
		*vector = make([]float32, n)
	}
	last, residual := len(in)-1, len(in) == 3
	return g.apply(&op{
		name:  "batch normalisation",
		shape: g.batchOf(b.shape.size()),
		run: func(in [][]float32, out []float32) {
			out = rowsOf(out, 0, b.rows, b.shape)
			b.forward(in[0][:len(out)], in[last], out)
			if residual {
				f32.Add(out, in[1])
			}
			if b.relu {
				f32.Rectify(out)
			}
		},
		pullback: func(in gorgonia.Nodes, y, delta *gorgonia.Node) gorgonia.Nodes {
			if b.relu {
				delta = g.reluGradient(y, delta)
			}
			grads := gorgonia.Nodes{g.apply(&op{
				name:  "batch normalisation input gradient",
				shape: g.batchOf(b.shape.size()),
				run:   func(in [][]float32, out []float32) { b.inputGradient(in[0], in[1], out) },
			}, in[0], delta)}
			if residual {
				grads = append(grads, delta)
			}
			return append(grads, g.paramGradient(b, in[0], delta))
		},
	}, in...)
}

func (b *batchNorm) forward(x, params, y []float32) {
	n := b.shape.channels
	if b.training {
		b.measure(x)
	} else {
		copy(b.mean, b.running)
		for c, variance := range b.running[n:] {
			b.precision[c] = inverseDeviation(float64(variance))
		}
	}
	for c := range n {
		b.gain[c] = params[c] * b.precision[c]
	}
	mean, gain, shift := b.mean[:n], b.gain[:n], params[n:][:n]
	for i := range len(x) / n {
		in, out := x[i*n:][:n], y[i*n:][:n]
		for c, v := range in {
			out[c] = (v-mean[c])*gain[c] + shift[c]
		}
	}
}

func inverseDeviation(variance float64) float32 { return float32(1 / math.Sqrt(variance+normEpsilon)) }

// measure takes the statistics from the batch x, and moves the running ones towards them.
func (b *batchNorm) measure(x []float32) {
	n := b.shape.channels
	count := float64(len(x) / n)
	// Centring on one pixel keeps the variance from cancelling.
	copy(b.mean, x)
	clear(b.first)
	clear(b.second)
	centre, first, second := b.mean[:n], b.first[:n], b.second[:n]
	for i := range len(x) / n {
		for c, v := range x[i*n:][:n] {
			d := float64(v - centre[c])
			first[c] += d
			second[c] += d * d
		}
	}
	for c := range n {
		shift := first[c] / count
		variance := max(0, second[c]/count-shift*shift)
		b.mean[c] += float32(shift)
		b.precision[c] = inverseDeviation(variance)
		unbiased := float32(variance * count / max(count-1, 1))
		b.running[c] += normMomentum * (b.mean[c] - b.running[c])
		b.running[n+c] += normMomentum * (unbiased - b.running[n+c])
	}
}

// sumGradients sets first to the sum of delta over the examples in [from, to),
// and second to that of delta times the standardised x.
func (b *batchNorm) sumGradients(x, delta []float32, from, to int) {
	n := b.shape.channels
	clear(b.first)
	clear(b.second)
	mean, first, second := b.mean[:n], b.first[:n], b.second[:n]
	for i := from * b.shape.pixels(); i < to*b.shape.pixels(); i++ {
		in := x[i*n:][:n]
		for c, d := range delta[i*n:][:n] {
			first[c] += float64(d)
			second[c] += float64(d * (in[c] - mean[c]))
		}
	}
	for c, precision := range b.precision {
		second[c] *= float64(precision)
	}
}

func (b *batchNorm) paramGradient(x, delta []float32, from, to int, grad []float32) {
	b.sumGradients(x, delta, from, to)
	for c := range b.shape.channels {
		grad[c], grad[b.shape.channels+c] = float32(b.second[c]), float32(b.first[c])
	}
}

func (b *batchNorm) inputGradient(x, delta, grad []float32) {
	n, count := b.shape.channels, b.rows*b.shape.pixels()
	mean, gain, offset, slope := b.mean[:n], b.gain[:n], b.offset[:n], b.slope[:n]
	clear(offset)
	clear(slope)
	if b.training {
		// The batch's mean and variance depend on x too.
		b.sumGradients(x, delta, 0, b.rows)
		for c := range n {
			offset[c] = float32(b.first[c] / float64(count))
			slope[c] = float32(b.second[c]/float64(count)) * b.precision[c]
		}
	}
	for i := range count {
		in, out := x[i*n:][:n], grad[i*n:][:n]
		for c, d := range delta[i*n:][:n] {
			out[c] = gain[c] * (d - offset[c] - slope[c]*(in[c]-mean[c]))
		}
	}
}
