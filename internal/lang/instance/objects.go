package instance

import (
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

var (
	aFunction      = term.AFunction.Named("f")
	aPoint         = term.APoint.Named("x")
	givesCondition = term.Gives(term.Condition)
)

var objectBuiltins = []builtin{
	domainRow(sig("functions", functionsOnSpace, term.ASpace.Named("d")), "every real function of a vector of length d; functions(reals) are those of a number", noDomain),
	row(sig("grad", term.InItsSpace, aFunction, aPoint), "the gradient, which is undefined where f is not differentiable", noValue),
	row(sig("convex", givesCondition, aFunction), "whether f is convex", noValue),
	row(sig("strongly_convex", givesCondition, aFunction, term.ANumber.Named("mu")), "whether f(x) - mu/2*norm(x)^2 is convex", noValue),
	row(sig("differentiable", givesCondition, aFunction), "whether f has a gradient everywhere", noValue),
	row(sig("smooth", givesCondition, aFunction, term.ANumber.Named("L")), "whether f has a gradient that is L-Lipschitz", noValue),
	row(sig("lipschitz", givesCondition, aFunction, term.ANumber.Named("G")), "whether abs(f(x) - f(y)) <= G*norm(x - y) for all x and y", noValue),
	domainRow(sig("minimizers", pointOfFirst, aFunction), "the points where f is least; perhaps none", noDomain),
	domainRow(sig("subgradients", term.InItsSpace, aFunction, aPoint), "the g with f(y) >= f(x) + dot(g, y - x) for all y", noDomain),
	row(sig("prox", term.InItsSpace, aFunction, term.ANumber.Named("eta"), aPoint), "the one minimiser of f(u) + norm(u - x)^2/(2*eta)", noValue),
	domainRow(sig("convex_sets", setsOfLength, aLength), "every closed convex set of vectors of length d that is not empty; such a set is a domain", noDomain),
	row(sig("project", term.InItsSpace, term.ASet.Named("K"), aPoint), "the point of K that is nearest to x", noValue),
	domainRow(sig("laws", term.LawsOn, term.ADomain.Named("DOMAIN")), "every distribution with finitely many atoms in DOMAIN", noDomain),
}

func functionsOnSpace(t *term.Typing) term.Sort {
	if len(t.Args) == 0 {
		return term.Of(term.NumberFunction)
	}
	return term.FunctionOf(term.VectorOf(t.Args[0].Value))
}

func setsOfLength(t *term.Typing) term.Sort {
	return term.Sort{Kinds: term.ConvexSet, Rows: t.Args[0].Value}
}

func pointOfFirst(t *term.Typing) term.Sort { return t.Args[0].Point() }

const noMembers = "functions, convex sets and laws cannot be written out in scalars"

func noDomain(c *call) domain { panic(syntax.Errorf(c.at.Pos(), noMembers)) }
func noValue(c *call) value   { panic(syntax.Errorf(c.at.Pos(), noMembers)) }
