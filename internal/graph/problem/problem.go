// Package problem describes a claim at one shape: with its families chosen and
// its vectors' lengths fixed, so that all that is left is scalars in one graph.
package problem

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Problem says: for all values of Vars, the Steps go through.
//
// Steps are taken in order. A Bind or Assume that fails ends the walk, and nothing
// more is claimed at that point. A Show that fails is a counterexample. A Bind or
// Assume that is undefined ends the walk at an undefined point; a Show that is
// undefined marks the point undefined, and the walk goes on.
type Problem struct {
	Graph *expr.Graph
	// Vars[i] is Graph.Var(i). Each is one scalar as the user sees it.
	Vars  []Var
	Steps []Step
	// Bindings are the names of the claim's for lines in order, those of the shape too.
	Bindings []Binding
	// Origins gives the source of the nodes that are whole expressions of the user's.
	Origins map[expr.Node]Origin
	// Methods says how the expectations and divergences were computed: "closed form", "quadrature"...
	Methods []string
	// Owed lists the conditions in the steps that only a proof can settle.
	Owed []Owed
	// Rereads says that a point must be written and read back before it counts, as that gives another problem:
	// a function or a set is then a formula with no parameters, and what is owed may differ.
	Rereads bool
	// Cut says that a step which always fails ends the Steps above some conclusion of the claim.
	Cut bool
}

// Var is a scalar variable: x, p[2] or A[1, 3]. Its fields may use earlier variables.
type Var struct {
	Name string
	// Lo and Hi may be Graph.NegInf() and Graph.Inf(). For an Integer they are whole, and included.
	Lo, Hi expr.Node
	expr.Ends
	Integer bool
	// Values, if there are any, lists all that the variable can be, in place of Lo and Hi.
	Values []expr.Node
	// Parameter says that it shapes a function, so that hypotheses are likely to bound it.
	Parameter bool
}

// StepKind is the kind of a Step.
type StepKind int

const (
	Bind   StepKind = iota // one name of a for line, or one row of a channel
	Assume                 // one hypothesis
	Show                   // one conclusion, or one link of a chain
)

// Step is one condition of the claim.
type Step struct {
	Kind StepKind
	// Cond of a Bind is the whole condition that Block lies in its domain: its ends,
	// whole numbers, listed values, the sum of a simplex, and so on.
	Cond expr.Node
	// Sides are the two sides of a Show that is one comparison, as the user wrote
	// them, even if Cond was simplified to a constant. Otherwise there are none.
	Sides []expr.Node
	Block Block
	// Premise marks a Bind that says that what a point spells out is a function or a set. Unless it holds, nothing is
	// known of the point. That of a table stands first, and may use any variable.
	Premise bool
	Origin
}

// BlockKind says what ties a block's variables together, beyond the ends of each.
type BlockKind int

const (
	Free    BlockKind = iota // nothing
	Simplex                  // each is in [0, 1], and they sum to 1
	Ball                     // their Euclidean norm is at most Radius
	PSD                      // they are the lower triangle, row by row, of a positive semidefinite matrix
	PD                       // the same, of a positive definite one
)

// Block is the variables that one Bind brings in. Every variable is in exactly one.
type Block struct {
	Kind   BlockKind
	Vars   []int
	Radius expr.Node
	// Hint is set for a Free block whose domain is more than the ends of its variables.
	Hint *Hint
}

// Hint tells a search how to reach a domain that may be thin, such as the minimisers of a function. No verdict rests on it.
type Hint struct {
	// Values, formulas in any values of the block's own variables, are likely to lie in the domain if Where holds.
	Values []expr.Node
	Where  expr.Node
}

// Origin is a piece of the user's source.
type Origin struct {
	Text     string
	Position string // file:line:column
}

// Names lists the names of the variables, for Graph.Format.
func (p *Problem) Names() []string {
	names := make([]string, len(p.Vars))
	for i, v := range p.Vars {
		names[i] = v.Name
	}
	return names
}

// Clone returns a copy whose graph another goroutine may build on.
func (p *Problem) Clone() *Problem {
	clone := *p
	clone.Graph = p.Graph.Clone()
	clone.Vars, clone.Steps = slices.Clone(p.Vars), slices.Clone(p.Steps)
	return &clone
}

// LastShow is the step of the claim's last conclusion, or -1 if no point can reach that.
// A point that reaches it has met every hypothesis that restricts anything.
func (p *Problem) LastShow() int {
	last := len(p.Steps) - 1
	for last >= 0 && (p.Cut || p.Steps[last].Kind != Show) {
		last--
	}
	return last
}
