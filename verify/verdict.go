package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

func (c *checker) confirm(ctx context.Context, at located, want certify.Status) (Result, *problem.Problem, certify.Judgement, error) {
	r := c.counted()
	r.Point = at.write()
	e, err := establish(ctx, c.claim, r.Point)
	p, j := e.problem, e.judgement
	r.Certificate = &wire.Certificate{Digest: digest(c.info.Text), Conditions: e.conditions}
	if ctx.Err() == nil && (err != nil || j.Status != want) {
		err = &fault.Error{Cause: fmt.Sprintf("%s: the point %v did not read back as it was certified: %v", c.info.ID, r.Point, err)}
	}
	return r, p, j, err
}

func (c *checker) refuted(ctx context.Context, at located) (Result, error) {
	r, p, j, err := c.confirm(ctx, at, certify.Fails)
	if err != nil {
		return Result{}, err
	}
	r.Verdict, r.Evidence, r.Method = Refuted, wire.Rigorous, method("certified counterexample", p)
	r.Link, r.LHS, r.RHS = link(p, j, j.Step)
	return r, nil
}

func (c *checker) undefined(ctx context.Context, at located) (Result, error) {
	r, p, j, err := c.confirm(ctx, at, certify.Undefined)
	if err != nil {
		return Result{}, err
	}
	where, cause := j.Culprit()
	r.Verdict, r.Reason, r.Method = Inconclusive, wire.Undefined, method("certified point", p)
	r.Link, r.Detail = p.Steps[j.Step].Text, fmt.Sprintf("%s is undefined: %s", where.Text, cause)
	return r, nil
}

func (c *checker) inconclusive(reason wire.Reason, detail string) Result {
	r := c.counted()
	r.Verdict, r.Reason, r.Method, r.Detail = Inconclusive, reason, "search", detail
	return r
}

func (c *checker) counted() Result {
	t := c.tally
	r := Result{Trials: t.Trials, Admissible: t.Admissible, Ties: t.Ties}
	if t.Drawn > 0 {
		r.AdmissibleShare = new(float64(t.DrawnAdmissible) / float64(t.Drawn))
	}
	if t.Margins != [search.Decades]int{} {
		r.Margins = t.Margins[:]
	}
	return r
}

// example is an admissible point, certified as one.
type example struct {
	located
	judgement  certify.Judgement
	conditions []wire.ConditionProof
	// doubted says that the last condition that was tried seems to be false.
	doubted bool
}

// admissibleExample prefers the tightest point. It also returns a point that it could not decide.
func (c *checker) admissibleExample(ctx context.Context, found *findings) (best *example, undecided *certify.Judgement) {
	const mostTried = 8
	shapes := c.mostTellingFirst()
	if slices.ContainsFunc(shapes, func(s *shape) bool { return s.problem.Rereads }) {
		return c.establishedExample(ctx, shapes, found)
	}
	tried := 0
	for _, s := range shapes {
		points := []*problem.Point{s.tightest, s.plain}
		if s.shown.Tidy != nil && tried < mostTried {
			points[0] = new(s.shown.Tidy(ctx))
		}
		for _, point := range points {
			if point == nil || tried == mostTried || !search.IsWritable(*point) {
				continue
			}
			tried++
			effort := certify.Brief
			if len(s.problem.Vars) == 0 {
				effort = certify.Full
			}
			j := effort.Judge(ctx, s.problem, *point)
			if j.Status == certify.Fails || j.Status == certify.Undefined {
				found.examine(ctx, s.problem, *point)
			}
			if j.Status == certify.Undecided {
				undecided = &j
			}
			if j.Admissible {
				return &example{located: located{s.problem, *point}, judgement: j}, undecided
			}
		}
	}
	return nil, undecided
}

