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
func (s *runState) stepsTo(step int) (int, error) {
	const hint = "a sum over some of the steps is not a bound, so log every step, or pass --interpolate for an estimate"
	steps := step - s.LastStep
	if s.Rows == 0 {
		steps = max(step, 1)
	}
	maySkip := s.Setting.Interpolate
	switch {
	case step < 0 || int64(step) > largestStep:
		return 0, cellErrorf("step", "%d is not from 0 to %d", step, int64(largestStep))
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

// check returns the columns that a row gives, or the first fault in it.
func (s *runState) check(cells [columnCount]*float64) (columns columnSet, err error) {
	for i, cell := range cells {
		q, x := quantity(i), *cell
		occasional := q == trainError || q == testError
		if math.IsNaN(x) {
			if q == discrepancy || q == alpha && !s.Setting.noiseless() || s.Columns[q] {
				return columns, cellErrorf(q.String(), "the cell is empty, but every step needs a number")
			}
			continue
		}
		columns[q] = !occasional
		switch {
		case s.Rows > 0 && columns[q] != s.Columns[q]:
			err = cellErrorf(q.String(), "the run's first row is empty in this column; fill it at every step or at none")
		case x < 0:
			err = cellErrorf(q.String(), "%g is negative", x)
		case x > largestValue:
			err = cellErrorf(q.String(), "%g is above the limit of %g", x, largestValue)
		case q == alpha && x < smallestAlpha && !s.Setting.noiseless():
			err = cellErrorf(q.String(), "the noise scale is %g, but must be at least %g; for a method without noise, pass --noise sgd", x, smallestAlpha)
		case q == membershipError && x > 1:
			err = cellErrorf(q.String(), "%g is above 1", x)
		case occasional && x > s.Setting.LossRange:
			err = cellErrorf(q.String(), "%g is above the loss's range, %g; write a percentage as a fraction, or pass --loss-range", x, s.Setting.LossRange)
		}
		if err != nil {
			return columns, err
		}
	}
	return columns, nil
}
