package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// averagesIn lists the best values over the steps, and the values of functions at means over them.
func (s *solver) averagesIn(c node) []node {
	return slicex.Filter(s.AtomsIn(c), func(n node) bool {
		a := s.Atom(n)
		return a.Kind == reduce.Greatest && s.isRunning(n) || a.Kind == reduce.Value && s.meanIn(a.Args[1]) != expr.None
	})
}

func (s *solver) hasAverage(c node) bool { return len(s.averagesIn(c)) > 0 }

// coordinate is a number, or any one entry of a vector.
func (s *solver) coordinate(point node) node {
	switch i := s.Symbol("?i", numberSort); {
	case s.Atom(point).Kind == reduce.Entries:
		return s.Open(point, i)
	case s.Sort(point) != numberSort:
		return s.Make(reduce.Entry, point, i)
	}
	return point
}

// meanIn gives the sum of the terms of a seq in a coordinate of a point, or expr.None.
func (s *solver) meanIn(point node) node {
	for _, d := range s.datedIn(s.coordinate(point)) {
		if d.kind == reduce.Total && len(s.find([]node{s.Open(d.atom, s.probe())}, reduce.Row)) > 0 {
			return d.atom
		}
	}
	return expr.None
}

// byAverage bounds the best value, or the value at a mean, by the mean of the values, and proves the goal for that.
func (s *solver) byAverage(g goal, st state) *proof {
	n, c := s.averagesIn(g.Show)[0], s.chain(g, st)
	again := func(next goal) *proof { return s.prove(next, st) }
	var mean node
	switch {
	case s.Atom(n).Kind == reduce.Value:
		mean = c.jensen(n)
	case !c.do(reduce.Meaning, n):
		return nil
	case s.boundsFromAbove(g.Show, n):
		return c.atEachStep(n)
	case s.G.Op(g.Show) == expr.OpLessEq && s.G.Arg(g.Show, 0) == s.G.Neg(n) && s.Atom(s.G.Neg(s.Atom(n).Body())).Kind == reduce.Norm:
		return c.bySquares(n)
	default:
		mean = c.best(n, func(x node) node { return x })
	}
	if mean == expr.None {
		return nil
	}
	known := c.goal.Facts[len(g.Facts):]
	if !c.lemma("so it is enough to show "+s.spelling(s.written(g.Show, n, mean))+":", s.written(g.Show, n, mean), func(next goal) *proof {
		inner := s.chain(next, st)
		inner.forget(func(fact node) bool { return slices.Contains(known, fact) && s.occurs(n, fact) })
		return inner.end(again)
	}) {
		return nil
	}
	if s.Atom(n).Kind == reduce.Value {
		c.do(reduce.Generalize, n, s.named(c.goal, numberSort, s.spelling(n)))
	}
	st.once = true
	return c.end(again)
}

// boundsFromAbove guesses whether a comparison gets harder as an atom grows.
func (s *solver) boundsFromAbove(c, atom node) bool {
	if !s.isComparison(c) {
		return true
	}
	gap := s.G.Sub(s.G.Arg(c, 1), s.G.Arg(c, 0))
	return s.seemsNegative(s.G.Sub(s.written(gap, atom, s.G.Int(2)), s.written(gap, atom, s.G.Int(1))))
}

// atEachStep proves the goal with any term for the greatest, which is one of them.
func (c *chain) atEachStep(greatest node) *proof {
	scope, st := c.ScopeOf(c.Atom(greatest)), c.st
	all := c.ForAll(scope, func(i node) node { return c.written(c.goal.Show, greatest, c.Open(greatest, i)) })
	below := c.ForAll(scope, func(i node) node { return c.G.Less(c.Open(greatest, i), greatest) })
	t := c.clock(c.goal)
	if !c.lemma("the bound holds at each step:", all, func(next goal) *proof {
		inner := c.chain(next, st)
		inner.forget(func(fact node) bool { return c.occurs(greatest, fact) })
		return inner.end(func(next goal) *proof { return c.prove(next, st) })
	}) {
		return nil
	}
	st.once = true
	return c.end(func(g goal) *proof {
		p, _ := c.step(g, st, by(reduce.Pick, c.TruthIn(below), t), func(next goal) *proof {
			inner := c.chain(next, st)
			if next.Show == g.Show && inner.do(reduce.Instance, c.TruthIn(all), t) {
				inner.forget(c.speaksOfSteps)
				for _, n := range []node{greatest, c.Open(greatest, t)} {
					inner.do(reduce.Generalize, n, c.named(inner.goal, numberSort, c.spelling(n)))
				}
			}
			return inner.end(func(next goal) *proof { return c.prove(next, st) })
		})
		return p
	})
}

