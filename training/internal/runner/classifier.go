package runner

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/training/internal/data"
	"github.com/lemmacheck/lemmacheck/training/internal/f32"
	"github.com/lemmacheck/lemmacheck/training/internal/nn"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// classifier trains on the cross-entropy, and is evaluated by the 0-1 loss.
type classifier struct {
	experiment *spec.Experiment
	set        *data.Set
	model      *nn.Model
	sample     *data.Sample

	// The examples that are being passed to the model.
	x []float32
	y []int32
}

// Architecture is the network that an experiment trains on a set.
func Architecture(e *spec.Experiment, set *data.Set) nn.Spec {
	return nn.Spec{
		Name: nn.Name(e.Model.Name), Hidden: e.Model.Hidden, Batch: e.Optimizer.Batch,
		Height: set.Height, Width: set.Width, Channels: set.Channels, Classes: set.Classes,
		// The embedded set is centred and balanced, so an intercept would only lengthen the gradients.
		Bias: e.Model.Name == spec.Logistic && e.Data.Name != spec.FashionPair,
	}
}

func newClassifier(e *spec.Experiment, set *data.Set) (*classifier, error) {
	model, err := nn.New(Architecture(e, set))
	if err != nil {
		return nil, e.Errorf("model.name", "%w", err)
	}
	rows := max(e.Optimizer.Batch, nn.MaxProbe)
	return &classifier{experiment: e, set: set, model: model, x: make([]float32, rows*set.Features()), y: make([]int32, rows)}, nil
}

func (c *classifier) begin(sample, start *rand.Rand, labelNoise float64) {
	c.sample = c.set.Draw(sample, c.experiment.Data, labelNoise)
	c.model.Init(start)
}

func (c *classifier) state() [][]float32 {
	return [][]float32{c.model.Params(), c.model.Statistics()}
}

// put places an example, as training sees it, in a row of x and y.
func (c *classifier) put(row int, e data.Example, rng *rand.Rand) {
	c.y[row] = e.Label
	if x := c.x[row*c.set.Features():]; c.experiment.Data.Augment {
		c.set.FillAugmented(x, e.Index, rng)
	} else {
		c.set.Fill(x, e.Index)
	}
}

func (c *classifier) first(rows int) ([]float32, []int32) {
	return c.x[:rows*c.set.Features()], c.y[:rows]
}

func (c *classifier) gradient(batch []int32, grad []float32, rng *rand.Rand) float64 {
	for row, i := range batch {
		c.put(row, c.sample.Train[i], rng)
	}
	x, y := c.first(len(batch))
	return c.model.Gradient(x, y, c.experiment.Optimizer.Clip, grad)
}

func (c *classifier) probe(z, y int32, grad []float32, rng *rand.Rand) triple {
	for row, e := range [...]data.Example{c.sample.Train[z], c.sample.Train[y], c.sample.Fresh(rng)} {
		c.put(row, e, rng)
	}
	examples, labels := c.first(3)
	p := c.model.Probe(examples, labels, c.experiment.Optimizer.Clip)
	return triple{
		z: p.Norm2(0), y: p.Norm2(1),
		zy: p.Distance2(0, 1), zFresh: p.Distance2(0, 2), yFresh: p.Distance2(1, 2),
		zBatch: max(0, p.Norm2(0)-2*p.DotWith(0, grad)+f32.Dot(grad, grad)),
	}
}

// pairDistance2 does not augment the examples, so it makes no random draw.
func (c *classifier) pairDistance2(k int) float64 {
	for row, e := range [...]data.Example{c.sample.Train[k], c.sample.Test[k]} {
		c.y[row] = e.Label
		c.set.Fill(c.x[row*c.set.Features():], e.Index)
	}
	examples, labels := c.first(2)
	return c.model.Probe(examples, labels, c.experiment.Optimizer.Clip).Distance2(0, 1)
}

func (c *classifier) errors(ctx context.Context) (train, test float64) {
	return c.errorRate(ctx, c.sample.Train), c.sample.NoisyError(c.errorRate(ctx, c.sample.Test))
}

func (c *classifier) predictBatch() {
	c.errorRate(context.Background(), c.sample.Train[:c.experiment.Optimizer.Batch])
}

func (c *classifier) errorRate(ctx context.Context, examples []data.Example) float64 {
	wrong := 0
	for chunk := range slices.Chunk(examples, len(c.y)) {
		if ctx.Err() != nil {
			return math.NaN()
		}
		for row, e := range chunk {
			c.set.Fill(c.x[row*c.set.Features():], e.Index)
		}
		x, classes := c.first(len(chunk))
		c.model.Predict(x, classes)
		for row, class := range classes {
			if class == nn.NoClass {
				return math.NaN()
			}
			if class != chunk[row].Label {
				wrong++
			}
		}
	}
	return float64(wrong) / float64(len(examples))
}
