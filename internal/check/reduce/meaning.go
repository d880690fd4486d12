package reduce

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/interpolation"
)

// meaning is what holds of an atom by its definition. For a truth, that is what follows if it holds.
func meaning(t *Terms, terms []Node) Node {
	g, n, a, zero := t.G, terms[0], t.Atom(terms[0]), t.G.Int(0)
	if a.Kind.IsTruth() {
		t.need(t.Holds(n))
	}
	if !a.Kind.Binds() {
		t.needFinite(a.Args...)
	}
	switch a.Kind {
	case Norm:
		return g.And(g.LessEq(zero, n), g.Equal(g.Square(n), t.Squared(a.Args[0])))
	case Greatest:
		s := t.ScopeOf(a)
		t.needFiniteBody(n)
		t.need(t.InRange(s.Range[0], s.Range[1], s.Range[0]))
		below := func(op expr.Op) Node {
			return t.ForAll(s, func(i Node) Node { return g.Compare(op, t.Open(n, i), n) })
		}
		return g.And(below(expr.OpLessEq), g.Not(below(expr.OpLess)))
	case Product:
		return g.Equal(n, t.ByLogarithms(n))
	case Prox:
		f, eta, x := a.Args[0], a.Args[1], a.Args[2]
		t.need(t.Is(Convex, f), g.Less(zero, eta))
		return t.Is(Subgradient, f, n, t.Apply2(expr.OpDiv, t.Minus(x, n), eta))
	case Project:
		set, x := a.Args[0], a.Args[1]
		return g.And(t.Is(Member, set, n), t.ForAll(Scope{Sort: a.Sort}, func(y Node) Node {
			return g.Implies(t.Is(Member, set, y), g.LessEq(zero, interpolation.Projection(g, t.Dot(t.Minus(x, n), t.Minus(y, n))).Gap))
		}))
	case Follows:
		return t.Equal(t.Make(Row, a.Args[0], a.Args[1]), a.Args[2])
	case Psi, PsiSum, PsiOn:
		return t.meaningOfPsi(n)
	case StronglyConvex:
		return t.Is(Convex, a.Args[0])
	case Smooth:
		return t.Is(Differentiable, a.Args[0])
	case Lipschitz, Subgradient:
		return t.definition(a)
	}
	panic(refuse("nothing is known of an atom %.40q by its definition", a.Kind))
}

// unfold shows a property by its definition.
func unfold(t *Terms, goal Goal, _ []Node) []Goal {
	truth := t.TruthIn(goal.Show)
	if truth == expr.None || t.Atom(truth).Kind.Binds() {
		panic(refuse("the conclusion is not a property"))
	}
	t.needFinite(t.Atom(truth).Args...)
	return []Goal{goal.Showing(t.definition(t.Atom(truth)))}
}

// definition implies a property of finite arguments. For Lipschitz and Subgradient it also follows from it.
func (t *Terms) definition(a Atom) Node {
	g, f, zero, one := t.G, a.Args[0], t.G.Int(0), t.G.Int(1)
	space, constant := Scope{Sort: t.Sort(f).Point()}, zero
	if len(a.Args) == 2 {
		constant = a.Args[1]
	}
	value := func(x Node) Node { return t.Make(Value, f, x) }
	ofPairs := func(body func(x, y Node) Node) Node {
		return g.And(g.LessEq(zero, constant), t.ForAll(space, func(x Node) Node {
			return t.ForAll(space, func(y Node) Node { return body(x, y) })
		}))
	}
	switch {
	case a.Kind == Subgradient:
		x, slope := a.Args[1], a.Args[2]
		return t.ForAll(space, func(y Node) Node { return g.LessEq(g.Add(value(x), t.Dot(slope, t.Minus(y, x))), value(y)) })
	case a.Kind == Lipschitz:
		return ofPairs(func(x, y Node) Node {
			return g.LessEq(g.Sub(value(x), value(y)), g.Mul(constant, t.Size(t.Minus(x, y))))
		})
	case a.Kind == Convex, a.Kind == StronglyConvex:
		return ofPairs(func(x, y Node) Node {
			return t.ForAll(Scope{Sort: number}, func(s Node) Node {
				chord := g.Add(g.Mul(s, value(x)), g.Mul(g.Sub(one, s), value(y)))
				sag := g.Product(g.Half(constant), s, g.Sub(one, s), t.Squared(t.Minus(x, y)))
				return g.Implies(g.And(g.Less(zero, s), g.Less(s, one)), g.LessEq(value(t.Mixed(s, x, y)), g.Sub(chord, sag)))
			})
		})
	case a.Kind == Smooth:
		return g.And(t.Is(Differentiable, f), ofPairs(func(x, y Node) Node {
			change := t.Minus(t.Make(Gradient, f, x), t.Make(Gradient, f, y))
			return g.LessEq(t.Squared(change), g.Mul(g.Square(constant), t.Squared(t.Minus(x, y))))
		}))
	case a.Kind == Differentiable && t.Atom(f).Kind == Formula:
		t.chainRule(f, t.Origin(space.Sort))
		return g.Bool(true)
	}
	panic(refuse("there is no rule that shows a condition %.40q", a.Kind))
}

