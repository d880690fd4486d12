package dist

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// Binomial is the number of successes in n trials.
func (b *Builder) Binomial(n, p expr.Node) *Dist {
	return &Dist{
		law:    binomial{b, n, p, b.g.Sub(b.one, p), false},
		checks: []check{b.count(n, "the n of Binomial"), b.probability(p, "the p of Binomial")},
	}
}

// Poisson has the given mean, which may be 0.
func (b *Builder) Poisson(rate expr.Node) *Dist {
	return &Dist{law: poisson{b, rate}, checks: []check{b.nonNegative(rate, "the rate of Poisson")}}
}

// fromFalling gives E[X^power] from the means of the falling factorials of X,
// through Stirling's numbers of the second kind.
func (b *Builder) fromFalling(power int, falling func(j int) node) node {
	stirling := []node{b.one}
	for n := 1; n <= power; n++ {
		stirling = append(stirling, b.zero)
		for j := n; j > 0; j-- {
			stirling[j] = b.g.Add(b.g.Mul(b.whole(j), stirling[j]), stirling[j-1])
		}
		stirling[0] = b.zero
	}
	var terms []node
	for j := min(1, power); j <= power; j++ {
		terms = append(terms, b.g.Mul(stirling[j], falling(j)))
	}
	return b.g.Total(terms...)
}

type binomial struct {
	*Builder
	// q is 1 - p, in a form that is accurate when it is small.
	n, p, q node
	// interior says that p is neither 0 nor 1.
	interior bool
}

// mostExactTrials keeps choose(n, k) within float64.
const mostExactTrials = 1000

func (l binomial) parameters() []node { return []node{l.n, l.p} }
func (l binomial) support() Support   { return Support{Lo: l.zero, Hi: l.n, Integer: true} }
func (l binomial) variance() node     { return l.g.Product(l.n, l.p, l.q) }
func (l binomial) entropy() node      { return expr.None }

func (l binomial) mass(k node) mass {
	g := l.g
	rest := l.minus(l.n, k)
	logFactorial := func(x node) node { return l.lgamma(g.Add(x, l.one)) }
	ways := g.Sub(logFactorial(l.n), g.Add(logFactorial(k), logFactorial(rest)))
	log := g.Total(ways, g.XLogY(k, l.p), g.XLogY(rest, l.q))
	exact := g.Product(g.Binary(expr.OpChoose, l.n, k), g.Pow(l.p, k), g.Pow(l.q, rest))
	m := mass{g.If(g.LessEq(l.n, g.Int(mostExactTrials)), exact, g.Exp(log)), log, g.Bool(false)}
	if n, ok := g.IntValue(l.n); ok && n <= longestWrittenSum {
		m.log = expr.None
	}
	if !l.interior {
		m.isZero = g.Or(g.And(g.Equal(l.p, l.zero), g.Less(l.zero, k)), g.And(g.Equal(l.p, l.one), g.Less(k, l.n)))
	}
	return m
}

func (l binomial) tails(k node) (atMost, above node) {
	successes, failures := l.g.Add(k, l.one), l.g.Sub(l.n, k)
	return l.g.BetaI(failures, successes, l.q), l.g.BetaI(successes, failures, l.p)
}

func (l binomial) moment(m monomial) (value, finite node) {
	g := l.g
	if m.square != l.zero {
		return expr.None, expr.None
	}
	tilted := g.Mul(l.p, g.Exp(m.linear))
	return l.fromFalling(m.power, func(j int) node {
		falling := g.Mul(l.stepped(l.n, j, -1), l.power(tilted, j))
		if m.linear == l.zero {
			return falling
		}
		return g.Mul(falling, g.Pow(g.Add(l.q, tilted), g.Sub(l.n, l.whole(j))))
	}), g.Bool(true)
}

type poisson struct {
	*Builder
	rate node
}

