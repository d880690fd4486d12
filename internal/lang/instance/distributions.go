package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

var distributionBuiltins = []builtin{
	withTwo("Normal(mu, sigma)", "the normal law with standard deviation sigma", (*dist.Builder).Normal),
	withOne("Bernoulli(p)", "1 with probability p, and otherwise 0", (*dist.Builder).Bernoulli),
	withTwo("Binomial(n, p)", "the number of successes in n trials", (*dist.Builder).Binomial),
	withOne("Poisson(rate)", "the Poisson law with mean rate", (*dist.Builder).Poisson),
	withOne("Exponential(rate)", "the exponential law with mean 1/rate", (*dist.Builder).Exponential),
	withTwo("Gamma(shape, rate)", "the gamma law with mean shape/rate", (*dist.Builder).Gamma),
	withTwo("Beta(a, b)", "the beta law with mean a/(a + b)", (*dist.Builder).Beta),
	withTwo("Uniform(a, b)", "the uniform law on the interval from a to b", (*dist.Builder).Uniform),
	withTwo("Laplace(mu, b)", "the Laplace law with centre mu and scale b", (*dist.Builder).Laplace),
	{usage: "Discrete(values, probs)", help: "values[i] with probability probs[i]", apply: func(c *call) value {
		values, probs := c.vectorsAt(0, 1)
		if valid, ok := c.asLaw(probs); ok {
			c.valid = valid
			return c.composed(c.dist.TrustedDiscrete(values, probs))
		}
		p, err := c.dist.Discrete(values, probs)
		c.check(err)
		return distribution{p}
	}},
	{usage: "mix(s, P, Q)", help: "P with probability s, and otherwise Q", apply: func(c *call) value {
		laws := c.distributionsFrom(1)
		p, err := c.dist.Mix(c.numberAt(0), laws[0], laws[1])
		c.check(err)
		return c.composed(p, laws...)
	}},
	{usage: "iid(P, n)", help: "a vector of n independent draws from P", sizes: lengthSecond, apply: func(c *call) value {
		p, n := c.distributionAt(0), c.length(1)
		checkLength(c.e, int64(n*p.Dim()))
		product := c.dist.IID(p, n)
		law := c.composed(product, p)
		made := c.makeups[product]
		made.flattened = p.Dim() > 1
		c.makeups[product] = made
		return law
	}},
	atPoint("pdf(P, x)", "the density or the probability at x", (*dist.Builder).PDF),
	atPoint("logpdf(P, x)", "log(pdf(P, x))", (*dist.Builder).LogPDF),
	atPoint("cdf(P, x)", "the probability of a draw at most x", (*dist.Builder).CDF),
	{usage: "entropy(P)", help: "the entropy in nats; the differential one for a density", apply: func(c *call) value {
		return c.result(c.dist.Entropy(c.distributionAt(0)))
	}},
	{usage: "mutual_info(J)", help: "the mutual information of a joint distribution, given as a matrix", apply: func(c *call) value {
		joint := c.matrixAt(0)
		c.needLaw(joint, c.e.Args[0])
		return c.result(c.dist.MutualInfo(generate(joint.rows(), joint.row)), nil)
	}},
	divergence("kl(P, Q)", "the Kullback-Leibler divergence, the integral of p log(p/q)", (*dist.Builder).KL),
	divergence("tv(P, Q)", "the total variation distance, half the integral of |p - q|", (*dist.Builder).TV),
	divergence("hellinger2(P, Q)", "the squared Hellinger distance, half the integral of (sqrt(p) - sqrt(q))^2", (*dist.Builder).Hellinger2),
	divergence("chi2(P, Q)", "the chi-squared divergence, the integral of (p - q)^2/q", (*dist.Builder).Chi2),
	divergence("lecam(P, Q)", "Le Cam's divergence, half the integral of (p - q)^2/(p + q)", (*dist.Builder).LeCam),
	{usage: "lsd(P, Q, R)", help: "the integral of (p - q)^2/r", apply: func(c *call) value {
		laws := c.distributionsFrom(0)
		return c.result(c.dist.LSD(laws[0], laws[1], laws[2]))
	}},
	{usage: "renyi(a, P, Q)", help: "the Renyi divergence of order a, which may be 0, 1 or inf", apply: func(c *call) value {
		laws := c.distributionsFrom(1)
		return c.result(c.dist.Renyi(c.numberAt(0), laws[0], laws[1]))
	}},
	{usage: "E(EXPR for x ~ P)", help: "the expectation", binder: moment((*dist.Builder).Expect)},
	{usage: "Var(EXPR for x ~ P)", help: "the variance", binder: moment((*dist.Builder).Variance)},
	{usage: "Pr(COND for x ~ P)", help: "the probability", binder: func(c *call, e *syntax.Comprehension) value {
		draws, valid, in := c.draws(e)
		defined := c.g.Less(c.g.Int(0), c.guarded(valid, c.g.Int(1)))
		return c.result(c.dist.Probability(c.g.And(defined, c.condition(e.Body, in, "Pr takes a condition")), draws...))
	}},
}

