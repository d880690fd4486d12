package bounds

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// Setting is what is known about an experiment before it runs. A zero number is unknown.
// training/trace has an alias of it, so its fields are public, and are listed there too.
type Setting struct {
	// N and Batch are the sizes of the training sample and of a batch.
	N     int `json:"n"`
	Batch int `json:"batch"`
	// Noise is gaussian (the default), rademacher, bernoulli or binomial(k); or sgd or
	// sign, which have no noise and so no bounds. Another family needs Smoothness.
	Noise string `json:"noise,omitempty"`
	// Smoothness is c2, the supremum of the noise family's variance.
	Smoothness float64 `json:"smoothness,omitempty"`
	// LossRange is C, for an evaluated loss in [0, C]. The default is 1.
	LossRange float64 `json:"loss_range,omitempty"`
	// Lipschitz is L, a bound on any example's gradient norm, such as the clipping norm.
	Lipschitz float64 `json:"lipschitz,omitempty"`
	// Delta bounds the distance between any two examples' gradients. It is at most 2·Lipschitz.
	Delta float64 `json:"delta,omitempty"`
	// Parameters is the number of weights.
	Parameters int `json:"parameters,omitempty"`
	// MeanVariance is Var Z, for the model that estimates a mean by descent on (w - z)², unclipped.
	MeanVariance float64 `json:"mean_variance,omitempty"`
	// SharedTest is the size of the test set, if every run is scored on the same one. More
	// runs do not average its error away, so the test error's and the gap's intervals allow for it.
	SharedTest int `json:"shared_test,omitempty"`
	// BatchNorm says that an example's gradient depends on the rest of its batch,
	// which violates the hypotheses of every bound.
	BatchNorm bool `json:"batch_norm,omitempty"`
	// DependentSample says that the training points are not independent draws, as in
	// a class-balanced subset. No bound's hypotheses are then met.
	DependentSample bool `json:"dependent_sample,omitempty"`
	// Shuffled says that the loop shuffles the examples once an epoch, and does not draw
	// each batch afresh. That violates the hypotheses of every bound, unless the batch is the whole sample.
	Shuffled bool `json:"shuffled,omitempty"`
	// Interpolate accepts runs that skip steps, and marks their bounds as estimates.
	Interpolate bool `json:"interpolate,omitempty"`
}

const gaussian = "gaussian"

func (s Setting) noiseless() bool { return s.Noise == "sgd" || s.Noise == "sign" }

// resolved checks the setting and fills in what follows from it.
func (s Setting) resolved() (Setting, error) {
	switch {
	case s.N < 1:
		return s, fmt.Errorf("n is %d, but there must be at least 1 training example", s.N)
	case s.Batch < 1 || s.Batch > s.N:
		return s, fmt.Errorf("the batch size is %d, but it must be from 1 to n = %d", s.Batch, s.N)
	}
	for _, given := range []struct {
		name  string
		value float64
	}{
		{"the smoothness", s.Smoothness}, {"the loss's range", s.LossRange}, {"the Lipschitz constant", s.Lipschitz},
		{"Delta", s.Delta}, {"the number of parameters", float64(s.Parameters)}, {"the variance", s.MeanVariance},
		{"the test set's size", float64(s.SharedTest)},
	} {
		if !(given.value >= 0 && given.value <= largestValue) {
			return s, fmt.Errorf("%s is %g, but it must be positive and finite", given.name, given.value)
		}
	}
	s.Noise = cmp.Or(strings.ToLower(s.Noise), gaussian)
	s.LossRange = cmp.Or(s.LossRange, 1)
	if s.Lipschitz > 0 {
		s.Delta = min(cmp.Or(s.Delta, math.Inf(1)), 2*s.Lipschitz)
	}
	if s.noiseless() {
		return s, nil
	}
	switch c2 := smoothnessOf(s.Noise); {
	case math.IsInf(c2, 1):
		return s, fmt.Errorf("the variance of %s noise is unbounded, so no bound covers it", s.Noise)
	case c2 == 0 && s.Smoothness == 0:
		return s, fmt.Errorf("unknown noise %q: use gaussian, rademacher, bernoulli, binomial(k), sgd or sign, or give the family's smoothness", s.Noise)
	case s.Smoothness == 0:
		s.Smoothness = c2
	case s.Smoothness < c2:
		return s, fmt.Errorf("the smoothness of %s noise is %g, not %g", s.Noise, c2, s.Smoothness)
	}
	return s, nil
}

// smoothnesses keeps what smoothnessOf has found, since every run asks.
var smoothnesses sync.Map

// smoothnessOf returns c2 for a named family, and 0 for any other.
func smoothnessOf(noise string) float64 {
	if known, found := smoothnesses.Load(noise); found {
		return known.(float64)
	}
	name, argument, _ := strings.Cut(strings.TrimSuffix(noise, ")"), "(")
	kind, found := FamilyNamed(name)
	if !found || kind.HasAtoms() {
		return 0
	} else if !kind.Smooth {
		return math.Inf(1)
	}
	family := kind.Name
	if len(kind.Params) > 0 {
		count, err := strconv.ParseUint(argument, 10, 32)
		if err != nil {
			return 0
		}
		family += fmt.Sprintf("(%d)", count)
	}
	g, nodes, _, err := instance.Expression("smoothness(" + family + ")")
	if err != nil {
		return 0
	}
	c2 := floateval.Values(machine.Compile(g, nodes[0])).Value(0)[0]
	smoothnesses.Store(noise, c2)
	return c2
}

// FamilyNamed looks a noise up in the table of families, where gamma is gamma_family.
func FamilyNamed(noise string) (kind dist.FamilyKind, found bool) {
	for _, kind := range dist.FamilyKinds {
		if kind.Name == noise || kind.Name == noise+"_family" {
			return kind, true
		}
	}
	return kind, false
}
