package machine

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

func (k *growthKind) polygamma(x growth, n int) growth {
	values := k.h.polygamma(x.values, n)
	if n > 0 || x.isFlat() || !isPositive(x.values) {
		return k.fromBig(values)
	}
	// With θ in [0, 1], log x - digamma(x) is θ/x, and also 1/(2x) + 1/(12x²) - θ/(120x⁴).
	rest := k.div(k.fromBig(bigUnit), x)
	if k.sharp && !x.values.IsBounded() {
		rest = k.add(k.div(k.number(0.5), x), k.div(k.enveloped(x, 10), k.mul(k.number(12), k.powInt(x, 2))))
	}
	return k.settle(values, k.sub(k.log(x), rest))
}

// enveloped is 1 - θ/(c·x²), with θ in [0, 1].
func (k *growthKind) enveloped(x growth, c float64) growth {
	return k.sub(k.number(1), k.div(k.fromBig(bigUnit), k.mul(k.number(c), k.powInt(x, 2))))
}

func (k *growthKind) unary(op expr.Op, x growth) growth {
	if op == expr.OpFloor && x.whole {
		return x
	}
	if op == expr.OpNeg {
		return k.neg(x)
	}
	if x.isFlat() {
		return k.flat(k.h.applied(op, x.level()))
	}
	values := k.h.unary(op, x.values)
	var form growth
	// Factoring gives a logarithm's coefficients names by which they can cancel.
	if k.sharp && (op == expr.OpLog || op == expr.OpXLogX) && isPositive(x.values) && x.values.IsBounded() {
		if _, u := k.factored(x, bigOne); u.terms != nil {
			form = k.unaryForm(op, x)
		}
	}
	if form.terms == nil {
		form = k.nearLimit(op, x, values)
	}
	if form.terms == nil {
		form = k.unaryForm(op, x)
	}
	return k.settle(values, form)
}

func (k *growthKind) unaryForm(op expr.Op, x growth) growth {
	one, positive, negative := k.number(1), isPositive(x.values), isNegative(x.values)
	switch op {
	case expr.OpNear:
		return k.add(x, k.fromBig(bigival.Near(bigZero, k.precision())))
	case expr.OpAbs:
		if positive || negative {
			return pick(positive, x, k.neg(x))
		}
		term := k.h.collapse(x.terms)
		return k.of(growthTerm{k.h.applied(op, term.coef), term.exponents})
	case expr.OpFloor:
		return k.sub(x, k.fromBig(bigUnit))
	case expr.OpSqrt:
		return k.raised(x, unnamed(bigHalf))
	case expr.OpExp:
		return k.exponential(x)
	case expr.OpExpm1:
		return k.sub(k.exp(x), one)
	case expr.OpLog:
		return k.logarithm(x)
	case expr.OpLog1p:
		return k.log(k.add(one, x))
	case expr.OpXLogX:
		return k.mul(x, k.log(x))
	case expr.OpSoftplus:
		if positive {
			return k.add(x, k.unary(op, k.neg(x)))
		}
		return k.unary(expr.OpLog1p, k.exp(x))
	case expr.OpSinh, expr.OpCosh:
		return k.mul(k.number(0.5), k.binary(pick(op == expr.OpSinh, expr.OpSub, expr.OpAdd), k.exp(x), k.exp(k.neg(x))))
	case expr.OpErf:
		return k.sub(one, k.unary(expr.OpErfc, x))
	case expr.OpGamma:
		if positive {
			return k.exp(k.unary(expr.OpLgamma, x))
		}
	}
	switch {
	case positive:
		return k.positiveForm(op, x)
	case negative && (op == expr.OpTanh || op == expr.OpAtan):
		return k.neg(k.unary(op, k.neg(x)))
	case negative && op == expr.OpErfc:
		return k.sub(k.number(2), k.unary(op, k.neg(x)))
	}
	return growth{}
}

// positiveForm gives the bounds that hold for every x > 0.
func (k *growthKind) positiveForm(op expr.Op, x growth) growth {
	one, two, share, pi := k.number(1), k.number(2), k.fromBig(bigUnit), bigival.Pi(k.precision())
	switch op {
	case expr.OpTanh:
		return k.sub(one, k.div(two, k.add(one, k.exp(k.mul(two, x)))))
	case expr.OpAtan:
		return k.sub(k.flat(atomic(k.h.mul(pi, bigHalf), k.h.atomOf(recipe{op: expr.OpPi}))), k.nearLimit(op, k.powInt(x, -1), bigUnit))
	case expr.OpErfc:
		// x·√π·exp(x²)·erfc(x) lies between 1 - 1/(2x²) and 1.
		return k.div(k.mul(k.exp(k.neg(k.powInt(x, 2))), k.enveloped(x, 2)), k.mul(x, k.fromBig(k.h.unary(expr.OpSqrt, pi))))
	case expr.OpLgamma:
		if x.values.IsBounded() {
			return k.sub(k.unary(op, k.add(x, one)), k.log(x))
		}
		// Stirling: with θ in [0, 1], the remainder is θ/(12x), and also 1/(12x) - θ/(360x³).
		if k.sharp {
			share = k.enveloped(x, 30)
		}
		main := k.sub(k.mul(k.sub(x, k.number(0.5)), k.log(x)), x)
		constant := k.flat(atomic(k.h.mul(bigHalf, k.h.log(k.h.add(pi, pi))), k.h.atomOf(recipe{op: expr.OpLgamma})))
		return k.add(k.add(main, constant), k.div(share, k.mul(k.number(12), x)))
	case expr.OpLambertW:
		// 0 < W(x) <= log(1 + x).
		return k.mul(share, k.unary(expr.OpLog1p, x))
	}
	return growth{}
}

// exponential writes each unbounded term of x as a multiple of a scale. A falling term
// takes the fastest scale that it outruns, and any other the slowest that outruns it.
func (k *growthKind) exponential(x growth) growth {
	z := growthTerm{oneQuantity, flatEnvelope}
	for _, term := range x.terms {
		if values := k.h.valuesOf(term); values.IsBounded() {
			z.coef = k.h.times(z.coef, k.h.applied(expr.OpExp, pick(term.leading() == scales, term.coef, unnamed(values))))
			continue
		}
		var shares [len(scaleEnvelopes)]bigBox
		scale := scaleSquare
		for i, e := range scaleEnvelopes {
			if shares[i] = k.h.over(term, e); shares[i].Hi().Sign() < 0 {
				scale = i
				break
			}
			if shares[i].IsBounded() {
				scale = i
			}
		}
		z.exponents[scale] = k.h.plus(z.exponents[scale], pick(term.equals(scaleEnvelopes[scale]), term.coef, unnamed(shares[scale])))
	}
	return k.of(z)
}
