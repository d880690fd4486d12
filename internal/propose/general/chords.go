package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func summing(sum node) candidate { return candidate{fact: sum, moves: []move{by(reduce.AddUp, sum)}} }

// telling is summing, for a sum that the outline shows.
func (s *solver) telling(sum node, reason string) candidate {
	s.reasons[sum] = reason
	return summing(sum)
}

// summedFacts sums what the hypotheses say at each index, as it is and times each weight. Those that are
// not hints count only if they bring no new total.
func (u *summation) summedFacts(hints bool) (sums []candidate) {
	v, g := u.inner, u.inner.G
	_, known := u.outer.connected(append(slicex.Map(u.moments, func(m moment) node { return m.value }), u.show)...)
	for _, c := range v.facts {
		if c.moves == nil || !isFree(c) || !v.isComparison(c.fact) || !v.occurs(u.index, c.fact) || hints != v.isHint(c) && hints {
			continue
		}
		for _, w := range with(slicex.Map(u.weights(), func(m moment) node { return m.term }), g.Int(1)) {
			sum := u.weighted(c.fact, w)
			totals := v.totalsIn(u.outer.z.Normal(sum))
			isNew := func(n node) bool { return !slices.Contains(known, n) }
			if slicex.Overlap(totals, known) && (hints || !slices.ContainsFunc(totals, isNew)) {
				if sums = append(sums, summing(sum)); v.isHint(c) {
					v.reasons[sum] = ", by hypothesis"
				}
			}
		}
	}
	return sums
}

// hints sums the inequalities that the user has stated at each index, before any total is named.
func (s *solver) hints(g goal, st state) (*proof, bool) {
	if len(g.Replacements) > 0 && slices.ContainsFunc(g.Replacements, func(r reduce.Replacement) bool { return s.standsFor[r.New] != 0 }) {
		return nil, false
	}
	v := s.viewOf(g)
	var sums []candidate
	for _, scope := range v.scopes(false) {
		if inner, _ := v.inside(scope); slices.ContainsFunc(inner.facts, inner.isHint) {
			sums = append(sums, v.summation(scope).summedFacts(true)...)
		}
	}
	if len(sums) == 0 {
		return nil, false
	}
	v = v.with(sums...)
	p := v.withSigns(false, v.z.Normal(g.Show)).decide(st)
	return p, p != nil
}

// byLemmas bounds each total by the chords and tangents of its term, and asks whether those bounds are enough.
func (u *summation) byLemmas(st state) *proof {
	lemmas := u.lemmas()
	if len(lemmas) == 0 {
		return nil
	}
	v := u.outer.with(lemmas...)
	wider := v.summation(u.scope)
	v = v.with(wider.summedFacts(false)...)
	return v.withSigns(true, u.show).decide(st)
}

func (u *summation) lemmas() (lemmas []candidate) {
	v, g := u.inner.withSigns(false, u.terms()...).with(u.summedFacts(false)...), u.inner.G
	for _, w := range u.weights() {
		for _, m := range u.moments {
			shape := u.perWeight(m, w)
			entries := u.entriesOf(shape)
			if m.variable == expr.None || len(entries) != 1 || shape == entries[0] || shape == m.term && !u.isCount(w) || !g.DependsOn(u.show, m.variable) {
				continue
			}
			chords, tangents := u.lines(shape, entries[0], w)
			for k, line := range slices.Concat(chords, tangents) {
				reason := ", by a tangent"
				if k < len(chords) {
					reason = ", by a chord"
				}
				line = g.Mul(w.term, line)
				total, region := v.totalOver(u.scope, u.index, line), v.region(g.Sub(line, m.term))
				if region.Breaking(g.LessEq(m.term, line)) == nil {
					lemmas = append(lemmas, v.telling(g.LessEq(m.total, total), reason))
				} else if region.Breaking(g.LessEq(line, m.term)) == nil {
					lemmas = append(lemmas, v.telling(g.LessEq(total, m.total), reason))
				}
			}
		}
	}
	return lemmas
}

