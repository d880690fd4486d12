package dist

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// Normal has the mean mu and the standard deviation sigma.
func (b *Builder) Normal(mu, sigma expr.Node) *Dist {
	return &Dist{
		law:    normal{b, mu, sigma},
		checks: []check{b.finite(mu, "the mean of Normal"), b.positive(sigma, "the sigma of Normal")},
	}
}

// Exponential has the mean 1/rate.
func (b *Builder) Exponential(rate expr.Node) *Dist {
	p := b.Gamma(b.one, rate)
	p.checks = []check{b.positive(rate, "the rate of Exponential")}
	return p
}

// Gamma has the mean shape/rate.
func (b *Builder) Gamma(shape, rate expr.Node) *Dist {
	p := b.gammaFamily(shape).At(b.g.Neg(rate))
	p.checks = []check{b.positive(shape, "the shape of Gamma"), b.positive(rate, "the rate of Gamma")}
	return p
}

// Beta has a density in proportion to x^(first-1)·(1-x)^(second-1).
func (b *Builder) Beta(first, second expr.Node) *Dist {
	return &Dist{
		law:    beta{b, first, second},
		checks: []check{b.positive(first, "the a of Beta"), b.positive(second, "the b of Beta")},
	}
}

// Uniform is uniform on [lo, hi], for lo < hi.
func (b *Builder) Uniform(lo, hi expr.Node) *Dist {
	return &Dist{law: uniform{b, lo, hi}, checks: []check{
		b.finite(lo, "the ends of Uniform"), b.finite(hi, "the ends of Uniform"),
		must(b.g.Less(lo, hi), "Uniform(a, b) needs a < b"),
	}}
}

// Laplace has a density in proportion to exp(-|x - mu|/scale).
func (b *Builder) Laplace(mu, scale expr.Node) *Dist {
	return &Dist{
		law:    laplace{b, mu, scale},
		checks: []check{b.finite(mu, "the mean of Laplace"), b.positive(scale, "the scale of Laplace")},
	}
}

var bothOpen = expr.Ends{LoOpen: true, HiOpen: true}

func (b *Builder) realLine() Support { return Support{Lo: b.g.NegInf(), Hi: b.g.Inf(), Ends: bothOpen} }

// against integrates weight·f from lo to hi.
func (b *Builder) against(lo, hi node, weight, f func(t node) node) node {
	return b.g.Fold(expr.OpIntegral, lo, hi, func(t node) node { return b.g.Mul(weight(t), f(t)) })
}

type normal struct {
	*Builder
	mu, sigma node
}

func (l normal) parameters() []node { return []node{l.mu, l.sigma} }
func (l normal) support() Support   { return l.realLine() }
func (l normal) centre() node       { return l.mu }
func (l normal) variance() node     { return l.g.Square(l.sigma) }
func (l normal) score(x node) node  { return l.g.Div(l.g.Sub(x, l.mu), l.sigma) }

func (l normal) logScale() node {
	return l.g.Add(l.g.Log(l.sigma), l.g.Half(l.g.Log(l.g.Mul(l.whole(2), l.g.Pi()))))
}

func (l normal) entropy() node { return l.g.Add(l.logScale(), l.g.Frac(1, 2)) }

func (l normal) mass(x node) mass {
	g, z := l.g, l.score(x)
	return mass{g.Div(g.NormalPDF(z), l.sigma), g.Sub(g.Neg(g.Half(g.Square(z))), l.logScale()), g.Bool(false)}
}

func (l normal) tails(x node) (atMost, above node) {
	return l.g.NormalCDF(l.score(x)), l.g.NormalCDF(l.g.Neg(l.score(x)))
}

func (l normal) integrate(f func(node) node) node {
	g := l.g
	return l.against(g.NegInf(), g.Inf(), g.NormalPDF, func(z node) node { return f(g.Add(l.mu, g.Mul(l.sigma, z))) })
}

// moment uses that the tilted law is normal too, with its variance divided by shrink.
func (l normal) moment(m monomial) (value, finite node) {
	g, variance := l.g, l.variance()
	mean, shrink, exponent := l.mu, l.one, l.zero
	if m.linear != l.zero {
		mean = g.Add(l.mu, g.Mul(m.linear, variance))
		exponent = g.Add(g.Mul(m.linear, l.mu), g.Half(g.Mul(g.Square(m.linear), variance)))
	}
	if m.square != l.zero {
		shrink = g.Sub(l.one, g.Product(l.whole(2), m.square, variance))
		exponent = g.Add(exponent, g.Mul(m.square, g.Square(l.mu)))
	}
	mean, variance = g.Div(mean, shrink), g.Div(variance, shrink)
	var terms []node
	for j := 0; 2*j <= m.power; j++ {
		pairings := g.Mul(l.binomialCoefficient(m.power, 2*j), l.stepped(l.one, j, 2))
		terms = append(terms, g.Product(pairings, l.power(variance, j), l.power(mean, m.power-2*j)))
	}
	scale := g.Div(g.Exp(g.Div(exponent, shrink)), g.Sqrt(shrink))
	return g.Mul(scale, g.Total(terms...)), g.Less(l.zero, shrink)
}

