package multipliers

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/sdp"
)

// certificate writes a solution in the problem's own variables. It is nil if a sign is not shown.
func (m *model) certificate(solution sdp.Solution) *Certificate {
	weight, terms := poly.FracOf(new(big.Rat)), []Term(nil)
	sums, order := map[*fact]poly.Poly{}, []*fact(nil)
	for _, p := range m.pieces {
		for _, square := range solution[p.block] {
			factor := poly.Term{Coef: square.Weight, Mono: m.monomial(p.shift, Scalar, 0)}
			combination := m.combination(p, square.Vector)
			if p.gram != Scalar || len(combination[0]) > 1 {
				t := m.term(p.fact, poly.Poly{factor})
				pulled := make([]poly.Frac, len(combination))
				for i, c := range combination {
					pulled[i] = m.pull(m.Frac(c))
				}
				terms = append(terms, m.withSquare(t, p.gram, pulled))
				continue
			}
			// A monomial in the u is a product of distances from ends, and shows its sign.
			if monomial := m.Scale(m.Pow(combination[0], 2), factor); p.fact != m.goal && len(p.fact.hypotheses) == 0 {
				terms = append(terms, m.term(p.fact, monomial))
			} else if sums[p.fact] = m.Add(sums[p.fact], monomial); !slices.Contains(order, p.fact) {
				order = append(order, p.fact)
			}
		}
	}
	var first []Term
	for _, f := range order {
		if t := m.term(f, sums[f]); f == m.goal {
			weight = t.Multiplier
		} else {
			first = append(first, t)
		}
	}
	terms = append(first, terms...)
	if !weight.IsZero() {
		for i, t := range terms {
			terms[i].Multiplier = m.Quotient(t.Multiplier, weight)
		}
		weight = fracOne
	}
	best := m.finish(weight, terms)
	if len(m.axes) > 0 && len(m.problem.Grams) > 0 {
		if fewer := m.merged(terms); len(fewer) < len(terms) {
			m.Try(func() { best = shorter(best, m.finish(weight, fewer)) })
		}
		m.Try(func() { best = shorter(best, m.finish(weight, m.completeSquares(terms))) })
	}
	return best
}

func (m *model) combination(p piece, vector []*big.Rat) []poly.Poly {
	combination := make([]poly.Poly, 1)
	if p.gram != Scalar {
		combination = make([]poly.Poly, len(m.problem.Grams[p.gram]))
	}
	for i, e := range p.basis {
		if vector[i].Sign() != 0 {
			combination[e.leaf] = m.Add(combination[e.leaf], poly.Poly{{Coef: vector[i], Mono: m.monomial(e.power, p.gram, e.leaf)}})
		}
	}
	return combination
}

// term is a fact's form times a polynomial in the u.
func (s *session) term(f *fact, multiplier poly.Poly) Term {
	if len(f.poly) > 0 {
		multiplier = s.Scale(multiplier, poly.Term{Coef: ratOne, Mono: s.units(f.poly[0].Mono, Scalar, 0)})
	}
	return Term{Multiplier: s.Product(s.pull(s.Product(s.Frac(multiplier), f.ofU)), f.ofParameters), Hypotheses: f.hypotheses}
}

// shortBits bounds the common denominator that is cleared from a combination.
const shortBits = 10

// withSquare moves to the multiplier what the coefficients of a combination have in common.
func (s *session) withSquare(t Term, gram int, combination []poly.Frac) Term {
	lead := combination[slices.IndexFunc(combination, func(f poly.Frac) bool { return !f.IsZero() })]
	if gram == Scalar {
		// The base is the factors of the numerator that are not distances from ends.
		base := poly.Frac{Term: fracOne.Term, Factors: slices.DeleteFunc(slices.Clone(lead.Factors), func(f poly.Factor) bool { return f.Power < 0 })}
		num, _ := s.Expand(base)
		if content := s.Quotient(lead, base); num[0].Coef.Num().BitLen() > shortBits {
			lead = content.Times(num[0].Coef)
		} else {
			lead = content
		}
	}
	ratios := make([]poly.Frac, len(combination))
	for i, f := range combination {
		ratios[i] = s.Quotient(f, lead)
	}
	polys, common := s.ClearDenominators(ratios...)
	content := new(big.Rat)
	for _, term := range slices.Concat(polys...) {
		if content.Denom().BitLen() <= shortBits {
			content = poly.GCDRat(content, term.Coef)
		}
	}
	if content.Denom().BitLen() <= shortBits {
		common = common.Times(content.Inv(content))
		for i, p := range polys {
			polys[i] = s.Scale(p, poly.Term{Coef: content})
		}
	}
	t.Multiplier = s.Product(t.Multiplier, s.Power(s.Quotient(lead, common), 2))
	if _, constant := polys[0].Constant(); gram != Scalar || !constant {
		t.Square = &Square{gram, polys}
	}
	s.poll()
	return t
}

