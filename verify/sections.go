package verify

import (
	"context"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// A hypothesis between two conclusions restricts only those below it. The search counts a point as soon as it
// reaches the first conclusion, but a claim is vacuous unless points reach the last.

// searchLastSection searches the conclusions that stand below every hypothesis, by themselves, and leaves
// the shapes and the counts of that search as the claim's evidence. It does nothing where all conclusions stand there.
func (c *checker) searchLastSection(ctx context.Context, found *findings) error {
	if !slices.ContainsFunc(c.shapes, func(s *shape) bool { return hasSections(s.problem) }) {
		return nil
	}
	whole := c.shapes
	c.shapes, c.tally, c.suspects, c.instance = nil, search.Tally{}, nil, nil
	for _, s := range whole {
		if s.problem.LastShow() >= 0 {
			c.shapes = append(c.shapes, &shape{name: s.name, chosen: s.chosen, problem: lastSection(s.problem), margin: math.Inf(1)})
		}
	}
	return c.search(ctx, found)
}

// hasSections reports whether some points that reach a conclusion may be ruled out before the last one.
func hasSections(p *problem.Problem) bool {
	first := slices.IndexFunc(p.Steps, isShow)
	if first < 0 || p.Cut {
		return first >= 0
	}
	return slices.ContainsFunc(p.Steps[first:p.LastShow()], func(step problem.Step) bool {
		return step.Kind == problem.Assume || step.Kind == problem.Bind && len(p.Graph.Vars(step.Cond)) > len(step.Block.Vars)
	})
}

func isShow(step problem.Step) bool { return step.Kind == problem.Show }

// lastSection is the problem without the conclusions that have a domain or a hypothesis between them and the last.
func lastSection(p *problem.Problem) *problem.Problem {
	start := p.LastShow()
	for start > 0 && isShow(p.Steps[start-1]) {
		start--
	}
	p = p.Clone()
	p.Steps = slices.Concat(slices.DeleteFunc(slices.Clone(p.Steps[:start]), isShow), p.Steps[start:])
	return p
}
