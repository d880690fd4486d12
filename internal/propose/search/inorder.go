package search

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

const (
	// chainDivisor gives each direction a quarter of the budget. A chain's worst point is mostly among its first corners.
	chainDivisor = 4
	// mostChainNodes bounds the sizes of a chain's inequalities together. Solving them takes about a tenth of a second.
	mostChainNodes = 100_000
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
		ch := newChain(sr.coords, direction, sr.rng, mostChainNodes)
		if len(ch.bounded) < leastChain {
			continue
		}
		scout := newSearcher(sr.ctx, sr.problem, ch.inShares(nil), sr.rng, sr.budget.Divide(chainDivisor))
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
	leaves := make([]expr.Node, len(shares)+1)
	for i := range leaves {
		leaves[i] = g.Var(i)
	}
	values, _ := ch.values(leaves, g.Int(0))
	r, coordinates := expr.NewRewriter(g, g, replace), slices.Clone(shares)
	for _, i := range ch.bounded {
		coordinates[i] = r.Rewrite(values[i])
		if x, ok := g.RatValue(coordinates[i]); !ok || x.Num().BitLen()+x.Denom().BitLen() > longestCornerBits {
			return nil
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
