package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// domain is what may follow "in".
type domain interface{ isDomain() }

// numbers is an interval, a range of integers, or a listed set of finite reals.
type numbers struct {
	lo, hi  expr.Node
	ends    expr.Ends
	integer bool
	listed  bool
	values  []expr.Node
}

// arrays is a domain of vectors or matrices. A block ties together each row, or the whole if it has a PSD kind or is joint.
type arrays struct {
	dims      []int
	entry     numbers
	block     problem.BlockKind
	radius    expr.Node
	byRow     bool
	symmetric bool
}

// choices is a listed set.
type choices struct {
	items []value
	texts []string // as written; none for the entries of a vector
	pair  bool     // see array.pair
}

// allFamilies is families or smooth_families.
type allFamilies struct{ smooth bool }

func (numbers) isDomain()     {}
func (arrays) isDomain()      {}
func (choices) isDomain()     {}
func (allFamilies) isDomain() {}

const domainHint = "write an interval such as [0, 1] or (0, inf), a range such as 1..n, a set such as {1, 2}, or vector(d)"

// domain lowers e where a domain is expected. In a binder over finitely many values, a list or
// a vector that has a name stands for its entries; [a, b] written in place is always an interval.
func (l *lowering) domain(e syntax.Expr, in *env, finite bool) domain {
	const rule = "the ends of a domain are numbers"
	switch e := syntax.Unparen(e).(type) {
	case *syntax.Interval:
		return l.interval(l.number(e.Lo, in, rule), l.number(e.Hi, in, rule), expr.Ends{LoOpen: e.LoOpen, HiOpen: e.HiOpen})
	case *syntax.List:
		if len(e.Items) == 2 {
			return l.interval(l.number(e.Items[0], in, rule), l.number(e.Items[1], in, rule), expr.Ends{})
		}
		if !finite {
			panic(syntax.Errorf(e.Pos(), "an interval has two ends, but %s has %d", quote(e), len(e.Items)).
				WithHint("write a set in braces, as in {1, 2, 3}, a range as 1..n, and a decimal with a point"))
		}
	case *syntax.Binary:
		if e.Op == syntax.Through {
			return l.integers(l.number(e.X, in, rule), l.number(e.Y, in, rule))
		}
	case *syntax.Set:
		return choices{items: mapped(e.Items, func(item syntax.Expr) value { return l.eval(item, in) }), texts: mapped(e.Items, syntax.Expr.String)}
	case *syntax.Call:
		if s := namedBy(e.Fun); s != nil && s.builtin != nil && s.builtin.domain != nil && s.builtin.most > 0 {
			if arityError(e, s) != nil {
				panic(reported{})
			}
			return s.builtin.domain(l.newCall(s, e, in))
		}
	case *syntax.Name:
		s := symbolOf(e)
		if s != nil && s.builtin != nil && s.builtin.domain != nil && s.builtin.most == 0 {
			return s.builtin.domain(&call{lowering: l})
		}
		if s != nil && s.let != nil && !s.let.Function && !s.let.Const {
			if _, isList := syntax.Unparen(s.let.Body).(*syntax.List); !isList || !finite {
				return l.domain(s.let.Body, nil, finite)
			}
		}
	}
	v := l.eval(e, in)
	a := l.asArray(v, e, "a domain follows in")
	switch {
	case a.pair && !finite:
		panic(twoReadings(e).WithHint("write the interval in place, as in [lo, hi], or the two values as a set, as in {a, b}"))
	case a.isVector():
		return choices{items: mapped(a.entries, func(n expr.Node) value { return scalar(n) }), pair: a.pair}
	case a.isMatrix():
		return choices{items: generate(a.rows(), func(i int) value { return vector(a.row(i)) })}
	}
	panic(mismatch(v, e, "a domain follows in").WithHint(domainHint))
}

func twoReadings(pair syntax.Expr) *syntax.Error {
	return syntax.Errorf(pair.Pos(), "%s is made from [a, b], so it could be an interval or a vector of two entries", quote(pair))
}

func (l *lowering) interval(lo, hi expr.Node, ends expr.Ends) numbers {
	ends.LoOpen = ends.LoOpen || l.g.IsInf(lo, -1)
	ends.HiOpen = ends.HiOpen || l.g.IsInf(hi, 1)
	return numbers{lo: lo, hi: hi, ends: ends}
}

func (l *lowering) reals() numbers { return l.interval(l.g.NegInf(), l.g.Inf(), expr.Ends{}) }

func (l *lowering) unitInterval() numbers { return numbers{lo: l.g.Int(0), hi: l.g.Int(1)} }

// integers is the whole numbers from lo to hi, which need not be whole themselves.
func (l *lowering) integers(lo, hi expr.Node) numbers {
	if !l.g.IsInf(lo, -1) && !l.isWhole(lo) {
		lo = l.settle(l.g.Ceil(lo))
	}
	if !l.g.IsInf(hi, 1) && !l.isWhole(hi) {
		hi = l.g.Floor(hi)
	}
	d := l.interval(l.settle(lo), l.settle(hi), expr.Ends{})
	d.integer = true
	return d
}

func (l *lowering) listed(values []expr.Node) numbers {
	d := l.reals()
	d.listed, d.values = true, values
	return d
}

// numbersIn returns the items of a set, if all are numbers.
func numbersIn(set choices) ([]expr.Node, bool) {
	var values []expr.Node
	for _, item := range set.items {
		a, ok := item.(array)
		if !ok || !a.isNumber() {
			return nil, false
		}
		values = append(values, a.entries[0])
	}
	return values, true
}

func (l *lowering) scalarDomain(e syntax.Expr, in *env, rule string) numbers {
	return l.asNumbers(l.domain(e, in, false), e, rule)
}