func (l poisson) parameters() []node { return []node{l.rate} }
func (l poisson) support() Support   { return Support{Lo: l.zero, Hi: l.g.Inf(), Integer: true} }
func (l poisson) variance() node     { return l.rate }
func (l poisson) entropy() node      { return expr.None }

func (l poisson) mass(k node) mass {
	g := l.g
	if n, ok := g.IntValue(k); ok && 0 <= n && n <= longestWrittenSum {
		scale := g.Div(l.power(l.rate, int(n)), l.stepped(l.one, int(n), 1))
		return mass{g.Mul(scale, g.Exp(g.Neg(l.rate))), g.Sub(g.Log(scale), l.rate), l.isZero(k)}
	}
	log := g.Sub(g.Sub(g.XLogY(k, l.rate), l.rate), l.lgamma(g.Add(k, l.one)))
	return mass{g.Exp(log), log, l.isZero(k)}
}

func (l poisson) isZero(k node) node {
	return l.g.And(l.g.Equal(l.rate, l.zero), l.g.Less(l.zero, k))
}

func (l poisson) tails(k node) (atMost, above node) {
	g := l.g
	if n, ok := g.IntValue(k); ok && n <= longestWrittenSum {
		atMost = l.fromZero(expr.OpSum, k, func(j node) node { return l.mass(j).value })
		if n == 0 {
			return atMost, g.Neg(l.expm1(g.Neg(l.rate)))
		}
		return atMost, g.Sub(l.one, atMost)
	}
	above = g.Binary(expr.OpGammaP, g.Add(k, l.one), l.rate)
	return g.Sub(l.one, above), above
}

func (l poisson) moment(m monomial) (value, finite node) {
	g := l.g
	if m.square != l.zero {
		return expr.None, expr.None
	}
	tilted, scale := g.Mul(l.rate, g.Exp(m.linear)), l.one
	if m.linear != l.zero {
		scale = g.Exp(g.Mul(l.rate, l.expm1(m.linear)))
	}
	return g.Mul(scale, l.fromFalling(m.power, func(j int) node { return l.power(tilted, j) })), g.Bool(true)
}

// geometric gives k the mass (1 - e^theta)·e^(k·theta).
type geometric struct {
	*Builder
	theta node
}

func (l geometric) parameters() []node { return []node{l.theta} }
func (l geometric) support() Support   { return Support{Lo: l.zero, Hi: l.g.Inf(), Integer: true} }

func (l geometric) mean() node { return l.g.Div(l.one, l.expm1(l.g.Neg(l.theta))) }

// atZero is the mass at 0.
func (l geometric) atZero() node { return l.g.Neg(l.expm1(l.theta)) }

func (l geometric) variance() node {
	return l.g.Div(l.g.Frac(1, 4), l.g.Square(l.g.Unary(expr.OpSinh, l.g.Half(l.theta))))
}

func (l geometric) entropy() node {
	return l.g.Neg(l.g.Add(l.g.Log(l.atZero()), l.g.Mul(l.theta, l.mean())))
}

func (l geometric) mass(k node) mass {
	return l.massOfLog(l.g.Add(l.g.Mul(k, l.theta), l.g.Log(l.atZero())))
}

func (l geometric) tails(k node) (atMost, above node) {
	log := l.g.Mul(l.g.Add(k, l.one), l.theta)
	return l.g.Neg(l.expm1(log)), l.g.Exp(log)
}

func (l geometric) moment(m monomial) (value, finite node) {
	g := l.g
	if m.square != l.zero {
		return expr.None, expr.None
	}
	tilted := geometric{l.Builder, g.Add(l.theta, m.linear)}
	value = l.fromFalling(m.power, func(j int) node { return g.Mul(l.stepped(l.one, j, 1), l.power(tilted.mean(), j)) })
	if m.linear == l.zero {
		return value, g.Bool(true)
	}
	return g.Mul(g.Div(l.atZero(), tilted.atZero()), value), g.Less(tilted.theta, l.zero)
}