// Mixed is s*x + (1 - s)*y.
func (t *Terms) Mixed(s, x, y Node) Node {
	g := t.G
	return t.Entrywise(func(e ...Node) Node { return g.Add(g.Mul(s, e[0]), g.Mul(g.Sub(g.Int(1), s), e[1])) }, x, y)
}

// segment says that a set holds the points between two of its own.
func segment(t *Terms, terms []Node) Node {
	g, set, x, y, s := t.G, terms[0], terms[1], terms[2], terms[3]
	t.needFinite(x, y, s)
	t.need(t.Is(Member, set, x), t.Is(Member, set, y), g.LessEq(g.Int(0), s), g.LessEq(s, g.Int(1)))
	return t.Is(Member, set, t.Mixed(s, x, y))
}

// LeastOn is the condition that no point of a set has a value below that at x.
func (t *Terms) LeastOn(set, f, x Node) Node {
	return t.ForAll(Scope{Sort: t.Sort(x)}, func(y Node) Node {
		return t.G.Implies(t.Is(Member, set, y), t.G.LessEq(t.Make(Value, f, x), t.Make(Value, f, y)))
	})
}

// constrained is what a property says of the way from x, where its function is least on a set, to another point y of the set.
// Along it the function does not fall at first, so its slope is at least 0, and a strongly convex one rises like its parabola.
func constrained(t *Terms, terms []Node) Node {
	g, set, property, x, y := t.G, terms[0], t.TruthIn(terms[1]), terms[2], terms[3]
	if property == expr.None || t.Atom(property).Kind != Differentiable && t.Atom(property).Kind != StronglyConvex {
		panic(refuse("the step needs a function that is differentiable or strongly convex"))
	}
	args, way := t.Atom(property).Args, t.Minus(y, x)
	f := args[0]
	t.needFinite(x, y)
	t.need(terms[1], t.Is(Member, set, x), t.Is(Member, set, y), t.LeastOn(set, f, x))
	if t.Atom(property).Kind == Differentiable {
		return g.LessEq(g.Int(0), t.Dot(t.Make(Gradient, f, x), way))
	}
	return g.LessEq(g.Mul(g.Half(args[1]), t.Squared(way)), g.Sub(t.Make(Value, f, y), t.Make(Value, f, x)))
}

// stationary says that the only subgradient of a differentiable function is its gradient.
func stationary(t *Terms, terms []Node) Node {
	f, x, slope := terms[0], terms[1], terms[2]
	t.need(t.Is(Subgradient, f, x, slope), t.Is(Differentiable, f))
	return t.Equal(t.Make(Gradient, f, x), slope)
}

// splitOff says: if f = c*part + rest, where c > 0, the part is convex and the rest is differentiable,
// then a subgradient of f less the gradient of the rest is c times a subgradient of the part.
func splitOff(t *Terms, terms []Node) Node {
	g, f, x, slope, c, part, rest := t.G, terms[0], terms[1], terms[2], terms[3], terms[4], terms[5]
	t.needFinite(terms...)
	t.need(t.Is(Subgradient, f, x, slope), g.Less(g.Int(0), c), t.Is(Convex, part), t.Is(Differentiable, rest))
	t.need(t.ForAll(Scope{Sort: t.Sort(x)}, func(y Node) Node {
		return g.Equal(t.Make(Value, f, y), g.Add(g.Mul(c, t.Make(Value, part, y)), t.Make(Value, rest, y)))
	}))
	return t.Is(Subgradient, part, x, t.Apply2(expr.OpDiv, t.Minus(slope, t.Make(Gradient, rest, x)), c))
}
