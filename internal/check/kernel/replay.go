package kernel

import (
	"errors"
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// Record is a step as a certificate holds it.
type Record struct {
	Rule  string `json:"rule"`
	Terms string `json:"terms,omitempty"`
	Data  string `json:"data,omitempty"`
}

// Derivation proves a goal by one step, and the proofs of that step's subgoals.
type Derivation struct {
	Goal  Goal
	Step  Step
	Parts []*Derivation
}

// Goals has a goal for each step of a problem: that a Show holds, or that a Bind or an
// Assume is defined, wherever those before it hold. It must run inside Within.
func (k *Kernel) Goals(p *problem.Problem) []Goal {
	box := make([]Range, len(p.Vars))
	for i := range box {
		box[i] = k.reals()
	}
	var goals []Goal
	reached := k.region(box, nil)
	for _, step := range p.Steps {
		if step.Kind == problem.Show {
			goals = append(goals, reached.Shows(step.Cond))
		} else {
			goals = append(goals, reached.Defines(step.Cond))
			reached = reached.Assume(step.Cond)
		}
	}
	return goals
}

// maxDepth bounds the nesting of a proof, and so the checker's stack.
const maxDepth = 2000

// Replay checks records, which list in prefix order a derivation of each goal.
// It must run inside Within.
func (k *Kernel) Replay(goals []Goal, records []Record) ([]*Derivation, error) {
	next := 0
	var derive func(goals []Goal, depth int) ([]*Derivation, error)
	derive = func(goals []Goal, depth int) ([]*Derivation, error) {
		var done []*Derivation
		for _, goal := range goals {
			if next == len(records) || depth > maxDepth {
				return nil, errors.New("the proof leaves a goal open")
			}
			r := records[next]
			next++
			// A rule may walk each condition of its goal. The one that only encloses counts that itself.
			if r.Rule != "evident" {
				for _, c := range append(goal.Conds(), goal.Show) {
					k.Spend(int64(2 * len(k.G.Reachable(c))))
					k.Poll()
				}
			}
			terms, err := k.ReadTerms(goal, r.Terms)
			d := &Derivation{Goal: goal, Step: Step{r.Rule, terms, r.Data}}
			var subgoals []Goal
			if err == nil {
				subgoals, err = k.Apply(goal, d.Step)
			}
			if err != nil {
				return nil, fmt.Errorf("step %d (%.20q): %w", next, r.Rule, err)
			}
			if d.Parts, err = derive(subgoals, depth+1); err != nil {
				return nil, err
			}
			done = append(done, d)
		}
		return done, nil
	}
	done, err := derive(goals, 0)
	if err == nil && next < len(records) {
		return nil, errors.New("the proof goes on past its last goal")
	}
	return done, err
}
