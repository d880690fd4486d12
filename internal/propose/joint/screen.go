// Package joint picks the joint laws at which a claim about random variables is tried. It screens many small laws in floats,
// and keeps a few that meet the hypotheses, those that seem to fail first. Each is then lowered and judged exactly.
package joint

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// tie is the difference below which two sides pass for equal. Rounding errors are a thousand times smaller.
const tie = 1e-11

// screen reads a claim at a law, in floats. It passes over whatever also depends on the claim's other variables.
type screen struct {
	g     *expr.Graph
	steps []problem.Step
	terms []instance.Information
	// sides numbers the greatest parts of the steps that depend on the law alone, which are the outputs of floats.
	sides  map[expr.Node]int
	floats *floateval.Evaluator
	// vanishing are the terms that a hypothesis sets to 0.
	vanishing []instance.Information
	// cost is the work of one reading, beyond that on the outcomes.
	cost      int
	entropies map[uint]float64
	tally     tally
}

func newScreen(p *problem.Problem, open map[instance.Information]expr.Node) *screen {
	g := p.Graph
	s := &screen{g: g, sides: map[expr.Node]int{}, entropies: map[uint]float64{}}
	s.terms = slices.SortedFunc(maps.Keys(open), func(a, b instance.Information) int { return cmp.Compare(open[a], open[b]) })
	inputs := map[expr.Node]expr.Node{}
	for i, t := range s.terms {
		inputs[open[t]] = g.Var(len(p.Vars) + i)
	}
	var sides []expr.Node
	seen := map[expr.Node]bool{}
	var collect func(n expr.Node)
	collect = func(n expr.Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		if vars := g.Vars(n); !g.Op(n).IsCondition() && !g.HasFold(n) && (g.IsConstant(n) || len(vars) > 0 && vars[0] >= len(p.Vars) && !hasPlaceholder(g, n)) {
			s.sides[n], sides = len(sides), append(sides, n)
			return
		}
		for _, arg := range g.Args(n) {
			collect(arg)
		}
	}
	for _, step := range p.Steps {
		for _, c := range g.Conjuncts(step.Cond) {
			for _, t := range s.terms {
				if zero := g.Int(0); step.Kind == problem.Assume && (c == g.Equal(open[t], zero) || c == g.Equal(zero, open[t]) || c == g.LessEq(open[t], zero)) {
					s.vanishing = append(s.vanishing, t)
				}
			}
		}
		step.Cond = g.Substitute(step.Cond, inputs)
		collect(step.Cond)
		s.steps = append(s.steps, step)
	}
	apart, renumbered := expr.New(), map[expr.Node]expr.Node{}
	for i := range s.terms {
		renumbered[g.Var(len(p.Vars)+i)] = apart.Var(i)
	}
	copier := expr.NewRewriter(g, apart, renumbered)
	for i, side := range sides {
		sides[i] = copier.Rewrite(side)
	}
	s.floats, s.cost = floateval.Values(machine.Compile(apart, sides...)), readingCost+termCost*(apart.Len()+len(s.terms))
	return s
}

// The work of a reading is counted in visits to an outcome, of about 10 ns.
const readingCost, termCost = 40, 6

func hasPlaceholder(g *expr.Graph, n expr.Node) bool {
	return slices.ContainsFunc(g.Reachable(n), func(m expr.Node) bool { return g.Op(m) == expr.OpBound })
}

// reading says by how much a law misses the hypotheses, and by how much it meets the conclusions.
type reading struct {
	unmet, margin float64
	// profile is the same for laws that the claim cannot tell apart.
	profile uint64
}

func (r reading) fails() bool { return r.margin < 0 }

// isBetter prefers to meet the hypotheses, and then to come near failing.
func (r reading) isBetter(than reading) bool {
	return cmp.Or(cmp.Compare(r.unmet, than.unmet), cmp.Compare(r.margin, than.margin)) <= 0
}

func (s *screen) read(l law) (r reading, work int) {
	clear(s.entropies)
	h := func(set uint) float64 {
		if _, ok := s.entropies[set]; !ok {
			s.entropies[set] = s.tally.entropy(l, set)
		}
		return s.entropies[set]
	}
	for i, t := range s.terms[:min(len(s.terms), s.floats.Inputs())] {
		value := h(t.A|t.Given) + h(t.B|t.Given) - h(t.A|t.B|t.Given) - h(t.Given)
		if value < tie/10 {
			value = 0
		}
		s.floats.Input(i)[0] = value
	}
	s.floats.Run(1)
	for k := range len(s.sides) {
		const grid, multiplier = 1e7, 1099511628211
		r.profile = (r.profile+math.Float64bits(math.Round(s.floats.Value(k)[0]*grid)+1))*multiplier + r.profile>>32
	}
	r.margin = math.Inf(1)
	for _, step := range s.steps {
		switch slack := s.slack(step.Cond, math.Inf(1)); {
		case math.IsNaN(slack): // the claim seems undefined, which only a failure outranks
			r.margin = min(r.margin, -tie/2)
		case step.Kind == problem.Show:
			r.margin = min(r.margin, slack)
		case slack < 0 && r.fails():
			return r, s.cost
		case slack < 0:
			r.unmet -= slack
		}
	}
	return r, s.cost + len(s.entropies)*(len(l)+termCost)
}

// slack is positive if a condition holds, and the further it is from failing. It is ifUnknown for one that other variables settle.
func (s *screen) slack(c expr.Node, ifUnknown float64) float64 {
	switch op, args := s.g.Op(c), s.g.Args(c); op {
	case expr.OpTrue:
		return math.Inf(1)
	case expr.OpFalse:
		return -1
	case expr.OpNot:
		return -s.slack(args[0], -ifUnknown)
	case expr.OpAnd, expr.OpOr:
		first, second := s.slack(args[0], ifUnknown), s.slack(args[1], ifUnknown)
		switch {
		case math.IsNaN(second) && (first < 0) == (op == expr.OpAnd):
			return first
		case op == expr.OpOr:
			return max(first, second)
		case first < 0 && second < 0: // so that mending either one counts
			return first + second
		}
		return min(first, second)
	case expr.OpLess, expr.OpLessEq, expr.OpEqual:
		left, isLeft := s.sides[args[0]]
		right, isRight := s.sides[args[1]]
		if isLeft && isRight {
			return compared(op, s.floats.Value(left)[0], s.floats.Value(right)[0])
		}
	}
	return ifUnknown
}

func compared(op expr.Op, left, right float64) float64 {
	gap := right - left
	if left == right { // both may be infinite
		gap = 0
	}
	switch op {
	case expr.OpLess:
		return gap - tie
	case expr.OpEqual:
		return tie - math.Abs(gap)
	}
	return gap + tie
}
