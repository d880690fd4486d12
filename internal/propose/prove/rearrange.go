package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// rewriting compares a with b in place of the goal's sides, where b - a is their gap times
// the multiplier, and goes on with a tactic.
func (s *searcher) rewriting(a, b, multiplier node, then tactic) tactic {
	t := func(g goal) *derivation {
		if _, op, ok := s.k.Gap(g); ok && s.g.Compare(op, a, b) == g.Show {
			return then(g)
		}
		return s.by(g, step("rewrite", a, b, multiplier), then)
	}
	t = s.having(t, s.k.Positive(multiplier, true))
	for _, n := range []node{a, b, multiplier} {
		t = s.ensure(n, t)
	}
	return t
}

// having proves those of the conditions that are not evident, and goes on with a tactic.
func (s *searcher) having(then tactic, conds ...node) tactic {
	return func(g goal) *derivation {
		needed := slices.DeleteFunc(slices.Clone(conds), func(c node) bool { return g.Tape().Truth(c).Holds() })
		if len(needed) == 0 {
			return then(g)
		}
		return s.by(g, step("have", needed...), then)
	}
}

// isAlgebraic reports whether n is built of arithmetic and roots alone.
func (s *searcher) isAlgebraic(n node) bool {
	return !slices.ContainsFunc(s.atoms(n), func(atom node) bool {
		op := s.g.Op(atom)
		return op != expr.OpSqrt && (op != expr.OpPow || !s.g.IsConstant(s.g.Arg(atom, 1))) || !s.isAlgebraic(s.g.Arg(atom, 0))
	})
}

// hardCore is the one doubtful factor of the gap's numerator, if it is not algebraic, and otherwise
// expr.None. With such a factor the gap may be easier as it is written, so factoring is a gamble.
func (s *searcher) hardCore(g goal) node {
	gap, _, _ := s.k.Gap(g)
	f := s.factor(g.Region, gap)
	var cores []node
	for _, factor := range f.Factors {
		if factor.Power == 1 && slices.Contains(s.doubtful(g.Region, f), factor.Node) && !s.isAlgebraic(factor.Node) {
			cores = append(cores, factor.Node)
		}
	}
	if len(cores) != 1 {
		return expr.None
	}
	return cores[0]
}

// byFactors shows the sign of each factor of the gap's normal form, where that is sure progress.
func (s *searcher) byFactors(g goal) *derivation {
	if t := s.factoring(g); t != nil && (s.hardCore(g) == expr.None || s.cancels(g)) {
		return s.limited(s.k.Left()/3*2, g, t)
	}
	return nil
}

// cancels reports whether the gap has gamma functions, and its normal form has none.
func (s *searcher) cancels(g goal) bool {
	gap, _, _ := s.k.Gap(g)
	return s.hasGamma(gap) && !s.hasGamma(s.simplify(g.Region, gap))
}

func (s *searcher) hasGamma(n node) bool {
	return slices.ContainsFunc(s.subterms(n), func(m node) bool {
		op := s.g.Op(m)
		return (op == expr.OpGamma || op == expr.OpLgamma || op == expr.OpPolygamma || op == expr.OpChoose) && !s.g.IsConstant(m)
	})
}

func (s *searcher) clearingMoves(g goal) []option {
	if t := s.factoring(g); t != nil && s.hardCore(g) != expr.None && !s.cancels(g) {
		return []option{{s.weight(g.Region, s.hardCore(g)) + 10, t}}
	}
	return nil
}

// factoring is nil if an odd factor changes sign, or if the one factor is not much shorter than the gap.
func (s *searcher) factoring(g goal) tactic {
	gap, op, _ := s.k.Gap(g)
	f, strict := s.factor(g.Region, gap), op == expr.OpLess
	if !f.ok || op == expr.OpEqual {
		return nil
	}
	var bases, signs []node
	product := s.g.Rat(f.Constant)
	for _, factor := range f.Factors {
		base := factor.Node
		if factor.Power%2 != 0 || factor.Power < 0 || strict {
			if base = s.oriented(g.Region, base); base == expr.None {
				return nil
			}
			if base != factor.Node && factor.Power%2 != 0 {
				product = s.g.Neg(product)
			}
			signs = append(signs, s.k.Positive(base, strict || factor.Power < 0))
		}
		bases, product = append(bases, base), s.g.Mul(product, s.g.PowInt(base, factor.Power))
	}
	if slices.Contains(signs, g.Show) || len(f.Factors) == 1 && f.Factors[0].Power == 1 && len(s.doubtful(g.Region, f)) == 1 &&
		len(s.subterms(bases[0]))*3 > len(s.subterms(gap))*2 && !s.cancels(g) {
		return nil
	}
	return s.ensure(s.g.Total(bases...), s.having(s.rewriting(s.g.Int(0), product, s.g.Int(1), s.evident), signs...))
}

// signChangeMoves parts the region where the simplest of several factors changes sign.
func (s *searcher) signChangeMoves(g goal) []option {
	gap, _, _ := s.k.Gap(g)
	factors := s.doubtful(g.Region, s.factor(g.Region, gap))
	slices.SortStableFunc(factors, func(a, b node) int { return len(s.subterms(a)) - len(s.subterms(b)) })
	for _, factor := range factors {
		if len(factors) > 1 && s.oriented(g.Region, factor) == expr.None {
			return []option{{s.weight(g.Region, gap) - 1, s.bySignOf(factor, s.prove, s.prove)}}
		}
	}
	return nil
}

func (s *searcher) bySignOf(n node, nonNegative, negative tactic) tactic {
	return func(g goal) *derivation {
		return s.byCases(g, s.simplified(g.Region, s.k.Positive(n, false)), nonNegative, negative)
	}
}

