package general

import (
	"cmp"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/general/floats"
)

// richness says from which formulas coefficients are made.
type richness int

const (
	// lagrange keeps the slopes of the gap, and adds multiples of the totals that hypotheses bind. That is enough for a concave gap.
	lagrange richness = iota
	// secants also moves those slopes, and compares one term with its total.
	secants
	// touching adds the values and slopes of the terms where an inequality may be tight.
	touching
)

// gaps lists numbers that are not negative just where the conclusion holds: its own gap, and that solved for each total.
// One of them may be concave though the others are not. For a strict conclusion the last is -1, which asks for a contradiction.
func (u *summation) gaps() (gaps []node) {
	v, g := u.outer, u.outer.G
	if u.absurd || !g.Op(u.show).IsComparison() || slices.Contains(g.Reachable(u.show), g.Inf()) {
		return []node{g.Int(-1)}
	}
	gap := v.gapOf(u.show)
	gaps = []node{gap}
	region := v.region(u.show)
	for _, m := range u.moments {
		if m.variable == expr.None || u.isCount(m) || !g.DependsOn(gap, m.variable) {
			continue
		}
		bound := v.solved(g.Arg(u.show, 0), g.Arg(u.show, 1), m.variable)
		if bound == expr.None {
			continue
		}
		solved := g.Sub(g.Substitute(m.value, map[node]node{m.variable: bound}), m.value)
		for _, signed := range []node{solved, g.Sub(m.value, g.Substitute(m.value, map[node]node{m.variable: bound}))} {
			if agreement(region, signed, gap) > 0 && !slices.ContainsFunc(gaps, func(known node) bool { return isProportional(region, known, signed) }) {
				gaps = append(gaps, signed)
			}
		}
	}
	return gaps
}

// solved is the x at which two sides are equal, if x occurs once under operations that can be undone. Otherwise it is expr.None.
func (s *solver) solved(side, other, x node) node {
	g := s.G
	if !g.DependsOn(side, x) {
		side, other = other, side
	}
	for side != x {
		args := g.Args(side)
		holding := filtered(args, func(n node) bool { return g.DependsOn(n, x) })
		if len(holding) != 1 || g.DependsOn(other, x) {
			return expr.None
		}
		first := holding[0] == args[0]
		rest := args[0]
		if first {
			rest = args[len(args)-1]
		}
		switch op := g.Op(side); {
		case op == expr.OpAdd:
			other = g.Sub(other, rest)
		case op == expr.OpMul:
			other = g.Div(other, rest)
		case op == expr.OpSub && first:
			other = g.Add(other, rest)
		case op == expr.OpDiv && first:
			other = g.Mul(other, rest)
		case op == expr.OpSub, op == expr.OpDiv:
			other = g.Binary(op, rest, other)
		case op == expr.OpNeg:
			other = g.Neg(other)
		case op == expr.OpExp:
			other = g.Log(other)
		case op == expr.OpLog:
			other = g.Exp(other)
		case op == expr.OpExpm1:
			other = g.Log(g.Add(g.Int(1), other))
		case op == expr.OpLog1p:
			other = g.Sub(g.Exp(other), g.Int(1))
		case op == expr.OpSqrt:
			other = g.Square(other)
		case op == expr.OpPowInt:
			other = g.Pow(other, g.Frac(1, int64(g.Aux(side))))
		case op == expr.OpPow && first:
			other = g.Pow(other, g.Div(g.Int(1), rest))
		default:
			return expr.None
		}
		side = holding[0]
	}
	if g.DependsOn(other, x) {
		return expr.None
	}
	return other
}

// fewSamples is enough to tell two formulas apart.
const fewSamples = 30

// ratios lists a/b at the samples where that is a number other than 0.
func ratios(r *floats.Region, a, b node) (found []float64) {
	top, bottom := r.Compile(a), r.Compile(b)
	for _, p := range r.Samples(fewSamples) {
		if ratio := top.At(p) / bottom.At(p); floats.IsFinite(ratio) && ratio != 0 {
			found = append(found, ratio)
		}
	}
	return found
}

// agreement is positive if two formulas mostly have one sign.
func agreement(r *floats.Region, a, b node) (votes float64) {
	for _, ratio := range ratios(r, a, b) {
		votes += math.Copysign(1, ratio)
	}
	return votes
}

func isProportional(r *floats.Region, a, b node) bool {
	found := ratios(r, a, b)
	return len(found) > 0 && slices.Max(found)-slices.Min(found) <= 1e-9*math.Abs(found[0])
}

// addends multiplies out the sums in the numerators of a formula.
func (s *solver) addends(n node) (parts []node) {
	g, args := s.G, s.G.Args(n)
	switch g.Op(n) {
	case expr.OpAdd, expr.OpSub, expr.OpNeg:
		return slices.Concat(mapped(args, s.addends)...)
	case expr.OpMul:
		for _, left := range s.addends(args[0]) {
			parts = append(parts, mapped(s.addends(args[1]), func(right node) node { return g.Mul(left, right) })...)
		}
		return parts[:min(len(parts), mostUnknowns)]
	case expr.OpDiv:
		return mapped(s.addends(args[0]), func(top node) node { return g.Div(top, args[1]) })
	}
	return []node{n}
}

