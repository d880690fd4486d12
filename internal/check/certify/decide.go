package certify

import (
	"context"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

const (
	// One word settles most points.
	firstPrecision = 64
	// Algebra is tried on what this precision cannot tell apart.
	algebraPrecision = 256
	// Quadrature, suprema and long sums cost too much past this precision.
	foldPrecision = 1024
)

// decider evaluates constant expressions of one graph.
type decider struct {
	ctx     context.Context
	g       *expr.Graph
	effort  Effort
	work    int64
	refused bool
	// dearPrecision is the most bits for an expression that isDear.
	dearPrecision uint
	certain       map[expr.Node]outcome.Truth
	roots         map[expr.Node]bool
	// sampler is nil unless the decisions may be statistical.
	sampler *sampler
}

func newDecider(ctx context.Context, g *expr.Graph, e Effort) *decider {
	return &decider{ctx: ctx, g: g, effort: e, dearPrecision: foldPrecision, roots: map[expr.Node]bool{}}
}

// Cost is the work of operations at a precision, in operations on short numbers.
func Cost(operations int64, prec uint) int64 {
	words := int64(prec / 256)
	return operations * (1 + words + words*words/8)
}

func (d *decider) run(prec uint, roots ...expr.Node) *machine.Evaluator[bigival.Interval] {
	e := machine.Compile(d.g, roots...).Big(prec)
	e.Limit, e.Done = d.effort.Work/Cost(1, prec), d.ctx.Done()
	e.IsZero = d.isRoot
	e.Run(nil)
	d.work += Cost(e.Work, prec)
	d.refused = d.refused || e.Refused > 0
	return e
}

// isRoot reports whether a part of an integrand, at some point, is certainly 0. It is asked again at each halving.
func (d *decider) isRoot(n expr.Node) bool {
	if _, known := d.roots[n]; !known {
		d.roots[n] = d.g.IsConstant(n) && d.decide(d.g.Equal(n, d.g.Int(0))).Holds()
	}
	return d.roots[n]
}

// refine calls attempt at rising precision until it succeeds. On the way it replaces
// the roots, once, by equal ones in which algebra has settled the ties.
func (d *decider) refine(roots []expr.Node, attempt func(e *machine.Evaluator[bigival.Interval]) bool) {
	for prec := uint(firstPrecision); ; prec *= 4 {
		e := d.run(prec, roots...)
		if attempt(e) || d.ctx.Err() != nil {
			return
		}
		last := prec*4 > d.effort.Precision || e.Refused > 0
		if prec == algebraPrecision || last && prec < algebraPrecision {
			if d.settle(roots, prec) && attempt(d.run(prec, roots...)) {
				return
			}
		}
		if last || prec*4 > d.dearPrecision && d.isDear(roots) {
			return
		}
	}
}

// isDear reports whether the roots hold a fold, or a function that sums a long series.
func (d *decider) isDear(roots []expr.Node) bool {
	return slices.ContainsFunc(d.g.Reachable(roots...), func(n expr.Node) bool {
		op := d.g.Op(n)
		return op.IsFold() || op == expr.OpGammaP || op == expr.OpBetaI
	})
}

func isCertain(t outcome.Truth) bool { return t.Holds() || t.Fails() || t.Undefined() }

// decide gives the outcomes that a constant condition may still have at the limits.
func (d *decider) decide(cond expr.Node) (truth outcome.Truth) {
	switch d.g.Op(cond) {
	case expr.OpTrue:
		return outcome.CanHold
	case expr.OpFalse:
		return outcome.CanFail
	}
	if truth, known := d.certain[cond]; known {
		return truth
	}
	if d.sampler != nil && d.g.Samples(cond) {
		return d.decideSampled(cond)
	}
	d.refine([]expr.Node{cond}, func(e *machine.Evaluator[bigival.Interval]) bool {
		truth = e.Truth(0)
		return isCertain(truth)
	})
	return truth
}

// separate encloses two numbers to a printable width, and apart if they differ.
func (d *decider) separate(pair []expr.Node) (sides []bigival.Interval) {
	// Enough to print the two sides.
	const digits = 12
	if sampled := d.sampledSides(pair); sampled != nil {
		return sampled
	}
	differ := d.decide(d.g.Equal(pair[0], pair[1])).Fails()
	d.refine(pair, func(e *machine.Evaluator[bigival.Interval]) bool {
		sides = []bigival.Interval{e.Value(0), e.Value(1)}
		return isNarrow(sides[0], digits) && isNarrow(sides[1], digits) &&
			(!differ || !sides[0].IsBounded() || !sides[1].IsBounded() ||
				sides[0].Hi().Cmp(sides[1].Lo()) < 0 || sides[1].Hi().Cmp(sides[0].Lo()) < 0)
	})
	return sides
}

// isNarrow reports whether x is a certain infinity, certainly undefined, or known to about so many digits.
func isNarrow(x bigival.Interval, digits int) bool {
	return isSingular(x) || x.GoodBits() > digits*10/3
}

func isSingular(x bigival.Interval) bool {
	return x.IsUndefined() || !x.HasReal() && !x.CanBeUndefined() && x.CanBePosInf() != x.CanBeNegInf()
}
