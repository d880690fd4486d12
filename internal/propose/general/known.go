package general

import (
	"cmp"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/general/floats"
)

// view is a goal in normal form, with the facts about numbers that it has or that a few moves would add.
type view struct {
	*solver
	goal  goal
	z     *reduce.Normalizer
	facts []candidate
	// normals has the normal form of each fact.
	normals []node
	// indices are those at which the facts about all indices are stated. The last may be new to the goal.
	indices []node
}

// viewOf has the goal's own facts, and those about all indices at each index that it names.
func (s *solver) viewOf(g goal, more ...node) *view {
	v := &view{solver: s, goal: g, z: s.Normalizer(g)}
	s.Walk(roots(g), func(n node) bool {
		if a := s.Atom(n); (a.Kind == reduce.Entry || a.Kind == reduce.Row) && s.IsClosed(a.Args[1]) {
			v.indices = with(v.indices, a.Args[1])
		}
		return true
	})
	v.indices = with(v.indices, more...)
	for _, fact := range g.Facts {
		v.learn(candidate{fact: fact})
	}
	return v
}

// learnWork is the price of stating one fact.
const learnWork = 100

func (v *view) learn(c candidate) {
	switch truth := v.TruthIn(c.fact); {
	case truth != expr.None && v.Atom(truth).Kind == reduce.Every:
		ends := v.ScopeOf(v.Atom(truth)).Range
		for _, i := range v.indices {
			if v.Knows(v.goal, v.InRange(ends[0], ends[1], i)) {
				for _, part := range v.G.Conjuncts(v.Open(truth, i)) {
					v.learn(candidate{fact: part, moves: append(slices.Clip(c.moves), by(reduce.Instance, truth, i))})
				}
			}
		}
	case v.saysDefined(c.fact), c.moves != nil && v.Knows(v.goal, c.fact):
	case v.isScalar(v.normal(c)) && v.G.Op(v.normal(c)) != expr.OpTrue && !v.saysFinite(v.normal(c)):
		if v.Meter.Spend(learnWork); !slices.Contains(v.normals, v.normal(c)) {
			v.facts, v.normals = append(v.facts, c), append(v.normals, v.normal(c))
		}
	}
}

func (v *view) normal(c candidate) node { return v.z.Normal(c.fact) }

func (s *solver) saysFinite(c node) bool {
	return s.G.Op(c) == expr.OpLess && (s.G.IsInf(s.G.Arg(c, 0), -1) || s.G.IsInf(s.G.Arg(c, 1), 1))
}

// with is the view with more facts.
func (v *view) with(more ...candidate) *view {
	wider := *v
	wider.facts, wider.normals = slices.Clip(v.facts), slices.Clip(v.normals)
	for _, c := range more {
		wider.learn(c)
	}
	return &wider
}

// inside is the view at one more index, of which only the range is known.
func (v *view) inside(scope reduce.Scope) (_ *view, i node) {
	g := v.goal
	i = v.freshIndex(g)
	g.Facts = with(g.Facts, v.G.Conjuncts(v.InRange(scope.Range[0], scope.Range[1], i))...)
	return v.viewOf(g, append(slices.Clip(v.indices), i)...).with(v.facts...), i
}

func (s *solver) freshIndex(g goal) node {
	taken := slicex.Map(s.find(roots(g), reduce.NumberSymbol, reduce.VectorSymbol), func(n node) string { return s.Atom(n).Name })
	for primes := ""; ; primes += "'" {
		for _, name := range []string{"i", "j", "l"} {
			if i := s.Symbol(name+primes, s.Sort(s.G.Int(0))); !slices.Contains(taken, name+primes) && s.IsFresh(i, g) {
				return i
			}
		}
	}
}

// totalsOf lists the totals that an atom is, or that have been replaced by a formula in it or by a constant.
func (v *view) totalsOf(atoms []node) (totals []node) {
	totals = slicex.Filter(atoms, func(n node) bool { return v.Atom(n).Kind == reduce.Total })
	for _, r := range v.goal.Replacements {
		own := v.AtomsIn(v.z.Normal(r.Old))
		if v.Atom(r.Old).Kind == reduce.Total && !slices.ContainsFunc(own, func(n node) bool { return !slices.Contains(atoms, n) }) {
			totals = with(totals, r.Old)
		}
	}
	return totals
}

