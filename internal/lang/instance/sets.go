package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// convexSet is closed, and not empty, where valid holds. Its functions take finite points.
type convexSet struct {
	length   int
	valid    expr.Node
	contains func(x []expr.Node) expr.Node
	project  func(x []expr.Node) []expr.Node
}

func (k *convexSet) sort() term.Sort {
	return term.Sort{Kinds: term.ConvexSet, Rows: term.Constant(k.length)}
}

const notASet = "the set is empty, or a number that describes it is not finite"

var setBuiltins = []builtin{
	domainRow(sig("convex_sets", setOfLength, aLength), "every closed convex set of vectors of length d that is not empty; such a set is a domain", func(c *call) domain {
		return catalogued{dims: []int{c.length(0)}, members: setMembers, sets: true}
	}),
	row(sig("project", term.InItsSpace, term.ASet.Named("K"), aPoint), "the point of K that is nearest to x", func(c *call) value {
		k, x := c.args[0].(*convexSet), c.arrayAt(1)
		return c.atFinite(x, vector(k.project(x.entries))).each(func(p expr.Node) expr.Node { return c.g.Require(k.valid, p, notASet) })
	}),
	row(sig("whole_space", setOfLength, aLength), "the set of all vectors of length d", func(c *call) value {
		always := c.g.Bool(true)
		return &convexSet{c.length(0), always, func([]expr.Node) expr.Node { return always }, slices.Clone[[]expr.Node]}
	}),
	row(sig("halfspace", setAround, term.Entries.Named("a"), term.ANumber.Named("b")), "the set of the x with dot(a, x) <= b, where a is not 0", halfspace),
	row(sig("closed_ball", setAround, term.Entries.Named("centre"), term.ANumber.Named("r")), "the set of the x with norm(x - centre) <= r", closedBall),
	row(sig("box", setBetween, term.Entries.Named("lo"), term.Entries.Named("hi")), "the set of the x with lo[i] <= x[i] <= hi[i]; an end may be infinite", box),
	row(sig("hull", setOfRows, term.AMatrix.Named("points")), "the convex hull of the rows", hull),
}

func setOf(length term.Length) term.Sort   { return term.Sort{Kinds: term.ConvexSet, Rows: length} }
func setOfLength(t *term.Typing) term.Sort { return setOf(t.Args[0].Value) }
func setAround(t *term.Typing) term.Sort   { return setOf(t.Args[0].Count()) }
func setBetween(t *term.Typing) term.Sort  { return setOf(term.Entrywise(t).Count()) }
func setOfRows(t *term.Typing) term.Sort   { return setOf(t.Args[0].Cols) }

func halfspace(c *call) value {
	g, a, b := c.g, c.vectorAt(0), c.numberAt(1)
	return &convexSet{
		length: len(a), valid: g.And(g.Finite(a...), g.Finite(b), g.Less(g.Int(0), g.Dot(a, a))),
		contains: func(x []expr.Node) expr.Node { return g.LessEq(g.Dot(a, x), b) },
		project: func(x []expr.Node) []expr.Node {
			return g.Difference(x, g.Scaled(g.Div(g.Max(g.Sub(g.Dot(a, x), b), g.Int(0)), g.Dot(a, a)), a))
		},
	}
}

func closedBall(c *call) value {
	g, centre, r := c.g, c.vectorAt(0), c.numberAt(1)
	contains := func(x []expr.Node) expr.Node { return g.LessEq(c.squaredNorm(g.Difference(x, centre)), g.Square(r)) }
	return &convexSet{
		length: len(centre), valid: g.And(g.Finite(centre...), g.Finite(r), g.LessEq(g.Int(0), r)), contains: contains,
		project: func(x []expr.Node) []expr.Node {
			out := g.Difference(x, centre)
			return g.Either(contains(x), x, g.Sum(centre, g.Scaled(g.Div(r, g.Sqrt(c.squaredNorm(out))), out)))
		},
	}
}

func box(c *call) value {
	g, first := c.g, func(x, _ expr.Node) expr.Node { return x }
	lo, hi := c.broadcast(c.arrayAt(0), c.arrayAt(1), first).entries, c.broadcast(c.arrayAt(1), c.arrayAt(0), first).entries
	return &convexSet{
		length: len(lo),
		valid: g.And(generate(len(lo), func(i int) expr.Node {
			return g.And(g.LessEq(lo[i], hi[i]), g.Less(lo[i], g.Inf()), g.Less(g.NegInf(), hi[i]))
		})...),
		contains: func(x []expr.Node) expr.Node {
			return g.And(generate(len(x), func(i int) expr.Node { return g.And(g.LessEq(lo[i], x[i]), g.LessEq(x[i], hi[i])) })...)
		},
		project: func(x []expr.Node) []expr.Node {
			return generate(len(x), func(i int) expr.Node { return g.Max(lo[i], g.Min(x[i], hi[i])) })
		},
	}
}

// hull is exact for one point or two. With more, a projection is known where it is a listed point, which makes
// an obtuse angle with all the others; and a point is known to be inside if it is listed, and outside if another is its projection.
func hull(c *call) value {
	g, zero, a := c.g, c.g.Int(0), c.arrayAt(0)
	if a.rows() > mostRows {
		panic(refuse(c.at, "%s passes the limit of %d points", syntax.Quote(c.at), mostRows))
	}
	rows := generate(a.rows(), a.row)
	k := &convexSet{length: a.cols(), valid: g.Finite(a.entries...)}
	k.contains = func(x []expr.Node) expr.Node { return g.Same(x, k.project(x)) }
	k.project = func(x []expr.Node) []expr.Node {
		if len(rows) <= 2 {
			along := g.Difference(rows[len(rows)-1], rows[0])
			reach, length := g.Dot(g.Difference(x, rows[0]), along), g.Dot(along, along)
			return g.Sum(rows[0], g.Scaled(g.If(g.LessEq(reach, zero), zero, g.Min(g.Int(1), g.Div(reach, length))), along))
		}
		nearest := slices.Repeat([]expr.Node{g.Unknown("a projection that is none of the points of a hull")}, len(x))
		for _, p := range rows {
			c.spend(len(a.entries))
			obtuse := slicex.Map(rows, func(y []expr.Node) expr.Node { return g.LessEq(g.Dot(g.Difference(x, p), g.Difference(y, p)), zero) })
			nearest = g.Either(g.And(obtuse...), p, nearest)
		}
		return nearest
	}
	return k
}

// pointsOf is a set as a domain.
func (l *lowering) pointsOf(k *convexSet) region {
	return region{
		dims: []int{k.length}, contains: k.contains,
		hint: func(raw []expr.Node) ([]expr.Node, expr.Node) { return k.project(raw), l.g.Bool(true) },
	}.requiring(l.g, l.requirement(k.valid, notASet))
}
