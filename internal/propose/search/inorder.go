package search

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// chain reads each inequality as a bound on the last of its coordinates, given the earlier ones. That coordinate
// then becomes a share of the way between its bounds, so that draws meet the hypotheses, and the ends make them equalities.
type chain struct {
	coords *coordinateMap
	// bounded lists the coordinates that have bounds, in order.
	bounded []int
	bounds  map[int][]chainBound
}

// chainBound is the value at which an inequality is tight, and the slope of its gap there: positive for a lower bound.
type chainBound struct{ value, slope expr.Node }

// places orders the coordinates: single numbers first, then the entries of all vectors side by side, from either end.
func (c *coordinateMap) places(direction float64) func(i, j int) int {
	place := make([]float64, len(c.axes))
	for _, block := range c.blocks {
		for k, i := range block {
			if len(block) > 1 {
				place[i] = 2 + direction*float64(k)/float64(len(block))
			}
		}
	}
	return func(i, j int) int { return cmp.Or(cmp.Compare(place[i], place[j]), i-j) }
}

// mostChainNodes bounds the sizes of a chain's inequalities together. Solving them takes about a tenth of a second.
const mostChainNodes = 100_000

func (sr *searcher) newChain(direction float64) *chain {
	c, g := sr.coords, sr.coords.g
	ch, order, nodes := &chain{coords: c, bounds: map[int][]chainBound{}}, c.places(direction), 0
	for _, cond := range c.conditions {
		if cond.kind != hypothesis || !isInequality(g, cond.node) || nodes > mostChainNodes || sr.ctx.Err() != nil {
			continue
		}
		nodes += len(g.Reachable(cond.node))
		free := slices.DeleteFunc(g.Vars(cond.node), func(i int) bool { return !c.isFree(i) })
		if len(free) == 0 {
			continue
		}
		last, gap := slices.MaxFunc(free, order), g.Sub(g.Arg(cond.node, 1), g.Arg(cond.node, 0))
		s := solver{g: g, coords: c, unknown: g.Var(last), rng: sr.rng}
		value, slope := s.isolate(gap, g.Int(0)), g.Diff(gap, s.unknown)
		if value != expr.None && slope != expr.None && !s.holds(value) {
			ch.bounds[last] = append(ch.bounds[last], chainBound{value, g.Substitute(slope, map[expr.Node]expr.Node{s.unknown: value})})
		}
	}
	ch.bounded = slices.SortedFunc(maps.Keys(ch.bounds), order)
	return ch
}

// values gives the coordinates in terms of the shares. Each bound is moved inward by the inset times its size.
func (ch *chain) values(inset expr.Node) []expr.Node {
	g, zero := ch.coords.g, ch.coords.g.Int(0)
	values := make([]expr.Node, len(ch.coords.axes))
	for i := range values {
		values[i] = g.Var(i)
	}
	for _, i := range ch.bounded {
		a := &ch.coords.axes[i]
		lows, highs := []expr.Node{a.loEnd}, []expr.Node{a.hiEnd}
		for _, b := range ch.bounds[i] {
			margin := zero
			if inset != zero {
				margin = g.Mul(inset, g.Abs(b.value))
			}
			lows = append(lows, g.If(g.Less(zero, b.slope), g.Add(b.value, margin), g.NegInf()))
			highs = append(highs, g.If(g.Less(b.slope, zero), g.Sub(b.value, margin), g.Inf()))
		}
		isAbsent := func(n expr.Node) bool { return n == expr.None || g.IsInf(n, 1) || g.IsInf(n, -1) }
		lo, hi := g.Combine(expr.OpMaxOver, slices.DeleteFunc(lows, isAbsent)), g.Combine(expr.OpMinOver, slices.DeleteFunc(highs, isAbsent))
		earlier := map[expr.Node]expr.Node{}
		for _, k := range g.Vars(lo, hi) {
			if k < len(values) {
				earlier[g.Var(k)] = values[k]
			}
		}
		r := expr.NewRewriter(g, g, earlier)
		values[i] = shareOfRange(g, r.Rewrite(lo), r.Rewrite(hi), g.Var(i))
	}
	return values
}

// openReach is how far a share goes toward an infinite bound.
const openReach = 1000

func shareOfRange(g *expr.Graph, lo, hi, share expr.Node) expr.Node {
	rest := g.Sub(g.Int(1), share)
	outward := func(toward, from expr.Node) expr.Node { return g.Div(toward, g.Add(from, g.Frac(1, openReach))) }
	below := g.If(g.Less(g.NegInf(), lo), g.Add(g.Mul(rest, lo), g.Mul(share, hi)), g.Sub(hi, outward(rest, share)))
	return g.If(g.Less(hi, g.Inf()), below, g.Add(lo, outward(share, rest)))
}

// insetDivisor leaves room for a hypothesis whose terms cancel to six digits, and costs a chain of 500 links only one part in a million.
const insetDivisor = 1_000_000_000

