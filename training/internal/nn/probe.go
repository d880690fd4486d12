package nn

import (
	"fmt"
	"math"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// MaxProbe is the most examples that one Probe covers.
const MaxProbe = 8

// A Probe describes the separate gradients g_0, g_1, ... of a few examples.
// Norm2, Dot and Distance2 hold until the model's next Probe. DotWith and
// Gradient hold only until its next Probe, Gradient or Predict.
type Probe struct {
	model *Model
	count int
	live  bool                        // the model's buffers still hold these examples
	gram  [MaxProbe][MaxProbe]float64 // the lower triangle
}

// Probe differentiates the loss of each example on its own. If clip is
// positive, each gradient is scaled to a norm of at most clip. Batch
// normalisation uses its running statistics, and leaves them as they are.
func (m *Model) Probe(x []float32, y []int32, clip float64) *Probe {
	if len(y) > MaxProbe {
		panic(fmt.Sprintf("nn: a probe of %d examples", len(y)))
	}
	m.backpropagate(x, y, false, 1)
	if clip > 0 {
		m.clipExamples(clip)
	}
	p := &m.probe
	p.count, p.live, p.gram = len(y), true, [MaxProbe][MaxProbe]float64{}
	for i := range m.blocks {
		p.addProducts(&m.blocks[i])
	}
	return p
}

func (p *Probe) addProducts(b *block) {
	if d, ok := b.learner.(*dense); ok {
		for i := range p.count {
			for j := range i + 1 {
				p.gram[i][j] += d.exampleDot(b.x, b.delta, i, j)
			}
		}
		return
	}
	grads, size := p.model.exampleGradients(b, 0, p.count), b.paramCount()
	for i := range p.count {
		for j := range i + 1 {
			p.gram[i][j] += f32.Dot(row(grads, i, size), row(grads, j, size))
		}
	}
}

// Dot is the inner product of g_i and g_j.
func (p *Probe) Dot(i, j int) float64 { return p.gram[:p.count][max(i, j)][min(i, j)] }

// Norm2 is |g_i|^2.
func (p *Probe) Norm2(i int) float64 { return p.Dot(i, i) }

// Distance2 is |g_i - g_j|^2. The inner products are summed in float64, so
// their cancellation costs less than the gradients' own rounding to float32.
func (p *Probe) Distance2(i, j int) float64 {
	return max(0, p.Norm2(i)+p.Norm2(j)-2*p.Dot(i, j))
}

// DotWith is the inner product of g_i and a vector such as a batch's gradient.
func (p *Probe) DotWith(i int, v []float32) float64 {
	p.check(i, v)
	m := p.model
	var sum float64
	for k := range m.blocks {
		b := &m.blocks[k]
		if d, ok := b.learner.(*dense); ok {
			sum += d.exampleDotWith(b.x, b.delta, i, b.of(v))
		} else {
			sum += f32.Dot(m.exampleGradients(b, i, i+1), b.of(v))
		}
	}
	return sum
}

// Gradient sets grad to g_i.
func (p *Probe) Gradient(i int, grad []float32) {
	p.check(i, grad)
	for _, b := range p.model.blocks {
		b.paramGradient(b.x, b.delta, i, i+1, b.of(grad))
	}
}

func (p *Probe) check(i int, v []float32) {
	p.model.checkVector(v)
	if !p.live || i >= p.count {
		panic(fmt.Sprintf("nn: the model no longer holds example %d of a probe", i))
	}
}

// exampleGradients returns b's part of the gradient of each example in [from, to).
func (m *Model) exampleGradients(b *block, from, to int) []float32 {
	size := b.paramCount()
	if need := (to - from) * size; need > len(m.scratch) {
		m.scratch = f32.Floats(need)
	}
	for i := from; i < to; i++ {
		b.paramGradient(b.x, b.delta, i, i+1, row(m.scratch, i-from, size))
	}
	return m.scratch[:(to-from)*size]
}

// clipMargin aims just under the limit, so that rounding to float32 stays within it.
const clipMargin = 1 - 0x1p-20

// clipExamples scales each example's gradient to a norm of at most limit. The
// gradient is linear in the example's row of each delta, so it scales those.
func (m *Model) clipExamples(limit float64) {
	limit *= clipMargin
	for i := range m.rows {
		var norm2 float64
		for k := range m.blocks {
			b := &m.blocks[k]
			if d, ok := b.learner.(*dense); ok {
				norm2 += d.exampleDot(b.x, b.delta, i, i)
			} else {
				grad := m.exampleGradients(b, i, i+1)
				norm2 += f32.Dot(grad, grad)
			}
		}
		if norm2 <= limit*limit {
			continue
		}
		factor := float32(limit / math.Sqrt(norm2))
		for _, delta := range m.deltas {
			f32.Scale(row(delta, i, len(delta)/len(m.labels)), factor)
		}
	}
}