type gamma struct {
	*Builder
	shape, rate node
}

func (l gamma) parameters() []node { return []node{l.shape, l.rate} }
func (l gamma) support() Support   { return Support{Lo: l.zero, Hi: l.g.Inf(), Ends: bothOpen} }
func (l gamma) centre() node       { return l.g.Div(l.shape, l.rate) }
func (l gamma) variance() node     { return l.g.Div(l.shape, l.g.Square(l.rate)) }

// logScale is the log of the integral of x^(shape-1)·exp(-rate·x).
func (l gamma) logScale() node {
	return l.g.Sub(l.lgamma(l.shape), l.g.Mul(l.shape, l.g.Log(l.rate)))
}

func (l gamma) entropy() node {
	g := l.g
	skew := l.scaled(g.Sub(l.one, l.shape), g.Polygamma(l.shape, 0))
	return g.Total(l.shape, g.Neg(g.Log(l.rate)), l.lgamma(l.shape), skew)
}

func (l gamma) mass(x node) mass {
	g := l.g
	m := l.massOfLog(g.Sub(g.Sub(g.XLogY(g.Sub(l.shape, l.one), x), g.Mul(l.rate, x)), l.logScale()))
	if l.shape == l.one {
		m.value = g.Mul(l.rate, g.Exp(g.Neg(g.Mul(l.rate, x))))
	}
	return m
}

func (l gamma) tails(x node) (atMost, above node) {
	g, y := l.g, l.g.Mul(l.rate, x)
	if _, whole := g.IntValue(l.shape); whole {
		above, atMost = poisson{l.Builder, y}.tails(g.Sub(l.shape, l.one))
		return atMost, above
	}
	atMost = g.Binary(expr.OpGammaP, l.shape, y)
	return atMost, g.Sub(l.one, atMost)
}

func (l gamma) integrate(f func(node) node) node {
	g, standard := l.g, gamma{l.Builder, l.shape, l.one}
	weight := func(y node) node { return standard.mass(y).value }
	at := func(y node) node { return f(g.Div(y, l.rate)) }
	if l.shape == l.one {
		return l.against(l.zero, g.Inf(), weight, at)
	}
	return g.Add(l.against(l.zero, l.shape, weight, at), l.against(l.shape, g.Inf(), weight, at))
}

func (l gamma) moment(m monomial) (value, finite node) {
	g := l.g
	if m.square != l.zero {
		return expr.None, expr.None
	}
	tilted := g.Sub(l.rate, m.linear)
	value = g.Div(l.stepped(l.shape, m.power, 1), l.power(tilted, m.power))
	if m.linear == l.zero {
		return value, g.Bool(true)
	}
	return g.Mul(g.Pow(g.Div(l.rate, tilted), l.shape), value), g.Less(m.linear, l.rate)
}

type beta struct {
	*Builder
	first, second node
}

func (l beta) parameters() []node { return []node{l.first, l.second} }
func (l beta) support() Support   { return Support{Lo: l.zero, Hi: l.one, Ends: bothOpen} }
func (l beta) total() node        { return l.g.Add(l.first, l.second) }
func (l beta) centre() node       { return l.g.Div(l.first, l.total()) }
func (l beta) mirrored() beta     { return beta{l.Builder, l.second, l.first} }

func (l beta) variance() node {
	g := l.g
	return g.Div(g.Mul(l.first, l.second), g.Mul(g.Square(l.total()), g.Add(l.total(), l.one)))
}

// logScale is the log of the beta function.
func (l beta) logScale() node {
	return l.g.Sub(l.g.Add(l.lgamma(l.first), l.lgamma(l.second)), l.lgamma(l.total()))
}

// meanLog is E log X.
func (l beta) meanLog() node {
	return l.g.Sub(l.g.Polygamma(l.first, 0), l.g.Polygamma(l.total(), 0))
}

func (l beta) entropy() node {
	g := l.g
	return g.Total(l.logScale(), g.Mul(g.Sub(l.one, l.first), l.meanLog()), g.Mul(g.Sub(l.one, l.second), l.mirrored().meanLog()))
}

func (l beta) mass(x node) mass {
	g := l.g
	kernel := g.Add(g.XLogY(g.Sub(l.first, l.one), x), g.XLogY(g.Sub(l.second, l.one), g.Sub(l.one, x)))
	return l.massOfLog(g.Sub(kernel, l.logScale()))
}

func (l beta) tails(x node) (atMost, above node) {
	return l.g.BetaI(l.first, l.second, x), l.g.BetaI(l.second, l.first, l.g.Sub(l.one, x))
}

// integrate measures each half from its own end, where float64 is finest.
func (l beta) integrate(f func(node) node) node {
	half := func(side beta, at func(node) node) node {
		return l.against(l.zero, side.centre(), func(x node) node { return side.mass(x).value }, at)
	}
	return l.g.Add(half(l, f), half(l.mirrored(), func(y node) node { return f(l.g.Sub(l.one, y)) }))
}

