package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// sums is what the search for inequalities at one index remembers.
type sums struct {
	signs   map[signKey]node
	atoms   map[node][]node
	scalars map[scalarKey][]kernel.Record
	// standsFor has the total that each of some symbols stands for.
	standsFor map[node]node
	// reasons has the steps that an outline tells of, each with what may follow its heading.
	reasons map[node]string
	// averaged is the range of the means in the program that is being made.
	averaged reduce.Scope
	// inSums says that the search is under way, and sumsWork is what it has taken. fitWork is that of the programs that failed.
	inSums            bool
	sumsWork, fitWork int64
	// patience counts the inequalities that the scalar prover has failed on at length.
	patience int
}

// sumsBudget is for all the goals of a claim. The dearest claim of the tests takes about half.
const sumsBudget = 50_000_000

// entries proves a goal that reads the entries of vectors, or has means, by an inequality at one index.
func (s *solver) entries(g goal, st state) (p *proof, applied bool) {
	own := s.readsEntries(g.Show) || s.isTranscendental(g.Show)
	if truth := s.TruthIn(g.Show); truth != expr.None || s.isAboutPsi(g.Show) || !own && !slices.ContainsFunc(g.Facts, s.readsEntries) {
		return nil, false
	}
	if s.horizons != nil && !s.inSums && !slices.ContainsFunc(s.find([]node{g.Show}, reduce.Total, reduce.Greatest, reduce.Product), func(n node) bool {
		return s.readsEntries(n) && (!s.horizons.hasSeqs || !s.isRunning(n))
	}) {
		return nil, false
	}
	if s.signs == nil {
		s.sums = sums{signs: map[signKey]node{}, atoms: map[node][]node{}, scalars: map[scalarKey][]kernel.Record{}, standsFor: map[node]node{}, reasons: map[node]string{}}
	}
	if s.inSums {
		p = s.summed(g, st)
	} else if before := s.Meter.Work(); s.sumsWork < sumsBudget {
		s.inSums = true
		_ = s.Try(sumsBudget-s.sumsWork, func() { p = s.summed(g, st) }) // no proof is the answer whatever stopped it
		s.inSums, s.sumsWork = false, s.sumsWork+s.Meter.Work()-before
		s.Meter.Poll()
	}
	return p, p != nil || (own && s.horizons == nil || s.inSums) && !s.hasGeometry(g)
}

// hasGeometry reports whether multipliers for inner products might prove what the sums did not.
func (s *solver) hasGeometry(g goal) bool {
	return len(s.find([]node{g.Show}, reduce.Value, reduce.Gradient, reduce.Prox, reduce.Project)) > 0 ||
		slices.ContainsFunc(s.AtomsIn(g.Show), func(n node) bool { return s.Atom(n).Kind == reduce.Norm || s.isInnerProduct(n) }) &&
			!slices.ContainsFunc(s.AtomsIn(g.Show), func(n node) bool { return s.Atom(n).Kind != reduce.Entry && s.readsEntries(n) })
}

// isTranscendental reports whether a total stands under a function that multipliers cannot see through.
func (s *solver) isTranscendental(c node) bool {
	return slices.ContainsFunc(s.G.Reachable(c), func(n node) bool {
		op := s.G.Op(n)
		return (op.IsUnary() && op > expr.OpSqrt || op == expr.OpPow) && s.mentions(n, reduce.Total, reduce.Norm)
	})
}

// readsEntries reports whether a term sees more of its vectors than their inner products.
func (s *solver) readsEntries(n node) (found bool) {
	s.Walk([]node{n}, func(m node) bool {
		switch a := s.Atom(m); a.Kind {
		case reduce.Greatest, reduce.Every, reduce.Product:
			found = true
		case reduce.Entry:
			found = found || s.IsClosed(m)
		case reduce.Total:
			found = found || !s.isInnerProduct(m)
		}
		return !found
	})
	return found
}

