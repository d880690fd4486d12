package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// pairForms are the closed forms for two laws of one number. Any may be nil.
type pairForms struct {
	kl, tv, greatestLogRatio func() node
	// renyi takes a finite order that is not negative, and not 1.
	renyi func(order node) node
}

func bothAre[L law](p, q *Dist) (first, second L, ok bool) {
	first, ok = p.law.(L)
	second, also := q.law.(L)
	return first, second, ok && also
}

func (b *Builder) closedForms(p, q *Dist) pairForms {
	if x, y, ok := bothAre[normal](p, q); ok {
		return b.normalForms(x, y)
	}
	if p.family.equals(q.family) {
		return b.familyForms(p, q)
	}
	if x, y, ok := bothAre[poisson](p, q); ok {
		return b.poissonForms(x.rate, y.rate)
	}
	if x, y, ok := bothAre[binomial](p, q); ok && x.n == y.n {
		return b.binomialForms(x.n, b.coin(x.p, x.q), b.coin(y.p, y.q))
	}
	if x, y, ok := bothAre[gamma](p, q); ok {
		return b.gammaForms(x, y)
	}
	if x, y, ok := bothAre[beta](p, q); ok {
		return b.betaForms(x, y)
	}
	if x, y, ok := bothAre[uniform](p, q); ok {
		return b.uniformForms(x, y)
	}
	if x, y, ok := bothAre[laplace](p, q); ok {
		return b.laplaceForms(x, y)
	}
	return pairForms{}
}

func (b *Builder) closedTV(p, q *Dist) node {
	if columns := aligned(p, q); len(columns) == 1 {
		if tv := b.closedForms(columns[0][0], columns[0][1]).tv; tv != nil {
			return tv()
		}
	}
	return expr.None
}

// between is order·x + (1 - order)·y.
func (b *Builder) between(order, x, y node) node {
	if x == y {
		return x
	}
	return b.g.Add(b.g.Mul(order, x), b.g.Mul(b.g.Sub(b.one, order), y))
}

// jensenGap is Rényi's divergence within an exponential family, from the log-partition
// function at the two laws and between them. Past order 1 that point may leave the domain.
func (b *Builder) jensenGap(order, atP, atQ, atBetween, inDomain node) node {
	g := b.g
	gap := g.Div(g.Sub(atBetween, b.between(order, atP, atQ)), g.Sub(order, b.one))
	return g.If(g.Or(g.Less(order, b.one), inDomain), gap, g.Inf())
}

func (b *Builder) familyForms(p, q *Dist) pairForms {
	g, f, s, t := b.g, p.family, p.theta, q.theta
	step, rise := b.minus(s, t), b.minus(f.psi(s), f.psi(t))
	forms := pairForms{
		kl: func() node { return g.Sub(g.Mul(step, f.mean(s)), rise) },
		renyi: func(order node) node {
			theta := b.between(order, s, t)
			return b.jensenGap(order, f.psi(s), f.psi(t), f.psi(theta), f.contains(theta))
		},
	}
	support, err := f.Support()
	if err != nil {
		return forms
	}
	// The log of the likelihood ratio is step·x - rise.
	forms.greatestLogRatio = func() node {
		return g.If(b.same(s, t), b.zero, g.Sub(g.Mul(step, g.If(g.Less(t, s), support.Hi, support.Lo)), rise))
	}
	if g.IsInf(support.Hi, 1) {
		forms.tv = func() node { return g.If(b.same(s, t), b.zero, b.gapAt(p.law, q.law, g.Div(rise, step))) }
	}
	return forms
}

// gapAt is the total variation distance of laws whose densities cross only at x.
func (b *Builder) gapAt(p, q law, x node) node {
	if p.support().Integer {
		x = b.g.Floor(x)
	}
	_, aboveP := p.tails(x)
	_, aboveQ := q.tails(x)
	return b.g.Abs(b.g.Sub(aboveP, aboveQ))
}