// unrefuted gives the verdict of a claim against which the search and the prover found no point.
func (c *checker) unrefuted(ctx context.Context, attempt proofAttempt) (Result, error) {
	var found findings
	best, undecided := c.instance, (*certify.Judgement)(nil)
	if best == nil {
		best, undecided = c.admissibleExample(ctx, &found)
	}
	if best != nil {
		c.beyondRules = cmp.Or(c.beyondRules, best.judgement.BeyondRules())
	}
	t, distinct := c.tally, 0
	for _, s := range c.shapes {
		distinct += len(s.distinct)
	}
	var d decisions
	hasPassed := (distinct >= search.EnoughPoints || c.isSampledThroughout()) && best != nil
	if hasPassed && !attempt.proved && found == (findings{}) {
		d = c.decidePasses(ctx, &found)
		c.countAgreements(ctx, &d, &found)
	}
	var r Result
	switch {
	case ctx.Err() != nil:
		return r, ctx.Err()
	case found.counterexample != nil:
		return c.refuted(ctx, *found.counterexample)
	case found.undefined != nil:
		return c.undefined(ctx, *found.undefined)
	case attempt.proved && best != nil:
		r = c.counted()
		r.Verdict, r.Evidence, r.Method, r.Outline = Proved, wire.Rigorous, method(attempt.method, best.problem), attempt.outline
		r.Certificate = &wire.Certificate{Digest: digest(c.info.Text), Proofs: attempt.proofs, Conditions: best.conditions}
	case c.unsettled.at != nil && (c.unsettled.at.IsOrdinary() || !hasPassed):
		return c.seemsToFail(ctx), nil
	case hasPassed && !d.suffice():
		r = c.inconclusive(wire.OutOfPrecision, d.shortfall())
	case hasPassed:
		r = c.counted()
		r.Verdict, r.Method, r.Detail = Survived, method("search", best.problem), attempt.left
		r.Warnings = append(d.warnings(), c.unsettled.warnings()...)
		// The functions that the search tries are only a sample in any case.
		if c.beyondRules != "" && (c.covered || !best.problem.Rereads) {
			r.Warnings = append(r.Warnings, "at some points our rules do not settle "+c.beyondRules+"; those count neither for the claim nor against it")
		}
	case undecided != nil && undecided.Refused, undecided == nil && t.Unclear > t.Admissible && !c.overflowsOnlySeldom():
		r = c.inconclusive(wire.OutOfBudget, "too few points could be evaluated within the limits on work and size")
	case undecided != nil && undecided.Owing() != "":
		r = c.inconclusive(wire.OutOfPrecision, "no point could be shown to meet "+undecided.Owing())
	case c.beyondRules != "":
		r = c.inconclusive(wire.OutOfPrecision, "our rules do not settle "+c.beyondRules)
	case undecided != nil, t.StrictTies > t.Passed:
		r = c.inconclusive(wire.OutOfPrecision, "the two sides could be neither told apart nor shown to be equal")
	case t.Admissible == 0 && best == nil:
		r = c.inconclusive(wire.Vacuous, "no point was found that "+c.admits("meets the hypotheses", "lies in the domains"))
	case best == nil && t.Admissible > t.Passed+t.StrictTies+search.EnoughPoints && len(c.info.Hypotheses) == 0:
		r = c.inconclusive(wire.OutOfPrecision, "floats suggest that the claim fails, but no point could be decided")
	case best == nil:
		r = c.inconclusive(wire.Vacuous, "no point was found that "+c.admits("meets the hypotheses", "lies in the domains")+", though some came within rounding")
	case c.covered && len(unexhausted(c.liveShapes())) == 0:
		r = c.inconclusive(wire.OutOfPrecision, "the domain is finite, but one case could not be decided: "+attempt.left)
	case t.Trials < 4*search.EnoughPoints && len(unexhausted(c.shapes)) > 0:
		r = c.inconclusive(wire.OutOfBudget, fmt.Sprintf("the budget allowed only %d trials; to survive, %d must pass", t.Trials, search.EnoughPoints))
	case len(c.info.Hypotheses) == 0:
		r = c.inconclusive(wire.OutOfPrecision, fmt.Sprintf("too few different points were seen to pass: %d, where a survivor needs %d", distinct, search.EnoughPoints))
	default:
		r = c.inconclusive(wire.Vacuous, fmt.Sprintf("too few different points met the hypotheses: %d, where a survivor needs %d", distinct, search.EnoughPoints))
	}
	if attempt.proved && best == nil {
		r.Detail = c.withoutInstance(undecided)
	}
	if best != nil {
		r.Point = best.write()
		r.Link, r.LHS, r.RHS = link(best.problem, best.judgement, tightestStep(best.problem, best.judgement))
		r.Trials, r.Admissible = max(r.Trials, 1), max(r.Admissible, 1)
	}
	return r, nil
}

// admits picks the words for a claim with hypotheses, or those for one that has only domains.
func (c *checker) admits(hypotheses, domains string) string {
	if len(c.info.Hypotheses) == 0 {
		return domains
	}
	return hypotheses
}

// withoutInstance says why a claim that has a proof is not called proved.
func (c *checker) withoutInstance(undecided *certify.Judgement) string {
	proved := "the conclusion is proved " + c.admits("from the hypotheses", "on the domains") + ", but "
	if undecided != nil && undecided.Owing() != "" {
		return proved + "no point could be shown to meet " + undecided.Owing() + "; give one after witness"
	}
	return proved + "no point was found that " + c.admits("meets them", "lies in them") + "; if there is one, give it after witness"
}

// method adds how the claim's expectations were computed.
func method(main string, p *problem.Problem) string {
	if len(p.Methods) == 0 {
		return main
	}
	return main + "; expectations by " + strings.Join(p.Methods, ", ")
}
