package poly

import (
	"math/big"
	"slices"
)

const (
	maxGCDDegree = 512     // in any one variable, after deflation
	maxGCDBits   = 1 << 17 // of the integers that the heuristic makes
)

// GCD returns a primitive common factor of two primitive polynomials, and each
// divided by it. The factor is always exact. It is the greatest one unless that
// costs too much to find, and then it may be 1.
func (r *Ring) GCD(p, q Poly) (common, pRest, qRest Poly) {
	if p.Cmp(q) == 0 {
		return p, one, one
	}
	common, pRest, qRest = one, p, q
	r.attempt(func() {
		if g := r.guessGCD(p, q); len(g) > 1 {
			a, dividesP := r.Div(p, g)
			b, dividesQ := r.Div(q, g)
			if dividesP && dividesQ {
				common, pRest, qRest = g, a, b
			}
		}
	})
	return common, pRest, qRest
}

// guessGCD proposes the gcd of two primitive polynomials. Division confirms it.
func (r *Ring) guessGCD(p, q Poly) Poly {
	if len(p) < 2 || len(q) < 2 {
		return one
	}
	if p.Cmp(q) == 0 {
		return p
	}
	r.Spend(1 + (len(p)+len(q))/4)
	pVars, qVars := p.Vars(), q.Vars()
	shared := slices.DeleteFunc(slices.Clone(pVars), func(v int) bool { return !slices.Contains(qVars, v) })
	if len(shared) == 0 {
		return one
	}
	if len(shared) < max(len(pVars), len(qVars)) {
		return r.gcdWithin(shared, p, q)
	}
	units, ok := r.unitsOf(shared, p, q)
	if !ok {
		return one
	}
	a, b := r.rescale(p, units, (*big.Rat).Quo), r.rescale(q, units, (*big.Rat).Quo)
	if live := r.varsOfGCD(shared, a, b); len(live) < len(shared) {
		return r.gcdWithin(live, p, q)
	}
	if len(q) < len(p) {
		p, q = q, p
	}
	if _, ok := r.Div(q, p); ok {
		return p
	}
	g := r.heuristicGCD(a, b, shared)
	if len(g) < 2 {
		return one
	}
	_, g = r.Primitive(r.rescale(g, units, (*big.Rat).Mul))
	return g
}

// gcdWithin proposes the greatest common factor that has only the given variables.
// It divides each coefficient with respect to the others.
func (r *Ring) gcdWithin(vars []int, polys ...Poly) Poly {
	if len(vars) == 0 {
		return one
	}
	var parts []Poly
	for _, p := range polys {
		r.Spend(len(p))
		index := map[string]int{}
		for _, t := range p {
			var inside, outside Monomial
			for _, power := range t.Mono {
				if slices.Contains(vars, power.Var) {
					inside = append(inside, power)
				} else {
					outside = append(outside, power)
				}
			}
			key := string(outside.AppendKey(nil))
			if _, ok := index[key]; !ok {
				index[key], parts = len(parts), append(parts, nil)
			}
			parts[index[key]] = append(parts[index[key]], Term{t.Coef, inside})
		}
	}
	slices.SortStableFunc(parts, func(a, b Poly) int { return len(a) - len(b) })
	_, g := r.Primitive(parts[0])
	for _, part := range parts[1:] {
		if len(g) < 2 {
			break
		}
		_, part = r.Primitive(part)
		g = r.guessGCD(g, part)
	}
	return g
}

// unitsOf gives for each variable the greatest exponent of which all of its
// exponents are multiples, unless a multiple passes maxGCDDegree.
func (r *Ring) unitsOf(vars []int, polys ...Poly) (map[int]Exponent, bool) {
	units := make(map[int]Exponent, len(vars))
	for _, p := range polys {
		r.Spend(len(p))
		for _, t := range p {
			for _, power := range t.Mono {
				units[power.Var] = gcdExponent(units[power.Var], power.Exp)
			}
		}
	}
	for _, v := range vars {
		for _, p := range polys {
			if p.Degree(v).Cmp(units[v].Times(maxGCDDegree)) > 0 {
				return nil, false
			}
		}
	}
	return units, true
}

