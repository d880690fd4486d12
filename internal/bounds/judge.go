package bounds

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/bounds/block"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// judge computes a bound at every point, and compares the last with the gap.
func (s *Summary) judge(b *plannedBound, gap, strictGap *wire.Estimate) wire.Bound {
	out := wire.Bound{ID: b.ID, Title: b.Title, Source: b.Source, Status: wire.Unresolved}
	if b.isOwn {
		out.Definition = b.Text
	}
	switch {
	case b.excluded != "":
		out.Checks = []wire.Hypothesis{{Statement: b.excluded, Status: wire.Violated, Detail: "the noise is " + s.setting.Noise}}
		if s.setting.noiseless() {
			out.Checks[0].Detail = s.setting.Noise + " has none"
		}
	case s.first == nil:
		out.Checks = s.sharedChecks()
	default:
		out.Needs, out.Checks = cmp.Or(b.needs, s.lackedErrors(b)), s.checks(b, s.end())
		if slices.Contains(s.inHeader, b.needs) {
			out.Needs += atEveryStep
		}
	}
	out.Hypotheses = worstOf(out.Checks)
	if b.value == nil || s.first == nil || out.Needs != "" {
		return out
	}
	if out.Undefined = s.undefined(b); out.Undefined != "" {
		out.Remarks = []string{"It has no value: " + out.Undefined + "."}
		return out
	}

	for k := range s.points {
		at := &s.points[k]
		if value := s.valueAt(b, at); at.runs == s.finished && !math.IsNaN(value) {
			values := s.rangeOf(b.value, b, at, ordinaryRate, studentOrPoint)
			out.Series = append(out.Series, wire.BoundPoint{
				Step: at.progress.Steps, Epoch: s.epoch(at), Hypotheses: worstOf(s.checks(b, at)), Value: value, Lo: values.Lo, Hi: values.Hi,
			})
		}
	}
	last := out.Series[len(out.Series)-1]
	out.Value, out.Vacuous, out.Interpolated = &last.Value, last.Value > s.setting.LossRange, s.skipped
	s.annotate(&out, b)
	if s.finished > 1 {
		out.Interval = &wire.Estimate{Mean: last.Value, Lo: last.Lo, Hi: last.Hi, Level: 1 - ordinaryRate, Method: byStudent + ", inside the formula"}
	}
	if gap == nil {
		return out
	}
	switch {
	case max(-gap.Lo, gap.Hi) <= last.Value:
		out.Status = wire.Upheld
	case max(strictGap.Lo, -strictGap.Hi) > s.rangeOf(b.value, b, s.end(), contradictionRate/2, (*montecarlo.Moments).Student).Hi:
		out.Status = wire.Contradicted
	default:
		s.settle(&out, b)
	}
	return out
}

func (s *Summary) end() *pointSummary { return &s.points[len(s.points)-1] }

// averaged is an input that is a mean over the runs.
type averaged struct {
	place quantity
	*montecarlo.Moments
}

// load sets the plan's values to those at a point, and returns the ones that are means over the runs.
func (s *Summary) load(b *plannedBound, at *pointSummary) (averages []averaged) {
	v, known, seen := s.plan.v, s.setting.norms(), at.progress.Greatest
	v[horizon], v[meanWeight], v[meanNoise] = float64(at.progress.Steps), at.progress.MeanWeight, at.progress.MeanNoise
	v[delta], v[lipschitz] = cmp.Or(known.Delta, seen.Delta), cmp.Or(known.Lipschitz, seen.Lipschitz)
	errors := &at.errors
	if at == s.end() {
		errors = &s.last
	}
	averages = []averaged{{trainError, &errors.train}, {testError, &errors.test}}
	for _, each := range slices.Concat(b.terms, b.means) {
		averages = append(averages, averaged{each.place, &at.averages[each.place-quantityCount]})
	}
	for _, each := range averages {
		if v[each.place] = each.Mean(); each.Count() < s.finished {
			v[each.place] = math.NaN()
		}
	}
	return averages
}

func clamped(x float64) float64 { return max(-math.MaxFloat64, min(x, math.MaxFloat64)) }

// valueAt is NaN where the formula is undefined.
func (s *Summary) valueAt(b *plannedBound, at *pointSummary) float64 {
	s.load(b, at)
	return clamped(b.value.at(s.plan.v))
}

// rangeOf takes one of a bound's formulas at each corner of the intervals of its averages, which share the error rate.
// That is its range if it moves one way with each of them.
func (s *Summary) rangeOf(f *call, b *plannedBound, at *pointSummary, errorRate float64, interval func(*montecarlo.Moments, float64) montecarlo.Interval) montecarlo.Interval {
	averages := slices.DeleteFunc(s.load(b, at), func(a averaged) bool { return !f.uses(a.place) })
	v := s.plan.v
	lo := f.at(v)
	hi := lo
	ends := make([][2]float64, len(averages))
	for i, each := range averages {
		within := interval(each.Moments, errorRate/float64(len(averages)))
		if least, _ := each.Range(); least >= 0 {
			within.Lo = max(within.Lo, 0)
		}
		ends[i] = [2]float64{within.Lo, within.Hi}
	}
	for corner := range 1 << len(averages) {
		for i, each := range averages {
			v[each.place] = ends[i][corner>>i&1]
		}
		if x := f.at(v); math.IsNaN(x) {
			hi = math.Inf(1)
		} else {
			lo, hi = min(lo, x), max(hi, x)
		}
	}
	return montecarlo.Interval{Lo: clamped(lo), Hi: clamped(hi)}
}

