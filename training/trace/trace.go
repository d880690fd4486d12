// Package trace turns the per-step log of a noisy gradient method, from any framework,
// into generalization bounds, the status of their hypotheses, and the measured gap.
// It is the bound command as a library, and does not link Gorgonia.
//
// docs/bounds.md describes the log's columns and the bounds.
package trace

import (
	"context"
	"io"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Setting is what is known about an experiment before it runs. Its fields are the flags of
// the bound command. N and Batch are required; any other number is unknown if it is 0.
//
//	N, Batch         int      the sizes of the training sample and of a batch
//	Noise            string   gaussian (the default), rademacher, bernoulli, binomial(k), sgd or sign
//	Smoothness       float64  c2, for any other noise family
//	LossRange        float64  C, for an evaluated loss in [0, C]; the default is 1
//	Lipschitz        float64  a bound on any example's gradient norm
//	Delta            float64  a bound on the distance between two examples' gradients
//	Parameters       int      the number of weights
//	MeanVariance     float64  the data's variance, if the model estimates a mean
//	SharedTest       int      the size of the test set, if all runs share one
//	BatchNorm        bool     the model couples the examples of a batch
//	DependentSample  bool     the training examples are not independent draws
//	Shuffled         bool     the loop shuffles once an epoch, and does not draw each batch afresh
//	Interpolate      bool     accept runs that skip steps, and mark their bounds as estimates
type Setting = bounds.Setting

// Result holds the bounds and the gap. It marshals to an entry of "experiments" in the
// JSON that the bound command prints; docs/formats.md lists its fields.
type Result = wire.Experiment

// Bounds are bounds of your own, which a result shows after the built-in ones. They never change, so goroutines may share them.
type Bounds = bounds.Set

// LoadBounds reads the bound blocks of some .claim files. With no path it returns nil, which stands for no bounds.
func LoadBounds(paths ...string) (*Bounds, error) { return bounds.Load(paths...) }

// Summary gathers the runs of one experiment. The same runs in the same order give the
// same numbers, to the last bit. It is for one goroutine.
type Summary struct{ runs *bounds.Summary }

// NewSummary starts a summary with no runs. It fails if the setting is impossible.
func NewSummary(setting Setting) (*Summary, error) {
	runs, err := bounds.NewSummary(setting)
	if err != nil {
		return nil, err
	}
	return &Summary{runs}, nil
}

// SetBounds gives the summary bounds of your own, which may use any column of a trace. It fails once a run has been read.
func (s *Summary) SetBounds(own *Bounds) error { return s.runs.SetBounds(own) }

// Read adds the runs of a CSV trace, in the order in which they first appear. They must be
// independent, and alike in their columns and length. The name is for messages. After an
// error the summary may hold some of the runs.
func (s *Summary) Read(ctx context.Context, name string, r io.Reader) error {
	return s.runs.Read(ctx, name, r)
}

// Result computes the bounds and the gap. It leaves the name and the timing empty.
func (s *Summary) Result() (Result, error) { return s.runs.Result() }
