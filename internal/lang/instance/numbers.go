package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// IsEntrywise reports whether a call works on each entry of its vectors by itself.
func IsEntrywise(e *term.Apply) bool {
	name := e.Signature.Name
	return (name == "min" || name == "max") && len(e.Args) > 1 || slices.ContainsFunc(scalarBuiltins, func(b builtin) bool { return b.Name == name })
}

// OfNumbers is a builtin at some numbers of another graph, if that is a number with no fold in it.
func OfNumbers(g *expr.Graph, e *term.Apply, numbers []expr.Node) (n expr.Node, ok bool) {
	l := newLowering(e.Pos())
	l.g, l.dist = g, dist.New(g)
	l.run(func() {
		args := slicex.Map(numbers, func(n expr.Node) value { return scalar(n) })
		if a, isArray := builtins[e.Signature.Name].apply(&call{lowering: l, name: e.Signature.Name, at: e, terms: e.Args, args: args}).(array); isArray && a.isNumber() {
			n, ok = a.entries[0], !g.HasFold(a.entries[0])
		}
	})
	return n, ok
}

// Argument is one number, or else a named law with its parameters.
type Argument struct {
	Law     string
	Numbers []expr.Node
}

// OfLaws is OfNumbers for the builtin of a name, whose arguments may be named laws of numbers. The term only places errors.
func OfLaws(g *expr.Graph, e *term.Apply, name string, arguments []Argument) (n expr.Node, ok bool) {
	l := newLowering(e.Pos())
	l.g, l.dist = g, dist.New(g)
	apply := func(name string, args []value) value {
		return builtins[name].apply(&call{lowering: l, name: name, at: e, terms: slices.Repeat([]term.Expr{e}, len(args)), args: args})
	}
	l.run(func() {
		args := slicex.Map(arguments, func(a Argument) value {
			numbers := slicex.Map(a.Numbers, func(n expr.Node) value { return scalar(n) })
			if a.Law == "" {
				return numbers[0]
			}
			return apply(a.Law, numbers)
		})
		if a, isArray := apply(name, args).(array); isArray && a.isNumber() {
			n, ok = a.entries[0], !g.HasFold(a.entries[0])
		}
	})
	return n, ok
}
