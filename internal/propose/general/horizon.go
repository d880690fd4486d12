package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// horizons is what the search knows of a claim about every number of steps.
type horizons struct {
	// clocks are the claim's variables that count steps, and conclusions those of all its lines.
	clocks, conclusions []node
	hasSeqs             bool
	patterns            map[node][]dated
	// unsigned has the guesses that failed for the present goal of the claim.
	unsigned map[signPlace]bool
	// failure is that of the conclusion as its own invariant.
	failure *failure
}

// induction is the part of a state that is about steps.
type induction struct {
	// once keeps a goal to the steps that it names, and flat says that none are left.
	once, flat bool
	// boundsPowers asks for more than the sign of r^t, which makes the programs larger.
	boundsPowers bool
	// signing has the series whose signs are being proved.
	signing []series
	// draft, if set, takes the programs in place of the solver.
	draft *draft
}

func hasSeq(claim *term.Claim) bool {
	var names []*syntax.Name
	for _, stmt := range claim.Stmts {
		if show, ok := stmt.(*term.Show); ok {
			names = append(names, resolve.NamesIn(show.Cond)...)
		}
	}
	for s := range resolve.Reach(names) {
		if s.Kind == resolve.Seq {
			return true
		}
	}
	return false
}

// mostHorizon is the longest horizon whose values may be taken one by one.
const mostHorizon = 256

// survey gives nil for a claim in which nothing depends on the step before. It also names the short horizons of seqs.
func (s *solver) survey(all []reduce.Obligation) (h *horizons, short []string) {
	h = &horizons{patterns: map[node][]dated{}}
	s.horizons = h
	var terms []node
	for _, o := range all {
		if terms = append(terms, roots(o.Goal)...); o.IsShow {
			h.conclusions = with(h.conclusions, o.Show)
		}
	}
	recurs := false
	s.Walk(terms, func(n node) bool {
		var indices []node
		switch a := s.Atom(n); {
		case a.Kind == reduce.Follows:
			h.hasSeqs = true
		case a.Kind == reduce.Row, a.Kind == reduce.Entry:
			m := s.instantOf(a.Args[1])
			indices, recurs = a.Args[1:], recurs || m.offset != 0 && s.Atom(m.base).Kind == reduce.Bound
		case s.G.Op(n) == expr.OpPow && !s.IsClosed(a.Args[1]):
			recurs = recurs || s.Atom(s.instantOf(a.Args[1]).base).Kind == reduce.Bound || s.G.Op(a.Args[1]) == expr.OpSub && s.hasOnlySymbols(s.G.Arg(a.Args[1], 0))
		case (isFold(a.Kind) || a.Kind == reduce.Every) && (a.Kind == reduce.Product || !s.isEntrywise(n)):
			indices, recurs = a.Args[:2], recurs || a.Kind == reduce.Product || isFold(a.Kind) && (!s.IsClosed(a.Args[0]) || !s.IsClosed(a.Args[1]))
		}
		h.clocks = with(h.clocks, slicex.Filter(s.AtomsIn(indices...), func(n node) bool { return s.Atom(n).Kind == reduce.NumberSymbol })...)
		return true
	})
	for _, clock := range h.clocks {
		if k, ok := s.lead(all[len(all)-1].Goal, clock, s.G.Int(0)); ok && -k <= mostHorizon && h.hasSeqs {
			short = append(short, s.Atom(clock).Name)
		}
	}
	if !h.hasSeqs && !recurs {
		return nil, nil
	}
	return h, short
}

// horizon proves a goal about values that change from step to step.
func (s *solver) horizon(g goal, st state) (*proof, bool) {
	h, truth := s.horizons, s.TruthIn(g.Show)
	if h != nil && st.depth == 1 {
		h.unsigned, h.failure = map[signPlace]bool{}, nil
	}
	if h == nil || st.flat {
		return nil, false
	}
	if sides := s.G.Args(g.Show); s.G.Op(g.Show) == expr.OpOr && !s.saysDefined(g.Show) {
		if len(s.datedIn(sides[0])) == 0 || len(s.datedIn(sides[1])) > 0 || st.has(g.Show) {
			return nil, false
		}
		return s.step(g, st, by(reduce.Cases, sides[1]), func(next goal) *proof {
			c := s.chain(next, st)
			if !s.Knows(next, sides[1]) {
				if ends := s.G.Args(sides[1]); s.G.Op(sides[1]) == expr.OpEqual && s.ordered(next, ends[1], ends[0]) {
					c.do(reduce.Have, s.G.Less(ends[1], ends[0]))
				}
				c.lemma("then:", sides[0], func(g goal) *proof { return s.prove(g, st) })
			}
			return c.end(func(g goal) *proof { return s.prove(g, st.after(g.Show)) })
		})
	}
	thorough := st.aside == 0 && !st.once
	c := s.chain(g, st)
	if s.isQuantified(truth) {
		if !thorough || s.Atom(truth).Kind == reduce.All || len(s.pattern(truth)) == 0 {
			return nil, false
		}
	} else if len(s.datedIn(g.Show)) == 0 && (!thorough || !s.hasAverage(g.Show)) {
		return nil, false
	}
	c.countTerms()
	p := c.end(func(g goal) *proof {
		if !thorough {
			return s.unrolled(g, st, 0)
		}
		return s.byAnyInvariant(g, st)
	})
	if thorough {
		s.failed = nil // a state of one step is no point of the claim
	}
	return p, p != nil || h.hasSeqs || st.once
}

