package bounds

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/bounds/block"
)

// columnSet says which columns a run gives at every step.
type columnSet [columnCount]bool

// plan is the form of each bound that a setting and its columns allow. It is for one goroutine.
type plan struct {
	// v has the constants. Its other places are set before each use: the quantities, then the user's columns, then the averages.
	v      values
	bounds []plannedBound
	// terms has those of all the bounds, in the order of a run's totals, and watched the hypotheses that each step must meet.
	terms   []*average
	watched []*hypothesis
	// weightStep and noiseStep advance the recurrence of mean estimation, if that is the model.
	weightStep, noiseStep *call

	setting Setting
	columns columnSet
	own     []string
	hasOwn  []bool
}

type plannedBound struct {
	*block.Bound
	form  *block.Form
	isOwn bool
	// value is nil where the bound cannot be computed, and then needs or excluded says why.
	value        *call
	terms, means []*average
	hypotheses   []*hypothesis
	needs        string
	excluded     string
}

// average is a term or a mean over runs. Its total, or its value, goes to place.
type average struct {
	*block.Formula
	call  *call
	place quantity
}

// newPlan takes, in hasOwn, whether the runs have each of the set's own columns.
func newPlan(s Setting, columns columnSet, own *Set, hasOwn []bool) *plan {
	p := &plan{v: s.values(), setting: s, columns: columns, own: own.ownColumns(), hasOwn: hasOwn}
	for range p.own {
		p.newPlace()
	}
	for _, b := range builtIn().bounds {
		if s.MeanVariance > 0 || !b.Forms[0].Reads(meanVariance.String()) {
			p.add(b, false)
		}
	}
	for _, b := range own.all() {
		p.add(b, true)
	}
	if p.lacks(meanWeight) == "" {
		p.weightStep = newCall(builtIn().weightStep, meanWeight, eta, sampleSize)
		p.noiseStep = newCall(builtIn().noiseStep, meanNoise, eta, alpha)
	}
	return p
}

func (p *plan) newPlace() quantity {
	p.v = append(p.v, math.NaN())
	return quantity(len(p.v) - 1)
}

func (p *plan) add(b *block.Bound, isOwn bool) {
	planned := plannedBound{excluded: p.exclusion(b)}
	if planned.excluded == "" {
		planned = p.choose(b)
	}
	planned.Bound, planned.isOwn = b, isOwn
	p.bounds, p.terms = append(p.bounds, planned), append(p.terms, planned.terms...)
	for _, h := range planned.hypotheses {
		if h.Scope == block.EachStep && h.needs == "" {
			p.watched = append(p.watched, h)
		}
	}
}

// exclusion states the hypothesis on the noise, if the setting does not meet it.
func (p *plan) exclusion(b *block.Bound) string {
	family, _, _ := strings.Cut(p.setting.Noise, "(")
	switch {
	case slices.Contains(b.Noises, family):
		return ""
	case p.setting.noiseless():
		return "the updates have noise"
	case len(b.Noises) > 0:
		return "the noise is " + strings.ReplaceAll(strings.Join(b.Noises, " or "), gaussian, "Gaussian")
	}
	return ""
}

// choose returns the first form that can be computed, or else the last with what it lacks.
// If no form's when lines hold, they count as hypotheses of the last.
func (p *plan) choose(b *block.Bound) (chosen plannedBound) {
	for i, form := range b.Forms {
		unmet := slices.DeleteFunc(slices.Clone(form.When), func(c *block.Condition) bool {
			return newCall(c.Func, p.arguments(c.Formula, block.Fixed, nil, true)...).at(p.v) == 1
		})
		if len(unmet) > 0 && (chosen.form != nil || i < len(b.Forms)-1) {
			continue
		}
		if chosen = p.bind(form, unmet); chosen.needs == "" {
			break
		}
	}
	return chosen
}

func (p *plan) bind(form *block.Form, unmet []*block.Condition) plannedBound {
	b := plannedBound{form: form}
	places := map[string]quantity{}
	for _, f := range slices.Concat(form.Terms, form.Means) {
		places[f.Name] = p.newPlace()
	}
	// A sum needs L and Delta before the run has been seen, so only the value and the hypotheses may take a sampled one.
	bindAll := func(formulas []*block.Formula, scope block.Scope) (bound []*average) {
		for _, f := range formulas {
			arguments := p.arguments(f, scope, places, true)
			b.needs = cmp.Or(b.needs, p.lacks(arguments...))
			bound = append(bound, &average{f, newCall(f.Func, arguments...), places[f.Name]})
		}
		return bound
	}
	terms, means := bindAll(form.Terms, block.EachStep), bindAll(form.Means, block.AtEnd)
	arguments := p.arguments(form.Value, block.AtEnd, places, false)
	if b.needs = cmp.Or(b.needs, p.lacks(arguments...)); b.needs == "" {
		b.terms, b.means, b.value = terms, means, newCall(form.Value.Func, arguments...)
	}
	for _, c := range slices.Concat(unmet, form.Assumes) {
		h := newHypothesis(c, p.arguments(c.Formula, c.Scope, places, false))
		// Any gradient column gives a sample of both norms.
		h.needs = p.lacks(slices.DeleteFunc(slices.Clone(h.holds.arguments), isNorm)...)
		if c.Scope == block.AtEnd {
			h.needs = cmp.Or(h.needs, b.needs)
		}
		b.hypotheses = append(b.hypotheses, h)
	}
	return b
}

func (p *plan) arguments(f *block.Formula, scope block.Scope, averages map[string]quantity, onlyKnown bool) []quantity {
	arguments := make([]quantity, len(f.Inputs))
	for i, name := range f.Inputs {
		q, known := stepQuantity(name)
		switch place, isAverage := averages[name]; {
		case isAverage:
			q = place
		case !known && scope == block.EachStep:
			q = quantityCount + quantity(slices.Index(p.own, name))
		case onlyKnown && q == delta:
			q = knownDelta
		case onlyKnown && q == lipschitz:
			q = knownLipschitz
		}
		arguments[i] = q
	}
	return arguments
}

// atEveryStep follows the name of a column that a trace fills only now and then.
const atEveryStep = " at every step"

// lacks names the first of the quantities that is not at hand, by its column if it has one.
func (p *plan) lacks(wanted ...quantity) (name string) {
	for _, q := range wanted {
		own := int(q - quantityCount)
		switch {
		case own >= 0:
			if own < len(p.own) && (own >= len(p.hasOwn) || !p.hasOwn[own]) {
				if name = p.own[own]; name == block.TrainError || name == block.TestError {
					name += atEveryStep
				}
			}
		case q.occasional(), q == stepNumber, q == horizon, q == batchIncoherence && p.columns[gradVariance]:
		case q < columnCount:
			if !p.columns[q] {
				name = q.String()
			}
		case q == sigma, q == beta:
			name = p.lacks(eta, alpha)
		case q == meanWeight, q == meanNoise:
			name = p.lacks(meanVariance, eta, alpha)
		case !math.IsNaN(p.v[q]):
		case q == delta:
			name = p.lacks(discrepancy)
		case q == lipschitz:
			name = p.lacks(gradNorm2)
		default:
			name = q.String()
		}
		if name != "" {
			break
		}
	}
	return name
}
