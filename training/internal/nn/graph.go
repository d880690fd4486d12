package nn

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// A layer adds its ops to a graph.
type layer interface {
	output() volume
	// build applies the layer to its inputs. A learner's parameters come last.
	build(g *graph, in ...*gorgonia.Node) *gorgonia.Node
}

// A learner is a layer with parameters.
type learner interface {
	layer
	paramCount() int
	initialize(params []float32, rng *rand.Rand)
	// paramGradient sets grad to the sum of the gradients of the examples in
	// [from, to), given the layer's input and the gradient before its activation.
	paramGradient(x, delta []float32, from, to int, grad []float32)
}

// pass is what changes between runs of one graph. The shapes in the graph are
// those of the largest batch, and an op touches only the rows in use.
type pass struct {
	rows     int
	training bool // batch normalisation uses the batch's own statistics
	work     f32.Workspace
}

// graph is a Gorgonia graph under construction.
type graph struct {
	*pass
	expr     *gorgonia.ExprGraph
	capacity int
	examples *gorgonia.Node
	ops      int
}

// input adds a leaf that reads data in place.
func (g *graph) input(name string, rows int, data []float32) *gorgonia.Node {
	shape := tensor.Shape{rows, len(data) / rows}
	return gorgonia.NewMatrix(g.expr, tensor.Float32, gorgonia.WithName(name),
		gorgonia.WithShape(shape...), gorgonia.WithValue(matrix(shape, data)))
}

// batchOf is the shape of an activation with size values for each example.
func (g *graph) batchOf(size int) tensor.Shape { return tensor.Shape{g.capacity, size} }

// apply adds o to the graph. Unless o says otherwise, every input but the
// examples themselves has a gradient.
func (g *graph) apply(o *op, in ...*gorgonia.Node) *gorgonia.Node {
	g.ops++
	o.name = fmt.Sprintf("%s#%d", o.name, g.ops)
	o.arity = len(in)
	if o.variable == nil {
		for _, n := range in {
			o.variable = append(o.variable, n != g.examples)
		}
	}
	return gorgonia.Must(gorgonia.ApplyOp(o, in...))
}

// paramGradient adds the op for the gradient of l's parameters.
func (g *graph) paramGradient(l learner, x, delta *gorgonia.Node) *gorgonia.Node {
	return g.apply(&op{
		name:  "parameter gradient",
		shape: tensor.Shape{1, l.paramCount()},
		run:   func(in [][]float32, out []float32) { l.paramGradient(in[0], in[1], 0, g.rows, out) },
	}, x, delta)
}

// reluGradient carries grad back through the ReLU that produced y. The slope at 0 is 0.
func (g *graph) reluGradient(y, grad *gorgonia.Node) *gorgonia.Node {
	size := y.Shape()[1]
	return g.apply(&op{
		name:  "relu gradient",
		shape: g.batchOf(size),
		run:   func(in [][]float32, out []float32) { f32.Gate(out[:g.rows*size], in[1], in[0]) },
	}, y, grad)
}

// fillUniform draws from PyTorch's default law for a layer with fanIn inputs a unit.
func fillUniform(params []float32, fanIn int, rng *rand.Rand) {
	limit := 1 / math.Sqrt(float64(fanIn))
	for i := range params {
		params[i] = float32(limit * (2*rng.Float64() - 1))
	}
}
