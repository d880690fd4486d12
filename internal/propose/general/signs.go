package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// signGuess is a small invariant of one series, which holds from an index on.
type signGuess struct {
	from  node
	holds func(value node) node
}

// addSigns proves, by inductions of their own, that the values in play are positive, or lie in the set that they are projected on.
func (u *unroller) addSigns() {
	for _, d := range u.datedIn(u.inPlay()...) {
		if u.closed || u.G.IsInt(d.base, 0) || slices.Contains(u.st.signing, d.series) {
			continue
		}
		st := state{aside: u.st.aside + 1, depth: u.st.depth, induction: induction{signing: append(slices.Clip(u.st.signing), d.series)}}
		i := u.index(d.instant)
		for k, guess := range u.guesses(d) {
			if u.Knows(u.goal, guess.holds(d.atom)) {
				break
			}
			if u.horizons.unsigned[signPlace{d.series, k}] || !u.ordered(u.goal, guess.from, i) {
				continue
			}
			all := u.ForAll(reduce.Between(guess.from, i), func(n node) node { return guess.holds(u.valueAt(d, n)) })
			if u.doBy(by(reduce.Have, all), func(g goal) *proof { return u.induct(g, st, nil) }) {
				u.do(reduce.Instance, u.TruthIn(all), i)
				break
			}
			u.horizons.unsigned[signPlace{d.series, k}] = true
		}
	}
}

// signPlace is a series with the place of a guess about it.
type signPlace struct {
	series
	guess int
}

func (u *unroller) guesses(d dated) (found []signGuess) {
	g := u.G
	positive := func(n node) node { return g.Less(g.Int(0), n) }
	notNegative := func(n node) node { return g.LessEq(g.Int(0), n) }
	switch r, isSeq := u.recurrence(u.goal, d.of); {
	case d.kind == reduce.Product:
		return []signGuess{{u.shifted(d.of, -1), positive}, {u.shifted(d.of, -1), notNegative}}
	case d.kind == reduce.Total && u.hasEitherSign(d.body):
	case d.kind == reduce.Total && (u.st.aside > 0 || !u.isLinear()):
		return []signGuess{{d.of, positive}, {u.shifted(d.of, -1), notNegative}}
	case d.kind != reduce.Row || !isSeq:
	case u.Sort(d.atom).Shape == reduce.Number:
		first := g.Int(r.last)
		return []signGuess{{first, positive}, {first, notNegative}, {first, func(n node) node { return g.And(notNegative(n), g.LessEq(n, g.Int(1))) }}}
	default:
		if a := u.Atom(u.ruleFor(r, d.instant)); a.Kind == reduce.Project && len(u.datedIn(a.Args[0])) == 0 {
			inside := func(n node) node { return u.Is(reduce.Member, a.Args[0], n) }
			return []signGuess{{g.Int(r.last), inside}, {g.Int(r.last + 1), inside}}
		}
	}
	return nil
}

// hasEitherSign guesses that of a term with a value of a function, or with an inner product that is no square.
func (s *solver) hasEitherSign(term node) bool {
	return slices.ContainsFunc(s.AtomsIn(term), func(n node) bool {
		a := s.Atom(n)
		return a.Kind == reduce.Value || a.Kind == reduce.Total && !s.isRunning(n) && s.G.Op(a.Body()) != expr.OpPowInt
	})
}

func (u *unroller) isLinear() bool {
	return !u.mentions(u.goal.Show, reduce.Norm) && !slices.ContainsFunc(u.datedIn(u.goal.Show), func(d dated) bool {
		return (isFold(d.kind) || d.kind == reduce.Row) && u.Sort(d.atom) == numberSort && !u.entersLinearly(d.atom, u.goal.Show)
	})
}

// entersLinearly reports whether an inequality has an atom only times factors that do not change from step to step.
func (s *solver) entersLinearly(atom, c node) bool {
	linear := s.G.Op(c) == expr.OpLess || s.G.Op(c) == expr.OpLessEq
	s.Walk(s.G.Args(c), func(n node) bool {
		switch op, args := s.G.Op(n), s.G.Args(n); {
		case n == atom || !s.occurs(atom, n):
			return false
		case op == expr.OpMul:
			linear = linear && (s.hasOnlySymbols(args[0]) || s.hasOnlySymbols(args[1]))
		case op == expr.OpDiv:
			linear = linear && s.hasOnlySymbols(args[1])
		default:
			linear = linear && (op == expr.OpAdd || op == expr.OpSub || op == expr.OpNeg)
		}
		return true
	})
	return linear
}
