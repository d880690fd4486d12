package term

import (
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// In an instance of a cited claim, each variable is a let with a Within. It must mean what the variable did:
// it is never a domain, diff does not look through it, and a function takes its space from its domain.

func isGiven(s *resolve.Symbol) bool { return s != nil && s.Within != nil }

// given types the value that a use line gives to a variable.
func (c *checker) given(s *resolve.Symbol) Expr {
	value, member := c.expr(s.Let.Body, nil), c.domain(s.Within, nil, false).Member()
	switch {
	case member.Kinds == 0:
		return value
	case member.Is(RealFunction) && value.Sort().Is(Function):
		return c.formula(s.Let.Body, member.Point(), nil)
	case member.Is(Law):
		member.Kinds = laws &^ VectorLaw
	}
	return c.narrowed(value, func(t *Typing) Sort {
		return t.need(0, member.Kinds, s.Name+" of the cited claim ranges over "+syntax.Quote(s.Within)).Sort
	})
}

// mayGuessSpace reports whether the variables in sight of a function are those that its own claim has there.
func (c *checker) mayGuessSpace(at syntax.Pos) bool {
	return c.part == nil || !c.nearsighted && at.Source == c.part.Start.Source && c.part.Start.Offset <= at.Offset && at.Offset < c.part.End
}

// CheckNumber is the error of a part in which the given branch is a number, and the other may not be. The number is repeated
// unless the shape settles the condition, and a step, a cited claim and its instance need not agree on whether it does.
func (e *Choice) CheckNumber(branch int) *syntax.Error {
	other := e.Args[1-branch]
	if !e.inPart || other.Sort().asNumbers().Kinds&(Vector|Matrix) == 0 {
		return nil
	}
	return syntax.Errorf(e.Pos(), "a step cannot tell whether the number %s is repeated to the size of %s", syntax.Quote(e.Args[branch]), syntax.Quote(other)).
		WithHint("give both branches one size, as in if(COND, v, 0*v)")
}
