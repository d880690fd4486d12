package dist

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Limits of an expansion. Past them the formula is left whole.
const (
	mostTerms    = 6000
	highestPower = 32
)

// factor is a function of one variable: a monomial times some other function.
type factor struct {
	variable int
	monomial
	other node
}

// term is a coefficient times factors in distinct variables, in ascending order.
type term struct {
	coef    node
	factors []factor
}

// expansion writes formulas as sums of terms in some placeholders.
type expansion struct {
	*Builder
	xs []node
	// allowOther lets a part in one variable that has no monomial form stay whole.
	allowOther bool
	// guards are the conditions under which the sums equal their formulas.
	guards []node
	// collected holds the factors of like terms that were added up.
	collected map[factor]bool
	done      map[node][]term
	uses      map[node]int
}

// What expansion.variableOf gives for a node that is not in just one variable.
const (
	noVariable       = -1
	severalVariables = -2
)

func (b *Builder) newExpansion(xs ...node) *expansion {
	e := &expansion{Builder: b, xs: xs, collected: map[factor]bool{}, done: map[node][]term{}, uses: map[node]int{}}
	for i, x := range xs {
		e.uses[x] = i
	}
	return e
}

func (e *expansion) variableOf(n node) int {
	if v, ok := e.uses[n]; ok {
		return v
	}
	v := noVariable
	for _, a := range e.g.Args(n) {
		switch w := e.variableOf(a); {
		case v == noVariable:
			v = w
		case w != noVariable && w != v:
			v = severalVariables
		}
	}
	e.uses[n] = v
	return v
}

func (e *expansion) isFree(n node) bool { return e.variableOf(n) == noVariable }

func (e *expansion) unitFactor(variable int) factor {
	return factor{variable, monomial{0, e.zero, e.zero}, e.one}
}

// of gives the terms of n, or nil if it has no such form.
func (e *expansion) of(n node) []term {
	if terms, ok := e.done[n]; ok {
		return terms
	}
	v := e.variableOf(n)
	var terms []term
	switch {
	case v == noVariable:
		terms = []term{{coef: n}}
	case v >= 0 && n == e.xs[v]:
		f := e.unitFactor(v)
		f.power = 1
		terms = []term{{e.one, []factor{f}}}
	default:
		terms = e.ofOperation(n)
	}
	if v >= 0 && e.allowOther && (terms == nil || e.hasOther(terms)) {
		f := e.unitFactor(v)
		f.other = n
		terms = []term{{e.one, []factor{f}}}
	}
	e.done[n] = terms
	return terms
}

func (e *expansion) hasOther(terms []term) bool {
	return slices.ContainsFunc(terms, func(t term) bool {
		return slices.ContainsFunc(t.factors, func(f factor) bool { return f.other != e.one })
	})
}

// operand is the terms of an argument. Algebra does not hold for an infinite one.
func (e *expansion) operand(n node) []term {
	if e.isFree(n) && e.g.MayBeInfinite(n) {
		e.guards = append(e.guards, e.finite(n, "").holds)
	}
	return e.of(n)
}

func (e *expansion) ofOperation(n node) []term {
	g, args := e.g, e.g.Args(n)
	switch op := g.Op(n); op {
	case expr.OpNeg:
		return e.each(e.operand(args[0]), g.Neg)
	case expr.OpAdd:
		return e.plus(e.operand(args[0]), e.operand(args[1]))
	case expr.OpSub:
		return e.plus(e.operand(args[0]), e.each(e.operand(args[1]), g.Neg))
	case expr.OpMul:
		return e.times(e.operand(args[0]), e.operand(args[1]))
	case expr.OpDiv:
		if divisor := e.operand(args[1]); e.isFree(args[1]) {
			return e.each(e.operand(args[0]), func(c node) node { return g.Div(c, divisor[0].coef) })
		}
		if g.Op(args[1]) == expr.OpExp {
			return e.times(e.operand(args[0]), e.exp(g.Neg(g.Arg(args[1], 0))))
		}
		if e.allowOther && e.variableOf(args[1]) >= 0 && e.variableOf(n) == severalVariables {
			return e.times(e.operand(args[0]), e.of(g.Div(e.one, args[1])))
		}
	case expr.OpPowInt:
		if k := g.Aux(n); 0 < k && k <= highestPower {
			base := e.of(args[0])
			product := base
			for range k - 1 {
				product = e.times(product, base)
			}
			return product
		}
	case expr.OpExp:
		return e.exp(args[0])
	case expr.OpExpm1:
		return e.plus(e.exp(args[0]), e.of(g.Int(-1)))
	case expr.OpCosh:
		return e.each(e.plus(e.exp(args[0]), e.exp(g.Neg(args[0]))), g.Half)
	case expr.OpSinh:
		return e.each(e.plus(e.exp(args[0]), e.each(e.exp(g.Neg(args[0])), g.Neg)), g.Half)
	case expr.OpPow:
		if e.isFree(args[0]) {
			e.guards = append(e.guards, e.positive(args[0], "").holds)
			return e.exp(g.Mul(args[1], g.Log(args[0])))
		}
	case expr.OpIf:
		if e.isFree(args[0]) && g.Op(args[2]) == expr.OpUndefined {
			return e.each(e.of(args[1]), func(c node) node { return g.If(args[0], c, args[2]) })
		}
		return e.ofIndicator(n)
	}
	return nil
}

