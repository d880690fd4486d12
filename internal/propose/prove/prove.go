// Package prove looks for proofs. Its tactics only propose steps:
// package kernel decides whether a step is valid. See docs/proofs.md.
//
// A strategy says which tactic is tried when. The tactics come in groups, one type each, which
// share an engine. The engine applies steps, and has three advisers: forms for normal forms, a
// sampler for values at points, and a solver for roots and bounds.
//
// The gap of a comparison a <= b is the difference b - a.
package prove

import (
	"context"
	"errors"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove/explain"
)

// Options steers the search for a proof.
type Options struct {
	// Budget is the work allowed, in units of about one product of intervals.
	// With 0 it depends on the number of variables: see DefaultBudget.
	Budget int64
	// Tight lists points where the claim is nearly an equality, as values of the problem's Vars.
	Tight [][]float64
}

// Outcome is the result of a search.
type Outcome struct {
	// Proof is nil if the claim was not proved.
	Proof *kernel.Proof
	// Method names the kinds of rule that the proof uses.
	Method string
	// Left says which step and region were not proved.
	Left string
	// Suspects are a few points at which a claim that was not proved may be false or undefined.
	Suspects []problem.Point
	Work     int64
}

const (
	// maxBudget bounds a search, and leaves room for the check of what that may find.
	maxBudget = kernel.CheckBudget / 2
	// The budgets fall with the number of variables, as the odds of a late proof do.
	fewVariablesBudget  = 20_000_000
	fourVariablesBudget = 10_000_000
	longFormulaBudget   = 4_000_000
	sixVariablesBudget  = 2_500_000
	manyVariablesBudget = 1_200_000
	// algebraBudget is for a last attempt by multipliers, whatever the number of variables.
	// A third of it pays for a program of about 200 equations, as three roots in three variables make.
	algebraBudget = 60_000_000
)

// DefaultBudget is the work allowed for a problem. Claims in many variables and long formulas
// get little, since a proof of one is either found quickly or not at all.
func DefaultBudget(p *problem.Problem) int64 {
	// A formula of more nodes than this has derivatives too long to search among.
	const long = 110
	var conds []expr.Node
	for _, step := range p.Steps {
		if step.Kind != problem.Bind {
			conds = append(conds, step.Cond)
		}
	}
	switch n, size := len(p.Vars), len(p.Graph.Reachable(conds...)); {
	case n <= 1, n <= 3 && size <= long:
		return fewVariablesBudget
	case n == 4 && size <= long/2:
		return fourVariablesBudget
	case n <= 4:
		return longFormulaBudget
	case n <= 6:
		return sixVariablesBudget
	}
	return manyVariablesBudget
}

// Prove looks for a proof, and checks the one that it returns. It leaves p as it is.
func Prove(ctx context.Context, p *problem.Problem, o Options) Outcome {
	algebra := o.Budget
	if o.Budget <= 0 {
		o.Budget, algebra = DefaultBudget(p), algebraBudget
	}
	own := p.Clone()
	k := kernel.New(ctx, own.Graph)
	var err error
	if stop := k.Within(kernel.EnumerationBudget, func() { err = k.Enumerate(own) }); stop == nil && err == nil {
		// The enumeration is its own check.
		return Outcome{Proof: &kernel.Proof{Format: kernel.Format, Steps: []kernel.Record{kernel.Enumeration}}, Method: "enumeration", Work: k.Work()}
	}
	if at := (*kernel.PointError)(nil); errors.As(err, &at) {
		return Outcome{Left: describePoint(p, at.Point), Suspects: []problem.Point{at.Point}, Work: k.Work()}
	}
	s := newStrategy(k, own, o.Tight)
	records, left := s.search(min(o.Budget, maxBudget), algebra)
	if left != "" {
		return Outcome{Left: left, Suspects: s.samples.exactSuspects(len(p.Vars)), Work: k.Work()}
	}
	proof := &kernel.Proof{Format: kernel.Format, Steps: records}
	if err := kernel.Check(ctx, p, proof); err != nil {
		return Outcome{Left: "the proof that was found did not pass its check: " + err.Error(), Work: k.Work()}
	}
	return Outcome{Proof: proof, Method: explain.Method(records), Work: k.Work()}
}

// Conclusion gives unchecked steps for the last goal of a problem alone, or nil, and the work that it took.
func Conclusion(ctx context.Context, p *problem.Problem, budget int64) (records []kernel.Record, work int64) {
	own := p.Clone()
	k := kernel.New(ctx, own.Graph)
	s := newStrategy(k, own, nil)
	_ = k.Within(maxBudget, func() {
		goals := k.Goals(own)
		if d := s.attempt(goals[len(goals)-1], &budget, budget); d != nil {
			records, _ = s.record(nil, []*derivation{d})
		}
	})
	return records, k.Work()
}

// Explain gives the outline of a proof.
func Explain(p *problem.Problem, proof *kernel.Proof) []string { return explain.Outline(p, proof) }
