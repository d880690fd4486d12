package poly

import (
	"math/big"
	"slices"
)

// Frac is a rational function, kept as a product: a term, whose exponents may be
// negative, times powers of polynomials. It is 0 when the coefficient is.
//
// No operation invents a denominator: each one in a result divides a denominator
// of an argument, or the numerator of something that was inverted.
type Frac struct {
	Term
	Factors []Factor // ascending by Poly.Cmp
}

// Factor is a primitive polynomial of two or more terms, to a power that is not 0.
type Factor struct {
	Poly  Poly
	Power int
}

// FracOf is the constant c.
func FracOf(c *big.Rat) Frac { return Frac{Term: Term{Coef: c}} }

// IsZero reports whether f is 0.
func (f Frac) IsZero() bool { return f.Coef.Sign() == 0 }

// Constant is the value of f, if it has no variable.
func (f Frac) Constant() (*big.Rat, bool) { return f.Coef, len(f.Mono) == 0 && len(f.Factors) == 0 }

// Times is c*f.
func (f Frac) Times(c *big.Rat) Frac {
	if c.Sign() == 0 {
		return FracOf(c)
	}
	f.Coef = mulRat(f.Coef, c)
	return f
}

// Neg is -f.
func (f Frac) Neg() Frac { return f.Times(ratMinusOne) }

// Denominator is the product of the negative powers in f, inverted.
func (f Frac) Denominator() Frac {
	below := Frac{Term: Term{ratOne, f.Mono.Meet(nil).Pow(-1)}}
	for _, factor := range f.Factors {
		if factor.Power < 0 {
			below.Factors = append(below.Factors, Factor{factor.Poly, -factor.Power})
		}
	}
	return below
}

// Powers yields every power of a variable in f.
func (f Frac) Powers(yield func(Power) bool) {
	terms := Poly{f.Term}
	for _, factor := range f.Factors {
		terms = append(terms, factor.Poly...)
	}
	for _, t := range terms {
		for _, p := range t.Mono {
			if !yield(p) {
				return
			}
		}
	}
}

// Frac is p as a rational function.
func (r *Ring) Frac(p Poly) Frac {
	if len(p) == 0 {
		return FracOf(ratZero)
	}
	content, rest := r.Primitive(p)
	if len(rest) == 1 {
		return r.settle(Frac{Term: content})
	}
	return r.settle(Frac{content, []Factor{{rest, 1}}})
}

// Product is f*g.
func (r *Ring) Product(f, g Frac) Frac {
	if f.IsZero() || g.IsZero() {
		return FracOf(ratZero)
	}
	product := Frac{Term: r.Scale(Poly{f.Term}, g.Term)[0]}
	opposed := func(j, k int) bool { return j*k < 0 }
	for _, s := range r.share(f.Factors, g.Factors, opposed) {
		product.Factors = r.appendFactor(product.Factors, s.poly, s.left+s.right)
	}
	return r.settle(product)
}

// Power is f^k. It gives up on a negative power of 0.
func (r *Ring) Power(f Frac, k int) Frac {
	switch {
	case k == 0:
		return FracOf(ratOne)
	case k < 0 && f.IsZero():
		r.GiveUp()
	}
	power := Frac{Term: Term{r.powRat(f.Coef, k), f.Mono.Pow(k)}}
	for _, factor := range f.Factors {
		power.Factors = r.appendFactor(power.Factors, factor.Poly, factor.Power*k)
	}
	return r.settle(power)
}

// Quotient is f/g. It gives up if g is 0.
func (r *Ring) Quotient(f, g Frac) Frac { return r.Product(f, r.Power(g, -1)) }

// Sum is f + g. What they have in common stays factored.
func (r *Ring) Sum(f, g Frac) Frac {
	switch {
	case f.IsZero():
		return g
	case g.IsZero():
		return f
	}
	common := Frac{Term: Term{ratOne, f.Mono.Meet(g.Mono)}}
	divisor := Term{ratOne, common.Mono.Pow(-1)}
	left, right := r.Scale(Poly{f.Term}, divisor), r.Scale(Poly{g.Term}, divisor)
	denominators := func(j, k int) bool { return j < 0 && k < 0 }
	for _, s := range r.share(f.Factors, g.Factors, denominators) {
		least := min(s.left, s.right)
		common.Factors = r.appendFactor(common.Factors, s.poly, least)
		left, right = r.mulPow(left, s.poly, s.left-least), r.mulPow(right, s.poly, s.right-least)
	}
	return r.Product(common, r.Frac(r.Reduce(r.Add(left, right))))
}

// Difference is f - g.
func (r *Ring) Difference(f, g Frac) Frac { return r.Sum(f, g.Neg()) }

// Expand multiplies out the numerator and the denominator. No exponent is negative in either.
func (r *Ring) Expand(f Frac) (num, den Poly) {
	if f.IsZero() {
		return nil, one
	}
	below := f.Mono.Meet(nil).Pow(-1)
	num, den = r.Reduce(Poly{{f.Coef, f.Mono.Mul(below)}}), r.Reduce(Poly{{ratOne, below}})
	for _, factor := range f.Factors {
		num, den = r.mulPow(num, factor.Poly, factor.Power), r.mulPow(den, factor.Poly, -factor.Power)
	}
	return num, den
}

// mulPow is p*q^k for k > 0, and otherwise p.
func (r *Ring) mulPow(p, q Poly, k int) Poly {
	if k <= 0 {
		return p
	}
	return r.Reduce(r.Mul(p, r.Pow(q, k)))
}

func (r *Ring) appendFactor(factors []Factor, p Poly, k int) []Factor {
	switch {
	case k == 0:
		return factors
	case max(k, -k) > maxPower:
		r.GiveUp()
	}
	return append(factors, Factor{p, k})
}

// shared is a factor with its power in each of two products.
type shared struct {
	poly        Poly
	left, right int
}

// share writes two products over one sorted list of factors. It looks for a common
// divisor of a left and a right factor where their powers make that worthwhile.
func (r *Ring) share(left, right []Factor, worthwhile func(j, k int) bool) []shared {
	var list []shared
	var add func(s shared)
	add = func(s shared) {
		if len(s.poly) < 2 {
			return
		}
		r.Spend(1 + len(list)/4)
		at, found := slices.BinarySearchFunc(list, s.poly, func(t shared, p Poly) int { return t.poly.Cmp(p) })
		if found {
			list[at].left += s.left
			list[at].right += s.right
			return
		}
		for i, t := range list {
			if !worthwhile(t.left, s.right) && !worthwhile(s.left, t.right) {
				continue
			}
			if common, sRest, tRest := r.GCD(s.poly, t.poly); len(common) > 1 {
				list = slices.Delete(list, i, i+1)
				add(shared{common, s.left + t.left, s.right + t.right})
				add(shared{tRest, t.left, t.right})
				add(shared{sRest, s.left, s.right})
				return
			}
		}
		list = slices.Insert(list, at, s)
	}
	for _, f := range left {
		list = append(list, shared{f.Poly, f.Power, 0})
	}
	for _, f := range right {
		add(shared{f.Poly, 0, f.Power})
	}
	return list
}
