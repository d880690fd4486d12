package inputs

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// source proposes the points of one space. Branch points, landmarks and random draws take turns,
// and a draw stands in when one of the others has nothing to offer.
type source struct {
	*Space
	rng  *rand.Rand
	draw func() []float64
	// recent are the latest draws, whose values probe a line.
	recent [][]float64
	// base is the latest draw that was admitted. Lines pass through it.
	base []float64
	seen map[uint64]bool

	// watched are the formulas whose changes are sought, and movable the variables that those depend on.
	watched []expr.Node
	movable []int
	// unmarked are the variables, one of each block, whose landmarks are still to come.
	unmarked            []int
	branches, landmarks [][]float64

	turns, lines int
	// barren counts the lines in a row that gave nothing new. Past patience, each adds a turn of rest, so a formula with few branches costs little.
	barren, resting int
}

// probesPerLine is enough to fall on both sides of most changes, which the landmarks of the line alone often do.
const probesPerLine = 16

func newSource(s *Space, rng *rand.Rand) *source {
	src := &source{Space: s, rng: rng, draw: search.Draws(s.Problem, rng), seen: map[uint64]bool{}, watched: slices.Clone(s.Values)}
	for _, step := range s.guards {
		if step.Kind == problem.Assume || step.Block.Kind == problem.Ball {
			src.watched = append(src.watched, step.Cond)
		}
	}
	g := s.Problem.Graph
	var levels []expr.Node
	for _, n := range g.Reachable(src.watched...) {
		if c := changeAt(g, n); c.level != expr.None && c.kind != turn {
			levels = append(levels, c.level)
		}
	}
	src.movable = slices.DeleteFunc(g.Vars(levels...), func(i int) bool { return len(s.Problem.Vars[i].Values) > 0 })
	rng.Shuffle(len(src.movable), func(i, j int) { src.movable[i], src.movable[j] = src.movable[j], src.movable[i] })
	for _, block := range s.blocks {
		if !s.isListed(block) {
			src.unmarked = append(src.unmarked, block.Vars[rng.IntN(len(block.Vars))])
		}
	}
	for range probesPerLine {
		src.random()
	}
	return src
}

// random is one of the search's draws.
func (src *source) random() []float64 {
	// About one draw in ten of an unbounded integer is out of reach, so this is plenty for dozens of them.
	const attempts = 100
	var x []float64
	for range attempts {
		if x = src.rounded(src.draw(), src.format.SimplexUnit()); src.isWithinReach(x) {
			break
		}
	}
	src.recent = append(src.recent[max(len(src.recent)-probesPerLine+1, 0):], x)
	return x
}

// next also reports whether the point is a random draw.
func (src *source) next() (x []float64, drawn bool) {
	var queue *[][]float64
	switch src.turns++; src.turns % 3 {
	case 2:
		if queue = &src.branches; len(*queue) == 0 {
			src.findBranches()
		}
	case 0:
		if queue = &src.landmarks; len(*queue) == 0 {
			src.findLandmarks()
		}
	}
	for queue != nil && len(*queue) > 0 {
		if x, *queue = (*queue)[0], (*queue)[1:]; !src.hasSeen(x) {
			return x, false
		}
	}
	return src.random(), true
}

func (src *source) findLandmarks() {
	if len(src.unmarked) == 0 || src.base == nil {
		return
	}
	if l, ok := src.lineThrough(src.base, src.unmarked[0], src.rng); ok {
		src.landmarks = l.points(l.landmarks()...)
	}
	src.unmarked = src.unmarked[1:]
}

// patience is how many lines in a row may give nothing new before the search rests.
// It finds a branch that one line in five crosses, as in a hinge loss of bounded vectors.
const patience = 12

func (src *source) findBranches() {
	if src.resting--; len(src.movable) == 0 || src.resting >= 0 {
		return
	}
	for len(src.branches) == 0 && src.resting <= 0 {
		src.followLine()
		src.barren++
		src.resting = src.barren - patience
	}
	if len(src.branches) > 0 {
		src.barren, src.resting = 0, 0
	}
}

// crossingsPerLine leaves turns for other variables and other bases.
const crossingsPerLine = 4

// followLine queues the new branch points on a line of the next variable.
func (src *source) followLine() {
	// After a line with nothing new, another draw does better than the same base, even if it fails the hypotheses.
	base := src.base
	if base == nil || src.barren%4 > 0 {
		base = src.random()
	}
	if src.rng.IntN(3) > 0 {
		base = src.shortened(base, 1+src.rng.IntN(mostShortBits))
	}
	src.lines++
	l, ok := src.lineThrough(base, src.movable[src.lines%len(src.movable)], src.rng)
	if !ok {
		return
	}
	probes := slices.Concat(l.landmarks(), []int64{l.first, l.last, l.rank(base[l.moving])})
	for _, x := range src.recent {
		if !math.IsNaN(x[l.moving]) {
			probes = append(probes, l.rank(x[l.moving]))
		}
	}
	taken := 0
	for _, c := range l.crossings(src.watched, probes, src.rng) {
		if fresh := slices.DeleteFunc(l.points(c.ranks()...), src.hasSeen); len(fresh) > 0 && taken < crossingsPerLine {
			src.branches, taken = append(src.branches, fresh...), taken+1
		}
	}
}

// mostShortBits leaves room in a float32 for the exact product of three numbers. With one bit, quotients are exact too.
const mostShortBits = 7

// shortened rounds a point to a few bits. A branch point such as x = y + delta is then a float, and an exact tie.
func (src *source) shortened(x []float64, bits int) []float64 {
	y := slices.Clone(x)
	for i, v := range src.Problem.Vars {
		if fraction, exponent := math.Frexp(x[i]); !v.Integer {
			y[i] = math.Ldexp(math.Round(math.Ldexp(fraction, bits)), exponent-bits)
			if len(v.Values) == 0 {
				if lo, hi := src.span(i, y); y[i] < lo || y[i] > hi {
					y[i] = x[i]
				}
			}
		}
	}
	return src.rounded(y, math.Ldexp(1, -bits))
}

func (src *source) hasSeen(x []float64) bool { return src.seen[fingerprint(x)] }

func fingerprint(x []float64) uint64 {
	h := fnv.New64a()
	_ = binary.Write(h, binary.LittleEndian, x) // a hash takes every write
	return h.Sum64()
}