func (s *solver) isInnerProduct(n node) bool {
	a := s.Atom(n)
	if a.Kind != reduce.Total {
		return false
	}
	var degree func(n node) int
	const other = 3
	degree = func(n node) int {
		switch op, args := s.G.Op(n), s.G.Args(n); {
		case !s.occurs(a.Variable(), n):
			return 0
		case s.Atom(n).Kind == reduce.Entry && !s.occurs(a.Variable(), s.Atom(n).Args[0]):
			return 1
		case op == expr.OpNeg, (op == expr.OpAdd || op == expr.OpSub) && degree(args[0]) == degree(args[1]), op == expr.OpDiv && degree(args[1]) == 0:
			return degree(args[0])
		case op == expr.OpMul:
			return degree(args[0]) + degree(args[1])
		case op == expr.OpPowInt && s.G.Aux(n) > 0:
			return s.G.Aux(n) * degree(args[0])
		case op == expr.OpIf && s.IsClosed(args[0]):
			return max(degree(args[1]), degree(args[2]))
		}
		return other
	}
	return degree(a.Body()) == 2
}

// summed takes a goal apart, gives names and values to its totals, and then looks for what to sum.
func (s *solver) summed(g goal, st state) *proof {
	if st.depth++; st.depth > mostDepth {
		return nil
	}
	for _, try := range []tactic{
		(*solver).infinities, (*solver).unweighted, (*solver).atOneIndex, (*solver).products, (*solver).fixedTotals, (*solver).maxima, (*solver).outerPieces,
		(*solver).means, (*solver).hints, (*solver).norms, (*solver).naming, (*solver).bySigns, (*solver).regularity, (*solver).directions, (*solver).termwise,
		(*solver).arguments,
	} {
		if p, applied := try(s, g, st); applied {
			return p
		}
	}
	return nil
}

// next takes some moves, and goes on with summed.
func (s *solver) next(g goal, st state, moves ...move) (*proof, bool) {
	reached := false
	p := s.steps(g, st, moves, func(next goal) *proof { reached = true; return s.summed(next, st) })
	return p, reached || p != nil
}

// atOneIndex tries a goal as it stands, with what the hypotheses say at its indices.
func (s *solver) atOneIndex(g goal, st state) (*proof, bool) {
	if len(s.undecided(g, g.Show)) > 0 {
		return nil, false
	}
	p := s.viewOf(g).decide(st)
	return p, p != nil
}

// products makes each product of positive terms the exponential of a total.
func (s *solver) products(g goal, st state) (*proof, bool) {
	for _, n := range s.AtomsIn(s.comparisons(g)...) {
		if s.Atom(n).Kind == reduce.Product && !st.has(n) {
			st = st.after(n)
			if p, applied := s.replacing(g, st, []move{by(reduce.Exponentiate, n)}, n, s.Exponential(n)); applied {
				return p, true
			}
		}
	}
	return nil, false
}

// fixedTotals puts its value in place of each total that a hypothesis gives one, such as that of some probabilities.
func (s *solver) fixedTotals(g goal, st state) (*proof, bool) {
	v := s.viewOf(g)
	for _, c := range v.facts {
		if s.G.Op(c.fact) != expr.OpEqual || st.has(c.fact) || c.moves != nil && !s.mentions(g.Show, reduce.Total) {
			continue
		}
		for k, total := range s.G.Args(c.fact) {
			if value := s.G.Arg(c.fact, 1-k); s.Atom(total).Kind == reduce.Total && s.hasOnlySymbols(value) {
				if p, applied := s.replacing(g, st.after(c.fact), c.moves, total, value); applied {
					return p, true
				}
			}
		}
	}
	return nil, false
}

// replacing takes some moves that show a total to have a value, and puts that in its place.
func (s *solver) replacing(g goal, st state, moves []move, total, value node) (*proof, bool) {
	return s.next(g, st, slices.Concat(moves, s.replacement(g, total, value))...)
}

