package bounds

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

const (
	// loggedRounding is how far a logged norm may pass its known bound without
	// disproving it: a gradient clipped in float32 lands on either side.
	loggedRounding = 1e-4
	// ratioRounding lets alpha = sqrt(32), rounded, meet alpha^2 >= 32.
	ratioRounding = 0x1p-48
)

// judge computes the plan's i-th bound at every point, and compares the last with the gap.
func (s *Summary) judge(p *plan, i int, gap, strictGap *wire.Estimate) wire.Bound {
	b := &p.bounds[i]
	out := wire.Bound{ID: b.ID, Source: b.Source, Unconfirmed: b.form.Unconfirmed, Status: wire.Unresolved}
	switch {
	case b.excluded != "":
		out.Checks = []wire.Hypothesis{{Statement: b.excluded, Status: wire.Violated, Detail: "the noise is " + s.setting.Noise}}
		if s.setting.noiseless() {
			out.Checks[0].Detail = s.setting.Noise + " has none"
		}
	case s.first == nil:
		out.Checks = s.sharedChecks()
	default:
		out.Needs, out.Checks = b.needs, s.checks(p, b, s.points[len(s.points)-1].progress.Extremes)
	}
	out.Hypotheses = worstOf(out.Checks)
	if b.value == nil || s.first == nil {
		return out
	}

	valueAt := func(at *pointSummary, sum float64) float64 {
		v := p.constants
		v[total], v[meanWeight], v[meanNoise] = max(sum, 0), at.progress.MeanWeight, at.progress.MeanNoise
		v[lipschitz] = cmp.Or(s.setting.Lipschitz, at.progress.Extremes.Lipschitz.Greatest)
		if x := b.value.at(&v); x <= math.MaxFloat64 {
			return x
		}
		return math.MaxFloat64
	}
	for k := range s.points {
		if at := &s.points[k]; at.runs == s.finished {
			sums := studentOrPoint(&at.totals[i], ordinaryRate)
			out.Series = append(out.Series, wire.BoundPoint{
				Step: at.progress.Steps, Epoch: s.epoch(at), Hypotheses: worstOf(s.checks(p, b, at.progress.Extremes)),
				Value: valueAt(at, at.totals[i].Mean()), Lo: valueAt(at, sums.Lo), Hi: valueAt(at, sums.Hi),
			})
		}
	}
	end, last := &s.points[len(s.points)-1], out.Series[len(out.Series)-1]
	out.Value, out.Vacuous = &last.Value, last.Value > s.setting.LossRange
	out.Note, out.Interpolated = b.form.Note, s.skipped
	if s.finished > 1 {
		out.Interval = &wire.Estimate{Mean: last.Value, Lo: last.Lo, Hi: last.Hi, Level: 1 - ordinaryRate, Method: byStudent + ", inside the root"}
	}
	if gap != nil {
		ceiling := valueAt(end, end.totals[i].Student(contradictionRate/2).Hi)
		switch {
		case max(-gap.Lo, gap.Hi) <= last.Value:
			out.Status = wire.Upheld
		case max(strictGap.Lo, -strictGap.Hi) > ceiling:
			out.Status = wire.Contradicted
		}
	}
	return out
}

func worstOf(checks []wire.Hypothesis) wire.HypothesisStatus {
	for _, status := range []wire.HypothesisStatus{wire.Violated, wire.Unchecked} {
		if slices.ContainsFunc(checks, func(h wire.Hypothesis) bool { return h.Status == status }) {
			return status
		}
	}
	return wire.Met
}

// checks judges a bound's hypotheses on the steps that seen covers.
func (s *Summary) checks(p *plan, b *plannedBound, seen extremes) []wire.Hypothesis {
	checks := []wire.Hypothesis{}
	norms := []norm{
		{delta, knownDelta, s.setting.Delta, seen.Delta, "|g(z) - g(y)|"},
		{lipschitz, knownLipschitz, s.setting.Lipschitz, seen.Lipschitz, "|g(z)|"},
	}
	for k, ratio := range b.ratios {
		check := wire.Hypothesis{Statement: b.form.Hypotheses[k].Statement}
		if at := slices.IndexFunc(norms, func(n norm) bool { return ratio.uses(n.name) }); at >= 0 {
			norms[at].judgeRatio(&check, ratio, p.constants, seen.LeastAlpha)
		} else {
			check.Status, check.Detail = wire.Met, fmt.Sprintf("b = %d, n = %d", s.setting.Batch, s.setting.N)
			if check.Ratio = finite(ratio.at(&p.constants)); *check.Ratio < 1 {
				check.Status = wire.Violated
			}
		}
		checks = append(checks, check)
	}
	for _, n := range norms {
		if b.term.uses(n.knownName) || b.value.uses(n.name) {
			checks = append(checks, n.judgeBound())
		}
	}
	return append(checks, s.sharedChecks()...)
}

