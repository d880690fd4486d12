// Package far searches the sizes of a claim that are too large for a search over every entry.
//
// It gives the long arrays a pattern, and reads how the margin moves over three small sizes. Where a trend would fail the
// claim, it jumps there with the best points so far, and then comes back to the least size that fails. All this is in
// floats: its caller decides each point.
package far

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// Options describes a search.
type Options struct {
	// Starts are small shapes, one for each choice of families, likeliest first.
	Starts []instance.Shape
	// Trials is that of the claim's whole search, in proportion to which this one works.
	Trials int
	// Largest, unless 0, limits the sizes.
	Largest int
	// OnlyFormulas leaves out the patterns whose points cannot be written as formulas.
	OnlyFormulas bool
	// Onward asks for the Lead of a failure, in place of its least size.
	Onward bool
	Rand   *rand.Rand
	// Decide is given each point that seems to fail or to be undefined, and reports whether it does.
	Decide func(*problem.Problem, problem.Point, certify.Status) bool
}

// Report says how far a search went that found no counterexample.
type Report struct {
	// Largest has the largest value of each size at which some point met the hypotheses.
	Largest map[string]int
	// Patterns names those that were tried on long arrays.
	Patterns []string
	// Closing is set if a margin was still closing where the search had to stop.
	Closing *Closing
	// Shown is the best point to show.
	Shown Place
	// Fault is an error in the claim that shows only at a large size.
	Fault error
	// Lead is set if Onward was, and a point failed.
	Lead *Lead
}

// Lead is a pattern that fails the claim.
type Lead struct {
	Pattern pattern.Pattern
	// Shapes has the largest that is cheap to search, and then the one that failed if that is smaller.
	Shapes []instance.Shape
	// Stop names the largest, as in "d = 100", if the domains go on past it.
	Stop string
}

// Place is a point of a shape.
type Place struct {
	Shape   instance.Shape
	Problem *problem.Problem
	search.Shown
}

// Closing describes a trend. Its sizes are written as "d = 100".
type Closing struct {
	At string
	// Crossing is about where the claim would fail if the trend went on. It is empty if that is unclear or never.
	Crossing string
}

// Work is counted in steps of lowering, each about a quarter of a microsecond.
const (
	// stepsPerTrial allows a default search about three seconds, if trends keep giving it reason.
	stepsPerTrial = 48
	// These were fitted to the times of claims on vectors, matrices and sequences.
	stepsPerShape, stepsPerNode, stepsPerPoint, operationsPerStep = 200, 8, 4, 32
	// stepsPerLookedNode is a whole look at a large size, whose points cost about as much as copying its formula.
	stepsPerLookedNode = 20
)

const (
	// firstSize leaves room for four blocks. A survey has it, and two doublings.
	firstSize = 8
	// surveyDivisor and the next give the shares of the budget for the survey, and for lines that no trend leads along.
	surveyDivisor, lastLookDivisor = 3, 8
	// leadDivisor gives the share that a look at a Lead may cost. Its caller writes it out and decides it several times.
	leadDivisor = 4
	// mostPoints settles the few numbers of a pattern to about four digits.
	mostPoints = 2000
	// mostRejected ends the search after so many points that did not stand, as each is dear to decide.
	mostRejected = 3
)

type explorer struct {
	Options
	ctx   context.Context
	claim *instance.Claim
	// steps is what is left of the budget.
	steps, budget int
	tracks        []*track
	large         *rung
	report        Report

	refuted, sawUndefined bool
	rejected              int
	// isWary says that a point did not stand that met the hypotheses only within rounding. No more of those count.
	isWary bool
}

// Search runs until Decide accepts a failing point, or no trend is left to follow.
func Search(ctx context.Context, claim *instance.Claim, options Options) Report {
	budget := stepsPerTrial * min(options.Trials, math.MaxInt32/stepsPerTrial)
	e := &explorer{Options: options, ctx: ctx, claim: claim, steps: budget, budget: budget, report: Report{Largest: map[string]int{}}}
	lines := linesFrom(claim, options.Starts)
	e.survey(lines)
	e.followCrossings()
	e.race()
	e.lookLast(lines)
	e.report.Closing = e.closing()
	return e.report
}

func (e *explorer) goesOn() bool {
	return !e.refuted && e.steps > 0 && e.rejected < mostRejected && e.ctx.Err() == nil
}

