package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// Call is a builtin at some terms.
type Call struct {
	Builtin string
	Args    []Node
}

var measures = []string{"entropy", "mutual_info", "kl", "tv", "hellinger2", "chi2", "lecam", "lsd", "renyi"}

// measure reads one of the measures. It gives expr.None for laws that it has no rule for.
func (e *evaluator) measure(x *term.Apply, name string, args []Node) Node {
	laws := args
	if name == "renyi" {
		if laws = args[1:]; !e.G.IsInf(args[0], 1) {
			e.needFinite(args[0])
			e.need(e.G.LessEq(e.G.Int(0), args[0]))
		}
	}
	sort := e.Sort(laws[0])
	switch {
	case slices.ContainsFunc(laws, func(p Node) bool { return e.Sort(p) != sort }):
		return expr.None
	case sort.Shape != lawShape:
		e.needLaws(laws...)
		return e.ofProbabilities(name, args)
	case sort.Length == expr.None:
		return e.ofNamed(x, name, args)
	}
	return e.ofProducts(x, name, args, sort.Length)
}

// ofProbabilities is a measure of vectors or matrices that are distributions. Each total has finite terms where it counts.
func (e *evaluator) ofProbabilities(name string, args []Node) Node {
	g, zero := e.G, e.G.Int(0)
	total := func(f func(p ...Node) Node) Node {
		n := e.total(f, args...)
		e.Calls[n] = Call{name, args}
		return n
	}
	share := func(difference, by Node) Node { return g.If(g.Less(zero, by), g.Div(g.Square(difference), by), zero) }
	xlogx := func(p ...Node) Node { return g.XLogY(p[0], p[0]) }
	switch name {
	case "entropy":
		return total(func(p ...Node) Node { return g.Neg(xlogx(p...)) })
	case "mutual_info":
		joint := args[0]
		rows := e.stack(e.count(joint), func(i Node) Node { return e.total(itself, e.item(joint, i)) })
		columns := e.stack(e.width(joint), func(j Node) Node { return e.total(itself, e.column(joint, j)) })
		return g.Sub(g.Sub(e.total(xlogx, joint), e.total(xlogx, rows)), e.total(xlogx, columns))
	case "kl":
		return g.If(e.dominated(args...), total(func(p ...Node) Node { return g.Sub(xlogx(p...), g.XLogY(p[0], p[1])) }), g.Inf())
	case "tv":
		return total(func(p ...Node) Node { return g.Half(g.Abs(g.Sub(p[0], p[1]))) })
	case "hellinger2":
		return total(func(p ...Node) Node { return g.Half(g.Square(g.Sub(g.Sqrt(p[0]), g.Sqrt(p[1])))) })
	case "chi2":
		return g.If(e.dominated(args...), total(func(p ...Node) Node { return share(g.Sub(p[0], p[1]), p[1]) }), g.Inf())
	case "lecam":
		return total(func(p ...Node) Node { return g.Half(share(g.Sub(p[0], p[1]), g.Add(p[0], p[1]))) })
	case "lsd":
		finite := e.overEntries(e.ForAll, func(p ...Node) Node { return g.Or(g.Less(zero, p[2]), g.Equal(p[0], p[1])) }, args...)
		return g.If(finite, total(func(p ...Node) Node { return share(g.Sub(p[0], p[1]), p[2]) }), g.Inf())
	}
	return e.renyi(args[0], args[1:])
}

// dominated is the condition that the first distribution is 0 wherever the second is.
func (t *Terms) dominated(laws ...Node) Node {
	g := t.G
	return t.overEntries(t.ForAll, func(p ...Node) Node { return g.Or(g.Less(g.Int(0), p[1]), g.LessEq(p[0], g.Int(0))) }, laws...)
}

