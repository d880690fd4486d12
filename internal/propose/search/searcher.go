package search

import (
	"context"
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// searcher is one search of one coordinate map, on one goroutine.
type searcher struct {
	ctx     context.Context
	problem *problem.Problem
	coords  *coordinateMap
	scorer  *scorer
	drawer  *drawer
	rng     *rand.Rand
	budget  Budget
	depth   Depth
	// pointLimit is what one point's folds may take, however small the budget.
	pointLimit int64
	// parameter is the value of an open const. With one, the searcher runs on past a
	// failing point, toward the one that fails most.
	parameter expr.Node
	// inFloats says that nothing is certified, and that the searcher runs on in the same way.
	inFloats bool
	// isWary says that a hypothesis counts only if it holds beyond rounding.
	isWary bool

	points  [floateval.Lanes][]float64
	targets []target
	// bare marks the conditions that have no ratio of two sides to show.
	bare []bool
	// For each target: the best samples, and the best points that climbs ended at.
	bestSamples, climbEnds []ranking
	firstTarget, restarts  int
	tightest, telling      ranking
	// admissible samples the admissible points, and the others those where floats cannot judge
	// a conclusion, the values or a hypothesis.
	admissible, ties, unclears, doubtfuls reservoir
	// The plainest ties; those among them where only exact equality decides; and the plainest undefined points.
	plainTies, exactTies, undefineds ranking
	failures, suspects               ranking

	tally          Tally
	distinct       Passes
	plainUnclears  ranking
	carefulWork    int64
	violation      violation
	unconfirmed    int
	unsettled      *Estimate
	counterexample []expr.Node
	undefinedAt    []expr.Node
	beyondRules    string
}

func newSearcher(ctx context.Context, p *problem.Problem, c *coordinateMap, rng *rand.Rand, budget Budget) *searcher {
	// The careful budget pays for only a few of the best points, and some dozens of others.
	const kept, sampled = 4, 48
	sr := &searcher{
		ctx: ctx, problem: p, coords: c, scorer: newScorer(c), drawer: newDrawer(c, rng), rng: rng, budget: budget,
		parameter: expr.None, tightest: ranking{size: 1}, telling: ranking{size: 1}, failures: ranking{size: 1},
		admissible: reservoir{size: sampled}, ties: reservoir{size: sampled}, unclears: reservoir{size: 4 * sampled},
		plainTies: ranking{size: kept}, exactTies: ranking{size: 3 * kept}, undefineds: ranking{size: kept},
		plainUnclears: ranking{size: kept}, doubtfuls: reservoir{size: sampled},
	}
	sr.scorer.floats.Done = ctx.Done()
	if sr.scorer.program.IsDear() {
		sr.pointLimit = dearLimit
		sr.suspects.size = 2 * btoi(certify.Samples(p))
	}
	for lane := range sr.points {
		sr.points[lane] = make([]float64, len(c.axes))
	}
	criteria := []criterion{byRatio, byDifference}
	for i, cond := range c.conditions {
		sr.bare = append(sr.bare, isBare(c.g, cond.node))
		if cond.kind == hypothesis && len(criteria) < int(criterionCount) {
			criteria = append(criteria, byBalance)
		}
		for k := 0; k < len(criteria) && cond.kind == conclusion; k++ {
			sr.targets = append(sr.targets, target{i, criteria[k]})
			sr.bestSamples, sr.climbEnds = append(sr.bestSamples, ranking{size: kept}), append(sr.climbEnds, ranking{size: kept})
		}
	}
	if len(sr.targets) > 0 {
		sr.firstTarget = sr.targetIndex(target{sr.scorer.conclusions[rng.IntN(len(sr.scorer.conclusions))], byRatio})
	}
	return sr
}

func (sr *searcher) targetIndex(t target) int {
	for i := range sr.targets {
		if sr.targets[i] == t {
			return i
		}
	}
	panic("search: no such target")
}

// spent is the share of the budget for floats that is used.
func (sr *searcher) spent() float64 {
	return max(float64(sr.tally.Trials)/float64(sr.budget.Trials), float64(sr.scorer.floats.Work)/float64(sr.budget.Work))
}

func (sr *searcher) isOver() bool { return sr.counterexample != nil || sr.ctx.Err() != nil }

func (sr *searcher) goesOn(until float64) bool { return sr.spent() < until && !sr.isOver() }

// pointsUntil estimates how many more points fit in a share of the budget.
func (sr *searcher) pointsUntil(until float64) int {
	spent := sr.spent()
	if spent == 0 {
		return floateval.Lanes / 4
	}
	return int((until - spent) / spent * float64(sr.tally.Trials))
}

// load runs the first n points, each with a limit on the work in its folds.
func (sr *searcher) load(n int, limit int64) {
	f := sr.scorer.floats
	for i := range min(f.Inputs(), len(sr.coords.axes)) {
		column := f.Input(i)
		for lane := range n {
			column[lane] = sr.points[lane][i]
		}
	}
	f.Limit = limit
	sr.scorer.rescuer.Run(n)
	if sr.isWary {
		sr.scorer.denyDoubtful(n)
	}
}

// pointsPerBudget keeps one point from taking more than a small part of the budget.
const pointsPerBudget = 256

// evaluate runs the first n points, and keeps those of interest. sampled says that
// they are fresh draws, and so a fair view of the domain.
func (sr *searcher) evaluate(n int, sampled bool) {
	// Even a small budget must let an ordinary integral through.
	const leastLimit = 50_000
	sr.load(n, max(sr.budget.Work/pointsPerBudget, leastLimit, sr.pointLimit))
	sr.review(n, sampled)
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// judge decides the claim at exact coordinates.
func (sr *searcher) judge(coordinates []expr.Node, effort certify.Effort) certify.Judgement {
	point := sr.pointAt(coordinates)
	j := effort.Judge(sr.ctx, sr.problem, point)
	if sr.carefulWork += j.Work; len(sr.problem.Owed) > 0 {
		return sr.judgeHopefully(point, effort, j)
	}
	return j
}

func (sr *searcher) pointAt(coordinates []expr.Node) problem.Point {
	if sr.parameter != expr.None {
		coordinates = append(coordinates[:len(coordinates):len(coordinates)], sr.parameter)
	}
	return sr.coords.point(coordinates)
}

// examine judges a point, and keeps it if it is a counterexample or undefined.
func (sr *searcher) examine(coordinates []expr.Node, effort certify.Effort) certify.Status {
	return sr.keep(coordinates, sr.judge(coordinates, effort))
}

func (sr *searcher) keep(coordinates []expr.Node, j certify.Judgement) certify.Status {
	switch {
	case (j.Status == certify.Fails || j.Status == certify.Undefined) && !IsWritable(sr.pointAt(coordinates)):
		return certify.Undecided
	case j.Status == certify.Fails:
		sr.counterexample = coordinates
	case j.Status == certify.Undefined && sr.undefinedAt == nil:
		sr.undefinedAt = coordinates
	}
	return j.Status
}

// sample draws fresh points until the share of the budget is spent.
func (sr *searcher) sample(until float64) {
	for first := true; sr.goesOn(until) || first; first = false {
		n := min(max(sr.pointsUntil(until), movesAtOnce), floateval.Lanes)
		for _, x := range sr.points[:n] {
			sr.drawer.point(x)
		}
		sr.evaluate(n, true)
	}
}
