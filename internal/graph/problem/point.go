package problem

import (
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Binding is a name of a for line, and how to write its value.
type Binding struct {
	Name  string
	Value Value
}

// Value is a pattern for a value in the claim language. With Items it is a list, or,
// if it has Text too, a call such as binomial(n). With Text alone it is that text,
// which the shape fixed. With neither it is the variable numbered Var.
type Value struct {
	Text  string
	Items []Value
	Var   int
	// Spell, if set, writes the value in place of all that: a formula, with its parameters filled in.
	Spell func(vars []string) string
}

// Write gives the value in the claim language, from the texts of the variables.
func (v Value) Write(vars []string) string {
	if v.Spell != nil {
		return v.Spell(vars)
	}
	if v.Items == nil {
		if v.Text == "" {
			return vars[v.Var]
		}
		return v.Text
	}
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = item.Write(vars)
	}
	if v.Text == "" {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return v.Text + "(" + strings.Join(items, ", ") + ")"
}

// Point gives each variable of a Problem an exact value: a constant node, such as
// 1/3 or pi/2, of a graph of its own.
type Point struct {
	Graph  *expr.Graph
	Values []expr.Node
}

// Texts writes each value in the claim language.
func (pt Point) Texts() []string {
	texts := make([]string, len(pt.Values))
	for i, v := range pt.Values {
		if r, ok := pt.Graph.RatValue(v); ok {
			texts[i] = expr.FormatNumber(r)
		} else {
			texts[i] = pt.Graph.Format(v)
		}
	}
	return texts
}
