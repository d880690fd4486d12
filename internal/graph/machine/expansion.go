package machine

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// Taylor's formula on growths: f(c + u) = Σ f_j(c)·u^j over j < n, plus f_n(ξ)·u^n, where f_j
// is the j-th derivative over j! and ξ lies between c and c + u.

// sharpOrder lets two terms past the leading one cancel, as those of (t + 1/2)·log(1 + 1/t) - 1 do.
const sharpOrder = 3

// taylorSum adds up the formula, from its coefficients. The last is that of the remainder.
func (k *growthKind) taylorSum(coefs []quantity, u growth) growth {
	n, power := len(coefs)-1, u
	sum := k.flat(coefs[0])
	for j := 1; j < n; j++ {
		if j > 1 {
			power = k.mul(power, u)
		}
		sum = k.add(sum, k.mul(k.flat(coefs[j]), power))
	}
	return k.add(sum, k.mul(k.flat(coefs[n]), k.powInt(k.of(k.h.collapse(u.terms)), n)))
}

// nearLimit expands a function of a bounded x around x's flat term. It shows the zero of sin(1/t) or of 1 - cos(1/t).
func (k *growthKind) nearLimit(op expr.Op, x growth, values bigBox) growth {
	if !x.values.IsBounded() || !values.IsBounded() || op == expr.OpAbs || op == expr.OpSign || op == expr.OpFloor || op == expr.OpNear {
		return growth{}
	}
	c, rest := k.h.apart(x.terms)
	expand := func(at bigBox) []bigBox {
		value := k.h.unary(op, at)
		return k.taylor.smooth(value, value, k.taylor.expand(op, []bigBox{at, bigOne}, value)).c
	}
	n, over := k.taylor.order, expand(bigival.Hull(c.bigBox, x.values))
	if len(over) <= n || len(rest) == 0 {
		return growth{}
	}
	coefs := []quantity{k.h.applied(op, c)}
	for j, coef := range k.taylor.expand(op, []bigBox{c.bigBox, bigOne}, coefs[0].bigBox)[1:n] {
		coefs = append(coefs, k.h.coefficientAt(op, j+1, c, coef))
	}
	return k.taylorSum(append(coefs, unnamed(over[n])), k.of(rest...))
}

// smallShare is the greatest |u|, times the power that 1 + u is raised to, at which an expansion beats a plain range.
const smallShare = 0.25

// factored writes x as lead·(1 + u), with a small u. Where it cannot, lead is all of x and u has no terms.
func (k *growthKind) factored(x growth, power bigBox) (lead growthTerm, u growth) {
	if lead = x.terms[0]; k.sharp && len(x.terms) > 1 && lead.coef.isConstant() && hasSign(lead.coef.bigBox) {
		var shares []growthTerm
		for _, term := range x.terms[1:] {
			shares = append(shares, growthTerm{k.h.combine(expr.OpDiv, term.coef, lead.coef), term.zip(lead.exponents, k.h.minus)})
		}
		u = k.of(shares...)
		size := k.h.mul(k.h.unary(expr.OpAbs, u.values), bigival.Max(bigOne, k.h.unary(expr.OpAbs, power), 0))
		if !u.isFlat() && bigival.LessEq(size, bigival.Point(smallShare)).Holds() {
			return lead, u
		}
	}
	return k.h.collapse(x.terms), growth{}
}

// raised is x^p, for an x that is not flat.
func (k *growthKind) raised(x growth, p quantity) growth {
	lead, u := k.factored(x, p.bigBox)
	if lead.coef = k.h.combine(expr.OpPow, lead.coef, p); !lead.coef.IsReal() {
		return growth{}
	}
	for i := range lead.exponents {
		lead.exponents[i] = k.h.times(lead.exponents[i], p)
	}
	if u.terms == nil {
		return k.of(lead)
	}
	// The coefficient of order j of v^p is choose(p, j)·v^(p-j).
	coefs, left := []quantity{oneQuantity}, p
	for j := 1; j <= sharpOrder; j++ {
		coefs = append(coefs, k.h.combine(expr.OpDiv, k.h.times(coefs[j-1], left), unnamed(bigival.Point(float64(j)))))
		left = k.h.minus(left, oneQuantity)
	}
	between := k.h.add(bigOne, bigival.Hull(bigZero, u.values))
	coefs[sharpOrder] = unnamed(k.h.mul(coefs[sharpOrder].bigBox, k.h.binary(expr.OpPow, between, left.bigBox)))
	return k.mul(k.of(lead), k.taylorSum(coefs, u))
}

func (k *growthKind) logarithm(x growth) growth {
	lead, u := k.factored(x, bigOne)
	if !isPositive(lead.coef.bigBox) {
		return growth{}
	}
	terms := []growthTerm{{k.h.applied(expr.OpLog, lead.coef), flatEnvelope}}
	for i, e := range scaleEnvelopes {
		terms = append(terms, growthTerm{lead.exponents[i], e})
	}
	// The last scale is a share of the one before it.
	last := k.h.mul(lead.exponents[scaleLogLogLog].bigBox, k.h.ratio[scaleLogLogLog][scaleLogLog])
	log := k.of(append(terms, growthTerm{unnamed(last), scaleEnvelopes[scaleLogLog]})...)
	if u.terms == nil {
		return log
	}
	if rest := k.nearLimit(expr.OpLog1p, u, u.values); rest.terms != nil {
		return k.add(log, rest)
	}
	return growth{}
}
