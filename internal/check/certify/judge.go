// Package certify decides a claim at one exact point, by rational arithmetic,
// enclosures of rising precision, and algebra where the two sides tie.
package certify

import (
	"context"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/outcome"
)

// Status is what is certain at a point.
type Status int

const (
	Undecided    Status = iota // nothing: the limits were met first
	Holds                      // every conclusion that is reached holds, and one is reached
	Fails                      // a conclusion is reached and fails
	Undefined                  // a step is reached and undefined, and no conclusion is known to fail
	Inadmissible               // a domain or a hypothesis rules the point out before any conclusion
)

// Judgement is the result at one point.
type Judgement struct {
	Status Status
	// Step is the step that failed, was undefined, ruled the point out or stayed undecided.
	Step int
	// Admissible says that the last conclusion was certainly reached, so that every hypothesis is met.
	Admissible bool
	// Refused says that a limit on work, not on precision, left the point undecided.
	Refused bool
	// Work is the effort spent, in operations on short numbers.
	Work int64

	problem *problem.Problem
	point   *expr.Rewriter
	decider *decider
	// unknown says that an expr.Unknown left the Step undecided.
	unknown bool
	// wavered says that some step neither held nor failed.
	wavered bool
}

// Effort limits a judgement.
type Effort struct {
	Precision uint  // the most bits
	Work      int64 // the most operations in the folds of one evaluation
}

// Full is the effort behind a verdict.
var Full = Effort{Precision: 1 << 14, Work: 40_000_000}

// Brief settles all but the hardest points.
var Brief = Effort{Precision: 256, Work: Full.Work / 32}

// exactTerms is how many terms of sums and products are added as exact rationals.
const exactTerms = 2048

// Judge decides the claim at a point with Full effort. It only reads the two graphs.
func Judge(ctx context.Context, p *problem.Problem, point problem.Point) Judgement {
	return Full.Judge(ctx, p, point)
}

// longFormula is the number of nodes from which a recurrence may make fractions that take seconds to reduce.
const longFormula = 2000

// Judge decides the claim at a point. In a long formula, enclosures first stand in for the long fractions.
func (e Effort) Judge(ctx context.Context, p *problem.Problem, point problem.Point) Judgement {
	if p.Graph.Len() >= longFormula {
		if j, ok := e.judgeShort(ctx, p, point); ok {
			return j
		}
	}
	return newDecider(ctx, expr.New(), e).judge(p, point)
}

// judgeShort is ok if it decided every step that it reached.
func (e Effort) judgeShort(ctx context.Context, p *problem.Problem, point problem.Point) (j Judgement, ok bool) {
	d := newDecider(ctx, expr.NewShort(), Effort{min(e.Precision, algebraPrecision), e.Work})
	j = d.judge(p, point)
	d.effort = e
	return j, !j.wavered && j.Status != Undecided
}

func (d *decider) judge(p *problem.Problem, point problem.Point) Judgement {
	defer d.g.StopWhen(d.ctx.Done())()
	j := Judgement{problem: p, decider: d}
	if err := expr.Guard(func() { j.walk(point) }); err != nil {
		j.Status, j.Refused = Undecided, true
	}
	j.Work = j.decider.work + int64(j.decider.g.Len())
	j.Refused = j.Status == Undecided && (j.Refused || j.decider.refused)
	return j
}

func (j *Judgement) walk(point problem.Point) {
	p, d := j.problem, j.decider
	values, imports := map[expr.Node]expr.Node{}, expr.NewRewriter(point.Graph, d.g, nil)
	for i, value := range point.Values {
		value = imports.Rewrite(value)
		// The graph's simplifications take every variable to be a finite real.
		if finite := d.decide(d.g.Less(d.g.Abs(value), d.g.Inf())); !finite.Holds() {
			if finite&outcome.CanHold == 0 {
				j.Status = Inadmissible
			}
			return
		}
		if variable := p.Graph.FindVar(i); variable != expr.None {
			values[variable] = value
		}
	}
	j.point = expr.NewRewriter(p.Graph, d.g, values)
	j.point.Unroll = exactTerms

	j.decideTogether()

	j.Status = Holds
	last, shown := p.LastShow(), false
	for i, step := range p.Steps {
		truth := d.decide(j.point.Rewrite(step.Cond))
		j.Admissible, shown = j.Admissible || i == last, shown || step.Kind == problem.Show
		j.wavered = j.wavered || !truth.Holds() && !truth.Fails()
		switch {
		case truth.Holds():
			continue
		case step.Premise:
			j.Status, j.Step = Undecided, i
		case truth.Fails() && step.Kind == problem.Show:
			j.Status, j.Step = Fails, i
			return
		case truth.Fails():
			if !shown {
				j.Status, j.Step = Inadmissible, i
			}
		case truth.Undefined() && j.Status != Undefined && !j.restsOnUnknown(step.Cond):
			j.Status, j.Step = Undefined, i
		case j.Status == Holds:
			j.Status, j.Step, j.unknown = Undecided, i, truth.Undefined()
		}
		if step.Kind != problem.Show {
			return
		}
	}
}

// decideTogether runs all the steps as one program first, if they have folds that they may share.
func (j *Judgement) decideTogether() {
	var conds []expr.Node
	for _, step := range j.problem.Steps {
		if j.problem.Graph.HasFold(step.Cond) {
			conds = append(conds, step.Cond)
		}
	}
	if len(conds) < 2 || j.decider.sampler != nil {
		return
	}
	for i, cond := range conds {
		conds[i] = j.point.Rewrite(cond)
	}
	d := j.decider
	e := d.run(firstPrecision, conds...)
	d.refused, d.certain = false, map[expr.Node]outcome.Truth{}
	for i, cond := range conds {
		if isCertain(e.Truth(i)) {
			d.certain[cond] = e.Truth(i)
		}
	}
}

// Sides encloses the two sides of a step, tightly enough to print, and to tell
// them apart if they differ. It is nil for a step that is not one comparison.
func (j Judgement) Sides(step int) (sides []bigival.Interval) {
	if j.point == nil || len(j.problem.Steps[step].Sides) != 2 {
		return nil
	}
	if err := expr.Guard(func() { sides = j.decider.separate(j.sideNodes(step)) }); err != nil {
		return nil
	}
	return sides
}

func (j Judgement) sideNodes(step int) []expr.Node {
	sides := j.problem.Steps[step].Sides
	return []expr.Node{j.point.Rewrite(sides[0]), j.point.Rewrite(sides[1])}
}

// Culprit is the innermost expression of the user's that is undefined at the
// point, and the cause, for a Judgement with the status Undefined.
func (j Judgement) Culprit() (where problem.Origin, cause string) {
	step := j.problem.Steps[j.Step]
	where = step.Origin
	if err := expr.Guard(func() {
		cause = j.decider.blame(j.problem.Graph, step.Cond, j.point.Rewrite, func(n expr.Node) {
			if origin, ok := j.problem.Origins[n]; ok {
				where = origin
			}
		})
	}); err != nil {
		return where, noValue
	}
	return where, cause
}
