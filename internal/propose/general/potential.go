package general

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// draft gathers the programs of goals in which some numbers are still to be chosen.
type draft struct {
	chosen   []node
	programs []*program
	problems []multipliers.Problem
}

// drafted prepares a goal as for a program, and keeps that program unsolved. What it returns is no proof.
func (s *solver) drafted(g goal, st state) (*proof, bool) {
	if st.draft == nil || st.aside > 0 {
		return nil, false
	}
	for _, try := range []tactic{(*solver).operators, (*solver).optimality, (*solver).equations, (*solver).radicals, (*solver).tangents, (*solver).squares} {
		if p, applied := try(s, g, st); applied {
			return p, true
		}
	}
	if !s.isComparison(g.Show) {
		return nil, true
	}
	z := s.Normalizer(g)
	p := s.newProgram(g, st, z, slicex.Filter(s.candidates(g, st, z, ownPoints), func(c candidate) bool { return c.style != parabolas }))
	// The numbers to be chosen come first, so that they are the same variables in every program.
	all, places := g, []int(nil)
	for _, c := range p.facts {
		all.Facts, places = append(slices.Clip(all.Facts), c.fact), append(places, len(all.Facts))
	}
	p.reduced = s.Scalar(all, places, slices.Concat(st.draft.chosen, p.reduced.Atoms)...)
	var done *proof
	_ = s.Last(p.reduced.Problem, programBudget, func(k *kernel.Kernel, goal kernel.Goal) {
		if p.read(k, goal) {
			problem := p.linearized(k).Problem
			problem.Parameters = with(problem.Parameters, p.confined()...)
			st.draft.programs = append(st.draft.programs, p)
			st.draft.problems, done = append(st.draft.problems, problem), &proof{}
		}
	})
	return done, true
}

// confined lists the variables that lie between two constants. As unknowns they would need multipliers that are squares.
func (p *program) confined() (variables []int) {
	for v, n := range p.reduced.Atoms {
		end := func(side int) bool {
			return slices.ContainsFunc(p.goal.Facts, func(fact node) bool {
				return p.isComparison(fact) && p.G.Arg(fact, side) == n && p.G.IsConstant(p.G.Arg(fact, 1-side))
			})
		}
		if p.Atom(n).IsSymbol() && end(0) && end(1) {
			variables = append(variables, v)
		}
	}
	return variables
}

const (
	// mostFeatures bounds the numbers to be chosen. Acceleration has half as many.
	mostFeatures = 40
	// choiceBudget is about three times the work of finding the potential of acceleration.
	choiceBudget = 60_000_000
)

// byPotential looks for a potential that does not grow, or that shrinks at the rate which the conclusion has,
// and whose fall from the start to the horizon implies the conclusion.
func (s *solver) byPotential(g goal, st state) *proof {
	op, horizon := s.G.Op(g.Show), s.horizonOf(g.Show)
	if op != expr.OpLess && op != expr.OpLessEq || horizon == expr.None {
		return nil
	}
	if c := s.chain(g, st); s.Atom(s.G.Arg(g.Show, 0)).Kind == reduce.Norm && !s.mentions(g.Show, reduce.Total, reduce.Value) {
		if !c.do(reduce.Square, g.Show) {
			return nil
		}
		return c.end(func(squared goal) *proof { return s.byPotential(squared, st) })
	}
	f := s.newTemplate(g, horizon)
	if f == nil || len(f.features) > mostFeatures {
		return nil
	}
	weights := f.choose(st)
	if weights == nil {
		return nil
	}
	potential := f.potential(weights)
	all := s.ForAll(reduce.Between(f.start, horizon), func(n node) node { return s.G.LessEq(f.at(potential, n), f.bound(potential, n)) })
	heading := "the potential " + s.spelling(potential) + " does not grow:"
	if f.rate != expr.None {
		heading = "the potential " + s.spelling(potential) + " shrinks by the factor " + s.spelling(f.decay(f.t, s.shifted(f.t, 1))) + ":"
	}
	return s.fromInvariant(g, st, heading, all, func(all goal) *proof { return s.induct(all, st, nil) })
}

