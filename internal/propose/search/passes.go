package search

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// Estimate is a point of which only floats have given their opinion.
type Estimate struct {
	// Tied says that the floats could not part the sides.
	Tied bool

	hash   uint64
	x      []float64
	coords *coordinateMap
}

// Point is the exact point that the floats stand for. It builds on the graph of the search that found it.
func (e Estimate) Point() problem.Point { return e.coords.point(e.coords.exact(e.x)) }

// Judge decides a problem at the point, on the guess that what it owes is true where no doubt of that is found.
func (e Estimate) Judge(ctx context.Context, p *problem.Problem, effort certify.Effort) certify.Judgement {
	sr := &searcher{ctx: ctx, problem: p, coords: e.coords, parameter: expr.None}
	return sr.judge(e.coords.exact(e.x), effort)
}

// ordinaryDecades is the range of scales in which float estimates of integrals and series were seldom seen to go wrong.
const ordinaryDecades = 3

// IsOrdinary reports whether no coordinate is very large, or very near 0 or an end.
func (e Estimate) IsOrdinary() bool { return e.coords.extremeness(e.x) == ordinaryDecades }

// extremeness is the most orders of magnitude by which a coordinate's distance from its anchor differs from 1,
// and at least ordinaryDecades.
func (c *coordinateMap) extremeness(x []float64) float64 {
	decades := float64(ordinaryDecades)
	for i, v := range x {
		if distance := math.Abs(v - c.axes[i].anchor(v)); distance != 0 {
			decades = max(decades, math.Abs(math.Log10(distance)))
		}
	}
	return decades
}

// Passes is a set of points that passed in floats. It stops growing at EnoughPoints.
type Passes []Estimate

// keptEntries bounds the coordinates that one set keeps. It has room for all the points of a claim in 40 variables.
const keptEntries, leastKept = 4000, 16

func (p Passes) admits(hash uint64) bool {
	return len(p) < EnoughPoints && !slices.ContainsFunc(p, func(e Estimate) bool { return e.hash == hash })
}

func (p Passes) keeps(x []float64) bool { return len(p) < leastKept || len(p)*len(x) < keptEntries }

func (sr *searcher) notePass(x []float64, tied bool) {
	if len(sr.distinct) == EnoughPoints {
		return
	}
	e := Estimate{Tied: tied}
	for i, v := range x {
		if !sr.coords.isGuide(i) {
			e.hash = bits.RotateLeft64(e.hash^math.Float64bits(v), 29) * 0x9e3779b97f4a7c15
		}
	}
	if sr.distinct.admits(e.hash) {
		if sr.distinct.keeps(x) {
			e.x, e.coords = slices.Clone(x), sr.coords
		}
		sr.distinct = append(sr.distinct, e)
	}
}

// Merge adds the points of another set.
func (p *Passes) Merge(other Passes) {
	for _, e := range other {
		if !p.keeps(e.x) {
			e.x, e.coords = nil, nil
		}
		if p.admits(e.hash) {
			*p = append(*p, e)
		}
	}
}

// EasiestFirst lists the points that were kept, in the order in which enclosures are likeliest to decide them.
func (p Passes) EasiestFirst() []Estimate {
	kept := slices.DeleteFunc(slices.Clone(p), func(e Estimate) bool { return e.coords == nil })
	slices.SortStableFunc(kept, func(a, b Estimate) int {
		if a.Tied && b.Tied { // algebra has to settle these, and is far quicker on short fractions
			return cmp.Compare(complexity(a.x).key, complexity(b.x).key)
		}
		return cmp.Or(cmp.Compare(btoi(a.Tied), btoi(b.Tied)), cmp.Compare(a.coords.extremeness(a.x), b.coords.extremeness(b.x)))
	})
	return kept
}

// Plainer is the less extreme of two points, either of which may be nil.
func Plainer(a, b *Estimate) *Estimate {
	if a == nil || b != nil && b.coords.extremeness(b.x) < a.coords.extremeness(a.x) {
		return b
	}
	return a
}