// bySquares bounds the least norm by the mean of the squares. It denies the conclusion, which makes that norm positive.
func (c *chain) bySquares(greatest node) *proof {
	g, show, st := c.G, c.goal.Show, c.st
	bound := c.SquareOf(g.Arg(show, 1))
	if g.Op(g.Arg(show, 1)) == expr.OpSqrt {
		bound = g.Arg(g.Arg(show, 1), 0)
		c.doBy(by(reduce.Have, g.LessEq(g.Int(0), bound)), func(next goal) *proof { return c.prove(next, st) })
	}
	least := g.Neg(greatest)
	ofNumbers := func(next goal) *proof {
		inner := c.chain(next, st)
		inner.forget(c.speaksOfSteps)
		for _, n := range []node{greatest, bound} {
			if g.Op(g.Arg(show, 1)) == expr.OpSqrt || n == greatest {
				inner.do(reduce.Generalize, n, c.named(inner.goal, numberSort, c.spelling(n)))
			}
		}
		return inner.end(func(next goal) *proof { return c.prove(next, st) })
	}
	if !c.do(reduce.Cases, show) || !c.doBy(by(reduce.Have, g.And(g.LessEq(g.Int(0), least), g.Less(bound, g.Square(least)))), ofNumbers) {
		return nil
	}
	c.forget(func(fact node) bool { return fact == g.Not(show) })
	mean := c.best(greatest, c.SquareOf)
	if mean == expr.None || !c.lemma("so it is enough to show "+c.spelling(g.LessEq(g.Neg(mean), bound))+":", g.LessEq(g.Neg(mean), bound), func(next goal) *proof {
		inner := c.chain(next, st)
		inner.forget(func(fact node) bool { return c.occurs(greatest, fact) })
		return inner.end(func(next goal) *proof { return c.prove(next, st) })
	}) {
		return nil
	}
	st.once = true
	c.doBy(by(reduce.Have, g.LessEq(g.Square(least), bound)), func(next goal) *proof { return c.prove(next, st) })
	return c.end(func(goal) *proof { return nil })
}

// best shows that the least of some terms, each put through a rising function, is at most their mean, and gives minus that mean.
// The least is minus the given atom. The weights are the terms of a sum that the conclusion divides by, or else equal.
func (c *chain) best(greatest node, of func(node) node) node {
	g, ends := c.G, c.Atom(greatest).Args[:2]
	weight := func(node) node { return g.Int(1) }
	total := func(to node) node { return c.Simplify(g.Add(g.Sub(to, ends[0]), g.Int(1))) }
	for _, d := range c.datedIn(c.divisorsIn(c.goal.Show)...) {
		if d.kind == reduce.Total && slices.Equal(c.Atom(d.atom).Args[:2], ends) {
			weight, total = func(i node) node { return c.Open(d.atom, i) }, func(to node) node { return c.valueAt(d, to) }
		}
	}
	sum := func(to node) node {
		return c.Bind(reduce.Total, reduce.Between(ends[0], to), func(i node) node { return g.Mul(weight(i), of(g.Neg(c.Open(greatest, i)))) })
	}
	all := c.ForAll(reduce.Between(c.shifted(ends[0], -1), ends[1]), func(n node) node { return g.LessEq(g.Mul(total(n), of(g.Neg(greatest))), sum(n)) })
	if !c.doBy(by(reduce.Have, all), func(next goal) *proof { return c.induct(next, c.st, nil) }) || !c.do(reduce.Instance, c.TruthIn(all), ends[1]) {
		return expr.None
	}
	c.forget(func(fact node) bool { return fact == all })
	c.remark("the best term is at least as good as the mean")
	return g.Neg(g.Div(sum(ends[1]), total(ends[1])))
}

