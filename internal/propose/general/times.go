package general

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

var numberSort = reduce.Sort{Shape: reduce.Number, Length: expr.None}

// instant is an index, as a base plus a constant. The base of a constant is 0.
type instant struct {
	base   node
	offset int64
}

func (m instant) plus(k int64) instant { return instant{m.base, m.offset + k} }

// instantOf reads sums and differences of integers and symbols. Anything else is its own base.
func (s *solver) instantOf(index node) instant {
	m, counts := instant{base: s.G.Int(0)}, map[node]int64{}
	var add func(n node, sign int64)
	add = func(n node, sign int64) {
		k, isConstant := s.G.IntValue(n)
		switch op, args := s.G.Op(n), s.G.Args(n); {
		case isConstant && k == int64(int32(k)):
			m.offset += sign * k
		case op == expr.OpAdd:
			add(args[0], sign)
			add(args[1], sign)
		case op == expr.OpSub:
			add(args[0], sign)
			add(args[1], -sign)
		default:
			if counts[n] += sign; counts[n] == 0 {
				delete(counts, n)
			}
		}
	}
	add(index, 1)
	for n, count := range counts {
		if m.base = n; count != 1 || len(counts) > 1 {
			return instant{base: index}
		}
	}
	return m
}

// index is the one spelling of an instant.
func (s *solver) index(m instant) node {
	if m.offset < 0 {
		return s.G.Sub(m.base, s.G.Int(-m.offset))
	}
	return s.G.Add(m.base, s.G.Int(m.offset))
}

func (s *solver) shifted(index node, k int64) node { return s.index(s.instantOf(index).plus(k)) }

// difference reads a comparison of two integers as "lesser <= greater".
func (s *solver) difference(g goal, c node) (lesser, greater instant, ok bool) {
	op := s.G.Op(c)
	if op != expr.OpLess && op != expr.OpLessEq {
		return lesser, greater, false
	}
	lesser, greater = s.instantOf(s.G.Arg(c, 0)), s.instantOf(s.G.Arg(c, 1))
	if op == expr.OpLess {
		lesser.offset++
	}
	isWhole := func(n node) bool {
		return s.G.IsInt(n, 0) || s.G.Op(n) == expr.OpVar && slices.Contains(g.Facts, s.G.IsInteger(n))
	}
	return lesser, greater, isWhole(lesser.base) && isWhole(greater.base)
}

// lead is the greatest k for which the facts about differences give from + k <= to.
func (s *solver) lead(g goal, from, to node) (k int64, ok bool) {
	var edges [][2]instant
	for _, fact := range g.Facts {
		if lesser, greater, ok := s.difference(g, fact); ok {
			edges = append(edges, [2]instant{lesser, greater})
		}
	}
	leads := map[node]int64{from: 0}
	for range edges {
		for _, e := range edges {
			if before, ok := leads[e[0].base]; ok {
				known, seen := leads[e[1].base]
				if !seen {
					known = math.MinInt64
				}
				leads[e[1].base] = max(known, before+e[0].offset-e[1].offset)
			}
		}
	}
	k, ok = leads[to]
	return k, ok
}

// ordered reports whether each index is at most the next, by the facts about differences.
func (s *solver) ordered(g goal, indices ...node) bool {
	for i := 1; i < len(indices); i++ {
		a, b := s.instantOf(indices[i-1]), s.instantOf(indices[i])
		if k, ok := s.lead(g, a.base, b.base); (!ok || a.offset > k+b.offset) && !s.Knows(g, s.G.LessEq(indices[i-1], indices[i])) {
			return false
		}
	}
	return true
}

// series is what changes from step to step: a seq, the entries of a vector, or a running sum, product or maximum.
type series struct {
	kind     reduce.Kind
	of, body node
}

// dated is the value of a series at an instant.
type dated struct {
	atom node
	series
	instant
}

func isFold(k reduce.Kind) bool {
	return k == reduce.Total || k == reduce.Product || k == reduce.Greatest
}

