package plain

import (
	"fmt"
)

// builtin is the value of a predeclared name. A name that is not known here makes the reading abstain.
func (r *reader) builtin(name string) value {
	switch name {
	case "e":
		return r.exp(one)
	case "pi":
		return pi
	case "inf":
		return posInf
	case "reals":
		return reals()
	case "random_variables":
		return randomVariables()
	case "families", "smooth_families":
		return r.families(name == "smooth_families")
	}
	if f := r.namedFamily(name); f != nil {
		return f
	}
	return function(func(args []lazy) value {
		if len(args) == 0 {
			panic(abstain("the builtin " + name))
		}
		return r.apply(name, mapped(args, func(arg lazy) value { return arg() }))
	})
}

func (r *reader) apply(name string, x []value) value {
	if items, ok := x[0].(list); ok {
		r.spend(len(items))
	}
	if f := functions[name]; f != nil {
		return r.each(x[0], func(t *num) *num { return f(r, t) })
	}
	if build := namedLaws[name]; build != nil {
		return byCoordinate(x, func(parameters []*num) *law { return build(r, parameters) })
	}
	if quantity := divergences[name]; quantity != nil {
		return r.ofLaws(x, func(laws []*law) *num { return quantity(r, laws) })
	}
	for _, group := range []func(string, []value) value{r.ofVectors, r.ofMatrices, r.ofDistributions, r.ofFamilies, r.namedDomain, r.ofFunctions, r.ofSets, r.ofRandomVariables} {
		if v := group(name, x); v != nil {
			return v
		}
	}
	panic(abstain("the builtin " + name))
}

func (r *reader) ofVectors(name string, x []value) value {
	switch name {
	case "xlogy":
		return r.zip(x[0], x[1], r.xlogy)
	case "choose":
		return r.zip(x[0], x[1], r.choose)
	case "min":
		return r.extreme(x, posInf, least)
	case "max":
		return r.extreme(x, negInf, greatest)
	case "len":
		return whole(len(as[list](x[0])))
	case "sum":
		return sum(entries(x[0]))
	case "prod":
		return product(entries(x[0]))
	case "mean":
		return div(sum(entries(x[0])), whole(len(entries(x[0]))))
	case "cumsum":
		total := zero
		return r.each(as[list](x[0]), func(t *num) *num { total = add(total, t); return total })
	case "sort":
		return r.sort(entries(as[list](x[0])))
	case "dot":
		return r.dot(x[0], x[1])
	case "norm", "frobenius":
		if len(x) == 2 {
			return r.norm(entries(x[0]), number(x[1]))
		}
		return r.norm(entries(x[0]), two)
	case "norm1":
		return r.norm(entries(x[0]), one)
	case "norminf":
		return r.norm(entries(x[0]), posInf)
	case "logsumexp":
		return r.log(sum(mapped(entries(x[0]), r.exp)))
	case "softmax":
		if unusable(as[list](x[0])) != nil && spoiled(entries(x[0])...) == nil {
			return r.filled(x[0], unknown)
		}
		return r.ofVectors("normalize", []value{r.each(x[0], r.exp)})
	case "normalize":
		return r.zip(x[0], sum(entries(x[0])), div)
	}
	return nil
}

// extreme is over the entries of one argument, or entry by entry over several.
func (r *reader) extreme(x []value, empty *num, with func(x, y *num) *num) value {
	if len(x) == 1 {
		return fold(entries(x[0]), empty, with)
	}
	total := x[0]
	for _, v := range x[1:] {
		total = r.zip(total, v, with)
	}
	return total
}

// sort exchanges neighbours by min and max, which needs no comparison to be clear.
func (r *reader) sort(xs []*num) list {
	r.spend(len(xs) * len(xs))
	for i := range xs {
		for j := i; j > 0; j-- {
			xs[j-1], xs[j] = least(xs[j-1], xs[j]), greatest(xs[j-1], xs[j])
		}
	}
	return vector(xs)
}