// isTotal reports whether an atom is a total, or stands for one or its root.
func (s *solver) isTotal(n node) bool {
	return s.Atom(n).Kind == reduce.Total || s.Atom(n).Kind == reduce.Norm || s.standsFor[n] != 0
}

func (v *view) allTotals() []node { return slicex.Filter(v.AtomsIn(v.normals...), v.isTotal) }

// withSigns adds the signs that the norms and totals in some terms seem to have. With summands, it adds that no term exceeds its total.
func (v *view) withSigns(summands bool, terms ...node) *view {
	g, zero := v.G, v.G.Int(0)
	_, atoms := v.connected(terms...)
	for _, n := range atoms {
		if v.Atom(n).Kind == reduce.Norm {
			v = v.with(candidate{fact: g.LessEq(zero, n), moves: []move{by(reduce.Meaning, n)}})
		}
	}
	for _, total := range v.totalsOf(atoms) {
		sign := v.signOfTerms(total)
		if sign == expr.None {
			continue
		}
		v = v.with(candidate{fact: sign, moves: []move{by(reduce.AddUp, sign)}})
		if summands && g.Arg(sign, 0) == zero {
			v = v.with(candidate{moves: []move{by(reduce.Summand, total)}, fact: v.ForAll(v.ScopeOf(v.Atom(total)), func(i node) node {
				return g.LessEq(v.Open(total, i), total)
			})})
		}
	}
	return v
}

// signOfTerms compares a total with 0 as its terms seem to, or is expr.None.
func (v *view) signOfTerms(total node) node {
	g, zero, scope := v.G, v.G.Int(0), v.ScopeOf(v.Atom(total))
	// Only facts about all indices and about symbols are used, so that the answer serves again and the recursion ends.
	bare := v.goal.Showing(g.LessEq(zero, total))
	bare.Facts = slicex.Filter(bare.Facts, func(fact node) bool { return v.TruthIn(fact) != expr.None || !v.mentions(fact, reduce.Total) })
	key := signKey{total, 0}
	for _, fact := range bare.Facts {
		key.facts = 31*key.facts + uint64(fact)
	}
	if sign, ok := v.signs[key]; ok {
		return sign
	}
	v.signs[key] = expr.None
	inner, i := v.viewOf(bare).inside(scope)
	term := inner.z.Normal(v.Open(total, i))
	for _, n := range slicex.Filter(v.AtomsIn(term), v.isTotal) {
		for _, part := range slicex.Filter(inner.totalsOf([]node{n}), func(part node) bool { return part != total && slices.Contains(v.AtomsIn(inner.z.Normal(part)), n) }) {
			if sign := inner.signOfTerms(part); sign != expr.None {
				inner = inner.with(candidate{fact: sign})
			}
		}
		if v.Atom(n).Kind == reduce.Norm {
			inner = inner.with(candidate{fact: g.LessEq(zero, n)})
		}
	}
	region := inner.region(term)
	hasIndex := v.Knows(v.goal, v.InRange(scope.Range[0], scope.Range[1], scope.Range[0]))
	for _, sign := range []func(n node) node{
		func(n node) node { return g.And(g.Bool(hasIndex), g.Less(zero, n)) },
		func(n node) node { return g.LessEq(zero, n) },
		func(n node) node { return g.LessEq(n, zero) },
	} {
		if region.Seems(sign(term)) && region.Breaking(sign(term)) == nil {
			v.signs[key] = sign(total)
			break
		}
	}
	return v.signs[key]
}

type signKey struct {
	total node
	facts uint64
}