// hasFactor reports whether n is, as written, a product with an odd power of a variable factor of one of the kinds.
func (s *searcher) hasFactor(n node, ops ...expr.Op) bool {
	return slices.ContainsFunc(s.multiplicands(n), func(f algebra.Factor) bool {
		return slices.Contains(ops, s.g.Op(f.Node)) && !s.g.IsConstant(f.Node) && (f.Power%2 != 0 || s.g.Op(f.Node) != expr.OpSqrt)
	})
}

// suitsLogarithms reports whether a comparison is of two products with an exponential or a power
// among their factors, or has such a product, with an intricate exponent, on one side.
func (s *searcher) suitsLogarithms(r *kernel.Region, cond node) bool {
	sides, suits := s.g.Args(cond), false
	for i, side := range sides {
		if s.g.IsInt(side, 0) {
			return false
		}
		if len(s.summands(side)) == 1 && s.hasFactor(side, expr.OpExp, expr.OpPow, expr.OpGamma, expr.OpChoose) {
			suits = suits || len(s.summands(sides[1-i])) == 1 || slices.ContainsFunc(s.multiplicands(side), s.isIntricate)
		}
	}
	return suits && s.seems(r, s.k.Positive(sides[0], false))
}

func (s *searcher) isIntricate(f algebra.Factor) bool {
	op := s.g.Op(f.Node)
	return op == expr.OpExp && !s.isLinear(s.g.Arg(f.Node, 0)) || op == expr.OpPow && len(s.g.Vars(s.g.Arg(f.Node, 0))) > 0 && !s.g.IsConstant(s.g.Arg(f.Node, 1))
}

func (s *searcher) logarithmMoves(g goal) []option {
	if !s.suitsLogarithms(g.Region, g.Show) {
		return nil
	}
	then, a, b := s.prove, s.g.Arg(g.Show, 0), s.g.Arg(g.Show, 1)
	if s.hasFactor(s.g.Mul(a, b), expr.OpGamma, expr.OpChoose) {
		a, b = s.simplify(g.Region, a), s.simplify(g.Region, b)
		// The normal form has lgamma, which neither overflows nor lacks a derivative.
		then = func(g goal) *derivation {
			if gap, _, ok := s.k.Gap(g); ok {
				return s.ensure(gap, s.rewriting(s.g.Int(0), s.simplify(g.Region, gap), s.g.Int(1), s.prove))(g)
			}
			return s.prove(g)
		}
	}
	return []option{{3, s.rewriting(a, b, s.g.Int(1), s.rule(stepWith("apply", "log"), then))}}
}

// squaringMoves squares the two sides as they are written, if one is a root.
func (s *searcher) squaringMoves(g goal) []option {
	a, b := s.g.Arg(g.Show, 0), s.g.Arg(g.Show, 1)
	if s.g.IsInt(a, 0) || s.g.IsInt(b, 0) || !s.hasFactor(a, expr.OpSqrt) && !s.hasFactor(b, expr.OpSqrt) {
		return nil
	}
	weight := s.weight(g.Region, s.g.Sub(s.g.Square(b), s.g.Square(a))) + s.squaredPrimitives(s.g.Add(a, b))
	return []option{{weight, s.applying("square", s.prove)}}
}

// rootMoves takes the roots of two squares of which one is not algebraic, as in a Lipschitz bound.
func (s *searcher) rootMoves(g goal) []option {
	var squares [2]node
	for i, side := range s.g.Args(g.Show) {
		root := s.g.Int(1)
		for _, f := range s.multiplicands(side) {
			switch {
			case f.Power%2 == 0:
				root = s.g.Mul(root, s.g.PowInt(f.Node, f.Power/2))
			case s.g.IsConstant(f.Node) && g.StrictSign(f.Node) > 0:
				root = s.g.Mul(root, s.g.PowInt(s.g.Sqrt(f.Node), f.Power))
			default:
				return nil
			}
		}
		if s.g.IsConstant(root) {
			return nil
		}
		squares[i] = s.g.Square(root)
	}
	if s.isAlgebraic(s.g.Total(squares[:]...)) {
		return nil
	}
	return []option{{3, s.rewriting(squares[0], squares[1], s.g.Int(1), s.applying("sqrt", s.prove))}}
}

// squaredPrimitives is the extra weight of squaring n, if that makes products of logarithms or the like.
func (s *searcher) squaredPrimitives(n node) int {
	return 30 * boolIndex(slices.ContainsFunc(s.atoms(n), func(atom node) bool { return isPrimitive(s.g.Op(atom)) }))
}

// applying applies a function to both sides, cancels the roots that a square meets, and goes on with a tactic.
func (s *searcher) applying(function string, then tactic) tactic {
	return s.rule(stepWith("apply", function), func(g goal) *derivation {
		if function != "square" || !s.g.Op(g.Show).IsComparison() {
			return then(g)
		}
		var sides [2]node
		for i, side := range s.g.Args(g.Show) {
			sides[i] = s.g.Int(1)
			for _, f := range s.multiplicands(side) {
				if s.g.Op(f.Node) == expr.OpSqrt && f.Power%2 == 0 {
					f = algebra.Factor{Node: s.g.Arg(f.Node, 0), Power: f.Power / 2}
				}
				sides[i] = s.g.Mul(sides[i], s.g.PowInt(f.Node, f.Power))
			}
		}
		return first(s.evident, s.ensure(g.Show, s.rewriting(sides[0], sides[1], s.g.Int(1), then)))(g)
	})
}
