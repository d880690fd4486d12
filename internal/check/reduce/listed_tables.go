package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// cell is a table at some indices: one for each of its dims, or nil for one that is taken whole. The zero cell is of no known form.
type cell struct {
	table
	at []*resolve.Symbol
}

// listedTable reads [BODY for i in 1..n], as in [sum(J[i]) for i in 1..m] and [p[i]*W[i] for i in 1..m].
func (e *evaluator) listedTable(x *term.Binder, in *env) table {
	if c := e.cellOf(x, in); !slices.ContainsFunc(c.at, func(i *resolve.Symbol) bool { return i != nil }) {
		return c.table
	}
	return table{}
}

func (e *evaluator) cellOf(x term.Expr, in *env) cell {
	e.spend()
	switch x := x.(type) {
	case *term.Binder:
		return e.boundCell(x, in)
	case *term.Index:
		return e.indexedCell(x, in)
	case *term.Apply:
		if x.Signature.Name == "sum" && len(x.Args) == 1 {
			return e.cellOf(x.Args[0], in).summedOver(nil)
		}
	case *term.Arithmetic:
		if x.Op == syntax.Mul {
			a, b := e.cellOf(x.Args[0], in), e.cellOf(x.Args[1], in)
			if a.form == channelTable {
				a, b = b, a
			}
			if !a.is(lawTable, 1) || b.form != channelTable || a.at[0] == nil || a.at[0] != b.at[0] {
				return cell{}
			}
			return cell{e.tableProduct(diagonal(a.table), b.table), b.at}
		}
	}
	t := e.tableOf(x, in)
	return cell{t, make([]*resolve.Symbol, len(t.dims))}
}

// summedOver is the marginal of a joint law in which just one side has the given index.
func (c cell) summedOver(i *resolve.Symbol) cell {
	side := slices.Index(c.at, i)
	if !c.is(lawTable, 2) || side < 0 || c.at[1-side] == i {
		return cell{}
	}
	return cell{c.marginal(1 - side), c.at[1-side : 2-side]}
}

// boundCell reads a list or a sum whose index runs over one whole side.
func (e *evaluator) boundCell(x *term.Binder, in *env) cell {
	clause := x.Clauses[0]
	over, ok := clause.Domain.(*term.Integers)
	if !ok || len(x.Clauses) > 1 || len(clause.Symbols) > 1 || clause.Filter != nil || !e.G.IsInt(e.node(over.Lo, in), 1) {
		return cell{}
	}
	i, size := clause.Symbols[0], e.node(over.Hi, in)
	inner := &env{i, lazy{value: tableValue(table{})}, in}
	if one, ok := x.Body.(*term.Literal); ok && x.Signature == nil && e.G.IsInt(e.node(one, in), 1) {
		e.need(e.G.IsInteger(size), e.G.LessEq(e.G.Int(0), size))
		return cell{table{form: onesTable, dims: []Node{size}}, []*resolve.Symbol{nil}}
	}
	c := e.cellOf(x.Body, inner)
	side := slices.Index(c.at, i)
	if side < 0 || slices.Contains(c.at[side+1:], i) {
		return cell{}
	}
	e.need(e.G.Equal(size, c.dims[side]))
	if x.Signature != nil && x.Signature.Name == "sum" {
		return c.summedOver(i)
	} else if x.Signature != nil {
		return cell{}
	}
	// The new side comes before one that is already whole.
	if c.at = slices.Clone(c.at); side == 1 && c.at[0] == nil {
		c.table = c.transposed()
	}
	c.at[side] = nil
	return c
}

func (e *evaluator) indexedCell(x *term.Index, in *env) cell {
	c := e.cellOf(x.Args[0], in)
	c.at = slices.Clone(c.at)
	positions := x.Positions
	for side := range c.at {
		if c.at[side] != nil || len(positions) == 0 {
			continue
		}
		p := positions[0]
		positions = positions[1:]
		switch i, isLocal := p.From.(*term.Local); {
		case p.To != nil && e.G.IsInt(e.node(p.From, in), 1):
			e.need(e.G.Equal(e.node(p.To, in), c.dims[side]))
		case p.To == nil && isLocal:
			c.at[side] = i.Symbol
		default:
			return cell{}
		}
	}
	if len(positions) > 0 {
		return cell{}
	}
	return c
}
