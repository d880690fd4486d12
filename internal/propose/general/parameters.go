package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// nonzero reads "not 0" of a norm as "positive", since a program takes only comparisons.
func (s *solver) nonzero(g goal, st state) (*proof, bool) {
	for _, fact := range g.Facts {
		if s.G.Op(fact) != expr.OpNot || st.has(fact) || st.aside > 0 {
			continue
		}
		sides := s.G.Args(s.G.Arg(fact, 0))
		if positive := s.G.Less(sides[1], sides[0]); s.G.IsInt(sides[1], 0) && s.VectorIn(sides[0]) != expr.None && !s.Knows(g, positive) {
			sign := by(reduce.Sum, sides[0])
			if s.Atom(sides[0]).Kind == reduce.Norm {
				sign = by(reduce.Meaning, sides[0])
			}
			st = st.after(fact)
			return s.steps(g, st, []move{sign, by(reduce.Have, positive)}, func(next goal) *proof { return s.prove(next, st) }), true
		}
	}
	return nil, false
}

// ofParameters lists the uses of an operation in the conclusion whose argument has parameters, and nothing else.
func (s *solver) ofParameters(g goal, st state, op expr.Op) (found []node) {
	s.Walk([]node{g.Show}, func(n node) bool {
		if s.G.Op(n) == op && !st.has(n) && st.aside == 0 && !s.G.IsConstant(n) && s.hasOnlySymbols(n) {
			found = append(found, n)
		}
		return true
	})
	return found
}

func (s *solver) hasOnlySymbols(n node) bool {
	return !slices.ContainsFunc(s.AtomsIn(n), func(a node) bool { return !s.Atom(a).IsSymbol() })
}

// tangents bounds an exponential of parameters from below, as a rate exp(-mu/L) asks.
func (s *solver) tangents(g goal, st state) (*proof, bool) {
	for _, n := range s.ofParameters(g, st, expr.OpExp) {
		if p, applied := s.take(g, st.after(n), by(reduce.Have, s.G.LessEq(s.G.Add(s.G.Int(1), s.G.Arg(n, 0)), n))); applied {
			return p, true
		}
	}
	return nil, false
}

// radicals makes a root in a step size, such as sqrt(mu/L), a parameter in place of one under it. The program then has no equation to carry.
func (s *solver) radicals(g goal, st state) (*proof, bool) {
	inPoints := func(root node) bool {
		return slices.ContainsFunc(s.AtomsIn(g.Show), func(atom node) bool { return s.occurs(root, atom) })
	}
	roots := slicex.Filter(s.ofParameters(g, st, expr.OpSqrt), inPoints)
	if len(roots) == 0 {
		return nil, false
	}
	root, q, zero, one := roots[0], s.fresh(g, s.Sort(roots[0])), s.G.Int(0), s.G.Int(1)
	equation := s.G.Equal(s.G.Square(q), s.G.Arg(root, 0))
	moves, bounds := []move{by(reduce.Name, q, root), by(reduce.Have, equation)}, 0
	for _, ends := range [][2]node{{zero, root}, {root, one}} {
		for _, op := range []expr.Op{expr.OpLess, expr.OpLessEq} {
			if s.isCheap(g, st, s.G.Compare(op, ends[0], ends[1])) {
				bound := s.G.Compare(op, ends[0], ends[1])
				moves, bounds = append(moves, by(reduce.Have, bound), by(reduce.Have, s.Meter.Replace(bound, root, q))), bounds+1
				st = st.sparing(bound)
				break
			}
		}
	}
	st = st.after(root)
	return s.steps(g, st, append(moves, by(reduce.Replace, root, q)), func(named goal) *proof {
		p, _ := s.eliminateThen(named, st, s.G.Sub(s.G.Arg(root, 0), s.G.Square(q)), func(next goal, leaf node) *proof {
			// The bounds of the root take the place of those of the parameter, if they are its whole range.
			return s.prove(next, st.sparing(slicex.Filter(next.Facts, func(fact node) bool {
				return fact == equation || bounds == 2 && s.hasOnlySymbols(fact) && s.occurs(leaf, fact)
			})...))
		})
		return p
	}), true
}
