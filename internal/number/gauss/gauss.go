// Package gauss encloses the nodes and weights of Gauss-Legendre rules.
package gauss

import (
	"math"
	"math/big"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// Rule is the Gauss-Legendre rule of m points on [-1, 1]. For a smooth f,
//
//	integral - rule = remainder · f^(2m)(x)/(2m)!  at some x,
//	remainder = 2^(2m+1)·(m!)^4 / ((2m+1)·((2m)!)^2).
type Rule struct {
	// Nodes holds the positive nodes. Their negatives have the same weights.
	Nodes, Weights       []bigival.Interval
	BoxNodes, BoxWeights []interval.Interval
}

var rules sync.Map

// Of is the rule of an even number of points, to at least prec bits. Callers share it, and must not change it.
func Of(points int, prec uint) *Rule {
	prec = (prec + 63) / 64 * 64
	once, _ := rules.LoadOrStore([2]int{points, int(prec)}, sync.OnceValue(func() *Rule { return newRule(points, prec) }))
	return once.(func() *Rule)()
}

// newRule finds each root by Newton's method, and confirms it by a change of sign.
// The m/2 brackets are positive and apart, so each holds one of the m/2 positive roots.
func newRule(m int, prec uint) *Rule {
	// The recurrence widens an interval by under 2 bits a step.
	rootBits := prec + 2*uint(m) + 16
	work := rootBits + 2*uint(m) + 32
	margin := bigival.Exact(new(big.Float).SetMantExp(big.NewFloat(1), -int(rootBits)))
	rule, previous, zero := &Rule{}, bigival.Point(1), bigival.Point(0)
	for i := range m / 2 {
		root := bigival.Exact(legendreRoot(m, math.Cos(math.Pi*(float64(i)+0.75)/(float64(m)+0.5)), work))
		lo, hi := bigival.Sub(root, margin, work), bigival.Add(root, margin, work)
		atLo, _ := legendre(m, lo, work)
		atHi, _ := legendre(m, hi, work)
		if !bigival.Less(bigival.Mul(atLo, atHi, work), zero).Holds() || !bigival.Less(zero, lo).Holds() || !bigival.Less(hi, previous).Holds() {
			panic("gauss: a node was not confirmed")
		}
		node := bigival.Hull(lo, hi)
		_, lower := legendre(m, node, work)
		// The weight is 2·(1 - x²)/(m·P_{m-1}(x))².
		span := bigival.Sub(bigival.Point(1), bigival.PowInt(node, 2, work), work)
		weight := bigival.Div(bigival.Add(span, span, work), bigival.PowInt(bigival.Mul(bigival.Point(float64(m)), lower, work), 2, work), prec)
		rule.Nodes, rule.Weights = append(rule.Nodes, node.Round(prec)), append(rule.Weights, weight)
		rule.BoxNodes, rule.BoxWeights = append(rule.BoxNodes, interval.FromBig(node)), append(rule.BoxWeights, interval.FromBig(weight))
		previous = lo
	}
	return rule
}

// legendre encloses P_m(x) and P_{m-1}(x).
func legendre(m int, x bigival.Interval, prec uint) (top, lower bigival.Interval) {
	top, lower = x, bigival.Point(1)
	for n := 1.0; n < float64(m); n++ {
		next := bigival.Sub(bigival.Mul(bigival.Point(2*n+1), bigival.Mul(x, top, prec), prec), bigival.Mul(bigival.Point(n), lower, prec), prec)
		top, lower = bigival.Div(next, bigival.Point(n+1), prec), top
	}
	return top, lower
}

// legendreRoot improves a guess of at least 8 good bits.
func legendreRoot(m int, guess float64, prec uint) *big.Float {
	x := bigival.Point(guess)
	for good := uint(4); good < 2*prec; good *= 2 {
		top, lower := legendre(m, x, prec)
		// P_m' = m·(x·P_m - P_{m-1})/(x² - 1).
		slope := bigival.Mul(bigival.Point(float64(m)), bigival.Sub(bigival.Mul(x, top, prec), lower, prec), prec)
		slope = bigival.Div(slope, bigival.Sub(bigival.PowInt(x, 2, prec), bigival.Point(1), prec), prec)
		x = bigival.Exact(bigival.Sub(x, bigival.Div(top, slope, prec), prec).Mid())
	}
	return x.Mid()
}
