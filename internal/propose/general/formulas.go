package general

import (
	"cmp"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/general/floats"
)

// richness says from which formulas coefficients are made.
type richness int

const (
	// unaided keeps the slopes of the gap, and adds multiples of the totals that are fixed. That is enough for a concave gap.
	unaided richness = iota
	// lagrange does so with the hypotheses on totals too.
	lagrange
	// secants also moves those slopes, and compares one term with its total.
	secants
	// touching adds the values and slopes of the terms where an inequality may be tight.
	touching
)

// addends multiplies out the sums in the numerators of a formula.
func (s *solver) addends(n node) (parts []node) {
	g, args := s.G, s.G.Args(n)
	switch g.Op(n) {
	case expr.OpAdd, expr.OpSub, expr.OpNeg:
		return slices.Concat(slicex.Map(args, s.addends)...)
	case expr.OpMul:
		for _, left := range s.addends(args[0]) {
			parts = append(parts, slicex.Map(s.addends(args[1]), func(right node) node { return g.Mul(left, right) })...)
		}
		return parts[:min(len(parts), mostUnknowns)]
	case expr.OpPowInt:
		if parts = s.addends(args[0]); g.Aux(n) == 2 && len(parts) == 2 && slices.ContainsFunc(parts, g.IsConstant) {
			return []node{g.Square(parts[0]), g.Mul(parts[0], parts[1]), g.Square(parts[1])}
		}
	case expr.OpDiv:
		return slicex.Map(s.addends(args[0]), func(top node) node { return g.Div(top, args[1]) })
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
	variables := slicex.Filter(slicex.Map(f.moments, func(m moment) node { return m.variable }), func(n node) bool { return n != expr.None })
	facts, _ := v.connected(append(slices.Clip(variables), f.show)...)
	hypotheses := slicex.Map(slicex.Filter(facts, func(c candidate) bool {
		n := v.normal(c)
		return isFree(c) && g.Op(n).IsComparison() && slices.ContainsFunc(f.moments, func(m moment) bool { return !f.isCount(m) && slices.Contains(v.AtomsIn(n), m.variable) })
	}), func(c candidate) node { return f.straightened(v.normal(c)) })
	if level == lagrange && len(hypotheses) == 0 {
		return false
	} else if level == unaided {
		hypotheses = nil
	}
	inTerms, bound := v.AtomsIn(slicex.Map(f.moments, func(m moment) node { return m.term })...), v.AtomsIn(hypotheses...)
	var free []int
	var straight []node
	for k, m := range f.moments {
		slope := f.slope(f.gap, m)
		shared := slices.ContainsFunc(f.moments[:k], func(other moment) bool { return other.variable == m.variable })
		if shared || len(ratios(region, slope, g.Int(1))) == 0 {
			slope = g.Int(0)
		}
		curved := slicex.Overlap(v.AtomsIn(slope), variables)
		if f.slopes = append(f.slopes, slope); curved && level > lagrange {
			f.slopes[k] = g.Int(0)
		}
		absent, inside := m.variable != expr.None && !g.DependsOn(f.gap, m.variable), slices.Contains(inTerms, m.variable)
		if !curved && !inside && m.value == m.variable && !f.isCount(m) && (absent || !slices.Contains(bound, m.variable)) {
			straight = append(straight, m.variable)
		}
		switch {
		case absent && !inside && (level == unaided || level == lagrange && f.isCount(m)):
		case m.variable == expr.None, f.isCount(m), g.IsInt(slope, 0), inside, slices.Contains(bound, m.variable), curved && level > lagrange:
			free = append(free, k)
		}
	}
	formulas := f.formulas(level, hypotheses)
	if level < touching {
		formulas = slicex.Filter(formulas, func(n node) bool { return !slicex.Overlap(v.AtomsIn(n), straight) })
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

// straightened is the gap of a hypothesis, up to its sign, solved for its total if it has just one.
func (f *fit) straightened(c node) node {
	v, g := f.outer, f.outer.G
	if own := slicex.Filter(f.moments, func(m moment) bool { return m.variable != expr.None && !f.isCount(m) && g.DependsOn(c, m.variable) }); len(own) == 1 {
		if bound := v.solved(g.Arg(c, 0), g.Arg(c, 1), own[0].variable); bound != expr.None {
			return g.Sub(g.Substitute(own[0].value, map[node]node{own[0].variable: bound}), own[0].value)
		}
	}
	return v.gapOf(c)
}

func (f *fit) formulas(level richness, hypotheses []node) []node {
	v, g := f.outer, f.outer.G
	formulas := append([]node{g.Int(1)}, f.pieces(f.gap)...)
	times := func(factor node, parts []node) {
		formulas = append(formulas, slicex.Map(parts, func(part node) node { return g.Mul(factor, part) })...)
	}
	for _, m := range f.moments {
		if m.variable != expr.None && (level > lagrange || f.isCount(m) && g.DependsOn(f.gap, m.variable)) {
			times(g.Div(g.Int(1), m.value), slicex.Filter(v.addends(f.gap), func(n node) bool { return f.isCount(m) || g.DependsOn(n, m.variable) }))
		}
	}
	for _, h := range hypotheses {
		// The multiplier of a hypothesis is the rate at which a parameter trades it against the gap.
		for _, x := range slicex.Filter(v.AtomsIn(h), func(n node) bool { return v.Atom(n).IsSymbol() && v.standsFor[n] == 0 && g.DependsOn(f.gap, n) }) {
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
	return slicex.Filter(formulas, func(n node) bool { return !v.occurs(f.index, n) })
}

// touchingFormulas are the values and slopes of the terms at the points where their entries are likely to touch the inequality.
func (f *fit) touchingFormulas() (formulas []node) {
	v, g := f.inner, f.inner.G
	for _, w := range f.weights()[:min(1, len(f.weights()))] {
		for _, m := range f.moments {
			shape, factor := f.perWeight(m, w), f.slope(f.gap, m)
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
					formulas = append(formulas, slicex.Map(parts, func(part node) node { return g.Mul(factor, part) })...)
					formulas = append(formulas, g.Mul(at, value), value)
				}
				// A line that meets the tangent plane at a threshold and at the mean.
				for _, at := range f.thresholds(x) {
					for _, mean := range f.meansOf(x, w) {
						for _, piece := range f.pieces(f.gap) {
							rise := g.Div(piece, v.shortest(g.Sub(at, mean)))
							formulas = append(formulas, rise, g.Mul(rise, mean))
						}
					}
				}
			}
		}
	}
	for _, m := range f.moments {
		formulas = append(formulas, m.value, g.Square(m.value), g.Div(g.Int(1), m.value))
	}
	return formulas
}

// distinct keeps, from the shortest on, the formulas that mostly have a value and are no multiple of another.
func (f *fit) distinct(region *floats.Region, formulas []node) (kept []node) {
	v := f.outer
	formulas = with(nil, slicex.Map(with(nil, formulas...), v.shortest)...)
	slices.SortStableFunc(formulas, func(a, b node) int { return cmp.Compare(v.size(a), v.size(b)) })
	points := region.Samples(fewSamples)
	var seen [][]float64
	for _, n := range with([]node{v.G.Int(1)}, formulas...) {
		compiled := region.Compile(n)
		values := slicex.Map(points, compiled.At)
		first := slices.IndexFunc(values, func(x float64) bool { return floats.IsFinite(x) && x != 0 })
		if first < 0 || 4*len(slicex.Filter(values, floats.IsFinite)) < len(values) {
			continue
		}
		if !slices.ContainsFunc(seen, func(other []float64) bool {
			// A rational multiple is no other formula, but one by log(2) is.
			const shortFractions = 720_720
			if ratio := math.Abs(values[first] / other[first]); math.Abs(math.Remainder(max(ratio, 1/ratio)*shortFractions, 1)) > 1e-4 {
				return false
			}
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
