package dist

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// sampled is the mean of body as a node that the machine estimates.
func (b *Builder) sampled(body node, vars []variable) node {
	b.used[monteCarlo] = true
	return b.g.Mean(func(key node) node {
		s, values := &sampler{Builder: b, key: key}, map[node]node{}
		e := b.newExpansion(placeholders(vars)...)
		for _, v := range vars {
			value := s.from(v.Dist)
			if !e.allFree(v.parameters()) {
				value = b.g.Substitute(value, values)
			}
			values[v.x] = value
		}
		return b.g.Substitute(body, values)
	})
}

// sampler writes distributions in terms of independent standard draws.
type sampler struct {
	*Builder
	key   node
	draws int
}

func (s *sampler) draw(from expr.Sampler, first, second node) node {
	s.draws++
	return s.g.Draw(s.key, s.draws, from, first, second)
}

func (s *sampler) exponential() node { return s.draw(expr.DrawGamma, s.one, s.zero) }

// oneOf is each value with its probability.
func (s *sampler) oneOf(values, probs []node) node {
	if len(values) == 1 {
		return values[0]
	}
	u := s.draw(expr.DrawUniform, s.zero, s.zero)
	var choose func(first, end int) node
	choose = func(first, end int) node {
		if end-first == 1 {
			return values[first]
		}
		middle := (first + end) / 2
		return s.g.If(s.g.Less(u, s.g.Total(probs[:middle]...)), choose(first, middle), choose(middle, end))
	}
	return choose(0, len(values))
}

// from is a draw from the law of one number.
func (s *sampler) from(p *Dist) node {
	terms := s.scalarTerms(p)
	return s.oneOf(slicex.Map(terms, func(t part) node { return s.fromSingle(t.Dist) }), slicex.Map(terms, func(t part) node { return t.weight }))
}

func (s *sampler) fromSingle(p *Dist) node {
	g := s.g
	switch l := p.law.(type) {
	case normal:
		return g.Add(l.mu, g.Mul(l.sigma, s.draw(expr.DrawNormal, s.zero, s.zero)))
	case uniform:
		return g.Add(l.lo, g.Mul(l.width(), s.draw(expr.DrawUniform, s.zero, s.zero)))
	case laplace:
		sign := s.oneOf([]node{g.Int(-1), s.one}, []node{g.Frac(1, 2), g.Frac(1, 2)})
		return g.Add(l.mu, g.Mul(l.scale, g.Mul(sign, s.exponential())))
	case gamma:
		return g.Div(s.draw(expr.DrawGamma, l.shape, s.zero), l.rate)
	case beta:
		return s.draw(expr.DrawBeta, l.first, l.second)
	case poisson:
		return s.draw(expr.DrawPoisson, l.rate, s.zero)
	case binomial:
		return s.draw(expr.DrawBinomial, l.n, l.p)
	case geometric:
		return g.Floor(g.Div(s.exponential(), g.Neg(l.theta)))
	}
	if p.table == nil {
		return s.failOnlyPsi(p)
	}
	return s.oneOf(p.table.atoms, p.table.probs)
}
