package certify

import (
	"context"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

const (
	// TotalRisk bounds the probability that any of a claim's MostAttempts sampled judgements is wrong.
	TotalRisk    = 1e-9
	MostAttempts = 32
	// MostSamples is the largest sample that one mean may take.
	MostSamples = 1 << 20
)

// Sampled is a Judgement that holds only with a probability.
type Sampled struct {
	Judgement
	// Unbounded says that some mean had neither a range nor a moment bound, so that no sample could narrow it.
	Unbounded bool
	// Progress is how far the samples went toward failing a comparison: its sides part at 1.
	Progress float64
}

// sampler is the state of a decider that may sample.
type sampler struct {
	machine.Sampling
	// sides keeps the sides of each comparison, since another look would draw other samples.
	sides    map[expr.Node]bigival.Interval
	progress float64
}

// JudgeSampled decides a claim at a point, narrowing each sampled mean to a confidence
// interval. It is wrong with a probability of at most TotalRisk/MostAttempts, provided
// that the seed played no part in choosing the point.
func JudgeSampled(ctx context.Context, p *problem.Problem, point problem.Point, seed uint64, samples int) Sampled {
	return judgeAtRisk(ctx, p, point, machine.Sampling{Seed: seed, Samples: min(samples, MostSamples), Risk: TotalRisk / MostAttempts})
}

func judgeAtRisk(ctx context.Context, p *problem.Problem, point problem.Point, plan machine.Sampling) Sampled {
	s := &sampler{Sampling: plan, sides: map[expr.Node]bigival.Interval{}}
	d := newDecider(ctx, expr.New(), Effort{Precision: Full.Precision, Work: 4 * Full.Work})
	d.sampler = s
	return Sampled{d.judge(p, point), s.Unbounded > 0, s.progress}
}

// Samples reports whether some step of a problem holds a mean that can only be sampled.
func Samples(p *problem.Problem) bool {
	conds := make([]expr.Node, len(p.Steps))
	for i, step := range p.Steps {
		conds[i] = step.Cond
	}
	return p.Graph.Samples(conds...)
}

// unknownProgress is halfway, for a condition that has no two sides to measure.
const unknownProgress = 0.5

// decideSampled looks once, as more precision would not narrow a confidence interval.
func (d *decider) decideSampled(cond expr.Node) outcome.Truth {
	s, roots := d.sampler, []expr.Node{cond}
	if d.g.Op(cond).IsComparison() {
		roots = append(roots, d.g.Args(cond)...)
	}
	e := machine.Compile(d.g, roots...).Big(firstPrecision)
	e.Limit, e.Done, e.Sampling = d.effort.Work, d.ctx.Done(), &s.Sampling
	e.Run(nil)
	d.work, d.refused = d.work+e.Work, d.refused || e.Refused > 0
	if len(roots) == 1 {
		s.progress = max(s.progress, unknownProgress)
		return e.Truth(0)
	}
	s.sides[roots[1]], s.sides[roots[2]] = e.Value(1), e.Value(2)
	if excess := bigival.Sub(e.Value(1), e.Value(2), firstPrecision); excess.IsBounded() && !excess.IsPoint() {
		lo, _ := excess.Lo().Float64()
		hi, _ := excess.Hi().Float64()
		if s.progress = max(s.progress, (hi+lo)/(hi-lo)); d.g.Op(cond) == expr.OpEqual {
			s.progress = max(s.progress, (hi+lo)/(lo-hi))
		}
	}
	return e.Truth(0)
}

// sampledSides gives the sides as the judgement saw them, or nil.
func (d *decider) sampledSides(pair []expr.Node) []bigival.Interval {
	if d.sampler == nil {
		return nil
	}
	left, leftSeen := d.sampler.sides[pair[0]]
	right, rightSeen := d.sampler.sides[pair[1]]
	if !leftSeen || !rightSeen {
		return nil
	}
	return []bigival.Interval{left, right}
}
