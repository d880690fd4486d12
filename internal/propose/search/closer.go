package search

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// lookCloser spends the careful budget on what floats could not settle. However small
// that is, it looks at one point of each sort.
func (h *hunt) lookCloser(deep bool) {
	l := h.newLens()
	mayLook := func(k int, until float64) bool { return h.hasCare(until) || k == 0 && !h.isOver() }
	for k, e := range h.undefineds.entries {
		if h.undefinedAt == nil && mayLook(k, 0.1) {
			h.examine(h.chart.exact(e.x), h.glance())
		}
	}
	for k, e := range h.exactTies.entries {
		if mayLook(k, 0.2) {
			h.examine(h.chart.exact(e.x), h.glance())
		}
	}
	for _, e := range h.plainTies.entries {
		if h.hasCare(0.25) {
			l.inspect(h.widen(e.x), highestLook/4)
		}
	}
	for k, x := range h.ties.points {
		if mayLook(k, 0.35) {
			l.inspect(h.widen(x), highestLook>>(2*btoi(k%8 != 1)))
		}
	}
	// Where floats see nothing at all, the plainest points get the most precision.
	for _, e := range h.plainUnclears.entries {
		if deep && h.tally.Passed < EnoughPoints && h.hasCare(2) {
			l.inspect(h.widen(e.x), 4*highestLook)
		}
	}
	for k, x := range h.unclears.points {
		starved := deep && h.tally.Passed < EnoughPoints && h.hasCare(4)
		if (mayLook(k, 0.45) || starved) && l.inspect(h.widen(x), highestLook/4) == passed {
			h.tally.Passed++
			h.tally.Admissible++
			h.distinct.note(x)
		}
	}
	// A hypothesis whose sides tie in floats is met only if exact arithmetic says so.
	for _, x := range h.doubtfuls.points {
		if deep && len(h.distinct) < EnoughPoints && h.hasCare(4) && h.examine(h.chart.exact(x), h.glance()) == certify.Holds {
			h.distinct.note(x)
		}
	}
	if deep {
		l.nameTouchingPoints()
		l.reachBeyondFloats(0.65)
		l.reachTowers(0.7)
		l.descendPrecisely()
	}
}

// touching lists the climbs that ended nearer to failing than floats can see past.
func (h *hunt) touching() (targets []target, points [][]float64) {
	const near = 1e-7
	for rank := range 3 {
		for k := range h.targets {
			index := (k + h.firstTarget) % len(h.targets)
			t, entries := h.targets[index], h.summits[index].entries
			if rank < len(entries) && entries[rank].score.key < near && h.chart.g.Op(h.gauge.conditions[t.condition].node) != expr.OpEqual {
				targets, points = append(targets, t), append(points, entries[rank].x)
			}
		}
	}
	return targets, points
}

// nameTouchingPoints tries the closed forms that the climbs were nearing, since a
// strict inequality may fail at x = e and nowhere else.
func (l *lens) nameTouchingPoints() {
	targets, points := l.touching()
	for k, x := range points {
		coordinates := l.chart.exact(x)
		for i, a := range l.chart.axes {
			if !a.integer && a.endAt(x[i]) == expr.None {
				if form := recognise(l.chart.g, x[i]); form != expr.None {
					coordinates[i] = form
				}
			}
		}
		if l.gauge.strict[targets[k].condition] && l.hasCare(0.55) {
			l.examine(coordinates, l.glance())
		}
	}
}

// reachBeyondFloats moves a coordinate of a good point to a size, or a distance from
// an end or from where it was, that float64 cannot hold.
func (l *lens) reachBeyondFloats(until float64) {
	const mostLooks = 96
	starts := slices.Clone(l.arrivals.points)
	for _, e := range slices.Concat(l.plainTies.entries, l.tightest.entries) {
		starts = append(starts, e.x, e.x)
	}
	for looks := 0; looks < mostLooks && len(starts) > 0 && len(l.chart.axes) > 0 && l.hasCare(until); looks++ {
		start := starts[l.rng.IntN(len(starts))]
		x, bits := l.widen(start), int(l.drawer.decades(1.75, 3.85))
		highest := uint(highestLook / 4)
		for range 1 + l.rng.IntN(2) {
			i := l.rng.IntN(len(x))
			if far := l.farValue(&l.chart.axes[i], start[i], bits); far != nil {
				x[i], highest = far, max(highest, 4*far.MinPrec())
			}
		}
		l.inspect(x, highest)
	}
}

// reachTowers takes one coordinate of the tightest point to 2^(10^k) or its inverse, where an
// iterated logarithm has grown. Such a number is too long to write out, so it stays a power.
func (l *lens) reachTowers(until float64) {
	const leastExponent, greatestExponent, mostAxes = 100_000, 100_000_000, 4
	g, axes := l.chart.g, l.chart.axes
	if len(l.tightest.entries) == 0 || len(axes) > mostAxes {
		return
	}
	for exponent := leastExponent; exponent <= greatestExponent; exponent *= 10 {
		vast, tiny := g.PowInt(g.Int(2), exponent), g.PowInt(g.Int(2), -exponent)
		for i, a := range axes {
			for _, far := range []struct {
				value   expr.Node
				inRange bool
			}{{vast, a.hiEnd == expr.None}, {g.Neg(vast), a.loEnd == expr.None}, {tiny, !a.integer && a.from <= 0 && a.to > 0}} {
				if far.inRange && l.hasCare(until) {
					coordinates := l.chart.exact(l.tightest.entries[0].x)
					coordinates[i] = far.value
					l.examine(coordinates, certify.Effort{Precision: 64})
				}
			}
		}
	}
}

func (l *lens) farValue(a *axis, x float64, bits int) *big.Float {
	const longestOffset = 400
	mantissa := big.NewFloat(float64(1 + l.rng.IntN(8)))
	inward := l.drawer.sign()
	if unbounded := inward > 0 && a.hiEnd == expr.None || inward < 0 && a.loEnd == expr.None; unbounded && l.drawer.chance(0.6) {
		return mantissa.SetMantExp(mantissa.Mul(mantissa, big.NewFloat(inward)), bits)
	}
	if l.drawer.chance(0.6) {
		x = [...]float64{a.from, a.to, a.anchor(x)}[l.rng.IntN(3)]
	}
	if a.integer || math.IsInf(x, 0) {
		return nil
	}
	if x == a.from || x == a.to {
		inward = math.Copysign(1, a.from/2+a.to/2-x)
	}
	if x != 0 {
		bits = 55 + bits%longestOffset
	}
	offset := mantissa.SetMantExp(mantissa.Mul(mantissa, big.NewFloat(inward)), -bits)
	return new(big.Float).SetPrec(wideBits).Add(big.NewFloat(x), offset)
}
