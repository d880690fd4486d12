// Package algebra puts an expression in a normal form: a rational function of
// atoms such as x, exp(x), log(1 + x) and sqrt(2).
//
// An answer about a node n holds at each point of the caller's region where n and
// every sub-expression that it evaluates are defined and finite. The caller proves
// that. At such a point, each node in the answer is defined and finite too.
//
// An answer depends only on the structure of n, the budget and what the oracle says:
// not on earlier calls, nor on how the graph numbers its nodes.
package algebra

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// DefaultBudget is the work that one call may do.
const DefaultBudget = 300_000

// Context does algebra on one region. It builds on its graph, so it is for one goroutine.
type Context struct {
	// Budget is the work that each call may do before it gives up.
	Budget int
	// Integer, if set, reports whether a variable or placeholder is whole on the region.
	Integer func(leaf expr.Node) bool

	g       *expr.Graph
	oracle  func(expr.Node) Sign
	signs   map[expr.Node]Sign
	indices map[indexKind]expr.Node
	isIndex map[expr.Node]Sign
	work    int
}

// New returns a context for a region. The oracle, which may be nil, says what it
// knows of a node's sign at the points of the region where that node is defined.
func New(g *expr.Graph, oracle func(expr.Node) Sign) *Context {
	return &Context{
		Budget: DefaultBudget, g: g, oracle: oracle, signs: map[expr.Node]Sign{},
		indices: map[indexKind]expr.Node{}, isIndex: map[expr.Node]Sign{},
	}
}

// Work is the total work of all calls so far.
func (c *Context) Work() int { return c.work }

// IsZero reports whether n is certainly 0. False means only that we could not tell.
func (c *Context) IsZero(n expr.Node) bool {
	if value, ok := c.g.RatValue(n); ok {
		return value.Sign() == 0
	}
	zero := false
	c.run(func(s *session) {
		s.testing = true
		f := s.normalise(n)[0]
		if zero = f.IsZero(); !zero && s.hasRelation(f) {
			num, _ := s.Expand(f)
			zero = len(num) == 0
		}
	})
	return zero
}

// Simplify returns n as one factored fraction, or n itself and false.
func (c *Context) Simplify(n expr.Node) (expr.Node, bool) {
	product, ok := c.Factor(n)
	if !ok {
		return n, false
	}
	return product.Node(c.g), true
}

// Product is a constant times powers of factors. If the constant is 0 there are no factors.
type Product struct {
	Constant *big.Rat
	Factors  []Factor
}

// Factor is an atom, a root of one, or an expanded sum, to a power that is not 0.
// Where the power is negative, the node is not 0.
type Factor struct {
	Node  expr.Node
	Power int
}

// Factor cancels and factors n. See poly.Ring.Factorise for how far it goes.
func (c *Context) Factor(n expr.Node) (Product, bool) {
	var product Product
	ok := c.run(func(s *session) { product = s.product(s.Factorise(s.normalise(n)[0])) })
	return product, ok
}

// Expansion is Num/Den, where the variable v of each polynomial stands for Atoms[v].
// No exponent is negative, and one is fractional only where its atom is >= 0.
type Expansion struct {
	Num, Den poly.Poly
	// Denominator is Den as a factored node. It is not 0.
	Denominator expr.Node
	Atoms       []expr.Node
}

// Expanded is n multiplied out.
func (c *Context) Expanded(n expr.Node) (e Expansion, ok bool) {
	ok = c.run(func(s *session) {
		f := s.normalise(n)[0]
		e.Num, e.Den = s.Expand(f)
		e.Denominator = s.node(s.Factorise(f.Denominator()))
		for _, a := range s.atoms {
			e.Atoms = append(e.Atoms, a.node)
		}
	})
	return e, ok
}

// maxDegree bounds the list that Polynomial returns.
const maxDegree = 1000

// Polynomial writes n as the sum of coefficients[i] * variable^i. The last
// coefficient is not identically 0. If variable is a leaf, no coefficient holds it.
// It may also be an atom such as log(x), and then they may hold x.
func (c *Context) Polynomial(n, variable expr.Node) (coefficients []expr.Node, ok bool) {
	ok = c.run(func(s *session) {
		for _, f := range s.coefficients(n, variable) {
			coefficients = append(coefficients, s.node(s.Factorise(f)))
		}
	})
	return coefficients, ok
}

func (s *session) coefficients(n, variable expr.Node) []poly.Frac {
	forms := s.normalise(variable, n)
	v, ok := loneAtom(forms[0])
	if !ok {
		s.GiveUp()
	}
	num, den := s.Expand(forms[1])
	if den.Degree(v).Sign() != 0 {
		s.GiveUp()
	}
	if len(s.g.Args(variable)) == 0 {
		for _, other := range append(num.Vars(), den.Vars()...) {
			if other != v && s.g.DependsOn(s.atoms[other].node, variable) {
				s.GiveUp()
			}
		}
	}
	var coefficients []poly.Frac
	for _, slice := range num.Slices(v) {
		degree, whole := slice.Exp.Int()
		if !whole || degree > maxDegree {
			s.GiveUp()
		}
		for len(coefficients) < degree {
			coefficients = append(coefficients, integer(0))
		}
		coefficients = append(coefficients, s.Quotient(s.Frac(slice.Coef), s.Frac(den)))
	}
	return coefficients
}

func (c *Context) run(compute func(s *session)) bool {
	s := newSession(c)
	defer func() { c.work += s.Used() }()
	return s.Try(func() { compute(s) })
}
