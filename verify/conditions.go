package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// A hypothesis about all the points of a continuum cannot be evaluated. The search only samples it,
// so a point counts once the hypothesis has been proved there.

const (
	// conditionBudget is about a fifth of a second. A condition at a point has no parameters left, and is proved early or never.
	conditionBudget = 4_000_000
	// conditionTrials is a search for a point that breaks it, at a tenth of that cost.
	conditionTrials = 12_000
	// mostUnshown is how many points of one claim may fail to stand before no more proofs are tried for the search.
	mostUnshown = 8
)

// establish is judgeWritten, with proofs for as many of the conditions on the way as it can find.
func establish(ctx context.Context, claim *instance.Claim, written wire.Point) (example, error) {
	p, point, err := readWritten(claim, written)
	if err != nil {
		return example{}, err
	}
	e := example{located: located{p, point}, judgement: certify.Judge(ctx, p, point)}
	for more := true; more && e.judgement.Status == certify.Undecided; {
		more = false
		for _, i := range e.problem.OwedIn(e.judgement.Step) {
			proof, plausible := proveCondition(ctx, p, point, i)
			if proof == nil {
				proof = e.denyCondition(ctx, p, i)
			}
			if e.doubted = !plausible; proof != nil {
				e.conditions, more = append(e.conditions, *proof), true
				break
			}
		}
		if more {
			if e.problem, err = cover.Grant(ctx, p, point, e.conditions); err != nil {
				return e, err
			}
			e.judgement = certify.Judge(ctx, e.problem, point)
		}
	}
	return e, ctx.Err()
}

// proveCondition also says whether the condition may be true, for all that was found.
func proveCondition(ctx context.Context, p *problem.Problem, point problem.Point, owed int) (proof *wire.ConditionProof, plausible bool) {
	_ = expr.Guard(func() { // a statement that is too large is not proved
		for k, s := range p.Owed[owed].Statements() {
			at := s.At(p, point)
			// Beside large constants, floats miss a failure that exact arithmetic sees at once.
			fails := func(y problem.Point) bool { return certify.Brief.Judge(ctx, at, y).Status == certify.Fails }
			origin := problem.Point{Graph: at.Graph, Values: slices.Repeat([]expr.Node{at.Graph.Int(0)}, len(at.Vars))}
			if fails(origin) || search.Doubts(ctx, at, conditionTrials) {
				continue
			}
			out := prove.Prove(ctx, at, prove.Options{Budget: conditionBudget})
			if plausible = plausible || !slices.ContainsFunc(out.Suspects, fails); out.Proof != nil {
				proof = &wire.ConditionProof{Index: owed, Statement: k, Proof: out.Proof}
				return
			}
		}
	})
	return proof, plausible
}

// unshown names the step at which an undecided point stopped.
func (e example) unshown() string {
	step := e.problem.Steps[e.judgement.Step]
	switch {
	case step.Premise:
		return "could not be shown to have " + step.Text + ", with all the properties that the claim names"
	case step.Kind == problem.Show:
		return "leaves " + step.Text + " undecided"
	}
	return "could not be shown to meet " + step.Text
}

// standing is a point that the search has found, or nil if it does not have its status once it is written and read back.
func (c *checker) standing(ctx context.Context, claim *instance.Claim, p *problem.Problem, point *problem.Point, want certify.Status) *problem.Point {
	if point == nil || !p.Rereads && !holdsRoot(*point) {
		return point
	}
	if p.Rereads && c.unshown >= mostUnshown && certify.Judge(ctx, p, *point).Status != want {
		return nil
	}
	written := located{p, *point}.write()
	e, err := establish(ctx, claim, written)
	if err == nil && e.judgement.Status == want {
		return point
	}
	if c.unshown++; err == nil && c.doubt == "" && !e.doubted && want == certify.Fails && e.judgement.Status == certify.Undecided {
		c.doubt = fmt.Sprintf("the claim seems to fail at %v, but that point %s", written, e.unshown())
	}
	return nil
}

// holdsRoot reports whether a point spells out the solution of an equation, which may read back in another form.
func holdsRoot(point problem.Point) bool {
	return slices.ContainsFunc(point.Values, point.Graph.HasFold)
}

// establishedExample is admissibleExample for shapes whose points must be read back, which come tightest first.
// A tight point seldom meets a condition that the search only sampled, so plain ones follow, and the witnesses.
func (c *checker) establishedExample(ctx context.Context, shapes []*shape, found *findings) (best *example, undecided *certify.Judgement) {
	const mostTight, mostTried = 3, 24
	var points []located
	for _, s := range shapes[:min(len(shapes), mostTight)] {
		if s.shown.Tidy != nil && len(s.problem.Owed) == 0 {
			points = append(points, located{s.problem, s.shown.Tidy(ctx)})
		}
	}
	if i := slices.IndexFunc(c.witnessed, func(e example) bool { return e.judgement.Admissible }); i >= 0 {
		points = append(points, c.witnessed[i].located)
	}
	for _, s := range c.shapes {
		if s.plain != nil {
			points = append(points, located{s.problem, *s.plain})
		}
	}
	for _, at := range points[:min(len(points), mostTried)] {
		switch e, err := establish(ctx, c.claim, at.write()); {
		case err != nil:
		case e.judgement.Status == certify.Fails:
			found.note(e.problem, &e.point, nil)
			return nil, nil
		case e.judgement.Status == certify.Undefined:
			found.note(e.problem, nil, &e.point)
		case e.judgement.Admissible:
			return &e, nil
		case e.judgement.Status == certify.Undecided && undecided == nil:
			undecided = &e.judgement
		}
	}
	return nil, undecided
}
