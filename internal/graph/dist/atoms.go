package dist

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// DiscreteVectors is the law that gives each of some vectors of one length its probability. The probabilities are
// trusted to be a law.
func (b *Builder) DiscreteVectors(vectors [][]expr.Node, probs []expr.Node) *Dist {
	mix := &Dist{}
	for i, vector := range vectors {
		atom := b.Product(slicex.Map(vector, func(x node) *Dist { return b.TrustedDiscrete([]node{x}, []node{b.one}) })...)
		mix.parts, mix.checks = append(mix.parts, part{probs[i], atom}), append(mix.checks, atom.checks...)
	}
	return mix
}
