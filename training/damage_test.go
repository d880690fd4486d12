package training_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/version"
	"github.com/lemmacheck/lemmacheck/training"
)

// The folders beside this experiment are as their formats were first written, and are never made again.
// Its table has a column of row numbers, which format 1 took for a feature.
const numbered = "testdata/numbered/numbered.toml"

func copyOf(t *testing.T, sample string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(filepath.Dir(numbered), sample))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func resume(t *testing.T, dir string) (result training.Result, log string) {
	t.Helper()
	var out bytes.Buffer
	result = run(t, load(t, numbered), training.Options{OutDir: dir, Seed: 1, Log: &out})
	return result, out.String()
}

// wantReleasedNumbers compares with the result that the first release gave for the numbered table.
func wantReleasedNumbers(t *testing.T, result training.Result, relative float64) {
	t.Helper()
	var saved training.Result
	if err := json.Unmarshal([]byte(contents(t, "testdata/numbered/format1-finished", "train.json")["train.json"]), &saved); err != nil {
		t.Fatal(err)
	}
	got, want := result.Experiments[0], saved.Experiments[0]
	if got.Runs != want.Runs || got.Gap.Mean != want.Gap.Mean || got.Setting.Parameters != want.Setting.Parameters {
		t.Errorf("got %d runs of %d parameters, with the gap %v", got.Runs, got.Setting.Parameters, got.Gap.Mean)
	}
	for _, b := range want.Bounds {
		if value := *got.Bound(b.ID).Value; math.Abs(value-*b.Value) > relative*value {
			t.Errorf("%s is %v, and was %v", b.ID, value, *b.Value)
		}
	}
}

// Sums are read back exactly, but another processor takes a step with other rounding.
const readBack, trainedAgain = 1e-13, 1e-4

func upgrade(t *testing.T) {
	old := version.Number
	t.Cleanup(func() { version.Number = old })
	version.Number = "9.0.0"
}

func TestAnUpgradeOpensAFinishedFolder(t *testing.T) {
	upgrade(t)
	dir := copyOf(t, "format1-finished")
	before := contents(t, dir, "[^.]*")
	result, log := resume(t, dir)
	wantReleasedNumbers(t, result, readBack)
	if !strings.Contains(log, "60 of 60 steps") || !strings.Contains(log, `"x", numbers the rows`) || !strings.Contains(log, "It stays a feature") {
		t.Errorf("the log is %s", log)
	}
	if result.Version != "0.1.0" || numbers(t, merged(t, dir)) != numbers(t, result) {
		t.Errorf("the version is %s, or merging gives other numbers", result.Version)
	}
	after := contents(t, dir, "[^.]*")
	if after["train.json"] = before["train.json"]; !maps.Equal(before, after) {
		t.Error("the folder was changed")
	}

	result, log = resume(t, copyOf(t, "format2"))
	if e := result.Experiments[0]; e.Setting.Parameters != 2 || math.Abs(*e.Bound("efld.theorem2").Value-2.584) > 5e-4 || !strings.Contains(log, "60 of 60 steps") {
		t.Errorf("format 2 gave %+v, and the log %s", e, log)
	}
}

func TestAnUpgradeFinishesAnInterruptedFolder(t *testing.T) {
	upgrade(t)
	dir := copyOf(t, "format1-interrupted")
	result, log := resume(t, dir)
	wantReleasedNumbers(t, result, trainedAgain)
	if !strings.Contains(log, "26 of 60 steps") || strings.Contains(log, "trained again") || !strings.Contains(numbers(t, result), "versions 0.1.0 and 9.0.0") {
		t.Errorf("the log is %s, and the notes are %q", log, result.Experiments[0].Notes)
	}
	files := contents(t, dir, "*")
	// Starting over would give the same numbers too, so this shows that the checkpoint was used.
	if !strings.Contains(files["runs/000-000001.json"], `"versions":["0.1.0","9.0.0"]`) || numbers(t, merged(t, dir)) != numbers(t, result) {
		t.Error("the second run was not resumed, or merging gives other numbers")
	}
	cells := regexp.MustCompile(`[\d.e+-]{5,}`)
	if got, want := files["trace.csv"], contents(t, "testdata/numbered/format1-finished", "*.csv")["trace.csv"]; cells.ReplaceAllString(got, "") != cells.ReplaceAllString(want, "") {
		t.Errorf("the trace has other rows or columns:\n%s", got)
	}
}

func edit(t *testing.T, dir, name string, change func(string) string) {
	t.Helper()
	old, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil || change(string(old)) == string(old) {
		t.Fatalf("%s is not changed: %v", name, err)
	}
	write(t, filepath.Join(dir, name), []byte(change(string(old))))
}

// otherDigit changes the digit that follows the first match of a pattern.
func otherDigit(pattern string) func(string) string {
	return func(text string) string {
		at := regexp.MustCompile(pattern).FindStringIndex(text)[1]
		return text[:at] + string('0'+(text[at]-'0'+1)%10) + text[at+1:]
	}
}

