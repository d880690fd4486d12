package machine

import (
	"math"
	"math/big"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// gaussPoints lists the sizes of the rules in use. All are even.
var gaussPoints = [...]int{2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128}

// gaussRule is the Gauss-Legendre rule of m points on [-1, 1]. For a smooth f,
//
//	integral - rule = remainder · f^(2m)(x)/(2m)!  at some x,
//	remainder = 2^(2m+1)·(m!)^4 / ((2m+1)·((2m)!)^2).
type gaussRule struct {
	// nodes holds the positive nodes. Their negatives have the same weights.
	nodes, weights       []bigBox
	boxNodes, boxWeights []box
}

// gaussRemainder is the rule's remainder, for a coefficient of a jet.
var gaussRemainder = sync.OnceValue(func() (factors [len(gaussPoints)]bigBox) {
	for i, points := range gaussPoints {
		m := int64(points)
		middle := new(big.Int).Binomial(2*m, m)
		denominator := middle.Mul(middle, middle).Mul(middle, big.NewInt(2*m+1))
		denominator.Lsh(denominator, uint(2*m*stretchBits-2*m-1))
		factors[i] = bigival.Rat(new(big.Rat).SetFrac(big.NewInt(1), denominator), 64)
	}
	return factors
})

var gaussRules sync.Map

func gaussRuleOf(points int, prec uint) *gaussRule {
	prec = (prec + 63) / 64 * 64
	once, _ := gaussRules.LoadOrStore([2]int{points, int(prec)}, sync.OnceValue(func() *gaussRule { return newGaussRule(points, prec) }))
	return once.(func() *gaussRule)()
}

// newGaussRule finds each root by Newton's method, and confirms it by a change of sign.
// The m/2 brackets are positive and apart, so each holds one of the m/2 positive roots.
func newGaussRule(m int, prec uint) *gaussRule {
	// The recurrence widens an interval by under 2 bits a step.
	rootBits := prec + 2*uint(m) + 16
	work := rootBits + 2*uint(m) + 32
	margin := bigival.Exact(new(big.Float).SetMantExp(big.NewFloat(1), -int(rootBits)))
	rule, previous := &gaussRule{}, bigival.Point(1)
	for i := range m / 2 {
		root := bigival.Exact(legendreRoot(m, math.Cos(math.Pi*(float64(i)+0.75)/(float64(m)+0.5)), work))
		lo, hi := bigival.Sub(root, margin, work), bigival.Add(root, margin, work)
		atLo, _ := legendre(m, lo, work)
		atHi, _ := legendre(m, hi, work)
		if !isNegative(bigival.Mul(atLo, atHi, work)) || !isPositive(lo) || !bigival.Less(hi, previous).Holds() {
			panic("machine: a Gauss node was not confirmed")
		}
		node := bigival.Hull(lo, hi)
		_, lower := legendre(m, node, work)
		// The weight is 2·(1 - x²)/(m·P_{m-1}(x))².
		span := bigival.Sub(bigival.Point(1), bigival.PowInt(node, 2, work), work)
		weight := bigival.Div(bigival.Add(span, span, work), bigival.PowInt(bigival.Mul(bigival.Point(float64(m)), lower, work), 2, work), prec)
		rule.nodes, rule.weights = append(rule.nodes, node.Round(prec)), append(rule.weights, weight)
		rule.boxNodes, rule.boxWeights = append(rule.boxNodes, interval.FromBig(node)), append(rule.boxWeights, interval.FromBig(weight))
		previous = lo
	}
	return rule
}

// legendre encloses P_m(x) and P_{m-1}(x).
func legendre(m int, x bigBox, prec uint) (top, lower bigBox) {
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

// gaussSum applies a rule to f on the piece of the given centre and radius.
func gaussSum[T any](k kind[T], nodes, weights []T, centre, radius T, f func(T) T) T {
	var total T
	for i, node := range nodes {
		offset := k.binary(expr.OpMul, radius, node)
		pair := k.binary(expr.OpAdd, f(k.binary(expr.OpSub, centre, offset)), f(k.binary(expr.OpAdd, centre, offset)))
		if term := k.binary(expr.OpMul, weights[i], pair); i == 0 {
			total = term
		} else {
			total = k.binary(expr.OpAdd, total, term)
		}
	}
	return k.binary(expr.OpMul, radius, total)
}
