package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// induct shows that something holds all over a range: at its start, and at one past a new symbol at which it holds.
func induct(t *Terms, goal Goal, terms []Node) []Goal {
	g, every, n := t.G, t.TruthIn(goal.Show), terms[0]
	if every == expr.None || t.Atom(every).Kind != Every {
		panic(refuse("the conclusion is not about all of a range of integers"))
	}
	t.requireFresh(n, goal)
	lo, hi, next := t.Atom(every).Args[0], t.Atom(every).Args[1], g.Add(n, g.Int(1))
	t.needFinite(lo, hi)
	t.need(g.IsInteger(lo))
	return []Goal{
		t.assume(goal, g.LessEq(lo, hi)).Showing(t.Open(every, lo)),
		t.assume(goal, g.IsInteger(n), g.LessEq(lo, n), g.LessEq(next, hi), t.Open(every, n)).Showing(t.Open(every, next)),
	}
}

// folding gives the operation of a sum or a product, its value with no terms, and its ends.
func (t *Terms) folding(fold Node) (op expr.Op, neutral, lo, hi Node) {
	switch a := t.Atom(fold); a.Kind {
	case Total:
		return expr.OpAdd, t.G.Int(0), a.Args[0], a.Args[1]
	case Product:
		return expr.OpMul, t.G.Int(1), a.Args[0], a.Args[1]
	}
	panic(refuse("the step needs a sum or a product"))
}

// WithoutLast is a sum or a product as that of all its terms but the last, joined to the last.
func (t *Terms) WithoutLast(fold Node) Node {
	op, _, lo, hi := t.folding(fold)
	shorter := t.Bind(t.Atom(fold).Kind, Between(lo, t.G.Sub(hi, t.G.Int(1))), func(i Node) Node { return t.Open(fold, i) })
	return t.G.Binary(op, shorter, t.Open(fold, hi))
}

// ByLogarithms is a product whose factors are not negative, in terms of a sum. It notes needs.
func (t *Terms) ByLogarithms(product Node) Node {
	return t.Fold(expr.OpMul, t.ScopeOf(t.Atom(product)), func(i Node) Node { return t.Open(product, i) })
}

func last(t *Terms, terms []Node) Node {
	_, _, lo, hi := t.folding(terms[0])
	t.needFiniteBody(terms[0])
	t.need(t.InRange(lo, hi, hi))
	return t.G.Equal(terms[0], t.WithoutLast(terms[0]))
}

func empty(t *Terms, terms []Node) Node {
	_, neutral, lo, hi := t.folding(terms[0])
	t.needFinite(lo, hi)
	t.need(t.G.Less(hi, lo))
	return t.G.Equal(terms[0], neutral)
}

// forget drops the facts that are parts of a condition.
func forget(t *Terms, goal Goal, terms []Node) []Goal {
	parts := t.G.Conjuncts(terms[0])
	return []Goal{{Facts: slices.DeleteFunc(slices.Clone(goal.Facts), func(fact Node) bool { return t.among(parts, fact) }), Show: goal.Show}}
}

// rewriteEqual writes a number or a vector for another that equals it. Unlike replace, it changes the goal's own terms.
func rewriteEqual(t *Terms, goal Goal, terms []Node) []Goal {
	rewritten := t.rewritten(goal, terms[0], terms[1])
	t.need(t.Equal(terms[0], terms[1]))
	return []Goal{rewritten}
}

// generalize writes a new symbol for a number or a vector, which is one of that symbol's values.
func generalize(t *Terms, goal Goal, terms []Node) []Goal {
	t.requireFresh(terms[1], goal, terms[0])
	return []Goal{t.rewritten(goal, terms[0], terms[1])}
}

func (t *Terms) rewritten(goal Goal, old, with Node) Goal {
	if s := t.Sort(old); s != t.Sort(with) || s != s.Point() {
		panic(refuse("the step needs two numbers, or two vectors of one length"))
	}
	t.needFinite(old, with)
	write := t.Writing(map[Node]Node{old: with})
	return t.assume(Goal{Show: write(goal.Show)}, slicex.Map(goal.Facts, write)...)
}

// Writing gives a function that puts closed terms for closed terms of the same sorts, at any depth. Lengths stay as they are.
func (t *Terms) Writing(changes map[Node]Node) func(Node) Node {
	affected, done := map[Node]bool{}, map[Node]Node{}
	var holds func(n Node) bool
	holds = func(n Node) bool {
		if _, ok := affected[n]; !ok {
			t.spend()
			_, changed := changes[n]
			affected[n] = changed || t.Atom(n).Name == "" && slices.ContainsFunc(t.Atom(n).Args, holds)
		}
		return affected[n]
	}
	var write func(n Node) Node
	write = func(n Node) Node {
		if with, ok := changes[n]; ok {
			return with
		}
		if !holds(n) {
			return n
		}
		if _, ok := done[n]; !ok {
			done[n] = t.rebuiltWith(n, write)
		}
		return done[n]
	}
	return write
}

func (t *Terms) rebuiltWith(n Node, write func(Node) Node) Node {
	a := t.Atom(n)
	switch {
	case a.Kind == "":
		return t.G.With(n, slicex.Map(a.Args, write)...)
	case !a.Kind.Binds():
		return t.Make(a.Kind, slicex.Map(a.Args, write)...)
	case a.Kind == Formula:
		// What it means depends on whether its body is regular, which folding may change.
		t.needFinite(n)
	}
	s := t.ScopeOf(a)
	if s.Range != nil && a.Kind != Entries {
		s.Range = slicex.Map(s.Range, write)
	}
	return t.Bind(a.Kind, s, func(y Node) Node { return write(t.rename(a.Body(), a.Variable(), y)) })
}
