package machine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// growth encloses a function of t for all t past a start.
type growth struct {
	values bigBox
	// terms add up to the function. They are nil unless it is real at every such t.
	terms []growthTerm
	// whole says that its values are integers.
	whole bool
}

// growthKind is arithmetic on growths. It bounds the tails of integrals and series,
// and, with x = end ± 1/t, the singularities at their ends.
type growthKind struct {
	h      *horizon
	meter  *Meter
	taylor *taylorKind[bigBox]
	// sharp keeps more terms of each expansion, so that they can cancel.
	sharp bool
}

// growthWork is about what one operation costs, in those of plain enclosures.
const growthWork = 40

func newGrowthKind(start bigBox, prec uint, m *Meter, sharp bool) *growthKind {
	return &growthKind{newHorizon(start, prec), m, newTaylorKind[bigBox](bigKind(prec), pick(sharp, sharpOrder, 2), m), sharp}
}

func (k *growthKind) of(terms ...growthTerm) growth {
	k.meter.Work += growthWork
	x := growth{values: bigZero, terms: k.h.gathered(terms)}
	for _, term := range x.terms {
		x.values = k.h.add(x.values, k.h.valuesOf(term))
	}
	if len(x.terms) > 1 && !x.values.IsBounded() {
		x.values = bigival.Intersect(x.values, k.h.valuesOf(k.h.collapse(x.terms)))
	}
	return x
}

func (k *growthKind) fromBig(x bigBox) growth { return k.flat(unnamed(x)) }

func (k *growthKind) flat(x quantity) growth {
	if !x.IsReal() {
		return growth{values: x.bigBox}
	}
	z := k.of(growthTerm{x, flatEnvelope})
	z.whole = x.IsPoint() && x.Lo().IsInt()
	return z
}

// level is a flat x as a quantity.
func (x growth) level() quantity {
	if len(x.terms) == 1 && x.terms[0].coef.name != nil {
		return x.terms[0].coef
	}
	return unnamed(x.values)
}

func (k *growthKind) number(v float64) growth { return k.fromBig(bigival.Point(v)) }
func (k *growthKind) rat(r *big.Rat) growth   { return k.flat(rationalQuantity(r, k.precision())) }
func (k *growthKind) precision() uint         { return k.h.precision() }
func (k *growthKind) isPoint(x growth) bool   { return k.h.isPoint(x.values) }
func (k *growthKind) toBig(x growth) bigBox   { return x.values }

func (k *growthKind) add(x, y growth) growth { return k.binary(expr.OpAdd, x, y) }
func (k *growthKind) sub(x, y growth) growth { return k.binary(expr.OpSub, x, y) }
func (k *growthKind) mul(x, y growth) growth { return k.binary(expr.OpMul, x, y) }
func (k *growthKind) div(x, y growth) growth { return k.binary(expr.OpDiv, x, y) }
func (k *growthKind) neg(x growth) growth    { return k.mul(k.number(-1), x) }
func (k *growthKind) exp(x growth) growth    { return k.unary(expr.OpExp, x) }
func (k *growthKind) log(x growth) growth    { return k.unary(expr.OpLog, x) }

// isFlat reports whether nothing is known of x but its values.
func (x growth) isFlat() bool {
	return len(x.terms) == 0 || len(x.terms) == 1 && x.terms[0].leading() == scales
}

// settle joins the plain enclosure of an operation with its form as terms, if it has one.
func (k *growthKind) settle(values bigBox, form growth) growth {
	if form.terms == nil || values.IsPoint() {
		return k.fromBig(values)
	}
	form.values = bigival.Intersect(form.values, values)
	return form
}

func (k *growthKind) hull(x, y growth) growth {
	switch values := bigival.Hull(x.values, y.values); {
	case x.values.IsEmpty():
		return y
	case x.isFlat() && y.isFlat():
		return k.fromBig(values)
	default:
		share := k.fromBig(bigUnit)
		return k.settle(values, k.add(k.mul(share, x), k.mul(share, y)))
	}
}

func (k *growthKind) compare(op expr.Op, x, y growth) outcome.Truth {
	truth := k.h.compare(op, x.values, y.values)
	if truth == outcome.CanHold|outcome.CanFail && x.terms != nil && y.terms != nil {
		return k.h.compare(op, k.sub(x, y).values, bigZero)
	}
	return truth
}

func (k *growthKind) powInt(x growth, n int) growth {
	values := k.h.powInt(x.values, n)
	power := unnamed(bigival.Point(float64(n)))
	if x.isFlat() {
		return k.settle(values, k.flat(k.h.combine(expr.OpPow, x.level(), power)))
	}
	// The full product lets the terms of a polynomial cancel later.
	isLoose := func(t growthTerm) bool {
		return t.leading() < scaleLog || !t.exponents[scaleLog].IsPoint() || t.leading() < scales && !hasSign(t.coef.bigBox)
	}
	if (n == 2 || n == 3) && !slices.ContainsFunc(x.terms, isLoose) {
		z := k.mul(x, x)
		if n == 3 {
			z = k.mul(z, x)
		}
		return k.settle(values, z)
	}
	return k.settle(values, k.raised(x, power))
}

func (k *growthKind) binary(op expr.Op, x, y growth) growth {
	if op == expr.OpMin || op == expr.OpMax {
		switch {
		case k.compare(expr.OpLessEq, x, y).Holds():
			return pick(op == expr.OpMin, x, y)
		case k.compare(expr.OpLessEq, y, x).Holds():
			return pick(op == expr.OpMin, y, x)
		}
	}
	if x.isFlat() && y.isFlat() {
		return k.flat(k.h.combine(op, x.level(), y.level()))
	}
	values := k.h.binary(op, x.values, y.values)
	if x.terms == nil || y.terms == nil {
		return k.fromBig(values)
	}
	z := k.settle(values, k.binaryForm(op, x, y))
	z.whole = x.whole && y.whole && (op == expr.OpAdd || op == expr.OpSub || op == expr.OpMul)
	return z
}

func (k *growthKind) binaryForm(op expr.Op, x, y growth) growth {
	switch op {
	case expr.OpAdd:
		return k.of(slices.Concat(x.terms, y.terms)...)
	case expr.OpSub:
		return k.add(x, k.neg(y))
	case expr.OpMul:
		return k.of(k.h.product(x.terms, y.terms)...)
	case expr.OpDiv:
		return k.mul(x, k.powInt(y, -1))
	case expr.OpMin, expr.OpMax:
		if !k.h.binary(op, x.values, y.values).IsBounded() || x.values.IsBounded() && y.values.IsBounded() {
			return k.hull(x, y)
		}
	case expr.OpXLogY:
		return k.mul(x, k.log(y))
	case expr.OpPow:
		switch {
		case y.isFlat():
			return k.raised(x, y.level())
		case isNegative(x.values) && y.whole:
			return k.mul(k.fromBig(k.h.sub(bigUnit, bigUnit)), k.binary(op, k.neg(x), y))
		case isPositive(x.values):
			return k.exp(k.mul(y, k.log(x)))
		}
	case expr.OpChoose:
		rest := k.sub(x, y)
		if isNegative(rest.values) {
			return k.number(0)
		}
		if bigival.LessEq(bigZero, y.values).Holds() && bigival.LessEq(bigZero, rest.values).Holds() {
			logFactorial := func(n growth) growth { return k.unary(expr.OpLgamma, k.add(n, k.number(1))) }
			return k.exp(k.sub(logFactorial(x), k.add(logFactorial(y), logFactorial(rest))))
		}
	}
	return growth{}
}
