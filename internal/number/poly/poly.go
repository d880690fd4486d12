package poly

import (
	"math/big"
	"slices"
)

// Term is a coefficient, not 0, times a monomial.
type Term struct {
	Coef *big.Rat
	Mono Monomial
}

// Poly is a sum of terms, by descending monomial. The empty one is 0.
type Poly []Term

var one = Poly{{Coef: ratOne}}

// Const is the constant c.
func Const(c *big.Rat) Poly {
	if c.Sign() == 0 {
		return nil
	}
	return Poly{{Coef: c}}
}

// Var is the variable v.
func Var(v int) Poly { return Poly{{ratOne, Monomial{{v, Whole(1)}}}} }

// Constant is the value of p, if it has no variable.
func (p Poly) Constant() (*big.Rat, bool) {
	if len(p) == 0 {
		return ratZero, true
	}
	return p[0].Coef, len(p) == 1 && len(p[0].Mono) == 0
}

// Coefficient is that of the monomial m.
func (p Poly) Coefficient(m Monomial) *big.Rat {
	if i, ok := slices.BinarySearchFunc(p, m, func(t Term, m Monomial) int { return m.Cmp(t.Mono) }); ok {
		return p[i].Coef
	}
	return ratZero
}

// Vars lists the variables of p, ascending.
func (p Poly) Vars() []int {
	var vars []int
	for _, t := range p {
		for _, power := range t.Mono {
			if i, ok := slices.BinarySearch(vars, power.Var); !ok {
				vars = slices.Insert(vars, i, power.Var)
			}
		}
	}
	return vars
}

// Degree is the greatest exponent of v, and at least 0.
func (p Poly) Degree(v int) Exponent {
	var degree Exponent
	for _, t := range p {
		if e := t.Mono.Degree(v); e.Cmp(degree) > 0 {
			degree = e
		}
	}
	return degree
}

// Cmp is a total order in which shorter polynomials come first.
func (p Poly) Cmp(q Poly) int {
	if len(p) != len(q) {
		return len(p) - len(q)
	}
	return slices.CompareFunc(p, q, func(s, t Term) int {
		if order := t.Mono.Cmp(s.Mono); order != 0 {
			return order
		}
		if s.Coef.IsInt() && t.Coef.IsInt() {
			return s.Coef.Num().Cmp(t.Coef.Num())
		}
		return s.Coef.Cmp(t.Coef)
	})
}

// AppendKey adds text that only equal polynomials share.
func (p Poly) AppendKey(key []byte) []byte {
	for _, t := range p {
		key = append(t.Mono.AppendKey(appendRat(key, t.Coef)), ' ')
	}
	return key
}

// Slice is the coefficient of one power of a variable.
type Slice struct {
	Exp  Exponent
	Coef Poly
}

// Slices writes p as a polynomial in v, by ascending exponent.
func (p Poly) Slices(v int) []Slice {
	var parts []Slice
	for _, t := range p {
		e := t.Mono.Degree(v)
		i, ok := slices.BinarySearchFunc(parts, e, func(s Slice, e Exponent) int { return s.Exp.Cmp(e) })
		if !ok {
			parts = slices.Insert(parts, i, Slice{Exp: e})
		}
		parts[i].Coef = append(parts[i].Coef, Term{t.Coef, t.Mono.Without(v)})
	}
	return parts
}

// Collect adds terms that come in any order, and may be 0.
func (r *Ring) Collect(terms []Term) Poly {
	switch {
	case len(terms) > 1:
		half := len(terms) / 2
		return r.Add(r.Collect(terms[:half]), r.Collect(terms[half:]))
	case len(terms) == 0 || terms[0].Coef.Sign() == 0:
		return nil
	}
	return Poly{terms[0]}
}

// Add is p + q.
func (r *Ring) Add(p, q Poly) Poly {
	r.Spend(1 + (len(p)+len(q))/4)
	sum := make(Poly, 0, len(p)+len(q))
	for len(p) > 0 && len(q) > 0 {
		switch order := p[0].Mono.Cmp(q[0].Mono); {
		case order > 0:
			sum, p = append(sum, p[0]), p[1:]
		case order < 0:
			sum, q = append(sum, q[0]), q[1:]
		default:
			r.Spend(cost(ratBits(p[0].Coef) + ratBits(q[0].Coef)))
			if c := addRat(p[0].Coef, q[0].Coef); c.Sign() != 0 {
				sum = append(sum, Term{c, p[0].Mono})
			}
			p, q = p[1:], q[1:]
		}
	}
	return append(append(sum, p...), q...)
}

