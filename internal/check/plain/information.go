package plain

import (
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// randomVariable has a value at each outcome. The variables of one point have the same outcomes.
type randomVariable struct{ values, probs []*num }

func (*randomVariable) isValue() {}

func (x *randomVariable) String() string {
	return fmt.Sprintf("outcomes(%v, %v)", vector(x.values), vector(x.probs))
}

// randomVariables draws each variable as a function of two independent coins, one of them biased.
func randomVariables() *domain {
	probs := []*num{fraction(1, 6), fraction(1, 6), fraction(1, 3), fraction(1, 3)}
	return &domain{
		contains: func(v value) *num { return is(sum(as[*randomVariable](v).probs), level, one) },
		draw: func(d *dice) value {
			return &randomVariable{mapped(probs, func(*num) *num { return whole(d.index(3)) }), probs}
		},
	}
}

// columns lists the random variables in some, and in lists of them.
func columns(items ...value) (xs []*randomVariable) {
	for _, item := range items {
		if several, ok := item.(list); ok {
			xs = append(xs, columns(several...)...)
		} else {
			xs = append(xs, as[*randomVariable](item))
		}
	}
	return xs
}

// chances gives, for each outcome, the probability that all the items have the values that they have there.
func (r *reader) chances(probs []*num, items ...value) []*num {
	keys, totals := make([]string, len(probs)), map[string]*num{}
	for _, x := range columns(items...) {
		r.spend(len(probs))
		for k := range keys {
			keys[k] += x.values[k].String() + " "
		}
	}
	for k, key := range keys {
		if totals[key] == nil {
			totals[key] = zero
		}
		totals[key] = add(totals[key], probs[k])
	}
	return mapped(keys, func(key string) *num { return totals[key] })
}

// overOutcomes applies f to the probability of each outcome that can occur, and to p(x, y | z)/(p(x | z)*p(y | z)) there.
func (r *reader) overOutcomes(x, y, z value, f func(p, ratio *num) *num) (results []*num) {
	probs := columns(x)[0].probs
	xyz, xz, yz, given := r.chances(probs, x, y, z), r.chances(probs, x, z), r.chances(probs, y, z), r.chances(probs, z)
	for k, p := range probs {
		if !p.isZero() {
			results = append(results, f(p, div(mul(xyz[k], given[k]), mul(xz[k], yz[k]))))
		}
	}
	return results
}

func (r *reader) information(x, y, z value) *num {
	return sum(r.overOutcomes(x, y, z, func(p, ratio *num) *num { return mul(p, r.log(ratio)) }))
}

func (r *reader) isIndependent(x, y, z value) *num {
	return allOf(r.overOutcomes(x, y, z, func(_, ratio *num) *num { return is(ratio, level, one) })...)
}

// separated reads H(X | Z), I(X; Y) or I(X; Y | Z).
func (r *reader) separated(name string, e *syntax.Call, in env) value {
	lists := mapped(e.Groups(), func(group []syntax.Expr) value {
		return list(mapped(group, func(item syntax.Expr) value { return r.eval(item, in) }))
	})
	if name == "H" {
		return r.information(lists[0], lists[0], lists[1])
	}
	return r.information(lists[0], lists[1], list(lists[2:]))
}

func (r *reader) ofRandomVariables(name string, x []value) value {
	holds := yes
	switch name {
	case "H":
		return r.information(list(x), list(x), list{})
	case "jointly":
		return list(x)
	case "independent":
		for i := 1; i < len(x); i++ {
			holds = and(holds, r.isIndependent(x[i-1], list(x[i:]), list{}))
		}
		return holds
	case "markov":
		for i := 1; i < len(x)-1; i++ {
			holds = and(holds, r.isIndependent(list(x[:i]), list(x[i+1:]), x[i]))
		}
		return holds
	case "outcomes":
		values := entries(x[0])
		if len(x) > 1 {
			return &randomVariable{values, entries(x[1])}
		}
		return &randomVariable{values, mapped(values, func(*num) *num { return fraction(1, len(values)) })}
	}
	return nil
}
