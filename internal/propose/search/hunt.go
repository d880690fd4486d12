package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// hunt is one search of one chart, on one goroutine.
type hunt struct {
	ctx     context.Context
	problem *problem.Problem
	chart   *chart
	gauge   *gauge
	drawer  *drawer
	rng     *rand.Rand
	budget  Budget
	depth   Depth
	// pointLimit is what one point's folds may take, however small the budget.
	pointLimit int64
	// parameter is the value of an open const. With one, the hunt runs on past a
	// failing point, toward the one that fails most.
	parameter expr.Node

	points  [floateval.Lanes][]float64
	targets []target
	// For each target: the best samples, and the best points that climbs ended at.
	leaders, summits      []ranking
	firstTarget, restarts int
	tightest              ranking
	// arrivals samples the admissible points, and the others those where floats cannot judge
	// a conclusion, the values or a hypothesis.
	arrivals, ties, unclears, doubtfuls reservoir
	// The plainest ties; those among them where only exact equality decides; and the plainest undefined points.
	plainTies, exactTies, undefineds ranking
	failures, suspects               ranking

	tally          Tally
	distinct       Fingerprints
	plainUnclears  ranking
	carefulWork    int64
	alarm          alarm
	falseAlarms    int
	counterexample []expr.Node
	undefinedAt    []expr.Node
}

func newHunt(ctx context.Context, p *problem.Problem, c *chart, rng *rand.Rand, budget Budget) *hunt {
	const kept, sampled = 4, 48
	h := &hunt{
		ctx: ctx, problem: p, chart: c, gauge: newGauge(c), drawer: newDrawer(c, rng), rng: rng, budget: budget,
		parameter: expr.None, tightest: ranking{size: 1}, failures: ranking{size: 1},
		arrivals: reservoir{size: sampled}, ties: reservoir{size: sampled}, unclears: reservoir{size: 4 * sampled},
		plainTies: ranking{size: kept}, exactTies: ranking{size: 3 * kept}, undefineds: ranking{size: kept},
		plainUnclears: ranking{size: kept}, doubtfuls: reservoir{size: sampled},
	}
	h.gauge.floats.Done = ctx.Done()
	if h.gauge.program.IsDear() {
		h.pointLimit = dearLimit
		h.suspects.size = 2 * btoi(certify.Samples(p))
	}
	for lane := range h.points {
		h.points[lane] = make([]float64, len(c.axes))
	}
	styles := []style{byRatio, byDifference}
	for i, cond := range c.conditions {
		if cond.kind == hypothesis && len(styles) < int(styleCount) {
			styles = append(styles, byBalance)
		}
		for k := 0; k < len(styles) && cond.kind == conclusion; k++ {
			h.targets = append(h.targets, target{i, styles[k]})
			h.leaders, h.summits = append(h.leaders, ranking{size: kept}), append(h.summits, ranking{size: kept})
		}
	}
	if len(h.targets) > 0 {
		h.firstTarget = h.targetIndex(target{h.gauge.conclusions[rng.IntN(len(h.gauge.conclusions))], byRatio})
	}
	return h
}

func (h *hunt) targetIndex(t target) int {
	for i := range h.targets {
		if h.targets[i] == t {
			return i
		}
	}
	panic("search: no such target")
}

// spent is the share of the budget for floats that is used.
func (h *hunt) spent() float64 {
	return max(float64(h.tally.Trials)/float64(h.budget.Trials), float64(h.gauge.floats.Work)/float64(h.budget.Work))
}

func (h *hunt) isOver() bool { return h.counterexample != nil || h.ctx.Err() != nil }

func (h *hunt) goesOn(until float64) bool { return h.spent() < until && !h.isOver() }

// pointsUntil estimates how many more points fit in a share of the budget.
func (h *hunt) pointsUntil(until float64) int {
	spent := h.spent()
	if spent == 0 {
		return floateval.Lanes / 4
	}
	return int((until - spent) / spent * float64(h.tally.Trials))
}

// load runs the first n points, each with a limit on the work in its folds.
func (h *hunt) load(n int, limit int64) {
	f := h.gauge.floats
	for i := range min(f.Inputs(), len(h.chart.axes)) {
		column := f.Input(i)
		for lane := range n {
			column[lane] = h.points[lane][i]
		}
	}
	f.Limit = limit
	f.Run(n)
}

// evaluate runs the first n points, and keeps those of interest. sampled says that
// they are fresh draws, and so a fair view of the domain.
func (h *hunt) evaluate(n int, sampled bool) {
	const leastLimit = 50_000
	h.load(n, max(h.budget.Work/256, leastLimit, h.pointLimit))
	h.review(n, sampled)
}

