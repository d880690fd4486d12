// Package noise draws the noise of a training step in bulk, and applies it in
// the same pass over the parameters.
package noise

import (
	"math"
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// A Source is a stream of noise for one goroutine. What it draws depends only
// on its key and on the lengths of the calls made so far, on any processor.
type Source struct{ random f32.Random }

// New returns the stream that the next values of key select.
func New(key rand.Source) *Source {
	s := new(Source)
	s.Seed(key)
	return s
}

// Seed restarts s as New(key) would, and is cheap enough to call at every step.
func (s *Source) Seed(key rand.Source) {
	state := &s.random.State
	for lane := range state[0] {
		// A generator whose words are all 0 stays there.
		a, b := key.Uint64()|1, key.Uint64()
		state[0][lane], state[1][lane] = uint32(a>>32), uint32(a)
		state[2][lane], state[3][lane] = uint32(b>>32), uint32(b)
	}
}

// Normal fills dst with independent standard normal values. None is beyond
// 6.56, which leaves out a mass of under 1e-9.
func (s *Source) Normal(dst []float32) {
	clear(dst)
	s.random.GaussianStep(dst, dst, 0, 1)
}

// GaussianStep is the update of SGLD: params -= eta*grad + sigma*N(0, I).
// With sigma = 0 it is that of SGD, and draws nothing.
func (s *Source) GaussianStep(params, grad []float32, eta, sigma float64) {
	if sigma == 0 {
		f32.AddScaled(params, grad, float32(-eta))
		return
	}
	s.random.GaussianStep(params, grad, float32(eta), float32(sigma))
}

// SignStep is the update of noisy sign-SGD: params -= eta*xi, where xi is 1 or
// -1 with odds exp(grad/alpha) to exp(-grad/alpha). Alpha must be positive. A
// gradient that is NaN makes its parameter NaN.
func (s *Source) SignStep(params, grad []float32, eta, alpha float64) {
	gain := min(max(2/alpha, math.SmallestNonzeroFloat32), math.MaxFloat32)
	s.random.SignStep(params, grad, float32(eta), float32(gain))
}