func withOne(usage, help string, build func(*dist.Builder, expr.Node) *dist.Dist) builtin {
	return builtin{usage: usage, help: help, apply: func(c *call) value {
		return c.coordinates(func(args []expr.Node) *dist.Dist { return build(c.dist, args[0]) })
	}}
}

func withTwo(usage, help string, build func(*dist.Builder, expr.Node, expr.Node) *dist.Dist) builtin {
	return builtin{usage: usage, help: help, apply: func(c *call) value {
		return c.coordinates(func(args []expr.Node) *dist.Dist { return build(c.dist, args[0], args[1]) })
	}}
}

func atPoint(usage, help string, f func(*dist.Builder, *dist.Dist, ...expr.Node) (expr.Node, error)) builtin {
	return builtin{usage: usage, help: help, apply: func(c *call) value {
		p, x := c.distributionAt(0), c.pointwiseAt(1)
		if p.IsVector() || x.isNumber() {
			return c.result(f(c.dist, p, x.entries...))
		}
		return x.each(func(at expr.Node) expr.Node { return c.result(f(c.dist, p, at)).entries[0] })
	}}
}

func divergence(usage, help string, f func(*dist.Builder, *dist.Dist, *dist.Dist) (expr.Node, error)) builtin {
	return builtin{usage: usage, help: help, apply: func(c *call) value {
		laws := c.distributionsFrom(0)
		return c.result(f(c.dist, laws[0], laws[1]))
	}}
}

// composed records the makeup of a distribution that the call has made from its arguments.
func (c *call) composed(p *dist.Dist, parts ...*dist.Dist) value {
	total, flattened := 0, false
	for _, part := range parts {
		total += max(1, c.makeups[part].components)
		flattened = flattened || c.makeups[part].flattened
	}
	if total > MaxComponents {
		panic(refuse(c.e, "%s passes the limit of %d components of a mixture", quote(c.e), MaxComponents))
	}
	c.spend(total)
	c.makeups[p] = makeup{total, slices.Compact(slices.Sorted(slices.Values(c.valid))), flattened}
	return distribution{p}
}

// coordinates makes a distribution from the call's arguments. Vectors among them give independent coordinates.
func (c *call) coordinates(build func(args []expr.Node) *dist.Dist) value {
	args := generate(len(c.e.Args), c.pointwiseAt)
	widest := slices.MaxFunc(args, func(a, b operand) int { return len(a.dims) - len(b.dims) })
	for _, arg := range args {
		if arg.isVector() {
			sameShape(c.e.Pos(), c.name, widest, arg)
		}
	}
	factors := generate(len(widest.entries), func(i int) *dist.Dist {
		return build(mapped(args, func(arg operand) expr.Node { return arg.entries[min(i, len(arg.entries)-1)] }))
	})
	if widest.isNumber() {
		return distribution{factors[0]}
	}
	return distribution{c.dist.Product(factors...)}
}

func (c *call) distributionAt(i int) *dist.Dist { return c.asDistribution(c.arg(i), c.e.Args[i]) }

