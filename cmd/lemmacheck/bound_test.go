package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func runWithInput(t *testing.T, input string, args ...string) (code int, output string) {
	var out bytes.Buffer
	code = run(t.Context(), args, strings.NewReader(input), &out, &out)
	return code, out.String()
}

func TestATooSmallBoundIsContradicted(t *testing.T) {
	trace := "run,step,alpha,discrepancy,train_error,test_error\n"
	for run := range 100 {
		trace += fmt.Sprintf("%d,1,10,0.01,0.05,0.4%d\n", run, run%10)
	}
	for flags, want := range map[string]int{"--delta=1": exitFailed, "--batch-norm": exitOK} {
		code, output := runWithInput(t, trace, "bound", "-", "--n=100", "--batch=10", flags)
		if code != want || !strings.Contains(output, "contradicted") || strings.Contains(output, "met         contradicted") != (want == exitFailed) {
			t.Errorf("%s: exit %d, want %d:\n%s", flags, code, want, output)
		}
	}
}

func TestBoundGivesTheNumbersOfTrain(t *testing.T) {
	experimentOf := func(args ...string) (e wire.Experiment) {
		code, output := runWithInput(t, "", append(args, "--format=json")...)
		var result wire.Train
		if err := json.Unmarshal([]byte(output), &result); err != nil || code != exitOK {
			t.Fatalf("%s: exit %d, %v:\n%s", args, code, err, output)
		}
		e = result.Experiments[0]
		e.Name, e.Sweep, e.Timing, e.ExactGap = "", nil, wire.TrainTiming{}, nil
		return e
	}
	dir := t.TempDir()
	trained := experimentOf("train", "quick", "--out", dir, "--set=run.runs=12", "--set=run.epochs=40", `--set=optimizer.noise="gaussian"`)
	args := []string{"bound", "--n=50", "--batch=10", "--lipschitz", fmt.Sprint(trained.Setting.Lipschitz), "--parameters", fmt.Sprint(trained.Setting.Parameters)}
	err := filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
		if filepath.Ext(path) == ".csv" {
			args = append(args, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := experimentOf(args...); !reflect.DeepEqual(got, trained) {
		t.Errorf("bound gave %+v\ntrain gave %+v", got, trained)
	}
}

func TestOwnBoundsAndAssumptionsAreInEveryFormat(t *testing.T) {
	const file = "../../examples/variance_bound.claim"
	dir := t.TempDir()
	if code, output := runWithInput(t, "", "train", "quick", "--out", dir, "--set=run.runs=2", "--set=run.steps=3", "--set=data.test=10"); code != exitOK {
		t.Fatalf("exit %d: %s", code, output)
	}
	for _, args := range []string{
		"train quick --set=run.runs=2 --set=run.steps=3", "bound DIR", "bound DIR --format=json", "bound DIR/trace-gaussian.csv --n=50 --batch=10",
		"report DIR --format=html", "report DIR --format=markdown", "report DIR --format=latex", "report DIR --format=json",
	} {
		words := append(strings.Fields(args), "--bounds", file)
		for i := range words {
			words[i] = strings.Replace(words[i], "DIR", dir, 1)
		}
		code, output := runWithInput(t, "", words...)
		if output = strings.Join(strings.Fields(output), " "); code != exitOK || !strings.Contains(output, "variance") || !strings.Contains(output, "my.") || !strings.Contains(output, "shuffling once an epoch") {
			t.Errorf("%s: exit %d: %.2000s", args, code, output)
		}
	}
	if code, output := runWithInput(t, "", "bound", dir, "--n=5"); code != exitBadInput || !strings.Contains(output, "knows its own setting") {
		t.Errorf("exit %d: %s", code, output)
	}
}

func TestBoundRefusesBadUsage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.csv")
	if err := os.WriteFile(path, []byte("step,alpha,discrepancy\n1,1,1\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for extra, want := range map[string]string{
		"--batch=20": "from 1 to n = 10", "--format=xml": "text or json", "--delta=0": "--delta must be positive",
		"--noise=poisson": "unbounded", path: "given twice", "absent.csv": "absent.csv",
	} {
		if code, output := runWithInput(t, "", "bound", path, "--n=10", "--batch=2", extra); code != exitBadInput || !strings.Contains(output, want) {
			t.Errorf("%s: exit %d: %s", extra, code, output)
		}
	}
}

func TestDataGetReportsFailures(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	for name, want := range map[string]string{"cifar10": "/cifar-10-binary.tar.gz: the server answered 404", "mnst": "choose from mnist"} {
		if code, output := runWithInput(t, "", "data", "get", name, "--mirror", server.URL, "--data", t.TempDir()); code != exitBadInput || !strings.Contains(output, want) {
			t.Errorf("%s: exit %d: %s", name, code, output)
		}
	}
}

func TestAMissingArgumentIsNamed(t *testing.T) {
	for args, want := range map[string]string{"bound": "needs a trace", "data get": "takes one of mnist"} {
		if code, output := runWithInput(t, "", strings.Fields(args)...); code != exitBadInput || !strings.Contains(output, want) {
			t.Errorf("%s: exit %d: %s", args, code, output)
		}
	}
}
