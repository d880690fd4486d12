package interval

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// The inputs vary, so that the processor cannot learn which way each rounding goes.
func BenchmarkFunctions(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	boxes := make([]Interval, 4096+2)
	for i := range boxes {
		lo := 0.05 + 0.9*random.Float64()
		boxes[i] = New(lo, lo+0.01*random.Float64())
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		f := functions[name].float
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				f(boxes[i&4095:])
			}
		})
	}
}
