package plain

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// domain is what follows an "in".
type domain struct {
	contains func(value) *num
	// draw gives a value that is likely to be a member.
	draw func(*dice) value
	// list is nil unless the members can be listed, and are not a range.
	list func() []value
	// texts are the items of a listed set, as they were written.
	texts     []syntax.Expr
	ends      *ends // of an interval or a range
	symmetric bool
	// project is set for a convex set.
	project func(value) value
	// unordered says that the language gives its members no order.
	unordered bool
}

type ends struct {
	lo, hi           *num
	givenLo, givenHi *num // before they were rounded to whole numbers
	whole            bool
}

func (d *domain) isEmpty() bool { return d.list != nil && len(d.list()) == 0 }

// domain reads a domain. A name for [a, b] is an interval where one may stand, and elsewhere a vector.
func (r *reader) domain(e syntax.Expr, in env, continuous bool) *domain {
	e = syntax.Unparen(e)
	if pair, ok := e.(*syntax.List); ok && len(pair.Items) == 2 {
		return interval(r.number(pair.Items[0], in), r.number(pair.Items[1], in), false, false)
	}
	s := resolve.NamedBy(e)
	if s != nil && s.Kind == resolve.Let && continuous {
		return r.domain(s.Let.Body, env{world: in.world}, true)
	}
	v := r.eval(e, in)
	items, isList := v.(list)
	if !isList {
		return as[*domain](v)
	}
	if len(items) == 2 && continuous && (s == nil || s.Kind != resolve.Variable) {
		if _, ok := items[0].(list); !ok {
			panic(abstain("two numbers that may be an interval"))
		}
	}
	return r.among(items)
}

const overContinuum = "a binder over a continuum"

func (r *reader) members(d *domain) []value {
	if d.list != nil {
		return d.list()
	}
	if d.ends == nil || !d.ends.whole {
		panic(abstain(overContinuum))
	}
	n := r.count(greatest(zero, add(sub(d.ends.hi, d.ends.lo), one)))
	return generate(n, func(i int) *num { return add(d.ends.lo, whole(i)) })
}

// leftOpen is a conjunction or a disjunction of tests whose order the manual does not fix. It cannot tell
// where one of them settles the answer and another has no value.
func leftOpen(tests []*num, settled *num) *num {
	if s := spoiled(tests...); s != nil {
		if slices.ContainsFunc(tests, func(t *num) bool { return t != undefined && t != not(settled) }) {
			return unknown
		}
		return s
	}
	if settled == yes {
		return fold(tests, no, or)
	}
	return fold(tests, yes, and)
}

func allOf(tests ...*num) *num { return leftOpen(tests, no) }

func interval(lo, hi *num, loOpen, hiOpen bool) *domain {
	within := func(open bool) relation {
		if open {
			return below
		}
		return below | level
	}
	return &domain{
		ends: &ends{lo: lo, hi: hi, givenLo: lo, givenHi: hi},
		contains: func(v value) *num {
			x := number(v)
			return allOf(isReal(x), is(lo, within(loOpen), x), is(x, within(hiOpen), hi))
		},
		draw: func(d *dice) value { return d.real(lo, hi, loOpen, hiOpen) },
	}
}

func reals() *domain { return interval(negInf, posInf, true, true) }

func integers(lo, hi *num) *domain {
	e := &ends{lo: ceil(lo), hi: floor(hi), givenLo: lo, givenHi: hi, whole: true}
	return &domain{
		ends: e,
		contains: func(v value) *num {
			x := number(v)
			return allOf(isWhole(x), is(lo, below|level, x), is(x, below|level, hi))
		},
		draw: func(d *dice) value { return d.integer(e.lo, e.hi) },
	}
}

func (r *reader) set(e *syntax.Set, in env) *domain {
	d := r.among(mapped(e.Items, func(item syntax.Expr) value { return r.eval(item, in) }))
	d.texts = e.Items
	return d
}

