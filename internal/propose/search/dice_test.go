package search

import (
	"math"
	"testing"
)

func TestDecadesAreSpreadEvenlyOverTheirRange(t *testing.T) {
	const lo, hi, each = -12, 8, 2000
	var d dice
	var counts [hi - lo]int
	odd := 0
	for range each * len(counts) {
		x := d.decades(lo, hi)
		if x < math.Pow10(lo) || x > 1.07*math.Pow10(hi) {
			t.Fatalf("%v is out of range", x)
		}
		counts[min(int(math.Log10(x)-lo), len(counts)-1)]++
		odd += int(math.Float64bits(x) & 1)
	}
	for k, n := range counts {
		if n < 0.9*each || n > 1.1*each {
			t.Errorf("decade %d has %d draws, not about %d", lo+k, n, each)
		}
	}
	if share := float64(odd) / float64(each*len(counts)); math.Abs(share-0.5) > 0.02 {
		t.Errorf("the last bit is set in %v of the draws", share)
	}
	if x := d.decades(-700, -600); x < 0 || x > 1e-300 {
		t.Errorf("far below the range of floats, got %v", x)
	}
}
