// Package calculus reads the formula of a real function of a vector, and gives its gradient, its subgradients, its
// proximal points and its properties, as formulas in the function's parameters.
//
// A formula is taken apart as a sum of a quadratic; bends, which are functions of one affine form or of the norm of
// several; peaks, which are maxima of affine forms; and a rest. Curvatures and slopes add up, which gives sufficient
// conditions. With one bend or peak and no rest, the extremes are attained, and the conditions are necessary too.
// What the parts do not settle is an expr.Unknown, or is left to the caller as a statement about all points.
package calculus

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

type node = expr.Node

// Function is a formula in some placeholders. It belongs to one graph, and to one goroutine.
type Function struct {
	g      *expr.Graph
	leaves []node
	value  node
	spend  func(steps int)

	degrees degrees
	// defined is undefined where a requirement in the formula fails, at every point alike. Otherwise it holds.
	defined node
	// assumed lists what the split takes for granted of the parameters, and required what defined tests.
	assumed, required []node

	quadratic, rest node
	bends           []bend
	peaks           []peak
}

// New takes a formula apart. It reports its work to spend.
func New(g *expr.Graph, leaves []expr.Node, value expr.Node, spend func(steps int)) *Function {
	f := &Function{
		g: g, leaves: leaves, value: value, spend: spend, degrees: degreesIn(g, leaves...),
		defined: g.Bool(true), quadratic: g.Int(0), rest: g.Int(0),
	}
	f.add(g.Int(1), value)
	return f
}

// At is the value at a finite point.
func (f *Function) At(x []expr.Node) expr.Node { return f.at(x)(f.value) }

// at gives the substitution of a point for the leaves.
func (f *Function) at(x []node) func(node) node {
	replace := map[node]node{}
	for i, leaf := range f.leaves {
		replace[leaf] = x[i]
	}
	f.spend(len(x))
	return expr.NewRewriter(f.g, f.g, replace).Rewrite
}

func (f *Function) zeros() []node { return slices.Repeat([]node{f.g.Int(0)}, len(f.leaves)) }

// valid is the condition under which the parts add up to the function.
func (f *Function) valid() node {
	return f.g.And(slices.DeleteFunc(slices.Clone(f.assumed), func(c node) bool { return slices.Contains(f.required, c) })...)
}

func (f *Function) isConstant(n node) bool { return f.degrees.of(n) == 0 }
func (f *Function) isZero(n node) bool     { return f.g.IsInt(n, 0) }
func (f *Function) hasRest() bool          { return !f.isZero(f.rest) }

// add takes weight*n apart.
func (f *Function) add(weight, n node) {
	g, args := f.g, f.g.Args(n)
	f.spend(1)
	switch op := g.Op(n); {
	case f.degrees.of(n) <= 2:
		f.quadratic = g.Add(f.quadratic, g.Mul(weight, n))
		f.assumeFinite(n)
	case op == expr.OpAdd:
		f.add(weight, args[0])
		f.add(weight, args[1])
	case op == expr.OpSub:
		f.add(weight, args[0])
		f.add(g.Neg(weight), args[1])
	case op == expr.OpNeg:
		f.add(g.Neg(weight), args[0])
	case op == expr.OpMul && f.isConstant(args[0]):
		f.addMultiple(weight, args[0], args[1])
	case op == expr.OpMul && f.isConstant(args[1]):
		f.addMultiple(weight, args[1], args[0])
	case op == expr.OpDiv && f.isConstant(args[1]):
		f.addMultiple(weight, g.Div(g.Int(1), args[1]), args[0])
	case op == expr.OpIf && f.isConstant(args[0]) && g.Op(args[2]) == expr.OpUndefined:
		f.defined, f.required = g.And(f.defined, g.Equal(g.If(args[0], g.Int(0), args[2]), g.Int(0))), append(f.required, args[0])
		f.add(weight, args[1])
	case f.addPeak(weight, n), f.addBend(weight, n):
		f.assumeFinite(n)
	default:
		f.rest = g.Add(f.rest, g.Mul(weight, n))
	}
}

func (f *Function) addMultiple(weight, factor, n node) {
	f.assumeFinite(factor)
	f.add(f.g.Mul(weight, factor), n)
}

// assumeFinite covers every coefficient in n, since derivatives drop some of them.
func (f *Function) assumeFinite(n node) {
	g := f.g
	if g.IsReal(n) {
		return
	}
	if f.isConstant(n) {
		f.assumed = append(f.assumed, g.Finite(n))
		return
	}
	for _, m := range g.Reachable(n) {
		for i, arg := range g.Args(m) {
			if f.spend(1); !f.isConstant(m) && f.isConstant(arg) && !g.Op(arg).IsCondition() {
				if f.assumeFinite(arg); g.Op(m) == expr.OpDiv && i == 1 {
					f.assumeFinite(g.Div(g.Int(1), arg))
				}
			}
		}
	}
}

// degrees finds, by their form, the degrees of polynomials in some leaves.
type degrees struct {
	g     *expr.Graph
	known map[node]int
}

// higher is the degree of all that is not at most quadratic.
const higher = 3

func degreesIn(g *expr.Graph, leaves ...node) degrees {
	d := degrees{g, map[node]int{}}
	for _, leaf := range leaves {
		d.known[leaf] = 1
	}
	return d
}

func (d degrees) of(n node) int {
	if degree, ok := d.known[n]; ok {
		return degree
	}
	args, degree := d.g.Args(n), 0
	for _, arg := range args {
		degree = max(degree, d.of(arg))
	}
	switch op := d.g.Op(n); {
	case degree == 0, op == expr.OpAdd, op == expr.OpSub, op == expr.OpNeg, op == expr.OpDiv && d.of(args[1]) == 0:
	case op == expr.OpMul:
		degree = d.of(args[0]) + d.of(args[1])
	case op == expr.OpPowInt && d.g.Aux(n) == 2:
		degree *= 2
	default:
		degree = higher
	}
	d.known[n] = min(degree, higher)
	return d.known[n]
}

// slopes is the formal gradient of n, in the leaves.
func (f *Function) slopes(n node) []node {
	return each(f.leaves, func(leaf node) node {
		f.spend(1)
		return f.g.Diff(n, leaf)
	})
}

// coefficients is the gradient of a polynomial at the origin.
func (f *Function) coefficients(n node) []node { return each(f.slopes(n), f.at(f.zeros())) }

func each[S, T any](items []S, f func(S) T) []T {
	results := make([]T, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
