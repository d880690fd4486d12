package general

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/combine"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// program is a comparison with the facts that might prove it, as a problem for the semidefinite solver.
type program struct {
	*solver
	goal goal
	z    *reduce.Normalizer
	// facts are the goal's own, which have no moves, and then the candidates.
	facts []candidate
	// reduced has a step for each of them. Its atoms include every inner product of the leaves.
	reduced reduce.Reduced
	// leaves has the vectors of each Gram matrix.
	leaves  [][]node
	reading combine.Reading
}

// mostPrograms ends a search that splits into too many cases. The claims of the tests need fewer than a third as many.
const mostPrograms = 150

// program looks for multipliers among ever more candidates.
func (s *solver) program(g goal, st state) (*proof, bool) {
	if !s.isComparison(g.Show) {
		return nil, false
	}
	z, tried := s.Normalizer(g), -1
	var last *program
	for r := ownPoints; r <= helpfulPoints && s.programs < mostPrograms; r++ {
		candidates := s.candidates(g, st, z, r)
		if len(candidates) == tried {
			continue
		}
		tried = len(candidates)
		s.programs++
		if p := s.byTextbook(g, st, z, candidates); p != nil {
			return p, true
		}
		p := s.newProgram(g, st, z, slicex.Filter(candidates, func(c candidate) bool { return c.style != parabolas }))
		c, err := p.solve(multipliers.Thorough)
		if large := (*multipliers.TooLargeError)(nil); errors.As(err, &large) {
			if r == ownPoints {
				s.tooLarge = err
			}
			break
		}
		switch {
		case c != nil && c.IsComplete():
			if done := p.finish(st, c); done != nil {
				return done, true
			}
		case c != nil:
			return p.splitFace(st, c)
		case !errors.Is(err, multipliers.ErrFails):
			// The facts seem to be enough, so more of them would only cost time.
			return nil, false
		}
		last = cmp.Or(last, p)
	}
	if last != nil && st.aside == 0 {
		s.failed = last
	}
	return nil, false
}

// byTextbook tries the inequalities that a textbook starts from, with multipliers of low degree:
// Cauchy-Schwarz in place of all squares, and then the bounds by parabolas.
func (s *solver) byTextbook(g goal, st state, z *reduce.Normalizer, candidates []candidate) *proof {
	brief := func(p *program) *proof {
		if c, _ := p.solve(multipliers.Options{MaxRaise: 1}); c != nil && c.IsComplete() {
			return p.finish(st, c)
		}
		return nil
	}
	simple := slicex.Filter(candidates, func(c candidate) bool { return c.style != interpolating })
	if bounds := s.cauchySchwarz(g); len(bounds) > 0 {
		p := s.newProgram(g, st, z, append(bounds, simple...))
		p.leaves = nil
		if done := brief(p); done != nil {
			return done
		}
	}
	if slices.ContainsFunc(candidates, func(c candidate) bool { return c.style == parabolas }) {
		return brief(s.newProgram(g, st, z, simple))
	}
	return nil
}

func (s *solver) newProgram(g goal, st state, z *reduce.Normalizer, candidates []candidate) *program {
	p := &program{solver: s, goal: g, z: z}
	var ofNumbers []int
	for i, fact := range g.Facts {
		switch {
		case !s.isComparison(fact), slices.Contains(st.spare, fact), s.isMeaning(fact):
		case slices.ContainsFunc(s.AtomsIn(fact), func(n node) bool { return !s.Atom(n).IsSymbol() }):
			p.add(candidate{fact: fact})
		default:
			ofNumbers = append(ofNumbers, i)
		}
	}
	for _, c := range candidates {
		p.add(c)
	}
	atoms := s.AtomsIn(p.normalForms()...)
	for i := 0; i < len(atoms); i++ {
		if n := atoms[i]; s.Atom(n).Kind == reduce.Norm {
			squared := s.G.Equal(s.G.Square(n), s.Squared(s.Atom(n).Args[0]))
			for _, fact := range []node{s.G.LessEq(s.G.Int(0), n), squared} {
				p.add(candidate{fact: fact, moves: []move{by(reduce.Meaning, n)}})
			}
			atoms = with(atoms, s.AtomsIn(z.Normal(squared))...)
		}
	}
	// The ranges come first, so that the parameters are numbered as the claim brings them in.
	ranges := slicex.Map(s.connected(g, z, ofNumbers, atoms), func(i int) candidate { return candidate{fact: g.Facts[i]} })
	p.facts = append(ranges, p.facts...)
	atoms = s.AtomsIn(p.normalForms()...)
	symbols := slicex.Filter(atoms, func(n node) bool { return s.Atom(n).IsSymbol() })
	first := slices.Concat(symbols, slicex.Filter(atoms, func(n node) bool { return s.Atom(n).Kind == reduce.Norm }), p.findLeaves(atoms))
	if p.isNonlinear() {
		for _, leaf := range slices.Concat(p.leaves...) {
			p.add(p.square(leaf))
		}
	}
	all := g
	all.Facts = slices.Concat(g.Facts, slicex.Map(p.facts, func(c candidate) node { return c.fact }))
	places := make([]int, len(p.facts))
	for i := range places {
		places[i] = len(g.Facts) + i
	}
	p.reduced = s.Scalar(all, places, first...)
	return p
}

