package nn

import (
	"math"
	"slices"
	"sync"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// Each block moves along its own gradient, where the slope is largest beside the rounding.
func TestGradientMatchesFiniteDifferences(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		grad, ignored, start := s.vector(), s.vector(), slices.Clone(s.params)
		s.Gradient(s.x, s.y, 0, grad)
		for _, b := range s.blocks {
			slope := norm(b.of(grad))
			const h = 1e-3
			lossAt := func(step float64) float64 {
				defer copy(s.params, start)
				f32.AddScaled(b.of(s.params), b.of(grad), float32(step/slope))
				return s.Gradient(s.x, s.y, 0, ignored)
			}
			checkClose(t, "slope", slope, (lossAt(h)-lossAt(-h))/(2*h), 0.02*slope+2e-4)
		}
	})
}

func TestProgramMatchesTapeMachine(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		want := s.vector()
		s.Gradient(s.x, s.y, 0, want)
		machine := gorgonia.NewTapeMachine(s.gradNodes[0].Graph())
		defer machine.Close()
		if err := machine.RunAll(); err != nil {
			t.Fatal(err)
		}
		var got []float32
		for _, n := range s.gradNodes {
			got = append(got, n.Value().(*tensor.Dense).Float32s()...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the gradients differ by %g", distance(got, want))
		}
	})
}

// A reused model must not remember a larger batch, a probe or a run that diverged.
func TestInitForgetsEverything(t *testing.T) {
	for _, specimen := range specimens {
		t.Run(specimen.name, func(t *testing.T) {
			fresh, used := specimen.build(t), specimen.build(t)
			f32.Scale(used.params, float32(math.NaN()))
			used.Gradient(used.x, used.y, 1, used.vector())
			x, y := used.example(0, 5)
			used.Probe(x, y, 1)
			if got, want := used.shortRun(), fresh.shortRun(); !slices.Equal(got, want) {
				t.Errorf("the results differ by %g", distance(got, want))
			}
		})
	}
}

// shortRun trains from a fixed seed on part of the batch, and returns all that it saw.
func (s *subject) shortRun() []float32 {
	s.Init(seededRand(2))
	x, y := s.example(1, 4)
	grad := s.vector()
	var seen []float32
	for range 2 {
		loss := s.Gradient(x, y, 1, grad)
		seen = append(seen, float32(loss), float32(s.Probe(x, y, 0).Distance2(0, 2)))
		f32.AddScaled(s.params, grad, -0.1)
	}
	return slices.Concat(seen, s.params, s.statistics)
}

func TestModelsAreBuiltAndRunInParallel(t *testing.T) {
	var group sync.WaitGroup
	for _, specimen := range specimens {
		want := specimen.build(t).shortRun()
		for range 2 {
			group.Go(func() {
				if !slices.Equal(specimen.build(t).shortRun(), want) {
					t.Errorf("%s gave another result in parallel", specimen.name)
				}
			})
		}
	}
	group.Wait()
}

func TestStepsAllocateNothing(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		grad, classes := s.vector(), make([]int32, len(s.y))
		x, y := s.example(0, 3)
		allocations := testing.AllocsPerRun(2, func() {
			s.Gradient(s.x, s.y, 1, grad)
			s.Probe(x, y, 1).DotWith(0, grad)
			s.Predict(s.x, classes)
		})
		// Gorgonia's own sum, at each shortcut, leaves a few words of garbage.
		if allocations > 0 && !s.spec.CouplesBatch() {
			t.Errorf("%v allocations a step", allocations)
		}
	})
}

func TestPredictTakesAnyNumberOfExamples(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		x, got := randomBatch(s.rng, s.spec, 2*s.spec.Batch+3)
		statistics := slices.Clone(s.statistics)
		s.Predict(x, got)
		for i, class := range got {
			// The predicted class is the label with the least loss.
			losses := make([]float32, s.spec.Classes)
			for label := range losses {
				s.backpropagate(row(x, i, s.spec.Features()), []int32{int32(label)}, false, 1)
				losses[label] = s.losses[0]
			}
			if losses[class] != slices.Min(losses) {
				t.Errorf("example %d is given class %d, with losses %v", i, class, losses)
			}
		}
		if !slices.Equal(s.statistics, statistics) {
			t.Error("evaluation moved the running statistics")
		}
		s.Predict(nil, nil)
	})
}

func TestDivergenceShows(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject) {
		for i, b := range s.blocks {
			s.Init(s.rng)
			s.params[b.start] = float32(math.NaN())
			if loss := s.Gradient(s.x, s.y, 1, s.vector()); !math.IsNaN(loss) {
				t.Errorf("with a NaN in block %d the loss is %v", i, loss)
			}
			classes := make([]int32, len(s.y))
			if s.Predict(s.x, classes); slices.Max(classes) != NoClass {
				t.Errorf("with a NaN in block %d the classes are %v", i, classes)
			}
		}
	})
}

func TestRunningStatisticsFollowTheBatch(t *testing.T) {
	s := specimen{spec: images(ResNet18, 1, 1, 1, 2), layers: func(p *plan) int {
		return p.normalized(false, p.paddedConv(0, 1, 1, 1))
	}}.build(t)
	s.params[0] = 1
	// The mean is 1000002 and the unbiased variance 4.
	s.Gradient([]float32{1000000, 1000002, 1000004}, []int32{0, 1, 0}, 0, s.vector())
	checkClose(t, "mean", float64(s.Statistics()[0]), 100000.2, 0.01)
	checkClose(t, "variance", float64(s.Statistics()[1]), 0.9+0.4, 1e-6)
}

func TestMisuseIsCaught(t *testing.T) {
	s := specimens[0].build(t)
	grad := s.vector()
	many, labels := randomBatch(s.rng, s.spec, MaxProbe+1)
	x, y := s.example(0, 1)
	for name, call := range map[string]func(){
		"short gradient": func() { s.Gradient(x, y, 0, grad[1:]) },
		"short example":  func() { s.Gradient(x[1:], y, 0, grad) },
		"empty batch":    func() { s.Gradient(nil, nil, 0, grad) },
		"large batch":    func() { s.Gradient(many, labels, 0, grad) },
		"large label":    func() { s.Gradient(x, []int32{2}, 0, grad) },
		"negative label": func() { s.Gradient(x, []int32{-1}, 0, grad) },
		"large probe":    func() { s.Probe(many, labels, 0) },
		"beyond a probe": func() { s.Probe(x, y, 0).Norm2(1) },
		"stale probe":    func() { p := s.Probe(x, y, 0); s.Predict(x, make([]int32, 1)); p.DotWith(0, grad) },
		"few classes":    func() { s.Predict(many, labels[1:]) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
