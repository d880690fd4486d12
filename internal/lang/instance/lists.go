package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// comprehension lowers [Body for ...], whose length the shape has to fix.
func (l *lowering) comprehension(e *term.Binder, in *env) value {
	var items []operand
	var from func(clauseAt, nameAt int, in *env)
	from = func(clauseAt, nameAt int, in *env) {
		l.spend(1)
		l.descend(1)
		defer func() { l.depth-- }()
		if clauseAt == len(e.Clauses) {
			items = append(items, l.operand(e.Body, in))
			checkLength(e, int64(len(items)))
			return
		}
		clause := e.Clauses[clauseAt]
		if nameAt < len(clause.Symbols) {
			for _, v := range l.members(clause.Domain, in) {
				from(clauseAt, nameAt+1, in.with(clause.Symbols[nameAt], v))
			}
			return
		}
		keep := l.g.Bool(true)
		if clause.Filter != nil {
			keep = l.settle(l.condition(clause.Filter, in))
		}
		if l.g.Op(keep) == expr.OpTrue {
			from(clauseAt+1, 0, in)
		} else if l.g.Op(keep) != expr.OpFalse {
			panic(syntax.Errorf(clause.Filter.Pos(), "the length of a list must be known, but the filter %s varies", syntax.Quote(clause.Filter)).
				WithHint("put the filter in a sum, or keep the entry with if(condition, x, 0)"))
		}
	}
	from(0, 0, in)
	return l.stack(e, items)
}

// members lists a finite domain.
func (l *lowering) members(at term.Domain, in *env) []value {
	each := func(d numbers) []expr.Node {
		if d.listed {
			l.needAllToCount(d, at)
			return d.values
		}
		if !d.integer {
			panic(syntax.Errorf(at.Pos(), "a list ranges over whole numbers or a set, but %s holds an interval of reals", syntax.Quote(at)).
				WithHint("write a range such as 1..n, or a set such as {0, 1}"))
		}
		n := l.asKnown(l.g.Add(l.g.Sub(d.hi, d.lo), l.g.Int(1)), at, "the length of a list")
		checkLength(at, n)
		return generate(int(max(0, n)), func(i int) expr.Node { return l.g.Add(d.lo, l.g.Int(int64(i))) })
	}
	switch d := l.domain(at, in).(type) {
	case choices:
		return d.items
	case numbers:
		return slicex.Map(each(d), func(x expr.Node) value { return scalar(x) })
	case arrays:
		if len(d.dims) == 1 && d.block == problem.Free {
			values, tuples := each(d.entry), [][]expr.Node{{}}
			for range d.dims[0] {
				checkLength(at, int64(len(tuples)*len(values)))
				l.spend(len(tuples) * len(values) * d.dims[0])
				shorter := tuples
				tuples = generate(len(shorter)*len(values), func(k int) []expr.Node {
					return append(slices.Clip(shorter[k/len(values)]), values[k%len(values)])
				})
			}
			return slicex.Map(tuples, func(entries []expr.Node) value { return vector(entries) })
		}
	}
	panic(syntax.Errorf(at.Pos(), "a list cannot range over %s", syntax.Quote(at)))
}
