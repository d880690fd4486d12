package multipliers

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// Kind is the form of a Reason.
type Kind int

// The kinds of Reason.
const (
	Number    Kind = iota // Value, which is positive
	Slack                 // the gap of Hypothesis
	Vanishing             // the gap of Hypothesis, an equation, times Poly
	Squared               // the square of Poly
	Sum                   // of the Parts
	Product               // of the Parts
	Power                 // the one of Parts to the Exponent, which may be negative
)

// Reason is a formula whose form shows that it is not negative under the hypotheses.
type Reason struct {
	Kind       Kind
	Value      *big.Rat
	Hypothesis int
	Poly       poly.Poly
	Exponent   int
	Parts      []*Reason
}

func product(parts ...*Reason) *Reason { return &Reason{Kind: Product, Parts: parts} }

func raised(r *Reason, k int) *Reason { return &Reason{Kind: Power, Exponent: k, Parts: []*Reason{r}} }

// strength is what the form of a Reason shows.
type strength int

const (
	unknownSign strength = iota // it may divide by 0
	notNegative
	positive
)

// strength takes the gaps of the strict hypotheses for positive.
func (r *Reason) strength(strict func(hypothesis int) bool) strength {
	switch {
	case r == nil:
		return unknownSign
	case r.Kind == Slack && !strict(r.Hypothesis), r.Kind == Vanishing, r.Kind == Squared:
		return notNegative
	case r.Kind == Power && r.Exponent == 0:
		return positive
	}
	least, most := positive, unknownSign
	for _, part := range r.Parts {
		s := part.strength(strict)
		least, most = min(least, s), max(most, s)
	}
	switch {
	case r.Kind == Sum && least > unknownSign:
		return most
	case r.Kind == Power && r.Exponent < 0 && least < positive:
		return unknownSign
	}
	return least
}

// signed says that a formula is sign times its reason. With no reason, the sign is not known.
type signed struct {
	sign   int
	reason *Reason
}

func (c *chart) isStrict(hypothesis int) bool { return c.hypotheses[hypothesis].Relation == Above }

// isInterior takes the ends of the ranges for open.
func (c *chart) isInterior(hypothesis int) bool { return c.isStrict(hypothesis) || c.ends[hypothesis] }

// strictSign is that of f inside the ranges, or 0.
func (c *chart) strictSign(f poly.Frac) signed {
	if s := c.signOf(f); s.reason.strength(c.isInterior) == positive {
		return s
	}
	return signed{}
}

// signOf finds the sign of f, which is not 0, from those of its factors.
func (c *chart) signOf(f poly.Frac) signed {
	if f.IsZero() {
		return signed{}
	}
	s := c.signOfProduct(f)
	if s.reason == nil {
		s = c.signOfProduct(c.Factorise(f))
	}
	return s
}

func (c *chart) signOfProduct(f poly.Frac) signed {
	whole := signed{f.Coef.Sign(), product(&Reason{Kind: Number, Value: new(big.Rat).Abs(f.Coef)})}
	for _, factor := range Factors(f) {
		part, even := c.signOfFactor(factor.Poly), factor.Power%2 == 0
		switch {
		case part.reason != nil && !even:
			whole.sign *= part.sign
		case part.reason == nil && even && factor.Power > 0:
			part.reason, factor.Power = &Reason{Kind: Squared, Poly: factor.Poly}, factor.Power/2
		case part.reason == nil:
			return signed{}
		}
		whole.reason.Parts = append(whole.reason.Parts, raised(part.reason, factor.Power))
	}
	return whole
}

// maxElevation is how often a polynomial is multiplied by the sum of the distances to the ends, to
// make its coefficients agree in sign (Pólya). It is the most by which Find raises a degree.
const maxElevation = 4

