package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// KL is the Kullback-Leibler divergence of p from q.
func (b *Builder) KL(p, q *Dist) (expr.Node, error) {
	return b.divergence(func() node { return b.additive(p, q, b.kl) }, p, q)
}

// TV is the total variation distance, half the integral of |p - q|.
func (b *Builder) TV(p, q *Dist) (expr.Node, error) {
	return b.divergence(func() node {
		p, q := b.alongDifference(p, q)
		if closed := b.closedTV(p, q); closed != expr.None {
			b.used[closedForm] = true
			return closed
		}
		return b.definedTV(p, q)
	}, p, q)
}

// Hellinger2 is half the integral of (√p - √q)².
func (b *Builder) Hellinger2(p, q *Dist) (expr.Node, error) {
	g := b.g
	return b.divergence(func() node {
		if !b.prefersRenyi(p, q) {
			return b.definedHellinger2(p, q)
		}
		return g.Neg(b.expm1(g.Neg(g.Half(b.renyi(g.Frac(1, 2), p, q)))))
	}, p, q)
}

// Chi2 is the integral of (p - q)²/q.
func (b *Builder) Chi2(p, q *Dist) (expr.Node, error) {
	return b.divergence(func() node {
		if !b.prefersRenyi(p, q) {
			return b.definedLSD(p, q, q)
		}
		return b.expm1(b.renyi(b.whole(2), p, q))
	}, p, q)
}

// LeCam is half the integral of (p - q)²/(p + q).
func (b *Builder) LeCam(p, q *Dist) (expr.Node, error) {
	g := b.g
	return b.divergence(func() node {
		p, q := b.alongDifference(p, q)
		return g.Half(b.total(functional{op: expr.OpSum, ofRatios: true, bounded: true, term: func(m []mass) node {
			share := g.Div(g.Square(b.minus(m[0].value, m[1].value)), g.Add(m[0].value, m[1].value))
			return g.If(g.And(m[0].isZero, m[1].isZero), b.zero, share)
		}}, p, q))
	}, p, q)
}

// LSD is the integral of (p - q)²/r.
func (b *Builder) LSD(p, q, r *Dist) (expr.Node, error) {
	return b.divergence(func() node {
		if closed := b.closedLSD(p, q, r); closed != expr.None {
			b.used[closedForm] = true
			return closed
		}
		return b.definedLSD(p, q, r)
	}, p, q, r)
}

// Renyi is Rényi's divergence of an order in [0, inf].
func (b *Builder) Renyi(order expr.Node, p, q *Dist) (expr.Node, error) {
	g := b.g
	return b.divergence(func() node {
		value := b.choose(b.belowInf(order),
			func() node { return b.renyi(order, p, q) },
			func() node { return b.additive(p, q, b.greatestLogRatio) })
		return g.Require(g.LessEq(b.zero, order), value, "the order of renyi must not be negative")
	}, p, q)
}

func (b *Builder) divergence(build func() node, dists ...*Dist) (node, error) {
	for _, q := range dists[1:] {
		if q.Dim() != dists[0].Dim() {
			return expr.None, dimensionError(dists[0], q)
		}
	}
	if dists[0].Dim() == 0 {
		return b.finish(b.zero, dists...)
	}
	return b.finish(build(), dists...)
}

// aligned lists the independent coordinates of laws, if they split in the same places.
func aligned(dists ...*Dist) [][]*Dist {
	first := dists[0].coordinates()
	for _, p := range dists[1:] {
		if !slices.EqualFunc(first, p.coordinates(), func(x, y *Dist) bool { return x.Dim() == y.Dim() }) {
			return [][]*Dist{dists}
		}
	}
	columns := make([][]*Dist, len(first))
	for i := range columns {
		columns[i] = slicex.Map(dists, func(p *Dist) *Dist { return p.coordinates()[i] })
	}
	return columns
}

// additive sums a divergence over independent coordinates.
func (b *Builder) additive(p, q *Dist, each func(p, q *Dist) node) node {
	return b.g.Total(slicex.Map(aligned(p, q), func(pair []*Dist) node { return each(pair[0], pair[1]) })...)
}

// prefersRenyi reports whether a function of Rényi's divergence is cheaper than its own definition.
func (b *Builder) prefersRenyi(p, q *Dist) bool {
	columns := aligned(p, q)
	p, q = columns[0][0], columns[0][1]
	return len(columns) > 1 || p.table == nil && b.closedForms(p, q).renyi != nil
}

func (b *Builder) kl(p, q *Dist) node {
	if closed := b.closedForms(p, q).kl; closed != nil {
		b.used[closedForm] = true
		return closed()
	}
	return b.definedKL(p, q)
}

