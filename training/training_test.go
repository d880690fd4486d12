package training_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/montecarlo"
	"github.com/lemmacheck/lemmacheck/training"
)

// tiny makes quick into 2 settings of 5 short runs.
var tiny = []string{"run.runs=5", "run.epochs=4", "run.evaluate_every=1", "data.test=100"}

func load(t *testing.T, source string, overrides ...string) *training.Experiment {
	t.Helper()
	e, err := training.Load(source, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func run(t *testing.T, e *training.Experiment, options training.Options) training.Result {
	t.Helper()
	result, err := e.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// numbers is a result without its timing. JSON has no NaN, so this also shows that none is there.
func numbers(t *testing.T, result training.Result) string {
	t.Helper()
	result.Experiments = slices.Clone(result.Experiments)
	for i := range result.Experiments {
		result.Experiments[i].Timing = wire.TrainTiming{}
	}
	text, err := json.Marshal(result)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestEveryPresetLoads(t *testing.T) {
	for _, name := range training.Presets() {
		load(t, name)
	}
	_, err := training.Load("qiuck")
	wantError(t, err, "did you mean quick?")
}

func TestQuickMeetsTheorem2WithAClearGap(t *testing.T) {
	for _, e := range run(t, load(t, "quick", "run.runs=150"), training.Options{Seed: 1}).Experiments {
		if e.Gap.Lo < 0.01 || e.Gap.Hi > 0.06 || e.TestError.Mean > 0.36 {
			t.Errorf("%s: the gap is %+v, and the test error %v", e.Name, e.Gap, e.TestError.Mean)
		}
		for _, id := range []string{"efld.theorem2", "efld.unconditional"} {
			if b := e.Bound(id); b.Hypotheses != wire.Met || b.Status != wire.Upheld || b.Vacuous {
				t.Errorf("%s: %+v", e.Name, b)
			}
		}
	}
}

func TestMeanEstimationMeetsItsExactGap(t *testing.T) {
	e := run(t, load(t, "mean-estimation"), training.Options{Seed: 1}).Experiments[0]
	if exact := *e.ExactGap; exact < e.Gap.Lo || exact > e.Gap.Hi {
		t.Errorf("the exact gap %v is outside %+v", exact, e.Gap)
	}
	if b := e.Bound("review.theorem5_fixed"); math.Abs(*b.Value-0.161088) > 5e-7 || b.Hypotheses != wire.Met || b.Status != wire.Upheld {
		t.Errorf("got %v, %+v", *b.Value, b)
	}
}

func TestOnlyTheSeedChangesTheNumbers(t *testing.T) {
	e := load(t, "quick", append(tiny, "model.name=mlp")...)
	want := numbers(t, run(t, e, training.Options{Jobs: 1}))
	for _, options := range []training.Options{{Jobs: 2}, {Jobs: 50}, {Log: new(bytes.Buffer)}, {OutDir: t.TempDir(), CheckpointEvery: 1}} {
		if numbers(t, run(t, e, options)) != want {
			t.Errorf("%+v changed the numbers", options)
		}
	}
	other := run(t, e, training.Options{Seed: 2})
	if other.Seed = 0; numbers(t, other) == want {
		t.Error("another seed gave the same numbers")
	}
}

func TestEveryNoiseLearns(t *testing.T) {
	e := load(t, "quick", "optimizer.noise=[gaussian, rademacher, bernoulli, binomial(3), finite, sgd, sign]", "optimizer.family.atoms=[-1, 0, 2]",
		"optimizer.alpha=0.05", "data.n=500", "data.test=500", "run.steps=400", "run.runs=2")
	for _, e := range run(t, e, training.Options{}).Experiments {
		baseline := e.Sweep.Noise == "sgd" || e.Sweep.Noise == "sign"
		b := e.Bound("efld.unconditional")
		if e.TestError.Mean > 0.33 || baseline != (b == nil || b.Value == nil) {
			t.Errorf("%s: the test error is %v, and the bound %+v", e.Name, e.TestError.Mean, b)
		}
	}
}

func TestDivergedRunsAreReported(t *testing.T) {
	e := load(t, "quick", append(tiny, "model.name=mlp", "optimizer.noise=gaussian", "optimizer.clip=", "optimizer.eta=1e15")...)
	result := run(t, e, training.Options{OutDir: t.TempDir(), Shard: 1, Shards: 2})
	numbers(t, result)
	got := result.Experiments[0]
	if len(got.Diverged) != 2 || got.Diverged[0].Run != 3 || got.Gap != nil || got.Bound("efld.unconditional").Status != wire.Unresolved {
		t.Errorf("got %+v", got)
	}
}

func TestOwnTable(t *testing.T) {
	dir, rng := t.TempDir(), montecarlo.Stream(1, "table")
	table := []byte("x;y;Side\n")
	for range 300 {
		x, y := rng.NormFloat64(), rng.NormFloat64()
		table = fmt.Appendf(table, "%v;%v;%t\n", 1000*x, y+50, x+y > 0)
	}
	write(t, filepath.Join(dir, "points.csv"), bytes.ReplaceAll(table, []byte("."), []byte(",")))
	write(t, filepath.Join(dir, "mine.toml"), []byte(`data = { name = "csv", path = "points.csv", label = "side" }
model.name = "logistic"
optimizer = { batch = 20, eta = 0.2, alpha = 0.1 }
run = { epochs = 10, runs = 2 }`))
	for _, model := range []string{"logistic", "mlp"} {
		e := run(t, load(t, filepath.Join(dir, "mine.toml"), "model.name="+model), training.Options{}).Experiments[0]
		if e.Name != "mine" || e.N != 240 || e.TestError.Mean > 0.1 {
			t.Errorf("%s: %q has n = %d and the test error %v", model, e.Name, e.N, e.TestError.Mean)
		}
	}
}

// cifar writes both CIFAR sets in their real format, with two random images in each file.
func cifar(t *testing.T) string {
	dir, rng := t.TempDir(), montecarlo.Stream(1, "cifar")
	for name, labels := range map[string]int{
		"data_batch_1": 1, "data_batch_2": 1, "data_batch_3": 1, "data_batch_4": 1, "data_batch_5": 1, "test_batch": 1, "train": 2, "test": 2,
	} {
		var records []byte
		for range 2 {
			records = append(records, bytes.Repeat([]byte{byte(rng.IntN(10))}, labels)...)
			for range 3072 {
				records = append(records, byte(rng.Uint32()))
			}
		}
		write(t, filepath.Join(dir, name+".bin"), records)
	}
	return dir
}

func TestCIFARPresetsTrain(t *testing.T) {
	dir := cifar(t)
	for preset, want := range map[string]wire.HypothesisStatus{"paper-cifar10": wire.Met, "paper-sign-cifar100": wire.Violated} {
		e := load(t, preset, "data.n=2", "optimizer.batch=2", "optimizer.alpha=0.1", "run.steps=1", "run.runs=1")
		result := run(t, e, training.Options{DataDir: dir, Jobs: 1})
		got := result.Experiments[0]
		if b := got.Bound("efld.unconditional"); b.Hypotheses != want || *b.Value <= 0 || got.Diverged != nil || len(result.Findings) != 8 {
			t.Errorf("%s: the bound is %+v, with %d findings", preset, b, len(result.Findings))
		}
	}
}

// cancelling is a log that ends a context at its first message.
type cancelling struct {
	bytes.Buffer
	cancel context.CancelFunc
}

func (c *cancelling) Write(message []byte) (int, error) {
	c.cancel()
	return c.Buffer.Write(message)
}

func TestLongRunStartsWithItsEstimate(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	log := &cancelling{cancel: cancel}
	_, err := load(t, "quick", "run.epochs=100000000").Run(ctx, training.Options{Log: log, Jobs: 1})
	if !errors.Is(err, context.Canceled) || !strings.Contains(log.String(), "800 runs of 500000000 steps, 1 at a time. Estimated time: ") {
		t.Errorf("got %v, and the log %q", err, log)
	}
}