// norm is Delta or L, as known in advance (0 if it is not) and as sampled.
type norm struct {
	name, knownName quantity
	known           float64
	seen            sampled
	bounds          string
}

// judgeBound judges the hypothesis that the norm is bounded at all.
func (n norm) judgeBound() wire.Hypothesis {
	h := wire.Hypothesis{Statement: fmt.Sprintf("%s <= %s everywhere", n.bounds, n.name)}
	switch {
	case n.known == 0:
		h.Status, h.Detail = wire.Unchecked, fmt.Sprintf("%s is not known in advance; the largest sampled is %.4g", n.name, n.seen.Greatest)
	case n.seen.Greatest > n.known*(1+loggedRounding):
		h.Status, h.Detail = wire.Violated, fmt.Sprintf("%s was given as %.6g, but the trace reaches %.6g", n.name, n.known, n.seen.Greatest)
	default:
		h.Status, h.Detail = wire.Met, fmt.Sprintf("%s = %.4g is known in advance", n.name, n.known)
	}
	return h
}

// judgeRatio judges a condition on alpha relative to the norm. A known norm is an upper
// bound, so it can only show the condition met; a sampled one can only show it violated.
func (n norm) judgeRatio(h *wire.Hypothesis, ratio *call, v values, leastAlpha float64) {
	at := func(scale, size float64) *float64 {
		v[alpha], v[n.name] = scale, size
		return finite(ratio.at(&v))
	}
	bounded := n.judgeBound()
	if bounded.Status == wire.Met {
		h.Ratio, h.Detail = at(leastAlpha, n.known), fmt.Sprintf("alpha >= %.4g, and %s", leastAlpha, bounded.Detail)
		if h.Ratio != nil && *h.Ratio >= 1-ratioRounding {
			h.Status = wire.Met
			return
		}
	}
	sampledRatio := at(n.seen.Alpha, n.seen.Worst)
	sample := fmt.Sprintf("a sample has %s >= %.4g at alpha = %.4g", n.name, n.seen.Worst, n.seen.Alpha)
	switch {
	case sampledRatio != nil && *sampledRatio < 1-ratioRounding:
		h.Status, h.Ratio, h.Detail = wire.Violated, sampledRatio, sample
	case bounded.Status == wire.Violated:
		h.Status, h.Detail = wire.Violated, bounded.Detail
	case bounded.Status == wire.Met:
		h.Status, h.Detail = wire.Unchecked, h.Detail+", which is too large to show it; no sample violates it"
	default:
		h.Status, h.Ratio = wire.Unchecked, sampledRatio
		h.Detail = fmt.Sprintf("%s; it takes a bound on %s known in advance to show it", sample, n.name)
	}
}

func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

// sharedChecks lists the hypotheses of every bound that are in doubt.
func (s *Summary) sharedChecks() (checks []wire.Hypothesis) {
	add := func(inDoubt bool, status wire.HypothesisStatus, statement, detail string) {
		if inDoubt {
			checks = append(checks, wire.Hypothesis{Statement: statement, Status: status, Detail: detail})
		}
	}
	add(s.setting.BatchNorm, wire.Violated, "a gradient depends on one example", "batch normalisation couples the examples of a batch")
	add(s.setting.DependentSample, wire.Unchecked, "the training points are independent draws", "the sample was not drawn that way")
	add(len(s.diverged) > 0, wire.Violated, "the means cover every run", fmt.Sprintf("%d of %d diverged and are left out", len(s.diverged), s.runs))
	add(s.skipped, wire.Unchecked, "the sum covers every step", "skipped steps were interpolated")
	add(s.alphaVaries, wire.Unchecked, "alpha does not look at the data", "it differs between the runs")
	return checks
}
