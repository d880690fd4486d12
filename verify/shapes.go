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
	"github.com/lemmacheck/lemmacheck/internal/propose/far"
	"github.com/lemmacheck/lemmacheck/internal/propose/joint"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// mostNodes bounds the graphs of all the shapes of a claim together. A sample of the shapes gets half, which holds vectors of up to 128 entries.
const mostNodes = 600_000

// nodesPerVariable is about the memory that a search keeps for a variable. It limits shapes that are only a sample.
const nodesPerVariable = 16

// mostDrawnNodes bounds the shapes of a sample that are not among the simplest. Each gets few trials, and patterns serve large ones better.
const mostDrawnNodes = mostNodes / 6

// mostSampledNodes leaves a shape out of a sample, if the search's formulas for its margins might pass the limit on a graph.
const mostSampledNodes = expr.MaxNodes / 4

// fewShapes is how many of the simplest shapes a step, or a constant at first, is searched at, if they cannot all be.
// That has each smooth family in one dimension.
const fewShapes = 8

// shape is the claim for one choice of its families and sizes, with what the search saw of it.
type shape struct {
	name    string
	chosen  instance.Shape
	problem *problem.Problem

	tightest, plain *problem.Point
	shown           search.Shown
	distinct        search.Passes
	margin          float64
	exhausted       bool
	// tooLarge says that it could be lowered, but not searched.
	tooLarge bool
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
	// The simplest shapes alternate with the largest, in case there is no room for them all. Of a sample they
	// come first, as a few large ones could take all the room, and patterns serve those better.
	const batch = 8
	nodes, drawnNodes := 0, 0
	isDrawn := func(i int) bool { return !all && i >= cover.MostShapes/2 }
	order := make([]int, len(listed))
	for k := range order {
		switch {
		case isDrawn(k):
			order[k] = len(listed) - 1 - (k - cover.MostShapes/2)
		case !all:
			order[k] = k
		case k%4 == 3:
			order[k] = len(listed) - 1 - k/4
		default:
			order[k] = k - k/4
		}
	}
	for part := range slices.Chunk(order, batch) {
		if nodes > mostNodes || !all && nodes > mostNodes/2 {
			break
		} else if drawnNodes > mostDrawnNodes {
			part = slices.DeleteFunc(part, isDrawn)
		}
		if err := c.cores.each(ctx, len(part), func(_ context.Context, k int) error {
			i := part[k]
			p, err := build(listed[i])
			if instance.IsLimit(err) {
				refusals[i] = err
				return nil
			} else if err == nil && !all && i > 0 && p.Graph.Len() > mostSampledNodes {
				return nil
			}
			shapes[i] = &shape{name: listed[i].String(), chosen: listed[i], problem: p, margin: math.Inf(1)}
			return err
		}); err != nil {
			return err
		}
		for _, i := range part {
			size := expr.MaxNodes / 16 // about what a refusal costs
			if shapes[i] != nil && all {
				size = shapes[i].problem.Graph.Len()
			} else if shapes[i] != nil {
				size = shapes[i].problem.Graph.Len() + nodesPerVariable*len(shapes[i].problem.Vars)
			}
			if nodes += size; isDrawn(i) {
				drawnNodes += size
			}
		}
	}
	c.shapes = slices.DeleteFunc(shapes, func(s *shape) bool { return s == nil })
	c.covered = all && len(c.shapes) == len(listed)
	refusals = slices.DeleteFunc(refusals, func(err error) bool { return err == nil })
	switch {
	case len(c.shapes) == 0 && len(refusals) > 0:
		return refusals[0]
	case all && !c.covered:
		c.warnings = append(c.warnings, fmt.Sprintf("%d of %d sizes were too large to try", len(listed)-len(c.shapes), len(listed)))
	}
	return nil
}

func (c *checker) liveShapes() []*shape {
	return slices.DeleteFunc(slices.Clone(c.shapes), (*shape).isEmpty)
}

func (s *shape) isEmpty() bool { return far.IsEmpty(s.problem) }

// isOurs reports whether an error is a bug or an interruption, rather than a fault in a claim.
func isOurs(ctx context.Context, err error) bool {
	var bug *fault.Error
	return err != nil && (ctx.Err() != nil || errors.As(err, &bug))
}
