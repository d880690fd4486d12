package term

import (
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

func (c *checker) call(e *syntax.Call, in *env) Expr {
	named := resolve.NamedBy(e.Fun)
	if resolve.ArityError(e, named) != nil {
		return ill(e, nil)
	}
	if named != nil && named.Kind == resolve.Builtin && named.Builtin.Most > 0 {
		return c.callBuiltin(e, c.signature(named), in)
	}
	callee := c.expr(e.Fun, in)
	sort := callee.Sort()
	if name, ok := callee.(*FunctionName); ok {
		return c.callFunction(e, callee, name.Symbol, in)
	}
	if sort.Is(Family) {
		return c.member(e, callee, in)
	}
	if sort.Is(RealFunction) {
		return c.evaluation(e, callee, in)
	}
	n := &Dispatch{node: node{source: e}, Callee: callee, Functions: map[*resolve.Symbol]Expr{}}
	for _, f := range sort.Functions {
		n.Functions[f] = c.callFunction(e, callee, f, in)
		n.sort = Join(n.sort, n.Functions[f].Sort())
	}
	if sort.Kinds&Family != 0 {
		n.OfFamily = c.member(e, callee, in)
		n.sort = Join(n.sort, n.OfFamily.Sort())
	}
	if sort.Kinds&RealFunction != 0 {
		n.OfRealFunction = c.evaluation(e, callee, in)
		n.sort = Join(n.sort, n.OfRealFunction.Sort())
	}
	return n
}

// Uncallable is the error of a Dispatch whose callee has turned out to be none of its cases.
func (d *Dispatch) Uncallable(callee Sort) *syntax.Error {
	e := d.source.(*syntax.Call)
	texts := make([]string, len(e.Args))
	for i, arg := range e.Args {
		texts[i] = arg.String()
	}
	name, args := syntax.Quote(e.Fun), strings.Join(texts, ", ")
	err := syntax.Errorf(e.Pos(), "%s is %s, so it cannot be called", name, callee)
	switch {
	case callee.Is(Function):
		return syntax.Errorf(e.Pos(), "%s comes from a function that is applied to itself, so it cannot be called", name)
	case callee.Is(Number):
		return err.WithHint("for a product, write %s*(%s)", name, args)
	case callee.Is(laws):
		return err.WithHint("for its density, write pdf(%s, %s)", name, args)
	}
	return err.WithHint("for an entry, write %s[%s]", name, args)
}

func (c *checker) member(e *syntax.Call, family Expr, in *env) Expr {
	name := syntax.Quote(e.Fun)
	if len(e.Args) != 1 {
		return ill(e, syntax.Errorf(e.Pos(), "a family takes one natural parameter or one vector of them, but %s is given %d", name, len(e.Args)).
			WithHint("for the usual parameters use a capital, as in Normal(mu, sigma)"))
	}
	n := &Member{}
	return c.operation(n, &n.node, &n.Operands, e, Typing{}, []Expr{family, c.expr(e.Args[0], in)}, func(t *Typing) Sort {
		t.Args = []Operand{t.need(1, Entries.kinds, name+" "+Entries.rule)}
		return Coordinates(t)
	})
}

func (c *checker) callFunction(e *syntax.Call, callee Expr, f *resolve.Symbol, in *env) Expr {
	if err := resolve.ArityError(e, f); err != nil {
		return ill(e, err)
	}
	if f.Kind == resolve.Builtin {
		return c.callBuiltin(e, c.signature(f), in)
	}
	if len(e.Args) != len(f.Let.Params) {
		if _, broken := f.Let.Body.(*syntax.Bad); broken {
			return ill(e, nil)
		}
		return ill(e, syntax.Errorf(e.Pos(), "%s takes no arguments", f.Name))
	}
	n := &Call{node: node{e, Of(allKinds)}, Function: callee, Args: c.exprs(e.Args, in)}
	sorts := make([]Sort, len(n.Args))
	for i, arg := range n.Args {
		sorts[i] = arg.Sort()
	}
	// A function that is passed to itself meets its own body unfinished, and may then give anything.
	if n.Def = c.def(f, sorts); n.Body != nil {
		n.sort = n.Body.Sort()
	}
	return n
}

// def types the body of a function for arguments of the given sorts.
func (c *checker) def(f *resolve.Symbol, args []Sort) *Def {
	d, key := &Def{Symbol: f}, ""
	var in *env
	for i, param := range f.Let.Params {
		s, sort := resolve.SymbolOf(param), args[i]
		if s.Need == resolve.NeedNone {
			sort.Whole, sort.Value = false, Length{} // so that f(1), f(2) and f(x) share a body
		}
		d.Params, in, key = append(d.Params, s), in.with(s, sort), key+sort.key()
	}
	if c.defs[f] == nil {
		c.defs[f] = map[string]*Def{}
	}
	if known, ok := c.defs[f][key]; ok {
		return known
	}
	c.defs[f][key] = d
	d.Body = c.expr(f.Let.Body, in)
	return d
}

func (c *checker) callBuiltin(e *syntax.Call, s *Signature, in *env) Expr {
	binder, isBinder := e.Args[0].(*syntax.Comprehension)
	switch {
	case isBinder && s.Binds != nil && len(e.Args) == 1:
		return c.binder(e, s, binder, in)
	case s.Form == DomainForm:
		return notAValue(e)
	case s.Separated != "":
		return c.separated(e, s, in)
	case s.Form == ChoiceForm:
		return c.choice(e, in)
	case s.Form == DerivativeForm:
		return c.derivative(e, in)
	case len(s.Params) == 0:
		return ill(e, syntax.Errorf(e.Pos(), "%s needs a for inside its brackets", s.Name).WithHint("write %s", s.Usage()))
	}
	return c.apply(e, s, c.withFormulas(s, c.exprs(e.Args, in), in))
}

func (c *checker) apply(e syntax.Expr, s *Signature, args []Expr) Expr {
	n := &Apply{Signature: s}
	return c.operation(n, &n.node, &n.Operands, e, Typing{At: e.Pos(), Name: s.Name}, args, s.rule)
}