// add leaves out a fact that says nothing new.
func (p *program) add(c candidate) {
	normal := p.z.Normal(c.fact)
	if p.G.Op(normal) != expr.OpTrue && !slices.ContainsFunc(p.facts, func(known candidate) bool { return p.z.Normal(known.fact) == normal }) {
		p.facts = append(p.facts, c)
	}
}

func (p *program) square(v node) candidate {
	return candidate{fact: p.G.LessEq(p.G.Int(0), p.Squared(v)), moves: []move{by(reduce.Sum, p.Squared(v))}}
}

// isNonlinear reports whether inner products are multiplied or divided by. They are then parameters, which need their signs.
func (p *program) isNonlinear() (found bool) {
	has := func(n node) bool { return p.mentions(n, reduce.Total) }
	p.Walk(roots(p.goal), func(n node) bool {
		switch args := p.G.Args(n); p.G.Op(n) {
		case expr.OpMul:
			found = found || has(args[0]) && has(args[1])
		case expr.OpDiv, expr.OpPowInt, expr.OpSqrt:
			found = found || has(args[len(args)-1])
		}
		return p.G.Op(n) != expr.OpVar
	})
	return found
}

func (p *program) normalForms() []node {
	return append(slicex.Map(p.facts, func(c candidate) node { return p.z.Normal(c.fact) }), p.z.Normal(p.goal.Show))
}

func (s *solver) normsIn(z *reduce.Normalizer, c node) []node {
	return slicex.Filter(s.AtomsIn(z.Normal(c)), func(n node) bool { return s.Atom(n).Kind == reduce.Norm })
}

// isMeaning reports whether a fact is one of the two that define a norm.
func (s *solver) isMeaning(fact node) bool {
	args := s.G.Args(fact)
	return s.G.Op(fact) == expr.OpLessEq && s.G.IsInt(args[0], 0) && s.Atom(args[1]).Kind == reduce.Norm ||
		s.G.Op(fact) == expr.OpEqual && s.G.Op(args[0]) == expr.OpPowInt && s.Atom(s.G.Arg(args[0], 0)).Kind == reduce.Norm
}

// findLeaves groups by length the vectors whose inner products are among the atoms, and lists all such products.
func (p *program) findLeaves(atoms []node) (products []node) {
	for _, n := range atoms {
		if a := p.Atom(n); a.Kind == reduce.Total && !p.isAveraged(n) {
			p.addMeans(n)
			for _, entry := range p.AtomsIn(a.Body()) {
				if e := p.Atom(entry); e.Kind == reduce.Entry && e.Args[1] == a.Variable() && p.IsClosed(e.Args[0]) {
					p.addLeaf(e.Args[0])
				}
			}
		}
	}
	for _, leaves := range p.leaves {
		slices.Sort(leaves)
		for i, u := range leaves {
			for _, v := range leaves[i:] {
				products = append(products, p.z.Normal(p.Dot(u, v)))
			}
		}
	}
	return products
}

func (p *program) addLeaf(v node) {
	space := slices.IndexFunc(p.leaves, func(leaves []node) bool { return p.Sort(leaves[0]) == p.Sort(v) })
	if space < 0 {
		space, p.leaves = len(p.leaves), append(p.leaves, nil)
	}
	p.leaves[space] = with(p.leaves[space], v)
}

func (p *program) read(k *kernel.Kernel, goal kernel.Goal) (ok bool) {
	if p.reading, ok = combine.Read(k, goal); !ok {
		return false
	}
	for _, leaves := range p.leaves {
		p.reading.Grams = append(p.reading.Grams, slicex.Map(leaves, func(u node) []int {
			return slicex.Map(leaves, func(v node) int { return slices.Index(p.reduced.Atoms, p.z.Normal(p.Dot(u, v))) })
		}))
	}
	return !slices.ContainsFunc(p.reading.Grams, func(gram multipliers.Gram) bool { return slices.Contains(slices.Concat(gram...), -1) })
}

// The work for one program. The dearest lemma of the tests takes half of the first, and twenty gradient steps half of the second.
const programBudget, factBudget = 15_000_000, 600_000

func (p *program) solve(o multipliers.Options) (c *multipliers.Certificate, err error) {
	err = multipliers.ErrNotFound
	stop := p.Last(p.reduced.Problem, programBudget+factBudget*int64(len(p.facts)), func(k *kernel.Kernel, goal kernel.Goal) {
		if p.read(k, goal) {
			l := p.linearized(k)
			if c, err = multipliers.Find(k, l.Problem, o); err == nil {
				l.restore(k, c)
			}
		}
	})
	if stop != nil {
		return nil, stop
	}
	return c, err
}

// term is a node of the reading's graph as one of the claim's.
func (p *program) term(n node) node {
	g, atoms := p.reading.Graph, map[node]node{}
	for _, i := range g.Vars(n) {
		atoms[g.Var(i)] = p.reduced.Atoms[i]
	}
	return expr.NewRewriter(g, p.G, atoms).Rewrite(n)
}
