package bounds

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/bounds/formula"
	"github.com/lemmacheck/lemmacheck/theory"
)

// quantity is a name that a bound's formulas may take as an argument.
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

	sampleSize
	batchSize
	lossRange
	smoothness
	parameters
	meanVariance
	knownDelta
	knownLipschitz

	delta
	lipschitz
	meanWeight
	meanNoise
	total

	quantityCount
	columnCount = testError + 1
)

var quantityNames = [quantityCount]string{
	"alpha", "eta", "discrepancy", "swap_discrepancy", "grad_norm2", "incoherence", "delta_max", "membership_error", "train_error", "test_error",
	"n", "b", "C", "c2", "p", "variance", "known_Delta", "known_L",
	"Delta", "L", "a", "s2", "total",
}

func (q quantity) String() string { return quantityNames[q] }

// values holds a number for each quantity, and NaN for one that is not at hand.
type values [quantityCount]float64

func (s Setting) values() (v values) {
	for q := range v {
		v[q] = math.NaN()
	}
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

var library = sync.OnceValues(func() (*formula.Library, error) { return formula.Load(theory.Files(), "bounds.claim") })

// compiled holds each def once, for every run to clone.
var compiled = struct {
	sync.Mutex
	defs map[string]*formula.Func
}{defs: map[string]*formula.Func{}}

func loadDef(name string) (*formula.Func, error) {
	defs, err := library()
	if err != nil {
		return nil, err
	}
	compiled.Lock()
	defer compiled.Unlock()
	if compiled.defs[name] == nil {
		if compiled.defs[name], err = defs.Func(name); err != nil {
			return nil, err
		}
	}
	return compiled.defs[name].Clone(), nil
}

// call is a def of bounds.claim, applied to quantities. It is for one goroutine.
type call struct {
	def       *formula.Func
	arguments []quantity
	// The last evaluation is kept, since a term that uses only alpha seldom changes.
	last   []float64
	result float64
}

// compile reads a call such as "li_term(grad_norm2, alpha)". The empty text gives nil.
func compile(text string) (*call, error) {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(), ", r) })
	if len(words) == 0 {
		return nil, nil
	}
	def, err := loadDef(words[0])
	if err != nil {
		return nil, err
	}
	if def.Arity() != len(words)-1 {
		return nil, fmt.Errorf("%s: the def takes %d arguments", text, def.Arity())
	}
	c := &call{def: def, result: math.NaN()}
	for _, word := range words[1:] {
		q := slices.Index(quantityNames[:], word)
		if q < 0 {
			return nil, fmt.Errorf("%s: unknown quantity %s", text, word)
		}
		c.arguments, c.last = append(c.arguments, quantity(q)), append(c.last, math.NaN())
	}
	return c, nil
}

func (c *call) at(v *values) float64 {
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

func (c *call) uses(q quantity) bool { return c != nil && slices.Contains(c.arguments, q) }
