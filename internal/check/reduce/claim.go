package reduce

import (
	"maps"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// Obligation is one goal of a claim.
type Obligation struct {
	Goal
	// Text is the line that it comes from, and Case has the values of the variables that are taken one by one.
	Text string
	Case []Named
	// IsShow is false for a goal that only makes that line defined.
	IsShow bool
}

// mostCases bounds the values of a variable that are taken one by one.
const mostCases = 256

// Obligations lists goals that together say: each line that is reached is defined, and each conclusion holds.
func (t *Terms) Obligations(claim *term.Claim, each []string) []Obligation {
	w := &walk{Terms: t, each: each}
	var lines []syntax.Node
	for _, stmt := range claim.Stmts {
		if line, ok := stmt.(*term.For); ok {
			lines = append(lines, slicex.Map(line.Variables, func(d *term.Definition) syntax.Node { return variableLine{stmt, d} })...)
		} else {
			lines = append(lines, stmt)
		}
	}
	w.from(lines, map[*resolve.Symbol]Node{}, Goal{}, nil)
	return w.found
}

// Read is a condition of any claim, with terms for its variables. It only suggests a step to a search, and drops the needs.
func (t *Terms) Read(cond term.Expr, variables map[*resolve.Symbol]Node) (c Node) {
	t.collect(func() { c = newEvaluator(t, variables).node(cond, nil) })
	return c
}

type variableLine struct {
	syntax.Node
	*term.Definition
}

type walk struct {
	*Terms
	each  []string
	found []Obligation
}

// from takes the lines in order, under the facts of those above.
func (w *walk) from(lines []syntax.Node, variables map[*resolve.Symbol]Node, above Goal, fixed []Named) {
	e := newEvaluator(w.Terms, variables)
	owe := func(c Node, text string, isShow bool) {
		for _, goal := range w.open(above.Showing(c)) {
			w.found = append(w.found, Obligation{goal, text, fixed, isShow})
		}
	}
	read := func(text string, condition func() Node) (c Node) {
		needs := w.collect(func() { c = condition() })
		above = w.assume(above, e.seqs.facts...)
		owe(w.G.And(needs...), text, false)
		above = w.assume(above, needs...)
		return c
	}
	suppose := func(text string, condition func() Node) {
		c := read(text, condition)
		owe(w.Defined(c), text, false)
		above, w.Texts[c] = w.assume(above, c), text
	}
	for i, line := range lines {
		if slices.Contains(above.Facts, w.G.Bool(false)) {
			return
		}
		switch line := line.(type) {
		case variableLine:
			s := line.Symbol
			w.reserve(s)
			text := s.Name + " in " + syntax.OneLine(s.Domain)
			if w.Laws && isTable(line.Domain.Member()) {
				suppose(text, func() Node { _, inhabited := e.tableVariable(line.Definition); return inhabited })
				continue
			}
			if !slices.Contains(w.each, s.Name) {
				suppose(text, func() Node {
					d := e.domain(line.Domain, nil)
					variables[s] = d.named(w.Terms, s.Name)
					w.Variables = append(w.Variables, variables[s])
					return d.contains(variables[s])
				})
				continue
			}
			var values []Node
			read(text, func() Node { values = e.domain(line.Domain, nil).listed; return expr.None })
			if values == nil {
				panic(refuse("the claim needs the value of %s, and a proof for every %[1]s at once is beyond these rules", s.Name))
			}
			for _, v := range values {
				inner := maps.Clone(variables)
				inner[s] = v
				w.from(lines[i+1:], inner, above, append(slices.Clip(fixed), Named{s.Name, v}))
			}
			return
		case *term.Assume:
			if text := syntax.OneLine(line.Cond); line.IsStep {
				c := read(text, func() Node { return e.node(line.Holds, nil) })
				above, w.Texts[c] = w.assume(above, c), text
				continue
			}
			suppose(syntax.OneLine(line.Cond), func() Node { return e.node(line.Holds, nil) })
		case *term.Show:
			text := syntax.OneLine(line.Cond)
			c := read(text, func() Node { return e.node(line.Holds, nil) })
			owe(c, text, true)
		default:
			panic(refuse("the claim has a line for which there is no general rule"))
		}
	}
}