func (b *Builder) normalForms(p, q normal) pairForms {
	g := b.g
	shift := b.minus(p.mu, q.mu)
	over := func(variance node) node { return g.Div(g.Square(shift), g.Mul(b.whole(2), variance)) }
	zeroIfEqual := g.If(g.And(b.same(p.sigma, q.sigma), b.same(p.mu, q.mu)), b.zero, g.Inf())
	if p.sigma == q.sigma {
		return pairForms{
			kl:               func() node { return over(q.variance()) },
			renyi:            func(order node) node { return g.Mul(order, over(q.variance())) },
			greatestLogRatio: func() node { return zeroIfEqual },
			tv: func() node {
				return g.Unary(expr.OpErf, g.Div(g.Abs(shift), g.Product(b.whole(2), g.Sqrt(b.whole(2)), q.sigma)))
			},
		}
	}
	logRatio := g.Log(g.Div(q.sigma, p.sigma))
	return pairForms{
		kl: func() node {
			return g.Total(logRatio, g.Half(g.Sub(g.Div(p.variance(), q.variance()), b.one)), over(q.variance()))
		},
		renyi: func(order node) node {
			blend := b.between(order, q.variance(), p.variance())
			scale := g.Div(g.Half(g.Log(g.Div(q.variance(), blend))), g.Sub(order, b.one))
			return g.If(g.Or(g.Less(order, b.one), g.Less(b.zero, blend)), g.Total(logRatio, scale, g.Mul(order, over(blend))), g.Inf())
		},
		greatestLogRatio: func() node {
			return g.If(g.Less(p.sigma, q.sigma), g.Add(logRatio, over(g.Sub(q.variance(), p.variance()))), zeroIfEqual)
		},
	}
}

// alongDifference replaces normal vectors of equal variances by their projections on
// the line through their means, which keeps every divergence.
func (b *Builder) alongDifference(p, q *Dist) (*Dist, *Dist) {
	g := b.g
	var squares []node
	for _, pair := range aligned(p, q) {
		x, y, ok := bothAre[normal](pair[0], pair[1])
		if !ok || x.sigma != y.sigma {
			return p, q
		}
		squares = append(squares, g.Square(g.Div(b.minus(x.mu, y.mu), x.sigma)))
	}
	return b.Normal(g.Sqrt(g.Total(squares...)), b.one), b.Normal(b.zero, b.one)
}

// poissonForms allows rates of 0.
func (b *Builder) poissonForms(r, s node) pairForms {
	g := b.g
	firstZero, secondZero := g.Equal(r, b.zero), g.Equal(s, b.zero)
	return pairForms{
		kl: func() node { return g.Add(g.Sub(g.XLogY(r, r), g.XLogY(r, s)), g.Sub(s, r)) },
		renyi: func(order node) node {
			rest := g.Sub(b.one, order)
			inner := b.jensenGap(order, r, s, g.Mul(g.Pow(r, order), g.Pow(s, rest)), g.Bool(true))
			fromPoint := g.If(g.Less(order, b.one), g.Div(g.Mul(order, r), rest), g.Inf())
			return g.If(firstZero, s, g.If(secondZero, fromPoint, inner))
		},
		greatestLogRatio: func() node { return g.If(g.LessEq(r, s), g.Sub(s, r), g.Inf()) },
		tv: func() node {
			crossing := g.If(g.Or(firstZero, secondZero), b.zero, g.Div(g.Sub(r, s), g.Log(g.Div(r, s))))
			return g.If(b.same(r, s), b.zero, b.gapAt(poisson{b, r}, poisson{b, s}, crossing))
		},
	}
}

func (b *Builder) binomialForms(n node, p, q *Dist) pairForms {
	return pairForms{
		kl:               func() node { return b.scaled(n, b.kl(p, q)) },
		renyi:            func(order node) node { return b.scaled(n, b.definedRenyi(order, p, q)) },
		greatestLogRatio: func() node { return b.scaled(n, b.greatestLogRatio(p, q)) },
	}
}

