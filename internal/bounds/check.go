package bounds

import (
	"fmt"
	"math"
)

// cellError is a fault in one column of a row.
type cellError struct{ column, cause string }

func (e *cellError) Error() string { return e.column + ": " + e.cause }

func cellErrorf(column, format string, args ...any) error {
	return &cellError{column, fmt.Sprintf(format, args...)}
}

// stepsTo returns how many steps a row with that number adds to the run.
func (s *runState) stepsTo(row Row) (int, error) {
	step := row.Step
	const hint = "a sum over some of the steps is not a bound, so log every step, or pass --interpolate for an estimate"
	steps := step - s.LastStep
	if s.Rows == 0 {
		steps = max(step, 1)
	}
	maySkip := s.Setting.Interpolate
	switch {
	case step < 0 || int64(step) > largestStep:
		return 0, cellErrorf("step", "%d is not from 0 to %d", step, int64(largestStep))
	case row.hasOnlyErrors() && math.IsNaN(row.Alpha) && !s.Setting.noiseless():
		return 0, cellErrorf("step", "the row has only errors, so it must follow the row of the step after which they were measured, and have that step's number")
	case steps == 0:
		return 0, cellErrorf("step", "step %d follows step %[1]d; give a step's numbers in one row, and several runs a column named run", step)
	case steps < 1:
		return 0, cellErrorf("step", "step %d follows step %d; a run's steps must rise, and several runs need a column named run", step, s.LastStep)
	case steps > 1 && !maySkip && s.Rows == 0:
		return 0, cellErrorf("step", "the run starts at step %d, not at 0 or 1; %s", step, hint)
	case steps > 1 && !maySkip:
		return 0, cellErrorf("step", "step %d follows step %d; %s", step, s.LastStep, hint)
	case steps > 1 && s.Setting.MeanVariance > 0:
		return 0, cellErrorf("step", "step %d is missing, and the bound for mean estimation cannot be interpolated", step-1)
	}
	return steps, nil
}

// check returns the columns that a row gives, or the first fault in it. A user's bounds may do without the discrepancy.
func (s *runState) check(cells [columnCount]*float64, needsDiscrepancy bool) (columns columnSet, err error) {
	for i, cell := range cells {
		q, x := quantity(i), *cell
		if math.IsNaN(x) {
			if q == discrepancy && needsDiscrepancy || q == alpha && !s.Setting.noiseless() || s.Columns[q] {
				return columns, cellErrorf(q.String(), "the cell is empty or NaN, but every step needs a number; if the run diverged, end it with a 1 in a column named diverged")
			}
			continue
		}
		if columns[q] = !q.occasional(); s.Rows > 0 && columns[q] != s.Columns[q] {
			return columns, cellErrorf(q.String(), "the run's first row is empty in this column; fill it at every step or at none")
		}
		if err := s.checkCell(q, x); err != nil {
			return columns, err
		}
	}
	return columns, nil
}

func (s *runState) checkCell(q quantity, x float64) error {
	switch {
	case x < 0:
		return cellErrorf(q.String(), "%g is negative", x)
	case x > largestValue:
		return cellErrorf(q.String(), "%g is above the limit of %g", x, largestValue)
	case q == alpha && x < smallestAlpha && !s.Setting.noiseless():
		return cellErrorf(q.String(), "the noise scale is %g, but must be at least %g; for a method without noise, pass --noise sgd", x, smallestAlpha)
	case q == membershipError && x > 1:
		return cellErrorf(q.String(), "%g is above 1", x)
	case q.occasional() && x > s.Setting.LossRange:
		return cellErrorf(q.String(), "%g is above the loss's range, %g; write a percentage as a fraction, or pass --loss-range", x, s.Setting.LossRange)
	}
	return nil
}
