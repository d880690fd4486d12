package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// mostSplits bounds the ways in which the two sides of one goal are paired off. Three norms against four terms need twelve.
const mostSplits = 12

// split is a lesser side in two parts. triangle, unless it is None, says that their sum is no less.
type split struct{ part, rest, triangle node }

// termByTerm proves a bound on a sum of norms as one lemma for each, and a bound by a sum through the triangle inequality.
// Each lemma can then be squared, where the whole would make every norm a parameter.
func (s *solver) termByTerm(g goal, st state) (*proof, bool) {
	if s.G.Op(g.Show) != expr.OpLessEq || st.aside > 0 || st.has(g.Show) || s.mentions(g.Show, reduce.Total, reduce.Value) ||
		len(s.find([]node{g.Show}, reduce.Gradient, reduce.Prox, reduce.Project)) == 0 && len(s.held(g, reduce.Subgradient)) == 0 {
		return nil, false
	}
	terms, tries := s.summands(s.G.Arg(g.Show, 1)), 0
	if len(terms) < 2 {
		return nil, false
	}
	defer func(failed *program, tooLarge error, programs int) {
		s.failed, s.tooLarge, s.programs = failed, tooLarge, programs
	}(s.failed, s.tooLarge, s.programs)
	for _, lesser := range s.splits(g) {
		for i, term := range terms {
			if tries++; tries > mostSplits {
				return nil, false
			}
			lemmas := []node{s.G.LessEq(lesser.part, term), s.G.LessEq(lesser.rest, s.G.Total(slices.Delete(slices.Clone(terms), i, i+1)...))}
			if lesser.triangle != expr.None {
				lemmas = append(lemmas, lesser.triangle)
			}
			if p := s.addUp(g, st, lemmas, lesser.triangle); p != nil {
				return p, true
			}
		}
	}
	return nil, false
}

// addUp proves each lemma by itself, and the goal from them as numbers.
func (s *solver) addUp(g goal, st state, lemmas []node, triangle node) *proof {
	if len(lemmas) == 0 {
		p, _ := s.numbersAlone(g, st)
		if p != nil {
			p.lines = []string{"these add up to the conclusion"}
		}
		return p
	}
	owed, left := s.Apply(g, reduce.Have, lemmas[0])
	p := &proof{move: by(reduce.Have, lemmas[0]), goal: g}
	for _, debt := range owed {
		var part *proof
		if lemmas[0] == triangle {
			part = s.triangle(debt, st)
		} else {
			part = s.prove(debt, st)
		}
		if p.owed = append(p.owed, part); part == nil {
			return nil
		}
	}
	p.lines = []string{"show " + s.printer(g).text(lemmas[0]) + ":"}
	for _, next := range left {
		part := s.addUp(next, st.sparing(lemmas[0]), lemmas[1:], triangle)
		if p.left = append(p.left, part); part == nil {
			return nil
		}
	}
	return p
}

// triangle proves that inequality by Cauchy-Schwarz, and with none of the goal's facts in the way.
func (s *solver) triangle(g goal, st state) *proof {
	var moves []move
	for _, n := range s.AtomsIn(g.Show) {
		if s.Atom(n).Kind == reduce.Norm {
			moves = append(moves, by(reduce.Meaning, n))
		}
	}
	return s.steps(g, st, append(moves, by(reduce.Square, g.Show)), func(squared goal) *proof {
		spare := slicex.Filter(squared.Facts, func(fact node) bool { return !s.hasOnlySymbols(fact) })
		return s.byTextbook(squared, st.sparing(spare...), s.Normalizer(squared), nil)
	})
}

// splits takes one term from a sum of norms, or one leaf from the vector of a single norm.
func (s *solver) splits(g goal) (found []split) {
	lesser := s.G.Arg(g.Show, 0)
	if terms := s.summands(lesser); len(terms) > 1 {
		for i, term := range terms {
			if s.hasRoot(term) {
				found = append(found, split{term, s.G.Total(slices.Delete(slices.Clone(terms), i, i+1)...), expr.None})
			}
		}
		return found
	}
	if s.Atom(lesser).Kind != reduce.Norm {
		return nil
	}
	z := s.Normalizer(g)
	v := s.Atom(lesser).Args[0]
	coefficients, leaves := z.Combination(v)
	for i, leaf := range leaves {
		// A leaf that a function is used at, or that is its gradient, belongs with the others.
		isTied := func(n node) bool { return s.occurs(leaf, n) }
		if len(leaves) == 1 || slices.ContainsFunc(s.find(roots(g), reduce.Gradient, reduce.Prox, reduce.Project), func(n node) bool { return n != leaf && isTied(n) }) {
			continue
		}
		part := s.Apply2(expr.OpMul, coefficients[i], leaf)
		a, b := s.Size(part), s.Size(s.Minus(v, part))
		found = append(found, split{a, b, s.G.LessEq(lesser, s.G.Add(a, b))})
	}
	// The vectors of the claim's own are the likeliest to be errors that are bounded by themselves.
	slices.SortStableFunc(found, func(a, b split) int {
		return len(s.find([]node{a.part}, reduce.Gradient, reduce.Prox, reduce.Project)) - len(s.find([]node{b.part}, reduce.Gradient, reduce.Prox, reduce.Project))
	})
	return found
}

// summands multiplies out the sums in a product with a norm. A difference stays whole, as a rate 1 - mu/L should.
func (s *solver) summands(n node) (terms []node) {
	switch args := s.G.Args(n); s.G.Op(n) {
	case expr.OpAdd:
		return slices.Concat(s.summands(args[0]), s.summands(args[1]))
	case expr.OpDiv:
		return slicex.Map(s.summands(args[0]), func(term node) node { return s.G.Div(term, args[1]) })
	case expr.OpMul:
		if left, right := s.summands(args[0]), s.summands(args[1]); len(left)*len(right) <= mostSplits {
			for _, x := range left {
				terms = append(terms, slicex.Map(right, func(y node) node { return s.G.Mul(x, y) })...)
			}
			return terms
		}
	}
	return []node{n}
}