// inShares is a map whose coordinates are the chain's shares, and whose values are the coordinates of the chain's own map.
func (ch *chain) inShares() *coordinateMap {
	c, g := ch.coords.variant(), ch.coords.g
	c.values = ch.values(g.Frac(1, insetDivisor))
	replace := map[expr.Node]expr.Node{}
	for _, i := range ch.bounded {
		replace[g.Var(i)], c.axes[i] = c.values[i], axis{hi: 1, to: 1, loEnd: g.Int(0), hiEnd: g.Int(1)}
	}
	r := expr.NewRewriter(g, g, replace)
	for i := range c.conditions {
		c.conditions[i].node = r.Rewrite(c.conditions[i].node)
	}
	return c
}

const (
	// chainDivisor gives each direction a quarter of the budget. A chain's worst point is mostly among its first corners.
	chainDivisor = 4
	// leastChain leaves a single bound to the climbs and the edges.
	leastChain = 2
	// cornerMargin is the relative margin below which the inset may be all that keeps a corner from failing.
	cornerMargin = 1e-5
)

// solveInOrder searches the chains from both ends of the vectors, and returns their tightest corners in exact coordinates.
func (sr *searcher) solveInOrder() (corners [][]expr.Node) {
	for _, direction := range []float64{1, -1} {
		if sr.isOver() || direction < 0 && len(sr.coords.blocks) == len(sr.coords.axes) {
			break
		}
		ch := sr.newChain(direction)
		if len(ch.bounded) < leastChain {
			continue
		}
		scout := newSearcher(sr.ctx, sr.problem, ch.inShares(), sr.rng, sr.budget.Divide(chainDivisor))
		if scout.inFloats = true; sr.parameter != expr.None {
			value, _ := sr.openValue()
			scout.setParameter(value)
		}
		scout.sampleCorners(ch)
		scout.sample(briefSampleUntil)
		scout.climb(sharpenClimbUntil)
		scout.polish(1)
		best := slices.Concat(scout.failures.entries, scout.tightest.entries)
		if len(best) > 0 && best[0].score.key < cornerMargin {
			if corner := ch.corner(scout.coords.snapped(best[0].x), sr.parameter); corner != nil {
				corners = append(corners, corner)
			}
		}
		sr.adoptFrom(scout, best)
	}
	return corners
}

// sampleCorners draws points at which the shares of each vector are all at one end.
func (sr *searcher) sampleCorners(ch *chain) {
	for _, x := range sr.points {
		sr.drawer.point(x)
		for _, block := range sr.coords.blocks {
			end := float64(sr.rng.IntN(2))
			for _, i := range block {
				if ch.bounds[i] != nil {
					x[i] = end
				} else if sr.drawer.chance(0.5) {
					x[i] = sr.drawer.value(&sr.coords.axes[i], simple)
				}
			}
		}
	}
	sr.evaluate(len(sr.points), true)
}

// snapped is exact, but takes the short fraction that a coordinate is near, as climbs stop a little off.
func (c *coordinateMap) snapped(x []float64) []expr.Node {
	coordinates := c.exact(x)
	for i, v := range x {
		if p, q, ok := nearFraction(math.Round(v/cornerMargin)*cornerMargin, readableDenominator, cornerMargin); ok && c.axes[i].contains(float64(p)/float64(q)) {
			coordinates[i] = c.g.Frac(p, q)
		}
	}
	return coordinates
}

// longestCornerBits keeps a corner readable. A recurrence with a square doubles its digits at each step.
const longestCornerBits = 256

// corner is the exact coordinates for some shares, or nil unless they are short fractions.
func (ch *chain) corner(shares []expr.Node, parameter expr.Node) []expr.Node {
	g, replace := ch.coords.g, map[expr.Node]expr.Node{}
	for i, share := range shares {
		replace[g.Var(i)] = share
	}
	if parameter != expr.None {
		replace[ch.coords.parameter] = parameter
	}
	r, coordinates := expr.NewRewriter(g, g, replace), ch.values(g.Int(0))
	for _, i := range ch.bounded {
		coordinates[i] = r.Rewrite(coordinates[i])
		if x, ok := g.RatValue(coordinates[i]); !ok || x.Num().BitLen()+x.Denom().BitLen() > longestCornerBits {
			return nil
		}
	}
	for i, share := range shares {
		if ch.bounds[i] == nil {
			coordinates[i] = share
		}
	}
	return coordinates
}

// adoptFrom takes over a scout's best points, and a sample of its admissible ones.
func (sr *searcher) adoptFrom(scout *searcher, best []entry) {
	var points [][]float64
	for _, e := range best {
		points = append(points, e.x)
	}
	for _, ends := range scout.climbEnds {
		for _, e := range ends.entries {
			points = append(points, e.x)
		}
	}
	floats := floateval.Values(machine.Compile(sr.coords.g, scout.coords.values...))
	for batch := range slices.Chunk(append(points, scout.admissible.points...), floateval.Lanes) {
		for i := range floats.Inputs() {
			for lane, x := range batch {
				floats.Input(i)[lane] = sr.input(x, i)
			}
		}
		floats.Run(len(batch))
		for i := range sr.coords.axes {
			for lane := range batch {
				sr.points[lane][i] = sr.coords.axes[i].clamp(floats.Value(i)[lane])
			}
		}
		sr.adopt(len(batch))
	}
}

// input is input i of a program at the point x: a coordinate, or past those the open const.
func (sr *searcher) input(x []float64, i int) float64 {
	if i < len(x) {
		return x[i]
	}
	return sr.coords.float(sr.parameter)
}
