package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// solve guesses values of x, in the other variables, at which n is 0.
func (s *searcher) solve(r *kernel.Region, n, x node) []node {
	var roots []node
	for _, root := range s.roots(r, n, x, 4) {
		root = s.simplify(r, root)
		if !s.g.DependsOn(root, x) && r.Tape().Value(root).HasReal() && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	if len(roots) > 0 {
		return roots
	}
	guesses := []node{s.g.Int(0), s.g.Int(1)}
	for _, v := range s.g.Vars(n) {
		guesses = append(guesses, s.g.Var(v))
	}
	return slices.DeleteFunc(guesses, func(a node) bool { return a == x || !s.vanishes(r.Without(x), s.k.At(n, x, a)) })
}

func (s *searcher) roots(r *kernel.Region, n, x node, depth int) []node {
	if depth == 0 || !s.g.DependsOn(n, x) {
		return nil
	}
	var roots []node
	for _, f := range s.factor(r, n).Factors {
		if f.Power > 0 && s.g.DependsOn(f.Node, x) && r.StrictSign(f.Node) == 0 {
			roots = append(roots, s.rootsOfSum(r, f.Node, x, depth-1)...)
		}
	}
	return roots
}

func (s *searcher) rootsOfSum(r *kernel.Region, n, x node, depth int) []node {
	g, one := s.g, s.g.Int(1)
	groups := s.collect(n, func(factor node) bool { return g.DependsOn(factor, x) })
	slices.SortStableFunc(groups, func(a, b group) int { return len(s.subterms(b.part)) - len(s.subterms(a.part)) })
	if i := slices.IndexFunc(groups, func(a group) bool { return a.part == one }); i >= 0 {
		constant := groups[i]
		groups = append(slices.Delete(groups, i, i+1), constant)
	}
	switch {
	case len(groups) == 1:
		return s.invert(r, groups[0].part, g.Int(0), x, depth)
	case len(groups) == 2:
		ratio, value := s.simplify(r, g.Div(groups[0].part, groups[1].part)), g.Neg(g.Div(groups[1].coef, groups[0].coef))
		if roots := s.invert(r, ratio, value, x, depth); roots != nil {
			return roots
		}
		return s.roots(r, g.Sub(g.Log(ratio), g.Log(value)), x, depth)
	case !slices.ContainsFunc(groups, func(a group) bool { return a.part != one && g.Op(a.part) != expr.OpLog }):
		return s.roots(r, g.Sub(g.Exp(g.Div(n, groups[0].coef)), one), x, depth)
	case len(groups) == 3 && groups[2].part == one:
		for i := range 2 {
			if square, linear := groups[i], groups[1-i]; s.vanishes(r, g.Sub(square.part, g.Square(linear.part))) {
				root := g.Sqrt(g.Sub(g.Square(linear.coef), g.Mul(g.Int(4), g.Mul(square.coef, groups[2].coef))))
				at := func(root node) []node {
					return s.invert(r, linear.part, g.Div(g.Sub(root, linear.coef), g.Mul(g.Int(2), square.coef)), x, depth)
				}
				return append(at(root), at(g.Neg(root))...)
			}
		}
	}
	return nil
}

// invert guesses the values of x at which n equals a value that is free of x.
func (s *searcher) invert(r *kernel.Region, n, value, x node, depth int) []node {
	g, args, one := s.g, s.g.Args(n), s.g.Int(1)
	inner := func(values ...node) (roots []node) {
		for _, v := range values {
			if args[0] == x {
				roots = append(roots, v)
			} else {
				roots = append(roots, s.roots(r, g.Sub(args[0], v), x, depth)...)
			}
		}
		return roots
	}
	switch g.Op(n) {
	case expr.OpVar:
		return []node{value}
	case expr.OpExp:
		return inner(g.Log(value))
	case expr.OpLog:
		return inner(g.Exp(value))
	case expr.OpSqrt:
		return inner(g.Square(value))
	case expr.OpAbs:
		return inner(value, g.Neg(value))
	case expr.OpPow:
		if !g.DependsOn(args[1], x) {
			return inner(g.Pow(value, g.Div(one, args[1])))
		}
	case expr.OpPowInt:
		root := g.Pow(value, g.Div(one, g.Int(int64(g.Aux(n)))))
		return inner(root, g.Neg(root))
	case expr.OpDiv:
		if !g.DependsOn(args[0], x) {
			return s.invert(r, args[1], g.Div(args[0], value), x, depth)
		}
	case expr.OpAtan:
		return inner(g.Div(g.Unary(expr.OpSin, value), g.Unary(expr.OpCos, value)))
	case expr.OpSin:
		return inner(g.Unary(expr.OpAsin, value), g.Sub(g.Pi(), g.Unary(expr.OpAsin, value)))
	case expr.OpCos:
		angle := g.Sub(g.Half(g.Pi()), g.Unary(expr.OpAsin, value))
		return inner(angle, g.Neg(angle))
	}
	return nil
}

// bound is a condition x <= at or at <= x, perhaps strict.
type bound struct {
	// source is the condition that it was read from.
	x, at, source node
	upper, strict bool
}

func (s *searcher) boundCondition(b bound) node {
	if b.upper {
		return s.k.Below(b.x, b.at, b.strict)
	}
	return s.k.Below(b.at, b.x, b.strict)
}

// bounds lists the bounds on x that seem to follow from an inequality on the region.
func (s *searcher) bounds(r *kernel.Region, cond, x node) []bound {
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
			if c := s.boundCondition(b); len(s.pointsFor(inside, c)) > 0 && s.seems(inside, c) && !s.seems(r, c) {
				found = append(found, b)
			}
		}
	}
	return found
}

// simplified is a bound on one variable that seems to mean the same as an inequality, or else that inequality.
func (s *searcher) simplified(r *kernel.Region, cond node) node {
	const most = 4
	vars := s.g.Vars(cond)
	if len(vars) > most || !s.g.Op(cond).IsComparison() {
		return cond
	}
	for _, v := range slices.Backward(vars) {
		for _, b := range s.bounds(r, cond, s.g.Var(v)) {
			if simple := s.boundCondition(b); s.seems(r.Assume(simple), cond) {
				return simple
			}
		}
	}
	if s.suitsLogarithms(r, cond) {
		return s.g.Compare(s.g.Op(cond), s.g.Int(0), s.simplify(r, s.g.Sub(s.g.Log(s.g.Arg(cond, 1)), s.g.Log(s.g.Arg(cond, 0)))))
	}
	return cond
}
