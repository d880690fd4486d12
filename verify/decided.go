package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// Floats only estimate a supremum, an integral or a series, and can pass a claim that is false everywhere.
// So a claim survives only if enclosures decide points that the floats passed.

const (
	// enoughDecided is as many as the dearest integrals of the catalog allow in half a second.
	enoughDecided = 5
	// spareWork, some tens of milliseconds, goes to further points once there are enough. It is also the cost up to which a point gets more bits.
	spareWork = 25_000
	// wastedWork, about a second, may go to undecided points, and a quarter as much again for each that is decided. A tie counts threefold, as the next is seldom better.
	wastedWork = 3_000_000
)

// decisions counts what enclosures made of points that passed in floats.
type decisions struct {
	// doubts counts the ordinary points that stayed undecided although the floats saw a gap.
	tried, decided, doubts int
	// sampled says that every point of the domain was sampled, and that there are no more to be had.
	sampled bool
	// link is the first line that stayed undecided. doubted is the first of the doubts.
	link    string
	doubted *example
	// ties are the undecided points at which the floats tied too, and agreed has the digits of those that pass as such.
	ties   []tie
	agreed []int
}

func (d decisions) suffice() bool {
	return d.decided+len(d.agreed) >= max(enoughDecided, d.doubts) || d.sampled && d.decided == d.tried
}

func (d decisions) shortfall() string {
	text := fmt.Sprintf("floats pass the claim, but enclosures decided only %d of %d such points", d.decided, d.tried)
	if d.link != "" {
		text += ": they could not settle " + d.link
	}
	return text
}

func (d decisions) warnings() (warnings []string) {
	if d.agreed != nil {
		warnings = append(warnings, fmt.Sprintf("the sides of %s were not shown to be equal: their enclosures overlap, and agree to at least %d digits at %s, and to %d at the best",
			d.link, slices.Min(d.agreed), syntax.Count(len(d.agreed), "point"), slices.Max(d.agreed)))
	}
	if d.doubted != nil {
		warnings = append(warnings, fmt.Sprintf("some points passed only on a float's estimate: %v %s", d.doubted.write(), d.doubted.unshown()))
	}
	return warnings
}

// decidePasses takes a point of each shape in turn, the simplest first. One that fails after all is a finding.
func (c *checker) decidePasses(ctx context.Context, found *findings) (d decisions) {
	d.sampled = c.isSampledThroughout()
	passes, problems := make([][]search.Estimate, len(c.shapes)), make([]*problem.Problem, len(c.shapes))
	for i, s := range c.shapes {
		passes[i] = s.distinct.EasiestFirst()
	}
	var work, wasted int64
	for round := range search.EnoughPoints {
		for i, s := range c.shapes {
			if round >= len(passes[i]) {
				continue
			}
			pass := passes[i][round]
			// An identity needs as many ties as another claim needs decisions.
			isWasteful := wasted > wastedWork+int64(d.decided)*wastedWork/4 && (!pass.Tied || len(d.ties) > enoughDecided)
			if d.decided >= max(enoughDecided, d.doubts) && work > spareWork || isWasteful || d.tried == search.EnoughPoints || ctx.Err() != nil {
				return d
			}
			if problems[i] == nil {
				problems[i] = withoutSampledSteps(s.problem)
			}
			j, spent := judgePass(ctx, problems[i], pass)
			d.tried, work = d.tried+1, work+spent
			switch j.Status {
			case certify.Holds:
				d.decided++
			case certify.Fails, certify.Undefined:
				if c.noteAgainst(ctx, s.problem, pass, j.Status, found); *found != (findings{}) {
					return d
				}
			case certify.Undecided:
				if wasted += spent; d.link == "" {
					d.link = s.problem.Steps[j.Step].Text
				}
				if pass.Tied {
					wasted, d.ties = wasted+2*spent, append(d.ties, tie{s, problems[i], pass, j})
				}
				if !pass.Tied && pass.IsOrdinary() && s.problem.Steps[j.Step].Kind == problem.Show && j.BeyondRules() == "" {
					d.doubts, d.doubted = d.doubts+1, cmp.Or(d.doubted, &example{located: located{s.problem, pass.Point()}, judgement: j})
				}
			}
		}
	}
	return d
}

// noteAgainst keeps a point that the floats wrongly passed.
func (c *checker) noteAgainst(ctx context.Context, p *problem.Problem, pass search.Estimate, status certify.Status, found *findings) {
	switch point := pass.Point(); {
	case !search.IsWritable(point):
		c.unsettled.note(p, &pass)
	case status == certify.Fails:
		found.note(p, c.standing(ctx, c.claim, p, &point, status), nil)
	default:
		found.note(p, nil, c.standing(ctx, c.claim, p, &point, status))
	}
}

// passPrecisions start with one word, which parts most sides. The second stops at 1,024 bits, and buys the algebra that an identity needs.
var passPrecisions = []uint{64, 4095}

// judgePass raises the precision for as long as that is cheap.
func judgePass(ctx context.Context, p *problem.Problem, pass search.Estimate) (j certify.Judgement, work int64) {
	for _, precision := range passPrecisions {
		j = pass.Judge(ctx, p, certify.Effort{Precision: precision, Work: certify.Brief.Work})
		if work += j.Work; j.Status != certify.Undecided || work > spareWork {
			break
		}
	}
	return j, work
}

// withoutSampledSteps takes as met the steps that can only be sampled, which the search has done.
func withoutSampledSteps(p *problem.Problem) *problem.Problem {
	if !certify.Samples(p) {
		return p
	}
	p = p.Clone()
	for i, step := range p.Steps {
		p.Steps[i].Cond = p.Graph.And(slices.DeleteFunc(p.Graph.Conjuncts(step.Cond), func(part expr.Node) bool { return p.Graph.Samples(part) })...)
	}
	return p
}

// unsettled is the plainest point that clearly fails in floats, and that the enclosures could not decide.
type unsettled struct {
	problem *problem.Problem
	at      *search.Estimate
}

func (u *unsettled) note(p *problem.Problem, at *search.Estimate) {
	if search.Plainer(u.at, at) != u.at {
		*u = unsettled{p, at}
	}
}

func (u unsettled) warnings() []string {
	if u.at == nil {
		return nil
	} else if !search.IsWritable(u.at.Point()) {
		return []string{tooLongToWrite}
	}
	return []string{fmt.Sprintf("floats suggest that the claim fails at %v, but enclosures could not decide that point", located{u.problem, u.at.Point()}.write())}
}

const tooLongToWrite = "the claim seems to fail, but at a point whose exact values are too long to write; try inequalities in place of the equations"

// seemsToFail is the verdict on a claim with an unsettled point.
func (c *checker) seemsToFail(ctx context.Context) Result {
	if !search.IsWritable(c.unsettled.at.Point()) {
		return c.inconclusive(wire.OutOfBudget, tooLongToWrite)
	}
	r, p := c.inconclusive(wire.OutOfPrecision, "floats suggest that the claim fails here, but enclosures could not decide it"), c.unsettled.problem
	j, _ := judgePass(ctx, p, *c.unsettled.at)
	if r.Point = (located{p, c.unsettled.at.Point()}).write(); j.Admissible {
		r.Link, r.LHS, r.RHS = link(p, j, j.Step)
	}
	return r
}
