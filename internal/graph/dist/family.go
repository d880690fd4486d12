package dist

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Family is an exponential family of laws of one number: exp(x·theta - psi(theta))·h(x).
type Family struct {
	b    *Builder
	name string
	// identity holds the nodes that tell two families of one name apart.
	identity []node
	checks   []check

	lo, hi node
	ends   expr.Ends

	psi, mean, variance func(theta node) node
	// member is nil for a family that is given only by its psi.
	member func(theta node) *Dist
	// peak is the supremum of the variance over the domain, and peakOver over a closed part of it.
	peak     func() node
	peakOver func(lo, hi node) node

	// atoms and weights are the base measure of a finite family.
	atoms, weights []node
}

func (f *Family) equals(other *Family) bool {
	return f != nil && other != nil && f.name == other.name && slices.Equal(f.identity, other.identity)
}

// Valid is the condition that the family's own parameters are in range.
func (f *Family) Valid() expr.Node {
	return f.b.g.And(slicex.Map(f.checks, func(c check) node { return c.holds })...)
}

// Domain is the interval of natural parameters.
func (f *Family) Domain() (lo, hi expr.Node, ends expr.Ends) { return f.lo, f.hi, f.ends }

func (f *Family) contains(theta node) node { return f.b.within(theta, f.lo, f.hi, f.ends) }

func (f *Family) checksAt(thetas ...node) []check {
	checks := slices.Clone(f.checks)
	for _, theta := range thetas {
		checks = append(checks,
			f.b.finite(theta, "a natural parameter"),
			must(f.contains(theta), "the natural parameter is outside the domain of "+f.name))
	}
	return checks
}

// At is the member with the natural parameter theta.
func (f *Family) At(theta expr.Node) *Dist {
	p := &Dist{}
	if f.member != nil {
		p = f.member(theta)
	}
	p.family, p.theta, p.checks = f, theta, f.checksAt(theta)
	return p
}

// Psi is the log-partition function, summed over the coordinates.
func (f *Family) Psi(theta ...expr.Node) expr.Node {
	return f.b.require(f.checksAt(theta...), f.b.g.Total(slicex.Map(theta, f.psi)...))
}

// GradPsi is the mean of the member at theta.
func (f *Family) GradPsi(theta expr.Node) expr.Node {
	return f.b.require(f.checksAt(theta), f.mean(theta))
}

// HessPsi is the variance of the member at theta.
func (f *Family) HessPsi(theta expr.Node) expr.Node {
	return f.b.require(f.checksAt(theta), f.variance(theta))
}

// Smoothness is the supremum of the variance over the domain. It may be inf.
func (f *Family) Smoothness() expr.Node { return f.b.require(f.checks, f.peak()) }

// SmoothnessOver is the supremum of any coordinate's variance over the box that
// two vectors of one length span.
func (f *Family) SmoothnessOver(u, v []expr.Node) expr.Node {
	g := f.b.g
	peaks := make([]node, len(u))
	for i := range u {
		peaks[i] = f.peakOver(g.Min(u[i], v[i]), g.Max(u[i], v[i]))
	}
	return f.b.require(f.checksAt(slices.Concat(u, v)...), g.Combine(expr.OpMaxOver, peaks))
}

// Support is the support that all the members share.
func (f *Family) Support() (Support, error) {
	g := f.b.g
	switch {
	case f.member == nil:
		return Support{}, fmt.Errorf("the family %s is given only by its psi, so its support is unknown", f.name)
	case f.atoms != nil:
		return Support{Lo: g.Combine(expr.OpMinOver, f.atoms), Hi: g.Combine(expr.OpMaxOver, f.atoms), Values: f.atoms}, nil
	}
	return f.member(f.b.theta).law.support(), nil
}

func (b *Builder) newFamily(name string, identity ...node) *Family {
	return &Family{b: b, name: name, identity: identity, lo: b.g.NegInf(), hi: b.g.Inf(), ends: bothOpen}
}

// peaksAt says that the variance rises up to theta, where it is top, and then falls.
func (f *Family) peaksAt(theta, top node) *Family {
	g := f.b.g
	f.peak = func() node { return top }
	f.peakOver = func(lo, hi node) node { return f.variance(g.Max(lo, g.Min(hi, theta))) }
	return f
}

// fromEnd starts a supremum from the variance at one end, since enclosures of two
// equal ends cannot show that anything lies between them.
func (f *Family) fromEnd(search func(lo, hi node) node) func(lo, hi node) node {
	return func(lo, hi node) node { return f.b.g.Max(f.variance(lo), search(lo, hi)) }
}

// rises says that the variance rises without bound.
func (f *Family) rises() *Family {
	f.peak = f.b.g.Inf
	f.peakOver = func(_, hi node) node { return f.variance(hi) }
	return f
}

// gaussianFamily is the normal family of variance 1.
func (b *Builder) gaussianFamily() *Family {
	f := b.newFamily("gaussian")
	f.psi = func(t node) node { return b.g.Half(b.g.Square(t)) }
	f.mean = func(t node) node { return t }
	f.variance = func(node) node { return b.one }
	f.member = func(t node) *Dist { return &Dist{law: normal{b, t, b.one}} }
	return f.peaksAt(b.zero, b.one)
}

// bernoulliFamily has the atoms 0 and 1.
func (b *Builder) bernoulliFamily() *Family {
	f := b.finiteFamily([]node{b.zero, b.one}, []node{b.one, b.one})
	f.mean = b.g.Sigmoid
	return f
}

