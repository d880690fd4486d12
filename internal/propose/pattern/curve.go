package pattern

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// curve is a function of the index that is 1 at the first, and then only rises or only falls.
type curve struct {
	// written follows the first entry in a formula, and has %s for the index.
	written string
	// fromLast follows the last entry of a curve that rises, and also has %d for the length.
	fromLast string
	// factor is nil for the one curve that is not rational.
	factor func(i int) *big.Rat
}

var (
	harmonic    = &curve{written: "/%s", factor: func(i int) *big.Rat { return big.NewRat(1, int64(i)) }}
	inverseRoot = &curve{written: "/sqrt(%s)"}
	linear      = &curve{written: "*%s", fromLast: "*%s/%d", factor: func(i int) *big.Rat { return big.NewRat(int64(i), 1) }}
	doubling    = &curve{written: "*2^(%s - 1)", fromLast: "*2^(%s - %d)", factor: powerOfTwo}
	halving     = &curve{written: "/2^(%s - 1)", factor: func(i int) *big.Rat { return new(big.Rat).Inv(powerOfTwo(i)) }}

	curves = []*curve{harmonic, inverseRoot, linear, doubling, halving}
)

func powerOfTwo(i int) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(i-1)))
}

// fromFirst is entry i of the curve that starts at first.
func (c *curve) fromFirst(g *expr.Graph, first expr.Node, i int) expr.Node {
	if c.factor == nil {
		return g.Div(first, g.Sqrt(g.Int(int64(i))))
	}
	return g.Mul(first, g.Rat(c.factor(i)))
}

// fromPeak is entry i of the n on the curve whose greatest is peak.
func (c *curve) fromPeak(g *expr.Graph, peak expr.Node, i, n int) expr.Node {
	if c.fromLast == "" {
		return c.fromFirst(g, peak, i)
	}
	return g.Mul(peak, g.Rat(new(big.Rat).Quo(c.factor(i), c.factor(n))))
}
