package bounds

import (
	"maps"
	"math"
	"slices"
)

// histogram counts numbers that are not negative, rounded to 8 significant bits.
// It gives a median to within 0.4% in bounded memory, and merges exactly.
type histogram map[uint32]int64

const droppedBits = 52 - 7

func (h histogram) add(x float64) {
	h[uint32((math.Float64bits(math.Abs(x))+1<<(droppedBits-1))>>droppedBits)]++
}

func (h histogram) merge(other histogram) {
	for bucket, count := range other {
		h[bucket] += count
	}
}

// median is 0 for an empty histogram.
func (h histogram) median() float64 {
	var all, reached int64
	for _, count := range h {
		all += count
	}
	lower := math.NaN()
	for _, bucket := range slices.Sorted(maps.Keys(h)) {
		x := math.Float64frombits(uint64(bucket) << droppedBits)
		reached += h[bucket]
		if math.IsNaN(lower) && 2*reached >= all {
			lower = x
		}
		if 2*reached > all {
			return (lower + x) / 2
		}
	}
	return 0
}
