package nn

import (
	"math"
	"slices"
	"testing"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// alone is the gradient of example i in a pass of its own, clipped in full.
func (s *subject) alone(i int, clip float64) []float32 {
	x, y := s.example(i, i+1)
	grad := s.vector()
	if s.spec.CouplesBatch() {
		s.Probe(x, y, 0).Gradient(0, grad)
	} else {
		s.Gradient(x, y, 0, grad)
	}
	if clip > 0 && norm(grad) > clip {
		f32.Scale(grad, float32(clip/norm(grad)))
	}
	return grad
}

// clips are no clipping, and a limit that some of the first examples pass and some do not.
func (s *subject) clips(count int) []float64 {
	var norms []float64
	for i := range count {
		norms = append(norms, norm(s.alone(i, 0)))
	}
	return []float64{0, (slices.Min(norms) + slices.Max(norms)) / 2}
}

func TestProbeMatchesFullGradients(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		const count = 4
		for _, clip := range s.clips(count) {
			var want [][]float32
			for i := range count {
				want = append(want, s.alone(i, clip))
			}
			x, y := s.example(0, count)
			probe, v, got := s.Probe(x, y, clip), s.vector(), s.vector()
			for i, g := range want {
				probe.Gradient(i, got)
				s.checkGradient(t, got, g)
				checkClose(t, "DotWith", probe.DotWith(i, v), f32.Dot(g, v), 1e-5*norm(g))
				if clip > 0 && max(norm(got), math.Sqrt(probe.Norm2(i))) > clip {
					t.Errorf("a norm of %v passes the limit %v", norm(got), clip)
				}
				for j, h := range want {
					checkClose(t, "Dot", probe.Dot(i, j), f32.Dot(g, h), 1e-5*norm(g)*norm(h))
					checkClose(t, "Distance2", probe.Distance2(i, j), math.Pow(distance(g, h), 2), 1e-5*math.Pow(norm(g)+norm(h), 2))
				}
			}
		}
	})
}

// This is the oracle for a probe through batch normalisation's running statistics.
func TestProbeMatchesFiniteDifferences(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		s.Gradient(s.x, s.y, 0, s.vector())
		grad, start := s.alone(0, 0), slices.Clone(s.params)
		x, y := s.example(0, 1)
		const h = 1e-3
		lossAt := func(step float64) float64 {
			defer copy(s.params, start)
			f32.AddScaled(s.params, grad, float32(step/norm(grad)))
			s.Probe(x, y, 0)
			return float64(s.losses[0])
		}
		checkClose(t, "slope", norm(grad), (lossAt(h)-lossAt(-h))/(2*h), 0.02*norm(grad))
	})
}

func TestEqualExamplesAreAtDistanceZero(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		x, y := s.example(0, MaxProbe)
		last := MaxProbe - 1
		copy(row(x, last, s.spec.Features()), x)
		y[last] = y[0]
		if d := s.Probe(x, y, 0).Distance2(0, last); d != 0 {
			t.Errorf("the squared distance is %g", d)
		}
	})
}

func TestBatchGradientIsTheMeanOfClippedExamples(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		got := s.vector()
		if s.spec.CouplesBatch() {
			if s.Gradient(s.x, s.y, 0.01, got); norm(got) > 0.01 || norm(got) == 0 {
				t.Errorf("a gradient clipped to 0.01 has norm %v", norm(got))
			}
			return
		}
		count := len(s.y) - 1
		x, y := s.example(0, count)
		for _, clip := range s.clips(count) {
			want := make([]float32, len(s.params))
			for i := range count {
				f32.AddScaled(want, s.alone(i, clip), 1/float32(count))
			}
			s.Gradient(x, y, clip, got)
			s.checkGradient(t, got, want)
		}
	})
}
