package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/kinks"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// derivative is the builtin diff. It is undefined wherever the expression is undefined or infinite,
// and at a kink or a jump.
func (l *lowering) derivative(e *term.Derivative, in *env) value {
	g, of, m := l.g, e.Args[0], l.moveOf(e, in)
	inner, leafOf := l.inside(e, m, in)
	leaves := array{dims: m.dims, entries: mapped(m.entries, func(x entry) expr.Node { return leafOf[x] })}
	x := array{dims: m.dims, entries: mapped(m.entries, func(x entry) expr.Node { return m.values[x.symbol].entries[x.index] })}
	v := l.eval(of, inner)
	checkOperands(&e.Operands, v, x)
	f := l.asArray(v)
	dims := slices.Concat(f.dims, x.dims)
	checkLength(e, int64(len(f.entries)*len(x.entries)))
	if len(dims) == 2 {
		checkedDims(e, dims[0], dims[1])
	}
	places, finite := map[expr.Node]expr.Node{}, g.Bool(true)
	for i, leaf := range leaves.entries {
		if leaf != x.entries[i] {
			places[leaf], finite = x.entries[i], g.And(finite, l.isFinite(x.entries[i]))
		}
	}
	back := expr.NewRewriter(g, g, places)
	var slopes []expr.Node
	byLeaf := mapped(leaves.entries, l.kinksIn)
	for _, y := range f.entries {
		for i, k := range byLeaf {
			// A tie that moves with the point may hold everywhere, as in the slope of abs(u - t) at u = t.
			at := x.entries[i]
			slope := k.Slope(y, l.atomless[at] && !k.Holds(y, at))
			if k.Jumps {
				panic(syntax.Errorf(of.Pos(), "diff has no formula for %s, in which a jump may move through an integral", syntax.Quote(of)).
					WithHint("write a kink with abs, min or max rather than if, or put diff inside the integral"))
			}
			if slope == expr.None {
				panic(syntax.Errorf(of.Pos(), "diff has no formula for the derivative of %s", syntax.Quote(of)).
					WithHint("it cannot pass through sup, inf, choose, the spectral functions, or min and max over a long range"))
			}
			slope = back.Rewrite(g.Require(l.isFinite(y), slope, "diff needs a finite value"))
			slopes = append(slopes, g.Require(finite, slope, "diff needs a finite point"))
		}
	}
	return array{dims: dims, entries: slopes}
}

// slopeAcrossBranches is the derivative of y by a placeholder where y is finite, or None if there is no formula.
func (l *lowering) slopeAcrossBranches(y, leaf expr.Node) expr.Node {
	k := l.kinksIn(leaf)
	if slope := k.Slope(y, false); !k.Jumps {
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

func (l *lowering) kinksIn(leaf expr.Node) *kinks.Finder { return kinks.By(l.g, leaf, l.spend) }
