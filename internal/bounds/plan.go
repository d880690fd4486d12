package bounds

import (
	"errors"
	"math"
	"slices"
)

// columnSet says which columns a run gives at every step.
type columnSet [columnCount]bool

// plan is the form of each bound that a setting and its columns allow.
type plan struct {
	constants values
	bounds    []plannedBound
	// weightStep and noiseStep advance the recurrence of mean estimation, if that is the model.
	weightStep, noiseStep *call
}

type plannedBound struct {
	Bound
	form BoundForm
	// value is nil where the bound cannot be computed, and then needs or excluded says why.
	term, value *call
	ratios      []*call
	needs       string
	excluded    string
}

func newPlan(s Setting, columns columnSet) (*plan, error) {
	p := &plan{constants: s.values()}
	for _, bound := range Bounds() {
		if bound.MeanOnly && s.MeanVariance == 0 {
			continue
		}
		planned, err := p.choose(bound, columns)
		if err != nil {
			return nil, err
		}
		switch {
		case s.noiseless():
			planned = plannedBound{Bound: bound, excluded: "the updates have noise"}
		case bound.GaussianOnly && s.Noise != gaussian:
			planned = plannedBound{Bound: bound, excluded: "the noise is Gaussian"}
		}
		p.bounds = append(p.bounds, planned)
	}
	if s.MeanVariance == 0 || !columns[eta] || !columns[alpha] {
		return p, nil
	}
	var weightErr, noiseErr error
	p.weightStep, weightErr = compile("mean_weight_step(a, eta, n)")
	p.noiseStep, noiseErr = compile("mean_noise_step(s2, eta, alpha)")
	return p, errors.Join(weightErr, noiseErr)
}

// choose returns the first form that can be computed, or else the last with what it lacks.
func (p *plan) choose(bound Bound, columns columnSet) (chosen plannedBound, err error) {
	for _, form := range bound.Forms {
		texts := []string{form.When, form.Term, form.Value}
		for _, h := range form.Hypotheses {
			texts = append(texts, h.Ratio)
		}
		calls := make([]*call, len(texts))
		for i, text := range texts {
			if calls[i], err = compile(text); err != nil {
				return chosen, err
			}
		}
		when, term, value := calls[0], calls[1], calls[2]
		if when != nil && when.at(&p.constants) < 1 {
			continue
		}
		chosen = plannedBound{Bound: bound, form: form, ratios: calls[3:], needs: p.lacking(columns, term, value)}
		if chosen.needs == "" {
			chosen.term, chosen.value = term, value
			break
		}
	}
	return chosen, nil
}

// lacking names an argument of the calls that is not at hand, by its column if it has one.
func (p *plan) lacking(columns columnSet, calls ...*call) string {
	for q := range quantityCount {
		if !math.IsNaN(p.constants[q]) || !slices.ContainsFunc(calls, func(c *call) bool { return c.uses(q) }) {
			continue
		}
		source := q
		switch q {
		case total:
			continue
		case delta:
			source = discrepancy
		case lipschitz:
			source = gradNorm2
		case meanWeight, meanNoise:
			source = eta
		}
		if source >= columnCount || !columns[source] {
			return source.String()
		}
	}
	return ""
}