// rademacherFamily has the atoms -1 and 1.
func (b *Builder) rademacherFamily() *Family {
	f := b.finiteFamily([]node{b.g.Int(-1), b.one}, []node{b.one, b.one})
	f.mean = func(t node) node { return b.g.Unary(expr.OpTanh, t) }
	f.variance = func(t node) node { return b.g.Div(b.one, b.g.Square(b.g.Unary(expr.OpCosh, t))) }
	return f
}

// binomialFamily is the sum of n draws from the Bernoulli family.
func (b *Builder) binomialFamily(n expr.Node) *Family {
	g, f, trial := b.g, b.newFamily("binomial", n), b.bernoulliFamily()
	f.psi = func(t node) node { return g.Mul(n, trial.psi(t)) }
	f.mean = func(t node) node { return g.Mul(n, trial.mean(t)) }
	f.variance = func(t node) node { return g.Mul(n, trial.variance(t)) }
	f.member = func(t node) *Dist { return &Dist{law: binomial{b, n, g.Sigmoid(t), g.Sigmoid(g.Neg(t)), true}} }
	return f.peaksAt(b.zero, g.Div(n, b.whole(4)))
}

// poissonFamily has the rate exp(theta).
func (b *Builder) poissonFamily() *Family {
	f := b.newFamily("poisson")
	f.psi, f.mean, f.variance = b.g.Exp, b.g.Exp, b.g.Exp
	f.member = func(t node) *Dist { return &Dist{law: poisson{b, b.g.Exp(t)}} }
	return f.rises()
}

// geometricFamily is the geometric family on 0, 1, 2..., for theta < 0.
func (b *Builder) geometricFamily() *Family {
	f := b.newFamily("geometric")
	f.hi = b.zero
	f.psi = func(t node) node { return b.g.Neg(b.g.Log(geometric{b, t}.atZero())) }
	f.mean = func(t node) node { return geometric{b, t}.mean() }
	f.variance = func(t node) node { return geometric{b, t}.variance() }
	f.member = func(t node) *Dist { return &Dist{law: geometric{b, t}} }
	return f.rises()
}

// gammaFamily has the shape k and the rate -theta.
func (b *Builder) gammaFamily(k expr.Node) *Family {
	g, f := b.g, b.newFamily("the gamma or exponential family", k)
	f.hi = b.zero
	f.psi = func(t node) node { return g.Neg(g.Mul(k, g.Log(g.Neg(t)))) }
	f.mean = func(t node) node { return g.Div(k, g.Neg(t)) }
	f.variance = func(t node) node { return g.Div(k, g.Square(t)) }
	f.member = func(t node) *Dist { return &Dist{law: gamma{b, k, g.Neg(t)}} }
	return f.rises()
}

// PsiFamily is a family known only by its log-partition function. The interval is
// taken for the whole natural domain: the partition function is infinite outside it.
// diff must be right where psi changes its branch too, and gives None if it has no formula.
func (b *Builder) PsiFamily(
	name string, lo, hi expr.Node, ends expr.Ends, psi func(theta expr.Node) expr.Node, diff func(y, theta expr.Node) expr.Node,
) (*Family, error) {
	g := b.g
	formulas := []node{psi(b.theta)}
	for range 2 {
		slope := diff(formulas[len(formulas)-1], b.theta)
		if slope == expr.None {
			return nil, fmt.Errorf("the psi of %s has no formula for its derivatives", name)
		}
		formulas = append(formulas, slope)
	}
	f := b.newFamily(name, formulas[0], lo, hi)
	f.lo, f.hi = lo, hi
	f.ends = expr.Ends{LoOpen: ends.LoOpen || g.IsInf(lo, -1), HiOpen: ends.HiOpen || g.IsInf(hi, 1)}
	f.psi, f.mean, f.variance = b.inTheta(formulas[0]), b.inTheta(formulas[1]), b.inTheta(formulas[2])
	f.peak = func() node { return g.Sup(lo, hi, f.ends, f.variance) }
	f.peakOver = f.fromEnd(func(lo, hi node) node { return g.Sup(lo, hi, expr.Ends{}, f.variance) })
	if !g.DependsOn(formulas[2], b.theta) {
		f.peaksAt(b.zero, formulas[2])
	}
	return f, nil
}

func (b *Builder) inTheta(formula node) func(node) node {
	return func(t node) node { return b.at(formula, b.theta, t) }
}

// at is the formula with value in place of x.
func (b *Builder) at(formula, x, value node) node {
	return b.g.Substitute(formula, map[node]node{x: value})
}

// moment is a law's moment, from the derivatives of the partition function.
func (f *Family) moment(theta node, m monomial) (value, finite node) {
	b, g := f.b, f.b.g
	if m.square != b.zero {
		return expr.None, expr.None
	}
	// The mean of X^(k+1) is the derivative of that of X^k, plus it times the mean of X.
	value = b.one
	for range m.power {
		slope := g.Diff(value, b.theta)
		if slope == expr.None {
			return expr.None, expr.None
		}
		value = g.Add(slope, g.Mul(value, f.mean(b.theta)))
	}
	if m.linear == b.zero {
		return b.at(value, b.theta, theta), g.Bool(true)
	}
	tilted := g.Add(theta, m.linear)
	return g.Mul(g.Exp(g.Sub(f.psi(tilted), f.psi(theta))), b.at(value, b.theta, tilted)), f.contains(tilted)
}
