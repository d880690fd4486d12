package sdp

import (
	"math"
	"testing"
)

// The greatest t <= x*y + x with x^2 <= 1 and y^2 <= 4 is 3, at x = 1 and y = 2.
func TestMomentsFindsAnOptimumOfRankOne(t *testing.T) {
	y := Moments(t.Context(), 3, [][]float64{ // 1, x, y, x^2, x*y, y^2, t
		{1, 0, 0, -1, 0, 0, 0},
		{4, 0, 0, 0, 0, -1, 0},
		{0, 1, 0, 0, 1, 0, -1},
	})
	for k, want := range []float64{1, 1, 2, 1, 2, 4, 3} {
		if !(math.Abs(y[k]-want) < 1e-4) {
			t.Errorf("entry %d is %v, want %v", k, y[k], want)
		}
	}
}
