package prove

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/squares"
)

// expansion is the numerator of a gap.
type expansion struct {
	*polynomials
	region *kernel.Region
	p      poly.Poly
	atoms  []node
}

func (e expansion) nonNegative(v int) bool {
	return e.region.Tape().Truth(e.k.Positive(e.atoms[v], false)).Holds()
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

// decomposed is the polynomial as a sum of squares with positive factors, or expr.None.
func (e expansion) decomposed() node {
	sum := expr.None
	e.k.Exactly(func(r *poly.Ring) {
		found, ok := squares.Decompose(r, e.inSizes(r), e.nonNegative)
		if !ok {
			return
		}
		var terms []node
		for _, square := range found {
			content, base := r.Primitive(square.Base)
			weight := r.Scale(r.Pow(poly.Poly{content}, 2), poly.Term{Coef: square.Weight})[0]
			terms = append(terms, e.g.Mul(e.termNode(weight), e.g.Square(e.polyNode(base))))
		}
		sum = e.g.Total(terms...)
	})
	return sum
}

// inSizes writes x^2 as abs(x)^2, where the polynomial has abs(x) and no odd power of x.
func (e expansion) inSizes(r *poly.Ring) poly.Poly {
	p := e.p
	for _, size := range e.p.Vars() {
		if e.g.Op(e.atoms[size]) != expr.OpAbs {
			continue
		}
		v := slices.Index(e.atoms, e.g.Arg(e.atoms[size], 0))
		odd := func(t poly.Term) bool { k, whole := t.Mono.Degree(v).Int(); return !whole || k%2 != 0 }
		if v >= 0 && !slices.ContainsFunc(p, odd) {
			p = squares.Substitute(r, p, v, poly.Var(size))
		}
	}
	return p
}

func (e expansion) sumOfSquares() tactic {
	sum := e.decomposed()
	if sum == expr.None {
		return nil
	}
	return e.rule(step("squares", sum))
}

// onSimplex makes the polynomial homogeneous by each hypothesis that a sum of variables is 1.
func (e expansion) onSimplex() tactic {
	var zeros []node
	e.atoms = slices.Clone(e.atoms)
	for _, c := range e.region.Conds() {
		parts := e.summedVariables(c)
		if parts == nil || !e.g.IsInt(e.g.Arg(c, 1), 1) {
			continue
		}
		e.k.Exactly(func(r *poly.Ring) {
			var unit poly.Poly
			for _, x := range parts {
				if !slices.Contains(e.atoms, x) {
					e.atoms = append(e.atoms, x)
				}
				unit = r.Add(unit, poly.Var(slices.Index(e.atoms, x)))
			}
			even := squares.Homogenise(r, e.p, unit)
			if quotient, ok := r.Div(r.Sub(e.p, even), r.Sub(unit, poly.Const(big.NewRat(1, 1)))); ok && len(quotient) > 0 {
				e.p, zeros = even, append(zeros, e.g.Mul(e.g.Sub(e.g.Arg(c, 0), e.g.Int(1)), e.polyNode(quotient)))
			}
		})
	}
	if len(zeros) == 0 {
		return nil
	}
	sum := e.decomposed()
	if sum == expr.None {
		return nil
	}
	return e.rule(step("squares", e.g.Add(sum, e.g.Total(zeros...))))
}

// onBox measures each variable from the rational ends of its range. With two ends, it makes the
// polynomial homogeneous in the two distances, which gives the coefficients of Bernstein's basis.
func (e expansion) onBox() tactic {
	changed := false
	e.atoms = slices.Clone(e.atoms)
	finished := e.k.Exactly(func(r *poly.Ring) {
		for _, v := range e.p.Vars() {
			x := e.atoms[v]
			if e.g.Op(x) != expr.OpVar {
				continue
			}
			span := e.region.Range(x)
			lo, hasLo := e.g.RatValue(span.Lo)
			hi, hasHi := e.g.RatValue(span.Hi)
			switch {
			case hasLo && lo.Sign() != 0:
				e.atoms[v], e.p = e.g.Sub(x, span.Lo), squares.Substitute(r, e.p, v, r.Add(poly.Var(v), poly.Const(lo)))
			case hasHi && !hasLo:
				e.atoms[v], e.p = e.g.Sub(span.Hi, x), squares.Substitute(r, e.p, v, r.Sub(poly.Const(hi), poly.Var(v)))
			}
			if changed = changed || e.atoms[v] != x; hasLo && hasHi && lo.Cmp(hi) < 0 {
				width := new(big.Rat).Sub(hi, lo)
				unit := r.Scale(r.Add(poly.Var(v), poly.Var(len(e.atoms))), poly.Term{Coef: width.Inv(width)})
				e.atoms, e.p, changed = append(e.atoms, e.g.Sub(span.Hi, x)), squares.Homogenise(r, e.p, unit), true
			}
		}
	})
	if !finished || !changed {
		return nil
	}
	return e.sumOfSquares()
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
		weights, ok := squares.Weights(r, positive, others[0].Mono)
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
	const fewRoots = 3
	if roots := len(added) + len(taken); squarings == 0 || roots == 0 || roots > fewRoots || len(e.g.Vars(e.atoms...)) < 3 || slices.ContainsFunc(e.atoms, func(atom node) bool { return isPrimitive(e.g.Op(atom)) }) {
		return nil
	}
	lesser, greater := slices.Concat(plain, taken), added
	if len(added) == 0 {
		lesser, greater = taken, plain
	}
	return e.rule(step("rewrite", e.g.Neg(e.polyNode(lesser)), e.polyNode(greater), e.g.Int(1)),
		e.rule(stepWith("apply", "square"), first(e.evident, e.expanded(0)), e.expanded(squarings-1)))
}
