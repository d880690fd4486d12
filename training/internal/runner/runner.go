// Package runner trains one run, a step at a time, and measures what the bounds need.
package runner

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/montecarlo"
	"github.com/lemmacheck/lemmacheck/training/internal/data"
	"github.com/lemmacheck/lemmacheck/training/internal/f32"
	"github.com/lemmacheck/lemmacheck/training/internal/optimizer"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// A learner is a model with the data of its current run.
type learner interface {
	// begin draws a run's data and its first parameters.
	begin(sample, start *rand.Rand, labelNoise float64)
	// state is all that steps change. The parameters come first.
	state() [][]float32
	// gradient sets grad to the mean gradient of some training examples, and returns their loss.
	gradient(batch []int32, grad []float32, rng *rand.Rand) float64
	// probe differentiates two training examples and a fresh one. grad is the batch's gradient.
	probe(z, y int32, grad []float32, rng *rand.Rand) triple
	// pairDistance2 is the squared distance between the gradients of the k-th training and the k-th test example.
	pairDistance2(k int) float64
	// errors evaluates the model. They are NaN if it has diverged, or if ctx ended first.
	errors(ctx context.Context) (train, test float64)
	// predictBatch does the work that errors spends on as many examples as a batch has.
	predictBatch()
}

// A triple describes the gradients of the training examples z and y, and of the fresh example z'.
// All its numbers are squared norms.
type triple struct {
	z, y               float64
	zFresh, zy, yFresh float64
	zBatch             float64 // from the gradient of z to the batch's
}

// Runner trains the runs of one experiment, one after another, on one goroutine.
//
// Every random draw is keyed by the seed, the run and the step. So a run can resume
// from its State alone, and the settings of a sweep see the same data and batches.
type Runner struct {
	// sweeps is the whole experiment, and experiment that of the current setting, which the learner shares.
	sweeps, experiment *spec.Experiment
	set                *data.Set
	seed               uint64
	learner            learner
	batches            *optimizer.Subsets
	params             []float32
	grad               []float32

	setting   spec.Setting
	run       uint64
	optimizer optimizer.Optimizer
}

// New builds a runner and its model. The set is nil for the coin.
func New(e *spec.Experiment, set *data.Set, seed uint64) (*Runner, error) {
	if set != nil {
		if err := check(e, set); err != nil {
			return nil, err
		}
	}
	r := &Runner{sweeps: e, set: set, seed: seed}
	if err := r.build(e); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Runner) build(e *spec.Experiment) (err error) {
	r.experiment, r.batches = new(*e), optimizer.NewSubsets(e.Data.N, e.Optimizer.Batch)
	if e.Model.Name == spec.Mean {
		r.learner = newMean(r.experiment)
	} else if r.learner, err = newClassifier(r.experiment, r.set); err != nil {
		return err
	}
	r.params = r.learner.state()[0]
	r.grad = f32.Floats(len(r.params))
	return nil
}

// Begin starts a run.
func (r *Runner) Begin(setting spec.Setting, run int) {
	if e := r.sweeps.At(setting); e.Data.N == r.experiment.Data.N && e.Optimizer.Batch == r.experiment.Optimizer.Batch {
		*r.experiment = *e
	} else if err := r.build(e); err != nil {
		panic(err) // New has built the model with the largest batch
	}
	r.setting, r.run = setting, uint64(run)
	r.optimizer = optimizer.New(setting.Noise, r.experiment.Optimizer.Family)
	r.learner.begin(montecarlo.Stream(r.seed, "train/sample", r.run), montecarlo.Stream(r.seed, "train/start", r.run), setting.LabelNoise)
}

// State is what a checkpoint must hold. To resume, call Begin and overwrite it.
func (r *Runner) State() [][]float32 { return r.learner.state() }

// Step takes a step, counted from 1, and returns its row without the errors.
func (r *Runner) Step(step int) bounds.Row {
	rng := montecarlo.Stream(r.seed, "train/step", r.run, uint64(step))
	batch := r.batches.Draw(rng)
	loss := r.learner.gradient(batch, r.grad, rng)

	// The examples are exchangeable, so a new pair at each step has the same mean as a fixed one, with less variance.
	n := int32(r.experiment.Data.N)
	z := rng.Int32N(n)
	y := (z + 1 + rng.Int32N(n-1)) % n
	t := r.learner.probe(z, y, r.grad, rng)

	fixed := 0.0
	if pairs := r.experiment.Run.FixedPairs; pairs > 0 {
		fixed = r.learner.pairDistance2((step - 1) % pairs)
	}

	row := bounds.NewRow(step)
	if sum := fixed + loss + t.z + t.y + t.zFresh + t.zy + t.yFresh + t.zBatch; math.IsNaN(sum) || math.IsInf(sum, 0) {
		row.Diverged = true
		return row
	}
	row.Eta = r.experiment.Eta(step)
	if !r.setting.Noise.Baseline() {
		row.Alpha = r.setting.Alpha(row.Eta)
	}
	row.Discrepancy = t.zFresh
	row.SwapDiscrepancy = max(t.zy, t.yFresh)
	row.GradNorm2 = (t.z + t.y) / 2
	row.Incoherence = t.incoherence(len(batch), slices.Contains(batch, z))
	row.DeltaMax = math.Sqrt(max(t.zFresh, t.zy, t.yFresh))
	row.SetVariance(t.zy, int(n), len(batch))
	if r.experiment.Run.FixedPairs > 0 {
		row.FixedDiscrepancy = fixed
	}

	r.optimizer.Step(r.params, r.grad, row.Eta, row.Alpha, rng)
	return row
}

// incoherence is the squared distance from the gradient of z to the mean gradient of a batch without z.
func (t triple) incoherence(batch int, holdsZ bool) float64 {
	switch {
	case !holdsZ:
		return t.zBatch
	case batch == 1:
		return t.zy
	}
	stretch := float64(batch) / float64(batch-1)
	return stretch * stretch * t.zBatch
}

// Evaluate adds the training and test errors to the row of the step just taken.
func (r *Runner) Evaluate(ctx context.Context, row *bounds.Row) error {
	row.TrainError, row.TestError = r.learner.errors(ctx)
	row.Diverged = math.IsNaN(row.TrainError + row.TestError)
	return ctx.Err()
}

// PredictBatch evaluates one batch and drops the answer, so that evaluation can be timed.
func (r *Runner) PredictBatch() { r.learner.predictBatch() }
