package runner

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/montecarlo"
	"github.com/lemmacheck/lemmacheck/training/internal/data"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

const (
	pairFile = `data = { name = "fashion-pair", n = 6, test = 4 }
model = { name = "mlp", hidden = 5 }
optimizer = { batch = 3, eta = 0.1, alpha = 0.5 }
run.steps = 20`
	coinFile = `data = { name = "coin", n = 4, bias = 0.25 }
model.name = "mean"
optimizer = { batch = 4, eta = 0.25, beta = 8 }
run.steps = 3`
)

func start(t *testing.T, file string, overrides ...string) (*Runner, Facts) {
	t.Helper()
	e, err := spec.Parse("x", "x.toml", []byte(file), overrides)
	if err != nil {
		t.Fatal(err)
	}
	var set *data.Set
	if e.Data.Name != spec.Coin {
		if set, err = data.Load(t.Context(), e, ""); err != nil {
			t.Fatal(err)
		}
	}
	r, err := New(e, set, 1)
	if err != nil {
		t.Fatal(err)
	}
	r.Begin(e.Settings()[0], 0)
	return r, r.Facts(set)
}

// gradients differentiates the examples one at a time, which is the plain twin of a probe.
func gradients(c *classifier, examples []data.Example) (all [][]float64) {
	grad := make([]float32, len(c.model.Params()))
	for _, e := range examples {
		c.put(0, e, nil)
		x, y := c.first(1)
		c.model.Gradient(x, y, c.experiment.Optimizer.Clip, grad)
		wide := make([]float64, len(grad))
		for i, g := range grad {
			wide[i] = float64(g)
		}
		all = append(all, wide)
	}
	return all
}

func meanOf(vectors [][]float64) []float64 {
	sum := make([]float64, len(vectors[0]))
	for _, v := range vectors {
		floats.AddScaled(sum, 1/float64(len(vectors)), v)
	}
	return sum
}

func TestFixedPairsChangeNoOtherNumber(t *testing.T) {
	plain, _ := start(t, pairFile, "optimizer.clip=0.3")
	r, _ := start(t, pairFile, "optimizer.clip=0.3", "run.fixed_pairs=3")
	c := r.learner.(*classifier)
	for step := 1; step <= 7; step++ {
		k := (step - 1) % 3
		pair := gradients(c, []data.Example{c.sample.Train[k], c.sample.Test[k]})
		row := r.Step(step)
		if want := square(floats.Distance(pair[0], pair[1], 2)); math.Abs(row.FixedDiscrepancy-want) > 1e-5*want {
			t.Errorf("step %d has %v, want %v", step, row.FixedDiscrepancy, want)
		}
		row.FixedDiscrepancy = math.NaN()
		if got, want := string(row.AppendCSV(nil, 0)), string(plain.Step(step).AppendCSV(nil, 0)); got != want {
			t.Errorf("with fixed pairs: %swithout: %s", got, want)
		}
	}
}

// At fixed weights, the mean of each column must be the mean over all the examples that it stands for.
func TestRowsEstimateWhatTheBoundsNeed(t *testing.T) {
	for _, overrides := range [][]string{{"optimizer.batch=6"}, {"optimizer.batch=3", "optimizer.clip=0.3"}, {"optimizer.batch=1"}} {
		r, _ := start(t, pairFile, overrides...)
		c := r.learner.(*classifier)
		train, test := gradients(c, c.sample.Train), gradients(c, c.sample.Test)
		distance2 := func(a, b []float64) float64 { return square(floats.Distance(a, b, 2)) }

		var discrepancy, swap, norm, incoherence, pairs float64
		for i, z := range train {
			others := make([]float64, len(z))
			for j, y := range train {
				if j == i {
					continue
				}
				floats.AddScaled(others, 1.0/5, y)
				pairs += distance2(z, y) / 30
				for _, fresh := range test {
					discrepancy += distance2(z, fresh) / 120
					swap += max(distance2(z, y), distance2(fresh, y)) / 120
				}
			}
			norm += floats.Dot(z, z) / 6
			incoherence += distance2(z, others) / 6
		}
		// A batch's mean stands in for that of the five others, and adds its own variance.
		size := float64(r.experiment.Optimizer.Batch)
		variance := func(m float64) float64 { return (pairs - incoherence) * (5 - m) / (4 * m) }
		incoherence += size/6*variance(max(size-1, 1)) + (1-size/6)*variance(min(size, 5))

		centre, spread, batchSpread := meanOf(train), 0.0, 0.0
		for _, z := range train {
			spread += distance2(z, centre) / 6
		}
		batches := combin.Combinations(6, r.experiment.Optimizer.Batch)
		for _, batch := range batches {
			var members [][]float64
			for _, i := range batch {
				members = append(members, train[i])
			}
			batchSpread += distance2(meanOf(members), centre) / float64(len(batches))
		}

		var got [6]montecarlo.Moments
		weights := slices.Clone(r.params)
		for step := range 20_000 {
			copy(r.params, weights)
			row := r.Step(step + 1)
			for i, value := range []float64{row.Discrepancy, row.SwapDiscrepancy, row.GradNorm2, row.Incoherence, row.GradVariance, row.BatchIncoherence} {
				got[i].Add(value)
			}
		}
		for i, want := range []float64{discrepancy, swap, norm, incoherence, spread, batchSpread} {
			// The gradients are float32, which shows where clipping leaves no variance.
			if interval := got[i].Student(1e-6); want < interval.Lo*(1-1e-5) || want > interval.Hi*(1+1e-5) {
				t.Errorf("%v: column %d has the mean %v, want %v", overrides, i, interval, want)
			}
		}
	}
}

