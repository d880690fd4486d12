package plain

import "slices"

// law is a distribution: atoms and densities, or else a vector of independent coordinates.
type law struct {
	// valid is the condition that its parameters are in range. Unless that is yes, nothing else is set.
	valid     *num
	atoms     []atom
	densities []density
	// coordinates is not nil for a vector, even of length 0.
	coordinates []*law
	// ofPairs says that it is a matrix of probabilities, whose atoms we do not name as the language would.
	ofPairs bool
}

type atom struct {
	at   value
	mass *num
}

// density is positive inside its stretch. If that is counting, it gives the masses of whole numbers.
type density struct {
	stretch
	// tails names the way in which it decays.
	tails string
	at    func(x *num) *num
}

// lawIf builds a law if the parameters are real and the conditions hold.
func lawIf(parameters []*num, conditions []*num, build func() *law) *law {
	valid := fold(append(mapped(parameters, isReal), conditions...), yes, both)
	if slices.ContainsFunc(parameters, (*num).isInfinite) {
		valid = unknown
	}
	if valid != yes {
		return &law{valid: valid}
	}
	p := build()
	p.valid = yes
	return p
}

func positive(xs ...*num) []*num { return mapped(xs, func(x *num) *num { return is(x, above, zero) }) }

func isChance(p *num) *num { return both(is(p, above|level, zero), is(p, below|level, one)) }

func withDensity(tails string, s stretch, at func(x *num) *num) *law {
	return &law{densities: []density{{s, tails, at}}}
}

// namedLaws are the laws whose parameters are numbers.
var namedLaws = map[string]func(r *reader, x []*num) *law{
	"Normal":      func(r *reader, x []*num) *law { return r.normal(x[0], x[1]) },
	"Bernoulli":   func(r *reader, x []*num) *law { return r.binomial(one, x[0]) },
	"Binomial":    func(r *reader, x []*num) *law { return r.binomial(x[0], x[1]) },
	"Poisson":     func(r *reader, x []*num) *law { return r.poisson(x[0]) },
	"Exponential": func(r *reader, x []*num) *law { return r.gammaLaw(one, x[0]) },
	"Gamma":       func(r *reader, x []*num) *law { return r.gammaLaw(x[0], x[1]) },
	"Beta": func(r *reader, x []*num) *law {
		return lawIf(x, positive(x...), func() *law {
			scale := div(r.gamma(add(x[0], x[1])), mul(r.gamma(x[0]), r.gamma(x[1])))
			return withDensity("beta", stretch{lo: zero, hi: one, centre: half, scale: half}, func(t *num) *num {
				return mul(scale, mul(r.pow(t, sub(x[0], one)), r.pow(sub(one, t), sub(x[1], one))))
			})
		})
	},
	"Uniform": func(_ *reader, x []*num) *law {
		return lawIf(x, []*num{is(x[0], below, x[1])}, func() *law {
			width := sub(x[1], x[0])
			return withDensity("beta", stretch{lo: x[0], hi: x[1], centre: x[0], scale: width}, func(*num) *num { return div(one, width) })
		})
	},
	"Laplace": func(r *reader, x []*num) *law {
		return lawIf(x, positive(x[1]), func() *law {
			return withDensity("laplace", stretch{lo: negInf, hi: posInf, centre: x[0], scale: x[1]}, func(t *num) *num {
				return div(r.exp(neg(div(abs(sub(t, x[0])), x[1]))), mul(two, x[1]))
			})
		})
	},
}

func (r *reader) normal(mu, sigma *num) *law {
	return lawIf([]*num{mu, sigma}, positive(sigma), func() *law {
		return withDensity("normal", stretch{lo: negInf, hi: posInf, centre: mu, scale: sigma}, func(x *num) *num {
			return div(r.normpdf(div(sub(x, mu), sigma)), sigma)
		})
	})
}

func (r *reader) binomial(n, p *num) *law {
	return lawIf([]*num{n, p}, []*num{isWhole(n), is(n, above|level, zero), isChance(p)}, func() *law {
		trials, ways, law := r.count(n), one, &law{}
		for k := range trials + 1 {
			law.atoms = append(law.atoms, atom{whole(k), mul(ways, mul(r.power(p, k), r.power(sub(one, p), trials-k)))})
			ways = mul(ways, fraction(trials-k, k+1))
		}
		return law
	})
}

func (r *reader) poisson(rate *num) *law {
	if rate.isZero() {
		return r.binomial(zero, zero)
	}
	return lawIf([]*num{rate}, positive(rate), func() *law {
		logRate := r.log(rate)
		return withDensity("poisson", stretch{zero, posInf, rate, add(one, sqrt(rate)), true}, func(k *num) *num {
			return r.exp(sub(mul(k, logRate), add(rate, r.lgamma(add(k, one)))))
		})
	})
}

func (r *reader) gammaLaw(shape, rate *num) *law {
	return lawIf([]*num{shape, rate}, positive(shape, rate), func() *law {
		scale := div(r.pow(rate, shape), r.gamma(shape))
		return withDensity("gamma", stretch{lo: zero, hi: posInf, centre: div(shape, rate), scale: div(sqrt(add(shape, one)), rate)}, func(x *num) *num {
			return mul(scale, mul(r.pow(x, sub(shape, one)), r.exp(neg(mul(rate, x)))))
		})
	})
}

