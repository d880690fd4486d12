package search

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

const (
	// undefinedUntil and the next are running shares of the careful budget, so that each sort of point has a turn.
	undefinedUntil = 0.1
	// exactTiesUntil is for the ties of strict conclusions.
	exactTiesUntil = 0.2
	// plainTiesUntil is for the ties with the shortest coordinates.
	plainTiesUntil = 0.25
	// tiesUntil is for a sample of all ties.
	tiesUntil = 0.35
	// fullPrecisionEvery says how rarely one of those gets the most precision.
	fullPrecisionEvery = 8
	// unclearUntil is for the points that overflowed.
	unclearUntil = 0.45
	// beyondFloatsUntil is for coordinates that float64 cannot hold.
	beyondFloatsUntil = 0.65
	// hugePowersUntil leaves the rest to the precise descent.
	hugePowersUntil = 0.7
	// smallOverdraft is the multiple of the budget allowed for a few points that nothing else can judge.
	smallOverdraft = 2
	// largeOverdraft is the multiple allowed where a claim would otherwise have too few points to survive.
	largeOverdraft = 4
)

// recheckPrecisely spends the careful budget on what floats could not settle. However small
// that is, it looks at one point of each sort.
func (sr *searcher) recheckPrecisely(deep bool) {
	ps := sr.precisely()
	mayLook := func(k int, until float64) bool { return sr.hasCarefulWork(until) || k == 0 && !sr.isOver() }
	for k, e := range sr.undefineds.entries {
		if sr.undefinedAt == nil && mayLook(k, undefinedUntil) {
			x := sr.coords.exact(e.x)
			j := sr.judge(x, sr.suspectEffort())
			sr.keep(x, j)
			sr.beyondRules = cmp.Or(sr.beyondRules, j.BeyondRules())
		}
	}
	for k, e := range sr.exactTies.entries {
		if mayLook(k, exactTiesUntil) {
			sr.examine(sr.coords.exact(e.x), sr.suspectEffort())
		}
	}
	for _, e := range sr.plainTies.entries {
		if sr.hasCarefulWork(plainTiesUntil) {
			ps.inspect(sr.toBig(e.x), mostPrecision/4)
		}
	}
	for k, x := range sr.ties.points {
		if mayLook(k, tiesUntil) {
			ps.inspect(sr.toBig(x), mostPrecision>>(2*btoi(k%fullPrecisionEvery != 1)))
		}
	}
	// Where floats see nothing at all, the plainest points get the most precision.
	for _, e := range sr.plainUnclears.entries {
		if deep && sr.tally.Passed < EnoughPoints && sr.hasCarefulWork(smallOverdraft) {
			ps.inspect(sr.toBig(e.x), 4*mostPrecision)
		}
	}
	for k, x := range sr.unclears.points {
		starved := deep && sr.tally.Passed < EnoughPoints && sr.hasCarefulWork(largeOverdraft)
		if (mayLook(k, unclearUntil) || starved) && ps.inspect(sr.toBig(x), mostPrecision/4) == passed || deep && ps.passesWhenEnclosed(x) {
			sr.tally.Passed++
			sr.tally.Admissible++
			sr.notePass(x, false)
		}
	}
	// A hypothesis whose sides tie in floats is met only if exact arithmetic says so.
	for _, x := range sr.doubtfuls.points {
		if deep && len(sr.distinct) < EnoughPoints && sr.hasCarefulWork(largeOverdraft) && sr.examine(sr.coords.exact(x), sr.suspectEffort()) == certify.Holds {
			sr.notePass(x, false)
		}
	}
	if deep {
		ps.nameTouchingPoints()
		ps.tryBeyondFloats(beyondFloatsUntil)
		ps.tryHugePowers(hugePowersUntil)
		ps.descendPrecisely()
	}
}

// touchingPerTarget allows for a claim that touches at several points.
const touchingPerTarget = 3

// touching lists the climbs that ended nearer to failing than floats can see past. Of those that ended at one
// place for one conclusion it lists the first, since one long descent gets further than several short ones.
func (sr *searcher) touching() (targets []target, points [][]float64) {
	// About the root of float64's precision, which is how well a smooth minimum is placed.
	const near = 1e-7
	isListed := func(t target, x []float64) bool {
		for k, y := range points {
			if targets[k].condition == t.condition && slices.EqualFunc(x, y, func(a, b float64) bool { return math.Abs(a-b) <= near*math.Abs(a) }) {
				return true
			}
		}
		return false
	}
	for rank := range touchingPerTarget {
		for k := range sr.targets {
			index := (k + sr.firstTarget) % len(sr.targets)
			t, entries := sr.targets[index], sr.climbEnds[index].entries
			if rank < len(entries) && entries[rank].score.key < near && sr.coords.g.Op(sr.scorer.conditions[t.condition].node) != expr.OpEqual &&
				!isListed(t, entries[rank].x) {
				targets, points = append(targets, t), append(points, entries[rank].x)
			}
		}
	}
	return targets, points
}

