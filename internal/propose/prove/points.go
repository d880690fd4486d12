package prove

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// A point encloses one value for each variable that matters. Samples only steer the search.
type point = enclose.Box

type sampleKey struct {
	region *kernel.Region
	vars   string
}

// pointsFor draws points of a region, for the variables of n and of the hypotheses.
func (s *sampler) pointsFor(r *kernel.Region, n node) []point {
	vars := s.variables(goal{Region: r, Show: n})
	var name []byte
	for _, v := range vars {
		name = binary.AppendUvarint(name, uint64(v))
	}
	key := sampleKey{r, string(name)}
	points, ok := s.points[key]
	if !ok {
		points = s.draw(r, vars)
		s.points[key] = points
	}
	return points
}

const (
	// samplePoints is enough to meet most false goals, and is paid for each goal.
	samplePoints = 96
	// fewSampledVars is the most variables that get the full sample, as each point costs more with more.
	fewSampledVars = 5
	// fewerSamplePoints is the sample for more variables.
	fewerSamplePoints = 32
	// triesPerPoint makes up for the draws that hypotheses reject.
	triesPerPoint = 4
	// plainEvery says how often a point is drawn with no bias toward the ends.
	plainEvery = 3
	// tightDivisor keeps the tight points to a small part of the sample.
	tightDivisor = 8
)

func (s *sampler) draw(r *kernel.Region, vars []int) []point {
	hull := r.Hull()
	if r.IsEmpty() || len(vars) == 0 {
		return s.admissible(r, []point{hull}, 1)
	}
	narrowed := slices.Clone(hull)
	for _, v := range vars {
		narrowed[v] = r.Tape().Value(s.g.Var(v))
	}
	wanted, tries := samplePoints, samplePoints
	if len(vars) > fewSampledVars {
		wanted, tries = fewerSamplePoints, fewerSamplePoints
	}
	if slices.ContainsFunc(r.Hyps, func(h kernel.Hyp) bool { return !h.Derived }) {
		tries *= triesPerPoint
	}
	var points []point
	if len(vars) == 1 {
		for _, x := range s.grid(r.Box[vars[0]], narrowed[vars[0]]) {
			p := slices.Clone(hull)
			p[vars[0]], points = x, append(points, p)
		}
		return s.admissible(r, points, len(points))
	}
	rng := rand.New(rand.NewPCG(1, uint64(len(vars))))
	for i := range tries {
		p := slices.Clone(hull)
		for j, v := range vars {
			p[v] = s.coordinate(rng, r.Box[v], narrowed[v], p[vars[rng.IntN(j+1)]], i%plainEvery == 0)
			if i < len(s.tight) && i < wanted/tightDivisor && v < len(s.tight[i]) && contains(narrowed[v], s.tight[i][v]) {
				p[v] = interval.Point(s.tight[i][v])
			}
		}
		points = append(points, p)
	}
	s.k.Spend(int64(tries * (4*len(vars) + len(hull))))
	return s.admissible(r, points, wanted)
}

// admissible keeps up to wanted points at which the hypotheses certainly hold.
func (s *sampler) admissible(r *kernel.Region, points []point, wanted int) []point {
	tape := enclose.NewTape(s.g, nil, s.k.Spend)
	var kept []point
	for _, p := range points {
		s.k.Poll()
		tape.Run(p)
		if len(kept) < wanted && !slices.ContainsFunc(p, interval.Interval.IsEmpty) &&
			!slices.ContainsFunc(r.Hyps, func(h kernel.Hyp) bool { return !h.Derived && !tape.Truth(h.Cond).Holds() }) {
			kept = append(kept, p)
		}
	}
	return kept
}

func contains(set interval.Interval, x float64) bool {
	return !math.IsInf(x, 0) && set.Overlaps(interval.Point(x))
}

// distances are those at which samples lie from an end, or from 0.
var distances = []float64{0x1p-100, 0x1p-40, 0x1p-20, 0x1p-12, 0x1p-8, 0x1p-6, 0x1p-4, 0.125, 0.25, 0.375, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 6, 9, 14, 24, 50, 200, 1e4, 1e8, 1e20}

const (
	// shortRange is the widest range that evenly spaced points cover well.
	shortRange = 64
	// nearEnd is the share of a short range, at each end, that gets extra points.
	nearEnd = 0x1p-4
)

// grid lists values of one variable in ascending order, crowded toward its ends.
func (s *sampler) grid(span kernel.Range, set interval.Interval) []interval.Interval {
	lo, hi := set.Lo(), set.Hi()
	values := []float64{0}
	for i, d := range distances {
		switch width := hi - lo; {
		case width < shortRange:
			values = append(values, lo+width*float64(i+1)/float64(len(distances)+1))
			if d < nearEnd {
				values = append(values, lo+width*d, hi-width*d)
			}
		case math.IsInf(lo, 0) && math.IsInf(hi, 0):
			values = append(values, d, -d)
		default:
			values = append(values, lo+d*max(1, math.Abs(lo)/4), hi-d*max(1, math.Abs(hi)/4))
			if lo < 0 && hi > 0 && i%2 == 1 {
				values = append(values, d, -d)
			}
		}
	}
	for i := range values {
		if span.Integer {
			values[i] = math.Round(values[i])
		}
	}
	slices.Sort(values)
	var grid []interval.Interval
	if !span.LoOpen {
		grid = append(grid, s.k.Constant(span.Lo))
	}
	for _, x := range slices.Compact(values) {
		if contains(set, x) && s.isInterior(span, x) {
			grid = append(grid, interval.Point(x))
		}
	}
	if !span.HiOpen {
		grid = append(grid, s.k.Constant(span.Hi))
	}
	return grid
}

// coordinateTries bounds the draws for a range that rejects most of them.
const coordinateTries = 20

// coordinate draws a value: at an end, near one, near another coordinate, or anywhere. Its ten
// kinds give half of the draws to the first three, where inequalities tend to be tight.
func (s *sampler) coordinate(rng *rand.Rand, span kernel.Range, set, other interval.Interval, plain bool) interval.Interval {
	lo, hi := set.Lo(), set.Hi()
	for range coordinateTries {
		kind, side := rng.IntN(10), float64(2*rng.IntN(2)-1)
		if plain {
			kind = 9
		}
		near := math.Exp2(-14*rng.Float64()*rng.Float64()-1) * min(hi-lo, 1)
		size := math.Exp2(1.5 * rng.NormFloat64())
		if kind == 5 {
			size = math.Exp2(2 + 8*rng.Float64())
		}
		var x float64
		end, open := span.End(side > 0)
		switch {
		case kind <= 1 && !open:
			return s.k.Constant(end)
		case kind <= 3:
			x = s.k.Constant(end).Mid() - side*near
		case kind == 4 && other.IsPoint():
			x = other.Mid() + side*near
		case hi-lo < shortRange || !math.IsInf(hi-lo, 0) && kind > 7:
			x = lo + (hi-lo)*rng.Float64()
		case lo >= 0:
			x = lo + size
		case hi <= 0:
			x = hi - size
		default:
			x = side * size
		}
		if span.Integer {
			x = math.Round(x)
		}
		if contains(set, x) && s.isInterior(span, x) {
			return interval.Point(x)
		}
	}
	if !span.LoOpen {
		return s.k.Constant(span.Lo)
	}
	return interval.Intersect(set, interval.Point(set.Mid()))
}
