package bounds

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/input/table"
)

// Memory grows with these limits, and not with the rows.
const (
	// mostOpenRuns is how many runs may have their rows interleaved.
	mostOpenRuns = 256
	mostRuns     = 1_000_000
)

// Read merges the runs of a CSV trace, in the order in which they first appear.
// The name is for messages. After an error the summary may hold some of the runs.
func (s *Summary) Read(ctx context.Context, name string, r io.Reader) error {
	rows, err := table.NewReader(name, r, func(names []string) bool {
		known := 0
		for _, column := range append(quantityNames[:columnCount:columnCount], "step", "run", "sigma", "beta") {
			if slices.Contains(names, column) {
				known++
			}
		}
		return known >= 2
	})
	if errors.Is(err, table.ErrNoHeader) {
		return fmt.Errorf("%w; a trace needs the columns step, discrepancy and alpha (or eta with sigma or beta)", err)
	} else if err != nil {
		return err
	}
	file := traceFile{name: name, rows: rows, summary: s, runs: map[string]*Run{}}
	if err := file.findColumns(); err != nil {
		return err
	}
	for count := 0; ; count++ {
		if count%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		switch err := rows.Next(); {
		case errors.Is(err, io.EOF) && count == 0:
			return fmt.Errorf("%s:%d:1: the trace has a header but no rows", name, rows.HeaderLine())
		case errors.Is(err, io.EOF):
			return file.closeRuns(0)
		case err != nil:
			return err
		}
		if err := file.addRow(); err != nil {
			return err
		}
	}
}

type traceFile struct {
	name    string
	rows    *table.Reader
	summary *Summary
	// The columns' indices, or -1.
	cells                            [columnCount]int
	run, step, sigma, beta, diverged int

	// runs holds nil for a run that has been merged; open lists the others, oldest first.
	runs map[string]*Run
	open []string
}

func (f *traceFile) findColumns() (err error) {
	wanted := map[string]*int{"run": &f.run, "step": &f.step, "sigma": &f.sigma, "beta": &f.beta, "diverged": &f.diverged}
	for q := range columnCount {
		wanted[q.String()] = &f.cells[q]
	}
	for _, index := range wanted {
		*index = -1
	}
	for _, name := range f.rows.Names() {
		if index, ok := wanted[name]; ok {
			if *index, err = f.rows.Column(name); err != nil {
				return err
			}
		}
	}
	var lacks string
	switch {
	case f.step < 0:
		lacks = `"step"`
	case f.cells[discrepancy] < 0:
		lacks = `"discrepancy"`
	case f.cells[alpha] < 0 && (f.cells[eta] < 0 || f.sigma < 0 && f.beta < 0) && !f.summary.setting.noiseless():
		lacks = `"alpha", nor "eta" with "sigma" or "beta"`
	default:
		return nil
	}
	return fmt.Errorf("%s:%d:1: the trace has no column %s; its columns are %.300q", f.name, f.rows.HeaderLine(), lacks, strings.Join(f.rows.Names(), ", "))
}

func (f *traceFile) addRow() error {
	row, err := f.readRow()
	if err != nil {
		return err
	}
	id := f.rows.Text(f.run)
	run := f.runs[id]
	if run == nil {
		if run, err = f.openRun(id); err != nil {
			return err
		}
	}
	if err = run.Add(row); err == nil {
		return nil
	}
	var bad *cellError
	if errors.As(err, &bad) {
		return f.rows.Errorf(slices.Index(f.rows.Names(), bad.column), "%s", bad.cause)
	}
	return err
}

func (f *traceFile) openRun(id string) (*Run, error) {
	switch _, merged := f.runs[id]; {
	case f.run >= 0 && id == "":
		return nil, f.rows.Errorf(f.run, "the cell is empty")
	case merged:
		return nil, f.rows.Errorf(f.run, "run %.40q comes back after %d other runs began; sort the rows by run and then by step", id, mostOpenRuns)
	case len(f.runs) == mostRuns:
		return nil, f.rows.Errorf(f.run, "a file may hold at most %d runs", mostRuns)
	}
	if err := f.closeRuns(mostOpenRuns - 1); err != nil {
		return nil, err
	}
	run, err := NewRun(f.summary.setting)
	id = strings.Clone(id)
	f.runs[id], f.open = run, append(f.open, id)
	return run, err
}

// closeRuns merges the oldest runs until that many are left open.
func (f *traceFile) closeRuns(left int) error {
	for ; len(f.open) > left; f.open = f.open[1:] {
		id := f.open[0]
		if err := f.summary.Merge(f.runs[id]); err != nil && f.run < 0 {
			return fmt.Errorf("%s: %w", f.name, err)
		} else if err != nil {
			return fmt.Errorf("%s: run %.40q: %w", f.name, id, err)
		}
		f.runs[id] = nil
	}
	return nil
}

func (f *traceFile) readRow() (Row, error) {
	step, err := f.rows.Number(f.step)
	if err != nil {
		return Row{}, err
	}
	if step != math.Floor(step) || step < 0 || step > min(largestStep, math.MaxInt) {
		return Row{}, f.rows.Errorf(f.step, "%g is not a whole number from 0 to %d", step, int64(largestStep))
	}
	row := Row{Step: int(step)}
	switch flag := f.rows.Text(f.diverged); strings.ToLower(flag) {
	case "", "0", "0.0", "0,0", "false":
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
	if f.sigma >= 0 || f.beta >= 0 {
		err = f.deriveAlpha(&row)
	}
	return row, err
}

// optional reads a number that is not negative. An empty cell gives NaN.
func (f *traceFile) optional(column int) (float64, error) {
	if f.rows.Text(column) == "" {
		return math.NaN(), nil
	}
	x, err := f.rows.Number(column)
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
			if f.rows.Text(needed) == "" {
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
