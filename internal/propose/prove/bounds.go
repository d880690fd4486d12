package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// boundsOn lists the bounds that the hypotheses seem to put on x, the latest first.
func (s *solver) boundsOn(r *kernel.Region, x node) []bound {
	bounds, known := s.bounded[formKey{r, x}]
	if !known {
		for _, h := range slices.Backward(assumed(r)) {
			if s.g.DependsOn(h, x) {
				bounds = append(bounds, s.bounds(without(r, []node{h}), h, x)...)
			}
		}
		s.bounded[formKey{r, x}] = bounds
	}
	return bounds
}

// suitsLogarithms reports whether a comparison is of two products with an exponential or a power
// among their factors, or has such a product, with an intricate exponent, on one side.
func (s *solver) suitsLogarithms(r *kernel.Region, cond node) bool {
	sides, suits := s.g.Args(cond), false
	for i, side := range sides {
		if s.g.IsInt(side, 0) {
			return false
		}
		if len(s.summands(side)) == 1 && s.hasFactor(side, expr.OpExp, expr.OpPow, expr.OpGamma, expr.OpChoose) {
			suits = suits || len(s.summands(sides[1-i])) == 1 || slices.ContainsFunc(s.multiplicands(side), s.isIntricate)
		}
	}
	return suits && s.samples.seems(r, s.k.Positive(sides[0], false))
}

// bound is a condition x <= at or at <= x, perhaps strict.
type bound struct {
	// source is the condition that it was read from.
	x, at, source node
	upper, strict bool
}

func (s *solver) boundCondition(b bound) node {
	if b.upper {
		return s.k.Below(b.x, b.at, b.strict)
	}
	return s.k.Below(b.at, b.x, b.strict)
}

// bounds lists the bounds on x that seem to follow from an inequality on the region.
func (s *solver) bounds(r *kernel.Region, cond, x node) []bound {
	gap, op, ok := s.k.Gap(r.Shows(cond))
	if !ok || op == expr.OpEqual {
		return nil
	}
	if a, b := s.g.Arg(cond, 0), s.g.Arg(cond, 1); a == x && !s.g.DependsOn(b, x) {
		return []bound{{x, b, cond, true, op == expr.OpLess}}
	} else if b == x && !s.g.DependsOn(a, x) {
		return []bound{{x, a, cond, false, op == expr.OpLess}}
	}
	var found []bound
	inside := r.Assume(cond)
	for _, root := range s.solve(r, gap, x) {
		for _, upper := range []bool{false, true} {
			b := bound{x, root, cond, upper, op == expr.OpLess}
			if c := s.boundCondition(b); len(s.samples.pointsFor(inside, c)) > 0 && s.samples.seems(inside, c) && !s.samples.seems(r, c) {
				found = append(found, b)
			}
		}
	}
	return found
}

// simplified is a bound on one variable that seems to mean the same as an inequality, or else that inequality.
func (s *solver) simplified(r *kernel.Region, cond node) node {
	// Each variable costs a solution and several samples.
	const most = 4
	vars := s.g.Vars(cond)
	if len(vars) > most || !s.g.Op(cond).IsComparison() {
		return cond
	}
	for _, v := range slices.Backward(vars) {
		for _, b := range s.bounds(r, cond, s.g.Var(v)) {
			if simple := s.boundCondition(b); s.samples.seems(r.Assume(simple), cond) {
				return simple
			}
		}
	}
	if s.suitsLogarithms(r, cond) {
		return s.g.Compare(s.g.Op(cond), s.g.Int(0), s.forms.simplify(r, s.g.Sub(s.g.Log(s.g.Arg(cond, 1)), s.g.Log(s.g.Arg(cond, 0)))))
	}
	return cond
}
