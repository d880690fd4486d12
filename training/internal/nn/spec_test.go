package nn

import (
	"math"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// The counts of the three networks are those of the same layers in PyTorch.
func TestParameterCounts(t *testing.T) {
	for _, c := range []struct {
		spec Spec
		want int
	}{
		{images(Logistic, 7, 7, 1, 2), 49},
		{images(Logistic, 28, 28, 1, 10), 7840},
		{images(MNISTCNN, 28, 28, 1, 10), 1_111_946},
		{images(CIFARCNN, 32, 32, 3, 10), 2_231_690},
		{images(ResNet18, 32, 32, 3, 10), 11_173_962},
		{images(ResNet18, 28, 28, 1, 100), 11_218_980},
	} {
		m, err := New(c.spec)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(m.Params()); got != c.want {
			t.Errorf("%s has %d parameters, want %d", c.spec.Name, got, c.want)
		}
		if got := len(m.Statistics()) > 0; got != c.spec.CouplesBatch() {
			t.Errorf("%s has %d running statistics", c.spec.Name, len(m.Statistics()))
		}
	}
}

// At PyTorch's default scale, a unit's weights have a squared norm of 1/3 on average.
func TestInitHasTheDefaultScale(t *testing.T) {
	m, err := New(images(MNISTCNN, 28, 28, 1, 10))
	if err != nil {
		t.Fatal(err)
	}
	m.Init(seededRand(1))
	for i, fanIn := range []float64{25, 800, 1024, 1024} {
		values := m.blocks[i].of(m.params)
		count := float64(len(values))
		checkClose(t, "scaled mean square", fanIn*f32.Dot(values, values)/count, 1.0/3, 1.5/math.Sqrt(count))
	}
}

func TestBadSpecsAreRefused(t *testing.T) {
	for _, c := range []struct {
		change func(*Spec)
		want   string
	}{
		{func(s *Spec) { s.Name = "lenet" }, "the models are logistic, mlp"},
		{func(s *Spec) { s.Channels = 0 }, "is empty"},
		{func(s *Spec) { s.Classes = 1 }, "at least 2 classes"},
		{func(s *Spec) { s.Batch = 0 }, "at least 1 example"},
		{func(s *Spec) { s.Width = 15 }, "at least 16x16"},
		{func(s *Spec) { s.Hidden = []int{5} }, "only mlp"},
		{func(s *Spec) { s.Name = MLP }, "at least one hidden layer"},
		{func(s *Spec) { s.Name, s.Hidden = MLP, []int{5, -1} }, "at least 1 unit"},
		{func(s *Spec) { s.Name, s.Hidden = MLP, make([]int, 101) }, "at most 100"},
		{func(s *Spec) { s.Name, s.Hidden = MLP, []int{math.MaxInt} }, "too large"},
		{func(s *Spec) { s.Name, s.Hidden = MLP, []int{50000, 50000} }, "too large"},
		{func(s *Spec) { s.Name, s.Batch = ResNet18, 10000 }, "too large"},
		{func(s *Spec) { s.Height, s.Width = math.MaxInt, math.MaxInt }, "too large"},
	} {
		spec := images(MNISTCNN, 28, 28, 1, 10)
		c.change(&spec)
		_, built := New(spec)
		for _, err := range []error{spec.Validate(), built} {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%+v: got %v, want %q", spec, err, c.want)
			}
		}
	}
}

// A confident mistake attains the bound, and nothing passes it.
func TestGradientBoundIsSharp(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		if _, known := s.spec.GradientBound(1); known != (s.spec.Name == Logistic) {
			t.Fatalf("known = %v", known)
		} else if !known {
			return
		}
		f32.Scale(s.params, 1000)
		var largest float64
		for i := range s.y {
			x, _ := s.example(i, i+1)
			bound, _ := s.spec.GradientBound(norm(x))
			for label := range int32(s.spec.Classes) {
				largest = max(largest, math.Sqrt(s.Probe(x, []int32{label}, 0).Norm2(0))/bound)
			}
		}
		checkClose(t, "largest share of the bound", largest, 1, 1e-6)
	})
}
