package dist

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Support is where a law's values lie, in the terms of a problem.Var.
type Support struct {
	Lo, Hi expr.Node
	expr.Ends
	Integer bool
	// Values, if there are any, lists the atoms. They may coincide.
	Values []expr.Node
}

// law is a named distribution with a density, or with a mass on 0, 1, 2...
// Its methods may assume that its parameters are in range.
type law interface {
	parameters() []node
	support() Support
	// mass is for an x in the closed support.
	mass(x node) mass
	// tails gives P(X <= x) and P(X > x), for an x of the support below its upper end.
	tails(x node) (atMost, above node)
	// moment is the mean of m where the condition finite holds; elsewhere that of |m|
	// is infinite. The value is None if there is no closed form.
	moment(m monomial) (value, finite node)
	variance() node
	// entropy is None if there is no closed form.
	entropy() node
}

// density is a law with a density that is positive inside its support.
type density interface {
	law
	// centre is a point in the bulk of the law, where quadrature should look.
	centre() node
	// integrate is the mean of f, in a variable whose scale is 1.
	integrate(f func(x node) node) node
}

// monomial is x^power·exp(linear·x + square·x²).
type monomial struct {
	power          int
	linear, square node
}

// mass is a probability or a density at one point.
type mass struct {
	value node
	// log is None unless it is more accurate than the log of value. It counts only where value > 0.
	log node
	// isZero is the condition value == 0. It is often settled by the parameters alone.
	isZero node
}

func (b *Builder) massOfLog(log node) mass { return mass{b.g.Exp(log), log, b.g.Bool(false)} }

func (b *Builder) plainMass(value node) mass {
	return mass{value, expr.None, b.g.Equal(value, b.zero)}
}

func (b *Builder) positiveMass(value node) mass { return mass{value, expr.None, b.g.Bool(false)} }

// logOf is the log of a mass that is not 0.
func (b *Builder) logOf(m mass) node {
	if m.log != expr.None {
		return m.log
	}
	return b.g.Log(m.value)
}

// masked is m where inside holds, and 0 elsewhere.
func (b *Builder) masked(inside node, m mass) mass {
	return mass{b.g.If(inside, m.value, b.zero), m.log, b.g.Or(b.g.Not(inside), m.isZero)}
}

// mixMasses is the weighted sum of masses.
func (b *Builder) mixMasses(weights []node, masses []mass) mass {
	if len(masses) == 1 && weights[0] == b.one {
		return masses[0]
	}
	var values, zeros []node
	for i, m := range masses {
		values = append(values, b.g.Mul(weights[i], m.value))
		zeros = append(zeros, b.g.Or(b.g.Equal(weights[i], b.zero), m.isZero))
	}
	sum := mass{b.g.Total(values...), expr.None, b.g.And(zeros...)}
	if len(masses) == 1 && masses[0].log != expr.None {
		sum.log = b.g.Add(b.g.Log(weights[0]), masses[0].log)
	}
	return sum
}

// productOfMasses is the mass of independent coordinates.
func (b *Builder) productOfMasses(masses []mass) mass {
	product := mass{
		value:  b.g.Product(slicex.Map(masses, func(m mass) node { return m.value })...),
		isZero: b.g.Or(slicex.Map(masses, func(m mass) node { return m.isZero })...),
		log:    expr.None,
	}
	for _, m := range masses {
		if m.log != expr.None {
			product.log = b.g.Total(slicex.Map(masses, b.logOf)...)
			break
		}
	}
	return product
}

// within is the condition that a finite x lies between the ends.
func (b *Builder) within(x, lo, hi node, ends expr.Ends) node {
	order := func(x, y node, open bool) node {
		switch {
		case b.g.IsInf(x, -1) || b.g.IsInf(y, 1):
			return b.g.Bool(true)
		case open:
			return b.g.Less(x, y)
		}
		return b.g.LessEq(x, y)
	}
	return b.g.And(order(lo, x, ends.LoOpen), order(x, hi, ends.HiOpen))
}

// inClosure is the condition that a finite x lies in the closed support.
func (b *Builder) inClosure(s Support, x node) node {
	inside := b.within(x, s.Lo, s.Hi, expr.Ends{})
	if s.Integer {
		return b.g.And(inside, b.g.IsInteger(x))
	}
	return inside
}

// tailsAt is l.tails for any finite x, which must be whole if the law's values are.
func (b *Builder) tailsAt(l law, x node) (atMost, above node) {
	g, s := b.g, l.support()
	pastLo := b.within(x, s.Lo, g.Inf(), expr.Ends{LoOpen: !s.Integer})
	beforeHi := b.within(x, g.NegInf(), s.Hi, expr.Ends{HiOpen: true})
	atMost, above = l.tails(x)
	return g.If(pastLo, g.If(beforeHi, atMost, b.one), b.zero), g.If(pastLo, g.If(beforeHi, above, b.zero), b.one)
}

// longestWrittenSum is the most terms that a sum with constant ends is written out to.
const longestWrittenSum = 64

// fromZero folds f over the integers 0..last.
func (b *Builder) fromZero(op expr.Op, last node, f func(k node) node) node {
	n, ok := b.g.IntValue(last)
	if !ok || n > longestWrittenSum {
		return b.g.Fold(op, b.zero, last, f)
	}
	var terms []node
	for k := range n + 1 {
		terms = append(terms, f(b.g.Int(k)))
	}
	return b.g.Combine(op, terms)
}

func (b *Builder) whole(k int) node { return b.g.Int(int64(k)) }

func (b *Builder) lgamma(x node) node { return b.g.Unary(expr.OpLgamma, x) }
func (b *Builder) expm1(x node) node  { return b.g.Unary(expr.OpExpm1, x) }

func (b *Builder) binomialCoefficient(n, k int) node {
	return b.g.Binary(expr.OpChoose, b.whole(n), b.whole(k))
}

// stepped is x·(x + step)·(x + 2·step)..., with k factors.
func (b *Builder) stepped(x node, k, step int) node {
	factors := make([]node, k)
	for i := range factors {
		factors[i] = b.g.Add(x, b.whole(i*step))
	}
	return b.g.Product(factors...)
}

// power is x^k for a finite x.
func (b *Builder) power(x node, k int) node {
	if k == 0 {
		return b.one
	}
	return b.g.PowInt(x, k)
}
