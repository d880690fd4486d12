package verify

import (
	"context"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// tryWritten decides a whole point that a witness or a prover has spelled out. Its remark says why it does not count, if it does not.
func (c *checker) tryWritten(ctx context.Context, written wire.Point, found *findings) (remark string, err error) {
	e, err := establish(ctx, c.claim, written)
	if err != nil {
		return "", err
	}
	switch e.judgement.Status {
	case certify.Inadmissible:
		return "does not meet " + e.problem.Steps[e.judgement.Step].Text, nil
	case certify.Undecided:
		return e.unshown(), nil
	case certify.Fails:
		found.note(e.problem, &e.point, nil)
	case certify.Undefined:
		found.note(e.problem, nil, &e.point)
	default:
		c.witnessed = append(c.witnessed, e)
	}
	c.tally.Add(search.Tally{Trials: 1, Admissible: 1})
	return "", nil
}

// tryTable is tryWritten for a counterexample that a prover proposes, after the shapes are lowered. If it stands, the members
// of the claim's domains are searched at its step sizes and other numbers, and a formula that fails too is noted in its place.
func (c *checker) tryTable(ctx context.Context, written wire.Point, found *findings) (remark string, err error) {
	var table findings
	if remark, err = c.tryWritten(ctx, written, &table); err != nil || table.counterexample == nil {
		return remark, err
	}
	c.table = table.counterexample
	var held []*shape
	for _, s := range c.liveShapes() {
		held = append(held, &shape{name: s.name, problem: pinned(s.problem, numbersOf(*table.counterexample, s.problem)), margin: s.margin})
	}
	if err = c.searchShapes(ctx, stageSimpler, held, c.budget().Divide(2), search.Quick, found); found.counterexample == nil {
		found.counterexample = table.counterexample
	}
	return "", err
}

// numbersOf is a point of p that has the values of at for the variables that are single numbers, and no others.
func numbersOf(at located, p *problem.Problem) problem.Point {
	point := problem.Point{Graph: at.point.Graph, Values: slices.Repeat([]expr.Node{expr.None}, len(p.Vars))}
	isNumber := func(b problem.Binding) bool {
		return b.Value.Items == nil && b.Value.Text == "" && b.Value.Spell == nil
	}
	for _, b := range p.Bindings {
		for _, given := range at.problem.Bindings {
			if given.Name == b.Name && isNumber(b) && isNumber(given) {
				point.Values[b.Value.Var] = at.point.Values[given.Value.Var]
			}
		}
	}
	return point
}

// overflowsOnlySeldom reports whether floats could judge nearly all the points of a claim about functions or sets. The parameters of
// those are drawn at every scale, so a few always overflow, and that must not hide that no member meets the hypotheses.
func (c *checker) overflowsOnlySeldom() bool {
	const seldom = 10
	return c.tally.Unclear*seldom < c.tally.Trials && slices.ContainsFunc(c.shapes, func(s *shape) bool { return s.problem.Rereads })
}

// descendShapes lessens the sizes of a counterexample one at a time, and keeps its kinds of function and set.
// Few of the listed shapes share those, so their neighbours in the list seldom fail.
func (c *checker) descendShapes(ctx context.Context, shapes []*shape, found *findings) error {
	// Enough to bring two sizes down from their largest values.
	const mostSteps = 16
	for step := range stage(mostSteps) {
		at := slices.IndexFunc(shapes, func(s *shape) bool { return s.problem == found.counterexample.problem })
		if at < 0 {
			break
		}
		smaller := c.claim.Smaller(shapes[at].chosen)
		shapes = nil
		for _, s := range smaller {
			if p, err := c.claim.Lower(s); err == nil {
				shapes = append(shapes, &shape{name: s.String(), chosen: s, problem: p})
			}
		}
		var better findings
		if err := c.searchShapes(ctx, stageSmaller+step<<8, shapes, c.budget().Divide(8), search.Quick, &better); err != nil || better.counterexample == nil {
			return err
		}
		found.counterexample = better.counterexample
	}
	return nil
}