// replacement first shows what the normal form of the total needs, since every later step would owe that.
func (s *solver) replacement(g goal, total, value node) []move {
	owed := s.Scalar(g.Showing(s.G.LessEq(total, value)), nil).Owed
	return append(slicex.Map(owed, func(debt goal) move { return by(reduce.Have, debt.Show) }), by(reduce.Replace, total, value))
}

// maxima bounds every entry by each maximum, and names an index at which it is reached unless it only helps by being large.
func (s *solver) maxima(g goal, st state) (*proof, bool) {
	for _, n := range s.find(roots(g), reduce.Greatest) {
		if st.has(n) {
			continue
		}
		st = st.after(n)
		p, applied := s.step(g, st, by(reduce.Meaning, n), func(next goal) *proof {
			if slope := s.G.Diff(s.gapOf(g.Show), n); slope != expr.None && s.G.IsPositive(slope) && !slices.ContainsFunc(s.AtomsIn(roots(g)...), func(atom node) bool {
				return atom != n && s.occurs(n, atom)
			}) && !slices.Contains(s.AtomsIn(g.Facts...), n) {
				return s.summed(next, st.after(next.Facts[len(g.Facts):]...))
			}
			return s.prove(next, st)
		})
		if applied {
			return p, true
		}
	}
	return nil, false
}

// gapOf is the greater side of a comparison less the lesser, and 0 for any other condition.
func (s *solver) gapOf(c node) node {
	if !s.G.Op(c).IsComparison() {
		return s.G.Int(0)
	}
	return s.G.Sub(s.G.Arg(c, 1), s.G.Arg(c, 0))
}

func (s *solver) bySigns(g goal, st state) (*proof, bool) {
	v := s.viewOf(g)
	terms := []node{v.z.Normal(g.Show)}
	if s.mentions(terms[0], reduce.Entry) {
		terms = append(terms, v.allTotals()...)
	}
	if st.aside > 0 && !s.mentions(terms[0], reduce.Entry) { // a side condition may follow from the bounds of the entries
		for _, scope := range v.scopes(false) {
			v = v.with(v.summation(scope).summedFacts(false)...)
		}
	}
	p := v.withSigns(true, terms...).decide(st)
	return p, p != nil
}

// regularity shows that what stands under a root or a logarithm has the right sign, where that takes a sum of its own.
func (s *solver) regularity(g goal, st state) (*proof, bool) {
	v := s.viewOf(g)
	show := v.z.Normal(g.Show)
	region := v.withSigns(false, show).region(show)
	for _, need := range s.Regular(show) {
		if s.G.Op(need) == expr.OpNot && s.G.IsInt(s.G.Arg(s.G.Arg(need, 0), 1), 0) {
			need = s.G.Less(s.G.Int(0), s.G.Arg(s.G.Arg(need, 0), 0))
		}
		if !s.G.Op(need).IsComparison() || s.saysFinite(need) || st.has(need) || region.Seems(need) {
			continue
		}
		st = st.after(need)
		for _, c := range with([]node{need}, s.G.LessEq(s.G.Arg(need, 0), s.G.Arg(need, 1))) {
			if s.Knows(g, c) || region.Seems(c) {
				continue
			}
			if p, applied := s.next(g, st, by(reduce.Have, c)); applied {
				return p, true
			}
		}
	}
	return nil, false
}

// directions shows an equation as two inequalities, and that two numbers differ by their order.
func (s *solver) directions(g goal, st state) (*proof, bool) {
	finish := func(next goal) *proof { return s.viewOf(next).decide(st) }
	switch args := s.G.Args(g.Show); s.G.Op(g.Show) {
	case expr.OpEqual:
		if p, applied := s.fubini(g, st); applied {
			return p, true
		}
		return s.steps(g, st, []move{by(reduce.Have, s.G.LessEq(args[0], args[1])), by(reduce.Have, s.G.LessEq(args[1], args[0]))}, finish), true
	case expr.OpNot:
		return s.alternatives(g, st)
	}
	return nil, false
}
