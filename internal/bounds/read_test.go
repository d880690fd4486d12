package bounds

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func readText(t *testing.T, setting Setting, text string) (Result, error) {
	summary, err := NewSummary(setting)
	if err == nil {
		err = summary.Read(t.Context(), "t.csv", strings.NewReader(text))
	}
	if err != nil {
		return Result{}, err
	}
	return summary.Result()
}

var small = Setting{N: 10, Batch: 2, Delta: 100}

func TestEquivalentTraces(t *testing.T) {
	want, err := readText(t, small, "run,step,alpha,discrepancy\n0,1,2,1\n0,2,2,3\n1,1,2,5\n1,2,2,7\n")
	check(t, err)
	for name, text := range map[string]string{
		"from 0":      "run,step,alpha,discrepancy\n0,0,2,1\n0,1,2,3\n1,0,2,5\n1,1,2,7\n",
		"interleaved": "run,step,alpha,discrepancy\nx,1,2,1\ny,1,2,5\nx,2,2,3\ny,2,2,7\n",
		"sigma":       "run,step,eta,sigma,discrepancy\n0,1,1,2,1\n0,2,2,4,3\n1,1,1,2,5\n1,2,2,4,7\n",
		"beta":        "Discrepancy;Beta;Eta;Step;Run;\n1;1;0,5;1;0;a\n3;2;0,25;2;0\n5;1;0,5;1;1\n7;2;0,25;2;1\n",
		"from R":      "\"\",run,step,alpha,discrepancy,grad_norm2\n1,0,1,2,1,NA\n2,0,2,2,3,NA\n3,1,1,2,5,nan\n4,1,2,2,7,nan\n",
		"from wandb":  ",run,_step,alpha,discrepancy\n0,0,0,2,1\n1,0,1,2,3\n2,1,0,2,5\n3,1,1,2,7\n",
		"all three":   "run,step,alpha,eta,sigma,beta,discrepancy\n0,1,2,.5,1,1,1\n0,2,2,.5,1,1,3\n1,1,2,.5,1,1,5\n1,2,2,.5,1,1,7\n",
	} {
		if got, err := readText(t, small, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBadTraces(t *testing.T) {
	const head = "step,alpha,discrepancy"
	interleaved := "run," + head + "\n"
	for i := range 600 {
		interleaved += fmt.Sprintf("%d,%d,1,1\n", i%300, i/300)
	}
	for text, want := range map[string]string{
		"":                                           "t.csv:1:1: no header row",
		head + "\n":                                  "no rows",
		"step,alpha,discrepency\n1,1,1\n":            `t.csv:1:1: the trace has no column "discrepancy"`,
		"step,eta,discrepancy\n1,1,1\n":              `no column "alpha", nor "eta" with "sigma" or "beta"`,
		head + "\n1,1,1\n2,1,\n":                     `t.csv:3:5: row 3, column "discrepancy": the cell is empty`,
		head + "\n1,,1\n":                            `row 2, column "alpha": the cell is empty`,
		head + "\n1,1,nan\n":                         `row 2, column "discrepancy": the cell is empty or NaN`,
		head + "\n1,1,tensor(0.12)\n":                `"tensor(0.12)" is a printed tensor or array, which may have lost digits; log float(x)`,
		"Wall time,Step,Value\n17.5,1,0.5\n":         "TensorBoard's export of one scalar",
		"step,alpha,train/discrepancy\n1,1,1\n":      `if "train/discrepancy" is meant, rename it`,
		head + ",test_error\n1,1,1,\n2,,,0.1\n":      `row 3, column "step": the row has only errors`,
		head + "\n1,1,1\n2,1":                        "so the file may have been cut short",
		head + "\n1,1,-2\n":                          `row 2, column "discrepancy": -2 is negative`,
		head + "\n1,0,1\n":                           `row 2, column "alpha": the noise scale is 0`,
		head + "\n1.5,1,1\n":                         `row 2, column "step": 1.5 is not a whole number`,
		head + "\n1,1,1\n1,1,1\n":                    `row 3, column "step": step 1 follows step 1`,
		head + "\n0,1,1\n10,1,1\n":                   "step 10 follows step 0; a sum over some of the steps is not a bound",
		head + "\n10,1,1\n11,1,1\n":                  "the run starts at step 10",
		head + ",grad_norm2\n1,1,1,1\n2,1,1,\n":      `row 3, column "grad_norm2": the cell is empty`,
		head + ",grad_norm2\n1,1,1,\n2,1,1,1\n":      `row 3, column "grad_norm2": the run's first row is empty`,
		head + ",test_error\n1,1,1,12.5\n":           `column "test_error": 12.5 is above the loss's range`,
		head + ",eta,sigma\n1,1,1,1,2\n":             `column "sigma": with eta it gives alpha = 2`,
		"step,eta,beta,discrepancy\n1,1,,1\n":        `column "beta": the cell is empty`,
		head + ",run\n1,1,1,\n":                      `column "run": the cell is empty`,
		head + ",run\n1,1,1,a\n2,1,1,a\n1,1,1,b\n":   `run "b": the run has 1 steps, but the first has 2`,
		head + ",run,test_error\n1,1,1,a,0\n1,1,1,b": `run "b": the run's last train_error and test_error`,
		interleaved:                                  "sort the rows by run",
	} {
		if _, err := readText(t, small, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestErrorsMayHaveRowsOfTheirOwn(t *testing.T) {
	const head = "step,eta,sigma,discrepancy,train_error,test_error\n"
	setting := Setting{N: 4, Batch: 2}
	want, err := readText(t, setting, head+"1,1,2,1,,\n2,1,2,3,0.1,0.2\n3,1,2,5,0.3,0.5\n")
	check(t, err)
	for _, rows := range []string{
		"1,1,2,1,NA,NA\n2,1,2,3,0.1,0.2\n3,1,2,5,0.3,0.5\n",
		"0,,,,0.5,0.5\n1,1,2,1,,\n2,1,2,3,,\n2,,,,0.1,0.2\n3,1,2,5,,\n3,1,2,,0.3,0.5\n",
		"1,1,2,1,nan,nan\n2,1,2,3,0.1,\n2,,,,,0.2\n3,1,2,5,,\n3,,,,0.3,\n3,,,,,0.5\n",
	} {
		if got, err := readText(t, setting, head+rows); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", rows, got, err)
		}
	}
}

func TestDoubtfulTracesGetANote(t *testing.T) {
	const head = "run,step,alpha,discrepancy"
	for text, want := range map[string]string{
		head + "\na,1,2,0.25\nb,1,2,0.2":             "Warning: in t.csv the last line has no line end",
		head + "\na,1,2,0.25\nb,1,2,1\nc,1,2,0.25\n": `Warning: run "c" of t.csv has the very numbers of run "a" of t.csv, and 1 of the 3`,
		head + ",Loss\na,1,2,1,5\nb,1,2,3,5\n":       "No bound reads these columns: loss.",
	} {
		if result, err := readText(t, small, text); err != nil || len(result.Notes) != 1 || !strings.HasPrefix(result.Notes[0], want) {
			t.Errorf("%q: got %q, %v", text, result.Notes, err)
		}
	}
}

func TestSmoothnessFollowsTheTableOfFamilies(t *testing.T) {
	for noise, want := range map[string]float64{
		"gaussian": 1, "rademacher": 1, "bernoulli": 0.25, "binomial(6)": 1.5, "binomial(4000000000)": 1e9,
		"gamma(2)": math.Inf(1), "geometric": math.Inf(1), "finite": 0, "binomial(x)": 0,
	} {
		if got := smoothnessOf(noise); got != want {
			t.Errorf("%s has c2 = %g, want %g", noise, got, want)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for _, s := range []Setting{
		{}, {N: 1, Batch: 2}, {N: 1, Batch: 1, Delta: -1}, {N: 1, Batch: 1, LossRange: math.NaN()},
		{N: 1, Batch: 1, Noise: "poisson"}, {N: 1, Batch: 1, Noise: "gausian"}, {N: 1, Batch: 1, Smoothness: 0.5},
	} {
		if _, err := NewSummary(s); err == nil {
			t.Errorf("%+v was accepted", s)
		}
	}
}

func TestInterpolationIsExactOnALine(t *testing.T) {
	setting := Setting{N: 10, Batch: 2, Delta: 5, Interpolate: true}
	result, err := readText(t, setting, "step,alpha,discrepancy\n1,20,1\n11,20,11\n21,20,21\n")
	check(t, err)
	wantValues(t, result, map[string]float64{"efld.theorem2": 0.2 * math.Sqrt(5*231.0/400)})
	if got := result.Bounds[0]; !got.Interpolated || got.Hypotheses != wire.Unchecked || result.Steps != 21 {
		t.Errorf("got %+v", got)
	}
	result, err = readText(t, setting, "step,alpha,discrepancy\n1,20,1\n2,20,1\n")
	check(t, err)
	if got := result.Bounds[0]; got.Interpolated || got.Hypotheses != wire.Met {
		t.Errorf("a whole trace gave %+v", got)
	}
}

// longTrace makes rows as they are read, and notes the live heap after a quarter of them and at the end.
type longTrace struct {
	bytes.Buffer
	step, steps int
	heap        []uint64
}

func (l *longTrace) Read(p []byte) (int, error) {
	for l.Len() < len(p) && l.step < l.steps {
		l.step++
		fmt.Fprintf(l, "%d,3.5,0.%d,0.25,0.%d\n", l.step, l.step*7919%100_003, l.step%997)
		if l.step == l.steps/4 || l.step == l.steps {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			l.heap = append(l.heap, stats.HeapAlloc)
		}
	}
	if l.Len() == 0 {
		return 0, io.EOF
	}
	return l.Buffer.Read(p)
}

func readLong(t testing.TB, steps int) []uint64 {
	rows := &longTrace{steps: steps}
	rows.WriteString("step,alpha,discrepancy,train_error,test_error\n")
	summary, err := NewSummary(small)
	check(t, err)
	check(t, summary.Read(t.Context(), "long.csv", rows))
	return rows.heap
}

func TestMemoryDoesNotGrowWithTheRows(t *testing.T) {
	if heap := readLong(t, 400_000); heap[1] > heap[0]+1<<20 {
		t.Errorf("the heap grew from %d to %d bytes", heap[0], heap[1])
	}
}

func BenchmarkReadRow(b *testing.B) { readLong(b, b.N) }
