package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// lawShape is that of a composite atom with the name and the arguments of the builtin that made it.
// Its Length is that of a draw, if that is a vector.
const lawShape Shape = 'l'

// anyLaw names a member of laws(...). Its arguments are as for Discrete, and its probabilities are positive.
const anyLaw = "laws"

// The parts of a member P of laws(...) are symbols with these endings, which no name of the user's has.
const (
	CountOfLaw   = ".count"
	WeightsOfLaw = ".probs"
	AtomsOfLaw   = ".atoms"
)

func (t *Terms) law(name string, length Node, args ...Node) Node {
	return t.intern(Atom{Kind: composite, Name: name, Args: args, Sort: Sort{lawShape, length}})
}

// width is the length of an item of a vector or a matrix.
func (t *Terms) width(array Node) Node {
	if t.isMatrix(array) {
		return t.Sort(array).Length
	}
	return expr.None
}

// laws has every law with finitely many atoms: list those of positive probability, in any order.
func (e *evaluator) laws(atoms domain) domain {
	g := e.G
	return domain{
		sort: Sort{lawShape, atoms.sort.Length},
		variable: func(name string) Node {
			var values Node
			count := e.Symbol(name+CountOfLaw, number)
			// What a list needs of its sizes is in contains, or else is needed below.
			e.collect(func() { values = e.sequences(count, atoms).named(e.Terms, name+AtomsOfLaw) })
			if e.isMatrix(values) {
				e.need(g.LessEq(g.Int(1), e.width(values)))
			}
			return e.law(anyLaw, e.width(values), values, e.Symbol(name+WeightsOfLaw, Sort{Vector, count}))
		},
		contains: func(law Node) Node {
			args := e.Atom(law).Args
			s := e.Indices(e.count(args[1]))
			return g.And(g.IsInteger(s.Range[1]), g.LessEq(g.Int(1), s.Range[1]),
				e.every(s, func(i Node) Node { return g.Less(g.Int(0), e.at(args[1], i)) }), g.Equal(e.total(itself, args[1]), g.Int(1)),
				e.every(s, func(i Node) Node { return atoms.contains(e.item(args[0], i)) }))
		},
	}
}

// isListed reports whether a law is given by its atoms and their probabilities, which the domain laws can test.
func (t *Terms) isListed(law Node) bool {
	a := t.Atom(law)
	return a.Kind == composite && (a.Name == anyLaw || a.Name == "Discrete")
}

// isDistribution is the condition that the finite entries of a vector or a matrix are probabilities.
func (t *Terms) isDistribution(array Node) Node {
	g := t.G
	return g.And(t.overEntries(t.ForAll, func(p ...Node) Node { return g.LessEq(g.Int(0), p[0]) }, array), g.Equal(t.total(itself, array), g.Int(1)))
}

// needLaws needs each array to be a distribution. A law is one where the needs of its making hold.
func (t *Terms) needLaws(laws ...Node) {
	for _, p := range laws {
		if t.Sort(p).Shape != lawShape {
			t.needFinite(p)
			t.need(t.isDistribution(p))
		}
	}
}

var namedLaws = []string{"Normal", "Bernoulli", "Binomial", "Poisson", "Exponential", "Gamma", "Beta", "Uniform", "Laplace"}

// ofLaws reads the builtins that make a law. It gives expr.None for any other.
func (e *evaluator) ofLaws(name string, args []Node) Node {
	g, isVector := e.G, func(n Node) bool { return e.Sort(n).Shape == Vector }
	switch {
	case slices.Contains(namedLaws, name):
		// Whatever uses it needs its parameters to be in range.
		e.needFinite(args...)
		return e.law(name, e.Sort(e.Entrywise(itself, args...)).Length, args...)
	case name == "Discrete" && isVector(args[1]) && e.count(args[0]) == e.count(args[1]):
		e.needFinite(args[0])
		e.needLaws(args[1])
		return e.law(name, e.width(args[0]), args...)
	case name == "iid" && (isVector(args[0]) || e.Sort(args[0]) == Sort{lawShape, expr.None}):
		e.needLaws(args[0])
		e.need(g.IsInteger(args[1]), g.LessEq(g.Int(1), args[1]))
		return e.law(name, e.length(args[1]), args...)
	case name == "mix" && e.Sort(args[1]) == e.Sort(args[2]) && !e.isMatrix(args[1]):
		e.needFinite(args[0])
		e.need(g.LessEq(g.Int(0), args[0]), g.LessEq(args[0], g.Int(1)))
		if e.needLaws(args[1:]...); isVector(args[1]) {
			return e.Mixed(args[0], args[1], args[2])
		}
		return e.law(name, e.Sort(args[1]).Length, args...)
	}
	return expr.None
}

