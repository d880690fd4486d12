package search

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
)

// Sharpener finds the points that rule out values of a problem's open const.
// It remembers its best point from one call to the next.
type Sharpener struct {
	problem *problem.Problem
	pattern *pattern.Pattern
	coords  *coordinateMap
	warm    []float64
}

// NewSharpener takes a problem whose last variable is the const, and a pattern for its long arrays or nil.
func NewSharpener(p *problem.Problem, by *pattern.Pattern) *Sharpener {
	return &Sharpener{problem: p, pattern: by}
}

// Refutation proposes a counterexample for one value of the const. The caller certifies it.
type Refutation struct {
	Reach
	// Escapes says that the limit was still moving as the point left the range of float64.
	Escapes bool
	// Point has the const as its last value.
	Point problem.Point
	// Shrunk gives a point that fails for the same value, and is easier to read.
	Shrunk func(context.Context) problem.Point
}

// stillMoving is a relative change that shows in a printed constant.
const stillMoving = 1e-5

// Push looks for the point that fails most at the given value, and moves the value as
// far toward weaker as that point still fails. If weaker is 0 it finds the direction too.
// It returns nil if it finds no failing point.
func (s *Sharpener) Push(ctx context.Context, rng *rand.Rand, budget Budget, depth Depth, value *big.Rat, weaker int) (best *Refutation, err error) {
	err = expr.Guard(func() {
		if s.coords == nil && s.pattern != nil {
			s.coords = patternedMap(ctx, s.problem, *s.pattern, rng.Uint64())
		} else if s.coords == nil {
			s.coords = newTightMap(s.problem, rng)
		}
		sr := newSearcher(ctx, s.problem, s.coords, rng, budget)
		try := func(coordinates []expr.Node) bool {
			r := sr.pushAt(coordinates, depth, value, weaker)
			if r != nil {
				best, value, weaker = r, r.Value, r.Weaker
			}
			return r != nil
		}
		candidates := s.candidates(sr, depth, value)
		for k, coordinates := range append(candidates, unjudged(sr, depth)...) {
			if (k < len(candidates) || sr.hasCarefulWork(smallOverdraft)) && try(coordinates) {
				s.warm = s.warm[:0]
				for _, n := range coordinates {
					s.warm = append(s.warm, s.coords.float(n))
				}
			}
		}
		// The numbers of a pattern often have any scale, and shortening them at the limit itself would need enclosures.
		if s.pattern != nil && best != nil && best.Limit != nil {
			limit, _ := best.Limit.Float64()
			near := shortRat(limit - float64(weaker)*simplerWithin*math.Abs(limit))
			sr.setParameter(near)
			sr.inFloats = true
			best = cmp.Or(sr.pushAt(sr.shortened(s.coords.exact(s.warm), false), Deep, near, weaker), best)
		} else if far := s.escape(); far != nil && depth == Deep && best != nil {
			before, _ := value.Float64()
			if try(far) {
				after, _ := value.Float64()
				best.Escapes = math.Abs(after-before) > stillMoving*math.Abs(after)
			}
		}
	})
	return best, err
}

// escape is the best point with its extreme coordinates taken beyond float64, or nil if it has none.
func (s *Sharpener) escape() (far []expr.Node) {
	// A coordinate past extreme, raised by power, is far outside float64's range.
	const extreme, power = 1e100, 8
	for i, x := range s.warm {
		if a := &s.coords.axes[i]; math.Abs(x) > extreme || math.Abs(x) < 1/extreme && x != 0 && a.endAt(x) == expr.None {
			if far == nil {
				far = s.coords.exact(s.warm)
			}
			far[i] = s.coords.g.PowInt(s.coords.g.Rat(roundDigits(shortRat(x), 1, 0)), power+1)
		}
	}
	return far
}

func (sr *searcher) setParameter(value *big.Rat) {
	sr.parameter = sr.coords.g.Rat(value)
	if f := sr.scorer.floats; f.Inputs() > len(sr.coords.axes) {
		column, x := f.Input(len(sr.coords.axes)), sr.coords.float(sr.parameter)
		for lane := range column {
			column[lane] = x
		}
	}
}

const (
	// sharpenClimbUntil leaves a tenth of the budget to the polish.
	sharpenClimbUntil = 0.9
	// nearlyFailing is the margin below which a climb's end is worth a closer look.
	nearlyFailing = 1e-3
	// firstSharpenStep is large, as a constant that is only approached may lie far on.
	firstSharpenStep = 0.05
	// leastPressed is about how many points take as long as it does to set up the chains and the barriers.
	leastPressed = 500
	// simplerWithin is the share of its value that a const gives up for a pattern with short numbers.
	simplerWithin = 1e-7
)

