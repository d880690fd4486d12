package instance

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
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
	// counts, if there are any, gives for each value the condition that no earlier one stands for it.
	counts []expr.Node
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

func (l *lowering) domain(d term.Domain, in *env) domain {
	switch d := d.(type) {
	case *term.Interval:
		return l.interval(l.number(d.Lo, in), l.number(d.Hi, in), expr.Ends{LoOpen: d.LoOpen, HiOpen: d.HiOpen})
	case *term.Integers:
		return l.integers(l.number(d.Lo, in), l.number(d.Hi, in))
	case *term.Set:
		return choices{items: slicex.Map(d.Items, func(item term.Expr) value { return l.eval(item, in) }), texts: d.Texts}
	case *term.Named:
		c := l.newCall(d.Signature.Name, d, &d.Operands, in)
		c.inner = d.Inner
		return builtins[c.name].domain(c)
	case *term.PointsOf:
		return l.pointsOf(l.eval(d.Set, in).(*convexSet))
	case *term.EntriesOf:
		a := l.eval(d.X, in).(array)
		if a.pair && !d.Finite {
			panic(twoReadings(d).WithHint("write the interval in place, as in [lo, hi], or the two values as a set, as in {a, b}"))
		}
		if a.isVector() {
			return choices{items: slicex.Map(a.entries, func(n expr.Node) value { return scalar(n) }), pair: a.pair}
		}
		return choices{items: generate(a.rows(), func(i int) value { return vector(a.row(i)) })}
	}
	panic(raised(d.(*term.Ill)))
}

func twoReadings(pair syntax.Node) *syntax.Error {
	return syntax.Errorf(pair.Pos(), "%s is made from [a, b], so it could be an interval or a vector of two entries", syntax.Quote(pair))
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

func (l *lowering) scalarDomain(e term.Domain, in *env, rule string) numbers {
	return l.asNumbers(l.domain(e, in), e, rule)
}

func (l *lowering) asNumbers(d domain, at syntax.Node, rule string) numbers {
	switch d := d.(type) {
	case numbers:
		return d
	case choices:
		if values, ok := numbersIn(d); ok {
			return l.listed(values)
		}
	}
	panic(syntax.Errorf(at.Pos(), "%s, but %s is not a domain of numbers", rule, syntax.Quote(at)))
}

// contains is the condition that x lies in d.
func (l *lowering) contains(d numbers, x expr.Node) expr.Node {
	g := l.g
	if d.listed {
		l.spend(len(d.values))
		return g.Or(slicex.Map(d.values, func(v expr.Node) expr.Node { return g.Equal(x, v) })...)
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
