package limit

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// maxTerms is how many terms a series keeps: one more than the longest Taylor series.
const maxTerms = 6

// A scale stands for exp(s[0]*t^2 + s[1]*t) * t^s[2] * log(t)^s[3], as t grows.
// So scales multiply by adding, and compare in dictionary order.
type scale [4]expr.Node

const power = 2 // the index of the power of t

type term struct {
	coef  expr.Node
	scale scale
}

// A series is the sum of its terms, largest first, plus O(rest) unless rest is nil.
// Coefficients are finite reals that do not depend on t.
type series struct {
	terms []term
	rest  *scale
}

func (e *expander) scaleOf(index int, exponent expr.Node) scale {
	zero := e.g.Int(0)
	s := scale{zero, zero, zero, zero}
	s[index] = exponent
	return s
}

func (e *expander) monomial(coef expr.Node, s scale) series {
	if e.g.IsInt(coef, 0) {
		return series{}
	}
	return series{terms: []term{{coef, s}}}
}

func (e *expander) constant(c expr.Node) series { return e.monomial(c, e.unit) }

func (e *expander) times(a, b scale) scale {
	for i := range a {
		a[i] = e.g.Add(a[i], b[i])
	}
	return a
}

func (e *expander) raise(a scale, exponent expr.Node) scale {
	for i := range a {
		a[i] = e.g.Mul(a[i], exponent)
	}
	return a
}

// compare is the order of growth of two scales.
func (e *expander) compare(a, b scale) int {
	e.Spend(2)
	for i := range a {
		if a[i] == b[i] {
			continue
		}
		if x, ok := e.g.RatValue(a[i]); ok {
			if y, ok := e.g.RatValue(b[i]); ok {
				return x.Cmp(y)
			}
		}
		if gap := e.g.Sub(a[i], b[i]); !e.isZero(gap) {
			return e.sign(gap)
		}
	}
	return 0
}

func (e *expander) isZero(n expr.Node) bool {
	if r, ok := e.g.RatValue(n); ok {
		return r.Sign() == 0
	}
	return e.Sign(n) == 0 && e.IsZero(n)
}

// sign is that of a number that must be certainly positive or certainly negative.
func (e *expander) sign(n expr.Node) int {
	sign := e.Sign(n)
	if sign == 0 {
		giveUp()
	}
	return sign
}

// collect sorts and merges terms, and drops those that the largest of the rests absorbs.
func (e *expander) collect(terms []term, rests ...*scale) series {
	var sum series
	for _, r := range rests {
		if r != nil && (sum.rest == nil || e.compare(*r, *sum.rest) > 0) {
			sum.rest = r
		}
	}
	terms = slices.DeleteFunc(terms, func(t term) bool { return sum.rest != nil && e.compare(t.scale, *sum.rest) <= 0 })
	slices.SortStableFunc(terms, func(a, b term) int { return e.compare(b.scale, a.scale) })
	for len(terms) > 0 {
		next := terms[0]
		if len(sum.terms) == maxTerms {
			sum.rest = &next.scale
			break
		}
		for terms = terms[1:]; len(terms) > 0 && e.compare(terms[0].scale, next.scale) == 0; terms = terms[1:] {
			next.coef = e.g.Add(next.coef, terms[0].coef)
		}
		if !e.isZero(next.coef) {
			sum.terms = append(sum.terms, next)
		}
	}
	return sum
}

func (e *expander) add(a, b series) series {
	return e.collect(slices.Concat(a.terms, b.terms), a.rest, b.rest)
}

// termProductWork is the rough price of the five nodes that a product of terms builds.
const termProductWork = 60

func (e *expander) mul(a, b series) series {
	var terms []term
	for _, x := range a.terms {
		for _, y := range b.terms {
			e.Spend(termProductWork)
			terms = append(terms, term{e.g.Mul(x.coef, y.coef), e.times(x.scale, y.scale)})
		}
	}
	product := func(x, y *scale) *scale {
		if x == nil || y == nil {
			return nil
		}
		s := e.times(*x, *y)
		return &s
	}
	return e.collect(terms, product(a.rest, b.size()), product(b.rest, a.size()))
}

// size is a scale that bounds the series, or nil if that is exactly 0.
func (s series) size() *scale {
	if len(s.terms) > 0 {
		return &s.terms[0].scale
	}
	return s.rest
}

// parts splits a series into its terms that grow, its constant, and what tends to 0.
func (e *expander) parts(s series) (large []term, c expr.Node, small series) {
	if s.rest != nil && e.compare(*s.rest, e.unit) >= 0 {
		giveUp()
	}
	c, small.rest = e.g.Int(0), s.rest
	for _, t := range s.terms {
		switch order := e.compare(t.scale, e.unit); {
		case order > 0:
			large = append(large, t)
		case order == 0:
			c = t.coef
		default:
			small.terms = append(small.terms, t)
		}
	}
	return large, c, small
}

// diverges is the sign of the infinity that s tends to, or 0 if no term of s grows.
func (e *expander) diverges(s series) int {
	if len(s.terms) == 0 || e.compare(s.terms[0].scale, e.unit) <= 0 {
		return 0
	}
	return e.sign(s.terms[0].coef)
}

// factor writes s as lead * (1 + small), with a leading coefficient that is not 0.
func (e *expander) factor(s series) (lead term, small series) {
	if len(s.terms) == 0 {
		giveUp()
	}
	lead = s.terms[0]
	e.sign(lead.coef)
	inverse := e.monomial(e.g.Div(e.g.Int(1), lead.coef), e.raise(lead.scale, e.g.Int(-1)))
	return lead, e.mul(series{s.terms[1:], s.rest}, inverse)
}

// coefficientWork is the rough price of a derivative and a substitution.
const coefficientWork = 200

// taylor expands f(c + small), for an f that is analytic at c.
func (e *expander) taylor(f func(expr.Node) expr.Node, c expr.Node, small series) series {
	g, u := e.g, e.g.Fresh()
	derivative, raised, factorial := f(u), e.constant(g.Int(1)), int64(1)
	var sum series
	for k := int64(1); k <= e.order && raised.size() != nil; k++ {
		if derivative == expr.None {
			giveUp()
		}
		e.Spend(coefficientWork)
		coef := g.Div(g.Substitute(derivative, map[expr.Node]expr.Node{u: c}), g.Int(factorial))
		sum = e.add(sum, e.mul(e.constant(coef), raised))
		derivative, raised, factorial = g.Diff(derivative, u), e.mul(raised, small), factorial*k
	}
	return e.add(sum, series{rest: raised.size()})
}