func (e *evaluator) renyi(order Node, laws []Node) Node {
	g, zero, one := e.G, e.G.Int(0), e.G.Int(1)
	unlessInfinite := func(n Node) Node { return g.If(e.dominated(laws...), n, g.Inf()) }
	if g.IsInf(order, 1) {
		return unlessInfinite(g.Log(e.overEntries(func(s Scope, body func(Node) Node) Node { return e.Bind(Greatest, s, body) },
			func(p ...Node) Node { return g.If(g.Less(zero, p[1]), g.Div(p[0], p[1]), zero) }, laws...)))
	}
	affinity := e.total(func(p ...Node) Node {
		return g.If(g.And(g.Less(zero, p[0]), g.Less(zero, p[1])), g.Mul(g.Pow(p[0], order), g.Pow(p[1], g.Sub(one, order))), zero)
	}, laws...)
	value := g.Div(g.Log(affinity), g.Sub(order, one))
	return g.If(g.Less(one, order), unlessInfinite(value), g.If(g.Less(order, one), value, e.ofProbabilities("kl", laws)))
}

// ofNamed is a measure of named laws of numbers, as it is at one size. What that requires of the parameters is needed.
func (e *evaluator) ofNamed(x *term.Apply, name string, args []Node) Node {
	g := e.G
	var arguments []instance.Argument
	for _, arg := range args {
		switch a := e.Atom(arg); {
		case a.Sort == number:
			arguments = append(arguments, instance.Argument{Numbers: []Node{arg}})
		case slices.Contains(namedLaws, a.Name):
			arguments = append(arguments, instance.Argument{Law: a.Name, Numbers: a.Args})
		default:
			return expr.None
		}
	}
	n, ok := instance.OfLaws(g, x, name, arguments)
	if !ok {
		return expr.None
	}
	for g.Op(n) == expr.OpIf && g.Op(g.Arg(n, 2)) == expr.OpUndefined {
		e.need(g.Arg(n, 0))
		n = g.Arg(n, 1)
	}
	return n
}

// ofProducts is a measure of laws with independent coordinates: one that adds up over them, or a function of such a one.
func (e *evaluator) ofProducts(x *term.Apply, name string, args []Node, length Node) Node {
	g := e.G
	coordinate := func(law, i Node) Node {
		switch a := e.Atom(law); {
		case a.Sort == number:
			return law
		case a.Name == "iid":
			return a.Args[0]
		case slices.Contains(namedLaws, a.Name):
			return e.law(a.Name, expr.None, slicex.Map(a.Args, func(parameter Node) Node { return e.at(parameter, i) })...)
		}
		panic(noRule(x))
	}
	added := func(name string, args ...Node) Node {
		at := func(i Node) Node {
			n := e.measure(x, name, slicex.Map(args, func(law Node) Node { return coordinate(law, i) }))
			if n == expr.None {
				panic(noRule(x))
			}
			return n
		}
		if !slices.ContainsFunc(args, func(law Node) bool { return e.Sort(law) != number && e.Atom(law).Name != "iid" }) {
			return g.Mul(length, at(expr.None))
		}
		return e.Fold(expr.OpAdd, e.Indices(length), at)
	}
	switch name {
	case "kl", "entropy", "renyi":
		return added(name, args...)
	case "hellinger2":
		return g.Sub(g.Int(1), g.Exp(g.Neg(g.Half(added("renyi", g.Frac(1, 2), args[0], args[1])))))
	case "chi2":
		return g.Sub(g.Exp(added("renyi", g.Int(2), args[0], args[1])), g.Int(1))
	}
	return expr.None
}

// ofArrays reads the builtins on entries, matrices and laws. It gives expr.None for any other.
func (e *evaluator) ofArrays(x *term.Apply, args []Node) Node {
	name := x.Signature.Name
	switch {
	case slices.Contains(measures, name):
		return e.measure(x, name, args)
	case len(args) == 0 || instance.IsEntrywise(x):
		return expr.None
	}
	if law := e.ofLaws(name, args); law != expr.None || e.Sort(args[0]).Shape != Vector && !e.isMatrix(args[0]) {
		return law
	}
	return e.ofEntries(name, args)
}
