package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/calculus"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// formulaFunction is a function with a formula: a member of functions(d), one that a witness spells out, or a let.
type formulaFunction struct {
	*calculus.Function
	space
	l *lowering
	// centre has the first coordinates of a likely minimiser.
	centre []expr.Node
	// centred says that a variable already takes that minimiser.
	centred bool
}

type formulaKey struct {
	value expr.Node
	// length is -1 for a function of a number.
	length int
}

// argument is the point at which every formula on a space is written.
func (l *lowering) argument(dims []int) array {
	n := entryCount(dims)
	for len(l.arguments) < n {
		l.arguments = append(l.arguments, l.g.Fresh())
	}
	return array{dims: dims, entries: l.arguments[:n:n]}
}

// formula lowers a let, a def or a builtin as a real function.
func (l *lowering) formula(e *term.Formula, in *env) realFunction {
	var dims []int
	if e.Sort().Is(term.VectorFunction) {
		dims = []int{l.lengthOf(e.Sort().Rows, e)}
	}
	x := l.argument(dims)
	value := l.number(e.Body, in.with(e.Param, x))
	if tables := l.tablesIn(value, x); tables != nil {
		return &tabulated{space{dims}, l, tables}
	}
	return l.functionOf(dims, value)
}

func (l *lowering) functionOf(dims []int, value expr.Node) *formulaFunction {
	key := formulaKey{value, -1}
	if dims != nil {
		key.length = dims[0]
	}
	if l.formulas == nil {
		l.formulas = map[formulaKey]*formulaFunction{}
	}
	if l.formulas[key] == nil {
		l.formulas[key] = &formulaFunction{Function: calculus.New(l.g, l.argument(dims).entries, value, l.spend), space: space{dims}, l: l}
	}
	l.out.Rereads = true
	return l.formulas[key]
}

func (f *formulaFunction) valueAt(x []expr.Node) expr.Node               { return f.At(x) }
func (f *formulaFunction) gradient(x []expr.Node) []expr.Node            { return f.Gradient(x) }
func (f *formulaFunction) prox(eta expr.Node, x []expr.Node) []expr.Node { return f.Prox(eta, x) }

// propertyPoints name the points in the definition of a property.
var propertyPoints = [...]string{"x", "y"}

func (f *formulaFunction) has(p calculus.Property, constant expr.Node) expr.Node {
	return f.settled(f.Has(p, constant), func() (means, enough *statement) {
		if len(f.l.g.Placeholders(constant)) > 0 {
			return nil, nil
		}
		x, y := f.l.anyPoint(propertyPoints[0], f.dims), f.l.anyPoint(propertyPoints[1], f.dims)
		return f.l.always(f.Means(p, constant, x.entries, y.entries), x, y), f.l.always(f.Enough(p, constant, x.entries, y.entries), x, y)
	})
}

// settled is the condition that an answer is about. Where the answer leaves it open, it is owed.
func (f *formulaFunction) settled(a calculus.Answer, statements func() (means, enough *statement)) expr.Node {
	g := f.l.g
	switch {
	case f.l.isAssumed(a.Suffices):
		return a.Needs
	case g.Op(a.Exact) == expr.OpTrue:
		return g.And(a.Needs, a.Suffices)
	}
	return g.And(a.Needs, g.Or(a.Suffices, g.And(g.Not(a.Exact), f.l.owe(statements()))))
}

// isAssumed reports whether cond is among the hypotheses so far, part by part.
func (l *lowering) isAssumed(cond expr.Node) bool {
	known := slices.Concat(slicex.Map(l.assumed, l.g.Conjuncts)...)
	l.spend(len(known))
	return every(l.g.Conjuncts(cond), func(part expr.Node) bool { return slices.Contains(known, part) })
}

// supports is the condition that v is a subgradient at x, in two parts: near x, and then everywhere.
func (f *formulaFunction) supports(x, v []expr.Node) (near, everywhere expr.Node) {
	g := f.l.g
	a := f.Supports(x, v, f.Has(calculus.Convex, g.Int(0)))
	near, a.Needs = a.Needs, g.Bool(true)
	return near, f.settled(a, func() (means, enough *statement) {
		y := f.l.anyPoint(propertyPoints[1], f.dims)
		tangent := g.Add(f.At(x), g.Dot(v, g.Difference(y.entries, x)))
		return f.l.always(g.And(g.Finite(tangent), g.LessEq(tangent, f.At(y.entries))), y), nil
	})
}

func (f *formulaFunction) subgradients(x []expr.Node) region {
	g := f.l.g
	return region{
		contains: func(v []expr.Node) expr.Node { return g.And(f.supports(x, v)) },
		hint: func(raw []expr.Node) ([]expr.Node, expr.Node) {
			v := f.Nearby(x, raw)
			_, everywhere := f.supports(x, v)
			return v, everywhere
		},
	}
}

func (f *formulaFunction) minimizers() region {
	g := f.l.g
	contains := func(x []expr.Node) expr.Node {
		return g.And(f.supports(x, slices.Repeat([]expr.Node{g.Int(0)}, len(x))))
	}
	return region{contains: contains, hint: func(raw []expr.Node) ([]expr.Node, expr.Node) {
		x := slices.Concat(f.centre, raw[len(f.centre):])
		if f.centred { // a second minimiser is of interest where it differs from the first
			x = g.Either(g.Same(f.Nearby(raw, g.Difference(raw, raw)), g.Difference(raw, raw)), raw, x)
		}
		f.centred = true
		return x, contains(x)
	}}
}
