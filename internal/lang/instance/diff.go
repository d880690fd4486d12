package instance

import (
	"errors"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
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
	leaves := array{dims: m.dims, entries: slicex.Map(m.entries, func(x entry) expr.Node { return leafOf[x] })}
	x := array{dims: m.dims, entries: slicex.Map(m.entries, func(x entry) expr.Node { return m.values[x.symbol].entries[x.index] })}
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
	byLeaf := slicex.Map(leaves.entries, l.kinksIn)
	for _, y := range f.entries {
		for i, k := range byLeaf {
			slope, err := k.Slope(y, l.ignoresTies(y, leaves.entries[i], x.entries[i]))
			if errors.Is(err, kinks.ErrMovingJump) {
				panic(syntax.Errorf(of.Pos(), "diff has no formula for %s, in which a jump may move through an integral", syntax.Quote(of)).
					WithHint("write a kink with abs, min or max rather than if, or put diff inside the integral"))
			} else if err != nil {
				panic(syntax.Errorf(of.Pos(), "diff has no formula for the derivative of %s", syntax.Quote(of)).
					WithHint("it cannot pass through sup, inf, choose, the spectral functions, or min and max over a long range"))
			}
			slope = back.Rewrite(g.Require(l.isFinite(y), slope, "diff needs a finite value"))
			slopes = append(slopes, g.Require(finite, slope, "diff needs a finite point"))
		}
	}
	return array{dims: dims, entries: slopes}
}

// ignoresTies reports whether the slope of y by leaf, at the given point, is needed only almost everywhere. The point must be
// a variable without atoms, and nothing else in y may follow it: in the slope of abs(u - t) at u = t, the tie holds throughout.
func (l *lowering) ignoresTies(y, leaf, point expr.Node) bool {
	if !l.atomless[point] {
		return false
	}
	seen := map[expr.Node]bool{leaf: true}
	var follows func(n expr.Node) bool
	follows = func(n expr.Node) bool {
		// A node that is older than the point is bound outside its binder.
		if n <= point || seen[n] {
			return n == point
		}
		seen[n] = true
		l.spend(1)
		if l.g.Op(n) != expr.OpBound || l.g.Aux(n) > 0 {
			return slices.ContainsFunc(l.g.Args(n), follows)
		}
		if at, moved := l.points[n]; moved {
			return follows(at)
		}
		if atoms, drawn := l.atoms[n]; drawn {
			return slices.ContainsFunc(atoms, follows)
		}
		// A tie is null for each of countably many values, or for the joint measure. The variable of a sup can find it.
		return !l.whole[n] && !l.atomless[n]
	}
	return !follows(y)
}

// slopeAcrossBranches is the derivative of y by a placeholder where y is finite, or None if there is no formula.
func (l *lowering) slopeAcrossBranches(y, leaf expr.Node) expr.Node {
	slope, err := l.kinksIn(leaf).Slope(y, false)
	if err != nil {
		return expr.None
	}
	return slope
}

func (l *lowering) isFinite(x expr.Node) expr.Node {
	if l.g.IsReal(x) {
		return l.g.Bool(true)
	}
	return l.g.Less(l.g.Abs(x), l.g.Inf())
}

func (l *lowering) kinksIn(leaf expr.Node) *kinks.Finder {
	return kinks.By(l.g, leaf, kinks.Context{Spend: l.spend, Knows: l.knowsAtThePoint})
}
