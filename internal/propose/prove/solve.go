package prove

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// solver guesses the roots of equations, and the bounds that inequalities put on a variable.
type solver struct {
	inspector
	forms   *forms
	samples *sampler
	bounded map[formKey][]bound
}

const (
	// maxDenominator keeps to simple fractions, which few numbers are near by chance.
	maxDenominator = 12
	// largestRecognised is the size past which a point of bisection is too coarse to name.
	largestRecognised = 1e6
	// recognisedWithin is loose, as bisection stops only near a point, and each guess is tested.
	recognisedWithin = 2e-3
)

// recognise lists simple constants that are close to a number.
func (s *solver) recognise(x float64) []node {
	g := s.g
	var guesses []node
	for _, unit := range []node{g.Int(1), g.Pi(), g.E(), g.Div(g.Int(1), g.E()), g.Sqrt(g.Int(2)), g.Sqrt(g.Int(3)), g.Log(g.Int(2))} {
		ratio := x / s.k.Constant(unit).Mid()
		for q := 1.0; q <= maxDenominator && math.Abs(ratio) < largestRecognised; q++ {
			if p := math.Round(ratio * q); math.Abs(ratio*q-p) < recognisedWithin {
				guesses = append(guesses, g.Mul(g.Frac(int64(p), int64(q)), unit))
				break
			}
		}
	}
	return guesses
}

// maxInversions bounds the nested functions that are undone, as each may double the roots.
const maxInversions = 4

// solve guesses values of x, in the other variables, at which n is 0.
func (s *solver) solve(r *kernel.Region, n, x node) []node {
	var roots []node
	for _, root := range s.roots(r, n, x, maxInversions) {
		root = s.forms.simplify(r, root)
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
	return slices.DeleteFunc(guesses, func(a node) bool { return a == x || !s.samples.vanishes(r.Without(x), s.k.At(n, x, a)) })
}

func (s *solver) roots(r *kernel.Region, n, x node, depth int) []node {
	if depth == 0 || !s.g.DependsOn(n, x) {
		return nil
	}
	var roots []node
	for _, f := range s.forms.factor(r, n).Factors {
		if f.Power > 0 && s.g.DependsOn(f.Node, x) && r.StrictSign(f.Node) == 0 {
			roots = append(roots, s.rootsOfSum(r, f.Node, x, depth-1)...)
		}
	}
	return roots
}

func (s *solver) rootsOfSum(r *kernel.Region, n, x node, depth int) []node {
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
		ratio, value := s.forms.simplify(r, g.Div(groups[0].part, groups[1].part)), g.Neg(g.Div(groups[1].coef, groups[0].coef))
		if roots := s.invert(r, ratio, value, x, depth); roots != nil {
			return roots
		}
		return s.roots(r, g.Sub(g.Log(ratio), g.Log(value)), x, depth)
	case !slices.ContainsFunc(groups, func(a group) bool { return a.part != one && g.Op(a.part) != expr.OpLog }):
		return s.roots(r, g.Sub(g.Exp(g.Div(n, groups[0].coef)), one), x, depth)
	case len(groups) == 3 && groups[2].part == one:
		for i := range 2 {
			if square, linear := groups[i], groups[1-i]; s.samples.vanishes(r, g.Sub(square.part, g.Square(linear.part))) {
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
func (s *solver) invert(r *kernel.Region, n, value, x node, depth int) []node {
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