// connected lists the facts that share an atom with some normal terms, or with such a fact, and all their atoms in the order of drawing.
func (v *view) connected(terms ...node) (facts []candidate, atoms []node) {
	atoms = v.AtomsIn(terms...)
	own := slicex.Map(v.normals, v.atomsOf)
	// The range of an index says nothing, unless the index is used as a number.
	idle := slicex.Filter(v.indices, func(i node) bool { return !slices.Contains(atoms, i) && v.Atom(i).IsSymbol() })
	kept, everything := make([]bool, len(own)), len(atoms) == 0
	for grew := true; grew; {
		grew = false
		for k := range own {
			if !kept[k] && !slicex.Overlap(own[k], idle) && (everything || len(own[k]) == 0 || slicex.Overlap(v.links(own[k]), atoms)) {
				kept[k], grew, atoms = true, true, with(atoms, own[k]...)
			}
		}
	}
	for k, c := range v.facts {
		if kept[k] {
			facts = append(facts, c)
		}
	}
	slices.SortFunc(atoms, func(a, b node) int { return cmp.Or(cmp.Compare(v.turn(a), v.turn(b)), cmp.Compare(a, b)) })
	return facts, atoms
}

// hasIndex reports whether an atom, or what it stands for, depends on an index that a step has named.
func (v *view) hasIndex(n node) bool {
	return slices.ContainsFunc(v.indices, func(i node) bool { return v.Atom(i).IsSymbol() && n != i && v.occurs(i, cmp.Or(v.standsFor[n], n)) })
}

// links are the atoms through which a fact bears on a goal. One about some entries does not through its parameters alone.
func (v *view) links(atoms []node) []node {
	if !slices.ContainsFunc(atoms, func(n node) bool { return v.Atom(n).Kind == reduce.Entry }) {
		return atoms
	}
	return slicex.Filter(atoms, func(n node) bool { return !v.Atom(n).IsSymbol() || v.standsFor[n] != 0 })
}

func (s *solver) atomsOf(n node) []node {
	if _, ok := s.atoms[n]; !ok {
		s.atoms[n] = s.AtomsIn(n)
	}
	return s.atoms[n]
}

// turn orders atoms so that each is bounded by those before it: parameters, entries, totals, and last what has a new index.
func (v *view) turn(n node) (turn int) {
	if last := len(v.indices) - 1; last >= 0 && v.occurs(v.indices[last], n) && !v.occurs(v.indices[last], v.goal.Show) {
		turn = 3
	}
	switch a := v.Atom(n); {
	case a.Kind == reduce.Entry:
		return turn + 1
	case !a.IsSymbol() || v.standsFor[n] != 0:
		return turn + 2
	}
	return turn
}

// region is where the facts that bear on some normal terms hold.
func (v *view) region(terms ...node) *floats.Region {
	facts, atoms := v.connected(terms...)
	return v.regionOf(atoms, facts, terms...)
}

func (v *view) regionOf(atoms []node, facts []candidate, terms ...node) *floats.Region {
	r := floats.NewRegion(v.G, v.Meter, atoms, slicex.Map(facts, func(c candidate) node {
		// What stands on both sides of a sum would drown the rest in rounding.
		if _, isSum := v.reasons[c.fact]; isSum && v.G.Op(v.normal(c)).IsComparison() {
			return v.cancelled(v.normal(c))
		}
		return v.normal(c)
	}))
	for _, n := range terms {
		if v.G.Op(n).IsComparison() {
			n = v.G.Sub(v.G.Arg(n, 1), v.G.Arg(n, 0))
		}
		r.Favour(n)
	}
	return r
}

func (s *solver) cancelled(c node) node {
	return s.G.Compare(s.G.Op(c), s.G.Int(0), s.shortest(s.gapOf(c)))
}

func (s *solver) size(n node) int { return len(s.G.Reachable(n)) }

// moved is a term with another in place of a symbol, also inside its atoms.
func (s *solver) moved(n, from, to node) node {
	again := func(part node) node { return s.moved(part, from, to) }
	switch a := s.Atom(n); {
	case n == from:
		return to
	case !s.occurs(from, n):
		return n
	case a.Kind == "":
		return s.G.With(n, slicex.Map(a.Args, again)...)
	case a.Kind.Binds():
		return s.Bind(a.Kind, s.ScopeOf(a), func(x node) node { return again(s.Open(n, x)) })
	default:
		return s.Make(a.Kind, slicex.Map(a.Args, again)...)
	}
}

// totalOver is the total of a term that has the symbol i for its index.
func (s *solver) totalOver(scope reduce.Scope, i, term node) node {
	return s.Bind(reduce.Total, scope, func(j node) node { return s.moved(term, i, j) })
}
