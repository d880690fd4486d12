// Package search looks for the points where a claim fails or has no value.
// Floats only propose: every point that it returns as one of these was certified,
// though only on the guess that what its problem owes is true.
package search

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// EnoughPoints is how many points must pass for a claim to have survived.
const EnoughPoints = 100

// Budget counts work, never time, so that a seed gives one result.
type Budget struct {
	Trials  int   // points in float64
	Work    int64 // operations in float64
	Careful int64 // operations in high precision
}

// workPerTrial is the size of formula up to which every trial is made.
const workPerTrial = 160

// BudgetFor is the budget of a search with so many trials. A costly formula gets fewer.
func BudgetFor(trials int) Budget {
	return Budget{Trials: trials, Work: workPerTrial * int64(trials), Careful: int64(trials) / 2}
}

// Divide is one of so many equal parts.
func (b Budget) Divide(parts int) Budget {
	return Budget{max(b.Trials/parts, 1), max(b.Work/int64(parts), 1), max(b.Careful/int64(parts), 1)}
}

// Times is so many of b together.
func (b Budget) Times(parts int) Budget {
	return Budget{b.Trials * parts, b.Work * int64(parts), b.Careful * int64(parts)}
}

// Decades is the number of bins for margins: bin k holds relative margins from
// 10^-k to 10^(1-k), and the first and last hold all beyond them.
const Decades = 16

// decadeOf is the bin of a positive margin. Its binary exponent leaves two to choose from, which spares a logarithm.
func decadeOf(margin float64) int {
	const bias, decadesPerBit = 1023, math.Ln2 / math.Ln10
	k := min(max(int(decadesPerBit*float64(bias-1-int(math.Float64bits(margin)>>52))+1), 0), Decades-2)
	return k + btoi(margin < decadeFloors[k])
}

var decadeFloors = [Decades - 1]float64{1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12, 1e-13, 1e-14}

// Tally counts the points of a search.
type Tally struct {
	Trials int
	// Admissible points met the hypotheses. Of those, Passed met the conclusions, which
	// includes the Ties of a conclusion that allows equality.
	Admissible, Passed, Ties int
	// Unclear points overflowed, or cost too much. StrictTies tied in a strict conclusion.
	Unclear, StrictTies int
	// Drawn counts the independent draws, as opposed to steps of a descent.
	Drawn, DrawnAdmissible int
	Margins                [Decades]int
}

func (t *Tally) count(sc *scorer, lane int, r reading, drawn bool) {
	admissible := btoi(r.class.isAdmissible())
	t.Trials++
	t.Admissible += admissible
	switch {
	case r.class == unclear:
		t.Unclear++
	case r.class == tied && sc.strict[r.at]:
		t.StrictTies++
	case r.class == tied:
		t.Ties++
		t.Passed++
	case r.class == passed && sc.columns[r.at].gap[lane] == 0: // if both sides are 0, there is no relative gap
		t.Ties++
		t.Passed++
	case r.class == passed:
		if t.Passed++; drawn && r.margin > 0 {
			t.Margins[decadeOf(r.margin)]++
		}
	}
	if drawn && r.class != unclear {
		t.Drawn++
		t.DrawnAdmissible += admissible
	}
}

// Add counts the points of another search too.
func (t *Tally) Add(u Tally) {
	t.Trials += u.Trials
	t.Admissible += u.Admissible
	t.Passed += u.Passed
	t.Ties += u.Ties
	t.Unclear += u.Unclear
	t.StrictTies += u.StrictTies
	t.Drawn += u.Drawn
	t.DrawnAdmissible += u.DrawnAdmissible
	for k, n := range u.Margins {
		t.Margins[k] += n
	}
}

// Outcome is what a search found.
type Outcome struct {
	Tally
	// Counterexample and Undefined are certified and shrunk.
	Counterexample, Undefined *problem.Point
	// BeyondRules is the text of a step that some point reached, and that our rules do not settle there.
	BeyondRules string
	// Tightest is where the floats came nearest to failing, by the relative Margin.
	Tightest *problem.Point
	Margin   float64
	Shown    Shown
	// Plain is an admissible point with short coordinates.
	Plain *problem.Point
	// Suspects are for a claim with a sampled side, which the search cannot certify.
	Suspects []Suspect
	// Distinct tells apart the points that passed, up to EnoughPoints of them. A hypothesis
	// that one point meets may be met by a thousand draws of that point.
	Distinct Passes
	// Unsettled is a point that clearly fails in floats, and that the enclosures could not decide.
	Unsettled *Estimate
	// Trends are those that were still falling where a sum grew too long.
	Trends []Trend
	// Exhausted says that the domain is finite and every point was tried.
	Exhausted bool
}

// Depth says how much of the search's machinery a run uses.
type Depth int

