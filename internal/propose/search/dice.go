package search

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// dice makes the dozen small random choices behind each point. It is SplitMix64, which the compiler inlines,
// as calls of rand.Rand cost more than evaluating a short formula.
type dice struct{ state uint64 }

func newDice(rng *rand.Rand) dice { return dice{rng.Uint64()} }

func (d *dice) roll() uint64 {
	d.state += 0x9e3779b97f4a7c15
	z := (d.state ^ d.state>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// below is uniform from 0 to n - 1.
func (d *dice) below(n int) int {
	k, _ := bits.Mul64(d.roll(), uint64(n))
	return int(k)
}

// uniform is in [0, 1).
func (d *dice) uniform() float64 { return float64(int64(d.roll()>>11)) * 0x1p-53 }

func (d *dice) chance(p float64) bool { return d.uniform() < p }

func (d *dice) sign() float64 { return float64(int64(d.roll())>>63 | 1) }

// decades is about log-uniform from 10^lo to 10^hi. The bits of a float, read as a whole number,
// are its logarithm to within a tenth of a binary order.
func (d *dice) decades(lo, hi float64) float64 {
	const bias, bitsPerDecade = 1023, math.Ln10 / math.Ln2
	exponent := bias + bitsPerDecade*(lo+(hi-lo)*d.uniform())
	// The exponent's own whole part leaves no room for the last 10 bits of the result.
	return math.Float64frombits(uint64(max(int64(exponent*0x1p52), 0)) ^ d.state>>54)
}
