package search

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// The point with the least margin is often one where both sides vanish, or where 0 <= x is the tightest link of a chain.
// That tells a reader nothing, so the point that is shown has its own ranking.

// isBare reports whether a conclusion is an equation, is true by its form, or compares one term with 0.
func isBare(g *expr.Graph, cond expr.Node) bool {
	switch g.Op(cond) {
	case expr.OpTrue, expr.OpEqual:
		return true
	case expr.OpLess, expr.OpLessEq:
		return g.IsInt(sizeOf(g, g.Arg(cond, 0), g.Arg(cond, 1)), 1)
	}
	return false
}

// The kinds of link, most telling first.
const (
	byTwoSides = iota
	byBareLink
	byVanishing
)

// tells ranks a point that passed by its most telling link.
func (sr *searcher) tells(lane int) score {
	best := worstScore
	for _, i := range sr.scorer.conclusions {
		s, col := score{byTwoSides, sr.scorer.relative(i, lane)}, &sr.scorer.columns[i]
		switch {
		case col.gap[lane] == 0 && (col.scale[lane] == 0 || sr.bare[i] && col.scale[lane] == 1), math.IsInf(s.key, 0):
			s.unmet = byVanishing
		case sr.bare[i]:
			s.unmet = byBareLink
		}
		if s.beats(best) {
			best = s
		}
	}
	return best
}

// Shown is the point of a search that is best to show.
type Shown struct {
	// Rank is less for a more telling point. Below 1, it is about the margin between two sides that do not vanish.
	Rank float64
	// Tidy gives a point that is about as tight, and easy to read. It is nil if no point passed.
	Tidy func(context.Context) problem.Point
}

// Beats reports whether s is better to show.
func (s Shown) Beats(other Shown) bool {
	return s.Tidy != nil && (other.Tidy == nil || s.Rank < other.Rank)
}

func (sr *searcher) shown() Shown {
	if len(sr.telling.entries) == 0 {
		return Shown{}
	}
	// The searcher's columns take far more memory than its formulas, and so are not kept.
	best, p, coords, budget := sr.telling.entries[0], sr.problem, sr.coords, sr.budget
	return Shown{
		Rank: float64(best.score.unmet) + 1 - 1/(1+max(best.score.key, 0)),
		Tidy: func(ctx context.Context) problem.Point {
			sr := newSearcher(ctx, p, coords, rand.New(rand.NewPCG(0, 0)), budget) // nothing is drawn
			return sr.pointAt(sr.tidy(sr.coords.exact(best.x), best.score))
		},
	}
}
