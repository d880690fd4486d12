package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
)

// usesOf lists the closed uses of some operations in a term.
func (s *solver) usesOf(n node, ops ...expr.Op) (found []node) {
	s.Walk([]node{n}, func(n node) bool {
		if slices.Contains(ops, s.G.Op(n)) && s.IsClosed(n) && s.hasOnlySymbols(n) && !s.G.IsConstant(n) {
			found = append(found, n)
		}
		return true
	})
	return found
}

// flat proves what is left of a step once its values are the given symbols.
func (s *solver) flat(g goal, st state, symbols []node) *proof {
	curved := len(s.usesOf(g.Show, expr.OpSqrt, expr.OpLog, expr.OpExp, expr.OpPow)) > 0
	if st.draft == nil && s.isComparison(g.Show) && s.hasOnlySymbols(g.Show) && curved {
		if p, _ := s.numbersAlone(g, st); p != nil {
			p.lines = []string{"the scalar prover shows " + s.spelling(g.Show)}
			return p
		}
		if p := s.atBound(g, st, symbols); p != nil {
			return p
		}
	}
	c := s.chain(g, st)
	c.boundLogarithms()
	if !s.hasOnlySymbols(g.Show) || st.draft != nil {
		c.joinRoots()
	}
	return c.end(func(next goal) *proof { return s.prove(next, st) })
}

// boundLogarithms bounds the difference of two logarithms by its tangents.
func (c *chain) boundLogarithms() {
	g, logs := c.G, c.usesOf(c.G.And(roots(c.goal)...), expr.OpLog)
	if len(logs) != 2 {
		return
	}
	for i, log := range logs {
		a, b := g.Arg(log, 0), g.Arg(logs[1-i], 0)
		ratio := g.Div(b, a)
		// The scalar prover knows the tangent in one variable.
		if c.doBy(by(reduce.Have, g.LessEq(g.Log(ratio), g.Sub(ratio, g.Int(1)))), func(next goal) *proof {
			inner, r := c.chain(next, c.st), c.named(next, numberSort, "r")
			if inner.do(reduce.Have, g.Less(g.Int(0), ratio)) && inner.do(reduce.Generalize, ratio, r) {
				inner.forget(func(fact node) bool { return fact != g.Less(g.Int(0), r) })
			}
			return inner.end(func(next goal) *proof { return c.byScalarProver(next, c.st) })
		}) {
			c.rewrite(g.Log(ratio), g.Sub(logs[1-i], log))
		}
	}
}

// joinRoots writes sqrt(t) and sqrt(t + 1) by their sum q, as (q - 1/q)/2 and (q + 1/q)/2. A program then has no equation to carry.
func (c *chain) joinRoots() {
	g, one := c.G, c.G.Int(1)
	pair := c.usesOf(g.And(roots(c.goal)...), expr.OpSqrt)
	pair = slicex.Filter(pair, func(n node) bool { return c.Atom(c.instantOf(g.Arg(n, 0)).base).IsSymbol() && c.countsSteps(c.goal, n) })
	if len(pair) != 2 {
		return
	}
	slices.SortFunc(pair, func(a, b node) int { return int(c.instantOf(g.Arg(a, 0)).offset - c.instantOf(g.Arg(b, 0)).offset) })
	lesser, sum := c.instantOf(g.Arg(pair[0], 0)), g.Add(pair[0], pair[1])
	if c.instantOf(g.Arg(pair[1], 0)) != lesser.plus(1) {
		return
	}
	q, least := c.named(c.goal, numberSort, "q"), one
	if c.ordered(c.goal, one, c.index(lesser)) {
		least = g.Int(2)
	}
	half := func(op expr.Op, q node) node { return g.Half(g.Binary(op, q, g.Div(one, q))) }
	equations := []node{g.Equal(pair[0], half(expr.OpSub, sum)), g.Equal(pair[1], half(expr.OpAdd, sum))}
	if !c.do(reduce.Have, g.And(append([]node{g.LessEq(least, sum)}, equations...)...)) || !c.do(reduce.Generalize, sum, q) {
		return
	}
	c.remark("write " + c.Atom(q).Name + " for " + c.spelling(sum))
	t := g.Sub(g.Square(half(expr.OpSub, q)), g.Int(lesser.offset))
	if c.do(reduce.Have, g.Equal(lesser.base, t)) && c.rewrite(pair[0], half(expr.OpSub, q)) && c.rewrite(pair[1], half(expr.OpAdd, q)) {
		c.forget(func(fact node) bool {
			return c.hasOnlySymbols(fact) && c.occurs(lesser.base, fact) && fact != g.Equal(lesser.base, t)
		})
		c.rewrite(lesser.base, t)
	}
}

