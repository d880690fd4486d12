package nn

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
	"github.com/lemmacheck/lemmacheck/training/internal/noise"
)

// BenchmarkStep is a step of SGLD with its statistics.
func BenchmarkStep(b *testing.B) {
	for _, spec := range []Spec{
		{Name: Logistic, Height: 7, Width: 7, Channels: 1, Classes: 2, Batch: 10},
		{Name: MLP, Height: 28, Width: 28, Channels: 1, Classes: 10, Hidden: []int{256}, Batch: 100},
		{Name: MNISTCNN, Height: 28, Width: 28, Channels: 1, Classes: 10, Batch: 100},
		{Name: CIFARCNN, Height: 32, Width: 32, Channels: 3, Classes: 10, Batch: 100},
		{Name: ResNet18, Height: 32, Width: 32, Channels: 3, Classes: 10, Batch: 100},
	} {
		b.Run(string(spec.Name), func(b *testing.B) { benchmarkStep(b, spec, 0) })
		b.Run(string(spec.Name)+"-clipped", func(b *testing.B) { benchmarkStep(b, spec, 0.25) })
	}
}

func benchmarkStep(b *testing.B, spec Spec, clip float64) {
	m, err := New(spec)
	if err != nil {
		b.Fatal(err)
	}
	rng := seededRand(1)
	m.Init(rng)
	const pool = 1000
	x, y := randomBatch(rng, spec, pool)
	draw := func(count int) ([]float32, []int32, float64) {
		from := rng.IntN(pool - count)
		return x[from*spec.Features():][:count*spec.Features()], y[from:][:count], clip
	}
	grad, source := f32.Floats(len(m.params)), noise.New(rng)
	step := func() {
		batch, labels, _ := draw(spec.Batch)
		m.Gradient(batch, labels, clip, grad)
		m.Probe(draw(3)).DotWith(0, grad)
		f32.Dot(grad, grad)
		source.Seed(rng)
		source.GaussianStep(m.params, grad, 0.004, 4e-4)
	}
	step() // touches every buffer for the first time
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
	b.ReportMetric(float64(b.N*spec.Batch)/b.Elapsed().Seconds(), "examples/s")
}
