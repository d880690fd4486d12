package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/calculus"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/interpolation"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// mostRows keeps the inequalities of a table, one for each ordered pair, within the limit on a formula.
const mostRows = 100

// table stands for one function through its rows that has every property which the claim names for it, wherever it does so.
// So a property is simply true, and adds to the premise: that an interpolation theorem gives such a function.
// All that the rows do not show is unknown.
type table struct {
	interpolation.Table
	class  interpolation.Class
	origin problem.Origin
}

// tabulated is a table or a sum of them.
type tabulated struct {
	space
	l     *lowering
	terms []*table
}

func tableSort(t *term.Typing) term.Sort {
	if t.Args[0].Is(term.Matrix) {
		return term.FunctionOf(term.VectorOf(t.Args[0].Cols))
	}
	return term.Of(term.NumberFunction)
}

func newTable(c *call) value {
	points, values, gradients := c.arrayAt(0), c.vectorAt(1), c.arrayAt(2)
	switch all := slices.Concat(points.entries, values, gradients.entries); {
	case !c.spelling:
		panic(syntax.Errorf(c.at.Pos(), "a table is the value of a function variable, and stands only after witness").WithHint("define a function with let"))
	case !slices.Equal(points.dims, gradients.dims) || points.rows() != len(values):
		panic(syntax.Errorf(c.at.Pos(), "a table needs a value and a gradient for each point, and a gradient is as long as a point"))
	case len(values) > mostRows:
		panic(refuse(c.at, "this table passes the limit of %d points", mostRows))
	case !every(all, func(n expr.Node) bool { return c.g.IsReal(n) && c.g.IsConstant(n) }):
		panic(syntax.Errorf(c.at.Pos(), "the entries of a table are finite numbers"))
	}
	t, dims := &table{class: interpolation.Any}, points.dims[1:]
	n := entryCount(dims)
	for i, value := range values {
		t.Rows = append(t.Rows, interpolation.Row{X: points.entries[i*n : (i+1)*n], Value: value, Gradient: gradients.entries[i*n : (i+1)*n]})
	}
	if len(dims) == 0 {
		dims = nil
	}
	return &tabulated{space{dims}, c.lowering, []*table{t}}
}

// addPremises puts the premise of each table first, now that all that is asked of it is known.
func (l *lowering) addPremises() {
	for _, t := range l.tables {
		l.spend(len(t.Rows) * len(t.Rows))
		exists, known := t.class.Admits(l.g, t.Table)
		if !known {
			exists = l.g.Undecided("whether a function has these properties together")
		}
		l.out.Steps = slices.Insert(l.out.Steps, 0, problem.Step{Kind: problem.Bind, Cond: exists, Block: problem.Block{Radius: expr.None}, Premise: true, Origin: t.origin})
	}
}

// tablesIn lists the tables whose values at x add up to n, or gives nil.
func (l *lowering) tablesIn(n expr.Node, x array) []*table {
	if len(l.tables) > 0 && l.g.Op(n) == expr.OpAdd {
		l.spend(1)
		if left, right := l.tablesIn(l.g.Arg(n, 0), x), l.tablesIn(l.g.Arg(n, 1), x); left != nil && right != nil {
			return slices.Concat(left, right)
		}
	}
	for _, t := range l.tables {
		if len(t.Rows) > 0 && len(t.Rows[0].X) == len(x.entries) && t.valueAt(l.g, x.entries) == n {
			return []*table{t}
		}
	}
	return nil
}

// lookUp reads the first row that matches. The unknown names the table, so that two with the same values differ.
func (t *table) lookUp(g *expr.Graph, size int, matches func(interpolation.Row) expr.Node, read func(interpolation.Row) []expr.Node) []expr.Node {
	found := slices.Repeat([]expr.Node{g.Unknown("what lies off the table for " + t.origin.Text)}, size)
	for _, row := range slices.Backward(t.Rows) {
		found = g.Either(matches(row), read(row), found)
	}
	return found
}

func rowAt(g *expr.Graph, x []expr.Node) func(interpolation.Row) expr.Node {
	return func(row interpolation.Row) expr.Node { return g.Same(x, row.X) }
}

func (t *table) valueAt(g *expr.Graph, x []expr.Node) expr.Node {
	return t.lookUp(g, 1, rowAt(g, x), func(row interpolation.Row) []expr.Node { return []expr.Node{row.Value} })[0]
}