// renyi takes a finite order that is not negative.
func (b *Builder) renyi(order node, p, q *Dist) node {
	return b.additive(p, q, func(p, q *Dist) node {
		return b.choose(b.g.Equal(order, b.one), func() node { return b.kl(p, q) }, func() node {
			if closed := b.closedForms(p, q).renyi; closed != nil {
				b.used[closedForm] = true
				return closed(order)
			}
			return b.definedRenyi(order, p, q)
		})
	})
}

func (b *Builder) greatestLogRatio(p, q *Dist) node {
	if closed := b.closedForms(p, q).greatestLogRatio; closed != nil {
		b.used[closedForm] = true
		return closed()
	}
	return b.definedGreatestLogRatio(p, q)
}

func (b *Builder) definedGreatestLogRatio(p, q *Dist) node {
	g := b.g
	return b.total(functional{op: expr.OpMaxOver, ofRatios: true, term: func(m []mass) node {
		return g.If(m[0].isZero, g.NegInf(), g.If(m[1].isZero, g.Inf(), b.minus(b.logOf(m[0]), b.logOf(m[1]))))
	}}, p, q)
}

func (b *Builder) sumOfRatios(term func(m []mass) node, dists ...*Dist) node {
	return b.total(functional{op: expr.OpSum, ofRatios: true, term: term}, dists...)
}

func (b *Builder) definedKL(p, q *Dist) node {
	g := b.g
	logRatio := func(m []mass) node { return g.If(m[1].isZero, g.Inf(), b.minus(b.logOf(m[0]), b.logOf(m[1]))) }
	return b.total(functional{op: expr.OpSum, ofRatios: true, perUnit: logRatio, term: func(m []mass) node {
		p, q := m[0], m[1]
		if p.log == expr.None && q.log == expr.None && q.isZero == g.Equal(q.value, b.zero) {
			return b.minus(g.XLogY(p.value, p.value), g.XLogY(p.value, q.value))
		}
		return g.If(p.isZero, b.zero, g.If(q.isZero, g.Inf(), g.Mul(p.value, b.minus(b.logOf(p), b.logOf(q)))))
	}}, p, q)
}

func (b *Builder) definedTV(p, q *Dist) node {
	return b.g.Half(b.total(functional{op: expr.OpSum, ofRatios: true, bounded: true, term: func(m []mass) node {
		return b.g.Abs(b.minus(m[0].value, m[1].value))
	}}, p, q))
}

func (b *Builder) definedHellinger2(p, q *Dist) node {
	g := b.g
	root := func(m mass) node {
		if m.log == expr.None {
			return g.Sqrt(m.value)
		}
		return g.If(m.isZero, b.zero, g.Exp(g.Half(m.log)))
	}
	return g.Half(b.total(functional{op: expr.OpSum, ofRatios: true, bounded: true, term: func(m []mass) node {
		return g.Square(b.minus(root(m[0]), root(m[1])))
	}}, p, q))
}

func (b *Builder) definedLSD(p, q, r *Dist) node {
	g := b.g
	return b.sumOfRatios(func(m []mass) node {
		p, q, r := m[0], m[1], m[2]
		share := g.Div(g.Square(b.minus(p.value, q.value)), r.value)
		if p.log != expr.None && q.log != expr.None && r.log != expr.None {
			// Through the logs, a tail where r underflows is still computed.
			over := func(m mass) node { return g.If(m.isZero, b.zero, g.Exp(g.Sub(m.log, g.Half(r.log)))) }
			share = g.Square(b.minus(over(p), over(q)))
		}
		agree := g.Or(g.And(p.isZero, q.isZero), b.same(p.value, q.value))
		if q == r {
			agree = p.isZero
		}
		return g.If(r.isZero, g.If(agree, b.zero, g.Inf()), share)
	}, p, q, r)
}

// definedRenyi takes a finite order other than 1.
func (b *Builder) definedRenyi(order node, p, q *Dist) node {
	g := b.g
	rest := g.Sub(b.one, order)
	affinity := b.sumOfRatios(func(m []mass) node {
		p, q := m[0], m[1]
		both := g.Mul(g.Pow(p.value, order), g.Pow(q.value, rest))
		if p.log != expr.None || q.log != expr.None {
			both = g.Exp(g.Add(g.Mul(order, b.logOf(p)), g.Mul(rest, b.logOf(q))))
		}
		return g.If(p.isZero, b.zero, g.If(q.isZero, g.If(g.Less(b.one, order), g.Inf(), b.zero), both))
	}, p, q)
	return g.Div(g.Log(affinity), g.Sub(order, b.one))
}
