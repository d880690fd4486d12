package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// rearranger factors a comparison, or takes logarithms, squares or roots of its sides.
type rearranger struct {
	*engine
	repairer *repairer
	rewriter *rewriter
	splitter *splitter
}

// byFactors shows the sign of each factor of the gap's normal form, where that is sure progress.
func (s *rearranger) byFactors(g goal) *derivation {
	if t := s.factoring(g); t != nil && (s.forms.hardCore(g) == expr.None || s.forms.cancels(g)) {
		return s.limited(s.mostOfTheWork(), g, t)
	}
	return nil
}

// clearingWeight puts late the clearing of denominators, which may make derivatives longer.
const clearingWeight = 10

func (s *rearranger) clearingMoves(g goal) []option {
	if t := s.factoring(g); t != nil && s.forms.hardCore(g) != expr.None && !s.forms.cancels(g) {
		return []option{{s.forms.weight(g.Region, s.forms.hardCore(g)) + clearingWeight, t}}
	}
	return nil
}

// factoring is nil if an odd factor changes sign, or if the one factor is not much shorter than the gap.
func (s *rearranger) factoring(g goal) tactic {
	gap, op, _ := s.k.Gap(g)
	f, strict := s.forms.factor(g.Region, gap), op == expr.OpLess
	if !f.ok || op == expr.OpEqual {
		return nil
	}
	var bases, signs []node
	product := s.g.Rat(f.Constant)
	for _, factor := range f.Factors {
		base := factor.Node
		if factor.Power%2 != 0 || factor.Power < 0 || strict {
			if base = s.samples.oriented(g.Region, base); base == expr.None {
				return nil
			}
			if base != factor.Node && factor.Power%2 != 0 {
				product = s.g.Neg(product)
			}
			signs = append(signs, s.k.Positive(base, strict || factor.Power < 0))
		}
		bases, product = append(bases, base), s.g.Mul(product, s.g.PowInt(base, factor.Power))
	}
	if slices.Contains(signs, g.Show) || len(f.Factors) == 1 && f.Factors[0].Power == 1 && len(s.forms.doubtful(g.Region, f)) == 1 &&
		len(s.subterms(bases[0]))*3 > len(s.subterms(gap))*2 && !s.forms.cancels(g) {
		return nil
	}
	return s.repairer.ensure(s.g.Total(bases...), s.rewriter.having(s.rewriter.rewriting(s.g.Int(0), product, s.g.Int(1), s.evident), signs...))
}

// signChangeMoves parts the region where the simplest of several factors changes sign.
func (s *rearranger) signChangeMoves(g goal) []option {
	gap, _, _ := s.k.Gap(g)
	factors := s.forms.doubtful(g.Region, s.forms.factor(g.Region, gap))
	slices.SortStableFunc(factors, func(a, b node) int { return len(s.subterms(a)) - len(s.subterms(b)) })
	for _, factor := range factors {
		if len(factors) > 1 && s.samples.oriented(g.Region, factor) == expr.None {
			return []option{{s.forms.weight(g.Region, gap) - 1, s.splitter.bySignOf(factor, s.prove, s.prove)}}
		}
	}
	return nil
}

// bothSidesWeight puts a function of both sides after the moves on integers and periods.
const bothSidesWeight = 3

func (s *rearranger) logarithmMoves(g goal) []option {
	if !s.solver.suitsLogarithms(g.Region, g.Show) {
		return nil
	}
	then, a, b := s.prove, s.g.Arg(g.Show, 0), s.g.Arg(g.Show, 1)
	if s.hasFactor(s.g.Mul(a, b), expr.OpGamma, expr.OpChoose) {
		a, b = s.forms.simplify(g.Region, a), s.forms.simplify(g.Region, b)
		// The normal form has lgamma, which neither overflows nor lacks a derivative.
		then = func(g goal) *derivation {
			if gap, _, ok := s.k.Gap(g); ok {
				return s.repairer.ensure(gap, s.rewriter.rewriting(s.g.Int(0), s.forms.simplify(g.Region, gap), s.g.Int(1), s.prove))(g)
			}
			return s.prove(g)
		}
	}
	return []option{{bothSidesWeight, s.rewriter.rewriting(a, b, s.g.Int(1), s.rule(stepWith("apply", "log"), then))}}
}

// squaringMoves squares the two sides as they are written, if one is a root.
func (s *rearranger) squaringMoves(g goal) []option {
	a, b := s.g.Arg(g.Show, 0), s.g.Arg(g.Show, 1)
	if s.g.IsInt(a, 0) || s.g.IsInt(b, 0) || !s.hasFactor(a, expr.OpSqrt) && !s.hasFactor(b, expr.OpSqrt) {
		return nil
	}
	weight := s.forms.weight(g.Region, s.g.Sub(s.g.Square(b), s.g.Square(a))) + s.forms.squaredPrimitives(s.g.Add(a, b))
	return []option{{weight, s.rewriter.applying("square", s.prove)}}
}

// rootMoves takes the roots of two squares of which one is not algebraic, as in a Lipschitz bound.
func (s *rearranger) rootMoves(g goal) []option {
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
	return []option{{bothSidesWeight, s.rewriter.rewriting(squares[0], squares[1], s.g.Int(1), s.rewriter.applying("sqrt", s.prove))}}
}
