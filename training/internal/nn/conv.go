package nn

import (
	"math/rand/v2"

	"gorgonia.org/gorgonia"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// conv is a square convolution. Its parameters are a matrix with a row for each
// tap (patch row, patch column, channel) and a column for each filter. A pooled
// conv has a row of biases after that, and ends in 2x2 max-pooling and a ReLU.
//
// The products read the patches where they lie, through tables of offsets, and
// cover a group of examples small enough to stay in the cache.
type conv struct {
	in                         volume
	filters, size, stride, pad int
	pooled                     bool

	*pass
	group     int
	patches   []int32 // where each patch of a group starts in its padded input
	taps      []int32 // where each tap lies in a patch
	pixelRows []int32 // where each pixel of a group starts in its responses
	tapRows   []int32 // where each tap starts in the weights
	filterIDs []int32

	paddedInput, paddedGrad []float32 // of a group
	responses               []float32 // of a group before pooling, or their gradient
	winners                 []int32   // the corner that each pooled value came from
	byFilter                []float32 // the weights or their gradient, transposed

	// For the sparse backward pass.
	windows [][4]int32
	terms   [4]termList
}

// groupPixels is about how many rows a product needs to repay packing the weights.
const groupPixels = 384

func (c *conv) padded() volume {
	return volume{c.in.height + 2*c.pad, c.in.width + 2*c.pad, c.in.channels}
}

// response is the shape before pooling, without an odd row or column that it would drop.
func (c *conv) response() volume {
	side := func(n int) int {
		if n < c.size {
			return 0
		}
		n = (n-c.size)/c.stride + 1
		if c.pooled {
			n -= n % 2
		}
		return n
	}
	return volume{side(c.padded().height), side(c.padded().width), c.filters}
}

func (c *conv) output() volume {
	v := c.response()
	if c.pooled {
		v.height, v.width = v.height/2, v.width/2
	}
	return v
}

func (c *conv) tapCount() int { return c.size * c.size * c.in.channels }

func (c *conv) paramCount() int {
	if c.pooled {
		return (c.tapCount() + 1) * c.filters
	}
	return c.tapCount() * c.filters
}

func (c *conv) initialize(params []float32, rng *rand.Rand) { fillUniform(params, c.tapCount(), rng) }

func (c *conv) build(g *graph, in ...*gorgonia.Node) *gorgonia.Node {
	c.allocate(g)
	return g.apply(&op{
		name:  "convolution",
		shape: g.batchOf(c.output().size()),
		run:   func(in [][]float32, out []float32) { c.forward(in[0], in[1], out) },
		pullback: func(in gorgonia.Nodes, y, delta *gorgonia.Node) gorgonia.Nodes {
			if c.pooled {
				delta = g.reluGradient(y, delta)
			}
			grads := gorgonia.Nodes{nil, g.paramGradient(c, in[0], delta)}
			if in[0] != g.examples {
				grads[0] = g.apply(&op{
					name:  "convolution input gradient",
					shape: g.batchOf(c.in.size()),
					run:   func(in [][]float32, out []float32) { c.inputGradient(in[0], in[1], out) },
				}, in[1], delta)
			}
			return grads
		},
	}, in...)
}

func (c *conv) allocate(g *graph) {
	padded, response := c.padded(), c.response()
	c.pass = g.pass
	c.group = min(g.capacity, (groupPixels+response.pixels()-1)/response.pixels())
	for i := range c.group {
		for y := range response.height {
			for x := range response.width {
				c.patches = append(c.patches, int32(i*padded.size()+c.stride*padded.offset(y, x)))
			}
		}
	}
	for y := range c.size {
		for j := range c.size * padded.channels {
			c.taps = append(c.taps, int32(padded.offset(y, 0)+j))
		}
	}
	c.pixelRows = f32.Strided(len(c.patches), c.filters)
	c.tapRows = f32.Strided(len(c.taps), c.filters)
	c.filterIDs = f32.Strided(c.filters, 1)
	c.byFilter = f32.Floats(len(c.taps) * c.filters)
	if c.pad > 0 {
		c.paddedInput, c.paddedGrad = f32.Floats(c.group*padded.size()), f32.Floats(c.group*padded.size())
	}
	if c.pooled {
		c.responses = f32.Floats(c.group * response.size())
		c.winners = make([]int32, g.capacity*c.output().size())
		c.windows = c.windowPatches()
		for i := range c.terms {
			c.terms[i] = newTermList(max(c.filters, len(c.windows)))
		}
	}
}

// rowsOf is the part of values that belongs to the examples in [from, to).
func rowsOf[T any](values []T, from, to int, each volume) []T {
	return values[from*each.size() : to*each.size()]
}

// eachLine pairs each line of some images with its place inside their padded copy.
func (c *conv) eachLine(images, paddedImages []float32, visit func(line, inside []float32)) {
	padded, length := c.padded(), c.in.width*c.in.channels
	for i := range len(images) / length {
		start := i/c.in.height*padded.size() + padded.offset(i%c.in.height+c.pad, c.pad)
		visit(row(images, i, length), paddedImages[start:start+length])
	}
}

func (c *conv) withPadding(images []float32) []float32 {
	if c.pad == 0 {
		return images
	}
	c.eachLine(images, c.paddedInput, func(line, inside []float32) { copy(inside, line) })
	return c.paddedInput
}

func (c *conv) forward(x, params, y []float32) {
	weights, bias := f32.Matrix(params, len(c.taps), c.filters), params[len(c.taps)*c.filters:]
	response, output := c.response(), c.output()
	for from := 0; from < c.rows; from += c.group {
		to := min(from+c.group, c.rows)
		pixels, out := (to-from)*response.pixels(), rowsOf(y, from, to, output)
		patches := f32.Gathered{Data: c.withPadding(rowsOf(x, from, to, c.in)), Rows: c.patches[:pixels], Cols: c.taps}
		if !c.pooled {
			c.work.Multiply(f32.Scattered{Data: out, Rows: c.pixelRows[:pixels]}, patches, weights)
			continue
		}
		c.work.Multiply(f32.Scattered{Data: c.responses, Rows: c.pixelRows[:pixels]}, patches, weights)
		winners, line := rowsOf(c.winners, from, to, output), output.width*c.filters
		for i := range (to - from) * output.height {
			f32.Pool(row(out, i, line), winners[i*line:], row(c.responses, 2*i, 2*line), row(c.responses, 2*i+1, 2*line), bias)
		}
	}
}

// responseGradient carries the examples in [from, to) back through the pooling, if any.
func (c *conv) responseGradient(delta []float32, from, to int) f32.Dense {
	output := c.output()
	delta = rowsOf(delta, from, to, output)
	if c.pooled {
		winners, line := rowsOf(c.winners, from, to, output), output.width*c.filters
		for i := range (to - from) * output.height {
			f32.Unpool(row(c.responses, 2*i, 2*line), row(c.responses, 2*i+1, 2*line), row(delta, i, line), winners[i*line:], c.filters)
		}
		delta = c.responses
	}
	return f32.Matrix(delta, (to-from)*c.response().pixels(), c.filters)
}

func (c *conv) paramGradient(x, delta []float32, first, end int, grad []float32) {
	weights, bias := grad[:len(c.taps)*c.filters], grad[len(c.taps)*c.filters:]
	if c.pooled {
		sumRows(bias, rowsOf(delta, first, end, c.output()))
	}
	if c.sparse() {
		c.sparseWeightGradient(x, delta, first, end, weights)
		return
	}
	clear(weights)
	for from := first; from < end; from += c.group {
		to := min(from+c.group, end)
		responses := c.responseGradient(delta, from, to)
		c.work.MultiplyAdd(
			f32.Scattered{Data: weights, Rows: c.tapRows},
			f32.Gathered{Data: c.withPadding(rowsOf(x, from, to, c.in)), Rows: c.taps, Cols: c.patches[:responses.Rows]},
			responses)
	}
}

func (c *conv) inputGradient(params, delta, grad []float32) {
	f32.Transpose(f32.Matrix(c.byFilter, c.filters, len(c.taps)), f32.Matrix(params, len(c.taps), c.filters))
	for from := 0; from < c.rows; from += c.group {
		to := min(from+c.group, c.rows)
		images := rowsOf(grad, from, to, c.in)
		sums := images
		if c.pad > 0 {
			sums = c.paddedGrad
		}
		clear(sums)
		if c.sparse() {
			c.spreadSparse(sums, delta, from, to)
		} else {
			c.spread(sums, c.responseGradient(delta, from, to))
		}
		if c.pad > 0 {
			c.eachLine(images, sums, func(line, inside []float32) { copy(line, inside) })
		}
	}
}

// spread adds each response's gradient to its patch, one pixel of the patch at a time.
func (c *conv) spread(sums []float32, responses f32.Dense) {
	for tap := 0; tap < len(c.taps); tap += c.in.channels {
		c.work.MultiplyAdd(
			f32.Scattered{Data: sums[c.taps[tap]:], Rows: c.patches[:responses.Rows]},
			f32.Gathered{Data: responses.Data, Rows: c.pixelRows[:responses.Rows], Cols: c.filterIDs},
			f32.Dense{Data: c.byFilter[tap:], Rows: c.filters, Cols: c.in.channels, Stride: len(c.taps)})
	}
}
