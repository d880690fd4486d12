package search

import (
	"context"
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
)

const (
	// mostLongChainNodes has room for 10,000 links of a common recurrence.
	mostLongChainNodes = 300_000
	// mostChainEquations allows for starting terms. Each is put into the whole of a long chain.
	mostChainEquations = 4
)

// patternedMap has a coordinate for each number of a pattern. One seed makes the same random choices at every size.
func patternedMap(ctx context.Context, p *problem.Problem, by pattern.Pattern, seed uint64) *coordinateMap {
	stream, ties := func() *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }, by.Ties(p)
	if by.IsChain() {
		c := newTiedMap(p, make([]pattern.Tie, len(ties)))
		defer c.g.StopWhen(ctx.Done())()
		// Only where each variable has its own coordinate do the ties fit those.
		if len(c.axes) == len(ties)-btoi(c.parameter != expr.None) && len(c.equations()) <= mostChainEquations {
			return newChain(c.solvedEitherWay(stream), by.Direction(), stream(), mostLongChainNodes).inShares(ties)
		}
	}
	return newTiedMap(p, ties).solvedEitherWay(stream)
}

// tiedClass is the variables that share a coordinate. A hypothesis may have narrowed the ranges of some in a class.
type tiedClass struct {
	pattern.Class
	lo, hi expr.Node
}

func (b *coordinateBuilder) isTied(variable int) bool {
	return b.ties != nil && !b.ties[variable].IsFree()
}

// shared is a variable's value from the number of its class, which fresh makes if it is the first or is free.
func (b *coordinateBuilder) shared(variable int, fresh func() expr.Node) expr.Node {
	if !b.isTied(variable) {
		return fresh()
	}
	tie, v := b.ties[variable], b.p.Vars[variable]
	class := tiedClass{tie.Class, v.Lo, v.Hi}
	if _, ok := b.classes[class]; !ok {
		b.classes[class] = fresh()
	}
	return tie.Entry(b.g, b.classes[class])
}

// free is the value of a variable that only its own ends restrict.
func (b *coordinateBuilder) free(variable int) expr.Node {
	v := b.p.Vars[variable]
	x := b.shared(variable, func() expr.Node { return b.scalar(v) })
	if b.isTied(variable) && b.ties[variable].IsEnd() {
		order := map[bool]expr.Op{true: expr.OpLess, false: expr.OpLessEq}
		b.require(guard, b.g.And(b.g.Compare(order[v.LoOpen], b.translate(v.Lo), x), b.g.Compare(order[v.HiOpen], x, b.translate(v.Hi))))
	}
	return x
}

// shares gives each variable of a block a coordinate from lo to 1. Equal entries divide theirs by a function of
// their count, so that a coordinate is the weight of its whole class, and means the same at each size.
func (b *coordinateBuilder) shares(vars []int, lo expr.Node, divisor func(count int) int) []expr.Node {
	g, values, counts := b.g, make([]expr.Node, len(vars)), map[expr.Node]int{}
	for k, i := range vars {
		values[k] = b.shared(i, func() expr.Node { return b.addAxis(lo, g.Int(1), expr.Ends{}, false) })
		counts[values[k]]++
	}
	for k, x := range values {
		if counts[x] > 1 {
			values[k] = g.Div(x, g.Int(int64(divisor(counts[x]))))
		}
	}
	return values
}

// diagonalPlusConstant is the lower triangle of a semidefinite matrix with a pattern on its diagonal.
func (b *coordinateBuilder) diagonalPlusConstant(vars []int, definite bool) (triangle []expr.Node) {
	g := b.g
	constant := b.addAxis(g.Int(0), g.Inf(), expr.Ends{}, false)
	for row := 0; len(triangle) < len(vars); row++ {
		for range row {
			triangle = append(triangle, constant)
		}
		own := b.shared(vars[len(triangle)], func() expr.Node { return b.addAxis(g.Int(0), g.Inf(), expr.Ends{LoOpen: definite}, false) })
		triangle = append(triangle, g.Add(constant, own))
	}
	return triangle
}