func (r *reader) norm(xs []*num, p *num) *num {
	switch p {
	case posInf:
		return fold(mapped(xs, abs), zero, greatest)
	case two:
		return sqrt(sum(mapped(xs, square)))
	}
	return provided(is(p, above, zero), r.pow(sum(mapped(xs, func(x *num) *num { return r.pow(abs(x), p) })), div(one, p)))
}

func (r *reader) ofMatrices(name string, x []value) value {
	a, _ := x[0].(list)
	switch name {
	case "eye":
		n := r.count(x[0])
		r.spend(n * n)
		return eye(n)
	case "outer":
		return list(mapped(entries(x[0]), func(u *num) value { return r.zip(u, as[list](x[1]), mul) }))
	case "transpose":
		return transpose(a)
	case "trace":
		return sum(entries(diagonalOf(a)))
	case "diag":
		if r.spend(len(a) * len(a)); isMatrix(a) {
			return diagonalOf(a)
		}
		return diagonal(entries(a))
	case "det":
		det, _ := r.invert(a)
		return det
	case "logdet":
		det, _ := r.invert(a)
		return r.log(det)
	case "inv":
		_, inverse := r.invert(a)
		return inverse
	case "is_psd":
		return provided(r.isSymmetric(a), r.isPositive(a, above|level))
	case "opnorm":
		values, _ := r.spectrum(as[list](r.times(transpose(a), a)))
		return sqrt(fold(values, zero, greatest))
	case "eig":
		values, _ := r.spectrum(a)
		return r.zip(r.isSymmetric(a), vector(values), provided)
	case "expm":
		return r.spectral(a, r.exp)
	case "logm":
		return r.spectral(a, r.log)
	case "sqrtm":
		return r.spectral(a, sqrt)
	}
	return nil
}

func (r *reader) ofDistributions(name string, x []value) value {
	switch name {
	case "Discrete":
		return r.discrete(as[list](x[0]), entries(as[list](x[1])))
	case "mix":
		return r.mix(as[*num](x[0]), x[1], x[2])
	case "iid":
		return r.iid(r.law(x[0]), r.count(x[1]))
	case "pdf":
		return r.pdf(r.law(x[0]), x[1])
	case "logpdf":
		return r.log(r.pdf(r.law(x[0]), x[1]))
	case "cdf":
		return r.cdf(r.law(x[0]), as[*num](x[1]))
	case "renyi":
		return r.ofLaws(x[1:], func(laws []*law) *num { return r.renyi(number(x[0]), laws) })
	case "mutual_info":
		return r.mutualInformation(as[list](x[0]))
	}
	return nil
}

func (r *reader) ofFamilies(name string, x []value) value {
	switch name {
	case "binomial":
		return r.binomialFamily(number(x[0]))
	case "gamma_family":
		return r.gammaFamily(fmt.Sprintf("gamma_family(%v)", x[0]), number(x[0]))
	case "finite_family":
		return r.finiteFamily("a finite family", entries(as[list](x[0])), entries(as[list](x[1])))
	case "psi":
		return sum(entries(r.cumulant(as[*family](x[0]), 0, x[1])))
	case "grad_psi":
		return r.cumulant(as[*family](x[0]), 1, x[1])
	case "hess_psi":
		return r.cumulant(as[*family](x[0]), 2, x[1])
	case "smoothness":
		return r.smoothness(as[*family](x[0]), x[1:])
	}
	return nil
}

func (r *reader) namedDomain(name string, x []value) value {
	switch name {
	case "ball":
		return r.ball(r.count(x[0]), number(x[1]))
	case "simplex":
		return r.masses(r.count(x[0]))
	case "joint":
		return r.masses(r.count(x[0]), r.count(x[1]))
	case "channel":
		return r.tuples(r.count(x[0]), r.masses(r.count(x[1])))
	case "symmetric":
		return r.symmetric(r.count(x[0]), below|level|above)
	case "psd":
		return r.symmetric(r.count(x[0]), level|above)
	case "pd":
		return r.symmetric(r.count(x[0]), above)
	case "natural":
		return r.part(as[*family](x[0]).natural, x[1])
	case "support":
		d := r.part(as[*family](x[0]).support, x[1])
		d.unordered = true
		return d
	}
	return nil
}