// isEntrywise reports whether a binder over a range only reads the entries of vectors of that length.
func (s *solver) isEntrywise(binder node) bool {
	a := s.Atom(binder)
	is := s.G.IsInt(a.Args[0], 1)
	s.Walk([]node{a.Body()}, func(n node) bool {
		if e := s.Atom(n); e.Kind == reduce.Entry && e.Args[1] == a.Variable() && s.Sort(e.Args[0]).Length == a.Args[1] {
			return false
		}
		is = is && n != a.Variable()
		return is && !s.IsClosed(n)
	})
	return is
}

// overSteps reports whether a binder over a range runs through the steps, and not through the coordinates.
func (s *solver) overSteps(binder node) bool {
	return !s.isEntrywise(binder) || slices.Contains(s.horizons.clocks, s.instantOf(s.Atom(binder).Args[1]).base)
}

func (s *solver) isRunning(n node) bool {
	a := s.Atom(n)
	return s.horizons != nil && isFold(a.Kind) && (a.Kind != reduce.Total || s.occurs(a.Variable(), a.Body())) && s.overSteps(n)
}

// datedIn lists the outermost values of series in some terms.
func (s *solver) datedIn(terms ...node) (found []dated) {
	s.Walk(terms, func(n node) bool {
		switch a := s.Atom(n); {
		case a.Kind == "" || !s.IsClosed(n):
			return true
		case a.Kind == reduce.Row, a.Kind == reduce.Entry:
			found = append(found, dated{n, series{a.Kind, a.Args[0], expr.None}, s.instantOf(a.Args[1])})
		case s.isRunning(n):
			found = append(found, dated{n, series{a.Kind, a.Args[0], a.Body()}, s.instantOf(a.Args[1])})
		default:
			return true
		}
		return false
	})
	return found
}

// valueAt is the series of a value at another index.
func (s *solver) valueAt(d dated, index node) node {
	if !isFold(d.kind) {
		return s.Make(d.kind, d.of, index)
	}
	return s.Bind(d.kind, reduce.Between(d.of, index), func(i node) node { return s.Open(d.atom, i) })
}

// probe stands for the variable of a binder that is looked into. No claim has its name.
func (s *solver) probe() node { return s.Symbol("?", numberSort) }

// pattern lists the values that the body of a binder reads at its variable.
func (s *solver) pattern(binder node) []dated {
	if _, ok := s.horizons.patterns[binder]; !ok {
		s.horizons.patterns[binder] = slicex.Filter(s.datedIn(s.Open(binder, s.probe())), func(d dated) bool { return d.base == s.probe() })
	}
	return s.horizons.patterns[binder]
}

// window gives the least and the greatest offset of the values that are like d, itself among them.
func window(all []dated, d dated) (least, greatest int64) {
	least, greatest = d.offset, d.offset
	for _, other := range all {
		if other.series == d.series && other.base == d.base {
			least, greatest = min(least, other.offset), max(greatest, other.offset)
		}
	}
	return least, greatest
}

// recurrence is the facts of a seq: its starting terms in order, and its rule, which gives the term at its variable plus offset.
type recurrence struct {
	starts              []node
	rule                node
	first, last, offset int64
}

func (s *solver) recurrence(g goal, seq node) (r recurrence, ok bool) {
	for _, truth := range s.held(g, reduce.Follows) {
		if k, constant := s.G.IntValue(s.Atom(truth).Args[1]); constant && s.Atom(truth).Args[0] == seq && (r.starts == nil || k == r.last+1) {
			r.starts, r.last, r.first = append(r.starts, truth), k, k-int64(len(r.starts))
		}
	}
	for _, truth := range s.held(g, reduce.All) {
		if body := s.Atom(truth).Body(); s.G.Op(body) == expr.OpOr && s.TruthIn(s.G.Arg(body, 1)) != expr.None {
			if a := s.Atom(s.TruthIn(s.G.Arg(body, 1))); a.Kind == reduce.Follows && a.Args[0] == seq {
				r.rule, r.offset, ok = truth, s.instantOf(a.Args[1]).offset, true
			}
		}
	}
	return r, ok && r.starts != nil
}

// ruleFor is the right side of a rule, for the term at an instant whose base is no constant.
func (s *solver) ruleFor(r recurrence, m instant) node {
	return s.Atom(s.TruthIn(s.G.Arg(s.Open(r.rule, s.index(m.plus(-r.offset))), 1))).Args[2]
}
