package instance

import (
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

func (l *lowering) eval(e term.Expr, in *env) value {
	cost := 1
	switch e.(type) {
	case *term.Apply, *term.Call, *term.Index, *term.Binder, *term.Choice, *term.Derivative:
		cost = callCost
	}
	l.descend(cost)
	v := l.dispatch(e, in)
	l.depth -= cost
	l.spend(cost)
	// The operations below take their operands' sorts on trust.
	if !e.Sort().Admits(v.sort(), l.valueOf) {
		panic(fmt.Sprintf("%s: %s is %s, but was typed as %s", e.Pos(), syntax.Quote(e), v.sort(), e.Sort()))
	}
	if a, ok := v.(array); ok && !l.probing {
		l.noteOrigin(a, e.Source())
	}
	return v
}

// valueOf gives a for variable that the shape has fixed at a whole number.
func (l *lowering) valueOf(variable *resolve.Symbol) (n int, fixed bool) {
	if a, ok := l.variables[variable].(array); ok && a.isNumber() {
		k, whole := l.g.IntValue(a.entries[0])
		return int(k), whole
	}
	return 0, false
}

func (l *lowering) noteOrigin(a array, e syntax.Expr) {
	const mostOrigins = 10_000
	if _, isName := e.(*syntax.Name); isName || len(l.origins) >= mostOrigins {
		return
	}
	l.spend(len(a.entries) / 8)
	for _, n := range a.entries {
		if _, seen := l.origins[n]; !seen && (len(l.g.Args(n)) > 0 || l.g.Op(n) == expr.OpUndefined) {
			l.origins[n] = e
		}
	}
}

func (l *lowering) dispatch(e term.Expr, in *env) value {
	switch e := e.(type) {
	case *term.Literal:
		n := l.g.Rat(e.Value)
		l.spend(l.bulk(n))
		return scalar(n)
	case *term.Local:
		return in.lookup(e.Symbol)
	case *term.Use:
		return l.use(e.Definition, in)
	case *term.FunctionName:
		return function{e.Symbol, l.home(e.Symbol, in)}
	case *term.Narrowed:
		v := l.operands(&e.Operands, in)[0]
		if _, isLaw := v.(distribution); isLaw && e.Sort().Kinds&v.sort().Kinds == 0 {
			return l.asArray(v)
		}
		return v
	case *term.Apply:
		return builtins[e.Signature.Name].apply(l.newCall(e.Signature.Name, e, &e.Operands, in))
	case *term.Arithmetic:
		return l.arithmetic(e, in)
	case *term.Comparison:
		links := l.links(e, in)
		l.noteSides(links)
		return condition(l.g.And(slicex.Map(links, func(k link) expr.Node { return k.cond })...))
	case *term.List:
		list := l.stack(e, l.arrays(&e.Operands, in))
		list.pair = list.isVector() && len(list.entries) == 2
		return list
	case *term.Member:
		return l.member(e, in)
	case *term.Index:
		return l.index(e, in)
	case *term.Membership:
		return l.membership(e, in)
	case *term.Connective:
		return condition(l.connective(e, in))
	case *term.Choice:
		return l.choose(e, in)
	case *term.Call:
		return l.call(e, in)
	case *term.Dispatch:
		return l.eval(l.caseOf(e, in), in)
	case *term.Binder:
		if e.Signature == nil {
			return l.comprehension(e, in)
		}
		return builtins[e.Signature.Name].binder(&call{lowering: l, name: e.Signature.Name, at: e, in: in}, e)
	case *term.Derivative:
		return l.derivative(e, in)
	case *term.Evaluation:
		return l.evaluation(l.newCall("a function", e, &e.Operands, in))
	case *term.Formula:
		return l.formula(e, in)
	}
	panic(raised(e.(*term.Ill)))
}

// raised is the panic of a fault in the text that has been reached.
func raised(e *term.Ill) abort {
	switch {
	case e.Err == nil:
		return reported{}
	case e.Err.Limit:
		return overLimit{new(*e.Err)}
	}
	return new(*e.Err) // a copy, since the call and the shape are added to its cause
}

func (l *lowering) caseOf(e *term.Dispatch, in *env) term.Expr {
	callee := l.eval(e.Callee, in)
	if f, ok := callee.(function); ok && e.Functions[f.Symbol] != nil {
		return e.Functions[f.Symbol]
	}
	if _, ok := callee.(family); ok {
		return e.OfFamily
	}
	if _, ok := callee.(realFunction); ok {
		return e.OfRealFunction
	}
	panic(e.Uncallable(callee.sort()))
}

// operands evaluates the arguments of an operation, and applies what is left of its rule of typing.
func (l *lowering) operands(o *term.Operands, in *env) []value {
	values := slicex.Map(o.Args, func(arg term.Expr) value { return l.eval(arg, in) })
	checkOperands(o, values...)
	return values
}

func checkOperands(o *term.Operands, values ...value) {
	if err := o.Check(func(i int) term.Sort { return values[i].sort() }); err != nil {
		panic(err)
	}
}

// arrays is operands for an operation on numbers.
func (l *lowering) arrays(o *term.Operands, in *env) []operand {
	values := l.operands(o, in)
	return generate(len(values), func(i int) operand { return operand{l.asArray(values[i]), o.Args[i]} })
}

func (l *lowering) operand(e term.Expr, in *env) operand { return operand{l.asArray(l.eval(e, in)), e} }

func (l *lowering) number(e term.Expr, in *env) expr.Node { return l.eval(e, in).(array).entries[0] }

func (l *lowering) condition(e term.Expr, in *env) expr.Node {
	return expr.Node(l.eval(e, in).(condition))
}
