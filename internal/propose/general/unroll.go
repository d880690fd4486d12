package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// unroller turns a goal about a few neighbouring steps into one with no steps in it. It states the hypotheses at those
// steps, writes each later value by the earlier ones, and then makes the earliest values new variables.
type unroller struct {
	*chain
	// stated has the hypotheses with the indices at which they were taken, and stuck the terms that could not be written out.
	stated [][2]node
	stuck  []node
	// back is how many steps are written out beyond those that the goal spans.
	back int64
	// latest is the greatest constant index in the conclusion.
	latest int64
	floors map[node]int64
	names  []reduce.Named
}

const (
	// mostUnrolled bounds the moves of one kind or another for one goal. Eight steps apart of two seqs take half.
	mostUnrolled = 120
	// shortFold is the most terms of a sum or a seq that are written out from its start.
	shortFold = 12
)

// unrolled proves a goal with no induction, but for the signs of the values in it.
func (s *solver) unrolled(g goal, st state, back int64) *proof {
	u := &unroller{chain: s.chain(g, st), back: back, floors: map[node]int64{}}
	for _, d := range slicex.Filter(s.datedIn(g.Show), func(d dated) bool { return s.G.IsInt(d.base, 0) }) {
		u.latest = max(u.latest, d.offset)
	}
	for range mostUnrolled {
		if u.closed || !u.tidy() && !u.state() && !u.writeOut() {
			break
		}
	}
	var symbols []node
	if !u.closed {
		u.addSigns()
		symbols = u.generalize()
	}
	return u.end(func(flat goal) *proof {
		st := state{aside: st.aside, depth: st.depth, induction: induction{flat: true, draft: st.draft}}
		s.Names = append(s.Names, u.names...)
		return s.flat(flat, st, symbols)
	})
}

// speaksOfSteps reports whether a fact is a line of a seq, or holds a condition on all steps.
func (s *solver) speaksOfSteps(fact node) (found bool) {
	s.Walk([]node{fact}, func(n node) bool {
		kind := s.Atom(n).Kind
		found = found || kind == reduce.Follows || kind == reduce.Every && (s.overSteps(n) || !s.occurs(s.Atom(n).Variable(), s.Atom(n).Body()))
		return !found && !s.isRunning(n)
	})
	return found
}

// isAside reports whether a fact is of no use at the instants of the conclusion.
func (u *unroller) isAside() func(fact node) bool {
	bases := append(slicex.Map(u.datedIn(u.goal.Show), func(d dated) node { return d.base }), u.G.Int(0))
	return func(fact node) bool {
		values := u.datedIn(fact)
		near := func(d dated) bool { return slices.Contains(bases, d.base) }
		dated := func(d dated) bool { return !u.G.IsInt(d.base, 0) }
		return u.speaksOfSteps(fact) || slices.ContainsFunc(values, dated) && !slices.ContainsFunc(slicex.Filter(values, dated), near)
	}
}

// inPlay is the conclusion with the facts that are not aside.
func (u *unroller) inPlay() []node {
	return append([]node{u.goal.Show}, slices.DeleteFunc(slices.Clone(u.goal.Facts), u.isAside())...)
}

func (u *unroller) rewrite(old, with node) bool {
	if slices.Contains(u.stuck, old) || !u.chain.rewrite(old, with) {
		u.stuck = append(u.stuck, old)
		return false
	}
	u.rename(old, with)
	return true
}

func (u *unroller) rename(old, with node) {
	for i, name := range u.names {
		u.names[i].Term = u.written(name.Term, old, with)
	}
}

// tidy gives one index its plain spelling, as t for t + 1 - 1.
func (u *unroller) tidy() (changed bool) {
	u.Walk(u.inPlay(), func(n node) bool {
		var indices []node
		switch a := u.Atom(n); {
		case a.Kind == reduce.Row, a.Kind == reduce.Entry:
			indices = a.Args[1:]
		case isFold(a.Kind):
			indices = a.Args[:2]
		case a.Kind == "" && len(a.Args) == 2 && u.G.Op(n) != expr.OpMul && u.IsClosed(n) && len(u.AtomsIn(n)) == 1 && u.countsSteps(u.goal, n):
			indices = []node{n}
		}
		for _, i := range indices {
			changed = changed || u.IsClosed(i) && u.shifted(i, 0) != i && u.rewrite(i, u.shifted(i, 0))
		}
		return !changed
	})
	return changed
}

