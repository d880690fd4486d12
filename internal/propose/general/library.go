package general

import (
	"maps"
	"slices"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/library"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// A lemma that is tried unasked is only a hint. The plan states its steps and its conclusion at the goal's
// own terms, and proves them there. So the certificate needs no library, and a lemma's domains need no check.

// lemma is a claim of the library about distributions and numbers. Its parts are its have lines, and then itself.
type lemma struct {
	id    string
	parts []*term.Claim
}

var lemmas = sync.OnceValue(func() (all []lemma) {
	for _, source := range library.Files() {
		file, err := instance.Load(source.Path, source.Text, nil)
		if err != nil {
			panic(err)
		}
		for _, claim := range file.Claims() {
			if !isAboutLaws(claim.Typed()) || len(claim.Resolved().Cited) > 0 {
				continue
			}
			l := lemma{id: claim.Info().ID}
			for i := range claim.Resolved().Steps {
				part, err := claim.Part(i, nil)
				if err != nil {
					panic(err)
				}
				l.parts = append(l.parts, part.Typed())
			}
			l.parts = append(l.parts, claim.Typed())
			all = append(all, l)
		}
	}
	return all
})

func domainName(d *term.Definition) string {
	if named, ok := d.Domain.(*term.Named); ok {
		return named.Signature.Name
	}
	return ""
}

func isLawVariable(d *term.Definition) bool {
	return domainName(d) == "simplex" || d.Domain.Member().Is(term.Law)
}

func isAboutLaws(claim *term.Claim) bool {
	return slices.ContainsFunc(claim.Variables, isLawVariable) &&
		!slices.ContainsFunc(claim.Variables, func(d *term.Definition) bool { return !isLawVariable(d) && !d.Domain.Member().Is(term.Number) })
}

// citation is a lemma at some terms, by the names of its variables.
type citation struct {
	lemma
	values map[string]node
	// says is its conclusion, and totals are those in it.
	says   node
	totals []node
}

func (s *solver) conclusionOf(part *term.Claim, values map[string]node) node {
	variables := map[*resolve.Symbol]node{}
	for _, d := range part.Variables {
		variables[d.Symbol] = values[d.Symbol.Name]
	}
	says := s.G.Bool(true)
	for _, stmt := range part.Stmts {
		if show, ok := stmt.(*term.Show); ok {
			says = s.G.And(says, s.Read(show.Holds, variables))
		}
	}
	return says
}

func (s *solver) totalsIn(conds ...node) []node {
	return slicex.Filter(s.AtomsIn(conds...), func(n node) bool { return s.Atom(n).Kind == reduce.Total })
}

// mostAssignments bounds the ways to read one lemma. Three numbers out of five have 60.
const mostAssignments = 64

// assignments gives a lemma's distributions and numbers different ones of the goal's, and its size that of the distributions.
func (s *solver) assignments(claim *term.Claim, vectors []node) []map[string]node {
	all := []map[string]node{{}}
	for _, d := range claim.Variables {
		pool := vectors
		if _, isSize := d.Domain.(*term.Integers); isSize {
			continue
		} else if domainName(d) != "simplex" {
			pool = slicex.Filter(s.Variables, func(n node) bool {
				return isLawVariable(d) && s.Atom(n).Name == "laws" && !s.Atom(n).IsSymbol() || !isLawVariable(d) && s.Sort(n) == numberSort
			})
		}
		var longer []map[string]node
		for _, values := range all {
			for _, value := range slicex.Filter(pool, func(n node) bool { return !slices.Contains(slices.Collect(maps.Values(values)), n) }) {
				more := maps.Clone(values)
				if more[d.Symbol.Name] = value; domainName(d) == "simplex" {
					more[claim.Variables[0].Symbol.Name] = s.Sort(value).Length
				}
				longer = append(longer, more)
			}
		}
		all = longer[:min(len(longer), mostAssignments)]
	}
	return all
}

// citations reads each lemma at the arguments of the divergences among some totals, and at the claim's laws and numbers.
func (s *solver) citations(totals []node) (found []citation) {
	var vectors []node
	for _, total := range totals {
		vectors = with(vectors, slicex.Filter(s.Calls[total].Args, func(n node) bool { return s.Sort(n).Shape == reduce.Vector })...)
	}
	if len(vectors) == 0 && len(s.Draws) == 0 {
		return nil
	}
	for _, l := range lemmas() {
		for _, values := range s.assignments(l.parts[len(l.parts)-1], vectors) {
			c := citation{lemma: l, values: values}
			if s.Try(scalarBudget, func() { s.state(&c) }) == nil {
				found = append(found, c)
			}
		}
	}
	return found
}

// state fills in the conclusion, after the steps that bound one of its totals, without which it may not be defined.
func (s *solver) state(c *citation) {
	last := len(c.parts) - 1
	c.says = s.conclusionOf(c.parts[last], c.values)
	c.totals = s.totalsIn(c.says)
	for _, part := range c.parts[:last] {
		if step := s.conclusionOf(part, c.values); len(s.totalsIn(step)) == 1 && slicex.Overlap(s.totalsIn(step), c.totals) {
			c.says = s.G.And(step, c.says)
		}
	}
}

// links lists the lemmas that compare the goal's own totals, alone and in pairs, and then the pairs that pass through another total.
func links(all []citation, own []node) (sets [][]citation) {
	foreign := func(c citation) []node {
		return slicex.Filter(c.totals, func(n node) bool { return !slices.Contains(own, n) })
	}
	all = slicex.Filter(all, func(c citation) bool {
		return len(c.totals) > 1 && slicex.Overlap(c.totals, own) && len(foreign(c)) <= 1
	})
	for _, c := range all {
		if len(foreign(c)) == 0 {
			sets = append(sets, []citation{c})
		}
	}
	for i, c := range all {
		for _, other := range all[:i] {
			if slices.Equal(foreign(c), foreign(other)) && len(with(c.totals, other.totals...)) > len(c.totals) {
				sets = append(sets, []citation{other, c})
			}
		}
	}
	return sets
}

const (
	// mostLinks is how many sets of lemmas are tried. Samples rule out most of them at once.
	mostLinks = 16
	// libraryBudget is about twice the work of the dearest lemma with a conclusion that takes calculus.
	libraryBudget = 25_000_000
)

// fromLibrary tries the lemmas whose totals are those of a conclusion and its hypotheses.
func (s *solver) fromLibrary(g goal) (p *proof) {
	if s.Laws || !s.isComparison(g.Show) || len(s.totalsIn(g.Show)) == 0 {
		return nil
	}
	aided, names, failed := s.aided, s.Names, s.failed
	defer func() { s.aided, s.Names, s.failed = aided, names, failed }()
	// The lemmas get a search of their own, since the direct one may have used up its work and its patience.
	s.aided, s.sumsWork, s.fitWork, s.patience = true, 0, 0, 0
	_ = s.Try(libraryBudget, func() {
		own := s.totalsIn(s.comparisons(g)...)
		all := s.citations(own)
		sets := links(all, own)
		for _, set := range sets[:min(len(sets), mostLinks)] {
			if p = s.citing(g, s.withRanges(set, all)); p != nil {
				return
			}
		}
	})
	return p
}

// withRanges adds the lemmas that bound one of the divergences of a set by itself.
func (s *solver) withRanges(set, all []citation) []citation {
	return slices.Concat(slicex.Filter(all, func(c citation) bool {
		return len(c.totals) == 1 && s.Calls[c.totals[0]].Builtin != "" &&
			slices.ContainsFunc(set, func(link citation) bool { return slices.Contains(link.totals, c.totals[0]) })
	}), set)
}

// citing proves the lemmas only once the conclusion is seen to follow from them.
func (s *solver) citing(g goal, set []citation) *proof {
	_, left := s.Apply(g, reduce.Have, s.G.And(slicex.Map(set, func(c citation) node { return c.says })...))
	if len(left) == 1 && s.fromSteps(left[0]) == nil {
		return nil
	}
	c := s.chain(g, state{})
	for _, cited := range set {
		before := c.last
		if !c.doBy(by(reduce.Have, cited.says), func(debt goal) *proof { return s.proveLemma(debt, g.Facts, cited) }) {
			return nil
		}
		if c.last != before {
			c.last.lines = []string{"by the proof of " + cited.id + ", " + s.printer(g).text(cited.says)}
		}
	}
	return c.end(s.fromSteps)
}

// fromSteps leaves the sums to what a step owes: for the goal itself they have been tried.
func (s *solver) fromSteps(g goal) *proof {
	s.tried = nil
	return s.prove(g, state{onlyBySteps: true})
}

// amongTotals names each total, and leaves the rest to the scalar prover.
func (s *solver) amongTotals(g goal, st state) (*proof, bool) {
	for _, c := range s.unsettled(g, roots(g)...) {
		if !s.isScalar(c) && !st.has(c) {
			return s.take(g, st.after(c), by(reduce.Cases, c))
		}
	}
	var totals []node
	s.live(g, func(n node) {
		if s.Atom(n).Kind == reduce.Total {
			totals = with(totals, n)
		}
	}, slicex.Filter(s.comparisons(g), func(c node) bool { return c == g.Show || s.G.Op(c) != expr.OpEqual })...)
	z := s.Normalizer(g)
	return s.abbreviated(g, st, totals, slicex.Filter(g.Facts, func(fact node) bool { return s.isScalar(z.Normal(fact)) && !s.saysDefined(fact) })), true
}

// proveLemma proves the have lines from the claim's own facts, and then the goal from them. An outline gives only the lemma's id.
func (s *solver) proveLemma(g goal, own []node, cited citation) *proof {
	c, steps := s.chain(g, state{}), cited.parts[:len(cited.parts)-1]
	c.forget(func(fact node) bool { return !slices.Contains(own, fact) })
	s.aided = false
	defer func() { s.aided = true }()
	if len(steps) > 0 {
		says := slicex.Map(steps, func(part *term.Claim) node { return s.conclusionOf(part, cited.values) })
		if !c.doBy(by(reduce.Have, s.G.And(says...)), func(debt goal) *proof { return s.prove(debt, state{}) }) {
			return nil
		}
		s.aided = true
	}
	p := c.end(func(next goal) *proof { return s.prove(next, state{}) })
	if p != nil {
		p.summary = []string{}
	}
	return p
}
