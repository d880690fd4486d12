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
}

// growthWork is about what one operation costs, in those of plain enclosures.
const growthWork = 40

func newGrowthKind(start bigBox, prec uint, m *Meter) *growthKind {
	return &growthKind{newHorizon(start, prec), m, newTaylorKind[bigBox](bigKind(prec), 2, m)}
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

func (k *growthKind) fromBig(x bigBox) growth {
	if !x.IsReal() {
		return growth{values: x}
	}
	z := k.of(growthTerm{x, flatEnvelope})
	z.whole = x.IsPoint() && x.Lo().IsInt()
	return z
}

func (k *growthKind) number(v float64) growth { return k.fromBig(bigival.Point(v)) }
func (k *growthKind) rat(r *big.Rat) growth   { return k.fromBig(k.h.rat(r)) }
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
	if x.isFlat() {
		return k.fromBig(values)
	}
	// The full product lets the terms of a polynomial cancel later.
	isLoose := func(t growthTerm) bool {
		return t.leading() < scaleLog || !t.exponents[scaleLog].IsPoint() || t.leading() < scales && !isPositive(t.coef) && !isNegative(t.coef)
	}
	if (n == 2 || n == 3) && !slices.ContainsFunc(x.terms, isLoose) {
		z := k.mul(x, x)
		if n == 3 {
			z = k.mul(z, x)
		}
		return k.settle(values, z)
	}
	return k.settle(values, k.raised(x, bigival.Point(float64(n))))
}

// raised is x^p, for an x that is not flat.
func (k *growthKind) raised(x growth, p bigBox) growth {
	term := k.h.collapse(x.terms)
	term.coef = k.h.binary(expr.OpPow, term.coef, p)
	if !term.coef.IsReal() {
		return growth{}
	}
	for i := range term.exponents {
		term.exponents[i] = k.h.mul(term.exponents[i], p)
	}
	return k.of(term)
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
	values := k.h.binary(op, x.values, y.values)
	if x.terms == nil || y.terms == nil || x.isFlat() && y.isFlat() {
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
			return k.raised(x, y.values)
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

func (k *growthKind) polygamma(x growth, n int) growth {
	values := k.h.polygamma(x.values, n)
	if n > 0 || x.isFlat() || !isPositive(x.values) {
		return k.fromBig(values)
	}
	// log x - 1/x < digamma(x) < log x.
	return k.settle(values, k.sub(k.log(x), k.div(k.fromBig(bigUnit), x)))
}

func (k *growthKind) unary(op expr.Op, x growth) growth {
	if op == expr.OpFloor && x.whole {
		return x
	}
	if op == expr.OpNeg {
		return k.neg(x)
	}
	values := k.h.unary(op, x.values)
	if x.isFlat() {
		return k.fromBig(values)
	}
	form := k.nearLimit(op, x, values)
	if form.terms == nil {
		form = k.unaryForm(op, x)
	}
	return k.settle(values, form)
}

// nearLimit is Taylor's formula f(c + u) = f(c) + f'(c)·u + c₂(ξ)·u², where c is the flat
// term of a bounded x. It shows the zero of sin(1/t) or of 1 - cos(1/t).
func (k *growthKind) nearLimit(op expr.Op, x growth, values bigBox) growth {
	if !x.values.IsBounded() || !values.IsBounded() || op == expr.OpAbs || op == expr.OpSign || op == expr.OpFloor || op == expr.OpNear {
		return growth{}
	}
	c, rest := bigZero, []growthTerm{}
	for _, term := range x.terms {
		if term.leading() == scales {
			c = k.h.add(c, term.coef)
		} else {
			rest = append(rest, term)
		}
	}
	expand := func(at bigBox) []bigBox {
		value := k.h.unary(op, at)
		return k.taylor.smooth(value, value, k.taylor.expand(op, []bigBox{at, bigOne}, value)).c
	}
	over := expand(bigival.Hull(c, x.values))
	if len(over) < 3 || len(rest) == 0 {
		return growth{}
	}
	value := k.h.unary(op, c)
	u, slope := k.of(rest...), k.taylor.expand(op, []bigBox{c, bigOne}, value)[1]
	return k.add(k.add(k.fromBig(value), k.mul(k.fromBig(slope), u)), k.mul(k.fromBig(over[2]), k.powInt(k.of(k.h.collapse(rest)), 2)))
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
		return k.of(growthTerm{k.h.unary(op, term.coef), term.exponents})
	case expr.OpFloor:
		return k.sub(x, k.fromBig(bigUnit))
	case expr.OpSqrt:
		return k.raised(x, bigHalf)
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
		return k.sub(k.fromBig(k.h.mul(pi, bigHalf)), k.nearLimit(op, k.powInt(x, -1), bigUnit))
	case expr.OpErfc:
		// x·√π·exp(x²)·erfc(x) lies between 1 - 1/(2x²) and 1.
		square := k.powInt(x, 2)
		series := k.sub(one, k.div(share, k.mul(two, square)))
		return k.div(k.mul(k.exp(k.neg(square)), series), k.mul(x, k.fromBig(k.h.unary(expr.OpSqrt, pi))))
	case expr.OpLgamma:
		if x.values.IsBounded() {
			return k.sub(k.unary(op, k.add(x, one)), k.log(x))
		}
		// Stirling: the remainder lies between 0 and 1/(12x).
		main := k.sub(k.mul(k.sub(x, k.number(0.5)), k.log(x)), x)
		constant := k.fromBig(k.h.mul(bigHalf, k.h.log(k.h.add(pi, pi))))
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
	z := growthTerm{bigOne, flatEnvelope}
	for _, term := range x.terms {
		if values := k.h.valuesOf(term); values.IsBounded() {
			z.coef = k.h.mul(z.coef, k.h.exp(values))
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
		z.exponents[scale] = k.h.add(z.exponents[scale], shares[scale])
	}
	return k.of(z)
}

func (k *growthKind) logarithm(x growth) growth {
	term := k.h.collapse(x.terms)
	if !isPositive(term.coef) {
		return growth{}
	}
	terms := []growthTerm{{k.h.log(term.coef), flatEnvelope}}
	for i, e := range scaleEnvelopes {
		terms = append(terms, growthTerm{term.exponents[i], e})
	}
	// log log t is a falling share of log t.
	logLog := k.h.mul(term.exponents[scaleLogLog], k.h.ratio[scaleLogLog][scaleLog])
	return k.of(append(terms, growthTerm{logLog, scaleEnvelopes[scaleLog]})...)
}

// farTail encloses the integral of the body, times the weight t^weight, over t from start
// on, where the bound variable is offset + sign·t^power. For a series it encloses the sum.
func (bf *bigFold) farTail(start, offset bigBox, sign, power, weight float64) bigBox {
	k := newGrowthKind(start, bf.prec, bf.Meter)
	series := bf.in.Op == expr.OpSum
	inputs := make([]growth, len(bf.inputs))
	inputs[0] = k.of(growthTerm{offset, flatEnvelope}, growthTerm{bigival.Point(sign), powerOfT(power, 0)})
	inputs[0].whole = series
	for i, x := range bf.inputs[1:] {
		inputs[i+1] = k.fromBig(x)
	}
	body := newEvaluator[growth](bf.in.Fold.Body, k, bf.Meter, true)
	body.Run(inputs)
	f := body.Value(0)
	if f.terms == nil {
		return pick(isSettled(f.values), f.values, meanOf(k.h.mul(f.values, positives)))
	}
	return k.h.tail(k.h.product(f.terms, []growthTerm{{bigOne, powerOfT(weight, 0)}}), series)
}
