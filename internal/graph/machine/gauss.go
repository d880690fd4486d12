package machine

import (
	"math/big"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// gaussPoints lists the sizes of the rules in use. All are even.
var gaussPoints = [...]int{2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128}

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
