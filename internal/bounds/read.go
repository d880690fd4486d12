package bounds

import (
	"context"
	"errors"
	"fmt"
	"io"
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
	input := &ending{Reader: r}
	rows, err := table.NewReader(name, input, func(names []string) bool {
		known := 0
		for _, column := range slices.Concat(quantityNames[:beta+1], stepAliases, []string{"run", "wall_time"}) {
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
	file := traceFile{name: name, rows: rows, summary: s, runs: map[string]*openRun{}}
	if err := file.findColumns(); err != nil {
		return err
	}
	atEnd, err := file.readRows(ctx)
	switch {
	case !atEnd || !input.isCut():
	case err != nil:
		err = fmt.Errorf("%w; %s", err, cutCause)
	default:
		s.warn("in %s %s.", name, cutCause)
	}
	return err
}

// readRows also reports whether it got as far as the last row.
func (f *traceFile) readRows(ctx context.Context) (atEnd bool, err error) {
	for count := 0; ; count++ {
		if count%4096 == 0 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		switch err := f.rows.Next(); {
		case errors.Is(err, io.EOF) && count == 0:
			return false, fmt.Errorf("%s:%d:1: the trace has a header but no rows", f.name, f.rows.HeaderLine())
		case errors.Is(err, io.EOF):
			return true, f.closeRuns(0)
		case err != nil:
			return false, err
		}
		if err := f.addRow(); err != nil {
			return errors.Is(f.rows.Next(), io.EOF), err
		}
	}
}

// stepAliases are what Weights & Biases and Lightning call the step. They count only without a column named step.
var stepAliases = []string{"trainer/global_step", "global_step", "_step"}

type openRun struct {
	*Run
	fingerprint fingerprint
}

type traceFile struct {
	name    string
	rows    *table.Reader
	summary *Summary
	// The columns' indices, or -1.
	cells                            [columnCount]int
	run, step, sigma, beta, diverged int
	own                              []int

	// runs holds nil for a run that has been merged; open lists the others, oldest first.
	runs map[string]*openRun
	open []string
}

func (f *traceFile) findColumns() (err error) {
	wanted := map[string]*int{"run": &f.run, "step": &f.step, "sigma": &f.sigma, "beta": &f.beta, "diverged": &f.diverged}
	for q := range columnCount {
		wanted[q.String()] = &f.cells[q]
	}
	names := f.rows.Names()
	if at := slices.IndexFunc(stepAliases, func(alias string) bool { return slices.Contains(names, alias) }); at >= 0 && !slices.Contains(names, "step") {
		delete(wanted, "step")
		wanted[stepAliases[at]] = &f.step
	}
	for _, index := range wanted {
		*index = -1
	}
	for _, name := range names {
		if index, ok := wanted[name]; ok {
			if *index, err = f.rows.Column(name); err != nil {
				return err
			}
		}
	}
	for _, name := range f.summary.own.ownColumns() {
		index, err := f.rows.Column(name)
		if err != nil {
			return err
		}
		if f.own = append(f.own, index); index >= 0 && !slices.Contains(f.summary.inHeader, name) {
			f.summary.inHeader = append(f.summary.inHeader, name)
		}
	}
	f.noteUnread(func(name string) bool {
		return wanted[name] != nil || slices.Contains(f.own, slices.Index(names, name))
	})
	var lacks, alternative string
	switch {
	case f.step < 0:
		lacks = "step"
	case f.cells[discrepancy] < 0 && f.summary.own == nil:
		lacks = "discrepancy"
	case f.cells[alpha] < 0 && (f.cells[eta] < 0 || f.sigma < 0 && f.beta < 0) && !f.summary.setting.noiseless():
		lacks, alternative = "alpha", `, nor "eta" with "sigma" or "beta"`
	default:
		return nil
	}
	return fmt.Errorf("%s:%d:1: the trace has no column %q%s; %s", f.name, f.rows.HeaderLine(), lacks, alternative, headerHint(names, lacks))
}

func (f *traceFile) addRow() error {
	row, err := f.readRow()
	if err != nil {
		return err
	}
	id := f.rows.Text(f.run)
	run := f.runs[id]
	if run == nil {
		if run, err = f.beginRun(id); err != nil {
			return err
		}
	}
	if err = run.Add(row); err == nil {
		run.fingerprint.add(&row)
		return nil
	}
	var bad *cellError
	if errors.As(err, &bad) {
		column := slices.Index(f.rows.Names(), bad.column)
		if bad.column == "step" {
			column = f.step
		}
		return f.rows.Errorf(column, "%s", bad.cause)
	}
	return err
}

func (f *traceFile) beginRun(id string) (*openRun, error) {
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
	run, err := f.summary.NewRun()
	id = strings.Clone(id)
	f.runs[id], f.open = &openRun{Run: run}, append(f.open, id)
	return f.runs[id], err
}

// closeRuns merges the oldest runs until that many are left open.
func (f *traceFile) closeRuns(left int) error {
	for ; len(f.open) > left; f.open = f.open[1:] {
		id := f.open[0]
		if err := f.summary.Merge(f.runs[id].Run); err != nil && f.run < 0 {
			return fmt.Errorf("%s: %w", f.name, err)
		} else if err != nil {
			return fmt.Errorf("%s: run %.40q: %w", f.name, id, err)
		}
		if !f.runs[id].state.Diverged {
			f.summary.repeats.add(f.runs[id].fingerprint, runName{f.name, id})
		}
		f.runs[id] = nil
	}
	return nil
}
