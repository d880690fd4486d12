package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// mostDegree bounds the powers of t in a potential. The rates of first-order methods need 2.
const mostDegree = 3

// add leaves out a multiple of a feature that it has, and gives the factor a positive sign.
func (f *template) add(factor, part node) {
	if factor = f.Simplify(factor); f.seemsNegative(factor) {
		factor = f.Simplify(f.G.Neg(factor))
	}
	if !f.G.IsInt(factor, 0) && !slices.ContainsFunc(f.features, func(x feature) bool {
		return x.part == part && f.G.IsConstant(f.Simplify(f.G.Div(x.factor, factor)))
	}) {
		f.features = append(f.features, feature{factor, part})
	}
}

// scales turns a factor of the claim into factors at the step t. Without a sum, they are its coefficients as a polynomial in the horizon.
func (f *template) scales(factor node) []node {
	for _, power := range f.powersIn(f.goal, factor) {
		if f.rate != expr.None {
			factor = f.written(factor, power, f.G.Int(1))
		}
	}
	if f.summand != expr.None && !f.varies {
		return []node{f.movedIndices(f.goal, factor, f.horizon, f.t)}
	}
	if parts, ok := algebra.New(f.G, nil).Polynomial(factor, f.horizon); ok && f.summand == expr.None && len(f.datedIn(factor)) == 0 && len(parts) <= mostDegree+1 {
		f.degree = max(f.degree, len(parts)-1)
		return parts
	}
	return []node{f.written(factor, f.horizon, f.t)}
}

func (f *template) addPolynomial(scales []node, part node) {
	for k := range f.degree + 1 {
		for _, scale := range scales {
			f.add(f.G.Mul(scale, f.G.PowInt(f.t, k)), part)
		}
	}
}

// addOwnTerms takes the claim's sums as they are, and spreads over the steps what else grows with the horizon.
func (f *template) addOwnTerms() {
	g := f.G
	for _, x := range f.terms {
		f.scales(x.factor)
	}
	for _, x := range f.terms {
		whole := g.Mul(x.factor, x.part)
		moved := f.movedIndices(f.goal, x.part, f.horizon, f.t)
		switch {
		case len(f.sumsIn(x.part)) > 0:
			f.fixed = g.Sub(f.fixed, f.movedIndices(f.goal, g.Mul(g.Div(f.fraction(x.factor)), x.part), f.horizon, f.t))
		case f.isStateValue(x.part):
		case f.horizonOf(whole) == f.horizon:
			f.addPolynomial(f.scales(x.factor), moved)
		case f.rate != expr.None:
			for _, constant := range f.termsOf(f.written(x.factor, f.rate, g.Int(1))) {
				if !f.has(constant.factor, f.horizon) && (g.IsInt(x.part, 1) || !f.has(x.factor, f.horizon)) && !f.isStart(constant.factor) {
					f.add(constant.factor, x.part)
				}
			}
		case !f.has(x.factor, f.horizon):
			if f.Atom(x.part).Kind == reduce.Value && f.summand != expr.None && f.has(f.weight(), f.horizon) {
				// The weights of the sum may add up to 1. If they are linear in the step, these give their running total.
				f.add(g.Mul(x.factor, f.weight()), x.part)
				f.add(g.Product(x.factor, f.weight(), f.t), x.part)
			}
		case f.summand == expr.None:
			f.addPolynomial(f.scales(x.factor), x.part)
		default:
			frozen := f.isParameter(f.goal, f.horizon) || f.has(f.summand, f.horizon)
			if !frozen {
				f.add(f.written(x.factor, f.horizon, f.t), x.part)
			}
			if share := f.Simplify(g.Div(x.factor, g.Sub(f.horizon, f.start))); frozen || !f.has(share, f.horizon) {
				f.add(g.Mul(share, f.t), x.part)
			}
		}
	}
}

