package prove

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// expansion is the numerator of a gap.
type expansion struct {
	*polynomials
	region *kernel.Region
	p      poly.Poly
	atoms  []node
}

func (e expansion) termNode(t poly.Term) node {
	factors := []node{e.g.Rat(t.Coef)}
	for _, p := range t.Mono {
		factors = append(factors, e.g.Pow(e.atoms[p.Var], e.g.Rat(p.Exp.Rat())))
	}
	return e.g.Product(factors...)
}

func (e expansion) polyNode(p poly.Poly) node {
	var added, taken []node
	for _, t := range p {
		if n := e.termNode(poly.Term{Coef: new(big.Rat).Abs(t.Coef), Mono: t.Mono}); t.Coef.Sign() > 0 {
			added = append(added, n)
		} else {
			taken = append(taken, n)
		}
	}
	return e.g.Sub(e.g.Total(added...), e.g.Total(taken...))
}

// means bounds the one negative term by a geometric mean of the others.
func (e expansion) means() tactic {
	var positive, others poly.Poly
	for _, t := range e.p {
		if e.region.Tape().Truth(e.k.Positive(e.termNode(t), false)).Holds() && t.Coef.Sign() > 0 {
			positive = append(positive, t)
		} else if others = append(others, t); len(others) > 1 {
			return nil
		}
	}
	if len(others) == 0 || len(positive) < 2 {
		return nil
	}
	var terms []node
	e.k.Exactly(func(r *poly.Ring) {
		weights, ok := meanWeights(r, positive, others[0].Mono)
		for i, w := range weights {
			if ok && w.Sign() > 0 {
				terms = append(terms, e.g.Rat(w), e.termNode(poly.Term{Coef: new(big.Rat).Quo(positive[i].Coef, w), Mono: positive[i].Mono}))
			}
		}
	})
	if len(terms) == 0 {
		return nil
	}
	return e.rule(step("means", terms...), e.remainder)
}

// meanWeights looks for positive weights, with the sum 1, at which the geometric mean of the
// terms is a multiple of m.
func meanWeights(r *poly.Ring, terms poly.Poly, m poly.Monomial) ([]*big.Rat, bool) {
	// The exponents as a linear polynomial, with the constant 1 to count the weight.
	vector := func(m poly.Monomial) poly.Poly {
		var v poly.Poly
		for _, p := range m {
			v = append(v, poly.Term{Coef: p.Exp.Rat(), Mono: poly.Var(p.Var)[0].Mono})
		}
		return append(v, poly.Term{Coef: big.NewRat(1, 1)})
	}
	var vectors []poly.Poly
	var centre poly.Poly
	for _, t := range terms {
		vectors = append(vectors, vector(t.Mono))
		centre = r.Add(centre, r.Scale(vector(t.Mono), poly.Term{Coef: t.Coef}))
	}
	// The coefficients themselves serve when equality holds with every variable at 1.
	if scale, ok := r.Combination(vector(m), []poly.Poly{centre}); ok {
		weights := make([]*big.Rat, len(terms))
		for i, t := range terms {
			weights[i] = new(big.Rat).Mul(t.Coef, scale[0])
		}
		return weights, true
	}
	weights, ok := r.Combination(vector(m), vectors)
	return weights, ok && !slices.ContainsFunc(weights, func(w *big.Rat) bool { return w.Sign() < 0 })
}

// squared moves the roots and absolute values of sums to one side, and squares both sides.
func (e expansion) squared(squarings int) tactic {
	isRoot := func(p poly.Power) bool {
		atom := e.atoms[p.Var]
		if e.g.Op(atom) == expr.OpAbs {
			return e.g.Op(e.g.Arg(atom, 0)) != expr.OpVar
		}
		return !p.Exp.IsWhole() && e.g.Op(atom) != expr.OpVar && e.g.Op(atom) != expr.OpExp
	}
	var plain, added, taken poly.Poly
	for _, t := range e.p {
		switch {
		case !slices.ContainsFunc(t.Mono, isRoot):
			plain = append(plain, t)
		case t.Coef.Sign() > 0:
			added = append(added, t)
		default:
			taken = append(taken, t)
		}
	}
	// With more roots than this, squaring makes more of them than it removes.
	const fewToSquare = 3
	if roots := len(added) + len(taken); squarings == 0 || roots == 0 || roots > fewToSquare || len(e.g.Vars(e.atoms...)) < 3 || slices.ContainsFunc(e.atoms, func(atom node) bool { return isPrimitive(e.g.Op(atom)) }) {
		return nil
	}
	lesser, greater := slices.Concat(plain, taken), added
	if len(added) == 0 {
		lesser, greater = taken, plain
	}
	return e.rule(step("rewrite", e.g.Neg(e.polyNode(lesser)), e.polyNode(greater), e.g.Int(1)),
		e.rule(stepWith("apply", "square"), first(e.evident, e.expanded(0)), e.expanded(squarings-1)))
}
