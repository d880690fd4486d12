package resolve

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// warn notes a text whose meaning in the language may not be its writer's.
func (c *Claim) warn(text string) { c.warnings = append(c.warnings, text) }

func (c *Claim) warnOfUnused(stated []*syntax.Name) {
	used := Reach(stated)
	for _, v := range c.Variables {
		if !used[v] {
			c.warn("the variable " + v.Name + " is never used")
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
			c.warn(syntax.OneLine(assume.Cond) + " restricts nothing, since no show line is below it")
		} else if next, ok := stmts[i+1].(*syntax.Assume); ok && next.Line == assume.Line && mayShareBounds(assume.Cond, next.Cond) {
			c.warn(syntax.OneLine(assume.Cond) + ", " + syntax.OneLine(next.Cond) + " bounds each name on one side; for both sides, write a chain for each")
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

// warnOfDerivatives notes a diff(a, x) in which a was computed outside, and so does not move with x.
func (c *Claim) warnOfDerivatives() {
	var visit func(e syntax.Expr)
	visit = func(e syntax.Expr) {
		if call, ok := e.(*syntax.Call); ok && len(call.Args) == 2 {
			callee, by := NamedBy(call.Fun), NamedBy(call.Args[1])
			if callee != nil && callee.Kind == Builtin && callee.Name == "diff" && by != nil && by.Kind == Variable {
				if held := FreeLocals(call.Args[0]); len(held) > 0 && !movesWith(call.Args[0], by) {
					c.warn(syntax.OneLine(call) + " is 0, since " + held[0].Name + " keeps its value as " + by.Name + " moves; to pass a formula, pass a function")
				}
			}
		}
		for _, child := range syntax.Children(e) {
			visit(child)
		}
	}
	for _, stmt := range c.Stmts {
		switch stmt := stmt.(type) {
		case *syntax.Let:
			visit(stmt.Body)
		case *syntax.Show:
			visit(stmt.Cond)
		}
	}
}

// movesWith reports whether e names the variable, itself or through lets and seqs.
func movesWith(e syntax.Expr, variable *Symbol) bool {
	seen := map[*Symbol]bool{}
	for names := NamesIn(e); len(names) > 0; names = names[1:] {
		if s := SymbolOf(names[0]); !seen[s] && (s.Kind == Let || s.Kind == Seq) {
			seen[s], names = true, append(names, s.uses...)
		} else if s == variable {
			return true
		}
	}
	return false
}
