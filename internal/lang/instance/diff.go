package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// derivative is the builtin diff. It is undefined wherever the expression is undefined or infinite,
// and at a kink or a jump.
func derivative(c *call) value {
	g, of, by := c.g, c.e.Args[0], c.e.Args[1]
	s := namedBy(by)
	x := c.pointwiseAt(1)
	leaves, in := x.array, c.in
	switch {
	case s != nil && s.kind == localSymbol:
		// A parameter may stand for any expression, so it is made a placeholder, and put back afterwards.
		if !slices.Contains(mapped(namesIn(of), symbolOf), s) {
			panic(syntax.Errorf(by.Pos(), "%s does not appear in %s, which diff needs inside a def or a binder", s.name, quote(of)).
				WithHint("pass a function f, and write diff(f(%s), %[1]s)", s.name))
		}
		leaves = x.each(func(expr.Node) expr.Node { return g.Fresh() })
		if c.isKnownLaw(x.entries) {
			c.knownLaw(leaves)
		}
		in = in.with(s, leaves)
	case slices.ContainsFunc(x.entries, func(n expr.Node) bool { return g.Op(n) != expr.OpVar || c.whole[n] && c.out.Vars[g.Aux(n)].Integer }):
		panic(syntax.Errorf(by.Pos(), "diff needs a real variable or a parameter, but %s is not one", quote(by)).
			WithHint("for the derivative at a point, write let slope(x) = diff(f(x), x), and then slope(%s)", quote(by)))
	}
	f := c.operand(of, in, "diff takes numbers")
	dims := slices.Concat(f.dims, x.dims)
	if len(dims) > 2 {
		panic(mismatch(f.array, of, "diff by a vector takes a number or a vector"))
	}
	checkLength(c.e, int64(len(f.entries)*len(x.entries)))
	if len(dims) == 2 {
		c.checkedDims(dims[0], dims[1])
	}
	places, finite := map[expr.Node]expr.Node{}, g.Bool(true)
	for i, leaf := range leaves.entries {
		if leaf != x.entries[i] {
			places[leaf], finite = x.entries[i], g.And(finite, c.isFinite(x.entries[i]))
		}
	}
	back := expr.NewRewriter(g, g, places)
	var slopes []expr.Node
	byLeaf := mapped(leaves.entries, c.kinksIn)
	for _, y := range f.entries {
		for i, k := range byLeaf {
			// A tie that moves with the point may hold everywhere, as in the slope of abs(u - t) at u = t.
			at := x.entries[i]
			slope := k.slope(y, c.atomless[at] && (at == k.leaf || !k.holds(y, at)))
			if k.jumps {
				panic(syntax.Errorf(of.Pos(), "diff has no formula for %s, in which a jump may move through an integral", quote(of)).
					WithHint("write a kink with abs, min or max rather than if, or put diff inside the integral"))
			}
			if slope == expr.None {
				panic(syntax.Errorf(of.Pos(), "diff has no formula for the derivative of %s", quote(of)).
					WithHint("it cannot pass through sup, inf, choose, the spectral functions, or min and max over a long range"))
			}
			slope = back.Rewrite(g.Require(c.isFinite(y), slope, "diff needs a finite value"))
			slopes = append(slopes, g.Require(finite, slope, "diff needs a finite point"))
		}
	}
	return array{dims: dims, entries: slopes}
}

// slopeAcrossBranches is the derivative of y by a placeholder where y is finite, or None if there is no formula.
func (l *lowering) slopeAcrossBranches(y, leaf expr.Node) expr.Node {
	k := l.kinksIn(leaf)
	if slope := k.slope(y, false); !k.jumps {
		return slope
	}
	return expr.None
}

func (l *lowering) isFinite(x expr.Node) expr.Node {
	if l.g.IsReal(x) {
		return l.g.Bool(true)
	}
	return l.g.Less(l.g.Abs(x), l.g.Inf())
}
