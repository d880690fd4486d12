package prove

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/propose/combine"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

const (
	// briefCombination is the most work for multipliers on a goal that other tactics have yet to see.
	briefCombination = 600_000
	// secondTry is how much more work makes it worth trying a goal again.
	secondTry = 3
)

// combination proves an inequality as a sum of multipliers times its hypotheses, and of squares.
func (s *polynomials) combination(g goal) *derivation {
	switch {
	case !s.g.Op(g.Show).IsComparison():
		return s.evident(g)
	case !s.thorough:
		return s.multiplied(g, min(s.k.Left(), briefCombination), 0)
	}
	if d := s.multiplied(g, s.thirdOfTheWork(), 1); d != nil || s.tried[g] == hopeless {
		return d
	}
	if vars := s.exchangeable(g); len(vars) > 1 {
		if d := s.limited(s.mostOfTheWork(), g, s.ordered(vars[:1], vars[1:], 0)); d != nil {
			return d
		}
	}
	delete(s.tried, g)
	return s.multiplied(g, s.k.Left(), multipliers.Thorough.MaxRaise)
}

// hopeless marks a goal that fails once its atoms are taken for variables.
const hopeless = math.MaxInt64

func (s *polynomials) multiplied(g goal, work int64, raise int) *derivation {
	if work < s.tried[g] {
		return nil
	}
	s.tried[g] = secondTry * work
	return s.limited(work, g, func(g goal) *derivation {
		d, err := combine.Prove(s.k, g, multipliers.Options{MaxRaise: raise})
		switch {
		case d != nil:
			delete(s.tried, g)
		case errors.Is(err, multipliers.ErrFails):
			s.tried[g] = hopeless
		}
		if s.trace != nil {
			s.trace(g, stepWith("combine", fmt.Sprint("raising by ", raise, ": ", err)))
		}
		return d
	})
}

// maxOrdered is the most variables that are put in order: four make 24 cases.
const maxOrdered = 4

// exchangeable lists the variables of a goal, if they are few and have one range.
func (s *polynomials) exchangeable(g goal) (vars []node) {
	for _, v := range s.g.Vars(g.Show) {
		if vars = append(vars, s.g.Var(v)); len(vars) > maxOrdered || g.Box[v] != g.Range(vars[0]) {
			return nil
		}
	}
	return vars
}

// ordered puts the first of the rest among the sorted variables, from a place on, by cases. In each
// order the differences of neighbours are new variables, in which a symmetric inequality often has
// no negative coefficient.
func (s *polynomials) ordered(sorted, rest []node, place int) tactic {
	return func(g goal) *derivation {
		if len(rest) == 0 {
			return s.multiplied(g, s.k.Left(), 1)
		}
		here := s.ordered(slices.Insert(slices.Clone(sorted), place, rest[0]), rest[1:], 0)
		if place == len(sorted) {
			return here(g)
		}
		return s.by(g, step("cases", s.g.LessEq(rest[0], sorted[place])), s.evident, first(s.evident, here), first(s.evident, s.ordered(sorted, rest, place+1)))
	}
}