func (f *template) at(potential, index node) node { return f.written(potential, f.t, index) }

// decay is the factor by which the rate falls between two steps.
func (f *template) decay(from, to node) node {
	if f.rate == expr.None {
		return f.G.Int(1)
	}
	base, exponent := f.power(f.rate)
	return f.G.Pow(base, f.Simplify(f.G.Sub(f.written(exponent, f.horizon, to), f.written(exponent, f.horizon, from))))
}

func (f *template) bound(potential, index node) node {
	first, zeros := f.at(potential, f.start), map[node]node{}
	f.Walk([]node{first}, func(n node) bool {
		if f.G.Op(n) == expr.OpDiv && f.G.IsInt(f.G.Arg(n, 0), 0) {
			zeros[n] = f.G.Int(0)
		}
		return f.G.Op(n) != expr.OpVar
	})
	return f.G.Mul(f.at(f.decay(f.start, f.t), index), f.Writing(zeros)(first))
}

// fraction splits a product of factors and divisors, and of rationals, so that it reads L/2 and not 1/2*L.
func (s *solver) fraction(n node) (above, below node) {
	g := s.G
	switch value, isRational := g.RatValue(n); {
	case isRational:
		return g.Rat(new(big.Rat).SetInt(value.Num())), g.Rat(new(big.Rat).SetInt(value.Denom()))
	case g.Op(n) == expr.OpMul, g.Op(n) == expr.OpDiv:
		a, b := s.fraction(g.Arg(n, 0))
		c, d := s.fraction(g.Arg(n, 1))
		if g.Op(n) == expr.OpDiv {
			c, d = d, c
		}
		return g.Mul(a, c), g.Mul(b, d)
	}
	return n, g.Int(1)
}

// potential gathers the weights of each part, so that it reads t*(f(x[t]) - f(best)).
func (f *template) potential(weights []node) node {
	sum := f.fixed
	var parts []node
	for _, feature := range f.features {
		parts = with(parts, feature.part)
	}
	for _, part := range parts {
		factor := f.G.Int(0)
		for i, feature := range f.features {
			if feature.part == part && !f.G.IsInt(weights[i], 0) {
				factor = f.G.Add(factor, f.G.Mul(weights[i], feature.factor))
			}
		}
		if f.G.IsInt(factor, 0) {
			continue
		}
		if f.G.IsConstant(f.G.Total(weights...)) {
			factor = f.G.Div(f.fraction(f.Simplify(factor)))
		}
		sum = f.G.Add(sum, f.G.Mul(factor, part))
	}
	return sum
}

// choose gives the weights of the features for which both the step and the conclusion seem to have multipliers.
func (f *template) choose(st state) (weights []node) {
	g, d := f.G, &draft{}
	var variables []int
	for i := range f.features {
		d.chosen, variables = append(d.chosen, f.Symbol("?"+strconv.Itoa(i), numberSort)), append(variables, i)
	}
	potential, next := f.potential(d.chosen), f.shifted(f.t, 1)
	step := f.goal.Showing(g.LessEq(f.at(potential, next), g.Mul(f.decay(f.t, next), potential)))
	step.Facts = append(slices.Clip(step.Facts), g.IsInteger(f.t), g.LessEq(f.start, f.t), g.LessEq(next, f.horizon))
	end := f.goal.Showing(g.LessEq(g.Sub(f.bound(potential, f.horizon), f.at(potential, f.horizon)), f.gap))
	st.once, st.draft = true, d
	if f.unrolled(step, st, 0) == nil || f.unrolled(end, st, 0) == nil {
		return nil
	}
	_ = f.Meter.Within(choiceBudget, func() {
		if values, err := multipliers.Choose(f.Meter, d.problems, variables, multipliers.Options{MaxRaise: 2}); err == nil {
			weights = slicex.Map(variables, func(v int) node { return g.Rat(values[v]) })
		}
	})
	return weights
}
