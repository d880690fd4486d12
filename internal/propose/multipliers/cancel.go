package multipliers

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// The solver returns multipliers from the middle of all that would do, which leave many squares. On paper they are
// chosen so that terms cancel. So this file solves for them anew, over rational functions, with each inner product
// in turn made to vanish from what is left, and keeps the shortest certificate whose signs can be shown.

const (
	// mostCancelled bounds the hypotheses, and the leaves, of a certificate that is solved again. A one-step lemma has fewer.
	mostCancelled = 6
	// cancelWork, in the ring's units, is about a twentieth of a second.
	cancelWork = 300_000
)

// affine is a coefficient for each multiplier, and then a constant.
type affine []poly.Frac

func (f affine) constant() poly.Frac { return f[len(f)-1] }

// pivot is a multiplier on which f depends, or -1.
func (f affine) pivot() int {
	return slices.IndexFunc(f[:len(f)-1], func(c poly.Frac) bool { return !c.IsZero() })
}

// cancellation is the search for one set of hypotheses.
type cancellation struct {
	*session
	used []int
	// places numbers the forms. Those of the multipliers come first, and then the remainder's coefficient of each unknown and of none.
	places map[int]int
	best   *Certificate
	until  int
}

// cancelled is c, or a shorter certificate from the same hypotheses.
func (s *session) cancelled(c *Certificate) *Certificate {
	search := &cancellation{session: s, places: map[int]int{}, best: c, until: s.Used() + cancelWork}
	squares, inGram := 0, slices.Concat(slices.Concat(s.problem.Grams...)...)
	for _, t := range c.Terms {
		if t.Square != nil {
			squares++
		}
		for _, h := range t.Hypotheses {
			if !slices.Contains(search.used, h) && slices.ContainsFunc(s.linear, func(f *fact) bool { return f.hypotheses[0] == h }) {
				search.used = append(search.used, h)
			}
		}
	}
	if squares < 2 || len(search.used) == 0 || len(search.used) > mostCancelled || len(inGram) > mostCancelled*mostCancelled || len(s.chosen) > 0 {
		return c
	}
	s.Try(func() {
		forms := search.forms()
		for _, v := range s.unknowns {
			if eq := forms[search.places[v]]; !slices.Contains(inGram, v) && eq.pivot() >= 0 {
				forms = search.eliminate(forms, eq)
			}
		}
		search.descend(forms, len(search.used))
	})
	return search.best
}

func (c *cancellation) forms() (forms []affine) {
	zero := func() affine { return slices.Repeat(affine{poly.FracOf(new(big.Rat))}, len(c.used)+1) }
	var gaps []poly.Frac
	for i, h := range c.used {
		forms, gaps = append(forms, zero()), append(gaps, c.problem.Hypotheses[h].Gap.Neg())
		forms[i][i] = fracOne
	}
	for _, v := range append(slices.Clip(c.unknowns), none) {
		c.places[v], forms = len(forms), append(forms, zero())
	}
	for i, gap := range append(gaps, c.problem.Goal.Gap) {
		num, _ := c.Expand(gap)
		parts := make([][]poly.Term, len(forms))
		for _, t := range num {
			v := none
			if at := slices.IndexFunc(t.Mono, func(p poly.Power) bool { return c.isUnknown[p.Var] }); at >= 0 {
				v = t.Mono[at].Var
				t.Mono = t.Mono.Without(v)
			}
			parts[c.places[v]] = append(parts[c.places[v]], t)
		}
		for place := len(c.used); place < len(forms); place++ {
			forms[place][i] = c.Quotient(c.Frac(c.Collect(parts[place])), gap.Denominator())
		}
	}
	return forms
}

// eliminate rewrites the forms without one multiplier, given that eq is 0.
func (c *cancellation) eliminate(forms []affine, eq affine) []affine {
	forms, pivot := slices.Clone(forms), eq.pivot()
	for i, f := range forms {
		if f[pivot].IsZero() {
			continue
		}
		ratio := c.Quotient(f[pivot], eq[pivot])
		forms[i] = make(affine, len(f))
		for j := range f {
			forms[i][j] = c.Difference(f[j], c.Product(ratio, eq[j]))
		}
		if c.poll(); c.Used() > c.until {
			c.GiveUp()
		}
	}
	return forms
}

// descend makes forms vanish, from the given one on, until no multiplier is free.
func (c *cancellation) descend(forms []affine, from int) {
	if !slices.ContainsFunc(forms, func(f affine) bool { return f.pivot() >= 0 }) {
		c.Try(func() { c.best = shorter(c.best, c.certificate(forms)) })
		return
	}
	for i := from; i < len(forms); i++ {
		if forms[i].pivot() >= 0 {
			c.descend(c.eliminate(forms, forms[i]), i+1)
		}
	}
}

// certificate is nil unless the remainder is a sum of squares, with signs that can be shown.
func (c *cancellation) certificate(forms []affine) *Certificate {
	var terms []Term
	for i, h := range c.used {
		if t := (Term{Multiplier: forms[i].constant(), Hypotheses: []int{h}}); !t.Multiplier.IsZero() {
			terms = append(terms, t)
		}
	}
	if rest := forms[c.places[none]].constant(); !rest.IsZero() {
		terms = append(terms, Term{Multiplier: rest})
	}
	for gram, products := range c.problem.Grams {
		matrix := make([][]poly.Frac, len(products))
		for i, row := range products {
			for j, v := range row {
				if matrix[i] = append(matrix[i], forms[c.places[v]].constant()); i != j {
					matrix[i][j] = matrix[i][j].Times(big.NewRat(1, 2))
				}
			}
		}
		terms = append(terms, c.squaresOf(gram, matrix)...)
	}
	if !c.remainder(fracOne, terms).IsZero() {
		return nil
	}
	return c.finish(fracOne, terms)
}

// merged adds up the terms that differ only in their multipliers.
func (s *session) merged(terms []Term) (fewer []Term) {
	for _, t := range terms {
		same := slices.IndexFunc(fewer, func(u Term) bool {
			return t.Square != nil && u.Square != nil && t.Square.Gram == u.Square.Gram && slices.Equal(t.Hypotheses, u.Hypotheses) &&
				slices.EqualFunc(t.Square.Combination, u.Square.Combination, func(p, q poly.Poly) bool { return p.Cmp(q) == 0 })
		})
		if same < 0 {
			fewer = append(fewer, t)
		} else {
			fewer[same].Multiplier = s.Sum(fewer[same].Multiplier, t.Multiplier)
		}
	}
	return fewer
}
