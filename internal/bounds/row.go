// Package bounds turns the per-step log of a noisy gradient method into
// generalization bounds, the status of their hypotheses, and the measured gap.
//
// Feed each run's rows to a [Run], merge the runs in order into a [Summary], and
// take its Result. [Summary.Read] does the same from a CSV file, and is the part that
// training/trace makes public.
package bounds

import (
	"math"
	"strconv"
)

// Row is one step of one run. NaN marks a number that was not measured, so start
// from [NewRow]. Apart from the two errors, a run gives a number at every step or
// at none.
//
// The gradients g are those of single examples, as the optimizer uses them (after
// any clipping), at the weights before the step. Each step draws, independently of
// its batch, two distinct training points z and y and a held-out point z'.
type Row struct {
	// Step counts from 1, or from 0.
	Step int
	// Alpha is the noise scale, which is sigma/eta for SGLD. Only a method without noise leaves it out.
	Alpha float64
	// Eta is the step size. Only the bound for mean estimation needs it.
	Eta float64
	// Discrepancy is |g(z) - g(z')|². It is required.
	Discrepancy float64
	// SwapDiscrepancy is max(|g(z) - g(y)|², |g(z') - g(y)|²). It makes efld.unconditional smaller.
	SwapDiscrepancy float64
	// GradNorm2 is |g(z)|², or its mean over z and y. It is not the batch gradient's norm.
	GradNorm2 float64
	// Incoherence is |g(z) - m|², with m the mean gradient of the other training points.
	// The mean over a random batch without z may stand for m: that only raises the bound.
	Incoherence float64
	// DeltaMax is the largest |g(u) - g(v)| among the points looked at. It is not squared.
	DeltaMax float64
	// MembershipError is the error, in [0, 1], of a guess from the earlier steps at which
	// of z and z' is being trained on. It needs one pair for the whole run.
	MembershipError float64
	// TrainError and TestError are the evaluated loss after the step. Each row that
	// has one makes a point of the series. The last row should have both.
	TrainError, TestError float64
	// Diverged ends a run that reached a number that is not finite. The row's other numbers are ignored.
	Diverged bool
}

// NewRow returns a row in which nothing is measured.
func NewRow(step int) Row {
	row := Row{Step: step}
	for _, cell := range row.cells() {
		*cell = math.NaN()
	}
	return row
}

// Header is the first line of a trace whose rows come from [Row.AppendCSV].
const Header = "run,step,alpha,eta,discrepancy,swap_discrepancy,grad_norm2,incoherence,delta_max,membership_error,train_error,test_error,diverged\n"

// AppendCSV appends the row as a line that reads back to the same numbers.
func (r Row) AppendCSV(line []byte, run int) []byte {
	line = append(strconv.AppendInt(line, int64(run), 10), ',')
	line = append(strconv.AppendInt(line, int64(r.Step), 10), ',')
	for _, cell := range r.cells() {
		if !r.Diverged && !math.IsNaN(*cell) {
			line = strconv.AppendFloat(line, *cell, 'g', -1, 64)
		}
		line = append(line, ',')
	}
	if r.Diverged {
		line = append(line, '1')
	}
	return append(line, '\n')
}

// cells lists the row's numbers in the order of their quantities.
func (r *Row) cells() [columnCount]*float64 {
	return [...]*float64{
		&r.Alpha, &r.Eta, &r.Discrepancy, &r.SwapDiscrepancy, &r.GradNorm2,
		&r.Incoherence, &r.DeltaMax, &r.MembershipError, &r.TrainError, &r.TestError,
	}
}
