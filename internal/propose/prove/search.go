package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

type (
	node       = expr.Node
	goal       = kernel.Goal
	derivation = kernel.Derivation
	// A tactic proves a goal, or returns nil.
	tactic func(goal) *derivation
)

// searcher looks for derivations depth first. Sample points prune the subgoals that are
// false, and fuel bounds how far a branch may stray from the likeliest moves.
type searcher struct {
	k     *kernel.Kernel
	g     *expr.Graph
	p     *problem.Problem
	tight [][]float64

	// root is the goal of the problem's step that is being tried.
	root goal
	fuel int
	// denials counts the contrapositions that the search is inside.
	denials int
	// patience is the work that one bisection may take.
	patience int64
	goals    map[goal]*status
	samples  map[sampleKey][]point
	forms    map[formKey]*form
	// critical holds the results of criticalPoints.
	critical   map[formKey][]node
	bounded    map[formKey][]bound
	weights    map[formKey]int
	profiles   map[formKey]profile
	directions map[goal][]direction
	// suspects are points of the problem's own variables at which a goal failed or bisection stopped.
	suspects []point
	// credulous, which tests set, stops samples from pruning false goals.
	credulous bool
	// depth is the nesting of the step that is being tried, and trace, which tests set, sees each.
	depth int
	trace func(g goal, step kernel.Step)
}

// status is what the search has learnt of a goal.
type status struct {
	proof             *derivation
	active            bool
	screened, refuted bool
	// cut says that a split of the goal got past its first checks.
	cut bool
	// failedAt is one more than the most fuel with which the goal was not proved.
	failedAt int
	patience int64
	boxes    bisection
}

func newSearcher(k *kernel.Kernel, p *problem.Problem, tight [][]float64) *searcher {
	return &searcher{
		k: k, g: k.G, p: p, tight: tight,
		goals: map[goal]*status{}, samples: map[sampleKey][]point{}, forms: map[formKey]*form{}, critical: map[formKey][]node{},
		bounded: map[formKey][]bound{}, weights: map[formKey]int{}, directions: map[goal][]direction{}, profiles: map[formKey]profile{},
	}
}

// rounds lists the attempts at each goal of a problem: its fuel, its patience, and its
// share of the work that is left, in percent.
var rounds = []struct {
	fuel            int
	patience, share int64
}{{3, 60_000, 15}, {6, 150_000, 25}, {10, 150_000, 30}, {6, maxBudget, 50}, {20, 400_000, 100}}

// search proves the goals of the problem, or says what was left.
func (s *searcher) search(budget int64) (records []kernel.Record, left string) {
	var goals []goal
	var proofs []*derivation
	_ = s.k.Within(maxBudget, func() {
		goals = s.k.Goals(s.p)
		for _, g := range goals {
			// The parts of a sum have few variables, and so earn more than the whole was given.
			d := s.limited(min(8*budget, fewVariablesBudget), g, s.separately)
			if before := s.k.Work(); d == nil {
				d = s.limited(budget, g, s.deepen)
				budget -= s.k.Work() - before
			}
			if d == nil {
				return
			}
			proofs = append(proofs, d)
		}
	})
	if len(proofs) < len(s.p.Steps) {
		return nil, s.describeLeft(goals, len(proofs))
	}
	var err error
	if stop := s.k.Within(maxBudget, func() { records, err = s.record(nil, proofs) }); stop != nil || err != nil {
		return nil, "the proof that was found cannot be written as a certificate"
	}
	return records, ""
}

func (s *searcher) deepen(g goal) (d *derivation) {
	s.root, s.suspects = g, nil
	// The derivatives of an iterated map are too long to be of use, so bisection has the first turn.
	if gap, _, ok := s.k.Gap(g); ok && s.isVast(gap) && s.evident(g) == nil && !s.isFalse(g) {
		if d = s.bisect(g, s.k.Left()/4); d != nil {
			return d
		}
	}
	for _, round := range rounds {
		s.fuel, s.patience = round.fuel, round.patience
		if d = s.limited(s.k.Left()/100*round.share, g, s.prove); d != nil || s.isFalse(g) {
			break
		}
	}
	return d
}

// maxRecords bounds a certificate, in which a shared derivation is written at each use.
const maxRecords = 20_000

