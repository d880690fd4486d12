package training_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training"
	"github.com/lemmacheck/lemmacheck/training/trace"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func untimed(result training.Result) training.Result {
	for i := range result.Experiments {
		result.Experiments[i].Timing = wire.TrainTiming{}
	}
	return result
}

func TestOwnBoundsAreTheSameOnEveryRoad(t *testing.T) {
	own := must(trace.LoadBounds("../examples/variance_bound.claim"))
	small := []string{"run.runs=3", "run.epochs=2", "optimizer.noise=gaussian", "data.test=50"}
	e := must(training.Load("quick", append(small, "data.n=[20, 8]", "optimizer.batch=[2, 8]", "optimizer.eta=[0.04, 1]", "optimizer.clip=[0.25, 0.1]")...))
	want := untimed(must(e.Run(t.Context(), training.Options{Seed: 1, Bounds: own})))
	if b := want.Experiments[0].Bound("my.variance"); len(want.Experiments) != 16 || b.Value == nil || b.Hypotheses != wire.Met || len(want.Closest) != 10 {
		t.Fatalf("got %d settings, %+v and %+v", len(want.Experiments), b, want.Closest)
	}

	alone := must(training.Load("quick", append(small, "data.n=8", "optimizer.batch=2", "optimizer.eta=1", "optimizer.clip=0.1")...))
	one := untimed(must(alone.Run(t.Context(), training.Options{Seed: 1, Bounds: own}))).Experiments[0]
	if one.Name = "quick n=8 batch=2 eta=1 clip=0.1"; !reflect.DeepEqual(one, want.Experiments[11]) {
		t.Errorf("alone: %+v\nin the sweep: %+v", one, want.Experiments[11])
	}

	dir := t.TempDir()
	must(e.Run(t.Context(), training.Options{Seed: 1, OutDir: dir}))
	added := must(training.MergeWith(own, dir))[0]
	resumed := must(e.Run(t.Context(), training.Options{Seed: 1, OutDir: dir, Bounds: own}))
	for road, got := range map[string]training.Result{"added": added, "resumed": resumed, "saved": must(training.Merge(dir))[0]} {
		if !reflect.DeepEqual(untimed(got), want) {
			t.Errorf("%s: got %+v", road, got.Experiments[0])
		}
	}

	if err := os.Remove(must(filepath.Glob(filepath.Join(dir, "trace*")))[0]); err != nil {
		t.Fatal(err)
	}
	if _, err := training.MergeWith(own, dir); err == nil || !strings.Contains(err.Error(), "are missing; a bound of your own is computed from them") {
		t.Errorf("without a trace: %v", err)
	}
	if got := must(training.Merge(dir))[0].Experiments[0]; got.Bound("my.variance") != nil || !strings.Contains(strings.Join(got.Notes, " "), "are left out") {
		t.Errorf("without a trace, the notes are %q", got.Notes)
	}
}

func TestAReleasedFolderGivesItsNumbersAndNewBounds(t *testing.T) {
	var saved training.Result
	if err := json.Unmarshal(must(os.ReadFile("testdata/format1/train.json")), &saved); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "b.claim")
	const again = "bound again\n term discrepancy/alpha^2\n value 2*C*sqrt(5*c2*total)/n\n"
	if err := os.WriteFile(path, []byte(again), 0o644); err != nil {
		t.Fatal(err)
	}
	got := must(training.MergeWith(must(trace.LoadBounds(path, "../examples/variance_bound.claim")), "testdata/format1"))[0]
	near := func(a, b *float64) bool {
		return a == nil && b == nil || a != nil && b != nil && (*a-*b)*(*a-*b) <= 1e-24*(*b)*(*b)
	}
	for i, want := range saved.Experiments {
		e := got.Experiments[i]
		if !near(e.Bound("again").Value, want.Bound("efld.theorem2").Value) || e.Bound("my.variance").Needs != "grad_variance" {
			t.Errorf("%s: got %+v and %+v", e.Name, e.Bound("again"), e.Bound("my.variance"))
		}
		for _, old := range want.Bounds {
			b := e.Bound(old.ID)
			same := near(b.Value, old.Value) && b.Status == old.Status && len(b.Checks) == len(old.Checks) && len(b.Series) == len(old.Series)
			for k := 0; same && k < len(old.Checks); k++ {
				same = b.Checks[k].Status == old.Checks[k].Status && near(b.Checks[k].Ratio, old.Checks[k].Ratio)
			}
			for k := 0; same && k < len(old.Series); k++ {
				same = b.Series[k].Hypotheses == old.Series[k].Hypotheses && near(&b.Series[k].Hi, &old.Series[k].Hi)
			}
			if !same {
				t.Errorf("%s: got %+v, and it was %+v", e.Name, b, old)
			}
		}
	}
}
