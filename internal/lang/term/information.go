package term

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Jointly names the builtin that takes several random variables together as one.
const Jointly = "jointly"

func (c *checker) jointly(e syntax.Expr, items []Expr) Expr {
	for i, item := range items {
		items[i] = c.narrowed(item, func(t *Typing) Sort {
			return t.need(0, RandomVariable, "a random variable is listed only with others").Sort
		})
	}
	return c.apply(e, c.universe.signatures[Jointly], items)
}

// pair types (X, Y), which is an interval unless it is of random variables.
func (c *checker) pair(e *syntax.Interval, in *env) Expr {
	if first := c.expr(e.Lo, in); e.LoOpen && e.HiOpen && first.Sort().Is(RandomVariable) {
		return c.jointly(e, []Expr{first, c.expr(e.Hi, in)})
	}
	return notAValue(e)
}

// separated types H or I as an Apply with one operand for each list: the one or two that it is of, and then any that is given.
func (c *checker) separated(e *syntax.Call, s *Signature, in *env) Expr {
	var lists []Expr
	for _, group := range e.Groups() {
		items := make([]Expr, len(group))
		for i, item := range group {
			items[i] = c.needing(item, in, RandomVariable, s.Name+" "+ARandomVariable.rule)
		}
		lists = append(lists, c.jointly(e, items))
	}
	signs := []syntax.Sign{syntax.Given}
	if strings.Contains(s.Separated, string(syntax.Between)) {
		signs = []syntax.Sign{syntax.Between, syntax.Given}
	}
	for i, separator := range e.Separators {
		if i >= len(signs) || separator.Sign != signs[i] {
			return ill(e, syntax.Errorf(separator.Pos, "%s takes no %s here", s.Name, separator.Sign).WithHint("write %s, with commas inside each list", s.Usage()))
		}
	}
	// An argument that is no random variable is the likelier mistake, and has its own message.
	if len(e.Separators) < len(signs)-1 && !slices.ContainsFunc(lists, func(list Expr) bool { return list.Sort().Kinds == 0 }) {
		return ill(e, syntax.Errorf(e.Pos(), "%s needs a ; between its two sides", s.Name).WithHint("write %s", s.Usage()))
	}
	return c.apply(e, s, lists)
}