func (l *lowering) asNumbers(d domain, at syntax.Expr, rule string) numbers {
	switch d := d.(type) {
	case numbers:
		return d
	case choices:
		if values, ok := numbersIn(d); ok {
			return l.listed(values)
		}
	}
	panic(syntax.Errorf(at.Pos(), "%s, but %s is not a domain of numbers", rule, quote(at)))
}

// contains is the condition that x lies in d.
func (l *lowering) contains(d numbers, x expr.Node) expr.Node {
	g := l.g
	if d.listed {
		l.spend(len(d.values))
		return g.Or(mapped(d.values, func(v expr.Node) expr.Node { return g.Equal(x, v) })...)
	}
	below := func(a, b expr.Node, open bool) expr.Node {
		if open {
			return g.Less(a, b)
		}
		return g.LessEq(a, b)
	}
	if g.IsReal(x) && g.Op(below(d.lo, d.hi, d.ends.LoOpen || d.ends.HiOpen)) == expr.OpFalse {
		return g.Bool(false)
	}
	inside := g.And(below(d.lo, x, d.ends.LoOpen), below(x, d.hi, d.ends.HiOpen))
	if !g.IsReal(x) && (!d.ends.LoOpen && !g.IsReal(d.lo) || !d.ends.HiOpen && !g.IsReal(d.hi)) {
		inside = g.And(inside, l.isFinite(x)) // an end that turns out infinite is not a member
	}
	if d.integer {
		return g.And(g.IsInteger(x), inside)
	}
	return inside
}

var domainBuiltins = []builtin{
	{usage: "reals", help: "all real numbers", domain: func(c *call) domain { return c.reals() }},
	{usage: "vector(d, DOMAIN)", least: 1, sizes: lengthFirst, domain: vectorsIn,
		help: "vectors of d reals, or with each entry in DOMAIN; a domain of vectors gives matrices with such rows"},
	{usage: "ball(d, r)", help: "vectors of d reals with norm at most r", sizes: lengthFirst, domain: func(c *call) domain {
		d, r := c.length(0), c.numberAt(1)
		return arrays{dims: []int{d}, entry: c.interval(c.g.Neg(r), r, expr.Ends{}), block: problem.Ball, radius: r}
	}},
	{usage: "simplex(k)", help: "distributions on 1..k, zeros included", sizes: lengthFirst, domain: func(c *call) domain {
		return arrays{dims: []int{c.length(0)}, entry: c.unitInterval(), block: problem.Simplex}
	}},
	{usage: "matrix(m, n, DOMAIN)", least: 2, sizes: sides, help: "m by n matrices of reals, or with each entry in DOMAIN", domain: func(c *call) domain {
		d := arrays{dims: c.matrixDims(0, 1), entry: c.reals()}
		if len(c.e.Args) == 3 {
			d.entry = c.scalarDomain(c.e.Args[2], c.in, "the entries of a matrix are numbers")
		}
		return d
	}},
	{usage: "symmetric(d)", help: "symmetric d by d matrices", sizes: sides, domain: symmetricMatrices(problem.Free)},
	{usage: "psd(d)", help: "positive semidefinite d by d matrices", sizes: sides, domain: symmetricMatrices(problem.PSD)},
	{usage: "pd(d)", help: "positive definite d by d matrices", sizes: sides, domain: symmetricMatrices(problem.PD)},
	{usage: "joint(m, n)", help: "m by n matrices that are a joint distribution", sizes: sides, domain: func(c *call) domain {
		return arrays{dims: c.matrixDims(0, 1), entry: c.unitInterval(), block: problem.Simplex}
	}},
	{usage: "channel(m, n)", help: "m by n matrices whose rows are distributions", sizes: sides, domain: func(c *call) domain {
		return arrays{dims: c.matrixDims(0, 1), entry: c.unitInterval(), block: problem.Simplex, byRow: true}
	}},
	{usage: "families", help: "the named exponential families, and those of finite support", domain: func(*call) domain { return allFamilies{} }},
	{usage: "smooth_families", help: "those of families whose smoothness is finite", domain: func(*call) domain { return allFamilies{smooth: true} }},
	{usage: "natural(F, d)", help: "vectors of d natural parameters of F", sizes: lengthSecond, domain: func(c *call) domain {
		return arrays{dims: []int{c.length(1)}, entry: c.interval(c.familyAt(0).Domain())}
	}},
	{usage: "support(F, d)", help: "vectors of d values that a draw from F can take", sizes: lengthSecond, domain: func(c *call) domain {
		support, err := c.familyAt(0).Support()
		c.check(err)
		entry := c.interval(support.Lo, support.Hi, support.Ends)
		if entry.integer = support.Integer; len(support.Values) > 0 {
			entry = c.listed(slices.Compact(slices.Sorted(slices.Values(support.Values))))
		}
		return arrays{dims: []int{c.length(1)}, entry: entry}
	}},
}

func vectorsIn(c *call) domain {
	n := c.length(0)
	if len(c.e.Args) == 1 {
		return arrays{dims: []int{n}, entry: c.reals()}
	}
	inner := c.domain(c.e.Args[1], c.in, false)
	if rows, ok := inner.(arrays); ok && len(rows.dims) == 1 {
		rows.dims, rows.byRow = c.checkedDims(n, rows.dims[0]), true
		return rows
	}
	return arrays{dims: []int{n}, entry: c.asNumbers(inner, c.e.Args[1], "a vector holds numbers or rows")}
}

func symmetricMatrices(block problem.BlockKind) func(c *call) domain {
	return func(c *call) domain {
		d := arrays{dims: c.matrixDims(0, 0), entry: c.reals(), block: block, symmetric: true}
		if block != problem.Free {
			checkSide(c.e, d.dims[0])
		}
		return d
	}
}
