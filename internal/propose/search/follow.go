package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
)

// Follower searches the numbers of one pattern at one size after another, in floats alone.
// It carries its best points from each size to the next.
type Follower struct {
	pattern pattern.Pattern
	rng     *rand.Rand
	// seed makes each size solve its equations for the same coordinates.
	seed uint64
	// marks are points that stay the same at every size. Where the least margin is always a tie, only they show a trend.
	marks         [][]float64
	last, earlier bestPoints
	failing       []float64
}

// bestPoints has the tightest point of each conclusion at one size, or nil.
type bestPoints struct {
	size   float64
	points [][]float64
}

// NewFollower starts with no points.
func NewFollower(p pattern.Pattern, rng *rand.Rand) *Follower {
	return &Follower{pattern: p, rng: rng, seed: rng.Uint64()}
}

// Sighting is what floats say of a pattern at one size. None of its points is certified.
type Sighting struct {
	// Margins has the least relative margin of each conclusion, and Marks the gaps and relative margins of each at
	// the follower's marks. An entry means the same at each size, and is NaN where there is nothing to say.
	Margins, Marks []float64
	// Against is nil unless a point seems to have the Status, which is Fails or Undefined. It gives that point, after a simpler one.
	Against func(context.Context) []problem.Point
	Status  certify.Status
	// Doubtful says that rounding may be all that lets a failing point meet the hypotheses.
	Doubtful bool
	// Carried is the least gap at the point that last seemed to fail, or NaN. Moved says that this is a new point.
	Carried float64
	Moved   bool
	Shown   Shown
	// Nodes is the size of the formula, and Tally and Work count its points and operations.
	Nodes int
	Tally Tally
	Work  int64
}

const (
	// leastFollowed pays for the marks, the points that are carried, and some twenty steps of a climb.
	leastFollowed = 360
	// markCount meets a given corner of four coordinates, with a fifth of the right scale, most of the time.
	markCount = 2 * floateval.Lanes
)

// Look searches a problem, whose size is that of the variable that is being followed.
// A wary look takes a hypothesis as unmet where rounding could have changed it.
func (f *Follower) Look(ctx context.Context, p *problem.Problem, size int, budget Budget, isWary bool) (s Sighting, err error) {
	err = expr.Guard(func() {
		c := patternedMap(ctx, p, f.pattern, f.seed)
		sr := newSearcher(ctx, p, c, f.rng, budget)
		sr.inFloats, sr.isWary = true, isWary
		sr.budget.Trials = max(budget.Trials, leastFollowed)
		sr.budget.Work = max(budget.Work, int64(leastFollowed*sr.scorer.program.Size()))
		s = f.look(sr, float64(size))
		s.Nodes, s.Tally, s.Work, s.Shown = c.g.Len(), sr.tally, sr.scorer.floats.Work, sr.shown()
	})
	return s, err
}

func (f *Follower) look(sr *searcher, size float64) (s Sighting) {
	s.Carried = math.NaN()
	if f.failing != nil {
		sr.tryAll([][]float64{f.failing}, func(_, lane int) { s.Carried = sr.leastGap(lane) })
	}
	if len(sr.failures.entries) == 0 {
		s.Margins, s.Marks = f.search(sr, size)
	}
	switch {
	case len(sr.failures.entries) > 0:
		x := slices.Clone(sr.failures.entries[0].x)
		s.Status, s.Moved, f.failing = certify.Fails, !slices.Equal(x, f.failing), x
		if s.Doubtful = sr.failures.entries[0].score.unmet > 0; s.Moved {
			sr.tryAll([][]float64{x}, func(_, lane int) { s.Carried = sr.leastGap(lane) })
		}
		s.Against = func(ctx context.Context) []problem.Point {
			sr.ctx, sr.scorer.floats.Done = ctx, ctx.Done()
			exact := sr.coords.exact(x)
			short := sr.shortened(exact, s.Doubtful)
			if slices.Equal(short, exact) {
				return []problem.Point{sr.pointAt(exact)}
			}
			return []problem.Point{sr.pointAt(short), sr.pointAt(exact)}
		}
	case len(sr.undefineds.entries) > 0:
		s.Status, s.Against = certify.Undefined, func(context.Context) []problem.Point {
			return []problem.Point{sr.pointAt(sr.coords.exact(sr.undefineds.entries[0].x))}
		}
	}
	return s
}

func (f *Follower) search(sr *searcher, size float64) (margins, marks []float64) {
	isFirst := f.marks == nil
	if isFirst {
		f.marks = sr.drawMarks()
	}
	marks = sr.readMarks(f.marks)
	if len(sr.coords.axes) > 0 {
		sr.tryAll(f.carried(sr.coords, size), func(int, int) {})
		// One climb may have all that is left, so each conclusion is given its turn.
		for k, i := range sr.scorer.conclusions {
			sr.firstTarget, sr.restarts = sr.targetIndex(target{i, byRatio}), 0
			spent := min(sr.spent(), 0.5)
			sr.climb(spent + (1-spent)*float64(k+1)/float64(len(sr.scorer.conclusions)))
		}
	}
	best := bestPoints{size: size}
	for _, i := range sr.scorer.conclusions {
		k, leader := sr.targetIndex(target{i, byRatio}), entry{score: score{key: math.NaN()}}
		for _, e := range slices.Concat(sr.bestSamples[k].entries, sr.climbEnds[k].entries) {
			if e.score.unmet == 0 && !math.IsInf(e.score.key, 1) && (leader.x == nil || e.score.key < leader.score.key) {
				leader = e
			}
		}
		margins, best.points = append(margins, leader.score.key), append(best.points, leader.x)
	}
	f.earlier, f.last = f.last, best
	if isFirst && len(sr.coords.axes) > 0 { // under narrow hypotheses, these may be the only marks that count
		f.marks = append(f.marks, slicex.Filter(best.points, func(x []float64) bool { return x != nil })...)
		marks = append(marks, sr.readMarks(f.marks[markCount:])...)
	}
	return margins, marks
}

