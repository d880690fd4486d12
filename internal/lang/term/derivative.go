package term

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Derivative is diff(Of, By), where By is some entries of some symbols.
//
// Of is evaluated with those entries moved wherever it names the symbols, itself or through the lets and seqs
// that it names. Every other name keeps its value: other for variables, whatever their domains are,
// and all that came in as an argument, however it was computed.
type Derivative struct {
	node
	// Operands are Of and By. By is a Local or the Use of a for variable, an Index of that, or a List of such.
	Operands
	// Symbols are those in By.
	Symbols []Expr
	// Captured are the locals that Of uses and does not bind.
	Captured []*resolve.Symbol
}

func (c *checker) derivative(e *syntax.Call, in *env) Expr {
	of, written := e.Args[0], e.Args[1]
	by := c.expr(written, in)
	if by.Sort().Kinds == 0 {
		return by
	}
	n := &Derivative{Captured: resolve.FreeLocals(of)}
	if by = n.target(by); by == nil {
		return ill(e, syntax.Errorf(written.Pos(), "diff needs a real variable or a parameter, but %s is not one", syntax.Quote(written)).
			WithHint("for the derivative at a point, write let slope(x) = diff(f(x), x), and then slope(%s)", syntax.Quote(written)))
	}
	for _, name := range n.Symbols {
		if local, ok := name.(*Local); ok && !slices.Contains(n.Captured, local.Symbol) {
			return ill(e, syntax.Errorf(written.Pos(), "%s does not appear in %s, which diff needs inside a def or a binder", local.Symbol.Name, syntax.Quote(of)).
				WithHint("pass a function f, and write diff(f(%s), %[1]s)", local.Symbol.Name))
		}
	}
	return c.operation(n, &n.node, &n.Operands, e, Typing{}, []Expr{c.expr(of, in), by}, func(t *Typing) Sort {
		x, f := t.need(1, Entries.kinds, "diff "+Entries.rule), t.need(0, arrays, "diff takes numbers")
		switch {
		case x.Is(Number):
			return t.broadcast(f)
		case f.Is(Number):
			return x.Sort
		case f.Is(Matrix):
			t.Fail(mismatch(f, Entries.kinds, "diff by a vector takes a number or a vector"))
		}
		return MatrixOf(f.Rows, x.Rows)
	})
}

// target is e with each let that only renames a variable looked through, or nil if e is not entries of symbols.
func (d *Derivative) target(e Expr) Expr {
	switch e := e.(type) {
	case *Local:
		d.Symbols = append(d.Symbols, e)
		return e
	case *Use:
		_, counts := e.Domain.(*Integers)
		switch {
		case e.Symbol.Kind == resolve.Variable && !counts:
			d.Symbols = append(d.Symbols, e)
			return e
		case e.Symbol.Kind == resolve.Let && !e.Symbol.Let.Const && !isGiven(e.Symbol):
			return d.target(e.Body)
		}
	case *Index:
		if start := startNamedBy(e); start != nil {
			return d.target(start)
		}
		if entries := *e; d.targets(&entries.Operands) && e.Args[0].Sort().Is(arrays) {
			return &entries
		}
	case *List:
		if list := *e; d.targets(&list.Operands) {
			return &list
		}
	}
	return nil
}

func (d *Derivative) targets(o *Operands) bool {
	o.Args = slices.Clone(o.Args)
	for i, arg := range o.Args {
		if o.Args[i] = d.target(arg); o.Args[i] == nil {
			return false
		}
	}
	return true
}

// startNamedBy is the text of the starting term that e names with a constant, as in w[0], or nil.
func startNamedBy(e *Index) Expr {
	seq, isUse := e.Args[0].(*Use)
	if !isUse || seq.Seq == nil || e.Positions[0].To != nil {
		return nil
	}
	for _, given := range seq.Seq.Given {
		if index := given.Index.Sort().Value; index.constant && index == e.Positions[0].From.Sort().Value && given.Body.Pos().Offset < e.Pos().Offset {
			return given.Body
		}
	}
	return nil
}
