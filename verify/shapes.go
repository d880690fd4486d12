package verify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/joint"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// mostNodes bounds the graphs of all the shapes of a claim together.
const mostNodes = 600_000

// fewShapes is how many of the simplest shapes a step, or a constant at first, is searched at, if they cannot all be.
// That has each smooth family in one dimension.
const fewShapes = 8

// shape is the claim for one choice of its families and sizes, with what the search saw of it.
type shape struct {
	name    string
	chosen  instance.Shape
	problem *problem.Problem

	tightest, plain *problem.Point
	tidy            func(context.Context) problem.Point
	distinct        search.Passes
	margin          float64
	exhausted       bool
}

func (c *checker) lowerShapes(ctx context.Context, build func(instance.Shape) (*problem.Problem, error)) error {
	listed, all := c.claim.Shapes(cover.MostShapes, c.stream(stageShapes))
	if !all && c.claim.Resolved().Aided {
		return nil // it is not searched, and can have only a general proof
	} else if !all && (c.few || c.claim.Resolved().IsPart) {
		listed = listed[:min(len(listed), fewShapes)]
	}
	if c.claim.RandomVariables() > 0 {
		listed = joint.Shapes(ctx, c.claim, listed, cover.MostShapes, c.options.Trials, c.stream(stageShapes, 1))
	}
	shapes, refusals := make([]*shape, len(listed)), make([]error, len(listed))
	// The simplest shapes alternate with the largest, in case there is no room for them all.
	const batch = 8
	order := make([]int, len(listed))
	for k := range order {
		order[k] = k - k/4
		if k%4 == 3 {
			order[k] = len(listed) - 1 - k/4
		}
	}
	nodes := 0
	for part := range slices.Chunk(order, batch) {
		if nodes > mostNodes {
			break
		}
		if err := c.cores.each(ctx, len(part), func(_ context.Context, k int) error {
			i := part[k]
			p, err := build(listed[i])
			if instance.IsLimit(err) {
				refusals[i] = err
				return nil
			}
			shapes[i] = &shape{name: listed[i].String(), chosen: listed[i], problem: p, margin: math.Inf(1)}
			return err
		}); err != nil {
			return err
		}
		for _, i := range part {
			if nodes += expr.MaxNodes / 16; shapes[i] != nil {
				nodes += shapes[i].problem.Graph.Len() - expr.MaxNodes/16
			}
		}
	}
	c.shapes = slices.DeleteFunc(shapes, func(s *shape) bool { return s == nil })
	c.covered = all && len(c.shapes) == len(listed)
	refusals = slices.DeleteFunc(refusals, func(err error) bool { return err == nil })
	switch {
	case len(c.shapes) == 0 && len(refusals) > 0:
		return refusals[0]
	case len(c.shapes) < len(listed):
		c.warnings = append(c.warnings, fmt.Sprintf("%d of %d sizes were too large to try", len(listed)-len(c.shapes), len(listed)))
	}
	return nil
}

func (c *checker) liveShapes() []*shape {
	return slices.DeleteFunc(slices.Clone(c.shapes), (*shape).isEmpty)
}

// isEmpty reports whether a hypothesis rules the whole shape out, as b <= n/2 does for some sizes.
func (s *shape) isEmpty() bool {
	g := s.problem.Graph
	for _, step := range s.problem.Steps {
		if step.Kind == problem.Show || !g.IsReal(step.Cond) {
			return false
		}
		if g.Op(step.Cond) == expr.OpFalse {
			return true
		}
	}
	return false
}

// isOurs reports whether an error is a bug or an interruption, rather than a fault in a claim.
func isOurs(ctx context.Context, err error) bool {
	var bug *fault.Error
	return err != nil && (ctx.Err() != nil || errors.As(err, &bug))
}
