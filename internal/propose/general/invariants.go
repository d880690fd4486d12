package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// ownInvariant proves a condition at every horizon up to its own, and the goal from that.
func (s *solver) ownInvariant(g goal, st state, cond node, how func(goal) *proof) *proof {
	if s.isQuantified(s.TruthIn(g.Show)) {
		return how(g)
	}
	horizon := s.horizonOf(g.Show)
	if horizon == expr.None {
		return nil
	}
	from := expr.None
	for _, base := range append(slicex.Map(s.datedIn(g.Show), func(d dated) node { return d.base }), s.G.Int(0)) {
		if k, ok := s.lead(g, base, horizon); ok && base != horizon && (from == expr.None || s.G.IsConstant(from)) {
			from = s.shifted(base, k)
		}
	}
	if from == expr.None {
		return nil
	}
	all := s.ForAll(reduce.Between(from, horizon), func(n node) node { return s.atHorizon(g, cond, horizon, n) })
	return s.fromInvariant(g, st, "the conclusion is its own invariant:", all, how)
}

// fromInvariant proves a condition on all steps, and then the goal from it at the last.
func (s *solver) fromInvariant(g goal, st state, heading string, all node, how func(goal) *proof) *proof {
	c, truth := s.chain(g, st), s.TruthIn(all)
	if !c.lemma(heading, all, how) || !c.do(reduce.Instance, truth, s.Atom(truth).Args[1]) {
		return nil
	}
	if c.closed && c.last.rule == reduce.Instance {
		c.last.summary = []string{}
	}
	c.forget(func(fact node) bool { return fact == all })
	st.once = true
	return c.end(func(g goal) *proof { return s.prove(g, st) })
}

// jointly takes all the conclusions of the claim as one invariant.
func (s *solver) jointly(g goal, st state) *proof {
	horizon := s.horizonOf(g.Show)
	parts := slicex.Filter(s.horizons.conclusions, func(c node) bool { return s.isComparison(c) && s.horizonOf(c) == horizon })
	if len(parts) < 2 || !slices.Contains(parts, g.Show) {
		return nil
	}
	return s.ownInvariant(g, st, s.G.And(parts...), func(all goal) *proof { return s.induct(all, st, nil) })
}

// induct proves a conclusion about all of a range by its start and one step. It may note the first failure.
func (s *solver) induct(g goal, st state, note **failure) *proof {
	t := s.clock(g)
	st.once = true
	p, _ := s.step(g, st, by(reduce.Induct, t), func(next goal) *proof {
		s.failed = nil
		c, atStart := s.chain(next, st), s.IsFresh(t, next)
		if !atStart {
			c.rescale(t, s.Open(s.TruthIn(g.Show), t))
		}
		p := c.end(func(next goal) *proof { return s.prove(next, st) })
		if p == nil && note != nil {
			*note = &failure{s.failed, t, s.Atom(s.TruthIn(g.Show)).Args[0], atStart}
		}
		return p
	})
	return p
}

// inductApart proves the first steps one by one, and the rest by induction.
func (s *solver) inductApart(g goal, st state, steps int) *proof {
	if steps == 0 {
		return s.induct(g, st, nil)
	}
	truth := s.TruthIn(g.Show)
	return s.afterStart(g, st, func(n node) node { return s.Open(truth, n) }, func(later goal) *proof { return s.inductApart(later, st, steps-1) })
}

// inductInPairs carries the conclusion at two neighbouring steps, for a rule that looks two steps back.
func (s *solver) inductInPairs(g goal, st state) *proof {
	if !slices.ContainsFunc(s.held(g, reduce.All, reduce.Every), func(truth node) bool {
		return s.Sort(s.Atom(truth).Variable()) == numberSort && s.relatesSteps(truth, 2)
	}) {
		return nil
	}
	truth := s.TruthIn(g.Show)
	return s.afterStart(g, st, func(n node) node { return s.G.And(s.Open(truth, s.G.Sub(n, s.G.Int(1))), s.Open(truth, n)) },
		func(later goal) *proof { return s.induct(later, st, nil) })
}

// afterStart proves a conclusion at its first step, and at the others from a condition that implies it.
func (s *solver) afterStart(g goal, st state, stronger func(n node) node, how func(goal) *proof) *proof {
	ends, c := s.Atom(s.TruthIn(g.Show)).Args, s.chain(g, st)
	second := s.shifted(ends[0], 1)
	later := s.ForAll(reduce.Between(second, ends[1]), stronger)
	if !c.lemma("from step "+s.spelling(second)+" on:", later, how) {
		return nil
	}
	st.once = true
	return c.end(func(g goal) *proof {
		t := s.clock(g)
		p, _ := s.step(g, st, by(reduce.Induct, t), func(next goal) *proof {
			rest := s.chain(next, st)
			if s.IsFresh(t, next) {
				rest.forget(func(fact node) bool { return fact == later })
			} else if rest.do(reduce.Instance, s.TruthIn(later), s.shifted(t, 1)) && rest.closed {
				rest.last.summary = []string{}
			}
			return rest.end(func(next goal) *proof { return s.prove(next, st) })
		})
		return p
	})
}

// byMajorant puts, for a value that a hypothesis bounds by a running sum, that bound. So goes the proof of Gronwall's inequality.
func (s *solver) byMajorant(g goal, st state) *proof {
	for _, truth := range s.held(g, reduce.Every) {
		for _, d := range slicex.Filter(s.datedIn(g.Show), func(d dated) bool { return !isFold(d.kind) && !s.G.IsInt(d.base, 0) }) {
			if len(s.pattern(truth)) == 0 {
				continue
			}
			bound := s.Open(truth, s.index(d.instant))
			if !s.isComparison(bound) || s.G.Arg(bound, 0) != d.atom || !slices.ContainsFunc(s.datedIn(bound), func(d dated) bool { return isFold(d.kind) }) {
				continue
			}
			c, stronger := s.chain(g, st), s.written(g.Show, d.atom, s.G.Arg(bound, 1))
			if c.lemma("it is enough to show "+s.spelling(stronger)+":", stronger, func(next goal) *proof {
				return s.ownInvariant(next, st, stronger, func(all goal) *proof { return s.induct(all, st, nil) })
			}) {
				st.once = true
				return c.end(func(next goal) *proof { return s.prove(next, st) })
			}
		}
	}
	return nil
}
