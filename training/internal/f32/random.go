package f32

import (
	"math"
	"math/bits"
)

// Random is eight generators side by side, each xoshiro128++ (Blackman and
// Vigna, "Scrambled Linear Pseudorandom Number Generators"). Its steps give the
// same bits on every processor.
type Random struct {
	// State[i][lane] is word i of one generator. No lane may be all zeros.
	State [4][lanes]uint32

	lastParams, lastGrad [block]float32
}

// GaussianStep subtracts eta*grad + sigma*z from params, for standard normal z.
func (r *Random) GaussianStep(params, grad []float32, eta, sigma float32) {
	r.inBlocks(active.gaussianStep, params, grad, eta, sigma)
}

// SignStep subtracts eta or -eta from params, with log-odds gain*grad. A
// gradient that is NaN makes its parameter NaN. Gain is finite and not negative.
func (r *Random) SignStep(params, grad []float32, eta, gain float32) {
	r.inBlocks(active.signStep, params, grad, eta, gain)
}

func (r *Random) inBlocks(step func(*[4][lanes]uint32, []float32, []float32, float32, float32), params, grad []float32, eta, scale float32) {
	require(len(grad) == len(params))
	n := len(params) &^ (block - 1)
	step(&r.State, params[:n], grad, eta, scale)
	if n < len(params) {
		copy(r.lastParams[:], params[n:])
		copy(r.lastGrad[:], grad[n:])
		step(&r.State, r.lastParams[:], r.lastGrad[:], eta, scale)
		copy(params[n:], r.lastParams[:])
	}
}

func nextBits(s *[4][lanes]uint32, lane int) uint32 {
	s0, s1, s2, s3 := s[0][lane], s[1][lane], s[2][lane], s[3][lane]
	s[0][lane] = s0 ^ s1 ^ s3
	s[1][lane] = s0 ^ s1 ^ s2
	s[2][lane] = s0 ^ s2 ^ s1<<9
	s[3][lane] = bits.RotateLeft32(s1^s3, 11)
	return bits.RotateLeft32(s0+s3, 7) + s0
}

// oddUniform is uniform on the odd numbers below 2^31, rounded. It leaves bit 0 unused.
func oddUniform(word uint32) float32 { return float32(int32(word>>1 | 1)) }

func polynomial(x float32, highestFirst ...float32) float32 {
	sum := highestFirst[0]
	for _, coefficient := range highestFirst[1:] {
		sum = float32(sum*x) + coefficient
	}
	return sum
}

// radius is sqrt(-2 log u) for a uniform u >= 2^-31, so at most 6.56, with a random sign.
func radius(word uint32) float32 {
	// u = m / 2^halvings with m in [sqrt(1/2), sqrt 2), and log m = 2 atanh s
	// with |s| < 0.172, whose series through s^9 is short by under 1e-9.
	low := math.Float32bits(math.Sqrt2 / 2)
	split := math.Float32bits(oddUniform(word)) - low
	halvings := 31 - float32(split>>23)
	m := math.Float32frombits(split&(1<<23-1) + low)
	s := (m - 1) / (m + 1)
	twiceLog := float32(s * polynomial(s*s, 4.0/9, 4.0/7, 4.0/5, 4.0/3, 4))
	r := float32(math.Sqrt(float64(float32(halvings*(2*math.Ln2)) - twiceLog)))
	return math.Float32frombits(math.Float32bits(r) ^ word<<31)
}

// direction is the cosine and sine of a uniform angle in [-pi/2, pi/2], where
// the first term that either series leaves out is under 6e-8.
func direction(word uint32) (cos, sin float32) {
	angle := float32(int32(word)) * (math.Pi / (1 << 32))
	square := angle * angle
	return polynomial(square, 1.0/479001600, -1.0/3628800, 1.0/40320, -1.0/720, 1.0/24, -1.0/2, 1),
		angle * polynomial(square, -1.0/39916800, 1.0/362880, -1.0/5040, 1.0/120, -1.0/6, 1)
}

// gaussianStepGo draws by the Box-Muller transform, which has no branch.
func gaussianStepGo(state *[4][lanes]uint32, params, grad []float32, eta, sigma float32) {
	for start := 0; start < len(params); start += block {
		for lane := range lanes {
			r := radius(nextBits(state, lane)) * sigma
			cos, sin := direction(nextBits(state, lane))
			i := start + lane
			params[i] -= float32(eta*grad[i]) + float32(r*cos)
			params[i+lanes] -= float32(eta*grad[i+lanes]) + float32(r*sin)
		}
	}
}

// expNegative is exp(-t) for t in [0, 40], to a relative 3e-6.
func expNegative(t float32) float32 {
	halvings := int32(float32(t*math.Log2E) + 0.5)
	rest := float32(float32(halvings)*math.Ln2) - t
	near := polynomial(rest, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2, 1, 1)
	return math.Float32frombits(math.Float32bits(near) - uint32(halvings)<<23)
}

// signStepGo draws the less likely move, against the gradient's sign, from the
// low end of a uniform, where float32 resolves probabilities down to 2^-30.
func signStepGo(state *[4][lanes]uint32, params, grad []float32, eta, gain float32) {
	for i, g := range grad[:len(params)] {
		u := oddUniform(nextBits(state, i%lanes)) / (1 << 31)
		if math.IsNaN(float64(g)) {
			params[i] = g
			continue
		}
		odds := expNegative(min(float32(float32(math.Abs(float64(g)))*gain), 40))
		if against := u*(odds+1) < odds; against == math.Signbit(float64(g)) {
			params[i] -= eta
		} else {
			params[i] += eta
		}
	}
}
