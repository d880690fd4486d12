package kernel

import (
	"errors"
	"math"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

func init() {
	define("sturm", rule{apply: sturm})
	define("squares", rule{terms: "n", apply: squares})
	define("means", rule{terms: "nnn*", apply: means})
}

// Exactly runs arithmetic on polynomials within the work that is left, and reports whether it finished.
func (k *Kernel) Exactly(compute func(r *poly.Ring)) bool {
	k.Poll()
	r := poly.NewRing(int(min(algebra.DefaultBudget, 1+k.Left()/ringCost)))
	finished := r.Try(func() { compute(r) })
	k.Spend(ringCost * int64(r.Used()))
	k.Poll()
	return finished
}

// Expand multiplies out n, if it is regular on the region.
func (r *Region) Expand(n expr.Node) (e algebra.Expansion, ok bool) {
	if r.Has(enclose.Regular, n) {
		r.Ring().Use(func(c *algebra.Context) { e, ok = c.Expanded(n) })
	}
	return e, ok
}

// sturm closes an inequality whose gap is a rational function of one atom, such as x, sqrt(x)
// or exp(x). Its denominator is not 0, so it has the sign of numerator times denominator.
func sturm(k *Kernel, goal Goal, _ Step) ([]Goal, error) {
	gap, strict, err := k.inequality(goal)
	if err != nil {
		return nil, err
	}
	e, ok := goal.Expand(gap)
	var signs, numerator poly.Signs
	ok = ok && k.Exactly(func(r *poly.Ring) {
		product := r.Mul(e.Num, e.Den)
		vars := product.Vars()
		if len(vars) != 1 {
			r.GiveUp()
		}
		atom := e.Atoms[vars[0]]
		unit, dense := r.Deflate(vars[0], k.G.Op(atom) == expr.OpVar, product, e.Num)
		on, ok := goal.rationalRange(k.G.Pow(atom, k.G.Rat(unit.Rat())))
		if !ok {
			r.GiveUp()
		}
		if signs = r.SignsOn(dense[0], on); strict && signs.Zero {
			numerator = r.SignsOn(dense[1], on)
		}
	})
	switch {
	case !ok:
		return nil, errors.New("the gap is not a small rational function of one atom")
	case signs.Negative || numerator.Zero:
		return nil, errors.New("the polynomial takes the wrong sign")
	}
	return nil, nil
}

// rationalRange holds the values of n on the region. A variable keeps its rational ends,
// unless its hypotheses narrow it.
func (r *Region) rationalRange(n expr.Node) (poly.Range, bool) {
	g, v := r.k.G, r.Tape().Value(n)
	if !v.IsReal() || v.IsEmpty() {
		return poly.Range{}, false
	}
	on := poly.Range{LoOpen: v.LoOpen(), HiOpen: v.HiOpen()}
	if !math.IsInf(v.Lo(), 0) {
		on.Lo = new(big.Rat).SetFloat64(v.Lo())
	}
	if !math.IsInf(v.Hi(), 0) {
		on.Hi = new(big.Rat).SetFloat64(v.Hi())
	}
	if g.Op(n) == expr.OpVar {
		span := r.Range(n)
		if lo, ok := g.RatValue(span.Lo); ok && (on.Lo == nil || lo.Cmp(on.Lo) > 0) {
			on.Lo, on.LoOpen = lo, span.LoOpen
		}
		if hi, ok := g.RatValue(span.Hi); ok && (on.Hi == nil || hi.Cmp(on.Hi) < 0) {
			on.Hi, on.HiOpen = hi, span.HiOpen
		}
	}
	return on, true
}

// squares closes an inequality whose gap equals a term that one enclosure shows to have
// its sign, such as a sum of squares.
func squares(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	gap, strict, err := k.inequality(goal)
	if err != nil {
		return nil, err
	}
	if !goal.Tape().Truth(k.Positive(s.Terms[0], strict)).Holds() {
		return nil, errNotEvident
	}
	return nil, goal.requireZero(k.G.Sub(gap, s.Terms[0]), gap, s.Terms[0])
}

// means takes from the gap an arithmetic mean less the geometric one, which is never negative.
// The terms are each weight followed by its number.
func means(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g := k.G
	gap, strict, err := k.inequality(goal)
	if err != nil || len(s.Terms)%2 != 0 {
		return nil, errors.New("the goal is not an inequality, or a weight has no number")
	}
	var weights, shares, powers []expr.Node
	for i := 0; i < len(s.Terms); i += 2 {
		w, a := s.Terms[i], s.Terms[i+1]
		if goal.StrictSign(w) <= 0 || !goal.Has(enclose.Regular, a) || !goal.Tape().Truth(k.Positive(a, false)).Holds() {
			return nil, errors.New("a weight may not be positive, or a number may be negative")
		}
		weights, shares, powers = append(weights, w), append(shares, g.Mul(w, a)), append(powers, g.Pow(a, w))
	}
	rest := g.Sub(gap, g.Sub(g.Total(shares...), g.Product(powers...)))
	return []Goal{goal.Shows(k.Positive(rest, strict))}, goal.requireZero(g.Sub(g.Total(weights...), g.Int(1)), weights...)
}
