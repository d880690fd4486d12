package bounds_test

import (
	"fmt"
	"log"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleRun() {
	setting := bounds.Setting{N: 100, Batch: 10, Lipschitz: 1}
	run, summary := must(bounds.NewRun(setting)), must(bounds.NewSummary(setting))
	for step := 1; step <= 720; step++ {
		row := bounds.NewRow(step)
		row.Alpha, row.Discrepancy = 6, 1
		if err := run.Add(row); err != nil {
			log.Fatal(err)
		}
	}
	if err := summary.Merge(run); err != nil {
		log.Fatal(err)
	}
	bound := must(summary.Result()).Bound("efld.theorem2")
	fmt.Printf("%.2f, hypotheses %s\n", *bound.Value, bound.Hypotheses)
	// Output: 0.20, hypotheses met
}

func ExampleRow_AppendCSV() {
	row := bounds.NewRow(1)
	row.Alpha, row.Discrepancy = 6, 0.5
	fmt.Print(string(row.AppendCSV([]byte(bounds.Header), 0)))
	// Output:
	// run,step,alpha,eta,discrepancy,swap_discrepancy,grad_norm2,incoherence,delta_max,membership_error,train_error,test_error,diverged,grad_variance,batch_incoherence,fixed_discrepancy
	// 0,1,6,,0.5,,,,,,,,,,,
}