// state takes the hypotheses about all steps wherever they speak of the values in play, and of no later or earlier ones.
func (u *unroller) state() (changed bool) {
	present := u.datedIn(u.inPlay()...)
	for _, truth := range slicex.Filter(u.held(u.goal, reduce.Every), u.overSteps) {
		pattern, ends := u.pattern(truth), u.Atom(truth).Args
		for _, p := range pattern {
			for _, d := range present {
				at := d.plus(-p.offset)
				i := u.index(at)
				if d.series != p.series || slices.Contains(u.stated, [2]node{truth, i}) || !u.fits(pattern, at, present) || !u.ordered(u.goal, ends[0], i, ends[1]) {
					continue
				}
				u.stated = append(u.stated, [2]node{truth, i})
				if body := u.Open(truth, i); u.G.Op(body) == expr.OpOr && u.isCheap(u.goal, u.st, u.G.Not(u.G.Arg(body, 0))) {
					u.do(reduce.Have, u.G.Not(u.G.Arg(body, 0)))
				}
				changed = u.do(reduce.Instance, truth, i) || changed
			}
		}
	}
	return changed
}

// fits reports whether a hypothesis at an instant stays among the values in play, in each series that it relates to itself.
func (u *unroller) fits(pattern []dated, at instant, present []dated) bool {
	return !slices.ContainsFunc(pattern, func(p dated) bool {
		from, to := window(pattern, p)
		like := slices.IndexFunc(present, func(d dated) bool { return d.series == p.series && d.base == at.base })
		if from == to || like < 0 {
			return false
		}
		least, greatest := window(present, present[like])
		if u.G.IsInt(at.base, 0) {
			// At the start, a hypothesis may reach back to it, or a step past the values that the conclusion has.
			least, greatest = least-shortFold, max(greatest, u.latest+to-from)
		} else if u.back > 0 {
			least = u.floor(present, present[like])
		}
		return at.offset+from < least || at.offset+to > greatest
	})
}

// floor is the earliest offset to which a value is written back. With back set, that is fixed when it is first asked for.
func (u *unroller) floor(present []dated, d dated) int64 {
	least := d.offset
	for _, other := range present {
		if other.base == d.base && !isFold(other.kind) && (other.kind == d.kind) {
			if _, isSeq := u.recurrence(u.goal, other.of); isSeq || other.series == d.series {
				least = min(least, other.offset)
			}
		}
	}
	if _, ok := u.floors[d.base]; !ok || u.back == 0 {
		u.floors[d.base] = least - u.back
	}
	return u.floors[d.base]
}

// writeOut puts one value in terms of earlier ones. Sums go first, since their last terms bring in more values.
func (u *unroller) writeOut() bool {
	present := u.datedIn(u.inPlay()...)
	slices.SortStableFunc(present, func(a, b dated) int { return int(b.offset - a.offset) })
	present = slicex.Filter(present, func(d dated) bool { return !slices.Contains(u.stuck, d.atom) })
	return slices.ContainsFunc(present, func(d dated) bool { return isFold(d.kind) && u.peel(d, present) }) ||
		slices.ContainsFunc(present, func(d dated) bool { return d.kind == reduce.Row && u.recur(d, present) })
}

func (u *unroller) peel(d dated, present []dated) bool {
	lo, hi := u.instantOf(d.of), u.index(d.instant)
	least, _ := window(present, d)
	switch short := lo.base == d.base && d.offset-lo.offset < shortFold; {
	case d.kind == reduce.Greatest:
		return false
	case short && d.offset < lo.offset:
		neutral := u.G.Int(0)
		if d.kind == reduce.Product {
			neutral = u.G.Int(1)
		}
		return u.do(reduce.Empty, d.atom) && u.rewrite(d.atom, neutral)
	case (short || d.offset > least) && u.ordered(u.goal, d.of, hi):
		return u.do(reduce.Last, d.atom) && u.rewrite(d.atom, u.WithoutLast(d.atom))
	}
	return false
}

