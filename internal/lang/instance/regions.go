package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// region is the numbers or the vectors that meet a condition: a convex set, or the minimisers or subgradients of a function.
type region struct {
	dims []int
	// contains takes a finite point.
	contains func(x []expr.Node) expr.Node
	// hint, unless it is nil, gives the fields of a problem.Hint.
	hint func(raw []expr.Node) (values []expr.Node, where expr.Node)
}

func (region) isDomain() {}

// requiring is d, after a condition that may be undefined.
func (d region) requiring(g *expr.Graph, first expr.Node) region {
	guarded := region{dims: d.dims, contains: func(x []expr.Node) expr.Node { return g.And(first, d.contains(x)) }}
	if d.hint != nil {
		guarded.hint = func(raw []expr.Node) ([]expr.Node, expr.Node) {
			values, where := d.hint(raw)
			return values, g.And(first, where)
		}
	}
	return guarded
}

// dimsOf gives the dimensions of the members of a domain of arrays.
func dimsOf(d domain) []int {
	switch d := d.(type) {
	case arrays:
		return d.dims
	case region:
		return d.dims
	}
	return nil
}

// pointOf brings in a point of a region.
func (b binding) pointOf(d region) array {
	x := array{dims: d.dims, entries: generate(entryCount(d.dims), func(k int) expr.Node {
		entry, _ := b.newVar(b.name+subscript(d.dims, k), b.reals())
		return entry
	})}
	hint := &problem.Hint{Values: x.entries, Where: d.contains(x.entries)}
	inside := hint.Where
	if d.hint != nil {
		hint.Values, hint.Where = d.hint(x.entries)
	}
	b.step(inside, problem.Block{Hint: hint}, x.entries)
	return x
}

// membership lowers "x in d".
func (l *lowering) membership(e *term.Membership, in *env) condition {
	if e.IsAbstract { // the search takes it on trust, and Shapes leaves the proof to the general rules
		l.eval(e.X, in)
		return condition(l.g.Bool(true))
	}
	x, d := l.operand(e.X, in), l.domain(e.Domain, in)
	if _, isRegion := d.(region); x.isNumber() && !isRegion {
		return condition(l.contains(l.asNumbers(d, e.Domain, "a number lies in an interval, a range or a set"), x.entries[0]))
	}
	if set, ok := d.(choices); ok {
		d = l.listedRows(set, e.Domain)
	}
	sameShape(e.Pos(), "in", x, operand{array{dims: dimsOf(d)}, e.Domain})
	return condition(l.g.And(l.g.Finite(x.entries...), l.holds(d, x.array)))
}

// holds is the condition that a finite point, of the right dimensions, lies in a domain of numbers, of arrays or a region.
func (l *lowering) holds(d domain, x array) expr.Node {
	g := l.g
	switch d := d.(type) {
	case numbers:
		return l.contains(d, x.entries[0])
	case region:
		return d.contains(x.entries)
	}
	over := d.(arrays)
	conds, blocks := slicex.Map(x.entries, func(n expr.Node) expr.Node { return l.contains(over.entry, n) }), []array{x}
	for i := 0; over.symmetric && i < len(x.entries); i++ {
		conds = append(conds, g.Equal(x.entries[i], x.entries[i%x.rows()*x.rows()+i/x.rows()]))
	}
	if over.byRow {
		blocks = generate(x.rows(), func(i int) array { return vector(x.row(i)) })
	}
	for _, block := range blocks {
		conds = append(conds, l.ties(over, block)...)
	}
	return g.And(conds...)
}

// listedRows is a set of vectors as a region.
func (l *lowering) listedRows(set choices, at syntax.Node) region {
	g := l.g
	rows := slicex.Map(set.items, func(item value) array {
		row, ok := item.(array)
		if first, _ := set.items[0].(array); !ok || !row.isVector() || !slices.Equal(row.dims, first.dims) {
			panic(syntax.Errorf(at.Pos(), "%s should hold numbers, or vectors of one length", syntax.Quote(at)))
		}
		return row
	})
	return region{
		dims: rows[0].dims,
		contains: func(x []expr.Node) expr.Node {
			return g.Or(slicex.Map(rows, func(row array) expr.Node { return g.Same(x, row.entries) })...)
		},
		hint: func(raw []expr.Node) ([]expr.Node, expr.Node) {
			distance := func(p []expr.Node) expr.Node { return l.squaredNorm(g.Difference(raw, p)) }
			nearest := rows[0].entries
			for _, row := range rows[1:] {
				nearest = g.Either(g.Less(distance(row.entries), distance(nearest)), row.entries, nearest)
			}
			return nearest, g.Bool(true)
		},
	}
}