// moment reads E, Var and Pr.
func (e *evaluator) moment(x *term.Binder, in *env) Node {
	g := e.G
	mean := func(f func(value Node) Node) Node {
		return e.drawn(x.Clauses, 0, in, func(in *env) Node { return f(e.node(x.Body, in)) })
	}
	if x.Signature.Name == "Pr" {
		return mean(func(c Node) Node { return g.If(c, g.Int(1), g.Int(0)) })
	}
	m := mean(func(value Node) Node { return value })
	if x.Signature.Name == "E" {
		return m
	}
	return mean(func(value Node) Node {
		return e.Entrywise(func(v ...Node) Node { return g.Square(g.Sub(v[0], v[1])) }, value, m)
	})
}

// drawn is the mean over the draws, from a name of the first clause inward. Each name has an index of its own.
func (e *evaluator) drawn(clauses []term.Clause, name int, in *env, body func(in *env) Node) Node {
	switch {
	case len(clauses) == 0:
		return body(in)
	case name == len(clauses[0].Symbols):
		return e.drawn(clauses[1:], 0, in, body)
	}
	law, symbol := e.node(clauses[0].Law, in), clauses[0].Symbols[name]
	// Several draws have one joint mean, which may not exist though each inner mean is 0. Finitely many outer atoms rule that out.
	if e.Atom(law).Kind == tilted && (name+1 < len(clauses[0].Symbols) || len(clauses) > 1) {
		panic(refuse("a draw from a family is followed by another in the same mean, for which there is no general rule; nest two means"))
	}
	if a := e.Atom(law); a.Name == anyLaw && a.Kind == composite && e.Draws[a.Args[1]] == "" {
		e.Draws[a.Args[1]] = symbol.Name
	}
	return e.mean(law, clauses[0].Law, func(x Node) Node { return e.drawn(clauses, name+1, in.with(symbol, x), body) })
}

// mean needs the body to be finite at each atom of positive probability.
func (e *evaluator) mean(law Node, at term.Expr, body func(x Node) Node) Node {
	g, a, zero := e.G, e.Atom(law), e.G.Int(0)
	weighted := func(weight, x Node) (n Node) {
		e.guarded(g.Less(zero, weight), func() { n = body(x) })
		return e.Entrywise(func(v ...Node) Node {
			if g.IsReal(v[0]) {
				return g.Mul(weight, v[0])
			}
			return g.If(g.Less(zero, weight), g.Mul(weight, v[0]), zero)
		}, n)
	}
	over := func(probs Node, summand func(p, i Node) Node) Node {
		return e.Fold(expr.OpAdd, e.Indices(e.count(probs)), func(i Node) Node { return summand(e.at(probs, i), i) })
	}
	switch {
	case a.Sort.Shape == Vector:
		e.needLaws(law)
		return over(law, weighted)
	case a.Kind == tilted:
		return e.meanUnder(a.Args[0], a.Args[1], body)
	case a.Sort.Shape != lawShape:
	case a.Name == anyLaw:
		return over(a.Args[1], func(p, i Node) Node { return e.Apply2(expr.OpMul, p, body(e.item(a.Args[0], i))) })
	case a.Name == "Discrete":
		return over(a.Args[1], func(p, i Node) Node { return weighted(p, e.item(a.Args[0], i)) })
	case a.Name == "mix":
		first, second := e.mean(a.Args[1], at, body), e.mean(a.Args[2], at, body)
		e.needFinite(first, second)
		return e.Mixed(a.Args[0], first, second)
	case a.Name == "Bernoulli" && a.Sort.Length == expr.None:
		p, one := a.Args[0], g.Int(1)
		e.need(g.LessEq(zero, p), g.LessEq(p, one))
		return e.Apply2(expr.OpAdd, weighted(p, one), weighted(g.Sub(one, p), zero))
	}
	panic(noRule(at))
}
