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
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// located is a point of one shape.
type located struct {
	problem *problem.Problem
	point   problem.Point
}

// findings are the certified points against a claim.
type findings struct {
	counterexample, undefined *located
}

func (f *findings) note(p *problem.Problem, counterexample, undefined *problem.Point) {
	if counterexample != nil && f.counterexample == nil {
		f.counterexample = &located{p, *counterexample}
	}
	if undefined != nil && f.undefined == nil {
		f.undefined = &located{p, *undefined}
	}
}

// examine certifies a point that is only suspected.
func (f *findings) examine(ctx context.Context, p *problem.Problem, point problem.Point) certify.Judgement {
	j := certify.Judge(ctx, p, point)
	switch j.Status {
	case certify.Fails:
		f.note(p, &point, nil)
	case certify.Undefined:
		f.note(p, nil, &point)
	}
	return j
}

func (c *checker) tryWitnesses(ctx context.Context) (found findings, err error) {
	for i, witness := range c.claim.Witnesses() {
		p, point, err := c.claim.At(witness)
		if err != nil {
			return found, err
		}
		keepFormulas(p, witness)
		if slices.Contains(point.Values, expr.None) {
			out, err := search.Run(ctx, pinned(p, point), c.stream(stageWitness, uint64(i)), c.budget().Divide(8), search.Deep)
			if err != nil {
				return found, c.placed(err)
			}
			c.tally.Add(out.Tally)
			found.note(p, c.standing(ctx, c.claim, p, out.Counterexample, certify.Fails), c.standing(ctx, c.claim, p, out.Undefined, certify.Undefined))
			c.suspect(p, out.Suspects...)
			c.unsettled.note(p, out.Unsettled)
		} else if p.Rereads {
			remark, err := c.tryWritten(ctx, located{p, point}.write(), &found)
			if err != nil {
				return found, err
			} else if remark != "" {
				c.warnings = append(c.warnings, fmt.Sprintf("witness %d %s", i+1, remark))
			}
		} else if j := found.examine(ctx, p, point); j.Status == certify.Inadmissible {
			c.warnings = append(c.warnings, fmt.Sprintf("witness %d does not meet %s", i+1, p.Steps[j.Step].Text))
		} else {
			c.tally.Add(search.Tally{Trials: 1, Admissible: 1})
			if j.Status == certify.Undecided && certify.Samples(p) {
				c.suspect(p, search.Suspect{Point: point, Excess: math.Inf(1)})
			} else if j.Status == certify.Undecided {
				c.warnings = append(c.warnings, fmt.Sprintf("witness %d %s", i+1, example{located: located{p, point}, judgement: j}.unshown()))
			}
		}
		if found.counterexample != nil {
			break
		}
	}
	return found, ctx.Err()
}

// pinned is the problem with the variables that a partial witness gives held at their values.
func pinned(p *problem.Problem, point problem.Point) *problem.Problem {
	p = p.Clone()
	for i, value := range point.Values {
		if value != expr.None {
			p.Vars[i].Values = []expr.Node{p.Graph.Import(point.Graph, value)}
		}
	}
	for i, step := range p.Steps {
		if vars := step.Block.Vars; len(vars) > 0 && point.Values[vars[0]] != expr.None {
			if p.Steps[i].Block.Kind = problem.Free; step.Block.Hint != nil {
				p.Steps[i].Block.Hint = &problem.Hint{Where: step.Cond}
			}
		}
	}
	return p
}

// placed gives a limit's error the claim's position.
func (c *checker) placed(err error) error {
	if limit := (*expr.LimitError)(nil); errors.As(err, &limit) {
		return fmt.Errorf("%s:%d:1: %w", c.info.File, c.info.Line, err)
	}
	return err
}

func (c *checker) budget() search.Budget { return search.BudgetFor(c.options.Trials) }

// deepTasks is how many searches share the last and largest part of the budget.
const deepTasks = 6

// search spends an eighth of the budget on a scout of all shapes, which finds most
// counterexamples; three eighths on a longer survey; and half on the likeliest shapes.
func (c *checker) search(ctx context.Context, found *findings) error {
	live := c.liveShapes()
	if len(live) == 1 && len(live[0].problem.Vars) == 0 && !certify.Samples(live[0].problem) {
		live[0].exhausted, live[0].plain = true, &problem.Point{Graph: expr.New()}
		return nil
	}
	eighth := c.budget().Divide(8)
	rounds := []struct {
		stage  stage
		depth  search.Depth
		budget search.Budget
		shapes func() []*shape
	}{
		{stageScout, search.Quick, eighth, func() []*shape { return spread(live, 2) }},
		{stageSurvey, search.Quick, eighth.Times(3), func() []*shape { return spread(unexhausted(live), 2) }},
		{stageDeep, search.Deep, eighth.Times(4), func() []*shape { return spread(likeliest(unexhausted(live)), 4) }},
	}
	for _, round := range rounds {
		if err := c.searchShapes(ctx, round.stage, round.shapes(), round.budget, round.depth, found); err != nil {
			return err
		}
		if found.counterexample != nil {
			return c.trySmallerShapes(ctx, live, found)
		}
		if c.isProved && c.hasInstance(ctx) {
			return nil
		}
	}
	return c.searchTight(ctx, found)
}

