package reduce

import (
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Scope is what a bound variable runs through: the Range if it has one, and otherwise all of its Sort.
type Scope struct {
	Sort  Sort
	Range []Node
}

// Between is the scope of the integers from lo to hi.
func Between(lo, hi Node) Scope { return Scope{number, []Node{lo, hi}} }

// Indices is the scope of the indices of a vector.
func (t *Terms) Indices(length Node) Scope { return Between(t.G.Int(1), length) }

// ScopeOf is that of a binder.
func (t *Terms) ScopeOf(binder Atom) Scope {
	switch len(kinds[binder.Kind].args) {
	case 0:
		return Scope{Sort: t.Sort(binder.Variable())}
	case 1:
		return t.Indices(binder.Args[0])
	}
	return Between(binder.Args[0], binder.Args[1])
}

// within gives a variable to f. What f needs of that variable is then needed all over the scope.
func (t *Terms) within(s Scope, f func(x Node)) {
	t.depth++
	x := t.variable(opened, strconv.Itoa(t.depth), s.Sort)
	if s.Range != nil {
		x = t.intern(Atom{Kind: opened, Name: strconv.Itoa(t.depth), Args: s.Range, Sort: number})
	}
	for _, need := range t.collect(func() { f(x) }) {
		if t.mentions(need, x) {
			need = t.Holds(t.close(s.quantifier(), s, x, need))
		}
		t.need(need)
	}
	t.depth--
}

func (s Scope) quantifier() Kind {
	if s.Range != nil {
		return Every
	}
	return All
}

// Bind builds a binder. The body must not keep its variable.
func (t *Terms) Bind(k Kind, s Scope, body func(x Node) Node) (binder Node) {
	t.within(s, func(x Node) { binder = t.close(k, s, x, body(x)) })
	return binder
}

// ForAll is the condition that the body holds all over a scope.
func (t *Terms) ForAll(s Scope, body func(x Node) Node) Node {
	return t.Holds(t.Bind(s.quantifier(), s, body))
}

// close names the variable by a height that no binder inside has, so that equal terms are one node.
func (t *Terms) close(k Kind, s Scope, x, body Node) Node {
	row, args, sort := kinds[k], s.Range, number
	switch {
	case row.gives == Vector && len(args) == 2 && t.G.IsInt(args[0], 1):
		args, sort = args[1:], Sort{Vector, t.length(args[1])}
	case row.gives == Function:
		sort = Sort{Function, s.Sort.Length}
	}
	t.fit(string(k), row.args+string(row.body), append(slices.Clip(args), body))
	if s.Sort != s.Sort.Point() {
		panic(refuse("only numbers and vectors can be bound"))
	}
	bound := t.variable(Bound, strconv.Itoa(t.traitsOf(body).height+1), s.Sort)
	if slices.ContainsFunc(args, func(end Node) bool { return t.mentions(end, bound) }) {
		panic(refuse("the range of a binder holds its own variable"))
	}
	return t.intern(Atom{Kind: k, Args: append(slices.Clip(args), bound, t.rename(body, x, bound)), Sort: sort})
}

// rewrite rebuilds the parts of n that mention x, with value for x. Atoms go to the callback.
func (t *Terms) rewrite(n, x, value Node, atom func(a Atom, visit func(Node) Node) Node) Node {
	done := map[Node]Node{x: value}
	var visit func(n Node) Node
	visit = func(n Node) Node {
		if !t.mentions(n, x) {
			return n
		}
		if _, ok := done[n]; !ok {
			t.spend()
			if a := t.Atom(n); a.Kind != "" {
				done[n] = atom(a, visit)
			} else {
				done[n] = t.G.With(n, slicex.Map(a.Args, visit)...)
			}
		}
		return done[n]
	}
	return visit(n)
}

func (t *Terms) rename(n, from, to Node) Node {
	return t.rewrite(n, from, to, func(a Atom, visit func(Node) Node) Node {
		a.Args = slicex.Map(a.Args, visit)
		return t.intern(a)
	})
}

func (t *Terms) substitute(n, x, value Node) Node {
	return t.rewrite(n, x, value, func(a Atom, visit func(Node) Node) Node {
		if !a.Kind.Binds() {
			return t.Make(a.Kind, slicex.Map(a.Args, visit)...)
		}
		s := t.ScopeOf(a)
		if s.Range != nil {
			s.Range = slicex.Map(s.Range, visit)
		}
		return t.Bind(a.Kind, s, func(y Node) Node { return visit(t.rename(a.Body(), a.Variable(), y)) })
	})
}

// Open is the body of a binder with a term for its variable. It means that only if the term is finite and in the scope.
func (t *Terms) Open(binder, value Node) Node {
	a := t.Atom(binder)
	if !a.Kind.Binds() || t.Sort(a.Variable()) != t.Sort(value) {
		panic(refuse("a term is not of the sort of the variable that it stands for"))
	}
	return t.substitute(a.Body(), a.Variable(), value)
}

// Entrywise applies f to the entries of some vectors of one length, among which a number is repeated. With no vector it gives a number.
func (t *Terms) Entrywise(f func(entries ...Node) Node, operands ...Node) Node {
	length := expr.None
	for _, x := range operands {
		switch s := t.Sort(x); {
		case s.Shape == Vector && (length == expr.None || length == s.Length):
			length = s.Length
		case s != number:
			panic(refuse("the claim joins vectors whose lengths are not written alike"))
		}
	}
	if length == expr.None {
		return f(operands...)
	}
	return t.Bind(Entries, t.Indices(length), func(i Node) Node {
		return f(slicex.Map(operands, func(x Node) Node { return t.at(x, i) })...)
	})
}

// at is an entry of a vector, or a number itself.
func (t *Terms) at(x, i Node) Node {
	if t.Sort(x) == number {
		return x
	}
	return t.Make(Entry, x, i)
}

// Apply2 is an operation of the graph, entry by entry.
func (t *Terms) Apply2(op expr.Op, x, y Node) Node {
	return t.Entrywise(func(e ...Node) Node { return t.G.Binary(op, e[0], e[1]) }, x, y)
}

// Minus is x - y.
func (t *Terms) Minus(x, y Node) Node { return t.Apply2(expr.OpSub, x, y) }

// Origin is the point 0 of a sort.
func (t *Terms) Origin(s Sort) Node {
	if s == number {
		return t.G.Int(0)
	}
	return t.Bind(Entries, t.Indices(s.Length), func(Node) Node { return t.G.Int(0) })
}

// Dot is the inner product of two points of one sort, where they are finite.
func (t *Terms) Dot(u, v Node) Node {
	s := t.Sort(u)
	switch {
	case s != t.Sort(v) || s != s.Point():
		panic(refuse("the claim joins vectors whose lengths are not written alike"))
	case s == number:
		return t.G.Mul(u, v)
	}
	return t.Bind(Total, t.Indices(s.Length), func(i Node) Node { return t.G.Mul(t.at(u, i), t.at(v, i)) })
}

// Squared is the square of the norm of a finite point.
func (t *Terms) Squared(v Node) Node { return t.Dot(v, v) }

// Size is the norm of a finite point.
func (t *Terms) Size(v Node) Node {
	if t.Sort(v) == number {
		return t.G.Abs(v)
	}
	return t.Make(Norm, v)
}

// VectorIn gives v for norm(v) or its square, and otherwise expr.None.
func (t *Terms) VectorIn(n Node) Node {
	switch g, a := t.G, t.Atom(n); {
	case a.Kind == Norm:
		return a.Args[0]
	case a.Kind == Total && g.IsInt(a.Args[0], 1) && t.IsClosed(a.Args[1]) && g.Op(a.Body()) == expr.OpPowInt && g.Aux(a.Body()) == 2:
		return t.Bind(Entries, t.ScopeOf(a), func(i Node) Node { return t.substitute(g.Arg(a.Body(), 0), a.Variable(), i) })
	}
	return expr.None
}
