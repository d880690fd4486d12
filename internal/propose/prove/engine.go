package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

type (
	node       = expr.Node
	goal       = kernel.Goal
	derivation = kernel.Derivation
	// A tactic proves a goal, or returns nil.
	tactic func(goal) *derivation
)

// engine looks for derivations depth first. Sample points prune the subgoals that are
// false, and fuel bounds how far a branch may stray from the likeliest moves.
type engine struct {
	inspector
	forms   *forms
	samples *sampler
	solver  *solver
	// general tries the tactics on a goal that is neither evident nor known to be false.
	general tactic
	goals   map[goal]*status
	fuel    int
	// patience is the work that one bisection may take.
	patience int64
	// depth is the nesting of the step that is being tried, and trace, which tests set, sees each.
	depth int
	trace func(g goal, step kernel.Step)
}

func newEngine(k *kernel.Kernel, tight [][]float64) *engine {
	in := inspector{k, k.G}
	e := &engine{inspector: in, goals: map[goal]*status{}}
	e.forms = &forms{inspector: in, factored: map[formKey]*form{}, weights: map[formKey]int{}}
	e.samples = &sampler{
		inspector: in, tight: tight, points: map[sampleKey][]point{}, profiles: map[formKey]profile{},
		screened: map[goal]bool{}, refuted: map[goal]bool{},
	}
	e.solver = &solver{inspector: in, forms: e.forms, samples: e.samples, bounded: map[formKey][]bound{}}
	return e
}

// status is what the engine has learnt of a goal.
type status struct {
	proof  *derivation
	active bool
	// failedAt is one more than the most fuel with which the goal was not proved.
	failedAt int
	patience int64
}

// limited runs a tactic within a budget.
func (s *engine) limited(budget int64, g goal, t tactic) (d *derivation) {
	fuel := s.fuel
	_ = s.k.Within(budget, func() { d = t(g) })
	s.fuel = fuel
	s.k.Poll()
	return d
}

// A move that may fail takes only a part of the work that is left, so that later ones have a turn:
// most of it if the move is likely, half if it is one of several plans, and a third if it is a long shot.
func (s *engine) mostOfTheWork() int64  { return s.k.Left() / 3 * 2 }
func (s *engine) halfOfTheWork() int64  { return s.k.Left() / 2 }
func (s *engine) thirdOfTheWork() int64 { return s.k.Left() / 3 }

func (s *engine) status(g goal) *status {
	if s.goals[g] == nil {
		s.goals[g] = &status{}
	}
	return s.goals[g]
}

func step(rule string, terms ...node) kernel.Step { return kernel.Step{Rule: rule, Terms: terms} }

func stepWith(rule, data string, terms ...node) kernel.Step {
	return kernel.Step{Rule: rule, Terms: terms, Data: data}
}

// by applies a step and proves its subgoals: the last ones by the given tactics, and the rest by any.
func (s *engine) by(g goal, st kernel.Step, last ...tactic) *derivation {
	subgoals, err := s.k.Apply(g, st)
	if err != nil || slices.ContainsFunc(subgoals, s.samples.isFalse) {
		return nil
	}
	if s.trace != nil {
		s.trace(g, st)
	}
	s.depth++
	defer func() { s.depth-- }()
	d := &derivation{Goal: g, Step: st}
	for i, sub := range subgoals {
		t := s.prove
		if j := i - len(subgoals) + len(last); j >= 0 {
			t = last[j]
		}
		// A subgoal with fewer variables is progress, and earns back a move's fuel.
		refund := boolIndex(len(s.variables(sub)) < len(s.variables(g)))
		s.fuel += refund
		part := t(sub)
		s.fuel -= refund
		if part == nil {
			return nil
		}
		d.Parts = append(d.Parts, part)
	}
	return d
}

// rule is the tactic that applies one step.
func (s *engine) rule(st kernel.Step, last ...tactic) tactic {
	return func(g goal) *derivation { return s.by(g, st, last...) }
}

func (s *engine) evident(g goal) *derivation { return s.by(g, step("evident")) }

// first is the tactic that tries others in order.
func first(tactics ...tactic) tactic {
	return func(g goal) *derivation {
		for _, t := range tactics {
			if d := t(g); d != nil {
				return d
			}
		}
		return nil
	}
}

// prove is the general tactic.
func (s *engine) prove(g goal) *derivation {
	st := s.status(g)
	if st.proof != nil || st.active || s.samples.refuted[g] || s.fuel < st.failedAt && s.patience <= st.patience {
		return st.proof
	}
	if st.proof = s.evident(g); st.proof != nil {
		s.samples.screened[g] = true
		return st.proof
	}
	if s.samples.isFalse(g) {
		return nil
	}
	st.active = true
	defer func() { st.active = false }()
	st.proof = s.general(g)
	st.failedAt, st.patience = s.fuel+1, s.patience
	return st.proof
}

// when is a tactic that fails at once unless the condition holds.
func when(cond bool, t tactic) tactic {
	if cond {
		return t
	}
	return first()
}

// option is a speculative move, with an estimate of how hard the goals are that it leaves.
// Weights only order the moves of a stage. Their unit is about one term of a sum: see forms.weight.
type option struct {
	weight int
	tactic tactic
}

func boolIndex(b bool) int {
	if b {
		return 1
	}
	return 0
}

func endName(upper bool) string {
	if upper {
		return kernel.Upper
	}
	return kernel.Lower
}
