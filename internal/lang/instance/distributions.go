package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

var (
	lawP      = term.ALaw.Named("P")
	lawQ      = term.ALaw.Named("Q")
	ofDraws   = term.Binds{Example: "EXPR for x ~ P", Over: term.Draws, Body: term.AnArray}
	ofAnEvent = term.Binds{Example: "COND for x ~ P", Over: term.Draws, Body: term.ACondition, Gives: term.Number}
)

var distributionBuiltins = []builtin{
	withTwo("Normal", "mu", "sigma", "the normal law with standard deviation sigma", (*dist.Builder).Normal),
	withOne("Bernoulli", "p", "1 with probability p, and otherwise 0", (*dist.Builder).Bernoulli),
	withTwo("Binomial", "n", "p", "the number of successes in n trials", (*dist.Builder).Binomial),
	withOne("Poisson", "rate", "the Poisson law with mean rate", (*dist.Builder).Poisson),
	withOne("Exponential", "rate", "the exponential law with mean 1/rate", (*dist.Builder).Exponential),
	withTwo("Gamma", "shape", "rate", "the gamma law with mean shape/rate", (*dist.Builder).Gamma),
	withTwo("Beta", "a", "b", "the beta law with mean a/(a + b)", (*dist.Builder).Beta),
	withTwo("Uniform", "a", "b", "the uniform law on the interval from a to b", (*dist.Builder).Uniform),
	withTwo("Laplace", "mu", "b", "the Laplace law with centre mu and scale b", (*dist.Builder).Laplace),
	row(sig("Discrete", discreteSort, term.AnArray.Named("values"), term.Entries.Named("probs")), "values[i], a number or a row, with probability probs[i]", func(c *call) value {
		if c.arrayAt(0).isMatrix() {
			return c.discreteRows()
		}
		values, probs := c.vectorAt(0), c.vectorAt(1)
		if valid, ok := c.asLaw(probs); ok {
			c.valid = valid
			return c.composed(c.dist.TrustedDiscrete(values, probs))
		}
		p, err := c.dist.Discrete(values, probs)
		c.check(err)
		return distribution{p}
	}),
	row(sig("mix", term.Mixture, term.ANumber.Named("s"), lawP, lawQ), "P with probability s, and otherwise Q", func(c *call) value {
		laws := c.distributionsFrom(1)
		p, err := c.dist.Mix(c.numberAt(0), laws[0], laws[1])
		c.check(err)
		return c.composed(p, laws...)
	}),
	row(sig("iid", term.Sample, lawP, term.ALength.Named("n")), "a vector of n independent draws from P", func(c *call) value {
		p, n := c.distributionAt(0), c.length(1)
		checkLength(c.at, int64(n*p.Dim()))
		product := c.dist.IID(p, n)
		law := c.composed(product, p)
		made := c.compositions[product]
		made.flattened = p.Dim() > 1
		c.compositions[product] = made
		return law
	}),
	atPoint("pdf", "the density or the probability at x", (*dist.Builder).PDF),
	atPoint("logpdf", "log(pdf(P, x))", (*dist.Builder).LogPDF),
	atPoint("cdf", "the probability of a draw at most x", (*dist.Builder).CDF),
	row(sig("entropy", givesNumber, lawP), "the entropy in nats; the differential one for a density", func(c *call) value {
		return c.result(c.dist.Entropy(c.distributionAt(0)))
	}),
	row(sig("mutual_info", givesNumber, term.AMatrix.Named("J")), "the mutual information of a joint distribution, given as a matrix", func(c *call) value {
		joint := c.arrayAt(0)
		c.needLaw(joint, c.terms[0])
		return c.result(c.dist.MutualInfo(generate(joint.rows(), joint.row)), nil)
	}),
	divergence("kl", "the Kullback-Leibler divergence, the integral of p log(p/q)", (*dist.Builder).KL),
	divergence("tv", "the total variation distance, half the integral of |p - q|", (*dist.Builder).TV),
	divergence("hellinger2", "the squared Hellinger distance, half the integral of (sqrt(p) - sqrt(q))^2", (*dist.Builder).Hellinger2),
	divergence("chi2", "the chi-squared divergence, the integral of (p - q)^2/q", (*dist.Builder).Chi2),
	divergence("lecam", "Le Cam's divergence, half the integral of (p - q)^2/(p + q)", (*dist.Builder).LeCam),
	row(sig("lsd", term.Divergence, lawP, lawQ, term.ALaw.Named("R")), "the integral of (p - q)^2/r", func(c *call) value {
		laws := c.distributionsFrom(0)
		return c.result(c.dist.LSD(laws[0], laws[1], laws[2]))
	}),
	row(sig("renyi", term.Divergence, term.ANumber.Named("a"), lawP, lawQ), "the Renyi divergence of order a, which may be 0, 1 or inf", func(c *call) value {
		laws := c.distributionsFrom(1)
		return c.result(c.dist.Renyi(c.numberAt(0), laws[0], laws[1]))
	}),
	onlyBinder("E", "the expectation").binding(ofDraws, moment((*dist.Builder).Expect)),
	onlyBinder("Var", "the variance").binding(ofDraws, moment((*dist.Builder).Variance)),
	onlyBinder("Pr", "the probability").binding(ofAnEvent, func(c *call, e *term.Binder) value {
		draws, valid, in := c.draws(e)
		defined := c.g.Less(c.g.Int(0), c.guarded(valid, c.g.Int(1)))
		return c.result(c.dist.Probability(c.g.And(defined, c.condition(e.Body, in)), draws...))
	}),
}

func withOne(name, parameter, help string, build func(*dist.Builder, expr.Node) *dist.Dist) builtin {
	return row(sig(name, term.Coordinates, term.Entries.Named(parameter)), help, func(c *call) value {
		return c.coordinates(func(args []expr.Node) *dist.Dist { return build(c.dist, args[0]) })
	})
}