func (s *solver) divisorsIn(c node) (found []node) {
	s.Walk([]node{c}, func(n node) bool {
		if s.G.Op(n) == expr.OpDiv {
			found = append(found, s.G.Arg(n, 1))
		}
		return s.G.Op(n) != expr.OpVar
	})
	return found
}

// jensen shows that a convex function at a weighted mean of the terms of a seq is at most the mean of its values, and gives that.
// It sums the tangents at any point y, and then takes the mean for y.
func (c *chain) jensen(value node) node {
	g, f, point := c.G, c.Atom(value).Args[0], c.Atom(value).Args[1]
	sum, space := c.meanIn(point), c.Sort(point)
	term, ends := c.Open(sum, c.probe()), c.Atom(sum).Args[:2]
	rows := slicex.Filter(c.find([]node{term}, reduce.Row), func(n node) bool { return c.Sort(n) == space })
	if len(rows) == 0 {
		return expr.None
	}
	row := rows[len(rows)-1]
	weight, share := c.Simplify(g.Div(term, c.coordinate(row))), c.Simplify(g.Div(c.coordinate(point), sum))
	if c.occurs(row, weight) || c.occurs(sum, share) {
		return expr.None
	}
	over := func(to, body node) node {
		return c.Bind(reduce.Total, reduce.Between(ends[0], to), func(i node) node { return c.written(body, c.probe(), i) })
	}
	mass := func(to node) node {
		if c.occurs(c.probe(), weight) {
			return over(to, weight)
		}
		return g.Mul(weight, c.Simplify(g.Add(g.Sub(to, ends[0]), g.Int(1))))
	}
	values := func(to node) node { return over(to, g.Mul(weight, c.Make(reduce.Value, f, row))) }
	along := func(to, y node) node {
		return over(to, c.Dot(c.Apply2(expr.OpMul, weight, row), c.Make(reduce.Gradient, f, y)))
	}
	tangents := func(to, y node) node {
		level := g.Sub(c.Make(reduce.Value, f, y), c.Dot(c.Make(reduce.Gradient, f, y), y))
		return g.LessEq(g.Add(g.Mul(mass(to), level), along(to, y)), values(to))
	}
	everywhere := c.ForAll(reduce.Scope{Sort: space}, func(y node) node {
		return c.ForAll(reduce.Between(c.shifted(ends[0], -1), ends[1]), func(n node) node { return tangents(n, y) })
	})
	mean, st := g.Mul(share, values(ends[1])), c.st
	if !c.doBy(by(reduce.Have, g.LessEq(value, mean)), func(next goal) *proof {
		inner := c.chain(next, st)
		if !inner.doBy(by(reduce.Have, everywhere), func(all goal) *proof {
			p, _ := c.step(all, st, by(reduce.Fix, c.named(all, space, "y", "v")), func(next goal) *proof { return c.induct(next, st, nil) })
			return p
		}) || !inner.do(reduce.Instance, c.TruthIn(everywhere), point) || !inner.do(reduce.Instance, c.TruthIn(c.Open(c.TruthIn(everywhere), point)), ends[1]) {
			return nil
		}
		if whole := g.Equal(g.Mul(share, mass(ends[1])), g.Int(1)); !g.IsInt(c.Simplify(g.Arg(whole, 0)), 1) && g.Op(whole) == expr.OpEqual {
			inner.doBy(by(reduce.Have, whole), func(next goal) *proof { return c.prove(next, st) })
		}
		if space != numberSort {
			inner.do(reduce.Swap, along(ends[1], point))
		}
		inner.forget(func(fact node) bool { return c.TruthIn(fact) != expr.None })
		flat := st
		flat.flat = true
		return inner.end(func(next goal) *proof { p, _ := c.program(next, flat); return p })
	}) {
		return expr.None
	}
	c.remark("by Jensen's inequality, " + c.spelling(g.LessEq(value, mean)))
	return mean
}
