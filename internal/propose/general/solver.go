package general

import (
	"context"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

type solver struct {
	*reduce.Terms
	ctx context.Context
	// tooLarge is set once a program has been refused for its size.
	tooLarge error
	// failed is the last program whose goal does not seem to follow from its facts.
	failed *program
	// random says that the claim has random variables, or is read as having them.
	random bool
	// beyondShannon says that the last linear goal about entropies does not follow from the elemental inequalities.
	beyondShannon bool
	// programs counts those that were solved.
	programs int
	// folded has, for a square that the table of inequalities multiplies out, the square itself.
	folded map[node]node
	// horizons is nil unless the claim is about every number of steps.
	horizons *horizons
	sums
	// aided says that some hypotheses are the user's steps, and tried has the goals that did not follow from them alone.
	aided bool
	tried []goal
}

// move is a step that has not been taken yet.
type move struct {
	rule  reduce.Rule
	terms []node
}

func by(rule reduce.Rule, terms ...node) move { return move{rule, terms} }

// proof is a step with the proofs of its subgoals.
type proof struct {
	move
	goal       goal
	owed, left []*proof
	// facts, records and lines are those of a Scalar step.
	facts   []int
	records []kernel.Record
	lines   []string
	// summary, if set, stands in the outline for this step and all after it.
	summary []string
}

// state is what a branch of the search remembers.
type state struct {
	// handled has the terms that a tactic has already dealt with.
	handled []node
	// spare has the facts that programs do without: signs that a step owed, and comparisons whose squares stand in for them.
	spare []node
	// aside counts the owed goals that this one is inside. They get only the cheaper tactics.
	aside int
	depth int
	// namesEntropies says that the entropies have been replaced by numbers.
	namesEntropies bool
	// onlyBySteps says that the conclusion is to follow from the facts as numbers.
	onlyBySteps bool
	induction
	// degenerate counts the cases around it in which a coefficient has no value.
	degenerate int
}

func (st state) after(handled ...node) state {
	st.handled = with(st.handled, handled...)
	return st
}

func (st state) sparing(facts ...node) state {
	st.spare = with(st.spare, facts...)
	return st
}

func (st state) has(n node) bool { return slices.Contains(st.handled, n) }

// tactic proves a goal, or gives nil. If it reports that it applied, no later tactic is tried.
type tactic func(s *solver, g goal, st state) (p *proof, applied bool)

// tactics lists them in order. The first few take the logic apart, the next bring in what is
// known of the atoms, and the last look for multipliers.
func tactics() []tactic {
	return []tactic{
		(*solver).weakerProperties, (*solver).horizon, (*solver).drafted, (*solver).logarithms,
		(*solver).quantifier, (*solver).smoothFamily, (*solver).connective, (*solver).information,
		(*solver).reversed, (*solver).matching, (*solver).abbreviations,
		(*solver).curvatures, (*solver).families, (*solver).boxes, (*solver).exponents, (*solver).signsOfNorms, (*solver).numbersAlone,
		(*solver).witnesses, (*solver).operators, (*solver).property, (*solver).optimality, (*solver).equations, (*solver).quadratics,
		(*solver).entries, (*solver).nonzero, (*solver).radicals, (*solver).tangents, (*solver).termByTerm, (*solver).squares, (*solver).pieces,
		(*solver).program, (*solver).alternatives,
	}
}

const (
	// mostDepth and mostAside end a search that goes round. The deepest proof of the tests is well within half of each.
	mostDepth, mostAside = 200, 6
)

func (s *solver) prove(g goal, st state) *proof {
	if st.depth++; st.depth > mostDepth || st.aside > mostAside {
		return nil
	}
	tried := tactics()
	if st.onlyBySteps && st.aside == 0 {
		tried = []tactic{(*solver).connective, (*solver).amongTotals}
	}
	for _, try := range tried {
		if p, applied := try(s, g, st); applied {
			return p
		}
	}
	return nil
}

// step takes a move, proves what it owes, and gives what it leaves to then. It has not applied if a debt stays open.
func (s *solver) step(g goal, st state, m move, then func(goal) *proof) (p *proof, applied bool) {
	owed, left := s.Apply(g, m.rule, m.terms...)
	p = &proof{move: m, goal: g}
	if !s.settle(p, owed, st) {
		return nil, false
	}
	for _, next := range left {
		part := then(next)
		if p.left = append(p.left, part); part == nil {
			return nil, true
		}
	}
	return p, true
}

func (s *solver) settle(p *proof, owed []goal, st state) bool {
	st.aside++
	for _, debt := range owed {
		part := s.prove(debt, st)
		if p.owed = append(p.owed, part); part == nil {
			return false
		}
	}
	return true
}

// take is step, and then the search again.
func (s *solver) take(g goal, st state, m move) (*proof, bool) {
	return s.step(g, st, m, func(next goal) *proof { return s.prove(next, st) })
}

// steps takes several moves in a row.
func (s *solver) steps(g goal, st state, moves []move, then func(goal) *proof) *proof {
	if len(moves) == 0 {
		return then(g)
	}
	p, _ := s.step(g, st, moves[0], func(next goal) *proof { return s.steps(next, st, moves[1:], then) })
	return p
}

// held lists the atoms of some kinds that the facts say hold.
func (s *solver) held(g goal, kinds ...reduce.Kind) (truths []node) {
	for _, fact := range g.Facts {
		if truth := s.TruthIn(fact); truth != expr.None && slices.Contains(kinds, s.Atom(truth).Kind) {
			truths = append(truths, truth)
		}
	}
	return truths
}

// find lists the closed atoms of some kinds at any depth, inner ones first.
func (s *solver) find(roots []node, kinds ...reduce.Kind) (found []node) {
	s.Walk(roots, func(n node) bool {
		if slices.Contains(kinds, s.Atom(n).Kind) && s.IsClosed(n) {
			found = append(found, n)
		}
		return true
	})
	slices.Sort(found)
	return found
}

// mentions reports whether an outermost atom of n is of one of the kinds.
func (s *solver) mentions(n node, kinds ...reduce.Kind) bool {
	return slices.ContainsFunc(s.AtomsIn(n), func(a node) bool { return slices.Contains(kinds, s.Atom(a).Kind) })
}

func (s *solver) occurs(part, n node) (found bool) {
	s.Walk([]node{n}, func(m node) bool { found = found || m == part; return m > part })
	return found
}

func roots(g goal) []node { return append([]node{g.Show}, g.Facts...) }

// fresh is a symbol that the goal lacks, with a name that a paper might give it.
func (s *solver) fresh(g goal, sort reduce.Sort) node {
	taken := slicex.Map(s.find(roots(g), reduce.NumberSymbol, reduce.VectorSymbol), func(n node) string { return s.Atom(n).Name })
	names := []string{"u", "v", "w"}
	if sort.Shape == reduce.Number {
		names = []string{"s", "t", "r"}
	}
	for primes := ""; ; primes += "'" {
		for _, name := range names {
			if x := s.Symbol(name+primes, sort); !slices.Contains(taken, name+primes) && s.IsFresh(x, g) {
				return x
			}
		}
	}
}
