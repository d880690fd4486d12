package bounds

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/bounds/block"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

const (
	// loggedRounding is how far a logged norm may pass its known bound without
	// disproving it: a gradient clipped in float32 lands on either side.
	loggedRounding = 1e-4
	// ratioRounding lets alpha = sqrt(32), rounded, meet alpha^2 >= 32.
	ratioRounding = 0x1p-48
)

// norms holds a value of Delta and one of L. Zero is unknown, or not seen.
type norms struct {
	Delta     float64 `json:"delta"`
	Lipschitz float64 `json:"lipschitz"`
}

func (n norms) greater(other norms) norms {
	return norms{max(n.Delta, other.Delta), max(n.Lipschitz, other.Lipschitz)}
}

func (s Setting) norms() norms { return norms{s.Delta, s.Lipschitz} }

// hypothesis is an assume line of a planned bound.
type hypothesis struct {
	*block.Condition
	holds, ratio *call // ratio may be nil
	// needs names an input that is not at hand.
	needs    string
	hasNorms bool
}

func newHypothesis(c *block.Condition, arguments []quantity) *hypothesis {
	h := &hypothesis{Condition: c, holds: newCall(c.Func, arguments...)}
	if h.hasNorms = h.holds.uses(delta, lipschitz); c.Ratio != nil {
		h.ratio = newCall(c.Ratio, arguments...)
	}
	return h
}

// watch follows a hypothesis through the steps. A norm that is known in advance is an upper
// bound, so it can only show the hypothesis met; a sampled one can only show it violated.
type watch struct {
	Known   worst `json:"known,omitzero"`
	Sampled worst `json:"sampled,omitzero"`
}

// worst is the step at which a hypothesis fared worst.
type worst struct {
	// Step is 0 until one has been seen, and FirstFailure until one has failed.
	Step         int `json:"step"`
	FirstFailure int `json:"first_failure,omitempty"`
	// Ratio is 0 where there is none.
	Ratio  float64   `json:"ratio,omitempty"`
	Inputs []float64 `json:"inputs"`
}

func (w *worst) failedBy(step int) bool { return w.FirstFailure > 0 && w.FirstFailure <= step }

func (w *worst) merge(other worst) {
	first := min(cmp.Or(w.FirstFailure, other.FirstFailure), cmp.Or(other.FirstFailure, w.FirstFailure))
	if other.Step > 0 && w.isBetterThan(other.FirstFailure > 0, other.Ratio) {
		*w = other
	}
	w.FirstFailure = first
}

func (w *worst) isBetterThan(fails bool, ratio float64) bool {
	if failed := w.FirstFailure > 0; w.Step == 0 || failed != fails {
		return w.Step == 0 || fails
	}
	return ratio > 0 && (w.Ratio == 0 || ratio < w.Ratio)
}

func (w *worst) note(h *hypothesis, v values, step int, fails bool, ratio float64) {
	if !w.isBetterThan(fails, ratio) {
		return
	}
	w.Step, w.Ratio, w.Inputs = step, ratio, make([]float64, len(h.holds.arguments))
	for i, q := range h.holds.arguments {
		w.Inputs[i] = v[q]
	}
	if fails && w.FirstFailure == 0 {
		w.FirstFailure = step
	}
}

// test counts a condition that is undefined as one that fails.
func (h *hypothesis) test(v values, size norms) (fails bool, ratio float64) {
	v[delta], v[lipschitz] = size.Delta, size.Lipschitz
	if h.ratio != nil {
		if ratio = h.ratio.at(v); ratio > 0 && ratio <= math.MaxFloat64 && !h.Strict {
			return ratio < 1-ratioRounding, ratio
		} else if !(ratio > 0 && ratio <= math.MaxFloat64) {
			ratio = 0
		}
	}
	return h.holds.at(v) != 1, ratio
}

func (h *hypothesis) observeKnown(w *watch, v values, step int, known norms) {
	if h.hasNorms && (known.Delta == 0 && h.holds.uses(delta) || known.Lipschitz == 0 && h.holds.uses(lipschitz)) {
		return
	}
	fails, ratio := h.test(v, known)
	w.Known.note(h, v, step, fails, ratio)
}

func (h *hypothesis) observeSampled(w *watch, v values, step int, sampled norms) {
	if !h.hasNorms {
		return
	}
	fails, ratio := h.test(v, sampled)
	if fails && w.Sampled.isBetterThan(fails, ratio) {
		// A sample is too small if anything, so it shows nothing against a condition such as L >= 1.
		const far = 1000
		if fails, _ = h.test(v, norms{far * (sampled.Delta + 1), far * (sampled.Lipschitz + 1)}); !fails {
			ratio = 0
		}
		v[delta], v[lipschitz] = sampled.Delta, sampled.Lipschitz
	}
	w.Sampled.note(h, v, step, fails, ratio)
}

