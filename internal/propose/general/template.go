package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// feature is a part of the state, or of the claim, times a factor in the parameters and the step.
type feature struct{ factor, part node }

// template is a potential at the step t: a fixed part, plus features whose weights are numbers to be chosen.
// The factors are taken from the claim and the step size, so that every feature has the same units.
type template struct {
	*solver
	goal              goal
	horizon, t, start node
	// gap is the conclusion's difference with its divisor cleared, and terms are its addends.
	gap   node
	terms []feature
	// rate is the power in the conclusion, or expr.None.
	rate     node
	fixed    node
	features []feature

	// states has a value at the step t of each series that carries over from step to step, and summand is the last term of the claim's sum.
	states  []dated
	summand node
	// varies says that the step size or the summand has t in it, and degree is that of the factors in t.
	varies bool
	degree int
}

// termsOf multiplies a number out, but for what has only symbols.
func (s *solver) termsOf(n node) (found []feature) {
	g, args := s.G, s.G.Args(n)
	times := func(xs []feature, y feature) []feature {
		return slicex.Map(xs, func(x feature) feature { return feature{g.Mul(x.factor, y.factor), g.Mul(x.part, y.part)} })
	}
	factors := func(n node) []feature {
		if s.hasOnlySymbols(n) {
			return []feature{{n, g.Int(1)}}
		}
		return s.termsOf(n)
	}
	switch minus := (feature{g.Int(-1), g.Int(1)}); {
	case g.Op(n) == expr.OpAdd:
		return slices.Concat(s.termsOf(args[0]), s.termsOf(args[1]))
	case g.Op(n) == expr.OpSub:
		return slices.Concat(s.termsOf(args[0]), times(s.termsOf(args[1]), minus))
	case g.Op(n) == expr.OpNeg:
		return times(s.termsOf(args[0]), minus)
	case g.Op(n) == expr.OpDiv:
		return times(s.termsOf(args[0]), feature{g.Div(g.Int(1), args[1]), g.Int(1)})
	case s.hasOnlySymbols(n):
		return factors(n)
	case g.Op(n) == expr.OpMul:
		for _, y := range factors(args[1]) {
			found = append(found, times(factors(args[0]), y)...)
		}
		return found
	}
	return []feature{{g.Int(1), n}}
}

// seemsNegative judges a number at one point.
func (s *solver) seemsNegative(n node) bool {
	values := map[node]node{}
	for _, atom := range s.AtomsIn(n) {
		if values[atom] = s.G.Frac(1, 3); slices.Contains(s.horizons.clocks, atom) {
			values[atom] = s.G.Int(7)
		}
	}
	return s.Meter.Constant(s.G.Substitute(n, values)).Hi() < 0
}

func (f *template) has(n, symbol node) bool { return f.written(n, symbol, f.probe()) != n }

func (f *template) sumsIn(n node) []dated {
	return slicex.Filter(f.datedIn(n), func(d dated) bool { return d.kind == reduce.Total && d.base == f.horizon })
}

func (s *solver) newTemplate(g goal, horizon node) *template {
	f := &template{solver: s, goal: g, horizon: horizon, t: s.clock(g), rate: expr.None, fixed: s.G.Int(0), summand: expr.None}
	sides := s.G.Args(g.Show)
	f.terms = slices.Concat(s.termsOf(s.G.Neg(sides[0])), s.termsOf(sides[1]))
	main := slices.IndexFunc(f.terms, func(x feature) bool { return len(f.sumsIn(x.part)) > 0 })
	f.clearDivisor(main)
	if powers := slicex.Filter(s.powersIn(g, g.Show), func(n node) bool { return f.has(n, horizon) }); len(powers) > 0 && main < 0 {
		f.rate = powers[0]
	}
	if !f.findStates() {
		return nil
	}
	size := f.stepSize()
	f.varies = size != expr.None && f.has(size, f.t) || f.summand != expr.None && f.has(f.weight(), f.t)
	f.addOwnTerms()
	f.addStates(size)
	irregular := func(x feature) bool {
		return slices.ContainsFunc(s.Regular(f.at(s.G.Mul(x.factor, x.part), f.start)), func(c node) bool { return s.G.Op(c) == expr.OpFalse || len(s.datedIn(c)) > 0 })
	}
	if slices.ContainsFunc(f.features, irregular) {
		f.start = s.shifted(f.start, 1)
	}
	if !s.ordered(g, f.start, horizon) {
		return nil
	}
	return f
}

// clearDivisor divides the gap by the factor of its main sum. If it has none, it multiplies by the divisors that grow with the horizon.
func (f *template) clearDivisor(main int) {
	g := f.G
	scale := g.Int(1)
	if main >= 0 && f.has(f.terms[main].factor, f.horizon) {
		scale = g.Div(scale, f.terms[main].factor)
	}
	for _, x := range f.terms {
		for _, divisor := range f.divisorsIn(f.Simplify(g.Mul(scale, x.factor))) {
			for _, factor := range f.factorsOf(divisor) {
				if main < 0 && f.has(factor, f.horizon) && len(f.powersIn(f.goal, factor)) == 0 {
					scale = g.Mul(scale, factor)
				}
			}
		}
	}
	if f.seemsNegative(scale) {
		scale = g.Neg(scale)
	}
	terms := f.terms
	f.gap, f.terms = g.Int(0), nil
	for _, x := range terms {
		factor := g.Mul(scale, x.factor)
		if len(f.powersIn(f.goal, factor)) == 0 {
			factor = f.Simplify(factor)
		}
		f.gap, f.terms = g.Add(f.gap, g.Mul(factor, x.part)), append(f.terms, f.termsOf(g.Mul(factor, x.part))...)
	}
}

