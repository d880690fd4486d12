package plain

import (
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// family is an exponential family. Unless valid is yes, only that and the text are set.
type family struct {
	text  string
	valid *num
	// natural and support are the domains of theta and of a draw. With psi alone there is no support and no member.
	natural, support *domain
	psi              func(theta *num) *num
	member           func(theta *num) *law
	smoothness       *num
}

func (f *family) String() string { return f.text }

// namedFamily is nil for a name that is no family.
func (r *reader) namedFamily(name string) *family {
	switch name {
	case "gaussian":
		return &family{name, yes, reals(), reals(),
			func(t *num) *num { return mul(half, square(t)) }, func(t *num) *law { return r.normal(t, one) }, one}
	case "bernoulli":
		return r.finiteFamily(name, []*num{zero, one}, []*num{one, one})
	case "rademacher":
		return r.finiteFamily(name, []*num{neg(one), one}, []*num{one, one})
	case "poisson":
		return &family{name, yes, reals(), integers(zero, posInf), r.exp, func(t *num) *law { return r.poisson(r.exp(t)) }, posInf}
	case "exponential":
		return r.gammaFamily(name, one)
	case "geometric":
		psi := func(t *num) *num { return neg(r.log(sub(one, r.exp(t)))) }
		return &family{name, yes, interval(negInf, zero, true, true), integers(zero, posInf), psi, func(t *num) *law {
			offset := psi(t)
			p := withDensity(name, stretch{zero, posInf, zero, sub(one, div(one, t)), true}, func(k *num) *num { return r.exp(sub(mul(k, t), offset)) })
			p.valid = yes
			return p
		}, posInf}
	}
	return nil
}

func (r *reader) gammaFamily(text string, k *num) *family {
	return &family{text, and(is(k, above, zero), or(isReal(k), unknown)), interval(negInf, zero, true, true), interval(zero, posInf, true, true),
		func(t *num) *num { return neg(mul(k, r.log(neg(t)))) }, func(t *num) *law { return r.gammaLaw(k, neg(t)) }, posInf}
}

func (r *reader) binomialFamily(n *num) *family {
	text := fmt.Sprintf("binomial(%v)", n)
	if valid := and(integers(zero, posInf).contains(n), or(is(n, above, zero), unknown)); valid != yes {
		return &family{text: text, valid: valid}
	}
	atoms := entries(generate(r.count(n)+1, whole))
	f := r.finiteFamily(text, atoms, mapped(atoms, func(k *num) *num { return r.choose(n, k) }))
	f.smoothness = mul(n, fraction(1, 4))
	return f
}

func (r *reader) finiteFamily(text string, atoms, weights []*num) *family {
	tests := append(mapped(weights, func(w *num) *num { return is(w, above|level, zero) }), is(sum(weights), above, zero))
	if len(atoms) != len(weights) || unusable(vector(atoms)) != nil || unusable(vector(weights)) != nil {
		tests = []*num{unknown}
	}
	if valid := fold(tests, yes, both); valid != yes {
		return &family{text: text, valid: valid}
	}
	tilted := func(t *num) []*num {
		return entries(r.zip(vector(atoms), vector(weights), func(x, w *num) *num { return mul(w, r.exp(mul(x, t))) }))
	}
	f := &family{text: text, valid: yes, natural: reals(), smoothness: unknown,
		psi: func(t *num) *num { return r.log(sum(tilted(t))) },
		member: func(t *num) *law {
			masses := tilted(t)
			return r.discrete(vector(atoms), entries(r.zip(vector(masses), sum(masses), div)))
		},
	}
	attempt(func() {
		var values []value
		for i, x := range atoms {
			if !weights[i].isZero() && !r.isAmong(x, values) {
				values = append(values, pick(is(weights[i], above, zero), x, unknown))
			}
		}
		// A variance is at most a quarter of the squared range, which two atoms attain.
		xs := entries(list(values))
		f.support, f.smoothness = r.among(values), square(mul(half, sub(fold(xs, negInf, greatest), fold(xs, posInf, least))))
		if len(values) > 2 {
			f.smoothness = hull(zero, f.smoothness)
		}
	})
	return f
}

func (r *reader) ownFamily(f *syntax.Family, top env) *family {
	if f.Atoms != nil {
		atoms := r.eval(f.Atoms, top)
		weights := r.filled(atoms, one)
		if f.Weights != nil {
			weights = r.eval(f.Weights, top)
		}
		return r.finiteFamily(f.Name.Text, entries(atoms), entries(weights))
	}
	own := &family{text: f.Name.Text, valid: yes, natural: reals(), smoothness: unknown,
		psi: func(t *num) *num { return r.number(f.Psi, top.with(resolve.SymbolOf(f.Param), ready(t))) },
	}
	if f.Domain != nil {
		own.natural = r.domain(f.Domain, top, true)
	}
	return own
}

// inRange is the condition that the family exists, and has a member at theta.
func (f *family) inRange(theta *num) *num {
	if f.valid != yes {
		return f.valid
	}
	return pick(isReal(theta), f.natural.contains(theta), unknown)
}

func (r *reader) member(f *family, theta value) *law {
	if f.member == nil && f.valid == yes {
		panic(abstain("a member of a family that has only its psi"))
	}
	return byCoordinate([]value{theta}, func(t []*num) *law {
		if ok := f.inRange(t[0]); ok != yes {
			return &law{valid: ok}
		}
		return f.member(t[0])
	})
}

// cumulant is psi or its first or second derivative, for each coordinate. For finitely many atoms they are the mean and the variance.
func (r *reader) cumulant(f *family, degree int, theta value) value {
	var at func(degree int, t *num) *num
	at = func(degree int, t *num) *num {
		switch ok := f.inRange(t); {
		case ok != yes:
			return provided(ok, unknown)
		case degree == 0:
			return f.psi(t)
		case f.support == nil || f.support.list == nil:
			return number(r.slope(at(degree-1, t), func(step *num) value { return at(degree-1, add(t, step)) }))
		}
		p := f.member(t)
		if p.valid != yes {
			return unknown
		}
		mean := number(r.expect(p, func(x value) value { return x }))
		if degree == 1 {
			return mean
		}
		return number(r.expect(p, func(x value) value { return square(sub(number(x), mean)) }))
	}
	if f.valid != yes && len(entries(theta)) == 0 {
		panic(abstain("a family that no coordinate uses"))
	}
	return r.each(theta, func(t *num) *num { return at(degree, t) })
}

// smoothness over a box lies between the variance at its corners and the smoothness of the whole family.
func (r *reader) smoothness(f *family, corners []value) *num {
	if f.valid != yes {
		return provided(f.valid, unknown)
	} else if len(corners) == 0 {
		return f.smoothness
	}
	return hull(fold(entries(r.cumulant(f, 2, list(corners))), negInf, greatest), f.smoothness)
}

// families is the domain of that name, or smooth_families. We only check what the name says of a member.
func (r *reader) families(smooth bool) *domain {
	return &domain{
		contains: func(v value) *num {
			f := as[*family](v)
			if smooth && f.valid == yes {
				return is(f.smoothness, below, posInf)
			}
			return pick(f.valid, yes, unknown)
		},
		draw: func(d *dice) value {
			names := []string{"gaussian", "bernoulli", "rademacher", "poisson", "geometric", "exponential"}
			return r.namedFamily(names[d.index(len(names))])
		},
	}
}

// part is natural(F, d) or support(F, d).
func (r *reader) part(of *domain, d value) *domain {
	if of == nil {
		panic(abstain("a family that is out of range, or whose atoms may be equal"))
	}
	return r.tuples(r.count(d), of)
}
