package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// strategy holds the groups of tactics, and decides which is tried when.
type strategy struct {
	*engine
	bisector    *bisector
	repairer    *repairer
	rewriter    *rewriter
	splitter    *splitter
	hypotheses  *hypotheses
	reducer     *reducer
	rearranger  *rearranger
	isolator    *isolator
	calculus    *calculus
	inductor    *inductor
	floors      *floors
	polynomials *polynomials
	substituter *substituter
	p           *problem.Problem
	order       order
}

func newStrategy(k *kernel.Kernel, p *problem.Problem, tight [][]float64) *strategy {
	e := newEngine(k, tight)
	s := &strategy{engine: e, p: p}
	s.bisector = &bisector{engine: e, learnt: map[goal]*bisection{}}
	s.repairer = &repairer{engine: e}
	s.rewriter = &rewriter{engine: e, repairer: s.repairer}
	s.splitter = &splitter{engine: e, wasSplit: map[goal]bool{}}
	s.hypotheses = &hypotheses{engine: e, repairer: s.repairer, rewriter: s.rewriter}
	s.reducer = &reducer{engine: e, bisector: s.bisector, repairer: s.repairer, splitter: s.splitter, hypotheses: s.hypotheses}
	s.rearranger = &rearranger{engine: e, repairer: s.repairer, rewriter: s.rewriter, splitter: s.splitter}
	s.isolator = &isolator{engine: e, repairer: s.repairer, rewriter: s.rewriter, splitter: s.splitter}
	s.calculus = &calculus{
		engine: e, bisector: s.bisector, repairer: s.repairer, rewriter: s.rewriter, splitter: s.splitter, isolator: s.isolator,
		directions: map[goal][]direction{}, critical: map[formKey][]node{},
	}
	s.inductor = &inductor{engine: e, rewriter: s.rewriter}
	s.floors = &floors{engine: e}
	s.polynomials = &polynomials{engine: e, rewriter: s.rewriter, tried: map[goal]int64{}}
	s.substituter = &substituter{engine: e, bisector: s.bisector, repairer: s.repairer, rewriter: s.rewriter, hypotheses: s.hypotheses, statedVars: len(p.Vars)}
	e.general, s.order = s.attack, s.tactics()
	return s
}

// A stage lists the sources of moves that compete by weight.
type stage []func(goal) []option

// order lists the tactics that attack and explore try between their fixed steps.
type order struct {
	// closers may prove a goal in one step or a few. They see it before it is taken apart,
	// so each must return at once from a goal that is not of its kind.
	closers []tactic
	// The stages of speculative moves, by the kind of comparison.
	oneVariable, manyVariables, equation []stage
}

// tactics is the one place that says in which order tactics are tried. Add a new one here.
func (s *strategy) tactics() order {
	// These cannot repeat, so they are free.
	once := stage{s.hypotheses.vacuousMoves, s.splitter.integerMoves, s.substituter.periodMoves, s.rearranger.logarithmMoves, s.rearranger.rootMoves}
	likely := stage{
		s.rearranger.signChangeMoves, s.rearranger.squaringMoves, s.hypotheses.hypothesisMoves, s.calculus.calculusMoves,
		s.isolator.confrontingMoves, s.isolator.discardingMoves, s.substituter.separatingMoves,
	}
	cutting := stage{s.calculus.cuttingMoves}
	last := stage{s.rearranger.clearingMoves, s.substituter.substitutionMoves, s.hypotheses.contrapositionMoves}
	return order{
		closers:       []tactic{s.inductor.forAllIntegers, s.floors.unrounded, s.polynomials.algebraic},
		oneVariable:   []stage{once, slices.Concat(likely, cutting), last},
		manyVariables: []stage{once, likely, slices.Concat(cutting, last)},
		equation:      []stage{{s.rearranger.logarithmMoves, s.reducer.equalityMoves}},
	}
}

// attack tries the tactics. A reduction loses nothing, so if one applies it is the last.
func (s *strategy) attack(g goal) *derivation {
	if t := s.reducer.logicalReduction(g); t != nil {
		return t(g)
	}
	if t := s.reducer.integration(g); t != nil {
		return first(t, s.bisector.quickBisection)(g)
	}
	dropFirst := slices.ContainsFunc(g.Conds(), func(h node) bool { return s.g.Op(h) == expr.OpEqual }) || s.splitter.pieces(g) == nil
	if d := first(s.reducer.identity, s.reducer.constant, when(dropFirst, s.hypotheses.withFewerHypotheses), s.bisector.quickBisection)(g); d != nil || s.samples.refuted[g] {
		return d
	}
	if d := first(s.order.closers...)(g); d != nil {
		return d
	}
	if t := s.reducer.structuralReduction(g); t != nil {
		return first(t, s.bisector.patientBisection)(g)
	}
	return first(s.bisector.patientBisection, s.explore)(g)
}

// maxFreeDepth is the nesting of steps past which every move costs fuel, so that free moves end.
const maxFreeDepth = 24

// briefWork is the most work of a failed move that counts as not having applied:
// half of a quick bisection.
const briefWork = 30_000

// longFactoringWork is the work after which failed factoring counts as a failed move.
const longFactoringWork = 4 * briefWork

// explore tries the moves on a comparison whose sides are regular and have no pieces, in
// stages, and within each stage the lightest first. A move costs fuel, and more after
// others have failed at length.
func (s *strategy) explore(g goal) *derivation {
	gap, op, ok := s.k.Gap(g)
	if !ok {
		return nil
	}
	cost, start := 1, s.k.Work()
	if d := first(s.hypotheses.fromHypothesis, s.rearranger.byFactors)(g); d != nil {
		return d
	}
	if s.k.Work()-start > longFactoringWork {
		cost++
	}
	stages := s.order.manyVariables
	if len(s.variables(g)) == 1 {
		stages = s.order.oneVariable
	}
	if op == expr.OpEqual {
		stages = s.order.equation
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
			if op != expr.OpEqual && len(assumed(g.Region)) == 0 && (i == 0 || len(s.variables(g)) == 1 && o.weight > 0 && o.weight < s.forms.weight(g.Region, gap) && s.depth < maxFreeDepth) {
				price--
			}
			d := s.limited(s.mostOfTheWork(), g, func(g goal) *derivation {
				s.fuel -= price
				return o.tactic(g)
			})
			if s.k.Work()-before > briefWork {
				cost++
			}
			if d != nil || cost > s.fuel || s.samples.refuted[g] {
				return d
			}
		}
	}
	return nil
}
