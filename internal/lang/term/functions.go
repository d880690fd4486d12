package term

import (
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

type (
	// Evaluation is f(x) for a RealFunction f: its operands are the function and the point.
	Evaluation struct {
		node
		Operands
	}

	// Formula is a let, a def or a builtin where a RealFunction is needed, as in convex(h): the function that takes
	// Param to Body, which is a number. Body is the call h(Param), in the scope where the Formula stands.
	Formula struct {
		node
		Param *resolve.Symbol
		Body  Expr
	}
)

// Point is the sort of the argument of a real function, or of the points of a set.
func (s Sort) Point() (point Sort) {
	if s.Kinds&NumberFunction != 0 {
		point = Of(Number)
	}
	if s.Kinds&(VectorFunction|ConvexSet) != 0 {
		point = Join(point, VectorOf(s.Rows))
	}
	return point
}

// FunctionOf is the sort of the real functions of a number or of a vector.
func FunctionOf(point Sort) (f Sort) {
	if point.Kinds&Number != 0 {
		f = Of(NumberFunction)
	}
	if point.Kinds&Vector != 0 {
		f = Join(f, Sort{Kinds: VectorFunction, Rows: point.Rows})
	}
	return f
}

// InItsSpace requires the last argument to be a point for the first, a real function or a set, and gives such a point.
func InItsSpace(t *Typing) Sort {
	f, x := t.Args[0], t.Args[len(t.Args)-1]
	if point := f.Point(); point.Kinds != x.Kinds || x.Is(Vector) && t.differ(point.Rows, x.Rows) {
		t.Fail(syntax.Errorf(x.At.Pos(), "a point for %s is %s, but %s is %s", syntax.Quote(f.At), point, syntax.Quote(x.At), x.Sort).
			WithHint("functions(d) and convex_sets(d) go with vector(d), whose origin is 0*x; functions(reals) goes with numbers"))
	}
	return f.Point()
}

// LawsOn is the rule of laws(DOMAIN).
func LawsOn(t *Typing) Sort {
	switch {
	case t.Inner.Is(Vector):
		return Sort{Kinds: VectorLaw, Rows: t.Inner.Rows}
	case t.Inner.Kinds&^Number != 0:
		t.Fail(syntax.Errorf(t.At, "a law is on numbers or on vectors, but a member of this domain is %s", t.Inner).
			WithHint("write laws([0, 1]), laws(reals) or laws(vector(d))"))
	}
	return Of(Law)
}

func (c *checker) isReals(e syntax.Expr) bool {
	s := resolve.NamedBy(e)
	return c.isDomain(s) && s.Name == "reals"
}

func (c *checker) evaluation(e *syntax.Call, f Expr, in *env) Expr {
	name := syntax.Quote(e.Fun)
	if len(e.Args) != 1 {
		return ill(e, syntax.Errorf(e.Pos(), "%s takes one point, but is given %d arguments", name, len(e.Args)).
			WithHint("write a vector in square brackets, as in %s([a, b])", name))
	}
	n := &Evaluation{}
	return c.operation(n, &n.node, &n.Operands, e, Typing{}, []Expr{f, c.expr(e.Args[0], in)}, func(t *Typing) Sort {
		t.need(0, RealFunction, "only a function has values")
		t.need(1, APoint.kinds, name+" "+APoint.rule)
		InItsSpace(t)
		return Of(Number)
	})
}

// membership tests a number, or a vector if the domain holds vectors.
func (c *checker) membership(e *syntax.Binary, in *env) Expr {
	n := &Membership{node: node{e, Of(Condition)}, Domain: c.domain(e.Y, in, false)}
	switch {
	case isGiven(resolve.NamedBy(e.X)) && e.OpPos == e.Pos(): // the test that a use line adds, which has no operator of its own
		n.X, n.IsAbstract = c.expr(e.X, in), n.Domain.Member().Kinds&^arrays != 0
		c.abstract = c.abstract || n.IsAbstract
	case n.Domain.Member().Is(Vector):
		n.X = c.needing(e.X, in, Vector, syntax.Quote(e.Y)+" holds vectors")
	default:
		n.X = c.needing(e.X, in, Number, "in tests one number")
	}
	return n
}

// withFormulas reads a let, a def or a builtin as a Formula, where the signature takes a real function.
func (c *checker) withFormulas(s *Signature, args []Expr, in *env) []Expr {
	if len(args) == 0 || !s.takesFunction() || !args[0].Sort().Is(Function) {
		return args
	}
	if last := len(args) - 1; s.Params[last].Class == APoint {
		point := args[last].Sort().asNumbers().only(APoint.kinds)
		if point.Kinds == 0 { // the point has a fault of its own, which is the one to report
			point = Of(Number)
		}
		args[0] = c.formula(args[0].Source(), Sort{Kinds: point.Kinds, Rows: point.Rows}, in)
	} else {
		args[0] = c.formulaOnItsSpace(args[0].Source(), in)
	}
	return args
}

func (c *checker) formula(f syntax.Expr, point Sort, in *env) Expr {
	name := &syntax.Name{Span: f.Extent(), Text: "x"}
	param := &resolve.Symbol{Kind: resolve.Local, Name: name.Text, Decl: name}
	name.Binding = param
	call := &syntax.Call{Span: f.Extent(), Fun: f, Args: []syntax.Expr{name}}
	if err := resolve.ArityError(call, resolve.NamedBy(f)); err != nil {
		return ill(f, err.WithHint("fix the other arguments with a let, as in: let h(x) = %s(x, ...)", syntax.Quote(f)))
	}
	body := c.needing(call, in.with(param, point), Number, "a function with a gradient or a property gives a number")
	if fault, ok := body.(*Ill); ok {
		return fault
	}
	return &Formula{node{f, FunctionOf(point)}, param, body}
}

func (s *Signature) takesFunction() bool { return len(s.Params) > 0 && s.Params[0].Class == AFunction }
