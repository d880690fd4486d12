package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/interpolation"
)

func interpolated(t *Terms, terms []Node) Node {
	return t.G.And(slicex.Map(t.Inequalities(terms), func(f interpolation.Fact) Node { return t.G.LessEq(t.G.Int(0), f.Gap) })...)
}

// ClassOf reads some conditions, each of them true or a property of f. It needs them to hold.
func (t *Terms) ClassOf(f Node, properties ...Node) interpolation.Class {
	class := interpolation.Any
	for _, c := range properties {
		if t.need(c); t.G.Op(c) == expr.OpTrue {
			continue
		}
		if t.TruthIn(c) == expr.None || t.Atom(t.TruthIn(c)).Args[0] != f {
			panic(refuse("a condition is not a property of the function"))
		}
		switch a := t.Atom(t.TruthIn(c)); a.Kind {
		case Convex:
			class.Mu = t.G.Int(0)
		case StronglyConvex:
			class.Mu = a.Args[1]
		case Smooth:
			class.L = a.Args[1]
		case Lipschitz:
			class.G = a.Args[1]
		}
	}
	return class
}

// Inequalities lists the table's facts for the terms of an Interpolate step: a function, three properties, and two
// points x and y, each followed by its Gradient or by a subgradient there.
func (t *Terms) Inequalities(terms []Node) []interpolation.Fact {
	g, f, x, gx, y, gy := t.G, terms[0], terms[4], terms[5], terms[6], terms[7]
	t.needFinite(f, x, gx, y, gy)
	isSubgradient := func(at, slope Node) bool {
		if slope == t.Make(Gradient, f, at) {
			return false
		}
		t.need(t.Is(Subgradient, f, at, slope))
		return true
	}
	isSubgradient(x, gx)
	class, step, turn := t.ClassOf(f, terms[1:4]...), t.Minus(x, y), t.Minus(gx, gy)
	pair := interpolation.Pair{
		Rise: g.Sub(t.Make(Value, f, x), t.Make(Value, f, y)), Slope: t.Dot(gy, step),
		XX: t.Squared(step), GX: t.Dot(turn, step), GG: t.Squared(turn),
	}
	// The Lipschitz bound on the values is left to Meaning, which has it in a form that is linear in them.
	curvature := interpolation.Class{Mu: class.Mu, L: class.L, G: expr.None}
	facts := slices.Concat(curvature.Between(g, pair), class.UnderParabola(g, pair), class.OfGradient(g, t.Squared(gy)))
	switch {
	case !isSubgradient(y, gy) || class.Mu != expr.None:
	case gy == t.Origin(t.Sort(gy)):
		facts = append(facts, class.AboveMinimum(g, pair.Rise, t.Squared(gx))...)
	default:
		facts = append(facts, interpolation.Fact{Name: "the definition of a subgradient", Gap: g.Sub(pair.Rise, pair.Slope)})
	}
	return facts
}
