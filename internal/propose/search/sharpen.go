package search

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// Sharpener finds the points that rule out values of a problem's open const.
// It remembers its best point from one call to the next.
type Sharpener struct {
	problem *problem.Problem
	coords  *coordinateMap
	warm    []float64
}

// NewSharpener takes a problem whose last variable is the const.
func NewSharpener(p *problem.Problem) *Sharpener { return &Sharpener{problem: p} }

// Refutation proposes a counterexample for one value of the const. The caller certifies it.
type Refutation struct {
	Value *big.Rat
	// Limit is where the point stops failing, to constantDigits digits, and never beyond it.
	// It is nil if the point fails for every value that was tried.
	Limit *big.Rat
	// Weaker is +1 if a larger const makes the claim weaker, and -1 if a smaller one does.
	Weaker int
	// Escapes says that the limit was still moving as the point left the range of float64.
	Escapes bool
	// Point has the const as its last value.
	Point problem.Point
	// Shrunk gives a point that fails for the same value, and is easier to read.
	Shrunk func(context.Context) problem.Point
}

// constantDigits stays well within what float64 can tell apart.
const constantDigits = 10

// stillMoving is a relative change that shows in a printed constant.
const stillMoving = 1e-5

// Push looks for the point that fails most at the given value, and moves the value as
// far toward weaker as that point still fails. If weaker is 0 it finds the direction too.
// It returns nil if it finds no failing point.
func (s *Sharpener) Push(ctx context.Context, rng *rand.Rand, budget Budget, depth Depth, value *big.Rat, weaker int) (best *Refutation, err error) {
	err = expr.Guard(func() {
		if s.coords == nil {
			s.coords = newCoordinateMap(s.problem)
			s.coords.solveEqualities(rng)
		}
		sr := newSearcher(ctx, s.problem, s.coords, rng, budget)
		try := func(coordinates []expr.Node) bool {
			r := sr.pushAt(coordinates, depth, value, weaker)
			if r != nil {
				best, value, weaker = r, r.Value, r.Weaker
			}
			return r != nil
		}
		for _, coordinates := range s.candidates(sr, depth, value) {
			if try(coordinates) {
				s.warm = s.warm[:0]
				for _, n := range coordinates {
					s.warm = append(s.warm, s.coords.float(n))
				}
			}
		}
		if far := s.escape(); far != nil && depth == Deep && best != nil {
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
)

func (s *Sharpener) candidates(sr *searcher, depth Depth, value *big.Rat) (candidates [][]expr.Node) {
	sr.setParameter(value)
	if s.warm != nil {
		for i, x := range s.warm {
			sr.points[0][i] = s.coords.axes[i].clamp(x)
		}
		sr.evaluate(1, true)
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
	// One bisection of the const judges the same point many times.
	const careful = 40_000
	p := &prober{searcher: sr, coordinates: coordinates, lastCareful: sr.carefulWork + careful*int64(btoi(depth == Deep))}
	for i, n := range coordinates {
		p.floats = append(p.floats, sr.coords.axes[i].clamp(sr.coords.float(n)))
	}
	if !slices.Equal(sr.coords.exact(p.floats), coordinates) {
		p.floats = nil
	}
	return p
}

const (
	// constRounding is some tens of roundings.
	constRounding = 1e-14
	// probesPerJudgement lets a whole bisection cost about one full judgement.
	probesPerJudgement = 64
)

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
	if p.carefulWork >= p.lastCareful && len(p.coordinates) > 0 {
		return certify.Undecided
	}
	return p.judge(p.coordinates, certify.Effort{Precision: suspectPrecision, Work: certify.Full.Work / probesPerJudgement}).Status
}

const (
	// firstStepDivisor starts at about half of float64's digits.
	firstStepDivisor = 1 << 27
	// spareStepGrowth lets mostSteps cover over 40 decades.
	spareStepGrowth = 8
)

// spare finds a value near a failing one at which the point does not fail, or nil.
func (p *prober) spare(value *big.Rat, directions []int) (spared *big.Rat, direction int, undecided bool) {
	// A stray value, such as one that divides by zero, says nothing of the rest.
	const mostSteps, strays = 48, 2
	unknown := 0
	step := new(big.Rat).Abs(value)
	if step.Sign() == 0 {
		step.SetInt64(1)
	}
	step.Quo(step, big.NewRat(firstStepDivisor, 1))
	for range mostSteps {
		for _, direction := range directions {
			c := new(big.Rat).Mul(step, big.NewRat(int64(direction), 1))
			switch p.status(c.Add(c, value)) {
			case certify.Holds, certify.Inadmissible:
				return c, direction, false
			case certify.Undecided:
				unknown++
			}
		}
		step.Mul(step, big.NewRat(spareStepGrowth, 1))
	}
	return nil, directions[0], unknown > strays
}

// hairBits is far past constantDigits, and within the precision of a probe.
const hairBits = 150

// pushAt bisects on the const at one point.
func (sr *searcher) pushAt(coordinates []expr.Node, depth Depth, value *big.Rat, weaker int) *Refutation {
	// Enough to halve the longest step of spare down to constantDigits.
	const mostCuts = 100
	p := sr.newProber(coordinates, depth)
	if p.status(value) != certify.Fails {
		return nil
	}
	directions := []int{weaker}
	if weaker == 0 {
		directions = []int{1, -1}
	}
	spared, weaker, undecided := p.spare(value, directions)
	if undecided {
		return nil
	}
	r := &Refutation{Value: value, Weaker: weaker}
	for cuts := 0; spared != nil && cuts < mostCuts && sr.ctx.Err() == nil; cuts++ {
		middle := new(big.Rat).Add(r.Value, spared)
		middle = roundDigits(middle.Quo(middle, big.NewRat(2, 1)), constantDigits, 0)
		if r.Value.Sign()*spared.Sign() < 0 {
			middle = new(big.Rat)
		}
		if middle.Cmp(r.Value)*middle.Cmp(spared) >= 0 {
			break
		}
		if p.status(middle) == certify.Fails {
			r.Value = middle
		} else {
			spared = middle
		}
	}
	if spared != nil {
		// If the point fails to within a hair of the spared value, that is its limit exactly.
		r.Limit = roundDigits(r.Value, constantDigits, -weaker)
		hair := new(big.Rat).Sub(r.Value, spared)
		hair.Quo(hair, new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), hairBits)))
		p.floats = nil
		if short := roundDigits(spared, constantDigits, 0); p.status(hair.Add(hair, short)) == certify.Fails {
			r.Limit = short
		}
	}
	sr.setParameter(r.Value)
	r.Point = sr.pointAt(coordinates)
	r.Shrunk = func(ctx context.Context) problem.Point {
		// Another point need not fail all the way to a limit that lies past the value.
		if r.Limit != nil && r.Limit.Cmp(r.Value) == r.Weaker {
			return r.Point
		}
		sr.ctx, sr.scorer.floats.Done = ctx, ctx.Done()
		sr.setParameter(r.Value)
		return sr.pointAt(sr.shortened(coordinates, certify.Fails, 0))
	}
	return r
}

// Beyond rounds a value to so many significant digits, toward weaker.
func Beyond(value *big.Rat, digits, weaker int) *big.Rat { return roundDigits(value, digits, weaker) }
