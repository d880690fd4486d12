package instance

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/calculus"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// objectKinds are the values that are neither numbers nor families, and that a for line ranges over.
const objectKinds = term.RealFunction | term.ConvexSet | term.Law | term.VectorLaw

// objects is what a lowering keeps of its functions.
type objects struct {
	// arguments are the placeholders in which every formula is written. A function names no other function's
	// argument, so one list serves them all, and a formula that is named twice is one node.
	arguments []expr.Node
	formulas  map[formulaKey]*formulaFunction
	tables    []*table
	// spelling is set while a value of a point is read, which alone may be a table.
	spelling bool
	// assumed are the hypotheses so far.
	assumed []expr.Node
}

// realFunction is a function of a number or a vector. Its methods take finite points and constants.
type realFunction interface {
	value
	valueAt(x []expr.Node) expr.Node
	gradient(x []expr.Node) []expr.Node
	has(p calculus.Property, constant expr.Node) expr.Node
	// subgradients and minimizers give domains without their dims.
	subgradients(x []expr.Node) region
	minimizers() region
	prox(eta expr.Node, x []expr.Node) []expr.Node
	pointDims() []int
}

// space is the numbers if it has no dims, and otherwise the vectors of one length.
type space struct{ dims []int }

func (s space) pointDims() []int { return s.dims }
func (s space) sort() term.Sort  { return term.FunctionOf(array{dims: s.dims}.sort()) }

func entryCount(dims []int) int {
	count := 1
	for _, n := range dims {
		count *= n
	}
	return count
}

var (
	aFunction      = term.AFunction.Named("f")
	aPoint         = term.APoint.Named("x")
	givesCondition = term.Gives(term.Condition)
)

var functionBuiltins = []builtin{
	domainRow(sig("functions", functionsOnSpace, term.ASpace.Named("d")), "every real function of a vector of length d; functions(reals) are those of a number", func(c *call) domain {
		if len(c.args) == 0 {
			return catalogued{members: functionMembers}
		}
		return catalogued{dims: []int{c.length(0)}, members: functionMembers}
	}),
	row(sig("grad", term.InItsSpace, aFunction, aPoint), "the gradient, which is undefined where f is not differentiable", func(c *call) value {
		x := c.arrayAt(1)
		return c.atFinite(x, array{dims: x.dims, entries: c.functionAt(0).gradient(x.entries)})
	}),
	property("convex", "", "whether f is convex", calculus.Convex),
	property("strongly_convex", "mu", "whether f(x) - mu/2*norm(x)^2 is convex", calculus.Convex),
	property("differentiable", "", "whether f has a gradient everywhere", calculus.Differentiable),
	property("smooth", "L", "whether f has a gradient that is L-Lipschitz", calculus.Smooth),
	property("lipschitz", "G", "whether abs(f(x) - f(y)) <= G*norm(x - y) for all x and y", calculus.Lipschitz),
	domainRow(sig("minimizers", pointOfFirst, aFunction), "the points where f is least; perhaps none", func(c *call) domain {
		d := c.functionAt(0).minimizers()
		d.dims = c.functionAt(0).pointDims()
		return d
	}),
	domainRow(sig("subgradients", term.InItsSpace, aFunction, aPoint), "the g with f(y) >= f(x) + dot(g, y - x) for all y", func(c *call) domain {
		x := c.arrayAt(1)
		d := c.functionAt(0).subgradients(x.entries).requiring(c.g, c.requirement(c.g.Finite(x.entries...), infinitePoint))
		d.dims = x.dims
		return d
	}),
	row(sig("prox", term.InItsSpace, aFunction, term.ANumber.Named("eta"), aPoint), "the one minimiser of f(u) + norm(u - x)^2/(2*eta)", func(c *call) value {
		g, eta, x := c.g, c.numberAt(1), c.arrayAt(2)
		return c.atFinite(x, array{dims: x.dims, entries: c.functionAt(0).prox(eta, x.entries)}).each(func(p expr.Node) expr.Node {
			return g.Require(g.And(g.Less(g.Int(0), eta), g.Finite(eta)), p, "the step of prox must be positive and finite")
		})
	}),
	row(sig("huber", term.Entrywise, term.Entries.Named("x"), term.Entries.Named("delta")), "x^2/2 up to abs(x) = delta, and linear beyond", func(c *call) value {
		return c.broadcast(c.arrayAt(0), c.arrayAt(1), func(x, delta expr.Node) expr.Node {
			g := c.g
			loss := g.If(g.LessEq(g.Abs(x), delta), g.Half(g.Square(x)), g.Mul(delta, g.Sub(g.Abs(x), g.Half(delta))))
			return g.Require(g.Less(g.Int(0), delta), loss, "the delta of huber must be positive")
		})
	}),
	row(sig("table", tableSort, term.AList.Named("points"), term.Entries.Named("values"), term.AList.Named("gradients")),
		"after witness, a function with these values and gradients, and with the properties that the claim names", newTable),
}

func functionsOnSpace(t *term.Typing) term.Sort {
	if len(t.Args) == 0 {
		return term.Of(term.NumberFunction)
	}
	return term.FunctionOf(term.VectorOf(t.Args[0].Value))
}

func pointOfFirst(t *term.Typing) term.Sort { return t.Args[0].Point() }

func (b builtin) quantifying() builtin {
	b.Quantifies = true
	return b
}

// property is a condition on a function, with a constant unless that has no name.
func property(name, constant, help string, p calculus.Property) builtin {
	s := sig(name, givesCondition, aFunction)
	if constant != "" {
		s.Params = append(s.Params, term.ANumber.Named(constant))
	}
	return row(s, help, func(c *call) value {
		g, k := c.g, c.g.Int(0)
		if constant != "" {
			k = c.numberAt(1)
		}
		inRange := c.requirement(g.And(g.LessEq(g.Int(0), k), g.Finite(k)), "the constant of "+name+" must be finite and not negative")
		return condition(g.And(inRange, c.functionAt(0).has(p, k)))
	}).quantifying()
}

func (c *call) functionAt(i int) realFunction { return c.args[i].(realFunction) }

// evaluation lowers f(x).
func (l *lowering) evaluation(c *call) value {
	x := c.arrayAt(1)
	return l.atFinite(x, scalar(c.functionAt(0).valueAt(x.entries)))
}

const infinitePoint = "a point must be finite"

// atFinite is a result where the point is finite, and undefined elsewhere.
func (l *lowering) atFinite(x, result array) array {
	finite := l.g.Finite(x.entries...)
	return result.each(func(n expr.Node) expr.Node { return l.g.Require(finite, n, infinitePoint) })
}

// requirement holds where cond does, and is undefined elsewhere.
func (l *lowering) requirement(cond expr.Node, reason string) expr.Node {
	return l.g.LessEq(l.g.Require(cond, l.g.Int(0), reason), l.g.Int(1))
}

// lengthOf gives a length of a sort at this shape.
func (l *lowering) lengthOf(length term.Length, at syntax.Node) int {
	if n, ok := length.Value(); ok {
		return n
	}
	for i := 0; l.claim != nil && i < len(l.claim.typed.Variables); i++ {
		if d := l.claim.typed.Variables[i]; d.Symbol == length.Variable {
			l.variable(d)
		}
	}
	n, fixed := l.valueOf(length.Variable)
	if !fixed || n < 0 {
		panic(syntax.Errorf(at.Pos(), "the length of the argument of %s must be a number or a variable", syntax.Quote(at)).
			WithHint("give it a point from a for line, such as one in vector(d)"))
	}
	checkLength(at, int64(n))
	return n
}
