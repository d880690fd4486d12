package poly

import "math/big"

// Combination finds rationals c with target = sum of c[i]*polys[i], if there are any.
func (r *Ring) Combination(target Poly, polys []Poly) ([]*big.Rat, bool) {
	// A row's recipe says how it is made of the polys, with variable i for polys[i].
	type row struct{ poly, recipe Poly }
	var rows []row
	eliminate := func(w row) row {
		for _, pivot := range rows {
			if c := w.poly.Coefficient(pivot.poly[0].Mono); c.Sign() != 0 {
				scale := Term{Coef: new(big.Rat).Quo(c, pivot.poly[0].Coef)}
				w = row{r.Sub(w.poly, r.Scale(pivot.poly, scale)), r.Sub(w.recipe, r.Scale(pivot.recipe, scale))}
			}
		}
		return w
	}
	for i, p := range polys {
		if w := eliminate(row{p, Var(i)}); len(w.poly) > 0 {
			rows = append(rows, w)
		}
	}
	rest := eliminate(row{poly: target})
	coefs := make([]*big.Rat, len(polys))
	for i := range coefs {
		coefs[i] = new(big.Rat).Neg(rest.recipe.Coefficient(Var(i)[0].Mono))
	}
	return coefs, len(rest.poly) == 0
}

// ClearDenominators multiplies the fractions by one common denominator, which it also returns.
func (r *Ring) ClearDenominators(fractions ...Frac) (numerators []Poly, common Frac) {
	common = FracOf(ratOne)
	for _, f := range fractions {
		common = r.Product(common, r.Product(f, common).Denominator())
	}
	for _, f := range fractions {
		num, den := r.Expand(r.Product(f, common))
		if den.Cmp(one) != 0 {
			r.GiveUp()
		}
		numerators = append(numerators, num)
	}
	return numerators, common
}