// isStateValue reports whether a part is a value of a function of the claim, which addStates takes with its least value.
func (f *template) isStateValue(part node) bool {
	a := f.Atom(part)
	return a.Kind == reduce.Value && (f.Atom(a.Args[1]).Kind == reduce.Row || len(f.datedIn(part)) == 0) && f.summand == expr.None &&
		(f.rate == expr.None || len(f.held(f.goal, reduce.Subgradient)) > 0)
}

func (f *template) isStart(n node) bool {
	return slices.ContainsFunc(f.held(f.goal, reduce.Follows), func(truth node) bool { return f.Atom(truth).Args[2] == n })
}

func (f *template) scalesOf(is func(part node) bool) (scales []node) {
	for _, x := range f.terms {
		if is(x.part) {
			scales = append(scales, f.scales(x.factor)...)
		}
	}
	return scales
}

// addStates adds a quadratic form in the distances of the states from the anchor, the values of the functions there, and the states that are numbers.
func (f *template) addStates(size node) {
	g := f.G
	isSlope := func(n node) bool { return f.VectorIn(n) != expr.None && len(f.find([]node{n}, reduce.Gradient)) > 0 }
	values := f.scalesOf(func(n node) bool { return f.Atom(n).Kind == reduce.Value })
	squares := f.scalesOf(func(n node) bool { return f.Atom(n).Kind == reduce.Total && !f.isRunning(n) && !isSlope(n) })
	switch perStep := func(n node) node { return g.Div(n, size) }; {
	case size == expr.None:
	case f.summand != expr.None && slices.ContainsFunc(f.AtomsIn(f.summand), isSlope):
		values = append(values, perStep(f.weight()))
	case f.summand != expr.None:
		squares = append(squares, perStep(f.weight()))
	case len(squares) == 0 && !f.varies:
		squares = slicex.Map(values, perStep)
	case len(values) == 0 && !f.varies && slices.ContainsFunc(f.AtomsIn(f.goal.Show), isSlope):
		values = slicex.Map(squares, func(n node) node { return g.Mul(n, size) })
	}
	var distances []node
	for _, d := range f.states {
		if f.Sort(d.atom) == numberSort {
			f.addPolynomial(f.linearScales(d), d.atom)
		}
		if _, isSeq := f.recurrence(f.goal, d.of); !isSeq {
			continue
		}
		anchor := f.anchor(d)
		distances = append(distances, f.Minus(d.atom, anchor))
		if f.looksBack(d) {
			distances = append(distances, f.Minus(d.atom, f.valueAt(d, f.index(d.plus(-1)))))
		}
		f.addValues(d, anchor, values)
	}
	for i, u := range distances {
		for _, v := range slicex.Filter(distances[i:], func(v node) bool { return f.Sort(v) == f.Sort(u) }) {
			f.addPolynomial(squares, f.Dot(u, v))
		}
	}
}

func (f *template) looksBack(d dated) bool {
	r, _ := f.recurrence(f.goal, d.of)
	return r.first < r.last && f.relatesSteps(r.rule, 2)
}

// addValues takes the functions as the claim has them at a state. If it has none there, it takes each at the first state.
func (f *template) addValues(d dated, anchor node, scales []node) {
	g := f.G
	above := func(function node) node {
		value := f.Make(reduce.Value, function, d.atom)
		if slices.Contains(f.pointsOf(roots(f.goal), function), anchor) {
			return g.Sub(value, f.Make(reduce.Value, function, anchor))
		}
		return value
	}
	atState := slicex.Filter(f.terms, func(x feature) bool { return f.Atom(x.part).Kind == reduce.Value && f.horizonOf(x.part) == f.horizon })
	for _, x := range atState {
		if args := f.Atom(x.part).Args; slices.ContainsFunc(f.datedIn(args[1]), func(other dated) bool { return other.series == d.series }) {
			f.addPolynomial(scales, above(args[0]))
		}
	}
	for _, function := range f.find(roots(f.goal), reduce.FunctionSymbol) {
		if len(atState) == 0 && d == f.states[0] && f.Sort(function).Point() == f.Sort(d.atom) {
			f.addPolynomial(scales, above(function))
		}
	}
}

