package shannon

import (
	"math/big"
	"slices"
)

// merged shortens a sum by the chain rule, for its reader. Each merge uses up a term, so the sum never grows.
func merged(terms []Term) []Term {
	// Equal weights need a round for each term. Unequal ones could go on like Euclid's algorithm, so they are cut short.
	for range 4 * len(terms) {
		i, j, both := mergeable(terms)
		if i < 0 {
			break
		}
		if both.Weight = terms[i].Weight; terms[j].Weight.Cmp(both.Weight) < 0 {
			both.Weight = terms[j].Weight
		}
		terms[i].Weight, terms[j].Weight = new(big.Rat).Sub(terms[i].Weight, both.Weight), new(big.Rat).Sub(terms[j].Weight, both.Weight)
		if k := slices.IndexFunc(terms, both.isLike); k >= 0 {
			terms[k].Weight = new(big.Rat).Add(terms[k].Weight, both.Weight)
		} else {
			terms = append(terms, both)
		}
		terms = slices.DeleteFunc(terms, func(t Term) bool { return t.Weight.Sign() == 0 })
	}
	return terms
}

func (t Term) isLike(u Term) bool {
	return t.Given == u.Given && (t.A == u.A && t.B == u.B || t.A == u.B && t.B == u.A)
}

// mergeable finds two terms whose sum is one, with equal weights if it can. The first is -1 if there are none.
func mergeable(terms []Term) (first, second int, both Term) {
	first = -1
	for i, t := range terms {
		for j, u := range terms {
			if sum, ok := chained(t, u); ok && t.Weight.Cmp(u.Weight) == 0 {
				return i, j, sum
			} else if ok && first < 0 {
				first, second, both = i, j, sum
			}
		}
	}
	return first, second, both
}

// chained is I(A; B | K) + I(A; C | K, B), or H(A | K) + H(B | K, A), as one term.
func chained(t, u Term) (Term, bool) {
	if t.A == t.B {
		return Term{A: t.A | u.A, B: t.A | u.A, Given: t.Given}, u.A == u.B && u.Given == t.Given|t.A
	}
	for _, sides := range [][2]Set{{t.A, t.B}, {t.B, t.A}} {
		switch a, b := sides[0], sides[1]; {
		case u.Given != t.Given|b:
		case u.A == a && u.B == a:
			return Term{A: a, B: a, Given: t.Given}, true
		case u.A == a || u.B == a:
			return Term{A: a, B: b | (u.A|u.B)&^a, Given: t.Given}, true
		}
	}
	return Term{}, false
}
