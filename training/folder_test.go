package training_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lemmacheck/lemmacheck/training"
)

func contents(t *testing.T, dir, pattern string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if matches, _ := filepath.Match(pattern, entry.Name()); err != nil || entry.IsDir() || !matches {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func merged(t *testing.T, folders ...string) training.Result {
	t.Helper()
	results, err := training.Merge(folders...)
	if err != nil || len(results) != 1 {
		t.Fatalf("got %d results, and %v", len(results), err)
	}
	return results[0]
}

func TestShardsMergeToTheWhole(t *testing.T) {
	e, whole := load(t, "quick", tiny...), t.TempDir()
	want := numbers(t, run(t, e, training.Options{OutDir: whole}))
	if numbers(t, merged(t, whole)) != want {
		t.Error("the folder does not give the result that was returned")
	}
	// With 12 shards of 10 runs, some are empty.
	for _, count := range []int{3, 12} {
		together, apart, runs := t.TempDir(), []string{}, 0
		for shard := range count {
			apart = append(apart, t.TempDir())
			run(t, e, training.Options{OutDir: apart[shard], Shard: shard, Shards: count})
			for _, part := range run(t, e, training.Options{OutDir: together, Shard: shard, Shards: count}).Experiments {
				runs += part.Runs
			}
		}
		slices.Reverse(apart)
		if runs != 10 || numbers(t, merged(t, together)) != want || numbers(t, merged(t, apart...)) != want {
			t.Errorf("%d shards have %d runs, or merge to other numbers", count, runs)
		}

		traces, joined := contents(t, together, "trace-gaussian-*.csv"), ""
		for _, name := range slices.Sorted(maps.Keys(traces)) {
			_, rows, _ := strings.Cut(traces[name], "\n")
			joined += rows
		}
		if _, rows, _ := strings.Cut(contents(t, whole, "*.csv")["trace-gaussian.csv"], "\n"); rows == "" || rows != joined {
			t.Errorf("the traces of %d shards do not join to the whole one", count)
		}
	}
}

func TestMergeNamesWhatIsWrong(t *testing.T) {
	shard := func(index, count int, seed uint64) string {
		dir := t.TempDir()
		run(t, load(t, "quick", tiny...), training.Options{OutDir: dir, Shard: index, Shards: count, Seed: seed})
		return dir
	}
	a, b, c := shard(0, 3, 1), shard(1, 3, 1), shard(2, 3, 1)
	for want, folders := range map[string][]string{
		"missing shard 1/3":                {a, c},
		"missing shard 0/3, 2/3":           {b},
		"shard 1/3 is repeated":            {a, b, c, shard(1, 3, 1)},
		"shard 2/3 is repeated":            {a, b, c, c},
		"so runs are repeated":             {a, b, c, shard(0, 1, 1)},
		"the seed is 2 there and 1 here":   {a, b, shard(2, 3, 2)},
		"is not a run folder; train --out": {t.TempDir()},
	} {
		_, err := training.Merge(folders...)
		wantError(t, err, want)
	}
	if results, err := training.Merge(a, shard(0, 1, 2), b, c); err != nil || len(results) != 2 || results[1].Seed != 2 {
		t.Errorf("two experiments gave %d results, and %v", len(results), err)
	}

	want := numbers(t, merged(t, a, b, c))
	record := filepath.Join(b, "runs-1-of-3", "000-000002.json")
	write(t, record, []byte(`{"steps": 2`))
	_, err := training.Merge(a, b, c)
	wantError(t, err, "000-000002.json: is damaged")
	if err := os.Remove(record); err != nil {
		t.Fatal(err)
	}
	_, err = training.Merge(a, b, c)
	wantError(t, err, `shard 1/3 is unfinished: run 2 of "quick gaussian"`)

	traces := contents(t, b, "*.csv")
	run(t, load(t, "quick", tiny...), training.Options{OutDir: b, Shard: 1, Shards: 3, Seed: 1})
	if numbers(t, merged(t, a, b, c)) != want || !maps.Equal(traces, contents(t, b, "*.csv")) {
		t.Error("making the lost run again changed the numbers or the traces")
	}
}

func TestAnotherExperimentsFolderIsLeftAlone(t *testing.T) {
	dir, table := t.TempDir(), filepath.Join(t.TempDir(), "t.csv")
	write(t, table, []byte("x,y\n1,a\n2,b\n3,a\n7,b\n"))
	keys := []string{"data.name=csv", "data.path=" + table, "data.label=y", "data.n=2", "optimizer.batch=1", "run.steps=2", "run.runs=1"}
	run(t, load(t, "quick", keys...), training.Options{OutDir: dir})
	before := contents(t, dir, "*")
	refused := func(want string, options training.Options, overrides ...string) {
		t.Helper()
		_, err := load(t, "quick", slices.Concat(keys, overrides)...).Run(t.Context(), options)
		wantError(t, err, want)
		if !maps.Equal(before, contents(t, dir, "*")) {
			t.Errorf("%s: the folder was changed", want)
		}
	}
	refused("the seed is 0 there and 7 here", training.Options{OutDir: dir, Seed: 7})
	refused("optimizer.eta is 0.04 there and 0.5 here", training.Options{OutDir: dir}, "optimizer.eta=0.5")
	refused("optimizer.clip is 0.25 there and not set here", training.Options{OutDir: dir}, "optimizer.clip=")
	refused("in 1 shard(s), not 2", training.Options{OutDir: dir, Shards: 2})
	write(t, table, []byte("x,y\n1,a\n2,b\n3,a\n5,b\n"))
	refused("the data has changed", training.Options{OutDir: dir})

	for name, c := range map[string]struct{ content, want string }{
		"trace.csv":       {"mine", `its "trace.csv" could be overwritten`},
		"train.json":      {"mine", `its "train.json" could be overwritten`},
		"experiment.json": {`{"format": 3, "kind": "run folder"}`, "has format 3"},
	} {
		other := t.TempDir()
		write(t, filepath.Join(other, name), []byte(c.content))
		refused(c.want, training.Options{OutDir: other})
		if got := contents(t, other, "[^.]*"); len(got) != 1 || got[name] != c.content {
			t.Errorf("a folder with %s now holds %v", name, got)
		}
	}
}

// interrupt stops an experiment once a run has a checkpoint, calls during just before, and returns the checkpoint's path.
func interrupt(t *testing.T, e *training.Experiment, dir string, during func()) string {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() {
		// A checkpoint at every step keeps the run going for long enough.
		_, err := e.Run(ctx, training.Options{OutDir: dir, CheckpointEvery: 1})
		ended <- err
	}()
	checkpoint := filepath.Join(dir, "runs", "000-000000.checkpoint")
	for {
		select {
		case err := <-ended:
			t.Fatalf("the run ended before it could be interrupted: %v", err)
		case <-time.After(5 * time.Millisecond):
		}
		if _, err := os.Stat(checkpoint); err == nil {
			break
		}
	}
	during()
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	return checkpoint
}

var oneLongRun = []string{"optimizer.noise=gaussian", "run.runs=1", "run.steps=10000", "run.evaluate_every=500"}

func TestResumeSurvivesDamage(t *testing.T) {
	e, unbroken := load(t, "quick", oneLongRun...), t.TempDir()
	want := numbers(t, run(t, e, training.Options{OutDir: unbroken}))
	for name, damage := range map[string]func(checkpoint, rows []byte) ([]byte, []byte){
		"nothing":             func(c, r []byte) ([]byte, []byte) { return c, r },
		"half a row too many": func(c, r []byte) ([]byte, []byte) { return c, append(r, "0,77,1."...) },
		"rows lost":           func(c, r []byte) ([]byte, []byte) { return c, r[:len(r)/2] },
		"a changed row":       func(c, r []byte) ([]byte, []byte) { r[0]++; return c, r },
		"a short checkpoint":  func(c, r []byte) ([]byte, []byte) { return c[:len(c)-9], r },
		"a changed weight":    func(c, r []byte) ([]byte, []byte) { c[len(c)-9]++; return c, r },
	} {
		dir := t.TempDir()
		path := interrupt(t, e, dir, func() {})
		files := contents(t, dir, "000-*")
		checkpoint, rows := damage([]byte(files["runs/000-000000.checkpoint"]), []byte(files["runs/000-000000.rows"]))
		write(t, path, checkpoint)
		write(t, filepath.Join(dir, "runs", "000-000000.rows"), rows)

		var log bytes.Buffer
		if numbers(t, run(t, e, training.Options{OutDir: dir, Log: &log})) != want || !maps.Equal(contents(t, dir, "*.csv"), contents(t, unbroken, "*.csv")) {
			t.Errorf("%s: the resumed run has other numbers", name)
		}
		if left := contents(t, dir, "000-*"); len(left) != 1 || !strings.HasPrefix(log.String(), "Resuming in") {
			t.Errorf("%s: %d files are left of the run, and the log is %q", name, len(left), &log)
		}
	}
}

// Starting over would give the same numbers too, so this shows that a checkpoint is used.
func TestResumeKeepsTheStepsTaken(t *testing.T) {
	e, dir := load(t, "quick", oneLongRun...), t.TempDir()
	interrupt(t, e, dir, func() {})
	upgrade(t)
	if result := run(t, e, training.Options{OutDir: dir}); !strings.Contains(numbers(t, result), "The runs come from versions") {
		t.Error("the first step was taken again")
	}
}

func TestTwoWritersCannotShareARun(t *testing.T) {
	e, dir := load(t, "quick", append(oneLongRun, "run.steps=100000000")...), t.TempDir()
	interrupt(t, e, dir, func() {
		_, err := e.Run(t.Context(), training.Options{OutDir: dir})
		wantError(t, err, "another process is writing these runs")
	})
}

// testdata/format1 is a folder of format 1 as it was first written. It must stay readable, so it is never made again.
func TestFormat1(t *testing.T) {
	var saved training.Result
	if err := json.Unmarshal([]byte(contents(t, "testdata/format1", "train.json")["train.json"]), &saved); err != nil {
		t.Fatal(err)
	}
	got := merged(t, "testdata/format1")
	for i, want := range saved.Experiments {
		e := got.Experiments[i]
		if e.Name != want.Name || e.Runs != want.Runs || math.Abs(e.Gap.Mean-want.Gap.Mean) > 1e-12 {
			t.Errorf("got %s with %d runs and the gap %v", e.Name, e.Runs, e.Gap.Mean)
		}
		for _, b := range want.Bounds {
			if b.Value != nil && math.Abs(*e.Bound(b.ID).Value-*b.Value) > 1e-12 {
				t.Errorf("%s: %s is %v, and was %v", e.Name, b.ID, *e.Bound(b.ID).Value, *b.Value)
			}
		}
	}
}
