package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
)

// chain is a run of steps, each of which leaves at most one goal. A step whose debts stay open is not taken.
type chain struct {
	*solver
	goal        goal
	st          state
	first, last *proof
	// closed says that no goal is left. Any further step then does nothing.
	closed bool
}

func (s *solver) chain(g goal, st state) *chain { return &chain{solver: s, goal: g, st: st} }

func (c *chain) do(rule reduce.Rule, terms ...node) bool {
	st := c.st
	st.aside++
	return c.doBy(by(rule, terms...), func(debt goal) *proof { return c.prove(debt, st) })
}

func (c *chain) doBy(m move, settle func(debt goal) *proof) bool {
	if c.closed {
		return true
	}
	owed, left := c.Apply(c.goal, m.rule, m.terms...)
	p := &proof{move: m, goal: c.goal}
	for _, debt := range owed {
		if p.owed = append(p.owed, settle(debt)); slices.Contains(p.owed, nil) {
			return false
		}
	}
	if len(left) > 1 {
		return false
	}
	if c.link(p); len(left) == 1 {
		c.goal = left[0]
	}
	c.closed = len(left) == 0
	return true
}

func (c *chain) link(p *proof) {
	if c.first == nil {
		c.first = p
	} else {
		c.last.left = []*proof{p}
	}
	c.last = p
}

// lemma is a step that carries the argument, so an outline shows its proof under the heading.
func (c *chain) lemma(heading string, cond node, prove func(goal) *proof) bool {
	before := c.last
	ok := c.doBy(by(reduce.Have, cond), prove)
	if c.last != before {
		c.last.lines = []string{heading}
	}
	return ok
}

// remark puts a line in the outline, by a step that changes nothing.
func (c *chain) remark(line string) {
	if !c.closed && c.do(reduce.Forget, c.G.Bool(true)) {
		c.last.lines = []string{line}
	}
}

// end gives the goal that is left to then.
func (c *chain) end(then func(goal) *proof) *proof {
	if !c.closed {
		p := then(c.goal)
		if p == nil {
			return nil
		}
		c.link(p)
	}
	return c.first
}

func (c *chain) forget(unwanted func(fact node) bool) {
	if facts := slicex.Filter(c.goal.Facts, unwanted); len(facts) > 0 {
		c.do(reduce.Forget, c.G.And(facts...))
	}
}

// rewrite also forgets the equation, which would keep the old term in the goal.
func (c *chain) rewrite(old, with node) bool {
	if !c.do(reduce.Rewrite, old, with) {
		return false
	}
	equations := []node{c.Equal(old, with), c.Equal(with, with)}
	c.forget(func(fact node) bool { return slices.Contains(equations, fact) })
	return true
}

// written is a term with one part changed, at any depth.
func (s *solver) written(n, old, with node) node { return s.Writing(map[node]node{old: with})(n) }

// named is a new symbol with the first of some names that no symbol of the goal has.
func (s *solver) named(g goal, sort reduce.Sort, names ...string) node {
	var taken []string
	s.Walk(roots(g), func(n node) bool {
		if a := s.Atom(n); a.IsSymbol() {
			taken = append(taken, a.Name)
		}
		return true
	})
	for primes := ""; ; primes += "'" {
		for _, name := range names {
			if !slices.Contains(taken, name+primes) {
				return s.Symbol(name+primes, sort)
			}
		}
	}
}
