package instance

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

var binderBuiltins = []builtin{
	row(sig("sum", givesNumber, term.AnArray.Named("v")), "a sum, 0 if empty; sum(v) adds the entries of v", reduce(expr.OpSum)).
		binding(term.Binds{Example: overARange, Body: term.AnArray}, over(expr.OpSum)),
	row(sig("prod", givesNumber, term.AnArray.Named("v")), "a product, 1 if empty; prod(v) multiplies the entries of v", reduce(expr.OpProd)).
		binding(term.Binds{Example: overARange, Body: term.Entries}, over(expr.OpProd)),
	extreme("min", "the least, inf if empty; also min(x, y, ...), and min(v) of the entries of v", expr.OpMinOver),
	extreme("max", "the greatest, -inf if empty; also max(x, y, ...), and max(v) of the entries of v", expr.OpMaxOver),
	onlyBinder("all", "whether COND always holds").binding(quantifier, over(expr.OpAll)).quantifying(),
	onlyBinder("any", "whether COND ever holds").binding(quantifier, over(expr.OpAny)),
	onlyBinder("integral", "the integral; an end may be infinite").
		binding(term.Binds{Example: "EXPR for x in [a, b]", Over: term.Continuous, Body: term.AnArray}, over(expr.OpIntegral)),
	onlyBinder("sup", "the supremum, -inf if empty; the filter is optional").binding(bound, over(expr.OpMaxOver)),
	row(sig("inf", givesNumber), "the infimum, inf if empty; on its own, inf is infinity", func(c *call) value { return scalar(c.g.Inf()) }).
		binding(bound, over(expr.OpMinOver)),
	{help: "the symbolic derivative; the gradient for a vector x", Signature: term.Signature{
		Name: "diff", Form: term.DerivativeForm, Params: []term.Param{term.AnArray.Named("EXPR"), term.Entries.Named("x")},
	}},
}

const overARange = "EXPR for i in a..b"

var (
	quantifier = term.Binds{Example: "COND for i in a..b", Body: term.ACondition, Gives: term.Condition}
	bound      = term.Binds{Example: "EXPR for x in [a, b] if COND", Over: term.Continuous, Body: term.Entries}
)

func onlyBinder(name, help string) builtin { return row(sig(name, nil), help, nil) }

// binding makes a builtin a binder too.
func (b builtin) binding(binds term.Binds, binder func(c *call, e *term.Binder) value) builtin {
	b.Binds, b.binder = &binds, binder
	return b
}

func extreme(name, help string, op expr.Op) builtin {
	s := sig(name, term.Extreme, term.AnArray.Named("x"))
	s.Variadic = true
	return row(s, help, reduce(op)).binding(term.Binds{Example: overARange, Body: term.Entries}, over(op))
}

// reduce combines the entries of one argument, or several arguments entry by entry.
func reduce(op expr.Op) func(c *call) value {
	return func(c *call) value {
		result := c.arrayAt(0)
		if len(c.args) == 1 {
			return scalar(c.g.Combine(op, result.entries))
		}
		for i := 1; i < len(c.args); i++ {
			result = c.broadcast(result, c.arrayAt(i), func(x, y expr.Node) expr.Node { return c.g.Combine(op, []expr.Node{x, y}) })
		}
		return result
	}
}

func over(op expr.Op) func(c *call, e *term.Binder) value {
	return func(c *call, e *term.Binder) value {
		result := newBinder(c, e, op).from(0, 0, c.in)
		if op.IsCondition() {
			return condition(result.entries[0])
		}
		return result
	}
}

func meanOver(c *call, e *term.Binder) value {
	b := newBinder(c, e, expr.OpSum)
	total := b.from(0, 0, c.in)
	b.body = func(*env) array { return scalar(c.g.Int(1)) }
	size := b.from(0, 0, c.in).entries[0]
	return total.each(func(x expr.Node) expr.Node { return c.g.Div(x, size) })
}