func (h *hunt) review(n int, sampled bool) {
	for lane := range n {
		x, r := h.points[lane], h.gauge.read(lane)
		passedBefore := h.tally.Passed
		if h.tally.count(r, sampled, h.gauge.strict); r.doubtful && sampled {
			h.doubtfuls.offer(x, h.rng)
		} else if h.tally.Passed > passedBefore && !r.doubtful {
			h.distinct.note(x)
		}
		h.noteSuspect(lane)
		switch r.class {
		case passed, tied:
			if !r.doubtful || len(h.tightest.entries) == 0 {
				h.tightest.offer(x, score{key: r.margin})
			}
			if sampled || h.arrivals.seen < h.arrivals.size {
				h.arrivals.offer(x, h.rng)
			}
			if r.class == tied {
				h.ties.offer(x, h.rng)
				h.plainTies.offer(x, plainness(x))
			}
			if r.class == tied && h.gauge.strict[r.at] {
				h.exactTies.offer(x, plainness(x))
			}
		case unclear:
			if sampled {
				h.unclears.offer(x, h.rng)
				h.plainUnclears.offer(x, plainness(x))
			}
		case undefined:
			h.undefineds.offer(x, plainness(x))
		case failed:
			// A failure that rounding cannot have let through the hypotheses comes first.
			if h.failures.offer(x, score{unmet: btoi(r.doubtful), key: r.margin}); slices.Equal(h.failures.entries[0].x, x) {
				h.alarm = alarm{r.at, h.gauge.columns[r.at].gap[lane]}
			}
		case excluded:
			if r.doubtful && sampled && h.tally.Admissible == 0 {
				h.exactTies.offer(x, plainness(x))
			}
		}
		for k := 0; k < len(h.targets) && sampled; k++ {
			h.leaders[k].offer(x, h.gauge.score(h.targets[k], lane))
		}
	}
	if h.parameter == expr.None && len(h.failures.entries) > 0 {
		h.confirmFailure()
	}
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// judge decides the claim at exact coordinates.
func (h *hunt) judge(coordinates []expr.Node, effort certify.Effort) certify.Judgement {
	j := effort.Judge(h.ctx, h.problem, h.pointAt(coordinates))
	h.carefulWork += j.Work
	return j
}

func (h *hunt) pointAt(coordinates []expr.Node) problem.Point {
	if h.parameter != expr.None {
		coordinates = append(coordinates[:len(coordinates):len(coordinates)], h.parameter)
	}
	return h.chart.point(coordinates)
}

// examine judges a point, and keeps it if it is a counterexample or undefined.
func (h *hunt) examine(coordinates []expr.Node, effort certify.Effort) certify.Status {
	j := h.judge(coordinates, effort)
	switch {
	case j.Status == certify.Fails:
		h.counterexample = coordinates
	case j.Status == certify.Undefined && h.undefinedAt == nil:
		h.undefinedAt = coordinates
	}
	return j.Status
}

// sample draws fresh points until the share of the budget is spent.
func (h *hunt) sample(until float64) {
	for first := true; h.goesOn(until) || first; first = false {
		n := min(max(h.pointsUntil(until), brood), floateval.Lanes)
		for _, x := range h.points[:n] {
			h.drawer.point(x)
		}
		h.evaluate(n, true)
	}
}

// sweep tries whole coordinates in order, from the least, and reports whether that covered the chart.
func (h *hunt) sweep(until float64) (complete bool) {
	axes, free, size := h.chart.axes, 0, 1.0
	for _, a := range axes {
		if !a.integer {
			return false
		}
		free, size = free+btoi(a.lo < a.hi), size*(a.hi-a.lo+1)
	}
	room := float64(h.budget.Trials)
	side := math.Inf(1)
	if complete = size <= room; complete {
		until = 1
	} else {
		side = math.Floor(math.Pow(room*until, 1/float64(free)))
	}
	first, last := make([]float64, len(axes)), make([]float64, len(axes))
	for i, a := range axes {
		first[i] = max(a.lo, min(-math.Floor(side/2), a.hi-side+1))
		last[i] = min(a.hi, first[i]+side-1)
	}
	x, more := append([]float64{}, first...), true
	for more && (h.goesOn(until) || h.tally.Trials == 0) {
		n := 0
		for ; n < floateval.Lanes && more; n++ {
			copy(h.points[n], x)
			more = false
			for i := 0; i < len(x) && !more; i++ {
				if more = x[i] < last[i]; more {
					x[i]++
				} else {
					x[i] = first[i]
				}
			}
		}
		h.evaluate(n, true)
	}
	return complete && !more
}

// stretch follows each whole coordinate outward while the margin keeps falling. It alone
// may spend on one point what a very long sum costs.
func (h *hunt) stretch() {
	const fastest, slowest, longest = 4.0, 1.3, 12_000_000
	f := h.gauge.floats
	if f.Refused == 0 || len(h.tightest.entries) == 0 {
		return
	}
	x, end := h.points[0], f.Work+2*longest
	for i := range h.chart.axes {
		a := &h.chart.axes[i]
		copy(x, h.tightest.entries[0].x)
		reached, margin, fall := x[i], math.Inf(1), 0.0
		for growth := fastest; growth > slowest && a.integer && reached < a.hi && f.Work < end && !h.isOver(); {
			x[i] = a.clamp(max(reached, 1) * growth)
			refused := f.Refused
			if h.load(1, longest); f.Refused > refused && fall > margin {
				// A step like the last would have failed the claim, so a shorter one may.
				growth = math.Sqrt(growth)
				continue
			}
			r := h.gauge.read(0)
			if h.review(1, false); !(r.margin < margin) {
				break
			}
			reached, margin, fall = x[i], r.margin, margin-r.margin
		}
	}
}
