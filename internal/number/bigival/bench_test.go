package bigival

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"testing"
)

func BenchmarkPinsker(b *testing.B) {
	const w = 256
	p, q := Rat(big.NewRat(3, 10), w), Rat(big.NewRat(4, 7), w)
	for b.Loop() {
		heads := Mul(p, Log(Div(p, q, w), w), w)
		tails := Mul(Sub(unit, p, w), Log(Div(Sub(unit, p, w), Sub(unit, q, w), w), w), w)
		Sub(Add(heads, tails, w), Mul(two, PowInt(Sub(p, q, w), 2, w), w), w)
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, prec := range []uint{256, 40_000} {
		args := []Interval{Rat(big.NewRat(5, 7), prec), Rat(big.NewRat(3, 10), prec), Rat(big.NewRat(2, 9), prec)}
		for _, name := range slices.Sorted(maps.Keys(functions)) {
			b.Run(fmt.Sprintf("%d/%s", prec, name), func(b *testing.B) {
				for b.Loop() {
					functions[name].apply(args, prec)
				}
			})
		}
	}
}
