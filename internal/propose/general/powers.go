package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// rescale relates a sum whose terms depend on the step t, as r^(t - s)*b[s] does, to the same sum one step later.
func (c *chain) rescale(t, invariant node) {
	next := c.shifted(t, 1)
	for _, d := range c.datedIn(invariant) {
		if d.kind != reduce.Total || d.base != t || !c.occurs(t, d.body) {
			continue
		}
		factor, later, hi := c.growth(d.body, t), d, c.index(d.instant)
		if term := c.Open(d.atom, c.probe()); factor == expr.None {
			if factor = c.Simplify(c.G.Div(c.written(term, t, next), term)); c.occurs(c.probe(), factor) {
				continue
			}
		}
		later.atom = c.written(d.atom, t, next)
		all := c.ForAll(reduce.Between(c.shifted(d.of, -1), hi), func(n node) node {
			return c.G.Equal(c.valueAt(later, n), c.G.Mul(factor, c.valueAt(d, n)))
		})
		st := c.st
		st.aside++
		st.signing = append(slices.Clip(st.signing), d.series, series{d.kind, d.of, c.Atom(later.atom).Body()})
		if c.doBy(by(reduce.Have, all), func(g goal) *proof {
			inner := c.chain(g, st)
			inner.forget(func(fact node) bool { return slices.Contains(c.G.Conjuncts(invariant), fact) })
			return inner.end(func(g goal) *proof { return c.induct(g, st, nil) })
		}) {
			c.do(reduce.Instance, c.TruthIn(all), hi)
			c.forget(func(fact node) bool { return fact == all })
		}
	}
}

// growth guesses the factor by which a term grows from t to t + 1, from a power or a product in it.
func (s *solver) growth(term, t node) node {
	factor := expr.None
	s.Walk([]node{term}, func(n node) bool {
		switch op := s.G.Op(n); {
		case factor != expr.None || !s.occurs(t, n):
			return false
		case op == expr.OpPow, op == expr.OpExp:
			base, exponent := s.power(n)
			factor = s.G.Pow(base, s.Simplify(s.G.Sub(s.written(exponent, t, s.shifted(t, 1)), exponent)))
		case s.Atom(n).Kind == reduce.Product:
			factor = s.Open(n, s.shifted(s.Atom(n).Args[1], 1))
		}
		return true
	})
	if factor != expr.None && !s.IsClosed(factor) {
		return expr.None
	}
	return factor
}

// alignPowers writes r^(t + 1) as r*r^t, and lists the powers that are then better a variable with a sign.
func (u *unroller) alignPowers() (kept []node) {
	aligned := false
	for _, n := range u.powersIn(u.goal, roots(u.goal)...) {
		base, exponent := u.power(n)
		like := slices.IndexFunc(kept, func(other node) bool {
			b, e := u.power(other)
			return b == base && !u.countsSteps(u.goal, u.Simplify(u.G.Sub(e, exponent))) || b == base && u.differByParameters(e, exponent)
		})
		if like < 0 {
			kept = append(kept, n)
			continue
		}
		_, other := u.power(kept[like])
		lower, higher, step := kept[like], n, u.Simplify(u.G.Sub(exponent, other))
		if value, ok := u.G.RatValue(step); ok && value.Sign() < 0 || !ok && u.occurs(lower, u.goal.Show) {
			lower, higher, step = higher, lower, u.Simplify(u.G.Neg(step))
		}
		if u.rewrite(higher, u.G.Mul(u.G.Pow(base, step), lower)) {
			kept[like], aligned = lower, true
		}
	}
	for _, n := range kept {
		_ = u.isCheap(u.goal, u.st, u.G.Less(u.G.Int(0), n)) && u.do(reduce.Have, u.G.Less(u.G.Int(0), n)) || u.do(reduce.Have, u.G.LessEq(u.G.Int(0), n))
	}
	for _, n := range kept {
		u.boundPower(n)
	}
	if !aligned && u.st.draft == nil {
		return nil
	}
	return kept
}

// boundPower compares a power with its value at the first step, or with 1.
func (u *unroller) boundPower(n node) {
	if !u.st.boundsPowers {
		return
	}
	first, horizon := u.G.Int(1), u.horizonOf(u.goal.Show)
	if k, ok := u.lead(u.goal, u.G.Int(0), horizon); ok && u.G.IsConstant(u.written(n, horizon, u.G.Int(k))) {
		first = u.written(n, horizon, u.G.Int(k))
	}
	_ = u.do(reduce.Have, u.G.LessEq(n, first)) || u.do(reduce.Have, u.G.LessEq(first, n))
}

// differByParameters reports whether two exponents differ by what has none of the instants in play, as t/T and (t + 1)/T do.
func (u *unroller) differByParameters(a, b node) bool {
	step := u.Simplify(u.G.Sub(a, b))
	return !slices.ContainsFunc(u.datedIn(u.goal.Show), func(d dated) bool { return !u.G.IsInt(d.base, 0) && u.occurs(d.base, step) })
}

// powersIn lists the closed powers and exponentials whose exponent has a whole number that varies.
func (s *solver) powersIn(g goal, terms ...node) (found []node) {
	s.Walk(terms, func(n node) bool {
		if op := s.G.Op(n); (op == expr.OpPow || op == expr.OpExp) && s.IsClosed(n) {
			if _, exponent := s.power(n); s.countsSteps(g, exponent) {
				found = append(found, n)
			}
		}
		return !s.isRunning(n)
	})
	return found
}

func (s *solver) countsSteps(g goal, n node) bool {
	return slices.ContainsFunc(s.AtomsIn(n), func(a node) bool { return slices.Contains(g.Facts, s.G.IsInteger(a)) })
}

func (s *solver) power(n node) (base, exponent node) {
	if s.G.Op(n) == expr.OpExp {
		return s.G.E(), s.G.Arg(n, 0)
	}
	return s.G.Arg(n, 0), s.G.Arg(n, 1)
}
