// Package limit finds one-sided limits by truncated asymptotic series, each with a
// bound on the order of what was cut off. The proof checker trusts it.
package limit

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Facts answers questions about expressions in the other variables, for all their values at once.
type Facts struct {
	// Sign is 1 or -1 for a real that certainly has that sign, and otherwise 0.
	Sign func(expr.Node) int
	// IsZero reports whether a real is certainly 0.
	IsZero func(expr.Node) bool
	// Analytic reports whether the function of one number is certainly analytic at c.
	Analytic func(op expr.Op, c expr.Node) bool
	Spend    func(work int64)
}

type expander struct {
	Facts
	g     *expr.Graph
	x     expr.Node
	unit  scale
	order int64 // the number of terms of each Taylor series
	known map[expr.Node]series
}

type unknown struct{}

func giveUp() { panic(unknown{}) }

// orders are the lengths of Taylor series to try. Short ones are cheap, and longer ones outlast cancellation.
var orders = []int64{1, 2, 3, 5}

// Of returns the limit of f as x tends to end, from above or from below, with the other
// variables fixed. The end and the limit may be infinite. Near the end, every
// sub-expression of f must be a finite real. It returns expr.None if it cannot tell.
func Of(g *expr.Graph, f, x, end expr.Node, fromAbove bool, facts Facts) expr.Node {
	for _, order := range orders {
		e := &expander{Facts: facts, g: g, x: x, order: order}
		if value := e.limit(f, end, fromAbove); value != expr.None {
			return value
		}
	}
	return expr.None
}

func (e *expander) limit(f, end expr.Node, fromAbove bool) (value expr.Node) {
	defer func() {
		if r := recover(); r == (unknown{}) {
			value = expr.None
		} else if r != nil {
			panic(r)
		}
	}()
	g, side := e.g, int64(-1)
	if fromAbove {
		side = 1
	}
	e.unit = e.scaleOf(power, g.Int(0))
	x := e.monomial(g.Int(-side), e.scaleOf(power, g.Int(1)))
	if !g.IsInf(end, 1) && !g.IsInf(end, -1) {
		x = e.add(e.constant(end), e.monomial(g.Int(side), e.scaleOf(power, g.Int(-1))))
	}
	e.known = map[expr.Node]series{e.x: x}
	s := e.expand(f)
	switch e.diverges(s) {
	case 1:
		return g.Inf()
	case -1:
		return g.NegInf()
	}
	_, c, _ := e.parts(s)
	return c
}

func (e *expander) expand(n expr.Node) series {
	s, ok := e.known[n]
	if !ok {
		s = e.compute(n)
		e.known[n] = s
	}
	return s
}

// nodeWork is the rough price of expanding a node, in products of intervals.
const nodeWork = 50

func (e *expander) compute(n expr.Node) series {
	g, op, args := e.g, e.g.Op(n), e.g.Args(n)
	e.Spend(nodeWork)
	if !g.DependsOn(n, e.x) {
		return e.collect(e.constant(n).terms)
	}
	switch op {
	case expr.OpAdd:
		return e.add(e.expand(args[0]), e.expand(args[1]))
	case expr.OpSub:
		return e.add(e.expand(args[0]), e.expand(g.Neg(args[1])))
	case expr.OpNeg:
		return e.mul(e.constant(g.Int(-1)), e.expand(args[0]))
	case expr.OpMul:
		return e.mul(e.expand(args[0]), e.expand(args[1]))
	case expr.OpDiv:
		return e.mul(e.expand(args[0]), e.pow(e.expand(args[1]), g.Int(-1)))
	case expr.OpPowInt:
		if k := g.Aux(n); k >= 2 {
			return e.mul(e.expand(g.PowInt(args[0], k/2)), e.expand(g.PowInt(args[0], k-k/2)))
		}
		return e.pow(e.expand(args[0]), g.Int(int64(g.Aux(n))))
	case expr.OpSqrt:
		return e.pow(e.expand(args[0]), g.Frac(1, 2))
	case expr.OpPow:
		if !g.DependsOn(args[1], e.x) {
			return e.pow(e.expand(args[0]), args[1])
		}
		return e.exp(e.mul(e.expand(args[1]), e.log(e.expand(args[0]))))
	case expr.OpExp:
		return e.exp(e.expand(args[0]))
	case expr.OpLog:
		return e.log(e.expand(args[0]))
	case expr.OpLog1p:
		return e.log(e.expand(g.Add(g.Int(1), args[0])))
	case expr.OpXLogX, expr.OpXLogY:
		return e.mul(e.expand(args[0]), e.log(e.expand(args[len(args)-1])))
	case expr.OpAbs:
		lead, _ := e.factor(e.expand(args[0]))
		return e.mul(e.constant(g.Int(int64(e.sign(lead.coef)))), e.expand(args[0]))
	}
	if !op.IsUnary() && op != expr.OpPolygamma {
		giveUp()
	}
	return e.function(n)
}

// pow raises a series to a constant power, which must be whole unless the series is positive.
func (e *expander) pow(s series, exponent expr.Node) series {
	g := e.g
	if len(s.terms) == 0 && s.rest != nil && e.sign(exponent) > 0 {
		rest := e.raise(*s.rest, exponent)
		return series{rest: &rest}
	}
	lead, small := e.factor(s)
	if _, whole := g.IntValue(exponent); !whole && e.sign(lead.coef) < 0 {
		giveUp()
	}
	near1 := e.taylor(func(u expr.Node) expr.Node { return g.Pow(u, exponent) }, g.Int(1), small)
	return e.mul(e.monomial(g.Pow(lead.coef, exponent), e.raise(lead.scale, exponent)), near1)
}

// logarithms are the logarithms of the first three factors of a scale: t^2, t and log t.
func (e *expander) logarithms() [3]scale {
	return [3]scale{e.scaleOf(power, e.g.Int(2)), e.scaleOf(power, e.g.Int(1)), e.scaleOf(power+1, e.g.Int(1))}
}

func (e *expander) log(s series) series {
	lead, small := e.factor(s)
	if e.sign(lead.coef) < 0 || !e.isZero(lead.scale[3]) {
		giveUp()
	}
	terms := []term{{e.g.Log(lead.coef), e.unit}}
	for i, logarithm := range e.logarithms() {
		terms = append(terms, term{lead.scale[i], logarithm})
	}
	return e.add(e.collect(terms), e.taylor(e.g.Log, e.g.Int(1), small))
}

// negligiblePower stands for faster than every power. Any is sound, and this outweighs those of usual claims.
const negligiblePower = -64

func (e *expander) exp(s series) series {
	g, logarithms := e.g, e.logarithms()
	growth, fits := e.unit, s.rest == nil || e.compare(*s.rest, e.unit) < 0
	for _, t := range s.terms {
		matched := e.compare(t.scale, e.unit) <= 0
		for i, logarithm := range logarithms {
			if !matched && e.compare(t.scale, logarithm) == 0 {
				growth[i], matched = t.coef, true
			}
		}
		fits = fits && matched
	}
	if !fits {
		// An exponent that falls faster than every multiple of log t beats every power.
		if e.diverges(s) >= 0 || e.compare(s.terms[0].scale, logarithms[2]) <= 0 {
			giveUp()
		}
		rest := e.scaleOf(power, g.Int(negligiblePower))
		return series{rest: &rest}
	}
	_, c, small := e.parts(s)
	return e.mul(e.monomial(g.Exp(c), growth), e.taylor(g.Exp, g.Int(0), small))
}
