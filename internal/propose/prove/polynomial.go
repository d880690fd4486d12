package prove

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// polynomials proves an inequality by Sturm's theorem, multipliers and squares, or the inequality of the means.
type polynomials struct {
	*engine
	rewriter *rewriter
	// thorough allows higher degrees, and cases on the order of the variables.
	thorough bool
	// tried holds, for each goal that multipliers did not prove, the work that would be needed to try again.
	tried map[goal]int64
}

// maxSquarings bounds how often both sides are squared to remove roots, as each doubles the degree.
const maxSquarings = 3

// algebraic proves an inequality that follows from its gap as a polynomial in its atoms.
func (s *polynomials) algebraic(g goal) *derivation {
	if _, op, ok := s.k.Gap(g); !ok || op == expr.OpEqual || s.g.HasFold(g.Show) || s.isVast(g.Show) {
		return nil
	}
	share := s.halfOfTheWork()
	if s.thorough {
		share = s.k.Left()
	}
	return s.limited(share, g, first(s.symbolicMeans, s.expanded(maxSquarings)))
}

func (s *polynomials) expanded(squarings int) tactic {
	return func(g goal) *derivation {
		gap, _, ok := s.k.Gap(g)
		if !ok {
			return s.evident(g)
		}
		whole, ok := g.Expand(gap)
		if !ok {
			return nil
		}
		if len(slices.Concat(whole.Num, whole.Den).Vars()) == 1 {
			if d := s.by(g, step("sturm")); d != nil {
				return d
			}
		}
		sign := g.StrictSign(whole.Denominator)
		if sign == 0 && s.thorough {
			if positive, negative := s.samples.signs(g.Region, whole.Denominator); positive != negative {
				sign = 2*boolIndex(positive) - 1
			}
		}
		if sign == 0 {
			return nil
		}
		e := expansion{s, g.Region, nil, whole.Atoms}
		s.k.Exactly(func(r *poly.Ring) { e.p = r.Scale(whole.Num, poly.Term{Coef: big.NewRat(int64(sign), 1)}) })
		multiplier := whole.Denominator
		if sign < 0 {
			multiplier = s.negated(multiplier)
		}
		tactics := []tactic{e.means(), e.squared(squarings)}
		// Squaring loses nothing, and a root in many variables makes a large program.
		if (tactics[1] == nil || len(s.g.Vars(gap)) < manyVariables) && !e.needsCalculus() && (s.thorough || !e.hasManyRoots()) {
			tactics = append(tactics, s.combination)
		}
		for _, t := range tactics {
			if t == nil {
				continue
			}
			if !s.g.IsInt(multiplier, 1) {
				t = s.rewriter.having(s.rule(step("rewrite", s.g.Int(0), s.g.Mul(gap, multiplier), multiplier), t), s.k.Positive(multiplier, true))
			}
			if d := t(g); d != nil {
				return d
			}
		}
		return nil
	}
}

// remainder proves what is left of a gap once a known inequality is taken from it.
func (s *polynomials) remainder(g goal) *derivation {
	return first(s.rule(step("identity")), s.rewriter.tidied(first(s.evident, s.combination)))(g)
}

// symbolicMeans tries weights that are variables: the exponents of a geometric mean on the lesser
// side, or, as in Young's inequality, the reciprocals of the exponents on the greater.
func (s *polynomials) symbolicMeans(g goal) *derivation {
	for side, n := range s.g.Args(g.Show) {
		var terms []node
		for _, power := range s.subterms(n) {
			if s.g.Op(power) != expr.OpPow || s.g.IsConstant(s.g.Arg(power, 1)) {
				continue
			}
			if side == 0 {
				terms = append(terms, s.g.Arg(power, 1), s.g.Arg(power, 0))
			} else {
				terms = append(terms, s.g.Div(s.g.Int(1), s.g.Arg(power, 1)), power)
			}
		}
		if len(terms) >= 4 {
			if d := s.by(g, step("means", terms...), s.remainder); d != nil {
				return d
			}
		}
	}
	return nil
}