func withTwo(name, first, second, help string, build func(*dist.Builder, expr.Node, expr.Node) *dist.Dist) builtin {
	return row(sig(name, term.Coordinates, term.Entries.Named(first), term.Entries.Named(second)), help, func(c *call) value {
		return c.coordinates(func(args []expr.Node) *dist.Dist { return build(c.dist, args[0], args[1]) })
	})
}

func atPoint(name, help string, f func(*dist.Builder, *dist.Dist, ...expr.Node) (expr.Node, error)) builtin {
	return row(sig(name, term.AtPoint, lawP, term.Entries.Named("x")), help, func(c *call) value {
		p, x := c.distributionAt(0), c.arrayAt(1)
		if p.IsVector() || x.isNumber() {
			return c.result(f(c.dist, p, x.entries...))
		}
		return x.each(func(at expr.Node) expr.Node { return c.result(f(c.dist, p, at)).entries[0] })
	})
}

func divergence(name, help string, f func(*dist.Builder, *dist.Dist, *dist.Dist) (expr.Node, error)) builtin {
	return row(sig(name, term.Divergence, lawP, lawQ), help, func(c *call) value {
		laws := c.distributionsFrom(0)
		return c.result(f(c.dist, laws[0], laws[1]))
	})
}

// composed records the composition of a distribution that the call has made from its arguments.
func (c *call) composed(p *dist.Dist, parts ...*dist.Dist) value {
	total, flattened := 0, false
	for _, part := range parts {
		total += max(1, c.compositions[part].components)
		flattened = flattened || c.compositions[part].flattened
	}
	if total > MaxComponents {
		panic(refuse(c.at, "%s passes the limit of %d components of a mixture", syntax.Quote(c.at), MaxComponents))
	}
	c.spend(total)
	c.compositions[p] = composition{total, slices.Compact(slices.Sorted(slices.Values(c.valid))), flattened}
	return distribution{p}
}

// coordinates makes a distribution from the call's arguments. Vectors among them give independent coordinates.
func (c *call) coordinates(build func(args []expr.Node) *dist.Dist) value {
	args := slicex.Map(c.args, c.asArray)
	widest := slices.MaxFunc(args, func(a, b array) int { return len(a.dims) - len(b.dims) })
	factors := generate(len(widest.entries), func(i int) *dist.Dist {
		return build(slicex.Map(args, func(arg array) expr.Node { return arg.entries[min(i, len(arg.entries)-1)] }))
	})
	if widest.isNumber() {
		return distribution{factors[0]}
	}
	return distribution{c.dist.Product(factors...)}
}

func (c *call) distributionAt(i int) *dist.Dist { return c.asDistribution(c.args[i], c.terms[i]) }

// distributionsFrom returns the arguments from the given one on.
func (c *call) distributionsFrom(first int) []*dist.Dist {
	return generate(len(c.args)-first, func(i int) *dist.Dist { return c.distributionAt(first + i) })
}

func (c *call) asDistribution(v value, at syntax.Node) *dist.Dist {
	if p, ok := v.(distribution); ok {
		c.valid = append(c.valid, c.compositions[p.Dist].valid...)
		return p.Dist
	}
	c.needLaw(v.(array), at)
	return c.dist.Simplex(v.(array).entries)
}

func (c *call) needLaw(a array, at syntax.Node) {
	valid, ok := c.asLaw(a.entries)
	if !ok {
		panic(syntax.Errorf(at.Pos(), "%s takes a distribution, but %s is %s that is not known to sum to 1", c.name, syntax.Quote(at), a.sort()).
			WithHint("write normalize(%s), or bind it with simplex(k) or joint(m, n)", syntax.Quote(at)))
	}
	c.valid = append(c.valid, valid...)
}

func moment(f func(*dist.Builder, expr.Node, ...dist.Draw) (expr.Node, error)) func(*call, *term.Binder) value {
	return func(c *call, e *term.Binder) value {
		draws, valid, in := c.draws(e)
		return c.operand(e.Body, in).each(func(body expr.Node) expr.Node {
			c.spend(1)
			return c.result(f(c.dist, c.guarded(valid, body), draws...)).entries[0]
		})
	}
}

// draws binds the names of "for x ~ P, y ~ Q" to placeholders. The conditions on the later laws
// may depend on the earlier draws, so they are returned to guard the body, rather than the result.
// That guards the whole mean over a draw, as in package dist, since these probabilities always sum to 1.
func (c *call) draws(e *term.Binder) (draws []dist.Draw, valid []expr.Node, in *env) {
	in = c.in
	outer := 0
	for i, clause := range e.Clauses {
		p := c.asDistribution(c.eval(clause.Law, in), clause.Law)
		if c.compositions[p].flattened {
			panic(syntax.Errorf(clause.Law.Pos(), "a draw from %s would be several vectors, but a draw is a number or one vector", syntax.Quote(clause.Law)).
				WithHint("draw each vector under its own name, as in: for x, y ~ P"))
		}
		if i == 0 {
			outer = len(c.valid)
		}
		for _, s := range clause.Symbols {
			draw := c.dist.Draw(p)
			for k, atoms := range p.Atoms() {
				c.atoms[draw.Values[k]] = atoms
			}
			for k, continuous := range c.dist.Continuous(p) {
				c.atomless[draw.Values[k]] = continuous
			}
			x := vector(draw.Values)
			if !p.IsVector() {
				x.dims = nil
			}
			draws, in = append(draws, draw), in.with(s, x)
		}
	}
	c.valid, valid = c.valid[:outer:outer], c.valid[outer:]
	return draws, valid, in
}