// judge gives the status after so many steps, in which the norms reached seen.
func (h *hypothesis) judge(w watch, steps int, known, seen norms) wire.Hypothesis {
	out := wire.Hypothesis{Statement: h.Typed, Status: wire.Unchecked}
	if h.needs != "" {
		out.Detail = "it needs " + h.needs
		return out
	}
	for _, each := range []worst{w.Known, w.Sampled} {
		if each.failedBy(steps) && slices.ContainsFunc(each.Inputs, math.IsNaN) {
			out.Detail = fmt.Sprintf("at step %d one of its cells is empty", each.Step)
			return out
		}
	}
	bounded := normChecks(known, seen, h.holds.uses(delta), h.holds.uses(lipschitz))
	var boundedDetails []string
	for _, check := range bounded {
		boundedDetails = append(boundedDetails, check.Detail)
	}
	isBounded := worstOf(bounded)
	if isBounded == wire.Met {
		out.Ratio = ratioOf(w.Known)
		out.Detail = strings.Join(slices.DeleteFunc(append([]string{h.where(w.Known)}, boundedDetails...), func(s string) bool { return s == "" }), ", and ")
	}
	switch {
	case isBounded == wire.Met && !w.Known.failedBy(steps) && slices.ContainsFunc(h.holds.arguments, quantity.ofGradients):
		out.Detail += "; no step violates it, but the trace only samples the gradients"
	case isBounded == wire.Met && !w.Known.failedBy(steps):
		out.Status = wire.Met
	case !h.hasNorms:
		out.Status = wire.Violated
		if h.holds.uses(incoherence, gradVariance, batchIncoherence) {
			out.Detail += "; if that is an estimate from a few examples, as train's is, the true value may not violate it"
		}
	case w.Sampled.failedBy(steps):
		out.Status, out.Ratio, out.Detail = wire.Violated, ratioOf(w.Sampled), h.sample(w.Sampled)
	case isBounded == wire.Violated:
		out.Status, out.Detail = wire.Violated, strings.Join(boundedDetails, ", and ")
	case isBounded == wire.Met:
		out.Detail += ", which does not show it; no sample violates it"
	default:
		out.Ratio, out.Detail = ratioOf(w.Sampled), h.sample(w.Sampled)+"; it takes a bound known in advance to show it"
	}
	return out
}

func ratioOf(w worst) *float64 {
	if w.Ratio == 0 {
		return nil
	}
	return &w.Ratio
}

// inputs writes those that a filter accepts, as "b = 10, n = 50".
func (h *hypothesis) inputs(w worst, relation string, accepts func(quantity) bool) string {
	var parts []string
	for i, x := range w.Inputs {
		text := strconv.FormatFloat(x, 'g', 4, 64)
		if x == math.Trunc(x) && math.Abs(x) < 1e15 {
			text = strconv.FormatFloat(x, 'f', 0, 64)
		}
		if accepts(h.holds.arguments[i]) {
			parts = append(parts, h.Inputs[i]+relation+text)
		}
	}
	return strings.Join(parts, ", ")
}

func isNorm(q quantity) bool { return q == delta || q == lipschitz }

func (h *hypothesis) varying(w worst) string {
	return h.inputs(w, " = ", func(q quantity) bool { return q < sampleSize || q >= horizon })
}

func (h *hypothesis) where(w worst) string {
	if h.Scope == block.EachStep && w.FirstFailure > 0 && !h.hasNorms {
		return fmt.Sprintf("step %d is the worst, with %s", w.Step, h.varying(w))
	} else if h.Scope == block.EachStep {
		return "the worst step has " + h.varying(w)
	}
	return h.inputs(w, " = ", func(q quantity) bool { return !isNorm(q) })
}

func (h *hypothesis) sample(w worst) string {
	text := "a sample has " + h.inputs(w, " >= ", isNorm)
	if h.Scope != block.Fixed {
		text += " at " + h.varying(w)
	}
	return text
}

// normChecks judges the hypotheses that the wanted norms are bounded at all.
func normChecks(known, seen norms, wantsDelta, wantsLipschitz bool) (checks []wire.Hypothesis) {
	if wantsDelta {
		checks = append(checks, normCheck("|g(z) - g(y)|", delta, known.Delta, seen.Delta))
	}
	if wantsLipschitz {
		checks = append(checks, normCheck("|g(z)|", lipschitz, known.Lipschitz, seen.Lipschitz))
	}
	return checks
}

func normCheck(bounded string, name quantity, known, seen float64) wire.Hypothesis {
	h := wire.Hypothesis{Statement: fmt.Sprintf("%s <= %s everywhere", bounded, name)}
	switch {
	case known == 0:
		h.Status, h.Detail = wire.Unchecked, fmt.Sprintf("%s is not known in advance; the largest sampled is %.4g", name, seen)
	case seen > known*(1+loggedRounding):
		h.Status, h.Detail = wire.Violated, fmt.Sprintf("%s was given as %.6g, but the trace reaches %.6g", name, known, seen)
	default:
		h.Status, h.Detail = wire.Met, fmt.Sprintf("%s = %.4g is known in advance", name, known)
	}
	return h
}

func worstOf(checks []wire.Hypothesis) wire.HypothesisStatus {
	for _, status := range []wire.HypothesisStatus{wire.Violated, wire.Unchecked} {
		if slices.ContainsFunc(checks, func(h wire.Hypothesis) bool { return h.Status == status }) {
			return status
		}
	}
	return wire.Met
}
