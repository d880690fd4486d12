package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/propose/far"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// searchFar follows the trends of a claim that was not proved to sizes beyond those of its shapes.
func (c *checker) searchFar(ctx context.Context, found *findings) (err error) {
	c.far, err = c.explore(ctx, far.Options{Trials: c.options.Trials}, found)
	for _, trend := range c.trends {
		c.far.Closing = cmp.Or(c.far.Closing, far.ClosingOf(trend))
	}
	return err
}

// addAllowedShape looks beyond the shapes that were listed, if the hypotheses rule them all out.
func (c *checker) addAllowedShape(ctx context.Context) {
	if c.covered || len(c.shapes) == 0 || len(c.liveShapes()) > 0 {
		return
	}
	if allowed, ok := far.Allowed(ctx, c.claim, c.shapes[0].chosen); ok {
		c.shapes = append(c.shapes, shapeAt(allowed))
	}
}

func shapeAt(p far.Place) *shape {
	return &shape{name: p.Shape.String(), chosen: p.Shape, problem: p.Problem, shown: p.Shown, margin: math.Inf(1)}
}

func (c *checker) explore(ctx context.Context, options far.Options, found *findings) (report far.Report, err error) {
	if c.claim.RandomVariables() > 0 || c.isBound() {
		return report, nil
	}
	options.Starts, options.Rand = c.starts(), c.stream(stageFar)
	err = c.cores.each(ctx, 1, func(ctx context.Context, _ int) error {
		options.Decide = func(p *problem.Problem, point problem.Point, want certify.Status) bool {
			return c.decideFar(ctx, located{p, point}, want, found)
		}
		report = far.Search(ctx, c.claim, options)
		return nil
	})
	return report, err
}

// decideFar notes a point if it has its status as it is printed.
func (c *checker) decideFar(ctx context.Context, at located, want certify.Status, found *findings) bool {
	if !isBrief(at.point) {
		return false
	}
	written := at.write()
	e, err := establish(ctx, c.claim, written)
	switch {
	case err == nil && e.judgement.Status == want && want == certify.Fails:
		found.note(at.problem, &at.point, nil)
		return true
	case err == nil && e.judgement.Status == want:
		found.note(at.problem, nil, &at.point)
		return true
	case want != certify.Fails || c.doubt != "" || len(written.String()) > longestPoint:
	case instance.IsLimit(err):
		c.doubt = fmt.Sprintf("the claim seems to fail at %v, but that point passes a limit: %v", written, err)
	case err == nil && e.judgement.Status == certify.Undecided && !e.doubted:
		c.doubt = fmt.Sprintf("the claim seems to fail at %v, but that point %s", written, e.unshown())
	}
	return false
}

// isBrief reports whether each value is a rational or a short formula. Thousands of longer ones would take
// many seconds to write and read back.
func isBrief(point problem.Point) bool {
	const mostOperations = 40
	g, operations := point.Graph, map[expr.Node]int{}
	for _, n := range g.Reachable(point.Values...) {
		for _, a := range g.Args(n) {
			operations[n] += 1 + operations[a]
		}
		if operations[n] > mostOperations {
			return false
		}
	}
	return true
}

// starts has the smallest shape of each choice of families and members: the two simplest, and then the tightest.
func (c *checker) starts() (starts []instance.Shape) {
	// The survey's budget reaches about so many.
	const most, simplest = 16, 2
	type kind struct {
		start  instance.Shape
		margin float64
	}
	var kinds []*kind
	named := map[string]*kind{}
	for _, s := range c.liveShapes() {
		name := fmt.Sprint(slices.DeleteFunc(s.chosen.Fixed(), func(f instance.Fixed) bool { return f.IsSize }))
		if named[name] == nil {
			named[name] = &kind{s.chosen, s.margin}
			kinds = append(kinds, named[name])
		}
		named[name].margin = min(named[name].margin, s.margin)
	}
	slices.SortStableFunc(kinds[min(simplest, len(kinds)):], func(a, b *kind) int { return cmp.Compare(a.margin, b.margin) })
	for _, k := range kinds[:min(len(kinds), most)] {
		starts = append(starts, k.start)
	}
	return starts
}

// longestPoint is the most characters in a point that a reader takes in: about four lines.
const longestPoint = 240

// replaceLongPoint looks for a counterexample with a formula or a smaller size, in place of one with a long array.
func (c *checker) replaceLongPoint(ctx context.Context, found *findings) error {
	// A formula may need a longer run than the worst case. It is only for the reader, and gets a part of the budget.
	const stretch, divisor = 4, 3
	long := *found.counterexample
	entries := pattern.Longest(long.problem)
	if entries <= pattern.MostListed {
		return nil
	}
	var better findings
	doubt := c.doubt
	_, err := c.explore(ctx, far.Options{Trials: c.options.Trials / divisor, Largest: stretch * entries, OnlyFormulas: true}, &better)
	if c.doubt = doubt; better.counterexample == nil {
		return err
	}
	length, shorter := len(long.write().String()), len(better.counterexample.write().String())
	if length > longestPoint && shorter < length || shorter <= longestPoint && pattern.Longest(better.counterexample.problem) < entries {
		found.counterexample = better.counterexample
	}
	return err
}

// offerFarPoint lets the tightest point with a pattern be the one that is shown, unless one with short arrays is about as tight.
func (c *checker) offerFarPoint() {
	const clearly, tied = 0.9, 1e-5
	shown := c.far.Shown
	if shown.Tidy == nil || hasSections(shown.Problem) {
		return
	}
	for _, s := range c.shapes {
		if pattern.Longest(s.problem) > pattern.MostListed {
			s.shown = search.Shown{}
		}
	}
	if !slices.ContainsFunc(c.shapes, func(s *shape) bool { return s.shown.Tidy != nil && clearly*s.shown.Rank < shown.Rank+tied }) {
		c.shapes = append(c.shapes, shapeAt(shown))
	}
}

// farWarning says why a survivor may yet fail at a large size.
func (c *checker) farWarning() []string {
	fault, isFaulty := errors.AsType[*syntax.Error](c.far.Fault)
	switch closing := c.far.Closing; {
	case isFaulty:
		return []string{fmt.Sprintf("line %d has an error at a larger size: %s", fault.Pos.Line(), fault.Cause)}
	case closing == nil:
		return nil
	case closing.Crossing == "":
		return []string{fmt.Sprintf("the margin was still closing at %s, the largest size that was tried", closing.At)}
	default:
		return []string{fmt.Sprintf("the margin was still closing at %s, the largest size that was tried; at that rate the claim fails near %s", closing.At, closing.Crossing)}
	}
}
