package search

import (
	"maps"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// collector adds up like terms in constants. An equation that is solved for the number of a class has a term for each
// entry, and a sum of a thousand equal roots could be neither printed nor read back.
type collector struct {
	g *expr.Graph
	// sums has the rational multiple of each term of a node.
	sums map[expr.Node]map[expr.Node]expr.Node
	done map[expr.Node]expr.Node
}

func newCollector(g *expr.Graph) *collector {
	return &collector{g, map[expr.Node]map[expr.Node]expr.Node{}, map[expr.Node]expr.Node{}}
}

func (c *collector) collected(n expr.Node) expr.Node {
	if _, ok := c.done[n]; !ok {
		sum := c.sum(n)
		var terms []expr.Node
		for _, term := range slices.Sorted(maps.Keys(sum)) {
			terms = append(terms, c.g.Mul(sum[term], term))
		}
		c.done[n] = c.g.Total(terms...)
	}
	return c.done[n]
}

func (c *collector) sum(n expr.Node) map[expr.Node]expr.Node {
	if sum, ok := c.sums[n]; ok {
		return sum
	}
	g, one, sum := c.g, c.g.Int(1), map[expr.Node]expr.Node{}
	put := func(term, times expr.Node) {
		if before, ok := sum[term]; ok {
			times = g.Add(before, times)
		}
		sum[term] = times
	}
	add := func(part, times expr.Node) {
		inner := c.sum(part)
		for _, term := range slices.Sorted(maps.Keys(inner)) {
			put(term, g.Mul(times, inner[term]))
		}
	}
	isRat := func(i int) bool { return g.Op(g.Arg(n, i)) == expr.OpRat && !g.IsInt(g.Arg(n, i), 0) }
	switch op, args := g.Op(n), g.Args(n); {
	case op == expr.OpRat:
		put(one, n)
	case op == expr.OpAdd:
		add(args[0], one)
		add(args[1], one)
	case op == expr.OpSub:
		add(args[0], one)
		add(args[1], g.Int(-1))
	case op == expr.OpNeg:
		add(args[0], g.Int(-1))
	case op == expr.OpMul && isRat(0):
		add(args[1], args[0])
	case op == expr.OpMul && isRat(1):
		add(args[0], args[1])
	case op == expr.OpDiv && isRat(1):
		add(args[0], g.Div(one, args[1]))
	case op.IsFold():
		put(n, one)
	default:
		put(g.With(n, slicex.Map(args, c.collected)...), one)
	}
	c.sums[n] = sum
	return sum
}