// closedFormsUntil is for the closed forms of touching points.
const closedFormsUntil = 0.55

// nameTouchingPoints tries the closed forms that the climbs were nearing, since a
// strict inequality may fail at x = e and nowhere else.
func (ps *preciseSearcher) nameTouchingPoints() {
	targets, points := ps.touching()
	for k, x := range points {
		coordinates := ps.coords.exact(x)
		for i, a := range ps.coords.axes {
			if !a.integer && a.endAt(x[i]) == expr.None {
				if form := recognise(ps.coords.g, x[i]); form != expr.None {
					coordinates[i] = form
				}
			}
		}
		if ps.scorer.strict[targets[k].condition] && ps.hasCarefulWork(closedFormsUntil) {
			ps.examine(coordinates, ps.suspectEffort())
		}
	}
}

const (
	// leastFarDecades is 56 bits, just past float64.
	leastFarDecades = 1.75
	// mostFarDecades is some 7,000 bits, within wideBits.
	mostFarDecades = 3.85
)

// tryBeyondFloats moves a coordinate of a good point to a size, or a distance from
// an end or from where it was, that float64 cannot hold.
func (ps *preciseSearcher) tryBeyondFloats(until float64) {
	// Cheap formulas would otherwise spend the whole share here.
	const mostLooks = 96
	starts := slices.Clone(ps.admissible.points)
	for _, e := range slices.Concat(ps.plainTies.entries, ps.tightest.entries) {
		starts = append(starts, e.x, e.x)
	}
	for looks := 0; looks < mostLooks && len(starts) > 0 && len(ps.coords.axes) > 0 && ps.hasCarefulWork(until); looks++ {
		start := starts[ps.rng.IntN(len(starts))]
		x, bits := ps.toBig(start), int(ps.drawer.decades(leastFarDecades, mostFarDecades))
		highest := uint(mostPrecision / 4)
		for range 1 + ps.rng.IntN(2) {
			i := ps.rng.IntN(len(x))
			if far := ps.farValue(&ps.coords.axes[i], start[i], bits); far != nil {
				x[i], highest = far, max(highest, 4*far.MinPrec())
			}
		}
		ps.inspect(x, highest)
	}
}

// tryHugePowers takes one coordinate of the tightest point to 2^(10^k) or its inverse, where an
// iterated logarithm has grown. Such a number is too long to write out, so it stays a power.
func (ps *preciseSearcher) tryHugePowers(until float64) {
	// The exponents start past wideBits and stay within big.Float's. Each axis costs up to 12 judgements.
	const leastExponent, greatestExponent, mostAxes = 100_000, 100_000_000, 4
	g, axes := ps.coords.g, ps.coords.axes
	if len(ps.tightest.entries) == 0 || len(axes) > mostAxes {
		return
	}
	for exponent := leastExponent; exponent <= greatestExponent; exponent *= 10 {
		vast, tiny := g.PowInt(g.Int(2), exponent), g.PowInt(g.Int(2), -exponent)
		for i, a := range axes {
			for _, far := range []struct {
				value   expr.Node
				inRange bool
			}{{vast, a.hiEnd == expr.None}, {g.Neg(vast), a.loEnd == expr.None}, {tiny, !a.integer && a.from <= 0 && a.to > 0}} {
				if far.inRange && ps.hasCarefulWork(until) {
					coordinates := ps.coords.exact(ps.tightest.entries[0].x)
					coordinates[i] = far.value
					ps.examine(coordinates, certify.Effort{Precision: 64})
				}
			}
		}
	}
}

func (ps *preciseSearcher) farValue(a *axis, x float64, bits int) *big.Float {
	// In bits: the precision that a point needs grows with it.
	const longestOffset = 400
	mantissa := big.NewFloat(float64(1 + ps.rng.IntN(8)))
	inward := ps.drawer.sign()
	if unbounded := inward > 0 && a.hiEnd == expr.None || inward < 0 && a.loEnd == expr.None; unbounded && ps.drawer.chance(0.6) {
		return mantissa.SetMantExp(mantissa.Mul(mantissa, big.NewFloat(inward)), bits)
	}
	if ps.drawer.chance(0.6) {
		x = [...]float64{a.from, a.to, a.anchor(x)}[ps.rng.IntN(3)]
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
