// Package bounds turns the per-step log of a noisy gradient method into
// generalization bounds, the status of their hypotheses, and the measured gap.
//
// Feed each run's rows to a [Run], merge the runs in order into a [Summary], and
// take its Result. [Summary.Read] does the same from a CSV file, and is the part that
// training/trace makes public.
package bounds

import (
	"math"
	"slices"
	"strconv"
	"strings"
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
	// GradVariance is the mean over the training points of |g(z) - their mean gradient|², or an unbiased estimate of it.
	GradVariance float64
	// BatchIncoherence is the mean of |a batch's mean gradient - that of all the training points|².
	BatchIncoherence float64
	// FixedDiscrepancy is the discrepancy of a pair of examples that is not drawn afresh.
	FixedDiscrepancy float64
	// Own has a trace's cell for each column that only a user's bounds read. It may be nil.
	Own []float64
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

// SetVariance sets the variance and the batch's incoherence from |g(z) - g(y)|², whose mean
// over the pairs of distinct training points is 2n/(n - 1) times the variance.
func (r *Row) SetVariance(distance2 float64, n, batch int) {
	r.GradVariance = float64(n-1) / float64(2*n) * distance2
	r.BatchIncoherence = batchShare(float64(n), float64(batch)) * r.GradVariance
}

// hasOnlyErrors reports whether the row has an error, and nothing that a step measures. A logger may repeat eta and alpha in it.
func (r *Row) hasOnlyErrors() bool {
	if r.Diverged || math.IsNaN(r.TrainError) && math.IsNaN(r.TestError) {
		return false
	}
	for q, cell := range r.cells() {
		if quantity(q).ofGradients() && !math.IsNaN(*cell) {
			return false
		}
	}
	return !slices.ContainsFunc(r.Own, func(x float64) bool { return !math.IsNaN(x) })
}

// Header is the first line of a trace whose rows come from [Row.AppendCSV]. New columns go at its end.
const Header = "run,step,alpha,eta,discrepancy,swap_discrepancy,grad_norm2,incoherence,delta_max,membership_error,train_error,test_error,diverged," +
	"grad_variance,batch_incoherence,fixed_discrepancy\n"

// Layout is the number of Header's columns that a trace has. One that an earlier version began has fewer.
type Layout int

// The columns run, step and diverged are no quantities.
const fullLayout = Layout(columnCount + 3)

func (l Layout) has(q quantity) bool { return Layout(q+3) < l }

// Keep returns the row without the numbers that the layout has no column for.
func (l Layout) Keep(r Row) Row {
	for q, cell := range r.cells() {
		if !l.has(quantity(q)) {
			*cell = math.NaN()
		}
	}
	return r
}

// Forget makes a run of the built-in bounds one that had only the layout's columns. None of them reads a later one.
func (l Layout) Forget(r *Run) {
	for q := range columnCount {
		r.state.Columns[q] = r.state.Columns[q] && l.has(q)
	}
}

// AppendCSV appends the row as a line that reads back to the same numbers.
func (l Layout) AppendCSV(line []byte, r Row, run int) []byte {
	line = append(strconv.AppendInt(line, int64(run), 10), ',')
	line = strconv.AppendInt(line, int64(r.Step), 10)
	for q, cell := range r.cells() {
		if !l.has(quantity(q)) {
			break
		}
		if line = append(line, ','); !r.Diverged && !math.IsNaN(*cell) {
			line = strconv.AppendFloat(line, *cell, 'g', -1, 64)
		}
		if quantity(q) == testError {
			if line = append(line, ','); r.Diverged {
				line = append(line, '1')
			}
		}
	}
	return append(line, '\n')
}

// ParseCSV is the inverse of AppendCSV. It leaves the run's number out.
func (l Layout) ParseCSV(line []byte) (row Row, ok bool) {
	text, ok := strings.CutSuffix(string(line), "\n")
	texts := strings.Split(text, ",")
	if !ok || len(texts) != int(l) || !l.has(testError) {
		return row, false
	}
	step, err := strconv.Atoi(texts[1])
	flag := 2 + int(testError) + 1
	row, ok = NewRow(step), err == nil && (texts[flag] == "" || texts[flag] == "1")
	row.Diverged, texts = texts[flag] == "1", slices.Delete(texts, flag, flag+1)[2:]
	for q, cell := range row.cells() {
		if q < len(texts) && texts[q] != "" {
			*cell, err = strconv.ParseFloat(texts[q], 64)
			ok = ok && err == nil
		}
	}
	return row, ok
}

// AppendCSV appends the row with all the columns of Header.
func (r Row) AppendCSV(line []byte, run int) []byte { return fullLayout.AppendCSV(line, r, run) }

// cells lists the row's numbers in the order of their quantities.
func (r *Row) cells() [columnCount]*float64 {
	return [...]*float64{
		&r.Alpha, &r.Eta, &r.Discrepancy, &r.SwapDiscrepancy, &r.GradNorm2,
		&r.Incoherence, &r.DeltaMax, &r.MembershipError, &r.TrainError, &r.TestError,
		&r.GradVariance, &r.BatchIncoherence, &r.FixedDiscrepancy,
	}
}