// Sub is p - q.
func (r *Ring) Sub(p, q Poly) Poly { return r.Add(p, r.Scale(q, Term{Coef: ratMinusOne})) }

// Scale is p*t.
func (r *Ring) Scale(p Poly, t Term) Poly {
	product, bits := make(Poly, len(p)), ratBits(t.Coef)
	for i, s := range p {
		r.Spend(cost(bits+ratBits(s.Coef)) + len(s.Mono)/8)
		product[i] = Term{mulRat(s.Coef, t.Coef), s.Mono.Mul(t.Mono)}
	}
	return product
}

// Mul is p*q.
func (r *Ring) Mul(p, q Poly) Poly {
	if len(p) < len(q) {
		p, q = q, p
	}
	switch len(q) {
	case 0:
		return nil
	case 1:
		return r.Scale(p, q[0])
	}
	if len(p)*len(q) > r.limit-r.used {
		r.GiveUp()
	}
	return r.Add(r.Mul(p, q[:len(q)/2]), r.Mul(p, q[len(q)/2:]))
}

// Pow is p^k for k >= 0, reduced by the relations.
func (r *Ring) Pow(p Poly, k int) Poly {
	if k == 0 {
		return one
	}
	if len(p) > 1 && k*k/2 > r.limit-r.used {
		r.GiveUp()
	}
	if k > 1 && len(p) == 1 {
		return r.Reduce(Poly{{r.powRat(p[0].Coef, k), p[0].Mono.Pow(k)}})
	}
	power := p
	for i := 1; i < k && len(p) > 0; i++ {
		power = r.Reduce(r.Mul(power, p))
	}
	return power
}

// Primitive splits p, not 0, into a term and a polynomial with coprime integer
// coefficients, the first of them positive, and no monomial factor.
func (r *Ring) Primitive(p Poly) (Term, Poly) {
	if len(p) == 1 {
		return p[0], one
	}
	content := Term{ratZero, p[0].Mono}
	for _, t := range p {
		r.Spend(cost(ratBits(t.Coef)))
		if !t.Coef.IsInt() || !isOne(content.Coef) {
			content.Coef = GCDRat(content.Coef, t.Coef)
		}
		content.Mono = content.Mono.Meet(t.Mono)
	}
	if p[0].Coef.Sign() < 0 {
		content.Coef = new(big.Rat).Neg(content.Coef)
	}
	if isOne(content.Coef) && len(content.Mono) == 0 {
		return one[0], p
	}
	return content, r.Scale(p, Term{new(big.Rat).Inv(content.Coef), content.Mono.Pow(-1)})
}

func isOne(x *big.Rat) bool { return x.IsInt() && x.Sign() > 0 && x.Num().BitLen() == 1 }

// maxQuotient bounds a quotient's length beyond the dividend's, since x^n - 1
// over x - 1 has n terms.
const maxQuotient = 600

// Div is p/q, if q divides p and the quotient is not far longer than p.
func (r *Ring) Div(p, q Poly) (Poly, bool) {
	if len(p) == 0 {
		return nil, true
	}
	last, ok := p[len(p)-1].Mono.Over(q[len(q)-1].Mono)
	if !ok {
		return nil, false
	}
	var quotient Poly
	for room := 4*len(p) + maxQuotient; len(p) > 0; room-- {
		m, ok := p[0].Mono.Over(q[0].Mono)
		if !ok || room == 0 || m.Cmp(last) < 0 {
			return nil, false
		}
		quotient, p = r.divideStep(quotient, p, q, m)
	}
	return quotient, true
}

// DivRem returns a quotient and a remainder with p = quotient*q + remainder. The
// leading monomial of q divides no term of the remainder, unless the quotient grew too long.
func (r *Ring) DivRem(p, q Poly) (quotient, remainder Poly) {
	for room := 4*len(p) + 16; len(p) > 0; {
		if m, ok := p[0].Mono.Over(q[0].Mono); ok && len(quotient) < room {
			quotient, p = r.divideStep(quotient, p, q, m)
		} else {
			remainder, p = append(remainder, p[0]), p[1:]
		}
	}
	return quotient, remainder
}

func (r *Ring) divideStep(quotient, p, q Poly, m Monomial) (Poly, Poly) {
	c := p[0].Coef
	if !isOne(q[0].Coef) {
		c = new(big.Rat).Quo(c, q[0].Coef)
	}
	return append(quotient, Term{c, m}), r.Add(p[1:], r.Scale(q[1:], Term{new(big.Rat).Neg(c), m}))
}
