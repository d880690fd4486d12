// Package nn holds the classifiers that experiments train. Gorgonia holds each
// model's graph and derives its backward pass; the ops are fused ones of our own.
//
// Examples are passed end to end in one slice, each in height, width, channel
// order, and the loss is the cross-entropy. A Model serves one goroutine, and
// separate models may be built and run in parallel. Results are deterministic.
// A slice of the wrong length or a label out of range is a bug, and panics.
package nn

import (
	"fmt"
	"math/rand/v2"
	"sync"

	"gorgonia.org/gorgonia"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// NoClass is the prediction of a model whose output is not finite.
const NoClass int32 = -1

// Model is a classifier with its parameters. After Init it behaves as a new
// one would, so a worker can reuse it from run to run.
type Model struct {
	spec Spec
	pass

	params, statistics []float32
	blocks             []block
	deltas             [][]float32 // of the blocks, each once: two blocks may share one

	// The graph's leaves and results, with a row for each example.
	examples, weights, logits, losses []float32
	labels                            []int32

	toLogits, toLosses, backward program

	probe   Probe
	scratch []float32 // one block's gradients, for a few examples
}

// A block is a learner's part of the parameters, and the two buffers that its
// gradient is made from once the backward program has run.
type block struct {
	learner
	start, end int
	x, delta   []float32
}

func (b *block) of(params []float32) []float32 { return params[b.start:b.end] }

// building guards Gorgonia's global state, which graph construction touches.
var building sync.Mutex

// New builds a model. Call Init, or fill Params, before using it.
func New(spec Spec) (*Model, error) {
	p, err := spec.plan()
	if err != nil {
		return nil, err
	}
	m, _, err := assemble(spec, p)
	return m, err
}

// assemble also returns the nodes of the parameters' gradients, in order.
func assemble(spec Spec, p *plan) (*Model, gorgonia.Nodes, error) {
	building.Lock()
	defer building.Unlock()

	m := &Model{spec: spec}
	m.probe.model = m
	m.allocate(p)
	g := &graph{pass: &m.pass, expr: gorgonia.NewGraph(), capacity: spec.capacity()}
	g.examples = g.input("examples", g.capacity, m.examples)
	outputs := gorgonia.Nodes{g.examples}
	var params gorgonia.Nodes
	for i, st := range p.stages[1:] {
		var in gorgonia.Nodes
		for _, from := range st.inputs {
			in = append(in, outputs[from])
		}
		if _, ok := st.layer.(learner); ok {
			leaf := g.input(fmt.Sprint("parameters ", i), 1, m.blocks[len(params)].of(m.params))
			in, params = append(in, leaf), append(params, leaf)
		}
		outputs = append(outputs, st.layer.build(g, in...))
	}
	logits := outputs[len(outputs)-1]
	losses := g.crossEntropy(logits, m.labels)
	weights := g.input("loss weights", g.capacity, m.weights)
	grads, err := gorgonia.Backpropagate(gorgonia.Nodes{losses}, gorgonia.Nodes{weights}, params)
	if err != nil {
		return nil, nil, fmt.Errorf("differentiating %s: %w", spec.Name, err)
	}

	c := compiler{expr: g.expr, buffers: map[*gorgonia.Node][]float32{}}
	m.toLogits, m.toLosses = c.compile(logits), c.compile(losses)
	m.logits, m.losses = c.buffers[logits], c.buffers[losses]
	var deltas gorgonia.Nodes
	for i, grad := range grads {
		operands := c.operands(grad)
		m.backward = append(m.backward, c.compile(operands...)...)
		m.blocks[i].x, m.blocks[i].delta = c.buffers[operands[0]], c.buffers[operands[1]]
		if !deltas.Contains(operands[1]) {
			deltas, m.deltas = append(deltas, operands[1]), append(m.deltas, m.blocks[i].delta)
		}
	}
	return m, grads, nil
}

func (m *Model) allocate(p *plan) {
	count, statistics := 0, 0
	for _, st := range p.stages {
		if l, ok := st.layer.(learner); ok {
			m.blocks = append(m.blocks, block{learner: l, start: count, end: count + l.paramCount()})
			count += l.paramCount()
		}
		if norm, ok := st.layer.(*batchNorm); ok {
			statistics += 2 * norm.shape.channels
		}
	}
	m.params, m.statistics = f32.Floats(count), make([]float32, statistics)
	rest := m.statistics
	for _, b := range m.blocks {
		if norm, ok := b.learner.(*batchNorm); ok {
			norm.running, rest = rest[:2*norm.shape.channels], rest[2*norm.shape.channels:]
		}
	}
	capacity := m.spec.capacity()
	m.examples = f32.Floats(capacity * m.spec.Features())
	m.weights = make([]float32, capacity)
	m.labels = make([]int32, capacity)
}

// Params is the model's parameters. Writing to it changes the model.
func (m *Model) Params() []float32 { return m.params }

// Statistics is the running means and variances of batch normalisation, and is
// empty for a model without it. With Params it is the model's whole state, and
// writing to it changes the model.
func (m *Model) Statistics() []float32 { return m.statistics }

// Init resets the parameters and the statistics. Logistic starts at zero, and
// the others draw from PyTorch's default laws.
func (m *Model) Init(rng *rand.Rand) {
	for _, b := range m.blocks {
		b.initialize(b.of(m.params), rng)
	}
}

// Gradient sets grad to the gradient of the mean loss of a batch, and returns
// that loss, which is not finite once the model has diverged. If clip is
// positive, each example's gradient is first scaled to a norm of at most clip.
// Under batch normalisation that scales the example's term in the batch's
// gradient, and each call moves the running statistics.
func (m *Model) Gradient(x []float32, y []int32, clip float64, grad []float32) (loss float64) {
	m.checkVector(grad)
	m.backpropagate(x, y, true, 1/float32(len(y)))
	if clip > 0 {
		m.clipExamples(clip / float64(len(y)))
	}
	for i := range m.blocks {
		b := &m.blocks[i]
		b.paramGradient(b.x, b.delta, 0, m.rows, b.of(grad))
	}
	for _, l := range m.losses[:m.rows] {
		loss += float64(l)
	}
	return loss / float64(m.rows)
}

// Predict sets classes to the class of each example, of which there may be any
// number. Batch normalisation uses its running statistics.
func (m *Model) Predict(x []float32, classes []int32) {
	m.checkExamples(x, len(classes))
	width := len(m.logits) / len(m.labels)
	for len(classes) > 0 {
		m.forward(x, min(len(classes), len(m.labels)), false)
		for i := range m.rows {
			classes[i] = decide(row(m.logits, i, width))
		}
		x, classes = x[m.rows*m.spec.Features():], classes[m.rows:]
	}
}

// forward computes the logits of the first examples in x.
func (m *Model) forward(x []float32, rows int, training bool) {
	m.rows, m.training, m.probe.live = rows, training, false
	copy(m.examples, x)
	m.toLogits.run()
}

// backpropagate fills each block's x and delta for the sum of the losses, times weight.
func (m *Model) backpropagate(x []float32, y []int32, training bool, weight float32) {
	m.checkExamples(x, len(y))
	if len(y) < 1 || len(y) > len(m.labels) {
		panic(fmt.Sprintf("nn: a batch of %d in a model built for %d", len(y), len(m.labels)))
	}
	for i, label := range y {
		if label < 0 || int(label) >= m.spec.Classes {
			panic(fmt.Sprintf("nn: label %d with %d classes", label, m.spec.Classes))
		}
		m.labels[i], m.weights[i] = label, weight
	}
	m.forward(x, len(y), training)
	m.toLosses.run()
	m.backward.run()
}

func (m *Model) checkExamples(x []float32, count int) {
	if len(x) != count*m.spec.Features() {
		panic(fmt.Sprintf("nn: %d values for %d examples of %d", len(x), count, m.spec.Features()))
	}
}

func (m *Model) checkVector(v []float32) {
	if len(v) != len(m.params) {
		panic(fmt.Sprintf("nn: a vector of %d values for %d parameters", len(v), len(m.params)))
	}
}
