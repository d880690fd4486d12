package bounds

import (
	"math"
	"strings"
)

func (f *traceFile) readRow() (Row, error) {
	step, err := f.number(f.step)
	if err != nil {
		return Row{}, err
	}
	if step != math.Floor(step) || step < 0 || step > min(largestStep, math.MaxInt) {
		return Row{}, f.rows.Errorf(f.step, "%g is not a whole number from 0 to %d", step, int64(largestStep))
	}
	row := Row{Step: int(step)}
	switch flag := f.rows.Text(f.diverged); strings.ToLower(flag) {
	case "", "0", "0.0", "0,0", "false", "na", "nan":
	case "1", "1.0", "1,0", "true":
		row.Diverged = true
		return row, nil
	default:
		return row, f.rows.Errorf(f.diverged, "%.40q is neither 0 nor 1", flag)
	}
	for q, cell := range row.cells() {
		if *cell, err = f.optional(f.cells[q]); err != nil {
			return row, err
		}
	}
	for _, column := range f.own {
		x := math.NaN()
		if !isMissing(f.rows.Text(column)) {
			if x, err = f.number(column); err != nil {
				return row, err
			}
		}
		row.Own = append(row.Own, x)
	}
	if (f.sigma >= 0 || f.beta >= 0) && !f.isEvaluation(&row) {
		err = f.deriveAlpha(&row)
	}
	return row, err
}

// isEvaluation reports whether a row has errors, and no noise scale from which a step's could be found.
func (f *traceFile) isEvaluation(row *Row) bool {
	return row.hasOnlyErrors() && (math.IsNaN(row.Eta) || isMissing(f.rows.Text(max(f.sigma, f.beta))))
}

// optional reads a number that is not negative. An empty cell gives NaN.
func (f *traceFile) optional(column int) (float64, error) {
	if isMissing(f.rows.Text(column)) {
		return math.NaN(), nil
	}
	x, err := f.number(column)
	if x < 0 {
		return x, f.rows.Errorf(column, "%g is negative", x)
	}
	return x, err
}

// deriveAlpha finds alpha from eta with sigma or beta. Where the row gives it in several ways, they must agree.
func (f *traceFile) deriveAlpha(row *Row) error {
	if f.cells[eta] < 0 || f.summary.setting.noiseless() {
		return nil
	}
	for _, column := range []int{f.sigma, f.beta} {
		if column < 0 {
			continue
		}
		for _, needed := range []int{f.cells[eta], column} {
			if isMissing(f.rows.Text(needed)) {
				return f.rows.Errorf(needed, "the cell is empty, but every step needs a number")
			}
		}
		x, err := f.optional(column)
		switch {
		case err != nil:
			return err
		case x == 0:
			return f.rows.Errorf(column, "it is 0, but must be positive; for a method without noise, pass --noise sgd")
		case row.Eta == 0:
			return f.rows.Errorf(f.cells[eta], "it is 0, but must be positive")
		}
		implied := x / row.Eta
		if column == f.beta {
			implied = math.Sqrt(2 / (x * row.Eta))
		}
		// A log may round its numbers to three digits.
		if math.IsNaN(row.Alpha) {
			row.Alpha = implied
		} else if math.Abs(implied-row.Alpha) > 0.01*row.Alpha {
			return f.rows.Errorf(column, "with eta it gives alpha = %.4g, but the row also gives alpha = %.4g; keep one of alpha, sigma and beta", implied, row.Alpha)
		}
	}
	return nil
}
