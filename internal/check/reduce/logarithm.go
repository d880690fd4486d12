package reduce

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// Logarithm shows a comparison of positive sides by that of their logarithms.
const Logarithm Rule = "logarithm"

func init() { rules[Logarithm] = rule{"", logarithm} }

func logarithm(t *Terms, goal Goal, _ []Node) []Goal {
	g, c := t.G, goal.Show
	if !g.Op(c).IsComparison() {
		panic(refuse("the step needs a comparison"))
	}
	return []Goal{goal.Showing(g.Compare(g.Op(c), t.logOf(g.Arg(c, 0)), t.logOf(g.Arg(c, 1))))}
}

// logOf is log(n), taken through products, powers and maxima. Its needs make n positive and finite.
func (t *Terms) logOf(n Node) Node {
	t.spend()
	g, args := t.G, t.G.Args(n)
	switch op := g.Op(n); op {
	case expr.OpExp:
		t.needFinite(args[0])
		return args[0]
	case expr.OpMul:
		return g.Add(t.logOf(args[0]), t.logOf(args[1]))
	case expr.OpDiv:
		return g.Sub(t.logOf(args[0]), t.logOf(args[1]))
	case expr.OpPowInt:
		return g.Mul(g.Int(int64(g.Aux(n))), t.logOf(args[0]))
	case expr.OpSqrt:
		return g.Half(t.logOf(args[0]))
	case expr.OpMin, expr.OpMax:
		return g.Binary(op, t.logOf(args[0]), t.logOf(args[1]))
	}
	t.needFinite(g.Log(n))
	t.need(g.Less(g.Int(0), n))
	return g.Log(n)
}
