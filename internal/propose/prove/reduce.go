package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// logicalReduction takes apart a compound conclusion, puts in the values of a variable that has few,
// and settles a piecewise function that has one piece on the region.
func (s *searcher) logicalReduction(g goal) tactic {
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
	for _, n := range slices.Backward(s.subterms(g.Show)) {
		for _, piece := range s.piecesOf(g.Region, n) {
			if g.Tape().Truth(s.k.PieceCondition(n, piece)).Holds() {
				return s.rule(step("settle", n, piece))
			}
		}
	}
	switch s.g.Op(g.Show) {
	case expr.OpAnd:
		return s.rule(step("parts"))
	case expr.OpOr:
		return first(s.rule(step("have", s.g.Arg(g.Show, 0)), s.evident), s.rule(step("parts")), s.quickBisection)
	}
	return nil
}

// listed is the variable x of a condition "x == a or x == b or ..." with constant values, or expr.None.
func (s *searcher) listed(cond node) node {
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

// structuralReduction removes what the moves on a comparison cannot handle: an equation or
// alternatives among the hypotheses, a piecewise function, or a doubt that a value is finite.
func (s *searcher) structuralReduction(g goal) tactic {
	for _, h := range slices.Backward(g.Conds()) {
		if t := s.eliminate(g, h); t != nil {
			return t
		}
	}
	for _, h := range g.Conds() {
		if s.g.Op(h) == expr.OpOr {
			return s.rule(step("alternatives", h))
		}
	}
	if t := s.pieces(g); t != nil {
		return t
	}
	if g.Has(enclose.Regular, g.Show) {
		return s.singularHypothesis(g)
	}
	if t := s.repair(g, g.Show, enclose.Regular, s.prove); t != nil {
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

// singularHypothesis peels off a face on which a hypothesis is not regular, so that algebra can use it.
func (s *searcher) singularHypothesis(g goal) tactic {
	for _, h := range assumed(g.Region) {
		if flaw := g.Tape().Flaw(h, enclose.Regular); flaw != expr.None {
			for _, need := range s.needs(g.Region, flaw, enclose.Regular) {
				if v, end := s.failingFace(g, need); v != expr.None {
					return s.rule(stepWith("peel", end, v))
				}
			}
		}
	}
	return nil
}

// constant proves a goal whose conclusion has no variable.
func (s *searcher) constant(g goal) *derivation {
	if !s.g.IsConstant(g.Show) || g.Tape().Truth(g.Show).Fails() {
		return nil
	}
	return s.by(g, step("digits"))
}

func (s *searcher) identity(g goal) *derivation {
	if gap, op, ok := s.k.Gap(g); !ok || op == expr.OpLess || !g.Has(enclose.Regular, gap) || !s.vanishes(g.Region, gap) && len(s.pointsFor(g.Region, gap)) > 0 {
		return nil
	}
	return s.by(g, step("identity"))
}

// piecesOf lists what a piecewise function may be on the region.
func (s *searcher) piecesOf(r *kernel.Region, n node) []node {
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
		const few = 16
		var pieces []node
		if v := r.Tape().Value(n); v.IsBounded() && v.Hi()-v.Lo() < few && v.Hi() < 1e15 && v.Lo() > -1e15 {
			for k := int64(v.Lo()); k <= int64(v.Hi()); k++ {
				pieces = append(pieces, g.Int(k))
			}
		}
		return pieces
	}
	return nil
}

// subterms lists the nodes of n outside folds, arguments first.
func (s *searcher) subterms(n node) []node {
	var found []node
	seen := map[node]bool{}
	var visit func(n node)
	visit = func(n node) {
		if seen[n] {
			return
		}
		if seen[n] = true; !s.g.Op(n).IsFold() {
			for _, a := range s.g.Args(n) {
				visit(a)
			}
		}
		found = append(found, n)
	}
	visit(n)
	s.k.Spend(int64(3 * len(found)))
	return found
}

// pieces removes one piecewise function: the outermost if, since its branches may be
// undefined, or else the smallest.
func (s *searcher) pieces(g goal) tactic {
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
func (s *searcher) choosePiece(n node, pieces []node) tactic {
	return func(g goal) *derivation {
		settle := func(piece node) tactic { return s.rule(step("settle", n, piece)) }
		if len(pieces) == 1 {
			return first(s.evident, settle(pieces[0]))(g)
		}
		for _, piece := range pieces {
			if cond := s.k.PieceCondition(n, piece); s.seems(g.Region, cond) && s.prove(g.Shows(cond)) != nil {
				return settle(piece)(g)
			}
		}
		cond := s.k.PieceCondition(n, pieces[0])
		rest := s.choosePiece(n, pieces[1:])
		if simple := s.simplified(g.Region, cond); simple != cond {
			return s.byCases(g, simple, settle(pieces[0]), rest)
		}
		return s.by(g, step("cases", cond), first(s.evident, settle(pieces[0])), first(s.evident, rest))
	}
}

// byCases splits on a condition. A bound on one variable stays closed on both sides, unless
// that fails at once.
func (s *searcher) byCases(g goal, cond node, holds, fails tactic) *derivation {
	for side, x := range s.g.Args(cond) {
		if s.g.Op(cond) != expr.OpLessEq || s.g.Op(x) != expr.OpVar || !s.g.IsConstant(s.g.Arg(cond, 1-side)) || g.Range(x).Integer {
			continue
		}
		tactics, before := []tactic{holds, fails, holds}[side:side+2], s.k.Work()
		if d := s.by(g, step("split", x, s.g.Arg(cond, 1-side)), tactics...); d != nil || s.k.Work()-before > briefWork || s.status(g).cut {
			s.status(g).cut = true
			return d
		}
	}
	return s.by(g, step("cases", cond), holds, fails)
}

// ensure makes n regular, and goes on with a tactic.
func (s *searcher) ensure(n node, then tactic) tactic {
	return func(g goal) *derivation {
		if t := s.repair(g, n, enclose.Regular, s.ensure(n, then)); t != nil {
			return t(g)
		}
		return then(g)
	}
}

// repair removes the first flaw of n: it proves the sign that the operation needs, or it
// treats by itself a face on which that fails. It is nil if there is no flaw that it knows.
func (s *searcher) repair(g goal, n node, grade enclose.Grade, then tactic, vars ...node) tactic {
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
			if v, end := s.failingFace(g, need); v != expr.None {
				return s.by(g, stepWith("peel", end, v), s.prove, then)
			}
			if s.seems(g.Region, need) {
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
func (s *searcher) needs(r *kernel.Region, flaw node, grade enclose.Grade) []node {
	g, args, zero := s.g, s.g.Args(flaw), s.g.Int(0)
	nonZero := func(n node) []node {
		if positive, _ := s.signs(r, n); positive {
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

// failingFace finds the closed end on which a strict condition most often fails at the samples.
func (s *searcher) failingFace(g goal, cond node) (x node, end string) {
	x, most := expr.None, 0
	if s.g.Op(cond) != expr.OpLess {
		return x, end
	}
	for _, v := range s.g.Vars(cond) {
		for _, upper := range []bool{false, true} {
			at, open := g.Box[v].End(upper)
			if open {
				continue
			}
			count, moved := 0, enclose.NewTape(s.g, nil, s.k.Spend)
			for _, p := range s.pointsFor(g.Region, cond) {
				p = slices.Clone(p)
				p[v] = s.k.Constant(at)
				moved.Run(p)
				if value := moved.Value(s.g.Sub(s.g.Arg(cond, 1), s.g.Arg(cond, 0))); signAt(value) == 0 && value.Hi()-value.Lo() < 1e-9 {
					count++
				}
			}
			if count > most {
				x, end, most = s.g.Var(v), endName(upper), count
			}
		}
	}
	return x, end
}

func endName(upper bool) string {
	if upper {
		return kernel.Upper
	}
	return kernel.Lower
}

// cutAtZero cuts a range in which a flaw's variable changes sign, the commonest place for a singular point.
func (s *searcher) cutAtZero(g goal, flaw node) *derivation {
	for _, v := range s.g.Vars(flaw) {
		if s.isInterior(g.Box[v], 0) {
			return s.by(g, step("split", s.g.Var(v), s.g.Int(0)))
		}
	}
	return nil
}

// integerMoves treats an integer as a real, or takes its values one by one.
func (s *searcher) integerMoves(g goal) []option {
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
		for _, count := range []int64{0, 3, 15} {
			if !span.LoOpen {
				options = append(options, option{2, s.rule(step("split", x, s.g.Add(span.Lo, s.g.Int(count))), s.prove, widen)})
			}
		}
		return options
	}
	return nil
}

func (s *searcher) equalityMoves(goal) []option { return []option{{1, s.rule(step("parts"))}} }
