package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// warn notes a text whose meaning in the language may not be its writer's.
func (c *Claim) warn(text string) { c.warnings = append(c.warnings, text) }

func (c *Claim) warnOfUnused(stated []*syntax.Name) {
	used := reach(stated)
	for _, v := range c.variables {
		if !used[v] {
			c.warn("the variable " + v.name + " is never used")
		}
	}
}

func (c *Claim) warnOfHypotheses(stmts []syntax.Stmt) {
	for i, stmt := range stmts {
		assume, ok := stmt.(*syntax.Assume)
		if !ok {
			continue
		}
		if !slices.ContainsFunc(stmts[i:], func(s syntax.Stmt) bool { _, ok := s.(*syntax.Show); return ok }) {
			c.warn(oneLine(assume.Cond) + " restricts nothing, since no show line is below it")
		} else if next, ok := stmts[i+1].(*syntax.Assume); ok && next.Line == assume.Line && mayShareBounds(assume.Cond, next.Cond) {
			c.warn(oneLine(assume.Cond) + ", " + oneLine(next.Cond) + " bounds each name on one side; for both sides, write a chain for each")
		}
	}
}

// mayShareBounds reports two conditions such as 0 < x, y < 1, which in a paper bound both names on both sides.
func mayShareBounds(first, second syntax.Expr) bool {
	a, isChain := first.(*syntax.Chain)
	b, isAlsoChain := second.(*syntax.Chain)
	if !isChain || !isAlsoChain || len(a.Ops) > 1 || len(b.Ops) > 1 {
		return false
	}
	x, isName := a.Terms[1].(*syntax.Name)
	y, isAlsoName := b.Terms[0].(*syntax.Name)
	both := func(ops ...syntax.Op) bool { return slices.Contains(ops, a.Ops[0]) && slices.Contains(ops, b.Ops[0]) }
	return isName && isAlsoName && x.Text != y.Text && isPlainBound(a.Terms[0]) &&
		(both(syntax.Less, syntax.LessEq) || both(syntax.More, syntax.MoreEq))
}

// isPlainBound reports whether e is like 0, 1/2 or -B. Anything else starts an ordinary list, as in norm(v) <= r, s <= 1.
func isPlainBound(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Number:
		return true
	case *syntax.Unary:
		_, named := e.X.(*syntax.Name)
		return named || isPlainBound(e.X)
	case *syntax.Binary:
		return isPlainBound(e.X) && isPlainBound(e.Y)
	}
	return false
}
