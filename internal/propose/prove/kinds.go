package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

func (s *inspector) isInterior(span kernel.Range, x float64) bool {
	return interval.Less(s.k.Constant(span.Lo), interval.Point(x)).Holds() && interval.Less(interval.Point(x), s.k.Constant(span.Hi)).Holds()
}

// assumed lists the hypotheses that cut something off the box.
func assumed(r *kernel.Region) []node {
	var conds []node
	for _, h := range r.Hyps {
		if !h.Derived {
			conds = append(conds, h.Cond)
		}
	}
	return conds
}

func without(r *kernel.Region, conds []node) *kernel.Region {
	return r.Keeping(func(h kernel.Hyp) bool { return !slices.Contains(conds, h.Cond) })
}

// series lists the sums and products in n that are inside no other fold.
func (s *inspector) series(n node) []node {
	if !s.g.HasFold(n) {
		return nil
	}
	return slices.DeleteFunc(s.subterms(n), func(m node) bool { return !s.k.IsSeries(m) })
}

// isBound reports whether a condition compares two expressions that are built by arithmetic alone.
func (s *inspector) isBound(c node) bool {
	return s.g.Op(c).IsComparison() && !slices.ContainsFunc(s.subterms(c), func(n node) bool {
		op := s.g.Op(n)
		return n != c && len(s.g.Args(n)) > 0 && (op < expr.OpAdd || op > expr.OpDiv)
	})
}

// isPrimitive reports whether a function's derivative is of a simpler kind than itself.
func isPrimitive(op expr.Op) bool {
	switch op {
	case expr.OpLog, expr.OpLog1p, expr.OpXLogX, expr.OpXLogY, expr.OpAtan, expr.OpAsin, expr.OpErf, expr.OpErfc, expr.OpLgamma, expr.OpPolygamma, expr.OpLambertW:
		return true
	}
	return false
}

// isLinear reports whether n is a multiple of a variable.
func (s *inspector) isLinear(n node) bool {
	vars := s.g.Vars(n)
	return len(vars) == 1 && s.g.IsConstant(s.g.Diff(n, s.g.Var(vars[0])))
}

// innermost is the first subterm of n with the operation, outside folds, or expr.None.
func (s *inspector) innermost(n node, op expr.Op) node {
	for _, m := range s.subterms(n) {
		if s.g.Op(m) == op {
			return m
		}
	}
	return expr.None
}

// closedIntegral is the first integral of a conclusion and the condition under which it has a closed form, or expr.None.
func (s *inspector) closedIntegral(g goal) (integral, where node) {
	if !s.g.HasFold(g.Show) {
		return expr.None, expr.None
	}
	if integral = s.innermost(g.Show, expr.OpIntegral); integral == expr.None {
		return expr.None, expr.None
	}
	subgoals, err := s.k.Apply(g, step("integrate", integral))
	if err != nil {
		return expr.None, expr.None
	}
	return integral, subgoals[0].Show
}

func (s *inspector) hasClosedIntegral(g goal) bool {
	integral, _ := s.closedIntegral(g)
	return integral != expr.None
}

// isAlgebraic reports whether n is built of arithmetic and roots alone.
func (s *inspector) isAlgebraic(n node) bool {
	return !slices.ContainsFunc(s.atoms(n), func(atom node) bool {
		op := s.g.Op(atom)
		return op != expr.OpSqrt && (op != expr.OpPow || !s.g.IsConstant(s.g.Arg(atom, 1))) || !s.isAlgebraic(s.g.Arg(atom, 0))
	})
}

func (s *inspector) hasGamma(n node) bool {
	return slices.ContainsFunc(s.subterms(n), func(m node) bool {
		op := s.g.Op(m)
		return (op == expr.OpGamma || op == expr.OpLgamma || op == expr.OpPolygamma || op == expr.OpChoose) && !s.g.IsConstant(m)
	})
}

// hasFactor reports whether n is, as written, a product with an odd power of a variable factor of one of the kinds.
func (s *inspector) hasFactor(n node, ops ...expr.Op) bool {
	return slices.ContainsFunc(s.multiplicands(n), func(f algebra.Factor) bool {
		return slices.Contains(ops, s.g.Op(f.Node)) && !s.g.IsConstant(f.Node) && (f.Power%2 != 0 || s.g.Op(f.Node) != expr.OpSqrt)
	})
}

func (s *inspector) isIntricate(f algebra.Factor) bool {
	op := s.g.Op(f.Node)
	return op == expr.OpExp && !s.isLinear(s.g.Arg(f.Node, 0)) || op == expr.OpPow && len(s.g.Vars(s.g.Arg(f.Node, 0))) > 0 && !s.g.IsConstant(s.g.Arg(f.Node, 1))
}

// listed is the variable x of a condition "x == a or x == b or ..." with constant values, or expr.None.
func (s *inspector) listed(cond node) node {
	switch args := s.g.Args(cond); {
	case s.g.Op(cond) == expr.OpEqual && s.g.Op(args[0]) == expr.OpVar && s.g.IsConstant(args[1]):
		return args[0]
	case s.g.Op(cond) == expr.OpOr:
		if x := s.listed(args[0]); x == s.listed(args[1]) {
			return x
		}
	}
	return expr.None
}

// largestWhole keeps whole numbers exact in float64.
const largestWhole = 1e15

// piecesOf lists what a piecewise function may be on the region.
func (s *inspector) piecesOf(r *kernel.Region, n node) []node {
	g, args := s.g, s.g.Args(n)
	switch g.Op(n) {
	case expr.OpAbs:
		return []node{args[0], g.Neg(args[0])}
	case expr.OpMin, expr.OpMax:
		return args
	case expr.OpIf:
		return args[1:]
	case expr.OpSign:
		return []node{g.Int(1), g.Int(-1), g.Int(0)}
	case expr.OpPow:
		if g.IsInt(args[0], 0) {
			return []node{g.Int(0), g.Int(1)}
		}
	case expr.OpFloor:
		// Each value of a floor is a case to prove.
		const few = 16
		var pieces []node
		if v := r.Tape().Value(n); v.IsBounded() && v.Hi()-v.Lo() < few && v.Hi() < largestWhole && v.Lo() > -largestWhole {
			for k := int64(v.Lo()); k <= int64(v.Hi()); k++ {
				pieces = append(pieces, g.Int(k))
			}
		}
		return pieces
	}
	return nil
}