func TestDamagedRunsAreNamedAndTrainedAgain(t *testing.T) {
	const record, trace = "runs/000-000001.json", "trace.csv"
	otherSeed := t.TempDir()
	run(t, load(t, numbered, "data.keep=X"), training.Options{OutDir: otherSeed, Seed: 2})
	for _, sample := range []string{"format1-finished", "format2"} {
		files := contents(t, copyOf(t, sample), "*")
		want := *merged(t, copyOf(t, sample)).Experiments[0].Bound("efld.theorem2").Value
		for name, c := range map[string]struct {
			file   string
			change func(string) string
		}{
			"an edited sum":         {record, otherDigit(`.*"totals":\[\d+\.\d\d`)},
			"an edited error":       {record, otherDigit(`"evaluated":\{"steps":20,"train":0\.`)},
			"another run's record":  {record, func(string) string { return files["runs/000-000000.json"] }},
			"another seed's record": {record, func(string) string { return contents(t, otherSeed, "*")[record] }},
			"an edited row":         {trace, otherDigit(`\n1,7,0.5,0.1,\d+\.`)},
			"a lost row":            {trace, func(text string) string { return regexp.MustCompile(`\n1,7,.*`).ReplaceAllString(text, "") }},
			"a cut last row":        {trace, func(text string) string { return text[:len(text)-3] }},
			"no rows":               {trace, func(string) string { return "" }},
		} {
			t.Run(sample+"/"+name, func(t *testing.T) {
				dir := copyOf(t, sample)
				edit(t, dir, c.file, c.change)
				// A merge refuses, or else has the right numbers and a note.
				if results, err := training.Merge(dir); err != nil {
					wantError(t, err, "000-000001.json: ")
				} else if e := results[0].Experiments[0]; c.file != trace || math.Abs(*e.Bound("efld.theorem2").Value-want) > readBack || !strings.Contains(numbers(t, results[0]), "The trace lacks") {
					t.Errorf("it was merged, with the notes %q", e.Notes)
				}
				result, log := resume(t, dir)
				if got := *result.Experiments[0].Bound("efld.theorem2").Value; math.Abs(got-want) > trainedAgain || !strings.Contains(log, "is trained again") {
					t.Errorf("got %v, want %v; the log is %s", got, want, log)
				}
				if rows := strings.Count(contents(t, dir, trace)[trace], "\n"); rows != 61 || numbers(t, merged(t, dir)) != numbers(t, result) {
					t.Errorf("the trace has %d lines, or the folder is not mended", rows)
				}
			})
		}
	}
}

func TestDamageInAnUnfinishedFolder(t *testing.T) {
	for name, change := range map[string]func(string) string{
		"runs/000-000000.rows":       func(text string) string { return text[:len(text)/2] },
		"runs/000-000001.rows":       otherDigit(`\n1,3,0.5,0.1,\d+\.`),
		"runs/000-000001.checkpoint": otherDigit(`"steps":`),
	} {
		dir := copyOf(t, "format1-interrupted")
		edit(t, dir, name, change)
		result, log := resume(t, dir)
		wantReleasedNumbers(t, result, trainedAgain)
		if rows := strings.Count(contents(t, dir, "*.csv")["trace.csv"], "\n"); rows != 61 || !strings.Contains(log, filepath.Base(name)) {
			t.Errorf("%s: the trace has %d lines, and the log is %s", name, rows, log)
		}
	}
}

// Without checksums, runs of another seed agree with their own rows. Only their first steps give them away.
func TestFormat1RunsOfAnotherSeed(t *testing.T) {
	dir := copyOf(t, "format1-finished")
	edit(t, dir, "experiment.json", otherDigit(`"seed": `))
	var log bytes.Buffer
	got := run(t, load(t, numbered), training.Options{OutDir: dir, Seed: 2, Log: &log}).Experiments[0]
	want := run(t, load(t, numbered, "data.keep=X"), training.Options{Seed: 2}).Experiments[0]
	if *got.Gap != *want.Gap || strings.Count(log.String(), "another experiment or seed") != 3 {
		t.Errorf("the gap is %v, want %v; the log is %s", got.Gap, want.Gap, &log)
	}
}

func TestAnEditedManifestIsNamed(t *testing.T) {
	for _, key := range []string{`"seed": `, `"eta": 0\.`, `"parameters": `} {
		dir := copyOf(t, "format2")
		edit(t, dir, "experiment.json", otherDigit(key))
		_, err := training.Merge(dir)
		wantError(t, err, "experiment.json: is damaged or was edited")
	}
}

func TestWindowsLineEndsAreNoDamage(t *testing.T) {
	for _, sample := range []string{"format1-finished", "format2"} {
		dir := copyOf(t, sample)
		for name := range contents(t, dir, "*") {
			edit(t, dir, name, func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") })
		}
		if _, log := resume(t, dir); !strings.Contains(log, "60 of 60 steps") {
			t.Errorf("%s: the log is %s", sample, log)
		}
	}
}

// A shard that the first release never began is trained in a folder of its own, and merges with those that it did.
func TestShardsOfTwoFormatsMerge(t *testing.T) {
	old, fresh := copyOf(t, "format1-interrupted"), t.TempDir()
	if err := os.Rename(filepath.Join(old, "runs"), filepath.Join(old, "runs-0-of-2")); err != nil {
		t.Fatal(err)
	}
	run(t, load(t, numbered), training.Options{OutDir: old, Seed: 1, Shards: 2})
	run(t, load(t, numbered, "data.keep=X"), training.Options{OutDir: fresh, Seed: 1, Shard: 1, Shards: 2})
	for _, folders := range [][]string{{old, fresh}, {fresh, old}} {
		wantReleasedNumbers(t, merged(t, folders...), trainedAgain)
	}
}
