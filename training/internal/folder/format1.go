package folder

// The records and checkpoints of format 1 have no checksum, and do not name their run.
// What ties them to it is that their sums follow from its rows.

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/training/internal/runner"
)

const format1Header = "run,step,alpha,eta,discrepancy,swap_discrepancy,grad_norm2,incoherence,delta_max,membership_error,train_error,test_error,diverged\n"

// matchFormat1 sums the rows up again, and compares. The new sums then stand in for the saved
// ones, so that no edit has any effect, even in a number that the comparison does not reach.
func (r *Runs) matchFormat1(saved *envelope, job Job, file string, place rows, ended bool) (string, error) {
	e := r.Manifest.Experiment
	known := runner.Known(e, e.Settings()[job.Setting], r.Manifest.Facts)
	summed, err := bounds.NewRun(known)
	if err != nil {
		return "", err
	}
	var last bounds.Row
	digest, err := place.eachLine(func(line []byte) error {
		row, ok := r.Manifest.Layout().ParseCSV(line)
		if !ok || row.Step != last.Step+1 || !strings.HasPrefix(string(line), strconv.Itoa(job.Run)+",") || summed.Add(row) != nil {
			return errOtherRows
		}
		if last = row; row.Step == 1 && !r.startsAsExpected(job, row) {
			return &Damage{place.path, fmt.Sprintf("the rows of run %d are from another experiment or seed: its first step gives other numbers", job.Run)}
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case ended && last.Step != e.Steps() && !last.Diverged:
		return "", errOtherRows
	case last.Step != saved.Steps || !sameResult(known, saved.Trace, summed):
		return "", &Damage{file, fmt.Sprintf("does not agree with the rows of run %d in %s: one of them is damaged, or is from another run", job.Run, place.path)}
	}
	saved.Trace = summed
	return digest, nil
}

// Expect has the files of a run of format 1 checked against its first step, which firstStep takes
// again. That shows a record and its rows to be from another seed, though they agree with each other.
func (r *Runs) Expect(job Job, firstStep func() bounds.Row) {
	if places, _ := r.rowsOf(job); r.Manifest.Format == 1 && len(places) > 0 { // Read reports the error
		r.firstRows.Store(job, firstStep())
	}
}

func (r *Runs) startsAsExpected(job Job, got bounds.Row) bool {
	stored, _ := r.firstRows.Load(job)
	want, known := stored.(bounds.Row)
	// A step that is also the first evaluation can diverge there, and Expect does not evaluate.
	if !known || got.Diverged || want.Diverged {
		return true
	}
	// Another processor rounds float32 otherwise, by about 1e-6. Another seed draws other examples.
	const slack = 1e-3
	return near(got.Eta, want.Eta, rounding) && (math.IsNaN(want.Alpha) || near(got.Alpha, want.Alpha, rounding)) &&
		near(got.GradNorm2, want.GradNorm2, slack) && near(got.Discrepancy+got.GradNorm2, want.Discrepancy+want.GradNorm2, slack)
}

// rounding is how far two machines' sums of the same rows may differ, where one fuses its
// multiplications and additions. The errors of 1e9 steps add up to about 3e-12.
const rounding = 1e-10

func near(a, b, relative float64) bool {
	return math.Abs(a-b) <= relative*max(math.Abs(a), math.Abs(b))
}

// sameResult compares two runs by what they would report, which does not depend on how they were saved.
func sameResult(known bounds.Setting, a, b *bounds.Run) bool {
	resultA, errA := resultOf(known, a)
	resultB, errB := resultOf(known, b)
	return errA == nil && errB == nil && sameNumbers(resultA, resultB)
}

func resultOf(known bounds.Setting, run *bounds.Run) (bounds.Result, error) {
	summary, err := bounds.NewSummary(known)
	if err == nil {
		err = summary.Merge(run)
	}
	if err != nil {
		return bounds.Result{}, err
	}
	return summary.Result()
}

// sameNumbers reports whether each number and flag in the JSON of saved is in that of fresh, up to rounding.
func sameNumbers[T any](saved, fresh T) bool {
	var trees [2]any
	for i, value := range []T{saved, fresh} {
		text, err := json.Marshal(value)
		if errors.Join(err, json.Unmarshal(text, &trees[i])) != nil {
			return false
		}
	}
	return sameTree(trees[0], trees[1])
}

func sameTree(saved, fresh any) bool {
	switch saved := saved.(type) {
	case float64:
		x, ok := fresh.(float64)
		return ok && near(saved, x, rounding)
	case bool:
		return fresh == saved
	case []any:
		list, _ := fresh.([]any)
		return slices.EqualFunc(saved, list, sameTree)
	case map[string]any:
		object, _ := fresh.(map[string]any)
		for name, value := range saved {
			if !sameTree(value, object[name]) {
				return false
			}
		}
	}
	return true
}
