package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// A table is what Markdown and LaTeX both write. All its strings are plain text.
type table struct {
	title   string
	caption string
	columns []column
	rows    [][]string
}

type column struct {
	heading string
	kind    columnKind
	// share is the column's part of a printed line.
	share float64
}

type columnKind int

const (
	prose columnKind = iota
	code
	number
)

func (d Document) tables() []table {
	var tables []table
	if len(d.Checks) > 0 {
		claims := d.Claims()
		tables = append(tables, claimTable(claims, d.Summary()), constantTable(claims))
	}
	for _, train := range d.Trains {
		for _, e := range train.Experiments {
			tables = append(tables, boundTable(e))
		}
		tables = append(tables, findingTable(train.Findings))
	}
	tables = append(tables, sourceTable(d.Trains))
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.rows) == 0 && t.caption == "" })
}

func claimTable(claims []Claim, summary string) table {
	t := table{title: "Claims", caption: summary, columns: []column{
		{"Claim", code, 0.26}, {"Statement", prose, 0.27}, {"Verdict", prose, 0.2}, {"Evidence", prose, 0.27},
	}}
	for _, c := range claims {
		statement, verdict := c.Title, string(c.Verdict)
		switch {
		case statement == "":
			statement = c.Citation
		case c.Citation != "":
			statement += " (" + c.Citation + ")"
		}
		if standing, _ := c.Standing(); standing != "" {
			verdict += " (" + string(standing) + ")"
		}
		if !c.OK {
			verdict += ", not as expected"
		}
		grounds := evidence(c.Result)
		if len(c.RestsOn) > 0 {
			grounds += "; rests on " + strings.Join(c.RestsOn, ", ")
		}
		for _, s := range FaultySteps(c.Result) {
			grounds += fmt.Sprintf("; the step on line %d is %s", s.Line, StepFault(s))
		}
		t.rows = append(t.rows, []string{c.ID, statement, verdict, grounds})
	}
	return t
}

// evidence is a verdict's grounds, short enough for a cell.
func evidence(r wire.Result) string {
	const longestPoint = 70
	switch r.Verdict {
	case wire.Proved:
		return r.Method
	case wire.Survived:
		return "no counterexample in " + Count(r.Admissible, "admissible point")
	case wire.Refuted:
		text := "fails"
		if point := r.Point.String(); point != "" && len(point) <= longestPoint {
			text += " at " + point
		}
		if r.LHS != nil && r.RHS != nil {
			left, right := Sides(*r.LHS, *r.RHS)
			text += fmt.Sprintf(", with sides %s and %s", left, right)
		}
		if r.Evidence == wire.Statistical {
			text += " (statistical)"
		}
		return text
	}
	return string(r.Reason) + ": " + r.Detail
}

func constantTable(claims []Claim) table {
	t := table{title: "Constants", columns: []column{
		{"Claim", code, 0.3}, {"Stated", prose, 0.22}, {"Fails for", prose, 0.27}, {"Proved for", prose, 0.21},
	}}
	for _, c := range claims {
		if k := c.Constant; k != nil {
			proved := ""
			if k.Proved != nil {
				proved = k.Name + " = " + *k.Proved
			}
			t.rows = append(t.rows, []string{c.ID, k.Name + " = " + k.Stated, FailingRange(*k), proved})
		}
	}
	return t
}

func boundTable(e wire.Experiment) table {
	t := table{title: e.Name, caption: Setting(e) + ".", columns: []column{
		{"Bound", code, 0.31}, {"Value", number, 0.15}, {"Hypotheses", prose, 0.18}, {"Against the gap", prose, 0.36},
	}}
	if len(e.Diverged) > 0 {
		t.caption += " " + Divergence(e)
	}
	for _, m := range Measurements(e) {
		t.caption += fmt.Sprintf(" The %s is %.4f (%s).", m.Name, m.Mean, m.Interval())
	}
	if e.ExactGap != nil {
		t.caption += fmt.Sprintf(" The exact gap is %.4f.", *e.ExactGap)
	}
	if slices.ContainsFunc(e.Bounds, func(b wire.Bound) bool { return b.Interpolated }) {
		t.caption += " A value with ~ is an estimate, interpolated over steps that were not logged."
	}
	for _, note := range e.Notes {
		t.caption += " " + note
	}
	for _, b := range e.Bounds {
		if Outcome(b) != "" {
			t.rows = append(t.rows, []string{b.ID, BoundValue(b), string(b.Hypotheses), Outcome(b)})
		}
	}
	return t
}

func sourceTable(trains []wire.Train) table {
	t := table{title: "The sources of the bounds", columns: []column{{"Bound", code, 0.31}, {"Source", prose, 0.69}}}
	listed := map[string]bool{}
	for _, train := range trains {
		for _, e := range train.Experiments {
			for _, b := range e.Bounds {
				if listed[b.ID] || Outcome(b) == "" {
					continue
				}
				if b.Unconfirmed != "" {
					b.Source += " (unconfirmed: " + b.Unconfirmed + ")"
				}
				listed[b.ID], t.rows = true, append(t.rows, []string{b.ID, b.Source})
			}
		}
	}
	return t
}

func findingTable(findings []wire.Finding) table {
	t := table{title: "The paper's claims about its experiments", columns: []column{
		{"Claim", prose, 0.35}, {"Verdict", prose, 0.17}, {"Seen", prose, 0.48},
	}}
	for _, f := range findings {
		t.rows = append(t.rows, []string{f.Claim, string(f.Verdict), f.Evidence})
	}
	return t
}
