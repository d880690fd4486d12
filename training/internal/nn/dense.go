package nn

import (
	"math/rand/v2"

	"gorgonia.org/gorgonia"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// dense is x W + b, and optionally a ReLU. Its parameters are W, with a row for
// each input, and then b.
type dense struct {
	in, out     int
	bias, relu  bool
	startAtZero bool

	*pass
	// Where the rows of each matrix start.
	inputRows, outputRows, weightRows []int32
	consecutive                       []int32
	// The gradients of the output and the input, with a column for each example.
	deltaT, inputT []float32
	inputTRows     []int32
}

func (d *dense) output() volume { return volume{1, 1, d.out} }

func (d *dense) paramCount() int {
	if d.bias {
		return (d.in + 1) * d.out
	}
	return d.in * d.out
}

func (d *dense) initialize(params []float32, rng *rand.Rand) {
	if d.startAtZero {
		clear(params)
		return
	}
	fillUniform(params, d.in, rng)
}

func (d *dense) build(g *graph, in ...*gorgonia.Node) *gorgonia.Node {
	d.pass = g.pass
	d.inputRows = f32.Strided(g.capacity, d.in)
	d.outputRows = f32.Strided(g.capacity, d.out)
	d.weightRows = f32.Strided(d.in, d.out)
	d.consecutive = f32.Strided(max(d.in, d.out), 1)
	return g.apply(&op{
		name:  "dense",
		shape: g.batchOf(d.out),
		run:   func(in [][]float32, out []float32) { d.forward(in[0], in[1], out) },
		pullback: func(in gorgonia.Nodes, y, delta *gorgonia.Node) gorgonia.Nodes {
			if d.relu {
				delta = g.reluGradient(y, delta)
			}
			grads := gorgonia.Nodes{nil, g.paramGradient(d, in[0], delta)}
			if in[0] != g.examples {
				stride := f32.Padded(g.capacity)
				d.deltaT, d.inputT = f32.Floats(d.out*stride), f32.Floats(d.in*stride)
				d.inputTRows = f32.Strided(d.in, stride)
				grads[0] = g.apply(&op{
					name:  "dense input gradient",
					shape: g.batchOf(d.in),
					run:   func(in [][]float32, out []float32) { d.inputGradient(in[0], in[1], out) },
				}, in[1], delta)
			}
			return grads
		},
	}, in...)
}

func (d *dense) forward(x, params, y []float32) {
	weights, bias := params[:d.in*d.out], params[d.in*d.out:]
	y = y[:d.rows*d.out]
	if d.out == 1 {
		for i := range y {
			y[i] = float32(f32.Dot(row(x, i, d.in), weights))
		}
	} else {
		d.work.Multiply(
			f32.Scattered{Data: y, Rows: d.outputRows[:d.rows]},
			f32.Gathered{Data: x, Rows: d.inputRows[:d.rows], Cols: d.consecutive[:d.in]},
			f32.Matrix(weights, d.in, d.out))
	}
	if d.bias {
		for i := range d.rows {
			f32.Add(row(y, i, d.out), bias)
		}
	}
	if d.relu {
		f32.Rectify(y)
	}
}

// inputGradient computes delta W^T as the transpose of W delta^T, so that the
// large matrix W is read where it lies.
func (d *dense) inputGradient(params, delta, grad []float32) {
	stride := len(d.deltaT) / d.out
	deltaT := f32.Dense{Data: d.deltaT, Rows: d.out, Cols: d.rows, Stride: stride}
	clear(d.deltaT)
	f32.Transpose(deltaT, f32.Matrix(delta, d.rows, d.out))
	deltaT.Cols = f32.Padded(d.rows)
	d.work.Multiply(
		f32.Scattered{Data: d.inputT, Rows: d.inputTRows},
		f32.Gathered{Data: params, Rows: d.weightRows, Cols: d.consecutive[:d.out]},
		deltaT)
	f32.Transpose(f32.Matrix(grad, d.rows, d.in), f32.Dense{Data: d.inputT, Rows: d.in, Cols: d.rows, Stride: stride})
}

func (d *dense) paramGradient(x, delta []float32, from, to int, grad []float32) {
	weights, bias := grad[:d.in*d.out], grad[d.in*d.out:]
	delta = delta[from*d.out : to*d.out]
	if d.out == 1 {
		clear(weights)
		f32.Combine(f32.Matrix(weights, 1, d.in), f32.Matrix(x, 1, d.in), d.inputRows[from:to], delta)
	} else {
		d.work.Multiply(
			f32.Scattered{Data: weights, Rows: d.weightRows},
			f32.Gathered{Data: x, Rows: d.consecutive[:d.in], Cols: d.inputRows[from:to]},
			f32.Matrix(delta, to-from, d.out))
	}
	if d.bias {
		sumRows(bias, delta)
	}
}

// sumRows sets sum to the sum of the rows of a matrix as wide as it.
func sumRows(sum, values []float32) {
	clear(sum)
	for ; len(values) > 0; values = values[len(sum):] {
		f32.Add(sum, values)
	}
}

// An example's gradient is the outer product of (x, 1) and delta, so its inner
// products factor and it need never be formed.

func (d *dense) exampleDot(x, delta []float32, i, j int) float64 {
	inputs := f32.Dot(row(x, i, d.in), row(x, j, d.in))
	if d.bias {
		inputs++
	}
	return inputs * f32.Dot(row(delta, i, d.out), row(delta, j, d.out))
}

func (d *dense) exampleDotWith(x, delta []float32, i int, v []float32) float64 {
	x, delta = row(x, i, d.in), row(delta, i, d.out)
	var sum float64
	if d.bias {
		sum = f32.Dot(delta, row(v, d.in, d.out))
	}
	if d.out == 1 {
		return sum + float64(delta[0])*f32.Dot(x, v)
	}
	for k, input := range x {
		if input != 0 {
			sum += float64(input) * f32.Dot(delta, row(v, k, d.out))
		}
	}
	return sum
}
