package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// comparisons are the conclusion and the hypotheses that compare totals.
func (s *solver) comparisons(g goal) []node {
	return with([]node{g.Show}, slicex.Filter(g.Facts, func(c node) bool { return s.isComparison(c) && !s.isMeaning(c) && !s.saysFinite(c) })...)
}

// live lists the terms of some conditions that lie outside atoms, on the pieces that the facts choose.
func (s *solver) live(g goal, visit func(n node), roots ...node) {
	s.Walk(roots, func(n node) bool {
		switch cond, yes, no := s.Pieces(n); {
		case cond != expr.None && s.Knows(g, cond):
			s.live(g, visit, yes)
		case cond != expr.None && s.Knows(g, s.G.Not(cond)):
			s.live(g, visit, no)
		case cond == expr.None || s.TruthIn(cond) == expr.None:
			visit(n)
			return s.G.Op(n) != expr.OpVar
		}
		return false
	})
}

func isReplaced(g goal, n node) bool {
	return slices.ContainsFunc(g.Replacements, func(r reduce.Replacement) bool { return r.Old == n })
}

// norms writes the total under each norm or root as a power of that root, so that coefficients stay rational.
func (s *solver) norms(g goal, st state) (*proof, bool) {
	var found []node
	s.live(g, func(n node) {
		if op := s.G.Op(n); s.Atom(n).Kind == reduce.Norm || (op == expr.OpPow || op == expr.OpSqrt) && s.Atom(s.G.Arg(n, 0)).Kind == reduce.Total {
			found = append(found, n)
		}
	}, s.comparisons(g)...)
	for _, n := range found {
		handled := s.G.Neg(s.G.Exp(n)) // the term itself marks that its meaning is known
		if st.has(handled) {
			continue
		}
		st = st.after(handled)
		if a := s.Atom(n); a.Kind == reduce.Norm {
			if !isReplaced(g, s.Squared(a.Args[0])) {
				return s.replacing(g, st, []move{by(reduce.Meaning, n)}, s.Squared(a.Args[0]), s.G.Square(n))
			}
			continue
		}
		total, power := s.G.Arg(n, 0), s.G.Int(2)
		if s.G.Op(n) == expr.OpPow {
			power = s.Simplify(s.G.Div(s.G.Int(1), s.G.Arg(n, 1)))
		}
		if k, whole := s.G.IntValue(power); isReplaced(g, total) || s.G.IsConstant(power) && (!whole || k < 2) && s.G.Op(s.G.Less(s.G.Int(1), power)) != expr.OpTrue {
			continue
		}
		root, zero := s.nameFor(g, n), s.G.Int(0)
		value := s.G.Pow(root, power)
		if p, applied := s.next(g, st, slices.Concat(
			[]move{by(reduce.Have, s.G.LessEq(zero, total)), by(reduce.Name, root, n), by(reduce.Have, s.G.LessEq(zero, root)), by(reduce.Have, s.G.Equal(total, value))},
			s.replacement(g, n, root), s.replacement(g, total, value),
		)...); applied {
			return p, true
		}
	}
	return nil, false
}

// nameFor is a new symbol that reads as the term.
func (s *solver) nameFor(g goal, n node) node {
	name := s.printer(g).text(n)
	if s.Atom(n).Kind == "" && s.G.Op(n) != expr.OpSqrt {
		name = "(" + name + ")"
	}
	for ; ; name += "'" {
		if symbol := s.Symbol(name, s.Sort(n)); s.IsFresh(symbol, g) {
			s.standsFor[symbol] = n
			return symbol
		}
	}
}

// naming keeps a divergence, or a total under a function, in one piece: its normal form would be several totals.
func (s *solver) naming(g goal, st state) (*proof, bool) {
	z := s.Normalizer(g)
	var totals []node
	conds := s.comparisons(g)
	s.live(g, func(n node) {
		if s.Atom(n).Kind == reduce.Total && !isReplaced(g, n) && !st.has(s.G.Exp(n)) {
			totals = append(totals, n)
		}
	}, conds...)
	flat := !slices.ContainsFunc(totals, s.isNested)
	for _, total := range totals {
		normal := z.Normal(total)
		_, isCall := s.Calls[total]
		isCurved := slices.ContainsFunc(conds, func(c node) bool {
			slope := s.G.Diff(s.gapOf(c), total)
			return s.isScalar(z.Normal(c)) && (slope == expr.None || s.mentions(slope, reduce.Total, reduce.Norm))
		})
		if normal == total || s.G.IsConstant(normal) || (!isCall || !flat) && (!isCurved || len(s.AtomsIn(normal)) < 2) {
			continue
		}
		st = st.after(s.G.Exp(total))
		symbol := s.nameFor(g, total)
		if p, applied := s.replacing(g, st, []move{by(reduce.Name, symbol, total)}, total, symbol); applied {
			return p, true
		}
	}
	return nil, false
}

// isNested reports whether a total has another inside that depends on its index.
func (s *solver) isNested(total node) bool {
	return slices.ContainsFunc(s.AtomsIn(s.Atom(total).Body()), func(n node) bool { return s.Atom(n).Kind == reduce.Total && !s.IsClosed(n) })
}