// tryAll evaluates points, which may be those of another size, and calls read with the place and the lane of each.
func (sr *searcher) tryAll(points [][]float64, read func(k, lane int)) {
	for first := 0; first < len(points); first += floateval.Lanes {
		batch := points[first:min(first+floateval.Lanes, len(points))]
		for lane, x := range batch {
			clear(sr.points[lane])
			copy(sr.points[lane], x)
			for i := range sr.coords.axes {
				sr.points[lane][i] = sr.coords.axes[i].clamp(sr.points[lane][i])
			}
		}
		sr.evaluate(len(batch), true)
		for lane := range batch {
			read(first+lane, lane)
		}
	}
}

func (sr *searcher) leastGap(lane int) float64 {
	if !sr.scorer.read(lane).class.isAdmissible() {
		return math.NaN()
	}
	least := math.Inf(1)
	for _, i := range sr.scorer.conclusions {
		least = min(least, sr.scorer.absolute(i, lane))
	}
	return least
}

// drawMarks draws half its points as any search does, and half with the bounded coordinates at their ends.
func (sr *searcher) drawMarks() [][]float64 {
	// Now and then a coordinate stays inside, as a step size in (0, 1] may have to.
	const atAnEnd = 0.85
	if len(sr.coords.axes) == 0 {
		return [][]float64{{}}
	}
	d, marks := sr.drawer, make([][]float64, markCount)
	for k := range marks {
		marks[k] = make([]float64, len(d.axes))
		if k%2 == 0 {
			d.point(marks[k])
			continue
		}
		for i := range d.axes {
			switch a := &d.axes[i]; {
			case a.isBounded() && !a.loOpen && !a.hiOpen && d.chance(atAnEnd):
				marks[k][i] = [...]float64{a.lo, a.hi}[d.rng.IntN(2)]
			default:
				marks[k][i] = d.value(a, [...]valueKind{ordinary, ordinary, simple}[d.rng.IntN(3)])
			}
		}
	}
	return marks
}

// clearOfNoise is how many times its rounding error a gap must be, for its changes to mean something.
const clearOfNoise = 1e6

func (sr *searcher) readMarks(marks [][]float64) (values []float64) {
	sc := sr.scorer
	sr.tryAll(marks, func(_, lane int) {
		class := sc.read(lane).class
		for _, i := range sc.conclusions {
			if col := &sc.columns[i]; (class == passed || class == tied) && col.gap[lane] > clearOfNoise*col.gapError[lane] {
				values = append(values, col.gap[lane], col.gap[lane]/col.scale[lane])
			} else {
				values = append(values, math.NaN(), math.NaN())
			}
		}
	})
	return values
}

// carriedPowers are those of the size by which the numbers of a worst case commonly go.
var carriedPowers = []float64{-1, -0.5, 0.5, 1}

// carried lists guesses at the best points of a size: the last ones as they are, going on as they went, and with
// all coordinates or one scaled by a power of the size.
func (f *Follower) carried(c *coordinateMap, size float64) (points [][]float64) {
	for k, x := range f.last.points {
		if len(x) != len(c.axes) {
			continue
		}
		scaled := func(power func(i int) float64) {
			y := slices.Clone(x)
			for i := range y {
				if factor := math.Pow(size/f.last.size, power(i)); !c.axes[i].integer && factor > 0 {
					y[i] *= factor
				}
			}
			points = append(points, y)
		}
		points = append(points, x)
		if k < len(f.earlier.points) && len(f.earlier.points[k]) == len(x) {
			scaled(func(i int) float64 {
				return math.Log(x[i]/f.earlier.points[k][i]) / math.Log(f.last.size/f.earlier.size)
			})
		}
		for _, power := range carriedPowers {
			scaled(func(int) float64 { return power })
			for only := 0; only < len(x) && len(x) > 1 && len(points) < (k+1)*floateval.Lanes/len(f.last.points); only++ {
				scaled(func(i int) float64 { return power * float64(btoi(i == only)) })
			}
		}
	}
	return points
}

// denyDoubtful marks as unmet, in the first n lanes, the hypotheses that rounding could have changed. A climb would otherwise
// learn to meet x + y <= x with a large x.
func (sc *scorer) denyDoubtful(n int) {
	for i, cond := range sc.conditions {
		for lane, col := 0, &sc.columns[i]; lane < n && cond.kind != conclusion; lane++ {
			if col.doubt[lane] != 0 && col.truth[lane] == 1 {
				col.truth[lane] = 0
			}
		}
	}
}
