package verify

import (
	"context"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// tightSizes are numbers of variables. For each, the shape within it that has the most hypotheses is searched. The third
// takes an interior-point method about a tenth of a second, and the last is for chains, which are solved in order.
var tightSizes = []int{6, 16, 40, 520}

// fullyTight is the number of hypotheses from which each search gets a quarter of the budget. With fewer, climbs have mostly done its work.
const fullyTight = 16

// searchTight looks where many hypotheses are equalities at once, and on equations that the other searches could not solve.
func (c *checker) searchTight(ctx context.Context, found *findings) error {
	live, counts := unexhausted(c.liveShapes()), map[*shape]int{}
	for _, s := range live {
		count, hasEquation := search.CountHypotheses(s.problem)
		if hasEquation && len(s.distinct) < search.EnoughPoints {
			counts[s] = max(count, fullyTight)
		} else if count > 1 {
			counts[s] = count
		}
	}
	var tasks []*shape
	most := 0
	for _, size := range tightSizes {
		var best *shape
		for _, s := range live {
			if len(s.problem.Vars) <= size && counts[s] > counts[best] {
				best = s
			}
		}
		if best != nil && !slices.Contains(tasks, best) {
			tasks, most = append(tasks, best), counts[best]
			if len(best.distinct) == 0 { // its points so far met the hypotheses only within rounding
				*best = shape{name: best.name, chosen: best.chosen, problem: best.problem, margin: math.Inf(1)}
			}
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	tasks = spread(tasks, 2)
	err := c.searchShapes(ctx, stageTight, tasks, c.budget().Divide(4*fullyTight).Times(len(tasks)*min(most, fullyTight)), search.Tight, found)
	if err == nil && found.counterexample != nil {
		return c.trySmallerShapes(ctx, c.liveShapes(), found)
	}
	return err
}