// slope is the derivative of a formula by the value of a moment, or 0 if there is none.
func (u *summation) slope(n node, m moment) node {
	g := u.outer.G
	if m.variable == expr.None || g.Diff(n, m.variable) == expr.None || g.Diff(m.value, m.variable) == expr.None {
		return g.Int(0)
	}
	return u.outer.shortest(g.Div(g.Diff(n, m.variable), g.Diff(m.value, m.variable)))
}

// pieces lists the addends of the tangent plane of a formula at the totals.
func (u *summation) pieces(n node) (pieces []node) {
	v, g := u.outer, u.outer.G
	pieces = v.addends(n)
	for _, m := range u.moments {
		for _, part := range v.addends(u.slope(n, m)) {
			pieces = append(pieces, part, g.Mul(part, m.value))
		}
	}
	return pieces
}

// choose sets the slopes and the unknowns. It reports whether they are worth a program.
func (f *fit) choose(level richness, region *floats.Region) bool {
	v, g := f.outer, f.outer.G
	variables := filtered(mapped(f.moments, func(m moment) node { return m.variable }), func(n node) bool { return n != expr.None })
	facts, _ := v.connected(append(slices.Clip(variables), f.show)...)
	hypotheses := mapped(filtered(facts, func(c candidate) bool {
		n := v.normal(c)
		return isFree(c) && g.Op(n).IsComparison() && slices.ContainsFunc(f.moments, func(m moment) bool { return !f.isCount(m) && slices.Contains(v.AtomsIn(n), m.variable) })
	}), func(c candidate) node { return v.gapOf(v.normal(c)) })
	inTerms := v.AtomsIn(append(mapped(f.moments, func(m moment) node { return m.term }), hypotheses...)...)
	var free []int
	var straight []node
	for k, m := range f.moments {
		slope := f.slope(f.gap, m)
		shared := slices.ContainsFunc(f.moments[:k], func(other moment) bool { return other.variable == m.variable })
		if shared || len(ratios(region, slope, g.Int(1))) == 0 {
			slope = g.Int(0)
		}
		f.slopes = append(f.slopes, slope)
		curved := overlap(v.AtomsIn(slope), variables)
		switch {
		case f.isCount(m) && level == lagrange && m.variable != expr.None && !g.DependsOn(f.gap, m.variable):
		case m.variable == expr.None, f.isCount(m), g.IsInt(slope, 0), slices.Contains(inTerms, m.variable), curved && level > lagrange:
			free = append(free, k)
		case !curved && m.value == m.variable:
			straight = append(straight, m.variable)
		}
	}
	formulas := f.formulas(level, hypotheses)
	if level < touching {
		formulas = filtered(formulas, func(n node) bool { return !overlap(v.AtomsIn(n), straight) })
	}
	formulas = f.distinct(region, formulas)
	for _, formula := range formulas {
		for _, k := range free {
			f.unknowns = append(f.unknowns, unknown{k, formula})
		}
	}
	f.unknowns = f.unknowns[:min(len(f.unknowns), mostUnknowns)]
	return len(f.moments) > 0
}

func (f *fit) formulas(level richness, hypotheses []node) []node {
	v, g := f.outer, f.outer.G
	formulas := append([]node{g.Int(1)}, f.pieces(f.gap)...)
	times := func(factor node, parts []node) {
		formulas = append(formulas, mapped(parts, func(part node) node { return g.Mul(factor, part) })...)
	}
	for _, m := range f.moments {
		if m.variable != expr.None && (level > lagrange || f.isCount(m) && g.DependsOn(f.gap, m.variable)) {
			times(g.Div(g.Int(1), m.value), filtered(v.addends(f.gap), func(n node) bool { return f.isCount(m) || g.DependsOn(n, m.variable) }))
		}
	}
	for _, h := range hypotheses {
		// The multiplier of a hypothesis is the rate at which a parameter trades it against the gap.
		for _, x := range filtered(v.AtomsIn(h), func(n node) bool { return v.Atom(n).IsSymbol() && v.standsFor[n] == 0 && g.DependsOn(f.gap, n) }) {
			if ours, theirs := g.Diff(f.gap, x), g.Diff(h, x); ours != expr.None && theirs != expr.None {
				times(g.Div(ours, theirs), f.pieces(h))
			}
		}
		for _, theirs := range v.addends(h) {
			for _, ours := range v.addends(f.gap) {
				if level > lagrange && v.hasOnlySymbols(theirs) && v.hasOnlySymbols(ours) && len(v.addends(h)) > 1 {
					times(g.Div(ours, theirs), f.pieces(h))
				}
			}
		}
	}
	for _, w := range f.weights()[:min(1, len(f.weights()))] {
		// Markov's inequality scales a term to 1 at a threshold.
		for _, m := range f.moments {
			shape := f.perWeight(m, w)
			for _, x := range f.entriesOf(shape) {
				for _, at := range f.thresholds(x) {
					formulas = append(formulas, g.Div(g.Int(1), g.Substitute(shape, map[node]node{x: at})))
				}
			}
		}
	}
	if level == touching {
		formulas = append(formulas, f.touchingFormulas()...)
	}
	return filtered(formulas, func(n node) bool { return !v.occurs(f.index, n) })
}

