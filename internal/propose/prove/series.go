package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// inductor proves goals about sums, products and powers for every n.
type inductor struct {
	*engine
	rewriter *rewriter
}

// forAllIntegers proves a goal with sums, products, factorials or n-th powers, for every n.
func (s *inductor) forAllIntegers(g goal) *derivation {
	switch {
	case s.g.Op(g.Show) == expr.OpAll:
		return s.by(g, step("every"))
	case len(s.series(g.Show)) > 0:
		return first(s.writtenOut, s.aligned(s.prove), s.telescoped(s.prove), s.termwise, s.induction, s.named(s.prove))(g)
	case len(s.counters(g)) > 0:
		return s.limited(s.thirdOfTheWork(), g, s.induction)
	}
	return nil
}

// writtenOut lists the terms of a fold whose ends vary but stay close, as where an induction starts.
func (s *inductor) writtenOut(g goal) *derivation {
	for _, fold := range s.series(g.Show) {
		hi := s.g.Arg(fold, 1)
		if _, short := g.Offset(s.g.Arg(fold, 0), hi); short {
			return s.by(g, step("unfold", fold, s.g.Add(hi, s.g.Int(1)), hi), s.rewriter.linear, s.prove)
		}
	}
	return nil
}

// aligned gives one range to two folds with one body, by writing out the terms that only one has.
func (s *inductor) aligned(then tactic) tactic {
	return func(g goal) *derivation {
		folds := s.series(s.g.And(append(g.Conds(), g.Show)...))
		for _, a := range folds {
			for _, b := range folds {
				x, y := s.g.Args(a), s.g.Args(b)
				if a == b || s.g.Op(a) != s.g.Op(b) || x[2] != y[2] {
					continue
				}
				before, loOK := g.Offset(x[0], y[0])
				after, hiOK := g.Offset(y[1], x[1])
				lo, hi := y[0], y[1]
				if before < 0 {
					lo = x[0]
				}
				if after < 0 {
					hi = x[1]
				}
				if loOK && hiOK && (lo != x[0] || hi != x[1]) {
					return s.by(g, step("unfold", a, lo, hi), then)
				}
			}
		}
		return nil
	}
}

// telescoped replaces one fold by its closed form.
func (s *inductor) telescoped(then tactic) tactic {
	return func(g goal) *derivation {
		for _, fold := range s.series(g.Show) {
			if st, _, ok := s.closedForm(g.Region, fold); ok {
				identity := first(s.identityOfPowers, s.prove)
				return s.by(g, st, s.rewriter.linear, identity, identity, then)
			}
		}
		return nil
	}
}

// identityOfPowers proves an identity, after the signs of the exponents whose bases may be 0.
func (s *inductor) identityOfPowers(g goal) *derivation {
	var needs []node
	for _, n := range s.subterms(g.Show) {
		if s.g.Op(n) == expr.OpPow && g.StrictSign(s.g.Arg(n, 0)) == 0 {
			needs = append(needs, s.k.Positive(s.g.Arg(n, 1), false))
		}
	}
	return s.rewriter.having(s.rule(step("identity")), needs...)(g)
}

// termwise serves a side that is a sum whose terms change with its ends, which defeats induction.
// It takes out the factor that changes, or compares each term with its share of the other side.
func (s *inductor) termwise(g goal) *derivation {
	if _, _, ok := s.k.Gap(g); !ok {
		return nil
	}
	for side, fold := range s.g.Args(g.Show) {
		indices, term, err := g.Terms(fold)
		if err != nil || s.g.Op(fold) != expr.OpSum || s.g.HasFold(term) {
			continue
		}
		lo, hi, t, one := s.g.Arg(fold, 0), s.g.Arg(fold, 1), g.Next(), s.g.Int(1)
		changes := func(n node) bool {
			return slices.ContainsFunc(s.g.Vars(lo, hi), func(v int) bool { return s.g.DependsOn(n, s.g.Var(v)) })
		}
		if !changes(term) {
			continue
		}
		var candidates [][]node
		if f, ok := (sequence{s.inspector, s.forms, indices, t}).factors(term); ok {
			if rest := s.forms.simplify(indices, s.g.Div(term, f.constant)); !changes(rest) {
				candidates = append(candidates, []node{f.constant, rest})
			}
		}
		if bound := s.g.Arg(g.Show, 1-side); !s.g.HasFold(bound) {
			candidates = append(candidates, []node{s.forms.simplify(g.Region, s.g.Div(bound, s.g.Add(s.g.Sub(hi, lo), one))), one})
		}
		for _, terms := range candidates {
			if d := s.limited(s.halfOfTheWork(), g, s.rule(stepWith("termwise", endName(side == 1), terms...))); d != nil {
				return d
			}
		}
	}
	return nil
}

// named puts a variable for one fold, in the narrowest range that its terms allow.
func (s *inductor) named(then tactic) tactic {
	return func(g goal) *derivation {
		for _, fold := range s.series(s.g.And(append([]node{g.Show}, g.Conds()...)...)) {
			indices, term, err := g.Terms(fold)
			if err != nil {
				continue
			}
			for _, span := range s.k.Closed(s.g.Op(fold)) {
				if inside := indices.Shows(s.k.Inside(term, span)); !s.samples.isFalse(inside) && s.prove(inside) != nil {
					return s.by(g, stepWith("total", kernel.Brackets(span.Ends), fold, span.Lo, span.Hi), then)
				}
			}
		}
		return nil
	}
}