// persist searches on, where more effort is likeliest to pay, in a claim that was not proved: through the
// whole numbers, among which no slope leads to a failure, and in shapes that came near failing without a tie.
func (c *checker) persist(ctx context.Context, found *findings) error {
	const tied, near, longerSweep = 1e-9, 0.02, 8
	live := c.liveShapes()
	open, sweep := likeliest(unexhausted(live)), c.budget()
	sweep.Trials *= longerSweep
	err := c.searchShapes(ctx, stageInOrder, open, sweep, search.InOrder, found)
	if err == nil && found.counterexample == nil {
		nearMisses := slices.DeleteFunc(unexhausted(live), func(s *shape) bool { return s.margin < tied || s.margin > near })
		err = c.searchShapes(ctx, stageNearMiss, spread(likeliest(nearMisses), 2), c.budget().Times(2), search.Quick, found)
	}
	if err == nil && found.counterexample != nil {
		return c.trySmallerShapes(ctx, live, found)
	}
	return err
}

func unexhausted(shapes []*shape) []*shape {
	return slices.DeleteFunc(slices.Clone(shapes), func(s *shape) bool { return s.exhausted || s.tooLarge })
}

// spread repeats a short list of shapes, so that there is work for several cores.
func spread(shapes []*shape, least int) (tasks []*shape) {
	for _, s := range shapes {
		tasks = append(tasks, slices.Repeat([]*shape{s}, (least+len(shapes)-1)/len(shapes))...)
	}
	return tasks
}

// likeliest picks the two simplest shapes and the tightest others, and keeps their order.
func likeliest(shapes []*shape) []*shape {
	if len(shapes) <= deepTasks {
		return shapes
	}
	others := slices.Clone(shapes[2:])
	slices.SortStableFunc(others, func(a, b *shape) int { return cmp.Compare(a.margin, b.margin) })
	return slices.DeleteFunc(shapes, func(s *shape) bool { return slices.Contains(others[deepTasks-2:], s) })
}

func (c *checker) searchShapes(ctx context.Context, s stage, tasks []*shape, budget search.Budget, depth search.Depth, found *findings) error {
	outcomes, tooLarge := make([]search.Outcome, len(tasks)), make([]bool, len(tasks))
	last, err := c.cores.first(ctx, len(tasks), func(ctx context.Context, i int) (stop bool, err error) {
		outcomes[i], err = search.Run(ctx, tasks[i].problem, c.stream(s, uint64(i)), budget.Divide(len(tasks)), depth)
		if err != nil && ctx.Err() == nil && len(c.shapes) > 1 && tasks[i] != c.shapes[0] { // its formulas passed a limit, where a simpler shape's may not
			tooLarge[i], err = true, nil
		}
		return outcomes[i].Counterexample != nil, c.placed(err)
	})
	if err != nil {
		return err
	}
	for i, out := range outcomes[:min(last+1, len(tasks))] {
		task := tasks[i]
		if task.tooLarge = task.tooLarge || tooLarge[i]; !task.exhausted {
			c.tally.Add(out.Tally)
		}
		task.distinct.Merge(out.Distinct)
		c.unsettled.note(task.problem, out.Unsettled)
		c.beyondRules, c.trends = cmp.Or(c.beyondRules, out.BeyondRules), append(c.trends, out.Trends...)
		if found.undefined == nil {
			found.note(task.problem, nil, c.standing(ctx, c.claim, task.problem, out.Undefined, certify.Undefined))
		}
		found.note(task.problem, c.standing(ctx, c.claim, task.problem, out.Counterexample, certify.Fails), nil)
		c.suspect(task.problem, out.Suspects...)
		if out.Tightest != nil && (task.tightest == nil || out.Margin < task.margin) {
			task.tightest, task.margin = out.Tightest, out.Margin
		}
		if out.Shown.Beats(task.shown) {
			task.shown = out.Shown
		}
		task.plain, task.exhausted = cmp.Or(task.plain, out.Plain), task.exhausted || out.Exhausted
	}
	if rest := tasks[min(last+1, len(tasks)):]; len(rest) > 0 && found.counterexample == nil { // the point that ended the round did not stand
		return c.searchShapes(ctx, s+1<<16, rest, budget.Divide(len(tasks)).Times(len(rest)), depth, found)
	}
	return nil
}

// trySmallerShapes looks harder at the shapes just before a counterexample's, since a
// claim often first fails narrowly.
func (c *checker) trySmallerShapes(ctx context.Context, shapes []*shape, found *findings) error {
	const steps, reach = 4, 4
	if found.counterexample.problem.Rereads {
		return c.descendShapes(ctx, shapes, found)
	}
	for step := range uint64(steps) {
		at := slices.IndexFunc(shapes, func(s *shape) bool { return s.problem == found.counterexample.problem })
		smaller := unexhausted(shapes[:at])
		if len(smaller) > 2*reach {
			smaller = slices.Concat(smaller[:reach], smaller[len(smaller)-reach:])
		}
		var better findings
		if err := c.searchShapes(ctx, stageSmaller+stage(step<<8), smaller, c.budget().Divide(4), search.Quick, &better); err != nil || better.counterexample == nil {
			return err
		}
		found.counterexample = better.counterexample
	}
	return nil
}
