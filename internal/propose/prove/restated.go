package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// These tactics find a conclusion that only restates the hypotheses, as the last line of a proof by steps
// often does. They take no samples and open no formula, so its length and its many variables do not matter.

// byDefinitions puts in the value of each variable that a hypothesis defines, the latest first, until the conclusion is a hypothesis.
func (s *strategy) byDefinitions(g goal) *derivation {
	for _, h := range slices.Backward(g.Conds()) {
		if s.g.Op(h) != expr.OpEqual || g.OnlyDefined {
			continue
		}
		x, value := s.g.Arg(h, 0), s.g.Arg(h, 1)
		if s.g.Op(x) == expr.OpVar && s.g.DependsOn(g.Show, x) && !s.g.DependsOn(value, x) {
			return s.withoutSamples(step("replace", x, value), s.evident, first(s.evident, s.byDefinitions))(g)
		}
	}
	return nil
}

// mostBranchings bounds the nest of if, min and max that is taken apart.
const mostBranchings = 4

// byBranches proves a bound that chooses among others, each of which a hypothesis gives.
func (s *strategy) byBranches(g goal) *derivation {
	if !s.g.Op(g.Show).IsComparison() || g.OnlyDefined || len(g.Hyps) == 0 {
		return nil
	}
	given := s.subterms(s.g.And(g.Conds()...))
	if slices.Contains(given, g.Show) || !s.branchesAreAmong(g.Show, given, mostBranchings) {
		return nil
	}
	return s.branching(given)(g)
}

// choice is a side of a comparison that is an if, a min or a max, with its two pieces.
func (s *inspector) choice(c node) (side node, pieces []node) {
	for _, side := range s.g.Args(c) {
		if op, args := s.g.Op(side), s.g.Args(side); op == expr.OpIf || op == expr.OpMin || op == expr.OpMax {
			return side, args[len(args)-2:]
		}
	}
	return expr.None, nil
}

func (s *strategy) branchesAreAmong(c node, given []node, depth int) bool {
	if slices.Contains(given, c) {
		return true
	}
	side, pieces := s.choice(c)
	return depth > 0 && pieces != nil && !slices.ContainsFunc(pieces, func(piece node) bool {
		return !s.branchesAreAmong(s.k.Replace(c, side, piece), given, depth-1)
	})
}

func (s *strategy) branching(given []node) tactic {
	return func(g goal) *derivation {
		side, pieces := s.choice(g.Show)
		if pieces == nil || slices.Contains(given, g.Show) {
			return first(s.evident, s.detached)(g)
		}
		settled := func(piece node) tactic {
			return first(s.evident, s.withoutSamples(step("settle", side, piece), s.logically, s.branching(given)))
		}
		return s.withoutSamples(step("cases", s.k.PieceCondition(side, pieces[0])), s.logically, settled(pieces[0]), settled(pieces[1]))(g)
	}
}

// detached draws the conclusion from a hypothesis "a implies conclusion".
func (s *strategy) detached(g goal) *derivation {
	for _, h := range g.Conds() {
		if s.g.Op(h) == expr.OpOr && slices.Contains(s.g.Args(h), g.Show) {
			return s.withoutSamples(step("alternatives", h), s.logically, s.logically)(g)
		}
	}
	return nil
}

// logically is for a goal that the hypotheses all but state.
func (s *strategy) logically(g goal) *derivation { return first(s.evident, s.deepen)(g) }
