package bounds

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/bounds/formula"
)

// quantity is the place of a formula's input among the values. Those past quantityCount belong to one plan.
type quantity int

const (
	// The columns, in the order of Row.cells.
	alpha quantity = iota
	eta
	discrepancy
	swapDiscrepancy
	gradNorm2
	incoherence
	deltaMax
	membershipError
	trainError
	testError
	gradVariance
	batchIncoherence
	fixedDiscrepancy

	stepNumber
	sigma
	beta

	sampleSize
	batchSize
	lossRange
	smoothness
	parameters
	meanVariance
	// delta and lipschitz are the bounds known in advance, or else what was sampled. The known ones are never sampled.
	delta
	lipschitz
	knownDelta
	knownLipschitz

	horizon
	meanWeight
	meanNoise

	quantityCount
	columnCount = fixedDiscrepancy + 1
)

var quantityNames = [quantityCount]string{
	"alpha", "eta", "discrepancy", "swap_discrepancy", "grad_norm2", "incoherence", "delta_max", "membership_error", "train_error", "test_error",
	"grad_variance", "batch_incoherence", "fixed_discrepancy",
	"step", "sigma", "beta",
	"n", "b", "C", "c2", "p", "variance", "Delta", "L", "Delta", "L",
	"T", "a", "s2",
}

func (q quantity) String() string { return quantityNames[q] }

// occasional says that a column need not be filled at every step.
func (q quantity) occasional() bool { return q == trainError || q == testError }

// ofGradients says that a column is a statistic of gradients, and so only a sample of what they can be.
func (q quantity) ofGradients() bool {
	return discrepancy <= q && q <= deltaMax || gradVariance <= q && q <= fixedDiscrepancy
}

// stepQuantity looks up a name in a formula about one step. There the errors count as columns of the user's own.
func stepQuantity(name string) (q quantity, known bool) {
	q = quantity(slices.Index(quantityNames[:], name))
	return q, q >= 0 && !q.occasional()
}

// values holds a number for each quantity, and NaN for one that is not at hand.
type values []float64

func (s Setting) values() values {
	v := slices.Repeat(values{math.NaN()}, int(quantityCount))
	for q, known := range map[quantity]float64{
		sampleSize: float64(s.N), batchSize: float64(s.Batch), lossRange: s.LossRange, smoothness: s.Smoothness,
		parameters: float64(s.Parameters), meanVariance: s.MeanVariance,
		knownDelta: s.Delta, delta: s.Delta, knownLipschitz: s.Lipschitz, lipschitz: s.Lipschitz,
	} {
		if known > 0 {
			v[q] = known
		}
	}
	return v
}

// batchShare is the variance of a batch's mean gradient, as a share of that of the examples' gradients.
func batchShare(n, b float64) float64 { return (n - b) / (b * max(n-1, 1)) }

// derive fills in what follows from a step's columns.
func (v values) derive(step int) {
	v[stepNumber], v[sigma], v[beta] = float64(step), v[alpha]*v[eta], 2/(v[eta]*v[alpha]*v[alpha])
	if math.IsNaN(v[batchIncoherence]) {
		v[batchIncoherence] = batchShare(v[sampleSize], v[batchSize]) * v[gradVariance]
	}
}

// call is a formula, applied to quantities. It is for one goroutine.
type call struct {
	def       *formula.Func
	arguments []quantity
	// The last evaluation is kept, since a term that uses only alpha seldom changes.
	last   []float64
	result float64
}

func newCall(def *formula.Func, arguments ...quantity) *call {
	c := &call{def: def.Clone(), arguments: arguments, last: slices.Repeat([]float64{math.NaN()}, len(arguments))}
	if len(arguments) == 0 {
		c.result = c.def.Eval()
	}
	return c
}

func (c *call) at(v values) float64 {
	changed := false
	for i, q := range c.arguments {
		changed = changed || c.last[i] != v[q]
		c.last[i] = v[q]
	}
	if changed {
		c.result = c.def.Eval(c.last...)
	}
	return c.result
}

func (c *call) uses(wanted ...quantity) bool {
	return c != nil && slices.ContainsFunc(c.arguments, func(q quantity) bool { return slices.Contains(wanted, q) })
}