// completeSquares adds up the squares of each Gram, and completes them anew with rational functions
// for coefficients. That leaves as many as the rank.
func (s *session) completeSquares(terms []Term) []Term {
	isPlain := func(t Term) bool { return t.Square != nil && t.Square.Gram != Scalar && len(t.Hypotheses) == 0 }
	result := slices.DeleteFunc(slices.Clone(terms), isPlain)
	for gram, leaves := range s.problem.Grams {
		matrix := make([][]poly.Frac, len(leaves))
		for i := range matrix {
			matrix[i] = slices.Repeat([]poly.Frac{poly.FracOf(new(big.Rat))}, len(leaves))
		}
		for _, t := range terms {
			if isPlain(t) && t.Square.Gram == gram {
				v := make([]poly.Frac, len(leaves))
				for i, p := range t.Square.Combination {
					v[i] = s.Frac(p)
				}
				s.addSquare(matrix, t.Multiplier, v)
			}
		}
		result = append(result, s.squaresOf(gram, matrix)...)
	}
	return result
}

func (s *session) addSquare(matrix [][]poly.Frac, weight poly.Frac, v []poly.Frac) {
	for i := range matrix {
		for j := range i + 1 {
			matrix[i][j] = s.Sum(matrix[i][j], s.Product(weight, s.Product(v[i], v[j])))
			if matrix[j][i] = matrix[i][j]; fracLength(matrix[i][j]) > longEntry {
				s.GiveUp()
			}
		}
		s.poll()
	}
}

// squaresOf takes squares from a matrix until its diagonal is 0.
func (s *session) squaresOf(gram int, matrix [][]poly.Frac) (squares []Term) {
	for pivot := s.simplestPivot(matrix); pivot >= 0; pivot = s.simplestPivot(matrix) {
		row, weight := slices.Clone(matrix[pivot]), s.Power(matrix[pivot][pivot], -1)
		squares = append(squares, s.withSquare(Term{Multiplier: weight}, gram, row))
		s.addSquare(matrix, weight.Neg(), row)
	}
	return squares
}

// longEntry is the length of an entry past which completing squares would not shorten a proof.
const longEntry = 1000

// simplestPivot is the shortest diagonal entry that is not 0, or -1.
func (s *session) simplestPivot(matrix [][]poly.Frac) int {
	pivot := -1
	for i, row := range matrix {
		if !row[i].IsZero() && (pivot < 0 || fracLength(row[i]) < fracLength(matrix[pivot][pivot])) {
			pivot = i
		}
	}
	return pivot
}

// finish adds the multiples of the equations that the chart solved, and finds the signs.
func (s *session) finish(weight poly.Frac, terms []Term) *Certificate {
	c := &Certificate{Weight: weight, Terms: slices.Concat(terms, s.equationTerms(weight, terms))}
	// A long denominator is written once, on the left.
	common := fracOne
	for _, t := range c.Terms {
		common = s.Product(common, s.Product(t.Multiplier, common).Denominator())
	}
	if slices.ContainsFunc(common.Factors, func(f poly.Factor) bool { return len(f.Poly) > 2 }) {
		common = common.Times(big.NewRat(int64(s.signOf(common).sign|1), 1))
		c.Weight = s.Product(c.Weight, common)
		for i, t := range c.Terms {
			c.Terms[i].Multiplier = s.Product(t.Multiplier, common)
		}
	}
	if factored := s.factored(c); s.justify(factored) {
		return factored
	}
	if s.justify(c) {
		return c
	}
	return nil
}

func (s *session) factored(c *Certificate) *Certificate {
	factored := &Certificate{Weight: s.Factorise(c.Weight), Terms: slices.Clone(c.Terms)}
	for i, t := range c.Terms {
		factored.Terms[i].Multiplier = s.Factorise(t.Multiplier)
		s.poll()
	}
	return factored
}

func (s *session) equationTerms(weight poly.Frac, terms []Term) (more []Term) {
	if !slices.ContainsFunc(s.parameters, func(x *parameter) bool { return x.equation != nil }) {
		return nil
	}
	rest := s.remainder(weight, terms)
	for _, x := range slices.Backward(s.parameters) {
		if x.equation == nil {
			continue
		}
		there, h := s.substitute(rest, x.v, x.value), x.equation.hypothesis
		if multiple := s.Difference(rest, there); !multiple.IsZero() {
			more = append(more, Term{Multiplier: s.Quotient(multiple, s.hypotheses[h].Gap), Hypotheses: []int{h}})
		}
		rest = there
	}
	return more
}

// remainder is the weight times the goal's gap, less the terms.
func (s *session) remainder(weight poly.Frac, terms []Term) poly.Frac {
	rest := s.Product(weight, s.problem.Goal.Gap)
	for _, t := range terms {
		value := t.Multiplier
		for _, h := range t.Hypotheses {
			value = s.Product(value, s.hypotheses[h].Gap)
		}
		if t.Square != nil {
			value = s.Product(value, s.Frac(t.Square.Gap(s.Ring, s.problem.Grams)))
		}
		rest = s.Difference(rest, value)
		s.poll()
	}
	return rest
}