func (u *unroller) recur(d dated, present []dated) bool {
	r, ok := u.recurrence(u.goal, d.of)
	constant, i := u.G.IsInt(d.base, 0), u.index(d.instant)
	switch {
	case !ok, constant && (d.offset < r.first || d.offset > r.last+shortFold):
		return false
	case constant && d.offset <= r.last:
		return u.follow(d, r.starts[d.offset-r.first])
	case !u.ordered(u.goal, u.G.Int(r.last+1), i):
		return false
	case !constant:
		floor := u.floor(present, d)
		if d.offset <= floor || slices.ContainsFunc(u.datedIn(u.ruleFor(r, d.instant)), func(read dated) bool {
			return read.series == d.series && read.base == d.base && read.offset < floor
		}) {
			return false
		}
	}
	at := u.index(d.plus(-r.offset))
	follows := u.Open(r.rule, at)
	if u.G.Op(follows) == expr.OpOr {
		u.do(reduce.Have, u.G.Not(u.G.Arg(follows, 0)))
		follows = u.G.Arg(follows, 1)
	}
	if !u.do(reduce.Instance, r.rule, at) || u.closed {
		return u.closed
	}
	// The rule gives its term as t - 1 + 1.
	if spelled := u.Atom(u.TruthIn(follows)).Args[1]; spelled != i && u.rewrite(spelled, i) {
		follows = u.written(follows, spelled, i)
	}
	return u.follow(d, u.TruthIn(follows))
}

func (u *unroller) follow(d dated, follows node) bool {
	if !u.do(reduce.Meaning, follows) {
		u.stuck = append(u.stuck, d.atom)
		return false
	}
	u.names = append(u.names, reduce.Named{Name: u.spelling(d.atom), Term: d.atom})
	// Without the line, the term is gone from the goal. That of a starting term stays, since it says where the seq starts.
	if r, _ := u.recurrence(u.goal, d.of); !slices.Contains(r.starts, follows) {
		u.forget(func(fact node) bool { return fact == u.Holds(follows) })
	}
	return u.rewrite(d.atom, u.Atom(follows).Args[2])
}

func (s *solver) spelling(n node) string {
	return (&printer{Terms: s.Terms, z: s.Normalizer(goal{}), random: s.random, isRunning: s.isRunning}).text(n)
}

// generalize gives each value that is left a symbol, and forgets what is then of no use.
func (u *unroller) generalize() (symbols []node) {
	aside := u.isAside()
	u.forget(func(fact node) bool { return aside(fact) || u.saysDefined(fact) || u.occurs(u.G.Inf(), fact) })
	symbol := func(n node) {
		if x := u.named(u.goal, u.Sort(n), u.spelling(n)); u.do(reduce.Generalize, n, x) {
			symbols = append(symbols, x)
			u.rename(n, x)
		}
	}
	for _, power := range u.alignPowers() {
		// The graph folds the sign of a power such as 2^t away, so it is carried as -p < p.
		byForm := u.G.IsPositive(power) && u.do(reduce.Have, u.G.Less(u.G.Neg(power), power))
		if symbol(power); byForm && len(symbols) > 0 {
			x := symbols[len(symbols)-1]
			u.do(reduce.Have, u.G.Less(u.G.Int(0), x))
			u.forget(func(fact node) bool { return fact == u.G.Less(u.G.Neg(x), x) })
		}
	}
	for range mostUnrolled {
		values := u.datedIn(roots(u.goal)...)
		if len(values) == 0 || u.closed {
			break
		}
		// A sum may hold another value, and would then lose its name.
		symbol(slices.MaxFunc(values, func(a, b dated) int { return int(a.atom - b.atom) }).atom)
	}
	isRange := func(fact node) bool {
		_, _, ok := u.difference(u.goal, fact)
		return ok || len(u.AtomsIn(fact)) == 1 && u.hasOnlySymbols(fact)
	}
	idle := func(fact node) bool { return u.occurs(u.G.Inf(), fact) }
	used := u.find(append(slicex.Filter(u.goal.Facts, func(fact node) bool { return !isRange(fact) && !idle(fact) }), u.goal.Show), reduce.NumberSymbol)
	u.forget(func(fact node) bool {
		_, _, ok := u.difference(u.goal, fact)
		return idle(fact) || ok && len(u.AtomsIn(fact)) > 1 && slices.ContainsFunc(u.AtomsIn(fact), func(n node) bool { return !slices.Contains(used, n) })
	})
	return symbols
}