func finish(t *testing.T, r *Runner, from int) (row bounds.Row) {
	t.Helper()
	for step := from; step <= r.experiment.Steps() && !row.Diverged; step++ {
		row = r.Step(step)
	}
	if !row.Diverged {
		if err := r.Evaluate(t.Context(), &row); err != nil {
			t.Fatal(err)
		}
	}
	return row
}

func TestRunDependsOnlyOnItsState(t *testing.T) {
	used, _ := start(t, pairFile)
	finish(t, used, 1)
	used.Begin(used.setting, 1)
	for step := 1; step <= 7; step++ {
		used.Step(step)
	}
	resumed, _ := start(t, pairFile)
	resumed.Begin(used.setting, 1)
	copy(resumed.State()[0], used.State()[0])
	fresh, _ := start(t, pairFile)
	fresh.Begin(used.setting, 1)

	want := string(finish(t, fresh, 1).AppendCSV(nil, 0))
	for name, r := range map[string]*Runner{"reused": used, "resumed": resumed} {
		if got := string(finish(t, r, 8).AppendCSV(nil, 0)); got != want {
			t.Errorf("a %s runner ends with %s, and a new one with %s", name, got, want)
		}
	}
}

func TestDivergenceIsSeenEvenAtTheLastStep(t *testing.T) {
	for _, steps := range []string{"run.steps=1", "run.steps=20"} {
		r, _ := start(t, pairFile, steps, "optimizer.eta=1e20", "optimizer.alpha=1e20")
		if row := finish(t, r, 1); !row.Diverged {
			t.Errorf("%s: infinite weights gave %+v", steps, row)
		}
	}
}

func TestKnownBoundsHoldForEveryRow(t *testing.T) {
	for _, overrides := range [][]string{{"model.name=logistic"}, {"optimizer.clip=0.1"}} {
		r, facts := start(t, pairFile, append(overrides, "optimizer.alpha=100")...)
		limit, largest := Known(r.experiment, r.setting, facts).Lipschitz, 0.0
		for step := range 2000 {
			largest = max(largest, math.Sqrt(r.Step(step+1).GradNorm2))
		}
		if largest > limit || largest < 0.99*limit {
			t.Errorf("%v: the norms reach %v, and the bound is %v", overrides, largest, limit)
		}
	}
	if r, facts := start(t, pairFile); Known(r.experiment, r.setting, facts).Lipschitz != 0 {
		t.Error("an MLP without clipping has a bound on its gradients")
	}
}

func TestExactGap(t *testing.T) {
	r, _ := start(t, coinFile)
	if gap, known := ExactGap(r.experiment, r.setting); !known || math.Abs(gap-0.063438) > 5e-7 {
		t.Errorf("the gap is %v (known: %v), want 0.063438", gap, known)
	}

	r, _ = start(t, coinFile, "optimizer.decay.power=1", "optimizer.eta=1", "run.steps=6", "data.bias=0.4")
	var gaps montecarlo.Moments
	for run := range 20_000 {
		r.Begin(r.setting, run)
		row := finish(t, r, 1)
		gaps.Add(row.TestError - row.TrainError)
	}
	if gap, _ := ExactGap(r.experiment, r.setting); !gaps.Student(1e-6).Contains(gap) {
		t.Errorf("the exact gap %v is outside the measured %v", gap, gaps.Student(1e-6))
	}

	for _, override := range []string{"optimizer.batch=2", "optimizer.clip=1", "optimizer.noise=rademacher", "optimizer.eta=1000"} {
		r, _ := start(t, coinFile, override)
		if _, known := ExactGap(r.experiment, r.setting); known {
			t.Errorf("with %s the gap is said to be known", override)
		}
	}
}
