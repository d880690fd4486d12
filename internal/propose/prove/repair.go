package prove

import (
	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// repairer shows that expressions are defined, finite or smooth, as other rules require.
type repairer struct {
	*engine
}

// singularHypothesis peels off a face on which a hypothesis is not regular, so that algebra can use it.
func (s *repairer) singularHypothesis(g goal) tactic {
	for _, h := range assumed(g.Region) {
		if flaw := g.Tape().Flaw(h, enclose.Regular); flaw != expr.None {
			for _, need := range s.needs(g.Region, flaw, enclose.Regular) {
				if v, end := s.samples.failingFace(g, need); v != expr.None {
					return s.rule(stepWith("peel", end, v))
				}
			}
		}
	}
	return nil
}

// ensure makes n regular, and goes on with a tactic.
func (s *repairer) ensure(n node, then tactic) tactic {
	return func(g goal) *derivation {
		if t := s.repair(g, n, enclose.Regular, s.ensure(n, then)); t != nil {
			return t(g)
		}
		return then(g)
	}
}

// repair removes the first flaw of n: it proves the sign that the operation needs, or it
// treats by itself a face on which that fails. It is nil if there is no flaw that it knows.
func (s *repairer) repair(g goal, n node, grade enclose.Grade, then tactic, vars ...node) tactic {
	flaw := g.Tape().Flaw(n, grade, vars...)
	if flaw == expr.None {
		return nil
	}
	needs := s.needs(g.Region, flaw, grade)
	if len(needs) == 0 {
		return nil
	}
	return func(g goal) *derivation {
		for _, need := range needs {
			if g.Tape().Truth(need).Holds() {
				continue
			}
			if v, end := s.samples.failingFace(g, need); v != expr.None {
				return s.by(g, stepWith("peel", end, v), s.prove, then)
			}
			if s.samples.seems(g.Region, need) {
				return s.by(g, step("have", need), func(next goal) *derivation {
					if next == g {
						return nil
					}
					return then(next)
				})
			}
		}
		return s.cutAtZero(g, flaw)
	}
}

// needs lists conditions, each of which would mend a flaw.
func (s *repairer) needs(r *kernel.Region, flaw node, grade enclose.Grade) []node {
	g, args, zero := s.g, s.g.Args(flaw), s.g.Int(0)
	nonZero := func(n node) []node {
		if positive, _ := s.samples.signs(r, n); positive {
			return []node{g.Less(zero, n)}
		}
		return []node{g.Less(n, zero)}
	}
	strict := grade == enclose.Smooth
	switch g.Op(flaw) {
	case expr.OpDiv:
		return nonZero(args[1])
	case expr.OpPowInt, expr.OpAbs:
		return nonZero(args[0])
	case expr.OpSqrt, expr.OpXLogX:
		return []node{s.k.Positive(args[0], strict)}
	case expr.OpLog, expr.OpPow, expr.OpGamma, expr.OpLgamma, expr.OpPolygamma:
		return []node{g.Less(zero, args[0])}
	case expr.OpXLogY:
		if g.IsConstant(args[1]) {
			return nil
		}
		return []node{g.Less(zero, args[1])}
	case expr.OpLog1p:
		return []node{g.Less(g.Int(-1), args[0])}
	case expr.OpAsin:
		return []node{s.k.Below(g.Int(-1), args[0], strict), s.k.Below(args[0], g.Int(1), strict)}
	}
	return nil
}

// cutAtZero cuts a range in which a flaw's variable changes sign, the commonest place for a singular point.
func (s *repairer) cutAtZero(g goal, flaw node) *derivation {
	for _, v := range s.g.Vars(flaw) {
		if s.isInterior(g.Box[v], 0) {
			return s.by(g, step("split", s.g.Var(v), s.g.Int(0)))
		}
	}
	return nil
}
