package prove

import (
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// splitter argues by cases: on the pieces of a function, a sign, or the values of an integer.
type splitter struct {
	*engine
	// wasSplit holds the goals of which a split got past its first checks.
	wasSplit map[goal]bool
}

func (s *splitter) bySignOf(n node, nonNegative, negative tactic) tactic {
	return func(g goal) *derivation {
		return s.byCases(g, s.solver.simplified(g.Region, s.k.Positive(n, false)), nonNegative, negative)
	}
}

// pieces removes one piecewise function: the outermost if, since its branches may be
// undefined, or else the smallest.
func (s *splitter) pieces(g goal) tactic {
	chosen := expr.None
	for _, n := range s.subterms(g.Show) {
		if s.g.Op(n) == expr.OpIf || s.piecesOf(g.Region, n) != nil &&
			(chosen == expr.None || s.g.Op(chosen) != expr.OpIf && len(s.subterms(n)) < len(s.subterms(chosen))) {
			chosen = n
		}
	}
	if chosen == expr.None {
		return nil
	}
	return s.choosePiece(chosen, s.piecesOf(g.Region, chosen))
}

// choosePiece settles n as one of its pieces, by cases if need be.
func (s *splitter) choosePiece(n node, pieces []node) tactic {
	return func(g goal) *derivation {
		settle := func(piece node) tactic { return s.rule(step("settle", n, piece)) }
		if len(pieces) == 1 {
			return first(s.evident, settle(pieces[0]))(g)
		}
		for _, piece := range pieces {
			if cond := s.k.PieceCondition(n, piece); s.samples.seems(g.Region, cond) && s.prove(g.Shows(cond)) != nil {
				return settle(piece)(g)
			}
		}
		cond := s.k.PieceCondition(n, pieces[0])
		rest := s.choosePiece(n, pieces[1:])
		if simple := s.solver.simplified(g.Region, cond); simple != cond {
			return s.byCases(g, simple, settle(pieces[0]), rest)
		}
		return s.by(g, step("cases", cond), first(s.evident, settle(pieces[0])), first(s.evident, rest))
	}
}

// byCases splits on a condition. A bound on one variable stays closed on both sides, unless
// that fails at once.
func (s *splitter) byCases(g goal, cond node, holds, fails tactic) *derivation {
	for side, x := range s.g.Args(cond) {
		if s.g.Op(cond) != expr.OpLessEq || s.g.Op(x) != expr.OpVar || !s.g.IsConstant(s.g.Arg(cond, 1-side)) || g.Range(x).Integer {
			continue
		}
		tactics, before := []tactic{holds, fails, holds}[side:side+2], s.k.Work()
		if d := s.by(g, step("split", x, s.g.Arg(cond, 1-side)), tactics...); d != nil || s.k.Work()-before > briefWork || s.wasSplit[g] {
			s.wasSplit[g] = true
			return d
		}
	}
	return s.by(g, step("cases", cond), holds, fails)
}

// headOffsets are where the first few integers may be cut off: few, as each is a case to prove.
var headOffsets = []int64{0, 3, 15}

// integerMoves treats an integer as a real, or takes its values one by one.
func (s *splitter) integerMoves(g goal) []option {
	for _, v := range s.variables(g) {
		x, span := s.g.Var(v), g.Box[v]
		if !span.Integer {
			continue
		}
		widen := func(g goal) *derivation {
			span := g.Range(x)
			return s.by(g, stepWith("widen", kernel.Brackets(span.Ends), x, span.Lo, span.Hi))
		}
		options := []option{{0, widen}, {1, s.rule(step("each", x))}}
		// A claim may fail between its first few integers only.
		for _, count := range headOffsets {
			if !span.LoOpen {
				options = append(options, option{2, s.rule(step("split", x, s.g.Add(span.Lo, s.g.Int(count))), s.prove, widen)})
			}
		}
		return options
	}
	return nil
}