func (s *searcher) record(records []kernel.Record, proofs []*derivation) ([]kernel.Record, error) {
	for _, d := range proofs {
		terms, err := s.k.WriteTerms(d.Goal, d.Step.Terms)
		if len(records) > maxRecords {
			err = kernel.ErrBudget
		}
		if err == nil {
			records, err = s.record(append(records, kernel.Record{Rule: d.Step.Rule, Terms: terms, Data: d.Step.Data}), d.Parts)
		}
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}

// limited runs a tactic within a budget.
func (s *searcher) limited(budget int64, g goal, t tactic) (d *derivation) {
	fuel := s.fuel
	_ = s.k.Within(budget, func() { d = t(g) })
	s.fuel = fuel
	s.k.Poll()
	return d
}

func (s *searcher) status(g goal) *status {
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
func (s *searcher) by(g goal, st kernel.Step, last ...tactic) *derivation {
	subgoals, err := s.k.Apply(g, st)
	if err != nil || slices.ContainsFunc(subgoals, s.isFalse) {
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
func (s *searcher) rule(st kernel.Step, last ...tactic) tactic {
	return func(g goal) *derivation { return s.by(g, st, last...) }
}

func (s *searcher) evident(g goal) *derivation { return s.by(g, step("evident")) }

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
func (s *searcher) prove(g goal) *derivation {
	st := s.status(g)
	if st.proof != nil || st.active || st.refuted || s.fuel < st.failedAt && s.patience <= st.patience {
		return st.proof
	}
	if st.proof = s.evident(g); st.proof != nil || s.isFalse(g) {
		return st.proof
	}
	st.active = true
	defer func() { st.active = false }()
	st.proof = s.attack(g)
	st.failedAt, st.patience = s.fuel+1, s.patience
	return st.proof
}

// closers may prove a goal in one step or a few. They see it before it is taken apart, so each
// must return at once from a goal that is not of its kind. Add one from an init function.
var closers []func(*searcher, goal) *derivation

// attack tries the tactics. A reduction loses nothing, so if one applies it is the last.
func (s *searcher) attack(g goal) *derivation {
	if t := s.logicalReduction(g); t != nil {
		return t(g)
	}
	if t := s.integration(g); t != nil {
		return first(t, s.quickBisection)(g)
	}
	dropFirst := slices.ContainsFunc(g.Conds(), func(h node) bool { return s.g.Op(h) == expr.OpEqual }) || s.pieces(g) == nil
	if d := first(s.identity, s.constant, when(dropFirst, s.withFewerHypotheses), s.quickBisection)(g); d != nil || s.status(g).refuted {
		return d
	}
	for _, closer := range closers {
		if d := closer(s, g); d != nil {
			return d
		}
	}
	if t := s.structuralReduction(g); t != nil {
		return first(t, s.patientBisection)(g)
	}
	return first(s.patientBisection, s.explore)(g)
}

// when is a tactic that fails at once unless the condition holds.
func when(cond bool, t tactic) tactic {
	if cond {
		return t
	}
	return first()
}

// option is a speculative move, with an estimate of how hard the goals are that it leaves.
type option struct {
	weight int
	tactic tactic
}

// maxFreeDepth is the nesting of steps past which every move costs fuel.
const maxFreeDepth = 24

// briefWork is the most work of a failed move that counts as not having applied.
const briefWork = 30_000

// explore tries the moves on a comparison whose sides are regular and have no pieces, in
// stages, and within each stage the lightest first. A move costs fuel, and more after
// others have failed at length.
func (s *searcher) explore(g goal) *derivation {
	gap, op, ok := s.k.Gap(g)
	if !ok {
		return nil
	}
	cost, start := 1, s.k.Work()
	if d := first(s.fromHypothesis, s.byFactors)(g); d != nil {
		return d
	}
	if s.k.Work()-start > 4*briefWork {
		cost++
	}
	stages := [][]func(goal) []option{
		{s.vacuousMoves, s.integerMoves, s.periodMoves, s.logarithmMoves, s.rootMoves},
		{s.signChangeMoves, s.squaringMoves, s.hypothesisMoves, s.calculusMoves, s.confrontingMoves, s.discardingMoves, s.separatingMoves},
		{s.cuttingMoves, s.clearingMoves, s.substitutionMoves, s.contrapositionMoves},
	}
	if len(s.variables(g)) == 1 {
		stages[1], stages[2] = append(stages[1], s.cuttingMoves), stages[2][1:]
	}
	if op == expr.OpEqual {
		stages = [][]func(goal) []option{{s.logarithmMoves, s.equalityMoves}}
	}
	for i, stage := range stages {
		if cost > s.fuel {
			break
		}
		var options []option
		for _, propose := range stage {
			options = append(options, propose(g)...)
		}
		slices.SortStableFunc(options, func(a, b option) int { return a.weight - b.weight })
		for _, o := range options {
			before, price := s.k.Work(), cost
			// The likeliest move is free if it cannot repeat, or leaves a lighter goal in one variable.
			if op != expr.OpEqual && len(assumed(g.Region)) == 0 && (i == 0 || len(s.variables(g)) == 1 && o.weight > 0 && o.weight < s.weight(g.Region, gap) && s.depth < maxFreeDepth) {
				price--
			}
			d := s.limited(s.k.Left()/3*2, g, func(g goal) *derivation {
				s.fuel -= price
				return o.tactic(g)
			})
			if s.k.Work()-before > briefWork {
				cost++
			}
			if d != nil || cost > s.fuel || s.status(g).refuted {
				return d
			}
		}
	}
	return nil
}
