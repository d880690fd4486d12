package main

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
)

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostOutputIsAnError(t *testing.T) {
	_, saved := runWithInput(t, falseClaim, "check", "-", "--format=json")
	for _, args := range []string{"replay -", "report - --format=json", "--help", "--version", "functions", "eval 1"} {
		var log bytes.Buffer
		if code := run(t.Context(), strings.Fields(args), strings.NewReader(saved), fullDisk{}, &log); code != exitBadInput || !strings.Contains(log.String(), "no space left") {
			t.Errorf("%s: exit %d with %q", args, code, &log)
		}
	}
}

func TestReportOverwritesNoInput(t *testing.T) {
	t.Chdir(t.TempDir())
	resultOf(t, "train", "quick", "--out=run", "--set=optimizer.noise=gaussian", "--set=run.runs=2", "--set=run.steps=5")
	names := []string{"run/experiment.json", "run/trace.csv", "run/runs/000-000001.json", "run/runs/../experiment.json"}
	if os.Symlink("run/experiment.json", "link.json") == nil && os.Symlink("run/runs", "linked") == nil {
		names = append(names, "link.json", "linked/000-000001.json", "linked/../trace.csv")
	}
	for _, name := range names {
		if code, output := runWithInput(t, "", "report", "run", "--out", name); code != exitBadInput || !strings.Contains(output, "would overwrite") {
			t.Errorf("%s: exit %d with %q", name, code, output)
		}
	}
	for _, name := range []string{"run/train.json", "run/report.md", "experiment.json", "experiment.json"} {
		if code, output := runWithInput(t, "", "report", "run", "--out", name); code != exitOK {
			t.Errorf("%s: exit %d with %q", name, code, output)
		}
	}
	stdin, err := os.Open("run/train.json")
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	var log bytes.Buffer
	if run(t.Context(), []string{"report", "-", "--out=run/train.json"}, stdin, &log, &log); !strings.Contains(log.String(), "is an input") {
		t.Errorf("got %q", &log)
	}
}

func TestABatchTooLargeForTheMemoryIsRefused(t *testing.T) {
	if needBash(t); runtime.GOOS != "linux" {
		t.Skip("only Linux enforces ulimit -v")
	}
	cmd := process(t, "bash", "-c", `ulimit -v 6000000; exec "$@"`, "bash", os.Args[0], "train", "quick", "--set=data.n=1e7", "--set=optimizer.batch=1e7")
	if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitBadInput || !bytes.Contains(output, []byte("choose a smaller batch")) {
		t.Errorf("exit %d: %.500s", cmd.ProcessState.ExitCode(), output)
	}
}
