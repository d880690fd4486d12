package expr

// Sampler is a standard law that an OpDraw node draws from.
type Sampler int

const (
	DrawUniform  Sampler = iota // on (0, 1)
	DrawNormal                  // of mean 0 and variance 1
	DrawGamma                   // of the shape a and the rate 1
	DrawBeta                    // of the shapes a and b
	DrawPoisson                 // of the rate a
	DrawBinomial                // of a trials, each with the probability b
	samplers
)

// Mean is the expectation of body over the draws that it makes with the given key.
// It can be estimated by sampling, or bounded, but not computed.
func (g *Graph) Mean(body func(key Node) Node) Node {
	return g.fold(OpMean, Ends{}, g.Int(0), g.Int(0), body)
}

// Draw is a random number within a Mean. Draws of different indices are independent,
// given their parameters, which must be in range. A parameter that is not used is 0.
func (g *Graph) Draw(key Node, index int, from Sampler, a, b Node) Node {
	return g.intern(OpDraw, int32(index*int(samplers)+int(from)), Ends{}, key, a, b)
}

// SamplerOf is the law of the OpDraw node with the given Aux.
func SamplerOf(aux int) Sampler { return Sampler(aux % int(samplers)) }

// Samples reports whether a Mean occurs in the roots.
func (g *Graph) Samples(roots ...Node) bool {
	for _, n := range g.Reachable(roots...) {
		if g.Op(n) == OpMean {
			return true
		}
	}
	return false
}