// discrete puts masses on values. If rounding hides whether they sum to 1, they are taken to.
func (r *reader) discrete(values list, masses []*num) *law {
	if len(values) != len(masses) {
		panic(abstain("two lengths that differ"))
	}
	total := is(sum(masses), level, one)
	if total != yes && total != no && spoiled(total) == nil {
		total, r.delicate = yes, true
	}
	conditions := append(mapped(masses, func(p *num) *num { return is(p, above|level, zero) }), total)
	if unusable(values) != nil {
		conditions = append(conditions, unknown) // whether an atom is used, the manual leaves open
	}
	return lawIf(masses, conditions, func() *law {
		p := &law{}
		for i, mass := range masses {
			p.atoms = append(p.atoms, atom{values[i], mass})
		}
		return p
	})
}

// law reads a distribution, which may be a vector or a matrix of probabilities.
func (r *reader) law(v value) *law {
	items, ok := v.(list)
	if !ok {
		return as[*law](v)
	}
	masses := entries(items)
	p := r.discrete(generate(len(masses), func(i int) *num { return whole(i + 1) }), masses)
	p.ofPairs = isMatrix(items)
	return p
}

// byCoordinate builds a law of numbers, or a vector of such if a parameter is a vector.
func byCoordinate(parameters []value, build func([]*num) *law) *law {
	first := slices.IndexFunc(parameters, func(v value) bool { _, ok := v.(list); return ok })
	if first < 0 {
		return build(mapped(parameters, as[*num]))
	}
	coordinates := make([]*law, len(as[list](parameters[first])))
	for i := range coordinates {
		coordinates[i] = build(mapped(parameters, func(v value) *num {
			if items, ok := v.(list); ok && len(items) == len(coordinates) {
				return as[*num](items[i])
			}
			return number(v)
		}))
	}
	if len(coordinates) == 0 && len(parameters) > 1 {
		panic(abstain("a parameter that no coordinate uses"))
	}
	return independent(coordinates)
}

func independent(coordinates []*law) *law {
	return lawIf(nil, mapped(coordinates, func(p *law) *num { return p.valid }), func() *law { return &law{coordinates: coordinates} })
}

func (r *reader) iid(p *law, n int) *law {
	if n == 0 && p.valid != yes || p.ofPairs {
		panic(abstain("a law that no coordinate uses"))
	}
	return independent(append([]*law{}, slices.Repeat([]*law{p}, n)...))
}

func (r *reader) mix(s *num, a, b value) value {
	p, q := r.law(a), r.law(b)
	if is(mul(s, sub(one, s)), level, zero) != no && both(p.valid, q.valid) != yes {
		panic(abstain("a law out of range that may have no weight"))
	}
	mixed := lawIf([]*num{s}, []*num{isChance(s), p.valid, q.valid}, func() *law {
		p, q := r.scaled(r.flat(p), s), r.scaled(r.flat(q), sub(one, s))
		return &law{atoms: slices.Concat(p.atoms, q.atoms), densities: slices.Concat(p.densities, q.densities), ofPairs: p.ofPairs || q.ofPairs}
	})
	u, isVector := a.(list)
	if v, ok := b.(list); !ok || !isVector || len(u) != len(v) {
		return mixed
	}
	return r.zip(a, b, func(x, y *num) *num {
		return pick(isChance(s), pick(mixed.valid, add(mul(s, x), mul(sub(one, s), y)), unknown), undefined)
	})
}

func (r *reader) scaled(p *law, weight *num) *law {
	q := &law{ofPairs: p.ofPairs, atoms: mapped(p.atoms, func(a atom) atom { return atom{a.at, mul(weight, a.mass)} })}
	for _, d := range p.densities {
		if is(weight, above, zero) == yes {
			q.densities = append(q.densities, density{d.stretch, d.tails, func(x *num) *num { return mul(weight, d.at(x)) }})
		} else if !weight.isZero() {
			panic(abstain("a density whose weight may be 0"))
		}
	}
	return q
}

// flat lists the atoms of a vector of finite laws.
func (r *reader) flat(p *law) *law {
	if p.coordinates == nil {
		return p
	}
	atoms := []atom{{list{}, one}}
	for _, c := range p.coordinates {
		if c.coordinates != nil || c.densities != nil {
			panic(abstain("several draws with densities"))
		}
		r.spend(len(atoms) * len(c.atoms))
		var longer []atom
		for _, start := range atoms {
			for _, last := range c.atoms {
				longer = append(longer, atom{append(slices.Clip(as[list](start.at)), as[*num](last.at)), mul(start.mass, last.mass)})
			}
		}
		atoms = longer
	}
	return &law{valid: yes, atoms: atoms}
}

// weighed is mass*y, where a value of probability 0 does not count.
func weighed(mass, y *num) *num {
	if y.isFinite() {
		return mul(mass, y)
	}
	return pick(is(mass, level, zero), zero, y)
}

// expect is the mean of f under a valid law.
func (r *reader) expect(p *law, f func(value) value) value {
	if len(p.coordinates) == 1 {
		return r.expect(p.coordinates[0], func(x value) value { return f(list{as[*num](x)}) })
	}
	p = r.flat(p)
	var total value = zero
	for _, a := range p.atoms {
		if !a.mass.isZero() {
			total = r.zip(total, r.zip(a.mass, f(a.at), weighed), add)
		}
	}
	for _, d := range p.densities {
		part := r.integrate(d.stretch, d.cuts(meanReach), func(x *num) *num {
			r.spend(densityWork)
			return mul(d.at(x), as[*num](f(x)))
		})
		total = add(as[*num](total), part)
	}
	return total
}

// densityWork is about how many operations a named density takes.
const densityWork = 10
