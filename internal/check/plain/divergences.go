package plain

import "slices"

// pdf is the mass or the density at x.
func (r *reader) pdf(p *law, x value) *num {
	if p.valid != yes || p.ofPairs {
		return provided(p.valid, unknown)
	}
	if p.coordinates != nil {
		xs := entries(as[list](x))
		if len(xs) != len(p.coordinates) {
			panic(abstain("a density of vectors end to end"))
		}
		return product(entries(generate(len(xs), func(i int) *num { return r.pdf(p.coordinates[i], xs[i]) })))
	}
	_, atVector := x.(list)
	if len(p.atoms) > 0 {
		if _, ofVectors := p.atoms[0].at.(list); ofVectors != atVector || p.densities != nil {
			panic(abstain("a density of mixed kinds"))
		}
	}
	total := r.massAt(p, x)
	for _, d := range p.densities {
		t := as[*num](x)
		inside := and(is(d.lo, below, t), is(t, below, d.hi))
		switch {
		case d.counting != p.densities[0].counting:
			panic(abstain("a density of mixed kinds"))
		case d.counting:
			inside = integers(d.lo, d.hi).contains(t)
		case inside == no: // the density at an end is a matter of convention
			inside = and(interval(d.lo, d.hi, false, false).contains(t), unknown)
		}
		total = add(total, pick(inside, d.at(t), zero))
	}
	return pick(allOf(mapped(entries(x), isReal)...), total, unknown)
}

func (r *reader) massAt(p *law, x value) *num {
	return sum(mapped(p.atoms, func(a atom) *num { return pick(r.equal(a.at, x), a.mass, zero) }))
}

func (r *reader) cdf(p *law, x *num) *num {
	if p.valid != yes || p.ofPairs {
		return provided(p.valid, unknown)
	}
	return number(r.expect(p, func(y value) value { return is(as[*num](y), below|level, x) }))
}

// sharedAtoms lists, for each value that is an atom of one of the laws, its mass under each.
func (r *reader) sharedAtoms(laws []*law) (masses [][]*num) {
	var seen []value
	for _, p := range laws {
		for _, a := range p.atoms {
			if !r.isAmong(a.at, seen) {
				seen = append(seen, a.at)
				masses = append(masses, mapped(laws, func(q *law) *num { return r.massAt(q, a.at) }))
			}
		}
	}
	return masses
}

func (r *reader) isAmong(x value, seen []value) bool {
	found := fold(mapped(seen, func(y value) *num { return r.equal(x, y) }), no, or)
	if found != yes && found != no {
		panic(abstain("two atoms that may be equal"))
	}
	return found == yes
}

// total is the sum or the integral of a term in the densities of valid laws. Where all of them are 0, it adds nothing.
func (r *reader) total(laws []*law, term func(d []*num) *num) *num {
	laws = mapped(laws, func(p *law) *law {
		if len(p.coordinates) == 1 && p.coordinates[0].densities != nil {
			return p.coordinates[0]
		}
		return r.flat(p)
	})
	total := sum(mapped(r.sharedAtoms(laws), func(masses []*num) *num {
		if sum(masses).isZero() {
			return zero
		}
		return term(masses)
	}))
	densities := slices.Concat(mapped(laws, func(p *law) []density { return p.densities })...)
	if len(densities) == 0 {
		return total
	}
	var cuts []*num
	first := densities[0]
	for _, d := range densities {
		// Between unlike tails, a ratio may turn far beyond the last cut.
		if d.tails != first.tails || order(d.lo, first.lo) != level || order(d.hi, first.hi) != level {
			panic(abstain("a divergence between laws of different kinds"))
		}
		cuts = append(cuts, d.cuts(divergenceReach)...)
	}
	if slices.ContainsFunc(laws, func(p *law) bool { return len(p.atoms) > 0 }) {
		panic(abstain("a divergence between laws of different kinds"))
	}
	return r.integrate(first.stretch, sorted(cuts), func(x *num) *num {
		r.spend(densityWork * len(densities))
		return term(mapped(laws, func(p *law) *num { return sum(mapped(p.densities, func(d density) *num { return d.at(x) })) }))
	})
}

// coordinatewise splits vectors with densities into their coordinates, over which an integral of a product is a
// product of integrals. Other laws are left whole.
func coordinatewise(laws []*law) (parts [][]*law) {
	n := len(laws[0].coordinates)
	if !slices.ContainsFunc(laws[0].coordinates, func(p *law) bool { return p.densities != nil }) && n <= 2 ||
		slices.ContainsFunc(laws, func(p *law) bool { return len(p.coordinates) != n }) {
		return [][]*law{laws}
	}
	for i := range n {
		parts = append(parts, mapped(laws, func(p *law) *law { return p.coordinates[i] }))
	}
	return parts
}

