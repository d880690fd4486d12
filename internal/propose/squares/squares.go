// Package squares proposes reasons why a polynomial in many variables is not negative.
// The proof checker does not trust it.
package squares

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// Square is a positive weight times the square of a polynomial.
type Square struct {
	Weight *big.Rat
	Base   poly.Poly
}

// root is the monomial whose square is m, if it is real.
func root(m poly.Monomial, nonNegative func(v int) bool) (poly.Monomial, bool) {
	halved := slices.Clone(m)
	for i, p := range m {
		halved[i].Exp = poly.NewExponent(new(big.Rat).Quo(p.Exp.Rat(), big.NewRat(2, 1)))
		if !halved[i].Exp.IsWhole() && !nonNegative(p.Var) {
			return nil, false
		}
	}
	return halved, true
}

// Decompose writes p as a sum of squares, in which a variable that is not negative may have half
// exponents. It takes p as a quadratic form in the roots of its own positive terms. That finds every
// semidefinite quadratic form, every polynomial with only positive terms, and Lagrange's identity.
func Decompose(r *poly.Ring, p poly.Poly, nonNegative func(v int) bool) ([]Square, bool) {
	f := form{r: r, p: p, index: map[string]int{}, own: make([]int, len(p))}
	for i, t := range p {
		r.Spend(2 + len(t.Mono))
		f.own[i] = -1
		if m, ok := root(t.Mono, nonNegative); ok && t.Coef.Sign() > 0 {
			f.own[i], f.index[string(m.AppendKey(nil))], f.basis = len(f.basis), len(f.basis), append(f.basis, m)
		}
	}
	for _, mixed := range []bool{false, true} {
		if rows, ok := f.matrix(mixed); ok {
			if squares, ok := f.eliminate(rows); ok {
				return squares, true
			}
		}
	}
	return nil, false
}

type form struct {
	r     *poly.Ring
	p     poly.Poly
	basis []poly.Monomial
	index map[string]int // of the basis
	own   []int          // the root of each term of p in the basis, or -1
}

// matrix spreads each term evenly over the products of the basis that give it. A square stays
// on the diagonal, unless mixed is set and it is such a product too. Row i is a linear
// polynomial, whose variable j is column j.
func (f form) matrix(mixed bool) ([]poly.Poly, bool) {
	entries := make([][]poly.Term, len(f.basis))
	for k, t := range f.p {
		var cells [][2]int
		if f.own[k] < 0 || mixed {
			cells = f.products(t.Mono)
		}
		if len(cells) == 0 {
			if f.own[k] < 0 {
				return nil, false
			}
			cells = [][2]int{{f.own[k], f.own[k]}}
		}
		share := new(big.Rat).Quo(t.Coef, big.NewRat(int64(len(cells)), 1))
		for _, c := range cells {
			entries[c[0]] = append(entries[c[0]], poly.Term{Coef: share, Mono: poly.Var(c[1])[0].Mono})
		}
	}
	rows := make([]poly.Poly, len(entries))
	for i := range rows {
		rows[i] = f.r.Collect(entries[i])
	}
	return rows, true
}

// products lists the cells off the diagonal whose monomial is m.
func (f form) products(m poly.Monomial) (cells [][2]int) {
	f.r.Spend(1 + len(f.basis)/4)
	for i, b := range f.basis {
		if other, ok := m.Over(b); ok {
			if j, ok := f.index[string(other.AppendKey(nil))]; ok && j != i {
				cells = append(cells, [2]int{i, j})
			}
		}
	}
	return cells
}

// eliminate completes a square for each row in turn: the exact LDL decomposition.
func (f form) eliminate(rows []poly.Poly) (squares []Square, ok bool) {
	for i, row := range rows {
		if len(row) == 0 {
			continue
		}
		pivot := row[0]
		if pivot.Mono[0].Var != i || pivot.Coef.Sign() < 0 {
			return nil, false
		}
		var base poly.Poly
		for _, t := range row {
			j, ratio := t.Mono[0].Var, new(big.Rat).Quo(t.Coef, pivot.Coef)
			base = append(base, poly.Term{Coef: ratio, Mono: f.basis[j]})
			rows[j] = f.r.Sub(rows[j], f.r.Scale(row, poly.Term{Coef: ratio}))
		}
		squares = append(squares, Square{pivot.Coef, base})
	}
	return squares, true
}

// Weights looks for positive weights, with the sum 1, at which the geometric mean of the
// terms is a multiple of m.
func Weights(r *poly.Ring, terms poly.Poly, m poly.Monomial) ([]*big.Rat, bool) {
	// The exponents as a linear polynomial, with the constant 1 to count the weight.
	vector := func(m poly.Monomial) poly.Poly {
		var v poly.Poly
		for _, p := range m {
			v = append(v, poly.Term{Coef: p.Exp.Rat(), Mono: poly.Var(p.Var)[0].Mono})
		}
		return append(v, poly.Term{Coef: big.NewRat(1, 1)})
	}
	var vectors []poly.Poly
	var centre poly.Poly
	for _, t := range terms {
		vectors = append(vectors, vector(t.Mono))
		centre = r.Add(centre, r.Scale(vector(t.Mono), poly.Term{Coef: t.Coef}))
	}
	// The coefficients themselves serve when equality holds with every variable at 1.
	if scale, ok := r.Combination(vector(m), []poly.Poly{centre}); ok {
		weights := make([]*big.Rat, len(terms))
		for i, t := range terms {
			weights[i] = new(big.Rat).Mul(t.Coef, scale[0])
		}
		return weights, true
	}
	weights, ok := r.Combination(vector(m), vectors)
	return weights, ok && !slices.ContainsFunc(weights, func(w *big.Rat) bool { return w.Sign() < 0 })
}

// Homogenise multiplies the terms of p by powers of a linear polynomial until all have one degree
// in its variables. Wherever that polynomial is 1, the value stays the same.
func Homogenise(r *poly.Ring, p, unit poly.Poly) poly.Poly {
	degrees, vars := make([]int, len(p)), unit.Vars()
	for i, t := range p {
		var degree poly.Exponent
		for _, v := range vars {
			degree = degree.Add(t.Mono.Degree(v))
		}
		var whole bool
		if degrees[i], whole = degree.Int(); !whole {
			r.GiveUp()
		}
	}
	var result poly.Poly
	for degree := 0; len(p) > 0 && degree <= slices.Max(degrees); degree++ {
		var level poly.Poly
		for i, t := range p {
			if degrees[i] == degree {
				level = append(level, t)
			}
		}
		result = r.Add(r.Mul(result, unit), level)
	}
	return result
}

// Substitute puts a polynomial in place of the variable v.
func Substitute(r *poly.Ring, p poly.Poly, v int, value poly.Poly) poly.Poly {
	var result poly.Poly
	for _, s := range p.Slices(v) {
		degree, whole := s.Exp.Int()
		if !whole {
			r.GiveUp()
		}
		result = r.Add(result, r.Mul(s.Coef, r.Pow(value, degree)))
	}
	return result
}