// anchor is the point that a state is measured from: a minimiser, or one that the claim names and that is not where a seq starts.
// A seq that starts at the origin beside one that does not is a velocity.
func (f *template) anchor(d dated) node {
	sort := f.Sort(d.atom)
	start := func(d dated) node {
		if r, ok := f.recurrence(f.goal, d.of); ok {
			return f.Atom(r.starts[0]).Args[2]
		}
		return expr.None
	}
	if d != f.states[0] && start(d) == f.Origin(sort) && start(f.states[0]) != start(d) {
		return start(d)
	}
	var points []node
	for _, truth := range f.held(f.goal, reduce.Subgradient) {
		points = append(points, f.Atom(truth).Args[1])
	}
	points = append(points, f.find([]node{f.goal.Show}, reduce.VectorSymbol)...)
	f.Walk([]node{f.goal.Show}, func(n node) bool {
		switch a := f.Atom(n); {
		case f.G.Op(n) == expr.OpSub && f.Atom(a.Args[0]).Kind == reduce.Row, a.Kind == reduce.Value:
			points = append(points, a.Args[1])
		}
		return true
	})
	for _, x := range points {
		if f.Sort(x) == sort && f.IsClosed(x) && len(f.datedIn(x)) == 0 && !slices.ContainsFunc(f.states, func(d dated) bool { return start(d) == x }) {
			return x
		}
	}
	return f.Origin(sort)
}

// linearScales are the claim's factors of a series of numbers, and those by which its change in one step cancels the summand.
func (f *template) linearScales(d dated) []node {
	g := f.G
	scales := f.scalesOf(func(n node) bool { a := f.Atom(n); return a.Kind == d.kind && a.Args[0] == d.of })
	if f.summand == expr.None {
		return scales
	}
	var changes []node
	before := f.valueAt(d, f.index(d.plus(-1)))
	if r, ok := f.recurrence(f.goal, d.of); ok {
		changes = append(changes, g.Sub(f.ruleFor(r, d.instant), before))
	}
	for _, truth := range f.held(f.goal, reduce.Every) {
		for _, p := range slicex.Filter(f.pattern(truth), func(p dated) bool { return p.series == d.series }) {
			least, greatest := window(f.pattern(truth), p)
			body := f.tidied(f.Open(truth, f.index(d.plus(-greatest))))
			if least == greatest || !f.isComparison(body) {
				continue
			}
			gap := g.Sub(g.Arg(body, 1), g.Arg(body, 0))
			if parts, ok := algebra.New(g, nil).Polynomial(gap, d.atom); ok && len(parts) == 2 {
				changes = with(changes, g.Add(g.Div(parts[0], parts[1]), before))
			}
		}
	}
	for _, change := range changes {
		for _, value := range f.datedIn(f.summand) {
			for _, read := range slicex.Filter(f.datedIn(change), func(read dated) bool { return read.series == value.series }) {
				ratio := f.Simplify(g.Div(g.Diff(f.written(f.summand, value.atom, read.atom), read.atom), g.Diff(change, read.atom)))
				if f.Sort(read.atom) == numberSort && f.hasOnlySymbols(ratio) && !g.HasUnknown(ratio) && !slices.Contains(f.Regular(ratio), g.Bool(false)) {
					if scales = append(scales, ratio); value.atom == d.atom { // the sum has the new value
						scales[len(scales)-1] = g.Mul(ratio, g.Add(g.Diff(change, read.atom), g.Int(1)))
					}
				}
			}
		}
	}
	return scales
}

// tidied is a term with each index in its plain spelling.
func (s *solver) tidied(n node) node {
	changes := map[node]node{}
	for _, d := range s.datedIn(n) {
		changes[d.atom] = s.valueAt(d, s.index(d.instant))
	}
	return s.Writing(changes)(n)
}
