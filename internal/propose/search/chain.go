package search

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
)

// chain reads each inequality as a bound on the last of its coordinates, given the earlier ones. That coordinate
// then becomes a share of the way between its bounds, so that draws meet the hypotheses, and the ends make them equalities.
type chain struct {
	coords *coordinateMap
	// bounded lists the coordinates that have bounds, in order.
	bounded []int
	bounds  map[int][]chainBound
	// unmet has the comparisons among the hypotheses that the bounds alone do not ensure.
	unmet []expr.Node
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

// hypotheses lists the comparisons that the hypotheses make.
func (c *coordinateMap) hypotheses() (parts []expr.Node) {
	for _, cond := range c.conditions {
		if cond.kind == hypothesis {
			for _, conjunct := range c.g.Conjuncts(cond.node) {
				parts = append(parts, comparisons(c.g, conjunct)...)
			}
		}
	}
	return parts
}

// newChain solves the inequalities among the hypotheses, until their sizes add up to mostNodes.
func newChain(c *coordinateMap, direction float64, rng *rand.Rand, mostNodes int) *chain {
	g := c.g
	ch, order, nodes := &chain{coords: c, bounds: map[int][]chainBound{}}, c.places(direction), 0
	for _, cond := range c.hypotheses() {
		var free []int
		if isInequality(g, cond) && nodes <= mostNodes {
			nodes += len(g.Reachable(cond))
			free = slices.DeleteFunc(g.Vars(cond), func(i int) bool { return !c.isFree(i) })
		}
		if len(free) == 0 || !ch.bound(slices.MaxFunc(free, order), g.Sub(g.Arg(cond, 1), g.Arg(cond, 0)), rng) {
			ch.unmet = append(ch.unmet, cond)
		}
	}
	ch.bounded = slices.SortedFunc(maps.Keys(ch.bounds), order)
	return ch
}

// bound adds the values of coordinate i at which a gap is 0, and reports whether those bounds ensure that it is not negative.
// A gap that is concave, as that of an implicit step is, holds between its two roots. Of any other only one root counts.
func (ch *chain) bound(i int, gap expr.Node, rng *rand.Rand) (ensures bool) {
	g, zero := ch.coords.g, ch.coords.g.Int(0)
	unknown, first := g.Var(i), expr.None
	slope := g.Diff(gap, unknown)
	for _, branch := range []branch{positive, negative} {
		s := solver{g: g, coords: ch.coords, unknown: unknown, rng: rng, branch: branch}
		value, side := s.isolate(gap, zero), slope
		if slope == expr.None || value == expr.None || value == first || s.holds(value) {
			return false
		}
		if first != expr.None {
			curvature := g.Diff(slope, unknown)
			if curvature == expr.None {
				return false
			}
			side, ensures = g.If(g.Less(curvature, zero), slope, zero), !s.holds(curvature)
		}
		ch.bounds[i] = append(ch.bounds[i], chainBound{value, g.Substitute(side, map[expr.Node]expr.Node{unknown: value})})
		if first = value; !s.holds(slope) {
			return true
		}
	}
	return ensures
}

// values gives the coordinates from their sources: the share of a bounded one, the value of any other, and last
// that of the open const. Each bound is moved inward by the inset times its size. hasRoom says that no two bounds cross.
func (ch *chain) values(sources []expr.Node, inset expr.Node) (_ []expr.Node, hasRoom expr.Node) {
	var ordered []expr.Node
	g, zero, values := ch.coords.g, ch.coords.g.Int(0), slices.Clone(sources)
	isAbsent := func(n expr.Node) bool { return n == expr.None || g.IsInf(n, 1) || g.IsInf(n, -1) }
	for _, i := range ch.bounded {
		a := &ch.coords.axes[i]
		lows, highs := []expr.Node{a.loEnd}, []expr.Node{a.hiEnd}
		for _, b := range ch.bounds[i] {
			margin := zero
			if inset != zero {
				margin = g.Mul(inset, g.Abs(b.value))
			}
			if isLower := g.Less(zero, b.slope); g.Op(isLower) != expr.OpFalse {
				lows = append(lows, g.If(isLower, g.Add(b.value, margin), g.NegInf()))
			}
			if isUpper := g.Less(b.slope, zero); g.Op(isUpper) != expr.OpFalse {
				highs = append(highs, g.If(isUpper, g.Sub(b.value, margin), g.Inf()))
			}
		}
		lo, hi := g.Combine(expr.OpMaxOver, slices.DeleteFunc(lows, isAbsent)), g.Combine(expr.OpMinOver, slices.DeleteFunc(highs, isAbsent))
		earlier := map[expr.Node]expr.Node{}
		for _, k := range g.Vars(lo, hi) {
			earlier[g.Var(k)] = values[k]
		}
		r := expr.NewRewriter(g, g, earlier)
		lo, hi = r.Rewrite(lo), r.Rewrite(hi)
		values[i], ordered = shareOfRange(g, lo, hi, sources[i]), append(ordered, g.LessEq(lo, hi))
	}
	return values[:len(ch.coords.axes)], g.And(ordered...)
}

// openReach is how far a share goes toward an infinite bound.
const openReach = 1000

func shareOfRange(g *expr.Graph, lo, hi, share expr.Node) expr.Node {
	rest := g.Sub(g.Int(1), share)
	outward := func(toward, from expr.Node) expr.Node { return g.Div(toward, g.Add(from, g.Frac(1, openReach))) }
	between := g.Add(g.Mul(rest, lo), g.Mul(share, hi))
	if !g.IsReal(lo) {
		between = g.If(g.Less(g.NegInf(), lo), between, g.Sub(hi, outward(rest, share)))
	}
	if g.IsReal(hi) {
		return between
	}
	return g.If(g.Less(hi, g.Inf()), between, g.Add(lo, outward(share, rest)))
}

// insetDivisor leaves room for a hypothesis whose terms cancel to six digits, and costs a chain of 500 links only one part in a million.
const insetDivisor = 1_000_000_000

// inShares is a map whose coordinates are the chain's shares, and whose values are the coordinates of the chain's own map.
// ties is nil, or has one for each of those. The coordinates of a class then have one share, or one value.
func (ch *chain) inShares(ties []pattern.Tie) *coordinateMap {
	type class struct {
		pattern.Class
		axis      axis
		isBounded bool
	}
	own, g := ch.coords, ch.coords.g
	c := &coordinateMap{g: g, conditions: slices.Clone(own.conditions), parameter: expr.None, chained: own}
	sources, classes := make([]expr.Node, len(own.axes)+1), map[class]expr.Node{}
	for _, block := range own.blocks {
		var fresh []int
		for _, i := range block {
			key := class{axis: own.axes[i], isBounded: ch.bounds[i] != nil}
			if key.isBounded {
				key.axis = axis{hi: 1, to: 1, loEnd: g.Int(0), hiEnd: g.Int(1)}
			}
			isFree := ties == nil || ties[i].IsFree()
			if !isFree {
				key.Class = ties[i].Class
			}
			if _, known := classes[key]; isFree || !known {
				classes[key], fresh, c.axes = g.Var(len(c.axes)), append(fresh, len(c.axes)), append(c.axes, key.axis)
			}
			sources[i] = classes[key]
		}
		if fresh != nil {
			c.blocks = append(c.blocks, fresh)
		}
	}
	replace := map[expr.Node]expr.Node{}
	if sources[len(own.axes)] = g.Var(len(c.axes)); own.parameter != expr.None {
		c.parameter, replace[own.parameter] = g.Var(len(c.axes)), g.Var(len(c.axes))
	}
	values, hasRoom := ch.values(sources, g.Frac(1, insetDivisor))
	for i, value := range values {
		replace[g.Var(i)] = value
	}
	// Along thousands of links the estimates of rounding outgrow the inset, and would put a hypothesis in doubt that is met by construction.
	if c.values = values; ties != nil {
		first := slices.IndexFunc(c.conditions, func(cond condition) bool { return cond.kind != guard })
		c.conditions = slices.DeleteFunc(c.conditions, func(cond condition) bool { return cond.kind == hypothesis })
		c.conditions = slices.Insert(c.conditions, max(first, 0), condition{hypothesis, g.And(ch.unmet...)})
	}
	r := expr.NewRewriter(g, g, replace)
	for i := range c.conditions {
		c.conditions[i].node = r.Rewrite(c.conditions[i].node)
	}
	if ties != nil {
		c.conditions = slices.Insert(c.conditions, 0, condition{guard, hasRoom})
	}
	return c
}

// chainDigits keeps the rounding of a chain's values to a thousandth of its inset.
const chainDigits = 13

// unchained gives the coordinates of the chain's own map, rounded. Their exact values may double in length at each link.
func (c *coordinateMap) unchained(shares []expr.Node) []expr.Node {
	floats := floateval.Values(machine.Compile(c.g, c.values...))
	for i := range floats.Inputs() {
		floats.Input(i)[0] = c.float(shares[i])
	}
	floats.Run(1)
	x := make([]float64, len(c.values))
	for i := range x {
		if x[i] = floats.Value(i)[0]; c.g.Op(c.values[i]) != expr.OpVar && math.Abs(x[i]) < farthestEnd {
			x[i], _ = strconv.ParseFloat(strconv.FormatFloat(x[i], 'g', chainDigits, 64), 64)
		}
		x[i] = c.chained.axes[i].clamp(x[i])
	}
	return append(c.chained.exact(x), shares[len(c.axes):]...)
}
