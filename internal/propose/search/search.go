// Package search looks for the points where a claim fails or has no value.
// Floats only propose: every point that it returns as one of these was certified.
package search

import (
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

// BudgetFor is the budget of a search with so many trials. A costly formula gets fewer.
func BudgetFor(trials int) Budget {
	return Budget{Trials: trials, Work: 160 * int64(trials), Careful: int64(trials) / 2}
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

func (t *Tally) count(r reading, drawn bool, strict []bool) {
	admissible := btoi(r.class == passed || r.class == tied || r.class == failed)
	t.Trials++
	t.Admissible += admissible
	switch {
	case r.class == unclear:
		t.Unclear++
	case r.class == tied && strict[r.at]:
		t.StrictTies++
	case r.class == tied:
		t.Ties++
		t.Passed++
	case r.class == passed:
		t.Passed++
		t.Ties += btoi(r.level)
	}
	if drawn && r.class != unclear {
		t.Drawn++
		t.DrawnAdmissible += admissible
		if r.class == passed && r.margin > 0 && !r.level {
			t.Margins[int(min(max(math.Ceil(-math.Log10(r.margin)), 0), Decades-1))]++
		}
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
	// Tightest is where the floats came nearest to failing, by the relative Margin.
	Tightest *problem.Point
	Margin   float64
	// Tidy gives a point that is about as tight, and easier to read.
	Tidy func(context.Context) problem.Point
	// Plain is an admissible point with short coordinates.
	Plain *problem.Point
	// Suspects are for a claim with a sampled side, which the search cannot certify.
	Suspects []Suspect
	// Distinct tells apart the points that passed, up to EnoughPoints of them. A hypothesis
	// that one point meets may be met by a thousand draws of that point.
	Distinct Fingerprints
	// Exhausted says that the domain is finite and every point was tried.
	Exhausted bool
}

// Depth says how much of the search's machinery a run uses.
type Depth int

const (
	// Quick samples, climbs, and looks at a few ties in high precision.
	Quick Depth = iota
	// Deep also aims at edges, descends in high precision, and goes beyond the range of floats.
	Deep
	// InOrder only sweeps whole numbers, and does nothing where a coordinate is real.
	InOrder
)

// Run searches one problem, which it only reads. It fails only if a graph passes its limit.
func Run(ctx context.Context, p *problem.Problem, rng *rand.Rand, budget Budget, depth Depth) (out Outcome, err error) {
	err = expr.Guard(func() {
		out.Margin = math.Inf(1)
		whole := newChart(p)
		// An equation can be solved for different coordinates, and may have several branches.
		charts := []*chart{whole.variant()}
		if charts[0].solveEqualities(rng) {
			for range 1 + 2*btoi(depth == Deep) {
				charts = append(charts, whole.variant())
				charts[len(charts)-1].solveEqualities(rng)
			}
		}
		for _, c := range charts {
			if out.Counterexample == nil {
				newHunt(ctx, p, c, rng, budget.Divide(len(charts))).run(depth, &out)
			}
		}
		out.Exhausted = out.Exhausted && len(charts) == 1
	})
	return out, err
}

func (h *hunt) run(depth Depth, out *Outcome) {
	if h.depth = depth; depth == InOrder {
		out.Exhausted = h.sweep(1)
	} else if out.Exhausted = h.sweep(0.25); !out.Exhausted {
		h.sample(0.4)
		h.climb(0.85)
		h.polish(0.9)
		// Many points must pass before a claim has survived, however dear each is.
		for h.tally.Passed > 0 && h.tally.Passed < EnoughPoints/2 && depth == Deep && h.goesOn(8) {
			h.sample(h.spent())
		}
	}
	if depth == Deep {
		h.stretch()
	}
	if !h.isOver() {
		h.lookCloser(depth == Deep && !out.Exhausted)
	}
	finders := []*hunt{h}
	if depth == Deep && !h.isOver() && !out.Exhausted {
		if finder := h.aim(h.budget.Divide(8)); finder != nil {
			finders = append(finders, finder)
		}
	}
	out.Add(h.tally)
	out.Distinct.Merge(h.distinct)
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
	h.describe(out)
	out.Suspects = append(out.Suspects, h.listSuspects()...)
}

func (h *hunt) shrunkPoint(coordinates []expr.Node, status certify.Status) *problem.Point {
	point := h.pointAt(h.shrink(coordinates, status))
	return &point
}

func (h *hunt) describe(out *Outcome) {
	if best := h.tightest.entries; len(best) > 0 && (out.Tightest == nil || best[0].score.key < out.Margin) {
		coordinates, margin := h.chart.exact(best[0].x), best[0].score.key
		out.Tightest, out.Margin = new(h.pointAt(coordinates)), margin
		out.Tidy = func(ctx context.Context) problem.Point {
			h.ctx, h.gauge.floats.Done = ctx, ctx.Done()
			return h.pointAt(h.tidy(coordinates, margin))
		}
	}
	plain := ranking{size: 1}
	for _, x := range h.arrivals.points {
		plain.offer(x, plainness(x))
	}
	if len(plain.entries) > 0 && out.Plain == nil {
		point := h.pointAt(h.chart.exact(plain.entries[0].x))
		out.Plain = &point
	}
}