// countTerms writes out the sums whose terms are all alike, as the divisor of a mean is.
func (c *chain) countTerms() {
	for _, n := range c.find([]node{c.goal.Show}, reduce.Total) {
		if a := c.Atom(n); c.IsClosed(a.Body()) && c.hasOnlySymbols(a.Body()) && c.st.aside == 0 {
			c.rewrite(n, c.G.Mul(c.Simplify(c.G.Add(c.G.Sub(a.Args[1], a.Args[0]), c.G.Int(1))), a.Body()))
		}
	}
}

// attemptBudget is the work of one way to prove a goal, so that the others get their turn. Acceleration takes a tenth of it.
const attemptBudget = 120_000_000

// firstOf gives the first proof that one of some ways finds.
func (s *solver) firstOf(ways ...func() *proof) (p *proof) {
	for _, way := range ways {
		if _ = s.Try(attemptBudget, func() { p = way() }); p != nil {
			break
		}
		s.Meter.Poll()
	}
	return p
}

func (s *solver) byAnyInvariant(g goal, st state) *proof {
	once := st
	once.once = true
	// atOne runs a way at one index of a conclusion about all.
	atOne := func(way func(goal) *proof) func() *proof {
		return func() *proof {
			if !s.isQuantified(s.TruthIn(g.Show)) {
				return way(g)
			}
			p, _ := s.step(g, st, by(reduce.Fix, s.clock(g)), way)
			return p
		}
	}
	own := func(how func(goal) *proof) func() *proof {
		return func() *proof {
			if f := s.horizons.failure; f != nil && f.atStart {
				return nil
			}
			return s.ownInvariant(g, st, g.Show, how)
		}
	}
	apart := func(steps int) func() *proof {
		return own(func(all goal) *proof { return s.inductApart(all, st, steps) })
	}
	if s.hasAverage(g.Show) {
		return s.firstOf(atOne(func(g goal) *proof { return s.byAverage(g, st) }))
	}
	return s.firstOf(
		atOne(func(g goal) *proof { return s.prove(g, once) }),
		own(func(all goal) *proof { return s.induct(all, st, &s.horizons.failure) }),
		atOne(func(g goal) *proof { return s.byPotential(g, st) }),
		func() *proof { return s.jointly(g, st) },
		atOne(func(g goal) *proof { return s.byMajorant(g, st) }),
		own(func(all goal) *proof { return s.inductInPairs(all, st) }),
		atOne(func(g goal) *proof { return s.unrolled(g, once, 1) }),
		own(func(all goal) *proof {
			bounded := st
			if bounded.boundsPowers = true; !s.hasPower(all) {
				return nil
			}
			return s.induct(all, bounded, nil)
		}),
		apart(1), apart(stepsApart),
	)
}

// stepsApart is the most first steps that are proved one by one. Each is a larger program than the last.
const stepsApart = 4

// hasPower reports whether the last instance of a conclusion about all steps has a power that varies.
func (s *solver) hasPower(g goal) bool {
	truth := s.TruthIn(g.Show)
	return len(s.powersIn(g, s.Open(truth, s.Atom(truth).Args[1]))) > 0
}

func (s *solver) clock(g goal) node { return s.named(g, numberSort, "t", "k", "n") }

// horizonOf is the symbol by which the values of a conclusion move, the newest if there are several.
func (s *solver) horizonOf(c node) node {
	bases := slicex.Filter(slicex.Map(s.datedIn(c), func(d dated) node { return d.base }), func(n node) bool { return s.Atom(n).IsSymbol() })
	return slices.Max(append(bases, expr.None))
}

// atHorizon is a term at another horizon. If the lines of the claim have the horizon too, as in a step size 1/sqrt(T),
// only the indices and the exponents move.
func (s *solver) atHorizon(g goal, n, horizon, to node) node {
	if !s.isParameter(g, horizon) {
		return s.written(n, horizon, to)
	}
	return s.movedIndices(g, n, horizon, to)
}

func (s *solver) movedIndices(g goal, n, horizon, to node) node {
	changes := map[node]node{}
	for _, d := range slicex.Filter(s.datedIn(n), func(d dated) bool { return d.base == horizon }) {
		changes[d.atom] = s.valueAt(d, s.shifted(to, d.offset))
	}
	for _, power := range s.powersIn(g, n) {
		if base, exponent := s.power(power); s.G.Op(power) == expr.OpPow {
			changes[power] = s.G.Pow(base, s.written(exponent, horizon, to))
		}
	}
	return s.Writing(changes)(n)
}

// isParameter reports whether a rule, or a hypothesis that relates steps, has the horizon in it.
func (s *solver) isParameter(g goal, horizon node) bool {
	return slices.ContainsFunc(s.held(g, reduce.All, reduce.Every), func(truth node) bool {
		if s.Sort(s.Atom(truth).Variable()) != numberSort || !s.relatesSteps(truth, 1) {
			return false
		}
		body := s.Open(truth, s.probe())
		return s.written(body, horizon, s.probe()) != body
	})
}

// relatesSteps reports whether a fact about all numbers is a rule, or relates values so many steps apart.
func (s *solver) relatesSteps(truth node, span int64) bool {
	pattern := s.pattern(truth)
	for _, n := range s.find([]node{s.Open(truth, s.probe())}, reduce.Follows) {
		a := s.Atom(n)
		pattern = append(slices.Clip(pattern), dated{series: series{reduce.Row, a.Args[0], expr.None}, instant: s.instantOf(a.Args[1])})
		if span == 1 {
			return true
		}
	}
	return slices.ContainsFunc(pattern, func(d dated) bool { least, greatest := window(pattern, d); return greatest-least >= span })
}
