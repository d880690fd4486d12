package plain

import (
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// bound is one variable of a binder. Only the last name of a clause has its filter.
type bound struct {
	symbol *resolve.Symbol
	domain syntax.Expr
	filter syntax.Expr
	inList bool
}

func boundBy(e *syntax.Comprehension) (vars []bound) {
	for _, clause := range e.Clauses {
		for _, name := range clause.Names {
			vars = append(vars, bound{symbol: resolve.SymbolOf(name), domain: clause.Domain})
		}
		vars[len(vars)-1].filter = clause.Filter
	}
	return vars
}

// A longer sum is not added term by term, but enclosed in blocks.
const longestSum = 1000

// visit goes through the values of the variables in order, until see returns false. Where a domain or a
// filter is undefined, it calls see with defined false.
func (r *reader) visit(vars []bound, in env, continuous bool, see func(in env, defined bool) bool) bool {
	if len(vars) == 0 {
		return see(in, true)
	}
	d := r.domain(vars[0].domain, in, continuous)
	if d.unordered && vars[0].inList {
		panic(abstain("a list over a support"))
	}
	if d.ends != nil && spoiled(d.ends.lo, d.ends.hi) == undefined {
		return see(in, false)
	}
	for _, member := range r.members(d) {
		inner, passes := in.with(vars[0].symbol, ready(member)), yes
		if vars[0].filter != nil {
			passes = r.number(vars[0].filter, inner)
		}
		switch passes {
		case no:
		case yes:
			if !r.visit(vars[1:], inner, continuous, see) {
				return false
			}
		case undefined:
			if !see(inner, false) {
				return false
			}
		default:
			panic(abstain("a filter that is too close to call"))
		}
	}
	return true
}

func (r *reader) listed(e *syntax.Comprehension, in env) list {
	var items []value
	vars := boundBy(e)
	for i := range vars {
		vars[i].inList = true
	}
	r.visit(vars, in, false, func(in env, defined bool) bool {
		if !defined {
			panic(abstain("a list that has no length"))
		}
		items = append(items, r.eval(e.Body, in))
		return true
	})
	return listOf(items)
}

func (r *reader) binder(name string, e *syntax.Comprehension, in env) value {
	vars := boundBy(e)
	body := func(in env) value { return r.eval(e.Body, in) }
	switch name {
	case "sum":
		if total := r.longSum(vars, in, body); total != nil {
			return total
		}
		total, _ := r.combine(e, in, false, zero, add)
		return total
	case "prod":
		total, _ := r.combine(e, in, false, one, mul)
		return total
	case "mean":
		total, terms := r.combine(e, in, false, zero, add)
		return r.zip(total, whole(terms), div)
	case "min", "inf":
		total, _ := r.combine(e, in, name == "inf", posInf, least)
		return total
	case "max", "sup":
		total, _ := r.combine(e, in, name == "sup", negInf, greatest)
		return total
	case "all":
		var holds *num
		if why := attempt(func() { holds = r.quantify(e, in, no, and) }); why == overContinuum && r.isOverContinuum(vars[0], in) {
			return r.everywhere(e, in)
		} else if why != "" {
			panic(abstain(why))
		}
		return holds
	case "any":
		return r.quantify(e, in, yes, or)
	case "integral":
		return r.integral(vars, in, body)
	case "E", "Pr":
		return r.mean(vars, in, body)
	case "Var":
		centre := r.each(r.mean(vars, in, body), steady)
		spread := r.mean(vars, in, func(in env) value { return r.each(r.zip(body(in), centre, sub), square) })
		return r.zip(centre, spread, func(m, v *num) *num { return pick(isReal(m), v, unknown) })
	}
	panic(abstain("the binder " + name))
}

// combine folds the terms of a binder, entry by entry, and counts them.
func (r *reader) combine(e *syntax.Comprehension, in env, continuous bool, empty *num, with func(x, y *num) *num) (total value, terms int) {
	total = empty
	r.visit(boundBy(e), in, continuous, func(in env, defined bool) bool {
		if defined {
			total = r.zip(total, r.eval(e.Body, in), with)
			terms++
		} else {
			total = r.filled(total, undefined)
		}
		return true
	})
	if terms > 0 {
		return total, terms
	}
	for _, v := range boundBy(e) {
		outer := in
		in = in.with(v.symbol, func() value {
			if r.domain(v.domain, outer, continuous).ends == nil {
				return unsized{unknown}
			}
			return unknown
		})
	}
	if _, ok := r.glance(e.Body, in).(*num); !ok {
		total = unsized{number(total)}
	}
	return total, 0
}

func (r *reader) quantify(e *syntax.Comprehension, in env, settled *num, with func(a, b *num) *num) *num {
	holds := not(settled)
	r.visit(boundBy(e), in, false, func(in env, defined bool) bool {
		if defined {
			holds = with(holds, r.number(e.Body, in))
		} else {
			holds = with(holds, undefined)
		}
		return holds != settled && spoiled(holds) == nil
	})
	return holds
}

// longSum is a sum over one long or infinite range. It gives nil for any other.
func (r *reader) longSum(vars []bound, in env, body func(env) value) *num {
	if len(vars) != 1 || vars[0].filter != nil {
		return nil
	}
	ends := r.domain(vars[0].domain, in, false).ends
	if ends == nil || !ends.whole || is(sub(ends.hi, ends.lo), above, whole(longestSum)) != yes {
		return nil
	}
	return r.integrateFreely(ends.lo, ends.hi, true, func(k *num) *num { return as[*num](body(in.with(vars[0].symbol, ready(k)))) })
}

func (r *reader) integral(vars []bound, in env, body func(env) value) *num {
	ends := r.domain(vars[0].domain, in, true).ends
	if len(vars) != 1 || vars[0].filter != nil || ends == nil || ends.whole {
		panic(abstain("an integral that is not over one interval"))
	}
	f := func(x *num) *num { return as[*num](body(in.with(vars[0].symbol, ready(x)))) }
	switch {
	case is(ends.lo, below, ends.hi) == yes:
		return r.integrateFreely(ends.lo, ends.hi, false, f)
	case is(ends.lo, above, ends.hi) == yes:
		return neg(r.integrateFreely(ends.hi, ends.lo, false, f))
	}
	panic(abstain("an integral over an interval that may be empty"))
}

// mean is the expectation of body, one draw after another.
func (r *reader) mean(vars []bound, in env, body func(env) value) value {
	if len(vars) == 0 {
		return body(in)
	}
	if vars[0].filter != nil {
		panic(abstain("a filter on a draw"))
	}
	p := r.law(r.eval(vars[0].domain, in))
	if p.valid != yes || p.ofPairs {
		missing := provided(p.valid, unknown)
		for _, v := range vars {
			in = in.with(v.symbol, ready(unsized{unknown}))
		}
		var shape value = unsized{unknown}
		attempt(func() { shape = body(in) })
		return r.filled(shape, missing)
	}
	return r.expect(p, func(x value) value { return r.mean(vars[1:], in.with(vars[0].symbol, ready(x)), body) })
}