// jump advances toward a size, as far as so many steps allow.
func (e *explorer) jump(t *track, size, steps int) {
	// A look may spend this part of the budget on points beyond the least that it needs.
	const pointsDivisor = 64
	ceiling := t.line.ceiling(steps)
	// A last step that is short would cost as much again as the one before it.
	if float64(size)*leastStride > float64(ceiling) {
		size = ceiling
	}
	e.advance(t, size, e.budget/pointsDivisor)
	if t.ended = t.ended || t.size() >= ceiling; t.ended {
		t.line.summits++
	}
}

// advance looks at a size, or at the largest below it that can be written out.
func (e *explorer) advance(t *track, size, steps int) {
	r := e.reach(t.line, t.size(), size)
	if r == nil {
		t.ended = true
		return
	}
	s, ok := e.look(t, r, steps)
	switch {
	case !ok:
		t.ended = true
	case s.Status == certify.Fails:
		e.comeBack(t, failure{r.size, r.problem, s})
		if t.ended = e.refuted || e.isWary || !s.Doubtful; !t.ended {
			e.isWary = true
			e.advance(t, size, steps)
		} else if !e.refuted {
			e.rejected++
		}
	case s.Status == certify.Undefined && !e.sawUndefined:
		e.sawUndefined = true
		e.Decide(r.problem, s.Against(e.ctx)[0], certify.Undefined)
		fallthrough
	default:
		t.note(r.size, s)
		e.record(t, r, s)
	}
}

func (e *explorer) look(t *track, r *rung, steps int) (s search.Sighting, ok bool) {
	budget := search.Budget{Trials: min(steps/stepsPerPoint, mostPoints), Work: int64(steps) * operationsPerStep, Careful: 1}
	s, err := t.follower.Look(e.ctx, r.problem, r.size, budget, e.isWary)
	e.steps -= stepsPerShape + r.nodes + stepsPerNode*s.Nodes + stepsPerPoint*s.Tally.Trials + int(s.Work/operationsPerStep)
	return s, err == nil
}

func (e *explorer) record(t *track, r *rung, s search.Sighting) {
	if s.Tally.Passed == 0 {
		return
	}
	for _, f := range r.shape.Fixed() {
		if f.IsSize {
			e.report.Largest[f.Name] = max(e.report.Largest[f.Name], f.Size)
		}
	}
	if name := t.pattern.String(); pattern.HasLong(r.problem) && !slices.Contains(e.report.Patterns, name) {
		e.report.Patterns = append(e.report.Patterns, name)
	}
	if s.Shown.Beats(e.report.Shown.Shown) {
		e.report.Shown = Place{r.shape, r.problem, s.Shown}
	}
}

// closing describes the nearest trend that was still closing at the largest size of its line, where the domains go on.
func (e *explorer) closing() *Closing {
	t := e.best(func(t *track) bool {
		if math.IsInf(t.told(), 1) && !t.falling || !t.line.goesPast(t.size()) {
			return false
		}
		return !slices.ContainsFunc(e.tracks, func(u *track) bool { return u.line == t.line && u.size() > t.size() }) && t.line.summits > 0
	}, byCrossing)
	if t == nil {
		return nil
	}
	return t.closing(t.line.goesPast(int(min(t.told(), farthestCrossing))))
}

// farthestCrossing is about the last whole number that floats can hold.
const farthestCrossing = 1e15

func (t *track) closing(mayCross bool) *Closing {
	c := &Closing{At: t.line.name(float64(t.size()))}
	// Two digits are as many as a trend can give.
	if unit := math.Pow(10, math.Floor(math.Log10(t.told()))-1); t.told() < farthestCrossing && mayCross {
		c.Crossing = t.line.name(max(math.Round(t.told()/unit)*unit, float64(t.size()+1)))
	}
	return c
}

// ClosingOf describes the trend of a variable that only ends a sum, and so has no shapes. It is nil unless the margin was still closing.
func ClosingOf(trend search.Trend) *Closing {
	t := &track{line: &line{moving: []string{trend.Name}}, byMargins: noForecast, byMarks: noForecast}
	for k, size := range trend.Sizes {
		t.note(int(size), search.Sighting{Margins: trend.Margins[k : k+1]})
	}
	if math.IsInf(t.told(), 1) && !t.falling {
		return nil
	}
	return t.closing(t.told() < trend.Last)
}