// lines are the chords of a function of an entry between its bounds, and its tangents at the landmarks.
func (u *summation) lines(shape, x node, weight moment) (chords, tangents []node) {
	v, g := u.inner, u.inner.G
	at := func(n, point node) node { return g.Substitute(n, map[node]node{x: point}) }
	lower, upper := u.bounds(x)
	if len(upper) == 0 && slices.ContainsFunc(u.weights(), func(m moment) bool { return m.term == x }) {
		upper = []node{g.Int(1)}
	}
	for _, a := range lower {
		for _, b := range upper {
			chords = append(chords, g.Div(g.Add(g.Mul(g.Sub(b, x), at(shape, a)), g.Mul(g.Sub(x, a), at(shape, b))), v.shortest(g.Sub(b, a))))
		}
	}
	if slope := g.Diff(shape, x); slope != expr.None {
		for _, point := range u.landmarks(x, weight) {
			if !slices.Contains(lower, point) && !slices.Contains(upper, point) {
				tangents = append(tangents, g.Add(at(shape, point), g.Mul(at(slope, point), g.Sub(x, point))))
			}
		}
	}
	return chords, tangents
}

// degenerate is the last resort. It takes apart the case in which the bounds of an entry meet, or supposes that a strict conclusion fails.
func (s *solver) degenerate(g goal, st state, sums []*summation) (*proof, bool) {
	for _, u := range sums {
		for _, x := range u.entriesOf(s.G.Total(u.terms()...)) {
			if lower, upper := u.bounds(x); len(lower) == 1 && len(upper) == 1 {
				apart := s.G.Less(lower[0], upper[0])
				if s.G.IsConstant(apart) || st.has(apart) || u.outer.region(apart).Seems(apart) {
					continue
				}
				st = st.after(apart)
				return s.step(g, st, by(reduce.Cases, apart), func(next goal) *proof {
					if s.Knows(next, apart) {
						return s.summed(next, st)
					}
					p, _ := s.eliminateThen(next, st, s.gapOf(apart), func(next goal, _ node) *proof { return s.summed(next, st) })
					return p
				})
			}
		}
	}
	if s.G.Op(g.Show) != expr.OpLess || s.Knows(g, s.G.Not(g.Show)) || len(sums) == 0 {
		return nil, false
	}
	return s.step(g, st, by(reduce.Cases, g.Show), func(next goal) *proof {
		for _, u := range sums {
			absurd := s.viewOf(next).summation(u.scope)
			absurd.absurd = true
			for found := range absurd.guesses(secants) {
				return absurd.follow(st, found)
			}
		}
		return nil
	})
}

// perWeight is the term of a moment without its weight.
func (u *summation) perWeight(m, weight moment) node {
	if g := u.inner.G; g.Op(weight.term) == expr.OpVar && isMultiple(u.inner.G, m.term, weight.term) {
		return g.Substitute(m.term, map[node]node{weight.term: g.Int(1)})
	}
	return m.term
}

func (u *summation) entriesOf(term node) []node {
	return slicex.Filter(u.inner.AtomsIn(term), func(n node) bool { return u.inner.occurs(u.index, n) })
}

// landmarks are 0, the mean of an entry, and its bounds.
func (u *summation) landmarks(x node, weight moment) []node {
	lower, upper := u.bounds(x)
	return with([]node{u.inner.G.Int(0)}, slices.Concat(u.meansOf(x, weight), lower, upper, u.thresholds(x))...)
}

func (u *summation) meansOf(x node, weight moment) (means []node) {
	for _, m := range u.moments {
		if m != weight && u.perWeight(m, weight) == x {
			means = with(means, u.inner.G.Div(m.value, weight.value))
		}
	}
	return means
}

// bounds lists what the hypotheses put below and above an entry, apart from its index.
func (u *summation) bounds(x node) (lower, upper []node) {
	v, g := u.inner, u.inner.G
	for _, c := range slicex.Filter(v.facts, isFree) {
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