// Deflate writes polynomials in v alone as Dense ones in v^unit, for the greatest such unit.
// If the exponents are whole and whole is set, the unit is 1.
func (r *Ring) Deflate(v int, whole bool, polys ...Poly) (unit Exponent, dense []Dense) {
	units, ok := r.unitsOf([]int{v}, polys...)
	if unit = units[v]; !ok || len(units) != 1 || unit.Sign() == 0 {
		r.GiveUp()
	}
	if whole && unit.IsWhole() {
		unit = Whole(1)
	}
	for _, p := range polys {
		var d Dense
		for _, t := range slices.Backward(p) {
			for degree := r.SmallInt(new(big.Rat).Quo(t.Mono.Degree(v).Rat(), unit.Rat()).Num()); len(d) < degree; {
				r.Spend(1)
				d = append(d, ratZero)
			}
			d = append(d, t.Coef)
		}
		dense = append(dense, d)
	}
	return unit, dense
}

func gcdExponent(e, f Exponent) Exponent {
	if e.rare != nil || f.rare != nil {
		return NewExponent(GCDRat(e.Rat(), f.Rat()))
	}
	for f.ticks != 0 {
		e.ticks, f.ticks = f.ticks, e.ticks%f.ticks
	}
	return e
}

// rescale multiplies or divides each exponent by its variable's unit, which keeps the order.
func (r *Ring) rescale(p Poly, units map[int]Exponent, op func(z, x, y *big.Rat) *big.Rat) Poly {
	scaled := make(Poly, len(p))
	for i, t := range p {
		scaled[i] = Term{t.Coef, slices.Clone(t.Mono)}
		for j, power := range t.Mono {
			if unit := units[power.Var]; unit != Whole(1) {
				r.Spend(2)
				scaled[i].Mono[j].Exp = NewExponent(op(new(big.Rat), power.Exp.Rat(), unit.Rat()))
			}
		}
	}
	return scaled
}

// heuristicGCD is the method of Char, Geddes and Gonnet: set a variable to a large
// integer, take the gcd there, and read the polynomial from its digits. The
// coefficients and exponents are integers. It returns nil if it fails.
func (r *Ring) heuristicGCD(p, q Poly, vars []int) Poly {
	content := ratZero
	for _, t := range slices.Concat(p, q) {
		r.Spend(cost(ratBits(t.Coef)))
		content = GCDRat(content, t.Coef)
	}
	if len(vars) == 0 {
		return Const(content)
	}
	shrink := Term{Coef: new(big.Rat).Inv(content)}
	p, q = r.Scale(p, shrink), r.Scale(q, shrink)
	v := vars[0]
	pDegree, _ := p.Degree(v).Int()
	qDegree, _ := q.Degree(v).Int()
	base := new(big.Int).Lsh(big.NewInt(29), uint(min(p.height(), q.height())))
	for range 4 {
		base.Add(base.Mul(base, big.NewInt(37)), big.NewInt(12))
		if base.BitLen()*max(pDegree, qDegree) > maxGCDBits {
			return nil
		}
		a, b := r.evaluate(p, v, base), r.evaluate(q, v, base)
		if len(a) == 0 || len(b) == 0 {
			continue
		}
		image := r.heuristicGCD(a, b, vars[1:])
		if image == nil {
			return nil
		}
		g := r.fromDigits(image, v, base)
		scale, _ := r.Primitive(g)
		g = r.Scale(g, Term{Coef: new(big.Rat).Inv(scale.Coef)})
		if _, ok := r.Div(p, g); !ok {
			continue
		}
		if _, ok := r.Div(q, g); ok {
			return r.Scale(g, Term{Coef: content})
		}
	}
	return nil
}

// height is the bits of the largest coefficient.
func (p Poly) height() int {
	bits := 0
	for _, t := range p {
		bits = max(bits, ratBits(t.Coef))
	}
	return bits
}

func (r *Ring) evaluate(p Poly, v int, at *big.Int) Poly {
	var value Poly
	for _, s := range p.Slices(v) {
		k, _ := s.Exp.Int()
		value = r.Add(value, r.Scale(s.Coef, Term{Coef: r.powRat(new(big.Rat).SetInt(at), k)}))
	}
	return value
}

// fromDigits undoes evaluate, for coefficients below half of the base.
func (r *Ring) fromDigits(image Poly, v int, base *big.Int) Poly {
	var terms []Term
	half := new(big.Int).Rsh(base, 1)
	for _, t := range image {
		rest := new(big.Int).Set(t.Coef.Num())
		for k := 0; rest.Sign() != 0; k++ {
			r.Spend(cost(rest.BitLen()))
			digit := new(big.Int)
			rest.DivMod(rest.Add(rest, half), base, digit)
			terms = append(terms, Term{new(big.Rat).SetInt(digit.Sub(digit, half)), t.Mono.Mul(Var(v)[0].Mono.Pow(k))})
		}
	}
	return r.Collect(terms)
}
