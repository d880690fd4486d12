package runner

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// mean estimates the bias of a coin by descent on (w - z)², from w = 0. It is
// evaluated by (clamp(w) - z)², with w clamped to [0, 1] so that the loss is too.
type mean struct {
	experiment *spec.Experiment
	bias       float64
	w          [1]float32
	tosses     []float64
}

func newMean(e *spec.Experiment) *mean {
	return &mean{experiment: e, bias: e.Data.Bias, tosses: make([]float64, e.Data.N)}
}

func (m *mean) toss(rng *rand.Rand) float64 {
	if rng.Float64() < m.bias {
		return 1
	}
	return 0
}

func (m *mean) begin(sample, _ *rand.Rand, _ float64) {
	m.w[0] = 0
	for i := range m.tosses {
		m.tosses[i] = m.toss(sample)
	}
}

func (m *mean) state() [][]float32 { return [][]float32{m.w[:]} }

func (m *mean) slope(z float64) float64 {
	g := 2 * (float64(m.w[0]) - z)
	if clip := m.experiment.Optimizer.Clip; clip > 0 {
		return max(-clip, min(g, clip))
	}
	return g
}

func square(x float64) float64 { return x * x }

func (m *mean) gradient(batch []int32, grad []float32, _ *rand.Rand) float64 {
	var slope, loss float64
	for _, i := range batch {
		slope += m.slope(m.tosses[i])
		loss += square(float64(m.w[0]) - m.tosses[i])
	}
	grad[0] = float32(slope / float64(len(batch)))
	return loss / float64(len(batch))
}

func (m *mean) probe(z, y int32, grad []float32, rng *rand.Rand) triple {
	gz, gy, fresh := m.slope(m.tosses[z]), m.slope(m.tosses[y]), m.slope(m.toss(rng))
	return triple{
		z: square(gz), y: square(gy),
		zFresh: square(gz - fresh), zy: square(gz - gy), yFresh: square(gy - fresh),
		zBatch: square(gz - float64(grad[0])),
	}
}

func (m *mean) errors(context.Context) (train, test float64) {
	if math.IsInf(float64(m.w[0]), 0) {
		return math.NaN(), math.NaN()
	}
	w := max(0, min(float64(m.w[0]), 1))
	risk := func(heads float64) float64 { return heads*square(1-w) + (1-heads)*square(w) }
	return risk(stat.Mean(m.tosses, nil)), risk(m.bias)
}

// pairDistance2 is never asked for, since the coin has no test examples.
func (*mean) pairDistance2(int) float64 { return math.NaN() }

func (*mean) predictBatch() {}

// linear reports whether the last iterate is a multiple of the number of heads, plus Gaussian noise.
func linear(e *spec.Experiment, s spec.Setting) bool {
	return e.Model.Name == spec.Mean && s.Noise == spec.Gaussian && e.Optimizer.Batch == e.Data.N && e.Optimizer.Clip == 0
}

// ExactGap returns the expected gap, which is known for full-batch SGLD on the coin. With K
// heads the last iterate is W = aK + N(0, s²), and the gap is 2 Cov(clamp(W), K/n).
func ExactGap(e *spec.Experiment, s spec.Setting) (gap float64, known bool) {
	if e = e.At(s); !linear(e, s) {
		return 0, false
	}
	n := float64(e.Data.N)
	var a, variance float64
	for step := range e.Steps() {
		eta := e.Eta(step + 1)
		a = (1-2*eta)*a + 2*eta/n
		variance = square(1-2*eta)*variance + square(eta*s.Alpha(eta))
	}
	// positivePart is E max(0, x + N(0, s²)), and clamp(w) = max(0, w) - max(0, w-1).
	deviation := math.Sqrt(variance)
	positivePart := func(x float64) float64 {
		return x*distuv.UnitNormal.CDF(x/deviation) + deviation*distuv.UnitNormal.Prob(x/deviation)
	}
	heads := distuv.Binomial{N: n, P: e.Data.Bias}
	for k := 0.0; k <= n; k++ {
		gap += 2 * heads.Prob(k) * (k/n - e.Data.Bias) * (positivePart(a*k) - positivePart(a*k-1))
	}
	// An unstable step size makes the difference above cancel, or overflow.
	return gap, math.Abs(a)*n+deviation < 1e6
}
