package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// reducer takes a goal apart by steps that lose nothing.
type reducer struct {
	*engine
	bisector   *bisector
	repairer   *repairer
	splitter   *splitter
	hypotheses *hypotheses
}

// integration puts in the closed form of an integral, apart from a face on which it has none.
// It is nil if there is no such integral.
func (s *reducer) integration(g goal) tactic {
	integral, where := s.closedIntegral(g)
	if integral == expr.None {
		return nil
	}
	return func(g goal) *derivation {
		for _, cond := range s.g.Conjuncts(where) {
			if v, end := s.samples.failingFace(g, cond); v != expr.None {
				return s.by(g, stepWith("peel", end, v))
			}
		}
		return s.by(g, step("integrate", integral))
	}
}

// logicalReduction takes apart a compound conclusion, puts in the values of a variable that has few,
// and settles a piecewise function that has one piece on the region.
func (s *reducer) logicalReduction(g goal) tactic {
	for _, v := range s.variables(g) {
		if span := g.Box[v]; span.Lo == span.Hi {
			return s.rule(stepWith("peel", kernel.Lower, s.g.Var(v)))
		}
	}
	for _, h := range g.Conds() {
		if x := s.listed(h); x != expr.None && s.g.DependsOn(g.Show, x) {
			if s.g.Op(h) == expr.OpOr {
				return s.rule(step("alternatives", h))
			}
			return s.rule(step("replace", x, s.g.Arg(h, 1)))
		}
	}
	if st, ok := s.settling(g); ok {
		return s.rule(st)
	}
	switch s.g.Op(g.Show) {
	case expr.OpAnd:
		return s.rule(step("parts"))
	case expr.OpOr:
		return first(s.rule(step("have", s.g.Arg(g.Show, 0)), s.evident), s.rule(step("parts")), s.bisector.quickBisection)
	}
	return nil
}

// settling finds a piecewise function that has one piece on the region.
func (s *reducer) settling(g goal) (_ kernel.Step, ok bool) {
	for _, n := range slices.Backward(s.subterms(g.Show)) {
		for _, piece := range s.piecesOf(g.Region, n) {
			if g.Tape().Truth(s.k.PieceCondition(n, piece)).Holds() {
				return step("settle", n, piece), true
			}
		}
	}
	return kernel.Step{}, false
}

// structuralReduction removes what the moves on a comparison cannot handle: an equation or
// alternatives among the hypotheses, a piecewise function, or a doubt that a value is finite.
func (s *reducer) structuralReduction(g goal) tactic {
	for _, h := range slices.Backward(g.Conds()) {
		if t := s.hypotheses.eliminate(g, h); t != nil {
			return t
		}
	}
	for _, h := range g.Conds() {
		if s.g.Op(h) == expr.OpOr {
			return s.rule(step("alternatives", h))
		}
	}
	if t := s.splitter.pieces(g); t != nil {
		return t
	}
	if g.Has(enclose.Regular, g.Show) {
		return s.repairer.singularHypothesis(g)
	}
	if t := s.repairer.repair(g, g.Show, enclose.Regular, s.prove); t != nil {
		return t
	}
	// A value may be infinite. Enclosures can tell that once no face is left to make it finite.
	for _, v := range s.g.Vars(g.Show) {
		for _, upper := range []bool{false, true} {
			if _, open := g.Box[v].End(upper); !open && !g.Box[v].Integer && !s.g.HasFold(g.Show) {
				return s.rule(stepWith("peel", endName(upper), s.g.Var(v)))
			}
		}
	}
	return nil
}

// constant proves a goal whose conclusion has no variable.
func (s *reducer) constant(g goal) *derivation {
	if !s.g.IsConstant(g.Show) || g.Tape().Truth(g.Show).Fails() {
		return nil
	}
	return s.by(g, step("digits"))
}

func (s *reducer) identity(g goal) *derivation {
	if gap, op, ok := s.k.Gap(g); !ok || op == expr.OpLess || !g.Has(enclose.Regular, gap) || !s.samples.vanishes(g.Region, gap) && len(s.samples.pointsFor(g.Region, gap)) > 0 {
		return nil
	}
	return s.by(g, step("identity"))
}

func (s *reducer) equalityMoves(goal) []option { return []option{{1, s.rule(step("parts"))}} }