func (s *Sharpener) candidates(sr *searcher, depth Depth, value *big.Rat) (candidates [][]expr.Node) {
	sr.setParameter(value)
	if s.warm != nil {
		for i, x := range s.warm {
			sr.points[0][i] = s.coords.axes[i].clamp(x)
		}
		sr.evaluate(1, true)
	}
	if count, _ := CountHypotheses(s.problem); count >= leastChain && s.pattern == nil && sr.budget.Work >= leastPressed*int64(sr.scorer.program.Size()) {
		candidates = sr.pressHypotheses()
	}
	if !sr.sweep(briefSweepUntil) {
		sr.sample(briefSampleUntil)
		sr.climb(sharpenClimbUntil)
		sr.polish(1)
	}
	for _, e := range sr.failures.entries {
		candidates = append(candidates, s.coords.exact(e.x))
	}
	ps := sr.precisely()
	for k, t := range sr.targets {
		if entries := sr.climbEnds[k].entries; len(entries) > 0 && entries[0].score.key < nearlyFailing {
			candidates = append(candidates, s.coords.exact(entries[0].x))
			// A constant that is only approached lies where floats cancel.
			if depth == Deep && t.criterion == byRatio && sr.hasCarefulWork(1) {
				candidates = append(candidates, ps.coordinates(ps.descendFrom(t, entries[0].x, firstSharpenStep, 1, false)))
			}
		}
	}
	return slices.CompactFunc(candidates, slices.Equal)
}

// unjudged lists points at which floats could not tell whether the claim fails, the plainest first.
func unjudged(sr *searcher, depth Depth) (points [][]expr.Node) {
	// A claim that ties on a whole face would otherwise spend its budget there.
	const mostQuick, mostDeep = 2, 24
	if !sr.coords.hasWholeAxis() {
		return nil
	}
	plain := ranking{size: mostQuick + (mostDeep-mostQuick)*btoi(depth == Deep)}
	for _, x := range slices.Concat(sr.ties.points, sr.unclears.points) {
		plain.offer(x, complexity(x))
	}
	for _, e := range plain.entries {
		points = append(points, sr.coords.exact(e.x))
	}
	return points
}

// hasWholeAxis reports whether some coordinate is a whole number. No nearby point can then stand in for one that floats cannot judge.
func (c *coordinateMap) hasWholeAxis() bool {
	return slices.ContainsFunc(c.axes, func(a axis) bool { return a.integer && a.lo < a.hi })
}

// prober tells whether one point fails at a value of the const. It takes the floats' word
// where they are sure, and is Undecided once its careful work is spent.
type prober struct {
	*searcher
	coordinates []expr.Node
	// floats is the point, if floats can hold it.
	floats      []float64
	lastCareful int64
}

func (sr *searcher) newProber(coordinates []expr.Node, depth Depth) *prober {
	// A deep search at whole numbers can bisect on a sum of a hundred terms with no help from floats.
	const deepCareful, wholeCareful, wholeFactor = 40_000, 4000, 5
	careful := deepCareful * int64(btoi(depth == Deep))
	if sr.coords.hasWholeAxis() {
		careful = wholeCareful + wholeFactor*careful
	}
	p := &prober{searcher: sr, coordinates: coordinates, lastCareful: sr.carefulWork + careful}
	for i, n := range coordinates {
		p.floats = append(p.floats, sr.coords.axes[i].clamp(sr.coords.float(n)))
	}
	if !slices.Equal(sr.coords.exact(p.floats), coordinates) {
		p.floats = nil
	}
	return p
}

// constRounding is some tens of roundings.
const constRounding = 1e-14

// ProbeEffort lets a whole bisection cost about one full judgement.
var ProbeEffort = certify.Effort{Precision: suspectPrecision, Work: certify.Full.Work / 64}

func (p *prober) status(value *big.Rat) certify.Status {
	p.setParameter(value)
	if p.floats != nil {
		copy(p.points[0], p.floats)
		p.load(1, certify.Full.Work)
		r := p.scorer.read(0)
		// The floats take the const as exact, so it must also be clear of its own rounding.
		if sure := !r.doubtful && !(math.Abs(r.margin) < constRounding*math.Abs(p.coords.float(p.parameter))); sure {
			if status, ok := map[class]certify.Status{failed: certify.Fails, passed: certify.Holds, excluded: certify.Inadmissible}[r.class]; ok {
				return status
			}
		}
	}
	return p.exactStatus(value)
}

func (p *prober) exactStatus(value *big.Rat) certify.Status {
	if p.setParameter(value); p.carefulWork >= p.lastCareful && len(p.coordinates) > 0 || p.ctx.Err() != nil {
		return certify.Undecided
	}
	return p.judge(p.coordinates, ProbeEffort).Status
}

// pushAt bisects on the const at one point.
func (sr *searcher) pushAt(coordinates []expr.Node, depth Depth, value *big.Rat, weaker int) *Refutation {
	p := sr.newProber(coordinates, depth)
	if p.status(value) != certify.Fails {
		return nil
	}
	reach, ok := FindReach(p.status, p.exactStatus, value, weaker)
	if !ok {
		return nil
	}
	r := &Refutation{Reach: reach}
	sr.setParameter(r.Value)
	if r.Point = sr.pointAt(coordinates); !IsWritable(r.Point) {
		return nil
	}
	r.Shrunk = func(ctx context.Context) problem.Point {
		// Another point need not fail all the way to a limit that lies past the value.
		if reach.Limit != nil && reach.Limit.Cmp(reach.Value) == reach.Weaker {
			return r.Point
		}
		sr.ctx, sr.scorer.floats.Done = ctx, ctx.Done()
		sr.setParameter(reach.Value)
		return sr.pointAt(sr.shortened(coordinates, false))
	}
	return r
}