// lackedErrors names an error that a bound takes, if the runs have not measured it.
func (s *Summary) lackedErrors(b *plannedBound) string {
	switch {
	case b.value.uses(trainError) && s.last.train.Count() == 0:
		return trainError.String()
	case b.value.uses(testError) && s.last.test.Count() == 0:
		return testError.String()
	}
	return ""
}

func (s *Summary) undefined(b *plannedBound) string {
	for _, term := range b.terms {
		if step := s.undefinedAt[term.place]; step > 0 {
			return fmt.Sprintf("at step %d the term %s is undefined or infinite, or one of its cells is empty", step, term.Typed)
		}
	}
	if math.IsNaN(s.valueAt(b, s.end())) {
		return b.form.Value.Typed + " is undefined after the last step"
	}
	return ""
}

// annotate sorts a form's notes by their first word, and adds our own.
func (s *Summary) annotate(out *wire.Bound, b *plannedBound) {
	var computed, unconfirmed []string
	for _, note := range b.form.Notes {
		if how, found := strings.CutPrefix(note, "computed "); found {
			computed = append(computed, strings.TrimSuffix(how, "."))
		} else if what, found := strings.CutPrefix(note, "unconfirmed: "); found {
			unconfirmed = append(unconfirmed, strings.TrimSuffix(what, "."))
		} else {
			out.Remarks = append(out.Remarks, note)
		}
	}
	out.Note, out.Unconfirmed = strings.Join(computed, ". Also "), strings.Join(unconfirmed, "; ")
	for _, q := range []quantity{gradNorm2, incoherence, gradVariance, batchIncoherence} {
		if b.isOwn && slices.ContainsFunc(b.terms, func(term *average) bool { return s.plan.bends(term.call, q) }) {
			out.Remarks = append(out.Remarks, fmt.Sprintf("A term is not linear in %s. If that column is estimated from a few examples, as train's is, the value is biased.", q))
		}
	}
}

// bends reports whether a term is seen not to be linear in a column, with the other columns at 1. It only prompts a remark.
func (p *plan) bends(term *call, column quantity) bool {
	v := slices.Clone(p.v)
	for _, q := range term.arguments {
		if q < sampleSize || q >= quantityCount {
			v[q] = 1
		}
	}
	at := func(x float64) float64 {
		v[column] = x
		return term.at(v)
	}
	low, high := (at(1)-at(0.01))/0.99, (at(100)-at(1))/99
	return math.Abs(high-low) > 1e-6*math.Abs(low)
}

// checks judges a bound's hypotheses on the steps up to a point.
func (s *Summary) checks(b *plannedBound, at *pointSummary) []wire.Hypothesis {
	checks := []wire.Hypothesis{}
	known, seen, steps := s.setting.norms(), at.progress.Greatest, at.progress.Steps
	for _, h := range b.hypotheses {
		var w watch
		if i := slices.Index(s.plan.watched, h); i >= 0 {
			w = s.watches[i]
		} else if h.needs == "" {
			if s.load(b, at); h.Scope == block.AtEnd && slices.ContainsFunc(h.holds.arguments, func(q quantity) bool { return math.IsNaN(s.plan.v[q]) }) {
				checks = append(checks, wire.Hypothesis{Statement: h.Typed, Status: wire.Unchecked, Detail: "one of its inputs has no value"})
				continue
			}
			h.observeKnown(&w, s.plan.v, steps, known)
			h.observeSampled(&w, s.plan.v, steps, seen)
		}
		check := h.judge(w, steps, known, seen)
		// A mean over runs is an estimate, so a condition on it must come out alike over its interval.
		if h.Scope == block.AtEnd && check.Status != wire.Unchecked {
			if holds := s.rangeOf(h.holds, b, at, ordinaryRate, studentOrPoint); holds.Lo < holds.Hi {
				check.Status, check.Detail = wire.Unchecked, check.Detail+"; within the 95% intervals of the means it may hold or fail"
			}
		}
		checks = append(checks, check)
	}
	takes := func(sampled, known quantity) bool {
		return b.value.uses(sampled) || slices.ContainsFunc(slices.Concat(b.terms, b.means), func(a *average) bool { return a.call.uses(known) })
	}
	checks = append(checks, normChecks(known, seen, takes(delta, knownDelta), takes(lipschitz, knownLipschitz))...)
	return append(checks, s.sharedChecks()...)
}

// sharedChecks lists the hypotheses of every bound that are in doubt.
func (s *Summary) sharedChecks() (checks []wire.Hypothesis) {
	add := func(inDoubt bool, status wire.HypothesisStatus, statement, detail string) {
		if inDoubt {
			checks = append(checks, wire.Hypothesis{Statement: statement, Status: status, Detail: detail})
		}
	}
	add(s.setting.BatchNorm, wire.Violated, "a gradient depends on one example", "batch normalisation couples the examples of a batch")
	add(s.setting.Shuffled && s.setting.Batch < s.setting.N, wire.Violated, "each batch is a fresh random subset", "the loop shuffles once an epoch")
	add(s.setting.DependentSample, wire.Unchecked, "the training points are independent draws", "the sample was not drawn that way")
	add(len(s.diverged) > 0, wire.Violated, "the means cover every run", fmt.Sprintf("%d of %d diverged and are left out", len(s.diverged), s.runs))
	add(s.skipped, wire.Unchecked, "the sum covers every step", "skipped steps were interpolated")
	add(s.alphaVaries, wire.Unchecked, "alpha does not look at the data", "it differs between the runs")
	return checks
}
