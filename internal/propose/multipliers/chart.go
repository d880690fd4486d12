package multipliers

import (
	"math/big"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// end is a hypothesis that bounds a parameter by a formula in the earlier ones.
type end struct {
	hypothesis int
	at         poly.Frac
	// inward is 1 at a lower end and -1 at an upper one, and distance is inward*(parameter - at).
	inward   int
	distance *Reason
}

// parameter maps the inside of a range onto u > 0: (a, b) by (a + b*u)/(1 + u), and (a, inf) by
// a + u. With no end, u is the parameter. Both have the number v.
type parameter struct {
	v                      int
	lower, upper, equation *end
	width                  *Reason
	// value is the parameter in terms of u, and inverse is u. Both may hold earlier parameters.
	value, inverse poly.Frac
}

func (x *parameter) anyEnd() *end {
	if x.lower != nil {
		return x.lower
	}
	return x.upper
}

// chart is the parameters of a problem in an order, with the ranges that its hypotheses give them.
type chart struct {
	*arithmetic
	hypotheses []Condition
	// scalars lists the hypotheses that hold only parameters.
	scalars    []int
	parameters []*parameter
	// ends has the hypotheses that are ends, and implied those that follow from the ends.
	ends, implied map[int]bool
	signs         map[string]signed
}

// maxPermuted is the most parameters of which every order is tried.
const maxPermuted = 4

// bestChart chooses the order that leaves the fewest side conditions, and then the fewest ranges
// with two ends, which double the degrees.
func (a *arithmetic) bestChart(hypotheses []Condition, parameters []int) (best *chart) {
	var scalars []int
	coupled := false
	for i, h := range hypotheses {
		if vars := Variables(h.Gap); !slices.ContainsFunc(vars, func(v int) bool { return !slices.Contains(parameters, v) }) {
			scalars, coupled = append(scalars, i), coupled || len(vars) > 1
		}
	}
	orders := [][]int{parameters}
	switch n := len(parameters); {
	case coupled && n <= maxPermuted:
		for _, places := range combin.Permutations(n, n)[1:] {
			for i, place := range places {
				places[i] = parameters[place]
			}
			orders = append(orders, places)
		}
	case coupled:
		orders = append(orders, slices.Clone(parameters))
		slices.Reverse(orders[1])
	}
	least := 0
	for _, order := range orders {
		c := &chart{arithmetic: a, hypotheses: hypotheses, scalars: scalars, ends: map[int]bool{}, implied: map[int]bool{}}
		flaws := 0
		for _, v := range order {
			if c.add(v).width != nil {
				flaws++
			}
		}
		if flaws += len(order) * len(c.sides()); best == nil || flaws < least {
			best, least = c, flaws
		}
		if least == 0 {
			break
		}
	}
	return best
}

// sides lists the hypotheses on the parameters that are left over.
func (c *chart) sides() []int {
	return slices.DeleteFunc(slices.Clone(c.scalars), func(i int) bool { return c.ends[i] || c.implied[i] })
}

func (c *chart) parameter(v int) *parameter {
	if i := slices.IndexFunc(c.parameters, func(x *parameter) bool { return x.v == v }); i >= 0 {
		return c.parameters[i]
	}
	return nil
}

func (c *chart) add(v int) *parameter {
	x, u := &parameter{v: v}, variable(v)
	c.signs = map[string]signed{}
	for _, i := range c.scalars {
		switch e := c.solve(i, v); {
		case e == nil:
		case c.hypotheses[i].Relation == Equal:
			x.equation = e
		case e.inward > 0:
			x.lower = c.tighter(x.lower, e)
		default:
			x.upper = c.tighter(x.upper, e)
		}
	}
	if x.equation != nil {
		x.lower, x.upper = nil, nil
	}
	if x.lower != nil && x.upper != nil {
		if width := c.strictSign(c.Difference(x.upper.at, x.lower.at)); width.sign > 0 {
			x.width = width.reason
		} else {
			x.upper = nil
		}
	}
	switch e := x.anyEnd(); {
	case x.equation != nil:
		x.value, x.inverse = x.equation.at, u
	case x.width != nil:
		x.value = c.Quotient(c.Sum(x.lower.at, c.Product(x.upper.at, u)), c.Sum(fracOne, u))
		x.inverse = c.Quotient(c.Difference(u, x.lower.at), c.Difference(x.upper.at, u))
	case e != nil:
		inward := big.NewRat(int64(e.inward), 1)
		x.value, x.inverse = c.Sum(e.at, u.Times(inward)), c.Difference(u, e.at).Times(inward)
	default:
		x.value, x.inverse = u, u
	}
	for _, e := range []*end{x.lower, x.upper, x.equation} {
		if e != nil {
			c.ends[e.hypothesis], c.implied[e.hypothesis] = true, false
		}
	}
	c.parameters, c.signs = append(c.parameters, x), map[string]signed{}
	return x
}

// solve reads a hypothesis as an end of v, if it is linear in v and holds no later parameter.
func (c *chart) solve(i, v int) *end {
	gap := c.hypotheses[i].Gap
	vars := Variables(gap)
	if !slices.Contains(vars, v) || slices.ContainsFunc(vars, func(other int) bool { return other != v && c.parameter(other) == nil }) {
		return nil
	}
	num, den := c.Expand(gap)
	if whole(num.Degree(v)) != 1 || whole(den.Degree(v)) != 0 {
		return nil
	}
	parts := num.Slices(v)
	slope := c.Quotient(c.Frac(parts[len(parts)-1].Coef), gap.Denominator())
	s := c.strictSign(slope)
	if s.reason == nil {
		return nil
	}
	return &end{i, c.Difference(variable(v), c.Quotient(gap, slope)), s.sign, product(&Reason{Kind: Slack, Hypothesis: i}, raised(s.reason, -1))}
}

// tighter is the end that implies the other, or else the first.
func (c *chart) tighter(first, second *end) *end {
	if first == nil {
		return second
	}
	apart := c.Difference(second.at, first.at)
	switch order := c.signOf(apart).sign * first.inward; {
	case order > 0, apart.IsZero() && c.isStrict(second.hypothesis):
		first, second = second, first
	case order == 0 && !apart.IsZero():
		return first
	}
	c.implied[second.hypothesis] = true
	return first
}

// push writes a formula of the parameters in terms of the u.
func (c *chart) push(f poly.Frac) poly.Frac {
	for _, x := range slices.Backward(c.parameters) {
		f = c.substitute(f, x.v, x.value)
	}
	return f
}

// pull undoes push.
func (c *chart) pull(f poly.Frac) poly.Frac {
	for _, x := range c.parameters {
		f = c.substitute(f, x.v, x.inverse)
	}
	return f
}

// isPositive reports whether a polynomial in the u is positive by its form.
func (c *chart) isPositive(p poly.Poly) bool {
	strict := false
	for _, t := range p {
		bounded := true
		for _, power := range t.Mono {
			x := c.parameter(power.Var)
			if x == nil || x.anyEnd() == nil && whole(power.Exp)%2 != 0 {
				return false
			}
			bounded = bounded && x.anyEnd() != nil
		}
		if strict = strict || bounded; t.Coef.Sign() < 0 {
			return false
		}
	}
	return strict
}

// form is a gap as a polynomial in the u and the unknowns. It is the gap times two positive
// formulas, one in the parameters and one in the u.
type form struct {
	poly              poly.Poly
	ofParameters, ofU poly.Frac
}

// formOf fails if a denominator has no known sign.
func (c *chart) formOf(gap poly.Frac) (f form, ok bool) {
	below := c.strictSign(gap.Denominator())
	f.ofParameters, f.ofU = gap.Denominator().Times(big.NewRat(int64(below.sign), 1)), fracOne
	if below.reason == nil {
		return f, false
	}
	pushed := c.push(c.Product(gap, f.ofParameters))
	for _, factor := range Factors(pushed) {
		if factor.Power < 0 || c.isPositive(factor.Poly) {
			f.ofU = c.Product(f.ofU, c.power(factor.Poly, -factor.Power))
		}
	}
	// A denominator of the chart is positive, though its factors need not be.
	if s := c.strictSign(c.pull(pushed.Denominator())); s.sign < 0 {
		f.ofU = f.ofU.Neg()
	}
	f.poly, _ = c.Expand(c.Product(pushed, f.ofU))
	c.poll()
	return f, true
}