// narrow adds a property to the class.
func (t *table) narrow(g *expr.Graph, p calculus.Property, constant expr.Node) {
	tighten := func(bound *expr.Node, tighter func(x, y expr.Node) expr.Node) {
		if *bound == expr.None {
			*bound = constant
		}
		*bound = tighter(*bound, constant)
	}
	switch p {
	case calculus.Convex:
		tighten(&t.class.Mu, g.Max)
	case calculus.Smooth:
		tighten(&t.class.L, g.Min)
	case calculus.Lipschitz:
		tighten(&t.class.G, g.Min)
	case calculus.Differentiable:
		t.Differentiable = true
	}
}

// demand asks each term for a property that sums keep.
func (f *tabulated) demand(p calculus.Property) {
	for _, t := range f.terms {
		t.narrow(f.l.g, p, f.l.g.Int(0))
	}
}

func (f *tabulated) valueAt(x []expr.Node) expr.Node {
	return f.l.g.Total(slicex.Map(f.terms, func(t *table) expr.Node {
		f.l.spend(len(t.Rows))
		return t.valueAt(f.l.g, x)
	})...)
}

func (f *tabulated) gradient(x []expr.Node) []expr.Node {
	g, total := f.l.g, slices.Repeat([]expr.Node{f.l.g.Int(0)}, len(x))
	f.demand(calculus.Differentiable)
	for _, t := range f.terms {
		total = g.Sum(total, t.lookUp(g, len(x), rowAt(g, x), func(row interpolation.Row) []expr.Node { return row.Gradient }))
	}
	return total
}

func (f *tabulated) has(p calculus.Property, constant expr.Node) expr.Node {
	g := f.l.g
	switch {
	case len(f.terms) == 1 && len(g.Placeholders(constant)) == 0:
		// A constant out of range must leave the premise unknown, even if the claim never reaches this place.
		f.terms[0].narrow(g, p, g.If(g.And(g.LessEq(g.Int(0), constant), g.Finite(constant)), constant, g.Unknown("the class of this table")))
	case g.IsInt(constant, 0) && (p == calculus.Convex || p == calculus.Differentiable):
		f.demand(p)
	default:
		return f.l.owe(nil, nil)
	}
	return g.Bool(true)
}

// lists is the condition that the terms have rows at x whose vectors add up to v. Otherwise v may still be a subgradient.
func (f *tabulated) lists(x, v []expr.Node) expr.Node {
	g := f.l.g
	var from func(terms []*table, left []expr.Node) expr.Node
	from = func(terms []*table, left []expr.Node) expr.Node {
		if f.l.spend(len(x)); len(terms) == 0 {
			return g.Same(left, slices.Repeat([]expr.Node{g.Int(0)}, len(x)))
		}
		return g.Or(slicex.Map(terms[0].Rows, func(row interpolation.Row) expr.Node {
			return g.And(g.Same(x, row.X), from(terms[1:], g.Difference(left, row.Gradient)))
		})...)
	}
	return g.Or(from(f.terms, v), f.l.owe(nil, nil))
}

func (f *tabulated) subgradients(x []expr.Node) region {
	f.demand(calculus.Convex)
	return region{contains: func(v []expr.Node) expr.Node { return f.lists(x, v) }}
}

func (f *tabulated) minimizers() region {
	g := f.l.g
	return region{contains: func(x []expr.Node) expr.Node {
		if t := f.terms[0]; len(f.terms) == 1 && len(g.Placeholders(x...)) == 0 {
			t.Minima = append(t.Minima, t.valueAt(g, x))
		} else {
			f.demand(calculus.Convex)
		}
		return f.lists(x, slices.Repeat([]expr.Node{g.Int(0)}, len(x)))
	}}
}

// prox is the row p with x = p + eta*gradient, which for a convex function is the one minimiser.
func (f *tabulated) prox(eta expr.Node, x []expr.Node) []expr.Node {
	g := f.l.g
	if len(f.terms) > 1 {
		return slices.Repeat([]expr.Node{g.Unknown("the proximal point of a sum of tables")}, len(x))
	}
	f.demand(calculus.Convex)
	return f.terms[0].lookUp(g, len(x),
		func(row interpolation.Row) expr.Node { return g.Same(x, g.Sum(row.X, g.Scaled(eta, row.Gradient))) },
		func(row interpolation.Row) []expr.Node { return row.X })
}