// touchingFormulas are the values and slopes of the terms at the points where their entries are likely to touch the inequality.
func (f *fit) touchingFormulas() (formulas []node) {
	v, g := f.inner, f.inner.G
	for _, w := range f.weights()[:min(1, len(f.weights()))] {
		for k, m := range f.moments {
			shape, factor := f.perWeight(m, w), f.slopes[k]
			if g.IsInt(factor, 0) {
				factor = g.Int(1)
			}
			for _, x := range f.entriesOf(shape) {
				for _, at := range f.landmarks(x, w) {
					value, slope := g.Substitute(shape, map[node]node{x: at}), g.Diff(shape, x)
					parts := v.addends(value)
					if slope != expr.None {
						for _, part := range v.addends(g.Substitute(slope, map[node]node{x: at})) {
							parts = append(parts, part, g.Mul(part, at))
						}
					}
					formulas = append(formulas, mapped(parts, func(part node) node { return g.Mul(factor, part) })...)
					formulas = append(formulas, g.Mul(at, value), value)
				}
			}
		}
	}
	for _, m := range f.moments {
		formulas = append(formulas, m.value, g.Square(m.value))
	}
	return formulas
}

// perWeight is the term of a moment without its weight.
func (u *summation) perWeight(m, weight moment) node {
	if g := u.inner.G; g.Op(weight.term) == expr.OpVar && isMultiple(u.inner.G, m.term, weight.term) {
		return g.Substitute(m.term, map[node]node{weight.term: g.Int(1)})
	}
	return m.term
}

func (u *summation) entriesOf(term node) []node {
	return filtered(u.inner.AtomsIn(term), func(n node) bool { return u.inner.occurs(u.index, n) })
}

// landmarks are 0, the mean of an entry, and its bounds.
func (u *summation) landmarks(x node, weight moment) []node {
	g := u.inner.G
	marks := []node{g.Int(0)}
	for _, m := range u.moments {
		if m != weight && u.perWeight(m, weight) == x {
			marks = with(marks, g.Div(m.value, weight.value))
		}
	}
	lower, upper := u.bounds(x)
	return with(marks, slices.Concat(lower, upper, u.thresholds(x))...)
}

// bounds lists what the hypotheses put below and above an entry, apart from its index.
func (u *summation) bounds(x node) (lower, upper []node) {
	v, g := u.inner, u.inner.G
	for _, c := range filtered(v.facts, isFree) {
		n := v.normal(c)
		if g.Op(n) != expr.OpLess && g.Op(n) != expr.OpLessEq {
			continue
		}
		switch a, b := g.Arg(n, 0), g.Arg(n, 1); {
		case b == x && !v.occurs(u.index, a):
			lower = append(lower, a)
		case v.occurs(u.index, b):
		case a == x:
			upper = append(upper, b)
		case a == g.Abs(x):
			lower, upper = append(lower, g.Neg(b)), append(upper, b)
		case a == g.Neg(x) && v.Atom(b).Kind == reduce.Greatest:
			lower = append(lower, g.Neg(b))
		}
	}
	return lower, upper
}

// distinct keeps, from the shortest on, the formulas that mostly have a value and are no multiple of another.
func (f *fit) distinct(region *floats.Region, formulas []node) (kept []node) {
	v := f.outer
	formulas = with(nil, mapped(with(nil, formulas...), v.shortest)...)
	slices.SortStableFunc(formulas, func(a, b node) int { return cmp.Compare(v.size(a), v.size(b)) })
	points := region.Samples(fewSamples)
	var seen [][]float64
	for _, n := range with([]node{v.G.Int(1)}, formulas...) {
		compiled := region.Compile(n)
		values := mapped(points, compiled.At)
		first := slices.IndexFunc(values, func(x float64) bool { return floats.IsFinite(x) && x != 0 })
		if first < 0 || 4*len(filtered(values, floats.IsFinite)) < len(values) {
			continue
		}
		if !slices.ContainsFunc(seen, func(other []float64) bool {
			for k, x := range values {
				if y := other[k] * values[first] / other[first]; floats.IsFinite(x) && floats.IsFinite(other[k]) && !(math.Abs(x-y) <= 1e-9*math.Abs(x)) {
					return false
				}
			}
			return true
		}) {
			seen, kept = append(seen, values), append(kept, n)
		}
	}
	return kept
}