const (
	// Quick samples, climbs, and looks at a few ties in high precision.
	Quick Depth = iota
	// Deep also searches edges, descends in high precision, and goes beyond the range of floats.
	Deep
	// InOrder sweeps whole numbers. Where there are real coordinates too, it searches those at each of the first few.
	InOrder
	// Tight looks where many hypotheses are equalities at once, and on equations with no solution in closed form.
	Tight
)

// Run searches one problem, which it only reads. It fails only if a graph passes its limit.
func Run(ctx context.Context, p *problem.Problem, rng *rand.Rand, budget Budget, depth Depth) (out Outcome, err error) {
	if depth == Tight {
		return runTight(ctx, p, rng, budget), nil
	}
	err = expr.Guard(func() {
		out.Margin = math.Inf(1)
		whole := newCoordinateMap(p)
		// An equation can be solved for different coordinates, and may have several branches.
		coordinateMaps := []*coordinateMap{whole.variant()}
		if coordinateMaps[0].solveEqualities(rng) {
			for range 1 + 2*btoi(depth == Deep) {
				coordinateMaps = append(coordinateMaps, whole.variant())
				coordinateMaps[len(coordinateMaps)-1].solveEqualities(rng)
			}
		}
		for _, c := range coordinateMaps {
			if out.Counterexample == nil {
				newSearcher(ctx, p, c, rng, budget.Divide(len(coordinateMaps))).run(depth, &out)
			}
		}
		out.Exhausted = out.Exhausted && len(coordinateMaps) == 1
	})
	return out, err
}

const (
	// sweepUntil and the next are running shares of the budget for floats. The climb has the largest.
	sweepUntil = 0.25
	// sampleUntil ends the independent draws.
	sampleUntil = 0.4
	// climbUntil ends the climbs.
	climbUntil = 0.85
	// polishUntil leaves a tenth, about what the edges take.
	polishUntil = 0.9
	// survivalOverdraft is the multiple of the budget that a dear claim may take to reach enough points.
	survivalOverdraft = 8
	// edgesDivisor gives the edges a small part, as each has a dimension less.
	edgesDivisor = 8
)

func (sr *searcher) run(depth Depth, out *Outcome) {
	if sr.depth = depth; depth == InOrder {
		out.Exhausted = sr.sweep(1)
		sr.searchSlices(out)
	} else if out.Exhausted = sr.sweep(sweepUntil); !out.Exhausted {
		sr.sample(sampleUntil)
		sr.climb(climbUntil)
		sr.polish(polishUntil)
		// Many points must pass before a claim has survived, however dear each is.
		for sr.tally.Passed > 0 && sr.tally.Passed < EnoughPoints/2 && depth == Deep && sr.goesOn(survivalOverdraft) {
			sr.sample(sr.spent())
		}
	}
	if depth == Deep {
		if trend := sr.extendIntegers(); trend.Sizes != nil {
			out.Trends = append(out.Trends, trend)
		}
	}
	if !sr.isOver() {
		sr.recheckPrecisely(depth == Deep && !out.Exhausted)
	}
	finders := []*searcher{sr}
	if depth == Deep && !sr.isOver() && !out.Exhausted {
		if finder := sr.searchEdges(sr.budget.Divide(edgesDivisor)); finder != nil {
			finders = append(finders, finder)
		}
	}
	out.Add(sr.tally)
	out.Distinct.Merge(sr.distinct)
	out.Unsettled = Plainer(out.Unsettled, sr.unsettled)
	out.BeyondRules = cmp.Or(out.BeyondRules, sr.beyondRules)
	for _, f := range finders {
		if f.counterexample != nil {
			out.Counterexample = f.shrunkPoint(f.counterexample, certify.Fails)
			return
		}
	}
	for _, f := range finders {
		if f.undefinedAt != nil && out.Undefined == nil {
			out.Undefined = f.shrunkPoint(f.undefinedAt, certify.Undefined)
		}
	}
	sr.describe(out)
	out.Suspects = append(out.Suspects, sr.listSuspects()...)
}

func (sr *searcher) shrunkPoint(coordinates []expr.Node, status certify.Status) *problem.Point {
	point := sr.pointAt(sr.shrink(coordinates, status))
	return &point
}

func (sr *searcher) describe(out *Outcome) {
	if best := sr.tightest.entries; len(best) > 0 && (out.Tightest == nil || best[0].score.key < out.Margin) {
		out.Tightest, out.Margin = new(sr.pointAt(sr.coords.exact(best[0].x))), best[0].score.key
	}
	if shown := sr.shown(); shown.Beats(out.Shown) {
		out.Shown = shown
	}
	plain := ranking{size: 1}
	for _, x := range sr.admissible.points {
		plain.offer(x, complexity(x))
	}
	if len(plain.entries) == 0 { // only enclosures can read the conclusion
		plain = sr.plainUnclears
	}
	if len(plain.entries) > 0 && out.Plain == nil {
		point := sr.pointAt(sr.coords.exact(plain.entries[0].x))
		out.Plain = &point
	}
}