func (s *solver) factorsOf(n node) []node {
	if s.G.Op(n) != expr.OpMul {
		return []node{n}
	}
	return slices.Concat(s.factorsOf(s.G.Arg(n, 0)), s.factorsOf(s.G.Arg(n, 1)))
}

// findStates lines the series up with the claim, so that at the start its sum is empty and they have their first values.
func (f *template) findStates() bool {
	var lasts []int64
	note := func(d dated, last int64) {
		if !slices.ContainsFunc(f.states, func(known dated) bool { return known.series == d.series }) {
			f.states, lasts = append(f.states, d), append(lasts, last)
		}
	}
	shown := slicex.Filter(f.datedIn(f.goal.Show), func(d dated) bool { return d.base == f.horizon && !isFold(d.kind) })
	values := slices.Clone(shown)
	for _, sum := range f.sumsIn(f.goal.Show) {
		values = append(values, f.pattern(sum.atom)...)
	}
	for i := 0; i < len(values); i++ {
		if r, ok := f.recurrence(f.goal, values[i].of); ok && !slices.ContainsFunc(f.states, func(d dated) bool { return d.series == values[i].series }) {
			note(values[i], r.last)
			values = append(values, f.pattern(r.rule)...)
		}
	}
	for _, truth := range f.held(f.goal, reduce.Every) {
		for _, d := range f.pattern(truth) {
			lo, constant := f.G.IntValue(f.Atom(truth).Args[0])
			if least, greatest := window(f.pattern(truth), d); constant && least < greatest && !isFold(d.kind) {
				note(d, lo+greatest-1)
			}
		}
	}
	var start int64
	if main := slices.IndexFunc(f.terms, func(x feature) bool { return len(f.sumsIn(x.part)) > 0 }); main >= 0 {
		sum := f.sumsIn(f.terms[main].part)[0]
		lo, constant := f.G.IntValue(sum.of)
		if !constant {
			return false
		}
		start, f.summand = lo-1-sum.offset, f.G.Mul(f.terms[main].factor, f.Open(sum.atom, f.shifted(f.t, sum.offset)))
	} else if len(shown) > 0 && len(f.states) > 0 && f.states[0].series == shown[0].series {
		start = lasts[0] - shown[0].offset
	} else if len(f.states) > 0 {
		start = lasts[0]
	}
	f.start = f.G.Int(start)
	for i, d := range f.states {
		d.instant = instant{f.t, lasts[i] - start}
		d.atom = f.valueAt(d, f.index(d.instant))
		f.states[i] = d
	}
	return len(f.states) > 0 || f.summand != expr.None
}

// weight is the factor of the first inner product or value of a function in the summand, or that of its first term.
func (f *template) weight() node {
	first := f.termsOf(f.summand)[0]
	for _, atom := range f.AtomsIn(first.part) {
		if kind := f.Atom(atom).Kind; kind == reduce.Value || kind == reduce.Total {
			return f.Simplify(f.G.Div(f.G.Mul(first.factor, first.part), atom))
		}
	}
	return first.factor
}

// stepSize is, up to its sign, the factor of the direction in the step that made the first state which has one.
func (f *template) stepSize() node {
	z := f.Normalizer(goal{})
	isDirection := func(n node) bool {
		a := f.Atom(n)
		return a.Kind == reduce.Gradient || (a.Kind == reduce.Row || a.Kind == reduce.Entry) && !slices.ContainsFunc(f.states, func(d dated) bool { return d.of == a.Args[0] })
	}
	for _, d := range f.states {
		r, ok := f.recurrence(f.goal, d.of)
		if !ok {
			continue
		}
		rule := f.ruleFor(r, d.instant)
		for _, v := range f.find([]node{rule}, reduce.Entries, reduce.Prox) {
			if f.Atom(v).Kind == reduce.Prox {
				return f.Atom(v).Args[1]
			}
			if sizes, leaves := z.Combination(v); slices.ContainsFunc(leaves, isDirection) {
				return sizes[slices.IndexFunc(leaves, isDirection)]
			}
		}
		for _, leaf := range slicex.Filter(f.AtomsIn(rule), func(n node) bool { return isDirection(n) && f.Sort(n) == numberSort }) {
			size := expr.None
			f.Walk([]node{rule}, func(n node) bool {
				if op := f.G.Op(n); size == expr.None && (op == expr.OpAdd || op == expr.OpSub) && f.occurs(leaf, n) {
					if parts, ok := algebra.New(f.G, nil).Polynomial(n, leaf); ok && len(parts) == 2 {
						size = parts[1]
					}
				}
				return f.G.Op(n) != expr.OpVar
			})
			if size != expr.None {
				return size
			}
		}
	}
	return expr.None
}
