package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// asProgram, in the environment, makes the test binary act as lemmacheck.
const asProgram = "LEMMACHECK_TEST_AS_PROGRAM=1"

func init() {
	if slices.Contains(os.Environ(), asProgram) {
		main()
	}
}

func process(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(os.Environ(), asProgram)
	return cmd
}

func mustRead(t *testing.T, path ...string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func mustWrite(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

// untimed is a train result in JSON, without its timing.
func untimed(t *testing.T, text []byte) string {
	t.Helper()
	var result wire.Train
	if err := json.Unmarshal(text, &result); err != nil || len(result.Experiments) == 0 {
		t.Fatalf("%v in %s", err, text)
	}
	for i := range result.Experiments {
		result.Experiments[i].Timing = wire.TrainTiming{}
	}
	text, _ = json.Marshal(result)
	return string(text)
}

// resultOf runs a command that prints a train result.
func resultOf(t *testing.T, args ...string) string {
	t.Helper()
	var out, log bytes.Buffer
	if code := run(t.Context(), append(slices.Clip(args), "--format=json"), nil, &out, &log); code != exitOK {
		t.Fatalf("%q: exit %d: %s", args, code, &log)
	}
	return untimed(t, out.Bytes())
}

func TestTrainRefusesBadUsage(t *testing.T) {
	for args, want := range map[string]string{
		"":                              "one preset or experiment file",
		"quik":                          "did you mean quick?",
		"none.toml":                     "none.toml",
		"quick --format=html":           "text or json",
		"quick --shard=2/2":             "I from 0 to N-1",
		"quick --shard=1":               "I from 0 to N-1",
		"quick --shard=0/9999999999":    "N from 1 to",
		"quick --jobs=-1":               "cannot be negative",
		"quick --tasks=2":               "needs --slurm",
		"quick --slurm --tasks=801":     "from 1 to 800",
		"quick --slurm --shard=0/2":     "slurm shard",
		"quick --set=data.n=5":          "larger than n = 5",
		"paper-cifar10 --data=not-here": "lemmacheck data get cifar10",
	} {
		out := filepath.Join(t.TempDir(), "out")
		code, output := runWithInput(t, "", append([]string{"train", "--out", out}, strings.Fields(args)...)...)
		if _, err := os.Stat(out); code != exitBadInput || !strings.Contains(output, want) || err == nil {
			t.Errorf("train %s: exit %d with %q, want %q and no folder", args, code, output, want)
		}
	}
}

// forgeRecord puts other sums in a run's record, under a checksum that fits.
func forgeRecord(t *testing.T, path string, sums *bounds.Run) {
	t.Helper()
	var record map[string]any
	readErr := json.Unmarshal(mustRead(t, path), &record)
	record["trace"] = sums
	text, _ := json.Marshal(record) // the error shows below
	record["checksum"], _ = wire.Checksum(text, "checksum")
	text, err := json.Marshal(record)
	if err := errors.Join(readErr, err); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, path, string(text))
}

// The runs and their gap are real. Their discrepancy is then understated, which makes the bounds too small.
func TestTrainExitsWith1WhenABoundIsContradicted(t *testing.T) {
	const runs = 150
	dir := t.TempDir()
	args := []string{
		"train", "quick", "--out", dir, "--set=data.n=4", "--set=data.test=100", "--set=optimizer.batch=2",
		"--set=optimizer.noise=gaussian", "--set=optimizer.alpha=0.01", "--set=run.steps=20", fmt.Sprint("--set=run.runs=", runs),
	}
	if code, output := runWithInput(t, "", args...); code != exitOK || strings.Contains(output, "contradicted") {
		t.Fatalf("the true bounds gave exit %d:\n%s", code, output)
	}

	lines := strings.Split(string(mustRead(t, dir, "trace.csv")), "\n")
	for i := range runs {
		understated, err := bounds.NewRun(bounds.Setting{N: 4, Batch: 2, Lipschitz: 0.25, Parameters: 49})
		for step := 1; step <= 20 && err == nil; step++ {
			row := bounds.NewRow(step)
			row.Alpha, row.Discrepancy = 0.01, 1e-12
			if step == 20 {
				cells := strings.Split(lines[20*(i+1)], ",")
				_, _ = fmt.Sscan(strings.Join(cells[10:12], " "), &row.TrainError, &row.TestError)
			}
			err = understated.Add(row)
		}
		if err != nil {
			t.Fatal(err)
		}
		forgeRecord(t, filepath.Join(dir, "runs", fmt.Sprintf("000-%06d.json", i)), understated)
	}
	code, output := runWithInput(t, "", append(args, "--format=json")...)
	var result wire.Train
	if err := json.Unmarshal(mustRead(t, dir, "train.json"), &result); err != nil || code != exitFailed {
		t.Fatalf("exit %d, %v:\n%s", code, err, output)
	}
	if b := result.Experiments[0].Bound("efld.unconditional"); b.Hypotheses != wire.Met || b.Status != wire.Contradicted {
		t.Errorf("got %+v", b)
	}
}

var resumable = []string{"train", "quick", "--set=model.name=mlp", "--set=model.hidden=8", "--set=run.runs=3", "--set=run.steps=3000", "--set=data.test=200"}

// checkResumes finishes the experiment in dir, and compares it with an unbroken one.
func checkResumes(t *testing.T, dir string) {
	t.Helper()
	unbroken := t.TempDir()
	want := resultOf(t, append(resumable, "--out", unbroken)...)
	if resultOf(t, append(resumable, "--out", dir)...) != want || untimed(t, mustRead(t, dir, "train.json")) != want {
		t.Error("the resumed experiment has other numbers")
	}
	for _, name := range []string{"trace-gaussian.csv", "trace-rademacher.csv"} {
		if !bytes.Equal(mustRead(t, dir, name), mustRead(t, unbroken, name)) {
			t.Errorf("%s differs", name)
		}
	}
	for _, pattern := range []string{"*", "runs/*"} {
		got, _ := filepath.Glob(filepath.Join(dir, pattern))
		if want, _ := filepath.Glob(filepath.Join(unbroken, pattern)); len(got) != len(want) {
			t.Errorf("the folder holds %q", got)
		}
	}
}

// savedState changes whenever the experiment in dir saves something.
func savedState(dir string) (state string) {
	entries, _ := os.ReadDir(filepath.Join(dir, "runs"))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			state += fmt.Sprintln(info.Name(), info.Size())
		}
	}
	return state
}