func (l beta) moment(m monomial) (value, finite node) {
	if m.square != l.zero || m.linear != l.zero {
		return expr.None, expr.None
	}
	return l.g.Div(l.stepped(l.first, m.power, 1), l.stepped(l.total(), m.power, 1)), l.g.Bool(true)
}

type uniform struct {
	*Builder
	lo, hi node
}

func (l uniform) parameters() []node { return []node{l.lo, l.hi} }
func (l uniform) support() Support   { return Support{Lo: l.lo, Hi: l.hi} }
func (l uniform) centre() node       { return l.lo }
func (l uniform) width() node        { return l.g.Sub(l.hi, l.lo) }
func (l uniform) variance() node     { return l.g.Div(l.g.Square(l.width()), l.whole(12)) }
func (l uniform) entropy() node      { return l.g.Log(l.width()) }
func (l uniform) mass(node) mass     { return l.positiveMass(l.g.Div(l.one, l.width())) }

func (l uniform) tails(x node) (atMost, above node) {
	return l.g.Div(l.g.Sub(x, l.lo), l.width()), l.g.Div(l.g.Sub(l.hi, x), l.width())
}

func (l uniform) integrate(f func(node) node) node {
	return l.g.Div(l.g.Fold(expr.OpIntegral, l.lo, l.hi, f), l.width())
}

func (l uniform) moment(m monomial) (value, finite node) {
	g, t := l.g, m.linear
	// The closed form fills a gap at t = 0, where it shows no slope. The integral does.
	if m.square != l.zero || l.MovesThrough0(t) {
		return expr.None, expr.None
	}
	var terms []node
	for i := range m.power + 1 {
		terms = append(terms, g.Mul(l.power(l.lo, i), l.power(l.hi, m.power-i)))
	}
	plain := g.Div(g.Total(terms...), l.whole(m.power+1))
	// Integration by parts, one power at a time.
	span := g.Mul(t, l.width())
	value = g.Mul(g.Exp(g.Mul(t, l.lo)), g.Div(l.expm1(span), span))
	for k := 1; k <= m.power; k++ {
		at := func(x node) node { return g.Mul(g.PowInt(x, k), g.Exp(g.Mul(t, x))) }
		value = g.Sub(g.Div(g.Sub(at(l.hi), at(l.lo)), span), g.Div(g.Mul(l.whole(k), value), t))
	}
	return g.If(g.Equal(t, l.zero), plain, value), g.Bool(true)
}

type laplace struct {
	*Builder
	mu, scale node
}

func (l laplace) parameters() []node { return []node{l.mu, l.scale} }
func (l laplace) support() Support   { return l.realLine() }
func (l laplace) centre() node       { return l.mu }
func (l laplace) variance() node     { return l.g.Mul(l.whole(2), l.g.Square(l.scale)) }
func (l laplace) span() node         { return l.g.Mul(l.whole(2), l.scale) }
func (l laplace) entropy() node      { return l.g.Add(l.one, l.g.Log(l.span())) }

func (l laplace) decay(x node) node {
	return l.g.Neg(l.g.Div(l.g.Abs(l.g.Sub(x, l.mu)), l.scale))
}

func (l laplace) mass(x node) mass {
	g := l.g
	return mass{g.Div(g.Exp(l.decay(x)), l.span()), g.Sub(l.decay(x), g.Log(l.span())), g.Bool(false)}
}

func (l laplace) tails(x node) (atMost, above node) {
	g := l.g
	far := g.Half(g.Exp(l.decay(x)))
	near, left := g.Sub(l.one, far), g.Less(x, l.mu)
	return g.If(left, far, near), g.If(left, near, far)
}

func (l laplace) integrate(f func(node) node) node {
	g := l.g
	weight := func(y node) node { return g.Exp(g.Neg(y)) }
	side := func(op expr.Op) node {
		return l.against(l.zero, g.Inf(), weight, func(y node) node { return f(g.Binary(op, l.mu, g.Mul(l.scale, y))) })
	}
	return g.Half(g.Add(side(expr.OpAdd), side(expr.OpSub)))
}

// moment expands (mu + Y)^power, where Y is an exponential variable with a fair sign.
func (l laplace) moment(m monomial) (value, finite node) {
	g := l.g
	if m.square != l.zero {
		return expr.None, expr.None
	}
	tilt, shift := l.zero, l.one
	if m.linear != l.zero {
		tilt, shift = g.Mul(m.linear, l.scale), g.Exp(g.Mul(m.linear, l.mu))
	}
	terms := []node{g.Div(l.power(l.mu, m.power), g.Sub(l.one, g.Square(tilt)))}
	for j := 1; j <= m.power; j++ {
		sides := g.Sub(g.PowInt(g.Sub(l.one, tilt), -j-1), g.PowInt(g.Sub(g.Int(-1), tilt), -j-1))
		terms = append(terms, g.Product(l.stepped(l.whole(m.power), j, -1), l.power(l.mu, m.power-j), g.PowInt(l.scale, j), g.Half(sides)))
	}
	return g.Mul(shift, g.Total(terms...)), g.Less(g.Abs(tilt), l.one)
}