// ratio is x/y in a divergence: 0 where x is, and else inf where y is 0.
func ratio(x, y *num) *num {
	if y.isZero() || x.isZero() {
		return pick(is(x, level, zero), zero, posInf)
	}
	return div(x, y)
}

func (r *reader) kl(laws []*law) *num {
	return sum(mapped(coordinatewise(laws), func(laws []*law) *num {
		return r.total(laws, func(d []*num) *num { return r.xlogy(d[0], ratio(d[0], d[1])) })
	}))
}

// factored is total, for a term that is a product of powers of the densities.
func (r *reader) factored(laws []*law, term func(d []*num) *num) *num {
	factors := mapped(coordinatewise(laws), func(laws []*law) *num { return r.total(laws, term) })
	if y := product(factors); y != undefined {
		return y
	}
	return unknown // 0*inf
}

// lsd is the integral of (p - q)^2/r.
func (r *reader) lsd(laws []*law) *num {
	if len(coordinatewise(laws)) == 1 {
		return r.total(laws, func(d []*num) *num { return ratio(square(sub(d[0], d[1])), d[2]) })
	}
	cross := func(i, j int) *num {
		return r.factored(laws, func(d []*num) *num { return ratio(mul(d[i], d[j]), d[2]) })
	}
	if y := sub(add(cross(0, 0), cross(1, 1)), mul(two, cross(0, 1))); y != undefined {
		return y
	}
	return unknown // inf - inf
}

func (r *reader) renyi(a *num, laws []*law) *num {
	switch {
	case is(a, above|level, zero) != yes:
		return provided(is(a, above|level, zero), unknown)
	case order(a, one) == level:
		return r.kl(laws)
	case a == posInf:
		laws = mapped(laws, r.flat)
		if laws[0].densities != nil || laws[1].densities != nil {
			panic(abstain("the greatest ratio of two densities"))
		}
		return r.log(fold(mapped(r.sharedAtoms(laws), func(d []*num) *num { return ratio(d[0], d[1]) }), zero, greatest))
	}
	return div(r.log(r.factored(laws, func(d []*num) *num {
		if d[1].isZero() {
			return pick(is(a, above, one), ratio(d[0], zero), zero)
		}
		return pick(is(d[0], level, zero), zero, mul(r.pow(d[0], a), r.pow(d[1], sub(one, a))))
	})), sub(a, one))
}

// divergences take valid laws.
var divergences = map[string]func(r *reader, laws []*law) *num{
	"kl":   (*reader).kl,
	"lsd":  (*reader).lsd,
	"chi2": func(r *reader, laws []*law) *num { return r.lsd([]*law{laws[0], laws[1], laws[1]}) },
	"tv": func(r *reader, laws []*law) *num {
		return mul(half, r.total(laws, func(d []*num) *num { return abs(sub(d[0], d[1])) }))
	},
	"lecam": func(r *reader, laws []*law) *num {
		return mul(half, r.total(laws, func(d []*num) *num { return div(square(sub(d[0], d[1])), add(d[0], d[1])) }))
	},
	"hellinger2": func(r *reader, laws []*law) *num {
		return sub(one, r.factored(laws, func(d []*num) *num { return sqrt(mul(d[0], d[1])) }))
	},
	"entropy": func(r *reader, laws []*law) *num {
		return neg(sum(mapped(coordinatewise(laws), func(laws []*law) *num {
			return r.total(laws, func(d []*num) *num { return r.xlogy(d[0], d[0]) })
		})))
	},
}

// ofLaws applies a quantity to its laws, if they are valid.
func (r *reader) ofLaws(args []value, quantity func([]*law) *num) *num {
	laws := mapped(args, r.law)
	if valid := fold(mapped(laws, func(p *law) *num { return p.valid }), yes, both); valid != yes {
		return provided(valid, unknown)
	}
	return quantity(laws)
}

func (r *reader) mutualInformation(joint list) *num {
	marginal := func(a list) []*num { return mapped(rows(a), sum) }
	p, q := marginal(joint), marginal(transpose(joint))
	return r.ofLaws([]value{joint, matrix(len(p), len(q), func(i, j int) *num { return mul(p[i], q[j]) })}, r.kl)
}