func (b *Builder) gammaForms(p, q gamma) pairForms {
	g := b.g
	return pairForms{
		kl: func() node {
			meanLog := g.Sub(g.Polygamma(p.shape, 0), g.Log(p.rate))
			return g.Total(g.Sub(q.logScale(), p.logScale()),
				g.Mul(g.Sub(p.shape, q.shape), meanLog), g.Mul(g.Sub(q.rate, p.rate), p.centre()))
		},
		renyi: func(order node) node {
			m := gamma{b, b.between(order, p.shape, q.shape), b.between(order, p.rate, q.rate)}
			return b.jensenGap(order, p.logScale(), q.logScale(), m.logScale(), g.And(g.Less(b.zero, m.shape), g.Less(b.zero, m.rate)))
		},
		// The greatest value of k·log(x) - r·x is k·log(k/r) - k.
		greatestLogRatio: func() node {
			k, r := g.Sub(p.shape, q.shape), b.minus(p.rate, q.rate)
			top := g.Sub(g.Sub(g.XLogY(k, k), g.XLogY(k, r)), k)
			bounded := g.And(g.LessEq(q.shape, p.shape), g.LessEq(b.zero, r))
			return g.If(bounded, g.Add(top, g.Sub(q.logScale(), p.logScale())), g.Inf())
		},
	}
}

func (b *Builder) betaForms(p, q beta) pairForms {
	g := b.g
	u, v, scales := b.minus(p.first, q.first), b.minus(p.second, q.second), b.minus(q.logScale(), p.logScale())
	return pairForms{
		kl: func() node { return g.Total(scales, g.Mul(u, p.meanLog()), g.Mul(v, p.mirrored().meanLog())) },
		renyi: func(order node) node {
			m := beta{b, b.between(order, p.first, q.first), b.between(order, p.second, q.second)}
			return b.jensenGap(order, p.logScale(), q.logScale(), m.logScale(), g.And(g.Less(b.zero, m.first), g.Less(b.zero, m.second)))
		},
		// The greatest value of x^u·(1-x)^v is at x = u/(u+v).
		greatestLogRatio: func() node {
			top := g.Sub(g.Add(g.XLogY(u, u), g.XLogY(v, v)), g.XLogY(g.Add(u, v), g.Add(u, v)))
			return g.If(g.And(g.LessEq(b.zero, u), g.LessEq(b.zero, v)), g.Add(top, scales), g.Inf())
		},
	}
}

func (b *Builder) uniformForms(p, q uniform) pairForms {
	g := b.g
	logRatio := g.Log(g.Div(q.width(), p.width()))
	ifCovered := g.If(g.And(g.LessEq(q.lo, p.lo), g.LessEq(p.hi, q.hi)), logRatio, g.Inf())
	overlap := g.Max(b.zero, g.Sub(g.Min(p.hi, q.hi), g.Max(p.lo, q.lo)))
	return pairForms{
		kl:               func() node { return ifCovered },
		greatestLogRatio: func() node { return ifCovered },
		tv:               func() node { return g.Sub(b.one, g.Div(overlap, g.Max(p.width(), q.width()))) },
		renyi: func(order node) node {
			lost := g.Div(g.Log(g.Div(overlap, p.width())), g.Sub(order, b.one))
			return g.If(g.Less(order, b.one), g.Add(logRatio, lost), ifCovered)
		},
	}
}

func (b *Builder) laplaceForms(p, q laplace) pairForms {
	g := b.g
	distance := g.Abs(b.minus(p.mu, q.mu))
	t := g.Div(distance, q.scale)
	ratio := b.one
	if p.scale != q.scale {
		ratio = g.Div(p.scale, q.scale)
	}
	forms := pairForms{
		kl: func() node {
			near := g.Mul(ratio, b.expm1(g.Neg(g.Div(distance, p.scale))))
			return g.Total(t, near, g.Sub(g.Sub(ratio, b.one), g.Log(ratio)))
		},
		greatestLogRatio: func() node { return g.If(g.LessEq(ratio, b.one), g.Sub(t, g.Log(ratio)), g.Inf()) },
	}
	if p.scale != q.scale {
		return forms
	}
	forms.tv = func() node { return g.Neg(b.expm1(g.Neg(g.Half(t)))) }
	// The affinity is exp((order-1)·t)·(1 + (1-order)·(1 - exp(-c·t))/c), with c = 2·order - 1.
	forms.renyi = func(order node) node {
		c, rest := g.Sub(g.Mul(b.whole(2), order), b.one), g.Sub(b.one, order)
		middle := g.If(g.Equal(c, b.zero), t, g.Div(g.Neg(b.expm1(g.Neg(g.Mul(c, t)))), c))
		return g.Sub(t, g.Div(g.Unary(expr.OpLog1p, g.Mul(rest, middle)), rest))
	}
	return forms
}