// signOfFactor tries the hypotheses, and then expansions in the last parameter, whose
// coefficients hold only earlier ones.
func (c *chart) signOfFactor(p poly.Poly) (best signed) {
	key := string(p.AppendKey(nil))
	if known, ok := c.signs[key]; ok {
		return known
	}
	c.signs[key] = signed{}
	defer func() { c.signs[key] = best }()
	rank := func(s signed) strength { return s.reason.strength(c.isStrict) + s.reason.strength(c.isInterior) }
	settles := func(s signed) bool {
		if rank(s) > rank(best) {
			best = s
		}
		return rank(best) == 2*positive
	}
	f, vars := c.Frac(p), p.Vars()
	for _, i := range c.scalars {
		if settles(c.fromHypothesis(p, i)) {
			return best
		}
	}
	var x *parameter
	for _, candidate := range c.parameters {
		if slices.Contains(vars, candidate.v) {
			x = candidate
		}
	}
	switch {
	case x == nil || slices.ContainsFunc(vars, func(v int) bool { return c.parameter(v) == nil }):
		return best
	case x.equation != nil:
		settles(c.atEquation(f, x))
		return best
	case x.lower == nil && x.upper == nil:
		settles(c.termwise(f, x.v, func(k int) *Reason {
			if k%2 != 0 {
				return nil
			}
			return raised(&Reason{Kind: Squared, Poly: poly.Var(x.v)}, k/2)
		}))
		return best
	}
	for _, e := range []*end{x.lower, x.upper} {
		if e != nil && settles(c.termwise(c.substitute(f, x.v, c.Sum(e.at, variable(x.v).Times(big.NewRat(int64(e.inward), 1)))), x.v,
			func(k int) *Reason { return raised(e.distance, k) })) {
			return best
		}
	}
	for elevation := 0; elevation <= maxElevation && best.reason == nil; elevation++ {
		settles(c.elevated(f, x, elevation))
	}
	return best
}

// fromHypothesis serves where p is a factor of a gap, whose other factors have signs.
func (c *chart) fromHypothesis(p poly.Poly, i int) signed {
	h := c.hypotheses[i]
	c.Spend(1)
	if h.Relation == Equal || !slices.ContainsFunc(Factors(h.Gap), func(f poly.Factor) bool { return f.Power == 1 && f.Poly.Cmp(p) == 0 }) {
		return signed{}
	}
	rest := c.signOfProduct(c.Quotient(c.Frac(p), h.Gap))
	if rest.reason != nil {
		rest.reason = product(rest.reason, &Reason{Kind: Slack, Hypothesis: i})
	}
	return rest
}

// termwise serves where the coefficients of the powers of v agree in sign.
func (c *chart) termwise(f poly.Frac, v int, power func(k int) *Reason) signed {
	c.poll()
	num, _ := c.Expand(f)
	sum := signed{0, &Reason{Kind: Sum}}
	for _, s := range num.Slices(v) {
		part := c.signOf(c.Quotient(c.Frac(s.Coef), f.Denominator()))
		if part.reason == nil || part.sign == -sum.sign || power(whole(s.Exp)) == nil {
			return signed{}
		}
		sum.sign, sum.reason.Parts = part.sign, append(sum.reason.Parts, product(part.reason, power(whole(s.Exp))))
	}
	return sum
}

// elevated uses Bernstein's basis between two ends, and otherwise multiplies by a power of 1 plus the distance.
func (c *chart) elevated(f poly.Frac, x *parameter, elevation int) signed {
	num, _ := c.Expand(f)
	degree, total := elevation, &Reason{Kind: Sum, Parts: []*Reason{{Kind: Number, Value: ratOne}, x.anyEnd().distance}}
	power := func(k int) *Reason { return raised(x.anyEnd().distance, k) }
	if x.width != nil {
		degree, total = elevation+whole(num.Degree(x.v)), x.width
		power = func(k int) *Reason { return product(raised(x.lower.distance, k), raised(x.upper.distance, degree-k)) }
	}
	s := c.termwise(c.Product(c.substitute(f, x.v, x.value), c.Power(c.Sum(fracOne, variable(x.v)), degree)), x.v, power)
	if s.reason != nil {
		s.reason = product(s.reason, raised(total, -degree))
	}
	return s
}

// atEquation serves where a parameter equals a formula in the earlier ones.
func (c *chart) atEquation(f poly.Frac, x *parameter) signed {
	there := c.substitute(f, x.v, x.value)
	s := c.signOf(there)
	if there.IsZero() {
		s = signed{1, &Reason{Kind: Vanishing, Hypothesis: x.equation.hypothesis}}
	}
	quotient := c.Quotient(c.Difference(f, there), c.hypotheses[x.equation.hypothesis].Gap)
	below := c.signOf(quotient.Denominator())
	if s.reason == nil || below.reason == nil {
		return signed{}
	}
	num, _ := c.Expand(quotient.Times(big.NewRat(int64(s.sign*below.sign), 1)))
	zero := product(&Reason{Kind: Vanishing, Hypothesis: x.equation.hypothesis, Poly: num}, raised(below.reason, -1))
	return signed{s.sign, &Reason{Kind: Sum, Parts: []*Reason{s.reason, zero}}}
}