// stepBudget is the scalar prover's work for a step with roots or logarithms, which is the heart of its claim.
const stepBudget = 10_000_000

func (s *solver) byScalarProver(g goal, st state) *proof {
	var usable []int
	for i, fact := range g.Facts {
		if s.hasOnlySymbols(fact) {
			usable = append(usable, i)
		}
	}
	facts := s.connected(g, s.Normalizer(g), usable, s.AtomsIn(g.Show))
	reduced := s.Scalar(g, facts)
	p := &proof{move: by(reduce.Scalar), goal: g, facts: facts, lines: []string{"the scalar prover shows " + s.spelling(g.Show)}}
	if p.records = s.searchedWithin(reduced, prove.Options{Budget: stepBudget}); p.records == nil || !s.settle(p, reduced.Owed, st) {
		return nil
	}
	return p
}

// atBound puts, for a symbol in which the conclusion is linear, the one bound that the facts give it.
// The scalar prover then has fewer variables, and no hypothesis to combine.
func (s *solver) atBound(g goal, st state, symbols []node) *proof {
	gap := func(c node) node { return s.G.Sub(s.G.Arg(c, 1), s.G.Arg(c, 0)) }
	linear := func(c, x node) ([]node, bool) {
		parts, ok := algebra.New(s.G, nil).Polynomial(gap(c), x)
		return parts, ok && len(parts) == 2
	}
	for _, x := range symbols {
		bounds := slicex.Filter(g.Facts, func(fact node) bool { return s.isComparison(fact) && s.occurs(x, fact) && len(s.AtomsIn(fact)) > 1 })
		if _, ok := linear(g.Show, x); !ok || len(bounds) != 1 || !s.hasOnlySymbols(bounds[0]) {
			continue
		}
		parts, ok := linear(bounds[0], x)
		if !ok {
			continue
		}
		bound := s.Simplify(s.G.Neg(s.G.Div(parts[0], parts[1])))
		if side := slices.Index(s.G.Args(bounds[0]), x); side >= 0 && !s.occurs(x, s.G.Arg(bounds[0], 1-side)) {
			bound = s.G.Arg(bounds[0], 1-side)
		}
		c, sharp := s.chain(g, st), s.written(g.Show, x, bound)
		if !c.lemma("put "+s.spelling(bound)+" for "+s.spelling(x)+", which it bounds:", sharp, func(next goal) *proof {
			inner := s.chain(next, st)
			inner.forget(func(fact node) bool { return s.occurs(x, fact) })
			return inner.end(func(less goal) *proof {
				if p := s.atBound(less, st, symbols); p != nil {
					return p
				}
				return s.byScalarProver(less, st)
			})
		}) {
			return nil
		}
		return c.end(func(next goal) *proof {
			if p, _ := s.program(next, st); p != nil {
				p.summary = []string{}
				return p
			}
			return s.prove(next, st)
		})
	}
	return nil
}

// logarithms writes a product as the exponential of a sum, for the rules about sums.
func (s *solver) logarithms(g goal, st state) (*proof, bool) {
	for _, n := range slicex.Filter(s.AtomsIn(roots(g)...), func(n node) bool { return s.Atom(n).Kind == reduce.Product && !st.has(n) && st.aside == 0 }) {
		st = st.after(n)
		st.flat = true
		if c := s.chain(g, st); s.occurs(n, g.Show) && c.do(reduce.Meaning, n) && c.rewrite(n, s.ByLogarithms(n)) {
			return c.end(func(next goal) *proof { return s.prove(next, st) }), true
		}
	}
	return nil, false
}