func TestKilledTrainingResumesToTheSameNumbers(t *testing.T) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	stopped := 0
	for attempt := range 25 {
		before := savedState(dir)
		cmd := process(t, os.Args[0], append(resumable, "--out", dir, "--checkpoint-every=2ms", fmt.Sprint("--jobs=", 1+attempt%3))...)
		var log bytes.Buffer
		if cmd.Stderr = &log; cmd.Start() != nil {
			t.Fatal("the test binary did not start")
		}
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		// The clock starts at the first write, so that a slow machine is not always killed while it loads.
		for savedState(dir) == before && len(ended) == 0 {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Duration(rng.Int64N(int64(25 * time.Millisecond))))
		signal := os.Kill
		if attempt%4 == 3 && runtime.GOOS != "windows" {
			signal = os.Interrupt
		}
		_ = cmd.Process.Signal(signal) // it may have ended
		if <-ended == nil {
			break
		}
		if stopped++; cmd.ProcessState.ExitCode() > exitFailed {
			t.Fatalf("attempt %d failed: %s", attempt, &log)
		}
	}
	if stopped == 0 {
		t.Fatal("the experiment ended before it could be killed")
	}
	checkResumes(t, dir)
}

func needBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs bash on a Unix system")
	}
}

// A limit on the size of files fails a write as a full disk does. The limits
// stop the manifest, a checkpoint, a run's rows and the joining of a trace.
func TestFullDiskLosesNothing(t *testing.T) {
	needBash(t)
	dir := t.TempDir()
	for _, kilobytes := range []int{0, 2, 200, 700} {
		script := fmt.Sprintf(`ulimit -f %d; exec "$@"`, kilobytes)
		cmd := process(t, "bash", slices.Concat([]string{"-c", script, "bash", os.Args[0]}, resumable, []string{"--out", dir, "--checkpoint-every=1ms"})...)
		if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitBadInput || !bytes.Contains(output, []byte("file too large")) {
			t.Fatalf("with %d kB: exit %d: %s", kilobytes, cmd.ProcessState.ExitCode(), output)
		}
	}
	checkResumes(t, dir)
}
