package bounds

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

const (
	// ordinaryRate is the error rate of the intervals that are shown.
	ordinaryRate = 0.05
	// contradictionRate is shared equally by the gap's interval and the bound's.
	contradictionRate = 1e-6

	byStudent = "Student's t over runs"
	byBetting = "finite-sample, for a bounded variable"
)

// estimate is the mean over runs of a variable in [lo, hi], or nil if no run has it.
func estimate(m *montecarlo.Moments, lo, hi float64) *wire.Estimate {
	if m.Count() == 0 {
		return nil
	}
	interval, method := m.Student(ordinaryRate), byStudent
	// Runs that all agree say nothing about the spread.
	if least, greatest := m.Range(); least == greatest {
		interval, method = m.Bounded(lo, hi, ordinaryRate), byBetting
	}
	return &wire.Estimate{Mean: m.Mean(), Lo: max(interval.Lo, lo), Hi: min(interval.Hi, hi), Level: 1 - ordinaryRate, Method: method}
}

// band is for plots, so a single run is a line rather than the whole range.
func (s *Summary) band(m *montecarlo.Moments, lo, hi float64) *wire.Band {
	if m.Count() < s.finished {
		return nil
	}
	interval := studentOrPoint(m, ordinaryRate)
	least, greatest := m.Range()
	return &wire.Band{Mean: m.Mean(), Lo: max(interval.Lo, lo), Hi: min(interval.Hi, hi), Min: least, Max: greatest}
}

func studentOrPoint(m *montecarlo.Moments, errorRate float64) montecarlo.Interval {
	if m.Count() < 2 {
		return montecarlo.Interval{Lo: m.Mean(), Hi: m.Mean()}
	}
	return m.Student(errorRate)
}

// strictGap holds the expected gap with probability 1 - contradictionRate/2, for any law.
func (s *Summary) strictGap() *wire.Estimate {
	if s.last.gap.Count() == 0 {
		return nil
	}
	c := s.setting.LossRange
	rate, testError := s.strictShares()
	overRuns := s.last.gap.Bounded(-c, c, rate)
	return &wire.Estimate{
		Mean: s.last.gap.Mean(), Lo: max(overRuns.Lo-testError, -c), Hi: min(overRuns.Hi+testError, c),
		Level: 1 - contradictionRate/2, Method: byBetting,
	}
}

// strictShares returns the error rate that is left for the runs, and how far a shared test set may be off at the rest.
func (s *Summary) strictShares() (rate, testError float64) {
	rate = contradictionRate / 2
	if size := float64(s.setting.SharedTest); size > 0 {
		rate /= 2
		testError = s.setting.LossRange * math.Sqrt(math.Log(2/rate)/(2*size)) // Hoeffding's inequality
	}
	return rate, testError
}

// sharedTestReach is half the width of the test set's own interval. Its variance is at most m(C - m)/size, for a mean loss m.
func (s *Summary) sharedTestReach() float64 {
	if s.setting.SharedTest == 0 {
		return 0
	}
	c, mean := s.setting.LossRange, s.last.test.Mean()
	return distuv.UnitNormal.Quantile(1-ordinaryRate/2) * math.Sqrt(max(0, mean*(c-mean))/float64(s.setting.SharedTest))
}

// allowForSharedTest adds the test set's variance to that of the runs.
func (s *Summary) allowForSharedTest(e *wire.Estimate, floor float64) {
	if e == nil || s.setting.SharedTest == 0 {
		return
	}
	c, reach := s.setting.LossRange, s.sharedTestReach()
	e.Lo, e.Hi = max(floor, e.Mean-math.Hypot(e.Mean-e.Lo, reach)), min(c, e.Mean+math.Hypot(e.Hi-e.Mean, reach))
	e.Method += ", with the test set's own error"
}