// distributionsFrom returns the arguments from the given one on. Those on 1..k must agree on k.
func (c *call) distributionsFrom(first int) []*dist.Dist {
	laws := generate(len(c.e.Args)-first, func(i int) *dist.Dist { return c.distributionAt(first + i) })
	var listed []operand
	for i, p := range laws {
		if a, ok := c.arg(first + i).(array); ok {
			listed = append(listed, operand{a, c.e.Args[first+i]})
		} else if probs, ok := p.Probs(); ok {
			listed = append(listed, operand{vector(probs), c.e.Args[first+i]})
		}
	}
	for _, other := range listed {
		sameShape(c.e.Pos(), c.name, listed[0], other)
	}
	return laws
}

func (c *call) asDistribution(v value, at syntax.Expr) *dist.Dist {
	rule := c.name + " takes a distribution"
	switch v := v.(type) {
	case distribution:
		c.valid = append(c.valid, c.makeups[v.Dist].valid...)
		return v.Dist
	case array:
		if v.isNumber() {
			panic(mismatch(v, at, rule).WithHint("for a coin with that bias, write Bernoulli(%s)", quote(at)))
		}
		c.needLaw(v, at)
		return c.dist.Simplex(v.entries)
	}
	panic(mismatch(v, at, rule))
}

func (c *call) needLaw(a array, at syntax.Expr) {
	valid, ok := c.asLaw(a.entries)
	if !ok {
		panic(syntax.Errorf(at.Pos(), "%s takes a distribution, but %s is %s that is not known to sum to 1", c.name, quote(at), a.kind()).
			WithHint("write normalize(%s), or bind it with simplex(k) or joint(m, n)", quote(at)))
	}
	c.valid = append(c.valid, valid...)
}

func moment(f func(*dist.Builder, expr.Node, ...dist.Draw) (expr.Node, error)) func(*call, *syntax.Comprehension) value {
	return func(c *call, e *syntax.Comprehension) value {
		draws, valid, in := c.draws(e)
		v := c.eval(e.Body, in)
		if _, isCondition := v.(condition); isCondition {
			panic(mismatch(v, e.Body, c.name+" takes numbers").WithHint("for its probability, write Pr(%s)", quote(e)))
		}
		return c.asArray(v, e.Body, c.name+" takes numbers").each(func(body expr.Node) expr.Node {
			c.spend(1)
			return c.result(f(c.dist, c.guarded(valid, body), draws...)).entries[0]
		})
	}
}

// draws binds the names of "for x ~ P, y ~ Q" to placeholders. The conditions on the later laws
// may depend on the earlier draws, so they are returned to guard the body, rather than the result.
func (c *call) draws(e *syntax.Comprehension) (draws []dist.Draw, valid []expr.Node, in *env) {
	in = c.in
	outer := 0
	for i, clause := range e.Clauses {
		if !clause.Drawn {
			panic(syntax.Errorf(clause.Names[0].Pos(), "%s draws from a distribution", c.name).
				WithHint("write for %s ~ P; for an average over a range, use mean", clause.Names[0]))
		}
		if clause.Filter != nil {
			panic(syntax.Errorf(clause.Filter.Pos(), "%s takes no filter", c.name).
				WithHint("to condition on an event, write E(if(COND, x, 0) for ...)/Pr(COND for ...)"))
		}
		v := c.eval(clause.Domain, in)
		if a, ok := v.(array); ok && a.isMatrix() {
			panic(mismatch(v, clause.Domain, "a draw is from a distribution on numbers or vectors").
				WithHint("for a joint law J, write sum(J[i, j]*f(i, j) for i in 1..m for j in 1..n)"))
		}
		p := c.asDistribution(v, clause.Domain)
		if c.makeups[p].flattened {
			panic(syntax.Errorf(clause.Domain.Pos(), "a draw from %s would be several vectors, but a draw is a number or one vector", quote(clause.Domain)).
				WithHint("draw each vector under its own name, as in: for x, y ~ P"))
		}
		if i == 0 {
			outer = len(c.valid)
		}
		for _, name := range clause.Names {
			draw := c.dist.Draw(p)
			for k, continuous := range c.dist.Continuous(p) {
				c.atomless[draw.Values[k]] = continuous
			}
			x := vector(draw.Values)
			if !p.IsVector() {
				x.dims = nil
			}
			draws, in = append(draws, draw), in.with(symbolOf(name), x)
		}
	}
	c.valid, valid = c.valid[:outer:outer], c.valid[outer:]
	return draws, valid, in
}
