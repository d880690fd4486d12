package nn

import (
	"math"
	"math/rand/v2"
	"testing"

	"gorgonia.org/gorgonia"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

func seededRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 7)) }

func normals(rng *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return values
}

func randomBatch(rng *rand.Rand, spec Spec, count int) ([]float32, []int32) {
	labels := make([]int32, count)
	for i := range labels {
		labels[i] = rng.Int32N(int32(spec.Classes))
	}
	return normals(rng, count*spec.Features()), labels
}

// A specimen is a model to test: a real one, or narrow layers that reach the
// same code at little cost.
type specimen struct {
	name   string
	spec   Spec
	layers func(*plan) int
}

func images(name Name, height, width, channels, classes int) Spec {
	return Spec{Name: name, Height: height, Width: width, Channels: channels, Classes: classes, Batch: MaxProbe}
}

var specimens = []specimen{
	{name: "binary logistic", spec: images(Logistic, 7, 7, 1, 2)},
	{name: "binary logistic with bias", spec: Spec{Name: Logistic, Height: 1, Width: 1, Channels: 3, Classes: 2, Bias: true, Batch: 9}},
	{name: "multinomial logistic", spec: images(Logistic, 1, 1, 20, 5)},
	{name: "mlp", spec: Spec{Name: MLP, Height: 1, Width: 1, Channels: 300, Classes: 3, Hidden: []int{70, 1, 17}, Batch: 21}},
	{name: "net A", spec: images(MNISTCNN, 16, 16, 1, 10)},
	{name: "sparse pooling with odd sides", spec: images(CIFARCNN, 27, 41, 3, 4), layers: func(p *plan) int { return p.pooledConvs(19, 5) }},
	{name: "dense pooling", spec: images(MNISTCNN, 18, 20, 2, 3), layers: func(p *plan) int { return p.pooledConvs(3, 8) }},
	{name: "residual", spec: images(ResNet18, 9, 8, 3, 3), layers: func(p *plan) int { return p.resNet(4, 9) }},
}

// subject is a specimen, built and initialised, with a full batch.
type subject struct {
	*Model
	plan      *plan
	gradNodes gorgonia.Nodes
	x         []float32
	y         []int32
	rng       *rand.Rand
}

func (s specimen) build(t testing.TB) *subject {
	t.Helper()
	p, err := s.spec.plan()
	if err != nil {
		t.Fatal(err)
	}
	if s.layers != nil {
		p = newPlan(p.volumes[0])
		p.classifier(s.layers(p), nil, s.spec.Classes)
	}
	m, gradNodes, err := assemble(s.spec, p)
	if err != nil {
		t.Fatal(err)
	}
	rng := seededRand(1)
	m.Init(rng)
	// Off the special values at which some layers start.
	f32.AddScaled(m.params, normals(rng, len(m.params)), 0.05)
	x, y := randomBatch(rng, s.spec, s.spec.Batch)
	return &subject{m, p, gradNodes, x, y, rng}
}

func eachSubject(t *testing.T, test func(*testing.T, *subject)) {
	for _, s := range specimens {
		t.Run(s.name, func(t *testing.T) { test(t, s.build(t)) })
	}
}

func (s *subject) vector() []float32 { return normals(s.rng, len(s.params)) }

// example returns the inputs and labels in [from, to).
func (s *subject) example(from, to int) ([]float32, []int32) {
	return s.x[from*s.spec.Features() : to*s.spec.Features()], s.y[from:to]
}

func norm(v []float32) float64 { return math.Sqrt(f32.Dot(v, v)) }

func distance(a, b []float32) float64 {
	var sum float64
	for i := range a {
		sum += math.Pow(float64(a[i])-float64(b[i]), 2)
	}
	return math.Sqrt(sum)
}

// checkGradient compares block by block, so that a small layer cannot hide in a large one.
func (s *subject) checkGradient(t *testing.T, got, want []float32) {
	t.Helper()
	if norm(want) == 0 {
		t.Fatal("the expected gradient is 0, which tests nothing")
	}
	for i, b := range s.blocks {
		if d := distance(b.of(got), b.of(want)); !(d <= 1e-4*norm(b.of(want))) {
			t.Errorf("block %d (%T) is off by %g in a norm of %g", i, b.learner, d, norm(b.of(want)))
		}
	}
}

func checkClose(t *testing.T, what string, got, want, slack float64) {
	t.Helper()
	if !(math.Abs(got-want) <= slack) {
		t.Errorf("%s = %v, want %v within %g", what, got, want, slack)
	}
}
