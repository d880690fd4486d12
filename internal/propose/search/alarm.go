package search

import (
	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// alarm is what floats say of the worst point that seems to fail: a condition, and its negative gap.
type alarm struct {
	condition int
	gap       float64
}

// cheapPrecision is the most at which an integral or a supremum is cheap to enclose.
const cheapPrecision = 64

// confirmFailure certifies a float violation. After each false alarm it looks at fewer of them.
func (h *hunt) confirmFailure() {
	const patience = 4
	x := h.failures.entries[0].x
	h.failures.entries = h.failures.entries[:0]
	if h.falseAlarms > patience && h.rng.IntN(h.falseAlarms*h.falseAlarms) > patience*patience {
		return
	}
	if h.isMirage(x) || h.examine(h.chart.exact(x), h.alarmEffort()) != certify.Fails {
		h.falseAlarms += 1 + patience*btoi(h.carefulWork > h.budget.Careful)
	}
}

// alarmEffort falls once alarms have cost dearly. A gap that floats can see seldom needs more bits
// than theirs, so a quick search spares an integral or a supremum the dear ones.
func (h *hunt) alarmEffort() certify.Effort {
	effort := certify.Full
	if h.carefulWork > certify.Full.Work/8 {
		effort = certify.Brief
	}
	if h.depth != Deep && h.gauge.program.HasHeavyFold() {
		effort.Precision = cheapPrecision
	}
	return effort
}

// isMirage reports whether a cheap enclosure rules out the alarm's gap. Floats can only estimate the
// error of an integral or a series, and to certify a point where the sides in fact tie takes seconds.
func (h *hunt) isMirage(x []float64) bool {
	if !h.gauge.program.HasHeavyFold() {
		return false
	}
	e, inputs := h.gauge.program.Boxes(), make([]interval.Interval, len(x))
	for i := range x {
		inputs[i] = interval.Point(x[i])
	}
	e.Limit, e.Done = certify.Brief.Work, h.ctx.Done()
	e.Run(inputs)
	h.carefulWork += e.Work
	first := h.alarm.condition * outputsPerCondition
	return !e.Truth(first+outTruth).Fails() && interval.Less(interval.Point(h.alarm.gap/2), e.Value(first+outGap)).Holds()
}
