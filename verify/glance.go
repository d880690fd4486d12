package verify

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/general"
	"github.com/lemmacheck/lemmacheck/internal/propose/joint"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

const (
	// glanceListed is how many of the simplest shapes are looked at, since a hypothesis may rule the first ones out.
	glanceListed = 32
	// glanceShapes is enough for each kind of function in one dimension. Their graphs stop at glanceNodes,
	// which one shape of twenty gradient steps passes.
	glanceShapes, glanceNodes = 9, 2000
	// glanceShare is the part of the budget that they get: about a tenth of a second.
	glanceShare = 16
)

// glance searches a few small shapes of a claim that a general proof may cover, and reports whether it is such a claim.
// That proof takes less time than lowering all the shapes, so it comes next, and the long search only if it fails.
func (c *checker) glance(ctx context.Context, found *findings) (isGeneral bool, err error) {
	listed, isGeneral := c.simplestShapes()
	if !isGeneral {
		return false, nil
	}
	if c.claim.RandomVariables() > 0 {
		listed = joint.Shapes(ctx, c.claim, listed[:1], glanceListed, c.options.Trials/glanceShare, c.stream(stageGlance, 0, 0))
	}
	nodes := 0
	for _, chosen := range listed {
		if len(c.shapes) == glanceShapes || nodes > glanceNodes || ctx.Err() != nil {
			break
		}
		p, err := c.claim.Lower(chosen)
		if instance.IsLimit(err) {
			break
		} else if err != nil {
			return true, err
		}
		if s := (&shape{name: chosen.String(), chosen: chosen, problem: p, margin: math.Inf(1)}); !s.isEmpty() {
			c.shapes, nodes = append(c.shapes, s), nodes+p.Graph.Len()
		}
	}
	err = c.searchShapes(ctx, stageGlance, c.shapes, c.budget().Divide(glanceShare), search.Quick, found)
	if err == nil && found.counterexample != nil {
		err = c.trySmallerShapes(ctx, c.shapes, found)
	}
	return true, err
}

// simplestShapes also reports whether a general proof comes first. A claim of one shape is better proved as that,
// unless it is about distributions.
func (c *checker) simplestShapes() (listed []instance.Shape, isGeneral bool) {
	if !general.Applies(c.claim.Typed()) {
		return nil, false
	}
	listed, all := c.claim.Simplest(glanceListed)
	return listed, !all || len(listed) > 1 || general.HasTables(c.claim.Typed())
}

// hunt searches a claim, and tries a general proof early. That attempt is nil if it was not made.
func (c *checker) hunt(ctx context.Context, found *findings) (early *proofAttempt, err error) {
	isGeneral, err := c.glance(ctx, found)
	if err == nil && isGeneral && *found == (findings{}) {
		early = new(proofAttempt)
		*early, err = c.proveBySteps(ctx, found)
		c.isProved = early.proved
	}
	if err == nil && c.table != nil && found.counterexample == c.table {
		return early, c.replaceTable(ctx, found)
	} else if err != nil || found.counterexample != nil {
		return early, err
	}
	// Small shapes may not reach the last conclusion, if a hypothesis stands between it and the first.
	if c.isProved && !slices.ContainsFunc(c.shapes, func(s *shape) bool { return hasSections(s.problem) }) && c.hasInstance(ctx) {
		return early, nil
	}
	if err = c.lowerShapes(ctx, c.claim.Lower); err == nil {
		c.addAllowedShape(ctx)
		err = c.search(ctx, found)
	}
	return early, err
}

// replaceTable searches all the shapes for a formula, which tells a reader more than the table that refutes the claim.
// Those that are no larger than the table come first.
func (c *checker) replaceTable(ctx context.Context, found *findings) error {
	if !c.table.problem.Rereads {
		return nil
	}
	var simpler findings
	err := c.lowerShapes(ctx, c.claim.Lower)
	table, all := c.table.write(), c.shapes
	for _, longest := range []func(size int) int{func(size int) int { return size }, stretched} {
		if err == nil && simpler.counterexample == nil {
			c.shapes = slices.DeleteFunc(slices.Clone(all), func(s *shape) bool { return s.passes(table, longest) })
			err = c.search(ctx, &simpler)
		}
	}
	if err == nil && simpler.counterexample == nil {
		_, err = c.tryTable(ctx, c.table.write(), &simpler)
	}
	if found.counterexample = cmp.Or(simpler.counterexample, found.counterexample); isOurs(ctx, err) {
		return err
	}
	return nil
}

// A formula may need a longer run than the worst case: a quadratic takes 21 gradient steps to break a rate that a table breaks in 7.
// Hundreds of steps take seconds to certify, and tell a reader no more.
const tableStretch, smallSize = 4, 16

func stretched(size int) int { return max(tableStretch*size, smallSize) }

// passes reports whether a size of the shape is above the longest that the table's own allows.
func (s *shape) passes(table wire.Point, longest func(size int) int) bool {
	return slices.ContainsFunc(table, func(a wire.Assignment) bool {
		size, isFixed := s.chosen.Integer(a.Name)
		own, err := strconv.Atoi(a.Value.Text)
		return isFixed && err == nil && size > longest(own)
	})
}

// hasInstance reports whether a point is certified to meet the hypotheses, without which a proof may be of a vacuous claim.
func (c *checker) hasInstance(ctx context.Context) bool {
	var found findings
	if c.instance, _ = c.admissibleExample(ctx, &found); found != (findings{}) {
		c.instance = nil // the verdict finds the point again, and reports it
	}
	return c.instance != nil
}