func (r *reader) among(items []value) *domain {
	return &domain{
		list: func() []value { return items },
		contains: func(v value) *num {
			switch v.(type) {
			case *law, *family, *randomVariable: // these are only ever taken from the items
				return yes
			}
			return leftOpen(mapped(items, func(item value) *num {
				if a, ok := item.(list); ok && len(a) != len(as[list](v)) {
					return no
				}
				return r.equal(v, item)
			}), yes)
		},
		draw: func(d *dice) value {
			if len(items) == 0 {
				panic(abstain("an empty set"))
			}
			return items[d.index(len(items))]
		},
	}
}

// arrays is vector(d, DOMAIN) or matrix(m, n, DOMAIN).
func (r *reader) arrays(dims, of []syntax.Expr, in env) *domain {
	d := reals()
	if len(of) > 0 {
		d = r.domain(of[0], in, true)
	}
	for _, dim := range slices.Backward(dims) {
		d = r.tuples(r.count(r.eval(dim, in)), d)
	}
	return d
}

func (r *reader) tuples(n int, of *domain) *domain {
	return &domain{
		contains: func(v value) *num {
			if len(as[list](v)) != n {
				return no
			}
			return allOf(mapped(as[list](v), of.contains)...)
		},
		draw: func(d *dice) value {
			r.spend(n)
			return generate(n, func(int) value { return of.draw(d) })
		},
		list: func() []value {
			all, members := []value{list{}}, r.members(of)
			for range n {
				r.spend(len(all) * len(members))
				var longer []value
				for _, start := range all {
					for _, last := range members {
						longer = append(longer, append(slices.Clip(as[list](start)), last))
					}
				}
				all = longer
			}
			return all
		},
	}
}

// such is the members of a domain that pass a test. A draw of the domain is made to pass by fit.
func such(d *domain, test func(value) *num, fit func(value) value) *domain {
	return &domain{
		contains: func(v value) *num {
			in := d.contains(v)
			if in == no || spoiled(in) != nil {
				return in
			}
			return and(in, test(v))
		},
		draw: func(dice *dice) value { return fit(d.draw(dice)) },
	}
}

// masses is the arrays of these dimensions whose entries are the probabilities of a law.
func (r *reader) masses(dims ...int) *domain {
	d := interval(zero, one, false, false)
	for _, n := range slices.Backward(dims) {
		d = r.tuples(n, d)
	}
	return such(d, func(v value) *num { return is(sum(entries(v)), level, one) }, func(v value) value {
		if sum(entries(v)).isZero() {
			v = r.filled(v, one)
		}
		return r.zip(v, sum(entries(v)), div)
	})
}

func (r *reader) ball(n int, radius *num) *domain {
	return such(r.tuples(n, reals()), func(v value) *num {
		return allOf(is(radius, above|level, zero), is(sum(mapped(entries(v), square)), below|level, square(radius)))
	}, func(v value) value {
		return r.zip(v, div(radius, greatest(one, sum(mapped(entries(v), abs)))), mul)
	})
}

// symmetric is the symmetric matrices, and of them the semidefinite or the definite ones if the least eigenvalue is to stand so to 0.
func (r *reader) symmetric(n int, leastEigenvalue relation) *domain {
	free := leastEigenvalue&below != 0
	d := such(r.tuples(n, r.tuples(n, reals())), func(v value) *num {
		if free {
			return r.isSymmetric(as[list](v))
		}
		return and(r.isSymmetric(as[list](v)), r.isPositive(as[list](v), leastEigenvalue))
	}, func(v value) value {
		a := as[list](v)
		switch {
		case free:
			return r.zip(a, transpose(a), add)
		case leastEigenvalue == above:
			return r.zip(r.times(a, transpose(a)), eye(n), add)
		}
		return r.times(a, transpose(a))
	})
	d.symmetric = true
	return d
}