// crossTerms describes one coordinate of an lsd. With L(p, q) the log of the integral
// of p·q/r, shared is L(p, q), first is L(p, p) - shared, and second is L(q, q) - shared.
type crossTerms struct {
	shared, first, second node
	finite, equal         node
}

// closedLSD is exp(shared)·(expm1(first) + expm1(second)), with each term summed over
// the coordinates. It is None if some coordinate has no closed form.
func (b *Builder) closedLSD(p, q, r *Dist) node {
	g, columns := b.g, aligned(p, q, r)
	if len(columns) == 1 && columns[0][0].table != nil {
		return expr.None // one table's own sum cancels less
	}
	terms := slicex.Map(columns, func(c []*Dist) *crossTerms { return b.crossTerms(c[0], c[1], c[2]) })
	if slices.Contains(terms, nil) {
		return expr.None
	}
	sum := crossTerms{b.zero, b.zero, b.zero, g.Bool(true), g.Bool(true)}
	for _, t := range terms {
		sum = crossTerms{
			g.Add(sum.shared, t.shared), g.Add(sum.first, t.first), g.Add(sum.second, t.second),
			g.And(sum.finite, t.finite), g.And(sum.equal, t.equal),
		}
	}
	value := g.Mul(g.Exp(sum.shared), g.Add(b.expm1(sum.first), b.expm1(sum.second)))
	return g.If(sum.finite, value, g.If(sum.equal, b.zero, g.Inf()))
}

func (b *Builder) crossTerms(p, q, r *Dist) *crossTerms {
	g := b.g
	// For normal and Poisson laws, L(p, q) = (p - r)·(q - r)/variance in the means.
	quadratic := func(p, q, r, variance node) *crossTerms {
		u, v, d := b.minus(p, r), b.minus(q, r), b.minus(p, q)
		over := func(x, y node) node { return g.Div(g.Mul(x, y), variance) }
		return &crossTerms{over(u, v), over(u, d), g.Neg(over(v, d)), g.Bool(true), b.same(p, q)}
	}
	if x, y, ok := bothAre[normal](p, q); ok {
		if z, ok := r.law.(normal); ok && x.sigma == z.sigma && y.sigma == z.sigma {
			return quadratic(x.mu, y.mu, z.mu, z.variance())
		}
	}
	if x, y, ok := bothAre[poisson](p, q); ok {
		if z, ok := r.law.(poisson); ok && g.IsPositive(z.rate) {
			return quadratic(x.rate, y.rate, z.rate, z.rate)
		}
	}
	f := r.family
	if !f.equals(p.family) || !f.equals(q.family) {
		return nil
	}
	past := func(x, y *Dist) node { return g.Add(x.theta, b.minus(y.theta, r.theta)) }
	middle, rise := f.psi(past(p, q)), b.minus(f.psi(p.theta), f.psi(q.theta))
	return &crossTerms{
		shared: g.Sub(b.minus(middle, f.psi(p.theta)), b.minus(f.psi(q.theta), f.psi(r.theta))),
		first:  g.Sub(b.minus(f.psi(past(p, p)), middle), rise),
		second: g.Add(b.minus(f.psi(past(q, q)), middle), rise),
		finite: g.And(f.contains(past(p, p)), f.contains(past(q, q))),
		equal:  b.same(p.theta, q.theta),
	}
}