// ofIndicator splits the indicator of an and or an or over several variables.
func (e *expansion) ofIndicator(n node) []term {
	g, cond := e.g, e.g.Arg(n, 0)
	if n != e.indicator(cond) || e.variableOf(n) != severalVariables || !g.IsReal(cond) {
		return nil
	}
	holds, negated := true, func(c node) node { return c }
	if g.Op(cond) == expr.OpNot {
		holds, cond = false, g.Arg(cond, 0)
	}
	switch g.Op(cond) {
	case expr.OpAnd:
	case expr.OpOr:
		holds, negated = !holds, g.Not
	default:
		return nil
	}
	both := e.times(e.of(e.indicator(negated(g.Arg(cond, 0)))), e.of(e.indicator(negated(g.Arg(cond, 1)))))
	if holds {
		return both
	}
	return e.plus(e.of(e.one), e.each(both, g.Neg))
}

func (b *Builder) indicator(cond node) node { return b.g.If(cond, b.one, b.zero) }

// exp is the one term of exp(exponent), if that is a sum of quadratics in single variables.
func (e *expansion) exp(exponent node) []term {
	terms := e.of(exponent)
	if terms == nil {
		return nil
	}
	product := e.of(e.one)
	for _, t := range terms {
		if len(t.factors) == 0 {
			product = e.times(product, e.of(e.g.Exp(t.coef)))
			continue
		}
		old := t.factors[0]
		f := e.unitFactor(old.variable)
		switch {
		case len(t.factors) > 1:
			return nil
		case e.collected[old] && e.g.MayBeInfinite(old.other):
			return nil // like terms may have been inf - inf
		case e.isPower(old, 1):
			f.linear = t.coef
		case e.isPower(old, 2):
			f.square = t.coef
		case e.allowOther:
			f.other = e.g.Exp(e.g.Mul(t.coef, e.formula(old, e.xs[old.variable])))
		default:
			return nil
		}
		product = e.times(product, []term{{e.one, []factor{f}}})
	}
	return product
}

func (b *Builder) isPower(f factor, k int) bool {
	return f.monomial == monomial{k, b.zero, b.zero} && f.other == b.one
}

// formula writes f out, where x is its variable.
func (b *Builder) formula(f factor, x node) node {
	g := b.g
	return g.Product(b.power(x, f.power), g.Exp(g.Add(g.Mul(f.linear, x), g.Mul(f.square, g.Square(x)))), f.other)
}

func (e *expansion) each(terms []term, change func(coef node) node) []term {
	if terms == nil {
		return nil
	}
	return slicex.Map(terms, func(t term) term { return term{change(t.coef), t.factors} })
}

func (e *expansion) plus(xs, ys []term) []term {
	if xs == nil || ys == nil {
		return nil
	}
	return e.collect(slices.Concat(xs, ys))
}

func (e *expansion) times(xs, ys []term) []term {
	if xs == nil || ys == nil || len(xs)*len(ys) > 4*mostTerms {
		return nil
	}
	var terms []term
	for _, x := range xs {
		for _, y := range ys {
			terms = append(terms, term{e.g.Mul(x.coef, y.coef), e.merge(x.factors, y.factors)})
		}
	}
	return e.collect(terms)
}

func (e *expansion) merge(xs, ys []factor) []factor {
	merged := slices.Clone(xs)
	for _, y := range ys {
		i, found := slices.BinarySearchFunc(merged, y.variable, func(f factor, v int) int { return f.variable - v })
		if !found {
			merged = slices.Insert(merged, i, y)
			continue
		}
		f := &merged[i]
		f.monomial = monomial{f.power + y.power, e.g.Add(f.linear, y.linear), e.g.Add(f.square, y.square)}
		f.other = e.g.Mul(f.other, y.other)
	}
	return merged
}

// collect adds the coefficients of like terms.
func (e *expansion) collect(terms []term) []term {
	var sum []term
	place := map[string]int{}
	for _, t := range terms {
		if slices.ContainsFunc(t.factors, func(f factor) bool { return f.power > highestPower }) {
			return nil
		}
		key := fmt.Sprint(t.factors)
		if i, ok := place[key]; ok {
			sum[i].coef = e.g.Add(sum[i].coef, t.coef)
			for _, f := range t.factors {
				e.collected[f] = true
			}
			continue
		}
		place[key] = len(sum)
		sum = append(sum, t)
	}
	if len(sum) > mostTerms {
		return nil
	}
	return sum
}

// affine reads n as offset + Σ slopes[i]·x_i^power.
func (e *expansion) affine(n node, power int) (offset node, slopes []node, ok bool) {
	terms := e.operand(n)
	offset, slopes = e.zero, slices.Repeat([]node{e.zero}, len(e.xs))
	for _, t := range terms {
		switch {
		case len(t.factors) == 0:
			offset = t.coef
		case len(t.factors) == 1 && e.isPower(t.factors[0], power):
			slopes[t.factors[0].variable] = t.coef
		default:
			return expr.None, nil, false
		}
	}
	return offset, slopes, terms != nil
}

// sumsToOne reports whether the terms add up to 1 by their form, as p and 1 - p do.
func (b *Builder) sumsToOne(terms []node) bool {
	g, total := b.g, b.g.Total(terms...)
	var atoms []node
	for _, n := range g.Reachable(total) {
		switch op := g.Op(n); {
		case op == expr.OpRat, op == expr.OpAdd, op == expr.OpSub, op == expr.OpMul, op == expr.OpNeg:
		case op == expr.OpPowInt && g.Aux(n) > 0, op == expr.OpDiv && g.Op(g.Arg(n, 1)) == expr.OpRat:
		default:
			atoms = append(atoms, n)
		}
	}
	sum := b.newExpansion(atoms...).of(g.Sub(total, b.one))
	return sum != nil && !b.g.MayBeInfinite(total) && !slices.ContainsFunc(sum, func(t term) bool { return t.coef != b.zero })
}
