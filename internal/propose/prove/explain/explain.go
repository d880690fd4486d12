// Package explain puts a checked proof into words. "The difference" is the greater side
// of an inequality minus the lesser.
package explain

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

type (
	node       = expr.Node
	goal       = kernel.Goal
	derivation = kernel.Derivation
)

// wording is how a rule is shown to the user. To add one, put it in wordings.
type wording struct {
	// method is the kind of the rule, or "" for bookkeeping.
	method string
	// text says what a step does. With none, or if it gives "", the step is passed over.
	text func(e *explainer, d *derivation) string
}

var methods = []string{"induction", "cases", "algebra", "derivatives", "intervals"}

// Method names the kinds of rule that a proof uses.
func Method(records []kernel.Record) string {
	used := slices.DeleteFunc(slices.Clone(methods), func(m string) bool {
		return !slices.ContainsFunc(records, func(r kernel.Record) bool { return wordings[r.Rule].method == m })
	})
	if len(used) == 0 {
		return "intervals"
	}
	return strings.Join(used, ", ")
}

const (
	maxLines   = 24 // an outline fits a terminal's screen
	maxFormula = 70 // characters of a formula, so that one fits a line
	maxDepth   = 12 // of a line in an outline that is too long; deeper ones go first
)

type explainer struct {
	k     *kernel.Kernel
	g     *expr.Graph
	names []string
	lines []line
}

type line struct {
	depth int
	text  string
}

// Outline gives the outline of a proof, with each step indented under the one that needs it.
func Outline(p *problem.Problem, proof *kernel.Proof) []string {
	k, derivations, err := kernel.Derive(context.Background(), p, proof)
	switch {
	case err != nil:
		return []string{"the certificate is not valid: " + err.Error()}
	case proof.IsEnumeration() && len(p.Vars) == 0:
		return []string{"decided by exact evaluation"}
	case proof.IsEnumeration():
		return []string{"decided exactly at each point of the finite domain"}
	}
	e := &explainer{k: k, g: k.G, names: p.Names()}
	_ = k.Within(kernel.CheckBudget, func() {
		for i, d := range derivations {
			if p.Steps[i].Kind == problem.Show {
				e.lines = append(e.lines, line{0, "to show " + p.Steps[i].Text + ":"})
				e.outline(d, 1, "", true)
			}
		}
	})
	return e.shortened()
}

// shortened drops the deepest lines until few are left.
func (e *explainer) shortened() []string {
	omitted := len(e.lines)
	for depth := maxDepth; len(e.lines) > maxLines && depth > 1; depth-- {
		e.lines = slices.DeleteFunc(e.lines, func(l line) bool { return l.depth >= depth })
	}
	var texts []string
	for _, l := range e.lines {
		for text := range strings.SplitSeq(l.text, "\n") {
			texts = append(texts, strings.Repeat("  ", l.depth)+text)
		}
	}
	if omitted -= len(e.lines); omitted > 0 {
		texts = append(texts, fmt.Sprintf("(%d inner steps are left out)", omitted))
	}
	return texts
}

// outline writes the steps of a derivation that carry the argument, the first after a subject.
func (e *explainer) outline(d *derivation, depth int, subject string, top bool) {
	if d.Goal.OnlyDefined {
		return
	}
	text := ""
	if w := wordings[d.Step.Rule]; w.text != nil {
		text = w.text(e, d)
	}
	if d.Step.Rule == "evident" && top {
		text = "it follows from the ranges of the variables"
	}
	parts := d.Parts
	if text != "" {
		if rest, ok := strings.CutPrefix(text, "the difference "); ok && subject != "" {
			text = "it " + rest
		}
		e.lines, depth = append(e.lines, line{depth, subject + text}), depth+1
	} else if len(parts) > 0 && d.Step.Rule != "parts" {
		// A step without words goes on to its last subgoal, and the others support that.
		written := len(e.lines)
		e.outline(parts[len(parts)-1], depth, subject, top && len(parts) == 1)
		if parts = parts[:len(parts)-1]; len(e.lines) > written {
			depth++
		}
	}
	for i, part := range parts {
		switch role := e.role(d, i); {
		case role == aside, role != "" && d.Step.Rule != "peel" && e.isZero(part.Goal):
		case role != "":
			e.outline(part, depth, role+": ", false)
		default:
			e.outline(part, depth, e.subject(d.Goal, part.Goal), false)
		}
	}
}

// isZero reports whether the two sides of a goal are equal.
func (e *explainer) isZero(g goal) bool {
	gap, _, ok := e.k.Gap(g)
	return ok && g.Ring().IsZero(gap)
}

// subject says how a subgoal differs from its goal.
func (e *explainer) subject(parent, g goal) string {
	var changes []string
	for _, v := range e.g.Vars(g.Show) {
		if v < len(parent.Box) && (g.Box[v].Lo != parent.Box[v].Lo || g.Box[v].Hi != parent.Box[v].Hi) {
			changes = append(changes, "for "+e.format(e.g.Var(v))+" in "+e.span(g.Box[v]))
		}
	}
	if g.Show != parent.Show {
		if text := e.format(g.Show); !strings.HasSuffix(text, "…") {
			changes = append(changes, text)
		}
	} else if n := len(g.Hyps); n > len(parent.Hyps) {
		changes = append(changes, "if "+e.format(g.Hyps[n-1].Cond))
	}
	if len(changes) == 0 {
		return ""
	}
	return strings.Join(changes, ", ") + ": "
}

// name gives a name to each variable of n that a step has brought in.
func (e *explainer) name(n node) {
	for _, v := range e.g.Vars(n) {
		for serial := 1; len(e.names) <= v; serial++ {
			if name := "u" + strconv.Itoa(serial); !slices.Contains(e.names, name) {
				e.names = append(e.names, name)
			}
		}
	}
}

func (e *explainer) format(n node) string {
	e.name(n)
	text := []rune(e.g.Format(n, e.names...))
	if len(text) > maxFormula {
		return string(text[:maxFormula]) + "…"
	}
	return string(text)
}

func (e *explainer) span(r kernel.Range) string {
	if r.Integer {
		return e.format(r.Lo) + ".." + e.format(r.Hi)
	}
	brackets := kernel.Brackets(r.Ends)
	return brackets[:1] + e.format(r.Lo) + ", " + e.format(r.Hi) + brackets[1:]
}

// term formats term i of a step.
func (e *explainer) term(d *derivation, i int) string { return e.format(d.Step.Terms[i]) }
